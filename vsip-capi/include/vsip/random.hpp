// Random numbers. Every generator gives the standard's portable sequence.

#pragma once

#include "math.hpp"

namespace vsip {

template <typename T = VSIP_DEFAULT_VALUE_TYPE>
class Rand {
    static_assert((impl::kind_of<T>() & impl::fields) != 0, "random numbers are float or double, or complex");

  public:
    using vector_type = const_Vector<T>;
    using matrix_type = const_Matrix<T>;
    using tensor_type = const_Tensor<T>;

    Rand(index_type seed, bool portable = true) : Rand(seed, 1, 1, portable) {}
    Rand(index_type seed, index_type streams, index_type id, bool /*portable*/ = true)
        : generator_(impl::own(impl::library::vsip_cxx_new_random(seed, streams, id))) {}

    T randu() { return draw_one(false); }
    T randn() { return draw_one(true); }
    vector_type randu(length_type length) { return draw<1>(false, length); }
    vector_type randn(length_type length) { return draw<1>(true, length); }
    matrix_type randu(length_type rows, length_type columns) { return draw<2>(false, {rows, columns}); }
    matrix_type randn(length_type rows, length_type columns) { return draw<2>(true, {rows, columns}); }
    tensor_type randu(length_type z, length_type y, length_type x) { return draw<3>(false, {z, y, x}); }
    tensor_type randn(length_type z, length_type y, length_type x) { return draw<3>(true, {z, y, x}); }

  private:
    T draw_one(bool is_normal) {
        T drawn = T();
        impl::checked(impl::library::vsip_cxx_draw_one(generator_.get(), impl::type_code<T>(), is_normal, &drawn));
        return drawn;
    }

    template <dimension_type D>
    impl::Const_view<D, T> draw(bool is_normal, impl::Shape<D> const& shape) {
        bool const is_far = impl::belongs_far<T>(impl::count(shape));
        return impl::result<D, T>(impl::own(impl::library::vsip_cxx_draw(generator_.get(), impl::type_code<T>(),
                                                                         is_normal, impl::region(shape), is_far)));
    }

    impl::Owned<impl::library::Random> generator_;
};

}  // namespace vsip

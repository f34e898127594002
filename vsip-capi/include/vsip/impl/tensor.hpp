// Views of three dimensions.

#pragma once

#include "matrix.hpp"

namespace vsip {
namespace impl {

// The types of a tensor's subviews, which do not depend on the dimensions that are chosen.
template <typename Own, typename Const>
struct Subview_types {
    using type = Own;
    using const_type = Const;
    using subset_type = Own;
    using const_subset_type = Const;
};

template <dimension_type D0, dimension_type D1, dimension_type D2>
Affine<3, 3> transposed(Shape<3> const& shape) {
    static_assert((1U << D0 | 1U << D1 | 1U << D2) == 7, "a transpose names each dimension once");
    return permuted<tuple<D0, D1, D2>>(shape);
}

}  // namespace impl

template <typename T, typename Block>
class const_Tensor : public impl::View<3, T, Block> {
    using Base = impl::View<3, T, Block>;
    using Map = typename Block::map_type;
    using Handle = typename Base::impl_handle_type;
    template <dimension_type E>
    using Part = typename Base::template impl_const_part<E>;

  public:
    template <dimension_type D1, dimension_type D2>
    struct subvector : impl::Subview_types<Part<1>, Part<1>> {};
    template <dimension_type D>
    struct submatrix : impl::Subview_types<Part<2>, Part<2>> {};
    template <dimension_type D0 = 2, dimension_type D1 = 1, dimension_type D2 = 0>
    struct transpose_view : impl::Subview_types<Part<3>, Part<3>> {};

    const_Tensor(length_type z, length_type y, length_type x, T const& value, Map const& map = Map())
        : Base({}, Base::allocate({z, y, x}, value, map)) {}
    const_Tensor(length_type z, length_type y, length_type x, Map const& map = Map())
        : Base({}, Base::allocate({z, y, x}, map)) {}
    const_Tensor(Block const& block) : Base({}, Handle(block)) {}
    const_Tensor(impl::From_handle tag, Handle handle) : Base(tag, std::move(handle)) {}

    template <typename T0, typename Block0>
    const_Tensor(const_Tensor<T0, Block0> const& source) : Base({}, Base::copy_of(source)) {}

    using Base::get;
    using Base::operator();
    VSIP_IMPL_INLINE T get(index_type i, index_type j, index_type k) const {
        return this->impl_handle().at(Index<3>(i, j, k));
    }
    VSIP_IMPL_INLINE T operator()(index_type i, index_type j, index_type k) const { return get(i, j, k); }

    // Each choice is an index, a `Domain<1>` or `whole_domain`.
    template <typename A, typename B, typename C, dimension_type E = impl::ranges_among<A, B, C>(),
              impl::If<(E > 0)> = 0>
    Part<E> operator()(A i, B j, C k) const {
        return this->impl_select(impl::chosen(this->impl_shape(), i, j, k));
    }

    template <dimension_type D0 = 2, dimension_type D1 = 1, dimension_type D2 = 0>
    Part<3> transpose() const {
        return this->impl_select(impl::transposed<D0, D1, D2>(this->impl_shape()));
    }
};

template <typename T, typename Block>
class Tensor : public impl::Writable<Tensor<T, Block>, const_Tensor<T, Block>> {
    using Base = impl::Writable<Tensor, const_Tensor<T, Block>>;
    using Reference = impl::Reference<typename Base::impl_handle_type>;
    template <dimension_type E>
    using Part = typename Base::template impl_mutable_part<E>;
    template <dimension_type E>
    using Types = impl::Subview_types<Part<E>, typename Base::template impl_const_part<E>>;

  public:
    template <dimension_type D1, dimension_type D2>
    struct subvector : Types<1> {};
    template <dimension_type D>
    struct submatrix : Types<2> {};
    template <dimension_type D0 = 2, dimension_type D1 = 1, dimension_type D2 = 0>
    struct transpose_view : Types<3> {};

    using Base::Base;
    Tensor(const_Tensor<T, Block> const& source) : Base(impl::From_handle(), Base::copy_of(source)) {}

    using Base::operator=;
    using Base::operator();
    VSIP_IMPL_INLINE void put(index_type i, index_type j, index_type k, T const& value) const {
        this->impl_handle().set(Index<3>(i, j, k), value);
    }
    VSIP_IMPL_INLINE Reference operator()(index_type i, index_type j, index_type k) {
        return impl::refer(this->impl_handle(), Index<3>(i, j, k));
    }

    template <typename A, typename B, typename C, dimension_type E = impl::ranges_among<A, B, C>(),
              impl::If<(E > 0)> = 0>
    Part<E> operator()(A i, B j, C k) {
        return this->select(impl::chosen(this->impl_shape(), i, j, k));
    }

    using Base::transpose;
    template <dimension_type D0 = 2, dimension_type D1 = 1, dimension_type D2 = 0>
    Part<3> transpose() {
        return this->select(impl::transposed<D0, D1, D2>(this->impl_shape()));
    }
};

}  // namespace vsip

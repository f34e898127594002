// Selects, generates and exchanges elements.

#pragma once

#include "math.hpp"

namespace vsip {

// The first index from `start` on where `test` holds, or else the greater of the size and `start`.
template <typename Test, typename T1, typename Block1, typename T2, typename Block2>
index_type first(index_type start, Test test, const_Vector<T1, Block1> const& v, const_Vector<T2, Block2> const& w) {
    impl::require_shape("the second vector of `first`", w.impl_shape(), v.impl_shape());
    while (start < v.size() && !test(v.get(start), w.get(start))) ++start;
    return start;
}

// Lists the elements that are not zero, row by row, and returns their number.
template <typename Source, typename Block>
length_type indexbool(Source const& source, Vector<Index<Source::dim>, Block> indices) {
    using At = Index<Source::dim>;
    length_type found = 0;
    auto const add = [&](At const& index) {
        impl::require(found < indices.size(), "the vector of indexbool has too few elements for those that are true");
        indices.put(found++, index);
    };
    auto const mask = source != typename Source::value_type();
    if (impl::is_for_host(mask.impl_handle())) {
        impl::for_each_index(mask.impl_shape(), [&](At const& index) {
            if (mask.impl_handle().at(index)) add(index);
        });
        return found;
    }
    impl::Value const list =
        impl::own(impl::library::vsip_cxx_positions(impl::value_as<bool>(mask.impl_handle()).get()));
    length_type const count = impl::shape_of<1>(list)[0];
    impl::Buffer<index_type> positions(count);
    impl::to_host(list, positions.data());
    for (index_type k = 0; k < count; ++k) add(impl::index_at(positions.data()[k], mask.impl_shape()));
    return found;
}

// Indices live on the host, and each is checked there.
template <typename Source, typename At, typename Block>
const_Vector<typename Source::value_type> gather(Source const& source, const_Vector<At, Block> const& indices) {
    using T = typename Source::value_type;
    impl::Shape<Source::dim> const shape = source.impl_shape();
    if (!impl::In_library<T>::value || impl::is_small(source.impl_handle().place(), indices.size(), 2)) {
        Vector<T> found(indices.size());
        for (index_type k = 0; k < found.size(); ++k)
            found.put(k, source.impl_handle().at(Index<Source::dim>(indices.get(k))));
        return found;
    }
    impl::Affine<Source::dim, 1> const places = impl::packed(shape);
    auto const position = [&](Index<Source::dim> const& index) -> index_type {
        impl::require_inside(index, shape);
        return places(index)[0];
    };
    impl::Value const positions =
        impl::value_as<index_type>(vsip::unary(position, indices).impl_handle(), impl::any_is_far(source));
    return impl::result<1, T>(
        impl::own(impl::library::vsip_cxx_gather(impl::value_as<T>(source.impl_handle()).get(), positions.get())));
}

// Of equal indices the last wins.
template <typename T, typename Block0, typename At, typename Block1, typename Target>
void scatter(const_Vector<T, Block0> const& values, const_Vector<At, Block1> const& indices, Target target) {
    impl::require_shape("the indices of scatter", indices.impl_shape(), values.impl_shape());
    // The two may overlap.
    Vector<typename Target::value_type> const copy(view_cast<typename Target::value_type>(values));
    for (index_type k = 0; k < copy.size(); ++k)
        target.impl_handle().set(Index<Target::dim>(indices.get(k)), copy.get(k));
}

// Element `k` is `start + k * step`.
template <typename T>
auto ramp(T start, T step, length_type length)
    VSIP_IMPL_RETURNS(start + view_cast<impl::Real<T>>(impl::view_of(impl::Counting(length))) * step);

template <typename Out, typename Limit, typename Source, impl::If_any_view<Source> = 0>
auto clip(Source const& x, Limit low, Limit high, Out below, Out above)
    VSIP_IMPL_RETURNS(vsip::ite(x <= low, below, vsip::ite(x < high, view_cast<Out>(x), above)));

template <typename Out, typename Limit, typename Source, impl::If_any_view<Source> = 0>
auto invclip(Source const& x, Limit low, Limit middle, Limit high, Out below, Out above)
    VSIP_IMPL_RETURNS(vsip::ite(x < low || !(x < middle || x <= high), view_cast<Out>(x),
                                vsip::ite(x < middle, below, above)));

// Exchanges the elements of two views.
template <template <typename, typename> class View, typename T0, typename Block0, typename T1, typename Block1,
          impl::If_any_view<View<T0, Block0>> = 0>
void swap(View<T0, Block0> a, View<T1, Block1> b) {
    impl::Mutable_view<View<T0, Block0>::dim, T0> const kept(view_cast<T0>(a));
    a = b;
    b = kept;
}

// For two views of one type, `std::swap` would otherwise match as well.
template <template <typename, typename> class View, typename T, typename Block, impl::If_any_view<View<T, Block>> = 0>
void swap(View<T, Block>& a, View<T, Block>& b) {
    vsip::swap<View, T, Block, T, Block>(a, b);
}

}  // namespace vsip

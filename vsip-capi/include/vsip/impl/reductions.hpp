// Sums, truths and extremes of all the elements of a view.

#pragma once

#include "elementwise.hpp"

namespace vsip {
namespace impl {

template <typename T, typename Handle, typename Step>
T fold(T start, Handle const& source, Step step) {
    using From = typename Handle::value_type;
    impl::for_each_element(source, [&](Index<Handle::dim> const& /*index*/, From const& x) { start = step(start, x); });
    return start;
}

// Floats are added in double precision.
template <typename Handle>
Wide<typename Handle::value_type> sum(Handle const& source) {
    using T = typename Handle::value_type;
    Wide<T> found = Wide<T>();
    if (is_for_host(source))
        return impl::fold(found, source,
                          [](Wide<T> const& so_far, T const& x) { return so_far + impl::convert<Wide<T>>(x); });
    impl::to_host(own(library::vsip_cxx_sum(value_as<Wide<T>>(source).get())), &found);
    return found;
}

// The first extreme, row by row. A NaN is skipped unless it is the first element.
template <typename Beats, typename Handle>
typename Handle::value_type extreme(Handle const& source, Index<Handle::dim>& where) {
    using T = typename Handle::value_type;
    require(count(source.shape()) > 0, "a view with no elements has no greatest or least");
    if (is_for_host(source)) {
        T best = source.at(where = Index<Handle::dim>());
        impl::for_each_element(source, [&](Index<Handle::dim> const& index, T const& x) {
            if (!Beats()(x, best)) return;
            best = x;
            where = index;
        });
        return best;
    }
    using Ranked = Either<std::is_integral<T>::value, Wide<T>, T>;
    Ranked best = Ranked();
    index_type position = 0;
    checked(
        library::vsip_cxx_extreme(value_as<Ranked>(source).get(), std::is_same<Beats, op::Lt>::value, &best, position));
    where = index_at<Handle::dim>(position, source.shape());
    return impl::convert<T>(best);
}

template <typename View>
using Is_of_truths = std::is_same<typename View::value_type, bool>;

}  // namespace impl

// Of `bool` elements, it is the number that are true.
template <typename View, impl::If_any_view<View> = 0>
impl::Either<impl::Is_of_truths<View>::value, length_type, typename View::value_type> sumval(View const& view) {
    return impl::convert<decltype(sumval(view))>(impl::sum(view.impl_handle()));
}

template <typename View, impl::If_any_view<View> = 0>
typename View::value_type sumsqval(View const& view) {
    return vsip::sumval(vsip::sq(view));
}

template <typename View, impl::If_any_view<View> = 0>
typename View::value_type meanval(View const& view) {
    using T = typename View::value_type;
    impl::require(view.size() > 0, "a view with no elements has no mean");
    return impl::convert<T>(impl::sum(view.impl_handle()) / impl::Real<impl::Wide<T>>(view.size()));
}

template <typename View, impl::If_any_view<View> = 0>
impl::Real<typename View::value_type> meansqval(View const& view) {
    return vsip::meanval(vsip::magsq(view));
}

template <typename View, impl::If<impl::Is_of_truths<View>::value> = 0>
bool alltrue(View const& view) {
    return vsip::sumval(view) == view.size();
}

template <typename View, impl::If<impl::Is_of_truths<View>::value> = 0>
bool anytrue(View const& view) {
    return vsip::sumval(view) > 0;
}

// Of integers, they are the bits that all have, and the bits that any has.
template <typename View, impl::If<!impl::Is_of_truths<View>::value> = 0>
typename View::value_type alltrue(View const& view) {
    using T = typename View::value_type;
    return impl::fold(T(~T()), view.impl_handle(), [](T so_far, T x) { return T(so_far & x); });
}

template <typename View, impl::If<!impl::Is_of_truths<View>::value> = 0>
typename View::value_type anytrue(View const& view) {
    using T = typename View::value_type;
    return impl::fold(T(), view.impl_handle(), [](T so_far, T x) { return T(so_far | x); });
}

template <typename View>
typename View::value_type maxval(View const& view, Index<View::dim>& index) {
    return impl::extreme<impl::op::Gt>(view.impl_handle(), index);
}

template <typename View>
typename View::value_type minval(View const& view, Index<View::dim>& index) {
    return impl::extreme<impl::op::Lt>(view.impl_handle(), index);
}

template <typename View>
impl::Real<typename View::value_type> maxmgval(View const& view, Index<View::dim>& index) {
    return vsip::maxval(vsip::mag(view), index);
}

template <typename View>
impl::Real<typename View::value_type> minmgval(View const& view, Index<View::dim>& index) {
    return vsip::minval(vsip::mag(view), index);
}

template <typename View>
impl::Real<typename View::value_type> maxmgsqval(View const& view, Index<View::dim>& index) {
    return vsip::maxval(vsip::magsq(view), index);
}

template <typename View>
impl::Real<typename View::value_type> minmgsqval(View const& view, Index<View::dim>& index) {
    return vsip::minval(vsip::magsq(view), index);
}

}  // namespace vsip

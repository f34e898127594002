// Where a view's elements are. With one processor, a view is one subblock of one patch, and local indices are global.

#pragma once

#include "impl/core.hpp"
#include "map.hpp"

namespace vsip {

template <typename View>
Domain<View::dim> subblock_domain(View const& view, index_type subblock = 0) {
    impl::require(subblock == 0 || subblock == no_subblock, "a view has only one subblock");
    return subblock == 0 ? impl::domain_of(view.impl_shape()) : Domain<View::dim>();
}

template <typename View>
Domain<View::dim> local_domain(View const& view, index_type subblock, index_type patch) {
    impl::require(patch == 0, "a subblock has only one patch");
    return vsip::subblock_domain(view, subblock);
}

template <typename View>
Domain<View::dim> local_domain(View const& view, index_type patch = 0) {
    return vsip::local_domain(view, 0, patch);
}

template <typename View, typename... Which>
Domain<View::dim> global_domain(View const& view, Which... which) {
    return vsip::local_domain(view, index_type(which)...);
}

template <typename View, impl::If_any_view<View> = 0>
length_type num_subblocks(View const& view) {
    return view.block().map().num_subblocks();
}

template <typename View, impl::If_any_view<View> = 0>
length_type num_patches(View const& /*view*/, index_type subblock = 0) {
    return subblock == no_subblock ? 0 : 1;
}

template <typename View, impl::If_any_view<View> = 0>
index_type subblock(View const& view, processor_type processor = 0) {
    return view.block().map().subblock(processor);
}

template <typename View>
Index<View::dim> local_from_global_index(View const& view, Index<View::dim> const& index) {
    impl::require_inside(index, view.impl_shape());
    return index;
}

template <typename View>
index_type local_from_global_index(View const& view, dimension_type d, index_type index) {
    impl::require_inside<1>(index, view.size(d));
    return index;
}

template <typename View>
index_type subblock_from_global_index(View const& view, Index<View::dim> const& index) {
    impl::require_inside(index, view.impl_shape());
    return 0;
}

template <typename View>
index_type patch_from_global_index(View const& view, Index<View::dim> const& index) {
    return vsip::subblock_from_global_index(view, index);
}

template <typename View>
Index<View::dim> global_from_local_index(View const& view, Index<View::dim> const& index) {
    return vsip::local_from_global_index(view, index);
}

// It is a template of the index, so that a plain number goes to the form that takes a dimension.
template <typename View, dimension_type D>
Index<D> global_from_local_index(View const& view, index_type /*subblock*/, Index<D> const& index) {
    return vsip::local_from_global_index(view, index);
}

template <typename View>
index_type global_from_local_index(View const& view, dimension_type d, index_type index) {
    return vsip::local_from_global_index(view, d, index);
}

template <typename View>
index_type global_from_local_index(View const& view, dimension_type d, index_type /*subblock*/, index_type index) {
    return vsip::local_from_global_index(view, d, index);
}

}  // namespace vsip

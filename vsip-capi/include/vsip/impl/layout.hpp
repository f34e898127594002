// How a block's elements lie in memory.

#pragma once

#include "traits.hpp"

namespace vsip {

enum pack_type {
    any_packing,
    unit_stride,
    dense,
    aligned,
    aligned_8,
    aligned_16,
    aligned_32,
    aligned_64,
    aligned_128,
    aligned_256,
    aligned_512,
    aligned_1024
};

enum storage_format_type { any_storage_format, array, split_complex, interleaved_complex };

struct any_order_type {};

template <dimension_type D, typename Order, pack_type Packing, storage_format_type Format = array>
struct Layout : impl::Dimensioned<D> {
    using order_type = Order;
    static pack_type const packing = Packing;
    static storage_format_type const storage_format = Format;
};

template <dimension_type D, typename Order, pack_type Packing, storage_format_type Format>
pack_type const Layout<D, Order, Packing, Format>::packing;

template <dimension_type D, typename Order, pack_type Packing, storage_format_type Format>
storage_format_type const Layout<D, Order, Packing, Format>::storage_format;

namespace impl {

// A program's block has as many dimensions as its `get` takes.
template <typename Block, typename... Indices>
auto takes(int /*preferred*/) -> decltype(std::declval<Block&>().get(Indices()...), std::true_type());
template <typename Block, typename... Indices>
std::false_type takes(...);

template <typename Block, typename = void>
struct Layout_of {
    static dimension_type const dim = decltype(takes<Block, index_type, index_type, index_type>(0))::value ? 3
                                      : decltype(takes<Block, index_type, index_type>(0))::value           ? 2
                                                                                                           : 1;
    using type = Layout<dim, tuple<>, any_packing>;
};

template <typename Block>
struct Layout_of<Block, Valid<typename Block::impl_layout>> {
    using type = typename Block::impl_layout;
};

}  // namespace impl

template <typename Block>
struct get_block_layout : impl::Layout_of<Block>::type {
    using type = typename impl::Layout_of<Block>::type;
};

}  // namespace vsip

// Describes a block's data, so that another process can bind a block to it.

#pragma once

#include <cstdint>

#include "dda.hpp"

namespace vsip {
namespace serialization {

using uint8_type = std::uint8_t;
using int8_type = std::int8_t;
using uint16_type = std::uint16_t;
using int16_type = std::int16_t;
using uint32_type = std::uint32_t;
using int32_type = std::int32_t;
using uint64_type = std::uint64_t;
using int64_type = std::int64_t;

// Dimensions that the data lacks have a size of 1 and a stride of 0.
struct Descriptor {
    uint64_type value_type;
    uint8_type dimensions;
    uint8_type storage_format;
    uint64_type size[3];
    int64_type stride[3];
    uint64_type storage_size;
};

// A number's code is made of its size, whether it is a float, signed or complex. A program specialises this for a
// type of its own, with a value of 65,536 or more.
template <typename T>
struct type_info {
    static_assert(impl::Is_number<T>::value, "specialise serialization::type_info for this type");
    static uint64_type const value = (std::is_same<T, bool>::value ? 0 : sizeof(impl::Real<T>)) +
                                     (std::is_floating_point<impl::Real<T>>::value ? 256 : 0) +
                                     (std::is_signed<impl::Real<T>>::value ? 512 : 0) +
                                     (is_complex<T>::value ? 1024 : 0);
};

template <typename T>
uint64_type const type_info<T>::value;

}  // namespace serialization

namespace impl {

template <typename T, dimension_type D>
serialization::Descriptor descriptor(Affine<D, 1> const& places, int format, length_type bytes) {
    serialization::Descriptor info = {
        serialization::type_info<T>::value, D, std::uint8_t(format), {1, 1, 1}, {0, 0, 0}, bytes};
    for (dimension_type d = 0; d < D; ++d) {
        info.size[d] = places.shape[d];
        info.stride[d] = places.steps[d][0];
    }
    return info;
}

}  // namespace impl

namespace serialization {

template <typename Block, unsigned Policy, typename Layout>
void describe_data(dda::Data<Block, Policy, Layout> const& data, Descriptor& info) {
    impl::Affine<Layout::dim, 1> places;
    for (dimension_type d = 0; d < Layout::dim; ++d) {
        places.shape[d] = data.size(d);
        places.steps[d][0] = data.stride(d);
    }
    info =
        impl::descriptor<typename Block::value_type>(places, impl::Wanted<Layout, Block>::format, data.storage_size());
}

template <typename Block>
void describe_user_storage(Block const& block, Descriptor& info) {
    using T = typename Block::value_type;
    impl::require(block.user_storage() != no_user_format, "the block has no user storage to describe");
    info = impl::descriptor<T>(impl::packed<typename Block::order_type>(block.impl_shape()), block.user_storage(),
                               block.size() * sizeof(T));
}

// Whether a block of this type can be bound to the data.
template <typename Block>
bool is_compatible(Descriptor const& info) {
    using Own = get_block_layout<Block>;
    if (info.value_type != type_info<typename Block::value_type>::value || info.dimensions != Own::dim) return false;
    impl::Shape<Own::dim> shape;
    for (dimension_type d = 0; d < Own::dim; ++d) shape[d] = info.size[d];
    impl::Affine<Own::dim, 1> const places = impl::packed<typename Own::order_type>(shape);
    for (dimension_type d = 0; d < Own::dim; ++d) {
        if (shape[d] > 1 && info.stride[d] != places.steps[d][0]) return false;
    }
    return true;
}

}  // namespace serialization
}  // namespace vsip

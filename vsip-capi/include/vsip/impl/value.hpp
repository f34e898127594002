// The library's lazy arrays, which never change.

#pragma once

#include <memory>

#include "affine.hpp"
#include "library.hpp"
#include "traits.hpp"

namespace vsip {
namespace impl {

struct Free {
    void operator()(library::Value* value) const { library::vsip_cxx_free_value(value); }
    void operator()(library::Block* block) const { library::vsip_cxx_free_block(block); }
    void operator()(library::Filter* filter) const { library::vsip_cxx_free_filter(filter); }
    void operator()(library::Factors* factors) const { library::vsip_cxx_free_factors(factors); }
    void operator()(library::Random* generator) const { library::vsip_cxx_free_random(generator); }
};

template <typename Object>
using Owned = std::unique_ptr<Object, Free>;

// Takes what the library has made, or throws its failure.
template <typename Object>
Owned<Object> own(Object* made) {
    return Owned<Object>(checked(made));
}

// An array, or a number that stands beside one.
using Value = Owned<library::Value>;

template <dimension_type D>
library::Region region(Affine<D, 1> const& places) {
    library::Region region = {D, places.origin[0], {1, 1, 1}, {0, 0, 0}};
    for (dimension_type d = 0; d < D; ++d) {
        region.lengths[d] = places.shape[d];
        region.strides[d] = places.steps[d][0];
    }
    return region;
}

template <dimension_type D>
library::Region region(Shape<D> const& shape) {
    return region(packed(shape));
}

template <dimension_type D>
Shape<D> shape_of(Value const& value) {
    Shape<D> shape;
    for (dimension_type d = 0; d < D; ++d) shape[d] = library::vsip_cxx_length(value.get(), d);
    return shape;
}

// Whether so many elements live on the far device, which is the GPU.
template <typename T>
bool belongs_far(length_type count) {
    return checked(library::vsip_cxx_is_far(count > length_type(-1) / sizeof(T) ? length_type(-1) : count * sizeof(T)));
}

template <typename T>
Value number(T const& x) {
    return own(library::vsip_cxx_number(type_code<T>(), &x));
}

template <typename T, dimension_type D>
Value filled(T const& x, Shape<D> const& shape, bool is_far) {
    return own(library::vsip_cxx_fill(impl::number(x).get(), region(shape), is_far));
}

template <typename T, dimension_type D>
Value from_host(T const* elements, Shape<D> const& shape, bool is_far) {
    return own(library::vsip_cxx_from_host(type_code<T>(), elements, region(shape), is_far));
}

template <typename T>
void to_host(Value const& value, T* elements) {
    checked(library::vsip_cxx_to_host(value.get(), elements));
}

template <typename To, typename From = void>
Value cast(Value value) {
    return std::is_same<To, From>::value ? std::move(value) : own(library::vsip_cxx_cast(value.get(), type_code<To>()));
}

// Applies the row of the library's table of operations that has this name.
template <typename... Operands>
Value apply_row(char const* name, Operands const&... operands) {
    library::Value const* const list[] = {operands.get()...};
    return own(library::vsip_cxx_apply(name, list, sizeof...(operands)));
}

}  // namespace impl
}  // namespace vsip

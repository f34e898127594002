// Runs a statement: as a graph in the library, or as a loop if it is small or the library lacks its types.
//
// Operands are *handles*, which `handle.hpp` describes.

#pragma once

#include <memory>

#include "storage.hpp"

namespace vsip {
namespace impl {

// Room for the elements of a statement. That for a few numbers is on the stack, and is not cleared.
template <typename T>
class Buffer {
  public:
    explicit Buffer(length_type size)
        : many_(!Is_number<T>::value || size > bytes / sizeof(T) ? new T[size] : nullptr) {}

    T* data() { return many_ ? many_.get() : reinterpret_cast<T*>(few_); }

  private:
    static length_type const bytes = 4096;

    alignas(T) unsigned char few_[bytes];
    std::unique_ptr<T[]> many_;
};

// Gives `visit` each index and its element, row by row. With no checks or calls in it, the loop keeps to registers.
template <typename Handle, typename Visit>
VSIP_IMPL_INLINE void for_each_element(Handle const& source, Visit visit) {
    using At = Index<Handle::dim>;
    if (source.is_open(false))
        return for_each_index(source.shape(), [&](At const& index) { visit(index, source.peek(index)); });
    for_each_index(source.shape(), [&](At const& index) { visit(index, source.at(index)); });
}

template <typename Handle, typename T>
void copy_out(Handle const& source, T* elements) {
    using From = typename Handle::value_type;
    impl::for_each_element(
        source, [&](Index<Handle::dim> const& /*index*/, From const& x) { *elements++ = impl::convert<T>(x); });
}

template <typename T, typename Handle, If<!Handle::has_memory> = 0>
void copy_in(T const* elements, Handle const& target) {
    for_each_index(target.shape(), [&](Index<Handle::dim> const& index) { target.set(index, *elements++); });
}

template <typename T, typename Handle, If<Handle::has_memory> = 0>
void copy_in(T const* elements, Handle const& target) {
    using At = Index<Handle::dim>;
    if (target.is_open(true))
        return for_each_index(target.shape(), [&](At const& index) { target.peek(index) = *elements++; });
    for_each_index(target.shape(), [&](At const& index) { target.set(index, *elements++); });
}

// A value of the type `T`, for elements that only the host can reach or compute.
template <typename T, typename Handle>
Value uploaded(Handle const& source, bool is_far) {
    Buffer<T> buffer(count(source.shape()));
    impl::copy_out(source, buffer.data());
    return impl::from_host(buffer.data(), source.shape(), is_far);
}

template <typename T, typename Handle>
void download(Value const& value, Handle const& target) {
    Buffer<T> buffer(count(target.shape()));
    impl::to_host(value, buffer.data());
    impl::copy_in(buffer.data(), target);
}

// The value of any operand, converted to `T`, which the library must have.
template <typename T, typename Handle>
Value value_as(Handle const& source, bool is_far) {
    using From = typename Handle::value_type;
    return In_library<From>::value ? cast<T, From>(source.value(is_far)) : uploaded<T>(source, is_far);
}

template <typename T, typename Handle>
Value value_as(Handle const& source) {
    return value_as<T>(source, source.place().is_far);
}

inline bool is_small(Place place, length_type size, length_type cost) {
    return size == 0 || (place.is_at_hand && size <= small_work / cost);
}

// Whether what reads all of `source`, at this further cost for each element, is a loop on the host.
template <typename Handle>
bool is_for_host(Handle const& source, Place target = nowhere, length_type cost = 2) {
    return !In_library<typename Handle::value_type>::value ||
           is_small(source.place() + target, count(source.shape()), Handle::cost + cost);
}

// It acts as if the source were copied first, so the two may overlap.
template <typename Target, typename Source>
void assign(Target const& target, Source const& source) {
    using T = typename Target::value_type;
    static_assert(Target::dim == Source::dim, "the views have different numbers of dimensions");
    require_shape("the right side of an assignment", source.shape(), target.shape());
    if (In_library<T>::value && !is_for_host(source, target.place())) {
        target.store(value_as<T>(source, (source.place() + target.place()).is_far));
        return;
    }
    Buffer<T> buffer(count(target.shape()));
    impl::copy_out(source, buffer.data());
    impl::copy_in(buffer.data(), target);
}

}  // namespace impl
}  // namespace vsip

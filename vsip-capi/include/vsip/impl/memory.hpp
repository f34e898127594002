// Raw memory, for direct data access: that of a block, and buffers in the layouts that a program can ask for.

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include "subblock.hpp"

namespace vsip {
namespace impl {

// Keeps a block's elements where they are, for as long as it lives.
using Pin = std::shared_ptr<void>;

// Where a handle's elements lie on the host.
template <dimension_type D, typename T>
struct Memory {
    Affine<D, 1> places;
    // Gives the first element. It is empty unless they are at hand.
    std::function<T*(Pin&)> pin;
};

template <dimension_type D, typename T>
Memory<D, T> memory_in(Storage<T>& storage, Affine<D, 1> const& places) {
    if (!storage.place().is_at_hand && storage.place().is_far) return {places, nullptr};
    index_type const first = count(places.shape) > 0 ? places.origin[0] : 0;
    return {places, [&storage, first](Pin& pin) {
                T* const elements = storage.pin();
                pin = Pin(&storage, [](Storage<T>* pinned) { pinned->unpin(); });
                return elements + first;
            }};
}

template <typename Handle>
Memory<Handle::dim, typename Handle::value_type> memory_of(Handle const& /*handle*/) {
    return {};
}

template <dimension_type D, typename Block>
Memory<D, typename Block::value_type> memory_of(Stored<D, Block> const& whole) {
    return memory_in(whole.storage(), whole.places());
}

template <dimension_type D, typename Block>
Memory<D, typename Block::value_type> memory_of(Subblock<D, Stored<1, Block>> const& part) {
    return memory_in(part.base().storage(), part.places());
}

template <typename Base>
Memory<Base::dim, Real<typename Base::value_type>> memory_of(Component<Base> const& parts) {
    using Part = Real<typename Base::value_type>;
    auto pairs = memory_of(parts.base());
    if (!pairs.pin) return {};
    for (auto& step : pairs.places.steps) step[0] *= 2;
    int const offset = parts.is_imaginary() ? 1 : 0;
    return {pairs.places, [pairs, offset](Pin& pin) { return reinterpret_cast<Part*>(pairs.pin(pin)) + offset; }};
}

// What a `Layout` asks of a block, with what it leaves open settled.
template <typename Asked, typename Block>
struct Wanted {
    using T = typename Block::value_type;
    using Order = Either<std::is_same<typename Asked::order_type, any_order_type>::value,
                         typename get_block_layout<Block>::order_type, typename Asked::order_type>;
    static dimension_type const rank = Asked::dim;
    static storage_format_type const format =
        is_complex<T>::value && Asked::storage_format != any_storage_format ? Asked::storage_format : array;
    using layout_type = Layout<rank, Order, Asked::packing, format>;

    // Each line starts at a multiple of the alignment.
    static Affine<rank, 1> places(Shape<rank> const& shape) {
        length_type const bytes = Asked::packing < aligned    ? 1
                                  : Asked::packing == aligned ? 64
                                                              : 4U << (Asked::packing - aligned);
        length_type const size = format == split_complex ? sizeof(Real<T>) : sizeof(T);
        return packed<Order>(shape, std::max<length_type>(bytes / (size & (0 - size)), 1));
    }

    static length_type buffer_size(Shape<rank> const& shape) {
        dimension_type const slowest = rank == 1 ? 0 : Order::impl_axis(0);
        return shape[slowest] * length_type(places(shape).steps[slowest][0]);
    }

    static bool is_met_by(Memory<rank, T> const& memory) {
        if (!memory.pin || format == split_complex || Asked::packing >= aligned) return false;
        Affine<rank, 1> const packed = places(memory.places.shape);
        for (dimension_type d = 0; d < rank; ++d) {
            bool const is_fastest = rank == 1 || d == Order::impl_axis(rank - 1);
            bool const matters = Asked::packing == dense || (Asked::packing == unit_stride && is_fastest);
            if (matters && memory.places.steps[d][0] != packed.steps[d][0]) return false;
        }
        return true;
    }
};

// The pointers of a storage format. `within` lays them over room for `size` elements.
template <typename T, storage_format_type Format>
struct Pointers {
    using Word = Either<Format == interleaved_complex, Real<T>, T>;
    using type = Word*;
    using const_type = Word const*;

    static type within(T* room, length_type /*size*/) { return reinterpret_cast<Word*>(room); }
};

template <typename T>
struct Pointers<T, split_complex> {
    using type = std::pair<Real<T>*, Real<T>*>;
    using const_type = std::pair<Real<T> const*, Real<T> const*>;

    static type within(T* room, length_type size) {
        Real<T>* const parts = reinterpret_cast<Real<T>*>(room);
        return {parts, parts + size};
    }
};

template <typename T>
class Aligned_room {
  public:
    T* allocate(length_type size) {
        length_type const alignment = 1024;
        room_.reset(new T[size + alignment / sizeof(T) + 1]);
        length_type const skipped = (0 - reinterpret_cast<std::uintptr_t>(room_.get())) % alignment;
        // The size of a program's own type may not divide the gap, and that of a number does.
        return room_.get() + skipped / sizeof(T);
    }

  private:
    std::unique_ptr<T[]> room_;
};

// A handle on a buffer.
template <dimension_type D, typename T, typename Pointer>
class Raw : public Dimensioned<D> {
  public:
    using value_type = T;
    static length_type const cost = 1;
    static bool const has_memory = false;

    Raw(Pointer data, Affine<D, 1> const& places) : data_(data), places_(places) {}

    Shape<D> const& shape() const { return places_.shape; }
    Place place() const { return nowhere; }
    T at(Index<D> const& index) const { return load(data_, places_(index)[0]); }
    bool is_open(bool /*is_written*/) const { return false; }
    T peek(Index<D> const& index) const { return at(index); }
    void set(Index<D> const& index, T const& x) const { save(data_, places_(index)[0], x); }

    Value value(bool is_far) const {
        return is_plain() ? impl::from_host(whole(data_), shape(), is_far) : uploaded<T>(*this, is_far);
    }

    void store(Value const& value) const {
        is_plain() ? impl::to_host(value, whole(data_)) : download<T>(value, *this);
    }

  private:
    using Parts = std::pair<Real<T>*, Real<T>*>;

    // Whether it is an array of whole elements, row by row with no gaps.
    bool is_plain() const {
        return whole(data_) != nullptr && std::memcmp(places_.steps, packed(shape()).steps, sizeof(places_.steps)) == 0;
    }

    static T* whole(void* words) { return static_cast<T*>(words); }
    static T* whole(Parts /*parts*/) { return nullptr; }
    static T load(void* words, index_type place) { return whole(words)[place]; }
    static T load(Parts parts, index_type place) { return T(parts.first[place], parts.second[place]); }
    static void save(void* words, index_type place, T const& x) { whole(words)[place] = x; }
    static void save(Parts parts, index_type place, T const& x) {
        parts.first[place] = x.real();
        parts.second[place] = x.imag();
    }

    Pointer data_;
    Affine<D, 1> places_;
};

}  // namespace impl
}  // namespace vsip

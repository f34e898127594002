// The elements of a `Dense`: a block of the library's, or memory of its own if they are few or of a type that the
// library lacks. While they are on the host, an access is a test and a load or a store.

#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <memory>

#include "value.hpp"

namespace vsip {
namespace impl {

// A statement of up to this many additions is a loop on the host, since a graph would cost more.
length_type const small_work = 8192;
// A block of up to this many elements takes longer to make in the library than to copy there.
length_type const tiny_block = 64;

// Where the operands of a statement are.
struct Place {
    // Whether any lives on the GPU.
    bool is_far;
    // Whether a loop on the host reaches them all at little cost.
    bool is_at_hand;
};

Place const nowhere = {false, true};

inline Place operator+(Place a, Place b) { return {a.is_far || b.is_far, a.is_at_hand && b.is_at_hand}; }

// A program's array of whole elements, or its two arrays of parts.
template <typename T>
struct User_arrays {
    Real<T>* first;
    // Null unless the parts are split.
    Real<T>* second;
};

template <typename Part>
void join(User_arrays<complex<Part>> parts, length_type size, complex<Part>* whole) {
    for (index_type i = 0; i < size; ++i) whole[i] = complex<Part>(parts.first[i], parts.second[i]);
}

template <typename Part>
void split(complex<Part> const* whole, length_type size, User_arrays<complex<Part>> parts) {
    for (index_type i = 0; i < size; ++i) {
        parts.first[i] = whole[i].real();
        parts.second[i] = whole[i].imag();
    }
}

// Only complex elements have parts.
template <typename T>
void join(User_arrays<T> /*parts*/, length_type /*size*/, T* /*whole*/) {}
template <typename T>
void split(T const* /*whole*/, length_type /*size*/, User_arrays<T> /*parts*/) {}

template <typename T>
class Storage {
  public:
    explicit Storage(length_type size) { resize(size); }

    // It lives where `result` is.
    Storage(Value const& result, length_type size) : size_(size), is_result_(true) {
        block_ = own(library::vsip_cxx_block_of(result.get(), is_far_));
    }

    length_type size() const { return size_; }

    // Its elements are then zeros.
    void resize(length_type size) {
        bool const is_far = In_library<T>::value && size > 0 && belongs_far<T>(size);
        bool const is_in_library = In_library<T>::value && (is_far || size > tiny_block);
        block_ = is_in_library ? own(library::vsip_cxx_new_block(type_code<T>(), size)) : nullptr;
        memory_.reset(is_in_library ? nullptr : new T[size]());
        size_ = size;
        is_far_ = is_far;
        end_loan();
    }

    VSIP_IMPL_INLINE T get(index_type place) { return place < lent(false) ? elements()[place] : fetch(place); }

    VSIP_IMPL_INLINE void put(index_type place, T const& value) {
        if (place < lent(true)) {
            elements()[place] = value;
        } else {
            send(place, value);
        }
    }

    // It is valid until the library next has the block.
    VSIP_IMPL_INLINE T& element(index_type place) {
        if (place >= lent(true)) reach(place);
        referenced_ = place;
        return elements()[place];
    }

    // How many elements may be reached on the host for this use: all or none.
    VSIP_IMPL_INLINE length_type lent(bool is_written) const {
        return (is_written ? writable_ : readable_).load(std::memory_order_acquire);
    }
    VSIP_IMPL_INLINE T* elements() const { return elements_; }

    Place place() const {
        // A block that a result made is still a graph, with which the statement can fuse.
        return {is_far_, is_far_ ? lent(false) > small_work : lent(false) > 0 || !is_result_};
    }

    // Whether it may be read and written through the library.
    bool takes_values() const { return block_ != nullptr && pins_ == 0; }

    Value read(library::Region const& region, bool is_far) {
        prepare();
        if (is_far) notice_late_write();
        writable_.store(0, std::memory_order_relaxed);
        return own(library::vsip_cxx_read(block_.get(), region, is_far));
    }

    void write(library::Region const& region, Value value, bool is_whole) {
        if (is_whole && state_ == State::unloaded) state_ = State::admitted;
        prepare();
        end_loan();
        is_changed_ = true;
        checked(library::vsip_cxx_write(block_.get(), region, value.release()));
    }

    void fill(T const& value) {
        if (takes_values()) return write(region(Shape<1>(size_)), impl::filled(value, Shape<1>(size_), is_far_), true);
        std::fill_n(lend(true, true), size_, value);
    }

    // Keeps the elements at this address until `unpin`.
    T* pin() {
        T* const elements = lend(true, true);
        ++pins_;
        return elements;
    }

    void unpin() { --pins_; }

    bool is_admitted() const { return state_ != State::released; }
    User_arrays<T> user_arrays() const { return user_; }

    // It is then released.
    void bind(User_arrays<T> arrays) {
        user_ = arrays;
        state_ = State::released;
        end_loan();
    }

    // With no update, programs still count on finding their data, so that is loaded unless it is all overwritten first.
    void admit(bool update) {
        if (is_admitted()) return;
        require(user_.first != nullptr || size_ == 0, "a block that is bound to a null pointer cannot be admitted");
        state_ = State::unloaded;
        is_changed_ = false;
        if (update) prepare();
    }

    void release(bool update) {
        if (update && is_changed_ && state_ == State::admitted) save();
        bind(user_);
    }

  private:
    enum class State { admitted, unloaded, released };

    void end_loan() {
        readable_.store(0, std::memory_order_relaxed);
        writable_.store(0, std::memory_order_relaxed);
        referenced_ = size_;
    }

    void prepare() {
        require(is_admitted(), "the block of a view is released: admit it first");
        if (state_ == State::unloaded) load();
    }

    // The elements on the host. Unless it `is_needed`, that is null while they are better left on the GPU.
    T* lend(bool is_written, bool is_needed) {
        prepare();
        T* const elements = block_
                                ? static_cast<T*>(checked(library::vsip_cxx_lend(block_.get(), is_written, is_needed)))
                                : memory_.get();
        if (is_written) is_changed_ = true;
        if (elements == nullptr) return nullptr;
        if (elements_ != elements) elements_ = elements;
        readable_.store(size_, std::memory_order_release);
        if (is_written) writable_.store(size_, std::memory_order_release);
        return elements;
    }

    VSIP_IMPL_COLD T fetch(index_type place) {
        require_inside<1>(place, size_);
        if (T const* const elements = lend(false, false)) return elements[place];
        T value = T();
        checked(library::vsip_cxx_exchange(block_.get(), place, &value, false));
        return value;
    }

    VSIP_IMPL_COLD void send(index_type place, T value) {
        require_inside<1>(place, size_);
        if (T* const elements = lend(true, lent(false) > 0)) {
            elements[place] = value;
        } else {
            checked(library::vsip_cxx_exchange(block_.get(), place, &value, true));
        }
    }

    VSIP_IMPL_COLD void reach(index_type place) {
        require_inside<1>(place, size_);
        lend(true, true);
    }

    // Before C++17, `v(0) = sumval(v)` may take the reference first, and write through it after the GPU has a copy.
    void notice_late_write() {
        if (referenced_ >= lent(false)) return;
        if (std::memcmp(last_seen_, static_cast<void*>(elements_ + referenced_), sizeof(last_seen_)) == 0) return;
        std::memcpy(last_seen_, static_cast<void*>(lend(true, true) + referenced_), sizeof(last_seen_));
    }

    VSIP_IMPL_COLD void load() {
        std::unique_ptr<T[]> const joined(user_.second != nullptr ? new T[size_] : nullptr);
        if (joined) impl::join(user_, size_, joined.get());
        T const* const elements = joined ? joined.get() : reinterpret_cast<T*>(user_.first);
        Value value = takes_values() ? impl::from_host(elements, Shape<1>(size_), is_far_) : nullptr;
        state_ = State::admitted;
        if (value) {
            write(region(Shape<1>(size_)), std::move(value), true);
        } else {
            std::copy_n(elements, size_, lend(true, true));
        }
        end_loan();
        is_changed_ = false;
    }

    void save() {
        T* const whole = reinterpret_cast<T*>(user_.first);
        if (user_.second != nullptr) return impl::split(lend(false, true), size_, user_);
        if (lent(false) == 0 && takes_values()) return impl::to_host(read(region(Shape<1>(size_)), is_far_), whole);
        std::copy_n(lend(false, true), size_, whole);
    }

    T* elements_ = nullptr;
    // They are atomic because threads may share a block that they only read.
    std::atomic<length_type> readable_{0};
    std::atomic<length_type> writable_{0};
    length_type size_ = 0;
    // The place of the last reference that was given out, and the bytes that a GPU last saw there.
    index_type referenced_ = 0;
    unsigned char last_seen_[In_library<T>::value ? sizeof(T) : 1] = {};

    Owned<library::Block> block_;
    std::unique_ptr<T[]> memory_;
    std::atomic<unsigned> pins_{0};
    bool is_far_ = false;
    bool is_result_ = false;

    User_arrays<T> user_ = {nullptr, nullptr};
    State state_ = State::admitted;
    // Since it was admitted.
    bool is_changed_ = false;
};

}  // namespace impl
}  // namespace vsip

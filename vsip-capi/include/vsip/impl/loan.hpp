// Which threads may reach a block's elements inline, and for what.

#pragma once

#include <atomic>

#include "support.hpp"

namespace vsip {
namespace impl {

// A loan is one thread's until a second asks for it, and is then everyone's. So a thread that has it alone may end it,
// and knows that no other is in the middle of an access. Changes are made under the block's lock.
template <typename T>
class Loan {
  public:
    // How many elements this thread may reach: all or none.
    VSIP_IMPL_INLINE length_type reach(bool is_written) const {
        void const* const holder = holder_.load(std::memory_order_relaxed);
        return __builtin_expect(holder == this_thread() || holder == this, true) ? size(is_written) : 0;
    }

    // The same for whoever holds it.
    VSIP_IMPL_INLINE length_type size(bool is_written) const {
        return (is_written ? writable_ : readable_).load(std::memory_order_acquire);
    }

    VSIP_IMPL_INLINE T* elements() const { return elements_.load(std::memory_order_relaxed); }

    // Whether another thread may be using it for this.
    bool is_shared(bool is_written) const { return size(is_written) > 0 && holder_ != this_thread(); }

    T* grant(T* elements, length_type count, bool is_written) {
        holder_.store(is_shared(false) ? this : this_thread(), std::memory_order_relaxed);
        elements_.store(elements, std::memory_order_relaxed);
        readable_.store(count, std::memory_order_release);
        if (is_written) writable_.store(count, std::memory_order_release);
        return elements;
    }

    void end_writing() { writable_.store(0, std::memory_order_relaxed); }

    void end() {
        end_writing();
        readable_.store(0, std::memory_order_relaxed);
        holder_.store(nullptr, std::memory_order_relaxed);
    }

  private:
    VSIP_IMPL_INLINE static void const* this_thread() {
        static thread_local char mark;
        return &mark;
    }

    // A thread, or the loan itself if it is everyone's.
    std::atomic<void const*> holder_{nullptr};
    std::atomic<T*> elements_{nullptr};
    std::atomic<length_type> readable_{0};
    std::atomic<length_type> writable_{0};
};

}  // namespace impl
}  // namespace vsip

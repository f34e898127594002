// What `v(i)` gives where the block has no memory to refer to.

#pragma once

#include "handle.hpp"

namespace vsip {
namespace impl {

namespace adl_barrier {

// The value that a proxy had when it was made. It derives from a class, so that templates such as those of
// `std::complex` take it.
template <typename T, bool = std::is_class<T>::value>
class Held : public T {
  protected:
    explicit Held(T const& value) : T(value) {}
    T& held() { return *this; }
};

template <typename T>
class Held<T, false> {
  public:
    operator T() const { return value_; }

  protected:
    explicit Held(T const& value) : value_(value) {}
    T& held() { return value_; }

  private:
    T value_;
};

template <typename Handle>
class Element_proxy : public Held<typename Handle::value_type> {
    using T = typename Handle::value_type;

  public:
    using impl_proxy_of = T;

    Element_proxy(Handle const& handle, Index<Handle::dim> const& index)
        : Held<T>(handle.at(index)), handle_(handle), index_(index) {}
    Element_proxy(Element_proxy const&) = default;
    ~Element_proxy() = default;

    Element_proxy& operator=(T const& value) {
        handle_.set(index_, this->held() = value);
        return *this;
    }

    template <typename Other, If<!std::is_same<typename Other::value_type, T>::value> = 0>
    Element_proxy& operator=(Element_proxy<Other> const& other) {
        *this = impl::convert<T>(typename Other::value_type(other));
        return *this;
    }

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies the element's value.
    Element_proxy& operator=(Element_proxy const& other) {
        *this = T(other);
        return *this;
    }

    Element_proxy& operator+=(T const& x) { return *this = T(this->held() + x); }
    Element_proxy& operator-=(T const& x) { return *this = T(this->held() - x); }
    Element_proxy& operator*=(T const& x) { return *this = T(this->held() * x); }
    Element_proxy& operator/=(T const& x) { return *this = T(this->held() / x); }
    Element_proxy& operator&=(T const& x) { return *this = T(this->held() & x); }
    Element_proxy& operator|=(T const& x) { return *this = T(this->held() | x); }
    Element_proxy& operator^=(T const& x) { return *this = T(this->held() ^ x); }
    Element_proxy& operator++() { return *this += T(1); }
    Element_proxy& operator--() { return *this -= T(1); }
    // NOLINTBEGIN(cert-dcl21-cpp): a const number would be warned of.
    T operator++(int) { return exchange(T(this->held() + T(1))); }
    T operator--(int) { return exchange(T(this->held() - T(1))); }
    // NOLINTEND(cert-dcl21-cpp)

  private:
    T exchange(T const& value) {
        T const before = this->held();
        *this = value;
        return before;
    }

    Handle handle_;
    Index<Handle::dim> index_;
};

}  // namespace adl_barrier

template <typename Handle>
using Reference = Either<Handle::has_memory, typename Handle::value_type&, Element_proxy<Handle>>;

template <typename Handle, If<Handle::has_memory> = 0>
VSIP_IMPL_INLINE Reference<Handle> refer(Handle const& handle, Index<Handle::dim> const& index) {
    return handle.element(index);
}

template <typename Handle, If<!Handle::has_memory> = 0>
Reference<Handle> refer(Handle const& handle, Index<Handle::dim> const& index) {
    return Element_proxy<Handle>(handle, index);
}

}  // namespace impl
}  // namespace vsip

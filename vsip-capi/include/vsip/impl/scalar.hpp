// Arithmetic on one element, where the library's differs from the language's or the language has none.

#pragma once

#include <cmath>

#include "traits.hpp"

namespace vsip {
namespace impl {

// Integers wrap, which the language promises only for unsigned ones. `Beside` is the type of the other operand.
template <typename Beside = int, typename T, If<Is_integer<T>::value && Is_integer<Beside>::value> = 0>
VSIP_IMPL_INLINE typename std::make_unsigned<decltype(+T())>::type wrapping(T const& x) {
    return static_cast<decltype(wrapping(x))>(x);
}
template <typename Beside = int, typename T, If<!Is_integer<T>::value || !Is_integer<Beside>::value> = 0>
VSIP_IMPL_INLINE T const& wrapping(T const& x) {
    return x;
}

// The processor traps on a divisor of 0, and on the least integer over -1.
template <typename T, If<Is_integer<T>::value> = 0>
VSIP_IMPL_INLINE T quotient(T const& a, T const& b) {
    return b == 0 ? T() : std::is_signed<T>::value && b == T(-1) ? T(-impl::wrapping(a)) : T(a / b);
}
template <typename A, typename B, If<!Is_integer<A>::value || !Is_integer<B>::value> = 0>
VSIP_IMPL_INLINE auto quotient(A const& a, B const& b) -> decltype(a / b) {
    return a / b;
}

// The library's formula. The standard's also looks for infinities, and so has a branch.
template <typename T>
VSIP_IMPL_INLINE complex<T> times(complex<T> const& a, complex<T> const& b) {
    return complex<T>(a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real());
}

template <typename A, typename B>
VSIP_IMPL_INLINE auto times(A const& a, B const& b) -> decltype(impl::wrapping<B>(a) * impl::wrapping<A>(b)) {
    return impl::wrapping<B>(a) * impl::wrapping<A>(b);
}

// These take a real number to have no imaginary part.
template <typename T>
T real_part(T const& x) {
    return x;
}
template <typename T>
T real_part(complex<T> const& z) {
    return z.real();
}
template <typename T>
T imaginary_part(T const& /*x*/) {
    return T();
}
template <typename T>
T imaginary_part(complex<T> const& z) {
    return z.imag();
}
template <typename T>
T conjugate(T const& x) {
    return x;
}
template <typename T>
complex<T> conjugate(complex<T> const& z) {
    return complex<T>(z.real(), -z.imag());
}
template <typename T>
auto power(T const& x) -> decltype(impl::times(x, x)) {
    return impl::times(x, x);
}
template <typename T>
T power(complex<T> const& z) {
    return z.real() * z.real() + z.imag() * z.imag();
}

template <typename T, If<std::is_integral<T>::value> = 0>
T magnitude(T const& x) {
    return x > T() ? x : T(-impl::wrapping(x));
}
template <typename T, If<!std::is_integral<T>::value> = 0>
auto magnitude(T const& x) -> decltype(std::abs(x)) {
    return std::abs(x);
}

template <typename T, If<std::is_integral<T>::value> = 0>
T remainder(T const& a, T const& b) {
    return b == 0 || (std::is_signed<T>::value && b == T(-1)) ? T() : T(a % b);
}
template <typename T, If<!std::is_integral<T>::value> = 0>
T remainder(T const& a, T const& b) {
    return std::fmod(a, b);
}

inline bool complement(bool x) { return !x; }
template <typename T>
auto complement(T const& x) -> decltype(~x) {
    return ~x;
}

}  // namespace impl
}  // namespace vsip

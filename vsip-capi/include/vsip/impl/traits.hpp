// Element types: their promotion, their conversion, and which of them the library computes with.

#pragma once

#include <type_traits>
#include <utility>

#include "support.hpp"

namespace vsip {

// The type of each part of a complex type. Any other type is its own.
template <typename T>
struct scalar_of {
    using type = T;
};

template <typename T>
struct scalar_of<complex<T>> {
    using type = T;
};

template <typename T>
struct is_complex : std::false_type {};

template <typename T>
struct is_complex<complex<T>> : std::true_type {};

namespace impl {

template <bool Holds, typename T = int>
using If = typename std::enable_if<Holds, T>::type;

template <bool Holds, typename Yes, typename No>
using Either = typename std::conditional<Holds, Yes, No>::type;

template <bool Holds>
using Truth = std::integral_constant<bool, Holds>;

template <typename T>
using Real = typename scalar_of<T>::type;

template <typename...>
struct Exists {
    using type = void;
};

// Void, if its arguments are valid.
template <typename... T>
using Valid = typename Exists<T...>::type;

template <typename T>
constexpr T total(T last) {
    return last;
}

template <typename T, typename... Rest>
constexpr T total(T head, Rest... rest) {
    return head + total(rest...);
}

template <bool... Holds>
using All = Truth<total(0U, unsigned(!Holds)...) == 0>;

template <std::size_t... Place>
struct Places {};

template <std::size_t Count, std::size_t... Place>
struct Count_up : Count_up<Count - 1, Count - 1, Place...> {};

template <std::size_t... Place>
struct Count_up<0, Place...> {
    using type = Places<Place...>;
};

template <typename T>
using Is_number = std::is_arithmetic<Real<T>>;

// It has no `type` for a pair that does not mix, so that operators do not claim those.
template <typename A, typename B, bool Mixes = Is_number<A>::value && Is_number<B>::value>
struct Arithmetic_conversion {};

template <typename A, typename B>
struct Arithmetic_conversion<A, B, true> {
    using part = typename std::common_type<Real<A>, Real<B>>::type;
    using type = Either<is_complex<A>::value || is_complex<B>::value, complex<part>, part>;
};

}  // namespace impl

template <typename A, typename B>
struct Promotion : impl::Arithmetic_conversion<A, B> {};

template <typename T>
struct Promotion<T, T> {
    using type = T;
};

namespace impl {

template <typename... T>
struct Promoted;

template <typename T>
struct Promoted<T> {
    using type = T;
};

template <typename A, typename B>
struct Promoted<A, B> : Promotion<A, B> {};

template <typename A, typename B, typename C>
struct Promoted<A, B, C> : Promotion<A, typename Promotion<B, C>::type> {};

template <typename To, typename From, If<!is_complex<To>::value || !Is_number<From>::value> = 0>
VSIP_IMPL_INLINE To convert(From const& x) {
    static_assert(!is_complex<From>::value || !std::is_arithmetic<To>::value,
                  "a complex value would lose a part: take real() or mag() first");
    return static_cast<To>(x);
}

template <typename To, typename From, If<is_complex<To>::value && std::is_arithmetic<From>::value> = 0>
VSIP_IMPL_INLINE To convert(From const& x) {
    return To(static_cast<Real<To>>(x));
}

template <typename To, typename Part, If<is_complex<To>::value && std::is_arithmetic<Part>::value> = 0>
VSIP_IMPL_INLINE To convert(complex<Part> const& z) {
    return To(static_cast<Real<To>>(z.real()), static_cast<Real<To>>(z.imag()));
}

// The kinds of element that the library computes with, as bits.
unsigned const truths = 1;
unsigned const integers = 2;
unsigned const floats = 4;
unsigned const complex_floats = 8;
unsigned const reals = integers | floats;
unsigned const fields = floats | complex_floats;
unsigned const numbers = reals | complex_floats;
unsigned const all_kinds = truths | numbers;

// 0 for a type that only the host handles.
template <typename T>
constexpr unsigned kind_of() {
    return std::is_same<T, bool>::value                                                    ? truths
           : std::is_integral<T>::value && sizeof(T) <= 8                                  ? integers
           : !std::is_same<Real<T>, float>::value && !std::is_same<Real<T>, double>::value ? 0
           : is_complex<T>::value                                                          ? complex_floats
                                                                                           : floats;
}

template <typename T>
using In_library = Truth<kind_of<T>() != 0>;

// The library's number for a type that it has.
template <typename T>
constexpr unsigned type_code() {
    return kind_of<T>() == truths     ? 0
           : kind_of<T>() == integers ? (std::is_signed<T>::value ? 1 : 5) + unsigned(sizeof(T) > 1) +
                                            unsigned(sizeof(T) > 2) + unsigned(sizeof(T) > 4)
                                      : (is_complex<T>::value ? 12 : 10) + unsigned(sizeof(Real<T>) > 4);
}

// The type that holds every value of its kind, and in which they are summed.
template <typename T>
using Wide_real = Either<std::is_integral<T>::value, Either<std::is_signed<T>::value, long long, unsigned long long>,
                         Either<std::is_same<T, float>::value, double, T>>;

template <typename T>
using Wide = Either<is_complex<T>::value, complex<Wide_real<Real<T>>>, Wide_real<T>>;

// The type in which filters and solvers compute.
template <typename T>
using Sample = Either<(kind_of<T>() & fields) != 0, T, Either<is_complex<T>::value, complex<double>, double>>;

}  // namespace impl
}  // namespace vsip

// The element types, under their Rust names.
#pragma once

using i8 = signed char;
using i16 = short;
using i32 = int;
using i64 = long long;
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;
using f32 = float;
using f64 = double;

// For storage only: arithmetic goes through f32.
struct f16 {
    u16 bits;
};

template <typename Real>
struct alignas(2 * sizeof(Real)) Complex {
    Real re, im;
};

using c32 = Complex<f32>;
using c64 = Complex<f64>;

constexpr int WARP = 32;

// Loops over lanes must unroll, or the arrays that they index leave the registers.
#define UNROLL _Pragma("unroll")
// The others stay loops, which keeps compilation short.
#define NO_UNROLL _Pragma("unroll 1")
#define UNROLL_BY_4 _Pragma("unroll 4")

template <typename To, typename From>
__forceinline__ To bit_cast(const From& from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof(To));
    return to;
}

// The range of an integer type or of bool.
template <typename T>
struct Limits {
    static constexpr bool IS_FLOAT = false;
    static constexpr bool IS_SIGNED = T(-1) < T(0);
    static constexpr T highest() { return T(~0ull >> (64 - 8 * sizeof(T) + IS_SIGNED)); }
    static constexpr T lowest() { return IS_SIGNED ? T(-highest() - 1) : T(0); }
};

template <typename T>
struct FloatLimits {
    static constexpr bool IS_FLOAT = true;
    static T highest() { return __int_as_float(0x7f800000); }
    static T lowest() { return -highest(); }
};

template <>
struct Limits<f32> : FloatLimits<f32> {};
template <>
struct Limits<f64> : FloatLimits<f64> {};

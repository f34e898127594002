// Conversions with the meaning of Rust's `as`.
#pragma once
#include "types.cuh"

template <typename To, typename From>
inline To cast(From x) {
    if constexpr (Limits<From>::IS_FLOAT && !Limits<To>::IS_FLOAT) {
        // `highest` can only round up on its way to a float, so whatever is below it fits.
        constexpr To lowest = Limits<To>::lowest(), highest = Limits<To>::highest();
        return x != x ? To(0) : x <= From(lowest) ? lowest : x >= From(highest) ? highest : To(x);
    } else {
        return To(x);
    }
}

// For these two the hardware saturates, and gives 0 for a NaN.
template <>
inline i32 cast<i32, f32>(f32 x) {
    return __float2int_rz(x);
}

template <>
inline u32 cast<u32, f32>(f32 x) {
    return __float2uint_rz(x);
}

template <>
inline bool cast<bool, f32>(f32 x) {
    return x != 0;
}

template <>
inline bool cast<bool, f64>(f64 x) {
    return x != 0;
}

template <>
inline f16 cast<f16, f32>(f32 x) {
    f16 half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half.bits) : "f"(x));
    return half;
}

template <>
inline f32 cast<f32, f16>(f16 half) {
    f32 x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(half.bits));
    return x;
}

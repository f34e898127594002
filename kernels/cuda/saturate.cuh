// Integer arithmetic that stops at the ends of the type's range.
#pragma once
#include "types.cuh"

template <typename T, typename Wide>
inline T saturate(Wide x) {
    constexpr T lowest = Limits<T>::lowest(), highest = Limits<T>::highest();
    return T(min(max(x, Wide(lowest)), Wide(highest)));
}

// Types below 64 bits have a wider one that holds the exact result.

template <typename T>
inline T saturating_add(T x, T y) {
    if constexpr (sizeof(T) < 4) return saturate<T>(i32(x) + i32(y));
    return saturate<T>(i64(x) + i64(y));
}

template <typename T>
inline T saturating_sub(T x, T y) {
    if constexpr (sizeof(T) < 4) return saturate<T>(i32(x) - i32(y));
    return saturate<T>(i64(x) - i64(y));
}

template <typename T>
inline T saturating_mul(T x, T y) {
    if constexpr (Limits<T>::IS_SIGNED) return saturate<T>(i64(x) * i64(y));
    return saturate<T>(u64(x) * u64(y));
}

inline u64 saturating_add(u64 x, u64 y) { return x + y < x ? Limits<u64>::highest() : x + y; }

inline u64 saturating_sub(u64 x, u64 y) { return x < y ? 0 : x - y; }

inline u64 saturating_mul(u64 x, u64 y) {
    return __umul64hi(x, y) != 0 ? Limits<u64>::highest() : x * y;
}

inline i64 limit_with_sign_of(i64 x) {
    return x < 0 ? Limits<i64>::lowest() : Limits<i64>::highest();
}

inline i64 saturating_add(i64 x, i64 y) {
    const i64 sum = i64(u64(x) + u64(y));
    return ((x ^ sum) & (y ^ sum)) < 0 ? limit_with_sign_of(x) : sum;
}

inline i64 saturating_sub(i64 x, i64 y) {
    const i64 difference = i64(u64(x) - u64(y));
    return ((x ^ y) & (x ^ difference)) < 0 ? limit_with_sign_of(x) : difference;
}

inline i64 saturating_mul(i64 x, i64 y) {
    const i64 low = i64(u64(x) * u64(y)), high = __mul64hi(x, y);
    return high != low >> 63 ? limit_with_sign_of(high) : low;
}

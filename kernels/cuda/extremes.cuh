// The lesser and the greater of two floats: NaN if either is, and -0 is below +0.
#pragma once
#include "types.cuh"

template <typename T>
inline T float_minimum(T x, T y) {
    return x < y || x != x || (x == y && signbit(x)) ? x : y;
}

template <typename T>
inline T float_maximum(T x, T y) {
    return x > y || x != x || (x == y && signbit(y)) ? x : y;
}

#if __CUDA_ARCH__ >= 800
inline f32 float_minimum(f32 x, f32 y) {
    asm("min.NaN.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
    return x;
}

inline f32 float_maximum(f32 x, f32 y) {
    asm("max.NaN.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
    return x;
}
#endif

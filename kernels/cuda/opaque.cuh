// Hides a value from the compiler.
//
// Maths routines use the hardware's approximate instructions. Given an operand that it can work
// out, as `x == x` cast to a float, the compiler runs them itself and rounds differently, and a
// node would have one value fused and another stored.
#pragma once
#include "types.cuh"

// Grids have one dimension, so `blockIdx.y` is a zero that the compiler cannot know.
inline f32 opaque(f32 x) { return __uint_as_float(__float_as_uint(x) ^ blockIdx.y); }

inline f64 opaque(f64 x) { return __longlong_as_double(__double_as_longlong(x) ^ blockIdx.y); }

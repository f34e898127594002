// The sine and the cosine, short enough to inline. The two of one angle share all but their last steps.
#pragma once
#include "types.cuh"

__noinline__ f32 sine_of_far_angle(f32 x) { return sin(x); }
__noinline__ f32 cosine_of_far_angle(f32 x) { return cos(x); }
__noinline__ c32 cosine_and_sine_of_far_angle(f32 x) { return {cos(x), sin(x)}; }

// Whether three parts of π/2 are precise enough to reduce it.
inline bool is_near_angle(f32 x) { return fabs(x) <= 0x1p20f; }

// The sine of `x` and so many quarter turns more.
inline f32 turned_sine(f32 x, u32 extra_turns) {
    // Adding this leaves the nearest integer in the low bits.
    constexpr f32 ROUNDER = 0x1.8p23f;
    const f32 shifted = fma(x, 0x1.45f306p-1f, ROUNDER), turns = shifted - ROUNDER;
    f32 rest = fma(turns, -0x1.921fb4p0f, x);
    rest = fma(turns, -0x1.4442d0p-24f, rest);
    rest = fma(turns, -0x1.846988p-48f, rest);

    const f32 square = rest * rest;
    const auto series = [&](f32 a, f32 b, f32 c, f32 d) {
        return fma(square, fma(square, fma(square, fma(square, d, c), b), a), 1.0f);
    };
    const f32 odd = rest * series(-1.0f / 6, 1.0f / 120, -1.0f / 5040, 1.0f / 362880);
    const f32 even = series(-1.0f / 2, 1.0f / 24, -1.0f / 720, 1.0f / 40320);
    const u32 quadrant = __float_as_uint(shifted) + extra_turns;
    return __uint_as_float(__float_as_uint(quadrant & 1 ? even : odd) ^ (quadrant & 2) << 30);
}

inline f32 sine(f32 x) {
    const f32 near = turned_sine(x, 0);
    return is_near_angle(x) ? near : sine_of_far_angle(x);
}

inline f32 cosine(f32 x) {
    const f32 near = turned_sine(x, 1);
    return is_near_angle(x) ? near : cosine_of_far_angle(x);
}

inline c32 cosine_and_sine(f32 x) {
    const c32 near = {turned_sine(x, 1), turned_sine(x, 0)};
    return is_near_angle(x) ? near : cosine_and_sine_of_far_angle(x);
}

inline f64 sine(f64 x) { return sin(x); }
inline f64 cosine(f64 x) { return cos(x); }

inline c64 cosine_and_sine(f64 x) {
    c64 both;
    sincos(x, &both.im, &both.re);
    return both;
}

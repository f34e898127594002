// The sine and the cosine, short enough to inline. The two of one angle share all but their last steps.
#pragma once
#include "types.cuh"

// Whether three parts of π/2 are precise enough to reduce it.
inline bool is_near_angle(f32 x) { return fabs(x) <= 0x1p20f; }

inline c32 cosine_and_sine_of_near_angle(f32 x) {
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
    const u32 quadrant = __float_as_uint(shifted);
    const auto with_sign = [&](f32 part) {
        return __uint_as_float(__float_as_uint(part) ^ (quadrant & 2) << 30);
    };
    return {with_sign(quadrant & 1 ? -odd : even), with_sign(quadrant & 1 ? even : odd)};
}

// It takes the near result so that the compiler computes that first, while the test is under way.
__noinline__ c32 cosine_and_sine_of_any_angle(f32 x, c32 near) {
    return is_near_angle(x) ? near : c32{cos(x), sin(x)};
}

inline c32 cosine_and_sine(f32 x) {
    const c32 near = cosine_and_sine_of_near_angle(x);
    return is_near_angle(x) ? near : cosine_and_sine_of_any_angle(x, near);
}

inline f32 sine(f32 x) { return cosine_and_sine(x).im; }
inline f32 cosine(f32 x) { return cosine_and_sine(x).re; }

inline f64 sine(f64 x) { return sin(x); }
inline f64 cosine(f64 x) { return cos(x); }

inline c64 cosine_and_sine(f64 x) {
    c64 both;
    sincos(x, &both.im, &both.re);
    return both;
}

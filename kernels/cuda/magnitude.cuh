// hypot, without its scaling wherever the squares are in range. That halves its instructions.
#pragma once
#include "types.cuh"

__noinline__ f32 scaled_magnitude(f32 x, f32 y) { return hypot(x, y); }

inline f32 magnitude(f32 x, f32 y) {
    const f32 squares = fma(x, x, y * y);
    if (!(squares > 0x1p-100f && squares < 0x1p+127f)) return scaled_magnitude(x, y);
    // One Newton step from the hardware's reciprocal root.
    f32 reciprocal;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(squares));
    const f32 root = squares * reciprocal;
    return fma(fma(-root, root, squares), 0.5f * reciprocal, root);
}

inline f64 magnitude(f64 x, f64 y) { return hypot(x, y); }

// Arithmetic that linear algebra kernels use for both real and complex numbers.
#pragma once
#include "arithmetic.cuh"
#include "magnitude.cuh"

template <typename Real>
inline Real conj(Real x) {
    return x;
}

template <typename Real>
inline Complex<Real> conj(Complex<Real> x) {
    return {x.re, -x.im};
}

template <typename Real>
inline Real real_part(Real x) {
    return x;
}

template <typename Real>
inline Real real_part(Complex<Real> x) {
    return x.re;
}

template <typename T>
using RealOf = decltype(real_part(T{}));

template <typename Real>
inline Real magnitude(Real x) {
    return fabs(x);
}

template <typename Real>
inline Real magnitude(Complex<Real> x) {
    return magnitude(x.re, x.im);
}

template <typename T>
inline RealOf<T> squared_magnitude(T x) {
    return real_part(x * conj(x));
}

template <typename Real>
inline Complex<Real> operator*(Complex<Real> x, Real y) {
    return {x.re * y, x.im * y};
}

// The sum over each aligned group of WIDTH lanes. Every lane of the group gets it.
template <int WIDTH = WARP, typename Real>
__forceinline__ Real warp_sum(Real x) {
    UNROLL for (int distance = WIDTH / 2; distance > 0; distance /= 2) {
        x += __shfl_xor_sync(~0u, x, distance);
    }
    return x;
}

template <int WIDTH = WARP, typename Real>
__forceinline__ Complex<Real> warp_sum(Complex<Real> x) {
    return {warp_sum<WIDTH>(x.re), warp_sum<WIDTH>(x.im)};
}

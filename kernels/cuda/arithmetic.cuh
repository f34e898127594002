// The skeletons' own arithmetic on real and complex numbers, with fused multiply-adds.
#pragma once
#include "types.cuh"

template <typename Real>
inline Complex<Real> operator+(Complex<Real> x, Complex<Real> y) {
    return {x.re + y.re, x.im + y.im};
}

template <typename Real>
inline Complex<Real> operator-(Complex<Real> x, Complex<Real> y) {
    return {x.re - y.re, x.im - y.im};
}

template <typename Real>
inline Complex<Real> operator*(Complex<Real> x, Complex<Real> y) {
    return {fma(x.re, y.re, -(x.im * y.im)), fma(x.re, y.im, x.im * y.re)};
}

template <typename Real>
inline Real multiply_add(Real tap, Real x, Real sum) {
    return fma(tap, x, sum);
}

template <typename Real>
inline Complex<Real> multiply_add(Real tap, Complex<Real> x, Complex<Real> sum) {
    return {fma(tap, x.re, sum.re), fma(tap, x.im, sum.im)};
}

template <typename Real>
inline Complex<Real> multiply_add(Complex<Real> tap, Real x, Complex<Real> sum) {
    return multiply_add(x, tap, sum);
}

template <typename Real>
inline Complex<Real> multiply_add(Complex<Real> tap, Complex<Real> x, Complex<Real> sum) {
    return multiply_add(tap.im, Complex<Real>{-x.im, x.re}, multiply_add(tap.re, x, sum));
}

template <typename Real>
inline bool has_finite_parts(Real x) {
    return isfinite(x);
}

template <typename Real>
inline bool has_finite_parts(Complex<Real> z) {
    return isfinite(z.re) && isfinite(z.im);
}

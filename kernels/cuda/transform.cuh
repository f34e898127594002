// Expresses each kind of Fourier transform as a forward complex one, whose elements are called
// *points*.
//
// Swapping the real and imaginary parts before and after a forward transform makes it the inverse.
#pragma once
#include "types.cuh"

// `None` stands for no transform: before the first prologue, and after the epilogue.
enum class Transform { None, Forward, Inverse, RealForward, RealInverse };

// Whether bin `k` of a real signal of length `len` is its own mirror image, and so is real.
inline bool is_real_bin(Index k, Index len) { return k == 0 || 2 * k == len; }

// Converts between a stage's elements and the points of the transforms of length `len` before and
// after it.
template <typename Real, Transform BEFORE, Transform AFTER>
struct Junction {
    using Point = Complex<Real>;

    static constexpr bool READS = BEFORE != Transform::None;
    static constexpr bool WRITES = AFTER != Transform::None;
    // Whether the points that the stage does not give are `mirrored` from those that it does.
    static constexpr bool MIRRORS = AFTER == Transform::RealInverse;

    // The elements in each line of the stage.
    static constexpr Index stage_len(Index len) {
        return BEFORE == Transform::RealForward || MIRRORS ? len / 2 + 1 : len;
    }

    static Point mirrored(Point point) { return {-point.re, point.im}; }

    // What a stage is given for point `k` of the transform before it.
    template <typename Given>
    static Given given(Point point, Index k, Index len) {
        if constexpr (BEFORE == Transform::Forward) {
            return {point};
        } else if constexpr (BEFORE == Transform::Inverse) {
            return {{point.im, point.re}};
        } else if constexpr (BEFORE == Transform::RealForward) {
            return {{point.re, is_real_bin(k, len) ? 0 : point.im}};
        } else if constexpr (BEFORE == Transform::RealInverse) {
            return {point.im};
        } else {
            return {};
        }
    }

    // Point `k` of the transform after a stage.
    template <typename Results>
    static Point point(Results results, Index k, Index len) {
        if constexpr (AFTER == Transform::Forward) {
            return results.result0;
        } else if constexpr (AFTER == Transform::Inverse) {
            return {results.result0.im, results.result0.re};
        } else if constexpr (AFTER == Transform::RealForward) {
            return {results.result0, 0};
        } else if constexpr (AFTER == Transform::RealInverse) {
            return {is_real_bin(k, len) ? 0 : results.result0.im, results.result0.re};
        } else {
            return {};
        }
    }
};

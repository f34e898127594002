// Expresses each kind of Fourier transform as a forward complex one, whose elements are called
// *points*.
//
// Swapping the real and imaginary parts before and after a forward transform makes it the inverse.
// A real transform has half as many points, each a pair of samples. Its inverse conjugates them
// instead, which leaves each sample where it is.
#pragma once
#include "arithmetic.cuh"

// `None` stands for no transform: before the first prologue, and after the epilogue.
enum class Transform { None, Forward, Inverse, RealForward, RealInverse };

template <typename Real>
inline Complex<Real> conjugate(Complex<Real> z) {
    return {z.re, -z.im};
}

// Elements `k` and `n / 2 - k` of a real transform of length `n`. Two bins come from the two
// points at the same places, and the other way round. `twiddle` is -j exp(-2πj k / n).
template <typename Real>
struct Mirrored {
    using Point = Complex<Real>;
    Point low, high;

    Mirrored bins(Point twiddle, bool are_ends) const {
        const auto halved = [](Point z) { return Point{Real(0.5) * z.re, Real(0.5) * z.im}; };
        const Point own = halved(low), image = conjugate(halved(high));
        const Point sum = own + image, turned = (own - image) * twiddle;
        return Mirrored{sum + turned, conjugate(sum - turned)}.real_if(are_ends);
    }

    // Conjugated, for the inverse.
    Mirrored points(Point twiddle, bool are_ends) const {
        const auto [own, other] = real_if(are_ends);
        const Point image = conjugate(other);
        const Point sum = own + image, turned = (own - image) * conjugate(twiddle);
        return {conjugate(sum + turned), sum - turned};
    }

    Mirrored real_if(bool is_real) const {
        return {{low.re, is_real ? 0 : low.im}, {high.re, is_real ? 0 : high.im}};
    }
};

// Converts between a stage's elements and the points of the transforms before and after it.
template <typename Real, Transform BEFORE, Transform AFTER>
struct Junction {
    using Point = Complex<Real>;

    static constexpr bool READS = BEFORE != Transform::None;
    static constexpr bool WRITES = AFTER != Transform::None;
    // Whether the elements are the bins of a real signal, which are taken in Mirrored pairs.
    static constexpr bool HAS_BINS =
        BEFORE == Transform::RealForward || AFTER == Transform::RealInverse;
    // The elements in a point.
    static constexpr int WIDTH =
        BEFORE == Transform::RealInverse || AFTER == Transform::RealForward ? 2 : 1;

    // The part of its point that holds element `k`.
    __forceinline__ static auto& part(Point& point, int k) {
        if constexpr (WIDTH == 1) {
            return point;
        } else {
            return k % 2 == 0 ? point.re : point.im;
        }
    }

    // What a stage is given for element `k`, which the transform before it left in `part`.
    template <typename Given, typename Part>
    static Given given(Part part, int k) {
        if constexpr (BEFORE == Transform::None) {
            return {};
        } else if constexpr (BEFORE == Transform::Inverse) {
            return {{part.im, part.re}};
        } else if constexpr (BEFORE == Transform::RealInverse) {
            // A difference keeps a zero positive.
            return {k % 2 == 0 ? part : 0 - part};
        } else {
            return {part};
        }
    }

    // What the transform after a stage takes for one of its elements.
    template <typename Results>
    static auto taken(Results results) {
        if constexpr (AFTER == Transform::Inverse) {
            return Point{results.result0.im, results.result0.re};
        } else {
            return results.result0;
        }
    }
};

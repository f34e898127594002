// Short forward Fourier transforms, in registers.
#pragma once
#include "arithmetic.cuh"
#include "span.cuh"

template <typename Real>
inline Complex<Real> times_minus_j(Complex<Real> x) {
    return {x.im, -x.re};
}

// exp(-2πj k / n), for the compiler to work out. The series sees angles of at most π / 4.
constexpr c64 root_of_unity(int k, int n) {
    const int quarters = (8 * k + n) / (2 * n);
    const f64 angle = 1.5707963267948966 * (4 * k - quarters * n) / n;
    f64 cosine = 1, sinc = 1;
    for (int order = 20; order > 0; order -= 2) {
        cosine = 1 - cosine * angle * angle / (order * (order - 1));
        sinc = 1 - sinc * angle * angle / (order * (order + 1));
    }
    c64 root = {cosine, -sinc * angle};
    for (int turn = 0; turn < quarters; ++turn) root = c64{root.im, -root.re};
    return root;
}

template <typename Real, int N>
struct Roots {
    Real re[N] = {}, im[N] = {};

    constexpr Roots() {
        for (int k = 0; k < N; ++k) {
            const c64 root = root_of_unity(k, N);
            re[k] = Real(root.re);
            im[k] = Real(root.im);
        }
    }
};

// The length of the first step of a transform of length `n`, or `n` itself for a prime.
constexpr int first_factor(int n) {
    if (n > 4 && n % 4 == 0) return 4;
    int factor = 2;
    while (n % factor != 0) ++factor;
    return factor;
}

// Opposite samples meet conjugate roots, so their sum needs only cosines and their difference
// only sines.
template <typename Real, int N>
__forceinline__ void odd_butterfly(Lanes<Complex<Real>, N>& x) {
    constexpr Roots<Real, N> ROOTS;
    const Complex<Real> first = x[0];
    Complex<Real> sums[N / 2 + 1], differences[N / 2 + 1];
    UNROLL for (int t = 1; t <= N / 2; ++t) {
        sums[t] = x[t] + x[N - t];
        differences[t] = times_minus_j(x[t] - x[N - t]);
        x[0] = x[0] + sums[t];
    }
    UNROLL for (int k = 1; k <= N / 2; ++k) {
        Complex<Real> even = first;
        Complex<Real> odd = {ROOTS.im[k] * differences[1].re, ROOTS.im[k] * differences[1].im};
        UNROLL for (int t = 1; t <= N / 2; ++t) {
            const Real re = ROOTS.re[k * t % N], im = ROOTS.im[k * t % N];
            even = {fma(re, sums[t].re, even.re), fma(re, sums[t].im, even.im)};
            if (t == 1) continue;
            odd = {fma(im, differences[t].re, odd.re), fma(im, differences[t].im, odd.im)};
        }
        x[k] = even - odd;
        x[N - k] = even + odd;
    }
}

template <typename Real, int N>
__forceinline__ void butterfly(Lanes<Complex<Real>, N>& x);

// Transforms the columns of a matrix and then its rows. If its sides are coprime, the Good-Thomas
// index map needs no twiddles in between.
template <int ROWS, int COLUMNS, typename Real, int N>
__forceinline__ void composite_butterfly(Lanes<Complex<Real>, N>& x) {
    constexpr bool IS_COPRIME = COLUMNS % first_factor(ROWS) != 0;
    constexpr Roots<Real, N> ROOTS;
    Lanes<Complex<Real>, COLUMNS> rows[ROWS];
    UNROLL for (int column = 0; column < COLUMNS; ++column) {
        Lanes<Complex<Real>, ROWS> y;
        UNROLL for (int row = 0; row < ROWS; ++row) {
            y[row] = x[(row * COLUMNS + column * (IS_COPRIME ? ROWS : 1)) % N];
        }
        butterfly(y);
        UNROLL for (int row = 0; row < ROWS; ++row) {
            const int k = IS_COPRIME ? 0 : row * column;
            rows[row][column] = k == 0       ? y[row]
                                : 4 * k == N ? times_minus_j(y[row])
                                             : y[row] * Complex<Real>{ROOTS.re[k], ROOTS.im[k]};
        }
    }
    UNROLL for (int row = 0; row < ROWS; ++row)
        butterfly(rows[row]);
    UNROLL for (int k = 0; k < N; ++k)
        x[k] = rows[k % ROWS][IS_COPRIME ? k % COLUMNS : k / ROWS];
}

template <typename Real, int N>
__forceinline__ void butterfly(Lanes<Complex<Real>, N>& x) {
    if constexpr (N == 2) {
        x = {x[0] + x[1], x[0] - x[1]};
    } else if constexpr (N == 4) {
        const auto even_sum = x[0] + x[2], even_difference = x[0] - x[2];
        const auto odd_sum = x[1] + x[3], odd_difference = times_minus_j(x[1] - x[3]);
        x = {even_sum + odd_sum, even_difference + odd_difference, even_sum - odd_sum,
             even_difference - odd_difference};
    } else if constexpr (first_factor(N) == N) {
        odd_butterfly(x);
    } else {
        composite_butterfly<first_factor(N), N / first_factor(N)>(x);
    }
}

// The transform of `x[t] w^t`, where N is a power of two, and `powers` has w, w², w⁴ and so on, STEP
// apart. Each twiddle goes into the multiply-adds of a sum, and the difference follows from that sum.
template <int STEP, typename Real, int N>
__forceinline__ void twiddled_butterfly(Lanes<Complex<Real>, N>& x, const Complex<Real>* powers) {
    if constexpr (N > 1) {
        constexpr Roots<Real, N> ROOTS;
        constexpr int QUARTER = (N + 3) / 4;
        Lanes<Complex<Real>, N / 2> even, odd;
        UNROLL for (int t = 0; t < N / 2; ++t) {
            even[t] = x[2 * t];
            odd[t] = x[2 * t + 1];
        }
        twiddled_butterfly<STEP>(even, powers + STEP);
        twiddled_butterfly<STEP>(odd, powers + STEP);
        UNROLL for (int k = 0; k < N / 2; ++k) {
            const Complex<Real> root = {ROOTS.re[k % QUARTER], ROOTS.im[k % QUARTER]};
            const Complex<Real> early = k % QUARTER == 0 ? *powers : *powers * root;
            const auto sum = multiply_add(k < QUARTER ? early : times_minus_j(early), odd[k], even[k]);
            x[k] = sum;
            x[k + N / 2] = {fma(Real(2), even[k].re, -sum.re), fma(Real(2), even[k].im, -sum.im)};
        }
    }
}

// One step of Hager's estimate of the norm of an inverse, from triangular factors.
//
// Solving with the adjoint for a random right-hand side gives the phases of the inverse's largest
// rows. Solving for those phases then sums those rows' magnitudes.
#pragma once
#include "matrices.cuh"

// A hash of `index`, from -1 to 1. A vector of these is unlikely to be orthogonal to any structured
// vector.
template <typename T>
inline T pseudorandom(u32 index) {
    const auto mix = [](u32 x) { return (x ^ (x >> 15)) * 0x9e3779b9u; };
    return T{i32(mix(mix(mix(index + 1)))) * RealOf<T>(0x1p-31)};
}

// `z` over its magnitude, or 1 if it is too small to have a direction.
template <typename T>
inline T phase(T z) {
    const RealOf<T> size = magnitude(z);
    return size < (sizeof(size) == 4 ? 0x1p-126 : 0x1p-1022) ? T{1} : z * (1 / size);
}

// The steps before and between the solves, where cuBLAS does those.
template <typename T>
struct Probe {
    T* sums;
    i64 order, is_first;

    void run(i64 elements) const {
        for_each<1>(elements, [&](i64 i) {
            sums[i] = is_first ? pseudorandom<T>(i % order) : phase(sums[i]);
        });
    }
};

// The whole estimate, with a block for each matrix.
template <typename T>
struct Condition {
    Matrices<T> first, upper;
    T* sums;
    i64 is_lower, is_unit, has_upper;

    void run(i64 count) const {
        const int order = first.rows;
        for (i64 batch_index = blockIdx.x; batch_index < count; batch_index += gridDim.x) {
            T* x = sums + batch_index * order;
            for (int i = threadIdx.x; i < order; i += THREADS) x[i] = pseudorandom<T>(i);
            // The adjoints of the upper factor and of the first, and then the first and the upper.
            NO_UNROLL for (int step = !has_upper; step < 3 + has_upper; ++step) {
                const bool is_first = step == 1 || step == 2, is_adjoint = step < 2;
                Matrices<T> factor = is_first ? first : upper;
                if (is_adjoint) factor = factor.adjoint();
                if (step == 2) {
                    for (int i = threadIdx.x; i < order; i += THREADS) x[i] = phase(x[i]);
                }
                __syncthreads();
                solve(factor, batch_index, (is_first && is_lower) != is_adjoint,
                      is_first && is_unit, x);
            }
        }
    }

   private:
    // Substitutes a warp's worth of rows at a time. All warps subtract the unknowns that are known,
    // and the first solves the small triangle that is left.
    __forceinline__ static void solve(const Matrices<T>& factor, i64 batch_index, bool is_lower,
                                      bool is_unit, T* x) {
        __shared__ T parts[THREADS];
        const int order = factor.rows, lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
        const T* matrix = factor.start(batch_index);
        // An upper triangle is a lower one in reverse.
        const auto index = [&](int i) { return is_lower ? i : order - 1 - i; };
        for (int top = 0; top < order; top += WARP) {
            const int row = index(min(top + lane, order - 1));
            const auto element = [&](int column) { return factor.get(matrix, row, index(column)); };
            T known{};
            UNROLL_BY_4 for (int column = warp; column < top; column += THREADS / WARP) {
                known = multiply_add(element(column), x[index(column)], known);
            }
            parts[threadIdx.x] = known;
            __syncthreads();
            if (warp == 0) {
                T rest = x[row];
                for (int part = lane; part < THREADS; part += WARP) rest = rest - parts[part];
                const T pivot = is_unit ? T{1} : factor.get(matrix, row, row);
                const RealOf<T> scale = 1 / magnitude(pivot);
                const T inverse = conj(pivot) * scale * scale;
                const int len = min(WARP, order - top);
                // Loading these first keeps the wait for memory out of the chain of steps.
                T terms[WARP];
                UNROLL for (int k = 0; k < WARP; ++k) terms[k] = k < len ? element(top + k) : T{};
                UNROLL for (int k = 0; k < WARP; ++k) {
                    if (k + 1 >= len) break;
                    const T solved = broadcast(rest * inverse, k);
                    if (lane > k) rest = rest - terms[k] * solved;
                }
                if (lane < len) x[row] = rest * inverse;
            }
            __syncthreads();
        }
    }

    template <typename Real>
    static Real broadcast(Real x, int lane) {
        return __shfl_sync(~0u, x, lane);
    }

    template <typename Real>
    static Complex<Real> broadcast(Complex<Real> x, int lane) {
        return {broadcast(x.re, lane), broadcast(x.im, lane)};
    }
};

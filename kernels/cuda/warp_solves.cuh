// The batched routines that the libraries lack. One warp works on each vector.
#pragma once
#include "matrices.cuh"

// Makes each reflector of a QR unitary, which needs 2 re(scale) = |scale|^2 |v|^2. The libraries
// miss that when what is left of a dependent column is so small that its squares underflow.
template <typename T>
struct Rescale {
    Matrices<T> reflectors;
    T* scales;
    i64 count;  // Of each matrix.

    void run(i64 total) const {
        const i64 rows = reflectors.rows, lane = threadIdx.x % WARP;
        for_each<WARP>(total, [&](i64 number) {
            const i64 k = number % count;
            const T *v = reflectors.start(number / count) + k * rows, scale = scales[number];
            f64 sum = 0;
            for (i64 row = k + 1 + lane; row < rows; row += WARP) sum += squared_magnitude(v[row]);
            const RealOf<T> product = squared_magnitude(scale) * (1 + warp_sum(sum));
            if (lane == 0 && product > 0) scales[number] = scale * (2 * real_part(scale) / product);
        });
    }
};

// Multiplies dense columns by Q or its adjoint, where Q is the product of each I - scale v v^H. A
// lane keeps to its own rows, so lanes share nothing but sums.
template <typename T>
struct Reflect {
    Matrices<T> reflectors, scales;
    T* target;
    i64 width, is_adjoint;

    void run(i64 columns) const {
        const i64 rows = reflectors.rows, count = scales.rows, lane = threadIdx.x % WARP;
        for_each<WARP>(columns, [&](i64 number) {
            const T *matrix = reflectors.start(number / width),
                    *list = scales.start(number / width);
            T* column = target + number * rows;
            for (i64 step = 0; step < count; ++step) {
                const i64 k = is_adjoint ? step : count - 1 - step;
                const i64 first = k + ((lane - k) & (WARP - 1));
                const auto v = [&](i64 row) { return row == k ? T{1} : matrix[k * rows + row]; };
                T sum{};
                for (i64 row = first; row < rows; row += WARP) {
                    sum = multiply_add(conj(v(row)), column[row], sum);
                }
                const T scale = T{} - (is_adjoint ? conj(list[k]) : list[k]);
                const T weight = scale * warp_sum(sum);
                for (i64 row = first; row < rows; row += WARP) {
                    column[row] = multiply_add(weight, v(row), column[row]);
                }
            }
        });
    }
};

// QR by Householder's reflections, with a block for each matrix, which it holds in shared memory.
//
// The result is as LAPACK leaves it: R, below that each vector v without its leading 1, and a list
// of scales. Q is the product of each I - scale v v^H.
#pragma once
#include "matrices.cuh"

template <typename T>
struct Householder {
    using Real = RealOf<T>;
    // No element starts above 1, so a tail with a smaller square is far below rounding error.
    // Reflecting it would lose digits to underflow.
    static constexpr Real NEGLIGIBLE = sizeof(Real) == 4 ? 0x1p-90 : 0x1p-900;

    Matrices<T> source;
    T *factors, *scales;

    void run(i64 count) const {
        const int rows = source.rows, columns = source.columns, steps = min(rows, columns);
        for (i64 batch_index = blockIdx.x; batch_index < count; batch_index += gridDim.x) {
            const T* matrix = source.start(batch_index);
            source.for_each_element(rows, columns, [&](int row, int column) {
                at(column)[row] = source.get(matrix, row, column);
            });
            __syncthreads();
            NO_UNROLL for (int k = 0; k < steps; ++k)
                reflect(k, scales + batch_index * steps);
            __syncthreads();
            for (int i = threadIdx.x; i < rows * columns; i += THREADS) {
                factors[batch_index * rows * columns + i] = at(i / rows)[i % rows];
            }
            __syncthreads();
        }
    }

   private:
    // Columns are an odd distance apart, so that a row lies in different banks.
    T* at(int column) const {
        return reinterpret_cast<T*>(shared_memory) + column * int(source.rows | 1);
    }

    // Each warp works out the reflection for itself, and applies it to its own columns.
    __forceinline__ void reflect(int k, T* list) const {
        const int rows = source.rows, lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
        T* const pivots = at(k);
        Real tail = 0;
        for (int row = k + 1 + lane; row < rows; row += WARP)
            tail += squared_magnitude(pivots[row]);
        tail = warp_sum(tail);

        const T head = pivots[k];
        const bool reflects = tail > NEGLIGIBLE;
        const Real diagonal = -copysign(sqrt(squared_magnitude(head) + tail), real_part(head));
        const T lead = head - T{diagonal};
        const T scale = reflects ? lead * (-1 / diagonal) : T{};
        const T inverse = reflects ? conj(lead) * (1 / squared_magnitude(lead)) : T{};
        const auto v = [&](int row) { return row == k ? T{1} : pivots[row] * inverse; };
        for (int j = k + 1 + warp; reflects && j < source.columns; j += THREADS / WARP) {
            T *column = at(j), sum{};
            for (int row = k + lane; row < rows; row += WARP) {
                sum = multiply_add(conj(v(row)), column[row], sum);
            }
            const T weight = T{} - conj(scale) * warp_sum(sum);
            for (int row = k + lane; row < rows; row += WARP) {
                column[row] = multiply_add(weight, v(row), column[row]);
            }
        }
        __syncthreads();
        // Later steps do not read this column.
        for (int row = k + 1 + threadIdx.x; row < rows; row += THREADS) pivots[row] = v(row);
        if (threadIdx.x == 0) list[k] = scale, pivots[k] = reflects ? T{diagonal} : head;
    }
};

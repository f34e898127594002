// Batches of matrices, and the small kernels that run before and after calls to cuBLAS and
// cuSOLVER.
//
// Every field of a kernel's parameter is 8 bytes, so that the host can fill it in as a list of
// words.
#pragma once
#include "fields.cuh"

constexpr int MAX_RUNS = 4;

extern __shared__ uint4 shared_memory[];

template <typename T>
struct Matrices {
    const T* first;
    i64 rows, columns, down, across, is_conjugated;
    // The axes of the batch, innermost first.
    i64 run_count;
    struct {
        i64 len, stride;
    } runs[MAX_RUNS];

    const T* start(i64 batch_index) const {
        const T* at = first;
        UNROLL for (int run = 0; run < MAX_RUNS; ++run) {
            if (run + 1 == run_count) at += batch_index * runs[run].stride;
            if (run + 1 >= run_count) break;
            at += batch_index % runs[run].len * runs[run].stride;
            batch_index /= runs[run].len;
        }
        return at;
    }

    // An element of the matrix that starts at `matrix`.
    T get(const T* matrix, i64 row, i64 column) const {
        const T element = matrix[row * down + column * across];
        return is_conjugated ? conj(element) : element;
    }

    Matrices adjoint() const {
        Matrices turned = *this;
        turned.rows = columns, turned.columns = rows, turned.down = across, turned.across = down;
        turned.is_conjugated = !is_conjugated;
        return turned;
    }

    // The block calls `visit` with each row and column below these, neighbouring threads taking
    // neighbours in memory.
    template <typename Visit>
    __forceinline__ void for_each_element(int height, int width, Visit visit) const {
        for (int i = threadIdx.x; i < height * width; i += THREADS) {
            across == 1 ? visit(i / width, i % width) : visit(i % height, i / height);
        }
    }
};

// Calls `visit` with each number below `count`, on a group of `WIDTH` threads.
template <int WIDTH, typename Visit>
__forceinline__ void for_each(i64 count, Visit visit) {
    const i64 step = i64(gridDim.x) * (THREADS / WIDTH);
    for (i64 i = i64(blockIdx.x) * (THREADS / WIDTH) + threadIdx.x / WIDTH; i < count; i += step) {
        visit(i);
    }
}

// Copies matrices to dense columns.
template <typename T>
struct Pack {
    Matrices<T> source;
    T* target;

    void run(i64 elements) const {
        for_each<1>(elements, [&](i64 i) {
            const i64 line = i / source.rows, batch_index = line / source.columns;
            const i64 row = i - line * source.rows, column = line - batch_index * source.columns;
            target[i] = source.get(source.start(batch_index), row, column);
        });
    }
};

// Zeros what is negligible off the diagonals of dense matrices. cuSOLVER's reflections of such
// elements underflow, and its search for eigenvalues then never converges.
template <typename T>
struct Deflate {
    // The square of epsilon, times 2 to the `safe_exponent`, which is the size of each matrix.
    static constexpr RealOf<T> NEGLIGIBLE = sizeof(RealOf<T>) == 4 ? 0x1p-6 : 0x1p216;

    T* target;
    i64 order;

    void run(i64 elements) const {
        for_each<1>(elements, [&](i64 i) {
            const bool is_diagonal = i % order == i / order % order;
            if (!is_diagonal && magnitude(target[i]) < NEGLIGIBLE) target[i] = T{};
        });
    }
};

// Writes the address of each matrix, for the batched routines.
template <typename T>
struct Point {
    Matrices<T> source;
    const T** pointers;

    void run(i64 count) const {
        for_each<1>(count,
                    [&](i64 batch_index) { pointers[batch_index] = source.start(batch_index); });
    }
};

// Turns LU's row swaps into a permutation. Each thread follows one row through all the swaps.
template <typename>
struct Reorder {
    const i32* exchanges;  // The row, counted from 1, that each in turn was exchanged with.
    i64 len;
    u32 *order, *inverse;
    i32* is_odd;

    void run(i64 rows) const {
        for_each<1>(rows, [&](i64 i) {
            const i64 batch_index = i / len, first = batch_index * len;
            u32 row = i - first;
            bool odd = false;
            for (u32 step = 0; step < len; ++step) {
                const u32 other = exchanges[first + step] - 1;
                // After an overflow, a library's choice of pivot may be no row at all.
                if (other == step || other >= len) continue;
                odd = !odd;
                row = row == step ? other : row == other ? step : row;
            }
            order[first + row] = i - first;
            inverse[i] = row;
            if (i == first) is_odd[batch_index] = odd;
        });
    }
};

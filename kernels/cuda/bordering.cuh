// Singular values by the augmented matrix [0, A^H; A, 0]. Its eigenvalues are the singular values
// of A and their negatives, each as accurate as from an SVD.
#pragma once
#include "matrices.cuh"

// Writes that matrix as dense columns.
template <typename T>
struct Border {
    Matrices<T> source;
    T* target;

    void run(i64 elements) const {
        const i64 order = source.rows, side = 2 * order;
        for_each<1>(elements, [&](i64 i) {
            const i64 row = i % side, column = i / side % side;
            const T* matrix = source.start(i / side / side);
            target[i] = (row < order) == (column < order) ? T{}
                        : row < order ? conj(source.get(matrix, column - order, row))
                                      : source.get(matrix, row - order, column);
        });
    }
};

// Half the gap between each eigenvalue and its negative, which unlike either is never below zero.
template <typename T>
struct HalveGaps {
    const RealOf<T>* eigenvalues;  // From the least up.
    i64 order;
    RealOf<T>* values;

    void run(i64 count) const {
        for_each<1>(count, [&](i64 i) {
            const i64 k = i % order;
            const RealOf<T>* own = eigenvalues + 2 * (i - k);
            values[i] = (own[2 * order - 1 - k] - own[k]) / 2;
        });
    }
};

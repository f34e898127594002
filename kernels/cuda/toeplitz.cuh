// Hermitian Toeplitz systems by Schur's algorithm, which makes T = L D L^H a column at a time. One
// warp works on each system.
//
// It is as stable as Cholesky's, where Levinson's recursion can lose every digit. Back substitution
// needs the columns again, from the last to the first. They are made a second time in blocks, each
// from a checkpoint.
#pragma once
#include "matrices.cuh"

template <typename T>
struct Schur {
    using Real = RealOf<T>;

    Matrices<T> columns, sides;
    T* solutions;
    i32* statuses;
    Real* inverse_norms;
    // Each warp has `room` elements: a probe, two generators, a block of columns, and checkpoints.
    T* memory;
    i64 room, block_len, count;

    void run(i64 warps) const {
        for_each<WARP>(warps, [&](i64 warp) {
            for (i64 batch_index = warp; batch_index < count; batch_index += warps) {
                Real estimate = 0;
                const i32 status = solve(batch_index, memory + warp * room, estimate);
                if (lane() == 0)
                    statuses[batch_index] = status, inverse_norms[batch_index] = estimate;
                __syncwarp();
            }
        });
    }

   private:
    static int lane() { return threadIdx.x % WARP; }

    // Turns the generators of column k - 1 into those of column k, and gives `visit` each element
    // of that column of L D with its row. The first generator moves down a row at each step, so it
    // is held from the pivot.
    template <typename Visit>
    __forceinline__ void advance(T* generators, i64 k, Visit visit) const {
        const i64 order = columns.rows;
        T *first = generators, *second = generators + order + k;
        const T reflection = k > 0 ? second[0] * (-1 / real_part(first[0])) : T{};
        __syncwarp();
        for (i64 i = lane(); i < order - k; i += WARP) {
            const T u = first[i], v = second[i], turned = multiply_add(conj(reflection), v, u);
            first[i] = turned, second[i] = multiply_add(reflection, u, v);
            visit(k + i, turned);
        }
        __syncwarp();
    }

    __forceinline__ i32 solve(i64 batch_index, T* probe, Real& estimate) const {
        const i64 order = columns.rows;
        T *generators = probe + order, *block = generators + 2 * order;
        T* x = solutions + batch_index * order;
        const auto checkpoint = [&](i64 k) {
            return block + (block_len + k / block_len * 2) * order;
        };
        for (i64 i = lane(); i < order; i += WARP) {
            generators[i] = generators[order + i] = columns.get(columns.start(batch_index), i, 0);
            x[i] = sides.get(sides.start(batch_index), i, 0), probe[i] = T{};
        }
        __syncwarp();

        // The probe is a second right-hand side g, whose elements are chosen to make its solution z
        // grow. This is g^H z.
        Real energy = 0;
        for (i64 k = 0, next = 0; k < order; ++k) {
            if (k == next) {
                T* saved = checkpoint(k);
                for (i64 i = lane(); i < 2 * order; i += WARP) saved[i] = generators[i];
                next += block_len;
            }
            const T own = x[k], grown = probe[k] + T{copysign(Real(1), real_part(probe[k]))};
            advance(generators, k, [](i64, T) {});
            const Real pivot = real_part(generators[0]);
            if (!(pivot > 0)) return k + 1;
            energy += squared_magnitude(grown) / pivot;
            const T weight = own * (-1 / pivot), probe_weight = grown * (-1 / pivot);
            for (i64 row = k + 1 + lane(); row < order; row += WARP) {
                x[row] = multiply_add(weight, generators[row - k], x[row]);
                probe[row] = multiply_add(probe_weight, generators[row - k], probe[row]);
            }
            if (lane() == 0) probe[k] = grown;
            __syncwarp();
        }

        Real sum = 0, greatest = 0;
        for (i64 top = (order - 1) / block_len * block_len; top >= 0; top -= block_len) {
            const i64 end = min(top + block_len, order);
            T* saved = checkpoint(top);
            for (i64 k = top; k < end; ++k) {
                advance(saved, k,
                        [&](i64 row, T value) { block[(k - top) * order + row] = value; });
            }
            for (i64 k = end - 1; k >= top; --k) {
                const T *column = block + (k - top) * order, own = x[k], own_probe = probe[k];
                T known{}, known_probe{};
                for (i64 row = k + 1 + lane(); row < order; row += WARP) {
                    known = multiply_add(conj(column[row]), x[row], known);
                    known_probe = multiply_add(conj(column[row]), probe[row], known_probe);
                }
                const Real inverse = 1 / real_part(column[k]);
                const T solved = (own - warp_sum(known)) * inverse;
                const T z = (own_probe - warp_sum(known_probe)) * inverse;
                sum += magnitude(z), greatest = fmax(greatest, magnitude(z));
                __syncwarp();
                if (lane() == 0) x[k] = solved, probe[k] = z;
                __syncwarp();
            }
        }
        // The norm of z z^H / g^H z, which is close to the inverse of a matrix that is close to
        // singular.
        estimate = sum / energy * greatest;
        return 0;
    }
};

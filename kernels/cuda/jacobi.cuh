// Singular values and Hermitian eigenvalues by Jacobi's method, with a block for each matrix.
//
// W starts as the matrix and V as the identity, both in shared memory, so that W = A V throughout.
// A team of threads rotates a pair of their columns to zero an element of W^H W, or of V^H W for
// eigenvalues. The pairs in a round are disjoint, and a sweep of rounds covers them all. The caller
// has scaled the matrix to a known size, so thresholds can be absolute.
#pragma once
#include "matrices.cuh"

constexpr int TEAM = 8;
// Most matrices take under 10, and badly graded ones about 30.
constexpr int MAX_SWEEPS = 100;
// After so many, small singular values settle for an absolute error.
constexpr int MAX_RELATIVE_SWEEPS = 50;

// The rows of a column that one member of a team holds.
template <typename T, int ROWS>
struct Column {
    using Real = RealOf<T>;
    T rows[ROWS];

    __forceinline__ explicit Column(const T* first) {
        UNROLL for (int i = 0; i < ROWS; ++i) rows[i] = first[i * TEAM];
    }

    __forceinline__ Column(const T* first, Real scale) : Column(first) {
        UNROLL for (int i = 0; i < ROWS; ++i) rows[i] = rows[i] * scale;
    }

    // The team's sum of the conjugates of these times those.
    __forceinline__ T dot(const Column& other) const {
        T sum{};
        UNROLL for (int i = 0; i < ROWS; ++i) sum = multiply_add(conj(rows[i]), other.rows[i], sum);
        return warp_sum<TEAM>(sum);
    }

    // Stores `(1 - loss) * this + gain * other`. A rounded cosine would make columns drift in
    // length.
    __forceinline__ void store_turned(T* first, Real loss, T gain, const Column& other) const {
        UNROLL for (int i = 0; i < ROWS; ++i) {
            const T change = multiply_add(gain, other.rows[i], rows[i] * -loss);
            first[i * TEAM] = rows[i] + change;
        }
    }
};

// ORDER is that of the matrices, rounded up to whole teams. The rows and columns beyond are zeros.
template <typename T, int ORDER, bool IS_HERMITIAN, bool HAS_VECTORS>
struct Jacobi {
    using Part = Column<T, ORDER / TEAM>;
    using Real = RealOf<T>;
    static_assert(THREADS == ORDER / 2 * TEAM);
    // An odd number of teams, so that neighbouring columns start in different banks.
    static constexpr int PITCH = ORDER | TEAM;
    static constexpr bool KEEPS_V = IS_HERMITIAN || HAS_VECTORS;
    static constexpr Real EPSILON = sizeof(Real) == 4 ? 0x1p-23 : 0x1p-52;
    // 2 to the `safe_exponent`.
    static constexpr Real SIZE = sizeof(Real) == 4 ? 0x1p40 : 0x1p320;
    // The products of a column with a smaller square lose digits to underflow, unless it is
    // boosted.
    static constexpr Real TINY = sizeof(Real) == 4 ? 0x1p-100 : 0x1p-960;
    static constexpr Real BOOST = sizeof(Real) == 4 ? 0x1p100 : 0x1p600;

    Matrices<T> source;
    Real* values;
    i32* statuses;
    T *left, *right;  // Eigenvectors are the right ones.

    void run(i64 count) const {
        for (i64 batch_index = blockIdx.x; batch_index < count; batch_index += gridDim.x) {
            load(source, batch_index);
            const bool is_adjoint = !IS_HERMITIAN && has_graded_rows();
            if (is_adjoint) load(source.adjoint(), batch_index);
            bool has_turned = true;
            for (int number = 0; number < MAX_SWEEPS && has_turned; ++number) {
                const Real noise = EPSILON * SIZE;
                has_turned = sweep(number < MAX_RELATIVE_SWEEPS ? TINY : noise * noise);
            }
            if (threadIdx.x == 0) statuses[batch_index] = has_turned;
            store(batch_index, is_adjoint ? right : left, is_adjoint ? left : right);
        }
    }

   private:
    static int team() { return threadIdx.x / TEAM; }
    static int member() { return threadIdx.x % TEAM; }
    static T* w(int column) { return reinterpret_cast<T*>(shared_memory) + column * PITCH; }
    static T* v(int column) { return w(ORDER + column); }

    static void load(const Matrices<T>& source, i64 batch_index) {
        const T* matrix = source.start(batch_index);
        source.for_each_element(ORDER, ORDER, [&](int row, int column) {
            w(column)[row] = max(row, column) < source.rows ? source.get(matrix, row, column) : T{};
            if (KEEPS_V) v(column)[row] = row == column ? T{1} : T{};
        });
        __syncthreads();
    }

    // Graded columns converge in a few sweeps, and graded rows in about as many as there are rows.
    // The side whose sizes have the lesser product is the nearer to orthogonal.
    static bool has_graded_rows() {
        __shared__ int excess;  // Of the columns' exponents over the rows'.
        if (threadIdx.x == 0) excess = 0;
        __syncthreads();
        if (threadIdx.x < ORDER) {
            Real row = TINY, column = TINY;
            NO_UNROLL for (int k = 0; k < ORDER; ++k) {
                row = fmax(row, magnitude(w(k)[threadIdx.x]));
                column = fmax(column, magnitude(w(threadIdx.x)[k]));
            }
            atomicAdd(&excess, ilogb(column) - ilogb(row));
        }
        __syncthreads();
        return excess > ORDER;
    }

    // Runs one sweep, and returns whether it rotated any pair. Pairs follow a round-robin order
    // with the last column fixed. For singular values, a column whose square is `negligible` is
    // skipped.
    static bool sweep(Real negligible) {
        bool has_turned = false;
        NO_UNROLL for (int round = 0; round < ORDER - 1; ++round) {
            const int first = team() == 0 ? ORDER - 1 : (round + team()) % (ORDER - 1);
            has_turned |= turn(first, (round + ORDER - 1 - team()) % (ORDER - 1), negligible);
            __syncthreads();
        }
        return __syncthreads_or(has_turned);
    }

    __forceinline__ static bool turn(int p, int q, Real negligible) {
        const Part wp(w(p) + member()), wq(w(q) + member());
        const Part vp((KEEPS_V ? v(p) : w(p)) + member()), vq((KEEPS_V ? v(q) : w(q)) + member());
        const Real first = real_part((IS_HERMITIAN ? vp : wp).dot(wp));
        const Real second = real_part((IS_HERMITIAN ? vq : wq).dot(wq));
        // Rounding leaves V^H W not quite Hermitian, and only its Hermitian part can be cleared.
        const T cross = IS_HERMITIAN ? (vp.dot(wq) + wp.dot(vq)) * Real(0.5) : wp.dot(wq);

        if (!IS_HERMITIAN && fmin(first, second) <= negligible) return false;
        // What is left between small eigenvalues adds up over all pairs, so its limit is lower.
        const Real unit = IS_HERMITIAN ? 1 / fmax(SIZE / ORDER, fmax(fabs(first), fabs(second)))
                                       : rsqrt(first) * rsqrt(second);
        const T coupling = cross * unit;
        const Real square = squared_magnitude(coupling);
        if (square <= ORDER * EPSILON * EPSILON) return false;

        const Real inverse = 1 / sqrt(square), slant = (second - first) * unit * inverse / 2;
        // The square of a steep slant would overflow.
        const Real steep = fabs(slant);
        const Real root = steep < 1 / EPSILON ? sqrt(fma(slant, slant, Real(1))) : steep;
        const Real tangent = copysign(1 / (steep + root), slant);
        const Real cosine = rsqrt(fma(tangent, tangent, Real(1))), sine = cosine * tangent;
        const Real loss = sine * sine / (1 + cosine);
        const T gain = coupling * (sine * inverse), back = T{} - conj(gain);
        wp.store_turned(w(p) + member(), loss, back, wq);
        wq.store_turned(w(q) + member(), loss, gain, wp);
        if (KEEPS_V) {
            vp.store_turned(v(p) + member(), loss, back, vq);
            vq.store_turned(v(q) + member(), loss, gain, vp);
        }
        return true;
    }

    void store(i64 batch_index, T* left, T* right) const {
        __shared__ Real keys[ORDER];
        const int order = source.rows;
        for (int column = team(); column < ORDER; column += ORDER / 2) {
            const Part own(w(column) + member()), other((IS_HERMITIAN ? v : w)(column) + member());
            Real key = real_part(other.dot(own));
            if (IS_HERMITIAN) {
                key /= real_part(other.dot(other));
            } else {
                const Real boost = key < TINY ? BOOST : 1;
                const Part boosted(w(column) + member(), boost);
                key = sqrt(real_part(boosted.dot(boosted))) / boost;
            }
            if (member() == 0) keys[column] = key;
        }
        __syncthreads();
        for (int column = team(); column < order; column += ORDER / 2) {
            const Real key = keys[column];
            i64 rank = batch_index * order;
            for (int other = 0; other < order; ++other) {
                rank += keys[other] == key ? other < column : (keys[other] < key) == IS_HERMITIAN;
            }
            if (member() == 0) values[rank] = key;
            for (int row = member(); HAS_VECTORS && row < order; row += TEAM) {
                right[rank * order + row] = v(column)[row];
                if (IS_HERMITIAN) continue;
                // The caller makes the vectors of negligible columns orthogonal.
                const Real boost = key < TINY ? BOOST : 1, factor = key > 0 ? 1 / (key * boost) : 0;
                left[rank * order + row] = w(column)[row] * boost * factor;
            }
        }
        __syncthreads();
    }
};

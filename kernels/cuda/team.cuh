// Loops and folds of a fixed size that TEAM threads share. A team is one thread, or a whole block.
#pragma once
#include "types.cuh"

template <int TEAM>
__forceinline__ int member() {
    return TEAM == 1 ? 0 : int(threadIdx.x);
}

// A barrier.
template <int TEAM>
__forceinline__ void meet() {
    if constexpr (TEAM == WARP) __syncwarp();
    if constexpr (TEAM > WARP) __syncthreads();
}

// An index that a branch has found to be below COUNT. A `captured` load may be moved out of
// that branch, so the index is confined again, by code that the compiler cannot see through.
template <int COUNT>
__forceinline__ int confined(int index) {
    asm("min.u32 %0, %0, %1;" : "+r"(index) : "n"(COUNT - 1));
    return index;
}

// Index `k` always falls to the same member, which needs no barrier to read what it wrote there.
template <int TEAM, int COUNT, typename Visit>
__forceinline__ void for_each(Visit visit) {
    // Unrolled, what is the same at every step can stay in registers.
    if constexpr (TEAM == 1 || COUNT <= 8 * TEAM) {
        UNROLL for (int first = 0; first < COUNT; first += TEAM) {
            const int k = first + member<TEAM>();
            if (first + TEAM <= COUNT) {
                visit(k);
            } else if (k < COUNT) {
                visit(confined<COUNT>(k));
            }
        }
    } else {
        for (int k = member<TEAM>(); k < COUNT; k += TEAM)
            visit(confined<COUNT>(k));
    }
}

// Computes and stores COUNT results. If a member HOLDS its results until all are computed, they can
// share their loads, and can replace the variables that they are computed from.
template <int TEAM, int COUNT, bool HOLDS, typename Compute, typename Store>
__forceinline__ void map(Compute compute, Store store) {
    if constexpr (HOLDS) {
        decltype(compute(0)) results[(COUNT + TEAM - 1) / TEAM];
        int computed = 0, stored = 0;
        for_each<TEAM, COUNT>([&](int k) { results[computed++] = compute(k); });
        meet<TEAM>();
        for_each<TEAM, COUNT>([&](int k) { store(k, results[stored++]); });
    } else {
        for_each<TEAM, COUNT>([&](int k) { store(k, compute(k)); });
    }
}

// What a fold's total is, where a warp has an instruction to find it.
enum class Totalling { Any, LeastF32, GreatestF32 };

// Joins one value from each thread of a warp. The first gets the total.
template <Totalling TOTALLING, typename Total, typename Join>
__forceinline__ Total join_warp(Total total, Join join) {
    if constexpr (__CUDA_ARCH__ >= 800 && TOTALLING != Totalling::Any) {
        // The instruction takes integers. This puts floats in their order, and undoes itself.
        const auto ordered = [](i32 bits) { return bits ^ (bits >> 31 & 0x7fffffff); };
        constexpr i32 FLIP = TOTALLING == Totalling::LeastF32 ? ~0 : 0;
        const f32 value = total.total0;
        i32 key = value != value ? 0x7fffffff : ordered(bit_cast<i32>(value)) ^ FLIP;
        asm volatile("redux.sync.max.s32 %0, %0, 0xffffffff;" : "+r"(key));
        return {bit_cast<f32>(ordered(key ^ FLIP))};
    } else {
        UNROLL for (int distance = WARP / 2; distance > 0; distance /= 2) {
            u32 words[(sizeof(Total) + 3) / 4] = {};
            memcpy(words, &total, sizeof(Total));
            UNROLL for (u32& word : words)
                word = __shfl_down_sync(~0u, word, distance);
            Total other;
            memcpy(&other, words, sizeof(Total));
            total = join(total, other);
        }
        return total;
    }
}

// Joins one value from each member, in a tree. The first member gets the total.
template <int TEAM, Totalling TOTALLING, typename Total, typename Join>
__forceinline__ Total join_members(Total total, Join join) {
    total = join_warp<TOTALLING>(total, join);
    if constexpr (TEAM > WARP) {
        __shared__ Total of_warps[TEAM / WARP];
        if (threadIdx.x % WARP == 0) of_warps[threadIdx.x / WARP] = total;
        __syncthreads();
        if (threadIdx.x == 0) {
            UNROLL for (int warp = 1; warp < TEAM / WARP; ++warp)
                total = join(total, of_warps[warp]);
        }
        __syncthreads();
    }
    return total;
}

// Folds the middle axis of [OUTER, LEN, INNER]. `term` is called once for each flat index, and
// `finish` once for each result, with its total.
template <int TEAM, int OUTER, int LEN, int INNER, Totalling TOTALLING, typename Term,
          typename Join, typename Finish>
__forceinline__ void fold(Term term, Join join, Finish finish) {
    const auto first_of = [](int result) { return result / INNER * LEN * INNER + result % INNER; };
    if constexpr (TEAM == 1 || LEN < TEAM || OUTER * INNER >= TEAM) {
        for_each<TEAM, OUTER * INNER>([&](int result) {
            auto total = term(first_of(result));
            const auto add = [&](int k) { total = join(total, term(first_of(result) + k * INNER)); };
            if constexpr (TEAM == 1) {
                UNROLL for (int k = 1; k < LEN; ++k)
                    add(k);
            } else {
                for (int k = 1; k < LEN; ++k)
                    add(k);
            }
            finish(result, total);
        });
    } else {
        for (int result = 0; result < OUTER * INNER; ++result) {
            auto total = term(first_of(result) + member<TEAM>() * INNER);
            UNROLL_BY_4 for (int first = TEAM; first < LEN; first += TEAM) {
                const int k = first + member<TEAM>();
                const int place = first_of(result) + (LEN % TEAM == 0 ? k : confined<LEN>(k)) * INNER;
                if (LEN % TEAM == 0 || k < LEN) total = join(total, term(place));
            }
            total = join_members<TEAM, TOTALLING>(total, join);
            if (member<TEAM>() == 0) finish(result, total);
        }
    }
}

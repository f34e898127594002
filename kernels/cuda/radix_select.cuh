// An order statistic of each long row, from the most significant digit down.
//
// Each round counts the next digit's values, among the keys that start with the digits found so far.
// A row of one part takes all the rounds in one launch. Otherwise its blocks add their counts in
// memory: launch 0 clears those, launch `k` takes round `k - 1`, and a last one gives the result.
#pragma once
#include "radix.cuh"
#include "whole_batch.cuh"

// A key of which the leading digits are known, and its rank among the keys that have those.
template <typename Key>
struct Target {
    Key prefix;
    Index rank;

    // Takes the next digit, from the `count` of keys that have this thread's value there.
    __forceinline__ void narrow(Index count, int shift) {
        __shared__ Target found;
        const Index before = sum_before(count);
        if (before <= rank && rank < before + count) {
            found = {prefix | Key(threadIdx.x) << shift, rank - before};
        }
        __syncthreads();
        *this = found;
    }
};

// A row's counts for each round and for each of the two targets. The host reserves as much.
template <int ROUNDS>
struct Totals {
    u64 counts[ROUNDS][2][RADIX];
    u64 has_nan;
};

// Calls `visit` with each key of the part. If the prologue is slow, the first round KEEPS them.
template <typename T, typename Key, bool KEEPS, int WIDTH, int RUNS, typename Prologue, typename Visit>
__forceinline__ void for_each_key(const RadixGeometry& geometry, const Part& part, const Prologue& prologue,
                                  int round, Visit visit) {
    Key* const kept = static_cast<Key*>(geometry.items) + part.origin;
    if (KEEPS && round > 0) return for_each_item<8>(kept, part.len, visit);
    read_range<WIDTH, RUNS>(prologue, part.origin, part.len, [&](int index, T element) {
        const Key key = Keys<T, Key>::encode(element);
        if (KEEPS) kept[index] = key;
        visit(key);
    });
}

template <typename T, typename Key, bool SPREADS_NAN, bool KEEPS, int WIDTH, int RUNS, typename Prologue,
          typename Epilogue, typename AnyBlock = WholeBatch>
__forceinline__ void radix_select(const RadixGeometry& geometry, const Prologue& prologue,
                                  const Epilogue& epilogue, AnyBlock block = {}) {
    constexpr int ROUNDS = sizeof(T);
    constexpr Key NAN_KEY = ~Key(0);
    __shared__ u32 counts[2][RADIX];
    const Part part(geometry, block.number());
    const bool is_alone = geometry.parts.value == 1;
    auto& totals = static_cast<Totals<ROUNDS>*>(geometry.counts)[part.row];
    if (!is_alone && geometry.launch % (ROUNDS + 1) == 0 && part.number > 0) return;
    if (!is_alone && geometry.launch == 0) {
        for (auto& round : totals.counts) round[0][threadIdx.x] = round[1][threadIdx.x] = 0;
        if (threadIdx.x == 0) totals.has_nan = false;
        return;
    }

    Target<Key> low{0, geometry.low}, high{0, geometry.high};
    bool has_nan = false;
    NO_UNROLL for (int round = 0; round < ROUNDS; ++round) {
        const int shift = 8 * (ROUNDS - 1 - round);
        if (is_alone || round + 1 == geometry.launch) {
            const Key known = ~Key(RADIX - 1) << shift;
            counts[0][threadIdx.x] = counts[1][threadIdx.x] = 0;
            __syncthreads();
            for_each_key<T, Key, KEEPS, WIDTH, RUNS>(geometry, part, prologue, round, [&](Key key) {
                const Key prefix = key & known;
                if (prefix == low.prefix || prefix == high.prefix) {
                    atomicAdd(&counts[prefix != low.prefix][key >> shift & (RADIX - 1)], 1);
                }
                has_nan |= SPREADS_NAN && key == NAN_KEY;
            });
            has_nan = __syncthreads_or(has_nan);
        }
        if (!is_alone && round + 1 == geometry.launch) {
            UNROLL for (int side = 0; side < 2; ++side) {
                const u64 count = counts[side][threadIdx.x];
                if (count > 0) atomicAdd(&totals.counts[round][side][threadIdx.x], count);
            }
            if (has_nan && threadIdx.x == 0) atomicOr(&totals.has_nan, 1);
            return;
        }
        const auto count = [&](int side) {
            return is_alone ? counts[side][threadIdx.x] : totals.counts[round][side][threadIdx.x];
        };
        // Until the two part, they share their counts.
        high.narrow(count(high.prefix != low.prefix), shift);
        low.narrow(count(0), shift);
    }

    if (threadIdx.x > 0) return;
    const bool is_nan = is_alone ? has_nan : totals.has_nan;
    Span<1, 1> span;
    span.set(0, part.row);
    Lanes<typename Epilogue::Given, 1> given;
    given[0] = {Keys<T, Key>::midpoint(is_nan ? NAN_KEY : low.prefix, high.prefix)};
    epilogue(span, given);
}

// Order statistics of large windows that overlap, from a wavelet matrix of the tile. `rank_tile.cuh`
// explains the terms.
//
// For each bit, from the top, the block moves the keys with a 0 there before those with a 1, in a
// stable order, and records which were which. A run of keys stays one run among the zeros and one
// among the ones, so two look-ups give its count of each. A window follows the side that holds its
// rank, and so costs the same however long its runs are.
#pragma once
#include "rank_tile.cuh"

// Which of 32 keys have a 0, and how many before them do.
struct alignas(8) Zeros {
    u32 mask, before;
};

inline u32 zeros_before(const Zeros* level, u32 index) {
    const Zeros zeros = level[index / WARP];
    return zeros.before + __popc(zeros.mask & ((1u << index % WARP) - 1));
}

inline u32 warp_sum(u32 value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(~0u, value);
#else
    UNROLL for (int apart = 1; apart < WARP; apart *= 2)
        value += __shfl_xor_sync(~0u, value, apart);
    return value;
#endif
}

// Makes one level from `words` times 32 keys, and gives its count of zeros.
template <typename Key, typename IsZero>
__forceinline__ u32 partition(const Key* keys, Key* parted, Zeros* level, u32 words,
                              IsZero is_zero) {
    constexpr u32 WARPS = THREADS / WARP;
    __shared__ u32 counts[WARPS];
    const u32 lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    const u32 share = (words + WARPS - 1) / WARPS;
    const u32 begin = warp * share, end = min(begin + share, words);
    u32 count = 0;
    UNROLL_BY_4 for (u32 word = begin; word < end; ++word)
        count += is_zero(keys[word * WARP + lane]);
    count = warp_sum(count);
    if (lane == 0) counts[warp] = count;
    __syncthreads();

    count = lane < WARPS ? counts[lane] : 0;
    const u32 total = warp_sum(count);
    u32 before = warp_sum(lane < warp ? count : 0);
    UNROLL_BY_4 for (u32 word = begin; word < end; ++word) {
        const u32 index = word * WARP + lane;
        const Key key = keys[index];
        const u32 mask = __ballot_sync(~0u, is_zero(key));
        if (lane == 0) level[word] = {mask, before};
        const u32 zeros = before + __popc(mask & ((1u << lane) - 1));
        parted[is_zero(key) ? zeros : total + index - zeros] = key;
        before += __popc(mask);
    }
    __syncthreads();
    return total;
}

// Where each run of a window begins and ends. Up to RUNS are in registers. If that is 0, any number
// are in memory.
template <int RUNS>
struct Bounds {
    uint2 own[RUNS];

    Bounds(uint2*, int) {}
    template <typename Visit>
    __forceinline__ void for_each(Visit visit) {
        UNROLL for (int run = 0; run < RUNS; ++run)
            visit(own[run], run);
    }
};

template <>
struct Bounds<0> {
    uint2* first;
    int runs;

    Bounds(uint2* memory, int runs) : first(memory + threadIdx.x), runs(runs) {}
    template <typename Visit>
    __forceinline__ void for_each(Visit visit) {
        UNROLL_BY_4 for (int run = 0; run < runs; ++run)
            visit(first[run * THREADS], run);
    }
};

// A block's memory has two copies of the keys, the levels, and any bounds. If SPREADS_NAN, a first
// level tells NaN from numbers.
template <typename T, typename Key, bool SPREADS_NAN, int LANES, int RUNS, bool IS_SHARED,
          typename Prologue, typename Epilogue>
__forceinline__ void rank_by_wavelet(const Geometry& geometry, const Prologue& prologue,
                                     const Epilogue& epilogue) {
    using Tile = Tile<T, Key>;
    constexpr int BITS = 8 * sizeof(T), LEVELS = BITS + SPREADS_NAN;
    __shared__ u32 totals[LEVELS];
    // A run may end just past the last key.
    const u32 words = geometry.element_count / WARP + 1, len = words * WARP;
    const u64 bytes = 2ull * len * sizeof(Key) + u64(LEVELS) * words * sizeof(Zeros) +
                      (RUNS ? 0 : geometry.across * THREADS * sizeof(uint2));
    void* const memory = IS_SHARED ? static_cast<void*>(shared_memory)
                                   : static_cast<char*>(geometry.scratch) + blockIdx.x * bytes;
    Key* const keys = static_cast<Key*>(memory);
    Zeros* const levels = reinterpret_cast<Zeros*>(keys + 2ull * len);
    Bounds<RUNS> bounds(reinterpret_cast<uint2*>(levels + LEVELS * words), geometry.across);

    const auto select = [&](u32 offset, u32 rank) {
        bounds.for_each([&](uint2& run, int number) {
            run.x = offset + number * geometry.pitch;
            run.y = run.x + geometry.along.value;
        });
        Key key = 0;
        NO_UNROLL for (int number = 0; number < LEVELS; ++number) {
            const Zeros* level = levels + number * words;
            u32 zeros = 0;
            bounds.for_each([&](uint2 run, int) {
                zeros += zeros_before(level, run.y) - zeros_before(level, run.x);
            });
            if (SPREADS_NAN && number == 0 && zeros < geometry.along.value * geometry.across) {
                return Tile::NAN_KEY;
            }
            const bool is_one = rank >= zeros;
            const u32 total = totals[number];
            key = 2 * key + is_one;
            rank -= is_one ? zeros : 0;
            bounds.for_each([&](uint2& run, int) {
                const u32 x = zeros_before(level, run.x), y = zeros_before(level, run.y);
                run = {is_one ? total + run.x - x : x, is_one ? total + run.y - y : y};
            });
        }
        return key;
    };

    NO_UNROLL for (Index number = blockIdx.x; number < geometry.tile_count; number += gridDim.x) {
        const Tile tile(geometry, number);
        tile.template read<LANES>(prologue, keys);
        if (threadIdx.x < len - geometry.element_count) keys[len - 1 - threadIdx.x] = 0;
        __syncthreads();
        NO_UNROLL for (int level = 0; level < LEVELS; ++level) {
            const Key *from = keys + level % 2 * len, bit = Key(1) << (LEVELS - 1 - level) % BITS;
            const auto split_by = [&](auto is_zero) {
                Key* const to = keys + (level + 1) % 2 * len;
                const u32 total = partition(from, to, levels + level * words, words, is_zero);
                if (threadIdx.x == 0) totals[level] = total;
            };
            if (SPREADS_NAN && level == 0) {
                split_by([](Key key) { return key != Tile::NAN_KEY; });
            } else {
                split_by([=](Key key) { return (key & bit) == 0; });
            }
        }
        __syncthreads();

        NO_UNROLL for (Index index = threadIdx.x; index < geometry.item_count; index += THREADS) {
            const auto item = tile.item(index);
            if (!item.exists()) continue;
            Key low, high;
            NO_UNROLL for (u32 rank = geometry.low; rank <= geometry.high; ++rank) {
                high = select(item.offset, rank);
                if (rank == geometry.low) low = high;
            }
            Tile::write(epilogue, item, Tile::midpoint(low, high));
        }
        __syncthreads();
    }
}

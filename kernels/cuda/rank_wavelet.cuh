// Order statistics of large windows that overlap, from a wavelet matrix of the tile.
// `rank_tile.cuh` explains the terms.
//
// For each bit, from the top, the block moves the keys with a 0 there before those with a 1, in a
// stable order, and records which were which. A run of keys stays one run among the zeros and one
// among the ones, so two look-ups give its count of each. A window follows the side that holds its
// rank, and so costs the same however long its runs are.
#pragma once
#include "rank_tile.cuh"
#include "sort_runs.cuh"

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

// Makes the level of one `bit` from `words` times 32 keys, and gives its count of zeros.
__forceinline__ u32 partition(const u32* keys, u32* parted, Zeros* level, u32 words, u32 bit) {
    const auto is_zero = [=](u32 key) { return (key & bit) == 0; };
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
        const u32 key = keys[index];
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

// Sorts `len` keys into one of the two buffers, and gives that one.
template <typename T, typename Key>
__forceinline__ Key* merge_sort(const Key* keys, Key* sorted, Key* spare, u32 len) {
    // An odd number spreads the threads over the banks.
    constexpr u32 RUN = 7;
    const auto put = [&](Key* target, u32 first, const Key* run) {
        UNROLL for (u32 i = 0; i < RUN; ++i) {
            if (first + i < len) target[first + i] = run[i];
        }
    };
    NO_UNROLL for (u32 first = threadIdx.x * RUN; first < len; first += THREADS * RUN) {
        const Sorted<Key, RUN> run(
            [&](u32 i) { return first + i < len ? keys[first + i] : ~Key(0); });
        put(sorted, first, run.keys);
    }
    __syncthreads();
    NO_UNROLL for (u32 runs = 1; runs * RUN < len; runs *= 2) {
        NO_UNROLL for (u32 number = threadIdx.x; number * RUN < len; number += THREADS) {
            const u32 first = number * RUN, begin = (number & -(2 * runs)) * RUN;
            const Key* pair = sorted + begin;
            Key run[RUN];
            merge_run<Items<T, Key, false>>(run, pair, 0, min(runs * RUN, len - begin),
                                            min(2 * runs * RUN, len - begin), first - begin);
            put(spare, first, run);
        }
        __syncthreads();
        Key* const merged = spare;
        spare = sorted, sorted = merged;
    }
    return sorted;
}

// How many of `len` sorted keys are below `key`, which is one of them.
template <typename Key>
inline u32 place_of(Key key, const Key* sorted, u32 len, int bits) {
    u32 place = 0;
    UNROLL_BY_4 for (u32 step = 1u << (bits - 1); step > 0; step /= 2)
        place += sorted[min(place + step, len) - 1] < key ? step : 0;
    return place;
}

// A block's memory has two copies of the keys and one more if it SORTS, the levels, and any bounds.
//
// If it SORTS, each key is first replaced by its place in the sorted tile, which has fewer bits.
// NaN then has a bit of its own above those, in the tiles that have any.
template <typename T, typename Key, bool SPREADS_NAN, int LANES, int RUNS, bool SORTS,
          bool IS_SHARED, typename Prologue, typename Epilogue, typename AnyBlock = WholeBatch>
__forceinline__ void rank_by_wavelet(const RankGeometry& geometry, const Prologue& prologue,
                                     const Epilogue& epilogue, AnyBlock block = {}) {
    using Tile = Tile<T, Key>;
    __shared__ u32 totals[32];
    // Keys with every bit set fill the last word. They stay last, so every run ends before `len`.
    const u32 count = geometry.element_count, words = count / WARP + 1, len = words * WARP;
    const int bits = SORTS ? 32 - __clz(count - 1) : 8 * sizeof(T);
    const u64 key_count = (2ull + SORTS) * len, word_count = u64(bits + SORTS) * words;
    const u64 bytes = key_count * sizeof(Key) + word_count * sizeof(Zeros) +
                      (RUNS ? 0 : geometry.across * THREADS * sizeof(uint2));
    void* const memory = IS_SHARED ? block.template memory<char>()
                                   : static_cast<char*>(geometry.scratch) + block.number() * bytes;
    Key *const keys = static_cast<Key*>(memory), *const second = keys + len;
    Zeros* const levels = reinterpret_cast<Zeros*>(keys + key_count);
    Bounds<RUNS> bounds(reinterpret_cast<uint2*>(levels + word_count), geometry.across);

    NO_UNROLL for (Index number = block.number(); number < geometry.tile_count; number += block.count()) {
        const Tile tile(geometry, number);
        tile.template read<LANES>(prologue, keys);
        u32 *from = reinterpret_cast<u32*>(keys), *to = reinterpret_cast<u32*>(second);
        const Key* sorted = nullptr;
        bool has_nan = false;
        if constexpr (SORTS) {
            __syncthreads();
            sorted = merge_sort<T>(keys, second, second + len, count);
            has_nan = Limits<T>::IS_FLOAT && sorted[count - 1] == Tile::NAN_KEY;
            to = from;
            from = reinterpret_cast<u32*>(sorted == second ? second + len : second);
            NO_UNROLL for (u32 index = threadIdx.x; index < count; index += THREADS) {
                const bool is_nan = has_nan && keys[index] == Tile::NAN_KEY;
                from[index] = is_nan ? 1u << bits : place_of(keys[index], sorted, count, bits);
            }
        }
        if (threadIdx.x < len - count) from[count + threadIdx.x] = ~0u;
        __syncthreads();
        const int top = bits - 1 + has_nan;
        NO_UNROLL for (int bit = top; bit >= 0; --bit) {
            const u32 total = partition(from, to, levels + bit * words, words, 1u << bit);
            if (threadIdx.x == 0) totals[bit] = total;
            u32* const parted = to;
            to = from, from = parted;
        }
        __syncthreads();

        const auto select = [&](u32 offset, u32 rank) {
            bounds.for_each([&](uint2& run, int number) {
                run.x = offset + number * geometry.pitch;
                run.y = run.x + geometry.along.value;
            });
            u32 found = 0;
            NO_UNROLL for (int bit = top; bit >= 0; --bit) {
                const Zeros* level = levels + bit * words;
                u32 zeros = 0;
                bounds.for_each([&](uint2 run, int) {
                    zeros += zeros_before(level, run.y) - zeros_before(level, run.x);
                });
                if (SPREADS_NAN && bit == bits && zeros < geometry.along.value * geometry.across) {
                    return Tile::NAN_KEY;
                }
                const bool is_one = rank >= zeros;
                const u32 total = totals[bit];
                found = 2 * found + is_one;
                rank -= is_one ? zeros : 0;
                bounds.for_each([&](uint2& run, int) {
                    const u32 x = zeros_before(level, run.x), y = zeros_before(level, run.y);
                    run = {is_one ? total + run.x - x : x, is_one ? total + run.y - y : y};
                });
            }
            return SORTS ? sorted[min(found, count - 1)] : Key(found);
        };
        NO_UNROLL for (Index index = threadIdx.x; index < geometry.item_count; index += THREADS) {
            const auto item = tile.item(index);
            if (!item.exists()) continue;
            Key low = 0, high = 0;
            NO_UNROLL for (u32 rank = geometry.low; rank <= geometry.high; ++rank) {
                high = select(item.offset, rank);
                if (rank == geometry.low) low = high;
            }
            Tile::write(epilogue, item, Keys<T, Key>::midpoint(low, high));
        }
        __syncthreads();
    }
}

// A merge sort of the rows of [rows, len].
//
// Each thread sorts a run in registers, and a team merges its members' runs through shared memory.
// A block takes several short rows, or one tile of a long row. For long rows, each further launch
// merges pairs of sorted sequences between two scratch buffers, with a block for each tile of the
// result.
#pragma once
#include "contiguous.cuh"
#include "divisor.cuh"
#include "prefix.cuh"
#include "sort_items.cuh"
#include "sort_runs.cuh"
#include "whole_batch.cuh"

struct alignas(16) SortGeometry {
    void* items;  // Up to two copies of [rows, len], if rows are longer than a tile.
    Index launch, merges;
    Index rows, team_bits;
    Divisor len, tiles;

    // Where a launch leaves its items.
    template <typename Item>
    Item* items_after(Index launch) const {
        return static_cast<Item*>(items) + launch % 2 * rows * len.value;
    }
};

// The merge-path search: how many of the first `skipped` items of the merge of `a` and `b` come
// from `a`. Each half warp does its own search, and probes many positions at once to hide memory
// latency.
template <typename Item>
__forceinline__ Index taken_from_first(const Item* a, Index a_len, const Item* b, Index b_len,
                                       Index skipped) {
    constexpr int PROBES = WARP / 2;
    const u32 half = 0xffffu << (threadIdx.x & PROBES);
    Index least = max(skipped - b_len, Index(0)), most = min(skipped, a_len);
    while (__any_sync(~0u, least < most)) {
        const Index gap = (most - least + PROBES - 1) / PROBES;
        const Index probe = least + Index(threadIdx.x % PROBES + 1) * gap - 1;
        const bool is_taken = gap > 0 && probe < most && !(b[skipped - 1 - probe] < a[probe]);
        least += __popc(__ballot_sync(~0u, is_taken) & half) * gap;
        if (gap > 0) most = min(most, least + gap - 1);
    }
    return least;
}

// Puts the first `count` items of each thread's run at its `start` in the tile. Then passes the
// tile on to the next launch, or to the epilogue.
template <typename Items, int EPILOGUE_WIDTH, typename Item, int RUN, typename Tile,
          typename Epilogue>
__forceinline__ void pass_on(const SortGeometry& geometry, const Epilogue& epilogue, Tile& tile,
                             const Item (&run)[RUN], int start, int count, Index origin,
                             int tile_len) {
    __syncthreads();
    UNROLL for (int i = 0; i < RUN; ++i) {
        if (i < count) tile[start + i] = run[i];
    }
    __syncthreads();
    if (geometry.launch == geometry.merges) {
        write_range<EPILOGUE_WIDTH>(epilogue, origin, tile_len,
                                    [&](int index) { return Items::given(tile[index]); });
    } else {
        Item* const target = geometry.items_after<Item>(geometry.launch) + origin;
        UNROLL for (int i = 0; i < RUN; ++i) {
            const int index = i * THREADS + threadIdx.x;
            if (index < tile_len) target[index] = tile[index];
        }
    }
}

// Waits for the aligned group of `threads` that this thread is in.
inline void synchronize(int threads) { threads > WARP ? __syncthreads() : __syncwarp(); }

// A team has several members only if it MERGES.
template <typename T, typename Key, bool GIVES_INDICES, int RUN, bool MERGES, int WIDTH, int RUNS,
          int EPILOGUE_WIDTH, typename Prologue, typename Epilogue, typename AnyBlock = WholeBatch>
__forceinline__ void sort(const SortGeometry& geometry, const Prologue& prologue,
                          const Epilogue& epilogue, AnyBlock block = {}) {
    using Items = Items<T, Key, GIVES_INDICES>;
    using Item = typename Items::Item;
    constexpr int TILE = THREADS * RUN;
    auto& tile = *block.template memory<PaddedTile<Item, TILE>>();

    const ScanTeam<false> team(MERGES ? geometry.team_bits : 0);
    const auto [group, tile_number] = geometry.tiles.divide(block.number());
    const Index teams = THREADS >> geometry.team_bits, first = tile_number * TILE;
    const int rows = min(teams, geometry.rows - group * teams);
    const int len = min(geometry.len.value - first, Index(TILE));
    const Index origin = group * teams * geometry.len.value + first;
    read_range<WIDTH, RUNS>(prologue, origin, rows * len, [&, first](int index, T element) {
        tile[index] = Items::of(element, geometry.len.divide(first + index).remainder);
    });
    __syncthreads();

    const int start = team.number * len + team.member * RUN;
    const int count = team.number < rows ? len - team.member * RUN : 0;
    Item run[RUN];
    UNROLL for (int i = 0; i < RUN; ++i)
        run[i] = i < count ? tile[start + i] : Items::last();
    sort_network<RUN>(run);

    NO_UNROLL for (int threads = 2; threads <= team.size; threads *= 2) {
        // At first the rows lie packed, so a thread's run may be where any other has read.
        synchronize(threads == 2 ? THREADS : threads / 2);
        UNROLL for (int i = 0; i < RUN; ++i)
            tile[threadIdx.x * RUN + i] = run[i];
        synchronize(threads);
        const int begin = (threadIdx.x & -threads) * RUN;
        merge_run<Items>(run, tile, begin, begin + threads / 2 * RUN, begin + threads * RUN,
                         threadIdx.x * RUN - begin);
    }
    pass_on<Items, EPILOGUE_WIDTH>(geometry, epilogue, tile, run, start, count, origin, rows * len);
}

template <typename T, typename Key, bool GIVES_INDICES, int RUN, bool MERGES, int WIDTH, int RUNS,
          int EPILOGUE_WIDTH, typename Prologue, typename Epilogue>
__forceinline__ void sort_merge(const SortGeometry& geometry, const Prologue&,
                                const Epilogue& epilogue) {
    using Items = Items<T, Key, GIVES_INDICES>;
    using Item = typename Items::Item;
    constexpr int TILE = THREADS * RUN;
    auto& tile = *WholeBatch::memory<PaddedTile<Item, TILE>>();
    __shared__ Index taken[2];

    const auto [row, tile_number] = geometry.tiles.divide(blockIdx.x);
    const Index row_len = geometry.len.value, first = tile_number * TILE;
    const int len = min(row_len - first, Index(TILE));
    const Index sorted_len = Index(TILE) << (geometry.launch - 1);
    const Index pair = (tile_number >> geometry.launch << geometry.launch) * TILE;
    const Index a_len = min(sorted_len, row_len - pair);
    const Index b_len = min(sorted_len, row_len - pair - a_len), skipped = first - pair;
    const Item* a = geometry.items_after<Item>(geometry.launch - 1) + row * row_len + pair;
    const Item* b = a + a_len;
    if (threadIdx.x < WARP) {
        const int side = threadIdx.x / (WARP / 2);
        const Index from_a = taken_from_first(a, a_len, b, b_len, skipped + side * len);
        if (threadIdx.x % (WARP / 2) == 0) taken[side] = from_a;
    }
    __syncthreads();

    const int middle = taken[1] - taken[0];
    a += taken[0];
    b += skipped - taken[0];
    Item run[RUN];
    UNROLL for (int i = 0; i < RUN; ++i) {
        const int index = min(i * THREADS + int(threadIdx.x), len - 1);
        run[i] = *(index < middle ? a + index : b + (index - middle));
    }
    UNROLL for (int i = 0; i < RUN; ++i)
        tile[i * THREADS + threadIdx.x] = run[i];
    __syncthreads();

    const int start = threadIdx.x * RUN;
    merge_run<Items>(run, tile, 0, middle, len, min(start, len));
    pass_on<Items, EPILOGUE_WIDTH>(geometry, epilogue, tile, run, start, len - start,
                                   row * row_len + first, len);
}

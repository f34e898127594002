// The flat indices at which a mask is true (stream compaction).
//
// Each block takes a part of the mask, tile by tile, and packs a tile's indices in shared memory so
// that their stores coalesce. If there are several parts, a first launch counts the true elements
// in each.
#pragma once
#include "contiguous.cuh"
#include "prefix.cuh"

struct alignas(16) Geometry {
    Index* counts;  // One for each part but the last.
    Index len, part_len;
};

// A thread holds its share of a tile as the bits of a word.
constexpr int SHARE = 32;
constexpr int TILE = THREADS * SHARE;
constexpr int BLOCK_BITS = bits_of(THREADS);

template <int WIDTH, int RUNS, typename Prologue>
__forceinline__ u32 read_share(const Prologue& prologue, Index tile, Index end) {
    const Index first = tile + Index(threadIdx.x) * SHARE;
    u32 bits = 0;
    NO_UNROLL for (int done = 0; done < SHARE; done += WIDTH * RUNS) {
        Span<WIDTH, RUNS> span;
        UNROLL for (int run = 0; run < RUNS; ++run) {
            const Index index = first + done + run * WIDTH;
            if (index < end) span.set(run, index, end - index);
        }
        const auto elements = prologue(span);
        u32 more = 0;
        UNROLL for (int lane = 0; lane < span.LANES; ++lane) {
            more |= u32(elements[lane].result0) << lane;
        }
        bits |= more << done;
    }
    const Index left = max(end - first, Index(0));
    return left < SHARE ? bits & ((1u << left) - 1) : bits;
}

template <int WIDTH, int RUNS, int EPILOGUE_WIDTH, typename Prologue, typename Epilogue>
__forceinline__ void find_counts(const Geometry& geometry, const Prologue& prologue,
                                 const Epilogue&) {
    const Index begin = Index(blockIdx.x) * geometry.part_len, end = begin + geometry.part_len;
    Index count = 0;
    NO_UNROLL for (Index tile = begin; tile < end; tile += TILE) {
        count += __popc(read_share<WIDTH, RUNS>(prologue, tile, end));
    }
    count = ScanTeam<false>(BLOCK_BITS).scan(count).all;
    if (threadIdx.x == 0) geometry.counts[blockIdx.x] = count;
}

template <int WIDTH, int RUNS, int EPILOGUE_WIDTH, typename Prologue, typename Epilogue>
__forceinline__ void find(const Geometry& geometry, const Prologue& prologue,
                          const Epilogue& epilogue) {
    __shared__ PaddedTile<u16, TILE> indices;
    ScanTeam<false> team(BLOCK_BITS);
    const Index begin = Index(blockIdx.x) * geometry.part_len;
    const Index end = min(begin + geometry.part_len, geometry.len);
    Index found = team.sum<Index>(geometry.counts, blockIdx.x, 1);
    NO_UNROLL for (Index tile = begin; tile < end; tile += TILE) {
        u32 bits = read_share<WIDTH, RUNS>(prologue, tile, end);
        // The scan's barrier also waits for the readers of the previous tile's indices.
        const Prefix<int> finds = team.scan(__popc(bits));
        for (int slot = finds.before; bits != 0; bits &= bits - 1) {
            indices[slot++] = threadIdx.x * SHARE + __ffs(bits) - 1;
        }
        __syncthreads();
        write_range<EPILOGUE_WIDTH>(epilogue, found, finds.all,
                                    [&](int slot) { return u64(tile + indices[slot]); });
        found += finds.all;
    }
}

// A stable sort of long rows, from the least significant digit up.
//
// Each digit takes three launches. The first counts its values in each part, and the second turns
// the counts into running sums over the parts. From those, the third knows where each part's items go.
#pragma once
#include "radix.cuh"

template <typename T, typename Key, bool GIVES_INDICES, int RUN>
struct RadixPass {
    using Order = Items<T, Key, GIVES_INDICES>;
    using Item = typename Order::Item;
    static constexpr int TILE = THREADS * RUN, WARPS = THREADS / WARP;

    const RadixGeometry& geometry;
    int digit;

    Item* items(int turn) const {
        return static_cast<Item*>(geometry.items) + turn % 2 * i64(geometry.rows) * geometry.len;
    }

    // A count for each part, and then their total.
    Index* counts(Index row, int value) const {
        return static_cast<Index*>(geometry.counts) +
               (row * RADIX + value) * (geometry.parts.value + 1);
    }

    u32 value_of(Item item) const { return Order::key_of(item) >> 8 * digit & (RADIX - 1); }

    // The first pass also makes the items.
    template <int WIDTH, int RUNS, typename Prologue>
    __forceinline__ void count(const Prologue& prologue) const {
        __shared__ u32 histogram[RADIX];
        const Part part(geometry);
        Item* const own = items(digit) + part.origin;
        const auto tally = [&](Item item) { atomicAdd(&histogram[value_of(item)], 1); };
        histogram[threadIdx.x] = 0;
        __syncthreads();
        if (digit == 0) {
            const Index first = part.number * geometry.part_len;
            read_range<WIDTH, RUNS>(prologue, part.origin, part.len, [&](int index, T element) {
                tally(own[index] = Order::of(element, first + index));
            });
        } else {
            for_each_item<RUN>(own, part.len, tally);
        }
        __syncthreads();
        counts(part.row, threadIdx.x)[part.number] = histogram[threadIdx.x];
    }

    // A team takes each value of each row.
    __forceinline__ void accumulate() const {
        const Index parts = geometry.parts.value;
        ScanTeam<false> team(min(31 - __clz(int(parts)), bits_of(THREADS)));
        const Index line = Index(blockIdx.x) * (THREADS / team.size) + team.number;
        Index* const own = counts(0, 0) + line * (parts + 1);
        Index total = 0;
        NO_UNROLL for (Index first = 0; first < parts; first += team.size) {
            const Index part = first + team.member;
            const auto [before, all] = team.scan(part < parts ? own[part] : 0, total);
            if (part < parts) own[part] = before;
            total = all;
        }
        if (team.member == 0) own[parts] = total;
    }

    // The lanes of the warp that have the same value.
    static u32 peers_of(u32 value) {
        u32 peers = ~0u;
        UNROLL for (u32 bit = 1; bit < RADIX; bit *= 2) {
            // In C++ this takes nearly twice the instructions.
            u32 alike;
            asm volatile(
                "{ .reg .pred is_set;"
                "  and.b32 %0, %1, %2;"
                "  setp.ne.u32 is_set, %0, 0;"
                "  vote.sync.ballot.b32 %0, is_set, 0xffffffff;"
                "  @!is_set not.b32 %0, %0; }"
                : "=r"(alike)
                : "r"(value), "r"(bit));
            peers &= alike;
        }
        return peers;
    }

    // A part is one tile, which is put in order in shared memory first, so that
    // neighbours are stored together.
    template <int LANES, typename Epilogue>
    __forceinline__ void scatter(const Epilogue& epilogue) const {
        __shared__ Item tile[TILE];
        __shared__ u32 starts[WARPS][RADIX];
        __shared__ Index shifts[RADIX];
        const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
        const Part part(geometry);
        const Item* const source = items(digit) + part.origin;
        Item run[RUN];
        UNROLL for (int i = 0; i < RUN; ++i) {
            const int index = (warp * RUN + i) * WARP + lane;
            run[i] = index < part.len ? source[index] : Order::last();
        }
        // The flat index for the part's first item with this thread's value.
        const Index* const own = counts(part.row, threadIdx.x);
        const Index target =
            part.row * geometry.len + own[part.number] + sum_before(own[geometry.parts.value]);

        // Each item's rank among the warp's items with its value.
        u16 ranks[RUN];
        UNROLL for (int value = lane; value < RADIX; value += WARP)
            starts[warp][value] = 0;
        UNROLL for (int i = 0; i < RUN; ++i) {
            const u32 value = value_of(run[i]), peers = peers_of(value);
            __syncwarp();
            ranks[i] = starts[warp][value] + __popc(peers & ((1u << lane) - 1));
            __syncwarp();
            if (peers >> lane == 1) starts[warp][value] = ranks[i] + 1;
        }
        __syncthreads();

        u32 total = 0;
        UNROLL for (int other = 0; other < WARPS; ++other)
            total += starts[other][threadIdx.x];
        u32 start = sum_before(total);
        shifts[threadIdx.x] = target - start;
        UNROLL for (int other = 0; other < WARPS; ++other) {
            const u32 count = starts[other][threadIdx.x];
            starts[other][threadIdx.x] = start;
            start += count;
        }
        __syncthreads();
        UNROLL for (int i = 0; i < RUN; ++i)
            tile[starts[warp][value_of(run[i])] + ranks[i]] = run[i];
        __syncthreads();
        pass_on<LANES>(epilogue, tile, part.len, shifts);
    }

    // Moves each item of the tile by its value's shift, to the next pass or to the epilogue.
    template <int LANES, typename Epilogue>
    __forceinline__ void pass_on(const Epilogue& epilogue, const Item* tile, int len,
                                 const Index* shifts) const {
        if (digit + 1 < sizeof(T)) {
            Item* const target = items(digit + 1);
            UNROLL for (int i = 0; i < RUN; ++i) {
                const int index = i * THREADS + threadIdx.x;
                if (index < len) target[shifts[value_of(tile[index])] + index] = tile[index];
            }
            return;
        }
        NO_UNROLL for (int first = threadIdx.x; first < len; first += LANES * THREADS) {
            Span<1, LANES> span;
            Lanes<typename Epilogue::Given, LANES> given = {};
            UNROLL for (int i = 0; i < LANES; ++i) {
                const int index = first + i * THREADS;
                if (index >= len) continue;
                span.set(i, shifts[value_of(tile[index])] + index);
                given[i] = {Order::given(tile[index])};
            }
            epilogue(span, given);
        }
    }
};

template <typename T, typename Key, bool GIVES_INDICES, int RUN, int WIDTH, int RUNS,
          int EPILOGUE_LANES, typename Prologue, typename Epilogue>
__forceinline__ void radix_sort(const RadixGeometry& geometry, const Prologue& prologue,
                                const Epilogue& epilogue) {
    const RadixPass<T, Key, GIVES_INDICES, RUN> pass{geometry, int(geometry.launch / 3)};
    switch (geometry.launch % 3) {
        case 0: return pass.template count<WIDTH, RUNS>(prologue);
        case 1: return pass.accumulate();
        default: return pass.template scatter<EPILOGUE_LANES>(epilogue);
    }
}

// What the radix sort and the radix selection of long rows share.
//
// A *digit* is a byte of a key, and a block has a thread for each of its values. Each row of
// [rows, len] is cut into parts, with a block for each.
#pragma once
#include "contiguous.cuh"
#include "divisor.cuh"
#include "prefix.cuh"
#include "sort_items.cuh"

constexpr int RADIX = 256;
static_assert(THREADS == RADIX);

struct alignas(16) RadixGeometry {
    void* counts;
    void* items;  // Two copies of [rows, len] for a sort, and for a selection up to one.
    Index launch;
    Index rows, len, part_len;
    Index low, high;  // For a selection, as in `rank_tile.cuh`.
    Divisor parts;
};

// This block's part of a row.
struct Part {
    Index row, number, origin;
    int len;

    explicit Part(const RadixGeometry& geometry, Index block = blockIdx.x) {
        const auto [row, number] = geometry.parts.divide(block);
        const Index first = number * geometry.part_len;
        this->row = row;
        this->number = number;
        origin = row * geometry.len + first;
        len = min(geometry.len - first, geometry.part_len);
    }
};

// Calls `visit` once with each of `len` items. A thread loads RUN of them at once.
template <int RUN, typename Item, typename Visit>
__forceinline__ void for_each_item(const Item* items, int len, Visit visit) {
    NO_UNROLL for (int first = threadIdx.x; first < len; first += RUN * THREADS) {
        Item run[RUN];
        UNROLL for (int i = 0; i < RUN; ++i)
            run[i] = items[min(first + i * THREADS, len - 1)];
        UNROLL for (int i = 0; i < RUN; ++i) {
            if (first + i * THREADS < len) visit(run[i]);
        }
    }
}

// The sum of the values of the block's earlier threads. Every thread calls this.
template <typename T>
__forceinline__ T sum_before(T value) {
    const T before = ScanTeam<false>(bits_of(THREADS)).scan(value).before;
    __syncthreads();
    return before;
}

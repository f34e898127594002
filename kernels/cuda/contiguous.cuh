// Runs a prologue or an epilogue over a contiguous range of flat indices, with a block's threads
// arranged so that accesses coalesce.
#pragma once
#include "span.cuh"

// This thread's runs, the first of which is at `index` in a range of `count` from `origin`.
template <int WIDTH, int RUNS>
__forceinline__ Span<WIDTH, RUNS> span_of_range(Index origin, int count, int index) {
    Span<WIDTH, RUNS> span;
    UNROLL for (int run = 0; run < RUNS; ++run, index += THREADS * WIDTH) {
        if (index < count) span.set(run, origin + index, count - index);
    }
    return span;
}

// Calls `take(index, element)` once for each index below `count`.
template <int WIDTH, int RUNS, typename Prologue, typename Take>
__forceinline__ void read_range(const Prologue& prologue, Index origin, int count, Take take) {
    NO_UNROLL for (int first = threadIdx.x * WIDTH; first < count;
                   first += THREADS * WIDTH * RUNS) {
        const auto span = span_of_range<WIDTH, RUNS>(origin, count, first);
        const auto elements = prologue(span);
        UNROLL for (int run = 0; run < RUNS; ++run) {
            const auto take_lane = [&](int i) {
                take(first + run * THREADS * WIDTH + i, elements[run * WIDTH + i].result0);
            };
            // Whole runs are spared a test for each lane.
            if (span.lengths[run] == WIDTH) {
                UNROLL for (int i = 0; i < WIDTH; ++i)
                    take_lane(i);
            } else {
                UNROLL for (int i = 0; i < WIDTH - 1; ++i) {
                    if (i < span.lengths[run]) take_lane(i);
                }
            }
        }
    }
}

// Passes `element_at(index)` to the epilogue for each index below `count`.
template <int WIDTH, typename Epilogue, typename ElementAt>
__forceinline__ void write_range(const Epilogue& epilogue, Index origin, int count,
                                 ElementAt element_at) {
    NO_UNROLL for (int first = threadIdx.x * WIDTH; first < count; first += THREADS * WIDTH) {
        Lanes<typename Epilogue::Given, WIDTH> given;
        UNROLL for (int i = 0; i < WIDTH; ++i)
            given[i] = {element_at(min(first + i, count - 1))};
        epilogue(span_of_range<WIDTH, 1>(origin, count, first), given);
    }
}

// A tile in shared memory, padded so that threads which each read a run of their own have no bank
// conflicts.
template <typename T, int COUNT>
struct PaddedTile {
    static constexpr u32 PERIOD = sizeof(T) % 8 == 0 ? 128 / sizeof(T) : WARP;
    T elements[COUNT + COUNT / PERIOD];

    T& operator[](u32 index) { return elements[index + index / PERIOD]; }
};

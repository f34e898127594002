// A block runs a stage over a stretch of consecutive flat indices, in the order that suits memory.
#pragma once
#include "span.cuh"

// The runs of this thread, the first of which is at `place` in a stretch of `count` from `origin`.
template <int WIDTH, int RUNS>
__forceinline__ Span<WIDTH, RUNS> span_of_stretch(Index origin, int count, int place) {
    Span<WIDTH, RUNS> span;
    UNROLL for (int run = 0; run < RUNS; ++run, place += THREADS * WIDTH) {
        if (place < count) span.set(run, origin + place, count - place);
    }
    return span;
}

// Calls `take(place, element)` once for each place below `count`.
template <int WIDTH, int RUNS, typename Input, typename Take>
__forceinline__ void read_stretch(const Input& input, Index origin, int count, Take take) {
    NO_UNROLL for (int first = threadIdx.x * WIDTH; first < count;
                   first += THREADS * WIDTH * RUNS) {
        const auto span = span_of_stretch<WIDTH, RUNS>(origin, count, first);
        const auto elements = input(span);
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

// Hands the output stage `element_at(place)` for each place below `count`.
template <int WIDTH, typename Output, typename ElementAt>
__forceinline__ void write_stretch(const Output& output, Index origin, int count,
                                   ElementAt element_at) {
    NO_UNROLL for (int first = threadIdx.x * WIDTH; first < count; first += THREADS * WIDTH) {
        Lanes<typename Output::Given, WIDTH> given;
        UNROLL for (int i = 0; i < WIDTH; ++i)
            given[i] = {element_at(min(first + i, count - 1))};
        output(span_of_stretch<WIDTH, 1>(origin, count, first), given);
    }
}

// A stretch in shared memory, with gaps that let each thread walk a run of its own in its own bank.
template <typename T, int COUNT>
struct PaddedStretch {
    static constexpr u32 PERIOD = sizeof(T) % 8 == 0 ? 128 / sizeof(T) : WARP;
    T elements[COUNT + COUNT / PERIOD];

    T& operator[](u32 place) { return elements[place + place / PERIOD]; }
};

// Histograms with too many bins for shared memory. Three launches clear counters in global memory,
// count with atomics, and pass the counts to the epilogue.
#pragma once
#include "divisor.cuh"
#include "span.cuh"

struct alignas(16) Geometry {
    void* counters;  // [rows, bins]
    Index values, cells, bins;
    Divisor len;
};

template <typename Counter, int RUNS, typename Prologue, typename Epilogue>
__forceinline__ void global_histogram_clear(const Geometry& geometry, const Prologue&,
                                            const Epilogue&) {
    span_in_order<1, RUNS>(geometry.cells)
        .store(static_cast<Counter*>(geometry.counters), Dense{0}, Lanes<Counter, RUNS>{});
}

template <typename Counter, int RUNS, typename Prologue, typename Epilogue>
__forceinline__ void global_histogram_count(const Geometry& geometry, const Prologue& prologue,
                                            const Epilogue&) {
    const auto span = span_in_order<1, RUNS>(geometry.values);
    const auto values = prologue(span);
    UNROLL for (int run = 0; run < RUNS; ++run) {
        const u32 value = values[run].result0;
        const bool counts = span.has(run) && value < geometry.bins;
        const Index row = geometry.len.divide(span.at(run)).quotient;
        const Index cell = counts ? row * geometry.bins + Index(value) : -1;
        // Atomics on one address are serialised, so the lanes with equal values make one addition
        // between them.
        const u32 equals = __match_any_sync(~0u, cell);
        if (counts && __ffs(equals) - 1 == threadIdx.x % WARP) {
            atomicAdd(static_cast<Counter*>(geometry.counters) + cell, Counter(__popc(equals)));
        }
    }
}

template <typename Counter, int RUNS, typename Prologue, typename Epilogue>
__forceinline__ void global_histogram_store(const Geometry& geometry, const Prologue&,
                                            const Epilogue& epilogue) {
    const auto span = span_in_order<1, RUNS>(geometry.cells);
    const auto counts = span.load(static_cast<const Counter*>(geometry.counters), Dense{0});
    Lanes<typename Epilogue::Given, RUNS> given;
    UNROLL for (int run = 0; run < RUNS; ++run)
        given[run] = {counts[run]};
    epilogue(span, given);
}

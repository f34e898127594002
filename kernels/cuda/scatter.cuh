// target[o, index[i], n] = value[o, i, n]. If an index repeats, the last value wins.
//
// Three launches choose a winner for each index and store it. They touch only the given indices, so
// the cost does not grow with the target.
#pragma once
#include "divisor.cuh"
#include "span.cuh"

struct alignas(16) Geometry {
    void* target;
    Index* winners;  // Scratch, one for each index of the axis.
    Index len, values;
    Divisor count, inner;
};

// Calls `visit(winner, i)` for this thread's `i`, unless its index is past the axis.
template <typename Prologue, typename Visit>
__forceinline__ void visit_index(const Geometry& geometry, const Prologue& prologue, Visit visit) {
    const auto span = span_in_order<1, 1>(geometry.count.value);
    const u64 index = prologue(span)[0].result0;
    if (span.has(0) && index < u64(geometry.len)) visit(geometry.winners[index], span.at(0));
}

template <typename T, int RUNS, typename Prologue, typename Epilogue>
__forceinline__ void scatter_clear(const Geometry& geometry, const Prologue& prologue,
                                   const Epilogue&) {
    visit_index(geometry, prologue, [](Index& winner, Index) { winner = 0; });
}

template <typename T, int RUNS, typename Prologue, typename Epilogue>
__forceinline__ void scatter_elect(const Geometry& geometry, const Prologue& prologue,
                                   const Epilogue&) {
    visit_index(geometry, prologue, [](Index& winner, Index i) { atomicMax(&winner, i); });
}

template <typename T, int RUNS, typename Prologue, typename Epilogue>
__forceinline__ void scatter_write(const Geometry& geometry, const Prologue& prologue,
                                   const Epilogue& epilogue) {
    const auto span = span_in_order<1, RUNS>(geometry.values);
    Span<1, RUNS> positions;
    UNROLL for (int run = 0; run < RUNS; ++run) {
        const Index line = geometry.inner.divide(span.at(run)).quotient;
        positions.set(run, geometry.count.divide(line).remainder);
    }
    const auto indices = prologue(positions);
    const auto values = epilogue(span);
    UNROLL for (int run = 0; run < RUNS; ++run) {
        const auto [line, inner] = geometry.inner.divide(span.at(run));
        const auto [outer, i] = geometry.count.divide(line);
        const u64 index = indices[run].result0;
        if (span.has(run) && index < u64(geometry.len) && geometry.winners[index] == i) {
            const Index element =
                (outer * geometry.len + Index(index)) * geometry.inner.value + inner;
            static_cast<T*>(geometry.target)[element] = values[run].result0;
        }
    }
}

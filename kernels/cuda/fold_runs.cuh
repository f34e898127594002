// What every reduction does with its folds: a thread adds runs of elements, and a team merges.
#pragma once
#include "folds.cuh"
#include "span.cuh"

// Adds the runs that start at `begin`, `begin + gap` and so on along the axis. `place` points a run
// of a copy of `blank` at such an index, with the number that are left. The number of runs has no
// effect on the order.
//
// If the prologue IS_HEAVY, it has a second copy for the spans that are whole, which tests nothing.
template <bool IS_HEAVY, typename AnySpan, typename Folds, typename Prologue, typename Place>
__forceinline__ void fold_runs(Folds& folds, const Prologue& prologue, Index begin, Index end,
                               int gap, const AnySpan& blank, const Place& place) {
    constexpr int WIDTH = AnySpan::RUN_LEN, RUNS = AnySpan::LANES / WIDTH;
    const auto add = [&](Index first, auto is_whole) {
        AnySpan span = blank;
        UNROLL for (int run = 0; run < RUNS; ++run) {
            const Index index = first + run * gap;
            if (is_whole() || index < end) place(span, run, index, is_whole() ? WIDTH : end - index);
        }
        const auto elements = prologue(span);
        UNROLL for (int lane = 0; lane < span.LANES; ++lane) {
            if (span.has(lane))
                folds.add(elements[lane], first + lane / WIDTH * gap + lane % WIDTH);
        }
    };
    Index first = begin;
    if constexpr (IS_HEAVY) {
        NO_UNROLL for (; first + (RUNS - 1) * gap + WIDTH <= end; first += RUNS * gap)
            add(first, [] { return true; });
    }
    NO_UNROLL for (; first < end; first += RUNS * gap)
        add(first, [] { return false; });
}

// Merges in the folds of another thread, whose words `exchange` gives for this one's.
template <typename Folds, typename Exchange>
__forceinline__ void merge_across(Folds& folds, const Exchange& exchange) {
    auto words = bit_cast<Lanes<u32, sizeof(Folds) / 4>>(folds);
    UNROLL for (u32& word : words.values)
        word = exchange(word);
    folds.merge(bit_cast<Folds>(words));
}

// Runs the epilogue on the results of one output's folds.
template <typename Epilogue, typename Folds>
__forceinline__ void store_folds(const Epilogue& epilogue, Index output, const Folds& folds) {
    Span<1, 1> span;
    span.set(0, output);
    epilogue(span, {{folds.template results<typename Epilogue::Given>()}});
}

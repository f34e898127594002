// Reads bytes as words, or words as bytes. Each run of a span is one word.
#pragma once
#include "span.cuh"

struct alignas(16) Geometry {
    Index words;
};

template <typename From, typename To, int RUNS, typename Prologue, typename Epilogue>
__forceinline__ void bitcast(const Geometry& geometry, const Prologue& prologue,
                             const Epilogue& epilogue) {
    constexpr int INPUTS = sizeof(u64) / sizeof(From), OUTPUTS = sizeof(u64) / sizeof(To);
    const auto results = prologue(span_in_order<INPUTS, RUNS>(geometry.words * INPUTS));
    Lanes<From, INPUTS * RUNS> inputs;
    UNROLL for (int lane = 0; lane < INPUTS * RUNS; ++lane)
        inputs[lane] = results[lane].result0;

    const auto outputs = bit_cast<Lanes<To, OUTPUTS * RUNS>>(inputs);
    Lanes<typename Epilogue::Given, OUTPUTS * RUNS> given;
    UNROLL for (int lane = 0; lane < OUTPUTS * RUNS; ++lane)
        given[lane].primitive0 = outputs[lane];
    epilogue(span_in_order<OUTPUTS, RUNS>(geometry.words * OUTPUTS), given);
}

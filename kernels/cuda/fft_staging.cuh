// The prologues and the epilogue of FFTs that cuFFT computes, along the middle axis of [outer, len,
// inner]. Each is one launch. Between launches, cuFFT transforms the contiguous lines of a scratch
// buffer.
#pragma once
#include "divisor.cuh"
#include "span.cuh"
#include "transform.cuh"

struct alignas(16) Geometry {
    void* points;  // Scratch, [lines, len].
    Index lines, len;
    Divisor inner;
    Divisor input_len, middle_len, output_len;  // Of a line of each stage.
};

// Neighbouring threads take GROUP lines, then the next element of each. So a warp fills whole
// sectors both where the lines lie side by side and in the scratch buffer.
template <typename Real, int GROUP, int LANES, Transform BEFORE, Transform AFTER, typename Stage>
__forceinline__ void run_on_scratch(const Geometry& geometry, const Divisor& stage_len,
                                    const Stage& stage) {
    using Ends = Junction<Real, BEFORE, AFTER>;
    const Index len = geometry.len;
    Span<1, LANES> span;
    Lanes<typename Stage::Given, LANES> given = {};
    Complex<Real>* lines[LANES];
    Index ks[LANES];
    UNROLL for (int lane = 0; lane < LANES; ++lane) {
        const Index element = (Index(blockIdx.x) * LANES + lane) * THREADS + Index(threadIdx.x);
        const auto [group, k] = stage_len.divide(element / GROUP);
        const Index line = group * GROUP + element % GROUP;
        if (line >= geometry.lines) continue;
        const auto [outer, across] = GROUP == 1 ? Division{line, 0} : geometry.inner.divide(line);
        span.set(lane, (outer * stage_len.value + k) * geometry.inner.value + across);
        lines[lane] = static_cast<Complex<Real>*>(geometry.points) + line * len;
        ks[lane] = k;
        if constexpr (Ends::READS) {
            given[lane] = Ends::template given<typename Stage::Given>(lines[lane][k], k, len);
        }
    }
    const auto results = stage(span, given);
    UNROLL for (int lane = 0; lane < LANES; ++lane) {
        if (!Ends::WRITES || !span.has(lane)) continue;
        const Index k = ks[lane];
        const Complex<Real> point = lines[lane][k] = Ends::point(results[lane], k, len);
        if (Ends::MIRRORS && !is_real_bin(k, len)) lines[lane][len - k] = Ends::mirrored(point);
    }
}

template <typename Real, int GROUP, int LANES, Transform FIRST, Transform LAST, typename Prologue,
          typename... Later>
__forceinline__ void fft_prologue(const Geometry& geometry, const Prologue& prologue,
                                  const Later&...) {
    run_on_scratch<Real, GROUP, LANES, Transform::None, FIRST>(geometry, geometry.input_len,
                                                               prologue);
}

template <typename Real, int GROUP, int LANES, Transform FIRST, Transform LAST, typename Prologue,
          typename SecondPrologue, typename Epilogue>
__forceinline__ void fft_second_prologue(const Geometry& geometry, const Prologue&,
                                         const SecondPrologue& second_prologue, const Epilogue&) {
    run_on_scratch<Real, GROUP, LANES, FIRST, LAST>(geometry, geometry.middle_len, second_prologue);
}

template <typename Real, int GROUP, int LANES, Transform FIRST, Transform LAST, typename... Stages>
__forceinline__ void fft_epilogue(const Geometry& geometry, const Stages&... stages) {
    const auto& epilogue = (stages, ...);  // The last.
    run_on_scratch<Real, GROUP, LANES, LAST, Transform::None>(geometry, geometry.output_len,
                                                              epilogue);
}

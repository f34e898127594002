// Catmull-Rom interpolation of images at computed positions. Adjacent positions mostly share their
// taps, so the cache serves as well as a tile in shared memory would.
#pragma once
#include "divisor.cuh"
#include "span.cuh"

struct alignas(16) Geometry {
    const void* images;
    Index height, width, outputs;
    Divisor count;
};

// The four samples round a position on one axis.
struct Taps {
    Index indices[4];
    f32 weights[4];

    template <typename Real>
    __forceinline__ Taps(Real position, Index len) {
        const Real last = Real(len - 1);
        // A NaN passes both tests, and spoils the weights.
        const Real inside = position < 0 ? 0 : position > last ? last : position;
        const Index whole = inside > 0 ? int(inside) : 0;
        const f32 t = f32(inside - Real(whole)), square = t * t;
        UNROLL for (int k = 0; k < 4; ++k)
            indices[k] = max(Index(0), min(whole + k - 1, len - 1));
        weights[0] = ((1.0f - 0.5f * t) * t - 0.5f) * t;
        weights[1] = (1.5f * t - 2.5f) * square + 1.0f;
        weights[2] = ((2.0f - 1.5f * t) * t + 0.5f) * t;
        weights[3] = (0.5f * t - 0.5f) * square;
    }

    template <typename Read>
    __forceinline__ f32 blend(Read read) const {
        f32 sum = read(indices[0]) * weights[0];
        UNROLL for (int k = 1; k < 4; ++k)
            sum += read(indices[k]) * weights[k];
        return sum;
    }
};

template <typename Sample, int RUNS, typename Prologue, typename Epilogue>
__forceinline__ void bicubic(const Geometry& geometry, const Prologue& prologue,
                             const Epilogue& epilogue) {
    const auto span = span_in_order<1, RUNS>(geometry.outputs);
    Span<1, RUNS> wanted;
    UNROLL for (int run = 0; run < RUNS; ++run)
        wanted.set(run, geometry.count.divide(span.at(run)).remainder);
    const auto positions = prologue(wanted);

    Lanes<typename Epilogue::Given, RUNS> given;
    UNROLL for (int run = 0; run < RUNS; ++run) {
        const Index top = geometry.count.divide(span.at(run)).quotient * geometry.height;
        const Taps down(positions[run].result0, geometry.height);
        const Taps across(positions[run].result1, geometry.width);
        given[run].primitive0 = down.blend([&](Index row) {
            const auto* line =
                static_cast<const Sample*>(geometry.images) + (top + row) * geometry.width;
            return across.blend([&](Index column) { return f32(__ldg(line + column)); });
        });
    }
    epilogue(span, given);
}

// The frames of overlap-save: loading the input of one FFT, and storing its results.
//
// Outputs are counted before decimation, starting at the filter's phase, and each has the number of
// its newest sample. An FFT's elements are called *points*. If samples and taps are both real, a
// point holds two frames, one hop apart, as its real and imaginary parts. The second FFT is made an
// inverse by swapping those parts, so its results come out swapped.
#pragma once
#include "arithmetic.cuh"
#include "divisor.cuh"
#include "history.cuh"
#include "span.cuh"

struct alignas(16) Geometry {
    History history;
    const void* spectrum;
    const void* gain;  // The guard's tables.
    const u64* rows;
    const void* weights;
    const void* envelope;
    void* points;      // Scratch for long frames: [lines, frame_len].
    void* peaks;       // Scratch for long frames: [lines, 2].
    void* shortfalls;  // Scratch: [channels, segments].
    u32* doubts;       // Scratch: [channels, words], a bit for each segment.
    Index signal_len;  // If not 0, all the samples but the first so many are zeros.
    Index channels, len, phase, undecimated_len, outputs;
    Index frame_len, overlap, counted_taps, envelope_len, segments, words;
    Divisor transforms, reviews;  // Per channel.
    Divisor decimation, tiles;    // The tiles are per transform.
};

template <typename Real>
inline Complex<Real> swapped(Complex<Real> z) {
    return {z.im, z.re};
}

// One channel of the prologue's results, preceded by its history.
template <typename Sample, typename Prologue>
struct Signal {
    const Geometry& geometry;
    const Prologue& prologue;
    Index channel;

    // The samples at `times`, all of which lie in the block.
    template <int COUNT>
    __forceinline__ Lanes<Sample, COUNT> inside(const Lanes<Index, COUNT>& times) const {
        Span<1, COUNT> span;
        UNROLL for (int lane = 0; lane < COUNT; ++lane)
            span.set(lane, channel * geometry.len + geometry.phase + times[lane]);
        const auto results = prologue(span);
        Lanes<Sample, COUNT> samples;
        UNROLL for (int lane = 0; lane < COUNT; ++lane)
            samples[lane] = results[lane].result0;
        return samples;
    }

    // The samples at any `times`, with zeros after the last that an output needs. It is quicker if
    // they are known to be inside.
    template <int COUNT>
    __forceinline__ Lanes<Sample, COUNT> anywhere(const Lanes<Index, COUNT>& times,
                                                  bool are_inside = false) const {
        Lanes<Index, COUNT> nearest = times;
        if (!are_inside) {
            UNROLL for (int lane = 0; lane < COUNT; ++lane)
                nearest[lane] =
                    max(min(times[lane], geometry.undecimated_len - 1), -geometry.phase);
        }
        auto samples = inside(nearest);
        if (are_inside) return samples;
        UNROLL for (int lane = 0; lane < COUNT; ++lane) {
            if (times[lane] > nearest[lane]) samples[lane] = {};
            if (times[lane] < nearest[lane]) {
                samples[lane] = geometry.history.at<Sample>(channel, geometry.phase + times[lane]);
            }
        }
        return samples;
    }
};

// One transform. `Result` is the type of the outputs.
template <typename Real, typename Sample, typename Result>
struct Frame {
    using Point = Complex<Real>;
    static constexpr int TOGETHER = sizeof(Result) == sizeof(Real) ? 2 : 1;

    const Geometry& geometry;
    Index channel, first;  // `first` is its first output.

    Frame(const Geometry& geometry, Index line) : geometry(geometry) {
        const auto [quotient, number] = geometry.transforms.divide(line);
        channel = quotient;
        first = number * TOGETHER * hop();
    }

    Index hop() const { return geometry.frame_len - geometry.overlap; }
    Index end() const { return min(first + TOGETHER * hop(), geometry.undecimated_len); }
    Index time(Index k, int frame) const { return first - geometry.overlap + frame * hop() + k; }

    // Whether all of its samples lie in the block, and so all of its outputs exist.
    bool is_inside() const {
        return time(0, 0) >= -geometry.phase && end() == first + TOGETHER * hop();
    }

    // The points `start`, `start + THREADS` and so on.
    template <int COUNT, bool IS_INSIDE, typename Prologue>
    __forceinline__ Lanes<Point, COUNT> load(const Prologue& prologue, Index start) const {
        const Signal<Sample, Prologue> signal{geometry, prologue, channel};
        Lanes<Index, COUNT * TOGETHER> times;
        UNROLL for (int lane = 0; lane < COUNT * TOGETHER; ++lane)
            times[lane] = time(start + lane % COUNT * THREADS, lane / COUNT);
        Lanes<Sample, COUNT * TOGETHER> samples;
        if constexpr (IS_INSIDE) {
            samples = signal.inside(times);
        } else {
            samples = signal.anywhere(times);
        }
        Lanes<Point, COUNT> points;
        UNROLL for (int i = 0; i < COUNT; ++i) {
            if constexpr (TOGETHER == 2) {
                points[i] = {samples[i], samples[COUNT + i]};
            } else if constexpr (sizeof(Sample) == sizeof(Real)) {
                points[i] = {samples[i], 0};
            } else {
                points[i] = samples[i];
            }
        }
        return points;
    }

    // What one of its frames has in a point of the second transform.
    static Result result(Point point, int frame) {
        if constexpr (TOGETHER == 2) {
            return frame == 0 ? point.im : point.re;
        } else {
            return swapped(point);
        }
    }

    // Stores the results in the points `member`, `member + THREADS` and so on, which must be inside
    // the block, and not decimated.
    template <int COUNT, typename Epilogue>
    __forceinline__ void store_all(const Epilogue& epilogue,
                                   const Lanes<Point, COUNT>& points) const {
        UNROLL for (int frame = 0; frame < TOGETHER; ++frame) {
            Span<1, COUNT> span;
            Lanes<typename Epilogue::Given, COUNT> given;
            UNROLL for (int i = 0; i < COUNT; ++i) {
                // The overlap is at most half of the frame.
                const Index k = Index(threadIdx.x) + i * THREADS;
                const Index kept = 2 * i < COUNT ? max(k, geometry.overlap) : k;
                span.starts[i] = channel * geometry.outputs + time(kept, frame);
                span.lengths[i] = kept == k;
                given[i].primitive0 = result(points[i], frame);
            }
            epilogue(span, given);
        }
    }

    // Stores the outputs from `start` to `stop` that decimation keeps. `at(k)` is point `k`.
    template <int LANES, typename Epilogue, typename At>
    __forceinline__ void store(const Epilogue& epilogue, Index start, Index stop, At at) const {
        const Divisor& decimation = geometry.decimation;
        const auto kept_before = [&](Index t) {
            return decimation.divide(t + decimation.value - 1).quotient;
        };
        const Index last = kept_before(min(stop, end()));
        NO_UNROLL for (Index j = kept_before(start) + Index(threadIdx.x); j < last;
                       j += LANES * THREADS) {
            Span<1, LANES> span;
            Lanes<typename Epilogue::Given, LANES> given = {};
            UNROLL for (int lane = 0; lane < LANES; ++lane) {
                const Index kept = j + lane * THREADS;
                if (kept >= last) continue;
                const Index offset = kept * decimation.value - first;
                const int frame = offset >= hop();
                span.set(lane, channel * geometry.outputs + kept);
                given[lane].primitive0 =
                    result(at(geometry.overlap + offset - frame * hop()), frame);
            }
            epilogue(span, given);
        }
    }
};

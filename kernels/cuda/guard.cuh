// The accuracy guard of overlap-save, which finds the outputs that must be recomputed by the direct
// sum. `Guard`, in vsip-core, explains the method and the terms.
//
// The kernel that stores an FFT's outputs tests their magnitudes and their probes. For each segment
// it writes a *shortfall*: 0 if all passed, or else the threshold that some output missed. `review`
// tests those segments against the envelope, and sets a bit for each one that still fails.
#pragma once
#include "frames.cuh"

constexpr int SEGMENT = 32, PROBES = 8;
constexpr int MARGIN = 8;
constexpr u32 ALL_LANES = ~0u;

// The magnitude of the larger part.
inline f32 size_of(f32 x) { return fabs(x); }
inline f64 size_of(f64 x) { return fabs(x); }
template <typename Real>
inline Real size_of(Complex<Real> z) {
    return fmax(fabs(z.re), fabs(z.im));
}

template <typename Sample, int LANES>
__forceinline__ auto sizes_of(const Lanes<Sample, LANES>& samples) {
    Lanes<decltype(size_of(Sample{})), LANES> sizes;
    UNROLL for (int lane = 0; lane < LANES; ++lane)
        sizes[lane] = size_of(samples[lane]);
    return sizes;
}

// The greatest magnitude so far, or NaN if there has been one. Those are ordered as their bits are.
template <typename Real>
struct Peak {
    static u32 word_of(f32);
    static u64 word_of(f64);
    using Bits = decltype(word_of(Real()));

    Bits bits = 0;

    Real value() const { return bit_cast<Real>(bits); }

    void add(Complex<Real> z) {
        bits = max(bits, max(bit_cast<Bits>(z.re) << 1, bit_cast<Bits>(z.im) << 1) >> 1);
    }

    // Gives all the lanes of a warp the greatest of theirs.
    __forceinline__ void share() {
        UNROLL for (int distance = WARP / 2; distance > 0; distance /= 2)
            bits = max(bits, __shfl_xor_sync(ALL_LANES, bits, distance));
    }
};

template <typename Real>
struct Probes {
    Index delays[PROBES];
    Real weights[PROBES];

    explicit Probes(const Geometry& geometry) {
        UNROLL for (int probe = 0; probe < PROBES; ++probe) {
            delays[probe] = Index(geometry.rows[probe]) * PROBES + probe;
            weights[probe] = static_cast<const Real*>(geometry.weights)[probe];
        }
    }
};

// The guard of one transform.
template <typename Real, typename Sample, typename Result>
struct Guard {
    const Frame<Real, Sample, Result>& frame;
    Real threshold;  // Negative for a frame of zeros.

    Guard(const Frame<Real, Sample, Result>& frame, Real strongest, Real peak) : frame(frame) {
        const Geometry& geometry = frame.geometry;
        const Real min_normal = sizeof(Real) == 4 ? 0x1p-126 : 0x1p-1022;
        const Real floor = min_normal * geometry.frame_len;
        const Real gain = *static_cast<const Real*>(geometry.gain);
        const Real reach = (gain + floor) * (strongest + floor) + (peak + floor);
        threshold = strongest == 0 && peak == 0 ? -1 : Real(MARGIN) / geometry.counted_taps * reach;
    }

    // Whether an output is too small to pass without its probes. If the threshold is not finite all
    // outputs fail, and probing is pointless.
    bool is_weak(Result output) const {
        return size_of(output) <= threshold && isfinite(threshold);
    }

    Real& shortfall(Index time) const {
        const Geometry& geometry = frame.geometry;
        Real* const row = static_cast<Real*>(geometry.shortfalls);
        return row[frame.channel * geometry.segments + time / SEGMENT];
    }

    // Starts the shortfalls of the outputs from `start` to `stop`, before any of them is probed.
    __forceinline__ void begin(Index start, Index stop) const {
        NO_UNROLL for (Index t = start + Index(threadIdx.x) * SEGMENT; t < stop;
                       t += THREADS * SEGMENT) {
            shortfall(t) = isfinite(threshold) ? 0 : threshold;
        }
        __syncthreads();
    }

    // `sizes(times)` gives those of LANES samples.
    template <int LANES, typename Sizes>
    __forceinline__ void probe(const Probes<Real>& probes, Index time, Sizes sizes) const {
        Real sum = 0;
        NO_UNROLL for (int first = 0; first < PROBES; first += LANES) {
            Lanes<Index, LANES> times;
            UNROLL for (int lane = 0; lane < LANES; ++lane)
                times[lane] = time - probes.delays[first + lane];
            const Lanes<Real, LANES> found = sizes(times);
            UNROLL for (int lane = 0; lane < LANES; ++lane)
                sum = fma(probes.weights[first + lane], found[lane], sum);
            if (sum > threshold) return;
        }
        shortfall(time) = threshold;
    }
};

// Fills `sums` for THREADS segments of samples from `first`, but for those before `oldest`.
template <int LANES, typename Real, typename Sample, typename Prologue>
__forceinline__ void add_segments(const Signal<Sample, Prologue>& signal, Index first, Index oldest,
                                  Real* sums) {
    const Geometry& geometry = signal.geometry;
    const bool is_inside = first >= 0 && first + THREADS < geometry.segments;
    const int skipped = max(oldest - first, Index(0)) / LANES * LANES;
    NO_UNROLL for (int k = skipped + threadIdx.x / WARP * LANES; k < THREADS;
                   k += THREADS / WARP * LANES) {
        Lanes<Index, LANES> times;
        UNROLL for (int i = 0; i < LANES; ++i)
            times[i] = (first + k + i) * SEGMENT + Index(threadIdx.x % WARP);
        const auto sizes = sizes_of(signal.anywhere(times, is_inside));
        UNROLL for (int i = 0; i < LANES; ++i) {
            Real sum = sizes[i];
            UNROLL for (int distance = WARP / 2; distance > 0; distance /= 2)
                sum += __shfl_xor_sync(ALL_LANES, sum, distance);
            if (threadIdx.x % WARP == 0) sums[k + i] = sum;
        }
    }
}

// A block takes consecutive segments of outputs, one for each thread, and goes back through the
// segments of samples that reach them. `sums` is shared memory for a number from each thread.
template <typename Real, typename Sample, int LANES, typename Prologue>
__forceinline__ void review(const Geometry& geometry, const Prologue& prologue, Real* sums) {
    const auto [channel, number] = geometry.reviews.divide(blockIdx.x);
    const Index start = number * THREADS, own = start + Index(threadIdx.x);
    const Real* const shortfalls = static_cast<const Real*>(geometry.shortfalls);
    const Real* const envelope = static_cast<const Real*>(geometry.envelope);
    const bool exists = own < geometry.segments;
    const Real shortfall = exists ? shortfalls[channel * geometry.segments + own] : 0;

    const Signal<Sample, Prologue> signal{geometry, prologue, channel};
    Index newest = start, oldest = start - geometry.envelope_len;
    if (geometry.signal_len > 0) {
        newest = min(newest, (geometry.signal_len - geometry.phase) / SEGMENT);
        oldest = max(oldest, -geometry.phase / SEGMENT - 1);
    }
    Real bound = 0;
    const auto is_in_doubt = [&] { return shortfall != 0 && !(bound > shortfall); };
    NO_UNROLL for (Index first = newest; first + THREADS > oldest; first -= THREADS) {
        if (!__syncthreads_or(is_in_doubt() && isfinite(shortfall))) break;
        add_segments<LANES>(signal, first, oldest, sums);
        __syncthreads();
        if (!is_in_doubt()) continue;
        const Index age = own - first;
        const Index greatest = min(min(age, own - oldest), geometry.envelope_len);
        for (Index lag = max(age - (THREADS - 1), Index(1)); lag <= greatest; ++lag) {
            bound = fma(envelope[lag - 1], sums[age - lag], bound);
        }
    }
    const u32 doubts = __ballot_sync(ALL_LANES, is_in_doubt());
    if (exists && own % WARP == 0) geometry.doubts[channel * geometry.words + own / WARP] = doubts;
}

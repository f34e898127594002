// Overlap-save with frames too long for a block, which `fft_pass.cuh` transforms in a scratch
// buffer between these launches.
//
// A block takes one tile of a transform: LANES points for each thread, or the outputs that so many
// points hold.
#pragma once
#include "guard.cuh"

template <typename Real, typename Sample, typename Result, int LANES>
struct Tile {
    using Point = Complex<Real>;
    static constexpr Index LEN = LANES * THREADS;

    Division position;  // The transform, and the tile within it.
    Frame<Real, Sample, Result> frame;

    explicit Tile(const Geometry& geometry)
        : position(geometry.tiles.divide(blockIdx.x)), frame(geometry, position.quotient) {}

    // This thread's first point.
    Index start() const { return position.remainder * LEN + Index(threadIdx.x); }

    Point& at(Index k) const {
        const Geometry& geometry = frame.geometry;
        return static_cast<Point*>(geometry.points)[position.quotient * geometry.frame_len + k];
    }

    // Of the transform's samples, and then of its results.
    Peak<Real>* peaks() const {
        return static_cast<Peak<Real>*>(frame.geometry.peaks) + 2 * position.quotient;
    }

    __forceinline__ void raise(Peak<Real>& total, const Lanes<Point, LANES>& points) const {
        Peak<Real> peak;
        UNROLL for (int lane = 0; lane < LANES; ++lane)
            peak.add(points[lane]);
        peak.share();
        // Most warps find it high enough already, and then leave it alone.
        if (threadIdx.x % WARP == 0 && peak.bits > __ldcg(&total.bits)) {
            atomicMax(&total.bits, peak.bits);
        }
    }
};

template <typename Real, typename Sample, typename Result, bool IS_GUARDED, int LANES,
          typename Prologue, typename Epilogue>
__forceinline__ void frames_clear(const Geometry& geometry, const Prologue&, const Epilogue&) {
    const Index i = Index(blockIdx.x) * THREADS + Index(threadIdx.x);
    const Index count = 2 * geometry.channels * geometry.transforms.value;
    if (i < count) static_cast<Peak<Real>*>(geometry.peaks)[i] = {};
}

template <typename Real, typename Sample, typename Result, bool IS_GUARDED, int LANES,
          typename Prologue, typename Epilogue>
__forceinline__ void frames_load(const Geometry& geometry, const Prologue& prologue,
                                 const Epilogue&) {
    const Tile<Real, Sample, Result, LANES> tile(geometry);
    const auto points = tile.frame.template load<LANES, false>(prologue, tile.start());
    UNROLL for (int lane = 0; lane < LANES; ++lane)
        tile.at(tile.start() + lane * THREADS) = points[lane];
    if constexpr (IS_GUARDED) tile.raise(tile.peaks()[0], points);
}

template <typename Real, typename Sample, typename Result, bool IS_GUARDED, int LANES,
          typename Prologue, typename Epilogue>
__forceinline__ void frames_multiply(const Geometry& geometry, const Prologue&, const Epilogue&) {
    const Tile<Real, Sample, Result, LANES> tile(geometry);
    const auto* const spectrum = static_cast<const Complex<Real>*>(geometry.spectrum);
    UNROLL for (int lane = 0; lane < LANES; ++lane) {
        const Index k = tile.start() + lane * THREADS;
        tile.at(k) = swapped(tile.at(k) * spectrum[k]);
    }
}

template <typename Real, typename Sample, typename Result, bool IS_GUARDED, int LANES,
          typename Prologue, typename Epilogue>
__forceinline__ void frames_measure(const Geometry& geometry, const Prologue&, const Epilogue&) {
    const Tile<Real, Sample, Result, LANES> tile(geometry);
    Lanes<Complex<Real>, LANES> points;
    UNROLL for (int lane = 0; lane < LANES; ++lane)
        points[lane] = tile.at(tile.start() + lane * THREADS);
    tile.raise(tile.peaks()[1], points);
}

template <typename Real, typename Sample, typename Result, bool IS_GUARDED, int LANES,
          typename Prologue, typename Epilogue>
__forceinline__ void frames_store(const Geometry& geometry, const Prologue& prologue,
                                  const Epilogue& epilogue) {
    const Tile<Real, Sample, Result, LANES> tile(geometry);
    const auto& frame = tile.frame;
    const Index start = frame.first + tile.position.remainder * frame.TOGETHER * tile.LEN;
    const Index stop = min(start + frame.TOGETHER * tile.LEN, frame.end());
    if (start >= stop) return;
    frame.template store<LANES>(epilogue, start, stop, [&](Index k) { return tile.at(k); });
    if constexpr (IS_GUARDED) {
        const Peak<Real>* const peaks = tile.peaks();
        const Guard<Real, Sample, Result> guard(frame, peaks[0].value(), peaks[1].value());
        guard.begin(start, stop);
        const Probes<Real> probes(geometry);
        const Signal<Sample, Prologue> signal{geometry, prologue, frame.channel};
        NO_UNROLL for (Index time = start + Index(threadIdx.x); time < stop; time += THREADS) {
            const int which = time - frame.first >= frame.hop();
            const auto point = tile.at(time - frame.time(0, which));
            if (!guard.is_weak(frame.result(point, which))) continue;
            guard.template probe<LANES>(probes, time, [&](const Lanes<Index, LANES>& times) {
                return sizes_of(signal.anywhere(times, frame.is_inside()));
            });
        }
    }
}

template <typename Real, typename Sample, typename Result, bool IS_GUARDED, int LANES,
          typename Prologue, typename Epilogue>
__forceinline__ void frames_review(const Geometry& geometry, const Prologue& prologue,
                                   const Epilogue&) {
    __shared__ Real sums[THREADS];
    review<Real, Sample, LANES>(geometry, prologue, sums);
}

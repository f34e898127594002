// Overlap-save with frames that fit one block, which loads, convolves and stores a frame in one
// launch.
//
// A thread holds the points `threadIdx.x + i * THREADS`. A stage that is IN_PLACE runs on them in
// registers, which needs a copy of its program for each point. Otherwise, and at the ends of the
// signal, it runs as a loop over the tile, LANES at a time.
#pragma once
#include "guard.cuh"
#include "stockham.cuh"

extern __shared__ uint4 shared_memory[];

template <typename Passes, typename Sample, typename Result>
struct Block {
    using Real = typename Passes::Real;
    using Team = Stockham<Passes, THREADS, 1>;
    using Point = Complex<Real>;
    using Points = Lanes<Point, Passes::LEN / THREADS>;
    static constexpr int COUNT = Passes::LEN / THREADS;
    static constexpr int TOGETHER = Frame<Real, Sample, Result>::TOGETHER;

    Frame<Real, Sample, Result> frame;

    static Team team() { return {reinterpret_cast<Point*>(shared_memory), int(threadIdx.x)}; }

    template <bool IN_PLACE, int LANES, typename Prologue>
    __forceinline__ Points load(const Prologue& prologue) const {
        if constexpr (IN_PLACE) {
            if (frame.is_inside()) return frame.template load<COUNT, true>(prologue, threadIdx.x);
        }
        NO_UNROLL for (int k = threadIdx.x; k < Passes::LEN; k += LANES * THREADS) {
            const auto points = frame.template load<LANES, false>(prologue, k);
            UNROLL for (int lane = 0; lane < LANES; ++lane)
                team().at(k + lane * THREADS) = points[lane];
        }
        // Each thread reads back only what it wrote.
        Points points;
        UNROLL for (int i = 0; i < COUNT; ++i)
            points[i] = team().at(threadIdx.x, i * THREADS);
        return points;
    }

    __forceinline__ static Points transform(Points points, const Point* twiddles) {
        typename Team::First fragment;
        UNROLL for (int i = 0; i < COUNT; ++i)
            fragment.rounds[i % fragment.ROUNDS][i / fragment.ROUNDS] = points[i];
        const auto results = team().transform(fragment, twiddles);
        UNROLL for (int i = 0; i < COUNT; ++i)
            points[i] = results.rounds[i % results.ROUNDS][i / results.ROUNDS];
        return points;
    }

    __forceinline__ Points convolve(Points points) const {
        points = transform(points, Passes::twiddles());
        const Point* const spectrum = static_cast<const Point*>(frame.geometry.spectrum);
        UNROLL for (int i = 0; i < COUNT; ++i)
            points[i] = swapped(points[i] * spectrum[threadIdx.x + i * THREADS]);
        // `blockIdx.y` is 0. If the compiler knew, it would keep the first transform's twiddles for
        // this one, and run out of registers.
        return transform(points, Passes::twiddles() + blockIdx.y);
    }

    template <bool IN_PLACE, int LANES, typename Epilogue>
    __forceinline__ void store(const Epilogue& epilogue, const Points& points) const {
        if constexpr (IN_PLACE) {
            if (frame.is_inside()) return frame.store_all(epilogue, points);
        }
        __syncthreads();
        UNROLL for (int i = 0; i < COUNT; ++i)
            team().at(threadIdx.x, i * THREADS) = points[i];
        __syncthreads();
        frame.template store<LANES>(epilogue, frame.first, frame.end(),
                                    [](int k) { return team().at(k); });
    }

    // Leaves each warp's greatest magnitude in `peaks`.
    __forceinline__ static void note_peak(const Points& points, Peak<Real>* peaks) {
        Peak<Real> peak;
        UNROLL for (int i = 0; i < COUNT; ++i)
            peak.add(points[i]);
        peak.share();
        if (threadIdx.x % WARP == 0) peaks[threadIdx.x / WARP] = peak;
    }

    __forceinline__ static Real greatest(const Peak<Real>* peaks) {
        Peak<Real> peak;
        UNROLL for (int warp = 0; warp < THREADS / WARP; ++warp)
            peak.bits = max(peak.bits, peaks[warp].bits);
        return peak.value();
    }

    // A bit for each result that is weak, from the first frame's to the second's.
    __forceinline__ u64 weak_results(const Guard<Real, Sample, Result>& guard,
                                     const Points& points) const {
        u64 weak = 0;
        UNROLL for (int bit = 0; bit < TOGETHER * COUNT; ++bit)
            weak |= u64(guard.is_weak(frame.result(points[bit % COUNT], bit / COUNT))) << bit;
        const int dropped = (frame.geometry.overlap + THREADS - 1 - int(threadIdx.x)) / THREADS;
        const u64 overlap = (1ull << dropped) - 1;
        return weak & ~(overlap | overlap << (TOGETHER - 1) * COUNT);
    }

    // Probes the `weak` results. The tile is free by now, and takes the sizes of the samples.
    template <int LANES, typename Prologue>
    __forceinline__ void probe(const Guard<Real, Sample, Result>& guard, const Prologue& prologue,
                               u64 weak) const {
        const Signal<Sample, Prologue> signal{frame.geometry, prologue, frame.channel};
        Real* const sizes = reinterpret_cast<Real*>(shared_memory);
        const Index oldest = frame.time(0, 0);
        const int count = frame.end() - oldest;
        NO_UNROLL for (int k = threadIdx.x; k < count; k += LANES * THREADS) {
            Lanes<Index, LANES> times;
            UNROLL for (int lane = 0; lane < LANES; ++lane)
                times[lane] = oldest + min(k + lane * THREADS, count - 1);
            const auto found = sizes_of(signal.anywhere(times, frame.is_inside()));
            UNROLL for (int lane = 0; lane < LANES; ++lane) {
                if (k + lane * THREADS < count) sizes[k + lane * THREADS] = found[lane];
            }
        }
        const Probes<Real> probes(frame.geometry);
        __syncthreads();
        NO_UNROLL for (; weak != 0; weak &= weak - 1) {
            const u32 bit = __ffsll(weak) - 1;
            const Index time = frame.time(Index(threadIdx.x + bit % COUNT * THREADS), bit / COUNT);
            if (time >= frame.geometry.undecimated_len) continue;
            guard.template probe<PROBES>(probes, time, [&](const Lanes<Index, PROBES>& times) {
                Lanes<Real, PROBES> found;
                UNROLL for (int lane = 0; lane < PROBES; ++lane)
                    found[lane] = sizes[times[lane] - oldest];
                return found;
            });
        }
    }
};

template <typename Passes, typename Sample, typename Result, bool IS_GUARDED, bool LOADS_IN_PLACE,
          bool STORES_IN_PLACE, int PROLOGUE_LANES, int EPILOGUE_LANES, typename Prologue,
          typename Epilogue>
__forceinline__ void overlap_save(const Geometry& geometry, const Prologue& prologue,
                                  const Epilogue& epilogue) {
    using Real = typename Passes::Real;
    using Work = Block<Passes, Sample, Result>;
    const Work block{{geometry, Index(blockIdx.x)}};
    auto points = block.template load<LOADS_IN_PLACE, (PROLOGUE_LANES + 1) / 2>(prologue);
    if constexpr (!IS_GUARDED) {
        block.template store<STORES_IN_PLACE, EPILOGUE_LANES>(epilogue, block.convolve(points));
    } else {
        // They lie after the tile.
        auto* const peaks = reinterpret_cast<Peak<Real>*>(Work::team().end());
        Work::note_peak(points, peaks);
        points = block.convolve(points);
        Work::note_peak(points, peaks + THREADS / WARP);
        __syncthreads();
        const Guard<Real, Sample, Result> guard(block.frame, Work::greatest(peaks),
                                                Work::greatest(peaks + THREADS / WARP));
        guard.begin(block.frame.first, block.frame.end());
        const u64 weak = block.weak_results(guard, points);
        block.template store<STORES_IN_PLACE, EPILOGUE_LANES>(epilogue, points);
        if (__syncthreads_or(weak != 0))
            block.template probe<PROLOGUE_LANES>(guard, prologue, weak);
    }
}

template <typename Passes, typename Sample, typename Result, bool IS_GUARDED, bool LOADS_IN_PLACE,
          bool STORES_IN_PLACE, int PROLOGUE_LANES, int EPILOGUE_LANES, typename Prologue,
          typename Epilogue>
__forceinline__ void overlap_save_review(const Geometry& geometry, const Prologue& prologue,
                                         const Epilogue&) {
    using Real = typename Passes::Real;
    review<Real, Sample, PROLOGUE_LANES>(geometry, prologue,
                                         reinterpret_cast<Real*>(shared_memory));
}

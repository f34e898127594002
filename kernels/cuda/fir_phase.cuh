// A short FIR filter as a phase of a kernel. It sums in the order of `fir.cuh`, which explains the
// terms, but its sizes are constants, so a thread takes all the slices of its outputs.
//
// The block's *stretches* of signal lie end to end in *rows* of DECIMATION samples, each after the
// LEAD rows that its first output needs. A round computes an output for each of ROUND rows, and
// drops those that straddle two stretches. In shared memory each polyphase branch has a *plane*.
#pragma once
#include "arithmetic.cuh"
#include "local.cuh"

// What a phase needs besides its stages.
struct PhaseGeometry {
    // Of a filter, as in `fir.cuh` and `history.cuh`.
    const void *taps, *history;
    void* next_history;
    Index len, first_sample, signal_len;
    // Of a kernel that is cut into segments: the rows in a tile, and what a segment adds to its own.
    Index rows, halo[2];
};

template <typename Sample, typename Tap, typename Sum, int TAPS, int DECIMATION, int SLICES,
          int WINDOW, int ROUND, int PLANE, int OUTPUTS, typename Stretches>
struct FirPhase {
    static constexpr int CHUNK = 16 / sizeof(Sample), BRANCHES = TAPS < DECIMATION ? TAPS : DECIMATION;
    static constexpr int DEPTH = (TAPS + DECIMATION - 1) / DECIMATION;
    static constexpr int LEAD = (DEPTH + CHUNK - 2) / CHUNK * CHUNK, PITCH = LEAD + OUTPUTS;
    static constexpr int SETS = sizeof(Sum) == 4 && DECIMATION == 1 ? 2 : 1;

    struct Memory {
        union alignas(16) {
            Sample planes[DECIMATION][PLANE];
            Sum sums[ROUND];
        };
        alignas(16) Tap taps[BRANCHES][(DEPTH + 3) / 4 * 4];
    };

    const PhaseGeometry& geometry;
    Stretches stretches;
    Memory& memory;

    struct Place {
        int stretch, row;
    };

    static Place place_of(u32 row) {
        return Stretches::MOST == 1 ? Place{0, int(row)} : Place{int(row / PITCH), int(row % PITCH)};
    }

    // That of a stretch's first output.
    Index first_time() const {
        return geometry.first_sample + stretches.first_output() * DECIMATION;
    }

    // `time` is negative.
    Sample remembered(int stretch, Index time) const {
        if (geometry.history == nullptr || time < 1 - TAPS) return {};
        const Index end = (stretches.channel(stretch) + 1) * (TAPS - 1);
        return static_cast<const Sample*>(geometry.history)[end + time];
    }

    // Returns whether this thread's share is finite.
    __forceinline__ bool load_taps() const {
        bool are_finite = true;
        NO_UNROLL for (u32 k = threadIdx.x; k < TAPS; k += THREADS) {
            const Tap tap = static_cast<const Tap*>(geometry.taps)[k];
            memory.taps[k % DECIMATION][k / DECIMATION] = tap;
            are_finite &= has_finite_parts(tap);
        }
        return are_finite;
    }

    // Rows that are in no sum repeat a sample that is, since a local may hold no others.
    template <typename AnySpan, typename Prologue>
    __forceinline__ void load_samples(const Prologue& prologue, int first_row) const {
        constexpr int RUNS = AnySpan::LANES, COUNT = (ROUND + LEAD) * DECIMATION;
        constexpr int LAST_FIRST = (COUNT - 1) / (RUNS * THREADS) * (RUNS * THREADS);
        // Whether a run may lie before a stretch's first output.
        const auto may_lead = [](int run) {
            return Stretches::MOST > 1 || run * THREADS < (LEAD + 1) * DECIMATION;
        };
        const Index origin = first_time() - (LEAD + 1) * DECIMATION + 1;
        const Index oldest = max(first_time() + 1 - TAPS, Index(0));
        const Index newest = first_time() + (stretches.outputs() - 1) * DECIMATION;
        NO_UNROLL for (u32 first = threadIdx.x; first < COUNT; first += RUNS * THREADS) {
            AnySpan span;
            int stretch[RUNS];
            Index times[RUNS];
            UNROLL for (int run = 0; run < RUNS; ++run) {
                const u32 element = first_row * DECIMATION + first + run * THREADS;
                const int own = place_of(element / DECIMATION).stretch;
                stretch[run] = Stretches::MOST == 1 ? 0 : min(own, stretches.count() - 1);
                times[run] = origin + int(element - own * (PITCH * DECIMATION));
                const Index time = may_lead(run) ? max(times[run], oldest) : times[run];
                stretches.place_sample(span, run, stretch[run], min(time, newest));
                span.lengths[run] = 1;
            }
            auto samples = prologue(span);
            UNROLL for (int run = 0; run < RUNS; ++run) {
                if (LAST_FIRST + (run + 1) * THREADS > COUNT && first + run * THREADS >= COUNT) break;
                Sample& sample = samples[run].result0;
                if (may_lead(run) && times[run] < 0) sample = remembered(stretch[run], times[run]);
                // In this form, the runs' addresses mostly differ by constants.
                const u32 column = first % DECIMATION + run * THREADS % DECIMATION;
                const u32 row = first / DECIMATION + run * THREADS / DECIMATION + column / DECIMATION;
                memory.planes[column % DECIMATION][row] = sample;
            }
        }
    }

    __forceinline__ void slide(Sum (&sums)[SETS][WINDOW], int branch) const {
        using Samples = Chunk<Sample, CHUNK>;
        const auto* const chunks = reinterpret_cast<const Samples*>(
            &memory.planes[DECIMATION - 1 - branch][threadIdx.x * WINDOW]);
        Samples window[(LEAD + WINDOW) / CHUNK];
        UNROLL for (int i = LEAD / CHUNK; i < (LEAD + WINDOW) / CHUNK; ++i)
            window[i] = chunks[i];
        UNROLL for (int k = 0; k < DEPTH; ++k) {
            // The later branches may be one tap short.
            if (k == DEPTH - 1 && k * DECIMATION + branch >= TAPS) break;
            if (k > 0 && (k - 1) % CHUNK == 0) window[(LEAD - k) / CHUNK] = chunks[(LEAD - k) / CHUNK];
            const Tap tap = memory.taps[branch][k];
            UNROLL for (int i = 0; i < WINDOW; ++i) {
                const int row = LEAD + i - k;
                sums[k % SETS][i] = multiply_add(tap, window[row / CHUNK][row % CHUNK], sums[k % SETS][i]);
            }
        }
    }

    __forceinline__ Lanes<Sum, WINDOW> sum() const {
        Lanes<Sum, WINDOW> totals;
        NO_UNROLL for (int slice = 0; slice < SLICES; ++slice) {
            Sum sums[SETS][WINDOW] = {};
            NO_UNROLL for (int branch = slice; branch < BRANCHES; branch += SLICES) {
                slide(sums, branch);
                if (SLICES == BRANCHES) break;
            }
            UNROLL for (int i = 0; i < WINDOW; ++i) {
                if constexpr (SETS == 2) sums[0][i] = sums[0][i] + sums[1][i];
                totals[i] = slice == 0 ? sums[0][i] : totals[i] + sums[0][i];
            }
        }
        return totals;
    }

    // Like `sum`, but slow, and it leaves out the zeros beyond a convolution's ends.
    __forceinline__ Lanes<Sum, WINDOW> sum_within(int first_row) const {
        Lanes<Sum, WINDOW> totals = {};
        NO_UNROLL for (int k = 0; k < TAPS; ++k) {
            UNROLL for (int i = 0; i < WINDOW; ++i) {
                const int row = threadIdx.x * WINDOW + i;
                const Index time = first_time() + place_of(first_row + row).row - k;
                if (time < 0 || time >= geometry.signal_len) continue;
                totals[i] = multiply_add(memory.taps[0][k], memory.planes[0][LEAD + row - k], totals[i]);
            }
        }
        return totals;
    }

    // Stores this thread's sums from `first` on, while it has one for every run. Returns the next.
    template <typename AnySpan, typename Epilogue>
    __forceinline__ int store_outputs(const Epilogue& epilogue, int first_row, int first,
                                      int count) const {
        constexpr int RUNS = AnySpan::LANES;
        NO_UNROLL for (; first + (RUNS - 1) * THREADS < count; first += RUNS * THREADS) {
            AnySpan span;
            Lanes<typename Epilogue::Given, RUNS> given = {};
            UNROLL for (int run = 0; run < RUNS; ++run) {
                const auto [stretch, row] = place_of(first_row + first + run * THREADS);
                if (Stretches::MOST > 1 && row >= OUTPUTS) continue;
                stretches.place_output(span, run, stretch, row);
                span.lengths[run] = 1;
                given[run].primitive0 = memory.sums[first + run * THREADS];
            }
            epilogue(span, given);
        }
        return first;
    }

    template <typename AnySpan, typename Prologue>
    __forceinline__ void save_history(const Prologue& prologue) const {
        constexpr int KEPT = TAPS > 1 ? TAPS - 1 : 1;
        NO_UNROLL for (int i = threadIdx.x; i < stretches.count() * KEPT; i += THREADS) {
            const int stretch = i / KEPT;
            const Index time = geometry.len - KEPT + i % KEPT;
            Sample& target =
                static_cast<Sample*>(geometry.next_history)[stretches.channel(stretch) * KEPT + i % KEPT];
            if (time < 0) {
                target = remembered(stretch, time);
            } else {
                AnySpan span;
                stretches.place_sample(span, 0, stretch, time);
                span.lengths[0] = 1;
                target = prologue(span)[0].result0;
            }
        }
    }
};

// A tile has CHANNELS of LEN samples and OUTPUTS results. In a segment only OUTPUTS matters, and is the
// most in a step. The host reserves BYTES.
template <int OFFSET, typename Sample, typename Tap, typename Sum, int TAPS, int DECIMATION,
          int SLICES, int WINDOW, int ROUND, int PLANE, int CHANNELS, int LEN, int OUTPUTS,
          int BYTES, int PROLOGUE_RUNS, int EPILOGUE_RUNS, typename AnyTiles, typename Prologue,
          typename Epilogue>
__forceinline__ void fir_phase(const AnyTiles& tiles, const Prologue& prologue,
                               const Epilogue& epilogue) {
    using Stretches = typename AnyTiles::template Stretches<CHANNELS, LEN, OUTPUTS>;
    using Phase = FirPhase<Sample, Tap, Sum, TAPS, DECIMATION, SLICES, WINDOW, ROUND, PLANE, OUTPUTS,
                           Stretches>;
    using Samples = typename AnyTiles::template Span<Span<1, PROLOGUE_RUNS>, CHANNELS * LEN, 1>;
    using OneSample = typename AnyTiles::template Span<Span<1, 1>, CHANNELS * LEN, 1>;
    using Outputs = typename AnyTiles::template Span<Span<1, EPILOGUE_RUNS>, CHANNELS * OUTPUTS, 1>;
    using OneOutput = typename AnyTiles::template Span<Span<1, 1>, CHANNELS * OUTPUTS, 1>;
    static_assert(sizeof(typename Phase::Memory) <= BYTES);

    if (tiles.is_empty()) return;
    const Phase filter{tiles.phase, {tiles}, Local<typename Phase::Memory, OFFSET>()[0]};
    const Stretches& stretches = filter.stretches;
    if (tiles.phase.next_history != nullptr && stretches.finish()) {
        filter.template save_history<OneSample>(prologue);
    }
    const bool is_share_finite = filter.load_taps();
    const int rows = (stretches.count() - 1) * Phase::PITCH + stretches.outputs();
    NO_UNROLL for (int first = 0; first < rows; first += ROUND) {
        if (first > 0) __syncthreads();
        filter.template load_samples<Samples>(prologue, first);
        const bool are_finite = __syncthreads_and(is_share_finite);
        const int count = min(rows - first, ROUND);
        const bool works = threadIdx.x * WINDOW < count;
        Lanes<Sum, WINDOW> sums;
        if (works) {
            const bool meets_zeros = DECIMATION == 1 && tiles.phase.signal_len > 0;
            sums = meets_zeros && !are_finite ? filter.sum_within(first) : filter.sum();
        }
        __syncthreads();
        if (works) {
            constexpr int CHUNK = 16 / sizeof(Sum);
            using Chunks = Lanes<Chunk<Sum, CHUNK>, WINDOW / CHUNK>;
            reinterpret_cast<Chunks*>(filter.memory.sums)[threadIdx.x] = bit_cast<Chunks>(sums);
        }
        __syncthreads();
        const int rest = filter.template store_outputs<Outputs>(epilogue, first, threadIdx.x, count);
        if (EPILOGUE_RUNS > 1) filter.template store_outputs<OneOutput>(epilogue, first, rest, count);
    }
}

// A polyphase resampler over many channels, which reads and writes a history.
//
// A block takes a segment of one channel's outputs, or several short channels. In each *round* it
// loads the samples under ROUND_TAPS taps into a tile, and adds their products to a tile of sums.
//
// Outputs that are `spacing` apart use the same branch, so a team computes COPIES of them for each
// read of its taps. The team's SLICES threads take the taps in turn, which coalesces their reads,
// and then add up their sums. The order of summation therefore depends only on the depth.
#pragma once
#include "arithmetic.cuh"
#include "divisor.cuh"
#include "history.cuh"
#include "span.cuh"

struct alignas(16) ResampleGeometry {
    History history;
    const void* branches;
    u64 phase;
    Index channels, len, outputs, down, depth, full_branches, block_channels;
    Index advance;     // The samples in `spacing` outputs.
    Index sums_start;  // In bytes, after the samples.
    Divisor up, spacing, segments;
    Divisor teams, tile_len, segment_len;  // Per channel of a block.
};

constexpr int ROUND_TAPS = 512;

template <typename Real>
inline Real trade(Real x, int distance) {
    return __shfl_xor_sync(~0u, x, distance);
}

template <typename Real>
inline Complex<Real> trade(Complex<Real> x, int distance) {
    return {trade(x.re, distance), trade(x.im, distance)};
}

// ADVANCE is the geometry's, unless it is 0. Knowing it, the compiler sees which samples the copies
// have in common, and reads them once.
template <typename Sample, typename Tap, typename Sum, int SLICES, int COPIES, int ADVANCE,
          typename AnyBlock>
struct Resampler {
    const ResampleGeometry& geometry;
    AnyBlock block;
    Index first_channel, first_output;
    // The newest sample of the first output, and its branch.
    Index first_time, first_branch;

    // The sums of a thread's copies `first..first + count`.
    template <int MAX_COUNT>
    struct Share {
        Lanes<Sum, MAX_COUNT> sums;
        int first, count;
    };

    Sample* samples() const { return block.template memory<Sample>(); }

    Sum* sums() const {
        return reinterpret_cast<Sum*>(block.template memory<u8>() + geometry.sums_start);
    }

    int channels() const { return min(geometry.block_channels, geometry.channels - first_channel); }

    template <int RUNS, typename Prologue>
    __forceinline__ void load_samples(const Prologue& prologue, Index start) const {
        const int count = channels() * geometry.tile_len.value;
        NO_UNROLL for (int first = threadIdx.x; first < count; first += RUNS * THREADS) {
            Span<1, RUNS> span;
            UNROLL for (int run = 0; run < RUNS; ++run) {
                const int i = min(first + run * THREADS, count - 1);
                const auto [channel, offset] = geometry.tile_len.divide(i);
                const Index time = max(Index(0), min(start + offset, geometry.len - 1));
                span.set(run, (first_channel + channel) * geometry.len + time);
            }
            const auto results = prologue(span);
            UNROLL for (int run = 0; run < RUNS; ++run) {
                const int i = first + run * THREADS;
                if (i < count) samples()[i] = results[run].result0;
            }
        }
    }

    // Each thread overwrites elements that it loaded itself, so no barrier is needed.
    void load_history(Index start) const {
        if (start >= 0) return;
        const int count = channels() == 1 ? min(-start, geometry.tile_len.value)
                                          : channels() * geometry.tile_len.value;
        NO_UNROLL for (int i = threadIdx.x; i < count; i += THREADS) {
            const auto [channel, offset] = geometry.tile_len.divide(i);
            const Index problem = first_channel + channel, time = start + offset;
            if (time >= 0 || !block.has(problem)) continue;
            samples()[i] = geometry.history.at<Sample>(block.in_batch(problem), time);
        }
    }

    // Looks at the samples that this thread has loaded.
    bool are_finite() const {
        bool all = true;
        NO_UNROLL for (int i = threadIdx.x; i < channels() * geometry.tile_len.value;
                       i += THREADS) {
            all &= has_finite_parts(samples()[i]);
        }
        return all;
    }

    // Takes BATCH of a thread's taps at a time while it has that many, and then smaller batches.
    template <int BATCH>
    __forceinline__ void add_products(Lanes<Sum, COPIES>& sums, const Tap* taps,
                                      const Sample* window, int count) const {
        const int advance = ADVANCE == 0 ? geometry.advance : ADVANCE;
        NO_UNROLL for (; count >= BATCH; count -= BATCH) {
            UNROLL for (int k = 0; k < BATCH * SLICES; k += SLICES) {
                const Tap tap = taps[k];
                UNROLL for (int copy = 0; copy < COPIES; ++copy)
                    sums[copy] = multiply_add(tap, window[k + copy * advance], sums[copy]);
            }
            taps += BATCH * SLICES;
            window += BATCH * SLICES;
        }
        if constexpr (BATCH > 1) add_products<BATCH / 2>(sums, taps, window, count);
    }

    // Adds up a team's sums. At each step a thread gives half of its copies to its partner.
    template <int DISTANCE, int MAX_COUNT>
    __forceinline__ static auto gather(const Share<MAX_COUNT>& share) {
        if constexpr (DISTANCE == SLICES) {
            return share;
        } else {
            constexpr int HALF = (MAX_COUNT + 1) / 2;
            const bool is_upper = threadIdx.x & DISTANCE;
            Share<HALF> half;
            half.first = share.first + (is_upper ? HALF : 0);
            half.count = is_upper ? share.count - HALF : min(share.count, HALF);
            UNROLL for (int i = 0; i < HALF; ++i) {
                const Sum lower = share.sums[i], upper = share.sums[min(HALF + i, MAX_COUNT - 1)];
                const Sum kept = is_upper ? upper : lower, given = is_upper ? lower : upper;
                half.sums[i] = kept + trade(given, DISTANCE);
            }
            return gather<2 * DISTANCE>(half);
        }
    }

    // The SKIPS_ZEROS variant is slow. It leaves out the padding zero at the start of short
    // branches.
    template <bool SKIPS_ZEROS>
    __forceinline__ void add_round(Index first_tap) const {
        const int slice = threadIdx.x % SLICES, teams = channels() * geometry.teams.value;
        const int depth = min(Index(ROUND_TAPS), geometry.depth - first_tap);
        const int spacing = geometry.spacing.value;
        // Shuffles need whole warps, so spare teams repeat the last team's work.
        const int busy_threads = (teams * SLICES + WARP - 1) / WARP * WARP;
        NO_UNROLL for (u32 thread = threadIdx.x; thread < busy_threads; thread += THREADS) {
            const int team = thread / SLICES;
            const auto [channel, team_in_channel] = geometry.teams.divide(min(team, teams - 1));
            const auto [group, slot] = geometry.spacing.divide(team_in_channel);
            const int output = group * COPIES * spacing + slot;
            const auto [delay, branch] = geometry.up.divide(first_branch + output * geometry.down);
            const Tap* taps = static_cast<const Tap*>(geometry.branches) + branch * geometry.depth;
            const Sample* window = samples() + int(channel * geometry.tile_len.value + delay);

            Share<COPIES> own = {{}, 0, team < teams ? COPIES : 0};
            const bool skips = SKIPS_ZEROS && slice == 0 && branch >= geometry.full_branches;
            const int start = skips ? SLICES : slice;
            const int count = u32(depth - start + SLICES - 1) / SLICES;
            add_products<SKIPS_ZEROS ? 1 : 8>(own.sums, taps + first_tap + start, window + start,
                                              count);
            const auto share = gather<1>(own);

            Sum* target = sums() + int(channel * geometry.segment_len.value) + output;
            UNROLL for (int i = 0; i < (COPIES + SLICES - 1) / SLICES; ++i) {
                if (i >= share.count) break;
                Sum& sum = target[(share.first + i) * spacing];
                sum = first_tap == 0 ? share.sums[i] : sum + share.sums[i];
            }
        }
    }

    template <int RUNS, typename Epilogue>
    __forceinline__ void store_outputs(const Epilogue& epilogue) const {
        const int count = channels() * geometry.segment_len.value;
        NO_UNROLL for (int first = threadIdx.x; first < count; first += RUNS * THREADS) {
            Span<1, RUNS> span;
            Lanes<typename Epilogue::Given, RUNS> given = {};
            UNROLL for (int run = 0; run < RUNS; ++run) {
                const int i = first + run * THREADS;
                const auto [channel, offset] = geometry.segment_len.divide(i);
                if (i >= count || first_output + offset >= geometry.outputs) continue;
                span.set(run, (first_channel + channel) * geometry.outputs + first_output + offset);
                given[run].primitive0 = sums()[i];
            }
            epilogue(span, given);
        }
    }
};

template <typename Sample, typename Tap, typename Sum, int SLICES, int COPIES, int ADVANCE,
          int PROLOGUE_RUNS, int EPILOGUE_RUNS, typename Prologue, typename Epilogue,
          typename AnyBlock = WholeBatch>
__forceinline__ void resample(const ResampleGeometry& geometry, const Prologue& prologue,
                              const Epilogue& epilogue, AnyBlock block = {}) {
    const History& history = geometry.history;
    if (block.number() >= history.first_block) return history.keep<Sample>(prologue, block);
    const auto [band, segment] = geometry.segments.divide(block.number());
    const Index first_output = segment * geometry.segment_len.value;
    // This need not fit an index, but distances from it within a block do.
    const u64 upsampled = geometry.phase + u64(first_output) * geometry.down;
    const u64 up = geometry.up.value;
    const Resampler<Sample, Tap, Sum, SLICES, COPIES, ADVANCE, AnyBlock> own = {
        geometry, block, band * geometry.block_channels, first_output, Index(upsampled / up),
        Index(upsampled % up)};
    NO_UNROLL for (Index tap = 0; tap < geometry.depth; tap += ROUND_TAPS) {
        const Index start = own.first_time + 1 - geometry.depth + tap;
        own.template load_samples<PROLOGUE_RUNS>(prologue, start);
        own.load_history(start);
        const bool has_zeros = tap == 0 && geometry.full_branches < geometry.up.value;
        if (__syncthreads_or(has_zeros && !own.are_finite())) {
            own.template add_round<true>(tap);
        } else {
            own.template add_round<false>(tap);
        }
        __syncthreads();
    }
    own.template store_outputs<EPILOGUE_RUNS>(epilogue);
}

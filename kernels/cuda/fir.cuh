// A decimating FIR filter over many channels, which reads and writes a history.
//
// Tap `q * decimation + p` belongs to polyphase branch, or *phase*, `p`. Within one phase the
// filter does not decimate. So a thread keeps a window of samples in registers, slides it past one
// phase's taps, and computes WINDOW consecutive outputs with two reads of shared memory per tap. A
// team of `slices` threads divides the phases of those outputs, and adds its sums at the end. The
// order of summation therefore depends only on the tap count and the decimation.
//
// A block takes a segment of one channel, or several short channels. It works in *rounds*, each
// with `slices` phases and up to `depth` taps of each. With one channel and all the phases, its
// tile of samples is CONTIGUOUS in the input, which saves most of the index arithmetic.
#pragma once
#include "arithmetic.cuh"
#include "divisor.cuh"
#include "history.cuh"
#include "span.cuh"

struct alignas(16) Geometry {
    History history;
    const void* taps;
    // After overlap-save, a bit for each 32 outputs before decimation that must be summed again, in
    // `doubt_words` for each channel. Otherwise null.
    const u32* doubts;
    Index doubt_words;
    Index signal_len;  // If not 0, all the samples but the first so many are zeros.
    Index channels, len, outputs, tap_count, decimation, first_sample;
    Index phases, taps_per_phase, depth, block_channels;
    Divisor slices, segments;
    Divisor teams, rows, segment_len;  // Per channel of a block.
};

// The most taps in a round, which also bounds the samples that a tile needs before its first
// output.
constexpr int ROUND_TAPS = 512;

// Shared memory moves in chunks of CHUNK elements, which is 1 for a filter that decimates. A window
// is an odd number of chunks, which spreads a warp's windows over the banks.
template <typename Sample, typename Tap, typename Sum, int WINDOW, int CHUNK, bool DECIMATES,
          bool CONTIGUOUS>
struct Filter {
    // With separate sums for even and odd taps, each sum meets samples from only one bank of
    // registers, so the compiler can keep it in the other. Wider sums have no room for this.
    static constexpr int SETS = CHUNK == 4 ? 2 : 1;

    const Geometry& geometry;
    Index first_channel, first_output;

    // The taps `first_tap..first_tap + depth` of each phase from `first_phase` on.
    struct Round {
        Index first_phase, first_tap;
        int depth;

        // The rows of the tile up to and including the one under the first output.
        int lead() const { return (depth + CHUNK - 1) / CHUNK * CHUNK; }
    };

    // The sample that an element of the tile holds. Before the block, `time` is negative.
    struct Position {
        bool is_needed;
        Index channel, time;
    };

    int slices() const { return DECIMATES ? geometry.slices.value : 1; }
    Index decimation() const { return DECIMATES ? geometry.decimation : 1; }
    int block_channels() const { return CONTIGUOUS ? 1 : geometry.block_channels; }

    Division by_slice(int n) const {
        return DECIMATES ? geometry.slices.divide(n) : Division{n, 0};
    }

    static Division by_channel(const Divisor& per_channel, int n) {
        return CONTIGUOUS ? Division{0, n} : per_channel.divide(n);
    }

    // The tile is [block_channels, rows, slices], with slices reversed so that time runs forwards.
    int tile_len() const { return block_channels() * geometry.rows.value * slices(); }

    // Row 0 of the tile is this many decimated samples into the block.
    Index top_output(const Round& round) const {
        return first_output - (round.first_tap + round.lead() - 1);
    }

    Position position_of(int element, const Round& round) const {
        if constexpr (CONTIGUOUS) {
            const Index start = geometry.first_sample + (top_output(round) - 1) * decimation() + 1;
            return {true, first_channel, min(start + element, geometry.len - 1)};
        }
        const auto [line, column] = by_slice(element);
        const auto [channel, row] = by_channel(geometry.rows, line);
        const Index output = top_output(round) + row;
        const Index phase = round.first_phase + slices() - 1 - column;
        const bool is_needed = output < geometry.outputs && phase < geometry.phases &&
                               first_channel + channel < geometry.channels;
        const Index time = geometry.first_sample + (is_needed ? output : 0) * decimation() - phase;
        return {is_needed, first_channel + channel, time};
    }

    template <int RUNS, typename Prologue>
    __forceinline__ void load_samples(Sample* tile, const Prologue& prologue,
                                      const Round& round) const {
        NO_UNROLL for (int i = threadIdx.x; i < tile_len(); i += RUNS * THREADS) {
            Span<1, RUNS> span;
            UNROLL for (int run = 0; run < RUNS; ++run) {
                const auto [is_needed, channel, time] = position_of(i + run * THREADS, round);
                if (is_needed) span.set(run, channel * geometry.len + max(time, Index(0)));
            }
            const auto samples = prologue(span);
            UNROLL for (int run = 0; run < RUNS; ++run) {
                if (i + run * THREADS < tile_len()) tile[i + run * THREADS] = samples[run].result0;
            }
        }
    }

    // Overwrites the samples from before the block, which are in each channel's first rows.
    void load_history(Sample* tile, const Round& round) const {
        if (top_output(round) > 0) return;
        __syncthreads();
        const int per_channel = min(1 - top_output(round), geometry.rows.value) * slices();
        NO_UNROLL for (int i = threadIdx.x; i < block_channels() * per_channel; i += THREADS) {
            const int skipped = geometry.rows.value * slices() - per_channel;
            const int element = CONTIGUOUS ? i : i + i / per_channel * skipped;
            const auto [is_needed, channel, time] = position_of(element, round);
            if (is_needed && time < 0) tile[element] = geometry.history.at<Sample>(channel, time);
        }
    }

    // The round's taps, as [depth, slices]. Returns whether this thread's share is finite.
    bool load_taps(Tap* taps, const Round& round) const {
        bool are_finite = true;
        NO_UNROLL for (int i = threadIdx.x; i < round.depth * slices(); i += THREADS) {
            const auto [row, slice] = by_slice(i);
            const Index tap = (round.first_tap + row) * decimation() + round.first_phase + slice;
            if (tap >= geometry.tap_count) continue;
            taps[i] = static_cast<const Tap*>(geometry.taps)[tap];
            are_finite &= has_finite_parts(taps[i]);
        }
        return are_finite;
    }

    template <typename T>
    Chunk<T, CHUNK> chunk_at(const T* elements, int chunk) const {
        return *reinterpret_cast<const Chunk<T, CHUNK>*>(elements + chunk * CHUNK * slices());
    }

    // Adds `count` taps to each sum. `samples` is one row past the first tap's sample for sum 0.
    __forceinline__ void slide(Sum (&sums)[SETS][WINDOW], const Sample* samples, const Tap* taps,
                               int count) const {
        // The window lies in a ring with one spare chunk, so no register is ever moved.
        constexpr int TURNS = WINDOW / CHUNK + 1, RING = TURNS * CHUNK;
        Chunk<Sample, CHUNK> ring[TURNS];
        const auto fill = [&] {
            UNROLL for (int i = 0; i < TURNS - 1; ++i)
                ring[i] = chunk_at(samples, i);
        };
        const auto step = [&](int turn, int tap_count) {
            ring[TURNS - 1 - turn] = chunk_at(samples, -1 - turn);
            const auto chunk = chunk_at(taps, turn);
            UNROLL for (int k = 0; k < CHUNK && k < tap_count; ++k) {
                UNROLL for (int i = 0; i < WINDOW; ++i) {
                    const int slot = (RING + i - turn * CHUNK - k - 1) % RING;
                    Sum& sum = sums[k % SETS][i];
                    sum = multiply_add(chunk[k], ring[slot / CHUNK][slot % CHUNK], sum);
                }
            }
        };

        fill();
        NO_UNROLL for (bool is_more = true; is_more;) {
            UNROLL for (int turn = 0; turn < TURNS; ++turn) {
                is_more = count >= (turn + 1) * CHUNK;
                if (!is_more) break;
                step(turn, CHUNK);
            }
            if (is_more) {
                count -= RING;
                samples -= RING * slices();
                taps += RING * slices();
            }
        }
        // Padding the taps with zeros would let a NaN reach outputs that it has no part in.
        if (const int rest = count % CHUNK) {
            samples -= count - rest;
            taps += count - rest;
            fill();
            step(0, rest);
        }
    }

    // Like `slide`, but slow, and it leaves out the zeros beyond a convolution's ends. The first
    // tap's sample for sum 0 is at `time`.
    __forceinline__ void slide_within(Sum (&sums)[WINDOW], const Sample* samples, const Tap* taps,
                                      int count, Index time) const {
        NO_UNROLL for (int k = 0; k < count; ++k) {
            UNROLL for (int i = 0; i < WINDOW; ++i) {
                if (time + i - k < 0 || time + i - k >= geometry.signal_len) continue;
                sums[i] = multiply_add(taps[k], samples[i - k - 1], sums[i]);
            }
        }
    }

    // Adds up each team's sums, which are laid out as [slices, pitch], and passes them to the
    // epilogue in order.
    template <int RUNS, typename Epilogue>
    __forceinline__ void store_outputs(const Sum* sums, int pitch, const Epilogue& epilogue) const {
        const int segment_len = min(geometry.segment_len.value, geometry.outputs - first_output);
        const int channels = min(Index(block_channels()), geometry.channels - first_channel);
        const int count = CONTIGUOUS ? segment_len : channels * geometry.segment_len.value;
        NO_UNROLL for (int first = threadIdx.x; first < count; first += RUNS * THREADS) {
            Span<1, RUNS> span;
            Lanes<typename Epilogue::Given, RUNS> given = {};
            UNROLL for (int run = 0; run < RUNS; ++run) {
                const int i = first + run * THREADS;
                const auto [channel, offset] = by_channel(geometry.segment_len, i);
                if (i < count && offset < segment_len) {
                    const Index row_start = (first_channel + channel) * geometry.outputs;
                    span.set(run, row_start + first_output + offset);
                    given[run].primitive0 = sums[i];
                    NO_UNROLL for (int slice = 1; slice < slices(); ++slice) {
                        given[run].primitive0 = given[run].primitive0 + sums[slice * pitch + i];
                    }
                }
            }
            epilogue(span, given);
        }
    }

    // The last output of each channel, before decimation.
    Index last_time() const {
        return (min(first_output + geometry.segment_len.value, geometry.outputs) - 1) *
               decimation();
    }

    __forceinline__ bool has_doubts() const {
        const Index first = first_output * decimation() / 32, count = last_time() / 32 + 1 - first;
        const Index channels = min(Index(block_channels()), geometry.channels - first_channel);
        u32 found = 0;
        NO_UNROLL for (Index i = threadIdx.x; i < channels * count; i += THREADS) {
            const Index channel = CONTIGUOUS ? 0 : i / count, bit = first + i - channel * count;
            const u32* const words =
                geometry.doubts + (first_channel + channel) * geometry.doubt_words;
            found |= words[bit / 32] >> bit % 32 & 1;
        }
        return __syncthreads_or(found);
    }

    template <int PROLOGUE_RUNS, int EPILOGUE_RUNS, typename Prologue, typename Epilogue>
    __forceinline__ void filter(const Prologue& prologue, const Epilogue& epilogue) const {
        alignas(16) __shared__ Tap taps[ROUND_TAPS];
        __shared__ union alignas(16) {
            Sample samples[THREADS * WINDOW + ROUND_TAPS];
            Sum sums[THREADS * WINDOW + WARP];
        } tile;

        const auto [team, slice] = by_slice(threadIdx.x);
        const auto [channel, team_in_channel] = by_channel(geometry.teams, team);
        const bool works = team < block_channels() * geometry.teams.value;
        const int first_row = channel * geometry.rows.value + team_in_channel * WINDOW;

        // The rounds whose taps meet only zeros are skipped.
        Index first_tap = 0, end_tap = geometry.taps_per_phase;
        if (!DECIMATES && geometry.signal_len > 0) {
            const Index too_late = geometry.first_sample + first_output + 1 - geometry.signal_len;
            first_tap = max(too_late, Index(0)) / ROUND_TAPS * ROUND_TAPS;
            end_tap = min(end_tap, geometry.first_sample + last_time() + 1);
        }

        Sum sums[SETS][WINDOW] = {};
        for (Index phase = 0; phase < (DECIMATES ? geometry.phases : 1); phase += slices()) {
            for (Index tap = first_tap; tap < end_tap; tap += geometry.depth) {
                const int depth = min(geometry.depth, geometry.taps_per_phase - tap);
                const Round round = {phase, tap, depth};
                load_samples<PROLOGUE_RUNS>(tile.samples, prologue, round);
                load_history(tile.samples, round);
                const bool are_finite = __syncthreads_and(load_taps(taps, round));
                if (works && (!DECIMATES || phase + slice < geometry.phases)) {
                    // The later phases may be one tap short.
                    const Index last = (tap + depth - 1) * decimation() + phase + slice;
                    const int count = depth - (DECIMATES && last >= geometry.tap_count);
                    const int start = (first_row + round.lead() + 1) * slices() - 1 - slice;
                    if (DECIMATES || are_finite || geometry.signal_len == 0) {
                        slide(sums, tile.samples + start, taps + slice, count);
                    } else {
                        const Index first = first_output + team_in_channel * WINDOW;
                        slide_within(sums[0], tile.samples + start, taps, count,
                                     geometry.first_sample + first - tap);
                    }
                }
                __syncthreads();
            }
        }

        const int pitch = block_channels() * geometry.segment_len.value | 1;
        if (works) {
            Sum* target = tile.sums + slice * pitch + team * WINDOW;
            UNROLL for (int i = 0; i < WINDOW; i += CHUNK) {
                Chunk<Sum, CHUNK> chunk;
                UNROLL for (int k = 0; k < CHUNK; ++k) {
                    chunk[k] = sums[0][i + k];
                    if constexpr (SETS == 2) chunk[k] = chunk[k] + sums[1][i + k];
                }
                *reinterpret_cast<Chunk<Sum, CHUNK>*>(target + i) = chunk;
            }
        }
        __syncthreads();
        store_outputs<EPILOGUE_RUNS>(tile.sums, pitch, epilogue);
    }
};

template <typename Sample, typename Tap, typename Sum, int WINDOW, int CHUNK, bool DECIMATES,
          bool CONTIGUOUS, int PROLOGUE_RUNS, int EPILOGUE_RUNS, typename Prologue,
          typename Epilogue>
__forceinline__ void fir(const Geometry& geometry, const Prologue& prologue,
                         const Epilogue& epilogue) {
    using Block = Filter<Sample, Tap, Sum, WINDOW, CHUNK, DECIMATES, CONTIGUOUS>;
    if (blockIdx.x >= geometry.history.first_block) return geometry.history.keep<Sample>(prologue);
    const auto [band, segment] = geometry.segments.divide(blockIdx.x);
    const Block block = {geometry, band * geometry.block_channels,
                         segment * geometry.segment_len.value};
    if (geometry.doubts != nullptr && !block.has_doubts()) return;
    block.template filter<PROLOGUE_RUNS, EPILOGUE_RUNS>(prologue, epilogue);
}

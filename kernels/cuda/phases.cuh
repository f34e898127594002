// The phases of a kernel, each of which works on the tiles that its block holds. The first
// template argument of each is where its own part of shared memory starts, in bytes.
//
// `AnyTiles` is the `Tiles` of `tiled.cuh`, or the `StepRows` of `segmented.cuh`.
#pragma once
#include "batch_phase.cuh"
#include "fft_block.cuh"
#include "fir_phase.cuh"
#include "fold_runs.cuh"
#include "local.cuh"

// An elementwise phase, with LEN flat indices to a tile.
template <int OFFSET, int LEN, int WIDTH, int RUNS, typename AnyTiles, typename Epilogue>
__forceinline__ void map_phase(const AnyTiles& tiles, const Epilogue& epilogue) {
    const int end = tiles.in_use() * LEN;
    NO_UNROLL for (int first = threadIdx.x * WIDTH; first < end; first += RUNS * THREADS * WIDTH) {
        typename AnyTiles::template Span<Span<WIDTH, RUNS>, LEN, WIDTH> span;
        UNROLL for (int run = 0; run < RUNS; ++run) {
            const int position = first + run * THREADS * WIDTH;
            if (position >= end) continue;
            const int slot = tiles.template slot_of<LEN>(position);
            tiles.template place<LEN>(span, run, slot, position - slot * LEN);
            span.lengths[run] = LEN % WIDTH == 0 ? WIDTH : min(end - position, WIDTH);
        }
        epilogue(span);
    }
}

// As `fft_block.cuh` describes, for tiles of [OUTER, len, INNER].
template <typename AnyTiles, int OUTER, int INNER, int TILE_OFFSET, int PHASE>
struct TileLines {
    static constexpr int OFFSET = TILE_OFFSET, PER_TILE = OUTER * INNER;
    // The blocks of a cluster each take an equal run of a tile's lines.
    static constexpr int PER_BLOCK = PER_TILE / CLUSTER;
    template <typename Base, int LEN, int VECTOR>
    using Span = typename AnyTiles::template Span<Base, PER_TILE * LEN, VECTOR>;

    const AnyTiles& tiles;

    bool has(int line) const { return u32(line) < tiles.in_use() * PER_BLOCK; }
    Index spacing() const { return INNER; }

    template <int LEN>
    Index start(int line) const {
        return tiles.tile_in(slot_in_use(line)) * (PER_TILE * LEN) + within<LEN>(line);
    }

    template <int LEN, typename AnySpan>
    __forceinline__ void place(AnySpan& span, int lane, int line, int k) const {
        const int element = within<LEN>(line) + k * INNER;
        tiles.template place<PER_TILE * LEN>(span, lane, slot_in_use(line), element);
    }

    // The points may go where other blocks are still reading a local.
    void begin() const {
        if (CLUSTER > 1 && PHASE > 0) synchronize_phases();
    }

    // The epilogue may store a local where other threads are still reading points.
    void finish() const { PHASE + 1 < PHASES ? synchronize_phases() : __syncthreads(); }

    int zero(int number) const { return blockIdx.y * (int(tiles.first) + 3 * PHASE + number); }

   private:
    static int slot_of(int line) { return AnyTiles::template slot_of<PER_TILE>(line); }
    int slot_in_use(int line) const { return min(slot_of(line), tiles.in_use() - 1); }

    template <int LEN>
    static int within(u32 line) {
        line += blockIdx.x % CLUSTER * PER_BLOCK;
        return line % PER_TILE / INNER * (LEN * INNER) + line % INNER;
    }
};

// The last arguments are those of `fft`.
template <int OFFSET, int PHASE, int OUTER, int INNER, typename Passes, int LINES, int PITCH,
          bool STRIDED, Course COURSE, auto... ARGUMENTS, typename AnyTiles, typename... Stages>
__forceinline__ void fft_phase(const AnyTiles& tiles, const Stages&... stages) {
    using Lines = TileLines<AnyTiles, OUTER, INNER, OFFSET, PHASE>;
    if (tiles.is_empty()) return;
    const Block<Passes, LINES, PITCH, STRIDED, COURSE, Lines> block{{tiles}};
    block.template transform<ARGUMENTS...>(stages...);
}

// Reduces tiles of [OUTER, LEN, INNER] in the order of `reduce.cuh`, with teams that fit a warp.
template <int OFFSET, int OUTER, int LEN, int INNER, int WIDTH, int RUNS, int TEAM, int PARTS,
          int PART_LEN, typename Folds, int FOLD_BYTES, typename AnyTiles, typename Prologue, typename Epilogue>
__forceinline__ void reduce_phase(const AnyTiles& tiles, const Prologue& prologue,
                                  const Epilogue& epilogue) {
    static_assert(sizeof(Folds) <= FOLD_BYTES);
    constexpr int OUTPUTS = OUTER * INNER;
    const int member = threadIdx.x % TEAM, outputs = tiles.in_use() * OUTPUTS;
    const Local<Folds, OFFSET> partials;

    // A team takes each of `count` jobs, whose members `fill` their folds and whose leader calls
    // `finish`. Whole warps go round, for the sake of the shuffles.
    const auto in_teams = [&](int count, const auto& fill, const auto& finish) {
        NO_UNROLL for (int first = threadIdx.x / WARP * (WARP / TEAM); first < count;
                       first += THREADS / TEAM) {
            const int job = first + threadIdx.x % WARP / TEAM;
            Folds folds;
            if (job < count) fill(job, folds);
            NO_UNROLL for (int apart = TEAM / 2; apart > 0; apart /= 2)
                merge_across(folds, [&](u32 word) { return __shfl_xor_sync(~0u, word, apart); });
            if (job < count && member == 0) finish(job, folds);
        }
    };
    const auto add_part = [&](u32 job, Folds& folds) {
        const int slot = tiles.template slot_of<OUTPUTS * PARTS>(job);
        const u32 output = job / PARTS % OUTPUTS;
        const int origin = output / INNER * (LEN * INNER) + output % INNER;
        const int begin = job % PARTS * PART_LEN, end = min(begin + PART_LEN, LEN);
        constexpr bool HAS_WHOLE_RUNS = LEN % WIDTH == 0;
        constexpr int VECTOR = HAS_WHOLE_RUNS ? WIDTH : 1;
        const typename AnyTiles::template Span<Span<WIDTH, RUNS>, OUTPUTS * LEN, VECTOR> blank = {};
        fold_runs<false>(
            folds, prologue, begin + member * WIDTH, end, TEAM * WIDTH, blank,
            [&](auto& span, int run, int index, int available) {
                tiles.template place<OUTPUTS * LEN>(span, run, slot, origin + index * INNER);
                span.lengths[run] = HAS_WHOLE_RUNS ? WIDTH : min(available, WIDTH);
            });
    };
    const auto store = [&](int output, const Folds& folds) {
        const int slot = tiles.template slot_of<OUTPUTS>(output);
        typename AnyTiles::template Span<Span<1, 1>, OUTPUTS, 1> span;
        tiles.template place<OUTPUTS>(span, 0, slot, output - slot * OUTPUTS);
        span.lengths[0] = 1;
        epilogue(span, {{folds.template results<typename Epilogue::Given>()}});
    };

    if constexpr (PARTS == 1) {
        in_teams(outputs, add_part, store);
    } else {
        in_teams(outputs * PARTS, add_part, [&](int job, const Folds& folds) { partials[job] = folds; });
        __syncthreads();
        const auto merge_parts = [&](int output, Folds& folds) {
            NO_UNROLL for (int part = member; part < PARTS; part += TEAM)
                folds.merge(partials[output * PARTS + part]);
        };
        in_teams(outputs, merge_parts, store);
    }
}

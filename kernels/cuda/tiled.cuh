// A kernel of several phases. A block takes SLOTS tiles through them at once, or the blocks of a
// CLUSTER share one.
//
// `Phases` is generated. Its `run` calls a function of `phases.cuh` for each, with barriers between them.
#pragma once
#include "divisor.cuh"
#include "phases.cuh"

struct alignas(16) Geometry {
    PhaseGeometry phases[PHASES];
    Index tiles;
    // The rest is for a fold, as in `reduce.cuh`.
    void* partials;
    Index outputs, len, part_len;
    Divisor team, parts;
    Divisor abreast;  // The tiles in a row.
};

// Slot `s` holds tile `first + s * step`, and the first `count` of the SLOTS are in use. Only a fold
// takes tiles that LIE_APART.
template <int SLOTS, bool LIE_APART>
struct Tiles {
    template <typename Base, int LEN, int VECTOR>
    using Span = TileSpan<Base, LEN, VECTOR>;

    const PhaseGeometry& phase;
    Index first, step;
    int count;

    // They are the same for every phase.
    template <int PHASE, int>
    Tiles of_phase() const {
        return {(&phase)[PHASE], first, step, count};
    }

    bool is_empty() const { return false; }
    int in_use() const { return SLOTS == 1 ? 1 : count; }
    Index tile_in(int slot) const { return first + (LIE_APART ? slot * step : slot); }

    // Points a run at element `k` of a slot, in a stage with LEN flat indices to a tile.
    template <int LEN, typename AnySpan>
    __forceinline__ void place(AnySpan& span, int run, int slot, int k) const {
        span.starts[run] = tile_in(slot) * LEN + k;
        span.positions[run] = slot * LEN + k;
        span.shifts[run] = slot - tile_in(slot);
    }

    // The slot of the element at `position`, where each has LEN.
    template <u32 LEN>
    static int slot_of(u32 position) {
        return SLOTS == 1 ? 0 : position / LEN;
    }

    // For a filter, each tile has CHANNELS of LEN samples and OUTPUTS results.
    template <int CHANNELS, int LEN, int OUTPUTS>
    struct Stretches {
        static constexpr int MOST = SLOTS * CHANNELS;
        const Tiles& tiles;

        int count() const { return tiles.in_use() * CHANNELS; }
        Index channel(u32 k) const { return tiles.tile_in(k / CHANNELS) * CHANNELS + k % CHANNELS; }
        Index first_output() const { return 0; }
        int outputs() const { return OUTPUTS; }
        bool finish() const { return true; }

        template <typename AnySpan>
        __forceinline__ void place_sample(AnySpan& span, int run, u32 k, Index time) const {
            tiles.template place<CHANNELS * LEN>(span, run, k / CHANNELS, k % CHANNELS * LEN + time);
        }

        template <typename AnySpan>
        __forceinline__ void place_output(AnySpan& span, int run, u32 k, int output) const {
            tiles.template place<CHANNELS * OUTPUTS>(span, run, k / CHANNELS, k % CHANNELS * OUTPUTS + output);
        }
    };
};

template <int SLOTS, typename Phases, typename... Stages>
__forceinline__ void tiled(const Geometry& geometry, const Stages&... stages) {
    const Index first = Index(blockIdx.x / CLUSTER) * SLOTS;
    const int count = min(geometry.tiles - first, Index(SLOTS));
    Phases::run(Tiles<SLOTS, false>{geometry.phases[0], first, 1, count}, stages...);
}

// Also folds the tiles, each of which has COLUMNS of a row in the last two stages' reduction. A block
// stands for one member of that reduction's teams in one part: it adds the same rows in the same
// order, but to every column of its tiles. Unless that IS_ALL, `reduce_folded` then merges the blocks' folds.
template <int SLOTS, typename Phases, int COLUMNS, bool IS_ALL, typename Folds, typename... Stages>
__forceinline__ void tiled_fold(const Geometry& geometry, const Stages&... stages) {
    constexpr int ROUNDS = (COLUMNS + THREADS - 1) / THREADS;
    const auto column = [](int round) { return int(threadIdx.x) + round * THREADS; };
    const auto has = [&](int round) {
        return (round + 1) * THREADS <= COLUMNS || column(round) < COLUMNS;
    };
    const Index step = geometry.team.value;
    const auto [team, member] = geometry.team.divide(blockIdx.x);
    const auto [band, part] = geometry.parts.divide(team);
    const auto [outer, across] = geometry.abreast.divide(band);
    const Index abreast = geometry.abreast.value;
    const Index end = min((part + 1) * geometry.part_len, geometry.len);

    Folds folds[ROUNDS];
    NO_UNROLL for (Index row = part * geometry.part_len + member; row < end; row += SLOTS * step) {
        const Index left = geometry.team.divide(end - row + step - 1).quotient;
        const int count = min(left, Index(SLOTS));
        const Index first = (outer * geometry.len + row) * abreast + across;
        const Tiles<SLOTS, true> tiles{geometry.phases[0], first, step * abreast, count};
        Phases::run(tiles, stages...);
        __syncthreads();
        NO_UNROLL for (int slot = 0; slot < tiles.in_use(); ++slot) {
            TileSpan<Span<1, ROUNDS>, COLUMNS, 1> span;
            UNROLL for (int round = 0; round < ROUNDS; ++round) {
                tiles.template place<COLUMNS>(span, round, slot, has(round) ? column(round) : 0);
                span.lengths[round] = has(round);
            }
            const auto elements = from_last<1>(stages...)(span);
            UNROLL for (int round = 0; round < ROUNDS; ++round)
                folds[round].add(elements[round], row + slot * step);
        }
        __syncthreads();
    }

    const Index row = geometry.parts.value + part * step + member;
    UNROLL for (int round = 0; round < ROUNDS; ++round) {
        const Index output = band * COLUMNS + column(round);
        if (!has(round)) continue;
        if constexpr (IS_ALL) {
            store_folds(from_last<0>(stages...), output, folds[round]);
        } else {
            static_cast<Folds*>(geometry.partials)[row * geometry.outputs + output] = folds[round];
        }
    }
}

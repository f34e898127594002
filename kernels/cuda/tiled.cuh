// A kernel of several phases. A block takes SLOTS tiles through them at once.
//
// `Phases` is generated. Its `run` calls a function of `phases.cuh` for each, with a barrier after it.
#pragma once
#include "divisor.cuh"
#include "phases.cuh"

struct alignas(16) Geometry {
    Index tiles;
    // The rest is for a fold, as in `reduce.cuh`.
    void* partials;
    Index outputs, len, part_len;
    Divisor team, parts;
};

template <int SLOTS, typename Phases, typename... Stages>
__forceinline__ void tiled(const Geometry& geometry, const Stages&... stages) {
    const Index first = Index(blockIdx.x) * SLOTS;
    const int count = min(geometry.tiles - first, Index(SLOTS));
    Phases::run(Tiles<SLOTS, false>{first, 1, count}, stages...);
}

// Also folds the tiles, each of which is a row of COLUMNS in the last two stages' reduction. A block
// stands for one member of that reduction's teams in one part: it adds the same rows in the same
// order, but to every column. Unless that IS_ALL, `reduce_folded` then merges the blocks' folds.
template <int SLOTS, typename Phases, int COLUMNS, bool IS_ALL, typename Folds, typename... Stages>
__forceinline__ void tiled_fold(const Geometry& geometry, const Stages&... stages) {
    constexpr int ROUNDS = (COLUMNS + THREADS - 1) / THREADS;
    const auto column = [](int round) { return int(threadIdx.x) + round * THREADS; };
    const auto has = [&](int round) {
        return (round + 1) * THREADS <= COLUMNS || column(round) < COLUMNS;
    };
    const Index step = geometry.team.value;
    const auto [team, member] = geometry.team.divide(blockIdx.x);
    const auto [outer, part] = geometry.parts.divide(team);
    const Index end = min((part + 1) * geometry.part_len, geometry.len);

    Folds folds[ROUNDS];
    NO_UNROLL for (Index row = part * geometry.part_len + member; row < end; row += SLOTS * step) {
        const Index left = geometry.team.divide(end - row + step - 1).quotient;
        const int count = min(left, Index(SLOTS));
        const Tiles<SLOTS, true> tiles{outer * geometry.len + row, step, count};
        Phases::run(tiles, stages...);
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
        const Index output = outer * COLUMNS + column(round);
        if (!has(round)) continue;
        if constexpr (IS_ALL) {
            store_folds(from_last<0>(stages...), output, folds[round]);
        } else {
            static_cast<Folds*>(geometry.partials)[row * geometry.outputs + output] = folds[round];
        }
    }
}

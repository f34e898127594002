// A kernel of several phases, whose tiles are too long for a block to hold.
//
// A block walks along one segment of a tile in steps, and in each step every phase takes its next
// rows. Each local is a circular buffer, so a halo is computed again only where a segment starts:
// there the block first takes the steps that warm it up.
#pragma once
#include "divisor.cuh"
#include "phases.cuh"

struct alignas(16) Geometry {
    PhaseGeometry phases[PHASES];
    Index steps, warm_up;
    Divisor segments;
};

// The rows that one phase has in one step. Each is a slot, as a tile is in `tiled.cuh`.
template <int SLOTS>
struct StepRows {
    template <typename Base, int, int VECTOR>
    using Span = CircularSpan<Base, VECTOR>;

    const PhaseGeometry& phase;
    Index tile, first_in_tile;
    int count;
    bool finishes;
    Index first = tile * phase.rows + first_in_tile;

    bool is_empty() const { return count == 0; }
    int in_use() const { return count; }
    Index tile_in(int slot) const { return first + slot; }

    template <int LEN, typename AnySpan>
    __forceinline__ void place(AnySpan& span, int run, int slot, int k) const {
        span.starts[run] = tile_in(slot) * LEN + k;
    }

    template <u32 LEN>
    static int slot_of(u32 position) {
        return SLOTS == 1 ? 0 : position / LEN;
    }

    // For a filter, the slots are outputs of one channel.
    template <int, int, int>
    struct Stretches {
        static constexpr int MOST = 1;
        const StepRows& rows;

        int count() const { return 1; }
        Index channel(int) const { return rows.tile; }
        Index first_output() const { return rows.first_in_tile; }
        int outputs() const { return rows.count; }
        bool finish() const { return rows.finishes; }

        template <typename AnySpan>
        __forceinline__ void place_sample(AnySpan& span, int run, int, Index time) const {
            span.starts[run] = rows.tile * rows.phase.len + time;
        }

        template <typename AnySpan>
        __forceinline__ void place_output(AnySpan& span, int run, int, int k) const {
            span.starts[run] = rows.first + k;
        }
    };
};

struct Step {
    const Geometry& geometry;
    Index tile, first_step, number;

    template <int PHASE, int SLOTS>
    __forceinline__ StepRows<SLOTS> of_phase() const {
        const PhaseGeometry& phase = geometry.phases[PHASE];
        const Index end = (number + 1) * SLOTS + phase.halo[1];
        const Index begin = max(max(end - SLOTS, first_step * SLOTS + phase.halo[0]), Index(0));
        // A step that warms a segment up is also one of the segment before.
        const bool is_own = number >= first_step || first_step == 0;
        const int count = max(min(end, phase.rows) - begin, Index(0));
        return {phase, tile, begin, count, is_own && end >= phase.rows};
    }
};

template <typename Phases, typename... Stages>
__forceinline__ void segmented(const Geometry& geometry, const Stages&... stages) {
    const auto [tile, segment] = geometry.segments.divide(blockIdx.x);
    const Index first = segment * geometry.steps;
    NO_UNROLL for (Index step = first - geometry.warm_up; step < first + geometry.steps; ++step) {
        Phases::run(Step{geometry, tile, first, step}, stages...);
        __syncthreads();
    }
}

// One or two FFTs along the middle axis of [outer, len, inner], each with a prologue, and then the
// epilogue.
//
// A block takes LINES consecutive lines of the `outer * inner`, with a team of threads for each.
// Adjacent threads are in the same team, unless the lines are STRIDED. Strided lines are adjacent
// in memory, either in every stage or only in a transposed store.
//
// If a stage's lane count is IN_PLACE, it runs on the points in the registers that hold them. That
// needs a copy of its program for each of a thread's points, and a team wide enough to fill memory
// sectors. Otherwise it runs as a loop over the tile in shared memory, that many lanes at a time.
#pragma once
#include "divisor.cuh"
#include "stockham.cuh"
#include "transform.cuh"

struct alignas(16) Geometry {
    Index lines;
    Divisor inner;
};

constexpr int IN_PLACE = 0;

extern __shared__ uint4 shared_memory[];

// Flat indices in one row of a stage. A layout then takes one division for them all.
template <int COUNT>
struct RowSpan : Span<1, COUNT> {
    using Base = Span<1, COUNT>;

    template <typename AccessLayout>
    Index offset_of(const AccessLayout& layout, int lane) const {
        return Base::offset_of(along_row(layout), lane);
    }

    template <typename T, typename AccessLayout>
    __forceinline__ Lanes<T, COUNT> load(const T* data, const AccessLayout& layout) const {
        return Base::load(data, along_row(layout));
    }

    template <typename T, typename AccessLayout>
    __forceinline__ void store(T* data, const AccessLayout& layout,
                               const Lanes<T, COUNT>& values) const {
        Base::store(data, along_row(layout), values);
    }

   private:
    struct Row {
        static constexpr bool HAS_RUNS = false;
        Index first, origin, step;

        Index operator()(Index flat) const { return origin + (flat - first) * step; }
    };

    template <typename AccessLayout>
    __forceinline__ Row along_row(const AccessLayout& layout) const {
        return {this->starts[0], layout(this->starts[0]), layout.step()};
    }
};

// PITCH is the room for each line in the tile. If lines are IN_ROWS, none crosses the end of a row
// of any stage.
template <typename Passes, int LINES, int PITCH, bool STRIDED, bool IN_ROWS>
struct Block {
    static constexpr int LEN = Passes::LEN, TEAM = THREADS / LINES;
    using Team = Stockham<Passes, TEAM, STRIDED ? LINES : 1>;
    using Point = typename Team::Point;
    using First = typename Team::First;
    using Last = typename Team::Last;

    const Geometry& geometry;

    static int own_line() {
        return LINES == 1 ? 0 : STRIDED ? threadIdx.x % LINES : threadIdx.x / TEAM;
    }
    static int member() {
        return LINES == 1 ? threadIdx.x : STRIDED ? threadIdx.x / LINES : threadIdx.x % TEAM;
    }

    static Team team(int line = own_line()) {
        return {reinterpret_cast<Point*>(shared_memory) + line * (STRIDED ? 1 : PITCH), member()};
    }

    bool has(int line) const {
        return LINES == 1 || Index(blockIdx.x) * LINES + line < geometry.lines;
    }

    // The flat index of element `k` in a stage with lines of `len`. Lines past the end repeat the
    // last, so that only stores need a branch.
    Index flat_index(int line, int k, int len) const {
        const Index number = has(line) ? Index(blockIdx.x) * LINES + line : geometry.lines - 1;
        if constexpr (!STRIDED) return number * len + k;
        const auto [outer, across] = geometry.inner.divide(number);
        return (outer * len + k) * geometry.inner.value + across;
    }

    // Runs a stage on the results of the transform BEFORE it, and returns the input of the
    // transform AFTER it.
    template <Transform BEFORE, Transform AFTER, int LANES, typename Stage>
    __forceinline__ First run(const Stage& stage, Last results = {}) const {
        using Ends = Junction<typename Passes::Real, BEFORE, AFTER>;
        First points = {};
        if constexpr (LANES != IN_PLACE) {
            if constexpr (Ends::READS) {
                team().put(results);
                __syncthreads();
            }
            run_on_tile<Ends, LANES>(stage);
            if constexpr (Ends::WRITES) points = team().template take<0>();
        } else if constexpr (!Ends::READS) {
            run_in_place<Ends>(stage, points);
        } else {
            run_in_place<Ends>(stage, results);
            if constexpr (Ends::WRITES) points = exchange(results);
        }
        return points;
    }

   private:
    template <int COUNT>
    static auto line_span() {
        if constexpr (IN_ROWS) {
            return RowSpan<COUNT>();
        } else {
            return Span<1, COUNT>();
        }
    }

    template <typename Ends, typename Stage, typename Fragment>
    __forceinline__ void run_in_place(const Stage& stage, Fragment& fragment) const {
        static_assert(!Ends::MIRRORS);
        constexpr int STAGE_LEN = Ends::stage_len(LEN);
        constexpr int LEGS = (STAGE_LEN + Fragment::BUTTERFLIES - 1) / Fragment::BUTTERFLIES;
        UNROLL for (int round = 0; round < Fragment::ROUNDS; ++round) {
            const bool is_mine = has(own_line()) && Fragment::has(member(), round);
            auto span = line_span<LEGS>();
            Lanes<typename Stage::Given, LEGS> given;
            UNROLL for (int leg = 0; leg < LEGS; ++leg) {
                const int k = Fragment::butterfly(member(), round) + leg * Fragment::BUTTERFLIES;
                const bool exists = (leg + 1) * Fragment::BUTTERFLIES <= STAGE_LEN || k < STAGE_LEN;
                span.starts[leg] = flat_index(own_line(), exists ? k : 0, STAGE_LEN);
                span.lengths[leg] = is_mine && exists;
                given[leg] = Ends::template given<typename Stage::Given>(
                    fragment.rounds[round][leg], k, LEN);
            }
            const auto results = stage(span, given);
            UNROLL for (int leg = 0; leg < LEGS; ++leg) {
                const int k = Fragment::butterfly(member(), round) + leg * Fragment::BUTTERFLIES;
                fragment.rounds[round][leg] = Ends::point(results[leg], k, LEN);
            }
        }
    }

    template <typename Ends, int LANES, typename Stage>
    __forceinline__ void run_on_tile(const Stage& stage) const {
        constexpr u32 STAGE_LEN = Ends::stage_len(LEN), COUNT = LINES * STAGE_LEN;
        NO_UNROLL for (u32 start = threadIdx.x; start < COUNT; start += LANES * THREADS) {
            Span<1, LANES> span;
            Lanes<typename Stage::Given, LANES> given = {};
            int lines[LANES], ks[LANES];
            UNROLL for (int lane = 0; lane < LANES; ++lane) {
                const bool exists = start + lane * THREADS < COUNT;
                const u32 element = exists ? start + lane * THREADS : start;
                const int line = lines[lane] = STRIDED ? own_line() : element / STAGE_LEN;
                const int k = ks[lane] = STRIDED ? element / LINES : element % STAGE_LEN;
                span.starts[lane] = flat_index(line, k, STAGE_LEN);
                span.lengths[lane] = exists && has(line);
                if constexpr (Ends::READS) {
                    given[lane] =
                        Ends::template given<typename Stage::Given>(team(line).at(k), k, LEN);
                }
            }
            const auto results = stage(span, given);
            UNROLL for (int lane = 0; lane < LANES; ++lane) {
                if (!Ends::WRITES || start + lane * THREADS >= COUNT) continue;
                const int line = lines[lane], k = ks[lane];
                const Point point = team(line).at(k) = Ends::point(results[lane], k, LEN);
                if (Ends::MIRRORS && !is_real_bin(k, LEN)) {
                    team(line).at(LEN - k) = Ends::mirrored(point);
                }
            }
        }
    }

    // Redistributes points between threads, from the first FFT's output layout to the second's
    // input layout. Often each thread already has the right points.
    __forceinline__ static First exchange(const Last& results) {
        if constexpr (First::RADIX == Last::RADIX ||
                      (First::BUTTERFLIES % TEAM == 0 && Last::BUTTERFLIES % TEAM == 0)) {
            First points;
            UNROLL for (int i = 0; i < First::ROUNDS * First::RADIX; ++i) {
                points.rounds[i % First::ROUNDS][i / First::ROUNDS] =
                    results.rounds[i % Last::ROUNDS][i / Last::ROUNDS];
            }
            return points;
        } else {
            team().put(results);
            return team().template take<0>();
        }
    }
};

template <typename Passes, int LINES, int PITCH, bool STRIDED, bool IN_ROWS, Transform KIND,
          int PROLOGUE_LANES, int EPILOGUE_LANES, typename Prologue, typename Epilogue>
__forceinline__ void fft(const Geometry& geometry, const Prologue& prologue,
                         const Epilogue& epilogue) {
    const Block<Passes, LINES, PITCH, STRIDED, IN_ROWS> block{geometry};
    const auto points = block.template run<Transform::None, KIND, PROLOGUE_LANES>(prologue);
    const auto results = block.team().transform(points, Passes::twiddles());
    block.template run<KIND, Transform::None, EPILOGUE_LANES>(epilogue, results);
}

template <typename Passes, int LINES, int PITCH, bool STRIDED, bool IN_ROWS, Transform FIRST,
          Transform SECOND, int PROLOGUE_LANES, int SECOND_PROLOGUE_LANES, int EPILOGUE_LANES,
          typename Prologue, typename SecondPrologue, typename Epilogue>
__forceinline__ void fft_chain(const Geometry& geometry, const Prologue& prologue,
                               const SecondPrologue& second_prologue, const Epilogue& epilogue) {
    const Block<Passes, LINES, PITCH, STRIDED, IN_ROWS> block{geometry};
    auto points = block.template run<Transform::None, FIRST, PROLOGUE_LANES>(prologue);
    auto results = block.team().transform(points, Passes::twiddles());
    points = block.template run<FIRST, SECOND, SECOND_PROLOGUE_LANES>(second_prologue, results);
    // `blockIdx.y` is 0. If the compiler knew, it would keep the first transform's twiddles for
    // this one, and run out of registers.
    results = block.team().transform(points, Passes::twiddles() + blockIdx.y);
    block.template run<SECOND, Transform::None, EPILOGUE_LANES>(epilogue, results);
}

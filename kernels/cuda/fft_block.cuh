// One or two FFTs of a block's lines, each with a prologue, and then the epilogue.
//
// A block has LINES lines, with a team of threads for each. Adjacent threads are in the same team,
// unless the lines are STRIDED: adjacent in memory, in some stage at least.
//
// If a stage's lane count is IN_PLACE, it runs on the points in the registers that hold them. That
// needs a copy of its program for each of a thread's points, and a team wide enough to fill memory
// sectors. Otherwise it runs as a loop over the tile in shared memory, that many lanes at a time.
// The bins of a real signal always pass through the tile, but IN_PLACE each team takes its own.
#pragma once
#include "line_span.cuh"
#include "stockham.cuh"
#include "transform.cuh"

constexpr int IN_PLACE = 0;

extern __shared__ uint4 shared_memory[];

// PITCH is the room for each line in the tile. `Lines` says which lines the block has:
//
// - `has(line)`, which is false past the end. Such a line repeats the last, so that only stores
//   need a branch.
// - `start<LEN>(line)` and `spacing()`, which give the flat indices in a stage with lines of LEN.
// - `place<LEN>(span, lane, line, k)`, which points a lane of its kind of `Span` at an element.
// - `OFFSET`, where the tile starts in shared memory.
// - `begin()` and `finish()`, called after the first prologue and before the epilogue.
// - `zero(number)`, which the compiler cannot tell is 0. If it could, it would keep the twiddles of
//   one transform for the next, and run out of registers.
template <typename Passes, int LINES, int PITCH, bool STRIDED, Course COURSE, typename Lines>
struct Block {
    static constexpr int LEN = Passes::LEN, TEAM = THREADS / LINES;
    using Real = typename Passes::Real;
    using Team = Stockham<Passes, TEAM, STRIDED ? LINES : 1>;
    using Point = typename Team::Point;
    using First = typename Team::First;
    using Last = typename Team::Last;

    Lines lines;

    template <Transform KIND, int PROLOGUE_LANES, int EPILOGUE_LANES, typename Prologue,
              typename Epilogue>
    __forceinline__ void transform(const Prologue& prologue, const Epilogue& epilogue) const {
        const auto points = run<Transform::None, KIND, PROLOGUE_LANES>(prologue, 0);
        lines.begin();
        const auto results = team().transform(points, twiddles(0));
        lines.finish();
        run<KIND, Transform::None, EPILOGUE_LANES>(epilogue, 1, results);
    }

    template <Transform FIRST, Transform SECOND, int PROLOGUE_LANES, int MIDDLE_LANES,
              int EPILOGUE_LANES, typename Prologue, typename Middle, typename Epilogue>
    __forceinline__ void transform(const Prologue& prologue, const Middle& middle,
                                   const Epilogue& epilogue) const {
        auto points = run<Transform::None, FIRST, PROLOGUE_LANES>(prologue, 0);
        lines.begin();
        auto results = team().transform(points, twiddles(0));
        points = run<FIRST, SECOND, MIDDLE_LANES>(middle, 1, results);
        results = team().transform(points, twiddles(1));
        lines.finish();
        run<SECOND, Transform::None, EPILOGUE_LANES>(epilogue, 2, results);
    }

   private:
    // An element of one of the block's lines.
    struct Place {
        int line, k;
        bool exists;
    };

    static int own_line() {
        return LINES == 1 ? 0 : STRIDED ? threadIdx.x % LINES : threadIdx.x / TEAM;
    }
    static int member() {
        return LINES == 1 ? threadIdx.x : STRIDED ? threadIdx.x / LINES : threadIdx.x % TEAM;
    }

    static Team team(int line = own_line()) {
        auto* const tile = reinterpret_cast<Point*>(shared_memory + Lines::OFFSET / sizeof(uint4));
        return {tile + line * (STRIDED ? 1 : PITCH), member()};
    }

    const Point* twiddles(int number) const { return Passes::twiddles() + lines.zero(number); }

    // Runs a stage on the results of the transform BEFORE it, and returns the input of the
    // transform AFTER it.
    template <Transform BEFORE, Transform AFTER, int LANES, typename Stage>
    __forceinline__ First run(const Stage& stage, int number, Last results = {}) const {
        using Ends = Junction<Real, BEFORE, AFTER>;
        First points = {};
        if constexpr (Ends::HAS_BINS || LANES != IN_PLACE) {
            if constexpr (Ends::READS) {
                team().put(results);
                __syncthreads();
            }
            if constexpr (Ends::HAS_BINS) {
                run_on_bins<Ends, LANES>(stage, twiddles(number) + Team::TABLE_LEN);
            } else {
                run_on_tile<Ends, LANES>(stage);
            }
            if constexpr (Ends::WRITES) points = team().template take<0>();
        } else if constexpr (!Ends::READS) {
            run_in_place<Ends>(stage, points);
        } else {
            run_in_place<Ends>(stage, results);
            if constexpr (Ends::WRITES) points = exchange(results);
        }
        return points;
    }

    // The span of `places` in a stage with lines of STAGE_LEN. If they ARE_OWN, they are all on
    // this thread's line. WIDTH is the elements in a point.
    template <int STAGE_LEN, bool ARE_OWN, int WIDTH = 1, int COUNT>
    __forceinline__ auto span_of(const Place (&places)[COUNT]) const {
        const auto filled = [&](auto span) {
            UNROLL for (int lane = 0; lane < COUNT; ++lane) {
                const auto [line, k, exists] = places[lane];
                lines.template place<STAGE_LEN>(span, lane, line, k);
                span.lengths[lane] = exists && lines.has(line);
            }
            return span;
        };
        const auto on_own_line = [&](auto span) {
            span = filled(span);
            span.first = lines.template start<STAGE_LEN>(own_line());
            span.spacing = lines.spacing();
            UNROLL for (int lane = 0; lane < COUNT; ++lane)
                span.starts[lane] = places[lane].k;
            return span;
        };
        if constexpr (!ARE_OWN || COURSE == Course::Any) {
            return filled(typename Lines::template Span<::Span<1, COUNT>, STAGE_LEN, 1>());
        } else if constexpr (WIDTH == 2 && COURSE == Course::Row) {
            return on_own_line(typename Lines::template Span<PairSpan<COUNT>, STAGE_LEN, 2>());
        } else {
            return on_own_line(typename Lines::template Span<LineSpan<1, COUNT, COURSE>, STAGE_LEN, 1>());
        }
    }

    // Calls `visit` with the first COUNT elements of every line, LANES at a time in each thread.
    template <u32 COUNT, int LANES, typename Visit>
    __forceinline__ static void for_all_lines(const Visit& visit) {
        NO_UNROLL for (u32 start = threadIdx.x; start < LINES * COUNT; start += LANES * THREADS) {
            Place places[LANES];
            UNROLL for (int lane = 0; lane < LANES; ++lane) {
                const bool exists = start + lane * THREADS < LINES * COUNT;
                const u32 element = exists ? start + lane * THREADS : start;
                const int line = STRIDED ? own_line() : element / COUNT;
                places[lane] = {line, int(STRIDED ? element / LINES : element % COUNT), exists};
            }
            visit(places);
        }
    }

    template <typename Ends, typename Stage, typename Fragment>
    __forceinline__ void run_in_place(const Stage& stage, Fragment& fragment) const {
        constexpr int WIDTH = Ends::WIDTH, COUNT = WIDTH * Fragment::RADIX;
        UNROLL for (int round = 0; round < Fragment::ROUNDS; ++round) {
            auto& points = fragment.rounds[round];
            Place places[COUNT];
            Lanes<typename Stage::Given, COUNT> given;
            UNROLL for (int lane = 0; lane < COUNT; ++lane) {
                const int leg = lane / WIDTH;
                const int k = Fragment::butterfly(member(), round) + leg * Fragment::BUTTERFLIES;
                places[lane] = {own_line(), WIDTH * k + lane % WIDTH, Fragment::has(member(), round)};
                given[lane] =
                    Ends::template given<typename Stage::Given>(Ends::part(points[leg], lane), lane);
            }
            const auto results = stage(span_of<WIDTH * LEN, true, WIDTH>(places), given);
            if constexpr (Ends::WRITES) {
                UNROLL for (int lane = 0; lane < COUNT; ++lane)
                    Ends::part(points[lane / WIDTH], lane) = Ends::taken(results[lane]);
            }
        }
    }

    template <typename Ends, int LANES, typename Stage>
    __forceinline__ void run_on_tile(const Stage& stage) const {
        constexpr int STAGE_LEN = Ends::WIDTH * LEN;
        const auto part = [](Place place) -> auto& {
            return Ends::part(team(place.line).at(place.k / Ends::WIDTH), place.k);
        };
        for_all_lines<STAGE_LEN, LANES>([&](const Place(&places)[LANES]) {
            Lanes<typename Stage::Given, LANES> given = {};
            if constexpr (Ends::READS) {
                UNROLL for (int lane = 0; lane < LANES; ++lane) {
                    const Place place = places[lane];
                    given[lane] = Ends::template given<typename Stage::Given>(part(place), place.k);
                }
            }
            const auto results = stage(span_of<STAGE_LEN, false>(places), given);
            if constexpr (Ends::WRITES) {
                UNROLL for (int lane = 0; lane < LANES; ++lane) {
                    if (places[lane].exists) part(places[lane]) = Ends::taken(results[lane]);
                }
            }
        });
    }

    template <typename Ends, int LANES, typename Stage>
    __forceinline__ void run_on_bins(const Stage& stage, const Point* twiddles) const {
        constexpr int PAIRS = LEN / 2 + 1;
        if constexpr (LANES == IN_PLACE) {
            // Most warps of a large team can skip a last round that has only a few pairs.
            constexpr bool HAS_TAIL = Ends::READS && TEAM > WARP && PAIRS > TEAM && PAIRS % TEAM < WARP;
            constexpr int ROUNDS = HAS_TAIL ? PAIRS / TEAM : (PAIRS + TEAM - 1) / TEAM;
            Place lows[ROUNDS];
            UNROLL for (int round = 0; round < ROUNDS; ++round) {
                const int k = member() + round * TEAM;
                const bool exists = (round + 1) * TEAM <= PAIRS || k < PAIRS;
                lows[round] = {own_line(), exists ? k : PAIRS - 1, exists};
            }
            run_on_pairs<Ends, true>(stage, twiddles, lows);
            if constexpr (HAS_TAIL) {
                const Place tail[] = {{own_line(), member() + ROUNDS * TEAM, true}};
                if (tail[0].k < PAIRS) run_on_pairs<Ends, true>(stage, twiddles, tail);
            }
        } else {
            constexpr int COUNT = (LANES + 1) / 2;
            for_all_lines<PAIRS, COUNT>([&](const Place(&lows)[COUNT]) {
                run_on_pairs<Ends, false>(stage, twiddles, lows);
            });
        }
    }

    // Runs a stage on the bins at `lows` and on their mirror images. The last bin has the first
    // point, and the middle one is its own image.
    template <typename Ends, bool ARE_OWN, typename Stage, int COUNT>
    __forceinline__ void run_on_pairs(const Stage& stage, const Point* twiddles,
                                      const Place (&lows)[COUNT]) const {
        Place places[2 * COUNT];
        Lanes<typename Stage::Given, 2 * COUNT> given = {};
        UNROLL for (int pair = 0; pair < COUNT; ++pair) {
            const auto [line, k, exists] = places[2 * pair] = lows[pair];
            places[2 * pair + 1] = {line, LEN - k, exists && 2 * k != LEN};
            if constexpr (Ends::READS) {
                Mirrored<Real> points = {};
                if (exists) points = {team(line).at(k), team(line).at(k == 0 ? 0 : LEN - k)};
                const auto [low, high] = points.bins(twiddles[k], k == 0);
                given[2 * pair] = {low};
                given[2 * pair + 1] = {2 * k == LEN ? low : high};
            }
        }
        const auto results = stage(span_of<LEN + 1, ARE_OWN>(places), given);
        if constexpr (Ends::WRITES) {
            UNROLL for (int pair = 0; pair < COUNT; ++pair) {
                const auto [line, k, exists] = lows[pair];
                const Mirrored<Real> bins{results[2 * pair].result0, results[2 * pair + 1].result0};
                const auto [low, high] = bins.points(twiddles[k], k == 0);
                if (exists) team(line).at(k) = low;
                if (exists && k != 0 && 2 * k != LEN) team(line).at(LEN - k) = high;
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

// Stockham's forward FFT of one line, by a team of threads.
//
// The points are held in registers. In each pass a thread applies twiddles to the points of a few
// butterflies and transforms them. Between passes the team exchanges points through a tile of
// shared memory. The arithmetic depends only on the radices, and not on how the butterflies are
// assigned to threads.
#pragma once
#include "butterfly.cuh"

// `Passes` is generated. It has the type `Real`, the line's `LEN`, the `COUNT` of passes, each
// one's `radix`, and the table of `twiddles`. Points of a line are STEP apart in the tile.
template <typename Passes, int TEAM, int STEP>
struct Stockham {
    using Point = Complex<typename Passes::Real>;
    static constexpr int LEN = Passes::LEN;

    // The length of the transforms that the passes before `pass` have finished.
    static constexpr int finished_len(int pass) {
        return pass == 0 ? 1 : finished_len(pass - 1) * Passes::radix(pass - 1);
    }

    // The table has a row of twiddles for each pass but the first and each power of 2 below its
    // radix. A product of these few is nearly as accurate as a load, and cheaper.
    static constexpr int table_start(int pass) {
        int start = 0;
        for (int earlier = 1; earlier < pass; ++earlier) {
            for (int power = 1; power < Passes::radix(earlier); power *= 2) {
                start += finished_len(earlier);
            }
        }
        return start;
    }

    static constexpr int TABLE_LEN = table_start(Passes::COUNT);

    // So many points are left out of the tile after each period.
    struct Gaps {
        int period, width;
    };

    // A pass writes runs as long as the transforms that it starts from, and gaps spread those over
    // the banks. But a read that crosses a gap meets a bank twice. So where a team reads all the
    // banks at once, long runs have no gaps, and short ones as few as will do.
    static constexpr Gaps gaps(int pass) {
        constexpr int BANKS = 128 / sizeof(Point), FIRST = Passes::radix(0);
        const int run = finished_len(pass), group = finished_len(pass + 1);
        const bool reads_all_banks = STEP == 1 && TEAM >= BANKS;
        if (FIRST % 2 == 1 || (reads_all_banks && run >= BANKS)) return {1, 0};
        if (reads_all_banks && group >= FIRST * run && (group & (group - 1)) == 0) {
            return {group < BANKS ? BANKS : group, run};
        }
        return {FIRST, 1};
    }

    // A thread's register fragment: its points in one pass. Butterfly `b` reads the points
    // `b + leg * BUTTERFLIES`, and in the last pass it also writes those. Each round takes the
    // team's next TEAM butterflies.
    template <int PASS>
    struct Fragment {
        static constexpr int RADIX = Passes::radix(PASS), BUTTERFLIES = LEN / RADIX;
        static constexpr int ROUNDS = (BUTTERFLIES + TEAM - 1) / TEAM;

        Lanes<Point, RADIX> rounds[ROUNDS];

        static bool has(int member, int round) {
            return (round + 1) * TEAM <= BUTTERFLIES || member + round * TEAM < BUTTERFLIES;
        }

        // A thread with no butterfly repeats the last one, and does not store the result.
        static int butterfly(int member, int round) {
            return has(member, round) ? member + round * TEAM : BUTTERFLIES - 1;
        }
    };

    using First = Fragment<0>;
    using Last = Fragment<Passes::COUNT - 1>;

    Point* line;
    int member;

    // Past the tile of a line whose points are adjacent.
    Point* end() const { return line + LEN + (First::RADIX % 2 == 0 ? LEN / First::RADIX : 0); }

    // Point `start + distance`, as PASS writes them. A constant distance becomes part of the
    // instruction if it can.
    template <int PASS = Passes::COUNT - 1>
    Point& at(int start, int distance = 0) const {
        constexpr Gaps GAPS = gaps(PASS);
        const auto padded = [](u32 k) { return STEP * (k + k / GAPS.period * GAPS.width); };
        if (distance % GAPS.period == 0) return line[padded(start) + padded(distance)];
        return line[padded(start + distance)];
    }

    // Loads a fragment from the tile, once the whole block has written it.
    template <int PASS>
    __forceinline__ Fragment<PASS> take() const {
        constexpr int WRITER = (PASS == 0 ? Passes::COUNT : PASS) - 1;
        Fragment<PASS> fragment;
        __syncthreads();
        UNROLL for (int round = 0; round < fragment.ROUNDS; ++round) {
            UNROLL for (int leg = 0; leg < fragment.RADIX; ++leg) {
                fragment.rounds[round][leg] =
                    at<WRITER>(fragment.butterfly(member, round), leg * fragment.BUTTERFLIES);
            }
        }
        return fragment;
    }

    // Puts the results of a pass in the tile, once the whole block has read it.
    template <int PASS>
    __forceinline__ void put(const Fragment<PASS>& fragment) const {
        constexpr int FINISHED = finished_len(PASS);
        // Between the legs of a butterfly.
        constexpr bool HAS_NO_GAP = gaps(PASS).period % finished_len(PASS + 1) == 0;
        __syncthreads();
        UNROLL for (int round = 0; round < fragment.ROUNDS; ++round) {
            if (!fragment.has(member, round)) continue;
            const u32 butterfly = member + round * TEAM;
            const int start =
                butterfly / FINISHED * FINISHED * fragment.RADIX + butterfly % FINISHED;
            UNROLL for (int leg = 0; leg < fragment.RADIX; ++leg) {
                Point& slot = HAS_NO_GAP ? (&at<PASS>(start))[leg * FINISHED * STEP]
                                         : at<PASS>(start, leg * FINISHED);
                slot = fragment.rounds[round][leg];
            }
        }
    }

    // Runs the passes from PASS on.
    template <int PASS>
    __forceinline__ Last transform(Fragment<PASS> fragment, const Point* table) const {
        constexpr int FINISHED = finished_len(PASS), TABLE_START = table_start(PASS);
        UNROLL for (int round = 0; round < fragment.ROUNDS; ++round) {
            auto& points = fragment.rounds[round];
            const u32 column = u32(fragment.butterfly(member, round)) % FINISHED;
            if constexpr (PASS > 0 && (Passes::radix(PASS) & (Passes::radix(PASS) - 1)) == 0) {
                twiddled_butterfly<FINISHED>(points, table + TABLE_START + column);
            } else {
                if constexpr (PASS > 0) rotate<FINISHED>(points, table + TABLE_START + column);
                butterfly(points);
            }
        }
        if constexpr (PASS + 1 == Passes::COUNT) {
            return fragment;
        } else {
            put(fragment);
            return transform(take<PASS + 1>(), table);
        }
    }

   private:
    template <int ROW_LEN, int RADIX>
    __forceinline__ static void rotate(Lanes<Point, RADIX>& x, const Point* column) {
        Point twiddles[RADIX];
        int power = 0;
        UNROLL for (int leg = 1; leg < RADIX; ++leg) {
            if ((leg & (leg - 1)) == 0) {
                power = leg;
                twiddles[leg] = *column;
                column += ROW_LEN;
            } else {
                twiddles[leg] = twiddles[power] * twiddles[leg - power];
            }
            x[leg] = x[leg] * twiddles[leg];
        }
    }
};

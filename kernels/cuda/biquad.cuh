// A second-order section, on values that are f64 or c64.
#pragma once
#include "types.cuh"

inline f64 times(f64 factor, f64 x) { return factor * x; }
inline c64 times(f64 factor, c64 x) { return {factor * x.re, factor * x.im}; }

inline f64 times_plus(f64 factor, f64 x, f64 y) { return fma(factor, x, y); }
inline c64 times_plus(f64 factor, c64 x, c64 y) {
    return {fma(factor, x.re, y.re), fma(factor, x.im, y.im)};
}

template <typename Value>
struct State {
    Value s0, s1;
};

struct Biquad {
    f64 b0, b1, b2, a1, a2;

    template <typename Value>
    __forceinline__ Value step(State<Value>& state, Value x) const {
        const Value y = times_plus(b0, x, state.s0);
        state = {times_plus(-a1, y, times_plus(b1, x, state.s1)), times_plus(-a2, y, times(b2, x))};
        return y;
    }
};

// A 2 x 2 block of a power of the state matrix: what one section's state contributes to its own
// state, or to a later section's, after a run of zero samples.
struct alignas(16) StatePower {
    f64 from_s0[2], from_s1[2];

    template <typename Value>
    __forceinline__ State<Value> add(State<Value> from, State<Value> to) const {
        return {times_plus(from_s0[0], from.s0, times_plus(from_s1[0], from.s1, to.s0)),
                times_plus(from_s0[1], from.s0, times_plus(from_s1[1], from.s1, to.s1))};
    }
};

// The operator for a scan of one section's states across a team. It holds the powers of the state
// matrix for 1, 2, 4 and so on up to a warp of equal runs of samples. The scan's inputs are the end
// states of the members' runs when filtered from zero.
struct StateJoin {
    static constexpr int LEVELS = 6;
    const StatePower* powers;

    template <typename Value>
    __forceinline__ State<Value> operator()(State<Value> earlier, State<Value> later,
                                            int runs) const {
        UNROLL for (int level = 0; level < LEVELS; ++level) {
            const bool is_last = runs >> level == 1;
            if (runs >> level & 1)
                earlier = powers[level].add(earlier, is_last ? later : State<Value>{});
        }
        return earlier;
    }
};

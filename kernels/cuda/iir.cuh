// A cascade of second-order sections along the rows of [channels, len].
//
// A team filters a tile of a channel, and each member holds a run of samples in registers. For each
// section, a member filters its run from a zero state, a scan turns the end states into true
// initial states, and the member filters its run again. A block takes several channels of one tile
// each, or else loops along one channel.
//
// If there are few channels and they are long, they are cut into parts, and the same method takes
// three launches: filter each part from zero, scan the end states, and filter each part from its
// true state.
#pragma once
#include "biquad.cuh"
#include "contiguous.cuh"
#include "divisor.cuh"
#include "prefix.cuh"
#include "whole_batch.cuh"

struct alignas(16) IirGeometry {
    const Biquad* biquads;
    const f64* state_powers;
    const void* state;
    void* next_state;
    void* part_states;  // [channels, parts, sections], if there are several parts.
    Index channels, len, sections, team_bits;
    Index part_bits;  // A part has 2^part_bits samples.
    Divisor parts;

    // The block of the state matrix's power for 2^bits samples that maps section `from` to section
    // `to`.
    StatePower power(int bits, int to, int from) const {
        const int order = 2 * sections;
        const f64* corner = state_powers + (bits * order + 2 * to) * order + 2 * from;
        return {{corner[0], corner[order]}, {corner[1], corner[order + 1]}};
    }
};

constexpr int MAX_SECTIONS = 8;

template <typename To, typename From>
__forceinline__ void convert(To& to, From from) {
    to = To(from);
}

template <typename To, typename From>
__forceinline__ void convert(Complex<To>& to, Complex<From> from) {
    to = {To(from.re), To(from.im)};
}

// The filter in shared memory, for runs of 2^run_bits samples. It is ready after a barrier.
struct Cascade {
    StatePower powers[MAX_SECTIONS][StateJoin::LEVELS];
    Biquad biquads[MAX_SECTIONS];

    __forceinline__ void load(const IirGeometry& geometry, int run_bits) {
        const int section = threadIdx.x / StateJoin::LEVELS,
                  level = threadIdx.x % StateJoin::LEVELS;
        if (section >= geometry.sections) return;
        const Biquad biquad = geometry.biquads[section];
        powers[section][level] = geometry.power(run_bits + level, section, section);
        if (level == 0) biquads[section] = biquad;
    }
};

// Filters a team's runs in place. `from` has the team's initial states, unless they are zero. One
// member may pass `to`, which receives the states after the first `count` samples of its run.
template <typename Value, int RUN>
__forceinline__ void filter_runs(Value (&run)[RUN], ScanTeam<false>& team, const Cascade& cascade,
                                 int sections, const State<Value>* from, State<Value>* to,
                                 int count) {
    NO_UNROLL for (int section = 0; section < sections; ++section) {
        const Biquad biquad = cascade.biquads[section];
        State<Value> state = from ? from[section] : State<Value>{};
        if (team.size > 1) {
            State<Value> from_rest = {};
            UNROLL for (int i = 0; i < RUN; ++i)
                biquad.step(from_rest, run[i]);
            state = team.scan(from_rest, state, StateJoin{cascade.powers[section]}).before;
        }
        if (to && count < RUN) {
            State<Value> early = state;
            UNROLL for (int i = 0; i < RUN - 1; ++i) {
                if (i < count) biquad.step(early, run[i]);
            }
            to[section] = early;
        }
        UNROLL for (int i = 0; i < RUN; ++i)
            run[i] = biquad.step(state, run[i]);
        if (to && count >= RUN) to[section] = state;
    }
}

// Filters this block's part. If FROM_REST, it starts from zero and writes only the end states.
// Otherwise it produces the outputs.
template <bool FROM_REST, typename Sample, typename Value, int RUN, int WIDTH, int RUNS,
          int EPILOGUE_WIDTH, typename Prologue, typename Epilogue, typename AnyBlock>
__forceinline__ void filter_part(const IirGeometry& geometry, const Prologue& prologue,
                                 const Epilogue& epilogue, AnyBlock block) {
    constexpr int TILE = THREADS * RUN, RUN_BITS = bits_of(RUN);
    auto& tile = *block.template memory<PaddedTile<Sample, TILE>>();
    __shared__ Cascade cascade;
    __shared__ State<Value> carried[MAX_SECTIONS];
    cascade.load(geometry, RUN_BITS);

    ScanTeam<false> team(geometry.team_bits);
    const auto [group, part] = geometry.parts.divide(block.number());
    const Index teams = THREADS >> geometry.team_bits, first_channel = group * teams;
    const int channels = min(teams, geometry.channels - first_channel);
    const bool has_channel = team.number < channels && block.has(first_channel + team.number);
    const Index begin = part << geometry.part_bits;
    const Index end = begin + min(Index(1) << geometry.part_bits, geometry.len - begin);

    const auto states_in = [&](const void* states, Index slot) {
        return states && has_channel ? (State<Value>*)states + slot * geometry.sections : nullptr;
    };
    const Index channel = block.in_batch(first_channel + team.number);
    const State<Value>* from = FROM_REST  ? nullptr
                               : part > 0 ? states_in(geometry.part_states, block.number())
                                          : states_in(geometry.state, channel);
    State<Value>* const last_to = FROM_REST ? states_in(geometry.part_states, block.number())
                                  : end == geometry.len ? states_in(geometry.next_state, channel)
                                                        : nullptr;

    NO_UNROLL for (Index first = begin; first < end; first += TILE, from = carried) {
        const int len = min(end - first, Index(TILE));
        const Index origin = first_channel * geometry.len + first;
        read_range<WIDTH, RUNS>(prologue, origin, channels * len,
                                [&](int index, Sample sample) { tile[index] = sample; });
        __syncthreads();

        const int start = team.number * len + team.member * RUN;
        const int count = has_channel ? len - team.member * RUN : 0;
        Value run[RUN];
        UNROLL for (int i = 0; i < RUN; ++i)
            convert(run[i], i < count ? tile[start + i] : Sample{});
        const bool closes = 0 < count && count <= RUN;
        State<Value>* const to = !closes ? nullptr : first + len < end ? carried : last_to;
        filter_runs(run, team, cascade, geometry.sections, from, to, count);

        if constexpr (!FROM_REST) {
            UNROLL for (int i = 0; i < RUN; ++i) {
                if (i < count) convert(tile[start + i], run[i]);
            }
            __syncthreads();
            write_range<EPILOGUE_WIDTH>(epilogue, origin, channels * len,
                                        [&](int index) { return tile[index]; });
            __syncthreads();
        }
    }
}

template <typename Sample, typename Value, int... SIZES, typename Prologue, typename Epilogue>
__forceinline__ void iir_from_rest(const IirGeometry& geometry, const Prologue& prologue,
                                   const Epilogue& epilogue) {
    filter_part<true, Sample, Value, SIZES...>(geometry, prologue, epilogue, WholeBatch());
}

// Replaces the end states from zero of one channel's parts by their true initial states.
template <typename Sample, typename Value, int... SIZES, typename Prologue, typename Epilogue>
__forceinline__ void iir_link(const IirGeometry& geometry, const Prologue&, const Epilogue&) {
    __shared__ Cascade cascade;
    cascade.load(geometry, geometry.part_bits);
    __syncthreads();
    ScanTeam<false> team(geometry.team_bits);
    const int sections = geometry.sections, parts = geometry.parts.value, channel = blockIdx.x;
    const auto* initial = static_cast<const State<Value>*>(geometry.state);
    auto* const states =
        static_cast<State<Value>*>(geometry.part_states) + channel * parts * sections;
    NO_UNROLL for (int section = 0; section < sections; ++section) {
        State<Value> carry = initial ? initial[channel * sections + section] : State<Value>{};
        NO_UNROLL for (int first = 0; first < parts; first += THREADS) {
            const int part = first + threadIdx.x;
            State<Value> end = {};
            if (part < parts) {
                // The earlier sections' start states are known by now, and drive this one.
                end = states[part * sections + section];
                for (int earlier = 0; earlier < section; ++earlier) {
                    const StatePower power = geometry.power(geometry.part_bits, section, earlier);
                    end = power.add(states[part * sections + earlier], end);
                }
            }
            const auto prefix = team.scan(end, carry, StateJoin{cascade.powers[section]});
            if (part < parts) states[part * sections + section] = prefix.before;
            carry = prefix.all;
        }
    }
}

template <typename Sample, typename Value, int... SIZES, typename Prologue, typename Epilogue, typename AnyBlock = WholeBatch>
__forceinline__ void iir(const IirGeometry& geometry, const Prologue& prologue,
                         const Epilogue& epilogue, AnyBlock block = {}) {
    filter_part<false, Sample, Value, SIZES...>(geometry, prologue, epilogue, block);
}

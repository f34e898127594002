// Reduces the middle axis of [outer, len, inner], in one launch.
//
// A team of threads shares each output, and a block holds a group of teams. If that gives too few
// blocks, the axis is cut into parts. Each block then writes its partial results to scratch memory,
// and the last block of a group to finish merges them. Every merge has a fixed order, whichever
// block does it.
#pragma once
#include "divisor.cuh"
#include "fold_runs.cuh"
#include "line_span.cuh"

struct alignas(16) Geometry {
    void* partials;  // [parts, outputs] folds, if there are several parts.
    Index outputs, len, parts, part_len;
    Index team_bits;  // A team has 2^team_bits threads.
    Divisor inner, groups;
    Divisor band;  // The blocks across a band of outputs, in which each of their warps has a row.
};

// The host cuts the axis only when it has fewer groups than this.
constexpr int MAX_CUT_GROUPS = 2048;

// Counts each group's finished blocks, and wraps to zero for the next launch.
__device__ u32 finished_blocks[MAX_CUT_GROUPS];

// A thread's team and its rank in it. Adjacent threads should read adjacent elements, so they are
// in the same team if the data runs ALONG_AXIS, and in different teams otherwise. The order of
// summation is the same either way.
template <bool ALONG_AXIS>
struct Team {
    int size, spacing, member, number;

    explicit Team(int bits) : size(1 << bits), spacing(ALONG_AXIS ? 1 : THREADS >> bits) {
        const int thread = threadIdx.x;
        member = ALONG_AXIS ? thread & (size - 1) : (thread << bits) / THREADS;
        number = ALONG_AXIS ? thread >> bits : thread & (spacing - 1);
    }

    // Leaves the whole team's folds with member 0. Every thread of the block calls this.
    template <typename Folds>
    __forceinline__ void merge(Folds& folds) const {
        __shared__ u32 mailbox[THREADS];
        NO_UNROLL for (int apart = spacing * size / 2; apart >= spacing; apart /= 2) {
            merge_across(folds, [&](u32 word) {
                if (apart < WARP) return __shfl_xor_sync(~0u, word, apart);
                mailbox[threadIdx.x] = word;
                __syncthreads();
                word = mailbox[threadIdx.x ^ apart];
                __syncthreads();
                return word;
            });
        }
    }
};

// Whether all the group's other blocks have finished, and their partial folds can be read.
inline bool is_last_to_finish(Index group, Index parts) {
    __threadfence();
    __syncthreads();
    const u32 last = u32(parts - 1);
    const bool is_last = threadIdx.x == 0 && atomicInc(&finished_blocks[group], last) == last;
    __threadfence();
    return __syncthreads_or(is_last);
}

// The output of the team `number` in a group. Only teams of one have bands.
inline Index target_of(const Geometry& geometry, Index group, int number) {
    if (geometry.band.value == 1) return group * (THREADS >> geometry.team_bits) + number;
    const auto [band, column] = geometry.band.divide(group);
    const Index row = band * (THREADS / WARP) + number / WARP;
    return (row * geometry.band.value + column) * WARP + number % WARP;
}

// `own` gives a thread's folds, from its output, its part and its team. The host reserves
// FOLD_BYTES for each partial.
template <bool ALONG_AXIS, typename Folds, int FOLD_BYTES, typename Epilogue, typename Own>
__forceinline__ void merge_and_store(const Geometry& geometry, const Epilogue& epilogue,
                                     const Own& own) {
    static_assert(sizeof(Folds) <= FOLD_BYTES);
    const Team<ALONG_AXIS> team(geometry.team_bits);
    const auto [part, group] = geometry.groups.divide(blockIdx.x);
    const Index target = target_of(geometry, group, team.number);
    const bool has_target = target < geometry.outputs, leads = has_target && team.member == 0;
    Folds folds = has_target ? own(target, part, team) : Folds();

    // The last block to finish loops again, to merge all the blocks' partial results.
    NO_UNROLL for (bool is_whole = geometry.parts == 1;; is_whole = true) {
        team.merge(folds);
        if (is_whole) break;
        Folds* partials = static_cast<Folds*>(geometry.partials) + target;
        if (leads) partials[part * geometry.outputs] = folds;
        if (!is_last_to_finish(group, geometry.parts)) return;
        folds = Folds();
        const Index parts = has_target ? geometry.parts : 0;
        UNROLL_BY_4 for (Index i = team.member; i < parts; i += team.size) {
            folds.merge(partials[i * geometry.outputs]);
        }
    }

    if (leads) store_folds(epilogue, target, folds);
}

// WIDTH is above 1 only if `inner` is 1.
template <int WIDTH, int RUNS, bool ALONG_AXIS, bool IS_HEAVY, Course COURSE, int LATER_AXES, typename Folds,
          int FOLD_BYTES, typename Prologue, typename Epilogue>
__forceinline__ void reduce(const Geometry& geometry, const Prologue& prologue,
                            const Epilogue& epilogue) {
    const auto own = [&](Index target, Index part, const Team<ALONG_AXIS>& team) {
        const Index stride = WIDTH > 1 ? 1 : geometry.inner.value;
        const auto [outer, inner] = geometry.inner.divide(target);
        const Index origin = outer * geometry.len * stride + inner;
        const Index begin = part * geometry.part_len;
        const Index end = min(begin + geometry.part_len, geometry.len);
        Folds folds;
        const auto add = [&](const auto& blank, Index first, Index spacing) {
            const auto place = [&](auto& span, int run, Index index, Index available) {
                span.set(run, first + index * spacing, available);
            };
            fold_runs<IS_HEAVY>(folds, prologue, begin + team.member * WIDTH, end, team.size * WIDTH, blank, place);
        };
        if constexpr (COURSE == Course::Any) {
            add(Span<WIDTH, RUNS>(), origin, stride);
        } else {
            add(LineSpan<WIDTH, RUNS, COURSE, LATER_AXES>{{}, origin, stride}, 0, 1);
        }
        return folds;
    };
    merge_and_store<ALONG_AXIS, Folds, FOLD_BYTES>(geometry, epilogue, own);
}

// Finishes a reduction for which `tiled_fold` has left each thread's folds after the partials, as
// [parts, team, outputs].
template <typename Folds, int FOLD_BYTES, typename... Stages>
__forceinline__ void reduce_folded(const Geometry& geometry, const Stages&... stages) {
    const auto own = [&](Index target, Index part, const Team<false>& team) {
        const Index row = geometry.parts + part * team.size + team.member;
        return static_cast<const Folds*>(geometry.partials)[row * geometry.outputs + target];
    };
    merge_and_store<false, Folds, FOLD_BYTES>(geometry, from_last<0>(stages...), own);
}

// For an axis so short that one output would leave a thread mostly idle: each takes COUNT of them.
// The order is that of a team of one.
template <int LEN, int COUNT, typename Folds, typename Prologue, typename Epilogue>
__forceinline__ void reduce_short(const Geometry& geometry, const Prologue& prologue,
                                  const Epilogue& epilogue) {
    const auto targets = span_in_order<1, COUNT>(geometry.outputs);
    const Index stride = geometry.inner.value;
    Span<1, COUNT * LEN> span;
    UNROLL for (int lane = 0; lane < COUNT; ++lane) {
        if (!targets.has(lane)) continue;
        const Index target = targets.at(lane);
        const Index origin = target + geometry.inner.divide(target).quotient * (LEN - 1) * stride;
        UNROLL for (int k = 0; k < LEN; ++k)
            span.set(lane * LEN + k, origin + k * stride);
    }
    const auto elements = prologue(span);
    Lanes<typename Epilogue::Given, COUNT> given;
    UNROLL for (int lane = 0; lane < COUNT; ++lane) {
        Folds folds;
        UNROLL for (int k = 0; k < LEN; ++k)
            folds.add(elements[lane * LEN + k], k);
        given[lane] = folds.template results<typename Epilogue::Given>();
    }
    epilogue(targets, given);
}

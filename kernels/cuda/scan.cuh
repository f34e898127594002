// Running sums along the middle axis of [outer, len, inner].
//
// A team walks along each line in steps, and in a step each member takes SHARE consecutive
// elements. When that gives too few blocks, lines are cut into parts, and a first launch finds
// their totals.
#pragma once
#include "divisor.cuh"
#include "prefix.cuh"
#include "whole_batch.cuh"

struct alignas(16) ScanGeometry {
    void* totals;  // [parts - 1, lines]
    Index lines, len, part_len;
    Index team_bits, spacing_bits;
    Divisor inner, groups;
};

constexpr int SHARE = 4;

// The part of a line that a thread's team works on. Lines are STRIDED unless `inner` is 1.
template <bool STRIDED>
struct LinePart {
    ScanTeam<STRIDED> team;
    Index part, line, origin, stride, begin, end;
    bool exists;

    LinePart(const ScanGeometry& geometry, Index number)
        : team(geometry.team_bits, geometry.spacing_bits) {
        const Division block = geometry.groups.divide(number);
        part = block.quotient;
        line = block.remainder * (THREADS >> geometry.team_bits) + team.number;
        exists = line < geometry.lines;
        stride = STRIDED ? geometry.inner.value : 1;
        const auto [outer, inner] = geometry.inner.divide(exists ? line : 0);
        origin = outer * geometry.len * stride + inner;
        begin = part * geometry.part_len;
        end = min(begin + geometry.part_len, geometry.len);
    }

    int step_len() const { return team.size * SHARE; }

    // This thread's shares of the STEPS steps from `first` on.
    template <int STEPS>
    __forceinline__ auto shares(Index first) const {
        constexpr int WIDTH = STRIDED ? 1 : SHARE;
        Span<WIDTH, STEPS * SHARE / WIDTH> span;
        UNROLL for (int lane = 0; lane < span.LANES; lane += WIDTH) {
            const Index index =
                first + lane / SHARE * step_len() + team.member * SHARE + lane % SHARE;
            if (exists && index < end) span.set(lane / WIDTH, origin + index * stride, end - index);
        }
        return span;
    }
};

// STEPS are loaded at once, which has no effect on the order.
template <typename T, bool STRIDED, int STEPS, typename Prologue, typename Epilogue>
__forceinline__ void scan_totals(const ScanGeometry& geometry, const Prologue& prologue,
                                 const Epilogue&) {
    LinePart<STRIDED> at(geometry, blockIdx.x);
    T sum = {};
    NO_UNROLL for (Index first = at.begin; first < at.end; first += STEPS * at.step_len()) {
        const auto span = at.template shares<STEPS>(first);
        const auto elements = prologue(span);
        UNROLL for (int lane = 0; lane < span.LANES; ++lane) {
            if (span.has(lane)) sum = sum + elements[lane].result0;
        }
    }
    sum = at.team.scan(sum).all;
    if (at.exists && at.team.member == 0) {
        static_cast<T*>(geometry.totals)[at.part * geometry.lines + at.line] = sum;
    }
}

template <typename T, bool STRIDED, int STEPS, typename Prologue, typename Epilogue, typename AnyBlock = WholeBatch>
__forceinline__ void scan(const ScanGeometry& geometry, const Prologue& prologue,
                          const Epilogue& epilogue, AnyBlock block = {}) {
    LinePart<STRIDED> at(geometry, block.number());
    T carry = {};
    if (at.part > 0) {
        const T* totals = static_cast<const T*>(geometry.totals) + at.line;
        carry = at.team.template sum<T>(totals, at.exists ? at.part : 0, geometry.lines);
    }
    NO_UNROLL for (Index first = at.begin; first < at.end;) {
        const auto elements = prologue(at.template shares<STEPS>(first));
        UNROLL for (int step = 0; step < STEPS; ++step, first += at.step_len()) {
            if (first >= at.end) break;
            // What lies past the end of the line reaches only sums that are not stored.
            T sums[SHARE] = {elements[step * SHARE].result0};
            UNROLL for (int i = 1; i < SHARE; ++i) {
                sums[i] = sums[i - 1] + elements[step * SHARE + i].result0;
            }
            const Prefix<T> prefix = at.team.scan(sums[SHARE - 1], carry);
            carry = prefix.all;
            Lanes<typename Epilogue::Given, SHARE> given;
            UNROLL for (int i = 0; i < SHARE; ++i)
                given[i] = {prefix.before + sums[i]};
            epilogue(at.template shares<1>(first), given);
        }
    }
}

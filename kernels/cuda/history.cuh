// What a FIR filter or a resampler carries from one block to the next.
#pragma once
#include "divisor.cuh"
#include "span.cuh"
#include "whole_batch.cuh"

// The samples that came before a filter's prologue over [channels, len], and those to keep.
struct alignas(16) History {
    const void* before;  // Null for zeros.
    void* after;
    Index first_block;  // Those from here on write `after`, and do nothing else.
    Index channels, len;
    Divisor kept;  // Per channel.

    // `time` is negative. What is too old to have been kept is in no sum.
    template <typename Sample>
    Sample at(Index channel, Index time) const {
        if (before == nullptr || time < -kept.value) return {};
        return static_cast<const Sample*>(before)[(channel + 1) * kept.value + time];
    }

    template <typename Sample, typename Prologue, typename AnyBlock = WholeBatch>
    __forceinline__ void keep(const Prologue& prologue, AnyBlock block = {}) const {
        const Index i = (block.number() - first_block) * THREADS + threadIdx.x;
        const auto [channel, offset] = kept.divide(i);
        if (channel >= channels || !block.has(channel)) return;
        const Index time = len - kept.value + offset;
        Sample& target = static_cast<Sample*>(after)[block.in_batch(channel) * kept.value + offset];
        if (time < 0) {
            target = at<Sample>(block.in_batch(channel), time);
        } else {
            Span<1, 1> span;
            span.set(0, channel * len + time);
            target = prologue(span)[0].result0;
        }
    }
};

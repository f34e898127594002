// Loops with feedback. A *team* runs each lane: one thread with its variables in registers, or for a
// wide step a whole block with them in shared memory.
//
// The generated `Body` has a `Frame` of the variables, and moves them to and from the buffers.
#pragma once
#include "span.cuh"
#include "team.cuh"

extern __shared__ uint4 shared_memory[];

struct LoopSizes {
    // Room for a frame for each block, or null if one fits on the chip.
    void* frames;
    Index lanes, samples, capacity;
};

// `value`, or 0 once it has been reported for not being below `bound`.
__forceinline__ u64 checked(u64 value, u64 bound, u64* report) {
    if (value >= bound) *report = value;
    return value < bound ? value : 0;
}

template <int TEAM, bool IS_INTERLEAVED, typename Body, typename Geometry, typename Prologue,
          typename Epilogue>
struct Lane {
    const Geometry& geometry;
    const Prologue& prologue;
    const Epilogue& epilogue;
    typename Body::Frame& frame;
    Index lane;

    // The flat index of one of the `total` elements that this lane has in an input or a stream.
    __forceinline__ Index flat(Index element, Index total) const {
        return IS_INTERLEAVED ? element * geometry.lanes + lane : lane * total + element;
    }

    // COUNT elements of the inputs, from element `first` of this lane.
    template <int COUNT>
    __forceinline__ auto read(Index first) const {
        const Index total = (geometry.samples + Body::WINDOW - 1) * Body::PITCH;
        Span<1, COUNT> span;
        UNROLL for (int k = 0; k < COUNT; ++k)
            span.set(k, flat(first + k, total));
        return prologue(span);
    }

    // The first stream goes through the epilogue.
    template <typename T>
    __forceinline__ void put(decltype(nullptr), Index index, T value) const {
        Span<1, 1> span;
        span.set(0, index);
        epilogue(span, {{{value}}});
    }

    template <typename T>
    __forceinline__ void put(T* stream, Index index, T value) const {
        stream[index] = value;
    }

    // Writes output number `count`: that of the frame, or zeros.
    template <bool IS_ZERO>
    __forceinline__ void write(Index count) const {
        Body::each_output(frame, geometry, [&](auto stream, auto& output) {
            constexpr int LEN = sizeof(output) / sizeof(output[0]);
            for_each<TEAM, LEN>([&](int k) {
                auto value = output[k];
                if constexpr (IS_ZERO) value = {};
                put(stream, flat(count * LEN + k, geometry.capacity * LEN), value);
            });
        });
    }

    // Runs a step on the inputs of the frame.
    __forceinline__ void step(Index& count) const {
        Body::step(frame, geometry);
        if (Body::emits(frame)) write<false>(count++);
        Body::each_next(frame, geometry, [](auto& state, auto& next, auto*) {
            for_each<TEAM, sizeof(state) / sizeof(state[0])>([&](int k) { state[k] = next[k]; });
        });
    }

    // Takes BATCH steps at a time, as far as that goes. Their loads are all under way before the
    // first step waits, and a lone thread has nothing else to hide that latency.
    template <int BATCH>
    __forceinline__ void run_in_batches(Index& count) const {
        while (count + BATCH <= geometry.samples) {
            const auto inputs = read<BATCH * Body::PITCH>(count * Body::PITCH);
            UNROLL for (int sample = 0; sample < BATCH; ++sample) {
                UNROLL for (int k = 0; k < Body::PITCH; ++k)
                    Body::set_inputs(frame, k, inputs[sample * Body::PITCH + k]);
                step(count);
            }
        }
    }

    template <int BATCH>
    __forceinline__ void run() const {
        Body::each_first(frame, geometry, [&](auto& state, const auto* buffer) {
            constexpr int LEN = sizeof(state) / sizeof(state[0]);
            for_each<TEAM, LEN>([&](int k) { state[k] = buffer[lane * LEN + k]; });
        });
        Index count = 0;
        if constexpr (BATCH > 1) run_in_batches<BATCH>(count);
        i64 cursor = count;
        if constexpr (Body::HAS_CURSOR) cursor = geometry.first_cursors[lane];
        while (cursor < geometry.samples) {
            for_each<TEAM, Body::WINDOW * Body::PITCH>([&](int k) {
                Body::set_inputs(frame, k, read<1>(Index(cursor) * Body::PITCH + k)[0]);
            });
            // Beyond this barrier no thread still reads what the last step left.
            meet<TEAM>();
            step(count);
            cursor += Body::advance(frame);
        }
        finish(cursor, count);
    }

    __forceinline__ void finish(i64 cursor, Index count) const {
        Body::each_next(frame, geometry, [&](auto& state, auto&, auto* buffer) {
            constexpr int LEN = sizeof(state) / sizeof(state[0]);
            for_each<TEAM, LEN>([&](int k) { buffer[lane * LEN + k] = state[k]; });
        });
        if (member<TEAM>() == 0) {
            if constexpr (Body::HAS_COUNTS) put(Body::counts(geometry), lane, u64(count));
            if constexpr (Body::HAS_CURSOR) geometry.last_cursors[lane] = cursor - geometry.samples;
        }
        if constexpr (Body::HAS_CURSOR && Body::OUTPUTS > 0) {
            for (; count < geometry.capacity; ++count)
                write<true>(count);
        }
        meet<TEAM>();
    }
};

template <int TEAM, int BATCH, bool IS_INTERLEAVED, bool IS_ON_CHIP, typename Body,
          typename Geometry, typename Prologue, typename Epilogue>
__forceinline__ void recurrence(const Geometry& geometry, const Prologue& prologue,
                                const Epilogue& epilogue) {
    using Frame = typename Body::Frame;
    using Own = Lane<TEAM, IS_INTERLEAVED, Body, Geometry, Prologue, Epilogue>;
    if constexpr (TEAM == 1) {
        Frame frame;
        const Index lane = Index(blockIdx.x) * THREADS + Index(threadIdx.x);
        if (lane < geometry.lanes)
            Own{geometry, prologue, epilogue, frame, lane}.template run<BATCH>();
    } else {
        Frame& frame = IS_ON_CHIP ? *reinterpret_cast<Frame*>(shared_memory)
                                  : static_cast<Frame*>(geometry.frames)[blockIdx.x];
        for (Index lane = blockIdx.x; lane < geometry.lanes; lane += gridDim.x)
            Own{geometry, prologue, epilogue, frame, lane}.template run<1>();
    }
}

// Loops with feedback. A *team* runs each lane: one thread with its variables in registers, or for a
// wide step a whole block with them in shared memory.
//
// The generated `Body` has a `Frame` of the variables, and moves them to and from the buffers. A frame
// has a slot for the inputs and the outputs of each of BATCH steps, so that they move together.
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

// An element of an array that no step writes. The compiler sees no access to memory here, so it can
// load the element once for all steps, and with it all that depends on nothing else.
template <typename T>
__forceinline__ T captured(const T* address) {
    if constexpr (sizeof(T) == 1) {
        u32 word;
        asm("ld.global.nc.u8 %0, [%1];" : "=r"(word) : "l"(address));
        return T(word);
    } else if constexpr (sizeof(T) == 2) {
        u16 word;
        asm("ld.global.nc.u16 %0, [%1];" : "=h"(word) : "l"(address));
        return bit_cast<T>(word);
    } else {
        u32 words[sizeof(T) / 4];
        UNROLL for (int k = 0; k < sizeof(T) / 4; ++k)
            asm("ld.global.nc.u32 %0, [%1];" : "=r"(words[k]) : "l"((const u32*)address + k));
        return bit_cast<T>(words);
    }
}

template <int COUNT, typename T>
__forceinline__ Lanes<T, COUNT> lanes_at(const T* first) {
    Lanes<T, COUNT> values;
    UNROLL for (int k = 0; k < COUNT; ++k)
        values[k] = first[k];
    return values;
}

// Inputs and outputs move in runs of up to READ_WIDTH and WRITE_WIDTH elements.
template <int TEAM, int READ_WIDTH, int WRITE_WIDTH, bool IS_INTERLEAVED, typename Body,
          typename Geometry, typename Prologue, typename Epilogue>
struct Lane {
    static constexpr int BATCH = Body::BATCH;

    const Geometry& geometry;
    const Prologue& prologue;
    const Epilogue& epilogue;
    typename Body::Frame& frame;
    Index lane;

    // The longest runs that divide `count` elements, and leave no member without one.
    static constexpr int run_len(int count, int most) {
        int width = IS_INTERLEAVED ? 1 : most;
        while (width > 1 && (count % width != 0 || count / width < TEAM))
            width /= 2;
        return width;
    }

    // Shares out COUNT elements, from number `first` of the `total` that this lane has in an input or
    // a stream. `visit` is given a span of them, and the place of its start among the COUNT.
    template <int COUNT, int MAX_WIDTH, typename Visit>
    __forceinline__ void for_each_run(Index first, Index total, Visit visit) const {
        constexpr int WIDTH = run_len(COUNT, MAX_WIDTH);
        for_each<TEAM, COUNT / WIDTH>([&](int run) {
            const Index element = first + run * WIDTH;
            Span<WIDTH, 1> span;
            span.set(0, IS_INTERLEAVED ? element * geometry.lanes + lane : lane * total + element, WIDTH);
            visit(span, run * WIDTH);
        });
    }

    // Fills the first STEPS slots, from the window at `cursor`.
    template <int STEPS>
    __forceinline__ void read(Index cursor, typename Body::Inputs& inputs) const {
        const Index total = (geometry.samples + Body::WINDOW - 1) * Body::PITCH;
        for_each_run<STEPS * Body::WINDOW * Body::PITCH, READ_WIDTH>(
            cursor * Body::PITCH, total, [&](auto span, int first) {
                const auto results = prologue(span);
                UNROLL for (int k = 0; k < span.LANES; ++k)
                    Body::set_inputs(inputs, first + k, results[k]);
            });
    }

    // The first stream goes through the epilogue.
    template <typename Span, typename T>
    __forceinline__ void put(decltype(nullptr), Span span, Lanes<T, Span::LANES> values) const {
        Lanes<typename Epilogue::Given, Span::LANES> given;
        UNROLL for (int k = 0; k < Span::LANES; ++k)
            given[k] = {values[k]};
        epilogue(span, given);
    }

    template <typename Span, typename T>
    __forceinline__ void put(T* stream, Span span, Lanes<T, Span::LANES> values) const {
        span.store(stream, Dense{0}, values);
    }

    // Writes STEPS outputs from number `count`: those of the first slots, or zeros.
    template <int STEPS, bool IS_ZERO = false>
    __forceinline__ void write(Index count) const {
        Body::each_output(frame, geometry, [&](auto stream, auto& output) {
            constexpr int LEN = sizeof(output) / sizeof(output[0]) / BATCH;
            const Index total = geometry.capacity * LEN;
            for_each_run<STEPS * LEN, WRITE_WIDTH>(count * LEN, total, [&](auto span, int first) {
                auto values = lanes_at<span.LANES>(output + first);
                if constexpr (IS_ZERO) values = {};
                put(stream, span, values);
            });
        });
    }

    __forceinline__ void step(int slot) const {
        // Beyond this barrier the inputs and the state are whole, and the last outputs have been read.
        meet<TEAM>();
        Body::step(frame, geometry, slot);
        Body::each_next(frame, geometry, [](auto& state, auto& next, auto*) {
            for_each<TEAM, sizeof(state) / sizeof(state[0])>([&](int k) { state[k] = next[k]; });
        });
    }

    // Takes BATCH steps at a time, as far as that goes.
    __forceinline__ void run_in_batches(Index& count) const {
        const auto has_batch = [&](Index first) { return first + BATCH <= geometry.samples; };
        if constexpr (TEAM == 1) {
            // A lone thread has nothing else to hide the latency of its loads, so it makes them early.
            typename Body::Inputs ahead;
            if (has_batch(0)) read<BATCH>(0, ahead);
            for (; has_batch(count); count += BATCH) {
                frame.inputs = ahead;
                if (has_batch(count + BATCH)) read<BATCH>(count + BATCH, ahead);
                UNROLL for (int slot = 0; slot < BATCH; ++slot)
                    step(slot);
                write<BATCH>(count);
            }
        } else {
            for (; has_batch(count); count += BATCH) {
                read<BATCH>(count, frame.inputs);
                for (int slot = 0; slot < BATCH; ++slot)
                    step(slot);
                write<BATCH>(count);
            }
        }
    }

    __forceinline__ void run() const {
        Body::each_first(frame, geometry, [&](auto& state, const auto* buffer) {
            constexpr int LEN = sizeof(state) / sizeof(state[0]);
            for_each<TEAM, LEN>([&](int k) { state[k] = buffer[lane * LEN + k]; });
        });
        Index count = 0;
        if constexpr (!Body::HAS_CURSOR) run_in_batches(count);
        i64 cursor = count;
        if constexpr (Body::HAS_CURSOR) cursor = geometry.first_cursors[lane];
        while ((Body::HAS_CURSOR || BATCH > 1) && cursor < geometry.samples) {
            read<1>(Index(cursor), frame.inputs);
            step(0);
            if (Body::emits(frame)) write<1>(count++);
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
            Span<1, 1> own;
            own.set(0, lane);
            if constexpr (Body::HAS_COUNTS) put(Body::counts(geometry), own, Lanes<u64, 1>{u64(count)});
            if constexpr (Body::HAS_CURSOR) geometry.last_cursors[lane] = cursor - geometry.samples;
        }
        if constexpr (Body::HAS_CURSOR && Body::OUTPUTS > 0) {
            for (; count < geometry.capacity; ++count)
                write<1, true>(count);
        }
        meet<TEAM>();
    }
};

template <int TEAM, int READ_WIDTH, int WRITE_WIDTH, bool IS_INTERLEAVED, bool IS_ON_CHIP,
          typename Body, typename Geometry, typename Prologue, typename Epilogue>
__forceinline__ void recurrence(const Geometry& geometry, const Prologue& prologue,
                                const Epilogue& epilogue) {
    using Frame = typename Body::Frame;
    using Own =
        Lane<TEAM, READ_WIDTH, WRITE_WIDTH, IS_INTERLEAVED, Body, Geometry, Prologue, Epilogue>;
    if constexpr (TEAM == 1) {
        Frame frame;
        const Index lane = Index(blockIdx.x) * THREADS + Index(threadIdx.x);
        if (lane < geometry.lanes) Own{geometry, prologue, epilogue, frame, lane}.run();
    } else {
        Frame& frame = IS_ON_CHIP ? *reinterpret_cast<Frame*>(shared_memory)
                                  : static_cast<Frame*>(geometry.frames)[blockIdx.x];
        for (Index lane = blockIdx.x; lane < geometry.lanes; lane += gridDim.x)
            Own{geometry, prologue, epilogue, frame, lane}.run();
    }
}

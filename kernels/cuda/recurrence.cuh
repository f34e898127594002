// Loops with feedback. A *team* runs each lane: one thread with its variables in registers, or for a
// wide step a whole block with them in shared memory.
//
// The generated `Body` has a `Frame` of the variables, and moves them to and from the buffers. A frame
// has the inputs at BATCH places of the cursor, so that they are loaded together. Unless the loop sets its
// own pace, it has as many outputs. A step's *slot* says which are its own.
#pragma once
#include "line_span.cuh"
#include "team.cuh"

extern __shared__ uint4 shared_memory[];

struct LoopSizes {
    // Room for a frame for each block, or null if one fits on the chip.
    char* frames;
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
__forceinline__ T captured(const T* array, i64 index) {
    const T* const address = array + index;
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

// A variable of a frame: OFFSET bytes into a team's room, or a lone thread's own. Each of those is an
// object apart, since an index that is not constant moves a whole object out of the registers.
template <int TEAM, typename T, int OFFSET>
struct Variable {
    T own;

    __forceinline__ T& in(char* room) {
        return TEAM == 1 ? own : *static_cast<T*>(__builtin_assume_aligned(room + OFFSET, 16));
    }
};

template <int COUNT, typename T>
__forceinline__ Lanes<T, COUNT> lanes_at(const T* first) {
    Lanes<T, COUNT> values;
    UNROLL for (int k = 0; k < COUNT; ++k)
        values[k] = first[k];
    return values;
}

// Inputs and outputs move in runs of up to READ_WIDTH and WRITE_WIDTH elements. COURSE is that of a
// lane through the prologue.
template <int TEAM, int READ_WIDTH, int WRITE_WIDTH, Course COURSE, bool IS_INTERLEAVED,
          typename Body, typename Geometry, typename Prologue, typename Epilogue>
struct Lane {
    static constexpr int BATCH = Body::BATCH, OUTPUT_SLOTS = Body::HAS_CURSOR ? 1 : BATCH;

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
    template <int COUNT, int MAX_WIDTH, Course OWN_COURSE, bool MAY_OVERRUN, typename Visit>
    __forceinline__ void for_each_run(Index first, Index total, Visit visit) const {
        constexpr int WIDTH = run_len(COUNT, MAX_WIDTH);
        const Index origin = IS_INTERLEAVED ? lane : lane * total;
        const Index spacing = IS_INTERLEAVED ? geometry.lanes : 1;
        for_each<TEAM, COUNT / WIDTH>([&](int run) {
            const Index element = first + run * WIDTH, available = MAY_OVERRUN ? total - element : WIDTH;
            const auto visit_at = [&](auto span, Index start) {
                if (available > 0) span.set(0, start, available);
                visit(span, run * WIDTH);
            };
            if constexpr (OWN_COURSE == Course::Any) {
                visit_at(Span<WIDTH, 1>(), origin + element * spacing);
            } else {
                visit_at(LineSpan<WIDTH, 1, OWN_COURSE>{{}, origin, spacing}, element);
            }
        });
    }

    // Fills the slots, from the window at `cursor`.
    __forceinline__ void read(Index cursor, typename Body::Inputs& inputs) const {
        constexpr int COUNT = (BATCH + Body::WINDOW - 1) * Body::PITCH;
        const Index total = (geometry.samples + Body::WINDOW - 1) * Body::PITCH;
        for_each_run<COUNT, READ_WIDTH, COURSE, (BATCH > 1)>(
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

    // Writes the slots, or zeros, from output number `count`.
    template <bool IS_ZERO = false>
    __forceinline__ void write(Index count) const {
        Body::each_output(frame, geometry, [&](auto stream, auto& output) {
            constexpr int COUNT = sizeof(output) / sizeof(output[0]), LEN = COUNT / OUTPUT_SLOTS;
            for_each_run<COUNT, WRITE_WIDTH, Course::Any, (OUTPUT_SLOTS > 1)>(
                count * LEN, geometry.capacity * LEN, [&](auto span, int first) {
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

    __forceinline__ void run_on_every_sample() const {
        // The epilogue also runs on the slots that a short batch leaves, and may index with them.
        Body::each_output(frame, geometry, [](auto, auto& output) {
            for_each<TEAM, sizeof(output) / sizeof(output[0])>([&](int k) { output[k] = {}; });
        });
        // A lone thread has nothing else to hide the latency of its loads, so it makes them early.
        typename Body::Inputs ahead;
        if constexpr (TEAM == 1) read(0, ahead);
        for (Index first = 0; first < geometry.samples; first += BATCH) {
            const int steps = min(geometry.samples - first, Index(BATCH));
            if constexpr (TEAM == 1) {
                frame.inputs = ahead;
                if (first + BATCH < geometry.samples) read(first + BATCH, ahead);
                UNROLL for (int slot = 0; slot < BATCH; ++slot) {
                    if (slot == 0 || slot < steps) step(slot);
                }
            } else {
                read(first, frame.inputs);
                for (int slot = 0; slot < steps; ++slot)
                    step(slot);
            }
            write(first);
        }
        finish(geometry.samples);
    }

    __forceinline__ void run_at_own_pace() const {
        Index count = 0;
        i64 cursor = geometry.first_cursors[lane];
        while (cursor < geometry.samples) {
            const Index first = Index(cursor), end = min(first + BATCH, geometry.samples);
            read(first, frame.inputs);
            do {
                // If it can see that the slot is cut from 64 bits, CUDA 13.0's ptxas gives several
                // elements of the slot the address of one.
                step(BATCH == 1 ? 0 : confined<BATCH>(int(cursor - first)));
                if (Body::emits(frame)) write(count++);
                cursor += Body::advance(frame);
            } while (cursor < end);
        }
        if (member<TEAM>() == 0) geometry.last_cursors[lane] = cursor - geometry.samples;
        for (Index rest = count; Body::OUTPUTS > 0 && rest < geometry.capacity; ++rest)
            write<true>(rest);
        finish(count);
    }

    __forceinline__ void run() const {
        Body::each_first(frame, geometry, [&](auto& state, const auto* buffer) {
            constexpr int LEN = sizeof(state) / sizeof(state[0]);
            for_each<TEAM, LEN>([&](int k) { state[k] = buffer[lane * LEN + k]; });
        });
        if constexpr (Body::HAS_CURSOR) {
            run_at_own_pace();
        } else {
            run_on_every_sample();
        }
    }

    __forceinline__ void finish(Index count) const {
        Body::each_next(frame, geometry, [&](auto& state, auto&, auto* buffer) {
            constexpr int LEN = sizeof(state) / sizeof(state[0]);
            for_each<TEAM, LEN>([&](int k) { buffer[lane * LEN + k] = state[k]; });
        });
        if constexpr (Body::HAS_COUNTS) {
            Span<1, 1> own;
            own.set(0, lane);
            if (member<TEAM>() == 0) put(Body::counts(geometry), own, Lanes<u64, 1>{u64(count)});
        }
        meet<TEAM>();
    }
};

template <int TEAM, int READ_WIDTH, int WRITE_WIDTH, Course COURSE, bool IS_INTERLEAVED,
          bool IS_ON_CHIP, typename Body, typename Geometry, typename Prologue, typename Epilogue>
__forceinline__ void recurrence(const Geometry& geometry, const Prologue& prologue,
                                const Epilogue& epilogue) {
    using Own = Lane<TEAM, READ_WIDTH, WRITE_WIDTH, COURSE, IS_INTERLEAVED, Body, Geometry,
                     Prologue, Epilogue>;
    char* const room = IS_ON_CHIP ? reinterpret_cast<char*>(shared_memory)
                                  : geometry.frames + u64(blockIdx.x) * Body::FRAME_BYTES;
    Body::with_frame(room, [&](typename Body::Frame frame) {
        if constexpr (TEAM == 1) {
            const Index lane = Index(blockIdx.x) * THREADS + Index(threadIdx.x);
            if (lane < geometry.lanes) Own{geometry, prologue, epilogue, frame, lane}.run();
        } else {
            for (Index lane = blockIdx.x; lane < geometry.lanes; lane += gridDim.x)
                Own{geometry, prologue, epilogue, frame, lane}.run();
        }
    });
}

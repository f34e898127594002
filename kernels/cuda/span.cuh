// The interface between a skeleton and a generated stage, which is a prologue or an epilogue.
//
// A stage is a struct of kernel arguments with two nested types: `Given`, which it receives from
// the primitive before it, and `Results`, which it passes to the primitive after it. Calling it
// with a span runs its program at each of the span's flat indices: first every load, then the
// arithmetic, and then every store.
#pragma once
#include "divisor.cuh"
#include "types.cuh"

template <typename T, int COUNT>
struct Lanes {
    T values[COUNT];

    T& operator[](int lane) { return values[lane]; }
    const T& operator[](int lane) const { return values[lane]; }
};

// Lanes that shared memory moves at once.
template <typename T, int COUNT>
struct alignas(COUNT * sizeof(T)) Chunk : Lanes<T, COUNT> {};

// A layout maps a flat index to an offset in elements, and knows where neighbours stay neighbours.
// Its `step` is the distance between neighbours in a row. It `is_fixed_along` an axis, given
// by the number after it, if that has no effect. The others are in strided.cuh.
struct Dense {
    static constexpr bool HAS_RUNS = true;
    Index offset;

    Index operator()(Index flat) const { return offset + flat; }
    static constexpr bool is_fixed_along(int) { return false; }
    Index step() const { return 1; }
    bool is_run(Index, int) const { return true; }
};

struct Fixed {
    static constexpr bool HAS_RUNS = false;
    Index offset;

    Index operator()(Index) const { return offset; }
    static constexpr bool is_fixed_along(int) { return true; }
    Index step() const { return 0; }
};

// A store whose offset is computed, or which only some lanes make.
template <typename T, int COUNT>
struct GuardedStore {
    struct Lane {
        bool is_wanted;
        Index index;
        T value;
    } lanes[COUNT];

    template <typename Buffer>
    __forceinline__ void write(Buffer data) const {
        UNROLL for (const auto& [is_wanted, index, value] : lanes) {
            if (is_wanted) data[index] = value;
        }
    }
};

// BYTES of memory as the widest words that one instruction moves.
template <int BYTES>
struct Words : Lanes<uint4, BYTES / 16> {};
template <>
struct Words<8> : Lanes<uint2, 1> {};
template <>
struct Words<4> : Lanes<u32, 1> {};
template <>
struct Words<2> : Lanes<u16, 1> {};

// The target is aligned for the words.
template <int WIDTH, typename T>
__forceinline__ void store_vector(T* target, const T* values) {
    Words<WIDTH * sizeof(T)> words;
    memcpy(&words, values, sizeof(words));
    UNROLL for (int i = 0; i < sizeof(words) / sizeof(words[0]); ++i)
        __stwb((decltype(&words[0]))target + i, words[i]);
}

// Keeps a stage's loads ahead of its arithmetic, if they fit the registers. The compiler would move
// each lane's down to their first use, where a branch, as in a division, makes each wait for the last.
template <typename... Loaded>
__forceinline__ void keep_ahead(const Loaded&... loaded) {
    constexpr int MAX_BYTES = 128;
    const auto use = [](const auto& lanes) {
        UNROLL for (const auto& value : lanes.values) {
            u32 word = 0;
            memcpy(&word, &value, sizeof(value) < sizeof(word) ? sizeof(value) : sizeof(word));
            asm volatile("" ::"r"(word));
        }
    };
    if constexpr ((sizeof(Loaded) + ...) <= MAX_BYTES) (use(loaded), ...);
}

// The flat indices that a thread works on at once: RUNS runs of up to WIDTH consecutive ones.
//
// A run moves as a vector if it is whole, contiguous and aligned. That is tested on the address
// itself, so one kernel serves views at any offset and rows of any length.
template <int WIDTH, int RUNS>
struct Span {
    static constexpr int RUN_LEN = WIDTH, LANES = WIDTH * RUNS;

    Index starts[RUNS] = {};
    int lengths[RUNS] = {};

    // Fills a run with as many as it can hold of the `available` indices from `start`, at least 1.
    void set(int run, Index start, Index available = 1) {
        starts[run] = start;
        lengths[run] = WIDTH == 1 ? 1 : int(min(available, Index(WIDTH)));
    }

    bool has(int lane) const { return lane % WIDTH < lengths[lane / WIDTH]; }

    // A missing lane repeats an index that exists, so a stage needs no branch to stay in bounds.
    Index at(int lane) const { return starts[lane / WIDTH] + (has(lane) ? lane % WIDTH : 0); }

    template <typename AccessLayout>
    Index offset_of(const AccessLayout& layout, int lane) const {
        return layout(at(lane));
    }

    template <typename T, typename AccessLayout>
    __forceinline__ Lanes<T, LANES> load(const T* data, const AccessLayout& layout) const {
        Lanes<T, LANES> values;
        if constexpr (WIDTH > 1 && AccessLayout::HAS_RUNS) {
            // Unpacking waits for the data, so it comes after all the loads are under way.
            Words<WIDTH * sizeof(T)> words[RUNS];
            UNROLL for (int run = 0; run < RUNS; ++run)
                words[run] = load_run(data, layout, run);
            values = bit_cast<Lanes<T, LANES>>(words);
        } else {
            UNROLL for (int lane = 0; lane < LANES; ++lane)
                values[lane] = data[layout(at(lane))];
        }
        return values;
    }

    template <typename T, typename AccessLayout>
    __forceinline__ void store(T* data, const AccessLayout& layout,
                               const Lanes<T, LANES>& values) const {
        UNROLL for (int run = 0; run < RUNS; ++run) {
            if constexpr (WIDTH > 1 && AccessLayout::HAS_RUNS) {
                if (is_vector(data, layout, run)) {
                    store_vector<WIDTH>(data + layout(starts[run]), &values[run * WIDTH]);
                    continue;
                }
            }
            UNROLL for (int lane = run * WIDTH; lane < (run + 1) * WIDTH; ++lane) {
                if (has(lane)) data[layout(at(lane))] = values[lane];
            }
        }
    }

   private:
    template <typename T, typename AccessLayout>
    __forceinline__ bool is_vector(const T* data, const AccessLayout& layout, int run) const {
        const u64 address = u64(data + layout(starts[run]));
        return lengths[run] == WIDTH && layout.is_run(starts[run], WIDTH) &&
               address % alignof(Words<WIDTH * sizeof(T)>) == 0;
    }

    template <typename T, typename AccessLayout>
    __forceinline__ auto load_run(const T* data, const AccessLayout& layout, int run) const {
        Words<WIDTH * sizeof(T)> words;
        if (is_vector(data, layout, run)) {
            const auto* source = (decltype(&words[0]))(data + layout(starts[run]));
            UNROLL for (int i = 0; i < sizeof(words) / sizeof(*source); ++i) {
                words[i] = __ldg(source + i);
            }
        } else {
            Lanes<T, WIDTH> values;
            UNROLL for (int i = 0; i < WIDTH; ++i)
                values[i] = data[layout(at(run * WIDTH + i))];
            words = bit_cast<decltype(words)>(values);
        }
        return words;
    }
};

// This thread's span, when blocks take consecutive ranges of `count` flat indices.
template <int WIDTH, int RUNS>
__forceinline__ Span<WIDTH, RUNS> span_in_order(Index count, Index block = blockIdx.x) {
    Span<WIDTH, RUNS> span;
    UNROLL for (int run = 0; run < RUNS; ++run) {
        const Index start = ((block * RUNS + run) * THREADS + Index(threadIdx.x)) * WIDTH;
        if (start < count) span.set(run, start, count - start);
    }
    return span;
}

// The stage that comes LATER places before the last.
template <int LATER, typename First, typename... Rest>
__forceinline__ const auto& from_last(const First& first, const Rest&... rest) {
    if constexpr (sizeof...(Rest) == LATER) {
        return first;
    } else {
        return from_last<LATER>(rest...);
    }
}

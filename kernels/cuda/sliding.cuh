// Folds of the windows that slide along the middle axis of [outer, len, inner].
//
// Each line is cut into chunks of RUN elements, and a thread takes one. A window is then the end of
// the chunk that it starts in, some whole chunks, and the start of another, as in the algorithm of
// van Herk, Gil and Werman. The threads of a block pass those starts through shared memory.
//
// If windows are too long for a block, earlier launches build a pyramid in scratch memory: the
// total of each chunk, of each FAN_IN of those, and so on.
#pragma once
#include "folds.cuh"
#include "sort_items.cuh"
#include "span.cuh"
#include "whole_batch.cuh"

struct alignas(16) SlidingGeometry {
    void* pyramid;
    Index launch, levels;
    Index outer, len, count;
    // A window's last element is `skip` chunks and `shift` elements after its first.
    Index skip, shift;
    // A block's threads are 2^column_bits columns side by side, and it gives the windows that start
    // in `step` chunks of each.
    Index column_bits, step;
    Divisor inner, chunks, column_blocks;
};

constexpr int FAN_IN = 8;

template <typename T>
inline T plus(T x, T y) {
    return x + y;
}

// A minimum or a maximum of keys, which takes one instruction. NaN has the greatest key.
template <typename T, typename Key, bool GREATEST>
struct Extremum {
    Key key = 0;

    void add(T x, Index) {
        const Key own = Keys<T, Key>::encode(x);
        key = max(key, GREATEST || x != x ? own : ~own);
    }
    void merge(const Extremum& other) { key = max(key, other.key); }
    T result() const { return Keys<T, Key>::decode(GREATEST ? key : ~key); }
};

// The sum of squared deviations, by Chan's merge. That takes a third of the arithmetic of a
// `Deviation`'s, which suits a fold that merges as often as it adds.
template <typename T>
struct Moments {
    T count = 0, mean = 0, squares = 0;

    // An element that is not finite makes it NaN.
    void add(T x, Index) { merge({1, x, x - x}); }

    void merge(const Moments& other) {
        const T total = count + other.count, gap = other.mean - mean;
        const T shift = gap * (other.count * (1 / total));
        const Moments both{total, mean + shift, squares + other.squares + gap * shift * count};
        *this = count == 0 ? other : both;
    }

    T result() const { return squares; }
};

// The folds, as the host numbers them.
template <int FOLD, typename T, typename Key>
struct Numbered : Extremum<T, Key, FOLD == 1> {};
template <typename T, typename Key>
struct Numbered<2, T, Key> : Sum<T, plus<T>> {};
template <typename T, typename Key>
struct Numbered<3, T, Key> : Moments<T> {};

// The chunks of all lines are numbered in a row. Lanes past the end of a line hold any element.
template <int RUN, int WIDTH, typename Prologue>
__forceinline__ auto read_chunk(const SlidingGeometry& geometry, const Prologue& prologue, Index chunk,
                                Index column) {
    const auto [line, number] = geometry.chunks.divide(chunk);
    const bool exists = line < geometry.outer && column < geometry.inner.value;
    Span<WIDTH, RUN / WIDTH> span;
    UNROLL for (int run = 0; run < RUN / WIDTH; ++run) {
        const Index position = number * RUN + run * WIDTH;
        if (exists && position < geometry.len) {
            const Index start = (line * geometry.len + position) * geometry.inner.value + column;
            span.set(run, start, geometry.len - position);
        }
    }
    return prologue(span);
}

// Each level is [outer, totals, inner], and follows the one below it.
template <typename Fold>
struct Level {
    Fold* first;
    Index totals;

    explicit Level(const SlidingGeometry& geometry)
        : first(static_cast<Fold*>(geometry.pyramid)), totals(geometry.chunks.value) {}

    void ascend(const SlidingGeometry& geometry) {
        first += geometry.outer * totals * geometry.inner.value;
        totals /= FAN_IN;
    }

    void merge_into(Fold& fold, const SlidingGeometry& geometry, Index line, Index column, Index begin,
                    Index end) const {
        const Fold* own = first + line * totals * geometry.inner.value + column;
        UNROLL_BY_4 for (Index i = begin; i < end; ++i)
            fold.merge(own[i * geometry.inner.value]);
    }
};

template <typename Fold, int RUN, int WIDTH, typename Prologue>
__forceinline__ void build_level(const SlidingGeometry& geometry, const Prologue& prologue) {
    Level<Fold> below(geometry), level(geometry);
    NO_UNROLL for (int i = 0; i < geometry.launch; ++i) {
        below = level;
        level.ascend(geometry);
    }
    const Index index = Index(blockIdx.x) * THREADS + threadIdx.x;
    const auto [row, column] = geometry.inner.divide(index);
    if (row >= geometry.outer * level.totals) return;
    Fold total;
    if (geometry.launch == 0) {
        const auto elements = read_chunk<RUN, WIDTH>(geometry, prologue, row, column);
        UNROLL for (int i = 0; i < RUN; ++i)
            total.add(elements[i].result0, 0);
    } else {
        const Index begin = row % level.totals * FAN_IN;
        below.merge_into(total, geometry, row / level.totals, column, begin, begin + FAN_IN);
    }
    level.first[index] = total;
}

// The whole chunks of the windows that start in `chunk`.
template <typename Fold>
__forceinline__ Fold from_pyramid(const SlidingGeometry& geometry, Index chunk, Index column) {
    const auto [line, number] = geometry.chunks.divide(chunk);
    Fold fold;
    if (line >= geometry.outer || column >= geometry.inner.value) return fold;
    Level<Fold> level(geometry);
    Index begin = number + 1, end = number + geometry.skip;
    if (end >= level.totals) return fold;
    NO_UNROLL for (int i = 1; i < geometry.levels; ++i) {
        const Index up = min((begin + FAN_IN - 1) & -FAN_IN, end), down = max(end & -FAN_IN, up);
        level.merge_into(fold, geometry, line, column, begin, up);
        level.merge_into(fold, geometry, line, column, down, end);
        level.ascend(geometry);
        begin = up / FAN_IN, end = down / FAN_IN;
    }
    level.merge_into(fold, geometry, line, column, begin, end);
    return fold;
}

// Passes the results to the epilogue, with neighbouring threads on neighbouring elements.
template <int RUN, int LANES, typename T, int PITCH, typename Epilogue>
__forceinline__ void write_results(const SlidingGeometry& geometry, const Epilogue& epilogue,
                                   const T (&results)[RUN][PITCH], Index first, Index column) {
    const int bits = geometry.column_bits, side = threadIdx.x & ((1 << bits) - 1);
    if (column >= geometry.inner.value) return;
    NO_UNROLL for (int done = 0; done < RUN; done += LANES) {
        Span<1, LANES> span;
        Lanes<typename Epilogue::Given, LANES> given;
        UNROLL for (int lane = 0; lane < LANES; ++lane) {
            const u32 row = ((done + lane) * THREADS + threadIdx.x) >> bits;
            const int slot = row / RUN, i = row % RUN;
            const auto [line, number] = geometry.chunks.divide(first + slot);
            const Index position = number * RUN + i;
            given[lane] = {results[i][(slot << bits) + side]};
            if (slot < geometry.step && line < geometry.outer && position < geometry.count) {
                span.set(lane, (line * geometry.count + position) * geometry.inner.value + column);
            }
        }
        epilogue(span, given);
    }
}

template <typename T, typename Key, int FOLD, int RUN, bool HAS_PYRAMID, int WIDTH,
          int EPILOGUE_LANES, typename Prologue, typename Epilogue, typename AnyBlock = WholeBatch>
__forceinline__ void sliding(const SlidingGeometry& geometry, const Prologue& prologue,
                             const Epilogue& epilogue, AnyBlock block = {}) {
    using Fold = Numbered<FOLD, T, Key>;
    if constexpr (HAS_PYRAMID) {
        if (geometry.launch < geometry.levels) {
            return build_level<Fold, RUN, WIDTH>(geometry, prologue);
        }
    }
    // The padding spreads a thread's results over the banks. A window past the end of a line may read
    // up to a warp's worth beyond the last row.
    constexpr int PITCH = THREADS + WARP / RUN;
    auto& starts = *block.template memory<Fold[RUN][PITCH]>();
    auto& results = *block.template memory<T[RUN][PITCH]>();

    const auto [band, column_block] = geometry.column_blocks.divide(block.number());
    const int columns = 1 << geometry.column_bits, slot = threadIdx.x >> geometry.column_bits;
    const Index first = band * geometry.step, chunk = first + slot;
    const Index column = column_block * columns + (threadIdx.x & (columns - 1));
    const auto own = read_chunk<RUN, WIDTH>(geometry, prologue, chunk, column);
    auto shown = own;
    if constexpr (HAS_PYRAMID) {
        shown = read_chunk<RUN, WIDTH>(geometry, prologue, chunk + geometry.skip, column);
    }
    Fold start;
    UNROLL for (int i = 0; i < RUN; ++i) {
        start.add(shown[i].result0, 0);
        starts[i][threadIdx.x] = start;
    }
    __syncthreads();

    T windows[RUN] = {};
    const int last = threadIdx.x + (HAS_PYRAMID ? 0 : geometry.skip * columns);
    if (slot < geometry.step && last < THREADS) {
        Fold end;
        if constexpr (HAS_PYRAMID) {
            end = from_pyramid<Fold>(geometry, chunk, column);
        } else {
            UNROLL_BY_4 for (int other = threadIdx.x + columns; other < last; other += columns)
                end.merge(starts[RUN - 1][other]);
        }
        const Fold one_more = starts[RUN - 1][last];
        UNROLL for (int i = RUN - 1; i >= 0; --i) {
            end.add(own[i].result0, 0);
            const u32 reach = i + geometry.shift;
            Fold window = end;
            if (reach >= RUN) window.merge(one_more);
            window.merge(starts[reach % RUN][last + reach / RUN * columns]);
            windows[i] = window.result();
        }
    }
    __syncthreads();
    UNROLL for (int i = 0; i < RUN; ++i)
        results[i][threadIdx.x] = windows[i];
    __syncthreads();
    write_results<RUN, EPILOGUE_LANES>(geometry, epilogue, results, first, column);
}

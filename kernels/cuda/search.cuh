// Sums of absolute differences between a block of an image and shifted blocks of a reference.
//
// A CUDA block takes one block of the image, and goes through its shifts a tile at a time. For
// every byte of the reference under a tile, shared memory has the word of four bytes that starts
// there, so any shift reads whole words, and neighbouring threads read neighbouring banks.
//
// A thread sums a strip of DEPTH shifts, one below the other. It holds a column of the block's
// words in registers, and each word of the reference that it reads serves up to DEPTH sums.
#pragma once
#include "divisor.cuh"
#include "span.cuh"

struct SearchAxis {
    Index len, side, step, first, shifts;

    // Where a block's first shift lies in the reference. Further out, nothing would change.
    Index origin(Index block, const i32* guesses, Index number) const {
        const i64 index = i64(block * step) + first + (guesses ? guesses[number] : 0);
        return Index(max(min(index, i64(len)), -i64(shifts + side)));
    }

    Index nearest(Index index) const { return max(Index(0), min(index, len - 1)); }
};

struct alignas(16) Geometry {
    const u8* reference;
    const i32 *row_guesses, *column_guesses;
    SearchAxis rows, columns;
    Divisor grid_columns, tile_columns;
    Index tile_strips;
};

// The fields of a key, as in `Search::key`.
constexpr int SHIFT_BITS = 15, COST_BIT = 3 * SHIFT_BITS + 1, REACH = 1 << (SHIFT_BITS - 1);
constexpr u64 NO_KEY = ~0ull;

__forceinline__ u64 key_of(u32 cost, int down, int across) {
    const u64 distance = abs(down) + abs(across);
    return u64(cost) << COST_BIT | distance << 2 * SHIFT_BITS | (down + REACH) << SHIFT_BITS |
           (across + REACH);
}

// `sum` plus the absolute differences of four pairs of bytes.
__forceinline__ u32 add_differences(u32 left, u32 right, u32 sum) {
    asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %0;" : "+r"(sum) : "r"(left), "r"(right));
    return sum;
}

extern __shared__ uint4 shared_memory[];

// A block is HEIGHT rows of WORDS words. A line of the tile has PITCH words.
template <int HEIGHT, int WORDS, int DEPTH, int PITCH>
struct Searcher {
    static constexpr int COLUMN = (HEIGHT + 3) / 4 * 4;
    using Column = Chunk<u32, 4>[COLUMN / 4];

    // What a block keeps of its image. Samples that do not count are 0 in both.
    struct Pattern {
        Column samples[WORDS], masks[WORDS];
    };

    const Geometry& geometry;
    Pattern& pattern;

    static u32* tile() { return reinterpret_cast<u32*>(shared_memory); }

    // Says whether all of this thread's samples count.
    template <bool HAS_MASK, typename Prologue>
    __forceinline__ bool load_pattern(const Prologue& prologue, Index top, Index left) const {
        const SearchAxis &rows = geometry.rows, &columns = geometry.columns;
        bool is_whole = true;
        NO_UNROLL for (int i = threadIdx.x; i < HEIGHT * WORDS * 4; i += THREADS) {
            const int y = i / (WORDS * 4), x = i % (WORDS * 4);
            const bool exists = top + y < rows.len && left + x < columns.len && x < columns.side;
            Span<1, 1> span;
            span.set(0, exists ? (top + y) * columns.len + left + x : 0);
            const auto read = prologue(span)[0];
            bool counts = exists;
            if constexpr (HAS_MASK) counts &= read.result1;
            reinterpret_cast<u8*>(pattern.samples[x / 4])[4 * y + x % 4] =
                counts ? read.result0 : 0;
            reinterpret_cast<u8*>(pattern.masks[x / 4])[4 * y + x % 4] = counts ? 0xff : 0;
            is_whole &= counts;
        }
        return is_whole;
    }

    // Eight bytes of a row from `column` on, where the row's ends repeat.
    __forceinline__ uint2 bytes_at(const u8* row, Index column) const {
        if (column >= 4 && column + 12 <= geometry.columns.len) {
            const u64 address = u64(row + column);
            const u32* words = reinterpret_cast<const u32*>(address & ~3ull);
            const u32 a = __ldg(words), b = __ldg(words + 1), c = __ldg(words + 2);
            const u32 bits = 8 * u32(address);
            return {__funnelshift_r(a, b, bits), __funnelshift_r(b, c, bits)};
        }
        Lanes<u8, 8> bytes;
        UNROLL for (int i = 0; i < 8; ++i)
            bytes[i] = row[geometry.columns.nearest(column + i)];
        return bit_cast<uint2>(bytes);
    }

    __forceinline__ void load_tile(Index top, Index left, int lines) const {
        constexpr u32 QUADS = PITCH / 4;
        NO_UNROLL for (u32 i = threadIdx.x; i < lines * QUADS; i += THREADS) {
            const Index row = geometry.rows.nearest(top + Index(i / QUADS));
            const auto [low, high] = bytes_at(geometry.reference + row * geometry.columns.len,
                                              left + Index(i % QUADS * 4));
            shared_memory[i] = {low, __funnelshift_r(low, high, 8), __funnelshift_r(low, high, 16),
                                __funnelshift_r(low, high, 24)};
        }
    }

    // Adds the sums of the strip whose first shift reads `words`.
    template <bool MASKED>
    __forceinline__ void add_strip(Lanes<u32, DEPTH>& sums, const u32* words) const {
        NO_UNROLL for (int column = 0; column < WORDS; ++column, words += 4) {
            Column samples, masks;
            UNROLL for (int i = 0; i < COLUMN / 4; ++i) {
                samples[i] = pattern.samples[column][i];
                if (MASKED) masks[i] = pattern.masks[column][i];
            }
            UNROLL for (int line = 0; line < DEPTH + HEIGHT - 1; ++line) {
                const u32 word = words[line * PITCH];
                UNROLL for (int k = 0; k < DEPTH; ++k) {
                    const int y = line - k;
                    if (y < 0 || y >= HEIGHT) continue;
                    const u32 counted = MASKED ? word & masks[y / 4][y % 4] : word;
                    sums[k] = add_differences(counted, samples[y / 4][y % 4], sums[k]);
                }
            }
        }
    }

    // The least key among the first `count` sums of a strip.
    __forceinline__ static u64 best_of(const Lanes<u32, DEPTH>& sums, int count, int down,
                                       int across) {
        // |4 down + 1| puts the shifts in the order 0, -1, 1, -2 and so on. Within a strip its
        // values lie close together, so they share a word with the sum.
        constexpr int RANKS = 8 * 32;
        const int base = abs(4 * down + 1) - RANKS / 2;
        u32 least = ~0u;
        UNROLL for (int k = 0; k < DEPTH; ++k) {
            if (k < count) least = min(least, __sad(4 * down + 1, -4 * k, sums[k] * RANKS - base));
        }
        const int rank = int(least % RANKS) + base;
        return key_of(least / RANKS, rank % 4 == 1 ? rank / 4 : -(rank + 1) / 4, across);
    }
};

// The least of all the threads' keys, in thread 0.
__forceinline__ u64 min_in_block(u64 key) {
    __shared__ u64 keys[THREADS / WARP];
    UNROLL for (int distance = WARP / 2; distance > 0; distance /= 2)
        key = min(key, __shfl_xor_sync(~0u, key, distance));
    if (threadIdx.x % WARP == 0) keys[threadIdx.x / WARP] = key;
    __syncthreads();
    if (threadIdx.x == 0) {
        UNROLL for (int warp = 1; warp < THREADS / WARP; ++warp)
            key = min(key, keys[warp]);
    }
    return key;
}

template <int DEPTH, int RUNS, typename Epilogue>
__forceinline__ void store_sums(const Epilogue& epilogue, const Lanes<u32, DEPTH>& sums, int count,
                                Index first, Index pitch) {
    UNROLL for (int done = 0; done < DEPTH; done += RUNS) {
        Span<1, RUNS> span;
        Lanes<typename Epilogue::Given, RUNS> given = {};
        UNROLL for (int k = done; k < min(done + RUNS, DEPTH); ++k) {
            given[k - done].primitive0 = sums[k];
            if (k < count) span.set(k - done, first + k * pitch);
        }
        epilogue(span, given);
    }
}

// Only a kernel that MAY_MASK has the slower sums for blocks with samples that do not count.
template <int HEIGHT, int WORDS, int DEPTH, int PITCH, int EPILOGUE_RUNS, bool HAS_MASK,
          bool MAY_MASK, bool KEEPS_BEST, typename Prologue, typename Epilogue>
__forceinline__ void search(const Geometry& geometry, const Prologue& prologue,
                            const Epilogue& epilogue) {
    using Block = Searcher<HEIGHT, WORDS, DEPTH, PITCH>;
    __shared__ typename Block::Pattern pattern;
    const Block block = {geometry, pattern};
    const SearchAxis &rows = geometry.rows, &columns = geometry.columns;
    const Index number = blockIdx.x;
    const auto [grid_row, grid_column] = geometry.grid_columns.divide(number);
    const Index top = rows.origin(grid_row, geometry.row_guesses, number);
    const Index left = columns.origin(grid_column, geometry.column_guesses, number);
    const bool is_own_whole = block.template load_pattern<HAS_MASK>(prologue, grid_row * rows.step,
                                                                    grid_column * columns.step);

    const int tile_strips = geometry.tile_strips, tile_columns = geometry.tile_columns.value;
    u64 best = NO_KEY;
    NO_UNROLL for (int first_row = 0, first_column = 0; first_row < rows.shifts;) {
        if (first_row + first_column > 0) __syncthreads();
        block.load_tile(top + first_row, left + first_column, tile_strips * DEPTH + HEIGHT - 1);
        const bool is_whole = __syncthreads_and(is_own_whole);
        NO_UNROLL for (int item = threadIdx.x; item < tile_strips * tile_columns; item += THREADS) {
            const auto [strip, x] = geometry.tile_columns.divide(item);
            const int row = first_row + strip * DEPTH, column = first_column + x;
            if (row >= rows.shifts || column >= columns.shifts) continue;
            Lanes<u32, DEPTH> sums = {};
            const u32* words = Block::tile() + strip * DEPTH * PITCH + x;
            if (MAY_MASK && !is_whole) {
                block.template add_strip<true>(sums, words);
            } else {
                block.template add_strip<false>(sums, words);
            }
            const int count = rows.shifts - row;
            if constexpr (KEEPS_BEST) {
                best = min(best,
                           Block::best_of(sums, count, rows.first + row, columns.first + column));
            } else {
                const Index first = (number * rows.shifts + row) * columns.shifts + column;
                store_sums<DEPTH, EPILOGUE_RUNS>(epilogue, sums, count, first, columns.shifts);
            }
        }
        first_column += tile_columns;
        if (first_column >= columns.shifts) first_row += tile_strips * DEPTH, first_column = 0;
    }
    if constexpr (KEEPS_BEST) {
        best = min_in_block(best);
        Span<1, 1> span;
        span.set(0, number);
        if (threadIdx.x == 0) epilogue(span, {{{best}}});
    }
}

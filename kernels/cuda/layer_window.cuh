// The features under a block of a convolution layer, some channels at a time, in shared memory.
#pragma once
#include "tensor_core.cuh"

// The channels that one product takes.
constexpr int STEP = 16;

extern __shared__ uint4 shared_memory[];

// One image of `[batch, height, width, channels]`, and where a window starts in it.
struct Features {
    // The samples, if they lie side by side.
    const void* data;
    Index image, height, width, channels, top, left;
};

// LINES by COLUMNS pixels with STEPS steps of channels, from piece START of shared memory on.
//
// It is copied in pieces of 16 bytes. Eight threads read one piece of eight pixels at once, and
// those must be in different banks. So each pixel is padded by one piece, and if the threads take
// every other pixel, the odd columns are kept APART.
template <typename T, int LINES, int COLUMNS, int STEPS, bool APART = false, int START = 0>
struct SharedWindow {
    static constexpr int PIECE = sizeof(uint4) / sizeof(T), PIECES = STEPS * STEP / PIECE;
    static constexpr int COUNT = LINES * COLUMNS * PIECES, END = START + COUNT + LINES * COLUMNS;

    __forceinline__ static uint4* at(int line, int column, int piece) {
        const int slot = APART ? column % 2 * (COLUMNS / 2) + column / 2 : column;
        return shared_memory + START + (line * COLUMNS + slot) * (PIECES + 1) + piece;
    }

    // Piece `number` of the window, when that starts at channel `first`.
    struct Item {
        uint4* target;
        Index start, available;

        __forceinline__ Item(const Features& features, Index first, u32 number) {
            const u32 pixel = number / PIECES, piece = number % PIECES;
            const u32 line = pixel / COLUMNS, column = pixel % COLUMNS;
            const Index y = features.top + Index(line), x = features.left + Index(column);
            const Index channel = first + Index(piece * PIECE);
            const bool exists = y >= 0 && y < features.height && x >= 0 && x < features.width &&
                                channel < features.channels;
            const Index row = features.image * features.height + y;
            target = at(line, column, piece);
            start = exists ? (row * features.width + x) * features.channels + channel : 0;
            available = exists ? features.channels - channel : 0;
        }
    };

    // Whole pieces go straight from memory, and are there after `finish_copies`. Otherwise `read` gives
    // the samples of RUNS at a time.
    template <int RUNS, typename Read>
    __forceinline__ static void start_loading(const Features& features, Index first, Read read) {
        const T* data = static_cast<const T*>(features.data);
        if (data && u64(data) % sizeof(uint4) == 0 && features.channels % PIECE == 0) {
            UNROLL_BY_4 for (u32 number = threadIdx.x; number < COUNT; number += THREADS) {
                const Item item(features, first, number);
                start_copy(item.target, (const uint4*)(data + item.start), item.available > 0);
            }
            return;
        }
        NO_UNROLL for (u32 number = threadIdx.x; number < COUNT; number += RUNS * THREADS) {
            Span<PIECE, RUNS> span;
            uint4* targets[RUNS];
            UNROLL for (int run = 0; run < RUNS; ++run) {
                const Item item(features, first, number + run * THREADS);
                targets[run] = item.target;
                if (number + run * THREADS < COUNT) span.set(run, item.start, item.available);
            }
            const Lanes<T, PIECE * RUNS> samples = read(span);
            UNROLL for (int run = 0; run < RUNS; ++run) {
                Lanes<T, PIECE> piece;
                UNROLL for (int i = 0; i < PIECE; ++i)
                    piece[i] = span.has(run * PIECE + i) ? samples[run * PIECE + i] : T{};
                if (number + run * THREADS < COUNT) *targets[run] = bit_cast<uint4>(piece);
            }
        }
    }
};

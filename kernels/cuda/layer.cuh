// A 3 x 3 convolution of many channels, as an implicit GEMM: a matrix product whose left operand is
// never stored.
//
// A warp computes one group of output channels for ROWS rows of 16 pixels. Each row of pixels that
// it reads serves three rows of outputs. The weights are read through the cache in their order of
// use, which `Channels` in vsip-core describes. A block loads, multiplies and stores in turn, and
// the blocks on a multiprocessor hide each other's latency.
//
// After upsampling, the four pixels of each 2 x 2 square of outputs have their own 2 x 2 taps on
// the coarse features. A warp then computes one of those phases: every other pixel of every other
// row.
#pragma once
#include "layer_window.cuh"

struct alignas(16) Geometry {
    const void *fine, *coarse, *weights;
    const f32* bias;
    Index height, width, fine_channels, coarse_channels, outputs;
    // Blocks go through the teams of groups, then across, then down, and then through the images.
    Divisor teams, tile_columns, tile_rows;
};

// The pixels that one warp makes.
constexpr int ROWS = 4, WARP_COLUMNS = 16;

// The features under BANDS warps, whose outputs are STRIDE pixels apart.
template <typename T, int BANDS, int STRIDE, int STEPS, bool APART, int START = 0>
using LayerWindow =
    SharedWindow<T, STRIDE * BANDS * ROWS + 2, STRIDE * WARP_COLUMNS + 2, STEPS, APART, START>;

// What a warp has added up. A thread has 2 TILES neighbouring channels of two pixels in each row.
template <int TILES, bool POOLS>
struct Sums {
    static constexpr int OWN = 2 * TILES, GROUP = 8 * TILES;
    Lanes<f32, 4> tiles[ROWS][TILES];

    // The pixel of a row of the product. A thread that pools has both pixels of a pair.
    __forceinline__ static int column_of(int row) { return POOLS ? row % 8 * 2 + row / 8 : row; }

    __forceinline__ f32& at(int row, int pixel, int channel) {
        return tiles[row][channel / 2][2 * pixel + channel % 2];
    }

    __forceinline__ explicit Sums(const f32* bias) {
        UNROLL for (int channel = 0; channel < OWN; ++channel) {
            const f32 start = __ldg(bias + threadIdx.x % 4 * OWN + channel);
            UNROLL for (int row = 0; row < ROWS; ++row)
                at(row, 0, channel) = at(row, 1, channel) = start;
        }
    }

    // Adds `steps` steps of channels, for outputs whose first taps meet the window at `corner`.
    template <typename SharedWindow, int TAPS, int STRIDE>
    __forceinline__ void add(const f16* weights, int steps, int2 corner) {
        const int lane = threadIdx.x % WARP;
        const uint4* source = reinterpret_cast<const uint4*>(weights) + lane;
        NO_UNROLL for (int step = 0; step < steps; ++step) {
            UNROLL for (int across = 0; across < TAPS; ++across) {
                Lanes<uint4, TAPS * TILES / 2> column;
                UNROLL for (int i = 0; i < TAPS * TILES / 2; ++i, source += WARP)
                    column[i] = __ldg(source);
                const auto taps = bit_cast<Lanes<uint2, TAPS * TILES>>(column);
                const int x = corner.x + STRIDE * column_of(lane % 16) + across;
                UNROLL for (int line = 0; line < STRIDE * (ROWS - 1) + TAPS; ++line) {
                    const uint4 pixels =
                        load_matrix(SharedWindow::at(corner.y + line, x, 2 * step + lane / 16));
                    UNROLL for (int down = TAPS - 1; down >= 0; --down) {
                        const int row = (line - down) / STRIDE;
                        if (line < down || (line - down) % STRIDE != 0 || row >= ROWS) continue;
                        UNROLL for (int tile = 0; tile < TILES; ++tile)
                            add_product(tiles[row][tile], pixels, taps[down * TILES + tile]);
                    }
                }
            }
        }
    }

    // The same without tensor cores.
    template <typename SharedWindow, int TAPS, int STRIDE>
    __forceinline__ void add(const f32* weights, int steps, int2 corner) {
        constexpr int PIECES = STEP / 4;
        const int lane = threadIdx.x % WARP;
        const f32* source = weights + lane % 4 * OWN;
        NO_UNROLL for (int i = 0; i < steps * TAPS * TAPS * PIECES; ++i, source += 4 * GROUP) {
            const int tap = i / PIECES % (TAPS * TAPS);
            const int piece = i / (PIECES * TAPS * TAPS) * PIECES + i % PIECES;
            Lanes<Chunk<f32, OWN>, 4> factors;
            UNROLL for (int input = 0; input < 4; ++input)
                factors[input] = *reinterpret_cast<const Chunk<f32, OWN>*>(source + input * GROUP);
            UNROLL for (int k = 0; k < 2 * ROWS; ++k) {
                const int y = corner.y + STRIDE * (k / 2) + tap % TAPS;
                const int x = corner.x + STRIDE * column_of(lane / 4 + k % 2 * 8) + tap / TAPS;
                const uint4 words = *SharedWindow::at(y, x, piece);
                const auto samples = bit_cast<Lanes<f32, 4>>(words);
                UNROLL for (int term = 0; term < 4 * OWN; ++term) {
                    f32& sum = at(k / 2, k % 2, term % OWN);
                    sum = fma(samples[term / OWN], factors[term / OWN][term % OWN], sum);
                }
            }
        }
    }

    // Brings later rows to the front, so that a loop need not index the registers.
    __forceinline__ void drop_rows(int count) {
        UNROLL for (int row = 0; row + count < ROWS; ++row) {
            UNROLL for (int tile = 0; tile < TILES; ++tile)
                tiles[row][tile] = tiles[row + count][tile];
        }
    }
};

// The greater of two sums, or a NaN if there is one.
__forceinline__ f32 greater(f32 left, f32 right) {
    return left > right || left != left ? left : right;
}

// Adds all the channels of `features`, a window at a time, once the first has started to load. A warp
// with no `weights` only loads.
template <typename SharedWindow, int TAPS, int STRIDE, int RUNS, typename Sums, typename T,
          typename Read>
__forceinline__ void add_features(Sums& sums, const Features& features, const T* weights,
                                  int2 corner, Read read) {
    constexpr int CHANNELS = SharedWindow::PIECES * SharedWindow::PIECE;
    NO_UNROLL for (Index first = 0; first < features.channels; first += CHANNELS) {
        if (first > 0) {
            __syncthreads();
            SharedWindow::template start_loading<RUNS>(features, first, read);
        }
        finish_copies();
        __syncthreads();
        if (!weights) continue;
        const int steps = int(min(Index(CHANNELS), features.channels - first) + STEP - 1) / STEP;
        sums.template add<SharedWindow, TAPS, STRIDE>(weights + first * (TAPS * TAPS * Sums::GROUP),
                                                      steps, corner);
    }
}

// Passes the rows from `top` on to the epilogue, each from pixel `left` on, within
// `[height, width]`.
template <int STRIDE, bool POOLS, int UNROLLED, typename Sums, typename Epilogue>
__forceinline__ void store_rows(Sums& sums, const Epilogue& epilogue, const Features& region,
                                Index channel) {
    constexpr int PIXELS = POOLS ? 1 : 2, TAKEN = POOLS ? 2 : 1;
    const int row_of_product = threadIdx.x % WARP / 4;
#pragma unroll UNROLLED
    for (int row = 0; row < ROWS / TAKEN; ++row, sums.drop_rows(TAKEN)) {
        const Index y = region.top + STRIDE * row;
        UNROLL for (int pixel = 0; pixel < PIXELS; ++pixel) {
            const Index x = region.left + STRIDE * (row_of_product + 8 * pixel);
            if (y >= region.height || x >= region.width || channel >= region.channels) continue;
            Lanes<typename Epilogue::Given, Sums::OWN> given;
            UNROLL for (int k = 0; k < Sums::OWN; ++k) {
                const auto pair = [&](int y) {
                    return greater(sums.at(y, 0, k), sums.at(y, 1, k));
                };
                given[k].primitive0 = POOLS ? greater(pair(0), pair(1)) : sums.at(0, pixel, k);
            }
            const Index start =
                ((region.image * region.height + y) * region.width + x) * region.channels;
            Span<Sums::OWN, 1> span;
            span.set(0, start + channel, region.channels - channel);
            epilogue(span, given);
        }
    }
}

// A block is BANDS warps one below the other, for each of GROUPS groups and each phase. The
// windows have FINE_STEPS and COARSE_STEPS steps, and the latter is 0 if it does not upsample.
template <typename T, bool POOLS, int TILES, int BANDS, int GROUPS, int FINE_STEPS,
          int COARSE_STEPS, int PROLOGUE_RUNS, int UNROLLED_ROWS, typename Prologue,
          typename Epilogue>
__forceinline__ void layer(const Geometry& geometry, const Prologue& prologue,
                           const Epilogue& epilogue) {
    using Warp = Sums<TILES, POOLS>;
    constexpr int STRIDE = COARSE_STEPS > 0 ? 2 : 1, PHASES = STRIDE * STRIDE;
    const auto [tile, team] = geometry.teams.divide(blockIdx.x);
    const auto [strip, tile_column] = geometry.tile_columns.divide(tile);
    const auto [image, tile_row] = geometry.tile_rows.divide(strip);
    const Index top = tile_row * (BANDS * ROWS), left = tile_column * WARP_COLUMNS;
    const Index height = geometry.height, width = geometry.width;

    const int warp = threadIdx.x / WARP, phase = warp % PHASES;
    const int first_row = warp / (PHASES * GROUPS) * ROWS;
    const Index group = team * GROUPS + warp / PHASES % GROUPS;
    const bool works = group * Warp::GROUP < geometry.outputs;
    const auto weights_of = [](Index channels, int taps) {
        return (channels + STEP - 1) / STEP * (STEP * taps * Warp::GROUP);
    };
    const Index coarse_weights = weights_of(geometry.coarse_channels, 4);
    const Index group_weights = 4 * coarse_weights + weights_of(geometry.fine_channels, 9);
    const auto weights_from = [&](Index offset) {
        return works ? static_cast<const T*>(geometry.weights) + group * group_weights + offset
                     : nullptr;
    };

    using FineWindow = LayerWindow<T, BANDS, STRIDE, FINE_STEPS, POOLS || STRIDE == 2>;
    const Features fine = {geometry.fine,    image,           height, width, geometry.fine_channels,
                           STRIDE * top - 1, STRIDE * left - 1};
    const auto read_fine = [&](const auto& span) {
        return bit_cast<Lanes<T, FineWindow::PIECE * PROLOGUE_RUNS>>(prologue(span));
    };
    // Both windows load at once, so that the block waits for memory once.
    if (fine.channels > 0) FineWindow::template start_loading<PROLOGUE_RUNS>(fine, 0, read_fine);
    Warp sums(geometry.bias + (works ? group * Warp::GROUP : 0));
    if constexpr (COARSE_STEPS > 0) {
        using CoarseWindow = LayerWindow<T, BANDS, 1, COARSE_STEPS, false, FineWindow::END>;
        const Features coarse = {geometry.coarse,          image,   height / 2, width / 2,
                                 geometry.coarse_channels, top - 1, left - 1};
        const auto read = [&](const auto& span) {
            return span.load(static_cast<const T*>(coarse.data), Dense{});
        };
        CoarseWindow::template start_loading<1>(coarse, 0, read);
        add_features<CoarseWindow, 2, 1, 1>(sums, coarse, weights_from(phase * coarse_weights),
                                            {phase % 2, first_row + phase / 2}, read);
    }
    const int2 corner = {phase % 2, STRIDE * first_row + phase / 2};
    add_features<FineWindow, 3, STRIDE, PROLOGUE_RUNS>(sums, fine, weights_from(4 * coarse_weights), corner,
                                                       read_fine);

    constexpr int SHRINKS = POOLS ? 2 : 1;
    const Features region = {nullptr,
                             image,
                             height / SHRINKS,
                             width / SHRINKS,
                             geometry.outputs,
                             (STRIDE * top + corner.y) / SHRINKS,
                             (STRIDE * left + corner.x) / SHRINKS};
    const Index channel = group * Warp::GROUP + Index(threadIdx.x % 4 * Warp::OWN);
    store_rows<STRIDE, POOLS, UNROLLED_ROWS>(sums, epilogue, region, channel);
}

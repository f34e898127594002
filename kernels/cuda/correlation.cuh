// Two-dimensional correlation of many images.
//
// A thread computes a *patch* of HEIGHT rows by WIDTH columns of outputs. A block takes a rectangle
// of patches from one image, or several small images. In each *round* it loads a rectangle of taps
// into shared memory, with the tile of samples under them.
//
// A thread takes the round's taps in *strips* of WIDTH columns. It keeps the samples under its
// patch in registers and slides them down the strip, so a row of taps costs three reads of shared
// memory. One kernel serves taps of every shape, and the order of summation depends only on that
// shape.
#pragma once
#include "arithmetic.cuh"
#include "divisor.cuh"
#include "span.cuh"

enum class Edge : Index { Constant, Nearest, Wrap, Mirror, Symmetric };

// The index that marks a padding zero. Its sum with any index, or with itself, is negative.
constexpr Index NOWHERE = -(Index(1) << (8 * sizeof(Index) - 2));

struct CorrelationAxis {
    Index len, taps, before, outputs;
    Edge edge;
    Divisor blocks;  // Per image.

    // The index of the sample at `index`, which may be beyond either end, after the edge rule.
    Index source_of(Index index) const {
        if (index >= 0 && index < len) return index;
        if (edge == Edge::Constant) return NOWHERE;
        if (edge == Edge::Nearest || len == 1) return index < 0 ? 0 : len - 1;
        const Index period = edge == Edge::Wrap ? len : 2 * (len - (edge == Edge::Mirror));
        const Index rest = index % period, near = rest < 0 ? rest + period : rest;
        return near < len ? near : period - near - (edge == Edge::Symmetric);
    }
};

struct alignas(16) Geometry {
    const void* taps;
    Index batch, block_images;
    CorrelationAxis rows, columns;
    Divisor image_bands, image_lines;  // Per image of a block.
};

constexpr int HEIGHT = 4;
// The most taps in a round.
constexpr int ROUND_ROWS = 16, ROUND_COLUMNS = 32;

extern __shared__ uint4 shared_memory[];

// A band is a row of ACROSS patches. The tile has room for TILE_LINES lines of PITCH samples, which
// are the rows of each image in turn.
template <typename Sample, typename Tap, typename Sum, int WIDTH, int ACROSS, int TILE_LINES,
          int PITCH>
struct Correlator {
    static constexpr int BANDS = THREADS / ACROSS;
    using Patch = Chunk<Sum, WIDTH>[HEIGHT];

    const Geometry& geometry;
    Index first_image, first_row, first_column;

    struct Round {
        Index first_row, first_column;
        int rows, columns;

        int tile_columns() const { return ACROSS * WIDTH + columns - 1; }
    };

    // The flat index of a sample in the tile is the sum of its line's and its column's.
    struct Sources {
        Index lines[TILE_LINES], columns[PITCH];
    };

    static int band() { return threadIdx.x / ACROSS; }
    static int across() { return threadIdx.x % ACROSS; }
    static Tap* taps() { return reinterpret_cast<Tap*>(shared_memory); }

    template <typename T>
    static T* tile() {
        return reinterpret_cast<T*>(taps() + ROUND_ROWS * ROUND_COLUMNS);
    }

    int images() const { return min(geometry.block_images, geometry.batch - first_image); }
    int tile_lines() const { return images() * geometry.image_lines.value; }

    // Where the tile starts in an image.
    Index top(const Round& round) const {
        return first_row + round.first_row - geometry.rows.before;
    }
    Index left(const Round& round) const {
        return first_column + round.first_column - geometry.columns.before;
    }

    // Whether each line of the tile is a plain piece of some row.
    bool is_inside(const Round& round) const {
        const CorrelationAxis& rows = geometry.rows;
        const bool is_past_ends =
            top(round) < 0 || top(round) + geometry.image_lines.value > rows.len;
        return left(round) >= 0 && left(round) + PITCH <= geometry.columns.len &&
               !(is_past_ends && rows.edge == Edge::Constant);
    }

    void find_sources(Sources& sources, const Round& round) const {
        const CorrelationAxis &rows = geometry.rows, &columns = geometry.columns;
        NO_UNROLL for (int i = threadIdx.x; i < PITCH && !is_inside(round); i += THREADS) {
            sources.columns[i] =
                i < round.tile_columns() ? columns.source_of(left(round) + i) : NOWHERE;
        }
        // The last threads have the least else to do.
        NO_UNROLL for (int line = THREADS - 1 - threadIdx.x; line < tile_lines(); line += THREADS) {
            const auto [image, row] = geometry.image_lines.divide(line);
            const Index source = rows.source_of(top(round) + row);
            sources.lines[line] =
                source < 0 ? NOWHERE : ((first_image + image) * rows.len + source) * columns.len;
        }
    }

    void load_taps(const Round& round) const {
        const Tap* all = static_cast<const Tap*>(geometry.taps);
        const Index column = round.first_column + threadIdx.x % ROUND_COLUMNS;
        if (column >= geometry.columns.taps) return;
        NO_UNROLL for (u32 i = threadIdx.x; i < round.rows * ROUND_COLUMNS; i += THREADS)
            taps()[i] = all[(round.first_row + i / ROUND_COLUMNS) * geometry.columns.taps + column];
    }

    // A thread has LINES by COLUMNS samples in flight. Spare lanes repeat the last line, since with
    // a branch the compiler would load one line at a time.
    template <int LINES, int COLUMNS, bool INSIDE, typename Prologue>
    __forceinline__ void load_samples(const Prologue& prologue, const Sources& sources,
                                      const Round& round) const {
        static_assert(PITCH % (COLUMNS * ACROSS) == 0);
        NO_UNROLL for (int first = across(); first < round.tile_columns();
                       first += COLUMNS * ACROSS) {
            NO_UNROLL for (int first_line = band(); first_line < tile_lines();
                           first_line += LINES * BANDS) {
                Span<1, LINES * COLUMNS> span;
                Sample* targets[LINES * COLUMNS];
                bool is_zero[LINES * COLUMNS];
                UNROLL for (int lane = 0; lane < LINES * COLUMNS; ++lane) {
                    const int line = min(first_line + lane / COLUMNS * BANDS, tile_lines() - 1);
                    const int step = lane % COLUMNS * ACROSS;
                    const Index flat = INSIDE ? sources.lines[line] + left(round) + first + step
                                              : sources.lines[line] + sources.columns[first + step];
                    is_zero[lane] = !INSIDE && flat < 0;
                    span.set(lane, is_zero[lane] ? 0 : flat);
                    targets[lane] = tile<Sample>() + line * PITCH + first + step;
                }
                const auto results = prologue(span);
                UNROLL for (int lane = 0; lane < LINES * COLUMNS; ++lane)
                    *targets[lane] = is_zero[lane] ? Sample{} : results[lane].result0;
            }
        }
    }

    template <typename T>
    static T element(const Chunk<T, WIDTH>* chunks, int i) {
        return chunks[i / WIDTH][i % WIDTH];
    }

    // Adds a strip of COLUMNS taps by `rows` to the patch whose first sample is at `samples`.
    template <int COLUMNS>
    __forceinline__ void slide(Patch& sums, const Sample* samples, const Tap* taps,
                               int rows) const {
        // The window's rows lie in a ring, so no register is ever moved.
        constexpr int CHUNKS = COLUMNS == 1 ? 1 : 2;
        Chunk<Sample, WIDTH> ring[HEIGHT][CHUNKS];
        const auto read_row = [&](int slot) {
            UNROLL for (int i = 0; i < CHUNKS; ++i)
                ring[slot][i] = reinterpret_cast<const Chunk<Sample, WIDTH>*>(samples)[i];
            samples += PITCH;
        };
        UNROLL for (int slot = 0; slot < HEIGHT - 1; ++slot)
            read_row(slot);
        NO_UNROLL for (;; rows -= HEIGHT, taps += HEIGHT * ROUND_COLUMNS) {
            UNROLL for (int turn = 0; turn < HEIGHT; ++turn) {
                read_row((turn + HEIGHT - 1) % HEIGHT);
                const auto* row_taps =
                    reinterpret_cast<const Chunk<Tap, WIDTH>*>(taps + turn * ROUND_COLUMNS);
                const Chunk<Tap, WIDTH> chunks[] = {row_taps[0], row_taps[COLUMNS > WIDTH]};
                UNROLL for (int k = 0; k < COLUMNS; ++k) {
                    UNROLL for (int output = 0; output < HEIGHT * WIDTH; ++output) {
                        const int i = output / WIDTH, j = output % WIDTH;
                        const auto& line = ring[(turn + i) % HEIGHT];
                        sums[i][j] =
                            multiply_add(element(chunks, k), element(line, j + k), sums[i][j]);
                    }
                }
                if (rows == turn + 1) return;
            }
        }
    }

    // The last strip takes what is left, up to the WIDTH + 1 columns that two chunks of samples
    // allow. Padding it with zeros would let a NaN reach outputs that it has no part in.
    template <int COLUMNS = WIDTH + 1>
    __forceinline__ void add_last_strip(Patch& sums, const Sample* samples, const Tap* taps,
                                        int rows, int columns) const {
        if constexpr (COLUMNS != WIDTH) {
            if (columns == COLUMNS) return slide<COLUMNS>(sums, samples, taps, rows);
        }
        if constexpr (COLUMNS > 1) add_last_strip<COLUMNS - 1>(sums, samples, taps, rows, columns);
    }

    __forceinline__ void add_strips(Patch& sums, const Sample* samples, const Round& round) const {
        int done = 0;
        NO_UNROLL for (; done + WIDTH <= round.columns && done + WIDTH + 1 != round.columns;
                       done += WIDTH)
            slide<WIDTH>(sums, samples + done, taps() + done, round.rows);
        add_last_strip(sums, samples + done, taps() + done, round.rows, round.columns - done);
    }

    // A band exchanges its sums through the tile, so that its stores coalesce.
    static Sum* band_sums() { return tile<Sum>() + band() * HEIGHT * ACROSS * WIDTH; }

    __forceinline__ static void put_sums(const Patch& sums) {
        UNROLL for (int i = 0; i < HEIGHT; ++i)
            reinterpret_cast<Chunk<Sum, WIDTH>*>(band_sums())[i * ACROSS + across()] = sums[i];
        ACROSS <= WARP ? __syncwarp() : __syncthreads();
    }

    // Stores a band whose first output is in `row` of `image`. If it is WHOLE, they all exist.
    template <int RUNS, bool WHOLE, typename Epilogue>
    __forceinline__ void store_outputs(const Epilogue& epilogue, Index image, Index row) const {
        const Index height = geometry.rows.outputs, width = geometry.columns.outputs;
        const Index column = first_column + across();
        const Index corner = (image * height + row) * width + column;
        NO_UNROLL for (u32 first = 0; first < HEIGHT * WIDTH; first += RUNS) {
            Span<1, RUNS> span;
            Lanes<typename Epilogue::Given, RUNS> given;
            UNROLL for (int run = 0; run < RUNS; ++run) {
                const int i = (first + run) / WIDTH, j = (first + run) % WIDTH * ACROSS;
                given[run].primitive0 = band_sums()[i * ACROSS * WIDTH + j + across()];
                if (WHOLE || (row + i < height && column + j < width)) {
                    span.set(run, corner + i * width + j);
                }
            }
            epilogue(span, given);
        }
    }

    template <int LINES, int COLUMNS, int EPILOGUE_RUNS, typename Prologue, typename Epilogue>
    __forceinline__ void correlate(const Prologue& prologue, const Epilogue& epilogue) const {
        __shared__ Sources sources;
        const CorrelationAxis &rows = geometry.rows, &columns = geometry.columns;
        const auto [image, down] = geometry.image_bands.divide(band());
        const Index row = first_row + down * HEIGHT;
        const bool works = image < images() && row < rows.outputs;
        const int line = image * geometry.image_lines.value + down * HEIGHT;
        Patch sums = {};
        NO_UNROLL for (Round round = {}; round.first_row < rows.taps;) {
            round.rows = min(Index(ROUND_ROWS), rows.taps - round.first_row);
            round.columns = min(Index(ROUND_COLUMNS), columns.taps - round.first_column);
            find_sources(sources, round);
            load_taps(round);
            __syncthreads();
            if (is_inside(round)) {
                load_samples<LINES, COLUMNS, true>(prologue, sources, round);
            } else {
                load_samples<LINES, COLUMNS, false>(prologue, sources, round);
            }
            __syncthreads();
            if (works) add_strips(sums, tile<Sample>() + line * PITCH + across() * WIDTH, round);
            __syncthreads();
            round.first_column += ROUND_COLUMNS;
            if (round.first_column >= columns.taps) round = {round.first_row + ROUND_ROWS};
        }
        put_sums(sums);
        if (!works) return;
        if (row + HEIGHT <= rows.outputs && first_column + ACROSS * WIDTH <= columns.outputs) {
            store_outputs<EPILOGUE_RUNS, true>(epilogue, first_image + image, row);
        } else {
            constexpr int FEWER_RUNS = EPILOGUE_RUNS < WIDTH ? EPILOGUE_RUNS : WIDTH;
            store_outputs<FEWER_RUNS, false>(epilogue, first_image + image, row);
        }
    }
};

template <typename Sample, typename Tap, typename Sum, int WIDTH, int ACROSS, int TILE_LINES,
          int PITCH, int LINES, int COLUMNS, int EPILOGUE_RUNS, typename Prologue,
          typename Epilogue>
__forceinline__ void correlation(const Geometry& geometry, const Prologue& prologue,
                                 const Epilogue& epilogue) {
    const auto [stripe, column_block] = geometry.columns.blocks.divide(blockIdx.x);
    const auto [stack, row_block] = geometry.rows.blocks.divide(stripe);
    const Correlator<Sample, Tap, Sum, WIDTH, ACROSS, TILE_LINES, PITCH> block = {
        geometry, stack * geometry.block_images, row_block * geometry.image_bands.value * HEIGHT,
        column_block * ACROSS * WIDTH};
    block.template correlate<LINES, COLUMNS, EPILOGUE_RUNS>(prologue, epilogue);
}

// The gradient of a layer's 3 x 3 taps: for each tap, a matrix product that sums over the pixels.
//
// A warp keeps the sums of one step of inputs by one of outputs, for all nine taps. A block takes its
// *share* of the square tiles of pixels in turn. Where it has fewer than four pairs of steps, its warps
// divide each tile into *bands* of rows. Each band of each share is one part of the result.
#pragma once
#include "layer_window.cuh"

struct alignas(16) Geometry {
    const void *features, *gradient;
    Index height, width, inputs, outputs, tiles, shares;
    // Blocks go through the inputs, then the outputs, and then the shares.
    Divisor input_teams, output_teams, tile_columns, tile_rows;
};

constexpr int SIDE = 16;

struct TapSums {
    // By the tap's row and column, and then by eight outputs at a time.
    Lanes<f32, 4> tiles[3][3][2] = {};

    // Adds COUNT rows of pixels from `top` on. Each line of features meets three rows of the gradient.
    template <typename FeatureWindow, typename GradientWindow, int COUNT>
    __forceinline__ void add(int top, int input_step, int output_step) {
        const int lane = threadIdx.x % WARP;
        const int column = lane % 8 + lane / 16 * 8, piece = 2 * input_step + lane / 8 % 2;
        uint4 rows[3];
        UNROLL for (int line = 0; line < COUNT + 2; ++line) {
            if (line < COUNT) {
                const auto* const row = GradientWindow::at(top + line, lane % 16, 2 * output_step + lane / 16);
                rows[line % 3] = load_transposed_matrices(row);
            }
            UNROLL for (int across = 0; across < 3; ++across) {
                const uint4 features =
                    load_transposed_matrices(FeatureWindow::at(top + line, column + across, piece));
                UNROLL for (int down = 0; down < 3; ++down) {
                    if (line < down || line - down >= COUNT) continue;
                    const uint4 row = rows[(line - down) % 3];
                    add_product(tiles[down][across][0], features, {row.x, row.y});
                    add_product(tiles[down][across][1], features, {row.z, row.w});
                }
            }
        }
    }

    // Its steps start at the channels `input` and `output`.
    template <typename Epilogue>
    __forceinline__ void store(const Geometry& geometry, const Epilogue& epilogue, Index part, Index input,
                               Index output) const {
        const int lane = threadIdx.x % WARP;
        UNROLL for (int corner = 0; corner < 4; ++corner) {
            const Index row = input + lane / 4 + corner / 2 * 8;
            const Index column = output + lane % 4 * 2 + corner % 2 * 8;
            if (row >= geometry.inputs || column >= geometry.outputs) continue;
            UNROLL for (int tap = 0; tap < 9; ++tap) {
                const auto& sums = tiles[tap / 3][tap % 3][corner % 2];
                const Index start = ((part * 9 + tap) * geometry.inputs + row) * geometry.outputs;
                Span<2, 1> span;
                span.set(0, start + column, geometry.outputs - column);
                epilogue(span, {{{sums[corner / 2 * 2]}, {sums[corner / 2 * 2 + 1]}}});
            }
        }
    }
};

template <int INPUT_STEPS, int OUTPUT_STEPS, typename Prologue, typename Epilogue>
__forceinline__ void weight_gradient(const Geometry& geometry, const Prologue& prologue,
                                     const Epilogue& epilogue) {
    using FeatureWindow = SharedWindow<f16, SIDE + 2, SIDE + 2, INPUT_STEPS>;
    using GradientWindow = SharedWindow<f16, SIDE, SIDE, OUTPUT_STEPS, false, FeatureWindow::END>;
    constexpr int BANDS = THREADS / WARP / (INPUT_STEPS * OUTPUT_STEPS), BAND_ROWS = SIDE / BANDS;
    const auto [rest, input_team] = geometry.input_teams.divide(blockIdx.x);
    const auto [share, output_team] = geometry.output_teams.divide(rest);
    const Index first_input = input_team * (INPUT_STEPS * STEP);
    const Index first_output = output_team * (OUTPUT_STEPS * STEP);
    const int warp = threadIdx.x / WARP, band = warp / (INPUT_STEPS * OUTPUT_STEPS);
    const int input_step = warp % INPUT_STEPS, output_step = warp / INPUT_STEPS % OUTPUT_STEPS;
    const Index input = first_input + input_step * STEP, output = first_output + output_step * STEP;

    TapSums sums;
    NO_UNROLL for (Index tile = share; tile < geometry.tiles; tile += geometry.shares) {
        const auto [strip, tile_column] = geometry.tile_columns.divide(tile);
        const auto [image, tile_row] = geometry.tile_rows.divide(strip);
        const Index top = tile_row * SIDE, left = tile_column * SIDE;
        const Index height = geometry.height, width = geometry.width;
        const Features features = {geometry.features, image, height, width, geometry.inputs, top - 1, left - 1};
        const Features gradient = {geometry.gradient, image, height, width, geometry.outputs, top, left};
        __syncthreads();
        FeatureWindow::template start_loading<1>(features, first_input, [&](const auto& span) {
            return bit_cast<Lanes<f16, FeatureWindow::PIECE>>(prologue(span));
        });
        GradientWindow::template start_loading<1>(gradient, first_output, [&](const auto& span) {
            return span.load(static_cast<const f16*>(gradient.data), Dense{});
        });
        finish_copies();
        __syncthreads();
        if (input >= geometry.inputs || output >= geometry.outputs) continue;
        sums.add<FeatureWindow, GradientWindow, BAND_ROWS>(band * BAND_ROWS, input_step, output_step);
    }
    sums.store(geometry, epilogue, share * BANDS + band, input, output);
}

// An elementwise kernel for operands that run along different axes, as in `a + b.t()`.
//
// A warp works on 4 runs across by 8 rows down. That fills whole 32-byte sectors in either
// direction, so nothing has to pass through shared memory.
#pragma once
#include "divisor.cuh"
#include "span.cuh"

// The stage's shape is [planes, rows, middle, columns], and a block takes a tile of rows by
// columns.
struct alignas(16) Geometry {
    Index rows, columns;
    Divisor middle, row_tiles, column_tiles;
};

constexpr int TILE_SIDE = 16;  // In threads.
static_assert(TILE_SIDE * TILE_SIDE == THREADS);

constexpr int WARP_COLUMNS = 4, WARP_ROWS = WARP / WARP_COLUMNS;
constexpr int WARPS_ACROSS = TILE_SIDE / WARP_COLUMNS;

template <int WIDTH, int RUNS, typename Epilogue>
__forceinline__ void tile(const Geometry& geometry, const Epilogue& epilogue) {
    const auto [band, column_tile] = geometry.column_tiles.divide(blockIdx.x);
    const auto [sheet, row_tile] = geometry.row_tiles.divide(band);
    const auto [plane, middle] = geometry.middle.divide(sheet);

    const int warp = threadIdx.x / WARP, member = threadIdx.x % WARP;
    const int across = warp % WARPS_ACROSS * WARP_COLUMNS + member % WARP_COLUMNS;
    const int down = warp / WARPS_ACROSS * WARP_ROWS * RUNS + member / WARP_COLUMNS;
    const Index column = (column_tile * TILE_SIDE + across) * WIDTH;

    Span<WIDTH, RUNS> span;
    UNROLL for (int run = 0; run < RUNS; ++run) {
        const Index row = row_tile * TILE_SIDE * RUNS + down + run * WARP_ROWS;
        if (row < geometry.rows && column < geometry.columns) {
            const Index line = (plane * geometry.rows + row) * geometry.middle.value + middle;
            span.set(run, line * geometry.columns + column, geometry.columns - column);
        }
    }
    epilogue(span);
}

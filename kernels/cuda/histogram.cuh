// Histograms that are counted in shared memory.
//
// A block counts several short rows, or one slice of the bins for one part of a row. It keeps as
// many copies of each counter as fit, up to one for each lane, so that a warp's additions fall in
// different banks whatever the values. If rows are cut into parts, a second launch adds the parts'
// counts.
#pragma once
#include "contiguous.cuh"
#include "divisor.cuh"
#include "prefix.cuh"

struct alignas(16) Geometry {
    u32* partials;  // [parts, rows, bins], if there are several parts.
    Index rows, bins, block_rows, slice_bins, part_len;
    Index cell_bytes;  // Of all the copies of a counter, whose number is a power of two.
    Index team_bits, spacing_bits;  // Of the teams that add parts.
    Divisor len, slices, parts;
};

template <int WIDTH, int RUNS, int EPILOGUE_WIDTH, bool SHORT_ROWS, bool SLICED, typename Prologue,
          typename Epilogue>
__forceinline__ void histogram(const Geometry& geometry, const Prologue& prologue,
                               const Epilogue& epilogue) {
    // [cells + 1, copies]. The extra cell takes the values that the block does not count.
    extern __shared__ u32 counters[];
    const auto [piece, slice] = geometry.slices.divide(blockIdx.x);
    const auto [group, part] = geometry.parts.divide(piece);
    const Index row = group * geometry.block_rows, begin = part * geometry.part_len;
    const u32 first_bin = SLICED ? slice * geometry.slice_bins : 0;
    const u32 bins = min(geometry.slice_bins, geometry.bins - Index(first_bin));
    const int rows = min(geometry.block_rows, geometry.rows - row), cells = rows * bins;
    const int copies = geometry.cell_bytes / sizeof(u32);

    for (int i = threadIdx.x; i < (cells + 1) * copies; i += THREADS) counters[i] = 0;
    __syncthreads();

    // Counting is bound by integer arithmetic, and in bytes an address is one multiply-add.
    u8* const own_copy = reinterpret_cast<u8*>(counters + (threadIdx.x & (copies - 1)));
    const int count = rows * min(geometry.part_len, geometry.len.value - begin);
    const auto count_value = [&](int index, u32 value) {
        u32 cell = min(value - first_bin, bins);
        if (SHORT_ROWS)
            cell = cell < bins ? geometry.len.divide(index).quotient * bins + cell : cells;
        atomicAdd(reinterpret_cast<u32*>(own_copy + cell * u32(geometry.cell_bytes)), 1);
    };
    read_range<WIDTH, RUNS>(prologue, row * geometry.len.value + begin, count, count_value);
    __syncthreads();

    const auto total = [&](int cell) {
        u32 sum = 0;
        // Each thread starts at another copy, and so in another bank.
        for (int i = 0; i < copies; ++i) {
            sum += counters[cell * copies + ((threadIdx.x + i) & (copies - 1))];
        }
        return sum;
    };
    const Index origin = row * geometry.bins + first_bin;
    if (geometry.parts.value == 1) {
        write_range<EPILOGUE_WIDTH>(epilogue, origin, cells, total);
    } else {
        u32* const partials = geometry.partials + part * geometry.rows * geometry.bins + origin;
        for (int cell = threadIdx.x; cell < cells; cell += THREADS) partials[cell] = total(cell);
    }
}

template <int WIDTH, int RUNS, int EPILOGUE_WIDTH, bool SHORT_ROWS, bool SLICED, typename Prologue,
          typename Epilogue>
__forceinline__ void histogram_merge(const Geometry& geometry, const Prologue&,
                                     const Epilogue& epilogue) {
    ScanTeam<true> team(geometry.team_bits, geometry.spacing_bits);
    const Index cells = geometry.rows * geometry.bins;
    const Index cell = Index(blockIdx.x) * (THREADS >> geometry.team_bits) + team.number;
    const Index parts = cell < cells ? geometry.parts.value : 0;
    const u64 count = team.sum<u64>(geometry.partials + cell, parts, cells);
    if (cell < cells && team.member == 0) {
        Span<1, 1> span;
        span.set(0, cell);
        epilogue(span, {{{count}}});
    }
}

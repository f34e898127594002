//! Filters in two dimensions: `correlation.cuh`, which explains the terms.

use smallvec::smallvec;
use vsip_core::kernel::Stage;
use vsip_core::layout::Edge;
use vsip_core::primitive::{Correlation, CorrelationAxis};

use super::{Schedule, Scratch, WARP, affordable_lanes, index_type};
use crate::kernel_key::TemplateArgument::{Count, Type};
use crate::kernel_key::{Skeleton, Tuning};
use crate::parameters::Parameters;

/// Small blocks wait less at barriers.
const THREADS: usize = 128;
/// As many as leave a thread the registers for its patch and its window.
const RESIDENT_BLOCKS: usize = 7;
/// A band's share of the tile's lines, for up to 9 rows of taps.
const MAX_LINE_LANES: usize = 6;
/// A row of a patch, which is the most that shared memory moves at once.
const CHUNK_BYTES: usize = 16;
/// As in `correlation.cuh`.
const HEIGHT: usize = 4;
const ROUND_ROWS: usize = 16;
const ROUND_COLUMNS: usize = 32;
/// The patches in a band, for images that are too narrow for a warp.
const NARROW_BANDS: [usize; 3] = [2, 8, 16];

pub fn schedule(correlation: &Correlation, prologue: &Stage, epilogue: &Stage) -> Schedule {
    let Correlation { batch, rows, columns, sample_type, tap_type, .. } = *correlation;
    let sum_bytes = correlation.output_type().size();
    let width = CHUNK_BYTES / sum_bytes;
    // A patch's columns and one more cover a line of the tile. With some fewer, many lanes would be spare.
    let column_lanes = if affordable_lanes(prologue) >= width { width + 1 } else { 1 };
    let pitch =
        |across: usize| (across * width + ROUND_COLUMNS).next_multiple_of(across * column_lanes);
    // There is room for bands of a warp at the largest round, and so for the sums too.
    let tile_len = (THREADS / WARP * HEIGHT + ROUND_ROWS - 1) * pitch(WARP);
    let overlap = rows.taps.min(ROUND_ROWS) - 1;

    let is_low = rows.outputs <= HEIGHT && (HEIGHT + overlap) * pitch(THREADS) <= tile_len;
    let wide = if is_low && columns.outputs > 2 * WARP * width { THREADS } else { WARP };
    let narrow = NARROW_BANDS.into_iter().find(|across| columns.outputs <= across * width);
    let across = narrow.unwrap_or(wide);
    let (bands, tile_lines) = (THREADS / across, tile_len / pitch(across));
    let image_bands = rows.outputs.div_ceil(HEIGHT).min(bands).min((tile_lines - overlap) / HEIGHT);
    let image_lines = image_bands * HEIGHT + overlap;
    let block_images = batch.min(bands / image_bands).min(tile_lines / image_lines);
    let row_blocks = rows.outputs.div_ceil(image_bands * HEIGHT);
    let column_blocks = columns.outputs.div_ceil(across * width);

    // A block's patches may lie beyond the last output.
    let reach = (batch * rows.outputs + bands * HEIGHT).saturating_mul(columns.outputs);
    let mut geometry =
        Parameters::new(index_type(prologue, reach.max(2 * rows.taps * columns.taps)));
    geometry.buffer(Some(correlation.taps)).indices([batch, block_images]);
    append_axis(&mut geometry, rows, row_blocks);
    append_axis(&mut geometry, columns, column_blocks);
    geometry.divisors([image_bands, image_lines]);

    let types = [sample_type, tap_type, correlation.output_type()].map(Type);
    let shape = [width, across, tile_lines, pitch(across)];
    // Twice the usual lanes, so that a block mostly waits for memory only once.
    let line_lanes = ((2 * affordable_lanes(prologue) - 1) / column_lanes).min(MAX_LINE_LANES);
    let lanes = [line_lanes, column_lanes, affordable_lanes(epilogue).min(HEIGHT * width)];
    let arguments = types.into_iter().chain(shape.into_iter().chain(lanes).map(Count)).collect();
    let taps_bytes = ROUND_ROWS * ROUND_COLUMNS * tap_type.size();
    Schedule {
        skeleton: Skeleton {
            header: "correlation.cuh",
            entries: &["correlation"],
            threads: THREADS,
            tuning: Some(Tuning {
                shared_bytes: taps_bytes + tile_len * sum_bytes,
                resident_blocks: RESIDENT_BLOCKS,
                inlines_routines: false,
            }),
            arguments,
        },
        geometry,
        blocks: smallvec![batch.div_ceil(block_images) * row_blocks * column_blocks],
        scratch: Scratch::NONE,
    }
}

fn append_axis(geometry: &mut Parameters, dim: CorrelationAxis, blocks: usize) {
    let CorrelationAxis { len, taps, before, outputs, edge } = dim;
    let edge = match edge {
        Edge::Constant => 0,
        Edge::Nearest => 1,
        Edge::Wrap => 2,
        Edge::Mirror => 3,
        Edge::Symmetric => 4,
    };
    geometry.indices([len, taps, before, outputs, edge]).divisors([blocks]);
}

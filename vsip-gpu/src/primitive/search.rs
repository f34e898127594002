//! Block searches: `search.cuh`, which explains the terms.

use smallvec::smallvec;
use vsip_core::kernel::Stage;
use vsip_core::primitive::{Search, SearchAxis};

use super::{Schedule, Scratch, THREADS, WARP, affordable_lanes, even_share, index_type};
use crate::kernel_key::TemplateArgument::{Count, Flag};
use crate::kernel_key::{Skeleton, Tuning};
use crate::parameters::Parameters;

/// The most sums that a thread keeps.
const DEEPEST: usize = 16;
/// The most shifts in a tile, which keeps it within the 48 KiB that every GPU has.
const TILE_COLUMNS: usize = 72;
const TILE_STRIPS: usize = 5;
const NARROW_TILE_STRIPS: usize = 16;

pub fn schedule(search: &Search, prologue: &Stage, epilogue: &Stage) -> Schedule {
    let Search { rows, columns, .. } = *search;
    let tile_columns = even_share(columns.shifts, TILE_COLUMNS);
    // A narrow search takes more strips, and shallower ones, so that it has work for a warp.
    let wanted_strips = (WARP / tile_columns).clamp(1, NARROW_TILE_STRIPS);
    let depth = even_share(rows.shifts, rows.shifts.div_ceil(wanted_strips).min(DEEPEST));
    let tile_strips = even_share(rows.shifts.div_ceil(depth), TILE_STRIPS.max(wanted_strips));
    let threads = even_share(tile_strips * tile_columns, THREADS).next_multiple_of(WARP);
    let words = columns.side.div_ceil(4);
    let pitch = (tile_columns + 4 * (words - 1)).next_multiple_of(4);
    let lines = tile_strips * depth + rows.side - 1;

    let mut geometry = Parameters::new(index_type(prologue, rows.len * columns.len));
    geometry.buffer(Some(search.reference));
    for axis in 0..2 {
        geometry.buffer(search.guesses.map(|guesses| guesses[axis]));
    }
    for SearchAxis { len, side, step, first, shifts, .. } in [rows, columns] {
        geometry.indices([len, side, step, (first as isize).cast_unsigned(), shifts]);
    }
    geometry.divisors([columns.blocks, tile_columns]).indices([tile_strips]);

    let overhangs = |dim: SearchAxis| (dim.blocks - 1) * dim.step + dim.side > dim.len;
    let may_mask =
        search.is_masked || columns.side % 4 != 0 || overhangs(rows) || overhangs(columns);
    let counts = [rows.side, words, depth, pitch, affordable_lanes(epilogue).min(depth)].map(Count);
    Schedule {
        skeleton: Skeleton {
            header: "search.cuh",
            entries: &["search"],
            threads,
            tuning: Some(Tuning {
                shared_bytes: lines * pitch * size_of::<u32>(),
                resident_blocks: if rows.side <= 16 { 4 } else { 2 },
                inlines_routines: false,
            }),
            arguments: counts
                .into_iter()
                .chain([search.is_masked, may_mask, search.keeps_best].map(Flag))
                .collect(),
        },
        geometry,
        blocks: smallvec![rows.blocks * columns.blocks],
        scratch: Scratch::NONE,
    }
}

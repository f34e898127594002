//! The indices of a mask's true elements: `find.cuh`.

use smallvec::smallvec;
use vsip_core::kernel::Stage;
use vsip_core::primitive::Find;

use super::contiguous::{self, LoadLimits};
use super::{Schedule, Scratch, THREADS};
use crate::kernel_key::Skeleton;
use crate::parameters::Parameters;

/// The elements that a thread takes from a tile, as in `find.cuh`.
const SHARE: usize = 32;
/// Every block adds up the counts of the parts before its own, so there must not be too many.
const MAX_PARTS: usize = 1024;
/// Masks of up to this many tiles are too short to gain from a second launch.
const MAX_UNCUT_TILES: usize = 4;

pub fn schedule(find: &Find, prologue: &Stage, epilogue: &Stage) -> Schedule {
    let tiles = find.len.div_ceil(THREADS * SHARE);
    let part_tiles = if tiles > MAX_UNCUT_TILES { tiles.div_ceil(MAX_PARTS) } else { tiles };
    let parts = tiles.div_ceil(part_tiles);

    let index_type = prologue.program.index_type;
    let mut geometry = Parameters::new(index_type);
    geometry.scratch().indices([find.len, part_tiles * THREADS * SHARE]);
    let load_limits = LoadLimits { width: SHARE, lanes: SHARE };
    Schedule {
        skeleton: Skeleton {
            header: "find.cuh",
            entries: &["find_counts", "find"],
            threads: THREADS,
            tuning: None,
            arguments: contiguous::arguments(prologue, load_limits, epilogue).into(),
        },
        geometry,
        blocks: smallvec![parts - 1, parts],
        scratch: Scratch::Bytes((parts - 1) * index_type.size()),
    }
}

//! The places of a mask's true elements: `find.cuh`.

use smallvec::smallvec;
use vsip_core::kernel::Stage;
use vsip_core::primitive::Find;

use super::stretch::{self, Appetite};
use super::{Schedule, Scratch, THREADS};
use crate::blueprint::Skeleton;
use crate::parameters::Parameters;

/// The elements that a thread takes from a tile, as in `find.cuh`.
const SHARE: usize = 32;
/// Every block adds up the counts of the parts before its own, so there must not be too many.
const MOST_PARTS: usize = 1024;
/// Masks of up to this many tiles are over before a second launch would pay.
const MOST_UNCUT_TILES: usize = 4;

pub fn schedule(find: &Find, input: &Stage, output: &Stage) -> Schedule {
    let tiles = find.len.div_ceil(THREADS * SHARE);
    let part_tiles = if tiles > MOST_UNCUT_TILES { tiles.div_ceil(MOST_PARTS) } else { tiles };
    let parts = tiles.div_ceil(part_tiles);

    let index_type = input.program.index_type;
    let mut geometry = Parameters::new(index_type);
    geometry.scratch().indices([find.len, part_tiles * THREADS * SHARE]);
    let appetite = Appetite { width: SHARE, lanes: SHARE };
    Schedule {
        skeleton: Skeleton {
            header: "find.cuh",
            entries: &["find_counts", "find"],
            threads: THREADS,
            tuning: None,
            arguments: stretch::arguments(input, appetite, output).into(),
        },
        geometry,
        blocks: smallvec![parts - 1, parts],
        scratch: Scratch::Bytes((parts - 1) * index_type.size()),
    }
}

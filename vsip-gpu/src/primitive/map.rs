//! Elementwise kernels: `map.cuh`, or `tile.cuh` when an operand is transposed.

use smallvec::smallvec;
use vsip_core::kernel::{Source, Stage};

use super::{SECTOR_BYTES, Schedule, Scratch, THREADS, affordable_lanes, runs_in_flight};
use crate::kernel_key::{Skeleton, TemplateArgument::Count};
use crate::parameters::Parameters;

const VECTOR_BYTES: usize = 16;
/// The threads along each side of a tile, as in `tile.cuh`.
const TILE_SIDE: usize = 16;

/// A load or a store.
struct Transfer<'a> {
    element_bytes: usize,
    strides: &'a [isize],
    displaced: bool,
}

impl Transfer<'_> {
    fn step(&self) -> isize {
        self.strides[self.strides.len() - 1]
    }

    fn is_contiguous(&self) -> bool {
        !self.displaced && self.step() == 1
    }

    fn shares_sectors(&self, stride: isize) -> bool {
        stride.unsigned_abs() < SECTOR_BYTES / self.element_bytes
    }
}

pub fn schedule(stage: &Stage) -> Schedule {
    let width = vector_width(stage);
    if let Some(axis) =
        transfers(stage).iter().find_map(|transfer| transposed_axis(stage, transfer))
    {
        return tiled(stage, axis, width.min(4));
    }
    in_order(stage, width)
}

/// The elements in a run that makes a vector of the widest contiguous load or store.
pub fn vector_width(stage: &Stage) -> usize {
    let contiguous = transfers(stage).into_iter().filter(Transfer::is_contiguous);
    let element_bytes = contiguous.map(|transfer| transfer.element_bytes).max();
    element_bytes.map_or(1, |bytes| VECTOR_BYTES / bytes).min(affordable_lanes(stage))
}

fn transfers(stage: &Stage) -> Vec<Transfer<'_>> {
    let instructions = &stage.program.instructions;
    let transfer = |value: usize, access: usize, displaced| Transfer {
        element_bytes: instructions[value].dtype.size(),
        strides: &stage.accesses[access].strides,
        displaced,
    };
    let loads = instructions.iter().enumerate().filter_map(|(value, step)| match step.source {
        Source::Load { access, displacement, .. } => {
            Some(transfer(value, access, displacement.is_some()))
        }
        _ => None,
    });
    let stores = stage.program.stores.iter();
    loads.chain(stores.map(|store| transfer(store.value, store.access, false))).collect()
}

/// An outer axis along which `transfer` is close-packed while along the last it is not, if both
/// are long enough to fill a tile.
fn transposed_axis(stage: &Stage, transfer: &Transfer<'_>) -> Option<usize> {
    let (&columns, outer) = stage.shape.split_last()?;
    if columns < 2 * TILE_SIDE || transfer.shares_sectors(transfer.step()) {
        return None;
    }
    let strides = transfer.strides;
    (0..outer.len())
        .filter(|&axis| outer[axis] >= TILE_SIDE && strides[axis] != 0)
        .min_by_key(|&axis| strides[axis].unsigned_abs())
        .filter(|&axis| transfer.shares_sectors(strides[axis]))
}

fn in_order(stage: &Stage, width: usize) -> Schedule {
    let (count, runs) = (stage.element_count(), runs_in_flight(stage, width));
    let mut geometry = Parameters::new(stage.program.index_type);
    geometry.indices([count]);
    Schedule {
        skeleton: skeleton("map.cuh", &["map"], width, runs),
        geometry,
        blocks: smallvec![count.div_ceil(THREADS * width * runs)],
        scratch: Scratch::NONE,
    }
}

fn tiled(stage: &Stage, axis: usize, width: usize) -> Schedule {
    let runs = (affordable_lanes(stage) / width).min(2);
    let (shape, last) = (&stage.shape, stage.shape.len() - 1);
    let (planes, rows) = (shape[..axis].iter().product::<usize>(), shape[axis]);
    let (middle, columns) = (shape[axis + 1..last].iter().product(), shape[last]);
    let row_tiles = rows.div_ceil(TILE_SIDE * runs);
    let column_tiles = columns.div_ceil(TILE_SIDE * width);
    let mut geometry = Parameters::new(stage.program.index_type);
    geometry.indices([rows, columns]).divisors([middle, row_tiles, column_tiles]);
    Schedule {
        skeleton: skeleton("tile.cuh", &["tile"], width, runs),
        geometry,
        blocks: smallvec![planes * middle * row_tiles * column_tiles],
        scratch: Scratch::NONE,
    }
}

fn skeleton(
    header: &'static str,
    entries: &'static [&'static str],
    width: usize,
    runs: usize,
) -> Skeleton {
    Skeleton {
        header,
        entries,
        threads: THREADS,
        tuning: None,
        arguments: vec![Count(width), Count(runs)],
    }
}

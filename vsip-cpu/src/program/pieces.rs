//! Runs a strip piece by piece, one piece for each loop partition that it overlaps.

use std::{mem, ptr};

use super::partition::{LoopPartition, PARTITION_COST, Partitioner, Shortcut};
use super::{Action, Frame, PrimitiveOutputs, Step};
use crate::access::{Mover, Strip};

/// How far the cost of finding partitions may exceed the work that they have saved, in elements. It
/// allows for a few breakpoints in a row.
const MAX_DEBT: usize = 12 * PARTITION_COST;

/// When partitions are too short to pay, this many elements are computed without them before the
/// next try.
const REST: usize = 1 << 16;

/// The partitioning state that a frame keeps from strip to strip.
#[derive(Default)]
pub struct Pieces {
    partition: LoopPartition,
    debt: usize,
    rest: usize,
    /// Whether the last strip had several pieces, so that its results are in the partitioner's
    /// `joins`.
    pub are_joined: bool,
}

impl Frame<'_> {
    /// # Safety
    /// As for [`run`](Self::run), with a strip that is not a tile.
    pub(super) unsafe fn run_in_pieces(
        &mut self,
        partitioner: &Partitioner,
        strip: Strip,
        primitive: PrimitiveOutputs,
    ) {
        let (program, mut pieces) = (self.program(), mem::take(&mut self.pieces));
        let mut done = 0;
        // SAFETY: the pieces make up the strip, each lies in its partition, and a join has room for
        // a strip.
        unsafe {
            while done < strip.columns {
                let (start, partition) = (strip.start + done, &mut pieces.partition);
                let primitive = PrimitiveOutputs { skipped: primitive.skipped + done, ..primitive };
                if pieces.rest == 0 && !partition.range.contains(&start) {
                    pieces.debt += PARTITION_COST;
                    let rest = Strip::flat(start, program.element_count - start);
                    if pieces.debt > MAX_DEBT
                        || partition.renew(program, partitioner, self.slot(0), rest).is_none()
                    {
                        (pieces.debt, pieces.rest) = (0, REST);
                    }
                }
                let mut len = strip.columns - done;
                if pieces.rest == 0 {
                    len = len.min(partition.range.end - start);
                    pieces.debt = pieces.debt.saturating_sub(len);
                    let corner = [0, start - partition.range.start];
                    self.execute_partition(partition, corner, Strip::flat(start, len), primitive);
                } else {
                    pieces.rest = pieces.rest.saturating_sub(len);
                    self.execute(&program.steps, Strip::flat(start, len), primitive);
                }
                pieces.are_joined = len < strip.columns;
                if pieces.are_joined {
                    for (&slot, &(size, join)) in program.results.iter().zip(&partitioner.joins) {
                        ptr::copy_nonoverlapping(
                            *self.slot(slot),
                            self.memory.at(join + done * size),
                            len * size,
                        );
                    }
                }
                done += len;
            }
        }
        self.pieces = pieces;
    }

    /// Runs a strip that lies in the partition, from the row and the column of `corner` on.
    pub(super) unsafe fn execute_partition(
        &mut self,
        partition: &LoopPartition,
        corner: [usize; 2],
        strip: Strip,
        primitive: PrimitiveOutputs,
    ) {
        for step in partition.steps.iter().rev().map(|&number| &self.program().steps[number]) {
            // SAFETY: the partition runs every step whose value a later one reads.
            unsafe {
                *self.slot(step.slot) = match &step.shortcut {
                    Some((shortcut, mover)) => {
                        self.take_shortcut(step, *shortcut, mover, partition, corner, strip)
                    }
                    None => self.perform(step, &strip, primitive),
                };
            }
        }
    }

    /// Gives the address of the step's value.
    unsafe fn take_shortcut(
        &self,
        step: &Step,
        shortcut: Shortcut,
        mover: &Mover,
        partition: &LoopPartition,
        corner: [usize; 2],
        strip: Strip,
    ) -> *mut u8 {
        let displaced = |displacement: Option<usize>| {
            let (Action::Gather { location, .. } | Action::Scatter { location, .. }) = step.action
            else {
                unreachable!("only loads and stores are displaced")
            };
            // A partition ends with the line of each walk.
            let (offset, [down, across]) = self.program().walks[location.walk].corner(strip);
            let (by, [row_slope, slope]) =
                displacement.map_or((0, [0; 2]), |by| partition.displacement(by, corner));
            (mover.offset(self.buffer(location), offset + by), [down + row_slope, across + slope])
        };
        // SAFETY: each arm moves the same elements as the step itself would.
        unsafe {
            let (source, strides) = match shortcut {
                Shortcut::Store { displacement, .. } => {
                    let (source, (target, strides)) =
                        (*self.slot(step.slot), displaced(displacement));
                    strip.for_each_run(0, strides, |run| mover.store_run(source, target, run));
                    return source;
                }
                Shortcut::Load { displacement } => displaced(Some(displacement)),
                Shortcut::Choose { condition, branches } => {
                    let taken = branches[usize::from(partition.holds(condition))];
                    let strides =
                        if taken.is_uniform { [0; 2] } else { [strip.columns as isize, 1] };
                    (*self.slot(taken.slot), strides)
                }
            };
            // A branch's register is free for other values once the choice has been made.
            let is_in_frame =
                source.addr().wrapping_sub(self.memory.at(0).addr()) < self.program().frame_bytes;
            if strip.even_stride(strides) == Some(1) && !is_in_frame && step.store.is_none() {
                return source;
            }
            let target = self.target(step, strip);
            strip.for_each_run(0, strides, |run| mover.load_run(target, source, run));
            target
        }
    }
}

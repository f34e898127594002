//! Runs a strip piece by piece, each under its own forecast.

use std::{mem, ptr};

use super::forecast::{FORECAST_COST, Forecast, Forecaster, Shortcut};
use super::{Action, Frame, PrimitiveOutputs, Step};
use crate::access::{Mover, Run, Spacing, Strip};

/// How far forecasts may get ahead of paying for themselves, in elements: enough for a few edges in a row.
const MOST_DEBT: usize = 12 * FORECAST_COST;

/// When they do not pay, so many elements are computed plainly before the next try.
const REST: usize = 1 << 16;

/// What a frame remembers from strip to strip.
#[derive(Default)]
pub struct Pieces {
    forecast: Forecast,
    debt: usize,
    rest: usize,
    /// Whether the last strip had several pieces, so that its results are in the forecaster's joins.
    pub are_joined: bool,
}

impl Frame<'_> {
    /// # Safety
    /// As for [`run`](Self::run), with a strip that is not a tile.
    pub(super) unsafe fn run_in_pieces(
        &mut self,
        forecaster: &Forecaster,
        strip: Strip,
        primitive: PrimitiveOutputs,
    ) {
        let (program, mut pieces) = (self.program(), mem::take(&mut self.pieces));
        let mut done = 0;
        // SAFETY: the pieces make up the strip, each lies in its forecast, and a join has room for a strip.
        unsafe {
            while done < strip.columns {
                let (start, forecast) = (strip.start + done, &mut pieces.forecast);
                let primitive = PrimitiveOutputs { skipped: primitive.skipped + done, ..primitive };
                if pieces.rest == 0 && !forecast.range.contains(&start) {
                    pieces.debt += FORECAST_COST;
                    if pieces.debt > MOST_DEBT
                        || forecast.renew(program, forecaster, self.slot(0), start).is_none()
                    {
                        (pieces.debt, pieces.rest) = (0, REST);
                    }
                }
                let mut len = strip.columns - done;
                if pieces.rest == 0 {
                    len = len.min(forecast.range.end - start);
                    pieces.debt = pieces.debt.saturating_sub(len);
                    self.execute_foreseen(forecast, Strip::flat(start, len), primitive);
                } else {
                    pieces.rest = pieces.rest.saturating_sub(len);
                    self.execute(&program.steps, Strip::flat(start, len), primitive);
                }
                pieces.are_joined = len < strip.columns;
                if pieces.are_joined {
                    for (&slot, &(size, join)) in program.results.iter().zip(&forecaster.joins) {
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

    unsafe fn execute_foreseen(
        &mut self,
        forecast: &Forecast,
        strip: Strip,
        primitive: PrimitiveOutputs,
    ) {
        for step in forecast.steps.iter().rev().map(|&number| &self.program().steps[number]) {
            // SAFETY: the forecast runs every step whose value a later one reads.
            unsafe {
                *self.slot(step.slot) = match &step.shortcut {
                    Some((shortcut, mover)) => {
                        self.take_shortcut(step, *shortcut, mover, forecast, strip)
                    }
                    None => self.perform(step, strip, primitive),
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
        forecast: &Forecast,
        strip: Strip,
    ) -> *mut u8 {
        let displaced = |displacement: Option<usize>| {
            let (Action::Gather { place, .. } | Action::Scatter { place, .. }) = step.action else {
                unreachable!("only loads and stores are displaced")
            };
            let run = self.program().walks[place.walk].single_run(strip);
            let (offset, stride) = run.expect("a forecast ends with the line of each walk");
            let (by, slope) =
                displacement.map_or((0, 0), |by| forecast.displacement(by, strip.start));
            (mover.offset(self.buffer(place), offset + by), stride + slope)
        };
        // SAFETY: each arm moves the same elements as the step itself would.
        unsafe {
            let (source, stride) = match shortcut {
                Shortcut::Store { displacement, .. } => {
                    let (source, (target, stride)) =
                        (*self.slot(step.slot), displaced(displacement));
                    let run = Run {
                        position: 0,
                        len: strip.columns,
                        offset: 0,
                        spacing: Spacing::Stride(stride),
                    };
                    mover.store_run(source, target, run);
                    return source;
                }
                Shortcut::Load { displacement } => displaced(Some(displacement)),
                Shortcut::Choose { condition, branches } => {
                    let taken = branches[usize::from(forecast.holds(condition))];
                    (*self.slot(taken.slot), isize::from(!taken.is_uniform))
                }
            };
            // A branch's register is free for other values once the choice has been made.
            let is_in_frame =
                source.addr().wrapping_sub(self.memory.at(0).addr()) < self.program().frame_bytes;
            if stride == 1 && !is_in_frame && step.store.is_none() {
                return source;
            }
            let target = self.target(step, strip);
            mover.pack(target, source, stride, strip.columns);
            target
        }
    }
}

//! IIR filters. Each output depends on the previous one, so one signal cannot be vectorised along
//! time. The SIMD lanes hold different signals instead: channels if there are many, or else pieces
//! of one channel.

mod channels;
mod lanes;
mod pieces;

use std::fmt;
use std::ops::Range;

use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::primitive::Iir;
use vsip_core::{Result, match_class};

use super::batch::Batch;
use super::reduce_then_scan::{self, ReduceThenScan};
use super::stages::{StageRunner, Stages};
use super::transposer::Transposer;
use crate::level::{Compiled, Level};
use crate::scratch::Scratch;
use crate::vector::WithVectors;
use lanes::{LANES, Pass, Recur, States};

/// The most samples that a lane takes at once.
const MAX_STEPS: usize = 256;

/// Shorter pieces would cost more to join than to filter.
const MIN_STEPS: usize = 16;

/// This many real signals are enough for the lanes of several threads.
const MANY_SIGNALS: usize = 8 * LANES;

/// The work of moving a real sample to its lane and back, and of one section, in additions.
const MOVE_WORK: usize = 16;
const SECTION_WORK: usize = 6;

fn parts(iir: &Iir) -> usize {
    1 + usize::from(iir.sample_type.is_complex())
}

fn is_cut(iir: &Iir) -> bool {
    let (signals, width) = (iir.channels * parts(iir), LANES / parts(iir));
    // Pieces are filtered twice, so half the lanes are enough where one thread would do all anyway.
    iir.len > MIN_STEPS
        && signals < if iir.len > width * MAX_STEPS { MANY_SIGNALS } else { LANES / 2 }
}

/// The channels that are filtered side by side.
pub fn lanes(iir: &Iir) -> usize {
    if is_cut(iir) { 1 } else { LANES / parts(iir) }
}

pub fn compile(iir: &Iir, prologue: &Stage, epilogue: &Stage, level: Level) -> Box<dyn Batch> {
    let (dtype, parts) = (iir.sample_type, parts(iir));
    let (width, is_cut) = (LANES / parts, is_cut(iir));
    let steps =
        if is_cut { iir.len.div_ceil(width).next_power_of_two().max(MIN_STEPS) } else { iir.len };
    let recur =
        match_class!(float, dtype.real(), T => level.compile::<WithVectors<f64, Recur<T>>>());
    Box::new(Cascade {
        iir: *iir,
        stages: Stages::new((prologue, dtype), (epilogue, dtype), level),
        parts,
        width,
        steps: steps.min(MAX_STEPS),
        is_cut,
        recur: recur.expect("filters are of floating-point types"),
        transposer: Transposer::new(dtype.size(), level),
    })
}

struct Cascade {
    iir: Iir,
    stages: Stages,
    /// Real numbers in a sample. Each has a lane.
    parts: usize,
    /// A block is `width` rows of `steps` samples. Each row is of a channel, or is a piece.
    width: usize,
    steps: usize,
    /// Whether the rows are pieces.
    is_cut: bool,
    recur: Compiled<Pass>,
    transposer: Transposer,
}

impl Cascade {
    /// The numbers in the state of a real signal.
    fn order(&self) -> usize {
        2 * self.iir.sections
    }

    fn block_work(&self) -> usize {
        let filtering = self.parts * (MOVE_WORK + SECTION_WORK * self.iir.sections);
        self.width * self.steps * (filtering + self.stages.work())
    }

    /// Calls `visit` for each number of a channel's state in a buffer, with its address, its index
    /// in the state, and its part (real or imaginary).
    fn for_each_number(
        &self,
        buffer: *mut f64,
        channel: usize,
        mut visit: impl FnMut(*mut f64, usize, usize),
    ) {
        for number in 0..self.order() {
            for part in 0..self.parts {
                let index = (channel * self.order() + number) * self.parts + part;
                visit(buffer.wrapping_add(index), number, part);
            }
        }
    }
}

/// One thread's block of samples, and the states of its lanes.
struct Block<'a> {
    cascade: &'a Cascade,
    arguments: &'a Arguments<'a>,
    runner: StageRunner<'a>,
    /// The samples in their own order, and with a row for each step.
    rows: *mut u8,
    lanes: *mut u8,
    states: *mut States,
    _memory: Scratch,
}

impl<'a> Block<'a> {
    /// # Safety
    /// The arguments are those of a launch.
    unsafe fn new(cascade: &'a Cascade, arguments: &'a Arguments<'a>) -> Self {
        let bytes = cascade.width * cascade.steps * cascade.stages.input_size;
        let memory = Scratch::new(2 * bytes + size_of::<States>());
        let (rows, lanes, states) =
            (memory.at(0), memory.at(bytes), memory.at(2 * bytes).cast::<States>());
        // SAFETY: the memory has room for the states, and the caller's promise is the stages'.
        let runner = unsafe {
            states.write_bytes(0, 1);
            cascade.stages.open(arguments)
        };
        Self { cascade, arguments, runner, rows, lanes, states, _memory: memory }
    }

    fn states(&mut self) -> &mut [[f64; LANES]] {
        // SAFETY: the states are initialised, and belong to this block.
        let all = unsafe { &mut *self.states };
        &mut all[..self.cascade.order()]
    }

    /// Transposes rows of `steps` samples into the lanes. There are `len` samples in all, and zeros
    /// fill the rest.
    unsafe fn load_lanes(&mut self, steps: usize, len: usize) {
        let Cascade { width, ref stages, transposer, .. } = *self.cascade;
        // SAFETY: the caller has read the samples, which fit the block.
        unsafe {
            let size = stages.input_size;
            self.rows.add(len * size).write_bytes(0, (width * steps - len) * size);
            transposer.run((self.lanes, width), (self.rows, steps), [width, steps]);
        }
    }

    /// Turns the lanes back into so many rows of `steps`.
    unsafe fn collect(&mut self, steps: usize, rows: usize) {
        let Cascade { width, transposer, .. } = *self.cascade;
        // SAFETY: the caller has loaded these rows.
        unsafe { transposer.run((self.rows, steps), (self.lanes, width), [steps, rows]) }
    }

    /// Advances the states through some of the steps that were loaded.
    unsafe fn filter(&mut self, steps: Range<usize>, gives_outputs: bool) {
        let Cascade { iir, width, ref stages, recur, .. } = *self.cascade;
        // SAFETY: the lanes hold these steps, and the buffer has a row for each section.
        unsafe {
            recur(&Pass {
                samples: self.lanes.add(steps.start * width * stages.input_size),
                steps: steps.len(),
                states: self.states,
                coefficients: self.arguments.buffers[iir.coefficients] as *const _,
                sections: iir.sections,
                gives_outputs,
            });
        }
    }

    /// Stores the state of a row as the next state of a channel, if that is wanted.
    unsafe fn keep_state(&mut self, row: usize, channel: usize) {
        let Some(buffer) = self.cascade.iir.next_state else { return };
        let (cascade, buffer) = (self.cascade, self.arguments.buffers[buffer] as *mut f64);
        let states = self.states();
        // SAFETY: the buffer has a state for each channel, and the caller has this channel's end.
        cascade.for_each_number(buffer, channel, |target, number, part| unsafe {
            *target = states[number][row * cascade.parts + part];
        });
    }
}

impl Launcher for Cascade {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        // SAFETY: the caller's promise is the functions'.
        unsafe {
            if self.is_cut {
                return reduce_then_scan::launch(self, arguments);
            }
            channels::launch(self, arguments);
        }
        Ok(())
    }
}

impl Batch for Cascade {
    fn task_bytes(&self) -> usize {
        0
    }

    fn problem_work(&self) -> usize {
        self.block_work() / (self.width * self.steps) * self.iir.len
    }

    unsafe fn run_problems(&self, arguments: &Arguments<'_>, channels: Range<usize>, _: *mut u8) {
        // SAFETY: the caller's promise is the functions', and the pieces are whole channels.
        unsafe {
            if !self.is_cut {
                return channels::run(self, arguments, channels);
            }
            let pieces = self.decomposition().pieces;
            self.finish(arguments, channels.start * pieces..channels.end * pieces, None);
        }
    }
}

impl fmt::Display for Cascade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { width, steps, .. }, rows) =
            (self, if self.is_cut { "pieces" } else { "channels" });
        self.stages.list(f, format_args!("filter {width} {rows} at once, {steps} samples of each"))
    }
}

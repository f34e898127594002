//! Runs a program strip by strip. A *frame* is one thread's memory for that: its slots and
//! registers.

use std::ptr;

use vsip_core::backend::{Address, Arguments};

use super::pieces::Pieces;
use super::{Action, Location, Program, Slot, Step};
use crate::LINE;
use crate::access::{Panel, Steering, Strip, prefetch};
use crate::ops::Operands;
use crate::scratch::Scratch;

/// A primitive's outputs for a strip. Output `k` starts `k * pitch` bytes after `first`, and the
/// strip starts `skipped` elements into it.
#[derive(Clone, Copy)]
pub struct PrimitiveOutputs {
    pub first: *const u8,
    pub pitch: usize,
    pub skipped: usize,
}

impl PrimitiveOutputs {
    /// For stages that read no primitive.
    pub const NONE: Self = Self { first: ptr::null(), pitch: 0, skipped: 0 };
}

/// The slots and registers of one thread that runs a program. Its stores are complete once it is
/// dropped.
pub struct Frame<'a> {
    program: &'a Program,
    arguments: &'a Arguments<'a>,
    pub(super) memory: Scratch,
    pub(super) pieces: Pieces,
    /// A value that is computed straight into the caller's memory, and where.
    redirection: Option<(Slot, Address)>,
}

impl<'a> Frame<'a> {
    /// Computes the uniform values.
    ///
    /// # Safety
    /// The arguments are as `Launcher::launch` requires for the program's kernel.
    #[inline]
    pub unsafe fn new(program: &'a Program, arguments: &'a Arguments<'a>) -> Self {
        let (memory, pieces) = (Scratch::new(program.frame_bytes), Pieces::default());
        let mut frame = Self { program, arguments, memory, pieces, redirection: None };
        // SAFETY: the frame has room for the panels. No stage is empty, no strip is longer than its
        // stage, and these steps read no primitive.
        unsafe {
            program.panels.iter().for_each(|&panel| Panel::clear(frame.memory.at(panel)));
            frame.execute(&program.uniforms, Strip::flat(0, 1), PrimitiveOutputs::NONE);
            if !program.fills.is_empty() {
                frame.execute(
                    &program.fills,
                    Strip::flat(0, program.strip_len),
                    PrimitiveOutputs::NONE,
                );
            }
        }
        frame
    }

    pub fn program(&self) -> &'a Program {
        self.program
    }

    /// Computes and stores a strip.
    ///
    /// # Safety
    /// The strip lies in the stage, has from 1 to `strip_len` elements, and is not being run by
    /// another thread if the stage has stores. `primitive` holds the outputs that the stage reads.
    #[inline]
    pub unsafe fn run(&mut self, strip: Strip, primitive: PrimitiveOutputs) {
        debug_assert!((1..=self.program.strip_len).contains(&strip.len()));
        debug_assert!(strip.start + strip.len() <= self.program.element_count);
        // SAFETY: the caller's promise is the function's.
        unsafe {
            match &self.program.partitioner {
                Some(partitioner) => self.run_in_pieces(partitioner, strip, primitive),
                None if self.program.streams.is_empty() => {
                    self.execute(&self.program.steps, strip, primitive)
                }
                None => self.run_prefetching(strip, primitive),
            }
        }
    }

    /// Fetches a share of the next strip before each loop, so that memory does not idle while they compute.
    ///
    /// # Safety
    /// As for [`run`](Self::run).
    unsafe fn run_prefetching(&mut self, strip: Strip, primitive: PrimitiveOutputs) {
        let Program { steps, streams, walks, .. } = self.program;
        let share = strip.len().div_ceil(self.program.loop_count());
        let mut ahead = strip.len();
        for step in steps {
            if step.is_loop() {
                for &(location, size) in streams {
                    let Some(offset) = walks[location.walk].contiguous(strip) else { continue };
                    let skipped = (offset + ahead as isize) * size as isize;
                    let start = self.buffer(location).wrapping_offset(skipped);
                    (0..share * size).step_by(LINE).for_each(|at| prefetch(start.wrapping_add(at)));
                }
                ahead += share;
            }
            // SAFETY: the steps run in order, and the frame has all their slots.
            unsafe { *self.slot(step.slot) = self.perform(step, &strip, primitive) };
        }
    }

    /// Runs a strip, and leaves its first result at `target` instead of [`result`](Self::result).
    ///
    /// # Safety
    /// As for [`run`](Self::run). The result's elements have `size` bytes, and the target has room for them in
    /// memory that the stage does not use.
    #[inline]
    pub unsafe fn run_into(
        &mut self,
        strip: Strip,
        primitive: PrimitiveOutputs,
        target: *mut u8,
        size: usize,
    ) {
        self.redirection = self
            .program
            .partitioner
            .is_none()
            .then_some((self.program.results[0], target as Address));
        // SAFETY: the caller's promise is the function's, and the result is the target or apart from it.
        unsafe {
            self.run(strip, primitive);
            if self.result(0) != target {
                ptr::copy_nonoverlapping(self.result(0), target, strip.len() * size);
            }
        }
        self.redirection = None;
    }

    /// Starts to fetch the contiguous memory that a strip will load and store.
    #[inline]
    pub fn prefetch(&self, strip: Strip) {
        for step in &self.program.steps {
            if let Action::Load { location, .. } | Action::Store { location, .. } = step.action
                && let Some(start) = self.in_place(location, step, strip)
            {
                let lines = (0..strip.len() * step.dtype.size()).step_by(LINE);
                lines.for_each(|offset| prefetch(start.wrapping_add(offset)));
            }
        }
    }

    /// Computes and stores `len` consecutive flat indices, whose primitive outputs start at `first`
    /// and are `pitch` bytes apart.
    ///
    /// # Safety
    /// As for [`run`](Self::run), but for the length.
    #[inline]
    pub unsafe fn run_all(&mut self, start: usize, len: usize, first: *const u8, pitch: usize) {
        let mut skipped = 0;
        while skipped < len {
            let strip = Strip::flat(start + skipped, self.program.strip_len.min(len - skipped));
            // SAFETY: the strip is part of what the caller promises.
            unsafe { self.run(strip, PrimitiveOutputs { first, pitch, skipped }) };
            skipped += strip.columns;
        }
    }

    /// The address of the stage's elements in a buffer, if the stage is only a dense load or only a
    /// dense store of the primitive's output. The primitive can then use the buffer directly
    /// instead of running the stage.
    pub fn plain_elements(&self) -> Option<*mut u8> {
        let (step, location) = match &self.program.steps[..] {
            [step @ Step { action: Action::Load { location, .. }, .. }]
                if self.program.results == [step.slot] =>
            {
                (step, location)
            }
            [
                Step { action: Action::Primitive(0), slot, .. },
                step @ Step { action: Action::Store { location, .. }, .. },
            ] if step.slot == *slot && self.program.results.is_empty() => (step, location),
            _ => return None,
        };
        self.in_place(*location, step, Strip::flat(0, self.program.element_count))
    }

    /// The elements of a result, until the next strip is run.
    ///
    /// # Safety
    /// A strip has been run.
    #[inline]
    pub unsafe fn result(&self, number: usize) -> *const u8 {
        if self.pieces.are_joined
            && let Some(partitioner) = &self.program.partitioner
        {
            return self.memory.at(partitioner.joins[number].1);
        }
        // SAFETY: running a strip sets the slots of all results.
        unsafe { *self.slot(self.program.results[number]) }
    }

    #[inline]
    pub(super) fn slot(&self, slot: Slot) -> *mut *mut u8 {
        self.memory.at(slot * size_of::<*mut u8>()).cast()
    }

    #[inline]
    pub(super) fn buffer(&self, location: Location) -> *mut u8 {
        self.arguments.buffers[location.buffer] as *mut u8
    }

    /// The address of a strip of `location`, if its elements lie side by side.
    #[inline(always)]
    fn in_place(&self, location: Location, step: &Step, strip: Strip) -> Option<*mut u8> {
        let offset = self.program.walks[location.walk].contiguous(strip)?;
        Some(self.buffer(location).wrapping_offset(offset * step.dtype.size() as isize))
    }

    /// Where a step puts its elements.
    #[inline(always)]
    pub(super) fn target(&self, step: &Step, strip: Strip) -> *mut u8 {
        let stored = step.store.and_then(|location| self.in_place(location, step, strip));
        stored.unwrap_or_else(|| match self.redirection {
            Some((slot, target)) if slot == step.slot => target as *mut u8,
            _ => self.memory.at(step.register.expect("only dense steps go without a register")),
        })
    }

    pub(super) unsafe fn execute(
        &mut self,
        steps: &[Step],
        strip: Strip,
        primitive: PrimitiveOutputs,
    ) {
        for step in steps {
            // SAFETY: the steps run in order, and the frame has all their slots.
            unsafe { *self.slot(step.slot) = self.perform(step, &strip, primitive) };
        }
    }

    /// Gives the address of the step's value. The strip is lent, since a copy for each step would stall.
    #[inline(always)]
    pub(super) unsafe fn perform(
        &self,
        step: &Step,
        strip: &Strip,
        primitive: PrimitiveOutputs,
    ) -> *mut u8 {
        let walks = &self.program.walks;
        // SAFETY: an earlier step set the slot of each operand, and its register is not reused
        // while it is needed. Registers have room for a *strip, and the kernel's accesses stay
        // inside their buffers.
        unsafe {
            match &step.action {
                Action::Compute { body, operands, .. } => {
                    let source = |position: usize| {
                        operands.get(position).map_or(ptr::null(), |&slot| *self.slot(slot))
                    };
                    let sources = [source(0), source(1), source(2)];
                    let target = self.target(step, *strip);
                    (body.run)(&Operands { target, sources, len: strip.len() });
                    target
                }
                &Action::Check { operands: [value, bound], report, run } => {
                    let report = self.arguments.buffers[report] as *const u8;
                    let sources = [*self.slot(value), *self.slot(bound), report];
                    let target = self.target(step, *strip);
                    run(&Operands { target, sources, len: strip.len() });
                    target
                }
                Action::Chain(chain) => {
                    let target = self.target(step, *strip);
                    chain.run(target, self.slot(0).cast(), strip.len());
                    target
                }
                &Action::Load { location, ref mover } => {
                    self.in_place(location, step, *strip).unwrap_or_else(|| {
                        let target = self.target(step, *strip);
                        mover.load(target, self.buffer(location), &walks[location.walk], *strip);
                        target
                    })
                }
                &Action::Transpose { location, ref panel, memory } => {
                    let (memory, target) = (self.memory.at(memory), self.target(step, *strip));
                    panel.load(memory, target, self.buffer(location), &walks[location.walk], *strip)
                }
                &Action::Gather { location, displacement, ref gatherer } => {
                    let (target, by) = (self.target(step, *strip), *self.slot(displacement));
                    gatherer.load(target, self.buffer(location), &walks[location.walk], by, *strip)
                }
                &Action::Index { walk, ref indexer, affine } => {
                    let affine =
                        affine.map(|slots| slots.map(|slot| (*self.slot(slot)).cast_const()));
                    let target = self.target(step, *strip);
                    indexer.write(target, &walks[walk], affine, *strip);
                    target
                }
                &Action::Scalar(number) => {
                    self.arguments.scalars[number].bytes().as_ptr().cast_mut()
                }
                &Action::Primitive(output) => {
                    let skipped = primitive.skipped * step.dtype.size();
                    primitive.first.add(output * primitive.pitch + skipped).cast_mut()
                }
                &Action::Store { location, ref mover } => {
                    let source = *self.slot(step.slot);
                    if self.in_place(location, step, *strip) != Some(source) {
                        mover.store(source, self.buffer(location), &walks[location.walk], *strip);
                    }
                    source
                }
                &Action::Collect { location, ref panel, memory } => {
                    let (memory, source) = (self.memory.at(memory), *self.slot(step.slot));
                    panel.store(
                        memory,
                        source,
                        self.buffer(location),
                        &walks[location.walk],
                        *strip,
                    );
                    source
                }
                &Action::Scatter { location, displacement, condition, ref scatterer } => {
                    let [displacements, conditions] = [displacement, condition]
                        .map(|slot| Some((*self.slot(slot?)).cast_const()));
                    let (source, walk) = (*self.slot(step.slot), &walks[location.walk]);
                    let steering = Steering { displacements, conditions };
                    scatterer.store(source, self.buffer(location), walk, steering, *strip);
                    source
                }
            }
        }
    }
}

impl Drop for Frame<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.program.panels.is_empty() {
            return;
        }
        for step in &self.program.steps {
            if let Action::Collect { location, ref panel, memory } = step.action {
                let walk = &self.program.walks[location.walk];
                // SAFETY: the panel has only been used by this step, and the arguments are still
                // borrowed.
                unsafe { panel.flush(self.memory.at(memory), self.buffer(location), walk) };
            }
        }
    }
}

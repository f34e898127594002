//! Primitives that are batches of independent problems, and so can be phases of a tiled kernel.

use std::ops::Range;

use vsip_core::backend::Arguments;
use vsip_core::kernel::{Stage, Step};
use vsip_core::primitive::Primitive;

use super::{Listed, correlation, iir, rank, resample, scan, sliding, sort};
use crate::level::Level;

/// A launcher that can also take a few problems on the caller's thread.
pub trait Batch: Listed {
    /// The working memory of a thread.
    fn task_bytes(&self) -> usize;

    /// That of one problem, in additions.
    fn problem_work(&self) -> usize;

    /// # Safety
    /// As for `launch`. The working `memory` is initialised and aligned to a cache line. No other thread
    /// has it, or these problems.
    unsafe fn run_problems(
        &self,
        arguments: &Arguments<'_>,
        problems: Range<usize>,
        memory: *mut u8,
    );
}

/// A phase never reads beyond the problems that it is given, since a local holds no others.
pub fn compile(step: &Step, epilogue: &Stage, is_phase: bool, level: Level) -> Box<dyn Batch> {
    let prologue = &step.prologue;
    match &step.primitives[0] {
        Primitive::Correlation(own) => {
            correlation::compile(own, is_phase, prologue, epilogue, level)
        }
        Primitive::Iir(own) => iir::compile(own, prologue, epilogue, level),
        Primitive::Rank(own) => rank::compile(own, is_phase, prologue, epilogue, level),
        Primitive::Resample(own) => resample::compile(own, is_phase, prologue, epilogue, level),
        Primitive::Scan(own) => scan::compile(own, is_phase, prologue, epilogue, level),
        Primitive::Sliding(own) => Box::new(sliding::Slider::new(*own, prologue, epilogue, level)),
        Primitive::Sort(own) => sort::compile(own, None, is_phase, prologue, epilogue, level),
        _ => unreachable!("the others have other tiles"),
    }
}

/// The problems that fill the SIMD lanes of a batch's launcher.
pub fn lanes(primitive: &Primitive) -> usize {
    match primitive {
        Primitive::Correlation(own) => correlation::lanes(own),
        Primitive::Iir(own) => iir::lanes(own),
        Primitive::Rank(own) => rank::lanes(own),
        Primitive::Resample(own) => resample::lanes(own),
        Primitive::Sort(own) => sort::lanes(own.len),
        _ => 1,
    }
}

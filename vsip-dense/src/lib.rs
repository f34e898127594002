//! Linear algebra on one matrix and one thread, for the CPU backend of `vsip`. Applications use the
//! `vsip` crate instead.
//!
//! faer is generic, and slow to compile. This crate compiles it once for each element type, and depends on
//! no other part of `vsip`, so that changes elsewhere do not repeat that.

mod condition;
mod divide;
mod householder;
mod iteration;
mod job;
mod numbers;
mod pairwise;
mod spectrum;
mod toeplitz;

use std::mem::MaybeUninit;

use num_complex::Complex;

pub use condition::Triangle;
pub use faer::{Conj, MatMut, MatRef};
pub use job::{Job, Operand, Work};

/// `f32`, `f64` and their complex forms.
pub trait Dense: Copy + Send + Sync + 'static {
    /// The type of each part.
    type Part;

    /// The bytes of working memory that a job needs.
    fn bytes_for(work: Work) -> usize;

    /// Does `job`, and gives the status that it describes, or else 0. Panics if its shapes do not fit
    /// each other, or `memory` is too small.
    fn run(job: Job<'_, Self>, memory: &mut [MaybeUninit<u8>]) -> i32;
}

macro_rules! dense {
    ($($type:ty: $part:ty),+) => {$(
        impl Dense for $type {
            type Part = $part;

            #[inline(never)]
            fn bytes_for(work: Work) -> usize {
                work.memory::<Self>().unaligned_bytes_required()
            }

            #[inline(never)]
            fn run(job: Job<'_, Self>, memory: &mut [MaybeUninit<u8>]) -> i32 {
                job.run(faer::dyn_stack::MemStack::new(memory))
            }
        }
    )+};
}

dense!(f32: f32, f64: f64, Complex<f32>: f32, Complex<f64>: f64);

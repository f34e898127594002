//! Fourier transforms: generated where a line fits one block, and by cuFFT otherwise.

mod fused;
mod passes;
mod staged;

use vsip_core::DType;
use vsip_core::kernel::{Stage, Store};
use vsip_core::layout::Split;
use vsip_core::primitive::Transform;

pub use fused::{IN_PLACE_BUDGET, INLINE_BUDGET, Line};
pub use passes::Passes;

use super::{Limits, Schedule};

/// One or two transforms of the same lines.
pub struct Chain<'a> {
    pub split: Split,
    pub dtype: DType,
    /// Each transform, with its prologue.
    pub links: Vec<(&'a Stage, Transform)>,
    pub epilogue: &'a Stage,
}

impl Chain<'_> {
    /// The stages in the order that they run.
    fn stages(&self) -> impl Iterator<Item = &Stage> {
        self.links.iter().map(|link| link.0).chain([self.epilogue])
    }
}

pub fn schedule(fft: &Chain<'_>, limits: Limits) -> Schedule {
    fused::schedule(fft, limits).unwrap_or_else(|| staged::schedule(fft))
}

/// The size of the smallest elements that a stage stores with neighbouring lines side by side, as a
/// transpose does. Writing part of a sector is several times slower, so those lines must go
/// together.
fn transposed_bytes(stage: &Stage) -> Option<usize> {
    let transposes = |store: &&Store| match stage.accesses[store.access].strides[..] {
        [.., across, along] => across.abs() == 1 && along.abs() > 1,
        _ => false,
    };
    let size = |store: &Store| stage.program.instructions[store.value].dtype.size();
    stage.program.stores.iter().filter(transposes).map(size).min()
}

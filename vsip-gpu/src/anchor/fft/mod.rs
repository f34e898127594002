//! Fourier transforms: generated where a line fits one block, and by cuFFT otherwise.

mod fused;
mod passes;
mod staged;

use vsip_core::kernel::{Fft, Stage, Store};

pub use fused::{IN_PLACE_BUDGET, INLINE_BUDGET, Line};
pub use passes::Passes;

use super::{Limits, Schedule};

pub fn schedule(fft: &Fft, input: &Stage, output: &Stage, limits: Limits) -> Schedule {
    fused::schedule(fft, input, output, limits)
        .unwrap_or_else(|| staged::schedule(fft, input, output))
}

/// The stages in the order that they run.
fn stages<'a>(
    fft: &'a Fft,
    input: &'a Stage,
    output: &'a Stage,
) -> impl Iterator<Item = &'a Stage> {
    [input].into_iter().chain(fft.then.as_ref().map(|then| &then.0)).chain([output])
}

/// The size of the smallest elements that a stage stores with neighbouring lines side by side, as a
/// transpose does. Writing part of a sector is several times slower, so those lines must go together.
fn transposed_bytes(stage: &Stage) -> Option<usize> {
    let transposes = |store: &&Store| match stage.accesses[store.access].strides[..] {
        [.., across, along] => across.abs() == 1 && along.abs() > 1,
        _ => false,
    };
    let size = |store: &Store| stage.program.instructions[store.value].dtype.size();
    stage.program.stores.iter().filter(transposes).map(size).min()
}

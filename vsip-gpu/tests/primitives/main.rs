//! Hand-built kernels at the edges of each skeleton's geometry, against plain loops.
//!
//! Each case runs twice: on a GPU, and through NVRTC alone, where only the number of kernels that
//! it compiles can be checked.

mod correlation;
mod fft;
mod find;
mod fir;
mod histogram;
mod iir;
mod map;
mod reduce;
mod resample;
mod rig;
mod scan;
mod scatter;
mod sort;

use vsip_core::kernel::{Source, Value};
use vsip_core::primitive::Primitive;
use vsip_core::{DType, Element};

use rig::{Builder, Data, Rig};

/// Makes tests of `case => the most kernels that it may compile`.
macro_rules! cases {
    ($($case:ident => $most:literal,)+) => {
        mod compiles {$(
            #[test]
            #[ignore = "needs NVRTC"]
            fn $case() {
                crate::rig::Rig::compile_only().run_case(super::$case, $most);
            }
        )+}

        mod on_gpu {$(
            #[test]
            #[ignore = "needs a GPU"]
            fn $case() {
                crate::rig::Rig::gpu(None).run_case(super::$case, $most);
            }
        )+}
    };
}

use cases;

/// Repeatable bits that look random.
fn noise(len: usize) -> impl Iterator<Item = u64> {
    (0..len as u64).map(|i| xxhash_rust::xxh3::xxh3_64(&i.to_le_bytes()))
}

/// Runs a primitive that has no buffers of its own on `x` from `offset` on, and keeps its output.
fn run_on<T: Element>(
    rig: &Rig,
    primitive: Primitive,
    (x, offset): (&[T], usize),
    (output_type, outputs): (DType, usize),
) -> Data {
    let (shifted, y) = ([&vec![x[0]; offset], x].concat(), rig.allocate(output_type, outputs));
    let input = Builder::reading(T::DTYPE, offset, x.len());
    let output = Builder::writing(1, &[output_type], outputs);
    rig.run(primitive, input, output, &[&rig.upload(&shifted), &y], &[]);
    y
}

/// A stage under construction over `0..len`, and each of those indices as a `u64`.
fn counting(len: usize) -> (Builder, Value) {
    let mut stage = Builder::over(&[len]);
    let access = stage.access(0, &[1]);
    let index = stage.emit(stage.0.program.index_type, Source::Index(access));
    let index = stage.emit(DType::U64, Source::Cast(index));
    (stage, index)
}

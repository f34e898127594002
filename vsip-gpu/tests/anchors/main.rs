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

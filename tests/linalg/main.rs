//! Linear algebra, on the default device, against plain loops in `f64` and against NumPy and SciPy.

mod conditioning;
mod errors;
mod factors;
mod plain;
mod products;
mod running;
mod scales;
mod scipy;
mod spectra;
mod tall;

use vsip::prelude::*;

type Outcome = vsip::Result<()>;

/// Makes a test for each element type, of a function that is generic over them.
macro_rules! for_each_type {
    ($($test:ident),+) => {$(
        mod $test {
            use vsip::Complex;

            #[test]
            fn f32() -> crate::Outcome {
                super::$test::<f32>()
            }
            #[test]
            fn f64() -> crate::Outcome {
                super::$test::<f64>()
            }
            #[test]
            fn c32() -> crate::Outcome {
                super::$test::<Complex<f32>>()
            }
            #[test]
            fn c64() -> crate::Outcome {
                super::$test::<Complex<f64>>()
            }
        }
    )+};
}

use for_each_type;

/// Runs `test` on a device of its own, so that other tests do not move its counters.
fn alone(test: impl FnOnce(&Device) -> Outcome) -> Outcome {
    let device = Device::builder(Device::try_default()?.name()).open()?;
    device.scope(|| test(&device))
}

//! Filters that carry their state from block to block.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use vsip_core::operations::signal::{self, Extension};
use vsip_core::operations::{self, Method};

use crate::array::Array;
use crate::call::{build, detached};
use crate::dtype::Type;
use crate::error::guarded;
use crate::names::Named;
use crate::operand::{Scalar, Value};

crate::exports!(; Fir, Iir, LinearFilter, FirBank, IirBank, Channelizer, Delay);

/// Declares a class with `apply` and `reset`, the methods of each group in brackets, and its own.
macro_rules! filter {
    ($class:ident($inner:ty) [state $($groups:ident)*] { $($methods:tt)+ }) => {
        filter!($class($inner) [$($groups)*] {
            $($methods)+

            fn state(&self, py: Python) -> PyResult<Array> {
                build(py, || self.0.state())
            }

            fn set_state(&mut self, py: Python, state: Value) -> PyResult<()> {
                detached(py, || self.0.set_state(&state.0))
            }

            fn set_steady_state(&mut self, py: Python, level: Value) -> PyResult<()> {
                detached(py, || self.0.set_steady_state(&level.0))
            }
        });
    };
    ($class:ident($inner:ty) [filtfilt] { $($methods:tt)+ }) => {
        filter!($class($inner) [] {
            $($methods)+

            fn filtfilt(&self, py: Python, x: Value, axis: usize, kind: &str, len: usize) -> PyResult<Array> {
                let extension = extension(kind, len)?;
                build(py, || self.0.filtfilt(&x.0, axis, Some(extension)))
            }
        });
    };
    ($class:ident($inner:ty) [] { $($methods:tt)+ }) => {
        #[pyclass(module = "vsip._core")]
        struct $class($inner);

        #[pymethods]
        impl $class {
            $($methods)+

            fn apply(&mut self, py: Python, block: Value) -> PyResult<Array> {
                build(py, || self.0.apply(&block.0))
            }

            fn reset(&mut self) {
                self.0.reset();
            }
        }
    };
}

fn extension(kind: &str, len: usize) -> PyResult<Extension> {
    match kind {
        "odd" => Ok(Extension::Odd(len)),
        "even" => Ok(Extension::Even(len)),
        "constant" => Ok(Extension::Constant(len)),
        _ => Err(PyValueError::new_err(format!(
            "padtype must be 'odd', 'even', 'constant' or None, not '{kind}'"
        ))),
    }
}

filter!(Fir(operations::Filter) [state] {
    #[new]
    fn new(py: Python, taps: Value, up: usize, down: usize, method: Named<Method>) -> PyResult<Self> {
        let filter = || match up {
            1 => operations::Filter::new(&taps.0, down, method.0),
            _ => operations::Filter::resampling(&taps.0, up, down),
        };
        detached(py, filter).map(Self)
    }
});

filter!(Iir(operations::Cascade) [state filtfilt] {
    #[new]
    fn new(py: Python, sections: Value) -> PyResult<Self> {
        detached(py, || Ok(Self(signal::cascade(&sections.0)?.0)))
    }

    fn order(&self) -> usize {
        self.0.order()
    }
});

filter!(LinearFilter(signal::LinearFilter) [state filtfilt] {
    #[new]
    fn new(py: Python, b: Value, a: Value) -> PyResult<Self> {
        detached(py, || signal::LinearFilter::new(&b.0, &a.0)).map(Self)
    }
});

filter!(FirBank(signal::FirBank) [] {
    #[new]
    fn new(py: Python, taps: Value) -> PyResult<Self> {
        detached(py, || signal::FirBank::new(&taps.0)).map(Self)
    }
});

filter!(IirBank(signal::IirBank) [] {
    #[new]
    fn new(py: Python, sections: Value) -> PyResult<Self> {
        detached(py, || signal::IirBank::new(&sections.0)).map(Self)
    }
});

filter!(Channelizer(signal::Channelizer) [] {
    #[new]
    fn new(py: Python, taps: Value, channels: usize, decimation: usize) -> PyResult<Self> {
        detached(py, || signal::Channelizer::new(&taps.0, channels, decimation)).map(Self)
    }
});

filter!(Delay(signal::Delay) [] {
    #[new]
    fn new(samples: usize, initial: Scalar, dtype: Type) -> PyResult<Self> {
        guarded(|| Ok(Self(signal::Delay::new(samples, initial.0.literal(dtype.0)?))))
    }
});

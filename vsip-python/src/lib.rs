//! `vsip._core`, the extension module of the Python package. Each function converts its arguments, calls one operation
//! of `vsip-core`, and wraps the result. NumPy's and SciPy's signatures are in `python/vsip`.

mod array;
mod call;
mod device;
mod dlpack;
mod dtype;
mod error;
mod fork;
mod functions;
mod names;
mod operand;

use pyo3::prelude::*;

// The wait before a fork counts on the GIL, to keep new evaluations from starting.
#[pymodule(name = "_core", gil_used = true)]
fn extension(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<array::Array>()?;
    device::register(module)?;
    dlpack::register(module)?;
    fork::register(module)?;
    functions::register(module)
}

/// Declares `register`, which adds these functions and classes to the module.
macro_rules! exports {
    ($($function:ident),* $(; $($class:ty),+)?) => {
        pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
            $(module.add_function(wrap_pyfunction!($function, module)?)?;)*
            $($(module.add_class::<$class>()?;)+)?
            Ok(())
        }
    };
}

use exports;

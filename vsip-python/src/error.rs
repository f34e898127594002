//! Errors and panics, as Python's exceptions.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::exceptions::*;
use pyo3::prelude::*;
use vsip_core::{Error, ErrorKind, Result};

pyo3::import_exception!(numpy.linalg, LinAlgError);

/// Rust's names in the engine's messages, and what they are in Python.
const NAMES: [(&str, &str); 5] = [
    ("`get`, `==`, `positions`", "`if`, `float`, `nonzero`"),
    ("`get`, `to_vec`", "`if`, `float`"),
    ("`select`", "`where`"),
    ("`detach` it", "pass it to `stop_gradient`"),
    (": `gather_with` and `scatter_with` take a rule for such indices", ""),
];

pub fn exception(error: Error) -> PyErr {
    let message =
        NAMES.iter().fold(error.to_string(), |text, (rust, python)| text.replace(rust, python));
    match error.kind() {
        ErrorKind::Shape | ErrorKind::InvalidArgument => PyValueError::new_err(message),
        ErrorKind::Index => PyIndexError::new_err(message),
        ErrorKind::Type => PyTypeError::new_err(message),
        ErrorKind::Overflow => PyOverflowError::new_err(message),
        ErrorKind::Singular | ErrorKind::NotPositiveDefinite | ErrorKind::NoConvergence => {
            LinAlgError::new_err(message)
        }
        ErrorKind::DeviceMismatch => match vsip_gpu::check_unforked() {
            Ok(()) => PyValueError::new_err(message),
            Err(cause) => exception(cause),
        },
        ErrorKind::OutOfMemory => PyMemoryError::new_err(message),
        ErrorKind::Io => PyOSError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

/// Calls `work`. A panic becomes an ordinary exception, where PyO3's own would escape `except Exception`.
#[inline]
pub fn guarded<R>(work: impl FnOnce() -> Result<R>) -> PyResult<R> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(outcome) => outcome.map_err(exception),
        Err(payload) => {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let text = text.or_else(|| payload.downcast_ref().copied()).unwrap_or("no message");
            Err(PyRuntimeError::new_err(format!("this is a bug in vsip: {text}")))
        }
    }
}

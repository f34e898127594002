//! Errors and panics, as Python's exceptions.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::exceptions::*;
use pyo3::prelude::*;
use vsip_core::{Error, ErrorKind, Result};

pyo3::import_exception!(numpy.linalg, LinAlgError);

pub fn exception(error: Error) -> PyErr {
    let message = error.to_string();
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

//! Keeps an error until the templates ask for it, and throw it.

use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use vsip::{Error, ErrorKind, Result};

use crate::memory::Site;

/// Which exception is due.
#[derive(Clone, Copy)]
#[repr(C)]
enum Failure {
    None,
    Misuse,
    Memory,
    Computation,
    Device,
}

thread_local! {
    static PENDING: Cell<Failure> = const { Cell::new(Failure::None) };
    static CAUSE: RefCell<CString> = RefCell::default();
}

/// Runs `body`, and gives the default after an error or a panic.
pub fn guard<R: Default>(body: impl FnOnce() -> Result<R>) -> R {
    // An expression may come before any block.
    Site::prepare();
    let bug = |_| Err(Error::new(ErrorKind::Device, "an internal error, which is a bug in vsip"));
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(bug).unwrap_or_else(|error| {
        keep(&error);
        R::default()
    })
}

#[cold]
fn keep(error: &Error) {
    use ErrorKind::{
        Index, InvalidArgument, NoConvergence, NotPositiveDefinite, OutOfMemory, Shape, Singular,
    };
    PENDING.set(match error.kind() {
        Shape | Index | InvalidArgument => Failure::Misuse,
        OutOfMemory => Failure::Memory,
        Singular | NotPositiveDefinite | NoConvergence => Failure::Computation,
        _ => Failure::Device,
    });
    CAUSE.set(CString::new(error.to_string()).unwrap_or_default());
}

/// Takes this thread's failure. Its `cause` is valid until the next.
#[unsafe(export_name = "vsip_cxx_failure")]
extern "C" fn take(cause: &mut *const c_char) -> Failure {
    let failure = PENDING.replace(Failure::None);
    if !matches!(failure, Failure::None) {
        *cause = CAUSE.with_borrow(|text| text.as_ptr());
    }
    failure
}

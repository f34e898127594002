//! The one error type.

use std::fmt;

/// The result of anything that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure: a [kind](ErrorKind) for programs and a message that names the cause for people.
///
/// ```
/// # use vsip_core as vsip;
/// let error = vsip::Error::new(vsip::ErrorKind::Shape, "the block is empty");
/// assert_eq!((error.kind(), &error.to_string()[..]), (vsip::ErrorKind::Shape, "the block is empty"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<(ErrorKind, String)>);

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Shapes do not fit each other or the operation.
    Shape,
    /// An index or axis is out of range.
    Index,
    /// An argument or a setting has a value that makes no sense.
    InvalidArgument,
    /// A function of the Python front end does not take this element type.
    Type,
    /// One of Python's integers is out of range for the element type beside it.
    Overflow,
    /// A matrix has no inverse, or its columns are not independent.
    Singular,
    /// A matrix that must be positive definite is not.
    NotPositiveDefinite,
    /// An iteration did not settle on a result.
    NoConvergence,
    /// The operands live on different devices.
    DeviceMismatch,
    /// The device, or a library that it needs, is missing or too old.
    Unavailable,
    /// The device's memory, or the limit set on it, is used up.
    OutOfMemory,
    /// A generated kernel did not compile.
    Compile,
    /// The device reported a fault.
    Device,
    /// A file could not be read or written.
    Io,
}

impl Error {
    /// An error whose `message` names the cause and, where there is one, the cure.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new((kind, message.into())))
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

// `main` prints a returned error with `Debug`, so that has to read well too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({:?})", self.kind())
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(ErrorKind::Io, error.to_string())
    }
}

/// Returns an [`Error`] of the given [kind](ErrorKind) with a formatted message.
///
/// ```
/// # use vsip_core as vsip;
/// fn halve(len: usize) -> vsip::Result<usize> {
///     if len % 2 == 1 {
///         vsip::fail!(Shape, "{len} samples are no whole number of pairs");
///     }
///     Ok(len / 2)
/// }
/// assert_eq!(halve(3).unwrap_err().kind(), vsip::ErrorKind::Shape);
/// ```
#[macro_export]
macro_rules! fail {
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::Error::new($crate::ErrorKind::$kind, format!($($message)+)))
    };
}

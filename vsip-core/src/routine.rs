//! Work that a backend does on whole buffers, with nothing fused into it.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::DType;
use crate::backend::Arguments;
use crate::linalg::Linalg;

/// A call of a library, or of a user's code. Its buffers are its inputs and then its outputs, which it
/// fills whole. The address of an empty buffer is aligned and means nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Routine {
    /// Linear algebra.
    Linalg(Linalg),
    /// A user's operation.
    Custom(Custom),
}

impl fmt::Display for Routine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Linalg(Linalg { task, dtype, count, inputs }) => {
                let shapes: Vec<_> = inputs.iter().map(|input| input.shape).collect();
                write!(f, "{task:?} of {dtype} matrices {shapes:?}, in a batch of {count}")
            }
            Self::Custom(Custom { inputs, outputs, .. }) => {
                write!(f, "a custom operation, from {} arrays to {}", inputs.len(), outputs.len())
            }
        }
    }
}

/// One way to launch a user's code.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Custom {
    /// The code.
    pub code: Shared<Code>,
    /// The type and the length of each input.
    pub inputs: Vec<(DType, usize)>,
    /// The type and the length of each output.
    pub outputs: Vec<(DType, usize)>,
    /// The type of each scalar.
    pub scalars: Vec<DType>,
    /// The CUDA blocks, and the threads in each.
    pub grid: (usize, usize),
}

/// A user's operation, written for each backend.
pub struct Code {
    /// CUDA C++ that defines `body`, which takes the buffers and then the scalars.
    pub cuda: String,
    /// Does the same to host buffers, of which the outputs hold zeros and are used by nothing else.
    pub rust: Box<HostBody>,
}

/// The Rust body of a user's operation.
pub type HostBody = dyn Fn(&Custom, &Arguments<'_>) + Send + Sync;

/// A counted pointer that is compared by its address.
pub struct Shared<T>(pub Arc<T>);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> std::ops::Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for Shared<T> {}

impl<T> Hash for Shared<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl<T> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:p}", self.0)
    }
}

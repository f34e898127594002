//! The one extension point: an operation of your own, with a CUDA body and a Rust body.
//!
//! It is for what cannot be written as an expression. Nothing fuses into it: its inputs and its outputs
//! are stored. `examples/custom_operation.rs` has a whole one.

use std::cell::Cell;
use std::sync::Arc;
use std::{fmt, slice};

use ndarray::{Dimension, IntoDimension};
use vsip_core::backend::Arguments;
use vsip_core::graph::Node;
use vsip_core::layout::element_count;
use vsip_core::operations::RoutineInput;
use vsip_core::routine::{self, Code, Routine, Shared};
use vsip_core::{DType, Literal, Shape, fail};

use crate::{Array, Element, Result};

/// The threads in a block, unless a call says otherwise.
const THREADS: usize = 256;
/// The most inputs, outputs and scalars together.
const MAX_ARGUMENTS: usize = 64;

/// An operation with a body for each backend. Clones share their compiled code.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip::custom::Operation;
/// let count_bits = Operation::new(
///     "void body(const u32* x, u8* bits, u64 len) {
///          const u64 i = thread_index();
///          if (i < len) bits[i] = __popc(x[i]);
///      }",
///     |host| {
///         for (bits, x) in host.output::<u8>(0).iter_mut().zip(host.input::<u32>(0)) {
///             *bits = x.count_ones() as u8;
///         }
///     },
/// );
/// let x = Vector::from([7_u32, 256]);
/// // SAFETY: there is a thread for each element, and it reads and writes only that one.
/// let bits: Vector<u8> = unsafe { count_bits.call(&x).scalar(x.len()).output(x.len()) }?;
/// assert_eq!(bits.to_vec()?, [3, 1]);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone)]
pub struct Operation(Shared<Code>);

impl Operation {
    /// `cuda` is C++17 that defines a function `body`, which every thread calls with a `const` pointer for
    /// each input, a pointer for each output, and then the scalars. Arrays are dense, in row-major order.
    /// The element types have their Rust names, with `c32` and `c64` for complex ones and `u64` for `usize`.
    /// `thread_index()` numbers the threads of all the blocks. No header is available, and nothing is
    /// contracted into a multiply-add. It is compiled on first use, and cached like any kernel.
    ///
    /// `rust` does the whole of the same work on the CPU.
    pub fn new(cuda: impl Into<String>, rust: impl Fn(&Host<'_>) + Send + Sync + 'static) -> Self {
        let rust = move |call: &routine::Custom, arguments: &Arguments<'_>| {
            rust(&Host { call, arguments, taken: Cell::new(0) });
        };
        Self(Shared(Arc::new(Code { cuda: cuda.into(), rust: Box::new(rust) })))
    }

    /// Starts a call with its first input, on whose device it will run.
    pub fn call<T: Element, D: Dimension>(&self, input: &Array<T, D>) -> Call {
        let (inputs, input_types, scalars) = Default::default();
        Call { code: self.0.clone(), inputs, input_types, scalars, grid: None }.input(input)
    }
}

/// The arguments of one use of an [`Operation`], up to 64 with the outputs.
#[must_use]
pub struct Call {
    code: Shared<Code>,
    inputs: Vec<RoutineInput>,
    input_types: Vec<(DType, usize)>,
    scalars: Vec<Literal>,
    grid: Option<(usize, usize)>,
}

impl Call {
    /// Adds an input. A view whose elements are not consecutive is copied first.
    pub fn input<T: Element, D: Dimension>(mut self, input: &Array<T, D>) -> Self {
        self.inputs.push(input.node.dense_input());
        self.input_types.push((T::DTYPE, input.len()));
        self
    }

    /// Adds a scalar. Changing its value compiles nothing.
    pub fn scalar<T: Element>(mut self, value: T) -> Self {
        self.scalars.push(Literal::new(value));
        self
    }

    /// The CUDA blocks, below 2^31, and the threads in each, up to 1,024. Without it there are blocks of
    /// 256, with at least one thread for each element of the first output.
    pub fn grid(self, blocks: usize, threads: usize) -> Self {
        Self { grid: Some((blocks, threads)), ..self }
    }

    /// The result, which is lazy.
    ///
    /// # Safety
    /// With these arguments the CUDA body reads only its inputs and what it has written, writes only its
    /// outputs, fills them with valid elements, and has no data race. For the promise that an array has one
    /// value, both bodies must also give the same result each time.
    pub unsafe fn output<T: Element, D: Dimension>(
        self,
        shape: impl IntoDimension<Dim = D>,
    ) -> Result<Array<T, D>> {
        let outputs = vec![(T::DTYPE, shape.into_dimension().slice().into())];
        // SAFETY: the caller's promise is the same.
        Ok(Array::wrap(unsafe { self.finish(outputs) }?.remove(0)))
    }

    /// Like [`output`](Self::output), for an operation that has two.
    ///
    /// # Safety
    /// As for `output`.
    pub unsafe fn outputs<T: Element, D: Dimension, U: Element, E: Dimension>(
        self,
        first: impl IntoDimension<Dim = D>,
        second: impl IntoDimension<Dim = E>,
    ) -> Result<(Array<T, D>, Array<U, E>)> {
        let (first, second) =
            (first.into_dimension().slice().into(), second.into_dimension().slice().into());
        // SAFETY: the caller's promise is the same.
        let mut nodes = unsafe { self.finish(vec![(T::DTYPE, first), (U::DTYPE, second)]) }?;
        Ok((Array::wrap(nodes.remove(0)), Array::wrap(nodes.remove(0))))
    }

    unsafe fn finish(self, outputs: Vec<(DType, Shape)>) -> Result<Vec<Node>> {
        let Self { code, inputs, input_types, scalars, grid } = self;
        let sized = |(dtype, shape): &(DType, Shape)| Ok((*dtype, element_count(shape)?));
        let output_types: Vec<(DType, usize)> = outputs.iter().map(sized).collect::<Result<_>>()?;
        let (blocks, threads) =
            grid.unwrap_or((output_types[0].1.div_ceil(THREADS).max(1), THREADS));
        if !(1..1 << 31).contains(&blocks) || !(1..=1024).contains(&threads) {
            fail!(
                InvalidArgument,
                "a grid is 1 to 2^31 - 1 blocks of 1 to 1024 threads, not {blocks} of {threads}"
            );
        }
        let count = inputs.len() + outputs.len() + scalars.len();
        if count > MAX_ARGUMENTS {
            fail!(
                InvalidArgument,
                "an operation takes at most {MAX_ARGUMENTS} arguments, not {count}"
            );
        }
        let custom = routine::Custom {
            code,
            inputs: input_types,
            outputs: output_types,
            scalars: scalars.iter().map(Literal::dtype).collect(),
            grid: (blocks, threads),
        };
        // SAFETY: the caller vouches for the CUDA body, and `Host` confines the Rust one.
        unsafe { Node::call(Routine::Custom(custom), inputs, scalars, outputs) }
    }
}

/// The arguments as the Rust body of an [`Operation`] sees them. Each kind is numbered from 0, and asking
/// for one that is not there, or in another type, panics.
pub struct Host<'a> {
    call: &'a routine::Custom,
    arguments: &'a Arguments<'a>,
    /// A bit for each output that has been handed out.
    taken: Cell<u64>,
}

impl<'a> Host<'a> {
    /// An input's elements.
    #[track_caller]
    pub fn input<T: Element>(&self, number: usize) -> &'a [T] {
        let len = checked_len::<T>("input", &self.call.inputs, number);
        // SAFETY: the buffer holds that many of this type, and nothing writes it while the body runs.
        unsafe { slice::from_raw_parts(self.arguments.buffers[number] as *const T, len) }
    }

    /// An output's elements, which start as zeros. Each can be had once.
    #[track_caller]
    pub fn output<T: Element>(&self, number: usize) -> &'a mut [T] {
        let len = checked_len::<T>("output", &self.call.outputs, number);
        let before = self.taken.replace(self.taken.get() | 1 << number);
        assert!(before & 1 << number == 0, "output {number} has been taken already");
        // SAFETY: the buffer holds that many zeros, and this is the only reference that is made to it.
        unsafe {
            slice::from_raw_parts_mut(
                self.arguments.buffers[self.call.inputs.len() + number] as *mut T,
                len,
            )
        }
    }

    /// A scalar.
    #[track_caller]
    pub fn scalar<T: Element>(&self, number: usize) -> T {
        match self.arguments.scalars.get(number) {
            Some(scalar) if scalar.dtype() == T::DTYPE => scalar.get(),
            _ => panic!("the call has no scalar {number} of type {}", T::DTYPE),
        }
    }
}

#[track_caller]
fn checked_len<T: Element>(kind: &str, buffers: &[(DType, usize)], number: usize) -> usize {
    match buffers.get(number) {
        Some(&(dtype, len)) if dtype == T::DTYPE => len,
        _ => panic!("the call has no {kind} {number} of type {}", T::DTYPE),
    }
}

impl fmt::Debug for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Operation").field("cuda", &self.0.0.cuda).finish_non_exhaustive()
    }
}

impl std::fmt::Debug for Call {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { input_types, scalars, grid, .. } = self;
        f.debug_struct("Call")
            .field("inputs", input_types)
            .field("scalars", scalars)
            .field("grid", grid)
            .finish()
    }
}

impl std::fmt::Debug for Host<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Host")
            .field("inputs", &self.call.inputs)
            .field("outputs", &self.call.outputs)
            .finish_non_exhaustive()
    }
}

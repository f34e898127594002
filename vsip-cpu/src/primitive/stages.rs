//! The prologue and the epilogue of a primitive with one result, which it reads and
//! writes in runs at any flat index.

use std::fmt;

use vsip_core::DType;
use vsip_core::backend::Arguments;
use vsip_core::kernel::Stage;

use crate::access::Strip;
use crate::level::Level;
use crate::program::{Frame, PrimitiveOutputs, Program, Reader};

pub struct Stages {
    pub prologue: Program,
    pub epilogue: Program,
    /// Bytes per element.
    pub input_size: usize,
    pub output_size: usize,
}

impl Stages {
    /// Each stage comes with the element type that the primitive reads from it or passes to it. The
    /// prologue must have no stores.
    pub fn new(prologue: (&Stage, DType), epilogue: (&Stage, DType), level: Level) -> Self {
        Self {
            prologue: Program::new(prologue.0, level),
            epilogue: Program::new(epilogue.0, level),
            input_size: prologue.1.size(),
            output_size: epilogue.1.size(),
        }
    }

    /// Speeds up transposed loads, for a primitive whose reads mostly follow one another.
    pub fn read_in_order(mut self) -> Self {
        self.prologue.add_panels(1);
        self
    }

    /// The work of one element in both stages.
    pub fn work(&self) -> usize {
        self.prologue.work + self.epilogue.work
    }

    /// # Safety
    /// As for [`Frame::new`].
    pub unsafe fn open<'a>(&'a self, arguments: &'a Arguments<'a>) -> StageRunner<'a> {
        // SAFETY: the caller's promise is the functions'.
        unsafe {
            let reader = Reader::new(&self.prologue, arguments, self.input_size, false);
            StageRunner { reader, epilogue: Frame::new(&self.epilogue, arguments) }
        }
    }

    /// Lists the steps, with the primitive's method between them.
    pub fn list(&self, f: &mut fmt::Formatter<'_>, method: fmt::Arguments<'_>) -> fmt::Result {
        write!(f, "prologue\n{}{method}\nepilogue\n{}", self.prologue, self.epilogue)
    }
}

/// Runs the prologue and the epilogue on one thread.
pub struct StageRunner<'a> {
    pub reader: Reader<'a>,
    epilogue: Frame<'a>,
}

impl StageRunner<'_> {
    /// Calls `visit` with the address, the distance from `start` and the length of each strip of
    /// `len` input elements.
    #[inline]
    pub fn scan(
        &mut self,
        start: usize,
        len: usize,
        mut visit: impl FnMut(*const u8, usize, usize),
    ) {
        let mut done = 0;
        while done < len {
            let (source, count) = self.reader.peek(start + done, len - done);
            visit(source, done, count);
            done += count;
        }
    }

    /// The address of `len` input elements, until the next read. They are copied to `spare` unless
    /// they lie side by side already.
    ///
    /// # Safety
    /// `spare` has room for them.
    #[inline]
    pub unsafe fn view(&mut self, start: usize, len: usize, spare: *mut u8) -> *const u8 {
        match self.reader.peek(start, len) {
            (source, count) if count == len => source,
            _ => {
                // SAFETY: the caller promises the room.
                unsafe { self.reader.read(start, len, spare) };
                spare
            }
        }
    }

    /// Runs the epilogue on `len` outputs, from flat index `start`.
    ///
    /// # Safety
    /// `first` holds them, they lie in the stage, and nothing else writes them.
    #[inline]
    pub unsafe fn write(&mut self, start: usize, len: usize, first: *const u8) {
        let mut skipped = 0;
        while skipped < len {
            let count = self.epilogue.program().strip_len.min(len - skipped);
            let outputs = PrimitiveOutputs { first, pitch: 0, skipped };
            // SAFETY: the strip is some of those outputs.
            unsafe { self.epilogue.run(Strip::flat(start + skipped, count), outputs) };
            skipped += count;
        }
    }
}

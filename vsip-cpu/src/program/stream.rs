//! Buffered reading from a prologue and writing to an epilogue. Pieces of any length are regrouped
//! into whole strips, so that many short rows cost no more than one long one.

use std::ops::Range;
use std::ptr;

use vsip_core::backend::Arguments;

use super::{Frame, PrimitiveOutputs, Program, SHORTEST_STRIP};
use crate::LINE;
use crate::access::Strip;
use crate::scratch::Scratch;

/// Reads the results of a stage that has no stores.
pub struct Reader<'a> {
    frame: Frame<'a>,
    size: usize,
    /// Whether to compute whole strips even when less is asked for.
    reads_ahead: bool,
    computed: Range<usize>,
}

impl<'a> Reader<'a> {
    /// # Safety
    /// As for [`Frame::new`]. The first result's elements have `size` bytes, and the stage reads no
    /// primitive.
    pub unsafe fn new(
        program: &'a Program,
        arguments: &'a Arguments<'a>,
        size: usize,
        reads_ahead: bool,
    ) -> Self {
        // SAFETY: the caller's promise is the function's.
        Self { frame: unsafe { Frame::new(program, arguments) }, size, reads_ahead, computed: 0..0 }
    }

    /// As for [`Frame::plain_elements`].
    pub fn plain_elements(&self) -> Option<*mut u8> {
        self.frame.plain_elements()
    }

    /// The address and the number of the first few of `len` elements, valid until the next call.
    #[inline]
    pub fn peek(&mut self, start: usize, len: usize) -> (*const u8, usize) {
        if !self.computed.contains(&start) {
            let Program { strip_len, element_count, .. } = *self.frame.program();
            assert!(len > 0 && start + len <= element_count, "a primitive read outside its stage");
            let len = strip_len.min(if self.reads_ahead { element_count - start } else { len });
            // SAFETY: the strip is in the stage, which has no stores and reads no primitive.
            unsafe { self.frame.run(Strip::flat(start, len), PrimitiveOutputs::NONE) };
            self.computed = start..start + len;
        }
        // SAFETY: the strip that was run last holds `start`.
        let first = unsafe { self.frame.result(0).add((start - self.computed.start) * self.size) };
        (first, len.min(self.computed.end - start))
    }

    /// Copies out `len` elements of the first result.
    ///
    /// # Safety
    /// The target has room for them, and is not read by the stage.
    #[inline]
    pub unsafe fn read(&mut self, start: usize, len: usize, target: *mut u8) {
        let Program { strip_len, element_count, .. } = *self.frame.program();
        if self.reads_ahead || len < SHORTEST_STRIP {
            // SAFETY: the caller's promise is the function's.
            return unsafe { self.read_each(start, len, &[(target, self.size)]) };
        }
        assert!(start + len <= element_count, "a primitive read outside its stage");
        self.computed = 0..0;
        for done in (0..len).step_by(strip_len) {
            let (strip, size) = (Strip::flat(start + done, strip_len.min(len - done)), self.size);
            // SAFETY: the strip is in the stage, and the target has room for it.
            unsafe {
                self.frame.run_into(strip, PrimitiveOutputs::NONE, target.add(done * size), size)
            };
        }
    }

    /// Like [`read`](Self::read), for several results. Each has a target and the size of its
    /// elements.
    ///
    /// # Safety
    /// As for `read`, and the stage has those results.
    #[inline(always)]
    pub unsafe fn read_each(&mut self, start: usize, len: usize, targets: &[(*mut u8, usize)]) {
        let mut done = 0;
        while done < len {
            let (_, count) = self.peek(start + done, len - done);
            let skipped = start + done - self.computed.start;
            for (number, &(target, size)) in targets.iter().enumerate() {
                // SAFETY: `peek` has computed `count` elements, no more than the target still has
                // room for.
                unsafe {
                    let source = self.frame.result(number).add(skipped * size);
                    ptr::copy_nonoverlapping(source, target.add(done * size), count * size);
                }
            }
            done += count;
        }
    }
}

/// Collects a primitive's outputs for consecutive flat indices, and runs the epilogue on them.
pub struct Writer<'a> {
    frame: Frame<'a>,
    pending: Scratch,
    capacity: usize,
    pitch: usize,
    /// The flat index of the first pending element.
    start: usize,
    len: usize,
}

impl<'a> Writer<'a> {
    /// A writer for `outputs` outputs of at most `size` bytes, that takes up to `capacity` elements
    /// at a time and begins at flat index `start`.
    ///
    /// # Safety
    /// As for [`Frame::new`].
    pub unsafe fn new(
        program: &'a Program,
        arguments: &'a Arguments<'a>,
        (outputs, size): (usize, usize),
        capacity: usize,
        start: usize,
    ) -> Self {
        let pitch = (capacity * size).next_multiple_of(LINE);
        // SAFETY: the caller's promise is the function's.
        let frame = unsafe { Frame::new(program, arguments) };
        Self { frame, pending: Scratch::new(outputs * pitch), capacity, pitch, start, len: 0 }
    }

    /// As for [`Frame::plain_elements`].
    pub fn plain_elements(&self) -> Option<*mut u8> {
        self.frame.plain_elements()
    }

    /// Makes room for `len` more elements, and returns their offset among the pending ones.
    ///
    /// # Safety
    /// As for [`flush`](Self::flush).
    #[inline]
    pub unsafe fn reserve(&mut self, len: usize) -> usize {
        assert!(len <= self.capacity, "a primitive gave more outputs at once than it said");
        if self.len + len > self.capacity {
            // SAFETY: the caller's promise is the function's.
            unsafe { self.flush() };
        }
        self.len += len;
        self.len - len
    }

    /// The address at which to write an output whose elements have `size` bytes, from a reserved
    /// offset on.
    #[inline]
    pub fn target(&self, output: usize, position: usize, size: usize) -> *mut u8 {
        self.pending.at(output * self.pitch + position * size)
    }

    /// Runs the stage on the pending elements.
    ///
    /// # Safety
    /// All that was reserved has been written, lies in the stage, and belongs to no other writer.
    pub unsafe fn flush(&mut self) {
        // SAFETY: the caller's promise is the function's.
        unsafe { self.frame.run_all(self.start, self.len, self.pending.at(0), self.pitch) };
        (self.start, self.len) = (self.start + self.len, 0);
    }
}

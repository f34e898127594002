//! The channels of a streaming filter, each preceded by its history.

use std::ptr;

use vsip_core::backend::Arguments;

use super::PADDING;
use crate::program::{Program, Reader};

/// The shape and the buffers of a streaming filter's input.
#[derive(Clone, Copy)]
pub struct Stream {
    /// Bytes per sample.
    pub size: usize,
    /// New samples per channel.
    pub len: usize,
    /// Samples of history per channel.
    pub kept: usize,
    pub history: Option<usize>,
    pub next_history: Option<usize>,
    /// Whether the prologue may run past a channel's end, which a kernel of several phases forbids.
    pub may_read_ahead: bool,
}

/// Reads a stream on one thread.
pub struct Signal<'a> {
    stream: Stream,
    arguments: &'a Arguments<'a>,
    reader: Reader<'a>,
}

impl<'a> Signal<'a> {
    /// # Safety
    /// As for [`Reader::new`], and the stream describes the kernel's stage and buffers.
    pub unsafe fn new(stream: Stream, prologue: &'a Program, arguments: &'a Arguments<'a>) -> Self {
        let reads_ahead = stream.may_read_ahead && stream.len < prologue.strip_len;
        // SAFETY: the caller's promise is the function's.
        let reader = unsafe { Reader::new(prologue, arguments, stream.size, reads_ahead) };
        Self { stream, arguments, reader }
    }

    fn history_of(&self, buffer: usize, channel: usize) -> *mut u8 {
        (self.arguments.buffers[buffer] + channel * self.stream.kept * self.stream.size) as *mut u8
    }

    /// Where `len` samples of a channel lie, counted as for [`read`](Self::read), if they need no copy and
    /// `PADDING` can be read after them.
    #[inline]
    pub fn in_place(&self, channel: usize, start: usize, len: usize) -> Option<*const u8> {
        let Stream { size, len: channel_len, kept, may_read_ahead, .. } = self.stream;
        let first = start.checked_sub(kept)?;
        let has_padding = may_read_ahead && (first + len) * size + PADDING <= channel_len * size;
        let samples = has_padding.then(|| self.reader.plain_elements())??;
        Some(samples.wrapping_add((channel * channel_len + first) * size))
    }

    /// Copies `len` samples of a channel, counting `start` from the beginning of its history.
    ///
    /// # Safety
    /// The channel has those samples, and the target has room for them.
    #[inline]
    pub unsafe fn read(&mut self, channel: usize, start: usize, len: usize, target: *mut u8) {
        let Stream { size, kept, history, .. } = self.stream;
        let old = kept.saturating_sub(start).min(len);
        // SAFETY: the first `old` samples are in the history and the others in the channel.
        unsafe {
            match history {
                _ if old == 0 => {}
                Some(history) => {
                    let source = self.history_of(history, channel).add(start * size);
                    ptr::copy_nonoverlapping(source, target, old * size);
                }
                None => target.write_bytes(0, old * size),
            }
            let first = channel * self.stream.len + start.saturating_sub(kept);
            self.reader.read(first, len - old, target.add(old * size));
        }
    }

    /// Stores the channel's last samples, if they are wanted.
    ///
    /// # Safety
    /// The channel exists, and no other thread saves it.
    #[inline]
    pub unsafe fn save_history(&mut self, channel: usize) {
        let Stream { len, kept, next_history, .. } = self.stream;
        if let Some(buffer) = next_history {
            // SAFETY: the buffer has room for `kept` samples of each channel.
            unsafe { self.read(channel, len, kept, self.history_of(buffer, channel)) };
        }
    }
}

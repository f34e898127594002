//! The working memory of a filter's tasks.

use super::sums::PADDING;
use crate::LINE;

/// One task's memory, as it is divided into parts.
#[derive(Clone, Copy, Default)]
pub struct Memory {
    pub bytes: usize,
}

impl Memory {
    /// Adds a part that starts on a cache line and is followed by padding, and gives its offset.
    pub fn take(&mut self, bytes: usize) -> usize {
        let offset = self.bytes;
        self.bytes += (bytes + PADDING).next_multiple_of(LINE);
        offset
    }
}

//! The tagged data elements of which a MAT-file is made.

use std::ops::RangeInclusive;

use vsip::{DType, Result};

use crate::fields::Fields;
use crate::source::Source;

pub(super) const MATRIX: u64 = 14;
pub(super) const COMPRESSED: u64 = 15;

pub(super) struct Tag {
    pub kind: u64,
    /// The bytes of its body.
    pub len: u64,
    /// Where the next element starts.
    pub end: u64,
}

pub(super) struct Elements {
    pub source: Source<'static>,
    is_big_endian: bool,
}

impl Elements {
    pub fn new(source: Source<'static>, is_big_endian: bool) -> Self {
        Self { source, is_big_endian }
    }

    pub fn fields(&mut self, len: usize) -> Result<Fields> {
        Fields::read(&mut self.source, len, self.is_big_endian, "a variable")
    }

    pub fn skip_to(&mut self, position: u64) -> Result<()> {
        let Some(len) = position.checked_sub(self.source.position()) else {
            fail!(Io, "it is damaged: a variable runs past its own length")
        };
        Ok(self.source.skip(len)?)
    }

    pub fn tag(&mut self) -> Result<Tag> {
        let (start, word) = (self.source.position(), self.fields(4)?.number(0, 4));
        // A body of up to 4 bytes shares 8 with its tag.
        if let len @ 1..=4 = word >> 16 {
            return Ok(Tag { kind: word & 0xFFFF, len, end: start + 8 });
        }
        let len = self.fields(4)?.number(0, 4);
        let padded = if word == COMPRESSED { len } else { len.next_multiple_of(8) };
        Ok(Tag { kind: word, len, end: start + 8 + padded })
    }

    /// The whole of a short element, which holds a variable's `what`.
    pub fn body(&mut self, lens: RangeInclusive<u64>, what: &str) -> Result<Fields> {
        let tag = self.tag()?;
        if !lens.contains(&tag.len) {
            let (len, least, most) = (tag.len, lens.start(), lens.end());
            fail!(Io, "a variable's {what} must take {least} to {most} bytes, not {len}");
        }
        let body = self.fields(tag.len as usize)?;
        self.skip_to(tag.end)?;
        Ok(body)
    }

    /// Passes the tag of `count` numbers, and gives the type in which they are stored and where they end.
    pub fn numbers(&mut self, count: usize) -> Result<(DType, u64)> {
        let tag = self.tag()?;
        let stored = match tag.kind {
            1 => DType::I8,
            2 => DType::U8,
            3 => DType::I16,
            4 => DType::U16,
            5 => DType::I32,
            6 => DType::U32,
            7 => DType::F32,
            9 => DType::F64,
            12 => DType::I64,
            13 => DType::U64,
            other => fail!(Io, "it is damaged: an array has numbers of type {other}"),
        };
        if count.checked_mul(stored.size()) != Some(tag.len as usize) {
            fail!(Io, "it is damaged: an array has {} bytes for {count} of {stored}", tag.len);
        }
        Ok((stored, tag.end))
    }
}

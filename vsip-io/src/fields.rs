//! The numbers in a binary header.

use vsip::{DType, Result, f16};

use crate::source::Source;

/// Some bytes of a file, and its byte order.
pub(crate) struct Fields {
    pub bytes: Vec<u8>,
    pub is_big_endian: bool,
}

impl Fields {
    /// The next `len` bytes, which are part of `what`.
    pub fn read(
        source: &mut Source<'_>,
        len: usize,
        is_big_endian: bool,
        what: &str,
    ) -> Result<Self> {
        let mut bytes = vec![0; len];
        if source.fill(&mut bytes)? < len {
            fail!(Io, "it ends within {what}");
        }
        Ok(Self { bytes, is_big_endian })
    }

    /// An unsigned integer of up to 8 bytes.
    pub fn number(&self, at: usize, len: usize) -> u64 {
        let (digits, append) =
            (self.bytes[at..at + len].iter(), |sum, &byte| sum << 8 | byte as u64);
        if self.is_big_endian { digits.fold(0, append) } else { digits.rfold(0, append) }
    }

    /// A number of this real type.
    pub fn real(&self, at: usize, dtype: DType) -> f64 {
        let bits = self.number(at, dtype.size());
        match dtype {
            DType::F16 => f16::from_bits(bits as u16).into(),
            DType::F32 => f32::from_bits(bits as u32).into(),
            DType::F64 => f64::from_bits(bits),
            DType::I8 => (bits as i8).into(),
            DType::I16 => (bits as i16).into(),
            DType::I32 => (bits as i32).into(),
            DType::I64 => bits as i64 as f64,
            _ => bits as f64,
        }
    }
}

/// The rate of samples that are this many seconds apart. A whole number is not lost to two roundings.
pub(crate) fn rate_of(interval: f64) -> f64 {
    let (rate, whole) = (interval.recip(), interval.recip().round());
    if (rate - whole).abs() <= 4.0 * f64::EPSILON * rate { whole } else { rate }
}

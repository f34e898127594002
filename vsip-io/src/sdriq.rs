//! SDRangel's .sdriq: a header of 32 bytes, and then integer IQ.

use flate2::Crc;
use vsip::{DType, Result};

use crate::Format;
use crate::fields::Fields;
use crate::layout::Layout;
use crate::raw::Datatype;
use crate::source::Source;

const HEADER_BYTES: usize = 32;

/// It has no signature, but its header ends in a checksum.
pub(crate) fn starts(bytes: &[u8]) -> bool {
    bytes.len() >= HEADER_BYTES && {
        let mut crc = Crc::new();
        crc.update(&bytes[..28]);
        bytes[28..32] == crc.sum().to_le_bytes()
    }
}

pub(crate) fn read(source: &mut Source<'_>) -> Result<Layout> {
    let header = Fields::read(source, HEADER_BYTES, false, "its .sdriq header")?;
    let bits = header.number(20, 4);
    let mut info = match bits {
        16 => Datatype::CS16.info(1),
        24 => Datatype::complex(DType::I32).info(1),
        _ => fail!(Io, "a .sdriq file has samples of 16 or 24 bits, not {bits}"),
    };
    info.sample_rate = Some(header.real(0, DType::U32)).filter(|&rate| rate > 0.0);
    info.centre_frequency = Some(header.real(4, DType::I64));
    let mut layout = Layout::plain(Format::Sdriq, info, false);
    layout.packing.is_low_justified = bits == 24;
    Ok(layout)
}

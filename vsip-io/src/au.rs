//! Sun's .au, the usual home of mu-law besides WAV: a big-endian header, and then the samples.

use vsip::{DType, Result};

use crate::fields::Fields;
use crate::layout::{A_LAW_VALUES, Layout, MAX_CHANNELS, MU_LAW_VALUES};
use crate::source::Source;
use crate::wav::chunks::{self, Chunks, Syntax};
use crate::{Format, Info};

pub(crate) const MAGIC: &[u8] = b".snd";
const HEADER_BYTES: u64 = 24;

pub(crate) fn read(source: &mut Source<'_>) -> Result<Layout> {
    let header = Fields::read(source, HEADER_BYTES as usize, true, "its .au header")?;
    let [start, len, encoding, rate, channels] = [4, 8, 12, 16, 20].map(|at| header.number(at, 4));
    let (sample_type, stored, expansion) = match encoding {
        1 => (DType::I16, 1, Some(&*MU_LAW_VALUES)),
        27 => (DType::I16, 1, Some(&*A_LAW_VALUES)),
        2 => (DType::I8, 1, None),
        3 => (DType::I16, 2, None),
        4 => (DType::I32, 3, None),
        5 => (DType::I32, 4, None),
        6 => (DType::F32, 4, None),
        7 => (DType::F64, 8, None),
        _ => fail!(Io, ".au in encoding {encoding} is not supported: convert it to WAV"),
    };
    if start < HEADER_BYTES || !(1..=MAX_CHANNELS as u64).contains(&channels) {
        fail!(Io, "its .au header is damaged: it has {channels} channels from byte {start}");
    }
    source.skip(start - HEADER_BYTES)?;
    let mut info = Info::new(sample_type, (channels > 1).then_some(channels as usize).as_slice());
    info.sample_rate = (rate > 0).then_some(rate as f64);
    let mut layout = Layout::plain(Format::Au, info, true);
    (layout.packing.stored, layout.packing.expansion) = (stored, expansion);
    // A stream has the greatest length, and a file that was never closed may have none.
    if (1..u32::MAX.into()).contains(&len) {
        let rest = Chunks { syntax: Syntax::NoChunks, file_len: start + len, is_odd: false };
        chunks::count(source, &mut layout, len, rest)?;
    }
    Ok(layout)
}

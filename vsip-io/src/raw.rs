//! Samples with no header, as software radios write them.

use std::fmt;
use std::str::FromStr;

use vsip::DType;
use vsip::{Error, Result};

use crate::layout::Layout;
use crate::{Format, Info, Origin, Origins};

/// The type of a raw or SigMF sample.
///
/// It parses from SigMF's names, such as `cu8`, `ci16_le` and `rf32_be`. The byte order may be left out for
/// little-endian, `s` may stand for `i` as in `cs16`, and `cfile`, `fc32`, `fc64`, `sc8` and `sc16` are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Datatype {
    pub(crate) part: DType,
    pub(crate) is_complex: bool,
    pub(crate) is_big_endian: bool,
}

impl Datatype {
    /// Unsigned 8-bit IQ, as from an RTL-SDR.
    pub const CU8: Self = Self::complex(DType::U8);
    /// Signed 8-bit IQ, as from a HackRF.
    pub const CS8: Self = Self::complex(DType::I8);
    /// Signed 16-bit IQ.
    pub const CS16: Self = Self::complex(DType::I16);
    /// 32-bit float IQ, as from GNU Radio.
    pub const CF32: Self = Self::complex(DType::F32);

    const PARTS: [DType; 8] = {
        use DType::*;
        [I8, I16, I32, U8, U16, U32, F32, F64]
    };

    pub(crate) const fn complex(part: DType) -> Self {
        Self { part, is_complex: true, is_big_endian: false }
    }

    /// The little-endian type of such a recording.
    pub(crate) fn of(info: &Info) -> Result<Self> {
        let part = info.sample_type.real();
        if !Self::PARTS.contains(&part) {
            fail!(InvalidArgument, "raw and SigMF files cannot hold {part}");
        }
        Ok(Self { part, is_complex: info.is_complex(), is_big_endian: false })
    }

    /// A stream of this type. Integer IQ has a last axis of 2, as there are no complex integers.
    pub fn info(self, channels: usize) -> Info {
        let sample_type = match (self.is_complex, self.part) {
            (true, DType::F32) => DType::C32,
            (true, DType::F64) => DType::C64,
            (_, part) => part,
        };
        let is_paired = self.is_complex && sample_type == self.part;
        let axes = [(channels != 1).then_some(channels), is_paired.then_some(2)];
        Info { is_paired, ..Info::new(sample_type, &Vec::from_iter(axes.into_iter().flatten())) }
    }

    pub(crate) fn layout(self, origin: Origin) -> Layout {
        let layout = Layout::plain(Format::Raw(self), self.info(1), self.is_big_endian);
        Layout { origins: Origins::all(origin), ..layout }
    }

    /// Whether such a recording can be written as this type with no change to its samples.
    pub(crate) fn check_holds(self, info: &Info) -> Result<()> {
        if self.is_big_endian {
            fail!(InvalidArgument, "samples are written little-endian, so not as {self}");
        }
        let parts = info.frame_bytes() / info.sample_type.real().size();
        let fits = if self.is_complex { parts == 2 } else { parts == 1 };
        if self.part != info.sample_type.real() || !fits {
            let (held, channels) = (Self::of(info)?, info.channels());
            fail!(InvalidArgument, "it would be one channel of {self}, not {channels} of {held}");
        }
        Ok(())
    }
}

impl FromStr for Datatype {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let lower = name.trim().to_ascii_lowercase();
        let (stem, is_big_endian) = match lower.strip_suffix("_be") {
            Some(stem) => (stem, true),
            None => (lower.strip_suffix("_le").unwrap_or(&lower), false),
        };
        let stem = match stem {
            "cfile" | "fc32" => "cf32".to_owned(),
            "fc64" => "cf64".to_owned(),
            "sc8" => "ci8".to_owned(),
            "sc16" => "ci16".to_owned(),
            other => other.replacen('s', "i", 1),
        };
        let named = |part| Self::PARTS.into_iter().find(|known| known.to_string() == part);
        if let Some((kind @ ("c" | "r"), part)) = stem.split_at_checked(1)
            && let Some(part) = named(part)
        {
            let is_big_endian = is_big_endian && part.size() > 1;
            return Ok(Self { part, is_complex: kind == "c", is_big_endian });
        }
        fail!(
            InvalidArgument,
            "{name:?} is not a sample format: use cu8, cs8, cs16, cf32, or a SigMF datatype such as ri16_le"
        )
    }
}

/// SigMF's name.
impl fmt::Display for Datatype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let order = match self.is_big_endian {
            _ if self.part.size() == 1 => "",
            true => "_be",
            false => "_le",
        };
        write!(f, "{}{}{order}", if self.is_complex { 'c' } else { 'r' }, self.part)
    }
}

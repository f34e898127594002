//! The colour tag, which y4m itself lacks.

use std::fmt;

use crate::{ColorMatrix, Format, Transfer};

/// A clip's colour, as the code points of ITU-T H.273 (CICP) that H.264, HEVC and AV1 also use. A header holds them
/// in a tag such as `XCICP=9,16,9`, which is HDR10.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cicp {
    /// The colour primaries: 1 for BT.709, and 9 for BT.2020.
    pub primaries: u8,
    /// The transfer characteristics: 1 for BT.709, 16 for PQ, and 18 for HLG.
    pub transfer: u8,
    /// The matrix coefficients: 1 for BT.709, 5 or 6 for BT.601, and 9 for BT.2020.
    pub matrix: u8,
}

impl Cicp {
    /// Those of a clip that does not say.
    pub const UNSPECIFIED: Self = Self { primaries: 2, transfer: 2, matrix: 2 };

    /// These, with `other`'s in place of any that are unspecified.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        let pick = |own, other| if own == 2 { other } else { own };
        Self {
            primaries: pick(self.primaries, other.primaries),
            transfer: pick(self.transfer, other.transfer),
            matrix: pick(self.matrix, other.matrix),
        }
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let numbers: Option<Vec<u8>> = text.split(',').map(|number| number.parse().ok()).collect();
        let [primaries, transfer, matrix] = numbers?.try_into().ok()?;
        Some(Self { primaries, transfer, matrix })
    }

    pub(super) fn of(format: Format) -> Self {
        let transfer = match format.transfer {
            Transfer::Sdr => 2,
            Transfer::Pq => 16,
            Transfer::Hlg => 18,
        };
        let matrix = match format.matrix {
            ColorMatrix::Unspecified => 2,
            ColorMatrix::Bt601 => 6,
            ColorMatrix::Bt709 => 1,
            ColorMatrix::Bt2020 => 9,
        };
        Self { transfer, matrix, ..Self::UNSPECIFIED }
    }

    pub(super) fn describe(self, format: &mut Format) {
        format.transfer = match self.transfer {
            16 => Transfer::Pq,
            18 => Transfer::Hlg,
            _ => Transfer::Sdr,
        };
        format.matrix = match self.matrix {
            1 => ColorMatrix::Bt709,
            5 | 6 => ColorMatrix::Bt601,
            9 | 10 => ColorMatrix::Bt2020,
            _ => ColorMatrix::Unspecified,
        };
    }
}

impl fmt::Display for Cicp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}", self.primaries, self.transfer, self.matrix)
    }
}

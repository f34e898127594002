//! What the samples of a frame mean.

use std::fmt;

use vsip::Result;

use crate::Component;

/// The size, the planes and the levels of a clip's frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Format {
    /// In luma samples, from 1 to [`LARGEST_SIDE`](Self::LARGEST_SIDE).
    pub width: usize,
    /// Likewise.
    pub height: usize,
    /// How much colour there is.
    pub chroma: Chroma,
    /// Where subsampled chroma lies.
    pub siting: Siting,
    /// Whether a plane of opacity, of the size of the luma, comes last.
    pub has_alpha: bool,
    /// Bits in a sample, from 8 to 16. Above 8 the samples are `u16`.
    pub depth: u32,
    /// Which levels are black and white.
    pub range: Range,
    /// How the samples encode light.
    pub transfer: Transfer,
    /// How luma and chroma are made of red, green and blue.
    pub matrix: ColorMatrix,
    /// Whether a frame is one instant or two.
    pub scan: Scan,
    /// The width and the height of a luma sample, in proportion, or zeros if that is unknown.
    pub aspect: (u32, u32),
}

/// The resolution of the two chroma planes. Their sizes are rounded up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Chroma {
    /// There are none.
    Mono,
    /// A quarter of the width.
    Yuv411,
    /// Half of the width and half of the height.
    Yuv420,
    /// Half of the width.
    Yuv422,
    /// The luma's.
    Yuv444,
}

/// Where a chroma sample lies among the luma samples that it covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Siting {
    /// In their middle, as in JPEG.
    Centre,
    /// Halfway down their left side, as in most video.
    Left,
    /// On the first.
    TopLeft,
}

/// The levels that a picture spans.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Range {
    /// At 8 bits, luma from 16 to 235 and chroma from 16 to 240.
    Limited,
    /// All of them.
    Full,
}

/// The transfer function, from light to samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transfer {
    /// Standard dynamic range: the gamma of BT.601, BT.709 or sRGB.
    Sdr,
    /// The perceptual quantiser of SMPTE ST 2084, as in HDR10.
    Pq,
    /// The hybrid log-gamma of BT.2100.
    Hlg,
}

/// The standard that gives the weights of red, green and blue in the luma.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColorMatrix {
    /// The clip does not say.
    Unspecified,
    /// Standard definition, and JPEG.
    Bt601,
    /// High definition.
    Bt709,
    /// Ultra-high definition.
    Bt2020,
}

/// When a frame's rows were taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scan {
    /// Together.
    Progressive,
    /// The even ones, and then the odd ones.
    TopFirst,
    /// The odd ones, and then the even ones.
    BottomFirst,
    /// Each frame says.
    Mixed,
}

impl Chroma {
    /// The rows and the columns of luma to each chroma sample.
    pub fn steps(self) -> (usize, usize) {
        match self {
            Self::Mono | Self::Yuv444 => (1, 1),
            Self::Yuv411 => (1, 4),
            Self::Yuv420 => (2, 2),
            Self::Yuv422 => (1, 2),
        }
    }
}

impl Format {
    /// The greatest width and height.
    pub const LARGEST_SIDE: usize = 16384;

    /// Progressive 8-bit SDR frames in limited range, with square samples, chroma on the left and no alpha.
    pub fn new(width: usize, height: usize, chroma: Chroma) -> Self {
        let (siting, range, scan) = (Siting::Left, Range::Limited, Scan::Progressive);
        Self {
            width,
            height,
            chroma,
            siting,
            has_alpha: false,
            depth: 8,
            range,
            transfer: Transfer::Sdr,
            matrix: ColorMatrix::Unspecified,
            scan,
            aspect: (1, 1),
        }
    }

    /// The rows and the columns of each chroma plane, if there are any.
    pub fn chroma_shape(&self) -> Option<(usize, usize)> {
        let (down, across) = self.chroma.steps();
        let shape = (self.height.div_ceil(down), self.width.div_ceil(across));
        (self.chroma != Chroma::Mono).then_some(shape)
    }

    /// The row and the column of luma at which the first chroma sample lies.
    pub fn chroma_origin(&self) -> (f64, f64) {
        let (down, across) = self.chroma.steps();
        let middle = |step: usize| (step - 1) as f64 / 2.0;
        match self.siting {
            Siting::Centre => (middle(down), middle(across)),
            Siting::Left => (middle(down), 0.0),
            Siting::TopLeft => (0.0, 0.0),
        }
    }

    /// The width of a luma sample over its height, or 1 if that is unknown or beyond 4 to 1.
    pub(crate) fn sample_aspect(&self) -> f64 {
        let ratio = f64::from(self.aspect.0) / f64::from(self.aspect.1);
        if (0.25..=4.0).contains(&ratio) { ratio } else { 1.0 }
    }

    /// The samples in all the planes of a frame.
    pub fn sample_count(&self) -> usize {
        let chroma = self.chroma_shape().map_or(0, |(rows, columns)| 2 * rows * columns);
        self.width * self.height * (1 + usize::from(self.has_alpha)) + chroma
    }

    /// Whether the samples are `u16`, and not `u8`.
    pub fn is_deep(&self) -> bool {
        self.depth > 8
    }

    /// The greatest value of a sample.
    pub fn peak(&self) -> u32 {
        (1 << self.depth) - 1
    }

    /// Fails if the size or the depth is out of range.
    pub(crate) fn check(&self) -> Result<()> {
        let (&Self { width, height, depth, .. }, most) = (self, Self::LARGEST_SIDE);
        if [width, height].iter().any(|side| !(1..=most).contains(side)) {
            fail!(
                InvalidArgument,
                "frames are from 1 x 1 to {most} x {most}, not {width} x {height}"
            );
        }
        if !(8..=16).contains(&depth) {
            fail!(InvalidArgument, "samples have from 8 to 16 bits, not {depth}");
        }
        Ok(())
    }

    /// Also fails unless the samples are of type `T`.
    pub(crate) fn check_for<T: Component>(&self) -> Result<()> {
        self.check()?;
        let (wanted, given) = (if self.is_deep() { 16 } else { 8 }, 8 * size_of::<T>());
        if wanted != given {
            fail!(InvalidArgument, "samples of {} bits are u{wanted}, not u{given}", self.depth);
        }
        Ok(())
    }

    /// Fails if frames have two fields, which `task` would mix.
    pub fn refuse_interlacing(&self, task: &str) -> Result<()> {
        if self.scan != Scan::Progressive {
            fail!(
                InvalidArgument,
                "the frames are interlaced, and {task} would mix their fields: deinterlace them first, \
                 as with ffmpeg's bwdif"
            );
        }
        Ok(())
    }

    /// Fails unless a frame of format `found` belongs in a clip of this one. Its aspect does not matter.
    pub(crate) fn expect(&self, found: Self) -> Result<()> {
        if (Self { aspect: self.aspect, ..found }) != *self {
            fail!(Shape, "a frame of {found} does not belong in a clip of {self}");
        }
        Ok(())
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let chroma = match self.chroma {
            Chroma::Mono => "mono",
            Chroma::Yuv411 => "4:1:1",
            Chroma::Yuv420 => "4:2:0",
            Chroma::Yuv422 => "4:2:2",
            Chroma::Yuv444 => "4:4:4",
        };
        write!(f, "{} x {} {}-bit {chroma}", self.width, self.height, self.depth)?;
        let is_subsampled = self.chroma.steps() != (1, 1);
        let notes = [
            (self.has_alpha, " with alpha"),
            (is_subsampled && self.siting == Siting::Centre, ", centred chroma"),
            (is_subsampled && self.siting == Siting::TopLeft, ", top-left chroma"),
            (self.range == Range::Full, ", full range"),
            (self.matrix == ColorMatrix::Bt601, ", BT.601"),
            (self.matrix == ColorMatrix::Bt709, ", BT.709"),
            (self.matrix == ColorMatrix::Bt2020, ", BT.2020"),
            (self.transfer == Transfer::Pq, ", PQ"),
            (self.transfer == Transfer::Hlg, ", HLG"),
            (self.scan != Scan::Progressive, ", interlaced"),
        ];
        notes.iter().filter(|(holds, _)| *holds).try_for_each(|(_, note)| f.write_str(note))
    }
}

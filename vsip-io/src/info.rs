//! What a recording is.

use std::fmt;
use std::path::Path;

use vsip::DType;
use vsip::{Element, Result};

use crate::extension;
use crate::raw::Datatype;
use crate::sigmf::Metadata;

/// A file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// NumPy's .npy.
    Npy,
    /// WAV, with its big-endian and 64-bit forms.
    Wav,
    /// Samples with no header.
    Raw(Datatype),
    /// Samples with a .sigmf-meta file beside them.
    Sigmf,
    /// SigMF recordings in a tar or zip file. This and those below are only read.
    SigmfArchive,
    /// NumPy's archive of arrays.
    Npz,
    /// MATLAB's MAT-file, of versions 5 to 7.
    Mat,
    /// FLAC.
    Flac,
    /// Sony's Wave64.
    Wave64,
    /// Sun's .au.
    Au,
    /// SDRangel's .sdriq.
    Sdriq,
    /// MIDAS BLUE.
    Blue,
}

impl Format {
    /// Whether it holds an array of plain numbers, which must be whole and is not scaled.
    pub(crate) fn is_array(self) -> bool {
        matches!(self, Self::Npy | Self::Npz | Self::Mat)
    }

    /// Whether it was made for sound, and so has I and Q as two real channels.
    pub(crate) fn is_sound(self) -> bool {
        matches!(self, Self::Wav | Self::Wave64 | Self::Au | Self::Flac)
    }

    /// The format that a path's extension names, among those that can be written.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        match extension(path.as_ref()).as_str() {
            "npy" => Some(Self::Npy),
            "wav" => Some(Self::Wav),
            "sigmf-meta" | "sigmf-data" => Some(Self::Sigmf),
            other => other.parse().ok().map(Self::Raw),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Npy => f.write_str("npy"),
            Self::Wav => f.write_str("WAV"),
            Self::Raw(datatype) => write!(f, "raw {datatype}"),
            Self::Sigmf => f.write_str("SigMF"),
            Self::SigmfArchive => f.write_str("SigMF archive"),
            Self::Npz => f.write_str("npz"),
            Self::Mat => f.write_str("MAT-file"),
            Self::Flac => f.write_str("FLAC"),
            Self::Wave64 => f.write_str("Wave64"),
            Self::Au => f.write_str("Sun audio"),
            Self::Sdriq => f.write_str("sdriq"),
            Self::Blue => f.write_str("MIDAS BLUE"),
        }
    }
}

/// A change of the receiver's frequency during a recording.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Retuning {
    /// The first frame after it.
    pub frame: usize,
    /// The centre frequency from then on, in hertz.
    pub centre_frequency: f64,
}

/// Describes a recording that is being read, or one to be written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Info {
    /// The type that SciPy would give. 24-bit samples are the top of an `i32`.
    pub sample_type: DType,
    /// The length of the first axis, if it is known before the end.
    pub frames: Option<usize>,
    /// The other axes: none for one channel, then `[channels]`, and a last axis of 2 for integer IQ.
    pub frame_shape: Vec<usize>,
    /// Whether neighbouring real elements are I and Q.
    pub is_paired: bool,
    /// Frames a second.
    pub sample_rate: Option<f64>,
    /// The frequency in hertz to which the receiver was tuned at the start.
    pub centre_frequency: Option<f64>,
    /// All of a SigMF recording's metadata.
    pub metadata: Option<Metadata>,
    /// An array with no axes counts as one frame.
    pub(crate) is_scalar: bool,
}

impl Info {
    /// A stream of unknown length, whose frames have this shape.
    pub fn new(sample_type: DType, frame_shape: &[usize]) -> Self {
        Self {
            sample_type,
            frames: None,
            frame_shape: frame_shape.to_vec(),
            is_paired: false,
            sample_rate: None,
            centre_frequency: None,
            metadata: None,
            is_scalar: false,
        }
    }

    /// A whole array of `T`, whose first axis is time.
    pub fn of_array<T: Element>(shape: &[usize]) -> Self {
        Self::of_shape(T::DTYPE, shape)
    }

    pub(crate) fn of_shape(sample_type: DType, shape: &[usize]) -> Self {
        let (&frames, frame_shape) = shape.split_first().unwrap_or((&1, &[]));
        let is_scalar = shape.is_empty();
        Self { frames: Some(frames), is_scalar, ..Self::new(sample_type, frame_shape) }
    }

    /// The shape that SciPy would give, if the length is known.
    pub fn shape(&self) -> Option<Vec<usize>> {
        self.frames.map(|frames| self.shape_of(frames))
    }

    pub(crate) fn shape_of(&self, frames: usize) -> Vec<usize> {
        if self.is_scalar && frames == 1 && self.frame_shape.is_empty() {
            return Vec::new();
        }
        [&[frames], &self.frame_shape[..]].concat()
    }

    /// Elements in a frame.
    pub fn frame_len(&self) -> usize {
        self.frame_shape.iter().fold(1, |len, &axis| len.saturating_mul(axis))
    }

    /// Bytes in a frame, once it is in memory.
    pub fn frame_bytes(&self) -> usize {
        self.frame_len().saturating_mul(self.sample_type.size())
    }

    /// Whether samples have an I and a Q part.
    pub fn is_complex(&self) -> bool {
        self.is_paired || self.sample_type.is_complex()
    }

    /// Samples in a frame, real or complex.
    pub fn channels(&self) -> usize {
        self.frame_len() / if self.is_paired { 2 } else { 1 }
    }

    /// Seconds, if the length and the rate are known.
    pub fn duration(&self) -> Option<f64> {
        Some(self.frames? as f64 / self.sample_rate?)
    }

    /// Each change from `centre_frequency`, in order. Only SigMF has any.
    pub fn retunings(&self) -> Vec<Retuning> {
        let mut retunings =
            self.metadata.as_ref().and_then(|it| it.retunings().ok()).unwrap_or_default();
        retunings.retain(|retuning| self.frames.is_none_or(|frames| retuning.frame < frames));
        retunings
    }

    pub(crate) fn check_type(&self, wanted: DType) -> Result<()> {
        match self.sample_type {
            stored if stored == wanted => Ok(()),
            stored => {
                fail!(
                    InvalidArgument,
                    "it holds {stored:#}, not {wanted:#}: read that, and `cast` it"
                )
            }
        }
    }

    pub(crate) fn check_rank(&self, wanted: Option<usize>) -> Result<()> {
        let shape = self.shape_of(self.frames.unwrap_or(0));
        match wanted {
            Some(rank) if rank != shape.len() => {
                fail!(Shape, "its shape {shape:?} has {} axes, not {rank}", shape.len())
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.is_paired && (self.sample_type.is_complex() || self.frame_len() % 2 == 1) {
            let (len, sample_type) = (self.frame_len(), self.sample_type);
            fail!(
                Shape,
                "I and Q need pairs of real channels, but it has {len} of {sample_type:#}"
            );
        }
        if let Some(rate) = self.sample_rate.filter(|rate| !(rate.is_finite() && *rate > 0.0)) {
            fail!(InvalidArgument, "a sample rate must be finite and above 0, not {rate}");
        }
        if let Some(centre) = self.centre_frequency.filter(|centre| !centre.is_finite()) {
            fail!(InvalidArgument, "a centre frequency must be finite, not {centre}");
        }
        Ok(())
    }
}

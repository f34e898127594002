//! Where a file's samples lie and how they are packed: what each format's header comes down to.

use std::array;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, LazyLock};

use audio_codec_algorithms::{decode_alaw, decode_ulaw};
use vsip::Result;

use crate::wav::chunks::Chunks;
use crate::{Format, Info, Origin, Origins, Warning, justify};

/// The most channels, which bounds the memory for one frame of a stream.
pub(crate) const MAX_CHANNELS: usize = 65_535;

pub(crate) static A_LAW_VALUES: LazyLock<[i16; 256]> =
    LazyLock::new(|| array::from_fn(|code| decode_alaw(code as u8)));
pub(crate) static MU_LAW_VALUES: LazyLock<[i16; 256]> =
    LazyLock::new(|| array::from_fn(|code| decode_ulaw(code as u8)));

pub(crate) struct Layout {
    pub format: Format,
    /// Its `frames` are those that the header claims.
    pub info: Info,
    pub packing: Packing,
    /// The bytes of samples that the header claims.
    pub len: Option<u64>,
    /// Bytes to pass over, in order.
    pub gaps: VecDeque<Gap>,
    /// For a WAV, Wave64 or .au file, until it is known that no samples follow those in `len`.
    pub chunks: Option<Chunks>,
    /// The frames that the headers of further FLAC streams claim, as the decoder comes to them.
    pub later_frames: Arc<AtomicUsize>,
    /// Whether the chunk that pairs its channels is one that recorders also give to demodulated sound.
    pub may_be_audio: bool,
    pub is_column_major: bool,
    pub warnings: Vec<Warning>,
    pub origins: Origins,
    /// Which of the file's variables or recordings this is.
    pub member: Option<String>,
    /// The files that are read besides the one that was opened.
    pub other_paths: Vec<PathBuf>,
}

impl Layout {
    /// Whole elements, one after another to the end.
    pub fn plain(format: Format, info: Info, is_big_endian: bool) -> Self {
        let size = info.sample_type.real().size();
        Self {
            format,
            info,
            packing: Packing::whole(size, is_big_endian),
            len: None,
            gaps: VecDeque::new(),
            chunks: None,
            later_frames: Arc::default(),
            may_be_audio: false,
            is_column_major: false,
            warnings: Vec::new(),
            origins: Origins::all(Origin::Header),
            member: None,
            other_paths: Vec::new(),
        }
    }

    pub fn set_sample_rate(&mut self, rate: f64, origin: Origin) {
        (self.info.sample_rate, self.origins.sample_rate) = (Some(rate), origin);
    }

    pub fn set_centre_frequency(&mut self, centre: f64, origin: Origin) {
        (self.info.centre_frequency, self.origins.centre_frequency) = (Some(centre), origin);
    }

    /// The bytes of a frame in the file.
    pub fn frame_bytes(&self) -> usize {
        self.info.frame_bytes() / self.packing.size * self.packing.stored
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Gap {
    /// The bytes of samples before it.
    pub after: u64,
    pub len: u64,
}

/// How one real number is stored.
#[derive(Clone, Copy)]
pub(crate) struct Packing {
    /// Its bytes in the file.
    pub stored: usize,
    /// Its bytes in memory, of which the stored ones are the highest.
    pub size: usize,
    pub is_big_endian: bool,
    /// Whether it is 24 bits at the low end of 32.
    pub is_low_justified: bool,
    /// What each byte stands for, in mu-law or A-law.
    pub expansion: Option<&'static [i16; 256]>,
}

impl Packing {
    pub fn whole(size: usize, is_big_endian: bool) -> Self {
        Self { stored: size, size, is_big_endian, is_low_justified: false, expansion: None }
    }

    /// Widens each number of `packed` into `target`.
    pub fn widen(self, packed: &[u8], target: &mut [u8]) {
        if let Some(table) = self.expansion {
            let encode = if self.is_big_endian { i16::to_be_bytes } else { i16::to_le_bytes };
            let pairs = target.as_chunks_mut().0.iter_mut().zip(packed);
            return pairs.for_each(|(wide, &code)| *wide = encode(table[usize::from(code)]));
        }
        match self.stored {
            3 => widen::<3, 4>(packed, target, self.is_big_endian),
            5 => widen::<5, 8>(packed, target, self.is_big_endian),
            6 => widen::<6, 8>(packed, target, self.is_big_endian),
            7 => widen::<7, 8>(packed, target, self.is_big_endian),
            _ => unreachable!("other widths are stored whole"),
        }
    }

    /// Puts numbers of the full size into the host's form.
    pub fn settle(self, bytes: &mut [u8]) -> Result<()> {
        match self.size {
            _ if !self.is_big_endian => {}
            2 => update(bytes, |word| u16::from_be_bytes(word).to_le_bytes()),
            4 => update(bytes, |word| u32::from_be_bytes(word).to_le_bytes()),
            8 => update(bytes, |word| u64::from_be_bytes(word).to_le_bytes()),
            _ => {}
        }
        if self.is_low_justified {
            let words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
            if words.fold(false, |overflows, word| overflows | !justify::fits_low(word)) {
                fail!(
                    Io,
                    "its samples start in the low 24 bits of 32, but a later one needs more bits"
                );
            }
            update(bytes, |word| (u32::from_le_bytes(word) << 8).to_le_bytes());
        }
        Ok(())
    }
}

fn update<const SIZE: usize>(bytes: &mut [u8], change: impl Fn([u8; SIZE]) -> [u8; SIZE]) {
    bytes.as_chunks_mut().0.iter_mut().for_each(|word| *word = change(*word));
}

/// Adds low bytes of zero, in the file's byte order.
fn widen<const FROM: usize, const TO: usize>(packed: &[u8], target: &mut [u8], is_big: bool) {
    let pairs = packed.as_chunks::<FROM>().0.iter().zip(target.as_chunks_mut::<TO>().0);
    let shift = if is_big { 0 } else { 8 * (TO - FROM) };
    for (narrow, wide) in pairs {
        let mut word = [0; 8];
        word[..FROM].copy_from_slice(narrow);
        wide.copy_from_slice(&(u64::from_le_bytes(word) << shift).to_le_bytes()[..TO]);
    }
}

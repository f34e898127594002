//! Samples as floats. The conversion is lazy, so the stored type is what goes to the device.

use vsip::DType;
use vsip::stream::Inlet;
use vsip::{CastTo, Complex, Element, Error, ErrorKind, Matrix, Result, Sample, Vector, f16};

use crate::layout::MAX_CHANNELS;
use crate::sample_type;
use crate::{Format, Reader};

/// The types that samples are scaled to: `f32`, `f64` and their complex forms.
pub trait Scaled: Sample {
    /// `(parts - zero) * gain`, with neighbours joined if `are_pairs`.
    #[doc(hidden)]
    fn from_parts<T>(parts: &Vector<T>, zero: f64, gain: f64, are_pairs: bool) -> Vector<Self>
    where
        T: CastTo<f32> + CastTo<f64>;
}

macro_rules! scaled {
    ($($float:ty),+) => {$(
        impl Scaled for $float {
            fn from_parts<T>(parts: &Vector<T>, zero: f64, gain: f64, _: bool) -> Vector<Self>
            where
                T: CastTo<f32> + CastTo<f64>,
            {
                let floats = parts.cast::<Self>();
                let centred = if zero == 0.0 { floats } else { floats - zero as Self };
                if gain == 1.0 { centred } else { centred * gain as Self }
            }
        }

        impl Scaled for Complex<$float> {
            fn from_parts<T>(parts: &Vector<T>, zero: f64, gain: f64, are_pairs: bool) -> Vector<Self>
            where
                T: CastTo<f32> + CastTo<f64>,
            {
                let floats = <$float>::from_parts(parts, zero, gain, false);
                if are_pairs { floats.as_complex() } else { floats.cast() }
            }
        }
    )+};
}

scaled!(f32, f64);

/// Evaluates `$body` with `$T` naming the type of the real numbers in `$stored`.
macro_rules! with_part {
    ($stored:expr, $T:ident => $body:expr) => {
        with_part!($stored, $T => $body; Bool bool, I8 i8, I16 i16, I32 i32, I64 i64, U8 u8, U16 u16,
            U32 u32, U64 u64, F16 f16, F32 f32, F64 f64, C32 f32, C64 f64)
    };
    ($stored:expr, $T:ident => $body:expr; $($tag:ident $type:ty),+) => {
        match $stored {
            $(DType::$tag => {
                type $T = $type;
                $body
            })+
        }
    };
}

/// The blocks of a recording, each `[channels, frames]`. See [`Reader::blocks`].
pub struct Blocks<'r, S> {
    next: Option<Box<NextBlock<'r, S>>>,
}

type NextBlock<'r, S> = dyn FnMut() -> Result<Option<Matrix<S>>> + 'r;

impl<S: Element> Iterator for Blocks<'_, S> {
    type Item = Result<Matrix<S>>;

    fn next(&mut self) -> Option<Self::Item> {
        let block = self.next.as_mut()?().transpose();
        if !matches!(block, Some(Ok(_))) {
            self.next = None;
        }
        block
    }
}

impl Reader<'_> {
    /// The rest of the recording on the default device, as `[channels, frames]`. See [`scale`](Self::scale).
    pub fn read_scaled<S: Scaled>(&mut self) -> Result<Matrix<S>> {
        self.check_scalable::<S>()?;
        if S::DTYPE == self.info().sample_type {
            // Floats are not scaled, and to pair their parts would copy them.
            let (samples, channels) =
                (Vector::from(self.read_rest::<S>()?), self.info().channels());
            return Ok(samples.try_reshape((samples.len() / channels, channels))?.t());
        }
        with_part!(self.info().sample_type, T => {
            let parts = Vector::from(self.read_rest::<T>()?);
            self.scale(&parts)
        })
    }

    /// The rest of the recording in blocks of `frames`, of which only the last is shorter. They go to the
    /// default device through an [`Inlet`], and are [scaled](Self::scale) there. There may be up to 65,535
    /// channels.
    pub fn blocks<S: Scaled>(&mut self, frames: usize) -> Result<Blocks<'_, S>> {
        self.check_scalable::<S>()?;
        if frames == 0 {
            fail!(InvalidArgument, "a block needs at least one frame");
        }
        let (info, part) = (self.info(), self.info().sample_type.real());
        if info.channels() > MAX_CHANNELS {
            let message =
                format!("{} channels are too many: is time its first axis?", info.channels());
            return Err(self.blame(Error::new(ErrorKind::Shape, message)));
        }
        let frames = frames.min(info.frames.unwrap_or(frames).max(1));
        let len = frames.saturating_mul(info.frame_bytes() / part.size());
        let next: Box<NextBlock<'_, S>> = with_part!(part, T => {
            let mut inlet = Inlet::<T>::new(len)?;
            Box::new(move || {
                let parts = inlet.next_block(|block| self.read_into(block))?;
                parts.map(|parts| self.scale(&parts)).transpose()
            })
        });
        Ok(Blocks { next: Some(next) })
    }

    /// Whole frames of stored numbers as `[channels, frames]` of floats: `(x - zero) * gain`, by
    /// [`scaling`](Self::scaling). Nothing runs until they are used. A complex recording needs a complex `S`.
    pub fn scale<S: Scaled, T>(&self, parts: &Vector<T>) -> Result<Matrix<S>>
    where
        T: CastTo<f32> + CastTo<f64>,
    {
        self.check_scalable::<S>()?;
        let (info, (zero, gain)) = (self.info(), self.scaling());
        let (part, given) = (info.sample_type.real(), T::DTYPE);
        let frame_len = info.frame_bytes() / part.size();
        if given != part || !parts.len().is_multiple_of(frame_len) {
            let len = parts.len();
            fail!(
                Shape,
                "{len} of {given:#} are not whole frames, which are {frame_len} of {part}"
            );
        }
        let samples = S::from_parts(parts, zero, gain, info.is_complex());
        Ok(samples.try_reshape((parts.len() / frame_len, info.channels()))?.t())
    }

    /// The `zero` and the `gain` that take stored numbers to floats.
    ///
    /// Integers come to lie from -1 to 1. Unsigned ones are about the middle of their range, such as 127.5,
    /// but about 128 in WAV and BLUE. Floats, and all the numbers of .npy, .npz and .mat, stay as they are.
    pub fn scaling(&self) -> (f64, f64) {
        let part = self.info().sample_type.real();
        let half = 2_f64.powi(8 * part.size() as i32 - 1);
        match (self.format(), sample_type::kind(part)) {
            (format, kind) if format.is_array() || kind == 'f' => (0.0, 1.0),
            (Format::Wav | Format::Wave64 | Format::Blue, 'u') => (half, 1.0 / half),
            (_, 'u') => (half - 0.5, 1.0 / (half - 0.5)),
            _ => (0.0, 1.0 / half),
        }
    }

    fn check_scalable<S: Scaled>(&self) -> Result<()> {
        let check = || match S::DTYPE {
            _ if self.info().channels() == 0 => fail!(Shape, "it has no channels"),
            real if real.is_float() && self.info().is_complex() => {
                fail!(InvalidArgument, "its samples are complex: read Complex<{real}>, not {real}")
            }
            _ => Ok(()),
        };
        check().map_err(|error| self.blame(error))
    }
}

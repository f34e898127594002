//! One picture, as lazy arrays.

use vsip::image::Pixel;
use vsip::prelude::*;
use vsip::{Integer, Result};

use crate::Format;

/// The type of a frame's samples: `u8`, or `u16` above 8 bits.
pub trait Component: Integer + Pixel + bytemuck::Pod + sealed::Sealed {}

impl Component for u8 {}
impl Component for u16 {}

mod sealed {
    pub trait Sealed {}
    impl Sealed for u8 {}
    impl Sealed for u16 {}
}

/// The planes of one picture. Like its arrays it is a value, and `clone` is O(1).
///
/// ```
/// use vsip_video::{Chroma, Format, Frame};
/// let frame = Frame::from_samples(Format::new(2, 2, Chroma::Yuv420), [16_u8, 32, 48, 64, 100, 200].into())?;
/// assert_eq!(frame.luma().row(1).to_vec()?, [48, 64]);
/// assert_eq!(frame.chroma().unwrap().to_vec()?, [100, 200]);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Frame<T: Component> {
    format: Format,
    luma: Matrix<T>,
    chroma: Option<Tensor<T>>,
    alpha: Option<Matrix<T>>,
    /// The planes end to end, if they came that way.
    samples: Option<Vector<T>>,
}

impl<T: Component> Frame<T> {
    /// A frame of planes on one device. `chroma` is Cb and then Cr, as `[2, rows, columns]`.
    pub fn new(
        format: Format,
        luma: Matrix<T>,
        chroma: Option<Tensor<T>>,
        alpha: Option<Matrix<T>>,
    ) -> Result<Self> {
        format.check_for::<T>()?;
        let full = (format.height, format.width);
        let wanted = (
            full,
            format.chroma_shape().map(|(rows, columns)| (2, rows, columns)),
            format.has_alpha.then_some(full),
        );
        let given = (luma.dim(), chroma.as_ref().map(Array::dim), alpha.as_ref().map(Array::dim));
        if given != wanted {
            fail!(Shape, "the luma, chroma and alpha of {format} are {wanted:?}, not {given:?}");
        }
        let others = [chroma.as_ref().map(Array::device), alpha.as_ref().map(Array::device)];
        if others.iter().flatten().any(|device| *device != luma.device()) {
            fail!(DeviceMismatch, "the planes of a frame are on different devices");
        }
        Ok(Self { format, luma, chroma, alpha, samples: None })
    }

    /// A frame whose planes are views of `samples`: Y, Cb, Cr and alpha, end to end.
    pub fn from_samples(format: Format, samples: Vector<T>) -> Result<Self> {
        format.check_for::<T>()?;
        let (wanted, given) = (format.sample_count(), samples.len());
        if given != wanted {
            fail!(Shape, "a frame of {format} has {wanted} samples, not {given}");
        }
        let (full, area) = ((format.height, format.width), format.height * format.width);
        let part = |start: usize, len: usize| samples.slice(s![start..start + len]);
        let luma = part(0, area).reshape(full);
        let chroma = (format.chroma_shape())
            .map(|(rows, columns)| part(area, 2 * rows * columns).reshape((2, rows, columns)));
        let alpha = format.has_alpha.then(|| part(given - area, area).reshape(full));
        Ok(Self { format, luma, chroma, alpha, samples: Some(samples) })
    }

    /// What the samples mean.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Y, as `[height, width]`.
    pub fn luma(&self) -> &Matrix<T> {
        &self.luma
    }

    /// Cb and Cr, as `[2, rows, columns]`, unless the frame is mono.
    pub fn chroma(&self) -> Option<&Tensor<T>> {
        self.chroma.as_ref()
    }

    /// The opacity, if the format has it.
    pub fn alpha(&self) -> Option<&Matrix<T>> {
        self.alpha.as_ref()
    }

    /// The top 8 bits of the luma, which is what a [block search](vsip::image::BlockSearch) takes.
    pub fn luma_bytes(&self) -> Matrix<u8> {
        if !self.format.is_deep() {
            return self.luma.cast();
        }
        (self.luma.cast::<u16>() >> (self.format.depth - 8) as u16).minimum(255).cast()
    }

    /// Computes the planes.
    pub fn eval(&self) -> Result<()> {
        self.samples.as_ref().map_or_else(|| vsip::eval(&[&self.groups()]), Array::eval)
    }

    /// The planes end to end, as in a file. Planes that are apart are computed first.
    pub fn samples(&self) -> Result<Vector<T>> {
        if let Some(samples) = &self.samples {
            return Ok(samples.clone());
        }
        // A fused join would compute every plane at every place.
        let groups = self.groups();
        vsip::eval(&[&groups])?;
        vsip::try_concatenate(Axis(0), &groups.iter().map(Array::flatten).collect::<Vec<_>>())
    }

    /// The luma, and the chroma and the alpha that there are, each as `[planes, rows, columns]`.
    pub(crate) fn groups(&self) -> Vec<Tensor<T>> {
        let lone = |plane: &Matrix<T>| plane.insert_axis(Axis(0));
        [Some(lone(&self.luma)), self.chroma.clone(), self.alpha().map(lone)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The frame whose [`groups`](Self::groups) these are.
    pub(crate) fn from_groups(format: Format, groups: Vec<Tensor<T>>) -> Result<Self> {
        let lone = |group: &Tensor<T>| group.index_axis(Axis(0), 0);
        let chroma = format.chroma_shape().map(|_| groups[1].clone());
        Self::new(
            format,
            lone(&groups[0]),
            chroma,
            format.has_alpha.then(|| lone(&groups[groups.len() - 1])),
        )
    }
}

//! A look-up table over Cb and Cr, and its file.

use std::fmt;
use std::path::Path;

use vsip::DType;
use vsip::ndarray::{Array4, ArrayView, ArrayView4};
use vsip::prelude::*;
use vsip::{Dimension, Error, IxDyn, Real, Result};
use vsip_io::support::in_file;
use vsip_io::{Format, Info, Output, Reader, Writer};

const MAX_LAYERS: usize = 33;
const MAX_POINTS: usize = 257;
const LARGEST_SHIFT: f32 = 255.0;

/// How far each colour moves, as `[Cb, Cr, 2]`: what to add to Cb, and what to add to Cr.
///
/// Everything is in 8-bit levels of limited range, whatever the clip. The points of each axis are evenly spaced from
/// 0 to 256, so grey is in the middle, and shifts between them are interpolated. A table that depends on lightness
/// is `[layers, Cb, Cr, 2]`, with its layers evenly spaced from black to white.
#[derive(Clone, PartialEq)]
pub struct SkinTable(pub(super) Array4<f32>);

impl SkinTable {
    /// A table of 2 to 257 points each way, in up to 33 layers.
    ///
    /// ```
    /// use vsip::ndarray::Array3;
    /// // Everything a little less blue.
    /// let shifts = Array3::from_shape_fn((2, 2, 2), |(_, _, plane)| [-3.0, 0.0][plane]);
    /// vsip_video::SkinTable::new(shifts.view())?;
    /// # Ok::<(), vsip::Error>(())
    /// ```
    pub fn new<D: Dimension>(shifts: ArrayView<'_, f32, D>) -> Result<Self> {
        let shape = layered(shifts.shape())?;
        let any_rank = shifts.view().into_dyn();
        let mut elements = any_rank.indexed_iter();
        if let Some((index, shift)) =
            elements.find(|it| it.1.is_nan() || it.1.abs() > LARGEST_SHIFT)
        {
            let (index, most) = (index.slice(), LARGEST_SHIFT);
            fail!(
                InvalidArgument,
                "a table's shifts are from -{most} to {most}, but {index:?} is {shift}"
            );
        }
        Ok(Self(shifts.to_shape(shape).expect("it has as many elements").into_owned()))
    }

    /// No fixed table, but a turn that is measured in each scene. It has no layers.
    pub fn automatic() -> Self {
        Self(Array4::zeros((0, 2, 2, 2)))
    }

    pub(super) fn is_automatic(&self) -> bool {
        self.0.is_empty()
    }

    /// Reads a .npy file of floats or signed integers.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if Format::of_path(path) != Some(Format::Npy) {
            fail!(
                InvalidArgument,
                "{}: a table is a .npy file, as numpy.save writes",
                path.display()
            );
        }
        let mut reader = Reader::open(path)?;
        let blame = |error: Error| in_file(Some(path), error);
        let read = loader(&reader).map_err(blame)?;
        let shifts = Device::cpu().scope(|| read(&mut reader))?.to_ndarray()?;
        Self::new(shifts.view()).map_err(blame)
    }

    /// Writes a .npy file of `float32`, as `[layers, Cb, Cr, 2]`.
    pub fn write(&self, output: Output<'_>) -> Result<()> {
        if self.is_automatic() {
            fail!(InvalidArgument, "the automatic table depends on the scene, so it has no file");
        }
        let mut writer = Writer::new(output, Format::Npy, &Info::of_array::<f32>(self.0.shape()))?;
        writer.write(&self.0.iter().copied().collect::<Vec<f32>>())?;
        writer.finish()
    }

    /// The shifts, as `[layers, Cb, Cr, 2]`.
    pub fn view(&self) -> ArrayView4<'_, f32> {
        self.0.view()
    }
}

impl fmt::Debug for SkinTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SkinTable").field("shape", &self.0.shape()).finish_non_exhaustive()
    }
}

/// A table's shape, with an axis for its layers.
fn layered(shape: &[usize]) -> Result<[usize; 4]> {
    match *shape {
        [rows @ 2..=MAX_POINTS, columns @ 2..=MAX_POINTS, 2] => Ok([1, rows, columns, 2]),
        [layers @ 1..=MAX_LAYERS, rows @ 2..=MAX_POINTS, columns @ 2..=MAX_POINTS, 2] => {
            Ok([layers, rows, columns, 2])
        }
        _ => fail!(
            Shape,
            "a table is [Cb, Cr, 2] or [layers, Cb, Cr, 2], with 2 to {MAX_POINTS} points each way and up \
             to {MAX_LAYERS} layers, not {shape:?}"
        ),
    }
}

type Loader = fn(&mut Reader<'_>) -> Result<Array<f32, IxDyn>>;

/// What reads the file's type, if its header is that of a table.
fn loader(reader: &Reader<'_>) -> Result<Loader> {
    fn load<T: Real>(reader: &mut Reader<'_>) -> Result<Array<f32, IxDyn>> {
        Ok(reader.read_stored::<T, IxDyn>()?.cast())
    }
    layered(&reader.info().shape().unwrap_or_default())?;
    Ok(match reader.info().sample_type {
        DType::F16 => load::<vsip::f16>,
        DType::F32 => load::<f32>,
        DType::F64 => load::<f64>,
        DType::I8 => load::<i8>,
        DType::I16 => load::<i16>,
        DType::I32 => load::<i32>,
        DType::I64 => load::<i64>,
        other => {
            fail!(InvalidArgument, "a table's shifts are floats or signed integers, not {other:#}")
        }
    })
}

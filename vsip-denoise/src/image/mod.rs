//! Pictures on the host, and their files.

mod canvas;
mod openexr;
mod pfm;
mod portable;

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use vsip::ndarray::{Array2, Array3};
use vsip::{Result, Tensor};
use vsip_io::Output;
use vsip_io::support::in_file;

/// The channel that follows red, green and blue.
const ALPHA: usize = 3;
const EXR_MAGIC: [u8; 4] = [0x76, 0x2f, 0x31, 0x01];

/// A kind of image file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageFormat {
    /// Portable Float Map.
    Pfm,
    /// OpenEXR. It is written as `f32`, with no loss.
    Exr,
    /// PNG of up to 8 bits, whose colours are sRGB.
    Png8,
    /// The same, of 16 bits.
    Png16,
}

impl ImageFormat {
    /// By a file's extension.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("pfm") => Ok(Self::Pfm),
            Some("exr") => Ok(Self::Exr),
            Some("png") => Ok(Self::Png8),
            _ => fail!(
                InvalidArgument,
                "{}: an image's name ends in .pfm, .exr or .png",
                path.display()
            ),
        }
    }
}

/// What an image shows, which says how to read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pass {
    /// The noisy picture.
    Color,
    /// The colours of the surfaces.
    Albedo,
    /// Their normals. A PNG's levels stand for -1 to 1.
    Normal,
}

/// A picture in linear red, green and blue, or a field of normals.
///
/// ```
/// use vsip::ndarray::Array3;
/// use vsip_denoise::{Image, Pass};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("grey.exr");
/// Image::new(Array3::from_elem((4, 6, 3), 0.18)).write(&path)?;
/// let pixels = Image::read(&path, Pass::Color, None)?.to_tensor()?;
/// assert_eq!(pixels.max().get()?, 0.18);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Image {
    /// `[rows, columns, 3]`, with the top row first.
    pub pixels: Array3<f32>,
    /// The opacity, which EXR and PNG files can hold.
    pub alpha: Option<Array2<f32>>,
    /// The kind of file that it came from.
    pub format: Option<ImageFormat>,
    /// The names of all the layers of its EXR file. The one that has none is `""`.
    pub layers: Vec<String>,
    /// The one that it is.
    pub layer: Option<String>,
    presentation: Option<openexr::Presentation>,
}

impl Image {
    /// The greatest width and height.
    pub const LARGEST_SIDE: usize = 16384;

    /// An opaque picture.
    pub fn new(pixels: Array3<f32>) -> Self {
        Self {
            pixels,
            alpha: None,
            format: None,
            layers: Vec::new(),
            layer: None,
            presentation: None,
        }
    }

    /// Reads a PFM, EXR or PNG file, whatever its name. Grey becomes three equal channels.
    ///
    /// From an EXR file it takes the named `layer`, or else the one whose name suits the pass, or the only one.
    /// A colour with no alpha of its own takes that of the main picture.
    pub fn read(path: impl AsRef<Path>, pass: Pass, layer: Option<&str>) -> Result<Self> {
        let read = |path: &Path| -> Result<Self> {
            let mut file = BufReader::new(File::open(path)?);
            match (file.fill_buf()?, layer) {
                (start, _) if start.starts_with(&EXR_MAGIC) => openexr::read(file, pass, layer),
                ([], _) => fail!(InvalidArgument, "it is empty"),
                (_, Some(_)) => fail!(InvalidArgument, "it is not EXR, so it has no layers"),
                ([b'P', b'F' | b'f', ..], _) => pfm::read(file),
                ([0x89, b'P', b'N', b'G', ..], _) => portable::read(file, pass),
                _ => fail!(InvalidArgument, "it is not a PFM, EXR or PNG image"),
            }
        };
        read(path.as_ref()).map_err(|error| in_file(Some(path.as_ref()), error))
    }

    /// The layers of an EXR file that have a usual name for the colour: one for each view layer. Other files have none.
    pub fn color_layers(path: impl AsRef<Path>) -> Result<Vec<String>> {
        let list = |path: &Path| -> Result<Vec<String>> {
            let mut file = BufReader::new(File::open(path)?);
            if file.fill_buf()?.starts_with(&EXR_MAGIC) {
                openexr::color_layers(file)
            } else {
                Ok(Vec::new())
            }
        };
        list(path.as_ref()).map_err(|error| in_file(Some(path.as_ref()), error))
    }

    /// Writes a copy of the EXR file that `images` were read from, with their pixels in their layers, and finishes the
    /// output. All else is kept: alpha, the other passes, the attributes and the sample types. A part that changes
    /// becomes ZIP if its compression is lossy. Blender's `Noisy Image` is kept too, and `Combined` takes its pixels.
    pub fn write_into_copy(
        images: &[Self],
        original: impl AsRef<Path>,
        mut output: Output<'_>,
    ) -> Result<()> {
        let copy = |path: &Path| openexr::copy(BufReader::new(File::open(path)?), images);
        let pieces =
            copy(original.as_ref()).map_err(|error| in_file(Some(original.as_ref()), error))?;
        pieces.iter().try_for_each(|piece| output.write_all(piece))?;
        output.finish()
    }

    /// The pixels, on the default device.
    pub fn to_tensor(&self) -> Result<Tensor<f32>> {
        match self.pixels.as_slice() {
            Some(samples) => Tensor::from_shape_slice(self.pixels.dim(), samples),
            None => Tensor::from_shape_fn(self.pixels.dim(), |index| self.pixels[index]),
        }
    }

    /// The layer of its EXR file that holds this guide for it, if one has a usual name. That of its own view layer
    /// comes before one of the whole file, and that of another is never taken.
    pub fn guide(&self, pass: Pass) -> Option<&str> {
        openexr::guide(&self.layers, self.layer.as_deref()?, pass)
    }

    /// The column and the row at which the data window of its EXR file starts.
    pub fn origin(&self) -> Option<(i32, i32)> {
        self.presentation.as_ref().map(|presentation| presentation.origin.into())
    }

    /// Writes the format that the extension names. An old file is replaced only once the new one is whole.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let format = ImageFormat::of(&path)?;
        self.write_to(Output::create(path)?, format, None)
    }

    /// Writes any format, and finishes the output. A PNG's colours are clipped to 1, and a PFM file has no alpha.
    /// An EXR file keeps the windows and primaries of one that the image came from, and its `layer` may have a name.
    /// Colours are multiplied by alpha on the way from PNG to EXR, and divided on the way back.
    pub fn write_to(
        &self,
        mut output: Output<'_>,
        format: ImageFormat,
        layer: Option<&str>,
    ) -> Result<()> {
        let (height, width, channels) = self.pixels.dim();
        check_size(width, height)?;
        if channels != 3 || self.alpha.as_ref().is_some_and(|alpha| alpha.dim() != (height, width))
        {
            fail!(Shape, "an image has 3 channels, and any alpha is of its size");
        }
        let samples = Samples::new(self, format);
        match (format, layer) {
            (ImageFormat::Exr, _) => openexr::write(&samples, layer, &mut output),
            (_, Some(_)) => fail!(InvalidArgument, "only EXR files have layers"),
            (ImageFormat::Pfm, _) => pfm::write(self, &mut output),
            _ => portable::write(&samples, format == ImageFormat::Png16, &mut output),
        }?;
        output.finish()
    }
}

/// An image's channels as a format holds them: EXR's colours are premultiplied, and PNG's are not.
struct Samples<'a> {
    image: &'a Image,
    /// What to multiply a colour by, for its alpha.
    factor: fn(f32) -> f32,
}

impl<'a> Samples<'a> {
    fn new(image: &'a Image, format: ImageFormat) -> Self {
        use ImageFormat::{Exr, Png8, Png16};
        let factor: fn(f32) -> f32 = match (image.format, format) {
            (Some(Png8 | Png16), Exr) => |alpha| alpha,
            (Some(Exr), Png8 | Png16) => |alpha| if alpha > 0.0 { alpha.recip() } else { 1.0 },
            _ => |_| 1.0,
        };
        Self { image, factor }
    }

    /// The rows, the columns and the channels.
    fn dim(&self) -> (usize, usize, usize) {
        let (height, width, colors) = self.image.pixels.dim();
        (height, width, colors + usize::from(self.image.alpha.is_some()))
    }

    fn get(&self, y: usize, x: usize, channel: usize) -> f32 {
        match &self.image.alpha {
            Some(alpha) if channel == ALPHA => alpha[(y, x)],
            Some(alpha) => self.image.pixels[(y, x, channel)] * (self.factor)(alpha[(y, x)]),
            None => self.image.pixels[(y, x, channel)],
        }
    }
}

fn check_size(width: usize, height: usize) -> Result<()> {
    let most = Image::LARGEST_SIDE;
    if [width, height].iter().any(|side| !(1..=most).contains(side)) {
        fail!(InvalidArgument, "images are from 1 x 1 to {most} x {most}, not {width} x {height}");
    }
    Ok(())
}

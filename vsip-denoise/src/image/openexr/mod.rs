//! OpenEXR files.

mod blocks;
mod copy;
mod layers;
mod limits;

use std::io::{BufRead, Cursor, Seek, Write};

use exr::block::UncompressedBlock;
use exr::block::lines::LineRef;
use exr::block::reader::Reader;
use exr::meta::attribute::SampleType;
use exr::prelude::{
    AnyChannel, AnyChannels, Encoding, FlatSamples, ImageAttributes, LayerAttributes, Text, Vec2,
    WritableImage, f16,
};
use vsip::{Error, ErrorKind, Result};
use vsip_io::support::check_room;

use super::canvas::Canvas;
use super::{Image, ImageFormat, Pass, Samples};
use blocks::{decode, for_each_chunk};
pub use copy::copy;
pub use layers::guide;
use layers::{Channel, Layer, choose, layers_of, shared_alpha, usual};

/// How a file is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Presentation {
    /// Where the pixels start, which for a crop or an overscan is not where the display does.
    pub origin: Vec2<i32>,
    /// The display's window, the pixels' shape and the primaries.
    display: ImageAttributes,
}

fn damaged(error: exr::error::Error) -> Error {
    let cause = match error {
        exr::error::Error::NotSupported(_) => "it cannot be read",
        _ => "it is damaged or cut short",
    };
    Error::new(ErrorKind::InvalidArgument, format!("{cause}: {error}"))
}

fn open<R: BufRead + Seek>(mut file: R) -> Result<(Reader<R>, Vec<Layer>)> {
    limits::check_header_len(&mut file)?;
    let reader = exr::block::read(file, false).map_err(damaged)?;
    limits::check_headers(reader.headers())?;
    let layers = reader.headers().iter().enumerate().flat_map(layers_of).collect();
    Ok((reader, layers))
}

/// The names of those with the best of the colour's usual names.
pub fn color_layers(file: impl BufRead + Seek) -> Result<Vec<String>> {
    let (_, layers) = open(file)?;
    let pictures: Vec<&Layer> = layers.iter().filter(|layer| !layer.colors.is_empty()).collect();
    Ok(usual(&pictures, Pass::Color).iter().map(|layer| layer.name.clone()).collect())
}

pub fn read(file: impl BufRead + Seek, pass: Pass, wanted: Option<&str>) -> Result<Image> {
    let (reader, layers) = open(file)?;
    let pictures: Vec<&Layer> = layers.iter().filter(|layer| !layer.colors.is_empty()).collect();
    let layer = choose(&pictures, pass, wanted)?;
    let alpha =
        layer.alpha.or_else(|| shared_alpha(&layers, layer).filter(|_| pass == Pass::Color));
    let channels: Vec<Channel> = layer.colors.iter().copied().chain(alpha).collect();

    let header = &reader.headers()[channels[0].0];
    let (origin, display) =
        (header.own_attributes.layer_position, header.shared_attributes.clone());
    let mut canvas = Canvas::new(header.layer_size.0, header.layer_size.1, channels.len())?;
    read_blocks(reader, &channels, origin, &mut canvas)?;
    Ok(Image {
        layers: pictures.iter().map(|layer| layer.name.clone()).collect(),
        layer: Some(layer.name.clone()),
        presentation: Some(Presentation { origin, display }),
        ..canvas.finish(ImageFormat::Exr)?
    })
}

/// Puts `channels` on a canvas that starts at `origin`.
fn read_blocks(
    reader: Reader<impl BufRead + Seek>,
    channels: &[Channel],
    origin: Vec2<i32>,
    canvas: &mut Canvas,
) -> Result<()> {
    let is_wanted =
        |part, level| level == Vec2(0, 0) && channels.iter().any(|channel| channel.0 == part);
    let headers = reader.headers().to_vec();
    for_each_chunk(reader, is_wanted, decode, |block: UncompressedBlock| {
        let (part, header) = (block.index.layer, &headers[block.index.layer]);
        // The part that has the alpha may have another window. Places before the canvas wrap to beyond it.
        let own = header.own_attributes.layer_position;
        let [left, top] = [(own.0, origin.0), (own.1, origin.1)]
            .map(|(own, first)| own as isize - first as isize);
        for line in block.lines(&header.channels) {
            let (Vec2(x, y), channel) = (line.location.position, line.location.channel);
            if let Some(place) = channels.iter().position(|&wanted| wanted == (part, channel)) {
                let samples =
                    floats(line, header.channels.list[channel].sample_type).map_err(damaged)?;
                let columns = (x..).map(|x| x.wrapping_add_signed(left));
                canvas.put(y.wrapping_add_signed(top), place, columns.zip(samples))?;
            }
        }
        Ok(())
    })
}

fn floats(line: LineRef<'_>, of: SampleType) -> exr::error::Result<Vec<f32>> {
    match of {
        SampleType::F16 => line.read_samples::<f16>().map(|x| x.map(f32::from)).collect(),
        SampleType::F32 => line.read_samples::<f32>().collect(),
        SampleType::U32 => line.read_samples::<u32>().map(|x| x.map(|x| x as f32)).collect(),
    }
}

pub fn write(samples: &Samples<'_>, layer: Option<&str>, output: &mut impl Write) -> Result<()> {
    let prefix =
        layer.filter(|name| !name.is_empty()).map_or(String::new(), |name| format!("{name}."));
    if prefix.len() > 250 || prefix.contains('\0') {
        fail!(InvalidArgument, "a layer's name is text of fewer than 250 bytes");
    }
    let (height, width, count) = samples.dim();
    // The planes, and a file of up to their size that grows by doubling, since the encoder must seek.
    check_room((3 * height + 64) * width * count * size_of::<f32>(), "the EXR file")?;
    let channels = (0..count).zip("RGBA".chars()).map(|(channel, letter)| {
        let name = Text::from_slice_unchecked(format!("{prefix}{letter}").as_bytes());
        let plane =
            (0..height * width).map(|place| samples.get(place / width, place % width, channel));
        AnyChannel::new(name, FlatSamples::F32(plane.collect()))
    });
    let attributes = LayerAttributes::default();
    let channels = AnyChannels::sort(channels.collect());
    let layer =
        exr::image::Layer::new((width, height), attributes, Encoding::SMALL_LOSSLESS, channels);
    let (mut file, mut bytes) = (exr::image::Image::from_layer(layer), Cursor::new(Vec::new()));
    if let Some(Presentation { origin, display }) = samples.image.presentation.clone() {
        (file.layer_data.attributes.layer_position, file.attributes) = (origin, display);
    }
    file.write()
        .to_buffered(&mut bytes)
        .map_err(|error| Error::new(ErrorKind::Io, error.to_string()))?;
    Ok(output.write_all(bytes.get_ref())?)
}

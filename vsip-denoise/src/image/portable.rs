//! PNG files. Colours are sRGB, and alpha and normals are linear.

use std::io::{self, BufRead, Seek, Write};

use png::{
    BitDepth, ColorType, Decoder, DecodingError, Encoder, Limits, SrgbRenderingIntent,
    Transformations,
};
use vsip::{Error, ErrorKind, Result};

use super::canvas::Canvas;
use super::{ALPHA, Image, ImageFormat, Pass, Samples, check_size};

/// What the decoder may take for chunks that are not pixels, such as Exif. Text and profiles are passed over.
const MAX_OTHER_BYTES: usize = 16 << 20;

/// The first column and row of each pass over the image, and its steps across and down.
const PLAIN: &[[usize; 4]] = &[[0, 0, 1, 1]];
const INTERLACED: &[[usize; 4]] = &[
    [0, 0, 8, 8],
    [4, 0, 8, 8],
    [0, 4, 4, 8],
    [2, 0, 4, 4],
    [0, 2, 2, 4],
    [1, 0, 2, 2],
    [0, 1, 1, 2],
];

fn damaged(error: DecodingError) -> Error {
    let message = match error {
        DecodingError::LimitsExceeded => {
            "it has over 16 MiB of chunks that are not pixels".to_owned()
        }
        _ => format!("it is damaged or cut short: {error}"),
    };
    Error::new(ErrorKind::InvalidArgument, message)
}

pub fn read(file: impl BufRead + Seek, pass: Pass) -> Result<Image> {
    let mut decoder = Decoder::new_with_limits(file, Limits { bytes: MAX_OTHER_BYTES });
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    let (width, height) = (width as usize, height as usize);
    check_size(width, height)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (color_type, depth) = reader.output_color_type();
    let (channels, size) = (color_type.samples(), depth as usize / 8);

    let peak = (1_usize << (8 * size)) - 1;
    let shares: Vec<f32> = (0..=peak).map(|level| level as f32 / peak as f32).collect();
    let decode =
        |&share: &f32| if pass == Pass::Normal { 2.0 * share - 1.0 } else { to_linear(share) };
    let values: Vec<f32> = shares.iter().map(decode).collect();
    let level = |bytes: &[u8]| bytes.iter().fold(0, |level, &byte| level << 8 | usize::from(byte));

    let mut canvas = Canvas::new(width, height, channels)?;
    let passes = if reader.info().interlaced { INTERLACED } else { PLAIN };
    for &[left, top, across, down] in passes.iter().filter(|[left, ..]| *left < width) {
        for y in (top..height).step_by(down) {
            let Some(row) = reader.next_row().map_err(damaged)? else {
                fail!(InvalidArgument, "it is damaged or cut short: it has no row {y}");
            };
            for channel in 0..channels {
                let table = if canvas.is_alpha(channel) { &shares } else { &values };
                let samples = row.data().chunks(size).skip(channel).step_by(channels);
                canvas.put(
                    y,
                    channel,
                    (left..).step_by(across).zip(samples.map(|bytes| table[level(bytes)])),
                )?;
            }
        }
    }
    // This reads on to the last checksum of the pixels.
    reader.next_row().map_err(damaged)?;
    canvas.finish(if size == 2 { ImageFormat::Png16 } else { ImageFormat::Png8 })
}

pub fn write(samples: &Samples<'_>, is_deep: bool, output: &mut impl Write) -> Result<()> {
    let (height, width, channels) = samples.dim();
    let mut encoder = Encoder::new(output, width as u32, height as u32);
    encoder.set_color(if channels > ALPHA { ColorType::Rgba } else { ColorType::Rgb });
    encoder.set_depth(if is_deep { BitDepth::Sixteen } else { BitDepth::Eight });
    encoder.set_source_srgb(SrgbRenderingIntent::Perceptual);
    let mut writer = encoder.write_header().map_err(io::Error::from)?;
    let (mut rows, mut levels) = (writer.stream_writer().map_err(io::Error::from)?, Vec::new());
    for y in 0..height {
        levels.clear();
        for (x, channel) in (0..width).flat_map(|x| (0..channels).map(move |channel| (x, channel)))
        {
            let sample = samples.get(y, x, channel);
            let share = if channel == ALPHA { sample } else { from_linear(sample) };
            match is_deep {
                true => levels.extend(((share * 65535.0).round() as u16).to_be_bytes()),
                false => levels.push((share * 255.0).round() as u8),
            }
        }
        rows.write_all(&levels)?;
    }
    rows.finish().map_err(io::Error::from)?;
    Ok(writer.finish().map_err(io::Error::from)?)
}

fn to_linear(level: f32) -> f32 {
    if level <= 0.040_45 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) }
}

fn from_linear(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

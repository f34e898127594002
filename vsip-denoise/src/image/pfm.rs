//! Portable Float Maps: a header of text, and then `f32` rows from the bottom up.

use std::io::{BufRead, Read, Write};
use std::str::FromStr;

use vsip::{Axis, Result};

use super::canvas::Canvas;
use super::{Image, ImageFormat};

const LONGEST_HEADER: u64 = 4096;

pub fn read(mut file: impl BufRead) -> Result<Image> {
    let mut header = file.by_ref().take(LONGEST_HEADER);
    let channels = match word(&mut header)?.as_str() {
        "PF" => 3,
        "Pf" => 1,
        _ => fail!(InvalidArgument, "it is not a PFM, EXR or PNG image"),
    };
    let (width, height) = (number(&mut header, "width")?, number(&mut header, "height")?);
    let mut canvas = Canvas::new(width, height, channels)?;
    // Programs disagree on what its size means, so only its sign is heeded.
    let is_big_endian = number::<f32>(&mut header, "scale")? > 0.0;

    let decode = if is_big_endian { f32::from_be_bytes } else { f32::from_le_bytes };
    let (row_len, mut row) = (width * channels * size_of::<f32>(), Vec::new());
    for y in 0..height {
        row.clear();
        if file.by_ref().take(row_len as u64).read_to_end(&mut row)? < row_len {
            let (held, len) = (y * row_len + row.len(), height * row_len);
            fail!(InvalidArgument, "it is cut short: it has {held} of its {len} bytes of pixels");
        }
        for channel in 0..channels {
            let samples = row.as_chunks().0[channel..].iter().step_by(channels);
            canvas.put(y, channel, samples.map(|&bytes| decode(bytes)).enumerate())?;
        }
    }
    canvas.flip();
    canvas.finish(ImageFormat::Pfm)
}

/// The next word outside any comment, and one space or line's end after it.
fn word(header: &mut impl BufRead) -> Result<String> {
    let (mut word, mut is_comment) = (String::new(), false);
    while let Some(byte) = header.by_ref().bytes().next().transpose()? {
        is_comment = byte == b'#' || (is_comment && byte != b'\n');
        if !is_comment && !byte.is_ascii_whitespace() {
            word.push(byte.into());
        } else if !word.is_empty() && !is_comment {
            let is_windows = byte == b'\r' && header.fill_buf()?.starts_with(b"\n");
            header.consume(usize::from(is_windows));
            return Ok(word);
        }
    }
    fail!(InvalidArgument, "its header is cut short, or is longer than {LONGEST_HEADER} bytes");
}

fn number<T: FromStr>(header: &mut impl BufRead, name: &str) -> Result<T> {
    let word = word(header)?;
    let Ok(number) = word.parse() else {
        let start: String = word.chars().take(24).flat_map(char::escape_debug).collect();
        fail!(InvalidArgument, "its {name} is `{start}`, which is no number that it can be");
    };
    Ok(number)
}

pub fn write(image: &Image, output: &mut impl Write) -> Result<()> {
    let (height, width, _) = image.pixels.dim();
    write!(output, "PF\n{width} {height}\n-1.0\n")?;
    for row in image.pixels.axis_iter(Axis(0)).rev() {
        output.write_all(&Vec::from_iter(row.iter().flat_map(|sample| sample.to_le_bytes())))?;
    }
    Ok(())
}

//! Streams a MAT-file's array, whose real and imaginary parts lie apart, each perhaps in a narrower type.

use std::io;

use vsip::{DType, Result};

use super::Matrix;
use super::elements::Elements;
use crate::layout::{Layout, Packing};
use crate::source::Source;
use crate::{Format, Info};

/// The elements that are decoded at a time.
const PIECE: usize = 8192;

pub(super) fn open(matrix: &Matrix, is_big_endian: bool) -> Result<(Source<'static>, Layout)> {
    let mut left = matrix.shape.iter().fold(1_usize, |len, &axis| len.saturating_mul(axis));
    let (mut planes, mut start) = (Vec::new(), matrix.start);
    for _ in 0..1 + usize::from(matrix.is_complex) {
        let mut elements = Elements::new(matrix.packed.open(), is_big_endian);
        elements.skip_to(start)?;
        let stored;
        (stored, start) = elements.numbers(left)?;
        planes.push((elements, stored));
    }
    let sample_type = match matrix.class {
        class if !matrix.is_complex => class,
        // There are no complex integers, so these go to the float that holds them.
        class if class == DType::F32 || class.size() < 4 => DType::C32,
        _ => DType::C64,
    };
    // MATLAB has no arrays of one axis, so a row or a column stands for one.
    let is_vector = left == 0 || matrix.shape.iter().filter(|&&axis| axis != 1).count() <= 1;
    let shape = if is_vector { vec![left] } else { matrix.shape.clone() };
    let len = Some((left * sample_type.size()) as u64);
    let info = Info::of_shape(sample_type, &shape);
    let layout =
        Layout { len, is_column_major: !is_vector, ..Layout::plain(Format::Mat, info, false) };
    matrix.packed.check_array(&layout)?;

    let part = sample_type.real();
    let source = Source::decoded(len, move |bytes| {
        let count = left.min(PIECE);
        left -= count;
        let read = |(elements, stored): &mut _| read_plane(elements, *stored, part, count);
        let mut parts =
            planes.iter_mut().map(read).collect::<Result<Vec<_>>>().map_err(io::Error::other)?;
        *bytes = match &mut parts[..] {
            [real, imaginary] if part.size() == 4 => interleave::<4>(real, imaginary),
            [real, imaginary] => interleave::<8>(real, imaginary),
            _ => parts.swap_remove(0),
        };
        if let (0, Some((last, _))) = (left, planes.last_mut()) {
            // A compressed variable's checksum comes after its padding.
            last.source.skip(8)?;
        }
        Ok(())
    });
    Ok((source, layout))
}

/// The next `count` numbers, as `part` in the host's byte order.
fn read_plane(
    elements: &mut Elements,
    stored: DType,
    part: DType,
    count: usize,
) -> Result<Vec<u8>> {
    let mut fields = elements.fields(count * stored.size())?;
    if stored == part {
        Packing::whole(part.size(), fields.is_big_endian).settle(&mut fields.bytes)?;
        return Ok(fields.bytes);
    }
    let mut bytes = Vec::with_capacity(count * part.size());
    for value in (0..count).map(|index| fields.real(index * stored.size(), stored)) {
        match part {
            DType::F32 => bytes.extend((value as f32).to_le_bytes()),
            DType::F64 => bytes.extend(value.to_le_bytes()),
            _ => bytes.extend(&(value as i64).to_le_bytes()[..part.size()]),
        }
    }
    Ok(bytes)
}

fn interleave<const SIZE: usize>(real: &[u8], imaginary: &[u8]) -> Vec<u8> {
    let pairs = real.as_chunks::<SIZE>().0.iter().zip(imaginary.as_chunks().0);
    Vec::from_iter(pairs.map(|(&real, &imaginary)| [real, imaginary]))
        .into_flattened()
        .into_flattened()
}

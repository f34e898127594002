//! How files name element types, and elements as bytes.

use std::slice;

use vsip::{DType, Element, Result};

use crate::support::reserve;

/// NumPy's letter for the kind of number.
pub(crate) fn kind(dtype: DType) -> char {
    match dtype {
        _ if dtype.is_complex() => 'c',
        _ if dtype.is_float() => 'f',
        _ if !dtype.is_integer() => 'b',
        _ if dtype.unsigned() == dtype => 'u',
        _ => 'i',
    }
}

pub(crate) fn from_code(letter: char, size: usize) -> Option<DType> {
    DType::ALL.into_iter().find(|&known| (kind(known), known.size()) == (letter, size))
}

pub(crate) fn bytes_of<T: Element>(elements: &[T]) -> &[u8] {
    // SAFETY: elements have no padding, so all their bytes are initialised.
    unsafe { slice::from_raw_parts(elements.as_ptr().cast(), size_of_val(elements)) }
}

/// Lets `fill` write the bytes of `elements`. For `bool`, any byte but 0 is true.
pub(crate) fn fill_as_bytes<T: Element, R>(
    elements: &mut [T],
    fill: impl FnOnce(&mut [u8]) -> Result<R>,
) -> Result<R> {
    // SAFETY: elements have no padding, and any bytes make a valid one, except for `bool`, to which only
    // 0 and 1 are written below.
    let bytes: &mut [u8] =
        unsafe { slice::from_raw_parts_mut(elements.as_mut_ptr().cast(), size_of_val(elements)) };
    if T::DTYPE != DType::Bool {
        return fill(bytes);
    }
    let mut unchecked = Vec::new();
    reserve(&mut unchecked, bytes.len(), "an array of bool")?;
    unchecked.extend_from_slice(bytes);
    let outcome = fill(&mut unchecked);
    bytes.iter_mut().zip(unchecked).for_each(|(byte, value)| *byte = u8::from(value != 0));
    outcome
}

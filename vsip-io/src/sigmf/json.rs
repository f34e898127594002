//! JSON within limits, and its fields as people and programs write them.

use serde_json::{Map, Value};
use vsip::Result;

use crate::support::check_room;

pub(super) const LARGEST: usize = 64 << 20;
/// Each of these takes far more memory than text.
const MAX_ITEMS: usize = 1 << 22;
/// Enough for the four copies that a reader and a writer may hold between them.
const ROOM_PER_ITEM: usize = 1024;
const ROOM_PER_BYTE: usize = 8;

pub(super) type Object = Map<String, Value>;

pub(super) fn check_len(bytes: usize) -> Result<()> {
    if bytes > LARGEST {
        fail!(Io, "SigMF metadata is limited to 64 MiB");
    }
    Ok(())
}

pub(super) fn parse(text: &[u8]) -> Result<Object> {
    check_len(text.len())?;
    if matches!(text, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [_, 0, ..] | [0, ..]) {
        fail!(Io, "SigMF metadata must be saved as UTF-8, and this looks like UTF-16");
    }
    let text = match str::from_utf8(text) {
        Ok(text) => text.trim_start_matches('\u{FEFF}'),
        Err(error) => fail!(Io, "SigMF metadata must be saved as UTF-8: {error}"),
    };
    let (mut items, mut non_finite) = (0, 0);
    for rest in unquoted(text) {
        // One of these marks comes before each name and value.
        items += usize::from(matches!(rest[0], b'[' | b'{' | b',' | b':'));
        non_finite += usize::from(non_finite_len(rest).is_some());
    }
    if items.max(non_finite) > MAX_ITEMS {
        fail!(Io, "SigMF metadata is limited to {MAX_ITEMS} names and values");
    }
    check_room(items * ROOM_PER_ITEM + text.len() * ROOM_PER_BYTE, "the SigMF metadata")?;
    let parsed = match non_finite {
        0 => serde_json::from_str(text),
        _ => serde_json::from_str(&with_nulls(text)),
    };
    match parsed {
        Ok(object) => Ok(object),
        Err(error) => fail!(Io, "the SigMF metadata is not a JSON object: {error}"),
    }
}

/// The rest of `text` from each byte that is outside a string.
fn unquoted(text: &str) -> impl Iterator<Item = &[u8]> {
    let (bytes, mut is_quoted, mut is_escaped) = (text.as_bytes(), false, false);
    (0..bytes.len()).filter_map(move |at| {
        is_quoted ^= bytes[at] == b'"' && !is_escaped;
        is_escaped = bytes[at] == b'\\' && !is_escaped;
        (!is_quoted).then(|| &bytes[at..])
    })
}

/// The length of the word at the start, if it is one that Python writes for a float and JSON lacks.
fn non_finite_len(rest: &[u8]) -> Option<usize> {
    [&b"NaN"[..], b"Infinity", b"-Infinity"]
        .iter()
        .find(|word| rest.starts_with(word))
        .map(|word| word.len())
}

fn with_nulls(text: &str) -> String {
    let (mut changed, mut copied) = (String::new(), 0);
    for rest in unquoted(text) {
        let at = text.len() - rest.len();
        if let Some(len) = non_finite_len(rest).filter(|_| at >= copied) {
            changed.extend([&text[copied..at], "null"]);
            copied = at + len;
        }
    }
    changed + &text[copied..]
}

/// A field that may be missing or null, but not of another kind.
pub(super) fn field<'a, T>(
    object: &'a Object,
    name: &str,
    expected: &str,
    convert: impl FnOnce(&'a Value) -> Option<T>,
) -> Result<Option<T>> {
    let Some(value) = object.get(name).filter(|value| !value.is_null()) else { return Ok(None) };
    match convert(value) {
        None => fail!(Io, "{name} must be {expected}, not {:.80}", value.to_string()),
        converted => Ok(converted),
    }
}

/// A number, which may be in quotes.
pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|it| it.is_finite())
}

/// A whole number, which may be written as `2.0` or `1e6`.
pub(super) fn count(object: &Object, name: &str) -> Result<Option<u64>> {
    let whole = |number: f64| (number == number as u64 as f64).then_some(number as u64);
    field(object, name, "a whole number", |value| value.as_u64().or_else(|| whole(number(value)?)))
}

/// Leaves a number as it was written if its value is the same.
pub(super) fn set_number(object: &mut Object, name: &str, number: Option<f64>) {
    if object.get(name).and_then(Value::as_f64) != number {
        match number {
            Some(number) => object.insert(name.into(), number.into()),
            None => object.shift_remove(name),
        };
    }
}

//! The JSON of a SigMF recording.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde_json::{Map, Value, json};
use vsip::Result;

use crate::layout::{Gap, Layout, MOST_CHANNELS};
use crate::raw::Datatype;
use crate::support::check_room;
use crate::{Format, Info, Warning, in_file};

const LARGEST: usize = 64 << 20;
/// Each of these takes far more memory than text.
const MOST_ITEMS: usize = 1 << 22;
/// Enough for the four copies that a reader and a writer may hold between them.
const ROOM_PER_ITEM: usize = 1024;
const ROOM_PER_BYTE: usize = 8;

type Object = Map<String, Value>;

/// A recording's metadata, with every field kept, known or not.
///
/// ```
/// let text = br#"{"global": {"core:datatype": "cu8", "lab:antenna": "whip"}}"#;
/// let metadata = vsip_io::sigmf::Metadata::parse(text)?;
/// assert_eq!(metadata.global["lab:antenna"], "whip");
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metadata {
    /// The fields of the whole recording.
    pub global: Object,
    /// Its segments, in order.
    pub captures: Vec<Object>,
    /// Notes on parts of it.
    pub annotations: Vec<Object>,
    /// Anything else at the top level.
    pub others: Object,
}

impl Metadata {
    /// Reads a .sigmf-meta file of up to 64 MiB.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let read = || {
            let (file, mut text) = (File::open(&path)?, Vec::new());
            check_len(file.metadata()?.len() as usize)?;
            file.take(LARGEST as u64 + 1).read_to_end(&mut text)?;
            Self::parse(&text)
        };
        read().map_err(|error| in_file(Some(path.as_ref()), error))
    }

    /// Parses up to 64 MiB of UTF-8, which may start with a byte order mark, and up to 2^22 names and values.
    pub fn parse(text: &[u8]) -> Result<Self> {
        check_len(text.len())?;
        if matches!(text, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [_, 0, ..] | [0, ..]) {
            fail!(Io, "SigMF metadata must be saved as UTF-8, and this looks like UTF-16");
        }
        let text = match str::from_utf8(text) {
            Ok(text) => text.trim_start_matches('\u{FEFF}'),
            Err(error) => fail!(Io, "SigMF metadata must be saved as UTF-8: {error}"),
        };
        let items = count_items(text);
        if items > MOST_ITEMS {
            fail!(Io, "SigMF metadata is limited to {MOST_ITEMS} names and values");
        }
        check_room(items * ROOM_PER_ITEM + text.len() * ROOM_PER_BYTE, "the SigMF metadata")?;
        let mut others: Object = match serde_json::from_str(text) {
            Ok(object) => object,
            Err(error) => fail!(Io, "the SigMF metadata is not a JSON object: {error}"),
        };
        let Some(Value::Object(global)) = others.shift_remove("global") else {
            fail!(Io, "the SigMF metadata has no \"global\" object")
        };
        let mut list = |name| match others.shift_remove(name).map(serde_json::from_value) {
            None | Some(Ok(None)) => Ok(Vec::new()),
            Some(Ok(Some(objects))) => Ok(objects),
            Some(Err(_)) => fail!(Io, "SigMF's {name:?} must be a list of objects"),
        };
        Ok(Self { global, captures: list("captures")?, annotations: list("annotations")?, others })
    }

    /// The text of a .sigmf-meta file.
    pub fn to_json(&self) -> String {
        let mut top = Object::new();
        top.insert("global".into(), json!(self.global));
        top.insert("captures".into(), json!(self.captures));
        top.insert("annotations".into(), json!(self.annotations));
        top.extend(self.others.clone());
        format!("{:#}\n", Value::Object(top))
    }

    /// The name of the file of samples, if it is not the usual one.
    pub(crate) fn dataset(&self) -> Result<Option<&str>> {
        // A path could name any file on the machine.
        let is_name = |name: &&str| Path::new(name).file_name().is_some_and(|own| own == *name);
        let expected = "the name of a file in the same folder";
        field(&self.global, "core:dataset", expected, |value| value.as_str().filter(is_name))
    }

    /// The bytes after the last sample.
    pub(crate) fn trailing_bytes(&self) -> Result<u64> {
        Ok(count(&self.global, "core:trailing_bytes")?.unwrap_or(0))
    }

    /// Whether it describes samples that can be read.
    pub(crate) fn check(&self) -> Result<()> {
        self.trailing_bytes().and(self.layout()).map(drop)
    }

    /// Whether it says that there is no dataset. The schema has that ignored if there is one after all.
    pub(crate) fn is_metadata_only(&self) -> bool {
        self.global.get("core:metadata_only") == Some(&Value::Bool(true))
    }

    pub(crate) fn layout(&self) -> Result<Layout> {
        let Some(name) = field(&self.global, "core:datatype", "a string", Value::as_str)? else {
            fail!(Io, "the SigMF metadata has no core:datatype")
        };
        let Ok(datatype) = name.parse::<Datatype>() else {
            fail!(Io, "core:datatype is {name:?}, not a SigMF datatype such as cu8 or cf32_le")
        };
        let channels = count(&self.global, "core:num_channels")?.unwrap_or(1) as usize;
        if !(1..=MOST_CHANNELS).contains(&channels) {
            fail!(Io, "core:num_channels must be from 1 to {MOST_CHANNELS}, not {channels}");
        }
        let mut info = datatype.info(channels);
        let positive = |value: &Value| number(value).filter(|&rate| rate > 0.0);
        info.sample_rate = field(&self.global, "core:sample_rate", "a number above 0", positive)?;
        if let Some(first) = self.captures.first() {
            info.centre_frequency = field(first, "core:frequency", "a number", number)?;
        }
        let mut layout = Layout::plain(Format::Sigmf, info, datatype.is_big_endian);
        layout.gaps = self.gaps(layout.frame_bytes() as u64)?;
        if datatype.part.size() > 1 && !name.contains('_') {
            layout.warnings.push(Warning::NoByteOrder);
        }
        Ok(layout)
    }

    /// The headers that captures have among the samples.
    fn gaps(&self, frame_bytes: u64) -> Result<VecDeque<Gap>> {
        let (first, mut gaps) = (count(&self.global, "core:offset")?.unwrap_or(0), Vec::new());
        for capture in &self.captures {
            if let Some(len @ 1..) = count(capture, "core:header_bytes")? {
                let start = count(capture, "core:sample_start")?.unwrap_or(0);
                gaps.push(Gap {
                    after: start.saturating_sub(first).saturating_mul(frame_bytes),
                    len,
                });
            }
        }
        gaps.sort_by_key(|gap| gap.after);
        Ok(gaps.into())
    }

    /// That of `info`, made true of a new file that holds only its samples.
    pub fn describing(info: &Info) -> Result<Self> {
        let (mut metadata, channels) = (info.metadata.clone().unwrap_or_default(), info.channels());
        if !(1..=MOST_CHANNELS).contains(&channels) {
            fail!(
                Shape,
                "SigMF has 1 to {MOST_CHANNELS} channels, not {channels}: is time the first axis?"
            );
        }
        let Self { global, captures, .. } = &mut metadata;
        global.insert("core:datatype".into(), Datatype::of(info)?.to_string().into());
        global.entry("core:version").or_insert("1.2.0".into());
        if channels > 1 || global.contains_key("core:num_channels") {
            global.insert("core:num_channels".into(), channels.into());
        }
        set_number(global, "core:sample_rate", info.sample_rate);
        for stale in ["core:dataset", "core:trailing_bytes", "core:sha512", "core:metadata_only"] {
            global.shift_remove(stale);
        }
        if captures.is_empty() {
            captures.push(Object::from_iter([("core:sample_start".into(), 0.into())]));
        }
        set_number(&mut captures[0], "core:frequency", info.centre_frequency);
        for capture in captures {
            capture.shift_remove("core:header_bytes");
        }
        Ok(metadata)
    }
}

fn check_len(bytes: usize) -> Result<()> {
    if bytes > LARGEST {
        fail!(Io, "SigMF metadata is limited to 64 MiB");
    }
    Ok(())
}

/// The names and values in JSON, by the mark that comes before each.
fn count_items(text: &str) -> usize {
    let (mut items, mut is_quoted, mut bytes) = (0, false, text.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'\\' => _ = bytes.next(),
            b'[' | b'{' | b',' | b':' if !is_quoted => items += 1,
            _ => {}
        }
    }
    items
}

/// A field that may be missing or null, but not of another kind.
fn field<'a, T>(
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
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|it| it.is_finite())
}

/// A whole number, which may be written as `2.0` or `1e6`.
fn count(object: &Object, name: &str) -> Result<Option<u64>> {
    let whole = |number: f64| (number == number as u64 as f64).then_some(number as u64);
    field(object, name, "a whole number", |value| value.as_u64().or_else(|| whole(number(value)?)))
}

/// Leaves a number as it was written if its value is the same.
fn set_number(object: &mut Object, name: &str, number: Option<f64>) {
    if object.get(name).and_then(Value::as_f64) != number {
        match number {
            Some(number) => object.insert(name.into(), number.into()),
            None => object.shift_remove(name),
        };
    }
}

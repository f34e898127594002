//! The JSON of a SigMF recording.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde_json::{Value, json};
use vsip::{DType, Result};

use super::json::{self, LARGEST, Object, check_len, count, field, number, set_number};
use crate::layout::{Gap, Layout, MAX_CHANNELS};
use crate::raw::Datatype;
use crate::{Format, Info, Retuning, Warning, in_file};

/// SDRangel's field for the bits that it fills, from the low end.
const RX_BITS: &str = "sdrangel:rx_bits";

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
            let file = File::open(&path)?;
            Self::read_from(&file, file.metadata()?.len())
        };
        read().map_err(|error| in_file(Some(path.as_ref()), error))
    }

    /// Reads `input`, which claims to have `len` bytes.
    pub(crate) fn read_from(input: impl Read, len: u64) -> Result<Self> {
        check_len(len as usize)?;
        let mut text = Vec::new();
        input.take(LARGEST as u64 + 1).read_to_end(&mut text)?;
        Self::parse(&text)
    }

    /// Parses up to 64 MiB of UTF-8, which may start with a byte order mark, and up to 2^22 names and values.
    /// Python's `NaN` and `Infinity` are read as null.
    pub fn parse(text: &[u8]) -> Result<Self> {
        let mut others = json::parse(text)?;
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
        self.trailing_bytes().and(self.layout()).and(self.retunings()).map(drop)
    }

    /// Whether it says that there is no dataset. The schema has that ignored if there is one after all.
    pub(crate) fn is_metadata_only(&self) -> bool {
        self.global.get("core:metadata_only") == Some(&Value::Bool(true))
    }

    pub(crate) fn has_24_bits(&self) -> bool {
        self.global.get(RX_BITS).and_then(number) == Some(24.0)
    }

    /// Each capture whose frequency differs from the last that was given.
    pub(crate) fn retunings(&self) -> Result<Vec<Retuning>> {
        let (mut retunings, mut last) = (Vec::new(), None);
        for (index, capture) in self.captures.iter().enumerate() {
            let centre = field(capture, "core:frequency", "a number", number)?;
            if let Some(centre_frequency) = centre.filter(|_| index > 0 && centre != last) {
                retunings
                    .push(Retuning { frame: self.start_of(capture)? as usize, centre_frequency });
            }
            last = centre.or(last);
        }
        if !retunings.is_empty()
            && !self.captures.iter().map(|it| self.start_of(it).ok()).is_sorted()
        {
            fail!(Io, "SigMF's captures must be in the order of their core:sample_start");
        }
        Ok(retunings)
    }

    /// Puts every capture at `centre`, if they differ.
    pub(crate) fn replace_retunings(&mut self, centre: f64) {
        if self.retunings().is_ok_and(|retunings| !retunings.is_empty()) {
            self.captures.iter_mut().for_each(|it| set_number(it, "core:frequency", Some(centre)));
        }
    }

    /// The frames in the dataset before a capture.
    fn start_of(&self, capture: &Object) -> Result<u64> {
        let first = count(&self.global, "core:offset")?.unwrap_or(0);
        Ok(count(capture, "core:sample_start")?.unwrap_or(0).saturating_sub(first))
    }

    pub(crate) fn layout(&self) -> Result<Layout> {
        let Some(name) = field(&self.global, "core:datatype", "a string", Value::as_str)? else {
            fail!(Io, "the SigMF metadata has no core:datatype")
        };
        let Ok(datatype) = name.parse::<Datatype>() else {
            fail!(Io, "core:datatype is {name:?}, not a SigMF datatype such as cu8 or cf32_le")
        };
        let channels = count(&self.global, "core:num_channels")?.unwrap_or(1) as usize;
        if !(1..=MAX_CHANNELS).contains(&channels) {
            fail!(Io, "core:num_channels must be from 1 to {MAX_CHANNELS}, not {channels}");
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
        let mut gaps = Vec::new();
        for capture in &self.captures {
            if let Some(len @ 1..) = count(capture, "core:header_bytes")? {
                gaps.push(Gap { after: self.start_of(capture)?.saturating_mul(frame_bytes), len });
            }
        }
        gaps.sort_by_key(|gap| gap.after);
        Ok(gaps.into())
    }

    /// That of `info`, made true of a new file that holds only its samples.
    pub fn describing(info: &Info) -> Result<Self> {
        let (mut metadata, channels) = (info.metadata.clone().unwrap_or_default(), info.channels());
        if !(1..=MAX_CHANNELS).contains(&channels) {
            fail!(
                Shape,
                "SigMF has 1 to {MAX_CHANNELS} channels, not {channels}: is time the first axis?"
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
        if info.sample_type == DType::I32 {
            // Reading has moved the samples to the top.
            global.shift_remove(RX_BITS);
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

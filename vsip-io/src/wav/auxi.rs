//! The chunks by which software radios mark a WAV file as IQ.

use std::sync::LazyLock;

use regex_lite::Regex;
use vsip::Result;

use crate::layout::Layout;
use crate::source::Source;
use crate::{Info, Origin};

/// The chunk of SDR#, HDSDR and SDRuno: two times of 16 bytes, the centre, eight more words and a file name.
const BINARY_BYTES: usize = 164;
const CENTRE_AT: usize = 32;
/// SDR Console's is XML, of which this much is searched.
const MAX_XML_BYTES: u64 = 64 << 10;

static XML_CENTRE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\bRadioCenterFreq\s*(?:=\s*["']|>)\s*([^"'<\s]+)"#).expect("the pattern is valid")
});

/// What such a chunk says.
pub(super) struct Mark {
    chunk: &'static str,
    centre_frequency: Option<f64>,
    /// Whether it starts with a year, as those of SDR# and HDSDR do. They give one to demodulated sound too.
    is_dated: bool,
}

impl Mark {
    /// Looks at the body of a chunk, which comes next in `source`.
    pub fn of(name: &[u8], len: u64, source: &mut Source<'_>) -> Result<Option<Self>> {
        Ok(match name {
            // KiwiSDR writes its time stamps only for IQ.
            b"kiwi" => Some(Self { chunk: "kiwi", centre_frequency: None, is_dated: false }),
            b"auxi" => {
                let body = source.peek(len.min(MAX_XML_BYTES) as usize)?;
                let year = body.first_chunk().map_or(0, |&year| u16::from_le_bytes(year));
                let is_dated = (1970..2200).contains(&year);
                Some(Self { chunk: "auxi", centre_frequency: centre_in(body), is_dated })
            }
            _ => None,
        })
    }

    pub fn apply(self, layout: &mut Layout) {
        if layout.info.frame_len().is_multiple_of(2) && layout.info.centre_frequency.is_none() {
            (layout.info.is_paired, layout.origins.iq) = (true, Origin::Chunk(self.chunk));
            layout.may_be_audio = self.is_dated;
            if let Some(centre) = self.centre_frequency {
                layout.set_centre_frequency(centre, Origin::Chunk(self.chunk));
            }
        }
    }
}

fn centre_in(body: &[u8]) -> Option<f64> {
    // What is sought is ASCII, so this serves UTF-8 and UTF-16 alike.
    let ascii = |len| {
        String::from_iter(
            body.iter().take(len).filter(|it| matches!(it, 1..=127)).map(|&it| char::from(it)),
        )
    };
    if ascii(CENTRE_AT).trim_start().starts_with('<') {
        return XML_CENTRE.captures(&ascii(body.len()))?[1]
            .parse()
            .ok()
            .filter(|it: &f64| it.is_finite());
    }
    let centre = u32::from_le_bytes(*body.get(CENTRE_AT..)?.first_chunk()?);
    (centre > 0).then_some(centre.into())
}

/// The body of an auxi chunk for complex samples. It is binary if 32 bits hold the centre, as more programs read that.
pub(super) fn encode(info: &Info) -> Vec<u8> {
    // The chunk could name only the first of several centres.
    let centre = info.centre_frequency.filter(|_| info.retunings().is_empty());
    let rate = info.sample_rate.unwrap_or(0.0) as u32;
    if let Some(centre) = centre.filter(|&it| it == 0.0 || it != f64::from(it as u32)) {
        let definition = format!(r#"<Definition RadioCenterFreq="{centre}" SampleRate="{rate}"/>"#);
        let text = format!(r#"<?xml version="1.0"?><SDR-XML-Root>{definition}</SDR-XML-Root>"#);
        return text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    }
    let mut body = vec![0; BINARY_BYTES];
    let words = [centre.unwrap_or(0.0) as u32, rate].map(u32::to_le_bytes);
    body[CENTRE_AT..][..8].copy_from_slice(words.as_flattened());
    body
}

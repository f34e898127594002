//! The first line of a clip.

use vsip::Result;

use super::Cicp;
use crate::{Chroma, Format, Range, Scan, Siting};

pub(super) const MAGIC: &[u8] = b"YUV4MPEG2";
/// ffmpeg 5.1 refuses a longer header.
const MAX_PORTABLE_LEN: usize = 95;
/// By H.273's chroma sample location type, which the tag `XLOC` gives where the layout's name cannot.
const SITINGS: [(&str, Siting); 3] =
    [("0", Siting::Left), ("1", Siting::Centre), ("2", Siting::TopLeft)];

/// A clip's format, and all the tags that came with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    format: Format,
    rate: Option<(u32, u32)>,
    colour: Cicp,
    /// As it was read, without the line's end.
    line: Vec<u8>,
}

impl Header {
    /// A header for `rate.0 / rate.1` frames a second, if y4m has a name for the format.
    pub fn new(format: Format, rate: (u32, u32)) -> Result<Self> {
        format.check()?;
        let Format { width, height, depth, .. } = format;
        let layout = match (format.chroma, format.siting, depth) {
            (Chroma::Mono, ..) => "mono",
            (Chroma::Yuv411, ..) => "411",
            (Chroma::Yuv420, Siting::Centre, 8) => "420jpeg",
            (Chroma::Yuv420, Siting::Left, 8) => "420mpeg2",
            (Chroma::Yuv420, Siting::TopLeft, 8) => "420paldv",
            (Chroma::Yuv420, ..) => "420",
            (Chroma::Yuv422, ..) => "422",
            (Chroma::Yuv444, ..) => "444",
        };
        let bits = match format.chroma {
            _ if depth == 8 => String::new(),
            Chroma::Mono => depth.to_string(),
            _ => format!("p{depth}"),
        };
        let alpha = if format.has_alpha { "alpha" } else { "" };
        let scan = match format.scan {
            Scan::Progressive => 'p',
            Scan::TopFirst => 't',
            Scan::BottomFirst => 'b',
            Scan::Mixed => 'm',
        };
        let range = if format.range == Range::Full { "FULL" } else { "LIMITED" };
        let line = format!(
            "YUV4MPEG2 W{width} H{height} F{}:{} I{scan} A{}:{} C{layout}{alpha}{bits} XCOLORRANGE={range}",
            rate.0, rate.1, format.aspect.0, format.aspect.1
        );
        let header = Self::parse(line.into_bytes()).and_then(|header| {
            let siting = SITINGS.iter().find(|(_, siting)| *siting == format.siting);
            match siting.filter(|_| header.format.siting != format.siting) {
                Some((location, _)) => header.with_tag("XLOC=", location),
                None => Ok(header),
            }
        });
        match header.map(|header| header.with_colour(Cicp::of(format))) {
            Ok(header) if header.format == format => Ok(header),
            _ => fail!(InvalidArgument, "y4m has no name for frames of {format}"),
        }
    }

    /// What the frames are.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The frames a second, as a numerator and a denominator, if that is known.
    pub fn rate(&self) -> Option<(u32, u32)> {
        self.rate
    }

    /// The colour, from which the format has its transfer function and its matrix.
    pub fn colour(&self) -> Cicp {
        self.colour
    }

    /// This header with another colour tag.
    #[must_use]
    pub fn with_colour(self, colour: Cicp) -> Self {
        if colour == self.colour {
            return self;
        }
        self.with_tag("XCICP=", &colour.to_string()).expect("the tag is valid")
    }

    /// This header for frames that end with a plane of opacity. y4m names that only for 8-bit 4:4:4, so other
    /// programs cannot read the clip.
    #[must_use]
    pub fn with_alpha(self) -> Self {
        self.with_tag("XALPHA=", "1").expect("the tag is valid")
    }

    /// The header's bytes, without the line's end.
    pub fn line(&self) -> &[u8] {
        &self.line
    }

    /// Replaces or adds a tag. Tags that repeat what others say make room for it.
    fn with_tag(self, name: &str, value: &str) -> Result<Self> {
        let added = [name, value].concat();
        let mut tags: Vec<&[u8]> = self.line.split(u8::is_ascii_whitespace).collect();
        tags.retain(|tag| !tag.is_empty() && !tag.starts_with(name.as_bytes()));
        tags.push(added.as_bytes());
        let has_layout = tags.iter().any(|tag| tag.starts_with(b"C"));
        let has_chroma = self.format.chroma != Chroma::Mono;
        for (spare, is_implied) in [("XYSCSS=", has_layout), ("XCOLORRANGE=LIMITED", has_chroma)] {
            if is_implied && tags.join(&b' ').len() > MAX_PORTABLE_LEN {
                tags.retain(|tag| !tag.starts_with(spare.as_bytes()));
            }
        }
        Self::parse(tags.join(&b' '))
    }

    pub(super) fn parse(line: Vec<u8>) -> Result<Self> {
        let text = String::from_utf8_lossy(&line[MAGIC.len()..]);
        let tag =
            |name: &str| text.split_ascii_whitespace().rev().find_map(|tag| tag.strip_prefix(name));
        let side = |letter: &str, name: &str| match tag(letter).map(|value| (value, value.parse()))
        {
            Some((_, Ok(side))) => Ok(side),
            Some((value, _)) => fail!(
                InvalidArgument,
                "its {name} is `{}`, not a number up to {}",
                quote(value),
                Format::LARGEST_SIDE
            ),
            None => fail!(InvalidArgument, "its header gives no {name} (the tag {letter})"),
        };
        let mut format = Format::new(side("W", "width")?, side("H", "height")?, Chroma::Yuv420);
        let layout = tag("C").or(tag("XYSCSS=")).unwrap_or("420jpeg");
        if set_layout(&mut format, &layout.to_ascii_lowercase()).is_none() {
            fail!(
                InvalidArgument,
                "its colour space is `{}`, not mono, 411, 420, 422, 444 or 444alpha",
                quote(layout)
            );
        }
        format.scan = match tag("I").unwrap_or("?") {
            "p" | "?" => Scan::Progressive,
            "t" => Scan::TopFirst,
            "b" => Scan::BottomFirst,
            "m" => Scan::Mixed,
            other => {
                fail!(InvalidArgument, "its interlacing is `{}`, not p, t, b or m", quote(other))
            }
        };
        format.range = match tag("XCOLORRANGE=") {
            Some(name) if name.eq_ignore_ascii_case("full") => Range::Full,
            None if format.chroma == Chroma::Mono => Range::Full,
            _ => Range::Limited,
        };
        if let Some(&(_, siting)) = SITINGS.iter().find(|(name, _)| tag("XLOC=") == Some(name)) {
            format.siting = siting;
        }
        format.has_alpha |= tag("XALPHA=") == Some("1");
        let colour = match tag("XCICP=").map(|value| (value, Cicp::parse(value))) {
            Some((_, Some(colour))) => colour,
            Some((value, None)) => fail!(
                InvalidArgument,
                "its tag XCICP is `{}`, not three numbers such as 9,16,9",
                quote(value)
            ),
            None => Cicp::UNSPECIFIED,
        };
        colour.describe(&mut format);
        format.check()?;
        let ratio = |letter: &str| {
            let (numerator, denominator) = tag(letter)?.split_once(':')?;
            Some((numerator.parse().ok()?, denominator.parse().ok()?))
        };
        format.aspect = ratio("A").unwrap_or_default();
        let rate = ratio("F").filter(|&(frames, seconds)| frames > 0 && seconds > 0);
        Ok(Self { format, rate, colour, line })
    }
}

/// Reads a name such as `420mpeg2`, `422p10` or `mono16`.
fn set_layout(format: &mut Format, name: &str) -> Option<()> {
    let layouts = [
        ("mono", Chroma::Mono),
        ("411", Chroma::Yuv411),
        ("420", Chroma::Yuv420),
        ("422", Chroma::Yuv422),
        ("444", Chroma::Yuv444),
    ];
    let (chroma, rest) =
        layouts.iter().find_map(|&(prefix, chroma)| Some((chroma, name.strip_prefix(prefix)?)))?;
    format.chroma = chroma;
    match (chroma, rest) {
        (Chroma::Yuv420, "" | "jpeg") => format.siting = Siting::Centre,
        (Chroma::Yuv420, "paldv") => format.siting = Siting::TopLeft,
        (Chroma::Yuv420, "mpeg2") | (_, "") => {}
        (Chroma::Yuv444, "alpha") => format.has_alpha = true,
        (Chroma::Mono, depth) => format.depth = depth.parse().ok()?,
        (_, depth) => format.depth = depth.strip_prefix('p')?.parse().ok()?,
    }
    Some(())
}

/// The start of a tag's value, safe for a terminal.
fn quote(value: &str) -> String {
    value.chars().take(24).flat_map(char::escape_debug).collect()
}

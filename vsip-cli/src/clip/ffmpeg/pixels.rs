//! ffmpeg's pixel formats, and ours.

use anyhow::{Context, Result, ensure};
use vsip_video::{Chroma, Format, Range, Scan, Siting};

use super::probe::{Probe, list, ratio, text};

/// The depths for which ffmpeg has planar formats.
const DEPTHS: [u32; 6] = [8, 9, 10, 12, 14, 16];

/// The nearest format that holds all of the video's samples, and whether those are RGB. The size is not set.
pub fn nearest(probe: &Probe) -> Result<(Format, bool)> {
    let pixels = probe.pixel_format();
    let pixels =
        pixels.with_context(|| format!("ffmpeg cannot decode its video ({})", probe.video()))?;
    let has = |flag: &str| pixels["flags"][flag] == 1;
    let (components, is_rgb) = (list(&pixels["components"]), has("rgb") || has("palette"));
    let is_rgb = is_rgb || text(&pixels["name"]).starts_with("xyz");
    let bits = components.iter().filter_map(|it| it["bit_depth"].as_u64()).max().unwrap_or(8);
    let chroma =
        match ["log2_chroma_w", "log2_chroma_h"].map(|key| pixels[key].as_u64().unwrap_or(0)) {
            _ if is_rgb => Chroma::Yuv444,
            _ if components.len() < 3 => Chroma::Mono,
            [0, _] => Chroma::Yuv444,
            [1, 0] => Chroma::Yuv422,
            [_, 0] => Chroma::Yuv411,
            _ => Chroma::Yuv420,
        };
    let mut format = Format::new(1, 1, chroma);
    format.depth = DEPTHS.into_iter().find(|&depth| u64::from(depth) >= bits).unwrap_or(16);
    // Every palette has room for opacity, and few use it.
    format.has_alpha = has("alpha") && !has("palette") || has_side_alpha(probe);
    if format.has_alpha && chroma == Chroma::Mono {
        format.chroma = Chroma::Yuv444;
    }
    if format.has_alpha && format.depth > 10 && (format.depth, chroma) != (12, Chroma::Yuv444) {
        format.depth = 16;
    }
    format.range = match text(probe.picture("color_range")) {
        _ if is_rgb => Range::Limited,
        "pc" => Range::Full,
        "tv" => Range::Limited,
        _ if chroma == Chroma::Mono || text(&pixels["name"]).starts_with("yuvj") => Range::Full,
        _ => Range::Limited,
    };
    format.siting = match text(probe.picture("chroma_location")) {
        _ if format.chroma.steps() == (1, 1) => Siting::Left,
        "center" => Siting::Centre,
        "topleft" if chroma == Chroma::Yuv420 => Siting::TopLeft,
        _ => Siting::Left,
    };
    let flags = ["interlaced_frame", "top_field_first"].map(|key| probe.picture(key).as_u64());
    format.scan = match (flags, text(&probe.video().0["field_order"])) {
        ([Some(1), Some(1)], _) | ([None, _], "tt" | "tb") => Scan::TopFirst,
        ([Some(1), _], _) | ([None, _], "bb" | "bt") => Scan::BottomFirst,
        _ => Scan::Progressive,
    };
    format.aspect = ratio(&probe.video().0["sample_aspect_ratio"]).unwrap_or_default();
    Ok((format, is_rgb))
}

/// Whether it is WebM with opacity beside the video, which only libvpx decodes.
pub fn has_side_alpha(probe: &Probe) -> bool {
    ["vp8", "vp9"].contains(&probe.video().codec()) && probe.video().tag("alpha_mode") == Some("1")
}

/// ffmpeg's name for a format.
pub fn name(format: Format) -> String {
    let alpha = if format.has_alpha { "a" } else { "" };
    let depth = if format.is_deep() { format!("{}le", format.depth) } else { String::new() };
    match format.chroma {
        Chroma::Mono => format!("gray{depth}"),
        Chroma::Yuv411 => format!("yuv411p{depth}"),
        Chroma::Yuv420 => format!("yuv{alpha}420p{depth}"),
        Chroma::Yuv422 => format!("yuv{alpha}422p{depth}"),
        _ => format!("yuv{alpha}444p{depth}"),
    }
}

/// The four bytes by which ffmpeg knows raw frames of a format.
pub fn fourcc(format: Format) -> Result<[u8; 4]> {
    let is_known =
        DEPTHS.contains(&format.depth) && !(format.is_deep() && format.chroma == Chroma::Yuv411);
    ensure!(is_known, "ffmpeg has no format for frames of {format}");
    let (planes, subsampling, plain) = match format.chroma {
        Chroma::Mono => (b'1', 0, b"Y800"),
        Chroma::Yuv411 => (b'3', 0, b"Y41B"),
        Chroma::Yuv420 => (b'3', 11, b"I420"),
        Chroma::Yuv422 => (b'3', 10, b"Y42B"),
        _ => (b'3', 0, b"444P"),
    };
    let general = [b'Y', planes + u8::from(format.has_alpha), subsampling, format.depth as u8];
    Ok(if format.is_deep() || format.has_alpha { general } else { *plain })
}

pub fn frame_bytes(format: Format) -> u64 {
    (format.sample_count() as u64) << u32::from(format.is_deep())
}

//! Chooses the video's encoder and its settings: a loss that is hard to see, and no loss of depth or chroma.

use vsip_video::{Chroma, Format, Range, Scan, Transfer};

use super::container::{Container, is_among};
use super::hdr::Hdr;
use super::pixels;
use super::probe::Probe;

/// Encoders that take the frame rate for their time base.
const CONSTANT_RATE: &str =
    "dnxhd dvvideo h263* libtheora libxvid mpeg1video mpeg2video mpeg4 msmpeg4*";
const CODEC_OPTIONS: &str = "-c -codec -vcodec -c:v* -codec:v*";
const RATE_OPTIONS: &str = "-b -b:v* -vb -crf* -q -q:v* -qp* -qscale -qscale:v*";

pub struct Codec {
    pub options: Vec<String>,
    pub needs_constant_rate: bool,
    /// What the user should know is lost.
    pub losses: Vec<String>,
}

impl Codec {
    /// The options end with the user's own, so that those win.
    pub fn choose(
        container: &Container,
        format: Format,
        probe: Option<&Probe>,
        hdr: &Hdr,
        own: &[String],
    ) -> Self {
        let given = |names: &str| own.windows(2).rev().find(|pair| is_among(&pair[0], names));
        let named = given(CODEC_OPTIONS).map(|pair| pair[1].as_str());
        let encoder = named.unwrap_or_else(|| default_encoder(container, format, probe));
        let (quality, stored) = settings(encoder, format);
        let (mut options, mut losses) = (format!("-c:v {encoder}"), Vec::new());
        if given(RATE_OPTIONS).is_none() {
            options += &format!(" {quality}");
        }
        if let Some(stored) = stored.filter(|_| given("-pix_fmt*").is_none()) {
            if stored != format {
                options += &format!(" -pix_fmt:v {}", pixels::name(stored));
            }
            if format.has_alpha && !stored.has_alpha {
                losses.push("any transparency is lost: .mkv and .mov keep it".to_owned());
            }
            if stored.depth < format.depth {
                losses.push(format!(
                    "its samples have {} bits, not {}: .mkv keeps all",
                    stored.depth, format.depth
                ));
            }
        }
        if matches!(format.scan, Scan::TopFirst | Scan::BottomFirst) {
            options += " -flags:v +ildct+ilme";
        }
        if encoder == "libx265" && container.is_mov() {
            // Apple's players refuse the default.
            options += " -tag:v hvc1";
        }
        if encoder == "gif" {
            options +=
                " -filter:v split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1";
        } else if format.range == Range::Full && stored.is_some_and(|stored| stored != format) {
            options += " -filter:v scale=in_range=pc:out_range=pc";
        }
        let mut options: Vec<String> =
            options.split_ascii_whitespace().map(str::to_owned).collect();
        options.extend_from_slice(own);
        if encoder == "libx265" {
            // ffmpeg keeps only the last of these options, so the user's are repeated in it.
            let own = given("-x265-params*").map(|pair| pair[1].clone());
            let all =
                ["log-level=error".to_owned()].into_iter().chain(hdr.x265_settings()).chain(own);
            options.extend(["-x265-params".to_owned(), all.collect::<Vec<_>>().join(":")]);
        }
        let needs_constant_rate = !container.has_timestamps || is_among(encoder, CONSTANT_RATE);
        Self { options, needs_constant_rate, losses }
    }
}

fn default_encoder(container: &Container, format: Format, probe: Option<&Probe>) -> &'static str {
    let was = |codec| probe.is_some_and(|probe| probe.video().codec() == codec);
    // Few players take H.264 above 8 bits, unless that is what they had.
    let needs_hevc = format.transfer == Transfer::Pq || format.is_deep() && !was("h264");
    // x265 takes no smaller frames, and no fields.
    let suits_x265 = format.width.min(format.height) >= 64 && format.scan == Scan::Progressive;
    let preferences = [
        ("ffv1", format.has_alpha || format.depth > 12),
        ("prores_ks", format.has_alpha || was("prores")),
        ("libx265", needs_hevc && suits_x265),
    ];
    let preferred =
        preferences.into_iter().find(|&(name, suits)| suits && is_among(name, container.video));
    preferred
        .map_or_else(|| container.video.split(' ').next().unwrap_or_default(), |(name, _)| name)
}

/// An encoder's options for quality, and the format that it is to store, where we know it.
fn settings(encoder: &str, format: Format) -> (&'static str, Option<Format>) {
    let mut stored = format;
    stored.has_alpha = false;
    if format.chroma == Chroma::Yuv411 {
        stored.chroma = Chroma::Yuv422;
    }
    let fit_depth = |depths: &[u32]| {
        *depths.iter().find(|&&depth| depth >= format.depth).unwrap_or(&depths[depths.len() - 1])
    };
    let quality = match encoder {
        "libx264" | "libx265" => {
            // They have no odd sizes where chroma is subsampled.
            let (down, across) = stored.chroma.steps();
            if !format.width.is_multiple_of(across) || !format.height.is_multiple_of(down) {
                stored.chroma = Chroma::Yuv444;
            }
            stored.depth = fit_depth(if encoder == "libx264" { &[8, 10] } else { &[8, 10, 12] });
            "-crf:v 14"
        }
        "libvpx-vp9" => {
            stored.depth = fit_depth(&[8, 10, 12]);
            if format.has_alpha {
                (stored.chroma, stored.depth, stored.has_alpha) = (Chroma::Yuv420, 8, true);
            } else if format.chroma == Chroma::Mono {
                stored.chroma = Chroma::Yuv420;
            }
            "-crf:v 15 -b:v 0 -row-mt:v 1 -cpu-used:v 2"
        }
        "prores_ks" => {
            let is_full = format.has_alpha || format.chroma == Chroma::Yuv444;
            stored.chroma = if is_full { Chroma::Yuv444 } else { Chroma::Yuv422 };
            (stored.depth, stored.has_alpha) = (10, format.has_alpha);
            if is_full { "-profile:v 4444" } else { "-profile:v hq" }
        }
        "mpeg2video" | "wmv2" => {
            (stored.chroma, stored.depth, stored.range) = (Chroma::Yuv420, 8, Range::Limited);
            return ("-q:v 1 -qmin:v 1", Some(stored).filter(|_| format.range == Range::Limited));
        }
        "libtheora" => return ("-q:v 10", None),
        _ => return ("", None),
    };
    (quality, Some(stored))
}

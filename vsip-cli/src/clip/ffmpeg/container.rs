//! The formats that ffmpeg writes for us, and what each can hold.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::clip::extension_of;

/// Lists are of words. A codec that ends in `*` stands for all that start so.
pub struct Container {
    extensions: &'static str,
    pub muxer: &'static str,
    /// Further options that it needs.
    pub options: &'static str,
    /// The encoders that [`codec`](super::codec) chooses from.
    pub video: &'static str,
    /// The codecs that are copied.
    pub audio: &'static str,
    /// The encoder for other audio, if it takes any.
    pub audio_encoder: Option<&'static str>,
    pub subtitles: &'static str,
    /// The encoder for other subtitles that are text.
    pub subtitle_encoder: Option<&'static str>,
    pub has_chapters: bool,
    /// Whether a frame can have any time, and not only a multiple of the period.
    pub has_timestamps: bool,
}

const PLAIN: Container = Container {
    extensions: "",
    muxer: "",
    options: "",
    video: "libx264",
    audio: "",
    audio_encoder: None,
    subtitles: "",
    subtitle_encoder: None,
    has_chapters: false,
    has_timestamps: true,
};

const MP4: Container = Container {
    extensions: "mp4 m4v",
    muxer: "mp4",
    video: "libx264 libx265",
    audio: "aac ac3 alac dts eac3 mp2 mp3 opus",
    audio_encoder: Some("aac"),
    subtitles: "dvd_subtitle mov_text",
    subtitle_encoder: Some("mov_text"),
    has_chapters: true,
    ..PLAIN
};

const TS: Container = Container {
    extensions: "ts m2t",
    muxer: "mpegts",
    video: "libx264 libx265",
    audio: "aac aac_latm ac3 dts eac3 mp2 mp3 opus s302m truehd",
    audio_encoder: Some("aac"),
    subtitles: "dvb_subtitle dvb_teletext",
    ..PLAIN
};

const STUDIO: Container =
    Container { audio: "pcm_s16le pcm_s24le", audio_encoder: Some("pcm_s24le"), ..PLAIN };

static CONTAINERS: [Container; 20] = [
    MP4,
    Container {
        extensions: "3gp",
        muxer: "3gp",
        audio: "aac amr_*",
        subtitles: "mov_text",
        video: "libx264",
        ..MP4
    },
    Container {
        extensions: "mov",
        muxer: "mov",
        video: "libx264 libx265 prores_ks",
        audio: "aac ac3 adpcm_ima_qt alac amr_nb eac3 mp2 mp3 pcm_alaw pcm_f* pcm_mulaw pcm_s16be \
                pcm_s16le pcm_s24be pcm_s24le pcm_s32be pcm_s32le pcm_u8",
        audio_encoder: Some("alac"),
        subtitles: "eia_608 mov_text",
        ..MP4
    },
    Container {
        extensions: "mkv",
        muxer: "matroska",
        video: "libx264 libx265 ffv1",
        audio: "aac ac3 alac dts eac3 flac mp1 mp2 mp3 opus pcm_f32le pcm_f64le pcm_s16be pcm_s16le \
                pcm_s24be pcm_s24le pcm_s32be pcm_s32le pcm_u8 truehd tta vorbis wavpack",
        audio_encoder: Some("flac"),
        subtitles: "ass dvb_subtitle dvd_subtitle hdmv_* subrip webvtt",
        subtitle_encoder: Some("srt"),
        has_chapters: true,
        ..PLAIN
    },
    Container {
        extensions: "webm",
        muxer: "webm",
        video: "libvpx-vp9",
        audio: "opus vorbis",
        audio_encoder: Some("libopus"),
        subtitles: "webvtt",
        subtitle_encoder: Some("webvtt"),
        has_chapters: true,
        ..PLAIN
    },
    TS,
    Container {
        extensions: "m2ts mts",
        options: "-mpegts_m2ts_mode 1",
        audio: "ac3 dts eac3 pcm_bluray truehd",
        audio_encoder: Some("ac3"),
        subtitles: "hdmv_*",
        ..TS
    },
    Container {
        extensions: "avi",
        muxer: "avi",
        // With no times of presentation, reordered frames would lag the sound.
        options: "-bf 0",
        video: "libx264 ffv1",
        audio: "ac3 mp2 mp3 pcm_alaw pcm_mulaw pcm_s16le pcm_s24le pcm_u8",
        audio_encoder: Some("pcm_s16le"),
        has_timestamps: false,
        ..PLAIN
    },
    Container {
        extensions: "mpg mpeg vob",
        muxer: "vob",
        video: "mpeg2video",
        audio: "ac3 dts mp2 mp3 pcm_dvd",
        audio_encoder: Some("ac3"),
        subtitles: "dvd_subtitle",
        ..PLAIN
    },
    Container {
        extensions: "flv",
        muxer: "flv",
        audio: "aac mp3",
        audio_encoder: Some("aac"),
        ..PLAIN
    },
    Container {
        extensions: "wmv asf",
        muxer: "asf",
        video: "wmv2",
        audio: "mp3 wma*",
        audio_encoder: Some("wmav2"),
        ..PLAIN
    },
    Container {
        extensions: "ogv",
        muxer: "ogg",
        video: "libtheora",
        audio: "flac opus vorbis",
        audio_encoder: Some("flac"),
        has_timestamps: false,
        ..PLAIN
    },
    Container { extensions: "h264 264", muxer: "h264", has_timestamps: false, ..PLAIN },
    Container {
        extensions: "hevc h265 265",
        muxer: "hevc",
        video: "libx265",
        has_timestamps: false,
        ..PLAIN
    },
    Container { extensions: "m2v", muxer: "mpeg2video", video: "mpeg2video", ..PLAIN },
    Container { extensions: "ivf", muxer: "ivf", video: "libvpx-vp9", ..PLAIN },
    Container { extensions: "nut", muxer: "nut", video: "ffv1", has_chapters: true, ..STUDIO },
    Container { extensions: "mxf", muxer: "mxf", video: "mpeg2video", ..STUDIO },
    Container {
        extensions: "dv",
        muxer: "dv",
        video: "dvvideo",
        audio: "pcm_s16le",
        audio_encoder: Some("pcm_s16le"),
        ..PLAIN
    },
    Container { extensions: "gif", muxer: "gif", video: "gif", ..PLAIN },
];

impl Container {
    /// The one that a file's name promises.
    pub fn of(path: &Path) -> Option<&'static Self> {
        let extension = extension_of(path);
        CONTAINERS.iter().find(|container| is_among(&extension, container.extensions))
    }

    /// Whether it is of QuickTime's family.
    pub fn is_mov(&self) -> bool {
        is_among(self.muxer, "mp4 mov 3gp")
    }
}

pub fn is_among(name: &str, list: &str) -> bool {
    let matches =
        |word: &str| word.strip_suffix('*').map_or(word == name, |it| name.starts_with(it));
    list.split_ascii_whitespace().any(matches)
}

/// Whether a file's name or its first bytes say that it is video.
pub fn is_video(path: &Path) -> bool {
    let mut start = [0; 12];
    let is_read = File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    let has_signature = start.starts_with(b"\x1a\x45\xdf\xa3")
        || &start[4..8] == b"ftyp"
        || start.ends_with(b"AVI ");
    is_read && has_signature || Container::of(path).is_some()
}

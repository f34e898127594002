//! Takes a source's other streams, its chapters and its metadata into an output.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use tempfile::TempPath;

use super::container::{Container, is_among};
use super::packets::Packets;
use super::probe::{Probe, Stream, text};
use super::process::{self, Process, url};
use crate::interrupt::remove_on_signal;

/// The encoder's inputs are the source, the source again, and the frames. ffmpeg reads ahead to the next packet of
/// a sparse stream, which would take the sound far ahead of the video if both came from one input.
pub const SOURCE_INPUTS: usize = 2;

const TEXT_SUBTITLES: &str = "ass eia_608 microdvd mov_text sami ssa subrip subviewer text webvtt";
/// Drops the subtitles that an edit list puts before 0. A muxer with no such list would delay all else for them.
const CUT_AT_ZERO: &str = r"noise=amount=0:drop=lt(pts\,0)";
/// Tags that describe the old encoding of the video.
const STALE_TAGS: &str =
    "_statistics* alpha_mode bps* duration* encoder* number_of_* rotate vendor_id";
/// The tags that MP4 has atoms for, or writes by itself.
const MP4_TAGS: &str = "album album_artist artist comment compatible_brands compilation composer copyright \
     creation_time date description disc encoder episode_id episode_sort gapless_playback genre grouping \
     hd_video keywords location* lyrics major_brand media_type minor_version network season_number show \
     synopsis timecode title track";

#[derive(Default)]
pub struct Streams {
    /// Options that the user's may override.
    pub options: Vec<String>,
    /// The numbers in the output of other pictures than the video. Its options are not for them.
    pub pictures: Vec<usize>,
    /// The video's number in the output.
    pub video: usize,
    pub losses: Vec<String>,
    /// Covers, with the options that describe each.
    covers: Vec<(TempPath, Vec<String>)>,
    count: usize,
}

impl Streams {
    pub fn plan(
        probe: &Probe,
        packets: &Packets,
        container: &Container,
        own: &[String],
    ) -> Result<Self> {
        let mut plan = Self::default();
        let is_given = |names: &str| own.iter().any(|word| is_among(word, names));
        let is_mkv = container.muxer == "matroska";
        let is_same = probe.demuxer() == container.muxer && probe.demuxer() != "mov";
        // A broadcast's second input would have a clock of its own.
        let sparse = usize::from(!probe.is_broadcast());
        let mut attachments = Vec::new();
        for stream in probe.streams() {
            let (codec, tag) = (stream.codec(), text(&stream.0["codec_tag_string"]));
            let number = plan.count;
            match stream.kind() {
                _ if stream.index() == probe.video().index() => plan.add_video(stream),
                "audio" if !stream.is_sound() || is_given("-an") => {}
                "audio" if is_given("-c:a -codec:a -acodec") => plan.add(0, stream, None),
                // Only decoding applies an edit list that the output cannot hold.
                "audio"
                    if (is_same || is_among(codec, container.audio))
                        && (container.is_mov() || !packets.is_trimmed(stream)) =>
                {
                    plan.add(0, stream, Some("copy"))
                }
                "audio" if container.audio_encoder.is_some() => {
                    plan.encode_audio(stream, container.audio_encoder.unwrap_or_default());
                }
                "subtitle" if is_given("-sn") => {}
                "subtitle" if is_among(codec, container.subtitles) => {
                    plan.add(sparse, stream, Some("copy"))
                }
                "subtitle"
                    if is_among(codec, TEXT_SUBTITLES) && container.subtitle_encoder.is_some() =>
                {
                    plan.add(sparse, stream, container.subtitle_encoder);
                }
                "video" if stream.is_cover() && is_mkv => plan.extract_cover(probe, stream)?,
                "video"
                    if is_same
                        || is_mkv
                        || container.is_mov()
                            && is_among(codec, "av1 h264 hevc mjpeg mpeg4 png")
                            && !(stream.is_cover() && container.muxer != "mp4") =>
                {
                    plan.pictures.push(plan.count);
                    plan.add(if stream.is_cover() { sparse } else { 0 }, stream, None);
                }
                "attachment" if is_mkv => attachments.push(stream),
                // These are written anew, from the timecode's tag, the chapters and the packets.
                "data" if is_among(tag, "tmcd text") || codec == "dvd_nav_packet" => {}
                "data" if is_given("-dn") => {}
                "data"
                    if tag == "gpmd" && container.is_mov()
                        || is_same && !codec.starts_with('[') =>
                {
                    plan.add(sparse, stream, Some("copy"));
                }
                _ => plan.losses.push(format!(
                    "it cannot hold stream {} ({stream}), which is left out",
                    stream.index()
                )),
            }
            if stream.kind() == "subtitle"
                && plan.count > number
                && !container.is_mov()
                && packets.starts_early(stream)
            {
                plan.push(&format!("-bsf:{number} {CUT_AT_ZERO}"));
            }
        }
        // Matroska's muxer wants them last.
        attachments.into_iter().for_each(|stream| plan.add(sparse, stream, Some("copy")));

        plan.push("-map_metadata 0 -map_chapters 0");
        if let Some(time) = probe.tag("creation_time").and_then(|it| it.split(';').next()) {
            // Newer versions of ffmpeg join the two that an MP4 may have, and then cannot parse them.
            plan.options.extend(["-metadata".to_owned(), format!("creation_time={time}")]);
        }
        if probe.chapter_count() > 0 && !container.has_chapters {
            plan.losses.push("it cannot hold the chapters, which are left out".to_owned());
        }
        if container.is_mov() {
            // With keys of any name, MP4 has no cover, and fewer players show its title.
            let has_own_tags =
                probe.tag_names().any(|name| !is_among(&name.to_lowercase(), MP4_TAGS));
            let has_cover = probe.streams().any(Stream::is_cover);
            let flag = if has_own_tags && !has_cover { "+use_metadata_tags" } else { "" };
            plan.push(&format!("-movflags +faststart{flag}"));
        }
        Ok(plan)
    }

    /// Adds the covers that Matroska holds as attachments.
    pub fn attach_covers(&self, command: &mut Command) {
        for (number, (path, tags)) in (self.count..).zip(&self.covers) {
            command.arg("-attach").arg(url(path));
            for tag in tags {
                command.arg(format!("-metadata:s:{number}")).arg(tag);
            }
        }
    }

    fn push(&mut self, words: &str) {
        self.options.extend(words.split(' ').map(str::to_owned));
    }

    fn add(&mut self, input: usize, stream: Stream<'_>, encoder: Option<&str>) {
        self.push(&format!("-map {input}:{}", stream.index()));
        if let Some(encoder) = encoder {
            self.push(&format!("-c:{} {encoder}", self.count));
        }
        self.describe(stream);
    }

    fn add_video(&mut self, stream: Stream<'_>) {
        self.video = self.count;
        self.push(&format!("-map {SOURCE_INPUTS}:0"));
        for name in stream.tag_names().filter(|name| is_among(&name.to_lowercase(), STALE_TAGS)) {
            self.options.extend([format!("-metadata:s:{}", self.count), format!("{name}=")]);
        }
        self.describe(stream);
    }

    /// Gives the next stream of the output the tags and the dispositions of `stream`.
    fn describe(&mut self, stream: Stream<'_>) {
        let all = stream.0["disposition"].as_object().into_iter().flat_map(|all| all.keys());
        let held: Vec<&str> =
            all.map(String::as_str).filter(|name| stream.has_disposition(name)).collect();
        let held = if held.is_empty() { "0".to_owned() } else { held.join("+") };
        let (number, index) = (self.count, stream.index());
        self.push(&format!("-map_metadata:s:{number} 0:s:{index} -disposition:{number} {held}"));
        self.count += 1;
    }

    fn encode_audio(&mut self, stream: Stream<'_>, encoder: &str) {
        if !is_among(encoder, "alac flac pcm_*") {
            let limit = if encoder == "ac3" { 640 } else { u64::MAX };
            self.push(&format!("-b:{} {}k", self.count, (128 * stream.channels()).min(limit)));
            self.losses.push(format!(
                "it cannot hold stream {} ({stream}) as it is, so that is encoded with {encoder}",
                stream.index()
            ));
        }
        if encoder == "libopus" && stream.channels() > 2 {
            // Opus has only the layouts of Vorbis, in which side channels are at the back.
            self.push(&format!(
                "-filter:{} aformat=channel_layouts=3.0|quad|5.0|5.1|6.1|7.1",
                self.count
            ));
        }
        self.add(0, stream, Some(encoder));
    }

    /// ffmpeg would copy a cover into Matroska as a video of one frame.
    fn extract_cover(&mut self, probe: &Probe, stream: Stream<'_>) -> Result<()> {
        let path = tempfile::NamedTempFile::new()?.into_temp_path();
        remove_on_signal([Path::new(&path)]);
        let mut command = process::command("ffmpeg");
        probe.add_input(&mut command);
        command.args(["-nostdin", "-y", "-map", &format!("0:{}", stream.index())]);
        command.args(["-c", "copy", "-frames:v", "1", "-f", "rawvideo"]).arg(url(&path));
        Process::start(command)?.wait()?;
        let kind = if stream.codec() == "mjpeg" { "jpeg" } else { stream.codec() };
        let name = stream
            .tag("filename")
            .map_or_else(|| format!("cover.{}", kind.replace("jpeg", "jpg")), str::to_owned);
        self.covers
            .push((path, vec![format!("mimetype=image/{kind}"), format!("filename={name}")]));
        Ok(())
    }
}

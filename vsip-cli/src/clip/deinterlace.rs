//! The command that a user can copy when an interlaced clip is refused.

use anyhow::{Result, anyhow};
use vsip_video::Scan;

use super::ffmpeg::Purpose;
use super::{Clip, needs_ffmpeg};

const OPTIONS: &str = "-vf bwdif -fps_mode passthrough -strict -1 -f yuv4mpegpipe -";

impl Clip {
    /// Names the clip in the error of a filter that refuses it. For an interlaced one, it adds this run's own
    /// command behind a deinterlacer.
    pub fn explain<T>(&self, outcome: vsip::Result<T>) -> Result<T> {
        outcome.map_err(|error| {
            let is_for_fields = self.reader.format().scan != Scan::Progressive
                && error.to_string().contains("interlaced");
            if is_for_fields {
                anyhow!("{}: {error}:\n  {}", self.name, self.deinterlacing())
            } else {
                anyhow!(error).context(self.name.clone())
            }
        })
    }

    fn deinterlacing(&self) -> String {
        let path = self.path.to_string_lossy();
        let mut words: Vec<String> =
            std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
        let input =
            (1..words.len()).find(|&at| words[at] == path && words[at - 1] != "--copy-from");
        if let Some(at) = input {
            words[at] = "-".to_owned();
        }
        // Neither program may take it for an option, nor ffmpeg for a URL.
        let is_plain =
            path == "-" || self.path.is_absolute() || !path.starts_with('-') && !path.contains(':');
        let path = if is_plain { path.into_owned() } else { format!("./{path}") };
        if self.purpose == Purpose::Encoding
            && self.options.copy_from.is_none()
            && needs_ffmpeg(&self.path)
        {
            let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
            words.splice(end..end, ["--copy-from".to_owned(), path.clone()]);
        }
        let (path, words) = (shell_words::quote(&path), shell_words::join(words));
        format!("ffmpeg -v error -i {path} {OPTIONS} | vsip {words}")
    }
}

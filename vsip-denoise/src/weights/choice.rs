//! What the names of the published files mean, and which suits a job.

use std::fmt;
use std::path::{Path, PathBuf};

use vsip::Result;

use crate::{Inputs, Weights};

/// How bright the colours of an image can be. Either way they are linear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Range {
    /// Without limit.
    Hdr,
    /// Up to 1.
    Ldr,
}

impl Range {
    /// What a file of weights is for, if its name says.
    pub(super) fn named_by(path: &Path) -> Result<Option<Self>> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let words: Vec<&str> = stem.split(|letter: char| !letter.is_alphanumeric()).collect();
        if let ["rtlightmap", ..] | ["rt", "alb" | "nrm", ..] = words[..] {
            fail!(
                InvalidArgument,
                "it is for light maps, albedo or normals alone: use an rt_hdr or rt_ldr file"
            );
        }
        Ok([Self::Hdr, Self::Ldr].into_iter().find(|range| words.contains(&range.word())))
    }

    pub(super) fn word(self) -> &'static str {
        ["hdr", "ldr"][self as usize]
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.word().to_ascii_uppercase())
    }
}

/// Which size of network to prefer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quality {
    /// The small one.
    Fast,
    /// The base one.
    Balanced,
    /// The large one, which is published only for HDR with a clean albedo and normal.
    High,
}

/// A job, for which to find weights.
///
/// ```
/// use vsip_denoise::{Choice, Inputs, Range};
/// # let folder = tempfile::tempdir()?;
/// # std::fs::write(folder.path().join("rt_hdr_alb.tza"), "")?;
/// let path = Choice::new(Inputs::ColorAlbedo, Range::Hdr).find(&folder)?;
/// assert!(path.ends_with("rt_hdr_alb.tza"));
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The images that there are.
    pub inputs: Inputs,
    /// How bright the colours can be.
    pub range: Range,
    /// High by default.
    pub quality: Quality,
    /// Whether the albedo and the normals are free of noise, so that the network may trust them. Not by default.
    pub has_clean_guides: bool,
}

impl Choice {
    /// With the defaults for the rest.
    pub fn new(inputs: Inputs, range: Range) -> Self {
        Self { inputs, range, quality: Quality::High, has_clean_guides: false }
    }

    /// The best file in a folder. Failing the size that is asked for it takes another, and failing a network for
    /// clean guides, one for noisy guides.
    pub fn find(&self, folder: impl AsRef<Path>) -> Result<PathBuf> {
        let guides: &[&str] = match self.inputs {
            Inputs::Color => &[""],
            Inputs::ColorAlbedo => &["_alb"],
            Inputs::ColorAlbedoNormal if self.has_clean_guides => &["_calb_cnrm", "_alb_nrm"],
            Inputs::ColorAlbedoNormal => &["_alb_nrm"],
        };
        let sizes = match self.quality {
            Quality::Fast => ["_small", "", "_large"],
            Quality::Balanced => ["", "_large", "_small"],
            Quality::High => ["_large", "", "_small"],
        };
        let (folder, Self { inputs, range, .. }) = (folder.as_ref(), self);
        let name = |guides: &str, size: &str| format!("rt_{}{guides}{size}.tza", range.word());
        let paths =
            guides.iter().flat_map(|guides| sizes.map(|size| folder.join(name(guides, size))));
        match paths.into_iter().find(|path| path.is_file()) {
            Some(path) => Ok(path),
            None => fail!(
                InvalidArgument,
                "{}: it has no {}, the weights for {range} {inputs}. {}",
                folder.display(),
                name(guides[0], ""),
                Weights::SOURCE
            ),
        }
    }
}

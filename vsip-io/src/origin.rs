//! Where the facts about a recording came from.

use std::fmt;
use std::path::PathBuf;

/// Where a fact came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// The file's header.
    Header,
    /// The chunk of a WAV file with this name.
    Chunk(&'static str),
    /// SigMF metadata.
    Metadata,
    /// The variable of a .npz or .mat file with this name.
    Variable(String),
    /// The file's extension.
    Extension,
    /// The file's name, by this recorder's convention.
    Name(&'static str),
    /// This text file beside it.
    Sidecar(PathBuf),
    /// The caller's [`Options`](crate::Options).
    Options,
}

/// The origin of each fact. That of a fact which is unknown means nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origins {
    /// The format, and the type of a sample.
    pub format: Origin,
    /// Whether samples are real or complex.
    pub iq: Origin,
    /// The sample rate.
    pub sample_rate: Origin,
    /// The centre frequency.
    pub centre_frequency: Origin,
}

impl Origins {
    pub(crate) fn all(origin: Origin) -> Self {
        Self {
            format: origin.clone(),
            iq: origin.clone(),
            sample_rate: origin.clone(),
            centre_frequency: origin,
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Header => f.write_str("the header"),
            Self::Chunk(name) => write!(f, "the {name} chunk"),
            Self::Metadata => f.write_str("the SigMF metadata"),
            Self::Variable(name) => write!(f, "the variable {name}"),
            Self::Extension => f.write_str("the name's extension"),
            Self::Name(recorder) => write!(f, "the file's name ({recorder})"),
            Self::Sidecar(path) => write!(f, "{}", path.display()),
            Self::Options => f.write_str("the options"),
        }
    }
}

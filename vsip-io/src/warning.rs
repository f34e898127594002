//! Faults that do not stop a file from being read.

use std::fmt;

use crate::Origin;

/// Something amiss in a file that could still be read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// The file ends before its header says.
    CutShort {
        /// The frames that the header claims.
        claimed: usize,
        /// The frames that are there.
        found: usize,
    },
    /// The last frame is not whole, and is left out.
    PartialFrame {
        /// How much of it is there.
        bytes: usize,
    },
    /// The samples go on past the length in the header, as when a recorder has crashed. All of them are read.
    StaleLength {
        /// The frames that the header claims.
        claimed: usize,
    },
    /// The file goes on past the length in its header, with something other than samples.
    Uncounted {
        /// How much is left out.
        bytes: u64,
    },
    /// A WAV file has 24-bit samples in the low end of 32 bits, against the standard. They are moved up.
    LowJustified,
    /// A variable or a text file has what may be the rate or the centre, but is too unclear to be used.
    Unclear {
        /// Where it is.
        origin: Origin,
        /// The name and the value.
        text: String,
    },
    /// A SigMF datatype names no byte order, and is taken as little-endian.
    NoByteOrder,
    /// The centre frequency holds only for a start. [`Info::retunings`](crate::Info::retunings) has the others.
    Retuned {
        /// The first frame at another frequency.
        frame: usize,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CutShort { claimed, found } => {
                write!(f, "it is cut short: it holds {found} of the {claimed} frames in its header")
            }
            Self::PartialFrame { bytes } => {
                write!(f, "it is cut short {bytes} byte(s) into its last frame, which is left out")
            }
            Self::StaleLength { claimed } => {
                write!(
                    f,
                    "its header counts only {claimed} frame(s), and what follows them is read as samples too"
                )
            }
            Self::Uncounted { bytes } => {
                write!(f, "{bytes} byte(s) past the length in its header are left out")
            }
            Self::Retuned { frame } => {
                write!(
                    f,
                    "the receiver is retuned, first at sample {frame}, so it has more than one centre frequency"
                )
            }
            Self::Unclear { origin, text } => {
                write!(
                    f,
                    "{text:?}, from {origin}, is not clearly a number of hertz, and is not used"
                )
            }
            Self::LowJustified => f.write_str("its samples are read from the low 24 bits of 32"),
            Self::NoByteOrder => {
                f.write_str("its core:datatype has no _le or _be, and is read as little-endian")
            }
        }
    }
}

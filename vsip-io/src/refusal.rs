//! Says why a file cannot be read, and no more than its bytes and its name show.

use std::path::Path;

use vsip::{Error, ErrorKind};

use crate::extension;

const TO_WAV: &str = "convert it to WAV";

/// Where a format's signature lies, the signature, what it shows, and what to do.
const SIGNATURES: &[(usize, &[u8], &str, &str)] = &[
    (0, b"YUV4MPEG2", "a y4m clip", "name a recording of samples"),
    (0, b"\x89PNG", "a PNG image", "name a recording of samples"),
    (0, b"OggS", "an Ogg file", TO_WAV),
    (0, b"caff", "a CAF file", TO_WAV),
    (8, b"AIFF", "an AIFF file", TO_WAV),
    (8, b"AIFC", "an AIFF file", TO_WAV),
    (4, b"ftyp", "an MP4 or QuickTime file", "convert its sound to WAV"),
    (0, b"\x1A\x45\xDF\xA3", "a Matroska or WebM file", "convert its sound to WAV"),
    (0, b"\x89HDF", "an HDF5 file", "save its samples as .npy"),
    (0, b"# Created by Octave", "in Octave's text format", "save it with -v7"),
    (0, b"\x1F\x8B\x08", "compressed with gzip", "unpack it"),
    (0, b"\xFD7zXZ\0", "compressed with xz", "unpack it"),
    (0, b"\x28\xB5\x2F\xFD", "compressed with Zstandard", "unpack it"),
    (4, b"1AY&SY", "compressed with bzip2", "unpack it"),
];

/// For a file that begins with `start`, and is in none of the formats that are read.
pub(crate) fn explain(start: &[u8], path: Option<&Path>) -> Error {
    let has = |at: usize, bytes| start.get(at..).is_some_and(|rest| rest.starts_with(bytes));
    let signature = SIGNATURES.iter().find(|(at, bytes, ..)| has(*at, *bytes));
    let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let promised = match path.map(extension).unwrap_or_default().as_str() {
        "npy" => "a .npy file does",
        "npz" => "a .npz file does",
        "wav" => "a WAV file does",
        "w64" => "a Wave64 file does",
        "flac" => "a FLAC file does",
        "sigmf" => "a SigMF archive does",
        "sdriq" => "a .sdriq file does, with a header of 32 bytes whose checksum is right",
        "mat" => "a MAT-file of version 5 to 7 does: if it is version 4, save it with -v7",
        _ => "",
    };
    let message = match signature {
        Some((.., what, advice)) => format!("it is {what}, which is not supported here: {advice}"),
        None if start.is_empty() => "it is empty".to_owned(),
        None if !promised.is_empty() => format!("it does not start as {promised}"),
        None if start.contains(&b'\n') && start.iter().all(is_text) => {
            "it starts with lines of text, and samples are not read from text".to_owned()
        }
        None => "neither its first bytes nor its name say what it is: if it is raw samples, give their format"
            .to_owned(),
    };
    Error::new(ErrorKind::Io, message)
}

//! Tells damage from the errors that ffmpeg logs for files that play well. It succeeds in either case.

/// About metadata, a cut at an open GOP, or an output that is thrown away.
const HARMLESS: [&str; 9] = [
    "SEI",
    "APP fields",
    "chapter track",
    "mmco: unref short failure",
    "co located POCs unavailable",
    "number of reference frames",
    "Skipping NAL unit",
    "non monotonically increasing dts",
    "null: ",
];

/// About frames whose headers or references came before the file's start.
const OF_A_LATE_START: [&str; 10] = [
    "non-existing",
    "PPS id out of range",
    "decode_slice_header",
    "no frame!",
    "non-intra slice in an IDR",
    "reference picture",
    "Could not find ref",
    "no keyframe",
    "Invalid frame dimensions",
    "Error constructing the frame RPS",
];

pub fn is_damage(error: &str) -> bool {
    !HARMLESS.iter().any(|words| error.contains(words))
}

/// Whether an error before the first frame says only that the file was cut from a longer one.
pub fn is_late_start(error: &str) -> bool {
    OF_A_LATE_START.iter().any(|words| error.contains(words))
}

//! The display matrix, by which a player turns or mirrors the frames.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};

use super::probe::{Probe, text};

/// The 3 x 3 matrix of ISO/IEC 14496-12, by rows. Its top left is in 16.16 fixed point.
#[derive(Clone, Copy)]
pub struct Rotation([i32; 9]);

impl Rotation {
    /// The video's, unless it changes nothing.
    pub fn of(probe: &Probe) -> Option<Self> {
        let data = probe.side_data("display matrix").or(probe.side_data("displaymatrix"))?;
        let words = text(&data["displaymatrix"]).split_ascii_whitespace();
        let numbers: Vec<i32> = words.filter_map(|word| word.parse().ok()).collect();
        let rotation = Self(numbers.try_into().ok()?);
        (rotation.degrees() != 0 || rotation.is_mirrored()).then_some(rotation)
    }

    pub fn swaps_sides(self) -> bool {
        self.degrees() % 180 == 90
    }

    /// Clockwise.
    fn degrees(self) -> i32 {
        let angle = f64::from(self.0[1]).atan2(self.0[0].into());
        (angle.to_degrees().round() as i32).rem_euclid(360)
    }

    fn is_mirrored(self) -> bool {
        let [a, b, _, c, d, ..] = self.0.map(i64::from);
        a * d < b * c
    }

    /// Puts it in the header of an MP4's video track, after so many others. ffmpeg's own ways to do so differ
    /// between versions, and 5.1 has none for a stream that it encodes.
    pub fn write(self, path: &Path, earlier_videos: usize) -> Result<()> {
        let mut file = File::options().read(true).write(true).open(path)?;
        let whole = 0..file.metadata()?.len();
        let mut headers = Vec::new();
        for track in boxes(&mut file, whole, &[b"moov", b"trak"])? {
            if !boxes(&mut file, track.clone(), &[b"mdia", b"minf", b"vmhd"])?.is_empty() {
                headers.extend(boxes(&mut file, track, &[b"tkhd"])?);
            }
        }
        let header = headers.get(earlier_videos).context("it has no video track to turn")?;
        // Only the width and the height follow the matrix.
        file.seek(SeekFrom::Start(header.end - 8 - size_of::<Self>() as u64))?;
        Ok(file.write_all(self.0.map(i32::to_be_bytes).as_flattened())?)
    }
}

impl fmt::Display for Rotation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mirrored = if self.is_mirrored() { ", mirrored" } else { "" };
        write!(f, "{}° clockwise{mirrored}", self.degrees())
    }
}

/// Where the contents are of the boxes in `within` to which these nested names lead.
fn boxes(file: &mut File, within: Range<u64>, names: &[&[u8; 4]]) -> io::Result<Vec<Range<u64>>> {
    let Some((wanted, inner)) = names.split_first() else { return Ok(vec![within]) };
    let (mut found, mut start) = (Vec::new(), within.start);
    while start + 8 <= within.end {
        let (mut short, mut name, mut long) = ([0; 4], [0; 4], [0; 8]);
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut short).and_then(|()| file.read_exact(&mut name))?;
        let len = match u32::from_be_bytes(short) {
            0 => within.end - start,
            1 => file.read_exact(&mut long).map(|()| u64::from_be_bytes(long))?,
            len => len.into(),
        };
        let contents = file.stream_position()?..start + len.clamp(8, within.end - start);
        start = contents.end;
        if name == **wanted {
            found.extend(boxes(file, contents, inner)?);
        }
    }
    Ok(found)
}

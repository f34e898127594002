//! Checks that partitions fit a picture, and sorts them by macroblock.

use std::fmt;

use bytemuck::Zeroable;
use vsip::Result;

use super::packed::{Entry, Macroblock, Packed, WeightTable};
use super::partition::{ALL_BLOCKS, first_block};
use super::{MACROBLOCK, MOST_REFERENCES, Partition, check_format};
use crate::Format;

/// Whether some of a picture may have no motion, as intra blocks have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gaps {
    /// Each sample needs a vector.
    Refused,
    /// Where there is no partition, or one with no reference, the picture shows a background.
    Allowed,
}

/// The partitions of one picture, known to cover no sample twice. It is on the host, and takes 16 bytes for
/// each partition and each macroblock.
#[derive(Clone)]
pub struct MotionField {
    size: (usize, usize),
    macroblocks: Vec<Macroblock>,
    entries: Vec<Entry>,
    has_gaps: bool,
    /// For each reference, the first partition that uses it and its number.
    first_users: [Option<(usize, Partition)>; MOST_REFERENCES],
}

impl MotionField {
    /// Checks that `partitions`, in any order, cover the picture. The error for a gap, an overlap, a misplaced
    /// partition or a bad reference gives the partition's index, size and place.
    pub fn new(format: Format, partitions: &[Partition]) -> Result<Self> {
        Self::with_names(format, partitions, Gaps::Refused, |index| format!("partition {index}"))
    }

    /// [`new`](Self::new), for a picture that [may have gaps](Gaps::Allowed), and so needs
    /// [`predict_over`](super::Predictor::predict_over).
    pub fn with_gaps(format: Format, partitions: &[Partition]) -> Result<Self> {
        Self::with_names(format, partitions, Gaps::Allowed, |index| format!("partition {index}"))
    }

    /// [`new`](Self::new), with another name for the partition at an index.
    pub(super) fn with_names(
        format: Format,
        partitions: &[Partition],
        gaps: Gaps,
        name: impl Fn(usize) -> String,
    ) -> Result<Self> {
        check_format(format)?;
        let describe = |index: usize| format!("{} ({})", name(index), partitions[index]);
        let (counts, uncovered) = count_partitions(format, partitions, &describe)?;
        let has_gaps = uncovered.iter().any(|&blocks| blocks != 0);
        if has_gaps && gaps == Gaps::Refused {
            fail!(InvalidArgument, "{}", describe_gap(format, partitions, &uncovered, &describe));
        }

        let start = |next: &mut u32, (count, blocks): (u32, u64)| {
            let first = std::mem::replace(next, *next + count);
            let gaps = (0..16).map(|place| u16::from(blocks >> (4 * place) & 1 != 0) << place);
            let gaps = if blocks == 0 { 0 } else { gaps.sum() };
            Some(Macroblock { first, gaps, ..Macroblock::zeroed() })
        };
        let mut macroblocks: Vec<Macroblock> =
            counts.into_iter().zip(uncovered).scan(0, start).collect();
        let moving = || partitions.iter().enumerate().filter(|(_, it)| it.motion != [None; 2]);
        let mut entries = vec![Entry::zeroed(); moving().count()];
        for (_, partition) in moving() {
            let Macroblock { first, count, owners, .. } =
                &mut macroblocks[partition.macroblock(format)];
            entries[*first as usize + usize::from(*count)] = Entry::new(partition);
            let owned = partition.blocks() * u64::from(*count);
            *owners = [owners[0] | owned as u32, owners[1] | (owned >> 32) as u32];
            *count += 1;
        }
        let mut first_users = [None; MOST_REFERENCES];
        for (index, partition) in moving() {
            for motion in partition.motion.iter().flatten() {
                first_users[motion.reference].get_or_insert((index, *partition));
            }
        }
        Ok(Self {
            size: (format.width, format.height),
            macroblocks,
            entries,
            has_gaps,
            first_users,
        })
    }

    /// Fails unless it is for pictures of `format`, and uses only the references that `is_set`.
    pub(super) fn check_for(&self, format: Format, is_set: &[bool]) -> Result<()> {
        let (width, height) = self.size;
        if self.size != (format.width, format.height) {
            fail!(Shape, "a motion field of {width} x {height} does not fit frames of {format}");
        }
        for (reference, user) in self.first_users.iter().enumerate() {
            if let Some((index, partition)) = user
                && is_set.get(reference) != Some(&true)
            {
                fail!(
                    InvalidArgument,
                    "partition {index} ({partition}) uses reference {reference}, which has not been set"
                );
            }
        }
        Ok(())
    }

    pub(super) fn has_gaps(&self) -> bool {
        self.has_gaps
    }

    pub(super) fn packed<'a>(&'a self, table: &'a WeightTable) -> Packed<'a> {
        Packed { table, macroblocks: &self.macroblocks, entries: &self.entries }
    }
}

pub(super) fn macroblock_count(format: Format) -> usize {
    (format.width / MACROBLOCK) * (format.height / MACROBLOCK)
}

/// For each macroblock, its number of partitions with motion and its blocks with none, if no two overlap.
fn count_partitions(
    format: Format,
    partitions: &[Partition],
    describe: &dyn Fn(usize) -> String,
) -> Result<(Vec<u32>, Vec<u64>)> {
    let mut taken = vec![0_u64; macroblock_count(format)];
    let (mut counts, mut uncovered) = (vec![0; taken.len()], vec![ALL_BLOCKS; taken.len()]);
    for (index, partition) in partitions.iter().enumerate() {
        if let Some(fault) = partition.fault(format) {
            fail!(InvalidArgument, "{} {fault}", describe(index));
        }
        let (macroblock, blocks) = (partition.macroblock(format), partition.blocks());
        if taken[macroblock] & blocks != 0 {
            let overlaps = |other: &Partition| {
                other.macroblock(format) == macroblock && other.blocks() & blocks != 0
            };
            let other = partitions.iter().position(overlaps).expect("one covered those blocks");
            fail!(InvalidArgument, "{} overlaps {}", describe(index), describe(other));
        }
        taken[macroblock] |= blocks;
        if partition.motion != [None; 2] {
            uncovered[macroblock] &= !blocks;
            counts[macroblock] += 1;
        }
    }
    Ok((counts, uncovered))
}

fn describe_gap(
    format: Format,
    partitions: &[Partition],
    uncovered: &[u64],
    describe: &dyn Fn(usize) -> String,
) -> String {
    if let Some(index) = partitions.iter().position(|partition| partition.motion == [None; 2]) {
        return format!("{} has no reference", describe(index));
    }
    let macroblock = uncovered.iter().position(|&blocks| blocks != 0).expect("there is a gap");
    let (x, y) = first_block(uncovered[macroblock], macroblock, format);
    let distance = |&index: &usize| {
        let partition = &partitions[index];
        let apart = partition.macroblock(format).abs_diff(macroblock);
        (apart, partition.x.abs_diff(x) + partition.y.abs_diff(y))
    };
    match (0..partitions.len()).min_by_key(distance).map(describe) {
        Some(nearest) => format!("there is a gap at ({x}, {y}), next to {nearest}"),
        None => "a motion field needs partitions, and there are none".to_owned(),
    }
}

impl fmt::Debug for MotionField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MotionField")
            .field("size", &self.size)
            .field("partitions", &self.entries.len())
            .finish_non_exhaustive()
    }
}

//! The table of partitions, or of a block search's matches.

use std::io::Read;

use vsip::Result;
use vsip_io::support::check_room;

use super::rows::{Row, for_each_row};
use super::{MAX_PICTURES, too_large, within};
use crate::Format;
use crate::h264::field::macroblock_count;
use crate::h264::{
    BLOCK, BlockMatch, Gaps, MOST_REFERENCES, MatchField, Motion, MotionField, Partition,
    check_format, check_reference_count,
};

const PARTITION_COLUMNS: &[&str] =
    &["frame", "x", "y", "w", "h", "ref0", "mvx0", "mvy0", "ref1", "mvx1", "mvy1"];
const MATCH_COLUMNS: &[&str] = &["frame", "x", "y", "w", "h", "dx", "dy"];
const UNUSED: i32 = -1;

/// The reference in each slot of a predictor.
pub(super) type Slots = [Option<u32>; MOST_REFERENCES];

/// A row in few bytes, as all are held at once.
#[derive(Debug)]
struct Record {
    frame: u32,
    row: u32,
    /// x, y, w and h.
    rectangle: [u16; 4],
    references: [i32; 2],
    vectors: [[i16; 2]; 2],
}

/// The rows of a table of motion, of either kind.
///
/// - Partitions have the columns `frame,x,y,w,h,ref0,mvx0,mvy0,ref1,mvx1,mvy1`, where a `ref` of -1 or nothing is a
///   list that is not used. A [`Compensator`](super::Compensator) makes their pictures.
/// - Matches have the columns `frame,x,y,w,h,dx,dy`, as `vsip motion` writes them.
#[derive(Debug)]
pub struct MotionTable {
    /// By frame, and then by row.
    records: Vec<Record>,
    has_matches: bool,
}

/// The motion of each picture, from a table of partitions that cover them all.
///
/// Frames count from 0, with none left out. A `ref` is a slot below `references`.
pub fn read_motion(
    input: impl Read,
    format: Format,
    references: usize,
) -> Result<Vec<MotionField>> {
    check_format(format)?;
    check_reference_count(references)?;
    let table = MotionTable::read_as(input, &[PARTITION_COLUMNS])?;
    table.check(format, references, Gaps::Refused)?;
    // A field has two allocations, and 16 bytes for each macroblock and each row.
    let room = table.pictures() * (size_of::<MotionField>() + 64 + 16 * macroblock_count(format));
    check_room(room + 16 * table.records.len(), "the table")?;
    (0..table.pictures()).map(|picture| table.partitions(format, picture, Gaps::Refused)).collect()
}

impl MotionTable {
    /// Reads the rows. Whether they fit a clip is checked later.
    pub fn read(input: impl Read) -> Result<Self> {
        Self::read_as(input, &[PARTITION_COLUMNS, MATCH_COLUMNS])
    }

    fn read_as(input: impl Read, headers: &[&'static [&'static str]]) -> Result<Self> {
        let mut records = Vec::new();
        let header = for_each_row(input, headers, |row| {
            let record = Record::new(row)?;
            records.try_reserve(1).map_err(too_large)?;
            records.push(record);
            Ok(())
        })?;
        records.sort_unstable_by_key(|record| (record.frame, record.row));
        Ok(Self { records, has_matches: header == MATCH_COLUMNS })
    }

    /// Whether its rows are matches in the frame before, and not partitions.
    pub fn has_matches(&self) -> bool {
        self.has_matches
    }

    /// One more than its last frame.
    pub fn pictures(&self) -> usize {
        self.records.last().map_or(0, |record| record.frame as usize + 1)
    }

    /// Fails, and names the row, unless it fits frames of `format`, with so many `references` for partitions. Matches
    /// have no rows for frame 0, which is no gap.
    pub fn check(&self, format: Format, references: usize, gaps: Gaps) -> Result<()> {
        if self.records.is_empty() && gaps == Gaps::Refused && !self.has_matches {
            fail!(InvalidArgument, "it has no rows below its header");
        }
        for record in &self.records {
            let is_beyond = |&it: &i32| !(UNUSED.into()..references as i64).contains(&it.into());
            if let Some(list) = record.references.iter().position(is_beyond) {
                let (row, last, found) =
                    (record.row, references as i64 - 1, record.references[list]);
                fail!(
                    InvalidArgument,
                    "row {row}: ref{list} must be from -1 to {last}, not {found}"
                );
            }
        }
        let pictures = self.records.chunk_by(|one, next| one.frame == next.frame);
        for (expected, records) in (u32::from(self.has_matches)..).zip(pictures) {
            let Record { frame, row, .. } = records[0];
            if frame != expected && gaps == Gaps::Refused {
                fail!(
                    InvalidArgument,
                    "row {row} is of frame {frame}, but frame {expected} has no rows"
                );
            }
            if !self.has_matches {
                self.partitions(format, frame as usize, gaps)?;
            } else if let Err(gap) = self.matches(format, frame as usize)?.refuse_gaps()
                && gaps == Gaps::Refused
            {
                return Err(within(format_args!("frame {frame}"), &gap));
            }
        }
        Ok(())
    }

    /// The matches of a picture, which may have none.
    pub fn matches(&self, format: Format, picture: usize) -> Result<MatchField> {
        if !self.has_matches {
            fail!(InvalidArgument, "the table has partitions, not matches");
        }
        let records = self.records_of(picture);
        check_room(records.len() * size_of::<BlockMatch>(), "the table")?;
        let matches: Vec<BlockMatch> = records.iter().map(Record::block_match).collect();
        MatchField::with_names(format, &matches, |index| format!("row {}", records[index].row))
            .map_err(|error| within(format_args!("frame {picture}"), &error))
    }

    /// The partitions of a picture, with its references in their [slots](Self::slots).
    pub(super) fn partitions(
        &self,
        format: Format,
        picture: usize,
        gaps: Gaps,
    ) -> Result<MotionField> {
        let (records, slots) = (self.records_of(picture), self.slots(picture)?);
        // One more partition than there are blocks is enough to find an overlap.
        let records =
            &records[..records.len().min(format.width * format.height / BLOCK.pow(2) + 1)];
        check_room(
            (records.len() + macroblock_count(format)) * 2 * size_of::<Partition>(),
            "the table",
        )?;
        let partitions: Vec<Partition> =
            records.iter().map(|record| record.partition(&slots)).collect();
        MotionField::with_names(format, &partitions, gaps, |index| {
            format!("row {}", records[index].row)
        })
        .map_err(|error| within(format_args!("frame {picture}"), &error))
    }

    /// A reference takes the first free slot from its number modulo 16, so it seldom moves between pictures.
    pub(super) fn slots(&self, picture: usize) -> Result<Slots> {
        let mut slots = Slots::default();
        for record in self.records_of(picture) {
            for reference in record.references.into_iter().filter_map(|it| u32::try_from(it).ok()) {
                let mut order =
                    (reference as usize..).take(MOST_REFERENCES).map(|it| it % MOST_REFERENCES);
                let Some(slot) = order.find(|&slot| slots[slot].is_none_or(|it| it == reference))
                else {
                    fail!(
                        InvalidArgument,
                        "row {}: frame {picture} has more than {MOST_REFERENCES} references, the most that H.264 allows",
                        record.row
                    );
                };
                slots[slot] = Some(reference);
            }
        }
        Ok(slots)
    }

    fn records_of(&self, picture: usize) -> &[Record] {
        let start =
            |picture| self.records.partition_point(|record| (record.frame as usize) < picture);
        &self.records[start(picture)..start(picture.saturating_add(1))]
    }
}

impl Record {
    fn new(row: &Row<'_>) -> Result<Self> {
        let is_match = row.names == MATCH_COLUMNS;
        let frame = row.get(0, i64::from(is_match)..=MAX_PICTURES - 1)?;
        let side = |column| row.get(column, 0..=Format::LARGEST_SIDE as i64);
        let component = |column| row.get(column, i16::MIN.into()..=i16::MAX.into());
        let rectangle = [side(1)?, side(2)?, side(3)?, side(4)?];
        let (mut references, mut vectors) = ([UNUSED; 2], [[0; 2]; 2]);
        if is_match {
            vectors[0] = [component(5)?, component(6)?];
        }
        for (list, column) in [5, 8].into_iter().enumerate().filter(|_| !is_match) {
            // A vector with no reference is more likely a slip than a list that is not used.
            let has_vector =
                [1, 2].iter().any(|step| component(column + step).is_ok_and(|v| v != 0));
            if !row.is_empty(column) || has_vector {
                references[list] = row.get(column, i32::MIN.into()..=i32::MAX.into())?;
            }
            if references[list] != UNUSED {
                vectors[list] = [component(column + 1)?, component(column + 2)?];
            }
        }
        Ok(Self { frame, row: row.number, rectangle, references, vectors })
    }

    fn partition(&self, slots: &Slots) -> Partition {
        let [x, y, width, height] = self.rectangle.map(usize::from);
        let motion = [0, 1].map(|list| {
            let ([x, y], wanted) = (self.vectors[list], self.references[list].try_into().ok()?);
            Some(Motion { reference: slots.iter().position(|&held| held == Some(wanted))?, x, y })
        });
        Partition { x, y, width, height, motion }
    }

    fn block_match(&self) -> BlockMatch {
        let ([x, y, width, height], [dx, dy]) = (self.rectangle.map(usize::from), self.vectors[0]);
        BlockMatch { x, y, width, height, dx, dy }
    }
}

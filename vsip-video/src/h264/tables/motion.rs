//! The table of partitions.

use std::io::Read;

use vsip::Result;
use vsip_io::support::check_room;

use super::rows::{Row, for_each_row};
use super::{MOST_PICTURES, too_large, within};
use crate::Format;
use crate::h264::field::macroblock_count;
use crate::h264::{BLOCK, Motion, MotionField, Partition, check_format, check_reference_count};

const COLUMNS: [&str; 11] =
    ["frame", "x", "y", "w", "h", "ref0", "mvx0", "mvy0", "ref1", "mvx1", "mvy1"];
const UNUSED: i8 = -1;
/// A field, and the overhead of its two allocations.
const ROOM_PER_PICTURE: usize = size_of::<MotionField>() + 64;
/// Its entry, and at most one macroblock.
const ROOM_PER_ROW: usize = 32;

/// A row in few bytes, as all are held at once.
struct Record {
    frame: u32,
    row: u32,
    /// x, y, w and h.
    rectangle: [u16; 4],
    references: [i8; 2],
    vectors: [[i16; 2]; 2],
}

/// The motion of each picture, from a table with a row for each partition.
///
/// Its columns are `frame,x,y,w,h,ref0,mvx0,mvy0,ref1,mvx1,mvy1`. Frames count from 0, with none left out.
/// A `ref` is below `references`, or else -1 or empty for a list that is not used.
pub fn read_motion(
    input: impl Read,
    format: Format,
    references: usize,
) -> Result<Vec<MotionField>> {
    check_format(format)?;
    check_reference_count(references)?;
    let mut records = Vec::new();
    for_each_row(input, COLUMNS, |row| {
        let record = Record::new(row, references)?;
        records.try_reserve(1).map_err(too_large)?;
        records.push(record);
        Ok(())
    })?;
    if records.is_empty() {
        fail!(InvalidArgument, "it has no rows below its header");
    }
    records.sort_unstable_by_key(|record| (record.frame, record.row));

    let pictures = || records.chunk_by(|one, next| one.frame == next.frame);
    // One more partition than there are blocks is enough to find an overlap.
    let most = format.width * format.height / (BLOCK * BLOCK) + 1;
    let longest = pictures().map(<[_]>::len).max().unwrap_or(0).min(most);
    let room = pictures().count() * ROOM_PER_PICTURE
        + (records.len() + macroblock_count(format)) * ROOM_PER_ROW
        + longest * size_of::<Partition>();
    check_room(room, "the table")?;

    let field = |expected: u32, records: &[Record]| {
        let Record { frame, row, .. } = records[0];
        if frame != expected {
            fail!(
                InvalidArgument,
                "row {row} is of frame {frame}, but frame {expected} has no rows"
            );
        }
        let partitions: Vec<Partition> = records.iter().take(most).map(Record::partition).collect();
        let name = |index: usize| format!("row {}", records[index].row);
        MotionField::with_names(format, &partitions, name)
            .map_err(|error| within(format_args!("frame {frame}"), &error))
    };
    let mut fields = Vec::with_capacity(pictures().count());
    for (number, records) in (0..).zip(pictures()) {
        fields.push(field(number, records)?);
    }
    Ok(fields)
}

impl Record {
    fn new(row: &Row<'_, { COLUMNS.len() }>, reference_count: usize) -> Result<Self> {
        let frame = row.get(0, 0..=MOST_PICTURES - 1)?;
        let side = |column| row.get(column, 0..=Format::LARGEST_SIDE as i64);
        let rectangle = [side(1)?, side(2)?, side(3)?, side(4)?];
        let (mut references, mut vectors) = ([UNUSED; 2], [[0; 2]; 2]);
        for (list, column) in [5, 8].into_iter().enumerate() {
            let component = |column| row.get(column, i16::MIN.into()..=i16::MAX.into());
            // A vector with no reference is more likely a slip than a list that is not used.
            let has_vector =
                [1, 2].iter().any(|step| component(column + step).is_ok_and(|v| v != 0));
            if !row.is_empty(column) || has_vector {
                references[list] = row.get(column, UNUSED.into()..=reference_count as i64 - 1)?;
            }
            if references[list] != UNUSED {
                vectors[list] = [component(column + 1)?, component(column + 2)?];
            }
        }
        Ok(Self { frame, row: row.number, rectangle, references, vectors })
    }

    fn partition(&self) -> Partition {
        let [x, y, width, height] = self.rectangle.map(usize::from);
        let motion = [0, 1].map(|list| {
            let [x, y] = self.vectors[list];
            Some(Motion { reference: self.references[list].try_into().ok()?, x, y })
        });
        Partition { x, y, width, height, motion }
    }
}

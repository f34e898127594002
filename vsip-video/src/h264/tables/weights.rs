//! The table of explicit weights.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;

use vsip::Result;
use vsip_io::support::check_room;

use super::rows::for_each_row;
use super::too_large;
use crate::h264::{Plane, Weights, check_reference_count};

const COLUMNS: &[&str] = &["frame", "list", "ref", "plane", "log2_denom", "weight", "offset"];

/// The weights of those among so many `pictures` that have any, by the picture's number.
///
/// The table's columns are `frame,list,ref,plane,log2_denom,weight,offset`, where planes 0, 1 and 2 are Y, Cb
/// and Cr. What has no row is not weighted. A picture has one `log2_denom` for luma and one for chroma.
pub fn read_weights(
    input: impl Read,
    pictures: usize,
    references: usize,
) -> Result<BTreeMap<usize, Weights>> {
    check_reference_count(references)?;
    read_into_slots(input, pictures, references, |_, reference| Some(reference))
}

/// `slot` gives that of a picture's reference, if the picture uses it.
pub(super) fn read_into_slots(
    input: impl Read,
    pictures: usize,
    references: usize,
    slot: impl Fn(usize, usize) -> Option<usize>,
) -> Result<BTreeMap<usize, Weights>> {
    let (mut rows, mut denominators, mut settings) = (HashMap::new(), HashMap::new(), Vec::new());
    for_each_row(input, &[COLUMNS], |row| {
        let below = |column, count: usize| row.get::<usize>(column, 0..=count as i64 - 1);
        let (frame, list, reference) = (below(0, pictures)?, below(1, 2)?, below(2, references)?);
        let plane = [Plane::Y, Plane::Cb, Plane::Cr][below(3, 3)?];
        let log2: u32 = row.get(4, 0..=7)?;
        let (weight, offset) = (row.get(5, -128..=128)?, row.get(6, -128..=127)?);
        let room =
            rows.try_reserve(1).and(denominators.try_reserve(1)).and(settings.try_reserve(1));
        room.map_err(too_large)?;
        if let Some(earlier) = rows.insert((frame, list, reference, plane), row.number) {
            fail!(InvalidArgument, "it has the same frame, list, ref and plane as row {earlier}");
        }
        let is_chroma = plane != Plane::Y;
        let (shared, earlier) =
            *denominators.entry((frame, is_chroma)).or_insert((log2, row.number));
        if log2 != shared {
            fail!(
                InvalidArgument,
                "log2_denom is {log2}, but {shared} in row {earlier}: a picture has one for luma \
                 and one for chroma"
            );
        }
        settings
            .extend(slot(frame, reference).map(|slot| (frame, list, slot, plane, weight, offset)));
        Ok(())
    })?;

    // A map's nodes may be less than half full.
    check_room(denominators.len() * 3 * size_of::<Weights>(), "the table")?;
    let mut all = BTreeMap::new();
    for (frame, list, reference, plane, weight, offset) in settings {
        let log2 = |is_chroma| denominators.get(&(frame, is_chroma)).map_or(0, |&(log2, _)| log2);
        let weights = all.entry(frame).or_insert(Weights::new(log2(false), log2(true))?);
        weights.set(list, reference, plane, weight, offset)?;
    }
    Ok(all)
}

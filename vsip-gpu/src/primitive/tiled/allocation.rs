//! Lays out shared memory, so that things which are never needed at once share their room.

use std::ops::RangeInclusive;

/// Enough for any vector, and it starts each region in the first bank.
const ALIGNMENT: usize = 128;

/// Some bytes, and the times at which they are in use.
pub struct Region {
    pub bytes: usize,
    pub life: RangeInclusive<usize>,
}

/// The offset of each region, and the room that all take. The largest goes first, each at the lowest
/// offset that is free for its whole life.
pub fn allocate(regions: &[Region]) -> (Vec<usize>, usize) {
    let mut order: Vec<usize> = (0..regions.len()).collect();
    order.sort_by_key(|&number| std::cmp::Reverse(regions[number].bytes));
    let (mut offsets, mut total) = (vec![0; regions.len()], 0);
    for (placed, &number) in order.iter().enumerate() {
        let Region { bytes, life } = &regions[number];
        let overlaps = |&&other: &&usize| {
            let other = &regions[other].life;
            other.start() <= life.end() && life.start() <= other.end()
        };
        let extent = |&other: &usize| (offsets[other], offsets[other] + regions[other].bytes);
        let mut taken: Vec<_> = order[..placed].iter().filter(overlaps).map(extent).collect();
        taken.sort_unstable();
        let past = |offset: usize, (start, end): (usize, usize)| {
            if offset + bytes <= start {
                offset
            } else {
                offset.max(end.next_multiple_of(ALIGNMENT))
            }
        };
        offsets[number] = taken.into_iter().fold(0, past);
        total = total.max(offsets[number] + bytes);
    }
    (offsets, total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regions_share_room_only_if_their_lives_do_not_meet() {
        let regions = [(1000, 0..=2), (512, 2..=4), (900, 3..=5), (128, 1..=5), (100, 5..=6)];
        let regions = regions.map(|(bytes, life)| Region { bytes, life });
        assert_eq!(allocate(&regions), (vec![0, 1024, 0, 1536, 1024], 1664));
    }
}

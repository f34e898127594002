//! Finds the [`Segments`] of a merged kernel. From the last phase back, each must compute the rows
//! that the later ones reach.

use num_integer::Integer;

use super::BufferSource;
use super::footprint::{Fraction, Line, fraction};
use super::tiling::{Candidate, Member};
use crate::graph::ItemId;
use crate::kernel::{Segments, Window};
use crate::primitive::Tile;

/// Longer arrays are not cut, which keeps the products of their lengths within a [`Fraction`].
const MAX_LEN: usize = 1 << 40;

/// A [`Window`] in which a period is one row of the last phase.
#[derive(Clone, Copy, PartialEq)]
struct Reach {
    rate: Fraction,
    halo: [i128; 2],
}

impl Reach {
    /// `None` if the two drift apart.
    fn union(self, other: Self) -> Option<Self> {
        let halo = [self.halo[0].min(other.halo[0]), self.halo[1].max(other.halo[1])];
        (self.rate == other.rate).then_some(Self { halo, ..self })
    }
}

/// `None` unless each phase reads the locals in order, within a fixed distance.
pub(super) fn segments(candidate: &Candidate<'_>, tiles: usize) -> Option<Segments> {
    let Candidate { graph, members, passed, .. } = candidate;
    let mut stages = members.iter().flat_map(|member| member.phase().stages());
    if stages.any(|stage| stage.element_count() > MAX_LEN) {
        return None;
    }
    let rows: Vec<usize> =
        members.iter().map(|member| rows(member, tiles)).collect::<Option<_>>()?;
    let producer =
        |item: &ItemId| members.iter().position(|member| member.step.outputs.contains(item));
    let producers: Vec<usize> = passed.iter().map(producer).collect::<Option<_>>()?;

    let mut reaches: Vec<Option<Reach>> = vec![None; members.len()];
    for (number, member) in members.iter().enumerate().rev() {
        let rate = fraction(rows[number]) / fraction(rows[members.len() - 1]);
        let wanted = reaches[number].unwrap_or(Reach { rate, halo: [0; 2] });
        let mut reach =
            Reach { halo: [wanted.halo[0], wanted.halo[1].max(wanted.halo[0])], ..wanted };
        if candidate.has_effects(member) {
            // Each of its rows must run exactly once.
            let once = Reach { halo: [0; 2], ..reach };
            reach = reach.union(once).filter(|&reach| reach == once)?;
        }
        reaches[number] = Some(reach);

        for (&item, &producer) in passed.iter().zip(&producers) {
            let (source, len) = (BufferSource::Dense(item), graph.items[item].len());
            if producer == number {
                member.keeps_to_tiles(source, len, tiles * rows[number]).then_some(())?;
                continue;
            }
            let row_len = fraction(len) / fraction(tiles * rows[producer]);
            for used in member.footprints.iter().filter(|used| used.source == source) {
                let Line { slope, offsets } = used.line(tiles, len)?;
                let (step, ends) = match member.phase().tile() {
                    Some(Tile::Stretch(stretch)) if !used.is_in_epilogue => {
                        (stretch.step, stretch.reach)
                    }
                    _ => (used.shape.iter().product::<usize>() / (tiles * rows[number]), [0; 2]),
                };
                // The first flat index of the stage's window, and the last.
                let [first, last] = [0, 1].map(|side| {
                    let flat = reach.halo[side] * step as i128 + ends[side] as i128 - side as i128;
                    ((slope * flat + offsets[side]) / row_len).floor().to_integer()
                });
                let rate = reach.rate * fraction(step) * slope / row_len;
                let needed = Reach { rate, halo: [first, last + 1] };
                let known = reaches[producer].unwrap_or(needed);
                reaches[producer] = Some(known.union(needed).filter(is_moderate)?);
            }
        }
    }
    let reaches: Vec<Reach> = reaches.into_iter().flatten().collect();
    let windows = whole_periods(&reaches, &rows)?;
    let periods = |window: &Window| {
        (window.rows as isize - window.halo[1]).max(1).unsigned_abs().div_ceil(window.rate)
    };
    let periods = windows.iter().map(periods).max()?;
    // Otherwise some phase is idle in most segments, and its row numbers may overflow there.
    let is_busy = |window: &Window| {
        let halo = window.halo.map(isize::unsigned_abs);
        periods.saturating_mul(window.rate) + halo[0].max(halo[1]) <= 2 * window.rows
    };
    windows.iter().all(is_busy).then_some(Segments { periods, windows, producers })
}

fn is_moderate(Reach { rate, halo }: &Reach) -> bool {
    [*rate.numer(), *rate.denom(), halo[0], halo[1]]
        .iter()
        .all(|part| part.abs() <= MAX_LEN as i128)
}

/// Those in one of so many tiles.
fn rows(member: &Member, tiles: usize) -> Option<usize> {
    let all = match member.phase().tile() {
        None => member.phase().epilogue.element_count(),
        Some(Tile::Lines(split, _) | Tile::Fold(split)) => split.outer,
        Some(Tile::Stretch(stretch)) if stretch.channels == tiles => tiles * stretch.outputs,
        Some(Tile::Stretch(_) | Tile::Batch(_) | Tile::Private) => return None,
    };
    all.is_multiple_of(tiles).then_some(all / tiles)
}

/// With the shortest period that has whole rows of every phase.
fn whole_periods(reaches: &[Reach], rows: &[usize]) -> Option<Vec<Window>> {
    let longer = |period: i128, reach: &Reach| {
        Some(period.lcm(reach.rate.denom())).filter(|&period| period <= MAX_LEN as i128)
    };
    let period = reaches.iter().try_fold(1, longer)?;
    let window = |(reach, &rows): (&Reach, &usize)| {
        let rate = usize::try_from((reach.rate * period).to_integer()).ok()?;
        Some(Window { rows, rate, halo: reach.halo.map(|row| row as isize) })
    };
    reaches.iter().zip(rows).map(window).collect()
}

//! Finds the tiles of a steady picture that its own frame cannot give, and the frames that can.

use std::ops::Range;

use super::bars::Bars;
use super::overlay::Masks;
use super::similarity::{Grid, Point, Similarity};

/// The side of a tile, in luma samples.
pub const TILE: usize = 16;
/// The frames that a tile is blended from.
pub const LAYERS: usize = 4;
/// The distance from its edge within which a frame fades out.
pub const FEATHER: f64 = 4.0;
/// Half of the side of the square in which a fill is compared with the picture's own frame.
pub const PROBE_RADIUS: f64 = 12.5;

/// A frame that may show part of the picture.
#[derive(Clone, Copy, Debug)]
pub struct Source {
    /// Its number in the clip.
    pub frame: usize,
    /// How many frames away it is.
    pub distance: usize,
    /// From the picture's points to its own.
    pub map: Similarity,
}

/// What a steady picture is drawn from.
pub struct View<'a> {
    /// The picture's own frame, and then others, outwards in time.
    pub sources: Vec<Source>,
    pub bars: Bars,
    pub masks: Option<Masks<'a>>,
    /// The map without its correction, which overlays take.
    pub zoom: Similarity,
}

#[derive(Clone, Debug)]
pub struct Patch {
    /// The row and the column among the tiles.
    pub tile: (usize, usize),
    /// From one to [`LAYERS`] indices into the sources.
    pub sources: Vec<usize>,
    /// The middle of the nearest square of the picture that its own frame covers.
    pub probe: Point,
}

/// Where a tile is tested, as shares of its height and its width. The corners are enough for a frame's edge.
const POINTS: [[f64; 2]; 9] = [
    [0.0, 0.0],
    [0.0, 1.0],
    [1.0, 0.0],
    [1.0, 1.0],
    [0.0, 0.5],
    [0.5, 0.0],
    [0.5, 0.5],
    [0.5, 1.0],
    [1.0, 0.5],
];
/// A bit for each of those points.
type Points = u16;

/// The tiles that lie at the edge of the picture's own frame or beyond it, or that have an overlay or its ghost.
pub fn patches(luma: &Grid, view: &View<'_>) -> Vec<Patch> {
    let ((height, width), own) = (luma.shape, view.sources[0].map);
    let [rows, columns] = view.bars.spans(luma, (1, 1), luma.shape);
    let [down, across] = view.bars.with_bleed().spans(luma, (1, 1), luma.shape);
    let first = luma.point(down.start as f64, across.start as f64);
    let last = luma.point((down.end - 1) as f64, (across.end - 1) as f64);
    let (middle, limit) = ((first + last) / 2.0, (last - first) / 2.0);
    let depth = |point: Point| {
        (limit.re - (point - middle).re.abs()).min(limit.im - (point - middle).im.abs())
    };
    let point = |tile: (usize, usize), [down, across]: [f64; 2]| {
        let along = |tile: usize, len: usize, picture: &Range<usize>, share: f64| {
            let span = tile_span(tile, TILE, len);
            (span.start as f64 + share * (span.len() - 1) as f64)
                .clamp(picture.start as f64, (picture.end - 1) as f64)
        };
        luma.point(along(tile.0, height, &rows, down), along(tile.1, width, &columns, across))
    };
    let is_overlay = |point: Point| view.masks.as_ref().is_some_and(|masks| masks.covers(point));
    let is_hidden = |point: Point| view.masks.as_ref().is_some_and(|masks| masks.hides(point));

    let patch = |tile: (usize, usize), count: usize| {
        let points = POINTS.map(|shares| point(tile, shares));
        let bits = |holds: &dyn Fn(Point) -> bool| {
            (0..count).fold(0, |bits, k| bits | Points::from(holds(points[k])) << k)
        };
        let covered = |map: Similarity, margin: f64| {
            bits(&|point| depth(map.apply(point)) >= margin && !is_overlay(map.apply(point)))
        };
        let done = covered(own, FEATHER)
            | bits(&|point| is_hidden(view.zoom.apply(point)))
            | Points::MAX << count;
        let offset = own.apply(points[6]) - middle;
        let within = |offset: f64, limit: f64, pitch: f64| {
            offset.abs().min((limit - PROBE_RADIUS * pitch).max(0.0)).copysign(offset)
        };
        let probe = Point::new(
            within(offset.re, limit.re, luma.pitch.re),
            within(offset.im, limit.im, luma.pitch.im),
        );
        let sources = choose(done, view.sources.iter().map(|source| covered(source.map, 0.0)));
        Patch { tile, sources, probe: own.inverse().apply(middle + probe) }
    };

    let tiles = |span: &Range<usize>| span.start / TILE..span.end.div_ceil(TILE);
    let (touched, mut patches) = (overlay_tiles(luma, view), Vec::new());
    for row in tiles(&rows) {
        let is_covered = |column: &usize| {
            POINTS[..4]
                .iter()
                .all(|&shares| depth(own.apply(point((row, *column), shares))) >= FEATHER)
        };
        // A frame is convex, so the tiles that it covers lie between those that it does not.
        let ends = tiles(&columns).find(is_covered).zip(tiles(&columns).rfind(is_covered));
        for column in tiles(&columns) {
            if touched[row * width.div_ceil(TILE) + column] {
                patches.push(patch((row, column), POINTS.len()));
            } else if ends.is_none_or(|(start, end)| column < start || column > end) {
                patches.push(patch((row, column), 4));
            }
        }
    }
    patches
}

/// For each tile, whether an overlay may lie in it, or be warped into it.
fn overlay_tiles(luma: &Grid, view: &View<'_>) -> Vec<bool> {
    let (rows, columns) = (luma.shape.0.div_ceil(TILE), luma.shape.1.div_ceil(TILE));
    let mut touched = vec![false; rows * columns];
    let Some(masks) = &view.masks else { return touched };
    for map in [view.zoom.inverse(), view.sources[0].map.inverse()] {
        // A mask is interpolated, so it fades out over one of its samples.
        let reach = masks.grid.pitch.im * map.factor.norm();
        let span = |middle: f64, count: usize| {
            let [start, end] =
                [middle - reach, middle + reach].map(|end| (end as usize / TILE).min(count - 1));
            start..=end
        };
        for ((row, column), _) in masks.summary.indexed_iter().filter(|(_, mask)| **mask > 0) {
            let [y, x] = luma.position(map.apply(masks.grid.point(row as f64, column as f64)));
            span(y, rows).for_each(|row| touched[row * columns..][span(x, columns)].fill(true));
        }
    }
    touched
}

/// The samples of a tile along one axis. The last tile is moved back so that it is whole.
pub fn tile_span(tile: usize, side: usize, len: usize) -> Range<usize> {
    let end = len.min((tile + 1) * side);
    end.saturating_sub(side)..end
}

/// Picks the picture's own frame and those nearest in time, until two cover each point that is not `done`, from
/// the points that each covers.
fn choose(done: Points, covers: impl Iterator<Item = Points>) -> Vec<usize> {
    let (mut chosen, mut once, mut twice) = (Vec::<(usize, Points)>::new(), 0, done);
    for (source, covered) in covers.enumerate() {
        if source == 0 || covered & !twice != 0 {
            chosen.push((source, covered));
            twice |= once & covered;
            once |= covered;
        }
        if twice == Points::MAX {
            break;
        }
    }
    while chosen.len() > LAYERS {
        let others = |k: usize| {
            (chosen.iter().enumerate())
                .fold(0, |bits, (j, other)| if j == k { bits } else { bits | other.1 })
        };
        let spare =
            (1..chosen.len()).rev().min_by_key(|&k| (chosen[k].1 & !others(k)).count_ones());
        chosen.remove(spare.expect("there are more than one"));
    }
    chosen.into_iter().map(|(source, _)| source).collect()
}

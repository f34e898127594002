//! Measures how a thin rim of the picture moves beside the fit.
//!
//! A block at an edge follows the bold outline of a subject, and misses a thin or faint background beyond it. So short
//! pieces of the coarse copy's outer lines are aligned by their gradients, as in Lucas and Kanade's method.

use std::ops::Range;

use super::similarity::{Grid, Point, Similarity};

/// The pieces along each of the four sides.
pub const PIECES: usize = 8;
/// The lines of a piece, counted inwards. The outermost is often dark, and deeper ones would reach captions.
const LINES: Range<usize> = 1..3;
const STEPS: usize = 4;
/// What holds a step back: a squared slope, and a share of the greater one, or an edge would slide along itself.
const DAMPING: [f64; 2] = [0.02, 0.03];
/// A search from rest wins over one from the fit if it leaves this share of its squared error.
const LEAD: f64 = 0.8;
/// A piece is half certain at this squared slope, in levels a sample, with this many times its squared error. Fainter
/// texture is mostly noise from compression, which stays still when the picture moves.
const CLEAR_SLOPE: [f64; 2] = [0.15, 2.0];

/// How one piece has moved since the frame before, in coarse samples. The default says nothing.
#[derive(Clone, Copy, Default)]
pub struct Slip {
    /// The fitted step there, and what the piece moved beside that.
    pub fitted: Point,
    pub own: Point,
    /// As in a [`Flow`](super::field::Flow).
    normal: Point,
    certainty: [f64; 2],
}

impl Slip {
    /// A movement, scaled each way by how well the piece shows it.
    pub fn shown(&self, movement: Point) -> Point {
        let turned = movement * self.normal.conj();
        Point::new(turned.re * self.certainty[0], turned.im * self.certainty[1]) * self.normal
    }
}

/// The coarse copy of a frame's luma. Its points are a column and a row.
#[derive(Clone)]
pub struct Shading {
    pub levels: Vec<u8>,
    pub grid: Grid,
    /// The first and the last sample between the bars.
    pub corners: [Point; 2],
}

impl Shading {
    /// The pieces of the top, the bottom, the left and the right, where `step` is the fit to the `earlier` frame.
    pub fn slips(&self, earlier: &Self, step: Similarity) -> Vec<Slip> {
        let [first, last] = self.corners;
        let (right, down, mut slips) = (Point::ONE, Point::I, Vec::new());
        for (corner, along, inwards) in [
            (first, right, down),
            (last, -right, -down),
            (first, down, right),
            (last, -down, -right),
        ] {
            let len = (dot(last - first, along).abs() - 1.0) as usize;
            let place =
                |line: usize, k: usize| corner + inwards * line as f64 + along * (k + 1) as f64;
            for piece in 0..PIECES {
                let span = piece * len / PIECES..(piece + 1) * len / PIECES;
                let fitted = self.moved(step, place(LINES.start, span.start.midpoint(span.end)));
                let points: Vec<Point> =
                    LINES.flat_map(|line| span.clone().map(move |k| place(line, k))).collect();
                // What leaves the picture has no match, so a piece is cut from the frame in which it lies further out.
                slips.push(if points.is_empty() {
                    Slip::default()
                } else if dot(fitted, inwards) >= 0.0 {
                    self.align(earlier, step, &points, fitted)
                } else {
                    let back = earlier.align(self, step.inverse(), &points, -fitted);
                    Slip { fitted, own: -back.own, ..back }
                });
            }
        }
        slips
    }

    /// Seeks a piece in the `other` frame, from where `step` takes it by about `fitted`, and from rest.
    fn align(&self, other: &Self, step: Similarity, points: &[Point], fitted: Point) -> Slip {
        let targets: Vec<Point> = points.iter().map(|&at| at + self.moved(step, at)).collect();
        let (levels, count) = (self.read(points, Point::ZERO), points.len() as f64);
        let [right, left, below, above] =
            [Point::ONE, -Point::ONE, Point::I, -Point::I].map(|way| self.read(points, way));
        let slope = |k: usize| Point::new(right[k] - left[k], below[k] - above[k]) / 2.0;
        let slopes: Vec<Point> = (0..points.len()).map(slope).collect();

        // The axes of the squared error's paraboloid, and its curvature along each.
        let power: f64 = slopes.iter().map(Point::norm_sqr).sum();
        let skew: Point = slopes.iter().map(|slope| slope * slope).sum();
        let normal = Point::cis(skew.arg() / 2.0);
        let bends = [1.0, -1.0].map(|sign| (power + sign * skew.norm()).max(0.0) / (2.0 * count));
        let damped = bends.map(|bend| bend + DAMPING[0] + DAMPING[1] * bends[0]);
        let descend = |(own, _): (Point, f64), _| {
            let (mut pull, mut error) = (Point::ZERO, 0.0);
            for (k, level) in other.read(&targets, own).into_iter().enumerate() {
                pull += slopes[k] * (levels[k] - level);
                error += (levels[k] - level).powi(2);
            }
            let pull = pull * normal.conj() / count;
            (own + normal * Point::new(pull.re / damped[0], pull.im / damped[1]), error / count)
        };
        let [near, rest] = [Point::ZERO, -fitted].map(|own| (0..STEPS).fold((own, 0.0), descend));
        let (own, error) = if rest.1 < LEAD * near.1 { rest } else { near };
        let clear = CLEAR_SLOPE[0] + CLEAR_SLOPE[1] * error;
        let certainty = bends.map(|bend| {
            bend.powi(2) / (bend.powi(2) + clear.powi(2))
                * (bend / bends[0].max(f64::MIN_POSITIVE)).sqrt()
        });
        Slip { fitted, own, normal, certainty }
    }

    /// A shifted piece, smoothed along its lines and less the mean of each. So flicker drops out, and so does whatever
    /// runs along the side: a dark line, a banner's edge or a subject's outline.
    fn read(&self, points: &[Point], shift: Point) -> Vec<f64> {
        let levels: Vec<f64> = points.iter().map(|point| self.at(point + shift)).collect();
        let (len, mut smooth) = (points.len() / LINES.len(), Vec::with_capacity(points.len()));
        for line in levels.chunks(len) {
            let mean = line.iter().sum::<f64>() / len as f64;
            let sum =
                |k: usize| line[k.saturating_sub(1)] + 2.0 * line[k] + line[(k + 1).min(len - 1)];
            smooth.extend((0..len).map(|k| sum(k) / 4.0 - mean));
        }
        smooth
    }

    fn at(&self, point: Point) -> f64 {
        let [first, last] = self.corners;
        let (x, y) = (point.re.clamp(first.re, last.re), point.im.clamp(first.im, last.im));
        let (column, row) = (x as usize, y as usize);
        let (right, below) = (x - column as f64, y - row as f64);
        let line = |row: usize| {
            let level = |column: usize| f64::from(self.levels[row * self.grid.shape.1 + column]);
            (1.0 - right) * level(column) + right * level(column + usize::from(right > 0.0))
        };
        (1.0 - below) * line(row) + below * line(row + usize::from(below > 0.0))
    }

    fn moved(&self, step: Similarity, point: Point) -> Point {
        let [row, column] = self.grid.position(step.apply(self.grid.point(point.im, point.re)));
        Point::new(column, row) - point
    }
}

pub fn dot(a: Point, b: Point) -> f64 {
    (a * b.conj()).re
}

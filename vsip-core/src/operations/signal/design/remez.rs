//! Equiripple FIR design, by the Remez exchange as Parks and McClellan applied it.
//!
//! The amplitude is a fixed factor times a polynomial in `cos(2π f)`. The *reference* is the set of grid points at
//! which the error is made to alternate.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use super::linear_phase::{check_len, per_sample};
use super::{FirBand, FirKind};
use crate::{Result, fail};

/// The time grows as the square of the length.
const MAX_LEN: usize = 8193;
/// Grid points for each coefficient, over the whole range of frequencies.
const GRID_DENSITY: usize = 16;
const MAX_EXCHANGES: usize = 100;
/// With more coefficients, an even reference has a ripple that rounding hides, so a shorter filter's is scaled up.
const MAX_EVEN_START: usize = 16;
/// An error this far below the weighted gains is rounding noise, and need not be level.
const NOISE: f64 = 1e-11;

/// The `len` taps with the least peak of weighted error over `bands`.
pub fn remez(len: usize, bands: &[FirBand], kind: FirKind, sample_rate: f64) -> Result<Vec<f64>> {
    check_len(len, MAX_LEN)?;
    let bands = per_sample(bands, sample_rate)?;
    if let Some(pair) = bands.windows(2).find(|pair| pair[0].edges[1] == pair[1].edges[0]) {
        let edge = pair[0].edges[1] * sample_rate;
        fail!(InvalidArgument, "equiripple bands need a gap between them, and two meet at {edge}");
    }
    let last = bands[bands.len() - 1];
    if kind == FirKind::Symmetric {
        kind.check_gain(len, last.edges[1], last.gains[1])?;
    } else if len == 1 {
        fail!(InvalidArgument, "an antisymmetric filter needs at least 2 taps");
    }
    let grid = Grid::new(len, &bands, kind);
    let terms = grid.terms();
    if grid.points.len() > terms {
        let starts: [&dyn Fn() -> Vec<usize>; 2] =
            [&|| grid.start(terms), &|| grid.even_start(terms)];
        if let Some(taps) = starts.iter().find_map(|start| grid.taps(&grid.exchange(start()))) {
            return Ok(taps);
        }
    }
    fail!(
        InvalidArgument,
        "the exchange found no equiripple filter of {len} taps, as happens when its ripple would be lost in rounding: \
         take fewer taps, or narrow the widest gap between bands"
    )
}

/// A frequency of the grid as `x = cos(2π f)`, with what is asked of the polynomial there.
struct Point {
    x: f64,
    desired: f64,
    weight: f64,
}

struct Grid {
    len: usize,
    kind: FirKind,
    points: Vec<Point>,
    /// The points of each band.
    bands: Vec<Range<usize>>,
    /// The weighted error that is only rounding.
    noise: f64,
}

/// The polynomial whose weighted error on a reference is `±ripple` by turns, in barycentric form.
struct Fit {
    /// The abscissa, the barycentric weight and the value of each point.
    nodes: Vec<[f64; 3]>,
    ripple: f64,
}

impl Fit {
    fn at(&self, x: f64) -> f64 {
        let (mut sum, mut total) = (0.0, 0.0);
        for &[node, weight, value] in &self.nodes {
            if x == node {
                return value;
            }
            let share = weight / (x - node);
            (sum, total) = (sum + share * value, total + share);
        }
        sum / total
    }
}

fn alternating(k: usize) -> f64 {
    if k.is_multiple_of(2) { 1.0 } else { -1.0 }
}

impl Grid {
    fn new(len: usize, bands: &[FirBand], kind: FirKind) -> Self {
        let mut grid = Self { len, kind, points: Vec::new(), bands: Vec::new(), noise: 0.0 };
        // This is the classical grid, but finer if the bands leave out most frequencies.
        let covered: f64 = bands.iter().map(|band| band.edges[1] - band.edges[0]).sum();
        let step = (2.0 * covered).min(0.5) / (GRID_DENSITY * grid.terms()) as f64;
        for band in bands {
            let ([mut low, high], first) = (band.edges, grid.points.len());
            if kind.has_zero(len, 0.0) {
                low = low.max(step.min(high));
            }
            let steps = (((high - low) / step) as usize).max(1);
            for cycles in (0..steps).map(|k| low + k as f64 * step).chain([high]) {
                let x = (TAU * cycles).cos();
                if (kind.has_zero(len, 0.5) && cycles > 0.5 - step / 2.0)
                    || grid.points.last().is_some_and(|last| last.x <= x)
                {
                    continue;
                }
                let (gain, factor) = (band.gain_at(cycles), grid.factor(cycles));
                // A differentiator's error is relative.
                let is_relative = kind == FirKind::Differentiator && gain != 0.0;
                let weight = band.weight * factor / if is_relative { cycles } else { 1.0 };
                grid.points.push(Point { x, desired: kind.desired(gain, cycles) / factor, weight });
            }
            grid.bands.push(first..grid.points.len());
        }
        let most = |size: fn(&FirBand) -> f64| bands.iter().map(size).fold(0.0, f64::max);
        grid.noise = NOISE
            * most(|band| band.weight)
            * most(|band| band.gains[0].abs().max(band.gains[1].abs()));
        grid
    }

    /// The polynomial's coefficients.
    fn terms(&self) -> usize {
        if self.kind == FirKind::Symmetric { self.len.div_ceil(2) } else { self.len / 2 }
    }

    /// The factor of the amplitude that the symmetry forces.
    fn factor(&self, cycles: f64) -> f64 {
        match (self.kind == FirKind::Symmetric, self.len % 2 == 1) {
            (true, true) => 1.0,
            (true, false) => (PI * cycles).cos(),
            (false, true) => (TAU * cycles).sin(),
            (false, false) => (PI * cycles).sin(),
        }
    }

    fn even_start(&self, terms: usize) -> Vec<usize> {
        (0..=terms).map(|k| k * (self.points.len() - 1) / terms).collect()
    }

    /// A first reference, spread within each band as the best one for half the terms is.
    fn start(&self, terms: usize) -> Vec<usize> {
        if terms <= MAX_EVEN_START {
            return self.even_start(terms);
        }
        let (coarse, mut reference) = (self.exchange(self.start(terms / 2)), Vec::new());
        for band in self.bands.iter().filter(|band| !band.is_empty()) {
            let [first, end] = [band.start, band.end].map(|at| coarse.partition_point(|&k| k < at));
            let edges = [band.start, band.end - 1];
            let known = if end - first < 2 { &edges } else { &coarse[first..end] };
            let count = (end * (terms + 1) + coarse.len() / 2) / coarse.len() - reference.len();
            reference.extend((0..count).map(|k| {
                let place = (k * (known.len() - 1)) as f64 / (count - 1).max(1) as f64;
                let (before, after) = (known[place as usize], known[place.ceil() as usize]);
                before + ((after - before) as f64 * place.fract()).round() as usize
            }));
        }
        // A narrow band may have been given more than its points.
        for k in 0..=terms {
            let least = if k == 0 { 0 } else { reference[k - 1] + 1 };
            reference[k] = reference[k].clamp(least, self.points.len() - 1 - (terms - k));
        }
        reference
    }

    fn fit(&self, reference: &[usize], desired: impl Fn(&Point) -> f64) -> Fit {
        let points = Vec::from_iter(reference.iter().map(|&k| &self.points[k]));
        // Each weight is the reciprocal of a product of distances, which is kept in range by a separate exponent.
        let product = |point: &&Point| {
            let (mut product, mut exponent) = (1.0, 0);
            for other in points.iter().filter(|other| other.x != point.x) {
                product *= (point.x - other.x).abs() * 2.0;
                if !(1e-100..1e100).contains(&product) {
                    let shift = product.log2() as i32;
                    (product, exponent) = (product * 2_f64.powi(-shift), exponent + shift);
                }
            }
            let shift = product.log2() as i32;
            (product * 2_f64.powi(-shift), exponent + shift)
        };
        let products = Vec::from_iter(points.iter().map(product));
        let least = products.iter().map(|product| product.1).min().unwrap_or(0);
        let (mut nodes, mut sum, mut total) = (Vec::new(), 0.0, 0.0);
        for (k, (point, (product, exponent))) in points.iter().zip(products).enumerate() {
            let (size, value) = (2_f64.powi(least - exponent) / product, desired(point));
            (sum, total) = (sum + alternating(k) * size * value, total + size / point.weight);
            nodes.push([point.x, alternating(k) * size, value]);
        }
        let ripple = sum / total;
        for (k, (node, point)) in nodes.iter_mut().zip(points).enumerate() {
            node[2] -= alternating(k) * ripple / point.weight;
        }
        Fit { nodes, ripple }
    }

    /// Moves a reference to the peaks of its error, until the ripple stops growing.
    fn exchange(&self, mut reference: Vec<usize>) -> Vec<usize> {
        let mut fit = self.fit(&reference, |point| point.desired);
        for _ in 0..MAX_EXCHANGES {
            let error = |point: &Point| point.weight * (point.desired - fit.at(point.x));
            let mut errors = Vec::from_iter(self.points.iter().map(error));
            if errors.iter().all(|error| error.abs() <= self.noise) {
                break;
            }
            // Rounding must not break the alternation that is known to be there.
            reference
                .iter()
                .enumerate()
                .for_each(|(k, &at)| errors[at] = alternating(k) * fit.ripple);
            let next = peaks(&errors, fit.ripple.abs(), reference.len());
            let next_fit = self.fit(&next, |point| point.desired);
            if next == reference
                || next.len() < reference.len()
                || next_fit.ripple.abs() <= fit.ripple.abs()
            {
                break;
            }
            (reference, fit) = (next, next_fit);
        }
        reference
    }

    /// The taps that a reference gives, if their error is level.
    fn taps(&self, reference: &[usize]) -> Option<Vec<f64>> {
        let (terms, mut series) = (self.terms(), vec![0.0; self.terms()]);
        let angles =
            Vec::from_iter((0..4 * terms).map(|k| (PI * k as f64 / (2 * terms) as f64).cos()));
        // The polynomial as a Chebyshev series, from its values at the roots of the next term. Those between bands
        // are inexact, so what is left over is fitted in turn.
        for _ in 0..3 {
            let fit = self.fit(reference, |point| point.desired - chebyshev_sum(&series, point.x));
            let values = Vec::from_iter((0..terms).map(|k| fit.at(angles[2 * k + 1])));
            for (n, term) in series.iter_mut().enumerate() {
                let products = values
                    .iter()
                    .enumerate()
                    .map(|(k, value)| value * angles[n * (2 * k + 1) % (4 * terms)]);
                *term += products.sum::<f64>() * if n == 0 { 1.0 } else { 2.0 } / terms as f64;
            }
        }
        let bound = 1.01 * self.fit(reference, |point| point.desired).ripple.abs() + self.noise;
        let is_level = |point: &Point| {
            point.weight * (point.desired - chebyshev_sum(&series, point.x)).abs() <= bound
        };
        if !self.points.iter().all(is_level) {
            return None;
        }
        // The series is a symmetric filter of odd length, and the factor is one of two taps.
        let (lag, sign) = (self.len + 1 - 2 * terms, self.kind.mirror_sign());
        let mut taps = vec![0.0; self.len];
        for n in 0..2 * terms - 1 {
            let value = series[n.abs_diff(terms - 1)] / if n == terms - 1 { 2.0 } else { 4.0 };
            taps[n] += value;
            taps[n + lag] += sign * value;
        }
        Some(taps)
    }
}

/// The sum of `series[n] T[n](x)`, by Clenshaw's recurrence.
fn chebyshev_sum(series: &[f64], x: f64) -> f64 {
    let step = |(last, before): (f64, f64), term: &f64| (term + 2.0 * x * last - before, last);
    let (last, before) = series.iter().rev().fold((0.0, 0.0), step);
    last - x * before
}

/// The places of up to `count` large errors that alternate in sign, and reach `ripple`.
fn peaks(errors: &[f64], ripple: f64, count: usize) -> Vec<usize> {
    let size = |k: usize| errors[k].abs();
    let mut peaks: Vec<usize> = Vec::new();
    for k in (0..errors.len()).filter(|&k| size(k) >= ripple) {
        match peaks.last_mut() {
            Some(last) if errors[*last].is_sign_negative() == errors[k].is_sign_negative() => {
                *last = if size(k) > size(*last) { k } else { *last };
            }
            _ => peaks.push(k),
        }
    }
    // The signs still alternate if an end goes, or two neighbours do.
    while peaks.len() > count {
        let last = peaks.len() - 1;
        let lesser = |a: usize, b: usize| if size(peaks[a]) <= size(peaks[b]) { a } else { b };
        let least = if last == count { lesser(0, last) } else { (1..=last).fold(0, lesser) };
        let other = if least == 0 || least == last { least } else { lesser(least - 1, least + 1) };
        peaks.drain(least.min(other)..=least.max(other));
    }
    peaks
}

//! Chirps, and square and sawtooth waves. Phases are computed in `f64`, whatever the type of the result.

use std::f64::consts::TAU;

use crate::graph::Node;
use crate::op::Op;
use crate::operations::expressions::{binary, mul, number, select, sub, unary, with_number};
use crate::operations::types::Class;
use crate::{DType, Result, fail};

/// How a chirp's frequency goes from `f0` at time 0 to `f1` at time `t1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sweep {
    /// `f0 + (f1 - f0) t / t1`
    Linear,
    /// `f0 + (f1 - f0) (t / t1)²`
    Quadratic,
    /// `f1 + (f0 - f1) (1 - t / t1)²`
    QuadraticVertexAtEnd,
    /// `f0 (f1 / f0)^(t / t1)`. The two have one sign, and are not 0.
    Logarithmic,
    /// `f0 f1 t1 / ((f0 - f1) t + f1 t1)`, whose period is linear in time. Neither frequency is 0.
    Hyperbolic,
}

/// A sinusoid whose frequency is swept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chirp {
    sweep: Sweep,
    start: f64,
    end: f64,
    duration: f64,
    phase: f64,
}

impl Chirp {
    /// From the frequency `start` at time 0 to `end` at time `duration`.
    pub fn new(sweep: Sweep, start: f64, end: f64, duration: f64) -> Result<Self> {
        if !(start.is_finite() && end.is_finite()) {
            fail!(InvalidArgument, "a chirp's frequencies must be finite, not {start} and {end}");
        }
        if !(duration > 0.0 && duration.is_finite()) {
            fail!(
                InvalidArgument,
                "a chirp's duration must be a finite number above 0, not {duration}"
            );
        }
        let has_zero = start == 0.0 || end == 0.0;
        if sweep == Sweep::Logarithmic && (has_zero || (start < 0.0) != (end < 0.0)) {
            fail!(
                InvalidArgument,
                "a logarithmic sweep cannot reach 0, as one from {start} to {end} would"
            );
        }
        if sweep == Sweep::Hyperbolic && has_zero {
            fail!(
                InvalidArgument,
                "a hyperbolic sweep cannot start or end at 0, as one from {start} to {end} would"
            );
        }
        Ok(Self { sweep, start, end, duration, phase: 0.0 })
    }

    /// The same, with a phase of `radians` at time 0.
    pub fn with_phase(self, radians: f64) -> Result<Self> {
        if !radians.is_finite() {
            fail!(InvalidArgument, "a chirp's phase must be finite, not {radians}");
        }
        Ok(Self { phase: radians, ..self })
    }

    /// The cosine of the phase at `times`, in their type.
    pub fn at(&self, times: &Node) -> Result<Node> {
        unary(Op::Cos, &self.phases(times)?)
    }

    /// `exp(j · phase)` at `times`, whose type its parts have.
    pub fn complex_at(&self, times: &Node) -> Result<Node> {
        unary(Op::Expj, &self.phases(times)?)
    }

    /// From -π to π, so that rounding to the type of the `times` loses little.
    fn phases(&self, times: &Node) -> Result<Node> {
        Class::ComplexPart.check(times.dtype(), "the times of a chirp")?;
        let turns = with_number(Op::Add, &self.turns(times)?, self.phase / TAU)?;
        let fractions = sub(&turns, &unary(Op::RoundTiesEven, &turns)?)?;
        Ok(with_number(Op::Mul, &fractions, TAU)?.cast(times.dtype()))
    }

    /// The integral of the frequency from 0 to each of the `times`.
    fn turns(&self, times: &Node) -> Result<Node> {
        let Self { start, end, duration, .. } = *self;
        let (slope, is_single) = ((end - start) / duration, times.dtype() == DType::F32);
        let times = &times.cast(DType::F64);
        let polynomial = |coefficients: &[f64]| {
            let (&highest, rest) = coefficients.split_last().expect("there is a term");
            rest.iter().rev().try_fold(with_number(Op::Mul, times, highest)?, |sum, &next| {
                mul(&with_number(Op::Add, &sum, next)?, times)
            })
        };
        match self.sweep {
            _ if start == end => polynomial(&[start]),
            Sweep::Linear => polynomial(&[start, slope / 2.0]),
            Sweep::Quadratic => polynomial(&[start, 0.0, slope / duration / 3.0]),
            Sweep::QuadraticVertexAtEnd => polynomial(&[start, slope, -slope / duration / 3.0]),
            Sweep::Logarithmic => {
                let rate = (end / start).ln() / duration;
                let (exponents, scale) = (polynomial(&[rate])?, start / rate);
                // This is quicker, and what cancels in it is then far below the rounding of an `f32`.
                let growth = match is_single && scale.abs() < 1e6 {
                    true => with_number(Op::Sub, &unary(Op::Exp, &exponents)?, 1.0)?,
                    false => unary(Op::ExpM1, &exponents)?,
                };
                with_number(Op::Mul, &growth, scale)
            }
            Sweep::Hyperbolic => {
                let excess = polynomial(&[-slope / end])?;
                // Past the pole this is `|1 + excess| - 1`.
                let mirrored = binary(Op::Maximum, &excess, &sub(&number(-2.0, times), &excess)?)?;
                with_number(Op::Mul, &unary(Op::Ln1p, &mirrored)?, -start * end / slope)
            }
        }
    }
}

/// 1 for the first `duty` of each period of 2π in the `phases`, and -1 for the rest.
pub fn square(phases: &Node, duty: f64) -> Result<Node> {
    let fractions = fractions(phases, duty, "a square wave's duty cycle")?;
    let is_low = with_number(Op::Ge, &fractions, duty)?;
    let otherwise = select(&is_low, &number(-1.0, phases), &number(f64::NAN, phases))?;
    select(&with_number(Op::Lt, &fractions, duty)?, &number(1.0, phases), &otherwise)
}

/// Rises from -1 to 1 over the first `width` of each period of 2π in the `phases`, and falls back over the rest.
pub fn sawtooth(phases: &Node, width: f64) -> Result<Node> {
    let fractions = fractions(phases, width, "a sawtooth's width")?;
    let slope = |run: f64| (2.0 / run).clamp(f64::MIN, f64::MAX);
    let rising = with_number(Op::Mul, &fractions, slope(width))?;
    let falling =
        with_number(Op::Mul, &sub(&number(1.0, &fractions), &fractions)?, slope(1.0 - width))?;
    let heights = select(&with_number(Op::Lt, &fractions, width)?, &rising, &falling)?;
    Ok(with_number(Op::Sub, &heights, 1.0)?.cast(phases.dtype()))
}

/// How far each of the `phases` is through its period, from 0 to below 1. `share` is a part of that range.
fn fractions(phases: &Node, share: f64, what: &str) -> Result<Node> {
    Class::Float.check(phases.dtype(), "phases")?;
    if !(0.0..=1.0).contains(&share) {
        fail!(InvalidArgument, "{what} is from 0 to 1, not {share}");
    }
    let turns = with_number(Op::Mul, &phases.cast(DType::F64), TAU.recip())?;
    with_number(Op::Minimum, &sub(&turns, &unary(Op::Floor, &turns)?)?, 1_f64.next_down())
}

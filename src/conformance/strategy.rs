//! Proptest strategies.

use std::ops::Range;

use half::f16;
use num_complex::Complex;
use proptest::collection::vec;
use proptest::prelude::*;
use vsip_core::{DType, Literal};

use super::Graph;
use super::generate::{Choice, generate};
use super::reference::cast;
use crate::{Element, Sample};

/// Any element: mostly moderate values, with zeros of both signs, subnormal numbers, infinities, NaN,
/// the ends of the range, and arbitrary bits.
pub fn element<T: Element>() -> impl Strategy<Value = T> {
    any::<u64>().prop_map(|seed| Filling::Wild(seed).elements(T::DTYPE, 1)[0].get())
}

/// A vector of [`element`]s with a length in `lens`.
pub fn elements<T: Element>(lens: Range<usize>) -> impl Strategy<Value = Vec<T>> {
    vec(element(), lens)
}

/// A graph of up to `most_steps` steps, over all element types, operations, views and writes.
pub fn graph(most_steps: usize) -> impl Strategy<Value = Graph> {
    graphs(most_steps, false)
}

/// Like [`graph`], of the operations that the step of a recurrence may use, mostly on small arrays.
pub fn step(most_steps: usize) -> impl Strategy<Value = Graph> {
    graphs(most_steps, true).prop_filter("a step cannot run it", Graph::suits_a_step)
}

fn graphs(most_steps: usize, is_step: bool) -> impl Strategy<Value = Graph> {
    let choice = (any::<u64>(), prop::bool::weighted(0.12), prop::bool::weighted(0.25))
        .prop_map(|(seed, forced, observed)| Choice { seed, forced, observed })
        .no_shrink();
    (vec(choice, 1..=most_steps), any::<bool>())
        .prop_map(move |(choices, together)| generate(&choices, together, is_step))
}

/// How an array's elements are made.
#[derive(Clone, Copy, Debug)]
pub(super) enum Filling {
    /// Moderate values from a seed, whose sums stay informative.
    Tame(u64),
    /// Special values and arbitrary bits as well.
    Wild(u64),
    /// A signal of floats with stretches of noise at very different levels, tones and silence, and now and then a
    /// spike or a sample that is not finite.
    Bursts(u64),
    /// Indices into an axis of this length, a few of them out of range.
    Places(u64, usize),
    /// Each special value this many times, round and round.
    Special(usize),
}

/// The number of special values of each type.
pub(super) const SPECIAL_COUNT: usize = 24;

impl Filling {
    pub(super) fn elements(self, dtype: DType, len: usize) -> Vec<Literal> {
        let seed = match self {
            Self::Tame(seed) | Self::Wild(seed) | Self::Places(seed, _) => seed,
            Self::Bursts(seed) => return bursts(seed, dtype, len),
            Self::Special(repeats) => {
                let part = |k: usize| special(dtype.real(), k % SPECIAL_COUNT);
                let element =
                    |k| join(dtype, part(k / repeats), part(k / repeats + k / SPECIAL_COUNT));
                return (0..len).map(element).collect();
            }
        };
        let mut random = fastrand::Rng::with_seed(seed);
        let mut part = || match (self, random.u8(..8)) {
            (Self::Places(_, len), _) => cast(Literal::new(random.i64(-1..=len as i64)), dtype),
            (Self::Wild(_), 0 | 1) => special(dtype.real(), random.usize(..SPECIAL_COUNT)),
            (Self::Wild(_), 2) => from_bits(dtype.real(), random.u64(..)),
            _ if dtype == DType::Bool => Literal::new(random.bool()),
            _ if dtype.is_integer() => cast(Literal::new(random.i32(-20..100)), dtype),
            (Self::Wild(_), 3) => cast(Literal::new(random.f64() * 200.0 - 100.0), dtype.real()),
            (_, 4) => cast(Literal::new(random.i32(-3..4)), dtype.real()),
            _ => cast(Literal::new(random.f64() * 4.0 - 2.0), dtype.real()),
        };
        (0..len).map(|_| join(dtype, part(), part())).collect()
    }
}

fn bursts(seed: u64, dtype: DType, len: usize) -> Vec<Literal> {
    let (mut random, mut samples) = (fastrand::Rng::with_seed(seed), Vec::new());
    while samples.len() < len {
        let level = [0.0, 0.0, 1e-30, 1e-7, 1e-3, 1.0, 1.0, 1e5][random.usize(..8)];
        let (step, is_tone) = (3.0 * random.f64(), random.bool());
        for k in 0..random.usize(1..1500) {
            let noise = Complex::new(random.f64() - 0.5, random.f64() - 0.5);
            samples.push(level * if is_tone { Complex::cis(step * k as f64) } else { noise });
        }
        let odd = [f64::NAN, f64::INFINITY, 1e9, -1e30].get(random.usize(..24));
        samples.extend(odd.map(Complex::from));
    }
    let part = |value: f64| cast(Literal::new(value), dtype.real());
    samples[..len].iter().map(|z| join(dtype, part(z.re), part(z.im))).collect()
}

/// A signal of `f32`, `f64` or complex samples with a length in `lens`, as filters meet them: bursts of noise and
/// tones at very different levels, silence, spikes, and samples that are not finite.
pub fn signal<T: Sample>(lens: Range<usize>) -> impl Strategy<Value = Vec<T>> {
    let samples = |(seed, len)| bursts(seed, T::DTYPE, len).iter().map(Literal::get).collect();
    (any::<u64>(), lens).prop_map(samples)
}

/// An element from its parts, of which a real one has only the first.
fn join(dtype: DType, re: Literal, im: Literal) -> Literal {
    match dtype {
        DType::C32 => Literal::new(Complex::<f32>::new(re.get(), im.get())),
        DType::C64 => Literal::new(Complex::<f64>::new(re.get(), im.get())),
        _ => re,
    }
}

fn from_bits(dtype: DType, bits: u64) -> Literal {
    match dtype {
        DType::F16 => Literal::new(f16::from_bits(bits as u16)),
        DType::F32 => Literal::new(f32::from_bits(bits as u32)),
        DType::F64 => Literal::new(f64::from_bits(bits)),
        _ => cast(Literal::new(bits), dtype),
    }
}

fn special(dtype: DType, which: usize) -> Literal {
    // Each comes with its negation.
    let (which, negative) = (which / 2, which % 2 == 1);
    if dtype.is_float() {
        let limits = super::expected::precision(dtype);
        let (tiny, below_half) = (limits.least_normal * limits.epsilon, 0.5 - limits.epsilon / 4.0);
        let sizes: [f64; SPECIAL_COUNT / 2] = [
            0.0,
            tiny,
            limits.least_normal,
            below_half,
            0.5,
            1.0,
            2.5,
            std::f64::consts::PI,
            2_f64.powi(31),
            limits.greatest,
            f64::INFINITY,
            f64::NAN,
        ];
        return cast(Literal::new(if negative { -sizes[which] } else { sizes[which] }), dtype);
    }
    let (bits, top) = (8 * dtype.size() as i64, 1_i64 << (8 * dtype.size() - 1));
    let sizes: [i64; SPECIAL_COUNT / 2] = [
        0,
        1,
        2,
        3,
        7,
        bits - 1,
        bits,
        bits + 1,
        1 << (bits / 2),
        (1 << 24) + 1,
        top.wrapping_sub(1),
        top,
    ];
    cast(Literal::new(if negative { sizes[which].wrapping_neg() } else { sizes[which] }), dtype)
}

//! What each reduction must give.

use vsip_core::operations::Reduction;
use vsip_core::{DType, Literal};

use super::{cast, integer};
use crate::conformance::expected::{Expected, Wide, widen};

/// What the sum of `elements` must be.
pub fn sum<T: crate::Number>(elements: &[T]) -> Expected {
    reduce(
        Reduction::Sum,
        T::DTYPE,
        &elements.iter().copied().map(Literal::new).collect::<Vec<_>>(),
    )
}

/// Neumaier's sum, which is all but exact.
fn exact_sum(terms: impl Iterator<Item = f64>) -> f64 {
    let (sum, lost) = terms.fold((0.0_f64, 0.0), |(sum, lost), term| {
        let (large, small) = if sum.abs() >= term.abs() { (sum, term) } else { (term, sum) };
        (sum + term, lost + ((large - (sum + term)) + small))
    });
    if sum.is_finite() { sum + lost } else { sum }
}

pub(in crate::conformance) fn exact_complex_sum(terms: &[Wide]) -> Wide {
    Wide::new(exact_sum(terms.iter().map(|z| z.re)), exact_sum(terms.iter().map(|z| z.im)))
}

/// The sum of the magnitudes of the finite parts.
fn bulk(terms: &[Wide]) -> f64 {
    terms.iter().flat_map(|z| [z.re.abs(), z.im.abs()]).filter(|part| part.is_finite()).sum()
}

pub(in crate::conformance) fn reduced_type(reduction: Reduction, dtype: DType) -> DType {
    match reduction {
        Reduction::ArgMin | Reduction::ArgMax | Reduction::Count => DType::U64,
        Reduction::Variance(_) => dtype.real(),
        Reduction::Sum | Reduction::Product => dtype.summed(),
        _ => dtype,
    }
}

pub(in crate::conformance) fn reduce(
    reduction: Reduction,
    dtype: DType,
    lane: &[Literal],
) -> Expected {
    let wide: Vec<Wide> = lane.iter().copied().map(widen).collect();
    let trues = wide.iter().filter(|z| z.re != 0.0).count();
    let wrapped = |total: i128| Expected::literal(cast(Literal::new(total as u64), dtype.summed()));
    let integers = lane.iter().copied().map(integer);
    match reduction {
        Reduction::Any => Expected::exactly(trues > 0),
        Reduction::All => Expected::exactly(trues == lane.len()),
        Reduction::Count => Expected::exactly(trues),
        Reduction::Sum if dtype.is_integer() => wrapped(integers.sum()),
        Reduction::Product if dtype.is_integer() => wrapped(integers.fold(1, i128::wrapping_mul)),
        Reduction::Sum => scaled_sum(dtype, &wide, 1.0),
        Reduction::Mean if dtype.is_complex() && lane.is_empty() => {
            Expected::near(Wide::new(f64::NAN, f64::NAN), 0.0)
        }
        Reduction::Mean if lane.is_empty() => Expected::near(f64::NAN, 0.0),
        Reduction::Mean => scaled_sum(dtype, &wide, lane.len() as f64),
        Reduction::Product => product(dtype, &wide),
        Reduction::Variance(freedom) => variance(dtype, &wide, freedom),
        Reduction::Min | Reduction::Max => {
            let order = |a: &&Literal, b: &&Literal| match dtype.is_integer() {
                true => integer(**a).cmp(&integer(**b)),
                false => widen(**a).re.total_cmp(&widen(**b).re),
            };
            let least = reduction == Reduction::Min;
            let extreme = if least { lane.iter().min_by(order) } else { lane.iter().max_by(order) };
            let nan = lane.iter().find(|&&value| widen(value).is_nan());
            Expected::literal(*nan.or(extreme).expect("the lane is not empty"))
        }
        Reduction::ArgMin | Reduction::ArgMax => {
            let less = |a: usize, b: usize| match dtype.is_integer() {
                true => integer(lane[a]) < integer(lane[b]),
                false => wide[a].re < wide[b].re,
            };
            let beats = |a, b| if reduction == Reduction::ArgMin { less(a, b) } else { less(b, a) };
            let best =
                (0..lane.len()).fold(0, |best, next| if beats(next, best) { next } else { best });
            Expected::exactly(wide.iter().position(|z| z.is_nan()).unwrap_or(best))
        }
    }
}

/// Any order of additions in `f64`, then one rounding.
fn scaled_sum(dtype: DType, terms: &[Wide], divisor: f64) -> Expected {
    if !bulk(terms).is_finite() {
        return Expected::anything();
    }
    let value = exact_complex_sum(terms) / divisor;
    let accumulated = terms.len() as f64 * f64::EPSILON * bulk(terms) / divisor;
    Expected::within_ulps(value, dtype, 1.0, bulk(&[value])).plus(accumulated)
}

fn product(dtype: DType, factors: &[Wide]) -> Expected {
    if dtype.is_complex() && !factors.iter().all(|z| z.is_finite()) {
        // The order of the factors decides which parts are NaN.
        return Expected::anything();
    }
    // Steps of 2^64 are exact, and keep every partial product in range.
    let step = 2_f64.powi(64);
    let near_one = |(mut z, mut steps): (Wide, i64)| {
        while z.is_finite() && z.l1_norm() > step {
            (z, steps) = (z / step, steps + 1);
        }
        while z != Wide::ZERO && z.l1_norm() < 1.0 {
            (z, steps) = (z * step, steps - 1);
        }
        (z, steps)
    };
    let times = |x: Wide, y: Wide| if dtype.is_complex() { x * y } else { (x.re * y.re).into() };
    let (value, steps) = (factors.iter().map(|&z| near_one((z, 0))))
        .fold((Wide::ONE, 0), |(x, earlier), (y, steps)| near_one((times(x, y), earlier + steps)));
    let value = (0..steps.abs()).fold(value, |z, _| if steps < 0 { z / step } else { z * step });
    if dtype.is_complex() && !value.is_finite() {
        // A part that nearly cancels may overflow or not.
        return Expected::not_finite();
    }
    let accumulated = 4.0 * factors.len() as f64 * f64::EPSILON * bulk(&[value]);
    Expected::within_ulps(value, dtype, 1.0, bulk(&[value])).plus(accumulated)
}

fn variance(dtype: DType, terms: &[Wide], freedom: usize) -> Expected {
    let count = terms.len() as f64;
    if terms.len() <= freedom || terms.iter().any(|z| !z.is_finite()) {
        return Expected::near(f64::NAN, 0.0);
    }
    if bulk(terms) > 1e150 {
        return Expected::anything();
    }
    let mean = exact_complex_sum(terms) / count;
    let value = exact_sum(terms.iter().map(|z| (z - mean).norm_sqr())) / (count - freedom as f64);
    // The bound of a stable one-pass method, linear in the mean where the naive one is quadratic.
    let drift = 4.0 * count * f64::EPSILON * (value.sqrt() + mean.norm());
    let accumulated = drift * (value.sqrt() + drift) + count * f64::MIN_POSITIVE;
    Expected::within_ulps(value.into(), dtype, 1.0, value).plus(accumulated)
}

//! The greatest and the least element of a view, and where it is.

use vsip::{Real, Scalar};
use vsip_cpu::value::rows;

use super::indices::{IndexOf, Rank};
use crate::at_once::Native;
use crate::prelude::*;

/// An end of the order of real numbers.
#[derive(Clone, Copy)]
pub enum End {
    Greatest,
    Least,
}

impl End {
    /// As a pattern's `{max,min}` has them.
    pub const BOTH: [Self; 2] = [Self::Greatest, Self::Least];

    fn value<T: Real, D: Rank>(self, a: &Array<T, D>) -> Scalar<T> {
        match self {
            Self::Greatest => a.max(),
            Self::Least => a.min(),
        }
    }

    fn position<T: Real, D: Rank>(self, a: &Array<T, D>) -> Scalar<usize> {
        match self {
            Self::Greatest => a.argmax(),
            Self::Least => a.argmin(),
        }
    }
}

/// An element that can be brought to the host together with a position.
pub trait Ranked: Real + PartialOrd {
    fn read_with(value: Scalar<Self>, position: Scalar<usize>) -> Result<(Self, usize)> {
        vsip::eval(&[&value, &position])?;
        Ok((value.get()?, position.get()?))
    }

    fn is_nan(self) -> bool {
        self.partial_cmp(&self).is_none()
    }
}

/// For the types that `f64` holds exactly, the two make one complex number, and take one trip to the device.
macro_rules! read_as_a_pair {
    ($($type:ty),+) => {$(
        impl Ranked for $type {
            fn read_with(value: Scalar<Self>, position: Scalar<usize>) -> Result<(Self, usize)> {
                let pair = value.cast::<f64>().complex(position.cast::<f64>()).get()?;
                Ok((pair.re as Self, pair.im as usize))
            }
        }
    )+};
}

read_as_a_pair!(f32, f64, i32, i16);
impl Ranked for i64 {}
impl Ranked for usize {}

/// The first extreme in row-major order. A NaN counts only as the first element, which nothing then beats.
pub fn find<T: Ranked, D: Rank>(end: End, a: &Array<T, D>) -> Result<(T, usize)> {
    let scan = |a: &Array<T, D>| T::read_with(end.value(a), end.position(a));
    let (value, position) = scan(a)?;
    if !value.is_nan() || position == 0 {
        return Ok((value, position));
    }
    // Only data with a NaN pays for skipping it. A copy of the first element wins no tie.
    scan(&a.eq(a).select(a, a.flatten().get(0)?))
}

fn extreme<T: Ranked, D: Rank>(
    end: End,
    a: Array<T, D>,
    index: Option<Out<IndexOf<D>>>,
) -> Result<T> {
    let Some(index) = index else {
        let value = end.value(&a).get()?;
        return Ok(if value.is_nan() { find(end, &a)?.0 } else { value });
    };
    let (value, position) = find(end, &a)?;
    index.set(D::index_at(position, a.shape()));
    Ok(value)
}

/// [`extreme`] of the elements of a small view of `shape`.
fn among<T: Native<Type: rows::Maximum + rows::Minimum + PartialOrd>, D: Rank>(
    end: End,
    all: &[T::Type],
    shape: [usize; 2],
    index: Option<Out<IndexOf<D>>>,
) -> T {
    let (mut best, mut position) = (all[0], 0);
    for (place, &own) in all.iter().enumerate() {
        if matches!(end, End::Greatest if own > best) || matches!(end, End::Least if own < best) {
            (best, position) = (own, place);
        } else if own == best {
            // The two zeros differ.
            let [own, earlier] = [own, best].map(Value::new);
            best =
                if let End::Greatest = end { own.maximum(earlier) } else { own.minimum(earlier) }
                    .element;
        }
    }
    index.into_iter().for_each(|index| index.set(D::index_at(position, &shape)));
    T::of(best)
}

/// The greatest or the least element, and unless `index` is NULL, the first place that has it, row by row.
/// A NaN is skipped unless it is the first element.
#[family("{v,m}{max,min}val_{f,d,i,li,si}", "{v}{max,min}val_{vi}")]
#[at_once(at_once::terms((a,), |(a,)| a, |all| among::<T, D>(End::BOTH[CHOICE], all, a.shape(), index)))]
fn extreme_value(a: Array<T, D>, index: Option<Out<IndexOf<D>>>) -> Result<T> {
    extreme(End::BOTH[CHOICE], a, index)
}

/// The same, of the absolute values.
#[family("{v,m}{max,min}mgval_{f,d}")]
#[at_once(at_once::terms((a,), |(a,)| a.abs(), |all| among::<T, D>(End::BOTH[CHOICE], all, a.shape(), index)))]
fn extreme_magnitude(a: Array<T, D>, index: Option<Out<IndexOf<D>>>) -> Result<T> {
    extreme(End::BOTH[CHOICE], a.abs(), index)
}

/// The same, of the squared magnitudes.
#[family("{v,m}{c}{max,min}mgsqval_{f,d}")]
#[at_once(at_once::terms((a,), |(a,)| a.norm_sqr(), |all| among::<F, D>(End::BOTH[CHOICE], all, a.shape(), index)))]
fn extreme_squared_magnitude(a: Array<T, D>, index: Option<Out<IndexOf<D>>>) -> Result<F> {
    extreme(End::BOTH[CHOICE], a.norm_sqr(), index)
}

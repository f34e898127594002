//! `==` and approx's comparisons. They read both arrays, which may be on different devices, and panic
//! if that fails.

use std::borrow::Cow;

use approx::{AbsDiffEq, RelativeEq, UlpsEq};
use ndarray::Dimension;

use super::Array;
use crate::{Element, Result, or_panic};

impl<T: Element, D: Dimension> Array<T, D> {
    fn matches(&self, other: &Self, alike: impl Fn(&T, &T) -> bool) -> bool {
        /// The elements that are compared with no branch, so that the loop vectorises.
        const CHUNK: usize = 1024;
        self.shape() == other.shape() && {
            let [left, right] = [self, other].map(|array| or_panic(array.on_host()));
            left.chunks(CHUNK).zip(right.chunks(CHUNK)).all(|(left, right)| {
                left.iter().zip(right).fold(true, |all, (left, right)| all & alike(left, right))
            })
        }
    }

    fn on_host(&self) -> Result<Cow<'_, [T]>> {
        if self.device().is_cpu() {
            self.as_slice().map(Cow::from)
        } else {
            self.to_vec().map(Cow::from)
        }
    }
}

/// Whether the shapes and all the elements are equal. For a mask, see [`eq`](Array::eq).
impl<T: Element, D: Dimension> PartialEq for Array<T, D> {
    fn eq(&self, other: &Self) -> bool {
        self.matches(other, T::eq)
    }
}

impl<T: Element + AbsDiffEq<Epsilon: Clone>, D: Dimension> AbsDiffEq for Array<T, D> {
    type Epsilon = T::Epsilon;

    fn default_epsilon() -> T::Epsilon {
        T::default_epsilon()
    }

    fn abs_diff_eq(&self, other: &Self, epsilon: T::Epsilon) -> bool {
        self.matches(other, |left, right| left.abs_diff_eq(right, epsilon.clone()))
    }
}

impl<T: Element + RelativeEq<Epsilon: Clone>, D: Dimension> RelativeEq for Array<T, D> {
    fn default_max_relative() -> T::Epsilon {
        T::default_max_relative()
    }

    fn relative_eq(&self, other: &Self, epsilon: T::Epsilon, max_relative: T::Epsilon) -> bool {
        self.matches(other, |left, right| {
            left.relative_eq(right, epsilon.clone(), max_relative.clone())
        })
    }
}

impl<T: Element + UlpsEq<Epsilon: Clone>, D: Dimension> UlpsEq for Array<T, D> {
    fn default_max_ulps() -> u32 {
        T::default_max_ulps()
    }

    fn ulps_eq(&self, other: &Self, epsilon: T::Epsilon, max_ulps: u32) -> bool {
        self.matches(other, |left, right| left.ulps_eq(right, epsilon.clone(), max_ulps))
    }
}

//! Chooses between values, element by element. A comparison with NaN is false, as in C.

use crate::prelude::*;

/// `a > b ? a : b` and `a < b ? a : b`.
#[elementwise("{v,m}{max,min}_{f,d}")]
fn extreme(a: Array<T, D>, b: Array<T, D>) -> Array<T, D> {
    [Array::gt, Array::lt][CHOICE](&a, &b).select(a, b)
}

/// The greater or the lesser absolute value.
#[elementwise("{v,m}{max,min}mg_{f,d}")]
fn extreme_magnitude(a: Array<T, D>, b: Array<T, D>) -> Array<T, D> {
    let (a, b) = (a.abs(), b.abs());
    [Array::gt, Array::lt][CHOICE](&a, &b).select(a, b)
}

/// The greater or the lesser squared magnitude.
#[elementwise("{v,m}{c}{max,min}mgsq_{f,d}")]
fn extreme_squared_magnitude(a: Array<T, D>, b: Array<T, D>) -> Array<F, D> {
    let (a, b) = (a.norm_sqr(), b.norm_sqr());
    [Array::gt, Array::lt][CHOICE](&a, &b).select(a, b)
}

/// `a <= t1 ? c1 : a < t2 ? a : c2`.
#[elementwise("{v,m}clip_{f,d,i,li,si}", "{v}clip_{uc}")]
fn clip(a: Array<T, D>, t1: T, t2: T, c1: T, c2: T) -> Array<T, D> {
    a.le(t1).select(c1, a.lt(t2).select(a, c2))
}

/// `a < t1 ? a : a < t2 ? c1 : a <= t3 ? c2 : a`.
#[elementwise("{v,m}invclip_{f,d,i,li,si}", "{v}invclip_{uc}")]
fn inverted_clip(a: Array<T, D>, t1: T, t2: T, t3: T, c1: T, c2: T) -> Array<T, D> {
    a.lt(t1).select(&a, a.lt(t2).select(c1, a.le(t3).select(c2, &a)))
}

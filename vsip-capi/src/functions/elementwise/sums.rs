//! Sums and means. Floats are added in double precision.

use crate::prelude::*;

/// The sum of the elements. Integers wrap in their own type.
#[family("{,c}{v,m}sumval_{f,d}", "{v,m}sumval_{i,li,si}", "{v}sumval_{uc,vi}")]
#[at_once(at_once::terms((a,), |(a,)| a, at_once::sum::<T>))]
fn sum(a: Array<T, D>) -> Result<T> {
    a.sum().cast().get()
}

/// The number of true elements.
#[family("{v,m}sumval_{bl}")]
#[at_once(at_once::terms((a,), |(a,)| a, |all| all.iter().filter(|&&own| own).count()))]
fn count(a: Array<T, D>) -> Result<usize> {
    a.count().get()
}

/// The sum of the squares.
#[family("{v,m}sumsqval_{f,d}")]
#[at_once(at_once::terms((a,), |(a,)| a.square(), at_once::sum::<T>))]
fn sum_of_squares(a: Array<T, D>) -> Result<T> {
    a.square().sum().get()
}

/// The mean of the elements.
#[family("{,c}{v,m}meanval_{f,d}")]
#[at_once(at_once::terms((a,), |(a,)| a, at_once::mean::<T>))]
fn mean(a: Array<T, D>) -> Result<T> {
    a.mean().get()
}

/// The mean of the squared magnitudes.
#[family("{,c}{v,m}meansqval_{f,d}")]
#[at_once(at_once::terms((a,), |(a,)| a.norm_sqr(), at_once::mean::<F>))]
fn mean_square(a: Array<T, D>) -> Result<F> {
    a.norm_sqr().mean().get()
}

/// The running sum.
#[elementwise("{v}cumsum_{f,d,i,li,si}")]
fn running_sum(a: Vector<T>) -> Result<Vector<T>> {
    Ok(a.try_cumsum()?.cast())
}

/// The running sum along each row, or down each column.
#[elementwise("{m}cumsum_{f,d,i,li,si}")]
fn running_sums_of_lines(a: Matrix<T>, major: Major) -> Result<Matrix<T>> {
    Ok(a.try_cumsum_axis(Axis(if major == Major::Row { 1 } else { 0 }))?.cast())
}

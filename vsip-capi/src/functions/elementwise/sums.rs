//! Sums and means. Floats are added in double precision.

use crate::prelude::*;

/// The sum of the elements. Integers wrap in their own type.
#[family("{,c}{v,m}sumval_{f,d}", "{v,m}sumval_{i,li,si}", "{v}sumval_{uc,vi}")]
#[at_once(at_once::terms((a,), |(a,)| a, at_once::sum::<T>))]
fn sum(a: Array<T, D>) -> Result<T> {
    a.sum().cast().get()
}

/// The parts of complex integers.
fn integer_parts<D: vsip::Dimension>(pairs: Array<Complex<f64>, D>) -> [Array<i32, D>; 2] {
    [pairs.re().cast(), pairs.im().cast()]
}

/// The complex integers that sums of their parts wrap to.
fn wrapped<D: vsip::Dimension>(sums: [Array<i64, D>; 2]) -> Result<Array<Complex<f64>, D>> {
    let [re, im] = sums.map(|part| part.cast::<i32>().cast::<f64>());
    re.try_complex(im)
}

/// The sum of complex integers, whose parts wrap.
#[family("{c}{v,m}sumval_{i}")]
fn sum_of_integers(a: View<T, D>) -> Result<T> {
    wrapped(integer_parts(a.read()?).map(|part| part.sum()))?.get().map(T::from_element)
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
#[elementwise("{v}cumsum_{f,d,i,li,si}", "{c}{v}cumsum_{f,d}")]
fn running_sum(a: Vector<T>) -> Result<Vector<T>> {
    Ok(a.try_cumsum()?.cast())
}

/// The running sum along each row, or down each column.
#[elementwise("{m}cumsum_{f,d,i,li,si}", "{c}{m}cumsum_{f,d}")]
fn running_sums_of_lines(a: Matrix<T>, major: Major) -> Result<Matrix<T>> {
    Ok(a.try_cumsum_axis(major.axis())?.cast())
}

/// The running sum of complex integers.
#[elementwise("{c}{v}cumsum_{i}")]
fn running_sum_of_integers(a: View<T, D>, result: View<T, D>) -> Result<()> {
    result.write(wrapped(integer_parts(a.read()?).map(|part| part.cumsum()))?)
}

/// The same along each row, or down each column.
#[elementwise("{c}{m}cumsum_{i}")]
fn running_sums_of_integers(a: View<T, D>, major: Major, result: View<T, D>) -> Result<()> {
    result.write(wrapped(integer_parts(a.read()?).map(|part| part.cumsum_axis(major.axis())))?)
}

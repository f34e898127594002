//! Fills views, and copies between them.

use vsip::IxDyn;

use crate::prelude::*;

/// Sets every element to `value`.
#[family("{,c}{v,m}fill_{f,d}", "{v,m}fill_{i,li,si,uc}", "{v}fill_{vi}")]
#[at_once(at_once::map(result, (), move |()| at_once::value(value)))]
fn fill(value: T, result: View<T, D>) -> Result<()> {
    result.write(Array::<T, IxDyn>::try_full(&*result.shape(), value)?.into_dimensionality()?)
}

/// Sets element `k` to `start + k * step`.
#[family("{v}ramp_{f,d,i,li,si,uc,vi}")]
fn ramp(start: T, step: T, result: View<T, D>) -> Result<()> {
    result.write(Vector::try_ramp(start, step, result.shape().count())?)
}

/// Converts as C does. A float that is outside an integer's range saturates, and NaN gives 0.
#[elementwise(
    "{,c}{v,m,t}copy_{f,d}_{f,d}",
    "{v,m,t}copy_{f,d}_{i,li,si,uc,bl}",
    "{v,m,t}copy_{i,li,si,uc,bl}_{f,d}",
    "{v,m,t}copy_{i}_{i,li,si,uc}",
    "{v,m,t}copy_{li,si,uc}_{i}",
    "{v,m,t}copy_{li}_{li}",
    "{v,m,t}copy_{si}_{si}",
    "{v,m,t}copy_{uc}_{uc}",
    "{v,m,t}copy_{bl}_{bl}",
    "{v}copy_{f,d,i}_{vi}",
    "{v}copy_{vi}_{f,d,i,li,vi}"
)]
fn copy(a: Array<T, D>) -> Array<U, D> {
    a.cast()
}

/// Copies indices, or complex integers.
#[elementwise("{v}copy_{mi}_{mi}", "{v}copy_{ti}_{ti}", "{c}{v,m,t}copy_{i}_{i}")]
fn copy_indices(a: View<T, D>, result: View<T, D>) -> Result<()> {
    result.write(a.read()?)
}

/// Exchanges the elements of two views.
#[elementwise("{,c}{v,m}swap_{f,d}", "{v,m}swap_{i}", "{v}swap_{li,si,uc}")]
#[at_once(at_once::swap(a, b))]
fn swap(a: View<T, D>, b: View<T, D>) -> Result<()> {
    let (of_a, of_b) = (a.read()?, b.read()?);
    a.write(of_b)?;
    b.write(of_a)
}

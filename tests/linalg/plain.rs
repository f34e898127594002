//! Batches of matrices on the host, in complex `f64`, and plain loops over them.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use vsip::linalg::Form;
use vsip::ndarray::{ArrayD, Dimension, IxDyn};
use vsip::prelude::*;
use vsip::{Element, Sample};

pub type C64 = Complex<f64>;
pub type Host = ArrayD<C64>;
pub type Batch<T> = Array<T, IxDyn>;

/// A type under test.
pub trait Tested: Sample {
    const EPSILON: f64;
    const MAX: f64;
    fn narrow(value: C64) -> Self;
    fn widen(self) -> C64;
}

macro_rules! tested {
    ($($part:ty),+) => {$(
        impl Tested for $part {
            const EPSILON: f64 = <$part>::EPSILON as f64;
            const MAX: f64 = <$part>::MAX as f64;
            fn narrow(value: C64) -> Self {
                value.re as $part
            }
            fn widen(self) -> C64 {
                f64::from(self).into()
            }
        }

        impl Tested for Complex<$part> {
            const EPSILON: f64 = <$part>::EPSILON as f64;
            const MAX: f64 = <$part>::MAX as f64;
            fn narrow(value: C64) -> Self {
                Self::new(value.re as $part, value.im as $part)
            }
            fn widen(self) -> C64 {
                C64::new(self.re.into(), self.im.into())
            }
        }
    )+};
}

tested!(f32, f64);

/// Parts uniform in `-1..1`.
pub fn random<T: Tested>(shape: &[usize], seed: u64) -> Batch<T> {
    let mut generator = SmallRng::seed_from_u64(seed);
    let mut part = || generator.random_range(-1.0..1.0);
    let elements = (0..shape.iter().product()).map(|_| T::narrow(C64::new(part(), part())));
    Array::from_shape_vec(shape, elements.collect()).unwrap()
}

pub fn device<T: Tested>(host: &Host) -> Batch<T> {
    Array::from(host.mapv(T::narrow))
}

pub fn host<T: Tested, D: Dimension>(array: &Array<T, D>) -> Host {
    let elements = array.to_vec().unwrap().into_iter().map(T::widen).collect();
    Host::from_shape_vec(array.shape(), elements).unwrap()
}

/// The batch, the rows and the columns.
pub fn sizes(shape: &[usize]) -> (&[usize], usize, usize) {
    let (batch, &[rows, columns]) = shape.split_last_chunk().unwrap();
    (batch, rows, columns)
}

pub fn in_form(form: Form, matrices: &Host) -> Host {
    let mut result = matrices.mapv(|z| if form == Form::Adjoint { z.conj() } else { z });
    if form != Form::Plain {
        result.swap_axes(matrices.ndim() - 2, matrices.ndim() - 1);
    }
    result
}

pub fn adjoint(matrices: &Host) -> Host {
    in_form(Form::Adjoint, matrices)
}

pub fn product(left: &Host, right: &Host) -> Host {
    let ((first, m, k), (second, _, n)) = (sizes(left.shape()), sizes(right.shape()));
    let batch = &ArrayD::<u8>::zeros(first) + &ArrayD::<u8>::zeros(second);
    let shape = |rows, columns| [batch.shape(), &[rows, columns]].concat();
    let flat = |side: &Host, shape| Vec::from_iter(side.broadcast(shape).unwrap().iter().copied());
    let (left, right) = (flat(left, shape(m, k)), flat(right, shape(k, n)));
    let element = |flat: usize| {
        let (place, i, j) = (flat / (m * n), flat / n % m, flat % n);
        (0..k).map(|l| left[(place * m + i) * k + l] * right[(place * k + l) * n + j]).sum()
    };
    Host::from_shape_vec(shape(m, n), (0..batch.len() * m * n).map(element).collect()).unwrap()
}

/// Each element of `matrices`, changed by its row, its column and its value.
pub fn mapped(matrices: &Host, change: impl Fn(usize, usize, C64) -> C64) -> Host {
    let (_, rows, columns) = sizes(matrices.shape());
    let elements = matrices.iter().enumerate();
    let elements = elements.map(|(flat, &z)| change(flat / columns % rows, flat % columns, z));
    Host::from_shape_vec(matrices.shape(), elements.collect()).unwrap()
}

fn norm(elements: &Host) -> f64 {
    elements.iter().map(C64::norm_sqr).sum::<f64>().sqrt()
}

/// Holds the L2 norm of the difference to this many ε of `scale`.
#[track_caller]
fn assert_within<T: Tested>(actual: &Host, exact: &Host, epsilons: f64, scale: f64) {
    let exact = exact.broadcast(actual.shape()).expect("the shapes agree");
    let (error, shape) = (norm(&(actual - &exact)), actual.shape());
    let unit = T::EPSILON * scale;
    assert!(
        error <= epsilons * unit,
        "{} ε in {} of shape {shape:?}",
        error / unit,
        <T as Element>::DTYPE
    );
}

/// Holds `actual` to this many ε of `exact`, in the L2 norm.
#[track_caller]
pub fn assert_close<T: Tested>(actual: &Host, exact: &Host, epsilons: f64) {
    assert_eq!(actual.shape(), exact.shape());
    assert_within::<T>(actual, exact, epsilons, norm(exact));
}

/// Holds `left` times `right` to `exact`, within the rounding of a stable algorithm.
#[track_caller]
pub fn assert_product<T: Tested>(left: &Host, right: &Host, exact: &Host) {
    let actual = product(left, right);
    let (_, rows, columns) = sizes(actual.shape());
    let count = (actual.len() / (rows * columns).max(1)) as f64;
    let typical = |side: &Host| {
        let (batch, ..) = sizes(side.shape());
        norm(side) / (batch.iter().product::<usize>().max(1) as f64).sqrt()
    };
    assert_within::<T>(&actual, exact, 16.0, typical(left) * typical(right) * count.sqrt());
}

#[track_caller]
pub fn assert_orthonormal<T: Tested>(columns: &Host) {
    let (.., count) = sizes(columns.shape());
    let identity = mapped(&Host::zeros(vec![count; 2]), |i, j, _| f64::from(i == j).into());
    assert_product::<T>(&adjoint(columns), columns, &identity);
}

/// Hermitian and positive definite.
pub fn definite<T: Tested>(batch: &[usize], order: usize, seed: u64) -> Batch<T> {
    let root = host(&random::<T>(&[batch, &[order, order]].concat(), seed));
    device(&mapped(&product(&root, &adjoint(&root)), |i, j, z| z + f64::from(i == j)))
}

/// A unitary matrix, as the product of three reflections.
pub fn unitary<T: Tested>(order: usize, seed: u64) -> Host {
    (seed..seed + 3).fold(matrix(order, order, |i, j| f64::from(i == j)), |matrix, seed| {
        let v = host(&random::<T>(&[order, 1], seed));
        let scale = 2.0 / v.iter().map(C64::norm_sqr).sum::<f64>();
        &matrix - product(&product(&matrix, &v), &adjoint(&v)) * scale
    })
}

pub fn matrix<Z: Into<C64>>(
    rows: usize,
    columns: usize,
    element: impl Fn(usize, usize) -> Z,
) -> Host {
    let elements = (0..rows * columns).map(|flat| element(flat / columns, flat % columns).into());
    Host::from_shape_vec(vec![rows, columns], elements.collect()).unwrap()
}

/// The covariance at this `lag` of noise that fills half the band.
pub fn band_limited(lag: usize) -> f64 {
    let angle = lag as f64 * std::f64::consts::PI;
    if lag == 0 { 0.5 } else { (0.5 * angle).sin() / angle }
}

pub const FORMS: [Form; 3] = [Form::Plain, Form::Transposed, Form::Adjoint];

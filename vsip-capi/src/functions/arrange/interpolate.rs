//! Curves through samples `y0` at the places `x0`.

use std::marker::PhantomData;

use vsip::{ComplexPart, Interpolation};

use crate::prelude::*;

const PIECEWISE: [Interpolation; 2] = [Interpolation::Nearest, Interpolation::Linear];

/// The most samples that a spline may have. It needs no storage.
#[object("spline_{f,d}")]
struct Spline<T> {
    most_samples: Length,
    precision: PhantomData<T>,
}

impl<T> Spline<T> {
    fn through(&self, samples: Length) -> Result<Interpolation> {
        let most = self.most_samples;
        require!(
            samples <= most,
            "`x0` has {samples} elements, and `spline` was created for {most}"
        );
        Ok(Interpolation::NaturalSpline)
    }
}

/// Interpolates each row, or each column.
fn along_lines<T: ComplexPart>(
    curve: Interpolation,
    x0: &Vector<T>,
    y0: Matrix<T>,
    major: Major,
    x: &Vector<T>,
) -> Result<Matrix<T>> {
    let as_rows = |matrix: Matrix<T>| if major == Major::Row { matrix } else { matrix.t() };
    let y0 = as_rows(y0);
    let (places, samples) = (x0.len(), y0.shape()[1]);
    require!(places == samples, "`x0` has {places} places, and `y0` has samples for {samples}");
    // The standard has no limit on the places, as `f32` ones would.
    y0.try_interpolate_uneven(&x0.cast::<f64>(), &x.cast::<f64>(), curve).map(as_rows)
}

fn along_vector<T: ComplexPart>(
    curve: Interpolation,
    x0: &Vector<T>,
    y0: &Vector<T>,
    x: &Vector<T>,
) -> Result<Vector<T>> {
    along_lines(curve, x0, y0.insert_axis(Axis(0)), Major::Row, x).map(|rows| rows.row(0))
}

/// The values at `x`, from samples `y0` at the rising places `x0`. Beyond an end, the end's value holds. Of two
/// samples that are equally near, the later is the nearest.
#[family("vinterp_{nearest,linear}_{f,d}")]
fn piecewise(x0: Vector<T>, y0: Vector<T>, x: Vector<T>) -> Result<Vector<T>> {
    along_vector(PIECEWISE[CHOICE], &x0, &y0, &x)
}

/// The same as for a vector, along each row or each column of `y0`.
#[family("minterp_{nearest,linear}_{f,d}")]
fn piecewise_lines(x0: Vector<T>, y0: Matrix<T>, major: Major, x: Vector<T>) -> Result<Matrix<T>> {
    along_lines(PIECEWISE[CHOICE], &x0, y0, major, &x)
}

/// An object for splines through as many as `most_samples`, which is 3 or more.
#[family("spline_create_{f,d}")]
fn create(most_samples: Length) -> Result<New<Spline<T>>> {
    require!(most_samples > 2, "`most_samples` is {most_samples}, and must be 3 or more");
    Ok(Spline { most_samples, precision: PhantomData }.into())
}

/// The values at `x` of the natural cubic spline through samples `y0` at the rising places `x0`. Beyond an end,
/// the end's value holds.
#[family("vinterp_spline_{f,d}")]
fn spline(x0: Vector<T>, y0: Vector<T>, spline: Mut<Spline<T>>, x: Vector<T>) -> Result<Vector<T>> {
    along_vector(spline.through(x0.len())?, &x0, &y0, &x)
}

/// The same as for a vector, along each row or each column of `y0`.
#[family("minterp_spline_{f,d}")]
fn spline_lines(
    x0: Vector<T>,
    y0: Matrix<T>,
    spline: Mut<Spline<T>>,
    major: Major,
    x: Vector<T>,
) -> Result<Matrix<T>> {
    along_lines(spline.through(x0.len())?, &x0, y0, major, &x)
}

/// Frees the object, unless it is NULL.
#[family("spline_destroy_{f,d}")]
fn destroy(spline: Owned<Spline<T>>) {
    spline.destroy();
}

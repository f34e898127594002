//! The strings that stand for the engine's enums.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use vsip_core::layout::Edge;
use vsip_core::operations::linalg::Extent;
use vsip_core::operations::signal::*;
use vsip_core::operations::standard::{Binary, Unary};
use vsip_core::operations::{Method, Mode, Reduction};
use vsip_core::primitive::Transform;

/// An argument that names a `T`.
#[derive(Clone, Copy)]
pub struct Named<T>(pub T);

macro_rules! names {
    ($($type:ident, $what:literal { $($name:literal => $value:expr),+ })+) => {$(
        impl FromPyObject<'_, '_> for Named<$type> {
            type Error = PyErr;

            fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
                #[allow(unused_imports)]
                use $type::*;
                match object.extract::<&str>() {
                    $(Ok($name) => Ok(Self($value)),)+
                    _ => Err(unknown($what, &[$($name),+], &object)),
                }
            }
        }
    )+};
}

#[cold]
fn unknown(what: &str, names: &[&str], given: &Bound<PyAny>) -> PyErr {
    PyValueError::new_err(format!("{what} must be one of '{}', not {given:?}", names.join("', '")))
}

names! {
    Average, "average" { "mean" => Mean, "median" => Median }
    BesselNorm, "norm" { "phase" => Phase, "delay" => Delay, "mag" => BesselNorm::Magnitude }
    CombKind, "a comb" {
        "notch" => Notch, "peak" => Peak, "notch between" => NotchBetween, "peak between" => PeakBetween
    }
    DctType, "the type" { "1" => I, "2" => II, "3" => III, "4" => IV }
    Edge, "the padding" {
        "constant" => Constant, "edge" => Nearest, "wrap" => Wrap, "reflect" => Mirror, "symmetric" => Symmetric
    }
    Extent, "mode" { "reduced" => Thin, "complete" => Full }
    FirKind, "type" { "bandpass" => Symmetric, "hilbert" => Antisymmetric, "differentiator" => Differentiator }
    MelScale, "scale" { "slaney" => Slaney, "htk" => Htk }
    Method, "method" { "auto" => Fastest, "direct" => Direct, "fft" => OverlapSave }
    Mode, "mode" { "full" => Full, "same" => Same, "valid" => Valid }
    Norm, "norm" { "backward" => Backward, "ortho" => Ortho, "forward" => Forward }
    Reduction, "a reduction" {
        "sum" => Sum, "mean" => Mean, "max" => Max, "min" => Min, "var" => Variance(0), "argmax" => ArgMax,
        "argmin" => ArgMin, "prod" => Product, "any" => Any, "all" => All, "count" => Count
    }
    Scaling, "scaling" { "density" => Density, "spectrum" => Spectrum }
    Sweep, "method" {
        "linear" => Linear, "quadratic" => Quadratic, "quadratic to vertex" => QuadraticVertexAtEnd,
        "logarithmic" => Logarithmic, "hyperbolic" => Hyperbolic
    }
    Transform, "a transform" { "fft" => Forward, "ifft" => Inverse, "rfft" => RealForward, "irfft" => RealInverse }
    Trend, "the trend" { "constant" => Constant, "linear" => Linear }
}

macro_rules! functions {
    ($($type:ident),+) => {$(
        impl FromPyObject<'_, '_> for Named<$type> {
            type Error = PyErr;

            fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
                let name: &str = object.extract()?;
                let function = $type::named(name).map(Self);
                function.ok_or_else(|| PyValueError::new_err(format!("there is no function `{name}`")))
            }
        }
    )+};
}

functions!(Unary, Binary);

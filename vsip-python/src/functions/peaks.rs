//! Finds and measures peaks.

use std::ops::Bound::{Included, Unbounded};

use pyo3::prelude::*;
use vsip_core::operations::peaks::{self, Conditions, Limits};

use crate::array::Array;
use crate::call::{build, build_all, detached};
use crate::operand::Value;

crate::exports!(; Peaks);

/// The least and the greatest that a measure may be.
type Range = (Option<f64>, Option<f64>);

fn limits((low, high): Range) -> Limits {
    Limits::new((low.map_or(Unbounded, Included), high.map_or(Unbounded, Included)), |end| end)
}

#[pyclass(frozen, module = "vsip._core")]
struct Peaks(peaks::Peaks);

#[pymethods]
impl Peaks {
    #[new]
    fn new(py: Python, x: Value, indices: Value, window: Option<usize>) -> PyResult<Self> {
        detached(py, || {
            let peaks = peaks::Peaks::new(&x.0, &indices.0)?;
            window.map_or(Ok(peaks.clone()), |len| peaks.with_window(len)).map(Self)
        })
    }

    /// `ranges` are those of the plateau's size, the height, the threshold, the prominence and the width.
    #[staticmethod]
    fn find(
        py: Python,
        x: Value,
        mask: Option<Value>,
        ranges: [Range; 5],
        distance: usize,
        relative_height: f64,
        window: Option<usize>,
    ) -> PyResult<Self> {
        let [plateau_size, height, threshold, prominence, width] = ranges.map(limits);
        let window = window.unwrap_or(Conditions::default().window);
        let conditions = Conditions {
            plateau_size,
            height,
            threshold,
            distance,
            prominence,
            width,
            relative_height,
            window,
        };
        detached(py, || conditions.find(&x.0, 0, mask.as_ref().map(|mask| &mask.0))).map(Self)
    }

    fn indices(&self, py: Python) -> PyResult<Array> {
        build(py, || self.0.indices())
    }

    fn prominences(&self, py: Python) -> PyResult<Array> {
        build(py, || self.0.prominences())
    }

    fn thresholds(&self, py: Python) -> PyResult<Vec<Array>> {
        build_all(py, || self.0.thresholds())
    }

    fn plateau_edges(&self, py: Python) -> PyResult<Vec<Array>> {
        build_all(py, || self.0.plateau_edges())
    }

    fn bases(&self, py: Python) -> PyResult<Vec<Array>> {
        build_all(py, || self.0.bases())
    }

    fn widths(&self, py: Python, relative_height: f64) -> PyResult<Vec<Array>> {
        build_all(py, || self.0.widths(relative_height))
    }
}

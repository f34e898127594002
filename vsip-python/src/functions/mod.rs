//! The module's functions, by subject. Their axes count from the start.

mod creation;
mod design;
pub mod elementwise;
mod evaluation;
mod files;
mod filters;
mod linalg;
mod order;
mod peaks;
mod recurrence;
mod signal;
mod spectra;
mod views;
mod waveforms;

use pyo3::prelude::*;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    let subjects = [
        creation::register,
        design::register,
        elementwise::register,
        evaluation::register,
        files::register,
        filters::register,
        linalg::register,
        order::register,
        peaks::register,
        recurrence::register,
        signal::register,
        spectra::register,
        views::register,
        waveforms::register,
    ];
    subjects.iter().try_for_each(|register| register(module))
}

//! The launcher of each anchor.

mod bicubic;
mod correlation;
mod fft;
mod find;
mod fir;
mod histogram;
mod iir;
mod layer;
mod map;
mod reduce;
mod relay;
mod resample;
mod scan;
mod scatter;
mod search;
mod sort;
mod stages;
mod transposer;

use std::fmt;

use vsip_core::DType;
use vsip_core::backend::Launcher;
use vsip_core::kernel::{Anchor, Kernel};

use crate::level::Level;
pub use fir::filter_costs;

/// A launcher that can list its steps.
pub trait Listed: Launcher + fmt::Display {}

impl<L: Launcher + fmt::Display> Listed for L {}

/// Compiles the stages of `kernel`, and plans how its anchor will drive them.
pub fn compile(kernel: &Kernel, level: Level) -> Box<dyn Listed> {
    let input = || kernel.input.as_ref().expect("only a map has no input stage");
    let output = &kernel.output;
    match &kernel.anchor {
        Anchor::Map => Box::new(map::Map::new(output, level)),
        Anchor::Reduce(split, reducers) => {
            Box::new(reduce::Reduction::new(*split, reducers, input(), output, level))
        }
        Anchor::Resample(resample) => resample::compile(resample, input(), output, level),
        Anchor::Correlation(correlation) => {
            correlation::compile(correlation, input(), output, level)
        }
        Anchor::Search(search) => Box::new(search::Searcher::new(*search, input(), output, level)),
        Anchor::Bicubic(bicubic) => {
            Box::new(bicubic::Interpolator::new(*bicubic, input(), output, level))
        }
        Anchor::Layer(layer) => Box::new(layer::Convolver::new(*layer, input(), output, level)),
        Anchor::Fir(fir) => Box::new(fir::Filter::new(*fir, input(), output, level)),
        Anchor::OverlapSave(save) => fir::by_transforms(save, input(), output, level),
        Anchor::Fft(fft) if fft.dtype == DType::C32 => {
            Box::new(fft::Fourier::<f32>::new(fft, input(), output, level))
        }
        Anchor::Fft(fft) => Box::new(fft::Fourier::<f64>::new(fft, input(), output, level)),
        Anchor::Iir(iir) => iir::compile(iir, input(), output, level),
        Anchor::Scan(scan) => scan::compile(scan, input(), output, level),
        Anchor::Histogram(histogram) => histogram::compile(histogram, input(), output, level),
        Anchor::Sort(sort) => sort::compile(sort, input(), output, level),
        Anchor::Find(find) => find::compile(find, input(), output, level),
        Anchor::Scatter(scatter) => {
            let size = kernel.buffers[scatter.target].size();
            Box::new(scatter::Scattering::new(*scatter, size, input(), output, level))
        }
    }
}

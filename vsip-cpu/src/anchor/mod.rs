//! The launcher of each anchor.

mod fft;
mod fir;
mod map;
mod reduce;
mod scatter;

use std::fmt;

use vsip_core::DType;
use vsip_core::backend::Launcher;
use vsip_core::kernel::{Anchor, Kernel};

use crate::level::Level;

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
        Anchor::Resample(_) => todo!(),
        Anchor::Correlation(_) => todo!(),
        Anchor::Fir(fir) => Box::new(fir::Filter::new(*fir, input(), output, level)),
        Anchor::Fft(fft) if fft.dtype == DType::C32 => {
            Box::new(fft::Fourier::<f32>::new(fft, input(), output, level))
        }
        Anchor::Fft(fft) => Box::new(fft::Fourier::<f64>::new(fft, input(), output, level)),
        Anchor::Iir(_) => todo!(),
        Anchor::Scan(_) => todo!(),
        Anchor::Histogram(_) => todo!(),
        Anchor::Sort(_) => todo!(),
        Anchor::Find(_) => todo!(),
        Anchor::Scatter(scatter) => {
            let size = kernel.buffers[scatter.target].size();
            Box::new(scatter::Scattering::new(*scatter, size, input(), output, level))
        }
    }
}

//! The launcher of each primitive.

mod batch;
mod bicubic;
mod bitcast;
mod correlation;
mod fft;
mod find;
mod fir;
mod grid;
mod histogram;
mod iir;
mod layer;
mod map;
mod rank;
mod recurrence;
mod reduce;
mod reduce_then_scan;
mod resample;
mod scan;
mod scatter;
mod search;
mod sliding;
mod sort;
mod stages;
mod tiled;
mod transposer;

use std::fmt;

use vsip_core::DType;
use vsip_core::backend::Launcher;
use vsip_core::kernel::{Kernel, Phase};
use vsip_core::primitive::{Fft, Primitive, Reduce};

use crate::level::Level;
pub use fir::filter_costs;
pub use reduce::{SHORT_SUM, short_sum};
pub use tiled::accepts;

/// A launcher that can print its steps, for `explain`.
pub trait Listed: Launcher + fmt::Display {}

impl<L: Launcher + fmt::Display> Listed for L {}

/// Compiles the prologues and the epilogue of `kernel`, and plans how its primitive will run them.
pub fn compile(kernel: &Kernel, level: Level) -> Box<dyn Listed> {
    if let Some(tiling) = &kernel.tiling {
        return Box::new(tiled::Tiled::new(kernel, tiling, level));
    }
    let Phase { steps, epilogue } = &kernel.phases[0];
    let Some(step) = steps.first() else { return Box::new(map::Map::new(epilogue, level)) };
    let prologue = &step.prologue;
    match &step.primitives[0] {
        Primitive::Reduce(Reduce { split, .. }) => Box::new(reduce::Reduction::new(
            *split,
            &Reduce::reducers(step),
            prologue,
            epilogue,
            level,
        )),
        Primitive::Search(search) => {
            Box::new(search::Searcher::new(*search, prologue, epilogue, level))
        }
        Primitive::Bitcast(bitcast) => {
            Box::new(bitcast::Bitcaster::new(*bitcast, prologue, epilogue, level))
        }
        Primitive::Bicubic(bicubic) => {
            Box::new(bicubic::Interpolator::new(*bicubic, prologue, epilogue, level))
        }
        Primitive::Layer(layer) => {
            Box::new(layer::Convolver::new(*layer, prologue, epilogue, level))
        }
        Primitive::Fir(fir) => Box::new(fir::Filter::new(*fir, prologue, epilogue, level)),
        Primitive::OverlapSave(save) => fir::by_transforms(save, prologue, epilogue, level),
        Primitive::Fft(fft) if fft.dtype == DType::C32 => {
            Box::new(fft::Fourier::<f32>::new(fft.split, &Fft::chain(steps), epilogue, level))
        }
        Primitive::Fft(fft) => {
            Box::new(fft::Fourier::<f64>::new(fft.split, &Fft::chain(steps), epilogue, level))
        }
        Primitive::Histogram(histogram) => histogram::compile(histogram, prologue, epilogue, level),
        Primitive::Recurrence(own) => {
            Box::new(recurrence::Loop::new(own, prologue, epilogue, level))
        }
        Primitive::Correlation(own) => correlation::by_transforms(own, prologue, epilogue, level)
            .unwrap_or_else(|| batch::compile(step, epilogue, false, level)),
        Primitive::Iir(_)
        | Primitive::Rank(_)
        | Primitive::Resample(_)
        | Primitive::Scan(_)
        | Primitive::Sliding(_)
        | Primitive::Sort(_) => batch::compile(step, epilogue, false, level),
        Primitive::WeightGradient(_) => unreachable!("it does not multiply `f16`"),
        Primitive::Find(find) => find::compile(find, prologue, epilogue, level),
        Primitive::Scatter(scatter) => {
            let size = kernel.buffers[scatter.target].size();
            Box::new(scatter::Scattering::new(*scatter, size, prologue, epilogue, level))
        }
    }
}

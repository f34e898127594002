//! Objects that have taps or state: FIR and IIR filters, and convolutions.

use vsip::{Complex, Ix1, Promote, Result, Sample};

use super::{Made, Region, Value, exports, made_from, with_type};
use crate::abi::enums::{AlgorithmHint, State, Support, Symmetry};
use crate::functions::signal::convolution::Convolution;
use crate::functions::signal::convolution_2d::Convolution2d;
use crate::functions::signal::fir::Filter as Fir;
use crate::functions::signal::iir::Cascade;
use crate::functions::signal::kernel::Kernel;

pub struct Filter(Box<dyn AnyFilter>);

/// A filter of any kind and type. The templates have checked the shape of its input.
trait AnyFilter {
    fn run(&mut self, x: &Value) -> Result<Made>;
    fn restart(&mut self) {}
    /// The taps and the most outputs along an axis.
    fn sizes(&self, axis: usize) -> [usize; 2];
    fn copy(&self) -> Box<dyn AnyFilter>;
}

/// A real or complex float.
trait Datum: Sample + Promote<Self, Output = Self> {}
impl Datum for f32 {}
impl Datum for f64 {}
impl Datum for Complex<f32> {}
impl Datum for Complex<f64> {}

impl<T: Datum> AnyFilter for Fir<T, T> {
    fn run(&mut self, x: &Value) -> Result<Made> {
        made_from(self.apply(&x.array()?)?)
    }

    fn restart(&mut self) {
        self.reset();
    }

    fn sizes(&self, _: usize) -> [usize; 2] {
        [self.kernel.len(), self.outputs()]
    }

    fn copy(&self) -> Box<dyn AnyFilter> {
        Box::new(self.clone())
    }
}

impl<T: Datum> AnyFilter for Cascade<T> {
    fn run(&mut self, x: &Value) -> Result<Made> {
        made_from(self.apply(&x.array()?)?)
    }

    fn restart(&mut self) {
        self.reset();
    }

    fn sizes(&self, _: usize) -> [usize; 2] {
        [2 * self.attributes.n2nd, self.attributes.seg_len]
    }

    fn copy(&self) -> Box<dyn AnyFilter> {
        Box::new(self.clone())
    }
}

impl<T: Datum> AnyFilter for Convolution<T, T> {
    fn run(&mut self, x: &Value) -> Result<Made> {
        made_from(self.apply(&x.array()?)?)
    }

    fn sizes(&self, _: usize) -> [usize; 2] {
        [self.kernel.len(), self.outputs.count]
    }

    fn copy(&self) -> Box<dyn AnyFilter> {
        Box::new(self.clone())
    }
}

impl<T: Datum> AnyFilter for Convolution2d<T, T> {
    fn run(&mut self, x: &Value) -> Result<Made> {
        made_from(self.apply(&x.array()?)?)
    }

    fn sizes(&self, axis: usize) -> [usize; 2] {
        [self.taps.shape()[axis], self.outputs[axis].count]
    }

    fn copy(&self) -> Box<dyn AnyFilter> {
        Box::new(self.clone())
    }
}

fn boxed(filter: impl AnyFilter + 'static) -> Result<Made<Filter>> {
    Ok(Some(Box::new(Filter(Box::new(filter)))))
}

exports! {
    fn new_fir(taps: &Value, symmetry: Symmetry, length: usize, decimation: usize, state: State, hint: AlgorithmHint) -> Made<Filter> {
        with_type!(float | complex, taps.node().dtype(), T => {
            boxed(Fir::<T, T>::new(Kernel::new(taps.array()?, symmetry, decimation, hint)?, length, state)?)
        })
    }

    /// From coefficients in double precision, for samples of the type `of`.
    fn new_iir(b: &Value, a: &Value, of: super::Type, length: usize, state: State) -> Made<Filter> {
        with_type!(float | complex, of.get(), T => boxed(Cascade::<T>::new([b.array()?, a.array()?], length, state)?))
    }

    fn new_convolution(taps: &Value, symmetry: Symmetry, input: &Region, decimation: usize, support: Support, hint: AlgorithmHint) -> Made<Filter> {
        with_type!(float | complex, taps.node().dtype(), T => match *input.shape() {
            [rows, columns] => boxed(Convolution2d::<T, T>::new(taps.array()?, symmetry, [rows, columns], decimation, support)?),
            _ => {
                let kernel = Kernel::new(taps.array::<T, Ix1>()?, symmetry, decimation, hint)?;
                boxed(Convolution::<T, T>::new(kernel, input.lengths[0], support)?)
            }
        })
    }

    /// It carries on from the same state.
    fn copy_filter(filter: &Filter) -> Made<Filter> {
        Ok(Some(Box::new(Filter(filter.0.copy()))))
    }

    fn free_filter(filter: Made<Filter>) -> () {
        drop(filter);
        Ok(())
    }

    fn run_filter(filter: &mut Filter, x: &Value) -> Made {
        x.site().scope(|| filter.0.run(x))
    }

    fn reset_filter(filter: &mut Filter) -> () {
        filter.0.restart();
        Ok(())
    }

    /// The number of taps along an axis, or the most outputs.
    fn filter_size(filter: &Filter, axis: usize, of_output: bool) -> usize {
        Ok(filter.0.sizes(axis)[usize::from(of_output)])
    }
}

//! Transforms, correlations, histograms, windows and random numbers.

use std::ffi::c_void;

use vsip::signal::PortableRandom;
use vsip::{Ix1, IxDyn};

use super::{Made, Region, Type, Value, exports, made, made_from, site, with_type};
use crate::abi::enums::{Bias, Direction, Placement, Support};
use crate::functions::random;
use crate::functions::signal::transform::{self, Kind};
use crate::functions::signal::{correlation, histogram, windows};
use crate::require;

#[derive(Clone, Copy)]
#[repr(C)]
#[allow(dead_code, reason = "the templates pass them")]
enum Transform {
    Forward,
    Inverse,
    FromReal,
    ToReal,
}

#[derive(Clone, Copy)]
#[repr(C)]
#[allow(dead_code, reason = "the templates pass them")]
enum Window {
    Blackman,
    Chebyshev,
    Hanning,
    Kaiser,
}

exports! {
    /// Along `axis` alone, or along all. A real side has `length` samples along `axis`.
    fn fourier(x: &Value, kind: Transform, axis: usize, along_all: bool, length: usize, scale: f64) -> Made {
        let kind = match kind {
            Transform::Forward => Kind::Complex(Direction::Forward, Placement::OutOfPlace),
            Transform::Inverse => Kind::Complex(Direction::Inverse, Placement::OutOfPlace),
            Transform::FromReal => Kind::FromReal,
            Transform::ToReal => Kind::ToReal,
        };
        let axes = if along_all { 0..x.node().shape().len() } else { axis..axis + 1 };
        made(transform::transform(x.node(), kind, axes, (axis, length), scale)?)
    }

    /// The lags of a correlation along one axis.
    fn lags(reference: usize, length: usize, support: Support) -> usize {
        Ok(correlation::Attributes::new(reference, length, support)?.lag_len)
    }

    fn correlate(reference: &Value, x: &Value, support: Support, bias: Bias) -> Made {
        let lengths = reference.node().shape().iter().zip(x.node().shape());
        let axes = lengths.map(|(&short, &long)| correlation::Attributes::new(short, long, support));
        let axes = axes.collect::<vsip::Result<Vec<_>>>()?;
        with_type!(float | complex, x.node().dtype(), T => {
            let both = [reference.array()?, x.array()?];
            made_from(x.site().scope(|| correlation::correlate::<T>(&axes, bias, both))?)
        })
    }

    /// The counts of `x`, which is of `f64` or of `i64`, as its `range` is.
    fn count_in_bins(x: &Value, range: *const c_void, bins: usize) -> Made {
        // SAFETY: the templates pass two numbers of the type of `x`.
        made_from(x.site().scope(|| unsafe {
            match x.node().dtype().is_float() {
                true => histogram::count_floats(x.array::<f64, IxDyn>()?.flatten(), *range.cast(), bins),
                false => histogram::count_integers(x.array::<i64, IxDyn>()?.flatten(), *range.cast(), bins),
            }
        })?)
    }

    /// Its weights in double precision, on the CPU.
    fn window(kind: Window, length: usize, parameter: f64) -> Made {
        require!(length > 0, "a window cannot have 0 elements");
        made_from::<_, Ix1>(match kind {
            Window::Blackman => windows::blackman_weights(length),
            Window::Chebyshev => windows::chebyshev_weights(length, parameter),
            Window::Hanning => windows::hanning_weights(length),
            Window::Kaiser => windows::kaiser_weights(length, parameter),
        }?)
    }

    fn new_random(seed: usize, streams: usize, id: usize) -> Made<PortableRandom> {
        Ok(Some(Box::new(random::stream(seed, streams, id)?)))
    }

    fn free_random(generator: Made<PortableRandom>) -> () {
        drop(generator);
        Ok(())
    }

    fn draw_one(generator: &mut PortableRandom, of: Type, is_normal: bool, element: *mut c_void) -> bool {
        with_type!(float | complex, of.get(), T => {
            let drawn: T = if is_normal { generator.next_normal() } else { generator.next_uniform() };
            // SAFETY: the templates pass room for an element of this type.
            unsafe { element.cast::<T>().write(drawn) };
        });
        Ok(true)
    }

    fn draw(generator: &mut PortableRandom, of: Type, is_normal: bool, shape: &Region, is_far: bool) -> Made {
        with_type!(float | complex, of.get(), T => made_from::<T, IxDyn>(site(is_far).scope(|| match is_normal {
            true => generator.try_normal(shape.shape()),
            false => generator.try_uniform(shape.shape()),
        })?))
    }
}

//! Reductions and order statistics of overlapping frames, against plain loops.

mod folds;
mod graphs;
mod ranks;

use std::fmt::Debug;

use rayon::prelude::*;
use vsip::prelude::*;
use vsip::{Element, Ix4};

use crate::{Outcome, noise};

/// The most elements that the plain loops of one check read.
const READS: usize = 60_000;

/// Windows of the last two axes of a shape.
#[derive(Clone, Copy, Debug)]
struct Case {
    shape: [usize; 3],
    window: [usize; 2],
    hops: [usize; 2],
}

const fn case(shape: [usize; 3], window: [usize; 2], hops: [usize; 2]) -> Case {
    Case { shape, window, hops }
}

/// Windows along the rows of a matrix.
const fn rows(rows: usize, len: usize, width: usize, hop: usize) -> Case {
    case([1, rows, len], [1, width], [1, hop])
}

impl Case {
    fn counts(self) -> [usize; 2] {
        [0, 1].map(|axis| (self.shape[axis + 1] - self.window[axis]) / self.hops[axis] + 1)
    }

    fn area(self) -> usize {
        self.window[0] * self.window[1]
    }

    /// Noise, through `convert`.
    fn signal<T>(self, convert: impl Fn(f32) -> T) -> Vec<T> {
        noise(self.shape.iter().product(), 1).into_iter().map(convert).collect()
    }

    /// Noise with ties and zeros of both signs, and with what is not finite in some of its windows.
    fn awkward_signal(self) -> Vec<f32> {
        let mut x = self.signal(|x| if x.abs() < 0.2 { (x * 20.0).round() / 20.0 } else { x });
        let len = x.len();
        for (ninth, value) in [(0, f32::INFINITY), (2, f32::NEG_INFINITY), (9, -f32::NAN)] {
            x[(len - 1) * ninth / 9] = value;
        }
        x[len / 7] = f32::NAN;
        x
    }

    /// A window along the last axis for each index of the others.
    fn frames<T: Element>(self, signal: &[T]) -> Array<T, Ix4> {
        let ([images, height, width], [down, across]) = (self.shape, self.counts());
        let strides = [height * width, self.hops[0] * width, self.hops[1], width, 1];
        let shape = (images, down, across, self.window[0], self.window[1]);
        (Vector::from(signal).strided(0, shape, &strides.map(|stride| stride as isize))).reshape((
            images,
            down,
            across,
            self.area(),
        ))
    }

    /// Holds `results` to what `agrees` says of their windows: all of them, or if those are many,
    /// some that lie evenly from the first to the last.
    #[track_caller]
    fn check<T: Copy, U: Element + Debug>(
        self,
        signal: &[T],
        results: Tensor<U>,
        agrees: impl Fn(U, Vec<T>) -> bool,
    ) -> Outcome {
        let ([images, height, width], [down, across]) = (self.shape, self.counts());
        assert_eq!(results.shape(), [images, down, across]);
        let results = results.to_vec()?;
        let checks = (READS / self.area()).max(8).min(results.len());
        for index in (0..checks).map(|k| k * (results.len() - 1) / (checks - 1).max(1)) {
            let (line, column) = (index / across, index % across * self.hops[1]);
            let first = (line / down * height + line % down * self.hops[0]) * width + column;
            let row = |row: usize| &signal[first + row * width..][..self.window[1]];
            let window = (0..self.window[0]).map(row).collect::<Vec<_>>().concat();
            assert!(agrees(results[index], window), "{self:?}: {:?} at {index}", results[index]);
        }
        Ok(())
    }
}

/// Equal in sign too, or both NaN.
fn is_same(actual: impl Into<f64>, expected: impl Into<f64>) -> bool {
    let (actual, expected) = (actual.into(), expected.into());
    actual.to_bits() == expected.to_bits() || (actual.is_nan() && expected.is_nan())
}

/// The plain loops check only some of the larger cases' results.
#[test]
#[ignore = "needs a GPU"]
fn on_a_gpu_every_result_is_that_of_the_cpu() -> Outcome {
    let devices = [Device::builder("cuda").open()?, Device::cpu()];
    let compare = |case: &Case, statistic: fn(Array<f32, Ix4>) -> Tensor<f32>| {
        // Sums of these are exact.
        let x = Vec::from_iter(case.awkward_signal().iter().map(|x| (x * 65_536.0).round()));
        let [gpu, cpu] =
            devices.each_ref().map(|on| on.scope(|| statistic(case.frames(&x)).to_vec()));
        assert!(gpu?.into_iter().zip(cpu?).all(|(a, b)| a == b || is_same(a, b)), "{case:?}");
        Ok(())
    };
    folds::CASES.par_iter().try_for_each(|case| compare(case, |x| x.sum_axis(Axis(3))))?;
    ranks::CASES.par_iter().try_for_each(|case| compare(case, |x| x.median_axis(Axis(3))))
}

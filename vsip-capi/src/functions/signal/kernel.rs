//! What FIR filters, convolutions and correlations share: their taps, and the limits on their lengths.

use std::sync::OnceLock;

use vsip::ndarray::Slice;
use vsip::signal::{Fir, Method};
use vsip::{HasAxes, Sample, try_concatenate};

use crate::memory::Site;
use crate::prelude::*;

/// The library's longest array.
const LONGEST: usize = 1 << 58;

/// Fails unless a view could have `length` samples.
pub fn check_length(length: usize) -> Result<()> {
    require!((1..=LONGEST).contains(&length), "`length` must be from 1 to 2^58, not {length}");
    Ok(())
}

/// One of the choices of `{,c,rc}`.
pub struct Prefix<const CHOICE: usize>;

/// The types of a filter's taps and samples, in the precision `F`.
pub trait Types<F> {
    type Tap;
    type Datum;
}

impl<F> Types<F> for Prefix<0> {
    type Tap = F;
    type Datum = F;
}

impl<F> Types<F> for Prefix<1> {
    type Tap = Complex<F>;
    type Datum = Complex<F>;
}

impl<F> Types<F> for Prefix<2> {
    type Tap = F;
    type Datum = Complex<F>;
}

pub type Tap<F, const CHOICE: usize> = <Prefix<CHOICE> as Types<F>>::Tap;
pub type Datum<F, const CHOICE: usize> = <Prefix<CHOICE> as Types<F>>::Datum;

/// All the taps, from the first half along each axis of ones that are conjugate symmetric.
pub fn unfolded<K: Sample, D: HasAxes>(
    given: Array<K, D>,
    symmetry: Symmetry,
) -> Result<Array<K, D>> {
    let unfold = |taps: Array<K, D>, axis| {
        let mirrored = match symmetry {
            Symmetry::None => return Ok(taps),
            Symmetry::OddLength => taps.shape()[axis] - 1,
            Symmetry::EvenLength => taps.shape()[axis],
        };
        let mirror = taps.try_slice_axis(Axis(axis), Slice::from(..mirrored).step_by(-1))?.conj();
        try_concatenate(Axis(axis), &[&taps, &mirror])
    };
    (0..given.ndim()).try_fold(given, unfold)?.evaluated()
}

/// Taps, and a decimating filter of them for each device.
#[derive(Clone)]
pub struct Kernel<K> {
    taps: Vector<K>,
    pub symmetry: Symmetry,
    decimation: usize,
    method: Method,
    at_rest: [OnceLock<Fir<K>>; 2],
}

impl<K: Sample> Kernel<K> {
    /// From all the taps, or from the first half of ones that are conjugate symmetric.
    pub fn new(
        given: Vector<K>,
        symmetry: Symmetry,
        decimation: usize,
        hint: AlgorithmHint,
    ) -> Result<Self> {
        require!(decimation > 0, "`decimation` cannot be 0");
        let method = if hint == AlgorithmHint::Noise { Method::Direct } else { Method::Fastest };
        Ok(Self {
            taps: unfolded(given, symmetry)?,
            symmetry,
            decimation,
            method,
            at_rest: Default::default(),
        })
    }

    /// The number of taps, with both halves.
    pub fn len(&self) -> usize {
        self.taps.len()
    }

    /// Input samples per output.
    pub fn decimation(&self) -> usize {
        self.decimation
    }

    /// A filter at `site` that has seen no samples.
    pub fn filter(&self, site: Site) -> Result<Fir<K>> {
        let kept = &self.at_rest[site as usize];
        if let Some(filter) = kept.get() {
            return Ok(filter.clone());
        }
        let taps = self.taps.to_device(&site.device());
        let filter = Fir::with_method(&taps, self.decimation, self.method)?;
        Ok(kept.get_or_init(|| filter).clone())
    }

    /// The zeros to put before `samples` others, so that the next sample gives an output.
    pub fn zeros_before(&self, samples: usize) -> usize {
        samples.next_multiple_of(self.decimation) - samples
    }
}

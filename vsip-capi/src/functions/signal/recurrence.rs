//! Second-order sections as a loop on the host, for filters that the library's parallel form cannot take.

use vsip::{Sample, bridge};

use crate::prelude::*;

/// A cascade in transposed direct form II.
#[derive(Clone)]
pub struct Recurrence {
    /// Rows of `b0, b1, b2, 1, a1, a2`.
    sections: Vec<[f64; 6]>,
    delays: Vec<[Complex<f64>; 2]>,
}

impl Recurrence {
    pub fn new(sections: &Matrix<f64>) -> Result<Self> {
        let sections = sections.to_vec()?.as_chunks().0.to_vec();
        Ok(Self { delays: vec![Default::default(); sections.len()], sections })
    }

    fn advance(&mut self, sample: Complex<f64>) -> Complex<f64> {
        let stages = self.sections.iter().zip(&mut self.delays);
        stages.fold(sample, |x, (&[b0, b1, b2, _, a1, a2], delays)| {
            let y = x * b0 + delays[0];
            *delays = [x * b1 - y * a1 + delays[1], x * b2 - y * a2];
            y
        })
    }

    /// The outputs of the next segment, on its device.
    pub fn apply<T: Sample>(&mut self, segment: &Vector<T>) -> Result<Vector<T>> {
        let wide: Vector<Complex<f64>> =
            bridge::array(bridge::node(segment).cast(<Complex<f64> as vsip::Element>::DTYPE))?;
        let outputs: Vec<_> = wide.to_vec()?.into_iter().map(|x| self.advance(x)).collect();
        let outputs = Vector::from(outputs).to_device(&segment.device());
        bridge::array(match T::DTYPE.is_complex() {
            true => bridge::node(&outputs).cast(T::DTYPE),
            false => bridge::node(&outputs.re()).cast(T::DTYPE),
        })
    }

    pub fn reset(&mut self) {
        self.delays.fill(Default::default());
    }
}

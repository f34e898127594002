//! The parts of a recording between retunings, whose spectra must not be mixed.

use std::ops::Range;

use anyhow::{Result, ensure};
use vsip::prelude::*;

use super::Spectra;

/// Samples at one centre frequency.
#[derive(Clone)]
pub struct Capture {
    pub centre: f64,
    /// The last capture's have no end.
    pub samples: Range<usize>,
    /// The frames that lie wholly within it.
    pub frames: Range<usize>,
}

impl Spectra<'_> {
    /// There is one, unless the receiver was retuned.
    pub fn captures(&self) -> Vec<Capture> {
        let retunings = self.info().retunings();
        let first = (0, self.info().centre_frequency.unwrap_or(0.0));
        let starts =
            [first].into_iter().chain(retunings.iter().map(|it| (it.frame, it.centre_frequency)));
        let ends = retunings.iter().map(|it| it.frame).chain([usize::MAX]);
        let capture = |((start, centre), end): ((usize, f64), usize)| {
            let last = end.checked_sub(self.len).map_or(0, |start| start / self.hop + 1);
            Capture { centre, samples: start..end, frames: start.div_ceil(self.hop)..last }
        };
        starts.zip(ends).map(capture).filter(|capture| !capture.samples.is_empty()).collect()
    }

    /// [`for_each`](Self::for_each), with the index in `captures` that the frames belong to. Those that span a
    /// retuning are left out. It gives the number of all the frames.
    pub fn for_each_in(
        &mut self,
        captures: &[Capture],
        consume: &mut dyn FnMut(usize, Matrix<f64>) -> Result<()>,
    ) -> Result<usize> {
        let (mut seen, mut current, mut is_used) = (0, 0, vec![false; captures.len()]);
        self.for_each(&mut |power| {
            let end = seen + power.shape()[0];
            while let Some(Capture { frames, .. }) = captures.get(current) {
                let (first, last) = (frames.start.max(seen), frames.end.min(end));
                if first < last {
                    is_used[current] = true;
                    consume(current, power.slice(s![first - seen..last - seen, ..]))?;
                }
                if frames.end > end {
                    break;
                }
                current += 1;
            }
            seen = end;
            Ok(())
        })?;
        let (name, len) = (&self.input.name, self.len);
        let advice = format!("a frame of {len} between retunings: choose a shorter one with --fft");
        ensure!(is_used.contains(&true), "{name}: there is never {advice}");
        let is_lost = |&(capture, is_used): &(&Capture, &bool)| {
            !is_used && capture.samples.start < self.input.reader.position()
        };
        if let lost @ 1.. = captures.iter().zip(&is_used).filter(is_lost).count() {
            self.warn(format_args!("{lost} capture(s) are left out, for want of {advice}"));
        }
        Ok(seen)
    }
}

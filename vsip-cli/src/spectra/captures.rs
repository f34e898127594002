//! The parts of a recording between retunings, whose spectra must not be mixed.

use std::ops::Range;

use anyhow::{Result, ensure};
use vsip::prelude::*;

use super::Spectra;

/// Centres that span no more than this share of a bin count as one, as when a receiver tracks a Doppler shift.
const MAX_DRIFT: f64 = 0.5;

/// Samples at one centre frequency.
#[derive(Clone)]
pub struct Capture {
    pub centre: f64,
    /// The last capture's have no end.
    pub samples: Range<usize>,
    /// The frames that lie wholly within it.
    pub frames: Range<usize>,
}

/// Groups the centres that span up to `width`, gives each group its earliest, and joins neighbours that are then alike.
fn merge_centres(starts: &mut Vec<(usize, f64)>, width: f64) {
    let mut order = Vec::from_iter(0..starts.len());
    order.sort_by(|&a, &b| starts[a].1.total_cmp(&starts[b].1));
    let mut rest = &order[..];
    while let Some(&lowest) = rest.first() {
        let group;
        (group, rest) =
            rest.split_at(rest.partition_point(|&it| starts[it].1 <= starts[lowest].1 + width));
        let centre = starts[*group.iter().min().expect("it has the lowest")].1;
        group.iter().for_each(|&index| starts[index].1 = centre);
    }
    starts.dedup_by_key(|start| start.1);
}

impl Spectra<'_> {
    /// There is one, unless the receiver was retuned.
    pub fn captures(&self) -> Vec<Capture> {
        let retunings = self.info().retunings();
        let first = (0, self.info().centre_frequency.unwrap_or(0.0));
        let later = retunings.iter().map(|it| (it.frame, it.centre_frequency));
        let mut starts = Vec::from_iter([first].into_iter().chain(later));
        let bin = self.info().sample_rate.map_or(0.0, |rate| rate / self.len as f64);
        merge_centres(&mut starts, MAX_DRIFT * bin);
        let ends = starts[1..].iter().map(|start| start.0).chain([usize::MAX]);
        let capture = |((start, centre), end): ((usize, f64), usize)| {
            let last = end.checked_sub(self.len).map_or(0, |start| start / self.hop + 1);
            Capture { centre, samples: start..end, frames: start.div_ceil(self.hop)..last }
        };
        starts
            .iter()
            .copied()
            .zip(ends)
            .map(capture)
            .filter(|capture| !capture.samples.is_empty())
            .collect()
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
        let advice = format!(
            "a frame of {len} between retunings: choose a shorter one with --fft, or one centre with --centre"
        );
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

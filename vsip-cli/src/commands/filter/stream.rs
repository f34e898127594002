//! Takes a recording through the filters, block by block.

use anyhow::{Result, ensure};
use vsip::prelude::*;
use vsip::signal::{Iir, Method, Resampler};
use vsip::{CastTo, ComplexPart, Promote};
use vsip_io::{Scaled, Writer};

use super::design::Chain;
use crate::input::Input;
use crate::warn;

/// The values in a block: few enough for the CPU's cache, or enough to fill a GPU.
const CPU_BLOCK: usize = 1 << 19;
const GPU_BLOCK: usize = 1 << 22;
/// The most samples that the filters may hold, over all channels.
const MAX_HELD: usize = 1 << 26;
const MAX_USUAL_CHANNELS: usize = 64;
/// A guard would sum each output directly while the stream starts and ends, which costs the square of the taps.
const MAX_GUARDED_TAPS: usize = 4096;

struct Filters<F> {
    recursive: Option<Iir>,
    finite: Option<Fir<F>>,
    resampler: Option<Resampler<F>>,
    /// The outputs by which the two FIR filters are late.
    delay: usize,
}

impl<F: ComplexPart> Filters<F>
where
    f64: CastTo<F>,
{
    fn new(chain: &Chain) -> Result<Self> {
        let rows =
            chain.sections.iter().map(Matrix::to_vec).collect::<vsip::Result<Vec<_>>>()?.concat();
        let sections = Matrix::from_shape_vec((rows.len() / 6, 6), rows)?;
        let recursive = (!sections.is_empty()).then(|| Iir::new(&sections)).transpose()?;
        let finite = chain.taps.as_ref().map(|taps| {
            let method =
                if taps.len() > MAX_GUARDED_TAPS { Method::OverlapSave } else { Method::Fastest };
            Fir::with_method(&taps.cast::<F>(), 1, method)
        });
        let finite = finite.transpose()?;
        let (mut resampler, mut delay) =
            (None, chain.taps.as_ref().map_or(0, |taps| taps.len() / 2));
        if let Some(resampling) = &chain.resampling {
            // Zeros before the taps make the delay a whole number of outputs.
            let (up, down) = (resampling.up, resampling.down);
            let fine = delay * up + resampling.taps.len() / 2;
            delay = fine.div_ceil(down);
            let taps = (&resampling.taps * up as f64).pad(
                Axis(0),
                (delay * down - fine, 0),
                Pad::Constant(0.0),
            );
            resampler = Some(Resampler::new(&taps.cast::<F>(), up, down)?);
        }
        Ok(Self { recursive, finite, resampler, delay })
    }

    fn apply<S: Scaled>(&mut self, mut block: Matrix<S>) -> Result<Matrix<S>>
    where
        F: Promote<S, Output = S>,
    {
        if let Some(filter) = &mut self.recursive {
            block = filter.try_apply(&block)?;
        }
        if let Some(filter) = &mut self.finite {
            block = filter.try_apply(&block)?;
        }
        if let Some(filter) = &mut self.resampler {
            block = filter.try_apply(&block)?;
        }
        Ok(block)
    }
}

/// Writes samples of `S`, whose parts are `F`, that last as long as the input and are in step with it.
pub fn filter<S, F>(chain: &Chain, input: &mut Input, writer: &mut Writer<'_>) -> Result<()>
where
    S: Scaled,
    F: ComplexPart + Promote<S, Output = S>,
    f64: CastTo<F>,
{
    let (channels, growth) = (input.reader.info().channels(), chain.outputs_of(1));
    let history = chain.taps.as_ref().map_or(0, |taps| taps.len())
        + chain.resampling.as_ref().map_or(0, |resampling| resampling.taps.len() / resampling.up);
    ensure!(
        channels.saturating_mul(history + growth) <= MAX_HELD,
        "{}: {channels} channels are too many for a filter of {history} taps: is time its first axis?",
        input.name
    );
    let budget = if Device::default().is_cpu() { CPU_BLOCK } else { GPU_BLOCK };
    let block_len = (budget / (channels * growth).max(1)).max(1);
    let (mut filters, progress) = (Filters::<F>::new(chain)?, input.progress());
    let (delay, mut inputs, mut made) = (filters.delay, 0, 0);
    let mut is_spoilt = false;
    // Gives how many outputs are still owed for so many inputs.
    let mut push = |block: Matrix<S>, inputs: usize| -> Result<usize> {
        let (outputs, end) = (filters.apply(block)?.t(), delay + chain.outputs_of(inputs));
        let len = outputs.shape()[0];
        let [first, last] =
            [delay, end].map(|index| index.saturating_sub(made).min(len) * channels);
        let values = outputs.to_vec()?;
        is_spoilt |= !outputs.is_finite().all().get()?;
        writer.write(&values[first..last])?;
        made += len;
        Ok(end.saturating_sub(made))
    };
    let mut owed = 0;
    for block in input.reader.blocks::<S>(block_len)? {
        let block = block?;
        inputs += block.shape()[1];
        owed = push(block, inputs)?;
        progress.set_position(inputs as u64);
    }
    while owed > 0 {
        owed = push(Matrix::full((channels, block_len.min(history)), S::default()), inputs)?;
    }
    if is_spoilt {
        warn(format_args!(
            "{}: NaN or infinite samples have spread through the filter",
            input.name
        ));
    }
    if channels > inputs.max(MAX_USUAL_CHANNELS) {
        warn(format_args!(
            "{}: it has {channels} channels of {inputs} samples: is time its first axis?",
            input.name
        ));
    }
    Ok(())
}

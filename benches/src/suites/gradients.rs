//! Losses with their gradients.

use vsip::layers::{Conv, Feature};
use vsip::prelude::*;
use vsip::{CastTo, Ix4, Result, value_and_grad};

use crate::bench::Bench;
use crate::data::{complex, random};
use crate::limits::{filter_operations, moving};

pub fn run(bench: &Bench) -> Result<()> {
    let count = bench.count(1 << 24);
    let (x, y) = (random(count, 1), random(count, 2));
    bench.try_time("a robust loss, by its samples", moving(12 * count), || {
        value_and_grad(&x, |x| Ok((x.tanh() - &y).square().ln_1p().mean()))
    })?;

    let taps = random(32, 3);
    let work = moving(8 * count).computing(2.0 * filter_operations(count, 32));
    bench.try_time("a filter's error, by its 32 taps", work, || {
        let wanted = y.slice(s![31..]);
        value_and_grad(&taps, |taps| Ok((x.convolve(taps, Mode::Valid) - wanted).square().mean()))
    })?;

    let (echoes, phases) = (complex((count / 1024, 1024), 1), random(1024, 2));
    bench.try_time("an image's sharpness, by 1024 phases", moving(8 * count), || {
        value_and_grad(&phases, |phases| {
            Ok((&echoes * phases.expj()).fft().norm_sqr().square().mean())
        })
    })?;

    let (table, positions) = (random(4096, 1), ((&x + 1.0) * 2047.0).evaluated()?);
    bench.try_time("interpolation, by a table of 4096", moving(8 * count), || {
        value_and_grad(&table, |table| Ok((table.interpolate(&positions) - &y).square().mean()))
    })?;

    if bench.is_cpu() { layer::<f32>(bench) } else { layer::<f16>(bench) }
}

fn layer<T: Feature + CastTo<f32>>(bench: &Bench) -> Result<()>
where
    f32: CastTo<T>,
{
    let features: Array<T, Ix4> = random((bench.count(16), 128, 128, 64), 1).cast().evaluated()?;
    let operations = 3.0 * 2.0 * 9.0 * 64.0 * features.len() as f64;
    let work = moving(2 * size_of::<T>() * features.len()).computing(operations).in_half();
    let at = (random((64, 64, 3, 3), 2), random(64, 3), features);
    bench.try_time("a layer of 64 channels, by its weights and features", work, || {
        value_and_grad(&at, |(weights, bias, features)| {
            Ok(Conv::<T>::new(weights, bias)?.apply(features).relu().sum())
        })
    })
}

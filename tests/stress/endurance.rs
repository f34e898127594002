//! Long streams keep their memory flat. `VSIP_BLOCKS` sets their length.

use vsip::Result;
use vsip::prelude::*;
use vsip::signal::{Band, Iir, Oscillator, Resampler, butterworth};
use vsip::stream::{self, Recording};

use crate::{Outcome, alone, heap, own_device, setting};

const BLOCK: usize = 64;

/// A receiver of a tone at a quarter of the sample rate, whose every filter passes a constant unchanged.
fn receiver() -> Result<impl FnMut(&Vector<f32>) -> Result<Vector<f32>> + Send + use<>> {
    let (mut tuner, mut fir) =
        (Oscillator::new(-0.25, 1.0)?, Fir::decimating(&Vector::full(4, 0.25_f32), 2)?);
    let mut resampler = Resampler::new(&Vector::full(6, 0.5_f32), 3, 2)?;
    let mut iir = Iir::new(&butterworth::<f64>(2, Band::LowPass(0.2), 1.0)?)?;
    Ok(move |x: &Vector<f32>| {
        let level = fir.try_apply(&(x * tuner.next_block::<f32>(x.len())))?.re();
        iir.try_apply(&resampler.try_apply(&level)?)
    })
}

fn tone(block: &mut [f32]) {
    block.chunks_mut(4).for_each(|period| period.copy_from_slice(&[2.0, 0.0, -2.0, 0.0]));
}

/// The pages that Linux has resident, which include the driver's. Elsewhere it is 0.
fn resident_bytes() -> usize {
    let sizes = std::fs::read_to_string("/proc/self/statm").unwrap_or_default();
    4096 * sizes.split(' ').nth(1).map_or(0, |pages| pages.parse().unwrap())
}

/// Gives `stream` a function to call for each block, which says whether there are more. The most memory in the last
/// three quarters must be about that in the first.
fn stays_flat(stream: impl FnOnce(&mut dyn FnMut() -> bool) -> Outcome) -> Outcome {
    let _alone = alone();
    let (device, blocks) = (own_device()?, setting("VSIP_BLOCKS", 6000));
    let (mut done, mut most) = (0, [[0; 3]; 2]);
    device.scope(|| {
        stream(&mut || {
            let (stats, most) = (device.stats(), &mut most[usize::from(4 * done > blocks)]);
            let resident = if done % 100 == 0 { resident_bytes() } else { 0 };
            let now = [stats.bytes_in_use + stats.idle_bytes, heap::bytes_in_use(), resident];
            *most = std::array::from_fn(|kind| most[kind].max(now[kind]));
            done += 1;
            done <= blocks
        })
    })?;
    println!(
        "bytes of the device, of the heap and resident, early and late in {blocks} blocks: {most:?}"
    );
    let slack = [16 << 10, 64 << 10, 8 << 20];
    assert!(
        done > blocks && (0..3).all(|kind| most[1][kind] <= most[0][kind] + slack[kind]),
        "{most:?}"
    );
    Ok(())
}

fn run(
    more: &mut dyn FnMut() -> bool,
    mut chain: impl FnMut(&Vector<f32>) -> Result<Vector<f32>>,
) -> Outcome {
    let source = |block: &mut [f32]| {
        tone(block);
        Ok(if more() { BLOCK } else { 0 })
    };
    let mut received = 0;
    stream::run(
        BLOCK,
        source,
        |x| chain(&x),
        |levels| {
            received += 1;
            assert!(
                received < 3 || levels.iter().all(|level| (level - 1.0).abs() < 1e-5),
                "{received}: {levels}"
            );
            Ok(())
        },
    )
}

#[test]
fn a_stream_keeps_its_memory_flat() -> Outcome {
    stays_flat(|more| run(more, receiver()?))
}

#[test]
fn a_recorded_stream_keeps_its_memory_flat() -> Outcome {
    stays_flat(|more| {
        let mut recording = Recording::new(receiver()?);
        run(more, |x| recording.run(x))
    })
}

#[test]
fn a_stream_that_is_read_only_at_its_end_keeps_its_memory_flat() -> Outcome {
    stays_flat(|more| {
        let (mut chain, mut peak, mut block) =
            (receiver()?, Vector::<f32>::zeros(48), [0.0; BLOCK]);
        tone(&mut block);
        chain(&Vector::from(block)).map(drop)?;
        while more() {
            peak = peak.maximum(chain(&Vector::from(block))?);
        }
        assert!(peak.to_vec()?.iter().all(|level| (level - 1.0).abs() < 1e-5), "{peak}");
        Ok(())
    })
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn dropped_tables_leave_the_process() -> Outcome {
    const LIMIT: usize = 32 << 20;
    let _alone = alone();
    let device = Device::builder("cpu").memory_limit(LIMIT).open()?;
    let before = resident_bytes();
    for len in (100_001..).step_by(2).take(300) {
        device.scope(|| Vector::<f32>::ramp(0.0, 1.0, len).fft().norm().max().get())?;
        let grown = resident_bytes().saturating_sub(before);
        assert!(grown < 3 * LIMIT, "{grown} bytes at a length of {len}");
    }
    device.release_idle_memory();
    assert!(resident_bytes() < before + LIMIT / 2);
    Ok(())
}

//! Streams of blocks, and recorded chains.

use std::sync::OnceLock;
use std::time::Instant;

use vsip::Result;
use vsip::interop::cudarc::driver::{CudaContext, DevicePtr, DriverError, result, sys};
use vsip::prelude::*;
use vsip::signal::Oscillator;
use vsip::stream::{self, Recording};

use crate::bench::{Bench, Cost};
use crate::data::{complex, random};
use crate::limits::{lasting, moving};

/// A name, whether blocks go to the device, and whether they come back.
type Direction = (&'static str, bool, bool);

const STEPS: usize = 32;
const OUT: Direction = ("from the device", false, true);
const DIRECTIONS: [Direction; 3] = [("to the device", true, false), OUT, ("both ways", true, true)];

pub fn run(bench: &Bench) -> Result<()> {
    for direction in DIRECTIONS.into_iter().filter(|_| !bench.is_cpu()) {
        let bare = bare_rate(direction).expect("the driver copies");
        [1 << 22, 1 << 18].into_iter().try_for_each(|len| copies(bench, direction, len, bare))?;
    }
    replays(bench, "32 maps of 256 samples", || {
        Ok(|x: &Block| (0..STEPS).try_fold(x.clone(), |x, _| (x * 0.5 + 1.0).evaluated()))
    })?;
    replays(bench, "32 filters of 256 samples", || filters(STEPS))
}

/// The bytes a second that the link takes from a GPU to the host.
pub fn link_rate() -> f64 {
    static RATE: OnceLock<f64> = OnceLock::new();
    *RATE.get_or_init(|| bare_rate(OUT).expect("the driver copies"))
}

/// The link's own speed each way: back-to-back copies of pinned memory, on a stream for each direction.
fn bare_rate((_, goes_up, goes_down): Direction) -> Result<f64, DriverError> {
    const BYTES: usize = 16 << 20;
    const COPIES: usize = 64;
    let context = CudaContext::new(0)?;
    let (up, down) = (context.new_stream()?, context.new_stream()?);
    let (target, source) = (up.alloc_zeros::<u8>(BYTES)?, down.alloc_zeros::<u8>(BYTES)?);
    let (target, source) = (target.device_ptr(&up).0, source.device_ptr(&down).0);
    // SAFETY: the two halves are used apart, by copies of their own size, which end before they are freed.
    unsafe {
        let host = result::malloc_host(2 * BYTES, 0)?;
        host.write_bytes(0, 2 * BYTES);
        let start = Instant::now();
        for _ in 0..COPIES {
            if goes_up {
                sys::cuMemcpyHtoDAsync_v2(target, host, BYTES, up.cu_stream()).result()?;
            }
            if goes_down {
                sys::cuMemcpyDtoHAsync_v2(host.add(BYTES), source, BYTES, down.cu_stream())
                    .result()?;
            }
        }
        context.synchronize()?;
        let rate = (BYTES * COPIES) as f64 / start.elapsed().as_secs_f64();
        result::free_host(host).map(|()| rate)
    }
}

/// A stream that does next to nothing but copy. The source and the sink stand for a device that writes and
/// reads the blocks in place, so no time goes to the host's own copying.
fn copies(
    bench: &Bench,
    (direction, goes_up, goes_down): Direction,
    len: usize,
    bare_rate: f64,
) -> Result<()> {
    const WARM_UP: usize = 16;
    let case = format!("a block of {} MiB, {direction}", (4 * len) >> 20);
    if !bench.wants(&case) {
        return Ok(());
    }
    let (blocks, resident) = ((bench.scale << 29) / len, random(len, 1));
    let (mut sent, mut received, mut start, mut seconds) = (0, 0, Instant::now(), 0.0);
    let source = |block: &mut [f32]| {
        sent += 1;
        Ok(if sent > WARM_UP + blocks { 0 } else { block.len() })
    };
    let chain = |block: Vector<f32>| {
        let block = if goes_up { block } else { resident.clone() };
        Ok(if goes_down { block * 2.0 } else { block.sum().flatten() })
    };
    stream::run(if goes_up { len } else { 1 }, source, chain, |_| {
        received += 1;
        start = if received == WARM_UP { Instant::now() } else { start };
        seconds = start.elapsed().as_secs_f64() / blocks as f64;
        Ok(())
    })?;
    let (bytes, cost) = ((4 * len) as f64, Cost::seconds(seconds));
    bench.record(
        &case,
        lasting(bytes / bare_rate),
        cost,
        &format!("{:.0} GB/s", bytes / seconds / 1e9),
    );
    bench.record_peer(&case, "bare copies", bytes / bare_rate);
    Ok(())
}

type Block = Vector<Complex<f32>>;

/// A mixer and `count` filters in a row, which is `count` kernels that each carry state.
fn filters(count: usize) -> Result<impl FnMut(&Block) -> Result<Block> + Send + use<>> {
    let (mut tuner, mut filters) =
        (Oscillator::new(0.1, 1.0)?, vec![Fir::new(&(random(4, 2) * 0.5))?; count]);
    Ok(move |x: &Block| {
        filters
            .iter_mut()
            .try_fold(x * tuner.next_block::<f32>(x.len()), |x, fir| fir.try_apply(&x))
    })
}

fn replays<C>(bench: &Bench, name: &str, make: impl Fn() -> Result<C>) -> Result<()>
where
    C: FnMut(&Block) -> Result<Block> + Send + 'static,
{
    // Each step passes over the block. On a GPU that costs nothing beside the one launch that a replay needs.
    let passes = if bench.is_cpu() { STEPS } else { 1 };
    let (blocks, work) =
        ([complex(256, 3), complex(256, 4)], lasting(passes as f64 * moving(16 * 256).floor()));
    let (mut plain, mut recording, mut blocks) =
        (make()?, Recording::new(make()?), blocks.iter().cycle());
    let mut next = || blocks.next().expect("they go round");
    bench.try_time(&format!("{name}, built each time"), work, || plain(next()))?;
    // These blocks make the graphs that the later ones reuse.
    (0..16).try_for_each(|_| recording.run(next()).map(drop))?;
    bench.try_time(&format!("{name}, replayed"), work, || recording.run(next()))
}

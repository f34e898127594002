//! Times streams and recordings on the default device: `cargo bench --bench streams`.

mod common;

use std::time::Instant;

use common::{random_vector, seconds_per_call};
use vsip::Result;
use vsip::interop::cudarc::driver::{CudaContext, DevicePtr, DriverError, result, sys};
use vsip::prelude::*;
use vsip::signal::Oscillator;
use vsip::stream::{self, Recording};

fn main() -> Result<()> {
    println!("{}", Device::try_default()?);
    if !Device::default().is_cpu() {
        bare_copies().expect("the driver copies");
    }
    for block_len in [1 << 18, 1 << 22] {
        copies("in", block_len, |block| block.sum().flatten())?;
        copies("out", block_len, |block| block * 2.0)?;
        copies("in and out", block_len, |block| block * 2.0)?;
    }
    for kernels in [4, 32] {
        replays(&format!("{kernels} small maps"), kernels, || {
            Ok(move |x: &Block| {
                (0..kernels).try_fold(x.clone(), |x, _| (x * 0.5 + 1.0).evaluated())
            })
        })?;
        replays(&format!("{kernels} small filters"), kernels, || filters(kernels))?;
    }
    Ok(())
}

/// The link's own speed: back-to-back copies of pinned memory, on a stream for each direction.
fn bare_copies() -> Result<(), DriverError> {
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
        for (direction, goes_up, goes_down) in
            [("in", true, false), ("out", false, true), ("in and out", true, true)]
        {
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
            print_rate(
                &format!("bare copies, {direction}"),
                BYTES * COPIES,
                start.elapsed().as_secs_f64(),
            );
        }
        result::free_host(host)
    }
}

fn print_rate(name: &str, bytes: usize, seconds: f64) {
    println!("{name:<36}{:7.1} GB/s each way", bytes as f64 / seconds / 1e9);
}

/// A stream that does next to nothing but copy. The source and the sink stand for a device that writes and
/// reads the blocks in place, so no time goes to the host's own copying.
fn copies(
    direction: &str,
    block_len: usize,
    chain: impl Fn(Vector<f32>) -> Vector<f32>,
) -> Result<()> {
    const WARM_UP: usize = 16;
    let (blocks, resident) = ((1 << 29) / block_len, random_vector(block_len, 1));
    let (mut sent, mut received, mut start, mut seconds) = (0, 0, Instant::now(), 0.0);
    let source = |block: &mut [f32]| {
        sent += 1;
        Ok(if sent > WARM_UP + blocks { 0 } else { block.len() })
    };
    let is_outbound = direction == "out";
    let chain = |block: Vector<f32>| Ok(chain(if is_outbound { resident.clone() } else { block }));
    stream::run(if is_outbound { 1 } else { block_len }, source, chain, |_| {
        received += 1;
        start = if received == WARM_UP { Instant::now() } else { start };
        seconds = start.elapsed().as_secs_f64();
        Ok(())
    })?;
    let name = format!("blocks of {} MiB, {direction}", (4 * block_len) >> 20);
    print_rate(&name, 4 * block_len * blocks, seconds);
    Ok(())
}

type Block = Vector<Complex<f32>>;

/// A mixer and `count` filters in a row, which is `count` kernels that each carry state.
fn filters(count: usize) -> Result<impl FnMut(&Block) -> Result<Block> + Send + use<>> {
    let (mut tuner, mut filters) =
        (Oscillator::new(0.1, 1.0)?, vec![Fir::new(&(random_vector(4, 2) * 0.5))?; count]);
    Ok(move |x: &Block| {
        filters
            .iter_mut()
            .try_fold(x * tuner.next_block::<f32>(x.len()), |x, fir| fir.try_apply(&x))
    })
}

fn replays<C>(name: &str, kernels: usize, make: impl Fn() -> Result<C>) -> Result<()>
where
    C: FnMut(&Block) -> Result<Block> + Send + 'static,
{
    let blocks = [
        random_vector(512, 3).as_complex().evaluated()?,
        random_vector(512, 4).as_complex().evaluated()?,
    ];
    let (mut plain, mut recording, mut blocks) =
        (make()?, Recording::new(make()?), blocks.iter().cycle());
    let mut per_kernel = |run: &mut dyn FnMut(&Block) -> Result<Block>| {
        let mut next = || run(blocks.next().expect("they go round")).and_then(Block::evaluated);
        1e6 * seconds_per_call(|| drop(next().expect("the chain runs"))) / kernels as f64
    };
    let (built, replayed) = (per_kernel(&mut plain), per_kernel(&mut |x| recording.run(x)));
    println!("{name:<36}{replayed:7.2} us a kernel replayed, {built:.2} built each time");
    Ok(())
}

//! Long runs of small kernels, which a GPU is given as graphs.

use std::time::{Duration, Instant};

use vsip::custom::Operation;
use vsip::interop::cudarc::driver::result::stream;
use vsip::prelude::*;
use vsip::stream::Pinned;
use vsip::{ErrorKind, Result};

fn alone<R>(test: impl FnOnce(&Device) -> Result<R>) -> Result<R> {
    let device = Device::builder(Device::try_default()?.name()).open()?;
    device.scope(|| test(&device))
}

/// Each pass has its own numbers and length, and now and then another kernel, a copy or a read.
fn check_passes(seed: u32) -> Result<()> {
    let (mut x, mut plain) = (Vector::ramp(seed, 1, 3000), Vec::from_iter(seed..seed + 3000));
    for pass in 0..600_u32 {
        let len = plain.len() - usize::from(pass % 7 == 0) * 23;
        x = (x.slice(s![..len]) * 5_u32 + pass).evaluated()?;
        x = (&x ^ x.max()).evaluated()?;
        plain = plain[..len].iter().map(|x| x.wrapping_mul(5).wrapping_add(pass)).collect();
        let greatest = *plain.iter().max().expect("there are some");
        plain.iter_mut().for_each(|x| *x ^= greatest);
        if pass % 53 == 0 {
            x.set(3, pass);
            plain[3] = pass;
        }
        if pass % 171 == 0 {
            assert_eq!(x.to_vec()?, plain, "pass {pass}");
            x = Vector::from(plain.clone());
        }
    }
    assert_eq!(x.to_vec()?, plain);
    Ok(())
}

#[test]
fn runs_on_several_threads_give_the_plain_loops_values() -> Result<()> {
    alone(|device| {
        // The second time, no pass is planned.
        (0..2).try_for_each(check_passes)?;
        std::thread::scope(|scope| {
            let threads =
                [2, 3, 4].map(|seed| scope.spawn(move || device.scope(|| check_passes(seed))));
            device.release_idle_memory();
            threads.into_iter().try_for_each(|thread| thread.join().expect("it passes"))
        })
    })
}

#[test]
fn errors_in_a_run_belong_to_their_own_arrays_and_can_be_retried() -> Result<()> {
    alone(|device| {
        let (x, mut picked) = (Vector::ramp(0, 10, 256).evaluated()?, Vec::new());
        let places = Vector::ramp(0_usize, 1, 2).evaluated()?;
        for pass in 0..200_usize {
            let value = x.gather(Axis(0), &(&places + if pass == 150 { 999 } else { pass }));
            if pass == 100 {
                device.set_memory_limit(Some(device.stats().bytes_in_use));
                assert_eq!(value.eval().unwrap_err().kind(), ErrorKind::OutOfMemory);
                device.set_memory_limit(None);
            }
            picked.push(value.evaluated()?);
        }
        for (pass, value) in (0..).zip(picked) {
            let expected = if pass == 150 {
                Err(ErrorKind::Index)
            } else {
                Ok(vec![10 * pass, 10 * pass + 10])
            };
            assert_eq!(value.to_vec().map_err(|error| error.kind()), expected);
        }
        Ok(())
    })
}

/// Launches `count` kernels, each of which puts its number in `word`. The host can see that with no call.
fn count_into(word: &mut Pinned<u32>, count: u32) -> Result<()> {
    let cuda =
        "void body(const u32* x, u32* y, u64 word, u32 number) { *y = *x; *(u32*)word = number; }";
    let (operation, x) = (Operation::new(cuda, |_| {}), Vector::from([0_u32]));
    let address = word.as_mut_ptr() as usize;
    (1..=count).try_for_each(|number| {
        let call = operation.call(&x).scalar(address).scalar(number).grid(1, 1);
        // SAFETY: the one thread fills the output, and the word is pinned memory that outlives it.
        let y: Vector<u32> = unsafe { call.output(1) }?;
        y.eval()
    })
}

fn peek(word: &Pinned<u32>) -> u32 {
    // SAFETY: the word is alive and aligned.
    unsafe { word.as_ptr().read_volatile() }
}

#[test]
#[ignore = "needs a GPU"]
fn on_a_gpu_the_end_of_a_run_needs_no_later_call() -> Result<()> {
    alone(|_| {
        let mut word = Pinned::new(1)?;
        for count in 200..220 {
            count_into(&mut word, count)?;
            let start = Instant::now();
            while peek(&word) != count {
                assert!(start.elapsed() < Duration::from_secs(5), "{} of {count}", peek(&word));
                std::thread::yield_now();
            }
        }
        Ok(())
    })
}

#[test]
#[ignore = "needs a GPU"]
fn on_a_gpu_nothing_is_held_from_a_stream_that_other_code_has() -> Result<()> {
    alone(|device| {
        let (mut word, raw) = (Pinned::new(1)?, device.raw_stream()?);
        for count in 200..220 {
            count_into(&mut word, count)?;
            // SAFETY: the stream lives as long as the device.
            unsafe { stream::synchronize(raw.cast()) }.expect("the GPU works");
            assert_eq!(peek(&word), count);
        }
        Ok(())
    })
}

//! Memory runs out at every point of an evaluation, and the arrays evaluate afterwards.

use std::cell::Cell;

use vsip::conformance::{Scarce, check_refusals, runner, strategy};
use vsip::image::BlockSearch;
use vsip::layers::{Conv, UpConv};
use vsip::linalg::Extent;
use vsip::prelude::*;
use vsip::signal::{Band, Iir, Resampler, Stft, Window, butterworth};
use vsip::stream::{self, Recording};
use vsip::{ErrorKind, Result};

use crate::{Outcome, alone, beside_others, bits, noise, own_device, setting};

#[test]
fn random_graphs_survive_a_refusal_at_every_allocation() {
    let _shared = beside_others();
    let (scarce, errors) = (Scarce::new(&Device::try_default().unwrap()), Cell::new(0));
    let cases = setting("VSIP_CASES", 100);
    let check =
        |graph| check_refusals(&scarce, &graph).map(|count| errors.set(errors.get() + count));
    let outcome =
        runner(setting("VSIP_SEED", 0) as u64, cases as u32).run(&strategy::graph(12), check);
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(errors.get() > 5 * cases, "only {} evaluations failed", errors.get());
}

/// Refuses each allocation of `job` in turn, once and for good. Its inputs are made afresh each time, and are pending,
/// so that the failure may fall within them. Then the job on the same inputs must give its usual bits.
fn survives<I>(
    name: &str,
    inputs: impl Fn() -> I,
    job: impl Fn(&I) -> Result<Vec<u32>>,
) -> Outcome {
    let scarce = Scarce::new(&Device::try_default()?);
    scarce.device().scope(|| {
        let (usual, mut errors) = (job(&inputs())?, 0);
        for refused in (0..).flat_map(|first| [first..first + 1, first..usize::MAX]) {
            let inputs = inputs();
            scarce.refuse(refused.clone());
            let (outcome, refusals) = (job(&inputs), scarce.relent());
            match outcome {
                Ok(result) => assert!(result == usual, "{name} was wrong without {refused:?}"),
                Err(error) => {
                    assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{name}: {error}");
                    errors += 1;
                }
            }
            assert!(job(&inputs)? == usual, "{name} was wrong after {refused:?}");
            drop(inputs);
            assert_eq!(scarce.device().stats().bytes_in_use, 0, "{name} leaked after {refused:?}");
            if refusals == 0 {
                break;
            }
        }
        assert!(errors > 0, "{name} never failed");
        Ok(())
    })
}

/// [`survives`], for a result that is pending, and is itself tried again.
fn pending_survives<D: vsip::Dimension>(
    name: &str,
    build: impl Fn() -> Result<Array<f32, D>>,
) -> Outcome {
    survives(name, || build().expect("nothing is refused yet"), bits)
}

#[test]
fn primitives_with_working_memory_survive() -> Outcome {
    let _shared = beside_others();
    let long = || noise(70_001, 1);
    pending_survives("a transform of a prime length", || {
        Ok((noise((3, 1009), 1).fft() * 2.0).ifft().re())
    })?;
    pending_survives("a long transform", || Ok(noise(1 << 15, 1).rfft().norm()))?;
    pending_survives("a sort", || {
        Ok(long().sorted() + long().argsort().cast::<f32>() - long().median())
    })?;
    pending_survives("sliding windows", || {
        let frames = long().frames(20_000, 1);
        Ok(frames.median_axis(Axis(1)) - frames.mean_axis(Axis(1)))
    })?;
    pending_survives("sums", || Ok(long().cumsum() - long().mean() / long().variance(0)))?;
    pending_survives("a histogram", || Ok(long().histogram(Bins::new(100, -1.0..=1.0)).cast()))?;
    pending_survives("a stream of filters", || {
        let (mut fir, mut resampler) =
            (Fir::new(&noise(1500, 2))?, Resampler::new(&noise(24, 3), 3, 2)?);
        let mut iir = Iir::new(&butterworth::<f64>(4, Band::LowPass(0.1), 1.0)?)?;
        let blocks =
            [1, 2, 3].map(|seed| iir.apply(&resampler.apply(&fir.apply(&noise(9000, seed)))));
        Ok(concatenate(Axis(0), &blocks))
    })?;
    pending_survives("a loop with a wide state", || {
        let mut sums =
            Recurrence::new(long(), Scalar::new(0.0_f32), |state, x| (&state * x, state.max()))?;
        Ok(concatenate(Axis(1), &[1, 2].map(|seed| sums.apply(noise((2, 3), seed)))))
    })?;
    pending_survives("spectra", || {
        let stft = Stft::new(&Window::Hann.periodic::<f32>(64)?, 32)?;
        Ok(stft.inverse(&stft.forward(&noise(1000, 1).cast::<Complex<f32>>())?)?.re())
    })
}

#[test]
fn images_and_layers_survive() -> Outcome {
    let _shared = beside_others();
    let image = |seed| ((noise((48, 64), seed) + 0.5) * 255.0).cast::<u8>();
    pending_survives("a search", || {
        Ok(BlockSearch::new((16, 16), -4..4, -4..4)?.best(&image(1), &image(2))?.cost.cast())
    })?;
    pending_survives("a warp", || {
        Ok(image(1).bicubic(&(noise((9, 9), 2) * 40.0), &(noise((9, 9), 3) * 40.0)))
    })?;
    pending_survives("layers", || {
        let (down, fine) =
            (Conv::<f32>::new(&noise((8, 4, 3, 3), 1), &noise(8, 2))?, noise((8, 8, 4), 3));
        let up = UpConv::<f32>::new(&noise((3, 12, 3, 3), 4), &noise(3, 5), 8)?;
        Ok(up.apply(&down.apply_pooled(&fine), Some(&fine)))
    })
}

#[test]
fn linear_algebra_survives() -> Outcome {
    let _shared = beside_others();
    let matrices = || (noise((3, 6, 6), 1), noise((3, 6, 2), 2));
    pending_survives("a product", || Ok(noise((9, 7), 1).t().matmul(noise((9, 5), 2)) + 1.0))?;
    survives("LU", matrices, |(a, b)| bits(&a.solve(b)?))?;
    survives("Cholesky", matrices, |(a, b)| {
        bits(&a.matmul(a.adjoint()).cholesky()?.try_solve(b)?)
    })?;
    survives("QR", matrices, |(a, _)| bits(&a.qr()?.q(Extent::Thin)))?;
    survives("SVD", matrices, |(a, _)| bits(&a.svd(Extent::Thin)?.u))?;
    survives("eigh", matrices, |(a, _)| bits(&a.eigh()?.vectors))
}

#[test]
fn a_stream_survives() -> Outcome {
    let _shared = beside_others();
    survives(
        "a stream",
        || noise(5, 1),
        |taps| {
            let (mut fir, mut blocks, mut results) = (Fir::new(taps)?, 0..6_u8, Vec::new());
            let source = |block: &mut [f32]| {
                let Some(number) = blocks.next() else { return Ok(0) };
                block.fill(number.into());
                Ok(block.len())
            };
            stream::run(
                16,
                source,
                |x| fir.try_apply(&x),
                |y| {
                    results.extend(y.iter().map(|y| y.to_bits()));
                    Ok(())
                },
            )?;
            Ok(results)
        },
    )
}

#[test]
fn a_replay_that_fails_takes_the_same_block_again() -> Outcome {
    let _shared = beside_others();
    let scarce = Scarce::new(&Device::try_default()?);
    scarce.device().scope(|| {
        let chain = || -> Result<_> {
            let (mut first, mut second) = (Fir::new(&noise(5, 1))?, Fir::new(&noise(7, 2))?);
            Ok(move |x: &Vector<f32>| second.try_apply(&first.try_apply(x)?))
        };
        let (mut plain, mut recording, mut errors) = (chain()?, Recording::new(chain()?), 0);
        for number in 0..20 {
            let block = noise(32, number as u64).evaluated()?;
            if recording.is_replaying() {
                scarce.refuse(number % 3..usize::MAX);
            }
            let outcome = recording.run(&block);
            errors += scarce.relent().min(1);
            let result = outcome.or_else(|_| recording.run(&block))?;
            assert_eq!(bits(&result)?, bits(&plain(&block)?)?, "block {number}");
        }
        assert!(errors > 0);
        Ok(())
    })
}

#[test]
#[ignore = "needs a GPU, and takes all of its memory"]
fn a_gpu_that_is_really_full_gives_errors_and_recovers() -> Outcome {
    let _alone = alone();
    let (device, other) = (own_device()?, own_device()?);
    assert!(!device.is_cpu(), "VSIP_DEVICE must name a GPU");
    let jobs = |device: &Device| {
        let (x, m) = device.scope(|| (noise(1 << 24, 1), noise((2048, 2048), 2)));
        let prime = x.slice(s![..1009 * 4096]).reshape((4096, 1009));
        [&x * 2.0, x.cumsum(), x.sorted(), prime.fft().re().flatten(), m.matmul(&m).flatten()]
    };
    let usual = jobs(&other).iter().map(bits).collect::<Result<Vec<_>>>()?;
    let (pending, mut ballast) = (jobs(&device), Vec::new());
    for bytes in [1 << 32, 1 << 27, 1 << 21] {
        let error = loop {
            match device.scope(|| Vector::<u8>::ones(bytes).evaluated()) {
                Ok(full) => ballast.push(full),
                Err(error) => break error,
            }
        };
        assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{error}");
    }
    assert!(
        pending
            .iter()
            .all(|job| job.eval().is_err_and(|error| error.kind() == ErrorKind::OutOfMemory))
    );
    // Room comes back a little at a time, so that modules, libraries and their working memory run out too.
    while let (Some(error), Some(_)) =
        (pending.iter().find_map(|job| job.eval().err()), ballast.pop())
    {
        assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{error}");
    }
    drop(ballast);
    assert!(pending.iter().map(bits).collect::<Result<Vec<_>>>()? == usual);
    Ok(())
}

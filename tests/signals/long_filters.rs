//! FIR filters by overlap-save.

use vsip::prelude::*;
use vsip::signal::Method;

use crate::{Outcome, in_blocks, noise, relative_error};

pub fn uses_transforms<T: vsip::Element>(output: &Vector<T>) -> bool {
    output.explain().plans().any(|plan| plan.contains("fft"))
}

#[test]
fn it_matches_the_direct_sum_however_the_stream_is_cut() -> Outcome {
    for (count, decimation, len) in
        [(1, 1, 3000), (129, 3, 9000), (1024, 1, 20_000), (9000, 7, 20_000)]
    {
        let (taps, x) = (noise(count, 1), noise(2 * len, 2));
        let output = |row: &[f32], n: usize| -> f64 {
            taps.iter()
                .zip(row[..=n].iter().rev())
                .map(|(&h, &x)| f64::from(h) * f64::from(x))
                .sum()
        };
        let rows =
            x.chunks(len).flat_map(|row| (0..len).step_by(decimation).map(|n| output(row, n)));
        let (exact, stream): (Vec<f64>, _) =
            (rows.collect(), Vector::from(&x[..]).reshape((2, len)));
        for method in [Method::OverlapSave, Method::Guarded, Method::Fastest] {
            let mut fir = Fir::with_method(&Vector::from(&taps[..]), decimation, method)?;
            let actual = in_blocks(&stream, &[0, 5, 5, 2500, len], |block| fir.apply(block));
            let error = relative_error(&actual.to_vec()?, &exact);
            // The others take some direct sums, whose error grows with the taps.
            let bound = if method == Method::OverlapSave { 5e-7 } else { 2e-6 };
            assert!(error < bound, "{count} taps by {method:?}: {error}");
        }
    }
    Ok(())
}

#[test]
fn it_is_one_kernel_with_its_input_and_its_output() -> Outcome {
    let (x, taps) = (Vector::from(noise(100_000, 1)), Vector::from(noise(1024, 2)));
    for decimation in [1, 2] {
        let filter = || Fir::with_method(&taps, decimation, Method::Guarded);
        let (mut real, mut complex) = (filter()?, filter()?);
        // The first block also makes the tables of the taps.
        for is_first in [true, false] {
            let power = real.apply(&(&x - 0.5)).square();
            let level = complex.apply(&x.as_complex().conj()).norm_sqr().log10();
            for output in [power, level] {
                assert!(uses_transforms(&output));
                assert_eq!(output.explain().kernel_count(), if is_first { 6 } else { 1 });
                output.eval()?;
            }
        }
    }
    Ok(())
}

#[test]
fn transforms_are_chosen_only_where_they_save_work() -> Outcome {
    let chosen = |count: usize, decimation: usize, len: usize| -> vsip::Result<bool> {
        Ok(uses_transforms(
            &Fir::decimating(&Vector::from(noise(count, 1)), decimation)?
                .apply(&Vector::<f32>::ones(len)),
        ))
    };
    assert!(chosen(1024, 1, 1 << 24)? && chosen(100_000, 1, 1 << 20)?);
    assert!(!chosen(128, 1, 1 << 20)? && !chosen(512, 50, 1 << 20)? && !chosen(512, 1, 16)?);
    let x = Vector::<f32>::ones(1 << 22);
    let [long, short] = [5000, 100].map(|count| Vector::from(noise(count, 1)));
    assert!(
        uses_transforms(&x.convolve(&long, Mode::Same))
            && uses_transforms(&x.correlate(&long, Mode::Full))
    );
    assert!(!uses_transforms(&x.convolve(&short, Mode::Same)));
    Ok(())
}

#[test]
fn without_a_guard_a_nan_reaches_two_frames_at_most() -> Outcome {
    let (place, mut x) = (50_000, noise(100_000, 1));
    x[place] = f32::NAN;
    let (x, taps) = (Vector::from(x), Vector::from(noise(500, 2)));
    let spoiled =
        |method| Fir::with_method(&taps, 1, method)?.apply(&x).is_nan().positions()?.to_vec();
    let (direct, wide) = (spoiled(Method::Direct)?, spoiled(Method::OverlapSave)?);
    assert_eq!(direct, (place..place + 500).collect::<Vec<_>>());
    assert!(direct.iter().all(|output| wide.contains(output)));
    assert!(wide.iter().all(|output| output.abs_diff(place) < 2 * 4096));
    Ok(())
}

//! Short-time transforms, power estimates, the analytic signal and the channelizer.

use approx::assert_abs_diff_eq;
use vsip::prelude::*;
use vsip::signal::{Stft, Window, channelize, hilbert};

use crate::{Outcome, assert_refused, check, noise, signals};

#[test]
fn short_time_transforms_and_densities_match_scipy() -> Outcome {
    let (x, z) = signals();
    for (len, hop) in [(8, 3), (5, 5)] {
        let (stft, name) =
            (Stft::new(&Window::Hamming.periodic(len)?, hop)?, |case| format!("{case}/{len}"));
        for (stft, ends) in [(stft.clone(), "/padded"), (stft.clone().unpadded(), "")] {
            let name = |case, kind| format!("{case}{ends}/{kind}/{len}");
            check(&name("stft", "complex"), stft.forward(&z)?);
            check(&name("stft", "real"), stft.forward_real(&x)?);
            // Squaring leaves spectra that are those of no signal, so that the weighting matters.
            check(&name("istft", "complex"), stft.inverse(&stft.forward(&z)?.square())?);
            check(
                &name("istft", "real"),
                stft.inverse_real(&stft.forward_real(&x)?.square())?.cast(),
            );
        }
        check(&name("spectrogram/real"), stft.spectrogram(&x, 2.5)?.cast());
        check(&name("welch/real"), stft.welch(&x, 2.5)?.cast());
        check(&name("welch/complex"), stft.welch(&z, 2.5)?.cast());
    }
    Ok(())
}

#[test]
fn a_long_signal_comes_back_in_f32() -> Outcome {
    let x = (Vector::ramp(0.0_f32, 1e-3, 100 * 256).square()).sin().evaluated()?;
    let stft = Stft::new(&Window::Hann.periodic(1024)?, 256)?;
    let spectra = stft.forward_real(&x)?;
    assert_eq!(
        (spectra.explain().kernel_count(), stft.spectrogram(&x, 1.0)?.explain().kernel_count()),
        (1, 1)
    );
    assert_abs_diff_eq!(stft.inverse_real(&spectra)?, x, epsilon = 1e-5);
    Ok(())
}

#[test]
fn every_sample_comes_back_at_any_length_and_any_scale_of_window() -> Outcome {
    for (frame, hop) in [(64, 16), (64, 32), (64, 48), (33, 8), (33, 11), (2, 1)] {
        for (len, scale) in
            [(1, 1.0), (5, 1e-6), (96, 1e-25), (97, 1e25), (1000, 1.0), (1001, -3.0)]
        {
            let stft = Stft::new(&(Window::Hann.periodic::<f32>(frame)? * scale), hop)?;
            let x = Vector::from(noise(len, 1));
            let y = stft.inverse_real(&stft.forward_real(&x)?)?;
            assert!(
                (len..len + hop).contains(&y.len()),
                "{} of {len}, by {frame} and {hop}",
                y.len()
            );
            assert_abs_diff_eq!(
                y,
                x.pad(Axis(0), (0, y.len() - len), Pad::Constant(0.0)),
                epsilon = 3e-6
            );
        }
    }
    Ok(())
}

#[test]
fn densities_do_not_depend_on_the_scale_of_the_window() -> Outcome {
    let (x, hann) = (Vector::from(noise(1000, 1)), Window::Hann.periodic::<f32>(64)?);
    let plain = Stft::new(&hann, 32)?.welch(&x, 2.0)?;
    for scale in [1e-25, 1e25] {
        assert_abs_diff_eq!(
            Stft::new(&(&hann * scale), 32)?.welch(&x, 2.0)?,
            plain,
            epsilon = 1e-6
        );
    }
    Ok(())
}

#[test]
fn a_mask_leaves_no_spike_at_the_ends() -> Outcome {
    let (stft, x) =
        (Stft::new(&Window::Hann.periodic::<f32>(1024)?, 256)?, Vector::from(noise(48_000, 1)));
    let mask = Vector::<f32>::ramp(0.0, 1.0, 513).lt(100.0).cast::<f32>();
    let y = stft.inverse_real(&(stft.forward_real(&x)? * mask))?.abs();
    // A fifth of the noise's power is left, so its RMS is 0.26.
    assert!((0.8..1.3).contains(&y.max().get()?), "{}", y.max());
    assert!(y.slice(s![..512]).max().get()? < 1.0 && y.slice(s![-512..]).max().get()? < 1.0);
    Ok(())
}

#[test]
fn lopsided_windows_come_back_with_no_spike() -> Outcome {
    let hann = |len, zeros| {
        Window::Hann.periodic::<f32>(len).map(|all| all.pad(Axis(0), zeros, Pad::Constant(0.0)))
    };
    for (window, hop) in [
        (hann(520, (0, 504))?, 130),
        (hann(400, (0, 624))?, 100),
        (hann(511, (512, 0))?, 128),
        (Vector::ramp(0.0, -12.0 / 1024.0, 1024).exp(), 64),
    ] {
        let (stft, x) = (Stft::new(&window, hop)?, Vector::ramp(0.0_f32, 0.05, 70 * hop).sin());
        let back = |spectra| stft.inverse_real(&spectra).map(|y| y.slice(s![..x.len()]));
        let mut spectra = stft.forward_real(&x)?;
        assert!((back(spectra.clone())? - &x).abs().max().get()? < 1e-5);
        // The tone is in bin 8. SciPy's `ShortTimeFFT` gives a peak of 0.887 for the first window.
        spectra.slice_mut(s![.., 10..]).assign(Complex::ZERO);
        let peak = back(spectra)?.abs().max().get()?;
        assert!((0.7..1.1).contains(&peak), "{peak} with a hop of {hop}");
    }
    Ok(())
}

#[test]
fn a_nan_reaches_only_the_steps_that_have_a_tap_for_it() -> Outcome {
    let mut x = Vector::<f32>::ones(20);
    x.set(5, f32::NAN);
    let spoiled = channelize(&x, &Vector::<f32>::ones(5), 4)?.column(0).is_nan();
    assert_eq!(spoiled.positions()?.to_vec()?, [2]);
    Ok(())
}

#[test]
fn a_window_and_hop_that_lose_samples_are_not_inverted() -> Outcome {
    let (hann, x) = (Window::Hann.periodic::<f32>(1024)?, Vector::<f32>::ones(4096));
    for (window, hop) in [(&hann, 1024), (&hann, 1010), (&Vector::ones(1024), 1025)] {
        for stft in [Stft::new(window, hop)?, Stft::new(window, hop)?.unpadded()] {
            assert_refused(stft.inverse_real(&stft.forward_real(&x)?), "cannot be inverted");
            assert!(stft.welch(&x, 1.0)?.get(0)? > 0.0);
        }
    }
    assert_refused(Stft::new(&(&hann * 0.0), 1), "not all zeros");
    assert_refused(Stft::new(&hann.recip(), 1), "finite");
    Ok(())
}

#[test]
fn a_few_frames_with_many_layers_give_the_signal_back() -> Outcome {
    let x = Matrix::from_shape_fn((2, 76), |(row, n)| ((n * n + 7 * row) as f64).sin())?;
    for hop in [1, 3, 4, 12] {
        let stft = Stft::new(&Window::Hamming.periodic::<f64>(64)?, hop)?.unpadded();
        let error = (stft.inverse_real(&stft.forward_real(&x)?)? - &x).abs().max().get()?;
        assert!(error < 1e-13, "{error} at a hop of {hop}");
    }
    Ok(())
}

#[test]
fn the_analytic_signal_matches_scipy_in_one_kernel() -> Outcome {
    let x = signals().0.evaluated()?;
    assert_eq!(hilbert(&x.slice(s![0, 1..]).broadcast((10_000, 22)))?.explain().kernel_count(), 1);
    check("hilbert/23", hilbert(&x)?);
    check("hilbert/22", hilbert(&x.slice(s![.., 1..]))?);
    Ok(())
}

#[test]
fn the_channelizer_mixes_filters_and_decimates_in_one_kernel() -> Outcome {
    let ((x, z), taps) = (signals(), Window::Hamming.symmetric::<f64>(11)?);
    let channels = channelize(&z.evaluated()?, &taps, 4)?;
    assert_eq!(channels.explain().kernel_count(), 1);
    check("channelize/complex", channels);
    check("channelize/real", channelize(&x, &taps, 4)?);
    Ok(())
}

#[test]
fn bad_frames_and_channels_are_refused_by_name() -> Outcome {
    let ((x, z), window) = (signals(), Vector::<f64>::ones(32));
    assert_refused(Stft::new(&window, 0), "not 32 and 0");
    let stft = Stft::new(&window, 16)?;
    assert_eq!(stft.forward(&x)?.shape(), [2, 3, 32]);
    assert_eq!(stft.clone().unpadded().forward(&x)?.shape(), [2, 0, 32]);
    assert_refused(stft.welch(&x, 1.0), "[2, 23] is too short for one frame of 32");
    assert_refused(stft.spectrogram(&x, 0.0), "sample rate");
    assert_refused(stft.inverse(&z), "frames of 32 bins");
    assert_refused(stft.inverse_real(&z.row(0)), "frames of 17 bins");
    assert_refused(hilbert(&x.slice(s![.., ..0])), "not 0");
    assert_refused(channelize(&x, &window, 0), "not 32 and 0");
    Ok(())
}

#[test]
fn the_frequencies_of_bins_match_numpy() -> Outcome {
    use vsip::signal::{fftfreq, rfftfreq};
    let all =
        concatenate(Axis(0), &[fftfreq::<f64>(5, 10.0)?, fftfreq(4, 10.0)?, rfftfreq(4, 10.0)?]);
    crate::assert_matches_scipy("fftfreq", &all.to_vec()?, 1e-15);
    Ok(())
}

#[test]
fn a_huge_hop_or_bank_costs_nothing_that_the_result_does_not() -> Outcome {
    crate::alone(|device| {
        device.set_memory_limit(Some(1 << 20));
        let (x, stft) = (
            Vector::from([1.0_f32, 2.0, 3.0, 4.0]),
            Stft::new(&Vector::ones(4), 1 << 33)?.unpadded(),
        );
        assert_eq!(stft.inverse_real(&stft.forward_real(&x)?)?.round(), x);
        assert_eq!(channelize(&Vector::<f32>::zeros(0), &x, 1 << 30)?.shape(), [0, 1 << 30]);
        Ok(())
    })
}

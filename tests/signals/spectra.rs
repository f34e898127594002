//! Short-time transforms, power estimates, the analytic signal and the channelizer.

use approx::assert_abs_diff_eq;
use vsip::prelude::*;
use vsip::signal::{Stft, Window, channelize, hilbert};

use crate::{Outcome, assert_refused, check, signals};

#[test]
fn short_time_transforms_and_densities_match_scipy() -> Outcome {
    let (x, z) = signals();
    for (len, hop) in [(8, 3), (5, 5)] {
        let (stft, name) =
            (Stft::new(&Window::Hamming.periodic(len)?, hop)?, |case| format!("{case}/{len}"));
        check(&name("stft/complex"), stft.forward(&z)?);
        check(&name("stft/real"), stft.forward_real(&x)?);
        // Squaring leaves spectra that are those of no signal, so that the weighting matters.
        check(&name("istft/complex"), stft.inverse(&stft.forward(&z)?.square())?);
        check(&name("istft/real"), stft.inverse_real(&stft.forward_real(&x)?.square())?.cast());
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
    // The window leaves almost nothing of the two ends.
    assert_abs_diff_eq!(
        stft.inverse_real(&spectra)?.slice(s![256..25_344]),
        x.slice(s![256..25_344]),
        epsilon = 1e-5
    );
    Ok(())
}

#[test]
fn the_analytic_signal_matches_scipy_in_one_kernel() -> Outcome {
    let x = signals().0.evaluated()?;
    assert_eq!(hilbert(&x.row(0).broadcast((10_000, 23)))?.explain().kernel_count(), 1);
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
    assert_eq!(stft.forward(&x)?.shape(), [2, 0, 32]);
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
        let (x, stft) =
            (Vector::from([1.0_f32, 2.0, 3.0, 4.0]), Stft::new(&Vector::ones(4), 1 << 33)?);
        assert_eq!(stft.inverse_real(&stft.forward_real(&x)?)?.round(), x);
        assert_eq!(channelize(&Vector::<f32>::zeros(0), &x, 1 << 30)?.shape(), [0, 1 << 30]);
        Ok(())
    })
}

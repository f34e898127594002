//! What SciPy has no counterpart of, or is itself inaccurate at, against definitions.

use vsip::approx::assert_abs_diff_eq;
use vsip::prelude::*;
use vsip::signal::*;

use crate::{Outcome, samples};

#[test]
fn fast_lengths_are_the_next_with_small_factors() -> Outcome {
    let is_smooth = |&len: &usize| (30_u128.pow(11)).is_multiple_of(len as u128);
    for len in 1..1500 {
        assert_eq!(Some(next_fast_len(len)?), (len..).find(is_smooth));
    }
    assert_eq!(next_fast_len((1 << 30) - 1)?, 1 << 30);
    Ok(())
}

#[test]
fn lags_say_where_the_template_lies() -> Outcome {
    for (len, width) in [(9, 4), (8, 4), (9, 3), (8, 3)] {
        // The correlation with an impulse reads the signal at each lag.
        let x = Vector::ramp(1.0_f64, 1.0, len);
        let template = Vector::from([1.0]).pad(Axis(0), (0, width - 1), Pad::Constant(0.0));
        for mode in [Mode::Full, Mode::Same, Mode::Valid] {
            let lags = correlation_lags(len, width, mode)?;
            assert_eq!(x.correlate(&template, mode), (lags.cast::<f64>() + 1.0).relu());
        }
    }
    Ok(())
}

#[test]
fn mel_filters_are_triangles_between_even_pitches() -> Outcome {
    // On HTK's scale, 700 + f doubles in equal steps: the corners are at 0, 700, 2100 and 4900 Hz.
    let htk = mel_filters::<f64>(2, 14, 0.0..4900.0, MelScale::Htk, 9800.0)?;
    let expected =
        [[0.0, 1.0, 0.5, 0.0, 0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.5, 1.0, 0.75, 0.5, 0.25, 0.0]];
    assert_abs_diff_eq!(htk.t(), Matrix::from(expected), epsilon = 1e-12);
    // On Slaney's, 6400 Hz is 42 mels, so 13 filters are 3 mels apart, which is 200 Hz up to 1 kHz.
    let slaney = mel_filters::<f64>(13, 12_800, 0.0..6400.0, MelScale::Slaney, 12_800.0)?;
    let peaks = slaney.argmax_axis(Axis(0)).to_vec()?;
    assert_eq!((&peaks[..5], peaks[7]), (&[200, 400, 600, 800, 1000][..], 1857));
    assert_abs_diff_eq!(slaney.sum_axis(Axis(0)), Vector::ones(13), epsilon = 1e-4);
    Ok(())
}

#[test]
fn padded_transforms_invert() -> Outcome {
    let (x, stft) =
        (samples(64, 0), Stft::new(&Window::Hann.periodic::<f64>(16)?, 4)?.with_fft_len(25)?);
    let spectra = stft.forward_real(&x)?;
    assert_eq!(spectra.dim(), (17, 13));
    assert_abs_diff_eq!(stft.inverse_real(&spectra)?, x, epsilon = 1e-12);
    Ok(())
}

#[test]
fn a_long_fit_of_high_degree_keeps_its_polynomials() -> Outcome {
    let times = Vector::ramp(-1.0_f64, 0.005, 401);
    let fitted = SavgolFilter::derivative(301, 12, 1, 0.005)?.apply(&times.powi(12), Axis(0))?;
    assert_abs_diff_eq!(fitted, times.powi(11) * 12.0, epsilon = 1e-10);
    Ok(())
}

#[test]
fn one_sample_has_every_transform() -> Outcome {
    let x = Vector::from([3.0_f64]);
    for kind in [DctType::II, DctType::III, DctType::IV] {
        assert_abs_diff_eq!(dct(&x, &[Axis(0)], kind, Norm::Ortho)?, x, epsilon = 1e-14);
        assert_abs_diff_eq!(dst(&x, &[Axis(0)], kind, Norm::Ortho)?, x, epsilon = 1e-14);
    }
    assert_abs_diff_eq!(dst(&x, &[Axis(0)], DctType::I, Norm::Ortho)?, x, epsilon = 1e-14);
    assert_eq!(detrend(&x, Axis(0), Trend::Linear)?.to_vec()?, [0.0]);
    Ok(())
}

#[test]
fn a_median_filter_drops_a_lone_nan_and_a_maximum_keeps_it() -> Outcome {
    let x = Vector::from([1.0, f32::NAN, 2.0, 3.0]).cast::<f16>();
    assert_eq!(
        rank_filter(&x, 3, Rank::Median, Pad::Edge)?.cast::<f32>().to_vec()?,
        [1.0, 2.0, 3.0, 3.0]
    );
    assert_eq!(
        rank_filter(&x, 3, Rank::Max, Pad::Edge)?.is_nan().to_vec()?,
        [true, true, true, false]
    );
    Ok(())
}

//! Bad parameters, and inputs with no elements.

use vsip::prelude::*;
use vsip::signal::*;

use crate::{Outcome, complex, samples};

#[track_caller]
fn refused<T>(outcome: vsip::Result<T>, cause: &str) {
    let Err(error) = outcome else { panic!("it was accepted") };
    assert!(error.to_string().contains(cause), "{error:?}");
}

#[test]
fn filters_name_what_is_wrong() -> Outcome {
    let (x, one) = (samples((2, 12), 0), Vector::from([1.0_f64]));
    refused(LinearFilter::new(&one, &Vector::from([0.0, 1.0])), "other than 0");
    refused(LinearFilter::new(&Vector::from([f64::NAN]), &one), "finite");
    refused(LinearFilter::new(&one, &Vector::ones(1 << 40)), "at most 2^20");
    refused(LinearFilter::new(&Vector::zeros(0), &one), "a coefficient each");
    let mut sum = LinearFilter::new(&one, &Vector::from([1.0, -1.0]))?;
    refused(sum.filtfilt(&x, Axis(1)), "pole at 1");
    refused(sum.set_state(&samples(2, 0)), "does not end in [1]");
    sum.set_state(&samples((3, 1), 0))?;
    refused(sum.try_apply(&x), "channels [3] does not fit channels [2]");

    let mut iir = Iir::new(&butterworth::<f64>(3, Band::LowPass(0.1), 1.0)?)?;
    refused(iir.filtfilt(&x, Axis(1)), "more than 12 samples");
    refused(iir.filtfilt(&x, Axis(2)), "axis");
    iir.set_state(&complex((2, 2), 0))?;
    refused(iir.try_apply(&x), "complex state");
    refused(iir.state::<f64>(), "drop a part");

    refused(FirBank::new(&samples((3, 4), 0))?.try_apply(&x), "needs 3 channels");
    let sections = Matrix::from([[1.0, 0.0, 0.0, 1.0, 0.5, 0.0], [1.0, 0.0, 0.0, 1.0, 1.5, 0.0]]);
    refused(IirBank::new(&sections.insert_axis(Axis(1))), "channel 1: section 0 is unstable");
    refused(OscillatorBank::new(&[1.0], 8.0)?.retune(1, 1.0, 8.0), "no channel 1");
    refused(Channelizer::new(&one, 4, 0), "decimation");
    refused(rank_filter(&x, (1, 0), Rank::Min, Pad::Edge), "above 0");
    refused(rank_filter(&x, (2, 3), Rank::Nth(6), Pad::Edge), "no rank 6");
    refused(SavgolFilter::new(13, 2)?.apply(&x, Axis(1)), "too few");
    refused(resample(&x, Axis(1), 0), "a sample before and after, not 12 and 0");
    refused(resample(&x.slice(s![.., ..0]), Axis(1), 5), "not 0 and 5");
    refused(resample(&x, Axis(1), 1 << 31), "from 1 to 2^30");
    refused(periodogram(&x.slice(s![.., ..0]), Axis(1), 1.0), "at least one sample");
    refused(decimate(&x, Axis(1), 2, AntiAlias::Iir), "more than 27 samples, not 12");
    refused(resample_poly(&x, Axis(1), 0, 0), "from 1 to 2^24");
    refused(resample_poly(&x, Axis(1), usize::MAX, 2), "from 1 to 2^24");
    refused(decimate(&x, Axis(1), 0, AntiAlias::Iir), "at least 1");
    Ok(())
}

#[test]
fn spectra_name_what_is_wrong() -> Outcome {
    let (x, one) = (samples(12, 0), Complex::new(1.0, 0.0));
    let stft = Stft::new(&Vector::from([1.0, -1.0]), 1)?;
    refused(stft.clone().with_fft_len(1), "shorter than the window");
    refused(stft.csd(&x, &samples(11, 0), 1.0), "one length");
    refused(stft.with_scaling(Scaling::Spectrum).welch(&x, 1.0), "sums to 0");
    refused(czt(&x, Axis(0), 0, one, one), "points, not 0");
    refused(czt(&x, Axis(0), 12, one * 0.0, one), "not 0");
    refused(czt(&x, Axis(0), 12, one * 2.0, one), "too far from 1");
    refused(zoom_fft(&x, Axis(0), 4, 0.0..f64::NAN, 1.0), "finite");
    refused(dct(&samples(1, 0), &[Axis(0)], DctType::I, Norm::Ortho), "2 samples");
    refused(LombScargle::new(&x, &x)?.with_weights(&(&x - 1.0)), "not negative");
    refused(LombScargle::new(&x, &x)?.power(&samples(5, 0)), "12 times");
    refused(mel_filters::<f32>(8, 64, 0.0..5.0, MelScale::Htk, 8.0), "half of 8");
    refused(mel_filters::<f32>(usize::MAX, 64, 0.0..4.0, MelScale::Htk, 8.0), "2^27");
    refused(next_fast_len(usize::MAX), "2^30");
    Ok(())
}

#[test]
fn an_empty_batch_stays_empty() -> Outcome {
    let (x, time) = (Matrix::<f64>::zeros((0, 40)), Axis(1));
    let results = [
        decimate(&x, time, 2, AntiAlias::Iir)?,
        decimate(&x, time, 2, AntiAlias::Fir)?,
        resample(&x, time, 20)?,
        resample_poly(&x, time, 3, 2)?,
        detrend(&x, time, Trend::Linear)?,
        periodogram(&x, time, 1.0)?,
        idct(&x, &[time], DctType::II, Norm::Ortho)?,
        LinearFilter::new(&samples(2, 0), &Vector::from([1.0, 2.0]))?.filtfilt(&x, time)?,
    ];
    assert_eq!(
        results.map(|result| result.dim()),
        [20, 20, 20, 60, 40, 21, 40, 40].map(|len| (0, len))
    );
    assert_eq!(upfirdn(&x, Axis(0), &samples(5, 0), 2, 1)?.dim(), (0, 40));
    Ok(())
}

use vsip::prelude::*;
use vsip::signal::*;
use crate::{Outcome, samples};

#[test]
fn show() -> Outcome {
    for shape in [(1, 1 << 20), (1024, 1024)] {
    let x = Matrix::<f32>::ones(shape).evaluated()?;
    let x = (x + Vector::ramp(0.0_f32, 1.0, shape.1)).evaluated()?;
    let t = Axis(1);
    macro_rules! show { ($($e:expr;)+) => {$( let e = $e.explain(); println!("#### {shape:?} {} => {}\n{e}", stringify!($e), e.kernel_count()); )+} }
    let iir = Iir::new(&butterworth::<f64>(8, Band::LowPass(0.1), 1.0)?)?;
    let stft = Stft::new(&Window::Hann.periodic::<f32>(256)?, 128)?;
    let y = x.roll(t, 3).evaluated()?;
    let v = samples(4096, 0).evaluated()?;
    show! {
        iir.filtfilt(&x, t)?;
        LinearFilter::new(&samples(31, 0), &samples(1, 0))?.filtfilt(&x, t)?;
        decimate(&x, t, 4, AntiAlias::Iir)?;
        decimate(&x, t, 4, AntiAlias::Fir)?;
        resample(&x, t, shape.1 * 3 / 4)?;
        resample_poly(&x, t, 3, 2)?;
        detrend(&x, t, Trend::Linear)?;
        SavgolFilter::new(31, 3)?.apply(&x, t)?;
        rank_filter(&x, (1, 15), Rank::Median, Pad::Edge)?;
        rank_filter(&x, (5, 5), Rank::Median, Pad::Edge)?;
        rank_filter(&x, (5, 5), Rank::Max, Pad::Edge)?;
        stft.clone().detrended(Trend::Constant).welch(&x, 1.0)?;
        stft.clone().detrended(Trend::Linear).welch(&x, 1.0)?;
        stft.clone().with_average(Average::Median).welch(&x, 1.0)?;
        stft.csd(&x, &y, 1.0)?;
        stft.coherence(&x, &y)?;
        periodogram(&x, t, 1.0)?;
        dct(&x, &[t], DctType::II, Norm::Ortho)?;
        idct(&x, &[t], DctType::II, Norm::Ortho)?;
        dct(&x, &[t], DctType::IV, Norm::Ortho)?;
        zoom_fft(&x, t, 1024, 0.1..0.2, 1.0)?;
        LombScargle::new(&v, &v)?.with_floating_mean().power(&v)?;
        FirBank::new(&samples((8, 16), 0).cast::<f32>())?.apply(&x.insert_axis(t));
        FirBank::new(&samples((8, 100), 0).cast::<f32>())?.apply(&x.insert_axis(t));
        IirBank::new(&iir.sections().broadcast((12, 4, 6)))?.apply(&x.insert_axis(t));
        Channelizer::new(&samples(256, 0).cast::<f32>(), 64, 32)?.apply(&x);
    }
    }
    Ok(())
}

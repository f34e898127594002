//! How many kernels each operation takes, tables included, and that they compile for a GPU.

use vsip::prelude::*;
use vsip::signal::*;
use vsip::{IxDyn, Result};

use crate::{Outcome, samples};

/// The text of a call, the most kernels that it may take, and its result.
type Call = (&'static str, usize, Array<f32, IxDyn>);

fn calls(shape: (usize, usize)) -> Result<Vec<Call>> {
    let mut random = Random::new(1);
    let x: Matrix<f32> = random.uniform(shape).evaluated()?;
    let y: Matrix<f32> = random.uniform(shape).evaluated()?;
    let (time, shared) = (Axis(1), x.insert_axis(Axis(1)));
    let taps = |count: usize| Vector::from(vec![0.5_f32; count]);
    let sections = butterworth::<f64>(8, Band::LowPass(0.1), 1.0)?;
    let (iir, bank) = (Iir::new(&sections)?, Vector::from(sections.to_vec()?.repeat(100)));
    let filter = |a: Vec<f64>| LinearFilter::new(&Vector::from([1.0, 2.0, 1.0]), &Vector::from(a));
    let stft = Stft::new(&Window::Hann.periodic::<f32>(256)?, 128)?.detrended(Trend::Constant);
    let times = samples(shape.1, 0);
    macro_rules! listed {
        ($($most:literal: $call:expr;)+) => {
            vec![$((stringify!($call), $most, $call.into_dimensionality()?)),+]
        };
    }
    Ok(listed! {
        1: filter(vec![1.0, -0.5, 0.25, 0.1, 0.05])?.apply(&x);
        3: filter(vec![1.0, -1.01])?.apply(&x);
        3: filter(vec![1.0, -1.0001])?.apply(&x.flatten());
        5: iir.filtfilt(&x, time)?;
        5: decimate(&x, time, 4, AntiAlias::Iir)?;
        1: decimate(&x, time, 4, AntiAlias::Fir)?;
        1: resample(&x, time, shape.1 * 3 / 4)?;
        1: resample_poly(&x, time, 3, 2)?;
        1: detrend(&x, time, Trend::Linear)?;
        4: SavgolFilter::new(31, 3)?.apply(&x, time)?;
        1: rank_filter(&x, (1, 15), Rank::Median, Pad::Edge)?;
        1: rank_filter(&x, (5, 5), Rank::Median, Pad::Edge)?;
        2: rank_filter(&x, (5, 5), Rank::Max, Pad::Edge)?;
        1: stft.welch(&x, 1.0)?;
        1: stft.csd(&x, &y, 1.0)?.norm();
        1: stft.coherence(&x, &y)?;
        1: periodogram(&x, time, 1.0)?;
        2: dct(&x, &[time], DctType::II, Norm::Ortho)?;
        3: idct(&x, &[time], DctType::II, Norm::Ortho)?;
        3: dst(&x, &[time], DctType::IV, Norm::Ortho)?;
        4: zoom_fft(&x, time, 1024, 0.1..0.2, 1.0)?.norm();
        1: LombScargle::new(&times, &times)?.power(&x.row(0))?;
        1: FirBank::new(&taps(8 * 16).reshape((8, 16)))?.apply(&shared);
        9: FirBank::new(&taps(8 * 99).reshape((8, 99)))?.apply(&shared);
        1: IirBank::new(&bank.reshape((100, 4, 6)))?.apply(&x.slice(s![..100, ..]));
        3: Channelizer::new(&taps(256), 64, 32)?.apply(&x).norm();
    })
}

/// Evaluates the calls too if `compiles`.
fn check(device: &Device, compiles: bool) -> Outcome {
    for (call, most, result) in device.scope(|| calls((512, 1024)))? {
        let explanation = result.explain();
        assert!(explanation.kernel_count() <= most, "{call}: {explanation}");
        if compiles {
            result.eval()?;
        }
    }
    Ok(())
}

#[test]
fn rows_take_few_kernels_on_the_cpu() -> Outcome {
    check(&Device::cpu(), false)
}

#[test]
#[ignore = "needs NVRTC"]
fn rows_take_few_kernels_that_compile_for_an_h100() -> Outcome {
    check(&vsip::conformance::compile_only_device(90)?, true)
}

#[test]
fn designed_transfer_functions_run_as_sections() -> Outcome {
    let x = samples(64, 0);
    let mut loops = Vec::new();
    for family in [
        IirFamily::Butterworth,
        IirFamily::Chebyshev1 { ripple: 1.0 },
        IirFamily::Elliptic { ripple: 0.5, attenuation: 60.0 },
    ] {
        for band in [
            Band::LowPass(0.02),
            Band::HighPass(0.05),
            Band::BandPass(0.1, 0.2),
            Band::BandStop(0.15, 0.3),
        ] {
            for order in 1..=8 {
                let sections = iirfilter::<f64>(order, band, family, 1.0)?;
                let (b, a) = TransferFunction::from_sections(&sections)?.coefficients::<f64>()?;
                let explanation = LinearFilter::new(&b, &a)?.apply(&x).explain();
                if !explanation.to_string().contains("iir of") {
                    loops.push((family, band, order));
                }
            }
        }
    }
    assert_eq!(loops, []);
    Ok(())
}

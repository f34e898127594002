//! Bad parameters get an error that names the cause.

use vsip::prelude::*;
use vsip::signal::*;

use crate::Outcome;

#[track_caller]
fn refused<T>(outcome: vsip::Result<T>, cause: &str) {
    let Err(error) = outcome else { panic!("it was accepted") };
    assert!(error.to_string().contains(cause), "{error}");
}

#[test]
fn bad_windows_are_refused() {
    use Window::*;
    refused(Tukey(1.5).symmetric::<f32>(8), "from 0 to 1");
    refused(Gaussian(0.0).symmetric::<f32>(8), "positive number, not 0");
    refused(GeneralGaussian { power: 1.0, deviation: f64::NAN }.periodic::<f32>(8), "not NaN");
    refused(GeneralCosine(&[]).symmetric::<f32>(8), "1 to 64 finite weights");
    refused(Exponential { centre: Some(0.0), decay: 1.0 }.symmetric::<f32>(8), "not symmetric");
    refused(KaiserBesselDerived(4.0).symmetric::<f32>(7), "even length");
    refused(KaiserBesselDerived(4.0).periodic::<f32>(8), "no periodic form");
    refused(Taylor { lobes: usize::MAX, attenuation: 30.0 }.symmetric::<f32>(8), "1 to 64 lobes");
    refused(Dpss(4.0).symmetric::<f32>(8), "below 4, not 4");
    refused(dpss::<f32>(0, 1.0, 1), "below 0");
    refused(dpss::<f32>(1 << 20, 4.0, 65), "1 to 64 sequences");
}

#[test]
fn bad_recursive_designs_are_refused() -> Outcome {
    let design = |order, family| iirfilter::<f64>(order, Band::LowPass(0.1), family, 1.0);
    refused(design(257, IirFamily::Bessel(BesselNorm::Phase)), "from 1 to 256");
    refused(design(4, IirFamily::Chebyshev1 { ripple: 0.0 }), "ripple must be");
    refused(design(4, IirFamily::Chebyshev2 { attenuation: -40.0 }), "not -40");
    refused(
        design(4, IirFamily::Elliptic { ripple: 3.0, attenuation: 2.0 }),
        "must exceed the ripple",
    );
    refused(design(256, IirFamily::Elliptic { ripple: 1.0, attenuation: 40.0 }), "lower the order");
    refused(Specification::new(&[0.1, 0.3], &[0.2, 0.4], 1.0, 40.0, 1.0), "one inside the other");
    refused(Specification::new(&[0.1], &[0.5], 1.0, 40.0, 1.0), "below 0.5");
    refused(
        Specification::new(&[0.1], &[0.1001], 1.0, 40.0, 1.0)?.butterworth(),
        "widen the transition",
    );
    refused(iirnotch::<f64>(0.4, 0.5, 1.0), "above 0.8");
    refused(iirnotch::<f32>(50.0, 300.0, 192e3), "design it in f64");
    refused(iircomb::<f64>(60.0, 30.0, CombKind::Notch, 1e3), "whole number of times");
    refused(iircomb::<f64>(50.0, 1.0, CombKind::Peak, 1e3), "above 1");
    refused(
        Zpk::analog(200, Band::LowPass(1e4), IirFamily::Butterworth),
        "beyond the range of f64",
    );
    Ok(())
}

#[test]
fn bad_finite_designs_are_refused() {
    let bands = |pass, stop| [FirBand::flat(0.0, pass, 1.0), FirBand::flat(stop, 0.5, 0.0)];
    let exchange = |len, bands: &[FirBand]| remez::<f64>(len, bands, FirKind::Symmetric, 1.0);
    refused(exchange(usize::MAX, &bands(0.1, 0.2)), "1 to 8193 taps");
    refused(exchange(301, &bands(0.1, 0.3)), "take fewer taps");
    refused(exchange(31, &[]), "1 to 1024 bands");
    refused(exchange(31, &bands(0.2, 0.1)), "not overlap");
    refused(exchange(31, &bands(0.2, 0.2)), "meet at 0.2");
    refused(exchange(30, &[FirBand::flat(0.2, 0.5, 1.0)]), "no gain at half the sample rate");
    refused(
        firls::<f64>(31, &[FirBand::flat(0.0, 0.1, 1.0).weighted(0.0)], 1.0),
        "positive weight",
    );
    let sampled = |points: &[(f64, f64)], kind| firwin2::<f32>(31, points, kind, Window::Hann, 2.0);
    refused(sampled(&[], FirKind::Symmetric), "two or more points");
    refused(sampled(&[(0.0, 1.0), (0.9, 0.0)], FirKind::Symmetric), "rise from 0 to 1");
    refused(sampled(&[(0.0, 1.0), (1.0, 0.0)], FirKind::Antisymmetric), "no gain at 0");
    refused(kaiserord(5.0, 0.1, 1.0), "from 8 to 300");
    refused(minimum_phase(&Vector::from([0.0_f32; 4]), Magnitude::Same), "not all 0");
    refused(root_raised_cosine::<f32>(33, 4.0, 1.5), "roll-off");
    refused(savgol_coeffs::<f32>(5, 5, 0, 1.0, None), "more than 5 samples");
    refused(savgol_coeffs::<f32>(5, 2, 0, 1.0, Some(5.0)), "below 5");
}

#[test]
fn bad_forms_are_refused() -> Outcome {
    refused(roots(&Vector::full(1026, 1.0_f32)), "up to degree 1024");
    refused(roots(&Vector::from([1.0, f32::NAN])), "finite");
    refused(roots(&Vector::from([1e-300_f64, 1.0, 1e300])), "differ too much");
    refused(
        TransferFunction::new(&Vector::from([1.0_f32]), &Vector::from([0.0, 1.0])),
        "must not be 0",
    );
    let lone = Zpk { zeros: vec![Complex::I], poles: vec![], gain: 1.0 };
    refused(TransferFunction::from_zpk(&lone)?.sections::<f64>(), "no conjugate");
    refused(TransferFunction::from_zpk(&lone)?.coefficients::<f64>(), "not real");
    refused(lone.to_band(Band::HighPass(1.0)), "no more zeros than poles");
    Ok(())
}

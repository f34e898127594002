//! The cases that `scipy_cases.py` prints.

use std::process::Command;

use vsip::Result;
use vsip::prelude::*;
use vsip::signal::*;

const RATE: f64 = 48e3;

#[test]
fn stored_cases_match_scipy() {
    check(include_str!("scipy_cases.txt"));
}

#[test]
#[ignore = "needs SciPy, in the interpreter that PYTHON names"]
fn larger_random_cases_match_scipy() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/design/scipy_cases.py");
    let python = std::env::var_os("PYTHON").unwrap_or("python3".into());
    let output = Command::new(python).args([script, "25", "10"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    check(&String::from_utf8(output.stdout).unwrap());
}

/// Each tolerance is a share of the largest number of the result, or of 1 if that is more.
fn check(cases: &str) {
    let mut failures = Vec::new();
    for line in cases.lines() {
        let mut fields = line.split(" | ");
        let (name, tolerance) = fields.next().unwrap().split_once(' ').unwrap();
        let numbers =
            |field: &str| Vec::from_iter(field.split(' ').map(|it| it.parse::<f64>().unwrap()));
        let mut inputs = Vec::from_iter(fields.map(numbers));
        let expected = inputs.pop().unwrap();
        let size = expected.iter().fold(1.0, |size: f64, value| size.max(value.abs()));
        let error = compute(&Vec::from_iter(name.split('/')), &inputs).map(|actual| {
            assert_eq!(actual.len(), expected.len(), "{line}");
            let errors = actual.iter().zip(&expected).map(|(a, b)| (a - b).abs() / size);
            errors.max_by(f64::total_cmp).unwrap()
        });
        if !error.as_ref().is_ok_and(|&error| error <= tolerance.parse().unwrap()) {
            failures.push(format!("{error:?}: {line:.150}"));
        }
    }
    assert!(cases.lines().count() > 100 && failures.is_empty(), "{}", failures.join("\n"));
}

fn compute(name: &[&str], inputs: &[Vec<f64>]) -> Result<Vec<f64>> {
    let (first, input) = (&inputs[0], |k: usize| Vector::from(&inputs[k][..]));
    let count = first[0] as usize;
    let parts = |values: Vec<Complex<f64>>| values.iter().flat_map(|z| [z.re, z.im]).collect();
    let joined = |(b, a): (Vector<f64>, Vector<f64>)| Ok([b.to_vec()?, a.to_vec()?].concat());
    let digital = || TransferFunction::new(&input(0), &input(1));
    let analog = || AnalogTransferFunction::new(&input(0), &input(1));
    match *name {
        ["window", name] if first[1] == 1.0 => window(name, &first[2..]).symmetric(count)?.to_vec(),
        ["window", name] => window(name, &first[2..]).periodic(count)?.to_vec(),
        ["dpss"] => {
            let (tapers, ratios) = dpss(count, first[1], first[2] as usize)?;
            Ok([tapers.to_vec()?, ratios.to_vec()?].concat())
        }
        ["iirfilter", name, kind] => {
            let sections =
                iirfilter::<f64>(count, band(kind, &inputs[1]), family(name, first), RATE)?;
            TransferFunction::from_sections(&sections)?
                .response(&input(2), RATE)?
                .to_vec()
                .map(parts)
        }
        ["analog", name, kind] => {
            let zpk = Zpk::analog(count, band(kind, &inputs[1]), family(name, first))?;
            AnalogTransferFunction::from_zpk(&zpk)?.response(&input(2))?.to_vec().map(parts)
        }
        ["order", name] => least_order(name, inputs),
        ["iirnotch"] => iirnotch(first[0], first[1], RATE)?.to_vec(),
        ["iirpeak"] => iirpeak(first[0], first[1], RATE)?.to_vec(),
        ["iircomb", name] => {
            use CombKind::*;
            let kinds = if name == "notch" { [Notch, NotchBetween] } else { [Peak, PeakBetween] };
            joined(iircomb(RATE / first[0], first[1], kinds[first[2] as usize], RATE)?)
        }
        ["remez", name] => remez(count, &fir_bands(inputs), fir_kind(name), RATE)?.to_vec(),
        ["firls"] => firls(count, &fir_bands(inputs), RATE)?.to_vec(),
        ["firwin2"] => {
            let points = Vec::from_iter(inputs[1].iter().copied().zip(inputs[2].iter().copied()));
            let kind = [FirKind::Symmetric, FirKind::Antisymmetric][first[1] as usize];
            firwin2(count, &points, kind, Window::Hamming, RATE)?.to_vec()
        }
        ["minimum_phase"] => {
            minimum_phase(&input(1), [Magnitude::Same, Magnitude::SquareRoot][count])?.to_vec()
        }
        ["kaiserord"] => match kaiserord(first[0], first[1], RATE)? {
            (len, Window::Kaiser(beta)) => Ok(vec![len as f64, beta]),
            other => panic!("{other:?}"),
        },
        ["savgol_coeffs"] => {
            let position = Some(first[4]).filter(|it| !it.is_nan());
            savgol_coeffs(count, first[1] as usize, first[2] as usize, first[3], position)?.to_vec()
        }
        ["freqz"] => digital()?.response(&input(2), RATE)?.to_vec().map(parts),
        ["group_delay"] => digital()?.group_delay(&input(2), RATE)?.to_vec(),
        ["freqs"] => analog()?.response(&input(2))?.to_vec().map(parts),
        ["bilinear"] => joined(analog()?.bilinear(2.0)?.coefficients()?),
        ["sos2tf"] => {
            let sections = input(0).reshape((first.len() / 6, 6));
            joined(TransferFunction::from_sections(&sections)?.coefficients()?)
        }
        ["tf2sos"] => digital()?.sections()?.to_vec(),
        ["roots"] => {
            let mut roots = roots(&input(0))?.to_vec()?;
            roots.sort_by(|a, b| a.re.total_cmp(&b.re).then(a.im.total_cmp(&b.im)));
            Ok(parts(roots))
        }
        _ => panic!("{name:?}"),
    }
}

fn least_order(name: &str, inputs: &[Vec<f64>]) -> Result<Vec<f64>> {
    let (pass, stop, [ripple, attenuation, is_digital]) =
        (&inputs[0], &inputs[1], inputs[2][..].try_into().unwrap());
    let specification = if is_digital == 1.0 {
        Specification::new(pass, stop, ripple, attenuation, RATE)?
    } else {
        Specification::analog(pass, stop, ripple, attenuation)?
    };
    let (order, band, _) = match name {
        "buttord" => specification.butterworth(),
        "cheb1ord" => specification.chebyshev1(),
        "cheb2ord" => specification.chebyshev2(),
        _ => specification.elliptic(),
    }?;
    Ok(match band {
        Band::LowPass(edge) | Band::HighPass(edge) => vec![order as f64, edge / RATE],
        Band::BandPass(low, high) | Band::BandStop(low, high) => {
            vec![order as f64, low / RATE, high / RATE]
        }
    })
}

fn fir_bands(inputs: &[Vec<f64>]) -> Vec<FirBand> {
    let band = |((edges, gains), &weight): ((&[f64], &[f64]), &f64)| {
        FirBand::sloped(edges[0], edges[1], gains[0], gains[1]).weighted(weight)
    };
    inputs[1].chunks(2).zip(inputs[2].chunks(2)).zip(&inputs[3]).map(band).collect()
}

fn fir_kind(name: &str) -> FirKind {
    match name {
        "hilbert" => FirKind::Antisymmetric,
        "differentiator" => FirKind::Differentiator,
        _ => FirKind::Symmetric,
    }
}

fn band(name: &str, edges: &[f64]) -> Band {
    match name {
        "lowpass" => Band::LowPass(edges[0]),
        "highpass" => Band::HighPass(edges[0]),
        "bandpass" => Band::BandPass(edges[0], edges[1]),
        _ => Band::BandStop(edges[0], edges[1]),
    }
}

fn family(name: &str, given: &[f64]) -> IirFamily {
    let (ripple, attenuation) = (given[1], given[2]);
    match name {
        "butter" => IirFamily::Butterworth,
        "cheby1" => IirFamily::Chebyshev1 { ripple },
        "cheby2" => IirFamily::Chebyshev2 { attenuation },
        "ellip" => IirFamily::Elliptic { ripple, attenuation },
        "bessel_phase" => IirFamily::Bessel(BesselNorm::Phase),
        "bessel_delay" => IirFamily::Bessel(BesselNorm::Delay),
        _ => IirFamily::Bessel(BesselNorm::Magnitude),
    }
}

fn window(name: &str, given: &[f64]) -> Window {
    use Window::*;
    match (name, given) {
        ("barthann", []) => BartlettHann,
        ("bartlett", []) => Bartlett,
        ("blackman", []) => Blackman,
        ("blackmanharris", []) => BlackmanHarris,
        ("bohman", []) => Bohman,
        ("boxcar", []) => Rectangular,
        ("chebwin", &[decibels]) => Chebyshev(decibels),
        ("cosine", []) => Cosine,
        ("dpss", &[product]) => Dpss(product),
        ("exponential", &[centre, decay]) => {
            Exponential { centre: Some(centre).filter(|it| !it.is_nan()), decay }
        }
        ("flattop", []) => FlatTop,
        ("gaussian", &[deviation]) => Gaussian(deviation),
        ("general_cosine", []) => GeneralCosine(&[1.0, 1.942, 1.34, 0.44, 0.043]),
        ("general_gaussian", &[power, deviation]) => GeneralGaussian { power, deviation },
        ("general_hamming", &[constant]) => GeneralHamming(constant),
        ("hamming", []) => Hamming,
        ("hann", []) => Hann,
        ("kaiser", &[beta]) => Kaiser(beta),
        ("kaiser_bessel_derived", &[beta]) => KaiserBesselDerived(beta),
        ("lanczos", []) => Lanczos,
        ("nuttall", []) => Nuttall,
        ("parzen", []) => Parzen,
        ("taylor", &[lobes, attenuation]) => Taylor { lobes: lobes as usize, attenuation },
        ("triang", []) => Triangular,
        ("tukey", &[share]) => Tukey(share),
        _ => panic!("no window is named {name}"),
    }
}

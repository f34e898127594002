//! Windows and filter design.

use vsip::signal::{Band, Window, butterworth, firwin};

use crate::{Outcome, assert_matches_scipy, assert_refused};

const RATE: f64 = 48e3;
const BANDS: [(&str, Band); 4] = [
    ("lowpass", Band::LowPass(3e3)),
    ("highpass", Band::HighPass(9e3)),
    ("bandpass", Band::BandPass(2e3, 15e3)),
    ("bandstop", Band::BandStop(5e3, 6e3)),
];

#[test]
fn windows_match_scipy() -> Outcome {
    use Window::*;
    let windows = [
        ("hann", Hann),
        ("hamming", Hamming),
        ("blackman", Blackman),
        ("kaiser", Kaiser(8.6)),
        ("chebyshev", Chebyshev(80.0)),
    ];
    for (name, window) in windows {
        for len in [1, 2, 7, 16, 1001] {
            let symmetric = window.symmetric::<f64>(len)?;
            assert_eq!(symmetric, symmetric.slice(vsip::s![..;-1]));
            assert_eq!(window.symmetric::<f32>(len)?, symmetric.cast());
            for (form, values) in [("symmetric", symmetric), ("periodic", window.periodic(len)?)] {
                let sampled = values.slice(vsip::s![..;1 + len / 16]).to_vec()?;
                assert_matches_scipy(&format!("{name}/{form}/{len}"), &sampled, 1e-11);
            }
        }
        assert!(window.periodic::<f32>(0)?.is_empty());
    }
    assert_eq!(Kaiser(0.0).symmetric::<f32>(5)?, Rectangular.symmetric(5)?);
    assert_eq!(Kaiser(700.0).symmetric::<f64>(5)?.get(2)?, 1.0);
    Ok(())
}

#[test]
fn firwin_matches_scipy() -> Outcome {
    for (name, band) in BANDS {
        let taps = firwin(31, band, Window::Kaiser(5.0), RATE)?;
        assert_matches_scipy(&format!("firwin/{name}/31"), &taps.to_vec()?, 1e-14);
    }
    assert_matches_scipy(
        "firwin/bandpass/20",
        &firwin(20, BANDS[2].1, Window::Hamming, RATE)?.to_vec()?,
        1e-14,
    );
    Ok(())
}

fn impulse_response(sections: &[f64], len: usize) -> Vec<f64> {
    let impulse = (0..len).map(|n| f64::from(n == 0)).collect();
    sections.chunks(6).fold(impulse, |x: Vec<f64>, row| {
        let mut y: Vec<f64> = Vec::new();
        for n in 0..len {
            let forward: f64 = row[..3].iter().zip(x[..=n].iter().rev()).map(|(b, x)| b * x).sum();
            let back: f64 = row[4..].iter().zip(y.iter().rev()).map(|(a, y)| a * y).sum();
            y.push((forward - back) / row[3]);
        }
        y
    })
}

#[test]
fn butterworth_filters_respond_as_scipys_do() -> Outcome {
    for (name, band) in BANDS {
        for order in [1, 4, 9] {
            let response = impulse_response(&butterworth(order, band, RATE)?.to_vec()?, 24);
            assert_matches_scipy(&format!("butter/{name}/{order}"), &response, 1e-12);
        }
    }
    Ok(())
}

#[test]
fn a_high_order_keeps_its_gain_in_f32() -> Outcome {
    // The product of these gains, which SciPy puts in the first section, is below the least `f32`.
    let sections = butterworth::<f32>(40, Band::LowPass(500.0), RATE)?.cast::<f64>().to_vec()?;
    approx::assert_relative_eq!(
        impulse_response(&sections, 20_000).iter().sum::<f64>(),
        1.0,
        max_relative = 1e-3
    );
    Ok(())
}

#[test]
fn bad_designs_are_refused_by_name() {
    let taps = |len, band, rate| firwin::<f32>(len, band, Window::Hann, rate);
    assert_refused(taps(0, Band::LowPass(0.1), 1.0), "at least one tap");
    assert_refused(taps(2, Band::LowPass(0.1), 1.0), "no gain");
    assert_refused(taps(30, Band::HighPass(0.1), 1.0), "odd length, not 30");
    assert_refused(taps(31, Band::LowPass(24e3), RATE), "below 24000, not 24000");
    assert_refused(taps(31, Band::BandPass(f64::NAN, 0.1), 1.0), "not NaN");
    assert_refused(taps(31, Band::BandStop(0.2, 0.1), 1.0), "0.2 is not below 0.1");
    assert_refused(
        taps(31, Band::LowPass(0.1), -1.0),
        "sample rate must be a positive number, not -1",
    );
    assert_refused(butterworth::<f32>(0, Band::LowPass(0.1), 1.0), "not 0");
    assert_refused(Window::Kaiser(f64::NAN).symmetric::<f32>(8), "not NaN");
    assert_refused(Window::Chebyshev(-60.0).symmetric::<f32>(8), "not -60");
    assert_refused(Window::Chebyshev(60.0).periodic::<f32>(1 << 20), "at most 65536");
    assert_refused(Window::Hann.periodic::<f32>(usize::MAX), "at most 2^28");
}

#[test]
fn sections_that_rounding_would_spoil_are_refused() -> Outcome {
    for (band, rate) in [
        (Band::LowPass(200.0), 2.4e6),
        (Band::LowPass(1.0), 48e3),
        (Band::BandStop(49.9, 50.1), 48e3),
    ] {
        assert_refused(butterworth::<f32>(4, band, rate), "design it in f64");
        butterworth::<f64>(4, band, rate)?.eval()?;
    }
    assert_refused(butterworth::<f64>(4, Band::LowPass(1e-10), 1.0), "too narrow for f64");

    // Whatever is given has the textbook's gain.
    let mut given = 0;
    for (order, step) in
        [2, 4, 9].into_iter().flat_map(|order| (0..40).map(move |step| (order, step)))
    {
        let edge = 0.1 * 0.8_f64.powi(step);
        let Ok(sections) = butterworth::<f32>(order, Band::LowPass(edge), 1.0) else { continue };
        let rows = sections.cast::<f64>().to_vec()?;
        for frequency in (0..60).map(|k| edge * f64::from(k) / 20.0) {
            let z = vsip::Complex::cis(std::f64::consts::TAU * frequency);
            let size = |c: &[f64]| ((z * c[0] + c[1]) * z + c[2]).norm();
            let gain: f64 = rows.chunks(6).map(|row| size(row) / size(&row[3..])).product();
            let warped = |f: f64| (std::f64::consts::PI * f).tan();
            let exact =
                (1.0 + (warped(frequency) / warped(edge)).powi(2 * order as i32)).powf(-0.5);
            assert!(
                (gain - exact).abs() < if frequency == 0.0 { 1e-6 } else { 0.011 },
                "{gain} for {exact}"
            );
        }
        given += 1;
    }
    assert!((70..110).contains(&given), "{given}");
    Ok(())
}

//! The five applications of `examples/`: on scenes whose physics is known, and against NumPy's results in `f64`.

// Each example has its own `main`, and its own copy of their common module.
#![allow(dead_code, clippy::duplicate_mod)]

#[path = "../examples/channelizer.rs"]
mod channelizer;
#[path = "../examples/fm.rs"]
mod fm;
#[path = "../examples/mvdr.rs"]
mod mvdr;
#[path = "../examples/radar.rs"]
mod radar;
#[path = "../examples/welch.rs"]
mod welch;

use std::f64::consts::TAU;
use std::path::PathBuf;

use approx::assert_abs_diff_eq;
use vsip::prelude::*;
use vsip::signal::{Oscillator, Window};
use vsip::{CastTo, Dimension, Element, Ix1, Ix2, Ix3};

type Outcome = vsip::Result<()>;
type Wide = Complex<f64>;

#[test]
fn radar_detects_each_target_in_its_own_cell_and_cancels_the_clutter() -> Outcome {
    let ((cube, replica), (window, ring)) = (radar::scene((2, 32, 500), 64)?, radar::settings(32)?);
    let (power, _, detections) = radar::radar(&cube, &replica, &window, &ring)?;
    let cell = |channel: usize, (range, doppler, _): (f32, f32, f32)| {
        [channel, (doppler * 32.0) as usize, (range * 437.0) as usize]
    };
    let targets: Vec<_> =
        (0..2).flat_map(|channel| radar::TARGETS.map(|target| cell(channel, target))).collect();
    let detections = detections.to_vec()?;
    let detections = detections.as_chunks().0;
    assert!(targets.iter().all(|target| detections.contains(target)), "{detections:?}");
    let is_near = |cell: &[usize; 3], target: &[usize; 3]| {
        (0..3).all(|axis| cell[axis].abs_diff(target[axis]) <= 3)
    };
    assert!(
        detections
            .iter()
            .filter(|cell| !targets.iter().any(|target| is_near(cell, target)))
            .count()
            <= 2
    );
    assert!(power.slice(s![.., 0, ..]).mean().get()? < power.mean().get()?);
    Ok(())
}

#[test]
fn fm_gives_a_clean_tone_at_the_level_of_the_de_emphasis() -> Outcome {
    let (channel_taps, audio_taps) = fm::filters()?;
    let audio = fm::fm(&fm::scene(720_000)?, (127.5, 127.5), &channel_taps, &audio_taps)?;
    assert_eq!(audio.len(), 13_230);
    // A whole number of cycles, after the filters have settled.
    let audio = audio.slice(s![441..]).cast::<f64>();
    let tone = Oscillator::new(1e3, 44.1e3)?.next_block::<f64>(audio.len());
    let amplitude = (&audio * tone.conj()).mean().get()? * 2.0;
    assert_abs_diff_eq!(
        amplitude.norm() * (TAU * 1e3 * fm::TIME_CONSTANT).hypot(1.0),
        0.8,
        epsilon = 0.008
    );
    let residue = (audio - (tone * amplitude).re()).square().mean().get()?;
    assert!(amplitude.norm_sqr() / 2.0 / residue > 1e5);
    Ok(())
}

#[test]
fn welch_finds_the_tone_its_power_and_the_floor() -> Outcome {
    let x = welch::scene(16_000)?;
    let (density, decibels) = welch::welch(&x, &Window::Hann.periodic(256)?)?;
    assert_eq!((density.argmax().get()?, decibels.dim()), (256 * 5 / 8, (124, 256)));
    assert_abs_diff_eq!(density.mean().get()?, 1.0, epsilon = 1e-3);
    assert_abs_diff_eq!(10.0 * density.median().get()?.log10(), -40.0, epsilon = 0.2);
    Ok(())
}

#[test]
fn mvdr_passes_the_look_direction_and_nulls_the_interferer() -> Outcome {
    let (x, steering) = mvdr::scene(6, 12, 200);
    let (weights, spectrum, _) = mvdr::mvdr(&x, &steering, mvdr::SOURCE)?;
    assert!((weights.conj().dot_axis(Axis(1), &steering) - 1.0).norm().max().get()? < 1e-3);
    let leak = weights
        .slice(s![.., .., mvdr::SOURCE])
        .conj()
        .dot_axis(Axis(1), steering.slice(s![.., .., mvdr::INTERFERER]));
    assert!(leak.norm_sqr().mean().get()? < 1e-4);
    let spectrum = spectrum.mean_axis(Axis(0));
    assert_eq!(
        (spectrum.argmax().get()?, 45 + spectrum.slice(s![45..]).argmax().get()?),
        (mvdr::INTERFERER, mvdr::SOURCE)
    );
    Ok(())
}

#[test]
fn the_channelizer_passes_a_tone_in_one_channel_alone() -> Outcome {
    let channels =
        channelizer::channelizer(&channelizer::scene(10_005, 10)?, &channelizer::prototype(10)?)?;
    assert_eq!(channels.dim(), (1000, 10));
    let mut levels =
        (10.0 * channels.slice(s![17.., ..]).norm_sqr().mean_axis(Axis(0)).log10()).to_vec()?;
    assert_abs_diff_eq!(levels.remove(3), 0.0, epsilon = 0.05);
    assert!(levels.iter().all(|&level| level < -70.0), "{levels:?}");
    Ok(())
}

fn stored<T: Element, D: Dimension>(name: &str) -> vsip::Result<Array<T, D>> {
    let shared = std::env::var_os("VSIP_SHARED").map_or_else(|| "../shared".into(), PathBuf::from);
    vsip_io::npy::read(shared.join(format!("workloads/expected/{name}.npy")))
}

#[track_caller]
fn assert_close<T: CastTo<Wide>, U: CastTo<Wide>, D: Dimension>(
    actual: Array<T, D>,
    expected: Array<U, D>,
    bound: f64,
) {
    assert_eq!(actual.shape(), expected.shape());
    let [actual, expected] =
        [actual.cast::<Wide>().to_vec(), expected.cast::<Wide>().to_vec()].map(Result::unwrap);
    let difference: f64 =
        actual.iter().zip(&expected).map(|(actual, expected)| (actual - expected).norm_sqr()).sum();
    let error = (difference / expected.iter().map(Wide::norm_sqr).sum::<f64>()).sqrt();
    println!("{}: relative L2 error {error:.1e}", std::panic::Location::caller());
    assert!(error < bound, "{error}");
}

#[test]
#[ignore = "needs the reference recordings"]
fn radar_matches_its_recording() -> Outcome {
    let (cube, replica) = (stored("radar.in.cube")?, stored("radar.in.replica")?);
    let (power, threshold, detections) =
        radar::radar(&cube, &replica, &stored("radar.in.window")?, &stored("radar.in.ring")?)?;
    assert_close(power, stored::<f64, Ix3>("radar.out.power")?, 5e-5);
    assert_close(threshold, stored::<f64, Ix3>("radar.out.threshold")?, 5e-5);
    assert_eq!(detections.cast::<i64>(), stored("radar.out.detections")?);
    Ok(())
}

#[test]
#[ignore = "needs the reference recordings"]
fn fm_matches_its_recordings() -> Outcome {
    fn check<T: vsip::Integer>(job: &str, scaling: (f32, f32)) -> Outcome {
        let input = |name: &str| format!("{job}.in.{name}");
        let (channel_taps, audio_taps) =
            (stored(&input("channel_taps"))?, stored(&input("audio_taps"))?);
        let audio = fm::fm(
            &stored::<T, Ix2>(&input("iq"))?.flatten(),
            scaling,
            &channel_taps,
            &audio_taps,
        )?;
        // The phase of the filter's first outputs, which are nearly 0, is ill-conditioned.
        assert_close(
            audio.slice(s![100..]),
            stored::<f64, Ix1>(&format!("{job}.out.audio"))?.slice(s![100..]),
            5e-5,
        );
        Ok(())
    }
    check::<u8>("fm_u8", (127.5, 127.5))?;
    check::<i16>("fm_i16", (0.0, 32_768.0))
}

#[test]
#[ignore = "needs the reference recordings"]
fn welch_matches_its_recording() -> Outcome {
    let (density, decibels) = welch::welch(&stored("welch.in.x")?, &stored("welch.in.window")?)?;
    assert_close(density, stored::<f64, Ix1>("welch.out.psd")?, 5e-5);
    assert_close(decibels, stored::<f64, Ix2>("welch.out.spectrogram_db")?, 5e-5);
    Ok(())
}

#[test]
#[ignore = "needs the reference recordings"]
fn mvdr_matches_its_recording() -> Outcome {
    let (weights, spectrum, beam) =
        mvdr::mvdr(&stored("mvdr.in.x")?, &stored("mvdr.in.steering")?, mvdr::SOURCE)?;
    assert_close(weights, stored::<Wide, Ix3>("mvdr.out.weights")?, 5e-3);
    assert_close(spectrum, stored::<f64, Ix2>("mvdr.out.spectrum")?, 5e-3);
    assert_close(beam, stored::<Wide, Ix2>("mvdr.out.beam")?, 5e-3);
    Ok(())
}

#[test]
#[ignore = "needs the reference recordings"]
fn the_channelizer_matches_its_recording() -> Outcome {
    let channels =
        channelizer::channelizer(&stored("channelizer.in.x")?, &stored("channelizer.in.taps")?)?;
    assert_close(channels, stored::<Wide, Ix2>("channelizer.out.channels")?, 5e-5);
    Ok(())
}

//! A stripmap synthetic aperture radar. It simulates the echoes of point targets, focuses them by the range-Doppler
//! algorithm, and fails unless each is as sharp as theory says. `vsip-capi/examples/sar.cpp` is the same in VSIPL++.
//!
//! `cargo run --release --example sar [IMAGE.cf32]` also writes the image, as pairs of floats with a row for each pulse.

use std::f64::consts::PI;

use vsip::Result;
use vsip::prelude::*;
use vsip::signal::fftfreq;

type C = Complex<f32>;

const LIGHT: f64 = 299_792_458.0;

// An airborne L-band radar that looks broadside, in metres, seconds and radians. Geometry is in `f64`, since the
// path to a target is half a million radians of the carrier.
const WAVELENGTH: f64 = 0.24;
const BANDWIDTH: f64 = 80e6;
const SAMPLE_RATE: f64 = 120e6;
const PRF: f64 = 120.0;
const SPEED: f64 = 150.0;
const BEAMWIDTH: f64 = 0.08;
const NEAR_RANGE: f64 = 10_000.0;

const PULSES: usize = 1024;
const SAMPLES: usize = 256;
const CHIRP_SAMPLES: usize = 112;
const GATES: usize = 128;

const GATE_SPACING: f64 = LIGHT / (2.0 * SAMPLE_RATE);
const PULSE_SPACING: f64 = SPEED / PRF;
const RANGE_RESOLUTION: f64 = LIGHT / (2.0 * BANDWIDTH);
const AZIMUTH_RESOLUTION: f64 = WAVELENGTH / (2.0 * BEAMWIDTH);

/// The interpolator reaches this many samples each way, so the receiver opens that long before the first gate.
const LOBES: f64 = 4.0;
/// These also span the migration, which is 6.5 gates at the edge of the beam.
const TAPS: usize = 16;

/// Each one's closest range from the first gate, azimuth from the first pulse, and amplitude.
const TARGETS: [(f64, f64, f64); 3] = [(30.3, 470.4, 1.0), (80.9, 640.0, 0.5), (129.5, 810.9, 2.0)];

/// The phase of the chirp is this times the square of the samples from its middle.
const CHIRP_RATE: f64 = PI * BANDWIDTH / SAMPLE_RATE / CHIRP_SAMPLES as f64;
const CHIRP_MIDDLE: f64 = (CHIRP_SAMPLES - 1) as f64 / 2.0;

/// What the receiver records, as `[pulse, sample]`.
pub fn echoes() -> Matrix<C> {
    let mut raw = Matrix::zeros((PULSES, SAMPLES));
    for (range, azimuth, amplitude) in TARGETS {
        let closest = NEAR_RANGE + range;
        let along = Vector::ramp(-azimuth, PULSE_SPACING, PULSES).insert_axis(Axis(1));
        let range = along.hypot(closest);
        let delay = (&range - NEAR_RANGE) / GATE_SPACING + LOBES;
        let time = Vector::ramp(-CHIRP_MIDDLE, 1.0, SAMPLES) - delay;
        let in_beam = along.abs().lt(closest * (BEAMWIDTH / 2.0).tan());
        let in_chirp = time.abs().lt(CHIRP_SAMPLES as f64 / 2.0);
        let echo =
            (time.square() * CHIRP_RATE - range * (4.0 * PI / WAVELENGTH)).expj() * amplitude;
        raw += (in_beam & in_chirp).select(echo.cast::<C>(), C::ZERO);
    }
    raw
}

/// The filters of the range-Doppler algorithm, which depend only on the radar.
pub struct RangeDoppler {
    range_filter: Vector<C>,
    /// `[Doppler, gate, tap]`
    weights: Tensor<f32>,
    azimuth_filter: Matrix<C>,
}

impl RangeDoppler {
    /// Computes them.
    pub fn new() -> Result<Self> {
        let chirp = (Vector::ramp(-CHIRP_MIDDLE, 1.0, CHIRP_SAMPLES).square() * CHIRP_RATE).expj();
        let range_filter =
            chirp.cast::<C>().fft_axis(Axis(0), SAMPLES).conj() / CHIRP_SAMPLES as f32;

        // Each Doppler bin looks at one angle off broadside, where a target is further by the secant.
        let sine = fftfreq::<f64>(PULSES, PRF)? * (WAVELENGTH / (2.0 * SPEED));
        let cosine = (1.0 - sine.square()).sqrt().insert_axis(Axis(1));
        let range = Vector::ramp(NEAR_RANGE, GATE_SPACING, GATES);
        let azimuth_filter = ((&cosine - 1.0) * &range * (4.0 * PI / WAVELENGTH)).expj().cast();
        let weights = interpolator(&((cosine.recip() - 1.0) * range / GATE_SPACING));
        vsip::eval(&[&range_filter, &weights, &azimuth_filter])?;
        Ok(Self { range_filter, weights, azimuth_filter })
    }

    /// The image, as `[pulse, gate]`.
    pub fn focus(&self, raw: &Matrix<C>) -> Matrix<C> {
        let compressed = (raw.fft() * &self.range_filter).ifft();
        // Range cell migration correction. In the Doppler domain, all targets at one range follow one curve.
        let doppler = compressed.slice(s![.., ..GATES + TAPS - 1]).fft_axis(Axis(0), None);
        let corrected = (doppler.frames(TAPS, 1) * &self.weights).sum_axis(Axis(2));
        (corrected * &self.azimuth_filter).ifft_axis(Axis(0), None)
    }
}

/// The taps of Lanczos's kernel that read `migration` gates further out.
fn interpolator(migration: &Matrix<f64>) -> Tensor<f32> {
    let distance = migration.insert_axis(Axis(2)) + Vector::ramp(LOBES, -1.0, TAPS);
    // The limits keep it from 0 / 0 in the middle, and at 0 past its last lobe.
    let x = distance.abs().clamp(1e-9, LOBES) * PI;
    (x.sin() * (&x / LOBES).sin() * LOBES / x.square()).cast()
}

/// A target's impulse response along one axis.
#[derive(Debug)]
struct Response {
    position: f64,
    /// At half power.
    width: f64,
    /// The highest, in decibels.
    side_lobe: f64,
}

impl Response {
    /// The sinc of an unweighted band.
    fn theory(position: f64, resolution: f64) -> Self {
        Self { position, width: 0.886 * resolution, side_lobe: -13.26 }
    }

    /// Measures it near `position` in a line of the image, which is interpolated by padding its spectrum.
    fn measure(line: &Vector<C>, position: f64, spacing: f64, resolution: f64) -> Result<Self> {
        let (cells, zoom) = (32, 256);
        let start = nearest(position, spacing) - cells / 2;
        let spectrum = line.slice(s![start..start + cells]).fft().fftshift(Axis(0));
        let power = spectrum.ifft_axis(Axis(0), cells * zoom).norm_sqr().evaluated()?;
        let (top, step) = (power.argmax().get()?, spacing / zoom as f64);
        let (peak, offset) = (power.get(top)?, top as f64 * step);
        // The first nulls are one resolution from the peak.
        let is_aside = Vector::ramp(-offset, step, power.len()).abs().gt(resolution);
        let side_lobe = is_aside.select(&power, 0.0).max().get()?;
        Ok(Self {
            position: start as f64 * spacing + offset,
            width: power.ge(peak / 2.0).count().get()? as f64 * step,
            side_lobe: 10.0 * f64::from(side_lobe / peak).log10(),
        })
    }

    /// Whether it is within 3% of `theory`.
    fn is_near(&self, theory: &Self) -> bool {
        (self.position - theory.position).abs() < 0.03 * theory.width
            && (self.width / theory.width - 1.0).abs() < 0.03
            && (self.side_lobe / theory.side_lobe - 1.0).abs() < 0.03
    }
}

fn nearest(position: f64, spacing: f64) -> usize {
    (position / spacing).round() as usize
}

/// For each target and axis: the axis's name, the response in `image`, and the response in theory.
fn responses(image: &Matrix<C>) -> Result<Vec<(&'static str, Response, Response)>> {
    let mut all = Vec::new();
    for (range, azimuth, _) in TARGETS {
        let (pulse, gate) = (nearest(azimuth, PULSE_SPACING), nearest(range, GATE_SPACING));
        for (axis, line, position, spacing, resolution) in [
            ("range", image.row(pulse), range, GATE_SPACING, RANGE_RESOLUTION),
            ("azimuth", image.column(gate), azimuth, PULSE_SPACING, AZIMUTH_RESOLUTION),
        ] {
            let found = Response::measure(&line, position, spacing, resolution)?;
            all.push((axis, found, Response::theory(position, resolution)));
        }
    }
    Ok(all)
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    if paths.len() > 1 || paths.iter().any(|path| path.as_encoded_bytes().starts_with(b"-")) {
        return Err("give no arguments, or IMAGE.cf32".into());
    }

    let image = RangeDoppler::new()?.focus(&echoes()).evaluated()?;
    if let Some(path) = paths.first() {
        let parts = image.to_vec()?.into_iter().flat_map(|pixel| [pixel.re, pixel.im]);
        std::fs::write(path, parts.flat_map(f32::to_le_bytes).collect::<Vec<_>>())
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }

    println!("Theory is in brackets.");
    let mut is_focused = true;
    for (axis, found, theory) in responses(&image)? {
        println!(
            "{axis:7} at {:6.2} m ({:6.2}), {:.3} m wide ({:.3}), side lobe {:.2} dB ({:.2})",
            found.position,
            theory.position,
            found.width,
            theory.width,
            found.side_lobe,
            theory.side_lobe
        );
        is_focused &= found.is_near(&theory);
    }
    if is_focused { Ok(()) } else { Err("the image is out of focus".into()) }
}

#[test]
fn each_target_is_as_sharp_as_theory_says() -> Result<()> {
    let image = RangeDoppler::new()?.focus(&echoes()).evaluated()?;
    for (axis, found, theory) in responses(&image)? {
        assert!(found.is_near(&theory), "in {axis}, {found:?} should be {theory:?}");
    }
    Ok(())
}

#[test]
fn targets_blur_if_migration_is_not_corrected() -> Result<()> {
    let weights = interpolator(&Matrix::zeros((PULSES, GATES)));
    let image = RangeDoppler { weights, ..RangeDoppler::new()? }.focus(&echoes()).evaluated()?;
    for (axis, found, theory) in responses(&image)? {
        assert!(found.width > 1.1 * theory.width, "in {axis}, {found:?} is too like {theory:?}");
    }
    Ok(())
}

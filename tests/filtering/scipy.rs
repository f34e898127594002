//! The random cases of `scipy_cases.py`, in both precisions.

use std::collections::HashMap;
use std::process::Command;

use rayon::prelude::*;
use vsip::prelude::*;
use vsip::signal::*;
use vsip::{CastTo, Dimension, Element, IxDyn, Result, Sample};

use crate::{complex, in_blocks, samples};

type C64 = Complex<f64>;
type Results = Result<Vec<Array<C64, IxDyn>>>;

struct Case<'a> {
    name: &'a str,
    fields: HashMap<&'a str, Vec<f64>>,
}

impl<'a> Case<'a> {
    fn parse(line: &'a str) -> Self {
        let (name, fields) = line.split_once(' ').unwrap();
        let field = |field: &'a str| {
            let (key, numbers) = field.split_once('=').unwrap();
            (key, numbers.split(',').map(|number| number.parse().unwrap()).collect())
        };
        Self { name, fields: fields.split(' ').map(field).collect() }
    }

    fn number(&self, key: &str) -> f64 {
        self.fields[key][0]
    }

    fn integer(&self, key: &str) -> usize {
        self.number(key) as usize
    }

    fn shape(&self, key: &str) -> Vec<usize> {
        self.fields[key].iter().map(|&len| len as usize).collect()
    }

    fn vector(&self, key: &str) -> Vector<f64> {
        Vector::from(self.fields[key].clone())
    }

    fn iir(&self) -> Result<Iir> {
        Iir::new(&self.vector("sections").reshape((self.fields["sections"].len() / 6, 6)))
    }

    fn pad<T: Copy>(&self, fill: T) -> Pad<T> {
        [Pad::Constant(fill), Pad::Edge, Pad::Wrap, Pad::Mirror, Pad::Symmetric]
            [self.integer("edge")]
    }

    fn extension(&self) -> Option<Extension> {
        let kinds = [Extension::Odd, Extension::Even, Extension::Constant];
        kinds.get(self.integer("extension")).map(|kind| kind(self.integer("width")))
    }

    /// Says what differs, if anything does.
    fn compare(&self, results: Results, tolerance: f64) -> std::result::Result<(), String> {
        let results = results.map_err(|error| error.to_string())?;
        assert_eq!(
            results.len(),
            self.fields.keys().filter(|key| key.starts_with("result")).count()
        );
        for (number, result) in results.iter().enumerate() {
            let (expected, values) =
                (&self.fields[&*format!("result{number}")], result.to_vec().unwrap());
            let projection = |rate: f64| -> C64 {
                values
                    .iter()
                    .enumerate()
                    .map(|(n, value)| value * (rate * (n * n) as f64).cos())
                    .sum()
            };
            let norm = values.iter().map(C64::norm_sqr).sum::<f64>().sqrt();
            let [first, second] = [0.37, 1.13].map(projection);
            let actual = [norm, first.re, first.im, second.re, second.im];
            // The inputs are about 1, so a smaller result has cancelled.
            let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance * expected[0].max(1.0);
            if result.shape() != self.shape(&format!("shape{number}"))
                || !actual.iter().zip(expected).all(is_near)
            {
                return Err(format!(
                    "result {number} has shape {:?} and {actual:?}",
                    result.shape()
                ));
            }
        }
        Ok(())
    }
}

fn wide<T: Element + CastTo<C64>, D: Dimension>(result: Array<T, D>) -> Array<C64, IxDyn> {
    result.cast().into_dimensionality().unwrap()
}

/// Some blocks, of which one is empty.
fn cuts<T: Element>(x: &Array<T, IxDyn>) -> [usize; 5] {
    let len = x.shape()[x.ndim() - 1];
    [0, 1, 1, len.div_ceil(2), len]
}

/// A state for each channel of `x`, and its first samples.
fn starts<T: Element>(x: &Array<T, IxDyn>, own: &[usize]) -> (Array<f64, IxDyn>, Array<T, IxDyn>) {
    let last = x.ndim() - 1;
    (samples([&x.shape()[..last], own].concat(), 5), x.index_axis(Axis(last), 0))
}

fn transfer_function<T, S>(case: &Case, [b, a]: [Vector<T>; 2], x: &Array<S, IxDyn>) -> Results
where
    T: Coefficient<Filtered<S>: CastTo<C64>>,
    S: Sample,
{
    let (mut filter, axis) = (LinearFilter::new(&b, &a)?, Axis(case.integer("axis")));
    if case.name == "filtfilt" {
        let own = |extension| filter.filtfilt_with(x, axis, extension);
        return Ok(vec![wide(case.extension().map_or_else(|| filter.filtfilt(x, axis), own)?)]);
    }
    let (state, level) = starts(x, &[b.len().max(a.len()) - 1]);
    match case.integer("start") {
        1 => filter.set_state(&state)?,
        2 => filter.set_steady_state(&level)?,
        _ => {}
    }
    Ok(vec![wide(in_blocks(x, &cuts(x), |block| filter.apply(block))), filter.state()?])
}

/// The cases that take samples of any type.
macro_rules! any_samples {
    ($name:ident, $T:ty, $F:ty, $make:ident) => {
        fn $name(case: &Case) -> Results {
            let x: Array<$T, IxDyn> = $make(case.shape("shape"), 0).cast();
            let (axis, int) = (Axis(case.integer("axis")), |key: &str| case.integer(key));
            let taps = |key: &str| samples(int(key), 3).cast::<$F>();
            let frames = || {
                let stft = Stft::new(&taps("width"), int("hop"))?.with_fft_len(int("fft_len"))?;
                let trend = [None, Some(Trend::Constant), Some(Trend::Linear)][int("trend")];
                Result::<_>::Ok(trend.into_iter().fold(stft, Stft::detrended))
            };
            Ok(match case.name {
                "lfilter" | "filtfilt" if int("kind") == 2 => transfer_function(
                    case,
                    ["b", "a"].map(|key| case.vector(key).as_complex()),
                    &x,
                )?,
                "lfilter" | "filtfilt" => {
                    transfer_function(case, ["b", "a"].map(|key| case.vector(key)), &x)?
                }
                "sosfilt" => {
                    let mut iir = case.iir()?;
                    let (state, level) = starts(&x, &[iir.sections().dim().0, 2]);
                    if int("start") == 1 {
                        iir.set_steady_state(&level)
                    } else {
                        iir.set_state(&state)
                    }?;
                    vec![wide(in_blocks(&x, &cuts(&x), |block| iir.apply(block))), iir.state()?]
                }
                "sosfiltfilt" => vec![wide(match case.extension() {
                    Some(extension) => case.iir()?.filtfilt_with(&x, axis, extension)?,
                    None => case.iir()?.filtfilt(&x, axis)?,
                })],
                "resample" => {
                    let to = |len| resample(&x, axis, len).map(wide);
                    [1, 2, 5, 6, 15, 16].into_iter().map(to).collect::<Results>()?
                }
                "upfirdn" => vec![wide(upfirdn(&x, axis, &taps("taps"), int("up"), int("down"))?)],
                "resample_poly" => {
                    let (up, down, beyond) =
                        (int("up"), int("down"), case.pad(<$T>::from(2.0 as $F)));
                    let own = resample_poly_with(&x, axis, up, down, &taps("taps"), beyond)?;
                    vec![wide(resample_poly(&x, axis, up, down)?), wide(own)]
                }
                "decimate" => {
                    let by = |filter| decimate(&x, axis, int("factor"), filter).map(wide);
                    vec![by(AntiAlias::Iir)?, by(AntiAlias::Fir)?]
                }
                "detrend" => vec![
                    wide(detrend(&x, axis, Trend::Constant)?),
                    wide(detrend(&x, axis, Trend::Linear)?),
                ],
                "welch" => {
                    let stft = frames()?
                        .with_scaling([Scaling::Density, Scaling::Spectrum][int("scaling")])
                        .with_average([Average::Mean, Average::Median][int("average")]);
                    let y: Vector<$T> = $make(x.shape()[axis.0], 7).cast();
                    vec![wide(stft.welch(&x, 8.0)?), wide(stft.csd(&x, &y, 8.0)?)]
                }
                "coherence" => {
                    vec![wide(frames()?.coherence(&x, &$make(x.shape(), 7).cast::<$T>())?)]
                }
                "periodogram" => vec![wide(periodogram(&x, axis, 8.0)?)],
                "czt" => {
                    let polar =
                        |radius, angle| C64::from_polar(case.number(radius), case.number(angle));
                    let spiral = czt(
                        &x,
                        axis,
                        int("count"),
                        polar("ratio", "step"),
                        polar("radius", "angle"),
                    )?;
                    let band = case.number("low")..case.number("high");
                    vec![wide(spiral), wide(zoom_fft(&x, axis, int("count"), band, 8.0)?)]
                }
                name => panic!("{name} is unknown"),
            })
        }
    };
}

any_samples!(on_f32, f32, f32, samples);
any_samples!(on_f64, f64, f64, samples);
any_samples!(on_c32, Complex<f32>, f32, complex);
any_samples!(on_c64, C64, f64, complex);

/// All the cases, in one precision.
macro_rules! precision {
    ($name:ident, $F:ty, $on_real:ident, $on_complex:ident) => {
        fn $name(case: &Case) -> Results {
            let x: Array<$F, IxDyn> = samples(case.shape("shape"), 0).cast();
            let int = |key: &str| case.integer(key);
            Ok(match case.name {
                "savgol_filter" => {
                    let fit = SavgolFilter::derivative(
                        int("width"),
                        int("degree"),
                        int("order"),
                        case.number("spacing"),
                    )?;
                    let axis = Axis(int("axis"));
                    vec![
                        wide(fit.apply(&x, axis)?),
                        wide(fit.apply_padded(&x, axis, case.pad(2.0))?),
                    ]
                }
                "rank_filter" => {
                    let of =
                        |rank| rank_filter(&x, case.shape("size"), rank, case.pad(2.0)).map(wide);
                    vec![
                        of(Rank::Min)?,
                        of(Rank::Max)?,
                        of(Rank::Median)?,
                        of(Rank::Nth(int("rank")))?,
                    ]
                }
                "lombscargle" => {
                    let len = x.shape()[int("axis")];
                    let mut fits =
                        LombScargle::new(&(samples(len, 3) * 9.0), &Vector::ramp(0.5, 0.5, 7))?;
                    if int("weighted") > 1 {
                        fits = fits.with_weights(&(samples(len, 5) + 1.0))?;
                    }
                    if int("floating") == 1 {
                        fits = fits.with_floating_mean();
                    }
                    vec![
                        wide(fits.power(&x)?),
                        wide(fits.normalized(&x)?),
                        wide(fits.amplitudes(&x)?),
                    ]
                }
                "dct" => {
                    let kind = [DctType::I, DctType::II, DctType::III, DctType::IV][int("kind")];
                    let norm = [Norm::Backward, Norm::Ortho, Norm::Forward][int("norm")];
                    let single = [dct, idct, dst, idst]
                        .map(|of| of(&x, &[Axis(int("axis"))], kind, norm).map(wide));
                    let both = dct(
                        &samples((4, 3, 5), 0).cast::<$F>(),
                        &[Axis(0), Axis(2)],
                        kind,
                        Norm::Ortho,
                    );
                    single.into_iter().chain([both.map(wide)]).collect::<Results>()?
                }
                "rfftn" => {
                    let (bins, len) = (complex(x.shape(), 0).cast::<Complex<$F>>(), int("len"));
                    vec![
                        wide(x.rfft2()),
                        wide(x.rfft3()),
                        wide(bins.irfft2(len)),
                        wide(bins.irfft3(len)),
                    ]
                }
                _ if int("complex") == 1 => $on_complex(case)?,
                _ => $on_real(case)?,
            })
        }
    };
}

precision!(in_single, f32, on_f32, on_c32);
precision!(in_double, f64, on_f64, on_c64);

fn check(cases: &str) {
    // On a GPU each case compiles kernels of its own, so they run side by side.
    let failures_of = |line: &str| {
        let case = Case::parse(line);
        [(in_double(&case), 1e-10), (in_single(&case), 1e-5)].map(|(results, tolerance)| {
            let why = case.compare(results, tolerance).err()?;
            Some(format!("to {tolerance:e}, {why}: {line}"))
        })
    };
    let failures: Vec<_> = cases.par_lines().flat_map_iter(failures_of).flatten().collect();
    assert!(!cases.is_empty() && failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn stored_cases_agree() {
    check(include_str!("scipy_cases.txt"));
}

#[test]
#[ignore = "needs SciPy, in the interpreter that PYTHON names"]
fn many_more_cases_agree() {
    let python = std::env::var("PYTHON").unwrap_or("python3".into());
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/filtering/scipy_cases.py");
    let output = Command::new(python).args([script, "2", "60"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    check(&String::from_utf8(output.stdout).unwrap());
}

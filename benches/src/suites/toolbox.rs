//! The everyday functions of `scipy.signal` and `scipy.fft`, each with its design or set-up unless that is an object.

use vsip::Result;
use vsip::prelude::*;
use vsip::signal::{
    AntiAlias, Average, Band, Channelizer, DctType, FirBank, Iir, IirBank, LinearFilter,
    LombScargle, Norm, Rank, SavgolFilter, Stft, Trend, Window, butterworth, dct, decimate,
    detrend, idct, periodogram, rank_filter, resample, resample_poly, zoom_fft,
};

use crate::bench::Bench;
use crate::data::{complex, random};
use crate::limits::{filter_operations, moving};

const ROW: usize = 4096;
const TIME: Axis = Axis(1);

pub fn run(bench: &Bench) -> Result<()> {
    let count = bench.count(1 << 24);
    let (signal, rows) = (random(count, 1), random((count / ROW, ROW), 1));
    filters(bench, &signal, &rows)?;
    rates(bench, &signal, &rows)?;
    banks(bench, count)?;
    spectra(bench, &signal, &rows)
}

fn filters(bench: &Bench, x: &Vector<f32>, rows: &Matrix<f32>) -> Result<()> {
    let work = moving(8 * x.len());
    let (b, a) = ([0.005, 0.02, 0.03, 0.02, 0.005], [1.0, -2.37, 2.314, -1.055, 0.187]);
    let mut filter = LinearFilter::new(&Vector::<f64>::from(b), &Vector::from(a))?;
    bench.time("lfilter, order 4", work, || filter.apply(x))?;
    bench.try_time("filtfilt, order 4", work, || filter.filtfilt(x, Axis(0)))?;
    let turns = Vector::ramp(0.0, 0.7, 5).expj();
    let mut turned = LinearFilter::new(&(Vector::from(b) * &turns), &(Vector::from(a) * &turns))?;
    let z = complex(x.len() / 2, 1);
    bench.time("lfilter, complex, order 4", work, || turned.apply(&z))?;
    let iir = Iir::new(&butterworth::<f64>(8, Band::LowPass(0.1), 1.0)?)?;
    bench.try_time("sosfiltfilt, order 8, rows of 4096", work, || iir.filtfilt(rows, TIME))?;
    bench.try_time("linear detrend, rows of 4096", work, || detrend(rows, TIME, Trend::Linear))?;
    let cubic = SavgolFilter::new(31, 3)?;
    bench.try_time("savgol_filter of 31", work, || cubic.apply(x, Axis(0)))?;
    bench.try_time("median filter of 15", work, || {
        rank_filter(x, 15, Rank::Median, Pad::Symmetric)
    })?;
    bench.try_time("median filter of 5 × 5", work, || {
        rank_filter(rows, (5, 5), Rank::Median, Pad::Symmetric)
    })?;
    bench.try_time("maximum filter of 101", work, || rank_filter(x, 101, Rank::Max, Pad::Symmetric))
}

fn rates(bench: &Bench, x: &Vector<f32>, rows: &Matrix<f32>) -> Result<()> {
    let count = x.len();
    bench.try_time("resample, rows of 4096 to 3072", moving(7 * count), || {
        resample(rows, TIME, 3072)
    })?;
    bench.try_time("resample a vector to three quarters", moving(7 * count), || {
        resample(x, Axis(0), count / 4 * 3)
    })?;
    let work = moving(4 * (count + count * 160 / 147));
    bench.try_time("resample_poly by 160 / 147", work, || resample_poly(x, Axis(0), 160, 147))?;
    for (name, filter) in [("IIR", AntiAlias::Iir), ("FIR", AntiAlias::Fir)] {
        bench.try_time(&format!("decimate by 4, {name}"), moving(5 * count), || {
            decimate(x, Axis(0), 4, filter)
        })?;
    }
    Ok(())
}

fn banks(bench: &Bench, count: usize) -> Result<()> {
    let (x, work) = (random((16, count / 16), 1), moving(8 * count));
    let mut short = FirBank::new(&random((16, 12), 2))?;
    bench.time(
        "16 FIR filters of 12 taps",
        work.computing(filter_operations(count, 12)),
        || short.apply(&x),
    )?;
    let mut long = FirBank::new(&random((16, 200), 2))?;
    bench.time("16 FIR filters of 200 taps", work, || long.apply(&x))?;
    let design = |k: u8| butterworth::<f64>(4, Band::LowPass(f64::from(k)), 40.0);
    let mut bank =
        IirBank::new(&stack(Axis(0), &(1..=16).map(design).collect::<Result<Vec<_>>>()?))?;
    bench.time("16 IIR filters of order 4", work, || bank.apply(&x))?;
    let (z, mut channelizer) = (complex(count / 2, 1), Channelizer::new(&random(512, 2), 64, 32)?);
    bench.time("64 channels of 8 taps, oversampled twice", moving(12 * count), || {
        channelizer.apply(&z)
    })
}

fn spectra(bench: &Bench, x: &Vector<f32>, rows: &Matrix<f32>) -> Result<()> {
    let (count, y) = (x.len(), random(x.len(), 2));
    let stft = Stft::new(&Window::Hann.periodic::<f32>(1024)?, 512)?.detrended(Trend::Constant);
    let robust = stft.clone().with_average(Average::Median);
    bench.try_time("welch, detrended", moving(4 * count), || stft.welch(x, 1.0))?;
    bench.try_time("welch, by medians", moving(4 * count), || robust.welch(x, 1.0))?;
    bench.try_time("csd", moving(8 * count), || stft.csd(x, &y, 1.0))?;
    bench.try_time("coherence", moving(8 * count), || stft.coherence(x, &y))?;
    bench.try_time("periodogram, rows of 4096", moving(6 * count), || {
        periodogram(rows, TIME, 1.0)
    })?;
    let work = moving(8 * count);
    bench.try_time("dct, rows of 4096", work, || dct(rows, &[TIME], DctType::II, Norm::Ortho))?;
    bench.try_time("idct, rows of 4096", work, || idct(rows, &[TIME], DctType::II, Norm::Ortho))?;
    bench.try_time("dct of a vector", work, || dct(x, &[Axis(0)], DctType::II, Norm::Ortho))?;
    bench.try_time("idct of a vector", work, || idct(x, &[Axis(0)], DctType::II, Norm::Ortho))?;
    bench.time("rfft2, rows of 4096", work, || rows.rfft2())?;
    bench.try_time("zoom_fft, rows of 4096 to 1024", moving(6 * count), || {
        zoom_fft(rows, TIME, 1024, 0.1..0.2, 1.0)
    })?;

    let wide = |len: usize, seed: u64| (random(len, seed).cast::<f64>() + 2.0).evaluated();
    let (fits, values) = (LombScargle::new(&wide(ROW, 1)?, &wide(count / ROW, 2)?)?, wide(ROW, 3)?);
    bench.try_time("lombscargle of 4096 samples", moving(16 * (ROW + count / ROW)), || {
        fits.power(&values)
    })
}

//! Stored arrays of over 2^32 elements. Element `k` is `k % 251`, so an index that wraps at 2^32 reads another value.

use vsip::Dimension;
use vsip::image::BlockSearch;
use vsip::layers::{Conv, UpConv};
use vsip::prelude::*;
use vsip::signal::{Iir, Resampler};

use crate::{Outcome, alone, own_device};

const COLUMNS: usize = 1024;
const ROWS: usize = (1 << 22) + 3;
const LEN: usize = ROWS * COLUMNS;

fn value(place: usize) -> f32 {
    (place % 251) as f32
}

/// Stores `result`, and compares it with `expected` around 0, 2^31, 2^32 and its end.
#[track_caller]
fn check<D: Dimension>(
    name: &str,
    result: Array<f32, D>,
    error: f32,
    expected: impl Fn(usize) -> f32,
) -> Outcome {
    let flat = result.evaluated()?.flatten();
    for start in
        [COLUMNS, 1 << 31, 1 << 32, flat.len()].map(|place| (place - 8).min(flat.len() - 16))
    {
        for (place, actual) in (start..).zip(flat.slice(s![start..start + 16]).to_vec()?) {
            let expected = expected(place);
            assert!(
                (actual - expected).abs() <= error,
                "{name} is {actual} at {place}, not {expected}"
            );
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU with 64 GiB"]
fn on_a_gpu_arrays_and_signals_work_past_2_to_the_32() -> Outcome {
    let _alone = alone();
    own_device()?.scope(|| {
        let bytes = (Vector::ramp(0_u64, 1, LEN) % 251).cast::<u8>().evaluated()?;
        let x = bytes.cast::<f32>().evaluated()?;
        let m = x.reshape((ROWS, COLUMNS));
        views(&x, &m)?;
        counts(&bytes)?;
        filters(&x, &m)?;
        rows(&m)?;
        images(&bytes.reshape((ROWS, COLUMNS)))?;
        layers(&x)?;
        writes(bytes)
    })
}

fn views(x: &Vector<f32>, m: &Matrix<f32>) -> Outcome {
    check("a map", x * 2.0 + 1.0, 0.0, |k| value(k) * 2.0 + 1.0)?;
    check("a reversal", x.slice(s![..;-1]), 0.0, |k| value(LEN - 1 - k))?;
    check("a transpose", m.t(), 0.0, |k| value(k % ROWS * COLUMNS + k / ROWS))?;
    check("a roll", x.roll(Axis(0), 5), 0.0, |k| value((k + LEN - 5) % LEN))?;
    let framed = m.slice(s![.., 1..]).pad(Axis(1), (1, 0), Pad::Mirror);
    check("a pad", framed, 0.0, |k| value(if k % COLUMNS == 0 { k + 2 } else { k }))?;
    check("a gather", x.gather(Axis(0), &(Vector::ramp(0_u64, 1, LEN) ^ 1)), 0.0, |k| value(k ^ 1))
}

fn counts(bytes: &Vector<u8>) -> Outcome {
    let times = |value: usize| (LEN - value).div_ceil(251);
    assert_eq!(bytes.bincount(251).to_vec()?, Vec::from_iter((0..251).map(times)));
    assert_eq!(
        bytes.cast::<usize>().sum().get()?,
        (0..251).map(|value| value * times(value)).sum()
    );
    let sevens = bytes.eq(7).positions()?;
    assert_eq!((sevens.len(), sevens.get(times(7) - 1)?), (times(7), 7 + 251 * (times(7) - 1)));
    let total = |k: usize| k / 251 * (250 * 251 / 2) + k % 251 * (k % 251 + 1) / 2;
    let sums = bytes.cumsum() % 1000;
    check("running sums", sums.cast::<f32>(), 0.0, |k| (total(k) % 1000) as f32)
}

fn filters(x: &Vector<f32>, m: &Matrix<f32>) -> Outcome {
    let taps = Vector::from([1.0_f32, 2.0]);
    check("a FIR", Fir::new(&taps)?.apply(x), 0.0, |k| value(k) + 2.0 * value(k - 1))?;
    let cascade = Fir::new(&taps)?.apply(&Fir::new(&taps)?.apply(x));
    check("two FIRs", cascade, 0.0, |k| value(k) + 4.0 * (value(k - 1) + value(k - 2)))?;
    let half = x.slice(s![..LEN / 2]);
    check("a resampler", Resampler::new(&taps, 2, 1)?.apply(&half), 0.0, |k| {
        value(k / 2) * (1 + k % 2) as f32
    })?;
    let leaky = |k: usize| (0..40).map(|age| value(k - age) * 0.5_f32.powi(age as i32)).sum();
    check(
        "an IIR",
        Iir::new(&Matrix::from([[1.0_f64, 0.0, 0.0, 1.0, -0.5, 0.0]]))?.apply(x),
        1e-3,
        leaky,
    )?;
    let (up, wrap) = (Matrix::from([[1.0_f32], [0.0], [0.0]]), (Mode::Same, Pad::Wrap));
    check("a correlation", m.correlate_2d(&up, wrap, wrap), 0.0, |k| {
        value((k + LEN - COLUMNS) % LEN)
    })
}

fn rows(m: &Matrix<f32>) -> Outcome {
    let row = |k: usize| (k / COLUMNS * COLUMNS..).take(COLUMNS).map(value);
    check("row sums", m - m.sum_axis(Axis(1)).insert_axis(Axis(1)), 0.0, |k| {
        value(k) - row(k).sum::<f32>()
    })?;
    let pairs = m.reshape((LEN / 2, 2));
    check("sums of pairs", pairs.sum_axis(Axis(1)), 0.0, |k| value(2 * k) + value(2 * k + 1))?;
    check("sorted rows", m.sorted(), 0.0, |k| {
        let mut sorted = Vec::from_iter(row(k));
        sorted.sort_by(f32::total_cmp);
        sorted[k % COLUMNS]
    })?;
    let (width, count) = (5, COLUMNS - 4);
    let window = |k: usize| (k / count * COLUMNS + k % count..).take(width).map(value);
    check("moving maxima", m.frames(width, 1).max_axis(Axis(2)), 0.0, |k| {
        window(k).fold(f32::MIN, f32::max)
    })?;
    check("moving medians", m.frames(width, 1).median_axis(Axis(2)), 0.0, |k| {
        let mut sorted = Vec::from_iter(window(k));
        sorted.sort_by(f32::total_cmp);
        sorted[width / 2]
    })?;
    check("transforms", (m.fft() * 2.0).ifft().re(), 1e-3, |k| 2.0 * value(k))?;
    let reversal = Matrix::<f32>::eye(COLUMNS).slice(s![..;-1, ..]).evaluated()?;
    check("a product", m.matmul(reversal), 0.0, |k| value(k ^ (COLUMNS - 1)))
}

fn images(image: &Matrix<u8>) -> Outcome {
    let rows = Vector::ramp(1.0_f64, 1.0, ROWS).insert_axis(Axis(1));
    check("a warp", image.bicubic(&rows, &Vector::ramp(0.0, 1.0, COLUMNS)), 0.0, |k| {
        value(if k + COLUMNS < LEN { k + COLUMNS } else { k })
    })?;

    // Blocks of 4 x 4 with 16 shifts give more sums than there are samples.
    let costs = BlockSearch::new((4, 4), 0..4, 0..4)?.costs(image, image)?;
    let sample = |y: usize, x: usize| value(y.min(ROWS - 1) * COLUMNS + x.min(COLUMNS - 1));
    check("a search", costs.cast::<f32>(), 0.0, |k| {
        let (top, left) = (k / (4 * COLUMNS) * 4, k / 16 * 4 % COLUMNS);
        let block = (top..ROWS.min(top + 4)).flat_map(|y| (left..left + 4).map(move |x| (y, x)));
        block.map(|(y, x)| (sample(y, x) - sample(y + k / 4 % 4, x + k % 4)).abs()).sum()
    })
}

/// Each output is its own channel of the pixel above.
fn layers(x: &Vector<f32>) -> Outcome {
    const CHANNELS: usize = 16;
    let mut weights = vsip::ndarray::Array4::zeros((CHANNELS, CHANNELS, 3, 3));
    (0..CHANNELS).for_each(|channel| weights[[channel, channel, 0, 1]] = 1.0_f32);
    let (weights, bias) = (Array::from(weights), Vector::zeros(CHANNELS));
    let above = |k: usize| k.checked_sub(COLUMNS).map_or(0.0, value);

    let features = x.reshape((ROWS, COLUMNS / CHANNELS, CHANNELS));
    check("a layer", Conv::new(&weights, &bias)?.apply(&features), 0.0, above)?;
    let halves = features.cast::<f16>();
    check("a layer in f16", Conv::new(&weights, &bias)?.apply(&halves), 0.0, above)?;

    let coarse = halves.slice(s![..ROWS.div_ceil(2), ..COLUMNS / CHANNELS / 2, ..]);
    let upsampled = UpConv::new(&weights, &bias, CHANNELS)?.apply(&coarse, None);
    check("an upsampling layer", upsampled, 0.0, |k| {
        let (row, pixel) = (k / COLUMNS, k % COLUMNS / CHANNELS);
        row.checked_sub(1)
            .map_or(0.0, |row| value(row / 2 * COLUMNS + pixel / 2 * CHANNELS + k % CHANNELS))
    })
}

fn writes(mut bytes: Vector<u8>) -> Outcome {
    bytes.assign_slice(s![(1_usize << 32) - 2..(1 << 32) + 2], 251);
    bytes.scatter(Axis(0), &Vector::from([LEN - 1]), 255);
    assert_eq!(bytes.argmax().get()?, LEN - 1);
    let host = bytes.to_vec()?;
    assert_eq!(
        (host.len(), host[(1 << 32) + 1], host[(1 << 32) + 2]),
        (LEN, 251, (((1_usize << 32) + 2) % 251) as u8)
    );
    assert_eq!(Vector::from(host).ge(251).count().get()?, 5);
    Ok(())
}

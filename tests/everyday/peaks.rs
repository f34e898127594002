use rand::Rng;
use vsip::prelude::*;
use vsip::signal::{FindPeaks, Peaks, relative_maxima, relative_minima};

use crate::{Outcome, assert_close, assert_refused, generator, noise, scipy};

fn scipys_signal() -> Vector<f64> {
    Vector::from(scipy::<1>("signal").remove(0)[0].clone())
}

#[test]
fn every_condition_and_measure_matches_scipy() -> Outcome {
    let x = scipys_signal();
    for [given, at, steps, edges, prominences, before, after, widths, heights, left] in
        scipy("peaks")
    {
        let finder = FindPeaks::new().height(given[0]..).prominence(given[1]..).width(given[2]..);
        let finder = finder.plateau_size(1..3).threshold(0.0..=2.0).window(given[3] as usize);
        let peaks = finder.relative_height(given[4]).find(&x.cast::<i16>())?;
        assert_close(&peaks.indices(), &at, 0.0);
        assert_close(&peaks.thresholds()?[0], &steps, 0.0);
        assert_close(&peaks.plateau_edges()?[1], &edges, 0.0);
        assert_close(&peaks.prominences()?, &prominences, 0.0);
        assert_close(&peaks.bases()?[0], &before, 0.0);
        assert_close(&peaks.bases()?[1], &after, 0.0);
        let found = peaks.widths(given[4])?;
        assert_close(&found.widths, &widths, 1e-12);
        assert_close(&found.heights, &heights, 1e-12);
        assert_close(&found.left, &left, 1e-12);
    }
    let untied = &x + Vector::from_shape_fn(x.len(), |index| (index % 83) as f64 / 256.0)?;
    for [distance, at] in scipy("distance") {
        assert_close(
            &FindPeaks::new().distance(distance[0] as usize).find(&untied)?.indices(),
            &at,
            0.0,
        );
    }
    Ok(())
}

#[test]
fn relative_extrema_match_scipy() -> Outcome {
    let x = scipys_signal();
    for [order, maxima, minima] in scipy("extrema") {
        let order = order[0] as usize;
        assert_close(&relative_maxima(&x, Axis(0), order, Pad::Edge)?.positions()?, &maxima, 0.0);
        let column = x.insert_axis(Axis(1));
        assert_close(
            &relative_minima(&column, Axis(0), order, Pad::Wrap)?.positions()?,
            &minima,
            0.0,
        );
    }
    let whole = relative_maxima(&Vector::from([1, 2, 1, 5, 0]), Axis(0), usize::MAX, Pad::Edge)?;
    assert_eq!(whole.positions()?.to_vec()?, [3]);
    Ok(())
}

/// The first, middle and last index of each local maximum.
fn plain_maxima(x: &[f64]) -> Vec<[usize; 3]> {
    let with_top = |first: usize| {
        let after = (first + 1..x.len()).find(|&at| x[at] != x[first])?;
        (x[first - 1] < x[first] && x[after] < x[first]).then_some([
            first,
            (first + after - 1) / 2,
            after - 1,
        ])
    };
    (1..x.len()).filter_map(with_top).collect()
}

fn plainly_thinned(x: &[f64], mut tops: Vec<[usize; 3]>, distance: usize) -> Vec<[usize; 3]> {
    tops.sort_by(|a, b| x[a[1]].total_cmp(&x[b[1]]));
    let mut kept = Vec::<[usize; 3]>::new();
    for top in tops.into_iter().rev() {
        if kept.iter().all(|other| other[1].abs_diff(top[1]) >= distance) {
            kept.push(top);
        }
    }
    kept.sort();
    kept
}

/// The prominence, the two bases, and the two crossings.
fn plain_measures(x: &[f64], peak: usize, reach: usize, share: f64) -> [f64; 5] {
    let sides: [Vec<usize>; 2] = [(0..=peak).rev().collect(), (peak..x.len()).collect()];
    let bases = sides.each_ref().map(|side| {
        let passed = side.iter().take(reach + 1).take_while(|&&at| x[at] <= x[peak]);
        passed.fold(peak, |base, &at| if x[at] < x[base] { at } else { base })
    });
    let prominence = x[peak] - x[bases[0]].max(x[bases[1]]);
    let height = x[peak] - prominence * share;
    let crossing = |side: usize| {
        let steps =
            sides[side].iter().position(|&at| at == bases[side] || x[at] <= height).unwrap();
        let (outer, inner) = (sides[side][steps], sides[side][steps.saturating_sub(1)]);
        let part =
            if x[outer] < height { (height - x[outer]) / (x[inner] - x[outer]) } else { 0.0 };
        outer as f64 + part * (inner as f64 - outer as f64)
    };
    [prominence, bases[0] as f64, bases[1] as f64, crossing(0), crossing(1)]
}

#[test]
fn batches_along_either_axis_match_a_plain_loop() -> Outcome {
    for seed in 0..16 {
        let mut random = generator(seed);
        let (lanes, len) = (random.random_range(1..5), random.random_range(3..900));
        let (mut level, memory, steps) =
            (0.0, [0.0, 0.99][seed as usize % 2], [3.0, 1e6][seed as usize / 2 % 2]);
        let mut x = noise(lanes * len, seed);
        for sample in &mut x {
            level = level * memory + *sample;
            *sample = if seed % 5 == 4 && random.random_bool(0.01) {
                f64::NAN
            } else {
                (level * steps).round() + 0.0
            };
        }
        let (distance, window) = (random.random_range(1..12), random.random_range(2..3 * len));
        let (floor, share) =
            (random.random_range(-3.0..0.5) * steps, random.random_range(0.0..1.5));

        let mut expected: [Vec<f64>; 9] = Default::default();
        for (lane, x) in x.chunks(len).enumerate() {
            let high = plain_maxima(x).into_iter().filter(|top| x[top[1]] > floor).collect();
            for top in plainly_thinned(x, high, distance) {
                let indices = [lane, top[0], top[1], top[2]].map(|index| index as f64);
                let all = indices.into_iter().chain(plain_measures(x, top[1], window / 2, share));
                expected.iter_mut().zip(all).for_each(|(list, value)| list.push(value));
            }
        }
        let rows = Matrix::from_shape_vec((lanes, len), x)?;
        let finder = FindPeaks::new().distance(distance).window(window);
        let peaks = match seed % 3 {
            0 => finder.axis(Axis(0)).find_where(&rows.t(), &rows.t().gt(floor))?,
            _ => finder.height(floor..).find(&rows)?,
        };
        let ([first, last], [before, after]) = (peaks.plateau_edges()?, peaks.bases()?);
        for (found, list) in [peaks.lanes(), first, peaks.indices(), last].iter().zip(&expected) {
            assert_close(found, list, 0.0);
        }
        let widths = peaks.widths(share)?;
        let measures =
            [peaks.prominences()?, before.cast(), after.cast(), widths.left, widths.right];
        measures
            .iter()
            .zip(&expected[4..])
            .for_each(|(found, list)| assert_close(found, list, 1e-9));
    }
    Ok(())
}

#[test]
fn a_ramp_of_peaks_and_a_long_plateau_take_few_launches() -> Outcome {
    let device = Device::builder(Device::try_default()?.name()).open()?;
    device.scope(|| {
        let len = 40_001;
        let ramp = Vector::from_shape_fn(len, |index| (index % 2 * index) as f32)?;
        let peaks = FindPeaks::new().distance(3).prominence(1.0..).find(&ramp)?;
        assert_eq!(peaks.indices(), Vector::ramp(3, 4, len / 4));
        assert_eq!(peaks.prominences()?, Vector::ramp(3.0, 4.0, len / 4));

        let plateau = Vector::<f32>::ones(len).pad(Axis(0), (1, 1), Pad::Constant(0.0));
        let peaks = FindPeaks::new().plateau_size(len..).find(&plateau)?;
        assert_eq!(peaks.indices().to_vec()?, [len / 2 + 1]);
        assert_eq!(peaks.widths(0.5)?.widths.to_vec()?, [len as f64]);
        assert!(device.stats().launches < 300, "{:?}", device.stats());
        Ok(())
    })
}

#[test]
fn signals_without_peaks_give_empty_measures() -> Outcome {
    let finder = FindPeaks::new().threshold(0.0..).distance(5).prominence(0.0..).width(0.0..);
    for shape in [(0, 5), (3, 0), (2, 1), (2, 2), (2, 40)] {
        let peaks = finder.find(&Matrix::<f32>::ones(shape))?;
        assert!(peaks.is_empty() && peaks.lanes().is_empty() && peaks.heights().is_empty());
        assert!(peaks.bases()?[0].is_empty() && peaks.plateau_edges()?[1].is_empty());
    }
    Ok(())
}

#[test]
fn any_samples_can_be_measured() -> Outcome {
    let x = Vector::from([3.0_f32, 1.0, 4.0, 2.0, 0.0, f32::NAN]);
    let peaks = Peaks::new(&x, &Vector::from([2, 0, 3, 5]))?;
    assert_close(&peaks.prominences()?, &[3.0, 0.0, 0.0, f64::NAN], 0.0);
    assert_close(&peaks.widths(0.5)?.widths, &[1.25, 0.0, 0.0, 0.0], 0.0);
    assert_close(&peaks.with_window(3)?.prominences()?, &[2.0, 0.0, 0.0, f64::NAN], 0.0);
    Ok(())
}

#[test]
fn bad_conditions_are_refused() {
    let (x, finder) = (Vector::from([0.0_f32, 1.0, 0.0]), FindPeaks::new());
    assert_refused(finder.distance(0).find(&x), "distance");
    assert_refused(finder.window(1).find(&x), "at least 2 samples");
    assert_refused(finder.height(f64::NAN..).find(&x), "height of peaks is NaN");
    assert_refused(finder.relative_height(-1.0).find(&x), "relative height");
    assert_refused(finder.axis(Axis(1)).find(&x), "axis 1");
    assert_refused(finder.find_where(&x, &Vector::from([true; 2])), "broadcast");
    assert_refused(Peaks::new(&x, &Vector::from([3])), "index 3");
    assert_refused(relative_maxima(&x, Axis(0), 0, Pad::Edge), "order");
}

//! Which expressions slide, what they store, and that nothing which is stored changes their bits.

use vsip::prelude::*;
use vsip::{Dimension, Element, Ix4};

use crate::{Outcome, alone, noise};

fn image() -> Matrix<f32> {
    Vector::from(noise(60 * 70, 1)).reshape((60, 70)).evaluated().unwrap()
}

fn plan<T: Element, D: Dimension>(array: &Array<T, D>) -> String {
    array.explain().plans().collect()
}

/// `[rows, columns, height, width]`.
fn patches(image: &Matrix<f32>, height: usize, width: usize) -> Array<f32, Ix4> {
    image.frames(width, 1).permute((1, 2, 0)).frames(height, 1).permute((2, 0, 3, 1))
}

#[test]
fn a_statistic_of_frames_is_one_kernel_that_stores_only_its_result() -> Outcome {
    let statistics: [fn(Matrix<f32>) -> Vector<f32>; 7] = [
        |frames| frames.median_axis(Axis(1)),
        |frames| frames.sorted().column(150) * 2.0,
        |frames| frames.cast::<f16>().sorted().slice(s![.., ..;-1]).column(7).cast(),
        |frames| frames.abs().max_axis(Axis(1)),
        |frames| frames.square().mean_axis(Axis(1)).sqrt(),
        |frames| frames.t().variance_axis(Axis(0), 0),
        |frames| frames.slice(s![5.., 1..]).gt(0.5).count_axis(Axis(1)).cast(),
    ];
    alone(|device| {
        let x = Vector::from(noise(1 << 16, 1)).evaluated()?;
        for (number, statistic) in statistics.iter().enumerate() {
            let result = statistic((&x + 1.0).frames(201, 1));
            let plan = plan(&result);
            assert!(!plan.contains("reduce") && !plan.contains("sort"), "{plan}");
            assert_eq!(result.explain().kernel_count(), 1, "case {number}");
            result.eval()?;
        }
        assert!(device.stats().peak_bytes <= 3 * 4 * x.len(), "{:?}", device.stats());
        Ok(())
    })
}

#[test]
fn windows_down_columns_need_no_transposing() {
    let frames = image().t().frames(21, 1);
    for result in [frames.mean_axis(Axis(2)), frames.median_axis(Axis(2)), frames.min_axis(Axis(2))]
    {
        let result = result.t();
        assert_eq!(result.explain().kernel_count(), 1);
        assert!(plan(&result).contains("[1, 60, 70]"), "{}", plan(&result));
    }
}

#[test]
fn a_few_ranks_of_short_rows_take_no_sort() -> Outcome {
    let x = image();
    assert_eq!(x.median_axis(Axis(0)).explain().kernel_count(), 1);
    let (whole, sorted) = (x.sorted().to_ndarray()?, x.sorted());
    for rank in 0..70 {
        let column = sorted.column(rank);
        assert!(rank >= 3 || !plan(&column).contains("sort"));
        assert!(rank < 3 || !plan(&column).contains("rank"));
        assert_eq!(column.to_ndarray()?, whole.column(rank));
    }
    let part = x.t().sorted_axis(Axis(0)).slice(s![9..10, 3..;-2]);
    assert!(!plan(&part).contains("sort"));
    assert_eq!(part.to_ndarray()?, whole.t().slice(s![9..10, 3..;-2]));
    Ok(())
}

#[test]
fn windows_of_two_axes_slide_however_they_are_written() -> Outcome {
    let (x, (height, width)) = (image(), (7, 9));
    let plain = x.to_ndarray()?;
    let each = |statistic: fn(Vec<f32>) -> f32| {
        let windows = plain.windows((height, width)).into_iter();
        Vec::from_iter(windows.map(|window| statistic(window.iter().copied().collect())))
    };
    let merged = patches(&x, height, width).reshape((54, 62, height * width));
    let maxima = each(|window| window.into_iter().fold(f32::MIN, f32::max));
    for result in [
        merged.max_axis(Axis(2)),
        patches(&x, height, width).max_axis(Axis(3)).max_axis(Axis(2)),
        patches(&x, height, width).max_axis(Axis(2)).max_axis(Axis(2)),
        x.frames(width, 1).max_axis(Axis(2)).t().frames(height, 1).max_axis(Axis(2)).t(),
    ] {
        assert_eq!(
            (result.explain().kernel_count(), plan(&result).matches("slide").count()),
            (2, 2)
        );
        assert_eq!(result.to_vec()?, maxima);
    }
    let medians = each(|mut window| *window.select_nth_unstable_by(31, f32::total_cmp).1);
    for result in [merged.median_axis(Axis(2)), merged.sorted().index_axis(Axis(2), 31)] {
        assert!(result.explain().kernel_count() == 1 && plan(&result).contains("each [7, 9]"));
        assert_eq!(result.to_vec()?, medians);
    }
    Ok(())
}

#[test]
fn no_evaluation_on_the_way_changes_a_bit() -> Outcome {
    fn step<D: Dimension>(array: Array<f64, D>, stored: u32, number: u32) -> Array<f64, D> {
        if stored >> number & 1 == 1 { array.evaluated().unwrap() } else { array }
    }
    let x =
        Vector::from(noise(1500 * 12, 1)).reshape((1500, 12)).cast::<f64>().exp().evaluated()?;
    for (width, hop) in [(3, 1), (37, 1), (300, 1), (50, 4), (700, 1)] {
        let results = |stored: u32| {
            let frames = step(step(x.t(), stored, 0).frames(width, hop), stored, 1);
            let terms = step(step(frames.slice(s![1.., 2.., ..]), stored, 2) * 0.3, stored, 3);
            let constant = step(Vector::full(900, 0.1), stored, 0).frames(width, hop);
            let results = [terms.sum_axis(Axis(2)), terms.variance_axis(Axis(2), 0)];
            let mut results = Vec::from(results.map(|result| result.flatten()));
            results.push(constant.sum_axis(Axis(1)));
            concatenate(Axis(0), &results).to_vec()
        };
        let fused = results(0)?;
        for stored in [1, 2, 4, 8, 15] {
            assert!(results(stored)? == fused, "{width} at a hop of {hop}, with {stored:b} stored");
        }
    }
    Ok(())
}

#[test]
fn a_long_chain_on_frames_slides() -> Outcome {
    let frames = (0..200).fold(Vector::ramp(0, 1, 40).frames(9, 1), |frames, step| frames + step);
    assert_eq!(frames.min_axis(Axis(1)).to_vec()?, Vec::from_iter(19_900..19_932));
    Ok(())
}

#[test]
fn frames_that_are_written_no_longer_overlap() -> Outcome {
    let mut frames = (Vector::ramp(0, 1, 40).frames(9, 1) * 1).evaluated()?;
    frames.assign_slice(s![3..4, 4..5], 1000);
    let expected = Vec::from_iter((0..32).map(|row| if row == 3 { 1000 } else { row + 8 }));
    assert_eq!(frames.max_axis(Axis(1)).to_vec()?, expected);
    assert_eq!(frames.sorted().column(8).to_vec()?, expected);
    Ok(())
}

#[test]
fn padded_frames_and_frames_of_two_signals_slide() -> Outcome {
    let x = Vector::from(noise(300, 1));
    let padded = x.pad(Axis(0), (4, 4), Pad::Mirror);
    let plain = padded.to_vec()?;
    let gaps = padded.slice(s![1..]).frames(9, 1) - padded.slice(s![..-1]).frames(9, 1);
    let steepest = gaps.max_axis(Axis(1));
    assert!(plan(&steepest).contains("slide"));
    let expected =
        plain.windows(10).map(|x| x.windows(2).map(|x| x[1] - x[0]).fold(f32::MIN, f32::max));
    assert_eq!(steepest.to_vec()?, Vec::from_iter(expected));
    Ok(())
}

#[test]
fn frames_times_a_window_are_reduced_one_by_one() -> Outcome {
    let weighted = Vector::ramp(0, 1, 40).frames(9, 1) * Vector::ramp(0, 1, 9);
    assert_eq!(weighted.max_axis(Axis(1)).to_vec()?, Vec::from_iter((8..40).map(|last| 8 * last)));
    Ok(())
}

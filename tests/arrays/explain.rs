//! `explain` shows every step that an evaluation would take.

use vsip::prelude::*;
use vsip::signal::Iir;
use vsip::{AnyArray, Explanation};

use crate::{Outcome, alone, random};

/// Checks that explaining `array` runs nothing, and that evaluating it runs as many kernels as that showed.
fn explained(device: &Device, array: &dyn AnyArray) -> vsip::Result<Explanation> {
    let (launches, explanation) = (device.stats().launches, vsip::explain(&[array]));
    assert_eq!(device.stats().launches, launches);
    vsip::eval(&[array])?;
    assert_eq!(
        device.stats().launches - launches,
        explanation.kernel_count() as u64,
        "{explanation}"
    );
    Ok(explanation)
}

fn titles(explanation: &Explanation) -> Vec<String> {
    explanation
        .plans()
        .map(|plan| plan.split_whitespace().take(2).collect::<Vec<_>>().join(" "))
        .collect()
}

#[test]
#[cfg(feature = "linalg")]
fn a_product_is_shown_between_the_kernels_around_it() -> Outcome {
    alone(|device| {
        let a = Matrix::from([[1.0_f32, 2.0], [3.0, 4.0]]);
        let y = (&a * 2.0).matmul(&a) + 1.0;
        assert_eq!(
            titles(&explained(device, &y)?),
            ["map epilogue", "call Product", "map epilogue"]
        );
        assert_eq!(y.to_vec()?, [15.0, 21.0, 31.0, 45.0]);
        // A row of a product is left where the library has put it.
        assert_eq!(titles(&explained(device, &a.matmul(&a).row(1))?), ["call Product"]);
        Ok(())
    })
}

#[test]
fn a_transfer_is_shown_after_the_kernels_of_its_source() -> Outcome {
    let [near, far] = [(); 2].map(|()| Device::builder("cpu").open().unwrap());
    let y = (near.scope(|| Vector::from([1_i32, 2, 3, 4, 5])) * 2).to_device(&far).sum();
    let text = y.explain().to_string();
    let steps: Vec<&str> = text.lines().filter(|line| !line.starts_with(' ')).collect();
    assert!(
        matches!(steps[..], ["kernel 1 of 2 on cpu: map", "transfer i32 [5] from cpu to cpu", last] if last.contains("reduce")),
        "{text}"
    );
    assert_eq!((near.stats().launches, y.get()?), (0, 30));
    assert_eq!((near.stats().launches, far.stats().launches), (1, 1));
    Ok(())
}

#[test]
fn a_deferred_write_is_shown() -> Outcome {
    alone(|device| {
        let mut x = Vector::from(random(5000, 1)).evaluated()?;
        let holder = x.clone();
        x.assign_slice(s![..10], Vector::ramp(0.0, 1.0, 10).square());
        drop(holder);
        assert_eq!(titles(&explained(device, &x.max())?), ["write in", "reduce the"]);
        assert_eq!(x.max().get()?, 81.0);
        Ok(())
    })
}

#[test]
fn the_state_of_a_block_that_could_not_be_filtered_is_shown() -> Outcome {
    alone(|device| {
        let mut sums = Iir::new(&Matrix::from([[1.0_f64, 0.0, 0.0, 1.0, -1.0, 0.0]]))?;
        device.set_memory_limit(Some(0));
        drop(sums.apply(&Vector::from([1.0_f32, 2.0])));
        let y = sums.apply(&Vector::from([3.0_f32, 4.0]));
        device.set_memory_limit(None);
        assert_eq!(titles(&explained(device, &y)?), ["iir of", "iir of"]);
        assert_eq!(y.to_vec()?, [6.0, 10.0]);
        Ok(())
    })
}

#[test]
fn the_passes_of_a_loop_are_shown() -> Outcome {
    alone(|device| {
        let smoothed =
            (0..4).fold(Vector::from(random(100, 1)), |u, _| (&u + u.roll(Axis(0), 1)) * 0.5);
        assert_eq!(explained(device, &smoothed)?.kernel_count(), 4);
        Ok(())
    })
}

#[test]
fn both_coordinates_of_a_warp_are_fused() -> Outcome {
    let image = Matrix::from_shape_fn((16, 16), |(i, j)| (i * j) as u8)?;
    let ramp = Vector::ramp(0.0_f32, 0.5, 9);
    let warped = image.bicubic(&ramp.insert_axis(Axis(1)).sin(), &ramp.cos());
    assert_eq!(titles(&warped.explain()), ["bicubic of"]);
    Ok(())
}

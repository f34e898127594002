//! What shares a kernel. These look at plans, and run nothing.

use vsip::prelude::*;
use vsip::{AnyArray, explain};

use crate::{Outcome, alone, random};

fn kernels(arrays: &[&dyn AnyArray]) -> usize {
    explain(arrays).kernel_count()
}

fn data(seed: u64) -> Matrix<f32> {
    Vector::from(random(256 * 256, seed)).reshape((256, 256))
}

#[test]
fn views_and_index_operations_fuse() {
    let (a, b) = (data(1), data(2));
    let places = (b.row(0) * 256.0).cast::<u32>();
    let moved =
        (&a * 2.0).t().pad(Axis(0), (2, 2), Pad::Mirror).slice(s![4.., ..]).roll(Axis(1), 5);
    let joined = concatenate(Axis(0), &[a.slice(s![..100, ..]), b.slice(s![100.., ..]).sqrt()]);
    assert_eq!(kernels(&[&(moved + joined.gather(Axis(1), &places) * (b.column(3) + 1.0))]), 1);
}

#[test]
fn affine_views_cost_no_index_arithmetic() {
    let (a, b) = (data(1), data(2));
    let cases = [
        (&a + b.t()).flatten(),
        (&a * b.row(0)).slice(s![3..;2, ..;-1]).flatten(),
        (&a + 1.0).t().flatten().reshape((16, 16, 256)).permute((1, 0, 2)).flatten(),
        (a.flatten() * 2.0).frames(64, 16).flatten(),
        a.pad(Axis(1), (4, 4), Pad::Wrap).slice(s![.., 5..-5]).flatten(),
    ];
    for array in cases {
        let plan: String = array.explain().plans().collect();
        assert!(!plan.contains("index"), "{plan}");
    }
}

#[test]
fn a_reduction_takes_in_both_its_expressions() {
    let (a, b) = (data(1), data(2));
    assert_eq!(kernels(&[&((&a - &b).square().sum_axis(Axis(0)).sqrt() * b.row(0))]), 1);
    assert_eq!(kernels(&[&a.complex(&b).variance(1).log10()]), 1);
    assert_eq!(kernels(&[&(a.max() - b.min())]), 1);
    assert_eq!(kernels(&[&(&a - a.mean())]), 2);
    assert_eq!(kernels(&[&(&a - a.mean()).abs().max()]), 2);
}

#[test]
fn a_filter_takes_in_both_its_expressions() -> Outcome {
    let (a, mut fir) = (data(1), Fir::decimating(&Vector::from(random(16, 2)), 2)?);
    let output = fir.apply(&(a.t() - 0.5).as_complex()).norm_sqr().log10() * 10.0;
    assert_eq!(kernels(&[&output]), 1);
    assert_eq!(kernels(&[&output, &output.gt(3.0)]), 1);
    assert_eq!(kernels(&[&output.mean(), &output.gt(3.0).count()]), 2);
    Ok(())
}

#[test]
fn arrays_evaluated_together_share_a_kernel_and_their_work() -> Outcome {
    let (a, b) = (data(1), data(2));
    let shared = (&a * &b).exp();
    let (sum, mask) = (&shared + &a, shared.gt(1.5));
    let plan: String = explain(&[&sum, &mask, &(&b * 2.0)]).plans().collect();
    assert_eq!((plan.matches("map").count(), plan.matches("exp(").count()), (1, 1), "{plan}");
    assert_eq!(kernels(&[&shared, &shared.min(), &shared.argmax(), &mask.count()]), 1);
    assert_eq!(kernels(&[&a.mean_axis(Axis(0)), &a.log10()]), 1);
    assert_eq!(kernels(&[&a.sum_axis(Axis(0)), &a.sum_axis(Axis(1))]), 2);
    assert_eq!(kernels(&[&sum, &(sum.t() + 1.0)]), 2);
    alone(|device| {
        let x = Vector::from([1.0_f32, 4.0, 9.0, 16.0, 25.0]);
        let (roots, total) = (x.sqrt(), x.sum());
        vsip::eval(&[&roots, &total])?;
        assert_eq!(
            (roots.to_vec()?, total.get()?, device.stats().launches),
            (vec![1.0, 2.0, 3.0, 4.0, 5.0], 55.0, 1)
        );
        Ok(())
    })
}

#[test]
fn what_is_read_many_times_is_stored_only_if_it_is_costly() {
    let (a, row) = (data(1), data(2).row(0));
    let difference =
        |x: Matrix<f32>| x.slice(s![2.., ..]) - x.slice(s![1..-1, ..]) + x.slice(s![..-2, ..]);
    assert_eq!(kernels(&[&difference(&a * 2.0)]), 1);
    assert_eq!(kernels(&[&difference(a.sin().exp())]), 2);
    assert_eq!(kernels(&[&(&a * (&row * 2.0))]), 1);
    assert_eq!(kernels(&[&(&a * row.sin().exp())]), 2);
}

#[test]
fn nested_stencils_grow_linearly() -> Outcome {
    let (depth, mut plain) = (40, random(200, 1));
    let mut x = Vector::from(&plain[..]);
    for _ in 0..depth {
        x = (x.slice(s![..-2]) + x.slice(s![1..-1]) + x.slice(s![2..])) / 3.0;
        plain = plain.windows(3).map(|w| (w[0] + w[1] + w[2]) / 3.0).collect();
    }
    let lines: usize = x.explain().plans().map(|plan| plan.lines().count()).sum();
    assert!(lines < 50 * depth, "{lines} lines");
    assert_eq!(x.to_vec()?, plain);
    Ok(())
}

#[test]
fn a_large_expression_that_shares_much_is_one_kernel() -> Outcome {
    alone(|device| {
        let mut x = data(1);
        for _ in 0..100 {
            x = &x * &x - &x;
        }
        assert_eq!((device.stats().launches, kernels(&[&x])), (0, 1));
        Ok(())
    })
}

#[test]
fn explaining_shows_the_plan_and_the_code_and_runs_nothing() -> Outcome {
    alone(|device| {
        let text = (data(1) * 3.25 + 1.0).explain().to_string();
        assert!(text.contains("kernel 1 of 1") && text.contains("mul(v0, v1)"), "{text}");
        assert_eq!(text.contains("__global__"), !device.is_cpu());
        assert!(!text.contains("3.25"), "a scalar is in the source: {text}");
        assert_eq!((device.stats().buffers, device.stats().compiles), (0, 0));
        assert_eq!(data(1).explain().to_string(), "nothing to compute\n");
        Ok(())
    })
}

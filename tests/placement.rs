//! Small arrays on the host beside a device, as `auto` keeps them beside a GPU. On the CPU a second context stands
//! for the host.

use vsip::conformance::proptest::test_runner::TestCaseError;
use vsip::conformance::{check_graph, check_step, runner, strategy};
use vsip::prelude::*;
use vsip::signal::{Delay, Iir, Resampler};
use vsip::{ErrorKind, Recurrence, Result};

/// Arrays of this many `f32` or `i32` are large.
const LARGE: usize = 64;

fn open(large_bytes: usize) -> Result<Device> {
    Device::builder(Device::try_default()?.name()).large_bytes(large_bytes).open()
}

/// Runs `test` on a split device of its own. It is given the same device with no host beside it.
fn split<R>(test: impl FnOnce(&Device, &Device) -> Result<R>) -> Result<R> {
    let device = open(4 * LARGE)?;
    device.scope(|| test(&device, &device.without_host()))
}

/// Whole numbers, whose sums are exact in any order.
fn counting(len: usize) -> Vector<f32> {
    (0..len).map(|k| (k * 7 % 11) as f32 - 5.0).collect()
}

#[test]
fn small_work_leaves_the_main_device_idle_and_large_work_the_host() -> Result<()> {
    split(|device, main| {
        let launches = || (device.stats().launches - main.stats().launches, main.stats().launches);
        assert_eq!((Vector::ramp(0, 1, LARGE - 1) * 2).get(5)?, 10);
        assert_eq!((launches(), device.stats().transfers), ((1, 0), 0));
        assert_eq!((Vector::ramp(0, 1, LARGE) * 2).get(5)?, 10);
        assert_eq!(launches(), (1, 1));
        // A large result moves its small operands.
        let bytes = Vector::from(vec![3_u8; LARGE]);
        assert_eq!((bytes.cast::<i32>() * 2).to_vec()?, [6; LARGE]);
        assert_eq!(launches(), (1, 2));
        // A small result of a large array stays in its chain.
        assert_eq!((Vector::ramp(0, 1, LARGE).max() + Scalar::new(1)).get()?, 64);
        assert_eq!(launches(), (1, 3));
        // The wide terms of a small sum are no large array.
        assert_eq!((&bytes + 1).sum().get()?, 256);
        assert_eq!(launches(), (2, 3));
        Ok(())
    })
}

#[test]
fn exact_coordinates_fuse_with_a_large_result_and_other_functions_keep_their_bits() -> Result<()> {
    split(|device, _| {
        let (y, x) = (Vector::ramp(0.0_f32, 1.0, 9).insert_axis(Axis(1)), Vector::ramp(0, 1, 10));
        let grid = (&y * 20.0 + x.cast::<f32>() * 2.0).evaluated()?;
        assert_eq!((device.stats().launches, device.stats().transfers), (1, 0));
        assert_eq!(grid.flatten(), Vector::ramp(0.0, 2.0, 90));
        let sines = y.sin();
        assert_eq!((&sines + Matrix::<f32>::zeros((9, 10))).column(3), sines.flatten());
        Ok(())
    })
}

#[test]
fn a_small_operand_is_sent_once_and_again_after_a_write() -> Result<()> {
    split(|device, _| {
        let (rows, mut gains) = (Matrix::<i32>::ones((LARGE, 2)), Vector::from([2, 3]));
        for _ in 0..3 {
            (&rows * &gains).eval()?;
            (&rows * gains.slice(s![..;-1])).eval()?;
        }
        assert_eq!(device.stats().transfers, 1);
        gains.eval()?;
        gains.set(0, 5);
        let before = &rows * &gains;
        gains.set(1, 7);
        assert_eq!((&rows * &gains).row(9).to_vec()?, [5, 7]);
        assert_eq!(before.row(9).to_vec()?, [5, 3]);
        // A copy that is never used keeps nothing alive.
        gains.set(1, 8);
        drop((&rows * &gains, before));
        drop((rows, gains));
        assert_eq!(device.stats().bytes_in_use, 0);
        Ok(())
    })
}

#[test]
fn both_sizes_are_of_one_device_and_a_named_one_keeps_its_arrays() -> Result<()> {
    split(|device, main| {
        let small = Vector::from([1, 2]);
        assert!(
            small.device() == *device && main == device && small.device().name() == main.name()
        );
        let error = small.try_add(&small.to_device(&Device::cpu())).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::DeviceMismatch);
        assert_eq!(small.as_slice().is_ok(), device.is_cpu());

        let mut named = main.scope(|| Vector::from([10, 20]));
        assert_eq!((&small + &named).to_vec()?, [11, 22]);
        named.assign(&small);
        assert_eq!((&named * 2).to_vec()?, [2, 4]);
        assert_eq!((small.to_device(main) * 3).to_vec()?, [3, 6]);
        assert_eq!((main.stats().launches, device.stats().launches), (3, 3));
        Ok(())
    })
}

#[test]
fn writes_cross_in_both_directions() -> Result<()> {
    split(|_, _| {
        let (mut large, mut small) = (Vector::ramp(0, 1, LARGE), Vector::from([7, 8, 9]));
        let (kept, indices) = (small.clone(), Vector::from([5_usize, 1, 3]));
        large.scatter(Axis(0), &indices, &small);
        small.assign_slice(s![1..], large.slice(s![4..6]));
        assert_eq!(large.slice(s![..6]).to_vec()?, [0, 8, 2, 9, 4, 7]);
        assert_eq!((small.to_vec()?, kept.to_vec()?), (vec![7, 4, 7], vec![7, 8, 9]));
        let (mut zeros, mut ramp) = (Vector::<i32>::zeros(3), Vector::ramp(0, 1, 3));
        zeros.set(1, 10);
        ramp.set(2, 20);
        assert_eq!((large.slice(s![..3]) + zeros + ramp).to_vec()?, [0, 19, 22]);
        let outside = kept.gather(Axis(0), &indices).sum().cast::<i32>() + &large;
        assert_eq!(outside.to_vec().unwrap_err().kind(), ErrorKind::Index);
        Ok(())
    })
}

/// The outputs of each filter that has a state, over blocks on both sides of the threshold.
fn streams(taps: usize) -> Result<Vec<Vec<f32>>> {
    let (taps, gain) = (counting(taps), Vector::from([1.0_f32, 2.0]));
    let (mut fir, mut resampler) = (Fir::new(&taps)?, Resampler::new(&taps, 5, 2)?);
    let mut iir = Iir::new(&Matrix::from([[1.0, 0.0, 0.0, 1.0, -1.0, 0.0]]))?;
    let mut delay = Delay::new(9, 0.0_f32);
    let mut total = Recurrence::new(Scalar::new(0.0_f32), Scalar::new(0.0_f32), |total, x| {
        let total = total + (x * &gain).sum() + taps.sum();
        (total.clone(), total)
    })?;
    let mut outputs = Vec::new();
    for len in [3, 20, 40, 3, 200, 2, 30, 100] {
        let x = counting(len);
        outputs.extend([fir.apply(&x), resampler.apply(&x), iir.apply(&x)]);
        outputs.extend([delay.apply(&x), total.apply(&x)]);
    }
    outputs.iter().map(Vector::to_vec).collect()
}

#[test]
fn a_state_follows_its_blocks_from_side_to_side() -> Result<()> {
    for taps in [7, LARGE + 1] {
        assert_eq!(split(|_, _| streams(taps))?, Device::cpu().scope(|| streams(taps))?);
    }
    Ok(())
}

#[test]
#[cfg(feature = "linalg")]
fn small_factors_solve_for_large_sides() -> Result<()> {
    split(|_, _| {
        let a = Matrix::from([[4.0_f32, 1.0, 0.5], [1.0, 3.0, -1.0], [0.5, -1.0, 5.0]]);
        for columns in [2, LARGE] {
            let x = counting(3 * columns).reshape((3, columns));
            let b = a.matmul(&x);
            for found in [a.lu()?.solve(&b), a.cholesky()?.solve(&b), a.qr()?.solve(&b)] {
                assert!((found - &x).abs().max().get()? < 1e-5);
            }
        }
        Ok(())
    })
}

#[test]
fn random_graphs_and_steps_match_the_reference() -> Result<()> {
    for (seed, large_bytes) in [(0, 16), (1, 100), (2, 1000)] {
        let device = open(large_bytes)?;
        let named =
            |failure: TestCaseError| TestCaseError::fail(format!("{large_bytes}: {failure}"));
        let graphs = runner(seed, 12)
            .run(&strategy::graph(16), |graph| check_graph(&device, &graph).map_err(named));
        graphs.unwrap_or_else(|failure| panic!("{failure}"));
        let steps = runner(seed, 3)
            .run(&strategy::step(10), |graph| check_step(&device, &graph).map_err(named));
        steps.unwrap_or_else(|failure| panic!("{failure}"));
    }
    Ok(())
}

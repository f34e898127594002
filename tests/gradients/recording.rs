//! Nothing that happens inside the function may change its gradient unnoticed.

use vsip::prelude::*;
use vsip::signal::{Band, Iir, LinearFilter, butterworth};
use vsip::{ErrorKind, Result};

use crate::{check, random};

#[test]
fn evaluation_changes_no_bit() {
    let gradient = |stores: bool| {
        let step = |x: Vector<f64>| if stores { x.evaluated() } else { Ok(x) };
        let loss = |x: &Vector<f64>| {
            let frames = step(step(x.sin())?.slice(s![1..]))?.frames(8, 3);
            Ok(step(frames.rfft().norm_sqr().flatten())?.ln_1p().sum())
        };
        vsip::grad(&random(100, 1), loss).unwrap().to_vec().unwrap()
    };
    assert_eq!(gradient(false), gradient(true));
}

#[test]
fn a_long_loop_that_the_policy_stores() {
    let loss = |x: &Vector<f64>| Ok((0..3000).fold(x.clone(), |y, _| y * 1.001 + x).sum());
    let gradient = vsip::grad(&random(600, 1), loss).unwrap();
    let expected = (0..3000).fold(1.0, |slope, _| slope * 1.001 + 1.0);
    assert!((gradient / expected - 1.0).abs().max().get().unwrap() < 1e-12);
}

#[test]
fn writes_in_place() {
    for len in [10, 1200] {
        check(len, |x| {
            let mut weights = random(len, 9);
            let mut y = (x * &weights).evaluated()?;
            weights.slice_mut(s![..5]).assign(0.0);
            let view = y.slice(s![..4]).to_owned();
            y.slice_mut(s![2..6]).assign(x.slice(s![..4]).square());
            y.set(7, 3.0);
            weights.slice_mut(s![1..5]).assign(&view);
            y.eval()?;
            Ok(y * weights + view.sum())
        });
    }
}

#[test]
fn variables_that_are_constants_views_or_the_same_array() {
    let (ones, both) = (Vector::<f32>::ones(2), Vector::from([1.0_f32, 2.0, 3.0]));
    let at = vec![ones.clone(), ones.clone(), both.slice(s![1..]), Vector::zeros(0)];
    let loss = |x: &Vec<Vector<f32>>| {
        Ok((&x[0] * 2.0 + &x[2] * &ones + both.slice(s![..2])).sum() + x[3].sum())
    };
    let gradients: Vec<_> =
        vsip::grad(&at, loss).unwrap().iter().map(|g| g.to_vec().unwrap()).collect();
    assert_eq!(gradients, [vec![2.0; 2], vec![0.0; 2], vec![1.0; 2], vec![]]);
}

#[test]
fn other_threads_and_devices() {
    let other = Device::builder("cpu").open().unwrap();
    check(8, |x| {
        let away =
            std::thread::scope(|scope| scope.spawn(|| x.to_device(&other).sin()).join().unwrap());
        Ok(away.to_device(&x.device()) * x)
    });
}

#[test]
fn gradients_of_gradients() {
    let indices = Vector::from([3, 3, 0, 9]);
    check(16, |x| {
        vsip::grad(x, |x| {
            let filtered = x.slice(s![3..]).convolve(&x.slice(s![..3]), Mode::Same);
            Ok(filtered.gather(Axis(0), &indices).tanh().rfft().norm_sqr().ln_1p().sum())
        })
    });
}

#[test]
fn a_detached_array_is_constant_and_may_be_read() {
    let x = Vector::from([1.0_f32, 4.0]);
    let loss = |x: &Vector<f32>| {
        assert_eq!((x.to_string(), x.gt(2.0).count().get()?), ("[1, 4]".into(), 1));
        Ok((x * x.detach().slice(s![..;-1]) / x.max().detach().get()?).sum())
    };
    let (loss, gradient) = vsip::value_and_grad(&x, loss).unwrap();
    assert_eq!((loss.get().unwrap(), gradient.to_vec().unwrap()), (2.0, vec![1.0, 0.25]));
}

#[track_caller]
fn refused(word: &str, function: impl FnOnce(&Vector<f64>) -> Result<Vector<f64>>) {
    let error = vsip::grad(&random(16, 1), |x| Ok(function(x)?.sum())).unwrap_err();
    assert!(
        error.kind() == ErrorKind::InvalidArgument && error.to_string().contains(word),
        "{error}"
    );
}

#[test]
fn a_read_is_an_error() {
    refused("`detach`", |x| Ok(x / x.max().get()?));
    refused("`detach`", |x| Ok(x / x.get(3)?));
    refused("`detach`", |x| Ok(Vector::from(x.sin().evaluated()?.to_vec()?)));
    refused("`detach`", |x| Ok(Vector::from(x.to_device(&Device::cpu()).as_slice()?)));
    refused("`detach`", |x| Ok(LinearFilter::new(x, &Vector::from([1.0, 0.5]))?.apply(x)));
}

#[test]
fn what_has_no_derivative_is_named() {
    let zero = Scalar::new(0.0_f64);
    let looped =
        |gain: Scalar<f64>| Recurrence::new(zero.clone(), zero.clone(), |y, x| (&y * &gain + x, y));
    refused("Recurrence", |x| Ok(looped(Scalar::new(0.5))?.apply(x)));
    refused("Recurrence", |x| Ok(looped(x.mean())?.apply(&random(8, 2))));
    refused("Recurrence", |x| Ok(looped(x.slice(s![3]))?.apply(&random(8, 2))));
    refused("Recurrence", |x| {
        let mut started = looped(Scalar::new(0.5))?;
        started.set(|y| y, x.mean())?;
        Ok(started.apply(&random(8, 2)))
    });
    refused("detach", |x| {
        Ok(Recurrence::new(x.mean(), zero.clone(), |y, x| (&y + x, y))?.apply(&random(8, 2)))
    });
    let sections = butterworth::<f64>(2, Band::LowPass(0.2), 1.0).unwrap();
    refused("steady state", |x| Iir::new(&(&sections * x.max()))?.filtfilt(x, Axis(0)));
    #[cfg(feature = "linalg")]
    {
        refused("eigendecomposition", |x| x.reshape((4, 4)).eigvalsh());
        refused("SVD", |x| x.reshape((4, 4)).singular_values());
        refused("QR", |x| x.reshape((8, 2)).least_squares(random(8, 2)));
    }
    let integers = vsip::grad(&Vector::from([1, 2]), |x| Ok(x.cast::<f32>().sum()));
    assert!(integers.unwrap_err().to_string().contains("variables"));
}

#[test]
fn the_backward_pass_fuses_and_nothing_is_kept() {
    let device = Device::builder("cpu").open().unwrap();
    let x = random(4096, 1).to_device(&device).evaluated().unwrap();
    let before = device.stats().bytes_in_use;
    let gradient = vsip::grad(&x, |x| Ok((x.sin() * x.exp() - 1.0).square().mean())).unwrap();
    assert_eq!(vsip::explain(&[&gradient]).kernel_count(), 1);
    let (loss, gradient) =
        vsip::value_and_grad(&x, |x| Ok(x.sin().evaluated()?.square().sum())).unwrap();
    vsip::eval(&[&loss, &gradient]).unwrap();
    assert!(device.stats().bytes_in_use < before + 2 * 8 * 4096);
}

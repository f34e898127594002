//! What a step may not do is refused when it is traced, by name.

use vsip::Step;
use vsip::prelude::*;
use vsip::signal::{Delay, Iir, Random};

use crate::{Outcome, assert_refused, leaky, zero};

fn traced(step: impl FnOnce(Vector<f32>) -> vsip::Result<Vector<f32>>) -> Outcome {
    Recurrence::new(Vector::<f32>::zeros(8), zero(), |state, _| Ok((step(state)?, ()))).map(drop)
}

#[test]
fn nothing_is_read_on_the_host() {
    let reads: [fn(&Vector<f32>) -> Outcome; 5] = [
        |x| x.to_vec().map(drop),
        |x| x.get(3).map(drop),
        |x| x.slice(s![2..]).to_vec().map(drop),
        |x| x.sum().get().map(drop),
        |x| x.eval(),
    ];
    for read in reads {
        assert_refused(traced(|x| read(&x).map(|()| x)), "read on the host");
    }
}

#[test]
fn operations_that_a_step_cannot_run_are_named() -> Outcome {
    assert_refused(traced(|x| Ok(x.fft().re())), "cannot run `");
    assert_refused(traced(|x| Ok(x.sorted())), "sort");
    assert_refused(traced(|x| Ok(x.convolve(&Vector::<f32>::ones(2), Mode::Same))), "fir");
    assert_refused(traced(|x| leaky(0.5)?.try_apply(x)), "another recurrence");
    let other = Device::builder("cpu").open()?;
    assert_refused(traced(|x| Ok((x.to_device(&other) + 1.0).to_device(&x.device()))), "to_device");
    Ok(())
}

#[test]
fn streams_are_refused_and_stay_as_they_were() -> Outcome {
    let (mut fir, mut delay) = (Fir::new(&Vector::<f32>::ones(2))?, Delay::new(1, 0.0_f32));
    let (mut iir, mut random) =
        (Iir::new(&Matrix::from([[1.0, 0.0, 0.0, 1.0, -0.5, 0.0]]))?, Random::new(1));
    assert_refused(traced(|x| fir.try_apply(&x)), "`Fir`");
    assert_refused(traced(|x| iir.try_apply(&x)), "`Iir`");
    assert_refused(traced(|x| delay.try_apply(&x)), "`Delay`");
    assert_refused(traced(|x| Ok(x + random.try_normal::<f32, _>(8)?)), "`Random`");
    let x = Vector::from([1.0_f32, 2.0]);
    assert_eq!(iir.apply(&delay.apply(&fir.apply(&x))).to_vec()?, [0.0, 1.0]);
    assert_eq!(random.normal::<f32, _>(8), Random::new(1).normal::<f32, _>(8));
    Ok(())
}

#[test]
fn the_state_keeps_its_shape() {
    assert_refused(traced(|x| Ok(x.slice(s![1..]))), "array 0 goes from [8] to [7]");
    assert_refused(
        Recurrence::new(vec![zero()], zero(), |state, x| ([state, vec![x]].concat(), ())),
        "1 arrays into 2",
    );
}

#[test]
fn an_array_that_leaves_its_step_is_of_no_use() -> Outcome {
    let mut escaped = None;
    traced(|x| Ok(escaped.insert(x + 1.0).clone()))?;
    let escaped = escaped.unwrap();
    assert_refused(escaped.to_vec(), "read on the host");
    assert_refused(traced(|x| Ok(x + &escaped)), "belongs to another step");
    assert!(format!("{escaped}").contains("read on the host"));
    Ok(())
}

#[test]
fn sizes_have_limits() {
    assert_refused(
        traced(|x| Ok(x.broadcast((1 << 40, 8)).sum_axis(Axis(0)))),
        "1 to 1048576 elements",
    );
    assert_refused(traced(|x| Ok((0..20_000).fold(x, |x, _| x + 1.0))), "10000 operations");
    assert_refused(
        Recurrence::new(Vector::<f32>::zeros(0), zero(), |state, x| (state, x)),
        "not shape [0]",
    );
    for width in [0, usize::MAX] {
        assert_refused(
            Recurrence::windowed((), zero(), width, |(), _| Step::new((), ())),
            "1 to 1048576 elements",
        );
    }
    assert_refused(
        Recurrence::new((), zero(), |(), _| Step::new((), ()).advance(2, 0)),
        "least advance",
    );
}

//! An index that is out of range is an error at each read that depends on it, and at no other.

use vsip::ErrorKind;
use vsip::prelude::*;
use vsip::stream::{Outlet, Recording};

use crate::{Outcome, alone};

#[track_caller]
fn assert_outside<T>(outcome: vsip::Result<T>, cause: &str) {
    let Err(error) = outcome else { panic!("it was read") };
    assert!(error.kind() == ErrorKind::Index && error.to_string().contains(cause), "{error:?}");
}

fn table() -> Vector<f32> {
    Vector::from([10.0, 20.0, 30.0])
}

fn spoiled() -> Vector<f32> {
    table().gather(Axis(0), &Vector::from([0, 7, 2]))
}

#[test]
fn the_error_names_the_index_and_the_axis() -> Outcome {
    let m = Matrix::from([[1, 2, 3], [4, 5, 6]]);
    assert_outside(
        m.gather(Axis(1), &Vector::from([0, -1_i8])).to_vec(),
        "index -1 is outside axis 1, of length 3",
    );
    assert_outside(
        m.gather(Axis(0), &Scalar::new(2_u8)).to_vec(),
        "index 2 is outside axis 0, of length 2",
    );
    assert_outside(m.gather(Axis(0), &Vector::from([1_i64 << 32])).to_vec(), "index 4294967296 ");
    assert_outside(Vector::<i32>::zeros(0).try_gather(Axis(0), &Vector::from([0])), "every index");
    // Here no element depends on the index.
    for source in [Vector::ones(3), Vector::from([1]), Vector::from([1]).broadcast(3)] {
        assert_outside(source.gather(Axis(0), &Vector::from([0, 3])).to_vec(), "index 3 ");
    }
    // One bad index among many, in any thread's share.
    for place in [0, 77_777, 299_999] {
        let indices =
            Vector::ramp(0, 1, 300_000).eq(place).select(-5, Vector::ramp(0, 1, 300_000) % 3);
        assert_outside(table().gather(Axis(0), &indices).sum().get(), "index -5 ");
    }
    Ok(())
}

#[test]
fn it_follows_every_way_that_a_value_can_go() -> Outcome {
    for is_stored in [false, true] {
        let x = || if is_stored { spoiled().evaluated() } else { Ok(spoiled()) };
        let cause = "index 7 ";
        assert_outside((x()? * 2.0).evaluated()?.fft().to_vec(), cause);
        assert_outside(x()?.sorted().evaluated()?.slice(s![1..]).evaluated()?.get(0), cause);
        assert_outside(x()?.gt(0.0).positions(), cause);
        assert_outside(table().convolve(&x()?, Mode::Full).to_vec(), cause);
        assert_outside(x()?.copy_to_slice(&mut [0.0; 3]), cause);
        assert_outside(x()?.to_device(&Device::builder("cpu").open()?).as_slice().map(drop), cause);
        #[cfg(feature = "linalg")]
        assert_outside(Matrix::<f32>::eye(3).matmul(x()?).to_vec(), cause);
        let mut written = Vector::<f32>::zeros(5000);
        written.assign_slice(s![..3], x()?);
        written.set(4, 1.0);
        assert_outside(written.to_vec(), cause);
        let mut outlet = Outlet::new();
        [table(), x()?, table()].iter().try_for_each(|block| outlet.send(block))?;
        assert!(outlet.receive()?.is_some());
        assert_outside(outlet.receive(), cause);
        assert!(outlet.receive()?.is_some());
    }
    let on_the_cpu = Device::cpu().scope(spoiled).evaluated()?;
    assert_outside(on_the_cpu.as_slice().map(drop), "index 7 ");
    assert_outside(on_the_cpu.clone().as_slice_mut().map(drop), "index 7 ");
    Ok(())
}

#[test]
fn it_spoils_nothing_else() -> Outcome {
    alone(|device| {
        let source = table().evaluated()?;
        let [good, bad] =
            [[2, 1, 0], [2, 3, 0]].map(|indices| source.gather(Axis(0), &Vector::from(indices)));
        let plain = &source + 1.0;
        vsip::eval(&[&good, &bad, &plain])?;
        assert_eq!(device.stats().launches, 1);
        assert_outside(bad.to_vec(), "index 3 ");
        assert_eq!(
            (good.to_vec()?, plain.get(0)?, source.get(0)?),
            (vec![30.0, 20.0, 10.0], 11.0, 10.0)
        );
        assert_outside(bad.get(0), "index 3 ");

        // A FIR filter forgets the block, once that has left its history.
        let mut fir = Fir::new(&Vector::from([1.0_f32, 1.0]))?;
        let outputs = [&bad, &source, &source].map(|block| fir.apply(block).evaluated());
        let [first, second, third] = outputs.map(|output| output?.to_vec());
        assert_outside(first.and(second), "index 3 ");
        assert_eq!(third?, [40.0, 30.0, 50.0]);
        Ok(())
    })
}

#[test]
fn elements_that_a_view_drops_are_not_checked() -> Outcome {
    // The last sums are out of range, and the kernel that stores a slice of them computes those too.
    let sums = Vector::from([0, 1, 1, 50, 50]).cumsum();
    assert_eq!(table().gather(Axis(0), &sums.slice(s![..3])), table());
    // Threads past the end of an array have values of their own.
    let places = Vector::from(vec![5_i64; 1001]).cumsum() / 5 - 1;
    assert_eq!(Vector::ramp(0, 1, 1001).gather(Axis(0), &places), Vector::ramp(0, 1, 1001));
    Ok(())
}

#[test]
fn a_bad_scatter_fails_later_reads_but_not_those_of_a_clone() -> Outcome {
    for len in [3, 10_000] {
        let mut x = Vector::ramp(0, 1, len).evaluated()?;
        let before = x.clone();
        x.scatter(Axis(0), &Vector::from([1, -1]), 9);
        assert_outside(x.to_vec(), "index -1 ");
        assert_eq!(before, Vector::ramp(0, 1, len));
        x.assign(4);
        assert_eq!(x.get(0)?, 4);
    }
    Ok(())
}

#[test]
fn a_long_loop_that_never_reads_keeps_each_verdict() -> Outcome {
    let (source, zero) = (table().evaluated()?, Vector::from([0]).evaluated()?);
    let mut step = Recording::new(move |(total, index): &(Vector<f32>, Vector<i32>)| {
        Ok(total + source.gather(Axis(0), index).evaluated()?)
    });
    let (mut total, mut totals) = (Vector::zeros(1), Vec::new());
    for number in 0..6000 {
        total = step.run(&(total, &zero + if number == 5000 { 3 } else { 1 }))?;
        totals.push(total.clone());
    }
    assert_outside(totals[5999].get(0), "index 3 ");
    assert_eq!(totals[4999].get(0)?, 100_000.0);
    assert_outside(totals[5000].get(0), "index 3 ");
    Ok(())
}

#[test]
fn rules_give_any_index_a_meaning() -> Outcome {
    let (x, indices) = (Vector::from([10, 20, 30]), Vector::from([-4, -1, 1, 3, 5, i32::MIN]));
    let read = |rule| x.gather_with(Axis(0), &indices, rule).to_vec();
    assert_eq!(read(Pad::Constant(7))?, [7, 7, 20, 7, 7, 7]);
    assert_eq!(read(Pad::Edge)?, [10, 10, 20, 30, 30, 10]);
    assert_eq!(read(Pad::Wrap)?, [30, 30, 20, 10, 30, 20]);
    assert_eq!(read(Pad::Mirror)?, [10, 20, 20, 20, 20, 10]);
    assert_eq!(read(Pad::Symmetric)?, [30, 10, 20, 30, 10, 20]);
    assert_eq!(x.gather(Axis(0), &indices.rem_euclid(3)).to_vec()?, read(Pad::Wrap)?);
    assert_eq!(x.gather_with(Axis(0), &Vector::from([u64::MAX]), Pad::Edge).to_vec()?, [30]);

    let written = |rule| {
        let mut x = x.clone();
        x.scatter_with(Axis(0), &Vector::from([-1, 4]), Vector::from([1, 2]), rule);
        x.to_vec()
    };
    assert_eq!(written(Pad::Constant(7))?, [10, 20, 30]);
    assert_eq!(written(Pad::Edge)?, [1, 20, 2]);
    assert_eq!(written(Pad::Wrap)?, [10, 2, 1]);
    Ok(())
}

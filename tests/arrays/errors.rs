//! Errors come when a node is built, and name the cause.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use vsip::prelude::*;
use vsip::{ErrorKind, try_concatenate, try_stack};

use crate::Outcome;

#[track_caller]
fn refused<T>(outcome: vsip::Result<T>, kind: ErrorKind, cause: &str) {
    let Err(error) = outcome else { panic!("it was accepted") };
    assert!(error.kind() == kind && error.to_string().contains(cause), "{error:?}");
}

#[test]
fn a_panic_blames_the_callers_line_and_names_both_shapes() {
    thread_local!(static LINE: Cell<Option<u32>> = const { Cell::new(None) });
    let (previous, this) = (panic::take_hook(), std::thread::current().id());
    panic::set_hook(Box::new(move |info| match info.location() {
        Some(at) if std::thread::current().id() == this && at.file() == file!() => {
            LINE.set(Some(at.line()))
        }
        _ => previous(info),
    }));
    let (a, b) = (Vector::<f32>::zeros(3), Vector::<f32>::zeros(4));
    let cases: [(u32, &dyn Fn()); 5] = [
        (line!(), &|| drop(&a + &b)),
        (line!(), &|| drop(a.clone() * b.clone())),
        (line!(), &|| drop(a.hypot(&b))),
        (line!(), &|| drop(a.gt(0.0).select(&b, 0.0))),
        (line!(), &|| a.clone().assign(&b)),
    ];
    for (line, case) in cases {
        let message =
            *panic::catch_unwind(AssertUnwindSafe(case)).unwrap_err().downcast::<String>().unwrap();
        assert!(message.contains("[3]") && message.contains("[4]"), "{message}");
        assert_eq!(LINE.take(), Some(line));
    }
}

#[test]
fn bad_shapes_are_named() {
    use ErrorKind::Shape;
    let (mut m, v) = (Matrix::<f32>::zeros((2, 3)), Vector::<f32>::zeros(2));
    refused(m.try_add(&v), Shape, "[2, 3] and [2]");
    refused(
        m.slice(s![..1, ..]).to_owned().try_add_assign(&m),
        Shape,
        "[2, 3] does not broadcast to [1, 3]",
    );
    refused(m.try_assign_slice(s![0, ..], &v), Shape, "[2] does not broadcast to [3]");
    refused(m.try_reshape(5), Shape, "[2, 3] cannot be reshaped to [5]");
    refused(m.try_broadcast((4, 3)), Shape, "[2, 3] does not broadcast to [4, 3]");
    refused(m.try_as_complex(), Shape, "pairs");
    refused(v.try_dot(Vector::<f32>::zeros(1)), Shape, "[2] and [1]");
    refused(v.copy_to_slice(&mut [0.0; 3]), Shape, "3 elements");
    refused(try_concatenate(Axis(0), &[&m, &m.t()]), Shape, "[2, 3] and [3, 2]");
    refused(try_stack(Axis(0), &[&m, &m.t()]), Shape, "[2, 3] and [3, 2]");
    refused(try_stack(Axis(0), &[] as &[Vector<u8>]), Shape, "no arrays");
    refused(Matrix::from_shape_vec((2, 2), vec![1; 3]), Shape, "holds 4 elements, not 3");
    refused(Vector::<u8>::zeros(0).try_pad(Axis(0), (1, 1), Pad::Wrap), Shape, "no elements");
    refused(m.clone().into_dyn().try_slice(s![..]), Shape, "1 axes");
}

#[test]
fn bad_indices_are_named() {
    use ErrorKind::{Index, InvalidArgument};
    let mut m = Matrix::<f32>::zeros((2, 3));
    refused(m.try_slice(s![0, ..4]), Index, "0..4 is outside axis 1, of length 3");
    refused(m.try_slice(s![-3, ..]), Index, "index -3");
    refused(m.try_column(3), Index, "index 3 is outside axis 1");
    refused(m.get((2, 0)), Index, "[2, 0] is outside shape [2, 3]");
    refused(m.try_set((0, 3), 1.0), Index, "[0, 3]");
    refused(m.try_sum_axis(Axis(2)), Index, "no axis 2");
    refused(m.try_slice_axis(Axis(2), ..), Index, "no axis 2");
    refused(m.try_insert_axis(Axis(3)), Index, "at 3");
    refused(m.try_permute((0, 0)), Index, "[0, 0]");
    refused(m.try_frames(2, 0), InvalidArgument, "hop");
    refused(
        m.try_slice_axis(Axis(0), vsip::ndarray::Slice { start: 0, end: None, step: 0 }),
        InvalidArgument,
        "step",
    );
}

#[test]
fn sizes_past_the_limit_are_refused_before_anything_is_allocated() -> Outcome {
    let (big, limit) = (Vector::<u8>::ones(1 << 40), "2^58");
    refused(Matrix::try_full((usize::MAX, 2), 0_u8), ErrorKind::Shape, limit);
    refused(Tensor::try_full((0, 1 << 40, 1 << 40), 0_u8), ErrorKind::Shape, limit);
    refused(Vector::try_ramp(0, 1, usize::MAX), ErrorKind::Shape, limit);
    refused(Matrix::from_shape_fn((1 << 40, 1 << 40), |_| 0_u8), ErrorKind::Shape, limit);
    refused(big.try_add(big.insert_axis(Axis(1))), ErrorKind::Shape, limit);
    refused(big.try_frames(1 << 39, 1), ErrorKind::Shape, limit);
    refused(big.try_pad(Axis(0), (usize::MAX, 1), Pad::Edge), ErrorKind::Shape, limit);
    let x = Vector::from([1, 2, 3]);
    assert_eq!(x.slice(s![..;isize::MIN]).to_vec()?, [3]);
    assert_eq!(x.frames(2, usize::MAX).to_vec()?, [1, 2]);
    assert_eq!(x.roll(Axis(0), isize::MIN).to_vec()?, [3, 1, 2]);
    Ok(())
}

#[test]
fn a_filter_refuses_what_it_cannot_continue_and_keeps_its_state() -> Outcome {
    let taps = Vector::from([1.0_f32, 1.0]);
    refused(Fir::new(&Vector::<f32>::zeros(0)), ErrorKind::InvalidArgument, "at least one tap");
    refused(Fir::decimating(&taps, 0), ErrorKind::InvalidArgument, "not 0");
    let mut fir = Fir::new(&taps)?;
    drop(fir.apply(&Matrix::from([[1.0_f32], [2.0]])));
    refused(fir.try_apply(&Matrix::<f32>::ones((3, 5))), ErrorKind::Shape, "[3, 5] cannot follow");
    refused(
        fir.try_apply(&Matrix::<Complex<f32>>::ones((2, 5))),
        ErrorKind::InvalidArgument,
        "c32",
    );
    assert_eq!(fir.apply(&Matrix::<f32>::ones((2, 1))).to_vec()?, [2.0, 3.0]);
    Ok(())
}

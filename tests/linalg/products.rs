//! Products, and the plain expressions on matrices.

use vsip::prelude::*;

use crate::plain::{Batch, C64, Tested, assert_close, host, product, random};
use crate::{Outcome, alone, for_each_type};

for_each_type!(shapes_and_batches, views);

#[track_caller]
fn check<T: Tested>(build: impl Fn() -> [Batch<T>; 2]) {
    // Reading a view stores it, so the reference has its own.
    let ([left, right], copies) = (build(), build());
    let exact = product(&host(&copies[0]), &host(&copies[1]));
    assert_close::<T>(&host(&left.matmul(right)), &exact, 16.0);
}

fn shapes_and_batches<T: Tested>() -> Outcome {
    let cases: [[&[usize]; 2]; 14] = [
        [&[1, 1], &[1, 1]],
        [&[3, 5], &[5, 2]],
        [&[33, 70], &[70, 17]],
        [&[515, 2], &[2, 514]],
        [&[9, 1], &[1, 7]],
        [&[4, 1, 90], &[4, 90, 1]],
        [&[6, 3, 4], &[4, 5]],
        [&[3, 4], &[6, 4, 5]],
        [&[2, 1, 3, 4], &[5, 4, 2]],
        [&[50, 1, 2, 3], &[1, 2, 3, 2]],
        [&[2, 1, 2, 1, 2, 2, 3], &[2, 1, 2, 1, 3, 2]],
        [&[70_000, 1, 2], &[70_000, 2, 1]],
        [&[2, 3, 0], &[0, 4]],
        [&[0, 3, 2], &[2, 4]],
    ];
    for [left, right] in cases {
        check(|| [random::<T>(left, 1), random(right, 2)]);
    }
    Ok(())
}

/// Every way here to get 2 matrices of 6 x 6 from a stored tensor of 3 x 13 x 13.
fn view_of<T: Tested>(x: &Tensor<T>, kind: usize) -> Batch<T> {
    let part = x.slice(s![1.., 1..7, 3..9]);
    let view = match kind {
        0 => part,
        1 => part.mt(),
        2 => part.adjoint(),
        3 => part.conj(),
        4 => x.conj().mt().slice(s![..2, ..6, 7..]),
        5 => x.slice(s![..;-2, 1..;2, ..6;-1]),
        6 => x.slice(s![0, ..2, ..11]).frames(6, 1),
        7 => x.slice(s![..2, ..1, ..6]).broadcast((2, 6, 6)),
        8 => x.slice(s![2, ..6, ..6]).conj().broadcast((2, 6, 6)),
        _ => part.adjoint().adjoint(),
    };
    view.into_dyn()
}

const VIEWS: usize = 10;

fn views<T: Tested>() -> Outcome {
    let x: Tensor<T> = random::<T>(&[3, 13, 13], 3).into_dimensionality()?.evaluated()?;
    for kinds in (0..VIEWS * VIEWS).map(|pair| [pair / VIEWS, pair % VIEWS]) {
        check(|| kinds.map(|kind| view_of(&x, kind)));
    }
    Ok(())
}

#[test]
fn views_are_read_in_place() -> Outcome {
    alone(|device| {
        let x: Tensor<Complex<f32>> = random(&[3, 13, 13], 3).into_dimensionality()?.evaluated()?;
        for kind in [0, 1, 2, 4] {
            let before = device.stats();
            view_of(&x, kind).matmul(x.slice(s![0, ..6, ..5]).into_dyn()).eval()?;
            assert_eq!(device.stats().launches - before.launches, 1, "view {kind}");
        }
        Ok(())
    })
}

#[test]
fn vectors_lose_their_axis() {
    let a = Tensor::from_shape_fn((2, 2, 3), |(b, i, j)| (6 * b + 3 * i + j) as f32).unwrap();
    let (row, column) = (Vector::from([1.0_f32, -1.0]), Vector::from([1.0_f32, 0.0, 2.0]));
    assert_eq!(a.matmul(&column), Matrix::from([[4.0, 13.0], [22.0, 31.0]]));
    assert_eq!(row.matmul(&a), Matrix::full((2, 3), -3.0));
    assert_eq!(column.matmul(&column).get(), Ok(5.0));
    assert_eq!(
        a.slice(s![0, .., 1]).matmul(a.slice(s![1, .., ..])),
        Vector::from([42.0, 47.0, 52.0])
    );
}

#[test]
fn real_and_complex_mix() {
    let (real, complex) = (random::<f64>(&[3, 4], 1), random::<C64>(&[4, 2], 2));
    assert_close::<f64>(
        &host(&real.matmul(&complex)),
        &product(&host(&real), &host(&complex)),
        4.0,
    );
}

#[test]
fn halves_are_added_in_single_precision() {
    // In f16 these sums would stall at 2048.
    let ones = Matrix::<f16>::ones((8, 4096));
    assert_eq!(ones.matmul(ones.t()), Matrix::full((8, 8), f16::from_f32(4096.0)));

    let [left, right] =
        [[3, 21, 40], [3, 40, 9]].map(|shape| random::<f32>(&shape, 5).cast::<f16>());
    let exact = product(&host(&left.cast::<f64>()), &host(&right.cast::<f64>()));
    let actual = host(&left.matmul(&right).cast::<f64>());
    assert_close::<f32>(&actual, &exact, f64::from(f16::EPSILON.to_f32() / f32::EPSILON) / 2.0);
}

#[test]
fn singles_keep_all_their_bits() {
    // TF32 would round this to 1.
    let a = Matrix::full((128, 128), 1.0_f32 + f32::EPSILON);
    assert_eq!(a.matmul(Matrix::<f32>::eye(128)), a);
}

#[test]
fn parts_of_matrices() {
    let a = Vector::ramp(1, 1, 12).reshape((2, 2, 3));
    assert_eq!(a.trace(), Vector::from([6_i64, 18]));
    assert_eq!(a.mt().diagonals(), Matrix::from([[1, 5], [7, 11]]));
    assert_eq!(a.triu(1).to_vec().unwrap(), [0, 2, 3, 0, 0, 6, 0, 8, 9, 0, 0, 12]);
    assert_eq!(a.tril(0).to_vec().unwrap(), [1, 0, 0, 4, 5, 0, 7, 0, 0, 10, 11, 0]);
    assert_eq!((a.tril(isize::MAX), a.triu(isize::MIN)), (a.clone(), a));
    assert_eq!(Matrix::eye(2), Matrix::from([[1, 0], [0, 1]]));
    assert_eq!(Matrix::<f32>::eye(0).trace().get(), Ok(0.0));
}

#[test]
fn outer_and_kronecker_products() {
    let a = Matrix::from([[1, 2], [3, 4]]);
    assert_eq!(a.outer(Vector::from([1, 10])).to_vec().unwrap(), [1, 10, 2, 20, 3, 30, 4, 40]);
    let blocks = Matrix::from([[1, 0, -1]]);
    assert_eq!(a.kron(&blocks), Matrix::from([[1, 0, -1, 2, 0, -2], [3, 0, -3, 4, 0, -4]]));
    let batch = stack(Axis(0), &[blocks.clone(), &blocks * 2]);
    assert_eq!(a.kron(batch).index_axis(Axis(0), 1), a.kron(blocks) * 2);
}

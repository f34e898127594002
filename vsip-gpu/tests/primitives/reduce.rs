use vsip_core::DType::{Bool, C64, F32, F64, I8, I64, U64};
use vsip_core::kernel::Source;
use vsip_core::layout::Split;
use vsip_core::op::Op;
use vsip_core::primitive::{Fold, Primitive, Reduce, Reducer};
use vsip_core::{Complex, Literal};

use crate::rig::{Builder, Rig, floats, small_numbers};

crate::cases! {
    sums_and_extremes_of_any_split => 7,
    the_order_of_a_sum_ignores_alignment_and_the_stage => 5,
    the_order_of_a_sum_ignores_the_layout => 6,
    the_first_nan_wins => 2,
    deviation_survives_a_large_mean_and_an_outlier => 1,
    products_and_truths => 1,
    a_sum_past_32_bits => 1,
    with_64_bit_indices => 7,
}

const SPLITS: [(usize, usize, usize); 19] = [
    (1, 1, 1),
    (1, 15, 1),
    (1, 16, 1),
    (1, 4097, 1),
    (1, 300_007, 1),
    (3, 70_001, 1),
    (1001, 2, 1),
    (2049, 3, 1),
    (77, 4, 31),
    (9, 5, 130),
    (301, 100, 1),
    (2100, 131, 1),
    (1, 2, 1001),
    (1, 50_001, 3),
    (1, 3001, 70),
    (5, 777, 33),
    (100, 17, 2),
    (7, 1, 7),
    (2, 40, 3000),
];

/// Applies `fold` to each line along the middle axis.
fn lines<T: Copy, R>(x: &[T], split: Split, fold: impl Fn(Vec<T>) -> R) -> Vec<R> {
    let Split { outer, len, inner } = split;
    let line = |i: usize| (0..len).map(|k| x[(i / inner * len + k) * inner + i % inner]).collect();
    (0..outer * inner).map(line).map(fold).collect()
}

fn reduce(split: Split, folds: &[(Fold, vsip_core::DType)]) -> Vec<Primitive> {
    folds
        .iter()
        .map(|&(fold, dtype)| Reduce { split, reducer: Reducer { fold, dtype } }.into())
        .collect()
}

fn sums_and_extremes_of_any_split(rig: &Rig) {
    for (outer, len, inner) in SPLITS {
        let (split, outputs) = (Split { outer, len, inner }, outer * inner);
        let x: Vec<i8> = small_numbers(outputs * len, 1).collect();
        let mut input = Builder::over(&[x.len()]);
        let value = input.load(0, I8, 0, &[1]);
        let wide = input.emit(F64, Source::Cast(value));
        input.store(1, 0, &[1], wide);

        let copy = rig.zeros::<f64>(x.len());
        let (sums, least) = (rig.zeros::<f64>(outputs), rig.zeros::<i8>(outputs));
        let positions = rig.zeros::<u64>(outputs);
        rig.run(
            reduce(split, &[(Fold::Sum, F64), (Fold::Min, I8), (Fold::ArgMax, I8)]),
            input.giving(&[wide, value, value]),
            Builder::writing(2, &[F64, I8, U64], outputs),
            &[&rig.upload(&x), &copy, &sums, &least, &positions],
            &[],
        );
        rig.expect(&copy, &x.iter().map(|&x| f64::from(x)).collect::<Vec<_>>(), split);
        rig.expect(&sums, &lines(&x, split, |x| x.into_iter().map(f64::from).sum::<f64>()), split);
        rig.expect(&least, &lines(&x, split, |x| x.into_iter().min().unwrap()), split);
        let argmax = |x: Vec<i8>| (0..x.len()).min_by_key(|&k| -x[k]).unwrap() as u64;
        rig.expect(&positions, &lines(&x, split, argmax), split);
    }
}

fn the_order_of_a_sum_ignores_alignment_and_the_stage(rig: &Rig) {
    for (outer, len, inner) in [(1, 300_007, 1), (301, 100, 1), (1, 3001, 70), (301, 3, 5)] {
        let (split, outputs) = (Split { outer, len, inner }, outer * inner);
        let x: Vec<f64> = (0..outputs * len).map(|i| (i as f64).sin()).collect();
        let sum = |offset: usize, negations: usize| {
            let mut input = Builder::over(&[x.len()]);
            let value = input.load(0, F64, offset, &[1]);
            let value = (0..negations).fold(value, |value, _| input.apply(Op::Neg, &[value]));
            let (x, sums) = ([&vec![0.0; offset], &x[..]].concat(), rig.zeros::<f64>(outputs));
            let (primitive, output) =
                (reduce(split, &[(Fold::Sum, F64)]), Builder::writing(1, &[F64], outputs));
            rig.run(primitive, input.giving(&[value]), output, &[&rig.upload(&x), &sums], &[]);
            sums
        };
        let plain = rig.download::<f64>(&sum(0, 0));
        for (offset, negations) in [(1, 0), (2, 0), (3, 0), (0, 200)] {
            rig.expect(&sum(offset, negations), &plain, (split, offset, negations));
        }
    }
}

fn the_order_of_a_sum_ignores_the_layout(rig: &Rig) {
    for (rows, columns) in [(3, 70_001), (301, 1000), (5000, 21)] {
        let element = |row: usize, column: usize| ((row * columns + column) as f64).sin();
        let by_rows: Vec<f64> =
            (0..rows * columns).map(|i| element(i / columns, i % columns)).collect();
        let by_columns: Vec<f64> =
            (0..rows * columns).map(|i| element(i % rows, i / rows)).collect();
        for split in [0, 1].map(|axis| Split::around(&[rows, columns], axis)) {
            let sum = |x: &[f64], strides: [usize; 2]| {
                let mut input = Builder::over(&[rows, columns]);
                let value = input.load(0, F64, 0, &strides.map(usize::cast_signed));
                let outputs = split.outer * split.inner;
                let (output, sums) =
                    (Builder::writing(1, &[F64], outputs), rig.zeros::<f64>(outputs));
                let (primitive, input) =
                    (reduce(split, &[(Fold::Sum, F64)]), input.giving(&[value]));
                rig.run(primitive, input, output, &[&rig.upload(x), &sums], &[]);
                sums
            };
            let dense = rig.download::<f64>(&sum(&by_rows, [columns, 1]));
            rig.expect(&sum(&by_columns, [1, rows]), &dense, split);
        }
    }
}

fn the_first_nan_wins(rig: &Rig) {
    for (len, position) in [(4, 0), (4, 2), (100_000, 0), (100_000, 54_321), (100_000, 99_999)] {
        let mut x = floats(len, 2);
        (x[position], x[len - 1]) = (f32::NAN, f32::NAN);
        let mut input = Builder::over(&[len]);
        let value = input.load(0, F32, 0, &[1]);
        let folds = [Fold::Min, Fold::Max, Fold::ArgMin, Fold::ArgMax].map(|fold| (fold, F32));
        let [min, max] = [(); 2].map(|()| rig.zeros::<f32>(1));
        let [argmin, argmax] = [(); 2].map(|()| rig.zeros::<u64>(1));
        rig.run(
            reduce(Split { outer: 1, len, inner: 1 }, &folds),
            input.giving(&[value; 4]),
            Builder::writing(1, &[F32, F32, U64, U64], 1),
            &[&rig.upload(&x), &min, &max, &argmin, &argmax],
            &[],
        );
        [min, max].iter().for_each(|value| rig.expect(value, &[f32::NAN], (len, position)));
        [argmin, argmax].iter().for_each(|at| rig.expect(at, &[position as u64], (len, position)));
    }
}

fn deviation_survives_a_large_mean_and_an_outlier(rig: &Rig) {
    let deviation = |x: &[f64]| {
        let (len, result) = (x.len(), rig.zeros::<f64>(1));
        let primitive = reduce(Split { outer: 1, len, inner: 1 }, &[(Fold::Deviation, F64)]);
        let (input, output) = (Builder::reading(F64, 0, len), Builder::writing(1, &[F64], 1));
        rig.run(primitive, input, output, &[&rig.upload(x), &result], &[]);
        result
    };
    for first in [0, 1_000_000] {
        let mut whole: Vec<i128> = small_numbers(300_007, 3).map(i128::from).collect();
        whole[0] = first;
        let (len, sum) = (whole.len() as i128, whole.iter().sum::<i128>());
        let exact =
            (len * whole.iter().map(|x| x * x).sum::<i128>() - sum * sum) as f64 / len as f64;
        let x: Vec<f64> = whole.iter().map(|&x| x as f64 + 1e15).collect();
        let found = rig.download::<f64>(&deviation(&x))[0];
        assert!(!rig.computes || (found / exact - 1.0).abs() < 1e-13, "{found} is not {exact}");
    }
    for (odd_one, expected) in
        [(f64::INFINITY, f64::NAN), (f64::NAN, f64::NAN), (1e300, f64::INFINITY)]
    {
        for position in [0, 17, 99] {
            let mut x = vec![1.0; 100];
            x[position] = odd_one;
            rig.expect(&deviation(&x), &[expected], (odd_one, position));
        }
    }
}

fn products_and_truths(rig: &Rig) {
    let len = 20_001;
    let turns: Vec<Complex<f64>> =
        small_numbers(len, 4).map(|k| Complex::i().powi(k.into())).collect();
    let truths: Vec<bool> = (0..len).map(|k| k != 12_345).collect();
    let mut input = Builder::over(&[len]);
    let (turn, truth) = (input.load(0, C64, 0, &[1]), input.load(1, Bool, 0, &[1]));
    let (product, all, any) =
        (rig.zeros::<Complex<f64>>(1), rig.zeros::<bool>(1), rig.zeros::<bool>(1));
    rig.run(
        reduce(
            Split { outer: 1, len, inner: 1 },
            &[(Fold::Product, C64), (Fold::Min, Bool), (Fold::Max, Bool)],
        ),
        input.giving(&[turn, truth, truth]),
        Builder::writing(2, &[C64, Bool, Bool], 1),
        &[&rig.upload(&turns), &rig.upload(&truths), &product, &all, &any],
        &[],
    );
    rig.expect(&product, &[turns.iter().product::<Complex<f64>>()], "product");
    rig.expect(&all, &[false], "all");
    rig.expect(&any, &[true], "any");
}

fn a_sum_past_32_bits(rig: &Rig) {
    let len = (1 << 32) + 3;
    let mut input = Builder::over(&[len]);
    let (one, access) = (input.emit(U64, Source::Scalar(0)), input.access(0, &[1]));
    let index = input.emit(I64, Source::Index(access));
    let mut output = Builder::writing(0, &[U64, U64], 1);
    output.program.index_type = I64;
    let (sum, position) = (rig.zeros::<u64>(1), rig.zeros::<u64>(1));
    let primitive =
        reduce(Split { outer: 1, len, inner: 1 }, &[(Fold::Sum, U64), (Fold::ArgMax, I64)]);
    let input = input.giving(&[one, index]);
    rig.run(primitive, input, output, &[&sum, &position], &[Literal::new(1_u64)]);
    rig.expect(&sum, &[len as u64], "sum");
    rig.expect(&position, &[len as u64 - 1], "argmax");
}

fn with_64_bit_indices(rig: &Rig) {
    sums_and_extremes_of_any_split(&rig.widened());
}

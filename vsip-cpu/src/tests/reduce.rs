use vsip_core::Element;
use vsip_core::layout::Split;
use vsip_core::primitive::{Fold, Reduce, Reducer};

use super::*;

const FOLDS: [Fold; 7] =
    [Fold::Sum, Fold::Product, Fold::Deviation, Fold::Min, Fold::Max, Fold::ArgMin, Fold::ArgMax];

fn splits() -> impl Iterator<Item = Split> {
    let whole = [1, 2, 48, 49, 127, 1000, 32_769, 700_001].map(|len| [1, len, 1]);
    let rows =
        [[200_000, 2, 1], [999, 3, 1], [70, 47, 1], [70, 100, 1], [5, 3000, 1], [3000, 1, 1]];
    let columns = [
        [1, 300, 2500],
        [1, 23, 9001],
        [1, 40_000, 3],
        [300, 4, 5],
        [7, 600, 70],
        [3, 2, 40],
        [2, 1, 9000],
    ];
    let all = whole.into_iter().chain(rows).chain(columns);
    all.map(|[outer, len, inner]| Split { outer, len, inner })
}

/// The bits of each fold's results.
fn reduce(machine: Machine, split: Split, folds: &[Fold], x: &[f64]) -> Vec<Vec<u64>> {
    reduce_stage(machine, split, folds, Builder::reading(DType::F64, 0, x.len(), folds.len()), x)
}

/// Likewise, for a stage that reads `x` and yields `f64`.
fn reduce_stage<T: Element>(
    machine: Machine,
    split: Split,
    folds: &[Fold],
    input: Stage,
    x: &[T],
) -> Vec<Vec<u64>> {
    let reducers: Vec<_> = folds.iter().map(|&fold| Reducer { fold, dtype: DType::F64 }).collect();
    let outputs: Vec<_> = reducers.iter().map(|reducer| reducer.output()).collect();
    let kernel = Kernel::new(
        vec![Step {
            prologue: input,
            primitives: reducers
                .into_iter()
                .map(|reducer| Reduce { split, reducer }.into())
                .collect(),
        }],
        Builder::writing(&outputs, 1, split.outer * split.inner),
        [&[T::DTYPE], &outputs[..]].concat(),
        Vec::new(),
    );
    let mut results = vec![vec![0; split.outer * split.inner]; folds.len()];
    let targets = results.iter_mut().map(|result| written(result));
    let buffers: Vec<_> = [read(x)].into_iter().chain(targets).collect();
    // SAFETY: the prologue stays within `x`, and the outputs are dense and have eight bytes.
    unsafe { machine.launch(&kernel, &buffers, &[]) };
    results
}

fn sequences(split: Split, x: &[f64]) -> impl Iterator<Item = Vec<f64>> {
    let groups = x.chunks(split.len * split.inner);
    groups.flat_map(move |group| {
        (0..split.inner)
            .map(move |first| group[first..].iter().step_by(split.inner).copied().collect())
    })
}

#[test]
fn folds_match_plain_loops() {
    for split in splits() {
        // Few distinct values give ties, and their sums are exact.
        let steps = noise(split.outer * split.len * split.inner, 1).into_iter();
        let x: Vec<f64> = steps.map(|x| 1.0 + (x * 64.0).round() / 65_536.0).collect();
        let results = reduce(machines().next().unwrap(), split, &FOLDS, &x);
        for (index, sequence) in sequences(split, &x).enumerate() {
            let [sum, product, deviation, min, max] =
                [0, 1, 2, 3, 4].map(|fold| f64::from_bits(results[fold][index]));
            let each = || sequence.iter().copied();
            assert_eq!(sum, each().sum::<f64>(), "{split:?}");
            assert!((product / each().product::<f64>() - 1.0).abs() < 1e-11, "{split:?}");
            let squares: f64 = each().map(|x| (x - sum / split.len as f64).powi(2)).sum();
            assert!((deviation - squares).abs() <= 1e-11 * squares, "{split:?}");
            assert_eq!([min, max], [f64::min, f64::max].map(|pick| each().reduce(pick).unwrap()));
            let positions = [min, max].map(|best| each().position(|x| x == best).unwrap() as u64);
            assert_eq!([results[5][index], results[6][index]], positions, "{split:?}");
        }
    }
}

#[test]
fn the_order_depends_on_the_split_alone() {
    for split in splits() {
        let x = noise(split.outer * split.len * split.inner, 2);
        let together = reduce(machines().next().unwrap(), split, &FOLDS, &x);
        for machine in machines() {
            for (fold, expected) in FOLDS.into_iter().zip(&together).take(3) {
                let alone = reduce(machine, split, &[fold], &x);
                assert!(alone[0] == *expected, "{fold:?} {split:?} {machine:?}");
            }
        }
    }
}

#[test]
fn fused_transposes_and_casts_keep_the_order() {
    let folds = [Fold::Sum, Fold::Deviation, Fold::ArgMax];
    let turned = [
        [1, 301, 2503],
        [1, 5000, 17],
        [2, 130, 100],
        [1, 9, 70_001],
        [1, 128, 33_001],
        [1, 2100, 900],
    ];
    for shape @ [planes, rows, columns] in turned.into_iter().chain([[3, 70, 90], [2, 5, 40_000]]) {
        let x: Vec<f32> = noise(planes * rows * columns, 4).into_iter().map(|x| x as f32).collect();
        let strides = [rows * columns, 1, rows].map(|stride| stride as isize);
        let transposed = Access { offset: 0, strides: strides[..].into() };
        let copy: Vec<f64> =
            offsets(&transposed, &shape).into_iter().map(|k| x[k].into()).collect();
        // The planner leaves out an axis of one element.
        let first = usize::from(planes == 1);
        let mut stage = Builder::new(&shape[first..]);
        let loaded =
            stage.load(DType::F32, 0, &Access { offset: 0, strides: strides[first..].into() });
        stage.0.program.results = vec![stage.push(DType::F64, Source::Cast(loaded)); folds.len()];
        let along = [0, 1, 2].map(|axis| Split::around(&shape, axis));
        for split in along.into_iter().chain([Split::around(&[x.len()], 0)]) {
            for machine in machines() {
                let fused = reduce_stage(machine, split, &folds, stage.0.clone(), &x);
                assert!(fused == reduce(machine, split, &folds, &copy), "{split:?} {machine:?}");
            }
            // Folds that ignore the order may take another.
            let (machine, exact) =
                (machines().next().unwrap(), [Fold::Min, Fold::Max, Fold::ArgMin]);
            let fused = reduce_stage(machine, split, &exact, stage.0.clone(), &x);
            assert!(fused == reduce(machine, split, &exact, &copy), "{split:?}");
        }
    }
}

#[test]
fn the_first_nan_wins() {
    let split = Split { outer: 1, len: 70_000, inner: 1 };
    for (machine, position) in machines().flat_map(|m| [0, 127, 40_001, 69_998].map(|p| (m, p))) {
        let mut x = noise(split.len, 3);
        (x[position], x[position + 1]) = (f64::NAN, f64::NAN);
        let results = reduce(machine, split, &FOLDS, &x).concat();
        assert!(results[..5].iter().all(|&bits| f64::from_bits(bits).is_nan()));
        assert_eq!(results[5..], [position as u64; 2]);
    }
}

#[test]
fn a_large_mean_does_not_blur_the_deviation() {
    let split = Split { outer: 1, len: 100_000, inner: 1 };
    let x: Vec<f64> = (0..split.len).map(|k| 1e15 + [-1.0, 1.0, 1.0, -1.0, 0.0][k % 5]).collect();
    let results = reduce(machines().next().unwrap(), split, &[Fold::Deviation], &x);
    assert!((f64::from_bits(results[0][0]) / 80_000.0 - 1.0).abs() < 1e-13);
}

#[test]
fn the_first_extreme_of_a_long_row_is_found_in_every_type() {
    let patterns: [fn(usize, f64) -> f64; 5] = [
        |_, x| (x * 120.0).round(),
        |_, x| x * 1e19,
        |k, _| k as f64 / 300.0,
        |_, x| 0_f64.copysign(x),
        |k, x| if k % 5003 == 301 { f64::NAN.copysign(x) } else { x / (k % 97) as f64 },
    ];
    let splits =
        [[1, 384], [3, 1031], [1, 70_001]].map(|[outer, len]| Split { outer, len, inner: 1 });
    let cases = splits.into_iter().flat_map(|split| patterns.map(|pattern| (split, pattern)));
    for (dtype, (split, pattern)) in cases.flat_map(|case| DType::ALL.map(|dtype| (dtype, case))) {
        vsip_core::match_class!(real, dtype, T => {
            let values = noise(split.outer * split.len, 5).into_iter().enumerate();
            let x: Vec<T> = values.map(|(k, x)| pattern(k, x) as T).collect();
            for fold in [Fold::ArgMin, Fold::ArgMax] {
                let first = |row: &[T]| {
                    let beats = |x: T, best: T| if fold == Fold::ArgMax { x > best } else { x < best };
                    let nan = row.iter().position(|x| x.partial_cmp(x).is_none());
                    nan.unwrap_or((0..row.len()).fold(0, |at, k| if beats(row[k], row[at]) { k } else { at }))
                };
                let expected: Vec<usize> = x.chunks(split.len).map(first).collect();
                let reduce = Reduce { split, reducer: Reducer { fold, dtype } };
                let kernel = Kernel::new(
                    vec![Step::new(Builder::reading(dtype, 0, x.len(), 1), reduce)],
                    Builder::writing(&[DType::U64], 1, split.outer),
                    vec![dtype, DType::U64],
                    Vec::new(),
                );
                for machine in machines() {
                    let mut found = vec![usize::MAX; split.outer];
                    // SAFETY: both buffers are dense, and have the lengths of the split.
                    unsafe { machine.launch(&kernel, &[read(&x), written(&mut found)], &[]) };
                    assert_eq!(found, expected, "{dtype} {fold:?} {split:?} {machine:?}");
                }
            }
        });
    }
}

//! The tests of `vsip` hold windows to plain loops. These hold each instruction set, and any number
//! of threads, to the same bits.

use vsip_core::Element;
use vsip_core::layout::Split;
use vsip_core::primitive::{Fold, Primitive, Rank, Sliding, Statistic, WindowAxis};

use super::scan::outputs;
use super::*;

fn check<T: Element + PartialEq>(primitive: Primitive, convert: impl Fn(f64) -> T) {
    let declaration = primitive.declare();
    let x = Vec::from_iter(noise(declaration.operands[0].elements.len, 1).into_iter().map(convert));
    let run = |machine| outputs::<T, T>(machine, primitive.clone(), &x, declaration.result.len);
    let results: Vec<Vec<T>> = machines().map(run).collect();
    assert!(results.iter().all(|own| *own == results[0]), "{primitive}");
}

#[test]
fn sliding_folds_are_the_same_everywhere() {
    for (outer, len, inner, width) in [(900, 20, 1, 7), (2, 300_000, 1, 777), (2, 700, 300, 101)] {
        let split = Split { outer, len, inner };
        let sliding = |fold, dtype| Sliding { split, width, fold, dtype }.into();
        check(sliding(Fold::Min, DType::I8), |x| (x * 128.0) as i8);
        check(sliding(Fold::Max, DType::F32), |x| x as f32);
        check(sliding(Fold::Sum, DType::F64), f64::exp);
        check(sliding(Fold::Deviation, DType::F64), f64::exp);
    }
}

#[test]
fn medians_are_the_same_everywhere() {
    for (height, width, hop) in [(1, 9, 9), (1, 150, 1), (1, 2000, 900), (5, 4, 1), (13, 13, 2)] {
        let rows = WindowAxis { count: 20, width: height, hop: 1 };
        let axes = [WindowAxis::separate(2), rows, WindowAxis { count: 3000 / hop, width, hop }];
        let median = |dtype| Rank { axes, dtype, statistic: Statistic::Median }.into();
        check(median(DType::I8), |x| (x * 128.0) as i8);
        check(median(DType::F32), |x| x as f32);
        check(median(DType::F64), |x| x);
    }
}

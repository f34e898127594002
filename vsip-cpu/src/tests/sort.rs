use std::cmp::Ordering;

use vsip_core::Element;
use vsip_core::primitive::{Primitive, Rank, Sort, Statistic, WindowAxis};

use super::scan::outputs;
use super::*;

fn check<T: Element>(x: &[T], len: usize, compare: impl Fn(&T, &T) -> Ordering) {
    let (mut positions, mut sorted) = (Vec::new(), Vec::new());
    for row in x.chunks(len) {
        let mut order: Vec<u32> = (0..len as u32).collect();
        order.sort_by(|&a, &b| compare(&row[a as usize], &row[b as usize]));
        sorted.extend(order.iter().map(|&position| row[position as usize]));
        positions.extend(order);
    }
    let sort = |gives_indices| Sort { rows: x.len() / len, len, dtype: T::DTYPE, gives_indices };
    for machine in machines() {
        let elements: Vec<T> = outputs(machine, Primitive::Sort(sort(false)), x, x.len());
        let agrees = elements.iter().zip(&sorted).all(|(a, b)| compare(a, b).is_eq());
        assert!(agrees, "{:?} {machine:?}", sort(false));
        let found: Vec<u32> = outputs(machine, Primitive::Sort(sort(true)), x, x.len());
        assert!(found == positions, "{:?} {machine:?}", sort(true));
        for index in [0, len / 3, len - 1] {
            let [one, rows] = [1, x.len() / len].map(WindowAxis::separate);
            let axes = [one, rows, WindowAxis { count: 1, width: len, hop: len }];
            let rank = Rank { axes, dtype: T::DTYPE, statistic: Statistic::Index(index) };
            let selected: Vec<T> = outputs(machine, Primitive::Rank(rank), x, rows.count);
            let agrees = |(a, row): (&T, &[T])| compare(a, &row[index]).is_eq();
            assert!(selected.iter().zip(sorted.chunks(len)).all(agrees), "{rank:?} {machine:?}");
        }
    }
}

fn compare_floats(a: f64, b: f64) -> Ordering {
    if a.is_nan() || b.is_nan() { a.is_nan().cmp(&b.is_nan()) } else { a.total_cmp(&b) }
}

#[test]
fn floats_match_a_stable_sort() {
    let special =
        [f64::NAN, -f64::NAN, 0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY, 1e-40, -1e-310];
    let short = (2..=33).map(|len| [37, len]);
    let long = [
        [30_001, 3],
        [1, 128],
        [3, 129],
        [17, 1000],
        [16, 1024],
        [35, 1025],
        [2, 40_000],
        [1, 100_003],
    ];
    for [rows, len] in short.chain(long) {
        let draw = |x: f64| special.get((x.abs() * 80.0) as usize).copied().unwrap_or(x);
        let x: Vec<f64> = noise(rows * len, 1).into_iter().map(draw).collect();
        check(&x, len, |&a, &b| compare_floats(a, b));
        let narrow: Vec<f32> = x.iter().map(|&x| x as f32).collect();
        check(&narrow, len, |&a, &b| compare_floats(a.into(), b.into()));
    }
}

#[test]
fn integers_of_every_type_match_a_stable_sort() {
    for dtype in DType::ALL {
        vsip_core::match_class!(int, dtype, T => {
            let mut x: Vec<T> = noise(6000, 2).into_iter().map(|x| (x.to_bits().rotate_left(20)) as T).collect();
            x[..2].copy_from_slice(&[T::MAX, T::MIN]);
            [5, 6000].into_iter().for_each(|len| check(&x, len, T::cmp));
        });
    }
}

#[test]
fn rows_that_give_bad_pivots_are_sorted() {
    const LEN: u32 = 70_000;
    let patterns: [fn(u32) -> u32; 6] =
        [|k| k, |k| !k, |_| 7, |_| u32::MAX, |k| k.min(LEN - k), |k| k.trailing_zeros()];
    for pattern in patterns {
        check(&(0..LEN).map(pattern).collect::<Vec<_>>(), LEN as usize, u32::cmp);
    }
}

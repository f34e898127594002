use std::cmp::Ordering;

use vsip_core::Element;
use vsip_core::primitive::{Primitive, Rank, Sort, Statistic, WindowAxis};

use crate::rig::Rig;
use crate::{noise, run_on};

crate::cases! {
    rows_of_any_length => 13,
    wide_elements => 8,
    signed_and_narrow_elements => 5,
    floats_with_zeros_and_nans => 4,
    with_64_bit_indices => 11,
    long_rows => 13,
}

/// Checks the sorted rows, their indices, and for long rows some of their order statistics.
fn check<T: Element>(rig: &Rig, x: &[T], len: usize, order: fn(&T, &T) -> Ordering) {
    let (mut elements, mut positions) = (Vec::new(), Vec::new());
    for row in x.chunks(len) {
        let mut sorted: Vec<u32> = (0..len as u32).collect();
        sorted.sort_by(|&a, &b| order(&row[a as usize], &row[b as usize]));
        elements.extend(sorted.iter().map(|&position| row[position as usize]));
        positions.extend(sorted);
    }
    let sorted = |gives_indices| {
        let sort = Sort { rows: x.len() / len, len, dtype: T::DTYPE, gives_indices };
        run_on(rig, Primitive::Sort(sort), (x, len % 2), (sort.output_type(), x.len()))
    };
    rig.expect(&sorted(false), &elements, (T::DTYPE, len));
    rig.expect(&sorted(true), &positions, (T::DTYPE, len, "positions"));
    for index in [0, len / 3, len - 1].into_iter().filter(|_| len > Rank::LONGEST_SHORT_ROW) {
        let [one, rows] = [1, x.len() / len].map(WindowAxis::separate);
        let axes = [one, rows, WindowAxis { count: 1, width: len, hop: len }];
        let rank = Rank { axes, dtype: T::DTYPE, statistic: Statistic::Index(index) };
        let selected = run_on(rig, Primitive::Rank(rank), (x, len % 2), (T::DTYPE, rows.count));
        let expected: Vec<T> = elements.chunks(len).map(|row| row[index]).collect();
        rig.expect(&selected, &expected, rank);
    }
}

fn rows_of_any_length(rig: &Rig) {
    for len in [2, 3, 5, 9, 16, 25, 32, 33, 100, 512, 513, 4096, 4097, 8192, 12_289, 70_001] {
        let count = len * (20_000 / len + 2);
        // The greatest value is also the padding, and the others tie often.
        let value = |x: u64| if x >> 61 == 0 { u32::MAX } else { x as u32 % len as u32 };
        check(rig, &noise(count).map(value).collect::<Vec<_>>(), len, u32::cmp);
    }
    let rising: Vec<u32> = (0..40_000).collect();
    let falling: Vec<u32> = rising.iter().rev().copied().collect();
    check(rig, &[rising, falling, vec![7; 40_000]].concat(), 40_000, u32::cmp);
}

fn wide_elements(rig: &Rig) {
    for len in [7, 30, 2048, 2049, 30_000] {
        let value = |x: u64| (x & 0xC000_0003_8000_0003).cast_signed();
        check(rig, &noise(5 * len).map(value).collect::<Vec<_>>(), len, i64::cmp);
    }
}

fn signed_and_narrow_elements(rig: &Rig) {
    check(rig, &noise(9000).map(|x| x as i8).collect::<Vec<_>>(), 9, i8::cmp);
    check(rig, &noise(9000).map(|x| x as u16).collect::<Vec<_>>(), 4500, u16::cmp);
}

fn floats_with_zeros_and_nans(rig: &Rig) {
    fn order(a: &f64, b: &f64) -> Ordering {
        if a.is_nan() || b.is_nan() { a.is_nan().cmp(&b.is_nan()) } else { a.total_cmp(b) }
    }
    let values = [0.0, -0.0, f64::NAN, -f64::NAN, f64::INFINITY, -f64::INFINITY, 1e-40, -2.5, 3.0];
    let x: Vec<f64> = noise(600).map(|x| values[x as usize % values.len()]).collect();
    check(rig, &x, 200, order);
    let narrow: Vec<f32> = x.iter().map(|&x| x as f32).collect();
    check(rig, &narrow, 200, |&a, &b| order(&a.into(), &b.into()));
}

fn with_64_bit_indices(rig: &Rig) {
    let rig = rig.widened();
    wide_elements(&rig);
    check(&rig, &noise(20_000).map(|x| x as u8).collect::<Vec<_>>(), 10_000, u8::cmp);
}

/// These take a radix sort, in one part and in many.
fn long_rows(rig: &Rig) {
    let value = |x: u64| if x >> 61 == 0 { u32::MAX } else { x as u32 >> (x >> 32 & 31) };
    for [rows, len] in [[1, 2_500_001], [3, 270_000]] {
        check(rig, &noise(rows * len).map(value).collect::<Vec<_>>(), len, u32::cmp);
    }
    check(rig, &noise(300 * 9001).map(|x| x as i8).collect::<Vec<_>>(), 9001, i8::cmp);
    check(rig, &noise(80_002).map(|x| x as i16).collect::<Vec<_>>(), 40_001, i16::cmp);
    let len = (1 << 24) + 1;
    let wide = |x: u64| (x & 0xC001_0103_8001_0103).cast_signed();
    check(rig, &noise(len).map(wide).collect::<Vec<_>>(), len, i64::cmp);
}

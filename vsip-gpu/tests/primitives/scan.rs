use vsip_core::layout::Split;
use vsip_core::primitive::{Primitive, Scan};
use vsip_core::{Complex, Element};

use crate::rig::{Data, Rig, small_numbers};
use crate::{noise, run_on};

crate::cases! {
    sums_of_any_split => 4,
    of_every_type => 6,
    a_nan_reaches_no_earlier_sum => 3,
    the_order_ignores_alignment => 1,
    with_64_bit_indices => 4,
}

const SPLITS: [(usize, usize, usize); 16] = [
    (1, 1, 1),
    (1001, 3, 1),
    (301, 100, 1),
    (5, 1024, 1),
    (5, 1025, 1),
    (1, 8193, 1),
    (1, 1_300_007, 1),
    (3, 70_001, 1),
    (8200, 131, 1),
    (1, 2, 1001),
    (1, 50_001, 3),
    (1, 3001, 70),
    (5, 777, 33),
    (100, 17, 2),
    (7, 1, 7),
    (2, 9, 70_000),
];

fn scan<T: Element>(
    rig: &Rig,
    (outer, len, inner): (usize, usize, usize),
    x: &[T],
    offset: usize,
) -> Data {
    let scan = Scan { split: Split { outer, len, inner }, dtype: T::DTYPE };
    run_on(rig, Primitive::Scan(scan), (x, offset), (T::DTYPE, x.len()))
}

fn check<T: Element>(rig: &Rig, split: (usize, usize, usize), mut x: Vec<T>, add: fn(T, T) -> T) {
    let (sums, (_, len, inner)) = (scan(rig, split, &x, 0), split);
    for i in (0..x.len()).filter(|i| i / inner % len > 0) {
        x[i] = add(x[i - inner], x[i]);
    }
    rig.expect(&sums, &x, split);
}

fn sums_of_any_split(rig: &Rig) {
    for split @ (outer, len, inner) in SPLITS {
        let x = small_numbers(outer * len * inner, 1).map(f64::from).collect();
        check(rig, split, x, |a, b| a + b);
    }
}

fn of_every_type(rig: &Rig) {
    for split in [(2, 15_000, 1), (1, 5000, 6)] {
        check(rig, split, noise(30_000).collect(), u64::wrapping_add);
        let complex = |x: u64| Complex::new(f64::from(x as i8), f64::from(x as u16));
        check(rig, split, noise(30_000).map(complex).collect(), |a, b| a + b);
    }
}

fn a_nan_reaches_no_earlier_sum(rig: &Rig) {
    for split in [(3, 20_000, 1), (600, 100, 1), (2, 10_000, 3)] {
        let mut x = vec![1.0; 60_000];
        (x[0], x[25_433]) = (f64::INFINITY, f64::NAN);
        check(rig, split, x, |a, b| a + b);
    }
}

fn the_order_ignores_alignment(rig: &Rig) {
    let x: Vec<f64> = noise(50_000).map(|x| x as f64 * 0.1).collect();
    let aligned = rig.download::<f64>(&scan(rig, (1, x.len(), 1), &x, 0));
    rig.expect(&scan(rig, (1, x.len(), 1), &x, 1), &aligned, "shifted");
}

fn with_64_bit_indices(rig: &Rig) {
    sums_of_any_split(&rig.widened());
}

use vsip_core::Element;
use vsip_core::primitive::{Histogram, Primitive};

use super::scan::outputs;
use super::*;

/// Values up to a quarter past the bins, with flat stretches.
fn check<T: Element + Into<u32>>([rows, len, bins]: [usize; 3], value: impl Fn(u32) -> T) {
    let noise = noise(rows * len, 1);
    let source = |index: usize| if index % 1000 < 300 { index / 1000 } else { index };
    let draw = |index| value((noise[source(index)].abs() * (1.25 * bins as f64 + 1.0)) as u32);
    let mut x: Vec<T> = (0..rows * len).map(draw).collect();
    x[rows * len / 2] = value(u32::MAX);
    let mut expected = vec![0_u64; rows * bins];
    for (index, bin) in
        x.iter().map(|&x| x.into() as usize).enumerate().filter(|(_, bin)| *bin < bins)
    {
        expected[index / len * bins + bin] += 1;
    }
    let histogram = Histogram { rows, len, bins, dtype: T::DTYPE };
    for machine in machines() {
        let counts: Vec<u64> = outputs(machine, Primitive::Histogram(histogram), &x, rows * bins);
        assert!(counts == expected, "{histogram:?} {machine:?}");
    }
}

#[test]
fn counts_match_a_plain_loop() {
    let one_row =
        [[1, 1, 1], [1, 63, 5], [1, 500_001, 256], [1, 500_000, 255], [1, 400_000, 65_536]];
    let many_rows =
        [[2, 300_001, 1024], [7, 50_000, 300], [100_001, 3, 4], [999, 130, 7], [50, 2, 700]];
    let many_bins = [[1, 400_000, 1_100_001], [2, 1000, 500_000], [1, 300_000, 200_000]];
    for sizes in one_row.into_iter().chain(many_rows).chain(many_bins) {
        check(sizes, |value| value);
        check(sizes, |value| value as u8);
    }
}

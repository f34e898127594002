use vsip_core::DType::{U32, U64};
use vsip_core::kernel::Source;
use vsip_core::op::Op;
use vsip_core::primitive::{Histogram, Primitive};
use vsip_core::{Element, Literal};

use crate::rig::{Builder, Rig};
use crate::{counting, noise, run_on};

crate::cases! {
    bytes_in_rows_of_any_length => 3,
    any_number_of_bins => 6,
    a_count_past_32_bits => 2,
    with_64_bit_indices => 6,
}

fn check<T: Element + Into<u64>>(rig: &Rig, x: &[T], rows: usize, bins: usize, offset: usize) {
    let histogram = Histogram { rows, len: x.len() / rows, bins, dtype: T::DTYPE };
    let mut expected = vec![0_u64; rows * bins];
    for (values, counts) in x.chunks(histogram.len).zip(expected.chunks_mut(bins)) {
        for &value in values.iter().filter(|&&value| value.into() < bins as u64) {
            counts[value.into() as usize] += 1;
        }
    }
    let counts = run_on(rig, Primitive::Histogram(histogram), (x, offset), (U64, rows * bins));
    rig.expect(&counts, &expected, histogram);
}

fn bytes_in_rows_of_any_length(rig: &Rig) {
    let shapes =
        [(1, 1), (1, 65_536), (1, 65_537), (1, 1_000_003), (7, 99_999), (3001, 5), (900, 300)];
    for (rows, len) in shapes {
        let x: Vec<u8> = noise(rows * len).map(|x| x as u8).collect();
        for (bins, offset) in [(256, 0), (200, 3), (1, 0)] {
            check(rig, &x, rows, bins, offset);
        }
        check(rig, &vec![77_u8; rows * len], rows, 300, 0);
    }
    check(rig, &[0_u8, 255, 255, 9], 2, 20_000, 0);
}

fn any_number_of_bins(rig: &Rig) {
    for (rows, len, bins) in [
        (1, 200_001, 32),
        (100_001, 3, 4),
        (2, 70_000, 8192),
        (2, 70_000, 8193),
        (3, 9000, 32_769),
        (1, 300_000, 65_536),
        (3, 10, 500_000),
        (3, 20_001, 500_000),
    ] {
        // Some values are just past the bins, some are far past, and many are in the last.
        let value = |x: u64| match x >> 61 {
            0 => u32::MAX - x as u32 % 3,
            1 => bins as u32 - 1,
            _ => x as u32 % (bins as u32 + 2),
        };
        check(rig, &noise(rows * len).map(value).collect::<Vec<_>>(), rows, bins, 0);
    }
}

fn a_count_past_32_bits(rig: &Rig) {
    for bins in [2, 500_000] {
        let len = (1 << 32) + 8;
        let (mut input, index) = counting(len);
        let threshold = input.emit(U64, Source::Scalar(0));
        let is_early = input.apply(Op::Lt, &[index, threshold]);
        let value = input.emit(U32, Source::Cast(is_early));
        let (histogram, counts) =
            (Histogram { rows: 1, len, bins, dtype: U32 }, rig.allocate(U64, bins));
        rig.run(
            Primitive::Histogram(histogram),
            input.giving(&[value]),
            Builder::writing(0, &[U64], bins),
            &[&counts],
            &[Literal::new(5_u64)],
        );
        let mut expected = vec![len as u64 - 5, 5];
        expected.resize(bins, 0);
        rig.expect(&counts, &expected, histogram);
    }
}

fn with_64_bit_indices(rig: &Rig) {
    any_number_of_bins(&rig.widened());
}

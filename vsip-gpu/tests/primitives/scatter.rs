use vsip_core::DType::{F32, U64};
use vsip_core::layout::Split;
use vsip_core::primitive::{Primitive, Scatter};

use crate::rig::{Builder, Rig, floats};

crate::cases! {
    the_last_of_equal_indices_wins => 1,
    with_64_bit_indices => 1,
}

fn the_last_of_equal_indices_wins(rig: &Rig) {
    for (outer, len, inner, count) in [(1, 1, 1, 1), (1, 90, 1, 50_000), (3, 5000, 7, 301)] {
        let far = |i: u64| if i % 13 == 12 { 1 << 32 } else { 0 };
        let positions: Vec<u64> = (0..count as u64).map(|i| i * i % 101 + far(i)).collect();
        let mut expected = floats(outer * len * inner, 1);
        let values: Vec<f32> = (0..outer * count * inner).map(|i| i as f32).collect();
        let target = rig.upload(&expected);
        for (flat, &value) in values.iter().enumerate() {
            let (line, position) = (flat / inner / count, positions[flat / inner % count] as usize);
            if position < len {
                expected[(line * len + position) * inner + flat % inner] = value;
            }
        }

        let mut output = Builder::over(&[values.len()]);
        let value = output.load(1, F32, 0, &[1]);
        let scatter = Scatter { target: 2, split: Split { outer, len, inner }, count };
        rig.run(
            Primitive::Scatter(scatter),
            Builder::reading(U64, 0, count),
            output.giving(&[value]),
            &[&rig.upload(&positions), &rig.upload(&values), &target],
            &[],
        );
        rig.expect(&target, &expected, scatter);
    }
}

fn with_64_bit_indices(rig: &Rig) {
    the_last_of_equal_indices_wins(&rig.widened());
}

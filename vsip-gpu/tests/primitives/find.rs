use vsip_core::DType::U64;
use vsip_core::Literal;
use vsip_core::kernel::Source;
use vsip_core::op::Op;
use vsip_core::primitive::{Find, Primitive};

use crate::rig::{Builder, Rig};
use crate::{counting, noise, run_on};

crate::cases! {
    masks_of_any_length_and_density => 1,
    a_long_mask_and_one_past_32_bits => 2,
}

fn masks_of_any_length_and_density(rig: &Rig) {
    for (offset, len) in [1, 31, 33, 8192, 8193, 32_768, 32_769, 300_007].into_iter().enumerate() {
        for one_in in [1, 2, 5000] {
            let mut mask: Vec<bool> = noise(len).map(|x| x % one_in == 0).collect();
            mask[len - 1] = true;
            let positions: Vec<u64> = (0..len as u64).filter(|&i| mask[i as usize]).collect();
            let find = Find { len, count: positions.len() };
            let found = run_on(rig, Primitive::Find(find), (&mask, offset % 3), (U64, find.count));
            rig.expect(&found, &positions, find);
        }
    }
}

fn a_long_mask_and_one_past_32_bits(rig: &Rig) {
    for (len, period) in [(20_000_003, 1 << 7), ((1 << 32) + 5, 1 << 20)] {
        let (mut input, index) = counting(len);
        let [low_bits, wanted] = [0, 1].map(|slot| input.emit(U64, Source::Scalar(slot)));
        let phase = input.apply(Op::And, &[index, low_bits]);
        let mask = input.apply(Op::Eq, &[phase, wanted]);
        let positions: Vec<u64> = (2..len as u64).step_by(period).collect();
        let (find, found) =
            (Find { len, count: positions.len() }, rig.zeros::<u64>(positions.len()));
        rig.run(
            Primitive::Find(find),
            input.giving(&[mask]),
            Builder::writing(0, &[U64], find.count),
            &[&found],
            &[period as u64 - 1, 2].map(Literal::new),
        );
        rig.expect(&found, &positions, find);
    }
}

use vsip_core::primitive::{Find, Primitive};

use super::scan::outputs;
use super::*;

#[test]
fn indices_match_a_plain_loop() {
    for len in [1, 63, 64, 65, 1024, 1025, 65_537, 4_000_003] {
        let noise = noise(len, 1);
        for density in [0.0, 0.001, 0.06, 0.5, 1.0] {
            let mut mask: Vec<bool> = noise.iter().map(|x| x.abs() <= density).collect();
            mask[len - 1] = true;
            let expected: Vec<usize> = (0..len).filter(|&position| mask[position]).collect();
            let find = Find { len, count: expected.len() };
            for machine in machines() {
                let positions: Vec<usize> =
                    outputs(machine, Primitive::Find(find), &mask, find.count);
                assert!(positions == expected, "{find:?} {machine:?}");
            }
        }
    }
}

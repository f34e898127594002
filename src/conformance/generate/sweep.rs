//! Graphs that try each operation on each type.

use vsip_core::DType;
use vsip_core::op::Op;

use super::Generator;
use crate::conformance::graph::{Graph, Operation};
use crate::conformance::strategy::{Filling, SPECIAL_COUNT};

impl Graph {
    /// For each row of the operation table, and for casts, one graph that tries every type on every
    /// pair of special values and on random ones.
    pub fn for_each_operation() -> impl Iterator<Item = Self> {
        let len = 4 * SPECIAL_COUNT * SPECIAL_COUNT;
        let operand = move |generator: &mut Generator, dtype: DType, position: usize| {
            let (seed, repeats) = (position as u64, [1, SPECIAL_COUNT, 5][position]);
            let fillings = [
                Filling::Special(repeats),
                Filling::Wild(seed),
                Filling::Wild(!seed),
                Filling::Tame(seed),
            ];
            let parts =
                fillings.map(|filling| generator.add(Operation::Data(filling), dtype, &[len / 4]));
            let joined = generator.add(
                Operation::Concatenate { parts: parts.to_vec(), axis: 0 },
                dtype,
                &[len],
            );
            generator.statements[joined].forced = true;
            joined
        };
        Op::ALL.iter().copied().map(Some).chain([None]).map(move |op| {
            let (mut generator, mut results) = (Generator::default(), Vec::new());
            for on in DType::ALL {
                if let Some(op) = op.filter(|op| op.arm(on).is_some()) {
                    let roles = op.row().operands.iter().enumerate();
                    let operands = roles
                        .map(|(k, (_, role))| operand(&mut generator, role.of(on), k))
                        .collect();
                    results.push(generator.add(
                        Operation::Apply(op, operands),
                        op.row().result.of(on),
                        &[len],
                    ));
                } else if op.is_none() {
                    let source = operand(&mut generator, on, 0);
                    let targets =
                        DType::ALL.into_iter().filter(|to| to.is_complex() || !on.is_complex());
                    results.extend(
                        targets.map(|to| generator.add(Operation::Cast(source), to, &[len])),
                    );
                }
            }
            results.into_iter().for_each(|result| generator.statements[result].observed = true);
            Self { statements: generator.statements, together: true }
        })
    }
}

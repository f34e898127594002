//! The loop over the steps of a chunk. It does what [`Pace::repeat`] does, but keeps the moving addresses in
//! registers, and a small state too.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, MemFlags, Value, types};
use vsip_core::DType;

use super::{Parts, Writer};
use crate::primitive::recurrence::instructions::{Action, Instruction};
use crate::primitive::recurrence::pace::{Pace, Progress};
use crate::primitive::recurrence::places::{NEXT, Place, STATE};

/// The most real numbers in a state that registers hold.
const MAX_HELD_PARTS: usize = 8;

/// The elements of the state, if it is small and is read only at known places.
fn held_state(instructions: &[Instruction]) -> Option<Vec<(Place, DType)>> {
    let mut held = Vec::new();
    for Instruction { dtype, action, operands } in instructions {
        match *action {
            Action::Store(place) if place.base == NEXT => {
                held.push((Place { base: STATE, ..place }, *dtype))
            }
            Action::Load { place, .. } if place.base == NEXT => return None,
            Action::Load { place, .. } if place.base == STATE && !operands.is_empty() => {
                return None;
            }
            _ => {}
        }
    }
    let parts: usize = held.iter().map(|(_, dtype)| dtype.size() / dtype.real().size()).sum();
    (parts <= MAX_HELD_PARTS).then_some(held)
}

impl Writer<'_> {
    /// `samples` is at least 1, and `progress` is the address for the result.
    pub(super) fn chunk(
        &mut self,
        instructions: &[Instruction],
        pace: &Pace,
        [samples, progress]: [Value; 2],
    ) {
        let held = held_state(instructions);
        let entries = pace.inputs.iter().chain(&pace.outputs).map(|&(entry, _)| entry);
        let entries: Vec<usize> = entries.chain([STATE, NEXT]).collect();
        let zero = self.builder.ins().iconst(types::I64, 0);
        let mut first = vec![zero; 2];
        first.extend(entries.iter().map(|&entry| self.base(entry)));
        for &(place, dtype) in held.iter().flatten() {
            let (address, offset) = self.address(place);
            let parts = self.load(dtype, address, offset);
            first.extend(&parts);
            self.known.insert(place, parts);
        }

        // Each of those becomes a parameter of the loop's block.
        let (head, after) = (self.builder.create_block(), self.builder.create_block());
        let parameter = |&value: &Value| {
            let own = self.builder.func.dfg.value_type(value);
            self.builder.append_block_param(head, own)
        };
        let now: Vec<Value> = first.iter().map(parameter).collect();
        self.builder.ins().jump(head, &first.iter().map(|&value| value.into()).collect::<Vec<_>>());
        self.builder.switch_to_block(head);
        let mut rest = now[2..].iter().copied();
        self.bases.extend(entries.iter().copied().zip(rest.by_ref()));
        for (place, _) in held.iter().flatten() {
            let parts = self.known.get_mut(place).expect("it has been loaded");
            *parts = rest.by_ref().take(parts.len()).collect();
        }
        self.holds_state = held.is_some();
        self.step(instructions);

        let [emits, advance] = self.controls(pace);
        let mut next =
            vec![self.builder.ins().iadd(now[0], advance), self.builder.ins().iadd(now[1], emits)];
        for (entries, steps) in [(&pace.inputs, advance), (&pace.outputs, emits)] {
            for &(entry, bytes) in entries {
                let distance = match pace.controls {
                    Some(_) => self.builder.ins().imul_imm(steps, bytes as i64),
                    None => self.builder.ins().iconst(types::I64, bytes as i64),
                };
                next.push(self.builder.ins().iadd(self.bases[&entry], distance));
            }
        }
        let states = if self.holds_state { [STATE, NEXT] } else { [NEXT, STATE] };
        let states = states.map(|entry| self.bases[&entry]);
        let results = held.iter().flatten().map(|&(place, dtype)| {
            (place, (dtype, self.known[&Place { base: NEXT, ..place }].clone()))
        });
        let results: Vec<(Place, (DType, Parts))> = results.collect();
        next.extend(states.iter().chain(results.iter().flat_map(|(_, (_, parts))| parts)));
        let goes_on = self.builder.ins().icmp(IntCC::UnsignedLessThan, next[0], samples);
        let arguments: Vec<_> = next.iter().map(|&value| value.into()).collect();
        self.builder.ins().brif(goes_on, head, &arguments, after, &[]);

        self.builder.switch_to_block(after);
        for (place, value) in &results {
            let (address, offset) = self.address(*place);
            self.store(value, address, offset);
        }
        let words = [
            (next[0], progress, offset_of!(Progress, moved)),
            (next[1], progress, offset_of!(Progress, emitted)),
            (states[0], self.table, STATE * size_of::<*mut u8>()),
            (states[1], self.table, NEXT * size_of::<*mut u8>()),
        ];
        for (word, address, offset) in words {
            self.builder.ins().store(MemFlags::trusted(), word, address, offset as i32);
        }
        self.builder.ins().return_(&[]);
    }

    /// The outputs that the step has given, and the samples that it advances by.
    fn controls(&mut self, pace: &Pace) -> [Value; 2] {
        let Some([emit, advance]) = pace.controls else {
            return [self.builder.ins().iconst(types::I64, 1); 2];
        };
        [self.builder.ins().uextend(types::I64, self.known[&emit][0]), self.known[&advance][0]]
    }
}

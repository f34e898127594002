//! Finds chains of floating-point sums and products that can be fused into one step, because each
//! value is read only by the next. The magnitude or the angle of a complex number is one step too,
//! and so is a ramp of integers.

use std::mem;

use vsip_core::kernel::{Program, Source, Store, Value};
use vsip_core::op::Op;

use crate::ops::{Link, MAX_LINKS, Operation, Polar};

/// What becomes of an instruction.
pub enum Role {
    /// It has a step of its own.
    Alone,
    /// It needs no step, because a later one or the primitive does its work.
    Absorbed,
    /// It is made straight from this complex value.
    Polar(Polar, Value),
    /// It is `start + step * index`, in integers, with a uniform `[start, step]`.
    Ramp { walk: usize, affine: [Value; 2] },
    /// It ends a chain.
    End { first: Value, links: Vec<Link> },
}

/// The role of each instruction.
pub fn find(program: &Program, is_uniform: &[bool]) -> Vec<Role> {
    let mut finder = Finder { readers: count_readers(program), is_uniform, roles: Vec::new() };
    for (value, instruction) in program.instructions.iter().enumerate() {
        let role = match instruction.source {
            _ if finder.readers[value] == 0 => Role::Absorbed,
            Source::Apply { op: op @ (Op::Add | Op::Sub | Op::Mul), on, ref operands }
                if on.is_float() && !is_uniform[value] =>
            {
                finder.extend(op, operands[0], operands[1])
            }
            Source::Apply { op: Op::Add, on, ref operands }
                if on.is_integer() && on.size() >= 4 && !is_uniform[value] =>
            {
                finder.ramp(program, operands).unwrap_or(Role::Alone)
            }
            Source::Apply { op: Op::Hypot, ref operands, .. } => {
                finder.polar(program, Polar::Magnitude, [operands[0], operands[1]])
            }
            Source::Apply { op: Op::Atan2, ref operands, .. } => {
                finder.polar(program, Polar::Angle, [operands[1], operands[0]])
            }
            _ => Role::Alone,
        };
        finder.roles.push(role);
    }
    // A plain loop does one operation faster.
    let settle = |role| match role {
        Role::End { links, .. } if links.len() == 1 => Role::Alone,
        role => role,
    };
    finder.roles.into_iter().map(settle).collect()
}

/// How many stores, results and needed instructions read each value.
fn count_readers(program: &Program) -> Vec<usize> {
    let mut readers = vec![0; program.instructions.len()];
    let stored = program.stores.iter().flat_map(Store::operands);
    stored.chain(program.results.iter().copied()).for_each(|value| readers[value] += 1);
    for (value, instruction) in program.instructions.iter().enumerate().rev() {
        // The host reads a check's report.
        readers[value] += usize::from(matches!(instruction.source, Source::Check { .. }));
        let operands = instruction.source.operands();
        for (position, operand) in operands.iter().enumerate() {
            readers[*operand] +=
                usize::from(readers[value] > 0 && !operands[..position].contains(operand));
        }
    }
    readers
}

struct Finder<'a> {
    readers: Vec<usize>,
    is_uniform: &'a [bool],
    roles: Vec<Role>,
}

impl Finder<'_> {
    /// Takes over `parts`, if they are the real and imaginary ones of one value and nothing else reads them.
    fn polar(&mut self, program: &Program, polar: Polar, parts: [Value; 2]) -> Role {
        let whole = |part: Value, wanted: Op| match &program.instructions[part].source {
            Source::Apply { op, operands, .. } if *op == wanted && self.readers[part] == 1 => {
                Some(operands[0])
            }
            _ => None,
        };
        match [whole(parts[0], Op::Re), whole(parts[1], Op::Im)] {
            [Some(whole), Some(other)] if whole == other => {
                parts.into_iter().for_each(|part| self.roles[part] = Role::Absorbed);
                Role::Polar(polar, whole)
            }
            _ => Role::Alone,
        }
    }

    /// Takes over the product among `terms`, if it is of a uniform value and an index.
    fn ramp(&mut self, program: &Program, terms: &[Value]) -> Option<Role> {
        let source = |value: Value| &program.instructions[value].source;
        let uniform_first = |pair: &[Value]| {
            [[pair[0], pair[1]], [pair[1], pair[0]]]
                .into_iter()
                .find(|pair| self.is_uniform[pair[0]])
        };
        let [start, product] = uniform_first(terms)?;
        let Source::Apply { op: Op::Mul, operands, .. } = source(product) else { return None };
        let [step, count] = uniform_first(operands)?;
        let index = if let Source::Cast(index) = *source(count) { index } else { count };
        let Source::Index(walk) = *source(index) else { return None };
        for value in
            [product, count, index].into_iter().take_while(|&value| self.readers[value] == 1)
        {
            self.roles[value] = Role::Absorbed;
        }
        Some(Role::Ramp { walk, affine: [start, step] })
    }

    /// The chain that ends in `value`, if its one reader may take it over.
    fn open_chain(&self, value: Value) -> Option<(Value, &[Link])> {
        let Role::End { first, links } = &self.roles[value] else { return None };
        (self.readers[value] == 1 && links.len() < MAX_LINKS).then_some((*first, links))
    }

    /// The chain for `left op right`, which carries on the longer of theirs.
    fn extend(&mut self, op: Op, left: Value, right: Value) -> Role {
        let rank =
            |value| (self.open_chain(value).map(|(_, links)| links.len()), !self.is_uniform[value]);
        let is_swapped = rank(right) > rank(left);
        let (running, other) = if is_swapped { (right, left) } else { (left, right) };
        // `v + v` would need the running value as a strip too.
        let is_continued = self.open_chain(running).is_some() && (left != right || op == Op::Mul);
        let link = match is_continued.then(|| self.product_link(op, is_swapped, other)).flatten() {
            Some(link) => {
                self.roles[other] = Role::Absorbed;
                link
            }
            None if left == right && op == Op::Mul => {
                Link { operation: Operation::Square, slots: [0; 2] }
            }
            None => Link {
                operation: operation(op, is_swapped, self.is_uniform[other]),
                slots: [other, 0],
            },
        };
        let taken = is_continued.then(|| mem::replace(&mut self.roles[running], Role::Absorbed));
        let (first, mut links) = match taken {
            Some(Role::End { first, links }) => (first, links),
            _ => (running, Vec::new()),
        };
        links.push(link);
        Role::End { first, links }
    }

    /// The link that adds or subtracts `other`, if that is a single product which nothing else
    /// reads.
    fn product_link(&self, op: Op, is_swapped: bool, other: Value) -> Option<Link> {
        let (factor, &[link]) = self.open_chain(other)? else { return None };
        let (added, subtracted, second) = match link.operation {
            Operation::Mul => (Operation::AddProduct, Operation::SubProduct, link.slots[0]),
            Operation::Square => (Operation::AddProduct, Operation::SubProduct, factor),
            Operation::MulScalar => (Operation::AddScaled, Operation::SubScaled, link.slots[0]),
            _ => return None,
        };
        let operation = match (op, is_swapped) {
            (Op::Add, _) => added,
            (Op::Sub, false) => subtracted,
            _ => return None,
        };
        Some(Link { operation, slots: [factor, second] })
    }
}

fn operation(op: Op, is_swapped: bool, with_scalar: bool) -> Operation {
    let (on_strip, on_scalar) = match op {
        Op::Add => (Operation::Add, Operation::AddScalar),
        Op::Sub if is_swapped => (Operation::SubFrom, Operation::SubFromScalar),
        Op::Sub => (Operation::Sub, Operation::SubScalar),
        _ => (Operation::Mul, Operation::MulScalar),
    };
    if with_scalar { on_scalar } else { on_strip }
}

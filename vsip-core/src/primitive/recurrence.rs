//! A loop with feedback.

use std::fmt;

use super::{Declaration, Declare, Elements, Operand, Report, State, Tile};
use crate::DType;
use crate::kernel::{Body, Role, Variable};
use crate::routine::Shared;

/// Runs a body along each of some independent lanes:
///
/// ```text
/// while cursor < samples {
///     run the body on the window at the cursor
///     state = next
///     if emit { outputs[count] = output; count += 1 }
///     cursor += advance
/// }
/// ```
///
/// The inputs are the fused operands, each `[lanes, samples + window - 1, pitch]`. Its *streams* are the
/// outputs, each `[lanes, capacity, len]` with zeros after the count, and then any counts. The first
/// stream is its result, and it stores the others itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recurrence {
    /// One step.
    pub body: Shared<Body>,
    /// The number of independent loops.
    pub lanes: usize,
    /// The windows that each lane's input has.
    pub samples: usize,
    /// Whether the lanes are the last axis of the inputs and the streams, rather than the first. The
    /// body then has no cursor.
    pub is_interleaved: bool,
}

/// The numbers of a recurrence's buffer arguments.
pub struct LoopBuffers {
    /// For each variable that has one, in the order of the variables. That of a state is its first value,
    /// and that of a next state its last. Both are `[lanes, len]`, as a parameter is.
    pub variables: Vec<Option<usize>>,
    /// The `i64` cursors of the lanes, from 0 up. After the block they have `samples` taken off.
    pub cursors: Option<[usize; 2]>,
    /// For each stream but the first.
    pub streams: Vec<usize>,
    /// How many there are.
    pub count: usize,
}

impl Recurrence {
    /// The most outputs that a lane can give.
    pub fn capacity(&self) -> usize {
        self.samples.div_ceil(self.body.cursor.map_or(1, |cursor| cursor.min_advance))
    }

    /// The elements that a lane has in each input.
    pub fn input_len(&self) -> usize {
        (self.samples + self.body.window() - 1) * self.body.pitch
    }

    /// What a lane has in each stream.
    pub fn streams(&self) -> impl Iterator<Item = Elements> {
        let capacity = self.capacity();
        let outputs = self.body.all(Role::Output);
        let outputs = outputs.map(move |(_, own)| Elements::new(own.dtype, capacity * own.len));
        outputs.chain(self.body.has_counts().then_some(Elements::new(DType::U64, 1)))
    }
}

impl LoopBuffers {
    /// Those of any recurrence with this body.
    pub fn of(body: &Body) -> Self {
        let mut numbers = 0..;
        let mut next = || numbers.next().expect("the range has no end");
        let variables = body.variables.iter().map(|variable| match variable.role {
            Role::Input | Role::Output | Role::Emit | Role::Advance | Role::Local => None,
            _ => Some(next()),
        });
        let streams = body.all(Role::Output).count() + usize::from(body.has_counts());
        Self {
            variables: variables.collect(),
            cursors: body.cursor.map(|_| [next(), next()]),
            streams: (1..streams).map(|_| next()).collect(),
            count: next(),
        }
    }
}

impl Declare for Recurrence {
    fn declare(&self) -> Declaration {
        let (buffers, mut streams) = (LoopBuffers::of(&self.body), self.streams());
        let in_lanes = |Elements { dtype, len }| Elements::new(dtype, self.lanes * len);
        let stored = |buffer, own| State { buffer, elements: in_lanes(own), forgets: false };
        let input =
            |(_, own): (_, Elements)| Operand::fused(own.dtype, self.lanes * self.input_len());
        let mut declaration = Declaration {
            operands: self.body.all(Role::Input).map(input).collect(),
            result: in_lanes(streams.next().expect("there are outputs or counts")),
            states: Default::default(),
            reports: Vec::new(),
            tile: Tile::Private,
            cost: self.body.work(),
            gives_estimates: false,
        };
        let Declaration { operands, states, reports, .. } = &mut declaration;
        for (Variable { role, elements }, buffer) in
            self.body.variables.iter().zip(buffers.variables)
        {
            match (role, buffer) {
                (_, None) => {}
                (Role::Next(_), Some(buffer)) => states.push(stored(buffer, *elements)),
                (&Role::Report(requirement), Some(buffer)) => {
                    reports.push(Report { buffer, requirement })
                }
                (Role::Captured(_), _) => operands.extend(Operand::optional(buffer, *elements)),
                _ => operands.extend(Operand::optional(buffer, in_lanes(*elements))),
            }
        }
        if let Some([first, last]) = buffers.cursors {
            operands.push(Operand::whole(first, DType::I64, self.lanes));
            states.push(stored(last, Elements::new(DType::I64, 1)));
        }
        states.extend(buffers.streams.into_iter().zip(streams).map(|(n, own)| stored(n, own)));
        declaration
    }
}

impl fmt::Display for Recurrence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "recurrence over {} samples of {} lanes", self.samples, self.lanes)
    }
}

//! Runs a script on one block after another.

use std::sync::atomic::Ordering::Relaxed;

use super::script::{Origin, Scalar, Script};
use super::trace::Trace;
use crate::backend::{Address, Arguments, NOWHERE, Sequence};
use crate::graph::{Node, counter_value};
use crate::{Context, Literal, Result};

pub(super) struct Replay {
    context: Context,
    script: Script,
    sequence: Box<dyn Sequence>,
    /// For each array that is made for each block.
    rings: Vec<Ring>,
    input_count: usize,
    /// The blocks replayed so far.
    blocks: u64,
    buffers: Vec<Address>,
    scalars: Vec<Literal>,
}

/// An array's latest values, newest first, as far back as the script reads. Going round the same few
/// buffers gives a device few distinct launches to prepare.
struct Ring {
    values: Vec<Node>,
    /// Whether the caller gets it, so that each block needs a new one.
    is_output: bool,
    /// How many of the oldest are from the traces, which the chain may have given to others.
    traced: usize,
}

impl Replay {
    pub(super) fn new(context: Context, script: Script, traces: &[Trace]) -> Self {
        let last = &traces[traces.len() - 1];
        let mut depths = vec![1; last.made.len()];
        script.made().for_each(|(place, age)| depths[place] = depths[place].max(age + 1));
        let ring = |(place, &depth): (usize, &usize)| Ring {
            // The oldest is never read again, and only has to be of the right size.
            values: (traces.iter().rev().take(depth - 1).chain([last]))
                .map(|trace| trace.made[place].clone())
                .collect(),
            is_output: script
                .outputs
                .iter()
                .any(|output| matches!(*output, Origin::Made { place: own, .. } if own == place)),
            traced: depth,
        };
        let (rings, sequence) =
            (depths.iter().enumerate().map(ring).collect(), context.backend.sequence());
        let (blocks, buffers, scalars) = Default::default();
        Self {
            context,
            script,
            sequence,
            rings,
            input_count: last.input_count,
            blocks,
            buffers,
            scalars,
        }
    }

    /// After an error, the state is that of the block before.
    pub(super) fn run(&mut self, inputs: Vec<Node>) -> Result<Vec<Node>> {
        // The oldest value of each ring has been read for the last time, and makes way for the newest.
        for ring in &mut self.rings[self.input_count..] {
            if ring.is_output || ring.traced > 0 {
                let oldest = ring.values.last_mut().expect("a ring is never empty");
                let buffer = self.context.pool.allocate(oldest.bytes())?;
                *oldest = Node::from_buffer(&self.context, oldest.dtype(), oldest.shape(), buffer);
            }
        }
        for (ring, input) in self.rings.iter_mut().zip(inputs) {
            *ring.values.last_mut().expect("a ring is never empty") = input;
        }
        self.rings.iter_mut().for_each(|ring| ring.values.rotate_right(1));
        if let Err(error) = self.launch() {
            self.rings.iter_mut().for_each(|ring| ring.values.rotate_left(1));
            return Err(error);
        }
        self.blocks += 1;
        self.rings.iter_mut().for_each(|ring| ring.traced = ring.traced.saturating_sub(1));
        self.context.counters.launches.fetch_add(self.script.steps.len() as u64, Relaxed);
        Ok(self.script.outputs.iter().map(|output| find(&self.rings, output).clone()).collect())
    }

    fn launch(&mut self) -> Result<()> {
        let Self { context, script, sequence, rings, blocks, buffers, scalars, .. } = self;
        let (pool, counters) = (&context.pool, &context.counters);
        let address = |(origin, offset): &(Origin, usize)| {
            find(rings, origin)
                .buffer()
                .map_or(NOWHERE, |buffer| buffer.address().wrapping_add(*offset))
        };
        let value = |scalar: &Scalar| match *scalar {
            Scalar::Fixed(value) => value,
            Scalar::Counter { last, count, gain } => counter_value(
                count.wrapping_add(gain.wrapping_mul(u128::from(*blocks) + 1)),
                last.dtype(),
            ),
        };
        sequence.run(&mut || {
            script.steps.iter().try_for_each(|step| {
                buffers.clear();
                buffers.extend(step.buffers.iter().map(address));
                scalars.clear();
                scalars.extend(step.scalars.iter().map(value));
                // SAFETY: each buffer has the size that it had when this launch was traced. A traced
                // launch writes only arrays made for its own block, which nothing else can see yet.
                unsafe { step.launcher.launch(&Arguments { buffers, scalars, pool, counters }) }
            })
        })
    }
}

fn find<'a>(rings: &'a [Ring], origin: &'a Origin) -> &'a Node {
    match *origin {
        Origin::Fixed(ref node) => node,
        Origin::Made { place, age } => &rings[place].values[age],
    }
}

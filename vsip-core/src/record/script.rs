//! Compares the traces of consecutive blocks, to find what a chain does for every block.

use std::sync::Arc;

use super::trace::{Launch, Trace};
use crate::Literal;
use crate::backend::Launcher;
use crate::graph::Node;

pub(super) struct Script {
    pub(super) steps: Vec<Step>,
    pub(super) outputs: Vec<Origin>,
}

pub(super) struct Step {
    pub(super) launcher: Arc<dyn Launcher>,
    /// Each with an offset in bytes, which wraps.
    pub(super) buffers: Vec<(Origin, usize)>,
    pub(super) scalars: Vec<Scalar>,
}

pub(super) enum Origin {
    /// The same array for every block.
    Fixed(Node),
    /// The array at `place` among those that were made `age` blocks ago.
    Made { place: usize, age: usize },
}

#[derive(Clone, Copy)]
pub(super) enum Scalar {
    Fixed(Literal),
    /// What it was in the last trace, and what it gains with each block.
    Counter {
        last: Literal,
        count: u128,
        gain: u128,
    },
}

/// What stands in the way of a script, as the end of a sentence.
type Obstacle = String;

const DRIFT: &str = "a block is not a multiple of a filter's decimation or of a resampler's `down`";

impl Script {
    /// What the last of `traces` did, if the one before did the same. The chain holds the nodes `kept`.
    pub(super) fn of(traces: &[Trace], kept: &[usize]) -> Result<Self, Obstacle> {
        let [.., before, last] = traces else { return Err("it has run only once".into()) };
        same_kernels(before, last)?;
        let step = |(before, last): (&Launch, &Launch)| {
            let buffers = before.buffers.iter().zip(&last.buffers).map(|(before, last)| {
                if before.1 != last.1 {
                    return Err(format!(
                        "a view into shape {:?} moves from block to block",
                        last.0.shape()
                    ));
                }
                Ok((origin(traces, &before.0, &last.0)?, last.1))
            });
            Ok(Step {
                launcher: last.launcher.clone(),
                buffers: buffers.collect::<Result<_, Obstacle>>()?,
                scalars: before
                    .scalars
                    .iter()
                    .zip(&last.scalars)
                    .map(scalar)
                    .collect::<Result<_, _>>()?,
            })
        };
        let steps = before
            .launches
            .iter()
            .zip(&last.launches)
            .map(step)
            .collect::<Result<_, Obstacle>>()?;
        let outputs = before
            .outputs
            .iter()
            .zip(&last.outputs)
            .map(|(before, last)| origin(traces, before, last));
        let script = Self { steps, outputs: outputs.collect::<Result<_, _>>()? };
        // What the coming blocks will read of the traced ones must be what the chain has kept for them.
        for (place, age) in script.made() {
            let is_ready = |trace: &Trace| {
                let is_alike = |made: &Node| {
                    (made.dtype(), made.shape())
                        == (last.made[place].dtype(), last.made[place].shape())
                };
                trace.made.get(place).is_some_and(is_alike)
                    && kept.iter().any(|id| trace.places.get(id) == Some(&place))
            };
            if place >= last.made.len() || !traces.iter().rev().take(age).all(is_ready) {
                return Err("what it keeps still changes from block to block".into());
            }
        }
        Ok(script)
    }

    /// The place and the age of each use of an array that is made for each block.
    pub(super) fn made(&self) -> impl Iterator<Item = (usize, usize)> {
        let buffers = self.steps.iter().flat_map(|step| &step.buffers).map(|buffer| &buffer.0);
        buffers.chain(&self.outputs).filter_map(|origin| match *origin {
            Origin::Made { place, age } => Some((place, age)),
            Origin::Fixed(_) => None,
        })
    }
}

fn same_kernels(before: &Trace, last: &Trace) -> Result<(), Obstacle> {
    let same_launcher =
        |(before, last): (&Launch, &Launch)| Arc::ptr_eq(&before.launcher, &last.launcher);
    let drifts = before.phases != last.phases;
    let same_count =
        before.launches.len() == last.launches.len() && before.outputs.len() == last.outputs.len();
    let made = before.made.iter().zip(&last.made).filter(|_| same_count);
    match before.outputs.iter().zip(&last.outputs).chain(made).find(|(before, last)| before.shape() != last.shape()) {
        Some((before, last)) => Err(format!(
            "its shapes still change from block to block, as from {:?} to {:?}{}",
            before.shape(),
            last.shape(),
            if drifts { format!(", since {DRIFT}") } else { String::new() }
        )),
        None if drifts => Err(format!("its shapes would go on changing, since {DRIFT}")),
        None if same_count && before.launches.iter().zip(&last.launches).all(same_launcher) => Ok(()),
        None => Err("its kernels still change from block to block, as they do if it makes a custom operation for each".into()),
    }
}

/// Where an array comes from that was `before` in the last trace but one, and `last` in the last.
fn origin(traces: &[Trace], before: &Node, last: &Node) -> Result<Origin, Obstacle> {
    let made_in = |traces: &[Trace], node: &Node| {
        traces
            .iter()
            .rev()
            .enumerate()
            .find_map(|(age, trace)| Some((*trace.places.get(&node.id())?, age)))
    };
    let upload = |node: &Node| traces.iter().find_map(|trace| trace.uploads.get(&node.id()));
    let is_same_upload =
        upload(before).zip(upload(last)).is_some_and(|(a, b)| a.bytes() == b.bytes());
    if before.id() == last.id() || is_same_upload || last.is_empty() {
        return Ok(Origin::Fixed(last.clone()));
    }
    match made_in(traces, last) {
        Some((place, age))
            if made_in(&traces[..traces.len() - 1], before) == Some((place, age)) =>
        {
            Ok(Origin::Made { place, age })
        }
        _ => Err(format!(
            "it still reads a different array of shape {:?} for each block. Pass what changes as an input",
            last.shape()
        )),
    }
}

type Traced = (Literal, Option<u128>);

fn scalar(pair: (&Traced, &Traced)) -> Result<Scalar, Obstacle> {
    match (*pair.0, *pair.1) {
        ((_, Some(before)), (last, Some(count))) => {
            Ok(Scalar::Counter { last, count, gain: count.wrapping_sub(before) })
        }
        ((before, _), (last, _)) if before == last => Ok(Scalar::Fixed(last)),
        ((before, _), (last, _)) => Err(format!(
            "a number still changes from block to block, as from {before:?} to {last:?}. Pass it as an input"
        )),
    }
}

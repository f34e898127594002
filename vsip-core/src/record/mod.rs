//! Records what a chain launches for each block, and replays that without building its graph.
//!
//! The first few blocks run as usual, and are traced (`trace`). Two traces in a row that differ only in
//! their buffers and in their counters give a `script`, in which each buffer is either always the same
//! or was made so many blocks ago. That finds the state of any filter, and the user's own, with no help
//! from either. `replay` then gives the script new buffers for each block.

mod replay;
mod script;
mod trace;

use replay::Replay;
use script::Script;
use trace::Trace;
pub(crate) use trace::{is_active, note_alias, note_counter, note_launch, note_upload, refuse};

use crate::graph::Node;
use crate::run::evaluate_all;
use crate::{Context, DType, Result, Shape, fail};

/// The blocks within which a chain must settle.
const MOST_TRACES: usize = 8;

/// A chain that is run on each block until it can be replayed.
pub struct Recording {
    /// What the first block had, which all the others must have too.
    first: Option<Signature>,
    phase: Phase,
}

struct Signature {
    context: Context,
    inputs: Vec<(DType, Shape)>,
}

enum Phase {
    Tracing {
        traces: Vec<Trace>,
        /// Why the latest traces make no script.
        obstacle: String,
    },
    Replaying(Replay),
}

impl Default for Recording {
    fn default() -> Self {
        Self { first: None, phase: Phase::Tracing { traces: Vec::new(), obstacle: String::new() } }
    }
}

impl Recording {
    /// Whether the chain will not be called again.
    pub fn is_replaying(&self) -> bool {
        matches!(self.phase, Phase::Replaying(_))
    }

    /// The evaluated outputs of `chain` for the next block. It is the same chain at every call.
    pub fn run(
        &mut self,
        inputs: &[&Node],
        chain: impl FnOnce(Vec<Node>) -> Result<Vec<Node>>,
    ) -> Result<Vec<Node>> {
        refuse("run another recording")?;
        let context = self.check(inputs)?;
        // Each block's inputs are nodes of their own, even if the caller passes the same arrays again.
        let inputs: Vec<Node> = inputs.iter().map(|input| input.alias()).collect::<Result<_>>()?;
        let (traces, obstacle) = match &mut self.phase {
            Phase::Replaying(replay) => return replay.run(inputs),
            Phase::Tracing { traces, obstacle } => (traces, obstacle),
        };
        if traces.len() == MOST_TRACES {
            fail!(
                InvalidArgument,
                "the chain cannot be recorded: after {MOST_TRACES} blocks, {obstacle}"
            );
        }
        let trace = Trace::of(&context, inputs, |inputs| {
            let outputs = chain(inputs)?;
            if let Some(output) = outputs.iter().find(|output| *output.context() != context) {
                fail!(
                    DeviceMismatch,
                    "a recorded chain cannot give an array on {}",
                    output.context().properties.name
                );
            }
            evaluate_all(&outputs).map(|()| outputs)
        });
        // After a failure the chain's state may be part of the way through a block.
        let trace = trace.inspect_err(|_| traces.clear())?;
        let outputs = trace.outputs.clone();
        traces.push(trace);
        match Script::of(traces) {
            Ok(script) => self.phase = Phase::Replaying(Replay::new(context, script, traces)),
            Err(why) => *obstacle = why,
        }
        Ok(outputs)
    }

    fn check(&mut self, inputs: &[&Node]) -> Result<Context> {
        let Some(here) = inputs.first() else {
            fail!(InvalidArgument, "a recorded chain needs an input")
        };
        inputs.iter().try_for_each(|input| here.check_device(input))?;
        let first = self.first.get_or_insert_with(|| Signature {
            context: here.context().clone(),
            inputs: inputs.iter().map(|input| (input.dtype(), input.shape().into())).collect(),
        });
        if first.context != *here.context() {
            let (now, before) = (&here.context().properties.name, &first.context.properties.name);
            fail!(DeviceMismatch, "the chain was recorded on {before}, and this block is on {now}");
        }
        if !first.inputs.iter().map(|input| input.0).eq(inputs.iter().map(|input| input.dtype())) {
            fail!(
                Shape,
                "the chain was recorded with {} inputs, not these {}",
                first.inputs.len(),
                inputs.len()
            );
        }
        for (input, (_, shape)) in inputs.iter().zip(&first.inputs) {
            if input.shape() != &shape[..] {
                fail!(
                    Shape,
                    "a recorded chain takes blocks of one shape: {shape:?}, not {:?}",
                    input.shape()
                );
            }
        }
        Ok(first.context.clone())
    }
}

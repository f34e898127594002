//! Records what a chain launches for each block, and replays that without building its graph.
//!
//! The first few blocks run as usual, and are traced (`trace`). Two traces in a row that differ only in
//! their buffers and in their counters give a `script`, in which each buffer is either always the same
//! or was made so many blocks ago. That finds the state of any filter, and the user's own, with no help
//! from either. The chain must also have stopped gathering arrays, which it might start to read only
//! later. `replay` then gives the script new buffers for each block.

mod replay;
mod script;
mod trace;

use replay::Replay;
use script::Script;
use trace::Trace;
pub(crate) use trace::{
    is_active, note_alias, note_built, note_counter, note_launch, note_phase, note_upload, refuse,
};

use crate::graph::Node;
use crate::run::evaluate_all;
use crate::{Context, DType, Result, Shape, fail};

/// The blocks within which a chain must settle, once it keeps no more arrays than it did.
const SETTLING_BLOCKS: usize = 8;
/// The most blocks that are traced, each of which holds its memory.
const MOST_TRACES: usize = 72;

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
        /// How many arrays the chain kept after each.
        kept: Vec<usize>,
        /// Why the latest traces make no script.
        obstacle: String,
    },
    Replaying(Replay),
}

impl Default for Recording {
    fn default() -> Self {
        Self {
            first: None,
            phase: Phase::Tracing { traces: Vec::new(), kept: Vec::new(), obstacle: String::new() },
        }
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
        let (traces, kept, obstacle) = match &mut self.phase {
            Phase::Replaying(replay) => return replay.run(inputs),
            Phase::Tracing { traces, kept, obstacle } => (traces, kept, obstacle),
        };
        let steady = kept.iter().rev().take_while(|&count| Some(count) == kept.last()).count();
        if steady == SETTLING_BLOCKS || traces.len() == MOST_TRACES {
            fail!(
                InvalidArgument,
                "the chain cannot be recorded: after {} blocks, {obstacle}",
                traces.len()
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
        let mut trace = trace.inspect_err(|_| (*traces, *kept) = Default::default())?;
        let outputs = trace.lend_outputs()?;
        traces.push(trace);
        let arrays = Trace::kept(traces);
        kept.push(arrays.len());
        match (Script::of(traces, &arrays), &kept[..]) {
            (Ok(script), [.., a, b, c]) if a == b && b == c => {
                self.phase = Phase::Replaying(Replay::new(context, script, traces));
            }
            (Ok(_), _) => *obstacle = "it still keeps more arrays with each block".into(),
            (Err(why), _) => *obstacle = why,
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

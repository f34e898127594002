//! All that can be worked out about a kernel before it has arguments.

use smallvec::SmallVec;
use vsip_core::kernel::{Anchor, Fft, Kernel, Stage};

use crate::anchor::{self, Limits, Schedule, Scratch};
use crate::blueprint::{Blueprint, StageForm};
use crate::parameters::Parameters;

pub struct LaunchPlan {
    pub blueprint: Blueprint,
    pub parameters: Parameters,
    /// The number of blocks for each launch, as in [`Schedule`].
    pub blocks: SmallVec<[usize; 3]>,
    pub scratch: Scratch,
}

impl LaunchPlan {
    /// The plans that run `kernel`, in order.
    pub fn all(kernel: &Kernel, limits: Limits) -> impl Iterator<Item = Self> {
        anchor::schedules(kernel, limits).into_iter().map(|schedule| Self::new(kernel, schedule))
    }

    fn new(kernel: &Kernel, schedule: Schedule) -> Self {
        let Schedule { skeleton, geometry: mut parameters, blocks, scratch } = schedule;
        parameters.end_struct();
        let mut add_stage = |stage: &Stage| {
            let (form, bindings) = StageForm::of(stage, &kernel.buffers);
            parameters.stage(stage, &form, &bindings);
            form
        };
        let input = kernel.input.as_ref().map(&mut add_stage);
        let middle = match &kernel.anchor {
            Anchor::Fft(Fft { dtype, first, then: Some(then), .. }) => {
                Some((add_stage(&then.0), first.output_type(*dtype)))
            }
            _ => None,
        };
        let output = add_stage(&kernel.output);
        let (index_type, parameter_bytes) = (parameters.index_type(), parameters.size());
        let blueprint = Blueprint { skeleton, index_type, input, middle, output, parameter_bytes };
        Self { blueprint, parameters, blocks, scratch }
    }
}

//! All that can be worked out about a kernel before it has arguments.

use smallvec::SmallVec;
use vsip_core::kernel::{Kernel, Stage, Step};

use crate::kernel_key::{KernelKey, StageForm};
use crate::parameters::Parameters;
use crate::primitive::{self, Limits, Schedule, Scratch};

pub struct LaunchPlan {
    pub kernel_key: KernelKey,
    pub parameters: Parameters,
    /// The number of blocks for each launch, as in [`Schedule`].
    pub blocks: SmallVec<[usize; 3]>,
    pub scratch: Scratch,
}

impl LaunchPlan {
    /// The plans that run `kernel`, in order.
    pub fn all(kernel: &Kernel, limits: Limits) -> impl Iterator<Item = Self> {
        primitive::schedules(kernel, limits).into_iter().map(|schedule| Self::new(kernel, schedule))
    }

    fn new(kernel: &Kernel, schedule: Schedule) -> Self {
        let Schedule { skeleton, geometry: mut parameters, blocks, scratch } = schedule;
        parameters.end_struct();
        let given = (kernel.phases.iter())
            .flat_map(|phase| [None].into_iter().chain(phase.steps.iter().map(Some)));
        let add_stage = |(stage, before): (&Stage, Option<&Step>)| {
            let (form, bindings) = StageForm::of(stage, kernel, &skeleton);
            parameters.stage(stage, &form, &bindings);
            (form, before.into_iter().flat_map(Step::results).map(|result| result.dtype).collect())
        };
        let stages = kernel.stages().zip(given).map(add_stage).collect();
        let (index_type, parameter_bytes) = (parameters.index_type(), parameters.size());
        let geometries = parameters.geometries.clone();
        let kernel_key = KernelKey { skeleton, index_type, geometries, stages, parameter_bytes };
        Self { kernel_key, parameters, blocks, scratch }
    }
}

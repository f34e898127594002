//! Wraps the CUDA body of a user's operation in a kernel.

use std::fmt::Write;
use std::sync::{Arc, OnceLock};

use vsip_core::backend::{Arguments, Launcher};
use vsip_core::routine::Custom;
use vsip_core::{DType, Result, fail};

use crate::cuda::shortage::reclaiming;
use crate::engine::{Engine, Grid, Target};
use crate::parameters::Parameters;

const ENTRY: &str = "vsip_custom";

pub struct Wrapped<T: Target> {
    engine: Arc<Engine<T>>,
    source: String,
    function: OnceLock<Arc<Vec<T::Function>>>,
    parameters: Parameters,
    grid: Grid,
}

pub fn prepare<T: Target>(engine: &Arc<Engine<T>>, call: &Custom) -> Result<Box<dyn Launcher>> {
    if call.code.0.cuda.contains('\0') {
        fail!(Compile, "the CUDA body of an operation has a NUL character");
    }
    let mut parameters = Parameters::new(DType::I64);
    (0..call.inputs.len() + call.outputs.len())
        .for_each(|buffer| _ = parameters.buffer(Some(buffer)));
    call.scalars.iter().enumerate().for_each(|(slot, &dtype)| _ = parameters.scalar(slot, dtype));
    parameters.end_struct();
    let grid = Grid { blocks: call.grid.0 as u32, threads: call.grid.1 as u32, shared_bytes: 0 };
    Ok(Box::new(Wrapped {
        engine: engine.clone(),
        source: source(call),
        function: OnceLock::new(),
        parameters,
        grid,
    }))
}

fn source(call: &Custom) -> String {
    let inputs = call.inputs.iter().map(|(dtype, _)| format!("const {dtype}*"));
    let outputs = call.outputs.iter().map(|(dtype, _)| format!("{dtype}*"));
    let (mut fields, mut arguments) = (String::new(), Vec::new());
    for (number, kind) in
        inputs.chain(outputs).chain(call.scalars.iter().map(DType::to_string)).enumerate()
    {
        let _ = writeln!(fields, "    {kind} argument{number};");
        arguments.push(format!("given.argument{number}"));
    }
    format!(
        r#"#include "types.cuh"

__forceinline__ u64 thread_index() {{ return u64(blockIdx.x) * blockDim.x + threadIdx.x; }}

struct alignas(16) VsipArguments {{
{fields}}};

#line 1 "body"
{}

#line 1 "call"
extern "C" __global__ void __launch_bounds__({}) {ENTRY}(const __grid_constant__ VsipArguments given) {{
    body({});
}}
"#,
        call.code.0.cuda,
        call.grid.1,
        arguments.join(", ")
    )
}

impl<T: Target> Launcher for Wrapped<T> {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        reclaiming(arguments.pool, || unsafe { self.attempt(arguments) })
    }
}

impl<T: Target> Wrapped<T> {
    /// # Safety
    /// As for [`Launcher::launch`].
    unsafe fn attempt(&self, arguments: &Arguments<'_>) -> Result<()> {
        let functions = match self.function.get() {
            Some(functions) => functions,
            None => {
                let built = self.engine.build_source(
                    &self.source,
                    &[ENTRY.to_owned()],
                    0,
                    arguments.counters,
                )?;
                self.function.get_or_init(|| built)
            }
        };
        // SAFETY: the parameter has the wrapper's layout, and the caller vouches for the body.
        unsafe {
            self.engine.target.launch(
                &functions[0],
                self.grid,
                &self.parameters.fill(arguments, 0, 0),
            )
        }
    }
}

//! Loops with feedback. A small body is unrolled, and then compiled to machine code for one lane at a time,
//! or interpreted for many side by side, with the same bits. A large one runs its passes as kernels.

mod driver;
mod interpreter;
#[cfg(feature = "jit")]
mod native;
mod places;
mod unroll;

use std::fmt;

use smallvec::SmallVec;
use vsip_core::Result;
use vsip_core::backend::{Address, Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::primitive::Recurrence;

use super::Listed;
use crate::level::Level;
use crate::parallel;
use driver::Driver;
use interpreter::{Group, Interpreter};
use places::Places;

/// With fewer lanes, an interpreter's loops are too short to beat machine code.
const MIN_SIDE_BY_SIDE: usize = 16;
/// More lanes than this gain nothing more from longer loops.
const MAX_SIDE_BY_SIDE: usize = 256;
/// What the variables and the registers of a group should fit.
const GROUP_BYTES: usize = 128 << 10;

pub struct Loop {
    driver: Driver,
    executor: Executor,
    /// Of one step of one lane.
    work: usize,
}

enum Executor {
    #[cfg(feature = "jit")]
    Native(native::Code),
    Interpreter(Interpreter),
    Kernels(Vec<Box<dyn Listed>>),
}

impl Loop {
    pub fn new(recurrence: &Recurrence, prologue: &Stage, epilogue: &Stage, level: Level) -> Self {
        let body = &*recurrence.body;
        let places = Places::of(body);
        let instructions = unroll::unroll(body, &places, level);
        let work = instructions.as_ref().map_or(body.work(), |all| all.len() * 8);
        let executor = match instructions {
            None => Executor::Kernels(
                body.passes.iter().map(|pass| super::compile(&pass.kernel, level)).collect(),
            ),
            #[cfg(feature = "jit")]
            Some(instructions) if recurrence.lanes < MIN_SIDE_BY_SIDE || body.cursor.is_some() => {
                let interpreter = || Executor::Interpreter(Interpreter::new(&instructions, level));
                native::compile(&instructions, level).map_or_else(interpreter, Executor::Native)
            }
            Some(instructions) => Executor::Interpreter(Interpreter::new(&instructions, level)),
        };
        Self { driver: Driver::new(recurrence, places, prologue, epilogue, level), executor, work }
    }

    /// The lanes that one thread takes at once, and the bytes of registers that each needs.
    fn width_and_registers(&self) -> (usize, usize) {
        let Recurrence { lanes, samples, ref body, .. } = self.driver.recurrence;
        let Executor::Interpreter(Interpreter { register_bytes, .. }) = self.executor else {
            return (1, 0);
        };
        if lanes == 1 || body.cursor.is_some() {
            return (1, register_bytes);
        }
        let threads = parallel::thread_count(
            lanes / MIN_SIDE_BY_SIDE,
            self.lane_work(samples * MIN_SIDE_BY_SIDE),
        );
        let fitting = GROUP_BYTES / (register_bytes + self.driver.step_bytes());
        let most = fitting.clamp(MIN_SIDE_BY_SIDE, MAX_SIDE_BY_SIDE);
        let groups = lanes.div_ceil(most).next_multiple_of(threads);
        (lanes.div_ceil(groups).next_multiple_of(lanes.min(MIN_SIDE_BY_SIDE)), register_bytes)
    }

    fn lane_work(&self, steps: usize) -> usize {
        steps.saturating_mul(self.work)
    }

    /// Runs each pass on the variables of one lane.
    ///
    /// # Safety
    /// `table` is as [`places`] describes.
    unsafe fn run_passes(
        &self,
        passes: &[Box<dyn Listed>],
        table: *const *mut u8,
        of_loop: &Arguments<'_>,
    ) {
        let body = &self.driver.recurrence.body;
        for (pass, launcher) in body.passes.iter().zip(passes) {
            let address = |&(variable, first): &(usize, isize)| {
                let size = body.variables[variable].elements.dtype.size() as isize;
                // SAFETY: the table has every variable's entry.
                unsafe {
                    self.driver.places.variables[variable].plus(first * size).address(table, 1)
                        as Address
                }
            };
            let buffers: SmallVec<[Address; 16]> = pass.buffers.iter().map(address).collect();
            // SAFETY: these are the arguments that the pass was planned for.
            unsafe {
                launcher.launch(&Arguments {
                    buffers: &buffers,
                    scalars: &pass.scalars,
                    ..*of_loop
                })
            }
            .expect("maps and reductions take no memory from the pool");
        }
    }
}

impl Launcher for Loop {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let Recurrence { lanes, .. } = self.driver.recurrence;
        let (width, register_bytes) = self.width_and_registers();
        let frame = self.driver.frame(width, register_bytes);
        let work = self.lane_work(self.driver.recurrence.capacity() * width);
        let memory = (arguments.pool, frame.bytes);
        // SAFETY: each task has its own lanes and its own memory, and the driver fills the table as each
        // executor needs it.
        parallel::for_each_range_with_memory(
            lanes.div_ceil(width),
            work,
            memory,
            |groups, memory| unsafe {
                let mut runner = self.driver.open(arguments, &frame, memory);
                for first in groups.map(|group| group * width) {
                    let group = Group { len: width.min(lanes - first), width };
                    let table = runner.load(first, group.len);
                    match &self.executor {
                        #[cfg(feature = "jit")]
                        Executor::Native(code) => runner.run(|table| code.step(table)),
                        Executor::Interpreter(interpreter) => {
                            interpreter.start(table, group);
                            runner.run(|table| interpreter.step(table, group));
                        }
                        Executor::Kernels(passes) => {
                            runner.run(|table| self.run_passes(passes, table, arguments))
                        }
                    }
                }
            },
        )
    }
}

impl fmt::Display for Loop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let method = match &self.executor {
            #[cfg(feature = "jit")]
            Executor::Native(_) => "as machine code, a lane at a time".to_owned(),
            Executor::Interpreter(interpreter) => {
                format!(
                    "as {} loops over {} lanes",
                    interpreter.len(),
                    self.width_and_registers().0
                )
            }
            Executor::Kernels(_) => "as kernels, a lane at a time".to_owned(),
        };
        let body = &*self.driver.recurrence.body;
        self.driver.stages.list(f, format_args!("each step, {method}\n{body}"))
    }
}

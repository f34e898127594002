//! Loops with feedback. Threads take groups of lanes, the [`driver`] feeds each group its samples, and an
//! [`executor`] runs the steps.

mod driver;
mod executor;
mod instructions;
mod interpreter;
#[cfg(feature = "jit")]
mod native;
mod pace;
mod places;
mod unroll;

use std::fmt;
use std::sync::Arc;

use vsip_core::Result;
use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::primitive::Recurrence;

use crate::level::Level;
use crate::parallel;
use driver::Driver;
use executor::{Executor, Method, Unrolled};
use interpreter::{Group, Interpreter};

/// A group has room for a multiple of this many lanes, which fill the widest vector.
const VECTOR_LANES: usize = 16;
/// More lanes than this gain nothing more from longer loops.
const MAX_WIDTH: usize = 256;
/// What the variables and the registers of a group should fit.
const GROUP_BYTES: usize = 128 << 10;

pub struct Loop {
    driver: Driver,
    executor: Arc<Executor>,
}

/// How a launch runs its steps.
#[derive(Clone, Copy)]
enum Choice<'a> {
    #[cfg(feature = "jit")]
    Native(&'a native::Code),
    /// On groups of this many lanes.
    Interpreted(&'a Interpreter, usize),
    Kernels(&'a [Box<dyn super::Listed>]),
}

impl Loop {
    pub fn new(recurrence: &Recurrence, prologue: &Stage, epilogue: &Stage, level: Level) -> Self {
        let executor = Executor::of(&recurrence.body.0, level);
        Self {
            driver: Driver::new(recurrence, executor.places.clone(), prologue, epilogue, level),
            executor,
        }
    }

    fn choose(&self) -> Choice<'_> {
        let unrolled = match &self.executor.method {
            Method::Kernels(passes) => return Choice::Kernels(passes),
            Method::Unrolled(unrolled) => unrolled,
        };
        let width = self.width(unrolled);
        #[cfg(feature = "jit")]
        if let Some(code) =
            unrolled.code(&self.executor.pace, width, self.driver.transposed_elements())
        {
            return Choice::Native(code);
        }
        Choice::Interpreted(&unrolled.interpreter, width)
    }

    /// The lanes that one thread would interpret at once. Cursors would take them out of step.
    fn width(&self, unrolled: &Unrolled) -> usize {
        let Recurrence { lanes, ref body, .. } = self.driver.recurrence;
        if body.cursor.is_some() {
            return 1;
        }
        let threads = parallel::thread_count(lanes.div_ceil(VECTOR_LANES), self.work(VECTOR_LANES));
        let fitting =
            GROUP_BYTES / (unrolled.interpreter.register_bytes + self.driver.step_bytes());
        let groups =
            lanes.div_ceil(fitting.clamp(VECTOR_LANES, MAX_WIDTH)).next_multiple_of(threads);
        lanes.div_ceil(groups).next_multiple_of(lanes.min(VECTOR_LANES))
    }

    /// Of some lanes, over the whole block.
    fn work(&self, lanes: usize) -> usize {
        self.driver.recurrence.capacity().saturating_mul(lanes * self.executor.work)
    }
}

impl Launcher for Loop {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let (lanes, choice) = (self.driver.recurrence.lanes, self.choose());
        let (width, register_bytes) = match choice {
            Choice::Interpreted(interpreter, width) => (width, interpreter.register_bytes),
            _ => (1, 0),
        };
        let frame = self.driver.frame(width, register_bytes);
        // SAFETY: each task has its own lanes and its own memory, and the driver fills the table.
        let task = |groups: std::ops::Range<usize>, memory| unsafe {
            let mut runner = self.driver.open(arguments, &frame, memory);
            for first in groups.map(|group| group * width) {
                let group = Group { len: width.min(lanes - first), width };
                let table = runner.load(first, group.len);
                let pace = &self.executor.pace;
                if let Choice::Interpreted(interpreter, _) = choice {
                    interpreter.start(table, group);
                }
                runner.run(|table, samples| match choice {
                    #[cfg(feature = "jit")]
                    Choice::Native(code) => code.run(table, samples),
                    Choice::Interpreted(interpreter, _) => {
                        pace.repeat(table, [samples, width], || interpreter.step(table, group))
                    }
                    Choice::Kernels(passes) => pace.repeat(table, [samples, width], || {
                        self.executor.run_passes(passes, table, arguments)
                    }),
                });
            }
        };
        let memory = (arguments.pool, frame.bytes);
        parallel::for_each_range_with_memory(lanes.div_ceil(width), self.work(width), memory, task)
    }
}

impl fmt::Display for Loop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let method = match self.choose() {
            #[cfg(feature = "jit")]
            Choice::Native(_) => "as machine code, a lane at a time".to_owned(),
            Choice::Interpreted(interpreter, width) => {
                format!("as {} loops over {width} lanes", interpreter.len())
            }
            Choice::Kernels(_) => "as kernels, a lane at a time".to_owned(),
        };
        let body = &*self.driver.recurrence.body;
        self.driver.stages.list(f, format_args!("each step, {method}\n{body}"))
    }
}

//! The ways to run a step. A small body is unrolled, and then compiled to machine code for one lane at a
//! time, or interpreted for many side by side, with the same bits. A large one runs its passes as kernels.

#[cfg(feature = "jit")]
use std::sync::OnceLock;
use std::sync::{Arc, LazyLock, Mutex, Weak};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use vsip_core::backend::{Address, Arguments};
use vsip_core::kernel::Body;
use vsip_core::memory::lock;

#[cfg(feature = "jit")]
use super::instructions::Instruction;
use super::interpreter::Interpreter;
#[cfg(feature = "jit")]
use super::native::{self, Code};
use super::pace::Pace;
use super::places::Places;
use super::unroll::unroll;
use crate::level::Level;
use crate::primitive::{Listed, compile};

/// The executors that some plan holds. Each length of block has its own plan, and they share one.
static IN_USE: LazyLock<Mutex<FxHashMap<Key, Weak<Executor>>>> = LazyLock::new(Mutex::default);

type Key = (Arc<Body>, Level);

pub struct Executor {
    body: Arc<Body>,
    pub places: Places,
    pub pace: Pace,
    pub method: Method,
    /// Of one step of one lane.
    pub work: usize,
}

pub enum Method {
    Unrolled(Box<Unrolled>),
    Kernels(Vec<Box<dyn Listed>>),
}

pub struct Unrolled {
    pub interpreter: Interpreter,
    #[cfg(feature = "jit")]
    source: (Vec<Instruction>, Level),
    #[cfg(feature = "jit")]
    code: OnceLock<Option<Code>>,
}

impl Executor {
    pub fn of(body: &Arc<Body>, level: Level) -> Arc<Self> {
        let key = (body.clone(), level);
        if let Some(executor) = lock(&IN_USE).get(&key).and_then(Weak::upgrade) {
            return executor;
        }
        let executor = Arc::new(Self::new(body.clone(), level));
        let mut in_use = lock(&IN_USE);
        in_use.retain(|_, executor| executor.strong_count() > 0);
        in_use.insert(key, Arc::downgrade(&executor));
        executor
    }

    fn new(body: Arc<Body>, level: Level) -> Self {
        let places = Places::of(&body);
        let (work, method) = match unroll(&body, &places, level) {
            None => {
                let passes = body.passes.iter().map(|pass| compile(&pass.kernel, level));
                (body.work(), Method::Kernels(passes.collect()))
            }
            Some(instructions) => {
                let work = 8 * instructions.len();
                let unrolled = Unrolled {
                    interpreter: Interpreter::new(&instructions, level),
                    #[cfg(feature = "jit")]
                    source: (instructions, level),
                    #[cfg(feature = "jit")]
                    code: OnceLock::new(),
                };
                (work, Method::Unrolled(unrolled.into()))
            }
        };
        Self { pace: Pace::of(&body, &places), body, places, method, work }
    }

    /// Runs each pass on the variables of one lane.
    ///
    /// # Safety
    /// `passes` are its own, and `table` is as [`places`](super::places) describes.
    pub unsafe fn run_passes(
        &self,
        passes: &[Box<dyn Listed>],
        table: *const *mut u8,
        of_loop: &Arguments<'_>,
    ) {
        for (pass, launcher) in self.body.passes.iter().zip(passes) {
            let address = |&(variable, first): &(usize, isize)| {
                let size = self.body.variables[variable].elements.dtype.size() as isize;
                // SAFETY: the table has every variable's entry.
                unsafe {
                    self.places.variables[variable].plus(first * size).address(table, 1) as Address
                }
            };
            let buffers: SmallVec<[Address; 16]> = pass.buffers.iter().map(address).collect();
            let arguments = Arguments { buffers: &buffers, scalars: &pass.scalars, ..*of_loop };
            // SAFETY: these are the arguments that the pass was planned for.
            unsafe { launcher.launch(&arguments) }
                .expect("maps and reductions take nothing from the pool");
        }
    }
}

#[cfg(feature = "jit")]
impl Unrolled {
    /// Machine code, if that should beat the interpreter on `width` lanes, which has `transposed` elements
    /// to move at each step.
    pub fn code(&self, pace: &Pace, width: usize, transposed: usize) -> Option<&Code> {
        let (instructions, level) = &self.source;
        // In tenths of a nanosecond, for one step of one lane.
        let interpreted = self.interpreter.len() * (80 + width) / width + 8 * transposed;
        let is_quicker = width == 1 || native::cost(instructions) < interpreted;
        (is_quicker && level.allows_jit())
            .then(|| self.code.get_or_init(|| native::compile(instructions, pace, *level)))?
            .as_ref()
    }
}

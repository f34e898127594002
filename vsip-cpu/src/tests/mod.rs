//! Kernels built by hand, run on every instruction set and on several numbers of threads.

mod correlation;
mod fft;
mod find;
mod fir;
mod histogram;
mod iir;
mod image;
mod layer;
mod map;
mod reduce;
mod resample;
mod scan;
mod sort;
mod stages;
mod windows;

use std::sync::{Arc, LazyLock};

use rayon::{ThreadPool, ThreadPoolBuilder};
use vsip_core::backend::{Address, Arguments, Backend, Counters};
use vsip_core::kernel::{Access, Instruction, Kernel, Program, Source, Stage, Step, Store, Value};
use vsip_core::memory::Pool;
use vsip_core::op::Op;
use vsip_core::{DType, ErrorKind, Literal};

use crate::Cpu;
use crate::level::Level;

/// One way to run a kernel.
#[derive(Clone, Copy, Debug)]
struct Machine {
    level: Level,
    threads: usize,
}

/// The best level comes first.
fn machines() -> impl Iterator<Item = Machine> {
    let threaded = Machine { level: Level::best(), threads: 3 };
    [threaded].into_iter().chain(Level::available().map(|level| Machine { level, threads: 1 }))
}

impl Machine {
    /// # Safety
    /// As for `Launcher::launch`.
    unsafe fn launch(self, kernel: &Kernel, buffers: &[Address], scalars: &[Literal]) {
        static THREADS: LazyLock<[ThreadPool; 3]> = LazyLock::new(|| {
            let builder = |count| ThreadPoolBuilder::new().num_threads(count).stack_size(256 << 10);
            [1, 2, 3].map(|count| builder(count).build().unwrap())
        });
        let cpu = Cpu { level: self.level };
        let (pool, counters) = (&Pool::new(Arc::new(cpu), false), &Counters::default());
        let arguments = Arguments { buffers, scalars, pool, counters };
        let launcher = cpu.prepare(kernel).unwrap();
        // SAFETY: the caller's promise is the launcher's.
        THREADS[self.threads - 1].install(|| unsafe { launcher.launch(&arguments) }).unwrap();
    }
}

fn read<T>(elements: &[T]) -> Address {
    elements.as_ptr() as Address
}

fn written<T>(elements: &mut [T]) -> Address {
    elements.as_mut_ptr() as Address
}

/// Scrambled numbers from -1 to 1.
fn noise(len: usize, seed: u64) -> Vec<f64> {
    let scramble = |x: u64| (x ^ (x >> 29)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let number = |k| scramble(scramble(scramble(seed) ^ k)) as i64 as f64 / i64::MAX as f64;
    (0..len as u64).map(number).collect()
}

fn dense(shape: &[usize]) -> Access {
    let stride = |axis: usize| shape[axis + 1..].iter().product::<usize>() as isize;
    Access { offset: 0, strides: (0..shape.len()).map(stride).collect() }
}

fn offsets(access: &Access, shape: &[usize]) -> Vec<usize> {
    let offset = |mut index: usize| {
        let axes = shape.iter().zip(&access.strides).rev();
        axes.fold(access.offset, |offset, (len, stride)| {
            let coordinate = index % len;
            index /= len;
            offset + coordinate as isize * stride
        })
    };
    (0..shape.iter().product()).map(|index| offset(index) as usize).collect()
}

struct Builder(Stage);

impl Builder {
    fn new(shape: &[usize]) -> Self {
        let (instructions, stores, results) = Default::default();
        let program = Program { index_type: DType::I32, instructions, stores, results };
        Self(Stage { program, shape: shape.into(), accesses: Vec::new() })
    }

    fn push(&mut self, dtype: DType, source: Source) -> Value {
        self.0.program.instructions.push(Instruction { dtype, source });
        self.0.program.instructions.len() - 1
    }

    fn access(&mut self, access: &Access) -> usize {
        self.0.accesses.push(access.clone());
        self.0.accesses.len() - 1
    }

    fn load(&mut self, dtype: DType, buffer: usize, access: &Access) -> Value {
        let access = self.access(access);
        self.push(dtype, Source::Load { buffer, access, displacement: None })
    }

    fn apply(&mut self, op: Op, operands: &[Value]) -> Value {
        let on = op.type_of(operands.iter().map(|&value| self.0.program.instructions[value].dtype));
        self.push(op.row().result.of(on), Source::Apply { op, on, operands: operands.into() })
    }

    fn store(&mut self, value: Value, buffer: usize, access: &Access) {
        let access = self.access(access);
        self.0.program.stores.push(Store {
            buffer,
            access,
            value,
            displacement: None,
            condition: None,
        });
    }

    /// A stage that yields the elements of a dense buffer, once for each of `results`.
    fn reading(dtype: DType, buffer: usize, len: usize, results: usize) -> Stage {
        let mut stage = Self::new(&[len]);
        let value = stage.load(dtype, buffer, &dense(&[len]));
        stage.0.program.results = vec![value; results];
        stage.0
    }

    /// A stage that stores the primitive's outputs in consecutive dense buffers.
    fn writing(dtypes: &[DType], first_buffer: usize, len: usize) -> Stage {
        let mut stage = Self::new(&[len]);
        for (output, &dtype) in dtypes.iter().enumerate() {
            let value = stage.push(dtype, Source::Primitive(output));
            stage.store(value, first_buffer + output, &dense(&[len]));
        }
        stage.0
    }
}

#[test]
fn impossible_allocations_are_errors() {
    for bytes in [1 << 60, usize::MAX] {
        assert_eq!(Cpu::new().allocate(bytes).unwrap_err().kind(), ErrorKind::OutOfMemory);
    }
}

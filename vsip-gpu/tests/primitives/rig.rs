//! Builds and runs kernels without the planner.

use std::mem::MaybeUninit;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use vsip_core::backend::{Address, Arguments, Backend, Counters};
use vsip_core::kernel::{Access, Instruction, Kernel, Program, Source, Stage, Step, Store, Value};
use vsip_core::memory::{Buffer, HostData, Pool};
use vsip_core::op::Op;
use vsip_core::primitive::Primitive;
use vsip_core::{Complex, DType, Element, Literal};
use vsip_gpu::{CompileOnly, Gpu};

#[derive(Clone)]
pub struct Rig {
    backend: Arc<dyn Backend>,
    pub pool: Arc<Pool>,
    pub counters: Arc<Counters>,
    /// Whether kernels really run.
    pub computes: bool,
    /// Whether kernels get 64-bit indices, however small they are.
    is_wide: bool,
}

/// Elements on the device.
pub struct Data {
    buffer: Buffer,
    dtype: DType,
    len: usize,
}

impl Rig {
    pub fn gpu(cache_dir: Option<PathBuf>) -> Self {
        Self::new(Arc::new(Gpu::open(0, cache_dir).unwrap()), true)
    }

    pub fn compile_only() -> Self {
        Self::new(Arc::new(CompileOnly::new(75).unwrap()), false)
    }

    fn new(backend: Arc<dyn Backend>, computes: bool) -> Self {
        let pool = Pool::new(backend.clone(), false);
        Self { backend, pool, counters: Arc::default(), computes, is_wide: false }
    }

    pub fn widened(&self) -> Self {
        Self { is_wide: true, ..self.clone() }
    }

    pub fn run_case(&self, case: fn(&Self), max_compiles: u64) {
        case(self);
        let compiles = self.counters.compiles.load(Relaxed);
        assert!((1..=max_compiles).contains(&compiles), "{compiles} kernels were compiled");
    }

    pub fn upload<T: Element>(&self, elements: &[T]) -> Data {
        let buffer = self.pool.upload(&Arc::new(HostData::new(elements.to_vec()))).unwrap();
        Data { buffer, dtype: T::DTYPE, len: elements.len() }
    }

    /// Memory that a kernel must fill before it is read.
    pub fn allocate(&self, dtype: DType, len: usize) -> Data {
        Data { buffer: self.pool.allocate(len * dtype.size()).unwrap(), dtype, len }
    }

    pub fn zeros<T: Element>(&self, len: usize) -> Data {
        self.upload(&vec![T::default(); len])
    }

    pub fn download<T: Element>(&self, data: &Data) -> Vec<T> {
        assert_eq!(data.dtype, T::DTYPE);
        let mut elements = vec![T::default(); data.len];
        // SAFETY: the buffer holds this many elements of this type, and the slice covers the
        // vector.
        unsafe {
            let start = elements.as_mut_ptr().cast::<MaybeUninit<u8>>();
            let bytes = std::slice::from_raw_parts_mut(start, data.len * size_of::<T>());
            self.backend.download(data.buffer.address(), bytes).unwrap();
        }
        elements
    }

    /// Checks that `data` equals `expected`, where NaN matches NaN.
    #[track_caller]
    pub fn expect<T: Element>(&self, data: &Data, expected: &[T], context: impl std::fmt::Debug) {
        let actual = self.download::<T>(data);
        assert_eq!(actual.len(), expected.len());
        let differ = |(a, b): (&T, &T)| a != b && format!("{a:?}") != format!("{b:?}");
        if self.computes
            && let Some(i) = actual.iter().zip(expected).position(differ)
        {
            panic!("{context:?}: element {i} is {:?}, not {:?}", actual[i], expected[i]);
        }
    }

    pub fn map(&self, stage: Stage, buffers: &[&Data], scalars: &[Literal]) {
        self.run_steps(Vec::new(), stage, buffers, scalars);
    }

    /// `primitives` run side by side.
    pub fn run(
        &self,
        primitives: impl SideBySide,
        prologue: Stage,
        epilogue: Stage,
        buffers: &[&Data],
        scalars: &[Literal],
    ) {
        self.run_steps(
            vec![Step { prologue, primitives: primitives.list() }],
            epilogue,
            buffers,
            scalars,
        );
    }

    pub fn run_steps(
        &self,
        mut steps: Vec<Step>,
        mut epilogue: Stage,
        buffers: &[&Data],
        scalars: &[Literal],
    ) {
        if self.is_wide {
            for stage in steps.iter_mut().map(|step| &mut step.prologue).chain([&mut epilogue]) {
                stage.program.index_type = DType::I64;
            }
        }
        let kernel = Kernel::new(
            steps,
            epilogue,
            buffers.iter().map(|data| data.dtype).collect(),
            scalars.iter().map(Literal::dtype).collect(),
        );
        let buffers: Vec<Address> = buffers.iter().map(|data| data.buffer.address()).collect();
        let arguments =
            Arguments { buffers: &buffers, scalars, pool: &self.pool, counters: &self.counters };
        // SAFETY: each case sizes its buffers for its accesses.
        unsafe { self.backend.prepare(&kernel).unwrap().launch(&arguments) }.unwrap();
    }
}

pub trait SideBySide {
    fn list(self) -> Vec<Primitive>;
}

impl SideBySide for Primitive {
    fn list(self) -> Vec<Primitive> {
        vec![self]
    }
}

impl SideBySide for Vec<Primitive> {
    fn list(self) -> Vec<Primitive> {
        self
    }
}

/// A stage under construction.
pub struct Builder(pub Stage);

impl Builder {
    pub fn over(shape: &[usize]) -> Self {
        let small = shape.iter().product::<usize>() < 1 << 30;
        let index_type = if small { DType::I32 } else { DType::I64 };
        let program = Program { index_type, instructions: vec![], stores: vec![], results: vec![] };
        Self(Stage { program, shape: shape.into(), accesses: vec![] })
    }

    /// Hands the primitive `len` elements of buffer 0, from `offset` on.
    pub fn reading(dtype: DType, offset: usize, len: usize) -> Stage {
        let mut stage = Self::over(&[len]);
        let value = stage.load(0, dtype, offset, &[1]);
        stage.giving(&[value])
    }

    /// Stores the primitive's outputs in consecutive buffers.
    pub fn writing(first_buffer: usize, types: &[DType], len: usize) -> Stage {
        let mut stage = Self::over(&[len]);
        for (k, &dtype) in types.iter().enumerate() {
            let value = stage.emit(dtype, Source::Primitive(k));
            stage.store(first_buffer + k, 0, &[1], value);
        }
        stage.0
    }

    /// Stores the primitive's output with the last `shift` of each row moved to its start, by one
    /// guarded store and one that is displaced as well.
    pub fn rolling(buffer: usize, dtype: DType, [rows, len]: [usize; 2], shift: usize) -> Stage {
        let mut stage = Self::over(&[rows, len]);
        let value = stage.emit(dtype, Source::Primitive(0));
        let [column, end, back] = [(0, 1), (len - shift, 0), (len, 0)].map(|(offset, stride)| {
            let access = stage.access(offset, &[0, stride]);
            stage.emit(stage.0.program.index_type, Source::Index(access))
        });
        let access = stage.access(shift, &[len as isize, 1]);
        let back = stage.apply(Op::Neg, &[back]);
        let (stays, wraps) =
            (stage.apply(Op::Lt, &[column, end]), stage.apply(Op::Le, &[end, column]));
        for (condition, displacement) in [(Some(stays), None), (Some(wraps), Some(back))] {
            stage.0.program.stores.push(Store { buffer, access, value, displacement, condition });
        }
        stage.0
    }

    pub fn emit(&mut self, dtype: DType, source: Source) -> Value {
        self.0.program.instructions.push(Instruction { dtype, source });
        self.0.program.instructions.len() - 1
    }

    pub fn access(&mut self, offset: usize, strides: &[isize]) -> usize {
        self.0.accesses.push(Access { offset: offset as isize, strides: strides.into() });
        self.0.accesses.len() - 1
    }

    pub fn load(&mut self, buffer: usize, dtype: DType, offset: usize, strides: &[isize]) -> Value {
        let access = self.access(offset, strides);
        self.emit(dtype, Source::Load { buffer, access, displacement: None })
    }

    pub fn store(&mut self, buffer: usize, offset: usize, strides: &[isize], value: Value) {
        let access = self.access(offset, strides);
        self.0.program.stores.push(Store {
            buffer,
            access,
            value,
            displacement: None,
            condition: None,
        });
    }

    pub fn apply(&mut self, op: Op, operands: &[Value]) -> Value {
        let on = op.type_of(operands.iter().map(|&value| self.0.program.instructions[value].dtype));
        self.emit(op.row().result.of(on), Source::Apply { op, on, operands: operands.into() })
    }

    pub fn giving(mut self, results: &[Value]) -> Stage {
        self.0.program.results = results.into();
        self.0
    }
}

/// Repeatable whole numbers from -8 to 7, whose sums are exact in any order.
pub fn small_numbers(len: usize, seed: u64) -> impl Iterator<Item = i8> {
    (0..len as u64).map(move |i| {
        let mixed = (i + (seed << 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (((mixed ^ (mixed >> 29)).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 56) as i8) >> 4
    })
}

pub fn floats(len: usize, seed: u64) -> Vec<f32> {
    small_numbers(len, seed).map(f32::from).collect()
}

pub fn doubles(len: usize, seed: u64) -> Vec<f64> {
    small_numbers(len, seed).map(f64::from).collect()
}

pub fn complexes<Real: From<i8>>(len: usize, seed: u64) -> Vec<Complex<Real>> {
    let parts = small_numbers(len, seed).zip(small_numbers(len, seed + 100));
    parts.map(|(re, im)| Complex::new(re.into(), im.into())).collect()
}

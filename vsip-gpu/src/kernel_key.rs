//! The kernel key: everything that a kernel's source text depends on. It is both the generator's
//! only input and the memory cache's key, so the two cannot disagree.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;
use vsip_core::kernel::{
    Access, Body, Kernel, Pass, Phase, Program, Role, Source, Stage, Variable,
};
use vsip_core::primitive::{Reducer, Transform};
use vsip_core::{DType, Strides};

use crate::primitive::{Course, Passes};

/// The structure of a kernel, free of lengths, strides, addresses and scalar values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KernelKey {
    pub skeleton: Skeleton,
    /// The type of `Index`, which may be wider than the programs' own.
    pub index_type: DType,
    /// The struct of the skeleton's geometry, and those of its phases' skeletons.
    pub geometries: SmallVec<[&'static str; 1]>,
    /// The kernel's stages in order, each with the types of the previous step's results.
    pub stages: Vec<(StageForm, SmallVec<[DType; 2]>)>,
    /// The size of the `Parameters` struct.
    pub parameter_bytes: usize,
}

impl KernelKey {
    /// Whether the parameters are too large for a launch, and go through device memory.
    pub fn spills_parameters(&self) -> bool {
        self.parameter_bytes > 4096
    }
}

/// An instance of one of the skeletons.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Skeleton {
    pub header: &'static str,
    /// The function templates to launch, in order.
    pub entries: &'static [&'static str],
    /// The size of a block.
    pub threads: usize,
    /// Without one, a block has only static shared memory and the compiler budgets its registers.
    pub tuning: Option<Tuning>,
    /// The leading template arguments of each entry.
    pub arguments: Vec<TemplateArgument>,
}

impl Skeleton {
    pub fn phases(&self) -> Option<&Phases> {
        self.arguments.iter().find_map(|argument| match argument {
            TemplateArgument::Phases(phases) => Some(phases),
            _ => None,
        })
    }

    /// The blocks that run together, and reach each other's shared memory.
    pub fn cluster(&self) -> usize {
        self.phases().map_or(1, |phases| phases.cluster)
    }

    /// Those that its phases run, and then itself.
    pub fn with_those_of_phases(&self) -> impl Iterator<Item = &Self> {
        let calls = self.phases().into_iter().flat_map(|phases| &phases.calls);
        calls.flat_map(|call| &call.skeleton).chain([self])
    }

    /// The template arguments of its phases, and then its own.
    pub fn all_arguments(&self) -> impl Iterator<Item = &TemplateArgument> {
        let calls = self.phases().into_iter().flat_map(|phases| &phases.calls);
        calls.flat_map(|call| &call.arguments).chain(&self.arguments)
    }

    /// The dynamic shared memory of a block.
    pub fn shared_bytes(&self) -> usize {
        self.tuning.map_or(0, |tuning| tuning.shared_bytes)
    }
}

/// How to build a skeleton whose threads hold much in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tuning {
    /// The dynamic shared memory of a block.
    pub shared_bytes: usize,
    /// The blocks that must fit at once, which bounds their registers.
    pub resident_blocks: usize,
    /// Whether each lane has its own copy of the maths library's routines.
    pub inlines_routines: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TemplateArgument {
    Count(usize),
    Flag(bool),
    Type(DType),
    /// A generated struct with one fold for each reducer.
    Folds(Vec<Reducer>),
    Kind(Transform),
    /// A generated struct with the radices and the twiddles of a transform.
    Passes(Passes),
    Course(Course),
    /// A generated struct that runs the phases of a kernel.
    Phases(Phases),
    /// A generated struct that runs one step of a loop.
    Body(LoopBody),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LoopBody {
    /// It is compared by value, so a step that is traced again is not compiled again.
    pub body: Arc<Body>,
    /// The threads that share a lane.
    pub team: usize,
    /// The steps whose inputs and outputs move together.
    pub batch: usize,
}

impl LoopBody {
    /// The elements from one slot of a variable to the next, or 0 if all steps share it.
    pub fn slot_spacing(&self, variable: &Variable) -> usize {
        match variable.role {
            Role::Input => self.body.pitch,
            Role::Output if self.body.cursor.is_none() => variable.elements.len,
            _ => 0,
        }
    }

    /// The elements that a variable has in a lane's frame.
    pub fn room(&self, variable: &Variable) -> usize {
        variable.elements.len + (self.batch - 1) * self.slot_spacing(variable)
    }

    /// Whether `pass` is a map of which each member of a team computes its whole share before it stores any.
    pub fn holds_results(&self, pass: &Pass) -> bool {
        const MAX_HELD: usize = 4;
        let Phase { steps, epilogue } = &pass.kernel.phases[0];
        self.team > 1 && steps.is_empty() && epilogue.element_count() <= MAX_HELD * self.team
    }

    /// The variable whose room this one uses. A next state takes that of the state, which saves a copy, if
    /// a step has finished reading the one when it stores the other.
    pub fn home(&self, variable: usize) -> usize {
        let Role::Next(state) = self.body.variables[variable].role else { return variable };
        let uses = |pass: &Pass, number: usize| pass.buffers.iter().any(|own| own.0 == number);
        let mut since = self.body.passes.iter().skip_while(|pass| !uses(pass, variable));
        let is_free = since.next().is_some_and(|pass| self.holds_results(pass))
            && !since.any(|pass| uses(pass, state));
        if is_free { state } else { variable }
    }

    /// The bytes of the `wanted` variables in a frame, given their numbers. Each is aligned for vectors.
    pub fn frame_bytes(&self, wanted: impl Fn(usize, &Variable) -> bool) -> usize {
        let numbered = self.body.variables.iter().enumerate();
        let own = numbered.filter(|&(number, it)| {
            !it.role.is_shared() && self.home(number) == number && wanted(number, it)
        });
        own.map(|(_, it)| (self.room(it) * it.elements.dtype.size()).next_multiple_of(16)).sum()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Phases {
    pub calls: Vec<Call>,
    pub locals: Vec<LocalLayout>,
    /// The blocks that share each tile.
    pub cluster: usize,
}

/// The template arguments of `Local`, in `local.cuh`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LocalLayout {
    pub offset: usize,
    pub len: usize,
    pub period: usize,
    pub gap: usize,
}

/// A phase, as a call of a function template in `phases.cuh`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub entry: &'static str,
    /// Where in shared memory its own part starts.
    pub offset: usize,
    /// The tiles or the rows that it takes at once.
    pub slots: usize,
    pub arguments: Vec<TemplateArgument>,
    /// Which of the kernel's stages it runs.
    pub stages: Range<usize>,
    /// What a `batch_phase` runs: the last entry of this.
    pub skeleton: Option<Skeleton>,
}

/// The structure of a stage.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StageForm {
    /// With buffers renumbered by first use, so that the rest of the kernel has no effect on it.
    pub program: Program,
    pub rank: usize,
    /// One for each access.
    pub layouts: Vec<AccessLayout>,
    /// The members of the stage's struct, in order. The buffers come first.
    pub fields: Vec<Field>,
}

/// The pattern of an access in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessLayout {
    /// The same element at every flat index.
    Fixed,
    /// Contiguous.
    Dense,
    /// Contiguous within each row.
    Rows(StrideSet),
    /// Any other strides.
    Strided(StrideSet),
}

/// Strides that equal accesses share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StrideSet {
    pub number: usize,
    /// Bit `k` is set if the axis with `k` after it has a stride of 0. The compiler then sees what
    /// does not change along a line.
    pub zeros: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Buffer {
        number: usize,
        dtype: DType,
        written: bool,
    },
    /// It takes no room in the struct.
    Local {
        number: usize,
        dtype: DType,
        layout: LocalLayout,
    },
    Scalar {
        slot: usize,
        dtype: DType,
    },
    Shape,
    Strides(usize),
    Offset {
        access: usize,
    },
}

/// The actual arguments and strides that the numbers in a [`StageForm`] refer to in one kernel.
#[derive(Default)]
pub struct Bindings<'a> {
    pub buffers: Vec<usize>,
    pub strides: Vec<&'a Strides>,
}

impl StageForm {
    pub fn is_local(&self, buffer: usize) -> bool {
        matches!(self.fields[buffer], Field::Local { .. })
    }

    /// Splits `stage` into its structure and the rest.
    pub fn of<'a>(stage: &'a Stage, kernel: &Kernel, skeleton: &Skeleton) -> (Self, Bindings<'a>) {
        let (mut program, mut bindings) = (stage.program.clone(), Bindings::default());
        let mut scalars = Vec::new();
        for instruction in &mut program.instructions {
            match &mut instruction.source {
                Source::Load { buffer, .. } => *buffer = intern(&mut bindings.buffers, *buffer),
                &mut Source::Scalar(slot) => {
                    intern(&mut scalars, Field::Scalar { slot, dtype: instruction.dtype });
                }
                _ => {}
            }
        }
        let read_count = bindings.buffers.len();
        for instruction in &mut program.instructions {
            if let Source::Check { report, .. } = &mut instruction.source {
                *report = intern(&mut bindings.buffers, *report);
            }
        }
        for store in &mut program.stores {
            store.buffer = intern(&mut bindings.buffers, store.buffer);
        }

        let layout_of = |access: &'a Access| {
            let zeros =
                access.strides.iter().fold(0, |bits, &stride| bits << 1 | u64::from(stride == 0));
            let mut set =
                || StrideSet { number: intern(&mut bindings.strides, &access.strides), zeros };
            if access.strides.iter().all(|&stride| stride == 0) {
                AccessLayout::Fixed
            } else if is_dense(&stage.shape, &access.strides) {
                AccessLayout::Dense
            } else if access.strides.last() == Some(&1) {
                AccessLayout::Rows(set())
            } else {
                AccessLayout::Strided(set())
            }
        };
        let layouts: Vec<AccessLayout> = stage.accesses.iter().map(layout_of).collect();

        let buffers = bindings.buffers.iter().enumerate().map(|(number, &buffer)| {
            match kernel.local(buffer).zip(kernel.tiling.as_ref()) {
                Some((local, tiling)) => {
                    // A skeleton with no phases runs no stage that has locals.
                    let layout = skeleton.phases().map(|phases| phases.locals[local]);
                    let dtype = tiling.locals[local].dtype;
                    Field::Local { number, dtype, layout: layout.unwrap_or_default() }
                }
                None => Field::Buffer {
                    number,
                    dtype: kernel.buffers[buffer],
                    written: number >= read_count,
                },
            }
        });
        let fields = buffers
            .chain(scalars)
            .chain((!bindings.strides.is_empty()).then_some(Field::Shape))
            .chain((0..bindings.strides.len()).map(Field::Strides))
            .chain((0..layouts.len()).map(|access| Field::Offset { access }))
            .collect();
        (Self { program, rank: stage.shape.len(), layouts, fields }, bindings)
    }
}

/// The index of `item` in `list`. A new item is appended.
fn intern<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

fn is_dense(shape: &[usize], strides: &[isize]) -> bool {
    let mut dense_stride = 1;
    shape.iter().zip(strides).rev().all(|(&len, &stride)| {
        let matches = len == 1 || usize::try_from(stride) == Ok(dense_stride);
        dense_stride *= len;
        matches
    })
}

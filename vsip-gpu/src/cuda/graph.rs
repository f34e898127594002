//! Repeats a sequence of launches as CUDA graphs.
//!
//! While a sequence runs, its thread's launches are collected instead of being issued. Anything else that
//! uses the stream, such as a library, first flushes them. So a sequence is one graph for each stretch of
//! our own kernels, which is most often the whole of it. The stream is never captured, and other threads go
//! on using it.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::ptr;
use std::sync::Arc;

use cudarc::driver::result::{self, DriverError};
use cudarc::driver::sys::{
    self, CUDA_KERNEL_NODE_PARAMS, CUfunction, CUgraph, CUgraphExec, CUgraphNode, CUstream,
};
use vsip_core::Result;
use vsip_core::backend::Sequence;
use vsip_core::memory::Buffer;

use super::stream::{Handle, Stream};
use crate::engine::{Engine, Grid};

/// The graphs kept for one stretch. State alternates between buffers, and a graph for each turn saves
/// updating its nodes.
const MOST_VARIANTS: usize = 4;

thread_local! {
    /// The stream whose launches this thread is collecting, or null. Every launch asks.
    static COLLECTING: Cell<*const Stream> = const { Cell::new(ptr::null()) };
    static COLLECTOR: RefCell<Collector> = RefCell::default();
}

pub struct Graphs {
    collector: Collector,
    /// Last, since it keeps the context alive.
    engine: Arc<Engine<Stream>>,
}

#[derive(Default)]
struct Collector {
    pending: Launches,
    /// Scratch memory of the pending launches, which must not go to another thread before they are issued.
    scratch: Vec<Buffer>,
    /// The variants of each stretch.
    stretches: Vec<Vec<Graph>>,
    flushed: usize,
}

#[derive(Clone, Default)]
struct Launches {
    kernels: Vec<Kernel>,
    parameters: Vec<u8>,
}

#[derive(Clone, PartialEq)]
struct Kernel {
    function: Handle<CUfunction>,
    grid: Grid,
    parameter: Range<usize>,
}

struct Graph {
    /// What the executable would launch now.
    launches: Launches,
    nodes: Vec<Handle<CUgraphNode>>,
    /// Null until they have been made. The template owns the nodes by which the executable is updated.
    template: Handle<CUgraph>,
    executable: Handle<CUgraphExec>,
}

impl Graphs {
    pub fn new(engine: Arc<Engine<Stream>>) -> Self {
        Self { collector: Collector::default(), engine }
    }
}

impl Sequence for Graphs {
    fn run(&mut self, launches: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        /// Takes the collector back from the thread, whatever has happened.
        struct Loan<'a>(&'a mut Collector);
        impl Drop for Loan<'_> {
            fn drop(&mut self) {
                COLLECTING.set(ptr::null());
                *self.0 = COLLECTOR.take();
                self.0.clear();
                self.0.flushed = 0;
            }
        }
        let stream = &self.engine.target;
        COLLECTOR.set(std::mem::take(&mut self.collector));
        COLLECTING.set(stream);
        let _loan = Loan(&mut self.collector);
        launches()?;
        stream.with_raw("launching a graph", |_| Ok(()))
    }
}

/// Whether this thread's launches on `stream` are to be [`collect`]ed.
#[inline]
pub fn is_collecting(stream: &Stream) -> bool {
    ptr::eq(COLLECTING.get(), stream)
}

/// Whether this thread is running a sequence, on any stream.
pub fn is_in_sequence() -> bool {
    !COLLECTING.get().is_null()
}

pub fn collect(function: Handle<CUfunction>, grid: Grid, parameter: &[u8]) {
    COLLECTOR.with_borrow_mut(|Collector { pending, .. }| {
        let start = pending.parameters.len();
        pending.parameters.extend_from_slice(parameter);
        pending.kernels.push(Kernel { function, grid, parameter: start..start + parameter.len() });
    });
}

pub fn keep_until_flushed(scratch: Buffer) {
    COLLECTOR.with_borrow_mut(|collector| collector.scratch.push(scratch));
}

/// Issues what has been collected.
///
/// # Safety
/// `stream` is the one being collected for, and its context is current.
pub unsafe fn flush(stream: CUstream) -> Result<(), DriverError> {
    COLLECTOR.with_borrow_mut(|collector| {
        // SAFETY: the caller vouches for the stream, and each launch was vouched for when it was collected.
        let outcome = unsafe { collector.launch(stream) };
        collector.clear();
        outcome
    })
}

impl Collector {
    fn clear(&mut self) {
        self.pending.kernels.clear();
        self.pending.parameters.clear();
        self.scratch.clear();
    }

    unsafe fn launch(&mut self, stream: CUstream) -> Result<(), DriverError> {
        let pending = &self.pending;
        if pending.kernels.is_empty() {
            return Ok(());
        }
        self.flushed += 1;
        self.stretches.resize_with(self.flushed.max(self.stretches.len()), Vec::new);
        let variants = &mut self.stretches[self.flushed - 1];
        variants.retain(|graph| graph.launches.kernels == pending.kernels);
        let changes = |graph: &Graph| pending.differences(&graph.launches).count();
        let nearest = variants.iter().map(changes).enumerate().min_by_key(|&(_, changes)| changes);
        let chosen = match nearest {
            Some((nearest, changes)) if changes == 0 || variants.len() == MOST_VARIANTS => nearest,
            _ => {
                variants.push(Graph::new(pending)?);
                variants.len() - 1
            }
        };
        // SAFETY: the caller vouches for the stream and for the launches.
        unsafe { variants[chosen].launch(pending, stream) }
    }
}

impl Launches {
    /// The kernels whose parameters differ in `other`, which has the same kernels.
    fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> {
        let differs = |range: &Range<usize>| {
            self.parameters[range.clone()] != other.parameters[range.clone()]
        };
        (0..self.kernels.len()).filter(move |&number| differs(&self.kernels[number].parameter))
    }

    /// Shows `use_node` a kernel as the driver describes one. The driver copies the parameter.
    fn describe<R>(
        &self,
        number: usize,
        use_node: impl FnOnce(&CUDA_KERNEL_NODE_PARAMS) -> R,
    ) -> R {
        let Kernel { function, grid, parameter } = &self.kernels[number];
        let mut parameters = [self.parameters[parameter.clone()].as_ptr().cast_mut().cast()];
        use_node(&CUDA_KERNEL_NODE_PARAMS {
            func: function.0,
            gridDimX: grid.blocks,
            gridDimY: 1,
            gridDimZ: 1,
            blockDimX: grid.threads,
            blockDimY: 1,
            blockDimZ: 1,
            sharedMemBytes: grid.shared_bytes,
            kernelParams: parameters.as_mut_ptr(),
            extra: ptr::null_mut(),
            kern: ptr::null_mut(),
            ctx: ptr::null_mut(),
        })
    }
}

impl Graph {
    /// A chain in which each kernel waits for the one before.
    fn new(launches: &Launches) -> Result<Self, DriverError> {
        let (template, executable) = (Handle(ptr::null_mut()), Handle(ptr::null_mut()));
        let mut graph =
            Self { launches: launches.clone(), nodes: Vec::new(), template, executable };
        // SAFETY: each pointer is to what its call reads or writes, and nothing runs yet.
        unsafe {
            sys::cuGraphCreate(&raw mut graph.template.0, 0).result()?;
            for number in 0..launches.kernels.len() {
                let (before, mut node) = (graph.nodes.last().map(|node| node.0), ptr::null_mut());
                let before = before.as_slice();
                launches.describe(number, |kernel| {
                    sys::cuGraphAddKernelNode_v2(
                        &raw mut node,
                        graph.template.0,
                        before.as_ptr(),
                        before.len(),
                        kernel,
                    )
                    .result()
                })?;
                graph.nodes.push(Handle(node));
            }
            sys::cuGraphInstantiateWithFlags(&raw mut graph.executable.0, graph.template.0, 0)
                .result()?;
        }
        Ok(graph)
    }

    unsafe fn launch(&mut self, launches: &Launches, stream: CUstream) -> Result<(), DriverError> {
        for (number, Kernel { parameter, .. }) in launches.kernels.iter().enumerate() {
            let (held, wanted) = (
                &mut self.launches.parameters[parameter.clone()],
                &launches.parameters[parameter.clone()],
            );
            if held != wanted {
                // SAFETY: the node is of this graph, and an update leaves earlier launches as they were.
                launches.describe(number, |kernel| unsafe {
                    sys::cuGraphExecKernelNodeSetParams_v2(
                        self.executable.0,
                        self.nodes[number].0,
                        kernel,
                    )
                    .result()
                })?;
                held.copy_from_slice(wanted);
            }
        }
        // SAFETY: the graph now holds exactly the launches that the caller vouches for.
        unsafe { result::graph::launch(self.executable.0, stream) }
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        // SAFETY: the handles are ours, and the driver keeps a graph that is running until it has finished.
        unsafe {
            if !self.executable.0.is_null() {
                let _ = result::graph::exec_destroy(self.executable.0);
            }
            if !self.template.0.is_null() {
                let _ = result::graph::destroy(self.template.0);
            }
        }
    }
}

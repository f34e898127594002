//! A list of launches, the CUDA graph that repeats it with other grids and parameters, and the cache of those.

use std::ops::Range;
use std::ptr;

use cudarc::driver::result::{self, DriverError};
use cudarc::driver::sys::{
    self, CUDA_KERNEL_NODE_PARAMS, CUfunction, CUgraph, CUgraphExec, CUgraphNode, CUstream,
};

use super::stream::Handle;
use crate::engine::Grid;

/// An allowance for what the driver keeps for a node, which it does not tell.
const NODE_BYTES: usize = 4096;
/// The most lists of kernels that are remembered.
const MAX_SEQUENCES: usize = 16;
/// The graphs kept for one sequence. A filter's state alternates between buffers, and a graph for
/// each of them saves updating nodes.
const MAX_VARIANTS: usize = 4;

#[derive(Clone, Default)]
pub struct Launches {
    kernels: Vec<Kernel>,
    parameters: Vec<u8>,
}

#[derive(Clone)]
struct Kernel {
    function: Handle<CUfunction>,
    grid: Grid,
    parameter: Range<usize>,
}

pub struct Graph {
    /// What the executable would launch now.
    launches: Launches,
    nodes: Vec<Handle<CUgraphNode>>,
    /// Null until they have been made. The template owns the nodes by which the executable is
    /// updated.
    template: Handle<CUgraph>,
    executable: Handle<CUgraphExec>,
}

/// The most recently used sequence is last.
#[derive(Default)]
pub struct GraphCache(Vec<Sequence>);

/// A list of kernels that has been issued before.
struct Sequence {
    first: Launches,
    variants: Vec<Graph>,
}

/// Queues one kernel.
///
/// # Safety
/// The stream's context is current, and `parameter` makes the function stay in bounds on this grid.
#[inline]
pub unsafe fn launch(
    function: Handle<CUfunction>,
    grid: Grid,
    parameter: &[u8],
    stream: CUstream,
) -> Result<(), DriverError> {
    let (blocks, threads) = ((grid.blocks, 1, 1), (grid.threads, 1, 1));
    let mut parameters = [parameter.as_ptr().cast_mut().cast()];
    // SAFETY: the caller vouches for the kernel, and the driver only reads the parameter.
    unsafe {
        result::launch_kernel(
            function.0,
            blocks,
            threads,
            grid.shared_bytes,
            stream,
            &mut parameters,
        )
    }
}

impl Launches {
    pub fn push(&mut self, function: Handle<CUfunction>, grid: Grid, parameter: &[u8]) {
        let start = self.parameters.len();
        self.parameters.extend_from_slice(parameter);
        self.kernels.push(Kernel { function, grid, parameter: start..start + parameter.len() });
    }

    pub fn len(&self) -> usize {
        self.kernels.len()
    }

    pub fn clear(&mut self) {
        self.kernels.clear();
        self.parameters.clear();
    }

    pub fn starts_with(&self, function: Handle<CUfunction>) -> bool {
        self.kernels.first().is_some_and(|kernel| kernel.function == function)
    }

    /// Whether only their grids and parameters differ.
    fn has_kernels_of(&self, other: &Self) -> bool {
        let same = |(own, other): (&Kernel, &Kernel)| {
            own.function == other.function && own.parameter == other.parameter
        };
        self.len() == other.len() && self.kernels.iter().zip(&other.kernels).all(same)
    }

    /// Whether a launch differs from that of `other`, which has its kernels.
    fn differs_at(&self, number: usize, other: &Self) -> bool {
        let Kernel { grid, parameter, .. } = &self.kernels[number];
        *grid != other.kernels[number].grid
            || self.parameters[parameter.clone()] != other.parameters[parameter.clone()]
    }

    /// # Safety
    /// As for [`launch`], for each of them.
    pub unsafe fn launch_each(&self, stream: CUstream) -> Result<(), DriverError> {
        self.kernels.iter().try_for_each(|Kernel { function, grid, parameter }| {
            // SAFETY: the caller's promise is the same.
            unsafe { launch(*function, *grid, &self.parameters[parameter.clone()], stream) }
        })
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

    fn bytes(&self) -> usize {
        self.nodes.len() * NODE_BYTES + self.launches.parameters.len()
    }

    /// How many nodes it would update to run `launches`, which have its kernels.
    fn changes_for(&self, launches: &Launches) -> usize {
        (0..launches.len()).filter(|&number| self.launches.differs_at(number, launches)).count()
    }

    /// # Safety
    /// `launches` have its kernels, and are as [`launch`] requires.
    pub unsafe fn launch(
        &mut self,
        launches: &Launches,
        stream: CUstream,
    ) -> Result<(), DriverError> {
        for (number, Kernel { grid, parameter, .. }) in launches.kernels.iter().enumerate() {
            if self.launches.differs_at(number, launches) {
                // SAFETY: the node is of this graph, and an update leaves earlier launches as they
                // were.
                launches.describe(number, |kernel| unsafe {
                    sys::cuGraphExecKernelNodeSetParams_v2(
                        self.executable.0,
                        self.nodes[number].0,
                        kernel,
                    )
                    .result()
                })?;
                self.launches.kernels[number].grid = *grid;
                self.launches.parameters[parameter.clone()]
                    .copy_from_slice(&launches.parameters[parameter.clone()]);
            }
        }
        // SAFETY: the graph now holds exactly the launches that the caller vouches for.
        unsafe { result::graph::launch(self.executable.0, stream) }
    }
}

impl GraphCache {
    /// About what the graphs take.
    pub fn bytes(&self) -> usize {
        self.0.iter().flat_map(|sequence| &sequence.variants).map(Graph::bytes).sum()
    }

    /// The graph that needs the fewest updates to run `launches`. There is none the first time that a
    /// sequence is seen, since building a graph takes far longer than launching its kernels. There is
    /// also none for one kernel, or if the driver cannot build it.
    pub fn graph_for(&mut self, launches: &Launches) -> Option<&mut Graph> {
        let Self(sequences) = self;
        if launches.len() < 2 {
            return None;
        }
        let Some(known) = sequences.iter().position(|known| known.first.has_kernels_of(launches))
        else {
            sequences.drain(..sequences.len().saturating_sub(MAX_SEQUENCES - 1));
            sequences.push(Sequence { first: launches.clone(), variants: Vec::new() });
            return None;
        };
        sequences[known..].rotate_left(1);
        let variants = &mut sequences.last_mut()?.variants;
        let changes = variants.iter().map(|graph| graph.changes_for(launches));
        match changes.enumerate().min_by_key(|&(_, changes)| changes) {
            Some((nearest, changes)) if changes == 0 || variants.len() == MAX_VARIANTS => {
                variants.get_mut(nearest)
            }
            _ => {
                variants.push(Graph::new(launches).ok()?);
                variants.last_mut()
            }
        }
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        // SAFETY: the handles are ours, and the driver keeps a graph that is running until it has
        // finished.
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

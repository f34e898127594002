//! Our own linear algebra kernels, which pack matrices for the libraries and provide the routines
//! that they lack.

use vsip_core::backend::Address;
use vsip_core::linalg::{MAX_RUNS, Matrices};
use vsip_core::{DType, Result};

use super::call::{Call, DeviceMatrices};
use crate::engine::{Grid, Target};

const ENTRY: &str = "vsip_linalg";
const THREADS: usize = 256;
/// Enough to fill any GPU. Each thread then takes several items.
const MAX_BLOCKS: usize = 1 << 16;

/// Of `jacobi.cuh`.
const TEAM: usize = 8;
const WARP: usize = 32;

/// A struct of a header, with a `run` method.
#[derive(Clone, Copy, Debug)]
pub enum Kernel {
    Pack,
    Deflate,
    Point,
    Reorder,
    Rescale,
    Reflect,
    Schur,
    Probe,
    Border,
    HalveGaps,
    Condition { order: usize },
    Householder { rows: usize, columns: usize },
    Jacobi { order: usize, is_hermitian: bool, has_vectors: bool },
}

impl Kernel {
    fn source(self, dtype: DType) -> String {
        let (header, name) = match self {
            Self::Householder { .. } => ("householder", format!("Householder<{dtype}>")),
            Self::Jacobi { order, is_hermitian, has_vectors } => {
                let order = order.next_multiple_of(TEAM);
                ("jacobi", format!("Jacobi<{dtype}, {order}, {is_hermitian}, {has_vectors}>"))
            }
            Self::Condition { .. } => ("condition", format!("Condition<{dtype}>")),
            Self::Probe => ("condition", format!("Probe<{dtype}>")),
            Self::Schur => ("toeplitz", format!("Schur<{dtype}>")),
            Self::Border | Self::HalveGaps => ("bordering", format!("{self:?}<{dtype}>")),
            _ => ("warp_solves", format!("{self:?}<{dtype}>")),
        };
        let threads = self.threads();
        format!(
            r#"constexpr int THREADS = {threads};
#include "{header}.cuh"

struct Given {{
    {name} kernel;
    i64 items;
}};

extern "C" __global__ void __launch_bounds__(THREADS) {ENTRY}(const __grid_constant__ Given given) {{
    given.kernel.run(given.items);
}}
"#
        )
    }

    fn threads(self) -> usize {
        match self {
            Self::Householder { columns, .. } => {
                (WARP * columns.div_ceil(8).next_power_of_two()).min(THREADS)
            }
            Self::Jacobi { order, .. } => order.next_multiple_of(TEAM) / 2 * TEAM,
            Self::Condition { order } if order <= WARP => WARP,
            _ => THREADS,
        }
    }

    fn threads_per_item(self) -> usize {
        match self {
            Self::Pack
            | Self::Deflate
            | Self::Point
            | Self::Reorder
            | Self::Probe
            | Self::Border
            | Self::HalveGaps => 1,
            Self::Rescale | Self::Reflect | Self::Schur => WARP,
            Self::Condition { .. } | Self::Householder { .. } | Self::Jacobi { .. } => {
                self.threads()
            }
        }
    }

    fn shared_bytes(self, dtype: DType) -> usize {
        let elements = match self {
            Self::Householder { rows, columns } => (rows | 1) * columns,
            Self::Jacobi { order, is_hermitian, has_vectors } => {
                let order = order.next_multiple_of(TEAM);
                (1 + usize::from(is_hermitian || has_vectors)) * order * (order | TEAM)
            }
            _ => 0,
        };
        elements * dtype.size()
    }
}

impl Call<'_> {
    /// The shared memory that a launch may ask for, besides the little that a kernel declares.
    fn max_shared_bytes(&self) -> usize {
        self.libraries.engine.limits.shared_bytes - (2 << 10)
    }

    /// Whether a block of this GPU has room for `kernel`.
    pub fn fits(&self, kernel: Kernel) -> bool {
        kernel.shared_bytes(self.dtype) <= self.max_shared_bytes()
    }

    /// # Safety
    /// `matrices` and then `words` are the kernel's fields, and have room for this many `items`.
    pub unsafe fn launch(
        &self,
        kernel: Kernel,
        matrices: &[&DeviceMatrices],
        words: &[usize],
        items: usize,
    ) -> Result<()> {
        let mut fields = Vec::new();
        for DeviceMatrices { address, matrices, .. } in matrices {
            let Matrices { shape: [rows, columns], strides: [down, across], is_conjugated, runs } =
                matrices;
            let flag = usize::from(*is_conjugated);
            fields.extend([
                *address,
                *rows,
                *columns,
                *down as usize,
                *across as usize,
                flag,
                runs.len(),
            ]);
            let runs = runs.iter().rev().copied().chain(std::iter::repeat((1, 0))).take(MAX_RUNS);
            fields.extend(runs.flat_map(|(len, stride)| [len, stride as usize]));
        }
        let fields = fields.iter().chain(words).chain([&items]);
        let parameter: Vec<u8> = fields.flat_map(|word| word.to_le_bytes()).collect();
        let (threads, shared_bytes) = (kernel.threads(), kernel.shared_bytes(self.dtype));
        let blocks = items.div_ceil(threads / kernel.threads_per_item()).min(MAX_BLOCKS) as u32;
        let grid = Grid { blocks, threads: threads as u32, shared_bytes: shared_bytes as u32 };
        let (engine, source) = (&self.libraries.engine, kernel.source(self.dtype));
        // One source serves matrices of several sizes.
        let most = if shared_bytes > 0 { self.max_shared_bytes() } else { 0 };
        let functions =
            engine.build_source(&source, &[ENTRY.into()], most, self.arguments.counters)?;
        // SAFETY: the caller vouches for the fields.
        unsafe { engine.target.launch(&functions[0], grid, &parameter) }
    }

    /// Copies each matrix of the batch to dense columns at `target`.
    ///
    /// # Safety
    /// They fit there.
    pub unsafe fn pack_into(
        &self,
        source: &DeviceMatrices,
        target: Address,
    ) -> Result<DeviceMatrices> {
        let shape = source.matrices.shape;
        // SAFETY: the caller vouches for the target.
        unsafe {
            self.launch(Kernel::Pack, &[source], &[target], self.count * shape[0] * shape[1])
        }?;
        Ok(self.dense(target, self.dtype, shape))
    }

    /// Copies each matrix of the batch to dense columns in scratch memory.
    pub fn pack(&self, source: &DeviceMatrices) -> Result<DeviceMatrices> {
        let [rows, columns] = source.matrices.shape;
        let target = self.scratch(self.count.saturating_mul(rows * columns), self.dtype)?;
        // SAFETY: the target was sized for them.
        unsafe { self.pack_into(source, target) }
    }

    /// Like [`pack`](Self::pack), for matrices that are only read: one that is repeated is copied
    /// once.
    pub fn pack_distinct(&self, source: &DeviceMatrices) -> Result<DeviceMatrices> {
        let (mut distinct, shape) = (source.clone(), source.matrices.shape);
        distinct.matrices.runs.retain(|run| run.1 != 0);
        let (mut runs, mut elements) = (source.matrices.runs.clone(), shape[0] * shape[1]);
        for (len, stride) in runs.iter_mut().rev().filter(|run| run.1 != 0) {
            (*stride, elements) = (elements as isize, elements * *len);
        }
        let mut packed = self.dense(self.scratch(elements, self.dtype)?, self.dtype, shape);
        packed.matrices.runs = runs;
        // SAFETY: the target was sized for the distinct matrices.
        unsafe { self.launch(Kernel::Pack, &[&distinct], &[packed.address], elements) }?;
        Ok(packed)
    }

    /// Lists the address of each matrix of the batch in scratch memory.
    pub fn pointers(&self, source: &DeviceMatrices) -> Result<DeviceMatrices> {
        let list = self.scratch(self.count, DType::U64)?;
        // SAFETY: the list was sized for the batch.
        unsafe { self.launch(Kernel::Point, &[source], &[list], self.count) }?;
        Ok(self.dense(list, DType::U64, [1, 1]))
    }
}

#[cfg(test)]
mod tests {
    use super::super::typed::LETTERS;
    use super::*;
    use crate::cuda::nvrtc::Compiler;

    #[test]
    #[ignore = "needs NVRTC"]
    fn every_kernel_compiles() -> Result<()> {
        use Kernel::*;
        let compiler = Compiler::find(75, None)?;
        compiler.compile(&Pack.source(DType::F16))?;
        for (dtype, _) in LETTERS {
            let jacobi = |is_hermitian| Jacobi { order: 12, is_hermitian, has_vectors: true };
            let in_blocks = [
                Condition { order: 9 },
                Householder { rows: 9, columns: 9 },
                jacobi(false),
                jacobi(true),
            ];
            for kernel in
                [Pack, Deflate, Point, Reorder, Rescale, Reflect, Schur, Probe, Border, HalveGaps]
                    .into_iter()
                    .chain(in_blocks)
            {
                compiler.compile(&kernel.source(dtype))?;
            }
        }
        Ok(())
    }
}

//! Finds where a batch of matrices lies in a stored array, so that views need no copy.

use smallvec::SmallVec;

use crate::Result;
use crate::graph::{Kind, Node};
use crate::layout::Layout;
use crate::op::Op;
use crate::operations::RoutineInput;

/// The most axes that a batch may have after merging.
pub const MAX_RUNS: usize = 4;

/// The layout of a batch of matrices, in elements from the start of the first. Any stride may be
/// zero or negative.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Matrices {
    /// The rows and the columns of each.
    pub shape: [usize; 2],
    /// The steps to the next row and to the next column.
    pub strides: [isize; 2],
    /// Whether the stored elements are to be conjugated when read.
    pub is_conjugated: bool,
    /// The lengths and strides of the batch's axes, outermost first, joined where they can be.
    pub runs: SmallVec<[(usize, isize); MAX_RUNS]>,
}

impl Matrices {
    /// The offset of the matrix at the flat index `batch_index`.
    #[inline]
    pub fn start(&self, mut batch_index: usize) -> isize {
        let mut start = 0;
        for &(len, stride) in self.runs.iter().rev() {
            start += (batch_index % len) as isize * stride;
            batch_index /= len;
        }
        start
    }

    /// The same elements, with rows and columns exchanged.
    pub fn transposed(&self) -> Self {
        let ([rows, columns], [down, across]) = (self.shape, self.strides);
        Self { shape: [columns, rows], strides: [across, down], ..self.clone() }
    }

    /// Describes the matrices in the last two axes of `node`, broadcast to `batch`. Also returns
    /// the node and the offset at which they are stored.
    pub(super) fn of(node: &Node, batch: &[usize]) -> Result<(Self, RoutineInput)> {
        let (mut base, mut layout, mut is_conjugated) = node.beneath_views();
        if base.is_pending() && base.len() > node.len() {
            // Storing the view computes only what is read.
            (base, layout, is_conjugated) = (node.clone(), Layout::dense(node.shape()), false);
        }
        let shape = *node.shape().last_chunk().expect("it has matrices");
        let whole = [batch, &shape].concat();
        let mut layout = layout.broadcast(&whole)?;
        let (strides, offset) = (*layout.strides.last_chunk().expect("likewise"), layout.offset);
        layout.shape.truncate(batch.len());
        let runs = layout.runs();
        if runs.len() > MAX_RUNS {
            let runs = [(batch.iter().product(), (shape[0] * shape[1]) as isize)];
            let strides = [1, shape[0] as isize];
            let dense = Self { shape, strides, is_conjugated: false, runs: runs[..].into() };
            let columns = node.view(|layout| layout.broadcast(&whole))?.transposes()?;
            return Ok((dense, columns.dense_input()));
        }
        Ok((Self { shape, strides, is_conjugated, runs }, (base, offset as usize)))
    }
}

impl Node {
    /// The array beneath this node's views, this node's layout within it, and whether it is
    /// conjugated.
    fn beneath_views(&self) -> (Self, Layout, bool) {
        let ((mut base, mut layout), mut is_conjugated) = (self.as_view(), false);
        while let Kind::Apply(Op::Conj) = base.kind()
            && let Some(source) = base.operands().pop()
        {
            is_conjugated ^= source.dtype().is_complex();
            if layout == Layout::dense(source.shape()) {
                (base, layout) = source.as_view();
            } else {
                let first;
                (base, first) = source.dense_input();
                layout.offset += first as isize;
            }
        }
        (base, layout, is_conjugated)
    }

    /// The main diagonal of each matrix in the last two axes. The node must have at least two.
    pub fn diagonals(&self) -> Result<Self> {
        self.view(|mut layout| {
            let rows = layout.shape.len() - 2;
            let (columns, across) =
                (layout.shape.remove(rows + 1), layout.strides.remove(rows + 1));
            layout.shape[rows] = layout.shape[rows].min(columns);
            layout.strides[rows] += across;
            Ok(layout)
        })
    }

    /// The transpose of each matrix in the last two axes. The node must have at least two.
    pub fn transposes(&self) -> Result<Self> {
        self.view(|mut layout| {
            let rows = layout.shape.len() - 2;
            layout.shape.swap(rows, rows + 1);
            layout.strides.swap(rows, rows + 1);
            Ok(layout)
        })
    }
}

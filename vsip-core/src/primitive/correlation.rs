//! Two-dimensional correlation.

use std::fmt;

use smallvec::smallvec;

use super::{Declaration, Declare, Elements, Numbers, Operand, Tile};
use crate::DType;
use crate::layout::Edge;

/// `y[b, i, j] = sum over p, q of taps[p, q] * x[b, i + p - rows.before, j + q - columns.before]`, where
/// `x` is the fused operand over `[batch, rows.len, columns.len]`, extended by each axis's edge, and `y`
/// is the result over `[batch, rows.outputs, columns.outputs]`.
///
/// The order of summation depends only on the taps' shape and the types. A sample reaches only the
/// outputs in that sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Correlation {
    /// The number of independent images.
    pub batch: usize,
    /// The slower axis.
    pub rows: CorrelationAxis,
    /// The faster axis.
    pub columns: CorrelationAxis,
    /// The type of the input: `f32`, `f64`, `c32` or `c64`.
    pub sample_type: DType,
    /// The type of the taps: real or complex, of the samples' precision.
    pub tap_type: DType,
    /// The buffer of the taps, dense.
    pub taps: usize,
}

impl Correlation {
    /// The type of the outputs: complex if the samples or the taps are.
    pub fn output_type(&self) -> DType {
        if self.tap_type.is_complex() { self.tap_type } else { self.sample_type }
    }
}

/// The geometry of a correlation along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CorrelationAxis {
    /// The number of samples.
    pub len: usize,
    /// The number of taps, which may exceed `len`.
    pub taps: usize,
    /// How far before the first sample the taps start, below `taps`.
    pub before: usize,
    /// The number of outputs.
    pub outputs: usize,
    /// What lies beyond the ends. A constant edge is 0.
    pub edge: Edge,
}

impl Declare for Correlation {
    fn declare(&self) -> Declaration {
        let Self { batch, rows, columns, .. } = *self;
        let taps = rows.taps * columns.taps;
        Declaration {
            operands: smallvec![
                Operand::fused(self.sample_type, batch * rows.len * columns.len),
                Operand::whole(self.taps, self.tap_type, taps)
            ],
            result: Elements::new(self.output_type(), batch * rows.outputs * columns.outputs),
            states: smallvec![],
            reports: Vec::new(),
            tile: Tile::Batch(batch),
            cost: taps,
            gives_estimates: false,
        }
    }

    fn renumber(&mut self, Numbers { buffer: number, .. }: Numbers<'_>) {
        self.taps = number(self.taps);
    }
}

impl fmt::Display for Correlation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { batch, rows, columns, tap_type, .. } = self;
        write!(
            f,
            "correlate [{batch}, {}, {}] with {} x {} {tap_type} taps",
            rows.len, columns.len, rows.taps, columns.taps
        )
    }
}

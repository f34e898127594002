//! Keeps the filter off bold straight edges that lie on the codec's grid, as of a letterbox bar or a caption's box.
//!
//! No block of the codec has such an edge in it, so it was coded exactly, and smoothing it can only do harm.

use vsip::Result;
use vsip::prelude::*;

use super::cosine::SIDE;

/// The samples on each side of such an edge that stay as they were. The filter blurs it no further.
const MARGIN: usize = 2;

/// Whether each row, and each column, from the eighth on, starts with a bold straight edge of the luma.
pub struct Borders(pub [Vector<bool>; 2]);

impl Borders {
    /// Whether each sample of a plane lies beside one on its `grid`. A sample spans `steps` of the luma's.
    pub fn beside(
        &self,
        shape: (usize, usize),
        steps: (usize, usize),
        grid: (usize, usize),
    ) -> Result<Matrix<bool>> {
        let along = |edges: &Vector<bool>, len: usize, step: usize, first: usize| {
            let side = SIDE as i32;
            let places = edges.device().scope(|| Vector::ramp(0_i32, 1, len)) + MARGIN as i32;
            let phases = (&places + (SIDE - first) as i32) % side;
            let lines = (places - &phases) * step as i32 - side;
            phases.lt(2 * MARGIN as i32) & edges.gather_with(Axis(0), &lines, Pad::Constant(false))
        };
        let rows = along(&self.0[0], shape.0, steps.0, grid.0);
        let columns = along(&self.0[1], shape.1, steps.1, grid.1);
        vsip::eval(&[&rows, &columns])?;
        Ok(rows.insert_axis(Axis(1)) | columns)
    }
}

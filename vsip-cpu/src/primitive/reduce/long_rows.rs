//! Folds several long rows in each pass over their states. Each column keeps its order.

use vsip_core::backend::Arguments;

use super::states::{ROWS_TOGETHER, Rows};
use super::{Band, LONG_ROW, Reduction};
use crate::access::Strip;
use crate::program::{Frame, PrimitiveOutputs};
use crate::scratch::Scratch;

/// States of this many bytes do not stay in the L1 cache beside the rows.
const UNCACHED_STATES: usize = 32 << 10;

impl Reduction {
    /// Folds a leaf of the tree.
    ///
    /// # Safety
    /// As for [`fold_tree`](Self::fold_tree).
    pub(super) unsafe fn fold_leaf(
        &self,
        arguments: &Arguments<'_>,
        frame: &mut Frame<'_>,
        band: Band,
        memory: &Scratch,
    ) {
        let width = self.abreast * band.columns;
        // Each frame would fill a panel of its own.
        let is_long =
            width > LONG_ROW && self.state_bytes >= UNCACHED_STATES && !self.prologue.has_panels();
        let passes =
            if is_long { (band.len / self.lanes).saturating_sub(1) / ROWS_TOGETHER } else { 0 };
        // SAFETY: the rows are the leaf's, in order, and each is whole and fits a strip.
        unsafe {
            if passes == 0 {
                return self.fold_rows(frame, band, 0..band.len, memory);
            }
            self.fold_rows(frame, band, 0..self.lanes, memory);
            let mut frames = [(); ROWS_TOGETHER].map(|()| Frame::new(&self.prologue, arguments));
            let (end, spacing) = (1 + passes * ROWS_TOGETHER, self.lanes);
            for rows_before in (1..end).step_by(ROWS_TOGETHER) {
                for (row, frame) in (rows_before..).zip(&mut frames) {
                    let start = band.start + (row * spacing + band.first_lane) * self.split.inner;
                    frame.run(Strip::flat(start, width), PrimitiveOutputs::NONE);
                }
                for (result, member) in self.members.iter().enumerate() {
                    let each = frames.each_ref().map(|frame| frame.result(result));
                    let (states, values) = (self.states(memory, member), each[0]);
                    let rows = Rows { states, values, len: width, width, rows_before, spacing };
                    (member.folder.accumulate_long)(&(rows, each));
                }
            }
            self.fold_rows(frame, band, end * spacing..band.len, memory);
        }
    }
}

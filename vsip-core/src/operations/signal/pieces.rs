//! Shares a long signal among the lanes of a [direct form](super::direct_form) loop.
//!
//! The filter is linear, so the delays after a piece are a weighted sum of its samples and of the delays before it.
//! A prefix sum carries them from piece to piece, and each piece is then filtered from its own.

use super::direct_form::run;
use crate::graph::Node;
use crate::layout::MAX_LEN;
use crate::operations::Reduction;
use crate::operations::expressions::{add, last_axis, mul, slice, zero_pad};
use crate::operations::recurrence::Recurrence;
use crate::run::evaluate;
use crate::{Complex, Result};

/// Lanes that were a power of two apart would share the sets of a cache.
const PIECE: usize = 528;
/// A shorter block would not repay the further kernels.
const MIN_LEN: usize = 1 << 15;
/// The state matrix grows as the square of the order.
const MAX_ORDER: usize = 32;
/// The most that pieces may multiply the rounding errors of the plain loop by.
const MAX_ERROR_GROWTH: f64 = 16.0;

/// The loop of one filter.
#[derive(Clone)]
pub(super) struct PiecewiseLoop {
    pub(super) recurrence: Recurrence,
    /// The denominator, after its leading 1.
    feedback: Vec<Complex<f64>>,
    /// The delays after a sample of 1, until a block is long enough for pieces.
    impulse: Option<Vec<Complex<f64>>>,
    joins: Option<Joins>,
}

/// What takes the delays across a piece.
#[derive(Clone)]
struct Joins {
    /// The `[order, PIECE]` weights of its samples.
    weights: Node,
    /// The powers of the state matrix for 1, 2, 4 and more pieces side by side, for as long as they are finite.
    powers: Node,
}

impl PiecewiseLoop {
    /// `b` and `a` are the coefficients that the `recurrence` has.
    pub(super) fn new(recurrence: Recurrence, [b, a]: &[Vec<Complex<f64>>; 2]) -> Self {
        let impulse = || b.iter().zip(a).skip(1).map(|(own, a)| own - a * b[0]).collect();
        let impulse = (a.len() <= MAX_ORDER + 1).then(impulse);
        Self { recurrence, feedback: a[1..].to_vec(), impulse, joins: None }
    }

    /// Filters the next block, whose type is the loop's.
    pub(super) fn run(&mut self, block: Node) -> Result<Node> {
        let axis = last_axis(&block);
        let (channels, len) = (&block.shape()[..axis], block.shape()[axis]);
        let busy_lanes = block.context().properties.busy_lanes;
        let is_long = len >= MIN_LEN && (1..busy_lanes).contains(&(block.len() / len));
        if let Some(impulse) = self.impulse.take_if(|_| is_long) {
            self.joins = self.joins(impulse, &block)?;
        }
        let count = len.div_ceil(PIECE);
        let Some(joins) = self.joins.as_ref().filter(|joins| is_long && joins.reach() >= count)
        else {
            return run(&mut self.recurrence, block);
        };
        let pieces = zero_pad(&block, axis, (0, count * PIECE - len))?
            .reshape(&[channels, &[count, PIECE]].concat())?;
        let starts = joins.starts(&self.recurrence.state(0)?, &pieces)?;
        let mut lanes = self.recurrence.clone();
        lanes.reset();
        lanes.set_state([(0, starts.clone())])?;
        let outputs = run(&mut lanes, pieces)?.reshape(&[channels, &[count * PIECE]].concat())?;

        // The last lane has run on into the padding, so its delays are not those after the block.
        let rest = len - (count - 1) * PIECE;
        let power = table(&block, self.state_power(rest).0, self.feedback.len())?;
        let free = times(&power, &starts.view(|layout| layout.index(axis, count - 1))?)?;
        let last = slice(&block, axis, len - rest..len)?;
        let forced = times(&slice(&joins.weights, 1, PIECE - rest..PIECE)?, &last)?;
        self.recurrence.set_state([(0, add(&free, &forced)?)])?;
        slice(&outputs, axis, 0..len)
    }

    /// `None` if they would be too inexact.
    fn joins(&self, mut delays: Vec<Complex<f64>>, block: &Node) -> Result<Option<Joins>> {
        let (order, (mut power, sizes)) = (delays.len(), self.state_power(PIECE));
        // An error is in proportion to the delays at its step, and grows over the steps that are left.
        let bound = MAX_ERROR_GROWTH * sizes.iter().copied().fold(0.0, f64::max);
        let mut errors = sizes.iter().zip(sizes.iter().rev()).map(|(before, after)| before * after);
        if !(bound.is_finite() && errors.all(|error| error <= bound)) {
            return Ok(None);
        }
        let mut weights = vec![Complex::ZERO; PIECE * order];
        for of_sample in weights.chunks_mut(order).rev() {
            of_sample.copy_from_slice(&delays);
            self.step(&mut delays);
        }
        let mut powers = Vec::new();
        for _ in 0..MAX_LEN.ilog2() - PIECE.ilog2() {
            if !power.iter().all(|value| value.is_finite()) {
                break;
            }
            powers.extend_from_slice(&power);
            let element = |index: usize| {
                let row = power[index % order..].iter().step_by(order);
                row.zip(&power[index / order * order..]).map(|(x, y)| x * y).sum()
            };
            power = (0..order * order).map(element).collect();
        }
        Ok(Some(Joins {
            weights: table(block, weights, order)?,
            powers: table(block, powers, order)?,
        }))
    }

    /// What each delay alone becomes after so many `steps` with no input, and the greatest of them at each step.
    fn state_power(&self, steps: usize) -> (Vec<Complex<f64>>, Vec<f64>) {
        let order = self.feedback.len();
        let (mut columns, mut sizes) = (vec![Complex::ZERO; order * order], vec![1.0]);
        columns.iter_mut().step_by(order + 1).for_each(|one| *one = Complex::ONE);
        for _ in 0..steps {
            columns.chunks_mut(order).for_each(|delays| self.step(delays));
            sizes.extend(columns.iter().map(Complex::l1_norm).max_by(f64::total_cmp));
        }
        (columns, sizes)
    }

    fn step(&self, delays: &mut [Complex<f64>]) {
        let output = std::mem::take(&mut delays[0]);
        delays.rotate_left(1);
        // Subnormal numbers are slow, and their rounding can keep them from dying away.
        if output.re.is_normal() || output.im.is_normal() || !output.is_finite() {
            delays.iter_mut().zip(&self.feedback).for_each(|(delay, a)| *delay -= a * output);
        }
    }
}

impl Joins {
    /// The most pieces that it can join.
    fn reach(&self) -> usize {
        1 << (self.powers.shape()[1] / self.powers.shape()[0])
    }

    /// The delays before each of the `pieces`, as `[channels.., pieces, order]`. It evaluates them.
    fn starts(&self, first: &Node, pieces: &Node) -> Result<Node> {
        let (axis, order) = (last_axis(pieces) - 1, self.powers.shape()[0]);
        let (channels, count) = (&pieces.shape()[..axis], pieces.shape()[axis]);
        let shape = [channels, &[order]].concat();
        let first = first.view(|layout| layout.broadcast(&shape)?.insert_axis(axis))?;
        let sums = times(&self.weights, &slice(pieces, axis, 0..count - 1)?)?;
        let mut starts = Node::concatenate(axis, &[first, sums])?;
        evaluate(&[&starts])?;
        for level in 0..count.next_power_of_two().ilog2() as usize {
            let power = slice(&self.powers, 1, level * order..(level + 1) * order)?;
            let carried = times(&power, &slice(&starts, axis, 0..count - (1 << level))?)?;
            starts = add(&starts, &zero_pad(&carried, axis, (1 << level, 0))?)?;
            evaluate(&[&starts])?;
        }
        Ok(starts)
    }
}

/// The matrix of these `columns`, in the type of the block. That is real only if they are.
fn table(block: &Node, columns: Vec<Complex<f64>>, order: usize) -> Result<Node> {
    let shape = [order, columns.len() / order];
    let rows = (0..order).flat_map(|row| columns[row..].iter().step_by(order));
    match block.dtype().is_complex() {
        true => Node::from_vec(block.context(), &shape, rows.copied().collect()),
        false => Node::from_vec(block.context(), &shape, rows.map(|value| value.re).collect()),
    }
}

/// The product of `matrix` with each vector along the last axis.
fn times(matrix: &Node, vectors: &Node) -> Result<Node> {
    let axis = last_axis(vectors);
    let terms = mul(matrix, &vectors.view(|layout| layout.insert_axis(axis))?)?;
    terms.reduce(Reduction::Sum, Some(axis + 1))
}

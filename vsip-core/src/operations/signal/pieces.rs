//! Shares a long signal among the lanes of a [direct form](super::direct_form) loop.
//!
//! The filter is linear, so the delays after a piece are a weighted sum of its samples and of the delays before it.
//! A short loop carries them from piece to piece, and each piece is then filtered from its own.

use super::direct_form::run;
use crate::graph::Node;
use crate::operations::Reduction;
use crate::operations::expressions::{add, last_axis, mul, slice, zero_pad};
use crate::operations::recurrence::{Recurrence, Step};
use crate::{Complex, Literal, Result};

const PIECE: usize = 2048;
/// Fewer would not repay the further kernels.
const MIN_PIECES: usize = 16;
/// This many channels are lanes enough.
const MAX_CHANNELS: usize = 2048;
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
    /// A loop that takes each piece's sum of those, and gives the delays that the piece starts with.
    carry: Recurrence,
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
        let is_long = len >= MIN_PIECES * PIECE && (1..MAX_CHANNELS).contains(&(block.len() / len));
        if let Some(impulse) = self.impulse.take_if(|_| is_long) {
            self.joins = self.joins(impulse, &block)?;
        }
        let Some(Joins { weights, mut carry }) = self.joins.clone().filter(|_| is_long) else {
            return run(&mut self.recurrence, block);
        };
        let count = len.div_ceil(PIECE);
        let pieces = zero_pad(&block, axis, (0, count * PIECE - len))?
            .reshape(&[channels, &[count, PIECE]].concat())?;
        carry.set_state([(0, self.recurrence.state(0)?)])?;
        let starts = run(&mut carry, times(&weights, &pieces)?)?;
        let mut lanes = self.recurrence.clone();
        lanes.reset();
        lanes.set_state([(0, starts.clone())])?;
        let outputs = run(&mut lanes, pieces)?.reshape(&[channels, &[count * PIECE]].concat())?;

        // The last lane has run on into the padding, so its delays are not those after the block.
        let rest = len - (count - 1) * PIECE;
        let power = table(&block, self.state_power(rest).0, self.feedback.len())?;
        let free = times(&power, &starts.view(|layout| layout.index(axis, count - 1))?)?;
        let last = slice(&block, axis, len - rest..len)?;
        let forced = times(&slice(&weights, 1, PIECE - rest..PIECE)?, &last)?;
        self.recurrence.set_state([(0, add(&free, &forced)?)])?;
        slice(&outputs, axis, 0..len)
    }

    /// `None` if they would be too inexact.
    fn joins(&self, mut delays: Vec<Complex<f64>>, block: &Node) -> Result<Option<Joins>> {
        let (order, (power, sizes)) = (delays.len(), self.state_power(PIECE));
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
        let power = table(block, power, order)?;
        let zeros = Node::constant(block.context(), Literal::zero(block.dtype()), &[order])?;
        let carry = Recurrence::trace(vec![zeros.clone()], &[zeros], None, |state, sums| {
            let next = add(&times(&power, &state[0])?, &sums[0])?;
            Ok(Step { state: vec![next], outputs: state, pace: None })
        })?;
        Ok(Some(Joins { weights: table(block, weights, order)?, carry }))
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

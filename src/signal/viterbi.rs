//! Decoding of convolutional codes.

use ndarray::{Axis, Dimension};

use crate::{Array, HasAxes, IxDyn, Matrix, Pad, Recurrence, Result, Scalar, Vector, fail};

/// A soft-decision Viterbi decoder for a convolutional code of rate `1 / n`.
///
/// A frame is the last two axes: a row of `n` soft values for each bit. A positive value stands for a coded
/// 0 and a negative one for a 1, and 0 is an erasure, as puncturing leaves, or NaN. Infinities are certain.
/// Every other axis is more frames.
/// The encoder starts each frame with zeros. Decoding keeps a byte for each state and bit.
///
/// ```
/// # use vsip::prelude::*;
/// // The bits 1, 0, 1 and two of tail, with one coded bit flipped.
/// let soft = Matrix::from([[-1.0_f32, -1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]]);
/// let decoder = vsip::signal::Viterbi::new(3, &[0b111, 0b101])?;
/// assert_eq!(decoder.decode_terminated(&soft)?.to_vec()?, [1, 0, 1, 0, 0]);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Viterbi {
    /// Keeps each state's metric, and gives which of the two ways into it is better.
    forward: Recurrence<Vector<f32>, Vector<f32>, Vector<bool>>,
    /// Follows those choices from the last state.
    backward: Recurrence<Scalar<u32>, Vector<bool>, Scalar<u8>>,
}

impl Viterbi {
    /// For a constraint length from 2 to 15, and 1 to 8 polynomials. Bit `k` of a polynomial takes in the
    /// input from `k` steps before. That is the reverse of MATLAB's order, so its 133 and 171 are `0o155` and `0o117`.
    pub fn new(constraint_length: usize, polynomials: &[u32]) -> Result<Self> {
        if !(2..=15).contains(&constraint_length) || !(1..=8).contains(&polynomials.len()) {
            fail!(
                InvalidArgument,
                "a code has a constraint length of 2 to 15 and 1 to 8 polynomials, not {constraint_length} and {}",
                polynomials.len()
            );
        }
        if let Some(wide) = polynomials.iter().find(|&&taps| taps >> constraint_length != 0) {
            fail!(
                InvalidArgument,
                "the polynomial {wide:#o} has more than {constraint_length} bits"
            );
        }
        let (states, outputs) = (1_usize << (constraint_length - 1), polynomials.len());
        // The encoder's register is the state that a step leads to, below the bit that it drops.
        let register = |(dropped, state): (usize, usize)| (dropped * states + state) as u32;
        let coded = |register: u32| {
            polynomials.iter().rfold(0, |bits, taps| bits << 1 | (register & taps).count_ones() & 1)
        };
        let sources = Matrix::from_shape_fn((2, states), |way| register(way) >> 1)?;
        let words = Matrix::from_shape_fn((2, states), |way| coded(register(way)))?;
        let is_one =
            Matrix::from_shape_fn((1 << outputs, outputs), |(word, k)| word >> k & 1 == 1)?;

        let start =
            Vector::from_shape_fn(
                states,
                |state| if state == 0 { 0.0 } else { f32::NEG_INFINITY },
            )?;
        let forward = Recurrence::new(start, Vector::<f32>::zeros(outputs), |metrics, soft| {
            // A word loses only by the values that it contradicts, and the best metric counts as 0. So a
            // very sure value takes no precision from the likely paths.
            let fits = is_one.select((-&soft).minimum(0.0), soft.minimum(0.0)).sum_axis(Axis(1));
            let ways = metrics.gather(Axis(0), &sources) + fits.gather(Axis(0), &words);
            let choices = ways.row(1).gt(ways.row(0));
            (choices.select(ways.row(1), ways.row(0)) - metrics.max(), choices)
        })?;
        let backward = Recurrence::new(
            Scalar::new(0_u32),
            Vector::<bool>::zeros(states),
            |state, choices| {
                let dropped = choices.gather_with(Axis(0), &state, Pad::Edge).cast::<u32>();
                ((&state >> 1_u32) + dropped * (states as u32 / 2), (state & 1_u32).cast::<u8>())
            },
        )?;
        Ok(Self { forward, backward })
    }

    /// The most likely bits of each frame, as 0 and 1.
    pub fn decode<D: HasAxes<Smaller: HasAxes>>(
        &self,
        soft: &Array<f32, D>,
    ) -> Result<Array<u8, D::Smaller>> {
        let Self { mut forward, mut backward } = self.clone();
        let choices = forward.try_apply(finite(soft))?;
        let metrics = forward.get(|metrics| metrics)?;
        backward.set(|state| state, metrics.argmax_axis(metrics.last_axis()).cast::<u32>())?;
        trace_back(backward, choices)
    }

    /// Like [`decode`](Self::decode), for frames that end in enough zeros to empty the encoder. The result
    /// includes those.
    pub fn decode_terminated<D: HasAxes<Smaller: HasAxes>>(
        &self,
        soft: &Array<f32, D>,
    ) -> Result<Array<u8, D::Smaller>> {
        let Self { mut forward, backward } = self.clone();
        trace_back(backward, forward.try_apply(finite(soft))?)
    }
}

fn finite<D: Dimension>(soft: &Array<f32, D>) -> Array<f32, IxDyn> {
    /// The sum of such values along any path between two states is finite.
    const SUREST: f32 = 1e30;
    soft.is_nan().select(0.0, soft.clamp(-SUREST, SUREST)).into_dyn()
}

fn trace_back<D: Dimension>(
    mut backward: Recurrence<Scalar<u32>, Vector<bool>, Scalar<u8>>,
    choices: Array<bool, IxDyn>,
) -> Result<Array<u8, D>> {
    backward.try_apply_backward(choices)?.into_dimensionality()
}

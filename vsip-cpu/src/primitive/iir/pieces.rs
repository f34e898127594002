//! Filters the pieces of one channel in parallel.
//!
//! The filter is linear. So the state after a piece of `n` samples is the state that the piece
//! produces from zero, plus the `n`th power of the state matrix times the state before it. Each
//! piece is first filtered from a zero state. A scan of the end states gives each piece's true
//! initial state, and the piece is filtered again from that. Blocks of pieces are combined in the
//! same way.

use std::ops::Range;
use std::slice;

use vsip_core::backend::Arguments;

use super::lanes::{LANES, ORDER, flushed};
use super::{Block, Cascade};
use crate::primitive::reduce_then_scan::{Decomposition, Records, ReduceThenScan};

/// The state of one channel: each number, for each part of a sample.
type State = [[f64; ORDER]; 2];

const REST: State = [[0.0; ORDER]; 2];

/// A power of the state matrix, which advances a state over a run of zero samples.
struct StatePower<'a> {
    matrix: &'a [f64],
    order: usize,
    parts: usize,
}

impl<'a> StatePower<'a> {
    /// # Safety
    /// The arguments are those of a launch, and `len` is a power of two.
    unsafe fn over(len: usize, cascade: &Cascade, arguments: &'a Arguments<'_>) -> Self {
        let (order, state_powers) =
            (cascade.order(), arguments.buffers[cascade.iir.state_powers] as *const f64);
        // SAFETY: the buffer has a matrix for every length.
        let matrix = unsafe {
            slice::from_raw_parts(
                state_powers.add(len.ilog2() as usize * order * order),
                order * order,
            )
        };
        Self { matrix, order, parts: cascade.parts }
    }

    /// Advances `state` over a run of samples. `own(number, part, before)` returns that entry of
    /// the run's end state from zero. `before` is the entry's value at the start of the run.
    #[inline]
    fn advance(&self, state: &mut State, mut own: impl FnMut(usize, usize, f64) -> f64) {
        for (part, state) in state[..self.parts].iter_mut().enumerate() {
            // A section depends only on those before it, so the last can be replaced first.
            for first in (0..self.order / 2).rev().map(|section| 2 * section) {
                let rows =
                    [first, first + 1].map(|row| &self.matrix[row * self.order..][..first + 2]);
                let mut sums = [0.0; 2];
                for ((x, upper), lower) in state.iter().zip(rows[0]).zip(rows[1]) {
                    sums = [sums[0] + upper * x, sums[1] + lower * x];
                }
                for (number, sum) in (first..).zip(sums) {
                    state[number] = flushed(sum + own(number, part, state[number]));
                }
            }
        }
    }
}

impl Cascade {
    /// The channel of a block, and its flat indices.
    fn locate(&self, block: usize) -> (usize, Range<usize>) {
        let (len, block_len) = (self.iir.len, self.width * self.steps);
        let (channel, done) =
            (block / len.div_ceil(block_len), block % len.div_ceil(block_len) * block_len);
        (channel, channel * len + done..channel * len + len.min(done + block_len))
    }

    unsafe fn first_state(&self, arguments: &Arguments<'_>, channel: usize) -> State {
        let mut state = REST;
        if let Some(buffer) = self.iir.state {
            // SAFETY: the buffer has a state for each channel.
            self.for_each_number(
                arguments.buffers[buffer] as _,
                channel,
                |source, number, part| unsafe {
                    state[part][number] = *source;
                },
            );
        }
        state
    }

    /// A record is a `State`, and then the states of the lanes.
    fn recorded_lanes(&self, records: Records, block: usize) -> *mut [[f64; LANES]] {
        std::ptr::slice_from_raw_parts_mut(
            records.of::<State>(block).wrapping_add(1).cast(),
            self.order(),
        )
    }
}

impl Block<'_> {
    unsafe fn read(&mut self, samples: &Range<usize>) {
        // SAFETY: the caller's samples fit the block.
        unsafe {
            self.runner.reader.read(samples.start, samples.len(), self.rows);
            self.load_lanes(self.cascade.steps, samples.len());
        }
    }

    /// Filters each piece from a zero state, and leaves its end state in the lanes.
    unsafe fn filter_from_rest(&mut self) {
        self.states().fill([0.0; LANES]);
        // SAFETY: the caller has read the block.
        unsafe { self.filter(0..self.cascade.steps, false) };
    }

    /// Combines the pieces' end states from zero into that of the whole block.
    fn total(&mut self, power: &StatePower<'_>) -> State {
        let (mut state, lanes) = (REST, self.states());
        for first in (0..LANES).step_by(power.parts) {
            power.advance(&mut state, |number, part, _| lanes[number][first + part]);
        }
        state
    }

    /// Replaces each piece's end state from zero by its true initial state.
    fn spread(&mut self, power: &StatePower<'_>, mut state: State, pieces: usize) {
        let lanes = self.states();
        for first in (0..pieces).map(|piece| piece * power.parts) {
            power.advance(&mut state, |number, part, before| {
                std::mem::replace(&mut lanes[number][first + part], before)
            });
        }
    }
}

impl ReduceThenScan for Cascade {
    fn decomposition(&self) -> Decomposition {
        Decomposition {
            lines: self.iir.channels,
            pieces: self.iir.len.div_ceil(self.width * self.steps),
            piece_work: self.block_work(),
            record_bytes: size_of::<State>() + self.order() * size_of::<[f64; LANES]>(),
        }
    }

    unsafe fn summarise(&self, arguments: &Arguments<'_>, blocks: Range<usize>, records: Records) {
        // SAFETY: the records of these blocks are this task's.
        unsafe {
            let (mut block, power) =
                (Block::new(self, arguments), StatePower::over(self.steps, self, arguments));
            for number in blocks {
                block.read(&self.locate(number).1);
                block.filter_from_rest();
                records.of::<State>(number).write(block.total(&power));
                let target = self.recorded_lanes(records, number).cast::<[f64; LANES]>();
                target.copy_from_nonoverlapping(block.states().as_ptr(), self.order());
            }
        }
    }

    unsafe fn join(&self, arguments: &Arguments<'_>, blocks: Range<usize>, records: Records) {
        // SAFETY: each record starts with its block's total.
        unsafe {
            let power = StatePower::over(self.width * self.steps, self, arguments);
            let mut state = self.first_state(arguments, self.locate(blocks.start).0);
            for number in blocks {
                let total = records.of::<State>(number).replace(state);
                power.advance(&mut state, |number, part, _| total[part][number]);
            }
        }
    }

    unsafe fn finish(
        &self,
        arguments: &Arguments<'_>,
        blocks: Range<usize>,
        records: Option<Records>,
    ) {
        let (len, steps, mut carry) = (self.iir.len, self.steps, REST);
        // SAFETY: the outputs of these blocks are this task's, and any records have been joined.
        unsafe {
            let mut block = Block::new(self, arguments);
            let [power, block_power] =
                [steps, self.width * steps].map(|len| StatePower::over(len, self, arguments));
            for number in blocks {
                let (channel, samples) = self.locate(number);
                let (pieces, is_last) = (samples.len().div_ceil(steps), samples.end % len == 0);
                block.read(&samples);
                let state = if let Some(records) = records {
                    block.states().copy_from_slice(&*self.recorded_lanes(records, number));
                    *records.of::<State>(number)
                } else {
                    block.filter_from_rest();
                    let state = if samples.start % len == 0 {
                        self.first_state(arguments, channel)
                    } else {
                        carry
                    };
                    if !is_last {
                        let total = block.total(&power);
                        carry = state;
                        block_power.advance(&mut carry, |number, part, _| total[part][number]);
                    }
                    state
                };
                block.spread(&power, state, pieces);
                // The channel may end within its last piece.
                let end = samples.len() - (pieces - 1) * steps;
                block.filter(0..end, true);
                if is_last {
                    block.keep_state(pieces - 1, channel);
                }
                block.filter(end..steps, true);
                block.collect(steps, pieces);
                block.runner.write(samples.start, samples.len(), block.rows);
            }
        }
    }
}

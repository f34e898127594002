//! The recurrence, on many independent signals at once. It has no fused multiply-add, so every
//! instruction set gives the same bits.

use std::marker::PhantomData;
use std::slice;

use vsip_core::primitive::Iir;

use crate::math::Float;
use crate::vector::{Vector, VectorRoutine};

/// The real signals that are filtered side by side: enough to hide the latency of the widest
/// vectors.
pub const LANES: usize = 32;

/// The vectors whose state stays in registers.
const VECTORS: usize = 4;

/// The steps that go through all the sections while they are in the L1 cache.
const STEPS: usize = 32;

/// The most numbers in the state of a real signal.
pub const ORDER: usize = 2 * Iir::MAX_SECTIONS;

/// Each number of the state, in each lane.
pub type States = [[f64; LANES]; ORDER];

/// Flushes tiny values to zero, so that a decaying state never reaches the subnormal numbers, which
/// are slow.
#[inline(always)]
pub fn flushed(x: f64) -> f64 {
    if x.abs() < 1e-290 { 0.0 } else { x }
}

/// `steps` rows of a sample for each lane.
#[derive(Clone, Copy)]
pub struct Pass {
    pub samples: *mut u8,
    pub steps: usize,
    pub states: *mut States,
    pub coefficients: *const [f64; 5],
    pub sections: usize,
    /// Whether the outputs replace the samples, or only the states are wanted.
    pub gives_outputs: bool,
}

/// The recurrence loop, for samples whose real parts have type `T`.
pub struct Recur<T>(PhantomData<T>);

#[inline(always)]
unsafe fn section<V: Vector<f64>>(
    rows: &mut [[f64; LANES]],
    state: &mut [[f64; LANES]; 2],
    coefficients: [f64; 5],
) {
    // SAFETY: the caller has the instruction set, and the vectors divide the lanes.
    unsafe {
        let [b0, b1, b2, a1, a2] = coefficients;
        let [b0, b1, b2, a1, a2] =
            [V::splat(b0), V::splat(b1), V::splat(b2), V::splat(a1), V::splat(a2)];
        for first in (0..LANES).step_by(VECTORS * V::LANES) {
            let at = |row: &mut [f64; LANES], vector: usize| {
                row.as_mut_ptr().add(first + vector * V::LANES)
            };
            let mut held = [[b0; 2]; VECTORS];
            for (vector, held) in held.iter_mut().enumerate() {
                *held = [V::load(at(&mut state[0], vector)), V::load(at(&mut state[1], vector))];
            }
            for row in &mut *rows {
                for (vector, [s0, s1]) in held.iter_mut().enumerate() {
                    let x = V::load(at(row, vector));
                    let y = b0.times(x).plus(*s0);
                    *s0 = b1.times(x).plus(*s1).minus(a1.times(y));
                    *s1 = b2.times(x).minus(a2.times(y));
                    y.store(at(row, vector));
                }
            }
            for (vector, [s0, s1]) in held.into_iter().enumerate() {
                s0.store(at(&mut state[0], vector));
                s1.store(at(&mut state[1], vector));
            }
        }
    }
    state.as_flattened_mut().iter_mut().for_each(|x| *x = flushed(*x));
}

#[repr(align(64))]
struct Aligned<T>(T);

impl<T: Float> VectorRoutine<f64> for Recur<T> {
    type Arguments = Pass;

    #[inline(always)]
    unsafe fn run<V: Vector<f64>>(pass: Pass) {
        let mut wide = Aligned([std::mem::MaybeUninit::<f64>::uninit(); STEPS * LANES]);
        // SAFETY: the pass has these samples, states and sections, and the rows are written first.
        unsafe {
            let samples = slice::from_raw_parts_mut(pass.samples.cast::<T>(), pass.steps * LANES);
            let sections = slice::from_raw_parts(pass.coefficients, pass.sections);
            for samples in samples.chunks_mut(STEPS * LANES) {
                for (wide, x) in wide.0.iter_mut().zip(&*samples) {
                    wide.write(x.widen());
                }
                let rows =
                    slice::from_raw_parts_mut(wide.0.as_mut_ptr().cast(), samples.len() / LANES);
                for (state, &coefficients) in
                    (*pass.states).as_chunks_mut().0.iter_mut().zip(sections)
                {
                    section::<V>(rows, state, coefficients);
                }
                if pass.gives_outputs {
                    samples.iter_mut().zip(rows.as_flattened()).for_each(|(x, &y)| *x = T::of(y));
                }
            }
        }
    }
}

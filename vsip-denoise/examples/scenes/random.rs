//! Random numbers within a step, where each lane draws at its own pace.

use crate::vector::{Real, Whole};

/// The output function of O'Neill's PCG, after one step of its generator.
pub fn hash(state: &Whole) -> Whole {
    let state = advanced(state);
    let word = ((&state >> ((&state >> 28) + 4)) ^ &state) * 277_803_737;
    (&word >> 22) ^ word
}

fn advanced(state: &Whole) -> Whole {
    state * 747_796_405 + 2_891_336_453
}

pub fn to_uniform(bits: &Whole) -> Real {
    (bits >> 8).cast::<f32>() * (0.5_f32).powi(24)
}

/// Numbers from 0 up to 1.
pub fn draw<const N: usize>(state: &mut Whole) -> [Real; N] {
    [(); N].map(|()| {
        let number = to_uniform(&hash(state));
        *state = advanced(state);
        number
    })
}

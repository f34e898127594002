//! Encodes frames with the rate 1/2 code of constraint length 7, adds noise, and decodes them.
//!
//! `cargo run --release --example viterbi`

mod common;

use vsip::prelude::*;
use vsip::signal::{Random, Viterbi};
use vsip::{Ix2, Ix3, Result};

/// Those of 802.11.
pub const POLYNOMIALS: [u32; 2] = [0o155, 0o117];

/// Frames of bits that end in six zeros, and the soft values that are heard of them.
pub fn scene(frames: usize, len: usize) -> Result<(Matrix<u8>, Tensor<f32>)> {
    let mut random = Random::new(1);
    let mut bits = random.uniform::<f32, Ix2>((frames, len)).lt(0.5).cast::<u8>();
    bits.slice_mut(s![.., -6..]).assign(0);
    let mut encoder = Recurrence::new(Scalar::new(0_u32), Scalar::new(0_u8), |register, bit| {
        let register = register << 1_u32 | bit.cast::<u32>();
        let tapped = &register & Vector::from(POLYNOMIALS.to_vec());
        let parities =
            [4_u32, 2, 1].iter().fold(tapped, |word, &half| &word ^ &word >> half) & 1_u32;
        (register, 1.0 - 2.0 * parities.cast::<f32>())
    })?;
    let soft = encoder.apply(&bits) + random.normal::<f32, Ix3>((frames, len, 2)) * 0.5;
    Ok((bits, soft))
}

fn main() -> Result<()> {
    let (bits, soft) = scene(64, 1280)?;
    let found = Viterbi::new(7, &POLYNOMIALS)?.decode_terminated(&soft)?;
    let wrong = found.ne(&bits).count().get()?;
    println!("{wrong} of {} bits are wrong", bits.len());
    common::require((wrong as f64) < 1e-4 * bits.len() as f64, "that is too many")
}

#[test]
fn the_scene_passes_its_check() -> Result<()> {
    main()
}

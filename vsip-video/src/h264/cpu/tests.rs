//! The crate's other tests hold the best instruction set to the standard, and this holds the portable code
//! to that.

use super::portable::Portable;
use super::*;
use crate::h264::packed::MARGIN;
use crate::h264::partition::SHAPES;
use crate::h264::{Motion, MotionField, Partition, Plane};
use crate::{Chroma, Format};

const SIDE: usize = 64;

fn random_field(format: Format, (width, height): (usize, usize)) -> MotionField {
    let component = || fastrand::i16(-200..200);
    let motion = || Some(Motion { reference: 0, x: component(), y: component() });
    let partition = |number: usize| Partition {
        x: number * width % SIDE,
        y: number * width / SIDE * height,
        width,
        height,
        motion: [motion(), motion().filter(|_| fastrand::bool())],
    };
    let partitions: Vec<Partition> = (0..SIDE * SIDE / (width * height)).map(partition).collect();
    MotionField::new(format, &partitions).unwrap()
}

fn random_weights() -> Weights {
    let mut weights = Weights::new(fastrand::u32(..8), fastrand::u32(..8)).unwrap();
    for list in 0..2 {
        for plane in [Plane::Y, Plane::Cb, Plane::Cr] {
            weights.set(list, 0, plane, fastrand::i16(-8..=64), fastrand::i16(-128..128)).unwrap();
        }
    }
    weights
}

#[test]
fn the_portable_code_agrees_with_the_best() {
    fastrand::seed(1);
    let (format, area) = (Format::new(SIDE, SIDE, Chroma::Yuv420), (SIDE + 2 * MARGIN).pow(2));
    let sample = |_| [0, 255, fastrand::u8(..)][fastrand::usize(..3)];
    let luma: Vec<u8> = (0..area).map(sample).collect();
    let chroma: Vec<u16> = (0..area / 4).map(|_| fastrand::u16(..)).collect();
    for (shape, is_weighted) in SHAPES.iter().flat_map(|&shape| [(shape, false), (shape, true)]) {
        let (field, weights) = (random_field(format, shape), random_weights());
        let motion = field.packed(&weights.0);
        let inputs = Inputs {
            luma: &luma,
            chroma: &chroma,
            background: &[],
            motion,
            is_weighted,
            width: SIDE,
            height: SIDE,
        };
        let [mut best, mut portable] = [0, 1].map(|fill| vec![fill; format.sample_count()]);
        inputs.bands(&mut best).for_each(|mut band| predict(&inputs, &mut band));
        inputs.bands(&mut portable).for_each(|mut band| inputs.predict(Portable, &mut band));
        assert!(best == portable, "{shape:?}, weighted: {is_weighted}");
    }
}

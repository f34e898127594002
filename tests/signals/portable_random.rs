//! The portable generator against its definition, a step at a time.

use vsip::prelude::*;
use vsip::signal::PortableRandom;
use vsip::stream::Recording;
use vsip::{ErrorKind, Sample};

use crate::Outcome;

const SEED: u32 = 12345;

struct Plain {
    x: u32,
    y: u32,
    z: u32,
    prime: u32,
}

impl Plain {
    /// The only stream, so many draws before its 2^32nd. Both generators have that period, so they are
    /// run backwards from their start.
    fn before_end_of_lap(draws: u32) -> Self {
        let back = |state: u32, multiplier: u32, addend: u32| {
            state.wrapping_sub(addend).wrapping_mul(multiplier.wrapping_pow(u32::MAX))
        };
        let (x, y) = (0..draws)
            .fold((SEED, 1), |(x, y), _| (back(x, 1_664_525, 1_013_904_223), back(y, 69_069, 3)));
        Self { x, y, z: 1, prime: 3 }
    }

    fn uniform(&mut self) -> f64 {
        self.x = self.x.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        self.y = self.y.wrapping_mul(69_069).wrapping_add(self.prime);
        let word = self.x.wrapping_sub(self.y);
        if self.y == self.z {
            (self.y, self.z) = (self.y + 1, self.z + 1);
        }
        (f64::from(word) + 0.5) / 2_f64.powi(32)
    }

    fn normal(&mut self) -> f64 {
        6.0 - (0..12).map(|_| self.uniform()).sum::<f64>()
    }
}

#[test]
fn a_stream_carries_on_past_the_period_of_its_generators() -> Outcome {
    for ahead in [1, 24_000, 24_005] {
        let (mut random, mut plain) = (PortableRandom::new(SEED), Plain::before_end_of_lap(ahead));
        random.skip((1 << 32) - u64::from(ahead));
        let mut singly = random.clone();
        let expected: Vec<f64> = (0..5000).map(|_| plain.normal()).collect();
        assert_eq!(random.normal::<f64, _>(5000).to_vec()?, expected);
        assert!(expected.iter().all(|&value| value == singly.next_normal::<f64>()));
        assert_eq!(random, singly);
        assert_eq!(random.next_uniform::<f64>(), plain.uniform());
    }
    Ok(())
}

#[test]
fn each_stream_has_its_own_start_and_prime() -> Outcome {
    // With this many streams, each starts one step after the last.
    for (id, prime) in [(1, 3), (2, 5), (3, 7), (4, 11), (6, 17), (999, 7919), (99_999, 1_299_709)]
    {
        let mut plain = Plain { x: SEED, y: 1, z: 1, prime };
        (1..id).for_each(|_| _ = plain.uniform());
        plain.y = 1;
        let expected: Vec<f64> = (0..2000).map(|_| plain.uniform()).collect();
        let mut random = PortableRandom::stream(SEED, u32::MAX, id)?;
        assert_eq!(random.uniform::<f64, _>(2000).to_vec()?, expected);
    }
    for (streams, id) in [(0, 0), (4, 0), (4, 5), (u32::MAX, u32::MAX)] {
        let error = PortableRandom::stream(SEED, streams, id).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidArgument);
    }
    Ok(())
}

#[test]
fn arrays_have_the_bits_of_single_draws() -> Outcome {
    fn check<T: Sample>() -> Outcome {
        let (mut random, mut singly) = (PortableRandom::new(SEED), PortableRandom::new(SEED));
        for shape in [(0, 3), (2, 3), (33, 67)] {
            let (uniform, normal): (Matrix<T>, Matrix<T>) =
                (random.uniform(shape), random.normal(shape));
            assert_eq!(uniform, Matrix::from_shape_fn(shape, |_| singly.next_uniform())?);
            assert_eq!(normal, Matrix::from_shape_fn(shape, |_| singly.next_normal())?);
        }
        Ok(())
    }
    check::<f32>().and(check::<f64>()).and(check::<Complex<f32>>()).and(check::<Complex<f64>>())
}

#[test]
fn a_long_array_is_computed_only_where_it_is_read() -> Outcome {
    let values: Vector<f32> = PortableRandom::new(SEED).uniform(1 << 33);
    for place in [0x7654_3210_usize, 0xffff_ffff, 0x1_89ab_cdef] {
        let mut singly = PortableRandom::new(SEED);
        singly.skip(place as u64);
        assert_eq!(values.slice(s![place]).get()?, singly.next_uniform::<f32>());
    }
    assert!(PortableRandom::new(SEED).try_uniform::<f32, _>(1 << 50).is_err());
    Ok(())
}

#[test]
fn noise_fuses_into_its_reader() {
    let noise: Matrix<f64> = PortableRandom::new(SEED).normal((64, 256));
    assert_eq!(noise.rfft().norm_sqr().explain().kernel_count(), 1);
}

#[test]
fn a_recording_does_not_repeat_its_numbers() {
    for len in [8, 2000] {
        let (mut random, mut plain) = (PortableRandom::new(SEED), PortableRandom::new(SEED));
        let mut noisy =
            Recording::new(move |x: &Vector<f32>| Ok(x + random.uniform::<f32, _>(len)));
        for _ in 0..10 {
            assert_eq!(noisy.run(&Vector::zeros(len)).unwrap(), plain.uniform::<f32, _>(len));
        }
    }
}

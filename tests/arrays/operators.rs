//! Spellings and type inference. The conformance suite has the values of every operation.

use approx::assert_relative_eq;
use vsip::prelude::*;
use vsip::{Dimension, Field, Float};

use crate::{Outcome, alone, bits, random};

#[test]
fn owned_and_borrowed_arrays_and_scalars_mix_on_either_side() -> Outcome {
    let (a, b) = (Vector::from([6.0_f32, 8.0]), Vector::from([2.0_f32, 4.0]));
    assert_eq!((&a - &b).to_vec()?, [4.0, 4.0]);
    assert_eq!((a.clone() / &b).to_vec()?, [3.0, 2.0]);
    assert_eq!((&a * b.clone()).to_vec()?, [12.0, 32.0]);
    assert_eq!((24.0 / &a - 1.0).to_vec()?, [3.0, 2.0]);
    assert_eq!((7.0 % -b).to_vec()?, [1.0, 3.0]);
    assert_eq!((1.0 - &a).abs().to_vec()?, [5.0, 7.0]);
    assert_eq!((2.0 * Vector::from([1.5_f64])).to_vec()?, [3.0]);
    assert_eq!((f16::ONE + Vector::from([f16::ONE])).to_vec()?, [f16::from_f32(2.0)]);
    assert_eq!((10 - Vector::from([1_u8, 11])).to_vec()?, [9, 255]);
    Ok(())
}

#[test]
fn bitwise_operators_take_integers_and_masks() -> Outcome {
    let x = Vector::from([0b1100_u8, 0b1010]);
    assert_eq!(((&x & 0b0110) | 1).to_vec()?, [0b0101, 0b0011]);
    assert_eq!((!&x ^ &x).to_vec()?, [255, 255]);
    assert_eq!((&x << 1).to_vec()?, [0b11000, 0b10100]);
    assert_eq!((128 >> Vector::from([1_u8, 7])).to_vec()?, [64, 1]);
    assert_eq!((x.gt(10) | !x.ge(10) & true).to_vec()?, [true, false]);
    Ok(())
}

#[test]
fn compound_operators_match_the_plain_ones() -> Outcome {
    let (mut array, mut plain) = (Vector::from([100_i32]), 100_i32);
    macro_rules! both {
        ($($operator:tt $operand:literal),+) => {$(
            array $operator Vector::from([$operand]);
            array $operator $operand;
            plain $operator $operand;
            plain $operator $operand;
            assert_eq!(array.get(0)?, plain);
        )+};
    }
    both!(+= 7, -= 2, *= 5, /= 3, %= 200, <<= 3, >>= 1, |= 9, &= 1005, ^= 77);
    Ok(())
}

#[test]
fn real_operands_are_not_widened_to_complex() -> Outcome {
    let (z, r) = (Complex::new(f32::INFINITY, -0.0), 2.0_f32);
    let (zs, rs) = (Vector::from([z]), Vector::from([r]));
    let cases = [
        (&zs * r, z * r),
        (r * &zs, r * z),
        (&rs * z, r * z),
        (z + &rs, z + r),
        (&rs + &zs, r + z),
        (&zs - &rs, z - r),
        (&rs - &zs, r - z),
        (&zs / &rs, z / r),
    ];
    for (array, plain) in cases {
        let got = array.get(0)?;
        assert_eq!(bits(&[got.re, got.im]), bits(&[plain.re, plain.im]));
    }
    let mut w = Vector::from([Complex::new(0.0_f64, 2.0)]);
    w *= 2.0;
    assert_eq!((8.0 / &w).get(0)?, Complex::new(0.0, -2.0));
    assert_relative_eq!(w.pow(2.0).get(0)?, Complex::new(-16.0, 0.0), epsilon = 1e-13);
    Ok(())
}

#[test]
fn generic_code_takes_any_float_and_rank() -> Outcome {
    fn scale<T: Float, D: Dimension>(x: &Array<T, D>, gain: T) -> Array<T, D> {
        (x * gain + x).sqrt()
    }
    fn level<T: Field, D: Dimension>(x: &Array<T, D>) -> Scalar<T::Real> {
        x.norm_sqr().mean().log10()
    }
    assert_eq!(scale(&Matrix::from([[1.0_f64, 4.0]]), 3.0).to_vec()?, [2.0, 4.0]);
    assert_relative_eq!(level(&Vector::from([Complex::new(6.0_f32, 8.0)])).get()?, 2.0);
    assert_relative_eq!(level(&Vector::from([10.0_f64])).get()?, 2.0);
    Ok(())
}

#[test]
fn methods_take_their_operands_in_the_documented_order() -> Outcome {
    let x = Vector::from([-2.0_f32, 0.5, 3.0]);
    assert_eq!(
        x.clamp(0.0, Matrix::from([[1.0], [2.0]])).to_vec()?,
        [0.0, 0.5, 1.0, 0.0, 0.5, 2.0]
    );
    assert_eq!(x.mul_add(2.0, &x).to_vec()?, [-6.0, 1.5, 9.0]);
    assert_eq!(x.lt(1.0).select(1, 0).to_vec()?, [1, 1, 0]);
    assert_relative_eq!(x.atan2(1.0).get(2)?, 3.0_f32.atan2(1.0), max_relative = 1e-6);
    assert_relative_eq!(x.polar(0.5).get(2)?, Complex::from_polar(3.0, 0.5), max_relative = 1e-6);
    assert_eq!([0, 1, 5].map(|power| x.powi(power).get(0)), [Ok(1.0), Ok(-2.0), Ok(-32.0)]);
    assert_relative_eq!(x.complex(4.0).abs().get(2)?, 5.0);
    assert_eq!(x.complex(7.0).get(0)?, Complex::new(-2.0, 7.0));
    assert_eq!(Vector::from([200_u8]).saturating_add(100).to_vec()?, [255]);
    assert_eq!((&x * 100.0).cast::<u8>().to_vec()?, [0, 50, 255]);
    Ok(())
}

#[test]
fn scalars_keep_their_bits() -> Outcome {
    assert_eq!((Vector::from([1.0_f32]) * (1.0 / 3.0)).get(0)?.to_bits(), 0x3EAA_AAAB);
    let infinite = Vector::from([2.0_f32, -3.0]) * f32::INFINITY;
    assert_eq!(infinite.to_vec()?, [f32::INFINITY, f32::NEG_INFINITY]);
    assert!((Vector::from([2.0_f32]) + f32::NAN).get(0)?.is_nan());
    Ok(())
}

#[test]
fn another_scalar_is_not_another_kernel() -> Outcome {
    alone(|device| {
        let (x, y) = (Vector::from([1, 2]), Vector::from([10, 20]));
        for k in 0..1000 {
            assert_eq!((&x * k + &y).to_vec()?, [k + 10, 2 * k + 20]);
        }
        let stats = device.stats();
        assert_eq!((stats.plans, stats.compiles), (1, u64::from(!device.is_cpu())));
        Ok(())
    })
}

#[test]
fn a_product_and_a_sum_round_separately() -> Outcome {
    let (b, c) = (random(100_003, 1), random(100_003, 2));
    let plain: Vec<f32> = b.iter().zip(&c).map(|(b, c)| b * 3.4 + c).collect();
    assert_eq!(bits(&(Vector::from(b) * 3.4 + Vector::from(c)).to_vec()?), bits(&plain));
    Ok(())
}

#[test]
fn a_shift_by_the_width_or_more_shifts_everything_out() -> Outcome {
    assert_eq!((Vector::from([255_u8; 3]) >> Vector::from([7, 8, 200])).to_vec()?, [1, 0, 0]);
    assert_eq!(
        (Vector::from([-9_i32, 9, -9]) >> Vector::from([32, 33, -1])).to_vec()?,
        [-1, 0, -1]
    );
    assert_eq!(
        (Vector::from([1_u64; 3]) << Vector::from([63, 64, 1 << 32])).to_vec()?,
        [1 << 63, 0, 0]
    );
    Ok(())
}

#[test]
fn complex_poles_are_not_finite_and_the_ends_of_the_range_divide() -> Outcome {
    let one = |re: f32, im: f32| Scalar::new(Complex::new(re, im));
    let (zero, infinity) = (one(0.0, 0.0), f32::INFINITY);
    assert_eq!((one(1.0, -1.0) / &zero).get()?, Complex::new(infinity, -infinity));
    assert!(zero.recip().get()?.re == infinity && (&zero / &zero).get()?.is_nan());
    for (power, expected) in [
        (one(2.0, 1.0), Some(0.0)),
        (zero.clone(), Some(1.0)),
        (one(-1.0, 0.0), None),
        (one(0.0, 1.0), None),
    ] {
        let actual = zero.pow(power).get()?;
        assert_eq!(actual.is_finite().then_some(actual), expected.map(Complex::from));
    }
    assert_eq!((one(1.0, 2.0) / one(infinity, 1.0)).get()?, Complex::ZERO);
    assert_eq!((one(1.5e38, 1.5e38) / one(3e38, 3e38)).get()?, Complex::from(0.5));
    Ok(())
}

#[test]
fn a_large_complex_power_keeps_a_magnitude_that_rounds_to_one() -> vsip::Result<()> {
    // The magnitudes are from 80-digit decimal arithmetic on the rounded parts.
    let root_half = std::f32::consts::FRAC_1_SQRT_2;
    for (re, im, power, expected) in [
        (1.0, 6e-5, -8.6e9, 1.892_872_5e-7),
        (0.6, 0.8, 1e8, 10.850_224),
        (root_half, root_half, 1e8, 0.180_607_86),
    ] {
        let actual = Scalar::new(Complex::<f32>::new(re, im)).pow(power).norm().get()?;
        assert_relative_eq!(actual, expected, epsilon = 0.0, max_relative = 1e-5);
    }
    for (re, im, power, expected) in
        [(1.0, 1e-9, 1e19, 148.413_159_102_576_7), (0.6, 0.8, 1e17, 9.211_438_704_993_533)]
    {
        let actual = Scalar::new(Complex::<f64>::new(re, im)).pow(power).norm().get()?;
        assert_relative_eq!(actual, expected, max_relative = 1e-13);
    }
    Ok(())
}

#[test]
fn division_by_one_number_is_that_of_rust() -> Outcome {
    macro_rules! check {
        ($($T:ty),+) => {$({
            // All the values of a byte. Otherwise those around each power of two and its thirds.
            let near = |bit: u32| [1, 3, -1, -3].map(|part| (1_i128 << bit) / part);
            let centres = (0..=<$T>::BITS).flat_map(near);
            let values: Vec<$T> = match <$T>::BITS {
                8 => (0..=255).map(|x| x as $T).collect(),
                _ => centres.flat_map(|x| [x - 1, x, x + 1]).map(|x| x as $T).collect(),
            };
            let array = Vector::from(values.clone());
            for &y in &values {
                let each = |divide: fn($T, $T) -> $T| -> Vec<$T> {
                    values.iter().map(|&x| if y == 0 { 0 } else { divide(x, y) }).collect()
                };
                assert_eq!((&array / y).to_vec()?, each(<$T>::wrapping_div), "by {y}");
                assert_eq!((&array % y).to_vec()?, each(<$T>::wrapping_rem), "by {y}");
            }
        })+};
    }
    check!(u8, i8, u16, i16, u32, i32, u64, i64);
    Ok(())
}

#[test]
fn the_commonest_powers_are_exact_and_keep_the_special_values() -> Outcome {
    let values = [0.0, -0.0, 2.25, -0.5, 1e300, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    let same = |(x, y): (f64, f64)| x.to_bits() == y.to_bits() || (x.is_nan() && y.is_nan());
    for exponent in [2.0, -1.0, 0.5] {
        let powers = Vector::from(values.to_vec()).pow(exponent).to_vec()?;
        let expected = values.map(|x| x.powf(std::hint::black_box(exponent)));
        assert!(powers.iter().copied().zip(expected).all(same), "{powers:?} for {exponent}");
    }
    Ok(())
}

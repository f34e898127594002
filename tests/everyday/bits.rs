use rand::Rng;
use vsip::BitOrder::{LsbFirst, MsbFirst};
use vsip::Crc;
use vsip::prelude::*;

use crate::{Outcome, assert_refused, generator};

#[test]
fn packing_matches_a_plain_loop_along_either_axis() -> Outcome {
    let mut random = generator(1);
    for (len, order) in
        [(0, MsbFirst), (5, LsbFirst), (21, MsbFirst), (64, LsbFirst), (9001, MsbFirst)]
    {
        let bits = Matrix::from_shape_fn((3, len), |_| random.random::<bool>())?;
        let plain = bits.to_ndarray()?;
        let bytes = Matrix::from_shape_fn((3, len.div_ceil(8)), |(row, byte)| {
            let bit = |k: usize| u8::from(plain.get((row, 8 * byte + k)) == Some(&true));
            (0..8).map(|k| bit(k) << if order == MsbFirst { 7 - k } else { k }).sum::<u8>()
        })?;
        assert_eq!(bits.pack_bits(Axis(1), order), bytes);
        assert_eq!(bits.t().pack_bits(Axis(0), order), bytes.t());
        assert_eq!(bytes.unpack_bits(Axis(1), order).slice(s![.., ..len]), bits);
        assert_eq!(bytes.t().unpack_bits(Axis(0), order).slice(s![..len, ..]), bits.t());
        assert_eq!(bytes.count_ones().sum().get()?, bits.count().get()? as u64);
    }
    Ok(())
}

#[test]
fn xor_folds_match_a_plain_loop() -> Outcome {
    let mut random = generator(2);
    for len in [0, 1, 2, 16, 17, 257, 5000] {
        let words = Matrix::from_shape_fn((3, len), |_| random.random::<i32>())?;
        let expected = Vector::from(words.to_ndarray()?.fold_axis(Axis(1), 0, |a, b| a ^ b));
        assert_eq!(words.xor_fold_axis(Axis(1)), expected);
        assert_eq!(words.t().xor_fold_axis(Axis(0)), expected);
        assert_eq!(words.lt(0).xor_fold().get()?, words.lt(0).count().get()? % 2 == 1);
    }
    Ok(())
}

#[test]
fn named_crcs_give_their_published_check_values() -> Outcome {
    let checks = [
        (Crc::IBM_3740, 0x29b1),
        (Crc::IBM_SDLC, 0x906e),
        (Crc::LTE_A, 0xcd_e703),
        (Crc::ISO_HDLC, 0xcbf4_3926),
        (Crc::ISCSI, 0xe306_9283),
        (Crc::XZ, 0x995d_c9bb_df19_39fa),
    ];
    for (crc, check) in checks {
        assert_eq!(Vector::from(*b"123456789").crc(Axis(0), crc).get()?, check);
    }
    Ok(())
}

fn plain_crc(bits: impl Iterator<Item = bool>, crc: Crc) -> u64 {
    let unused = 64 - crc.width;
    let register = bits.fold(crc.initial << unused, |register, bit| {
        register << 1 ^ if (register >> 63 == 1) != bit { crc.polynomial << unused } else { 0 }
    });
    crc.final_xor ^ if crc.reflects_output { register.reverse_bits() } else { register >> unused }
}

#[test]
fn any_crc_matches_a_plain_shift_register() -> Outcome {
    let mut random = generator(3);
    let widths = [1, 3, 8, 11, 16, 24, 32, 33, 64, 5, 32, 64];
    let lens = [40, 300, 0, 1, 17, 129, 5000, 16, 700, 524_288, 530_003, 524_290];
    for (width, len) in widths.into_iter().zip(lens) {
        let [polynomial, initial, final_xor] =
            [(); 3].map(|()| random.random::<u64>() >> (64 - width));
        let (reflects_input, reflects_output) = random.random();
        let crc = Crc { width, polynomial, initial, reflects_input, reflects_output, final_xor };
        let bytes = Matrix::from_shape_fn((len, 3), |_| random.random::<u8>())?;
        let plain = bytes.to_ndarray()?;
        let bits_of = |&byte: &u8| {
            (0..8).map(move |k| byte >> if reflects_input { k } else { 7 - k } & 1 == 1)
        };
        let of_bytes =
            plain.columns().into_iter().map(|lane| plain_crc(lane.iter().flat_map(bits_of), crc));
        assert_eq!(bytes.crc(Axis(0), crc).to_vec()?, of_bytes.collect::<Vec<_>>(), "{crc:?}");
        let of_bits =
            plain.columns().into_iter().map(|lane| plain_crc(lane.iter().map(|&x| x > 99), crc));
        assert_eq!(bytes.t().gt(99).crc(Axis(1), crc).to_vec()?, of_bits.collect::<Vec<_>>());
    }
    Ok(())
}

#[test]
fn a_long_message_takes_few_kernels() -> Outcome {
    let message = Vector::from(vec![7_u8; 1 << 25]);
    let crc = message.crc(Axis(0), Crc::ISO_HDLC).explain();
    assert!(crc.kernel_count() <= 8, "{crc}");
    assert_eq!(message.xor_fold().explain().kernel_count(), 1);
    assert_eq!(message.gt(3).pack_bits(Axis(0), MsbFirst).explain().kernel_count(), 1);
    assert_eq!(message.unpack_bits(Axis(0), MsbFirst).explain().kernel_count(), 1);
    Ok(())
}

#[test]
#[ignore = "needs NVRTC"]
fn kernels_on_words_compile_for_an_h100() -> Outcome {
    vsip::conformance::compile_only_device(90)?.scope(|| {
        let message = Vector::from(vec![7_u8; 999_999]);
        let bits = message.unpack_bits(Axis(0), LsbFirst).evaluated()?;
        bits.pack_bits(Axis(0), MsbFirst).xor_fold().eval()?;
        bits.xor_fold().eval()?;
        message.crc(Axis(0), Crc::XZ).eval()
    })
}

#[test]
fn bad_crcs_are_refused() {
    let message = Vector::from([1_u8]);
    assert_refused(message.try_crc(Axis(0), Crc::new(0, 0)), "1 to 64 bits");
    assert_refused(message.try_crc(Axis(0), Crc::new(8, 0x107)), "polynomial");
    assert_refused(message.try_crc(Axis(1), Crc::XZ), "axis 1");
}

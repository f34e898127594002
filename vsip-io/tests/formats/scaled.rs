use vsip::Result;
use vsip::prelude::*;
use vsip_io::Reader;

use crate::fixtures::{self, LITTLE, assert_fails, options};

fn raw<'a>(name: &str, bytes: &'a [u8]) -> Result<Reader<'a>> {
    let datatype = name.parse()?;
    Reader::new_with(bytes, &options(|it| it.raw = Some(datatype)))
}

#[test]
fn integers_are_scaled_by_their_format() -> Result<()> {
    let floats = [0.25_f32.to_be_bytes(), (-3.0_f32).to_be_bytes()].concat();
    let wav = LITTLE.file(&LITTLE.format(1, 2, 1, 8), &[128, 0]);
    let npy = fixtures::npy("'|u1'", false, "(1, 2)", &[7, 200]);
    let iq = options(|it| it.iq = true);
    let cases = [
        (raw("cu8", &[0, 255])?, (-1.0, 1.0)),
        (raw("cs8", &[128, 64])?, (-1.0, 0.5)),
        (raw("cs16", &[0, 0x80, 0, 0x20])?, (-1.0, 0.25)),
        (raw("ru16_le", &[255, 255])?, (1.0, 0.0)),
        (raw("cf32_be", &floats)?, (0.25, -3.0)),
        (Reader::new_with(&wav[..], &iq)?, (0.0, -1.0)),
        (Reader::new_with(&npy[..], &iq)?, (7.0, 200.0)),
    ];
    for (mut reader, (re, im)) in cases {
        assert_eq!(reader.read_scaled::<Complex<f64>>()?, Matrix::from([[Complex::new(re, im)]]));
    }
    Ok(())
}

#[test]
fn floats_of_the_type_asked_for_have_each_channel_as_a_row() -> Result<()> {
    let data: Vec<u8> = (0..12_u8).flat_map(|k| f32::from(k).to_be_bytes()).collect();
    let npy = fixtures::npy("'>c8'", false, "(3, 2)", &data);
    let pair = |k: f32| Complex::new(k, k + 1.0);
    let expected = Matrix::from([[0.0, 4.0, 8.0].map(pair), [2.0, 6.0, 10.0].map(pair)]);
    assert_eq!(Reader::new(&npy[..])?.read_scaled::<Complex<f32>>()?, expected);
    Ok(())
}

#[test]
fn blocks_have_each_channel_as_a_row_and_follow_on() -> Result<()> {
    let data: Vec<u8> = (0..3 * 1001_i16).flat_map(i16::to_le_bytes).collect();
    let file = LITTLE.file(&LITTLE.format(1, 3, 2, 16), &data);
    let mut reader = Reader::new(&file[..])?;
    let blocks = reader.blocks::<f32>(100)?.collect::<Result<Vec<_>>>()?;
    assert_eq!(blocks.len(), 11);
    for (index, block) in blocks.iter().enumerate() {
        let sample = |(channel, frame)| (3 * (100 * index + frame) + channel) as f32 / 32768.0;
        assert_eq!(block, &Matrix::from_shape_fn((3, if index < 10 { 100 } else { 1 }), sample)?);
    }
    Ok(())
}

#[test]
fn the_conversion_is_part_of_the_kernel_that_uses_it() -> Result<()> {
    let device = Device::builder(Device::default().name()).open()?;
    let bytes = vec![255; 1 << 20];
    let samples = device.scope(|| raw("cu8", &bytes)?.read_scaled::<Complex<f32>>())?;
    assert_eq!(samples.norm_sqr().max().get()?, 2.0);
    assert!(device.stats().peak_bytes < 2 * bytes.len(), "{:?}", device.stats());
    Ok(())
}

#[test]
fn requests_that_do_not_fit_are_refused() -> Result<()> {
    assert_fails(raw("cu8", &[0; 4])?.read_scaled::<f32>(), "read Complex<f32>");
    assert_fails(raw("cu8", &[0; 4])?.read_into(&mut [0_u8; 1]), "cannot hold a frame");
    assert_fails(raw("cu8", &[0; 4])?.read_into(&mut [0_i8; 2]), "holds u8, not i8");
    let mono = LITTLE.file(&LITTLE.format(1, 1, 2, 16), &[]);
    assert_fails(Reader::new_with(&mono[..], &options(|it| it.iq = true)), "pairs");
    Ok(())
}

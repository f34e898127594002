use vsip::prelude::*;
use vsip::{DType, Ix1, Ix2, Result};
use vsip_io::Reader;

use crate::containers::Mat;
use crate::fixtures::{assert_fails, contents, contents_with, options};

const LITTLE: Mat = Mat { is_big_endian: false };
/// The codes of classes.
const CHAR: u32 = 4;
const DOUBLE: u32 = 6;
const INT16: u32 = 10;
/// The codes of stored types.
const U8: u32 = 2;
const I16: u32 = 3;

#[test]
fn complex_parts_are_joined_from_the_types_that_they_are_stored_in() -> Result<()> {
    // More than is decoded at a time.
    let len = 20_001_i16;
    let expected =
        Vec::from_iter((0..len).map(|n| Complex::new(f64::from(-n), f64::from(n as u8))));
    for mat in [LITTLE, Mat { is_big_endian: true }] {
        let encode = if mat.is_big_endian { i16::to_be_bytes } else { i16::to_le_bytes };
        let real = Vec::from_iter((0..len).flat_map(|n| encode(-n)));
        let imaginary = Vec::from_iter((0..len).map(|n| n as u8));
        let variables = [
            mat.matrix("note", CHAR, &[1, 5], &[(16, b"hello")]),
            mat.matrix("x", DOUBLE, &[1, len as u32], &[(I16, &real), (U8, &imaginary)]),
            mat.matrix("Fs", DOUBLE, &[1, 1], &[(U8, &[200])]),
            mat.scalar("center_freq", 1e9),
        ];
        for file in
            [mat.file(&variables), mat.file(&variables.each_ref().map(|it| mat.compressed(it)))]
        {
            let info = contents(&file)?.info;
            assert_eq!((info.sample_rate, info.centre_frequency), (Some(200.0), Some(1e9)));
            assert!(
                Reader::new(&file[..])?.read_stored::<Complex<f64>, Ix1>()?.to_vec()? == expected
            );
        }
    }
    Ok(())
}

#[test]
fn a_matrix_has_a_channel_in_each_column_and_is_not_scaled() -> Result<()> {
    let file = LITTLE.file(&[LITTLE.matrix("y", INT16, &[3, 2], &[(U8, &[1, 2, 3, 4, 5, 6])])]);
    assert_eq!(contents(&file)?.info.sample_type, DType::I16);
    assert_eq!(
        Reader::new(&file[..])?.read_stored::<i16, Ix2>()?,
        Matrix::from([[1, 4], [2, 5], [3, 6]])
    );
    assert_eq!(Reader::new(&file[..])?.read_scaled::<f32>()?.row(1).to_vec()?, [4.0, 5.0, 6.0]);
    Ok(())
}

#[test]
fn a_field_of_a_structure_takes_the_rate_that_is_nearest() -> Result<()> {
    let samples = |name| LITTLE.matrix(name, DOUBLE, &[2, 1], &[(U8, &[1, 2])]);
    let file = LITTLE.file(&[
        LITTLE.compressed(
            &LITTLE.structure("a", &[("x", samples("")), ("fs", LITTLE.scalar("", 2.0))]),
        ),
        LITTLE.structure("b", &[("empty", LITTLE.element(14, &[])), ("y", samples(""))]),
        LITTLE.scalar("XDelta", 1.0 / 49.0),
    ]);
    assert_fails(contents(&file), "(\"a.x\", \"b.y\"): select one");
    for (name, rate) in [("a.x", 2.0), ("y", 49.0)] {
        let found = contents_with(&file, &options(|it| it.select = Some(name.into())))?;
        assert_eq!(
            (found.bytes, found.info.sample_rate),
            ([1.0, 2.0].map(f64::to_le_bytes).concat(), Some(rate))
        );
    }
    Ok(())
}

#[test]
fn what_cannot_be_read_is_named() {
    let variable = LITTLE.matrix("x", DOUBLE, &[1, 9], &[(U8, &[7; 9])]);
    let (whole, mut wrong_sum) = (
        LITTLE.file(std::slice::from_ref(&variable)),
        LITTLE.file(&[LITTLE.compressed(&variable)]),
    );
    *wrong_sum.last_mut().unwrap() ^= 1;
    let cases = [
        ([&whole[..124], b"\0\x02IM"].concat(), "version 7.3"),
        (whole[..whole.len() - 9].to_vec(), "cut short"),
        (wrong_sum, "cannot be decompressed"),
        (LITTLE.file(&[]), "no arrays of numbers"),
        (LITTLE.file(&[LITTLE.matrix("x", DOUBLE, &[9, 9], &[(U8, &[7; 9])])]), "9 bytes for 81"),
        (LITTLE.file(&[variable, LITTLE.scalar("fs", 0.0)]), "makes the sample rate 0"),
    ];
    for (file, cause) in cases {
        assert_fails(contents(&file), cause);
    }
}

#[test]
fn only_an_array_that_rises_and_fits_the_samples_is_their_time_axis() -> Result<()> {
    let array = |name, values: &[u8]| {
        LITTLE.matrix(name, DOUBLE, &[1, values.len() as u32], &[(U8, values)])
    };
    let (signal, ramp) = ([3, 1, 4, 1], [0, 1, 2, 3]);
    for variables in
        [[array("time", &signal), array("freq", &ramp)], [array("T", &ramp), array("pos", &[1, 2])]]
    {
        assert_fails(contents(&LITTLE.file(&variables)), "select one");
    }
    for (variables, name) in [
        ([array("t", &ramp), array("y", &signal)], "y"),
        ([array("T", &signal), LITTLE.scalar("fs", 100.0)], "T"),
    ] {
        assert_eq!(Reader::new(&LITTLE.file(&variables)[..])?.selected(), Some(name));
    }
    Ok(())
}

#[test]
fn the_rate_of_a_code_is_no_sample_rate() -> Result<()> {
    for (scalars, rate, warnings) in [
        (&[("rate", 0.5)][..], None, 1),
        (&[("rate", 0.5), ("fs", 1e6)], Some(1e6), 0),
        (&[("rate", 8e3)], Some(8e3), 0),
        (&[("fs", 0.5)], Some(0.5), 0),
    ] {
        let mut variables = vec![LITTLE.matrix("y", DOUBLE, &[2, 1], &[(U8, &[1, 2])])];
        variables.extend(scalars.iter().map(|&(name, value)| LITTLE.scalar(name, value)));
        let found = contents(&LITTLE.file(&variables))?;
        assert_eq!((found.info.sample_rate, found.warnings.len()), (rate, warnings));
    }
    Ok(())
}

use proptest::collection::vec;
use proptest::prelude::*;
use vsip::DType;
use vsip::prelude::*;
use vsip::{Element, Ix0, Ix1, Ix2, IxDyn, Result};
use vsip_io::{Format, Info, Output, Reader, Writer, npy};

use crate::fixtures::{self, Folder, assert_fails, contents};

const CODES: [&str; 14] =
    ["b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"];

proptest! {
    #[test]
    fn every_type_order_and_shape_is_read_in_row_order(
        kind in 0..14_usize, is_big: bool, is_fortran: bool, shape in vec(0..4_usize, 0..4), seed: u64,
    ) {
        let (sample_type, mut random) = (DType::ALL[kind], fastrand::Rng::with_seed(seed));
        let (size, len) = (sample_type.size(), shape.iter().product::<usize>());
        let rows: Vec<u8> = (0..len * size).map(|_| random.u8(..)).collect();
        let mut data = rows.clone();
        for (flat, element) in rows.chunks(size).enumerate().filter(|_| is_fortran) {
            let step = |(rest, place), &axis| (rest / axis, place * axis + rest % axis);
            let (_, place): (usize, usize) = shape.iter().rev().fold((flat, 0), step);
            data[place * size..][..size].copy_from_slice(element);
        }
        if is_big {
            data.chunks_mut(sample_type.real().size()).for_each(<[u8]>::reverse);
        }
        let descr = format!("'{}{}'", if is_big { '>' } else { '<' }, CODES[kind]);
        let axes: String = shape.iter().map(|axis| format!("{axis},")).collect();
        let found = contents(&fixtures::npy(&descr, is_fortran, &format!("({axes})"), &data))?;
        prop_assert_eq!((found.info.sample_type, found.info.shape()), (sample_type, Some(shape)));
        prop_assert_eq!(&found.bytes, &rows);

        let mut written = Vec::new();
        let mut writer = Writer::new(Output::pipe(&mut written), Format::Npy, &found.info)?;
        writer.write_bytes(&rows)?;
        writer.finish()?;
        prop_assert_eq!((written.len() - rows.len()) % 64, 0);
        prop_assert_eq!(contents(&written)?, found);
    }
}

#[test]
fn arrays_come_back_as_they_were_written() -> Result<()> {
    fn check<T: Element>(shape: &[usize], elements: Vec<T>) -> Result<()> {
        let folder = Folder::new();
        npy::write(folder.path("a"), &Array::from_shape_vec(shape, elements.clone())?)?;
        let array = npy::read::<T, IxDyn>(folder.path("a"))?;
        assert_eq!((array.shape(), array.to_vec()?), (shape, elements));
        Ok(())
    }
    check(&[], vec![3.4_f32])?;
    check(&[3], vec![true, false, true])?;
    check(&[1, 2], vec![Complex::new(1.0, -2.0), Complex::new(0.5_f64, 0.0)])?;
    check(&[2], vec![usize::MAX, 1])?;
    check(&[1], vec![f16::from_f32(0.25)])?;
    check::<i8>(&[0, 3], vec![])?;
    check::<i8>(&[3, 0], vec![])?;
    check(&[3, 50_001], (0..150_003).collect())
}

#[test]
fn fortran_order_is_turned_whole_and_after_a_block() -> Result<()> {
    let file = fixtures::npy("'>i2'", true, "(2, 3)", &[0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 0, 6]);
    assert_eq!(Reader::new(&file[..])?.read_stored::<i16, Ix2>()?.to_vec()?, [1, 2, 3, 4, 5, 6]);
    assert_eq!(Reader::new(&file[..])?.read_scaled::<f32>()?.row(2).to_vec()?, [3.0, 6.0]);
    let (mut reader, mut block) = (Reader::new(&file[..])?, [0_i16; 4]);
    assert_eq!((reader.read_into(&mut block)?, block), (3, [1, 2, 3, 0]));
    assert_eq!(reader.read_stored::<i16, Ix2>()?, Matrix::from([[4, 5, 6]]));
    Ok(())
}

#[test]
fn any_byte_but_zero_is_true() -> Result<()> {
    let file = fixtures::npy("'|b1'", false, "(3L,)", &[0, 2, 255]);
    let truths = Reader::new(&file[..])?.read_stored::<bool, Ix1>()?;
    assert_eq!(truths.cast::<u8>().to_vec()?, [0, 1, 1]);
    Ok(())
}

#[test]
fn the_wrong_type_or_rank_is_named() -> Result<()> {
    let folder = Folder::new();
    npy::write(folder.path("a.npy"), &Matrix::from([[1.0_f64, 2.0]]))?;
    assert_fails(npy::read::<f32, Ix2>(folder.path("a.npy")), "a.npy: it holds f64, not f32");
    assert_fails(npy::read::<f64, Ix0>(folder.path("a.npy")), "[1, 2] has 2 axes, not 0");
    assert_fails(npy::read::<f64, Ix0>(folder.put("b.npy", "text")), "not a .npy file");
    Ok(())
}

#[test]
fn what_cannot_be_read_is_named() {
    let nested = format!("{}1,{}", "(".repeat(4000), ")".repeat(4000));
    let cases = [
        ("[('a', '<i4'), ('b', '<f4')]", "(2,)", "structured arrays"),
        ("'|O'", "(2,)", "pickled objects"),
        ("'<U4'", "(2,)", "strings"),
        ("'<M8[ns]'", "(2,)", "dates"),
        ("'<f16'", "(2,)", "long doubles"),
        ("'<f4'", "(1000000000000,)", "holds 8 of the 4000000000000 bytes"),
        ("'<f4'", "(4294967296, 4294967296, 0)", "more than 2^58 bytes"),
        ("'<f4'", "(0xFFFFFFFFFF, 0xFFFFFFFFFF)", "damaged"),
        ("'<f4'", "(-1,)", "damaged"),
        ("'<f4'", &nested, "damaged"),
        ("'<f4", "(2,)", "damaged"),
    ];
    for (descr, shape, cause) in cases {
        assert_fails(contents(&fixtures::npy(descr, false, shape, &[0; 8])), cause);
    }
    assert_fails(contents(b"\x93NUMPY\x02\x00\xFF\xFF\xFF\xFF{"), "claims 4294967295 bytes");
    assert_fails(contents(b"\x93NUMPY\x09\x00\0\0"), "version 9.0");
    assert_fails(contents(b"PK\x03\x04"), "zip directory is damaged");
    assert_fails(contents(b""), "empty");
}

#[test]
fn a_pipe_gets_the_true_length_or_an_error() -> Result<()> {
    let write = |frames, pipe: &mut Vec<u8>| {
        let mut info = Info::new(DType::U8, &[2]);
        info.frames = frames;
        let mut writer = Writer::new(Output::pipe(pipe), Format::Npy, &info)?;
        writer.write(&[1_u8, 2, 3, 4, 5, 6])?;
        writer.finish()
    };
    let mut pipe = Vec::new();
    write(None, &mut pipe)?;
    assert_eq!(Reader::new(&pipe[..])?.read_stored()?, Matrix::from([[1_u8, 2], [3, 4], [5, 6]]));
    assert_fails(write(Some(4), &mut pipe), "3 frames were written after a header that says 4");
    Ok(())
}

#[test]
fn a_part_is_the_same_in_either_order_of_axes_and_of_bytes() -> Result<()> {
    let (folder, element) =
        (Folder::new(), |i: usize, j: usize, k: usize| (100 * i + 10 * j + k) as u16);
    let rows = vsip::ndarray::Array3::from_shape_fn((3, 4, 5), |(i, j, k)| element(i, j, k));
    let little: Vec<u8> = rows.iter().flat_map(|x| x.to_le_bytes()).collect();
    let big_columns: Vec<u8> = rows.t().iter().flat_map(|x| x.to_be_bytes()).collect();
    let expected = Tensor::from_shape_fn((2, 3, 3), |(i, j, k)| {
        element([2, 0][i], [1, 2, 1][j], [0, 3, 4][k])
    })?;
    for (descr, is_fortran, data) in [("'<u2'", false, little), ("'>u2'", true, big_columns)] {
        let file = fixtures::npy(descr, is_fortran, "(3, 4, 5)", &data);
        let parts = npy::Parts::open(folder.put("a", &file))?;
        let read = |last| parts.read::<u16, vsip::Ix3>(&[vec![2..3, 0..1], vec![1..3, 1..2], last]);
        assert_eq!(read(vec![0..1, 3..5])?, expected);
        assert_eq!(read(vec![])?.shape(), [2, 3, 0]);
        assert_fails(read(vec![0..1, 3..6]), "3..6 is outside axis 2");
        assert_fails(parts.read::<f32, IxDyn>(&[[], [], []]), "it holds u16, not f32");
        assert_fails(parts.read::<u16, IxDyn>(&[[], []]), "has 3 axes, not 2");
        assert_fails(npy::Parts::open(folder.put("b", &file[..file.len() - 1])), "cut short");
    }
    Ok(())
}

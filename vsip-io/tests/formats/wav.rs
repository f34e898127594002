use std::io::{self, Read};

use proptest::prelude::*;
use vsip::DType;
use vsip::prelude::*;
use vsip::{Ix1, Ix2, Result};
use vsip_io::{Format, Info, Output, Reader, Warning, Writer, wav};

use crate::fixtures::{Folder, LITTLE, Riff, assert_fails, contents, rf64};

proptest! {
    #[test]
    fn integers_of_every_width_are_read_up_to_any_cut(
        width in 1..=8_usize, channels in 1..5_usize, frames in 1..20_usize, other_len in 0..5_usize,
        is_big_endian: bool, is_extensible: bool, cut in prop::option::of(0..1000_usize), seed: u64,
    ) {
        let (riff, mut random) = (Riff { is_big_endian }, fastrand::Rng::with_seed(seed));
        let values: Vec<usize> = (0..frames * channels).map(|_| random.usize(..)).collect();
        let data: Vec<u8> = values.iter().flat_map(|&value| riff.number(value, width)).collect();
        let format = if is_extensible { Riff::extensible } else { Riff::format };
        let format = riff.chunk("fmt ", &format(riff, 1, channels, width, 8 * width));
        let other = riff.chunk("LIST", &vec![1; other_len]);
        let start = 12 + 2 * other.len() + format.len() + 8;
        let mut file = riff.of_chunks(&[other.clone(), format, other.clone(), riff.chunk("data", &data), other]);
        let held = cut.map_or(data.len(), |cut| cut % data.len());
        file.truncate(cut.map_or(file.len(), |_| start + held));

        let (read, size) = (contents(&file)?, width.next_power_of_two());
        let found = held / (width * channels);
        let widened = |&value: &usize| LITTLE.number(value << (8 * (size - width)), size);
        prop_assert_eq!(read.bytes, Vec::from_iter(values[..found * channels].iter().flat_map(widened)));
        prop_assert_eq!(read.info.shape(), Some(if channels == 1 { vec![found] } else { vec![found, channels] }));
        prop_assert_eq!(read.warnings, Vec::from_iter(cut.map(|_| Warning::CutShort { claimed: frames, found })));
    }

    /// As KiwiSDR writes them, but of any lengths, and perhaps with a header that counts only the first.
    #[test]
    fn every_data_chunk_is_read(
        lens in prop::collection::vec(1..9_usize, 1..6), is_big_endian: bool, is_finished: bool, cut in 0..2_usize,
    ) {
        let riff = Riff { is_big_endian };
        let values = Vec::from_iter((0..lens.iter().sum::<usize>()).map(|k| 0x10203 * (k + 1)));
        let (mut chunks, mut rest) = (vec![riff.chunk("fmt ", &riff.format(1, 1, 3, 24))], &values[..]);
        for &len in &lens {
            let data = rest.split_off(..len).unwrap().iter().flat_map(|&value| riff.number(value, 3));
            chunks.extend([riff.chunk("kiwi", &[0; 10]), riff.chunk("data", &Vec::from_iter(data))]);
        }
        let counted = if is_finished { chunks.len() } else { 3 };
        let mut file = [riff.of_chunks(&chunks[..counted]), chunks[counted..].concat()].concat();
        file.truncate(file.len() - 2 * cut);

        let (claimed, found) = (values.len(), values.len() - cut);
        let exact = Vec::from_iter(values[..found].iter().map(|&value| (value << 8) as i32));
        prop_assert_eq!(contents(&file)?.warnings, vec![Warning::CutShort { claimed, found }; cut]);
        let mut reader = Reader::open(Folder::new().put("a.wav", &file))?;
        prop_assert_eq!(reader.info().frames, Some(found));
        prop_assert_eq!(&reader.read_stored::<i32, Ix1>()?.to_vec()?, &exact);
        prop_assert_eq!(Reader::new(&file[..])?.read_stored::<i32, Ix1>()?.to_vec()?, exact);
    }

    #[test]
    fn what_is_written_to_a_file_or_a_pipe_is_read_back(
        kind in 0..6_usize, channels in 2..6_usize, frames in 0..9_usize, rate in 1..u32::MAX, seed: u64,
    ) {
        use DType::*;
        let mut info = Info::new([U8, I16, I32, I64, F32, F64][kind], &[channels]);
        (info.frames, info.sample_rate) = (Some(frames), Some(rate.into()));
        let mut random = fastrand::Rng::with_seed(seed);
        let bytes: Vec<u8> = (0..frames * info.frame_bytes()).map(|_| random.u8(..)).collect();
        let (folder, mut pipe) = (Folder::new(), Vec::new());
        for output in [Output::create(folder.path("a"))?, Output::pipe(&mut pipe)] {
            let mut writer = Writer::new(output, Format::Wav, &info)?;
            bytes.chunks(5).try_for_each(|piece| writer.write_bytes(piece))?;
            writer.finish()?;
        }
        let file = std::fs::read(folder.path("a"))?;
        prop_assert_eq!(&file[4..8], LITTLE.number(file.len() - 8, 4));
        prop_assert_eq!(&pipe[4..8], [0xFF; 4]);
        for read in [contents(&file)?, contents(&pipe)?] {
            prop_assert_eq!((&read.info, &read.bytes, read.warnings), (&info, &bytes, vec![]));
        }
    }
}

#[test]
fn a_stream_with_no_length_gives_what_it_holds() -> Result<()> {
    let format = LITTLE.format(1, 1, 2, 16);
    let mut files = vec![rf64(&format, &[1, 0, 2, 0], usize::MAX), rf64(&format, &[1, 0, 2, 0], 0)];
    let lens = [(0, 0), (36, 0), (!0, !0), (0x7FFF_F024, 0x7FFF_F000), (0x8000_0024, 0x8000_0000)];
    for (riff_len, data_len) in lens {
        let mut file = LITTLE.file(&format, &[1, 0, 2, 0]);
        file[4..8].copy_from_slice(&u32::to_le_bytes(riff_len));
        file[40..44].copy_from_slice(&u32::to_le_bytes(data_len));
        files.push(file);
    }
    for mut file in files {
        assert_eq!(Reader::new(&file[..])?.read_stored::<i16, Ix1>()?.to_vec()?, [1, 2]);
        assert_eq!(contents(&file)?.warnings, []);
        file.push(3);
        assert_eq!(contents(&file)?.warnings, [Warning::PartialFrame { bytes: 1 }]);
    }
    Ok(())
}

#[test]
fn chunks_after_no_samples_are_not_samples() -> Result<()> {
    let format = LITTLE.chunk("fmt ", &LITTLE.format(1, 1, 2, 16));
    let file =
        LITTLE.of_chunks(&[format, LITTLE.chunk("data", &[]), LITTLE.chunk("LIST", b"INFO")]);
    assert_eq!(contents(&file)?.info.frames, Some(0));
    Ok(())
}

#[test]
fn floats_are_written_with_their_count_of_frames() -> Result<()> {
    let folder = Folder::new();
    wav::write(folder.path("a"), &Matrix::<f32>::zeros((5, 2)), 8000)?;
    let (file, fact) = (std::fs::read(folder.path("a"))?, LITTLE.chunk("fact", &[5, 0, 0, 0]));
    assert!(file.windows(fact.len()).any(|bytes| bytes == fact));
    Ok(())
}

#[test]
fn either_end_of_32_bits_may_hold_24() -> Result<()> {
    let (low, high) = ([0xA0, 0xFF, 0xFF, 0, 1, 0, 0, 0], [0, 0xA0, 0xFF, 0xFF, 0, 1, 0, 0]);
    let (plain, extensible) = (LITTLE.format(1, 1, 4, 24), LITTLE.extensible(1, 1, 4, 24));
    for (format, data) in [(&plain, low), (&extensible, low), (&extensible, high)] {
        let read = contents(&LITTLE.file(format, &data))?;
        assert_eq!((read.bytes, read.warnings.len()), (high.to_vec(), usize::from(data == low)));
    }
    Ok(())
}

#[test]
fn silence_of_any_length_does_not_hide_which_end_that_is() -> Result<()> {
    let (plain, extensible) = (LITTLE.format(1, 1, 4, 24), LITTLE.extensible(1, 1, 4, 24));
    let values = [[0; 100_000].as_slice(), &[256, -256, 1_234_567, -8_388_608]].concat();
    let shifted =
        |by: u32| Vec::from_iter(values.iter().flat_map(|value: &i32| (value << by).to_le_bytes()));
    for format in [plain, extensible] {
        for by in [0, 8] {
            let chunks = [("fmt ", &format[..]), ("data", &shifted(by)), ("LIST", b"INFO")];
            let read =
                contents(&LITTLE.of_chunks(&chunks.map(|(name, body)| LITTLE.chunk(name, body))))?;
            assert!(read.bytes == shifted(8));
            assert_eq!(read.warnings, Vec::from_iter((by == 0).then_some(Warning::LowJustified)));
        }
    }
    Ok(())
}

#[test]
fn what_cannot_be_read_is_named() {
    let cases = [
        (LITTLE.format(7, 1, 2, 16), "8 bits, not 16"),
        (LITTLE.extensible(2, 1, 1, 8), "ADPCM"),
        (LITTLE.format(0x1234, 1, 1, 8), "encoding 0x1234"),
        (LITTLE.format(3, 1, 2, 16), "16-bit floats"),
        (LITTLE.format(1, 0, 2, 16), "0 channels"),
        (LITTLE.format(1, 2, 1, 16), "2 channels of 16 bits in 2 bytes"),
        (vec![1, 0], "only 2 bytes"),
    ];
    for (format, cause) in cases {
        assert_fails(contents(&LITTLE.file(&format, &[0; 4])), cause);
    }
    assert_fails(contents(&LITTLE.of_chunks(&[LITTLE.chunk("data", &[])])), "no fmt chunk");
    assert_fails(contents(&LITTLE.of_chunks(&[])), "before any data chunk");
    assert_fails(contents(b"RIFF\0\0\0\0AVI "), "\"AVI \"");
}

#[test]
fn complex_samples_are_two_channels_and_other_types_are_refused() -> Result<()> {
    let folder = Folder::new();
    wav::write(folder.path("a"), &Vector::from([Complex::new(1.0_f32, 2.0)]), 8000)?;
    assert_eq!(
        Reader::open(folder.path("a"))?.read_stored::<f32, Ix2>()?,
        Matrix::from([[1.0, 2.0]])
    );
    assert_fails(wav::write(folder.path("b"), &Vector::from([1_i8]), 8000), "not i8");
    assert_fails(
        wav::write(folder.path("b"), &Matrix::<f32>::zeros((2, 48_000)), 8000),
        "first axis",
    );
    assert_eq!(folder.count(), 1);
    Ok(())
}

#[test]
fn a_stream_may_pass_4_gib() -> Result<()> {
    struct Untouched;
    impl Read for Untouched {
        fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
            Ok(target.len())
        }
    }
    let header = rf64(&LITTLE.format(1, 1, 1, 8), &[], 5 << 30);
    let mut reader = Reader::new(header.chain(Untouched.take(5 << 30)))?;
    reader.skip_rest()?;
    assert_eq!((reader.position(), reader.warnings()), (5 << 30, &[][..]));
    Ok(())
}

#[test]
fn channels_that_come_before_time_are_refused() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (path, stereo) = (folder.path().join("sound.wav"), Matrix::<f32>::zeros((2, 1000)));
    assert!(
        wav::write(&path, &stereo, 8000)
            .unwrap_err()
            .to_string()
            .contains("time must be the first axis")
    );
    assert!(!path.exists());
    wav::write(&path, &stereo.t(), 8000)?;
    let mut writer = Writer::create(&path, Reader::open(&path)?.info())?;
    assert!(
        writer
            .write_array(&stereo.row(0))
            .unwrap_err()
            .to_string()
            .contains("not frames of shape [2]")
    );
    Ok(())
}

#[test]
fn a_quiet_start_does_not_make_later_samples_wrap() -> Result<()> {
    let file = |values: &[i32]| {
        let data = Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes()));
        (LITTLE.file(&LITTLE.format(1, 1, 4, 24), &data), data)
    };
    let (high, data) = file(&[[512, -512].repeat(40_000), vec![1 << 30]].concat());
    let read = contents(&high)?;
    assert!(read.bytes == data && read.warnings.is_empty());
    let (wide, _) = file(&[[1, -1].repeat(40_000), vec![1 << 30]].concat());
    assert_fails(contents(&wide), "a later one needs more bits");
    Ok(())
}

#[test]
fn the_extensible_rifx_of_sox_is_pcm() -> Result<()> {
    let big = Riff { is_big_endian: true };
    let mut format = big.extensible(1, 1, 3, 24);
    format[24..28].copy_from_slice(&[0, 1, 0, 0]);
    assert_eq!(contents(&big.file(&format, &[1, 2, 3]))?.bytes, [0, 3, 2, 1]);
    Ok(())
}

//! The headers of radio programs: the auxi chunk, .sdriq and MIDAS BLUE.

use vsip::prelude::*;
use vsip::{DType, Result};
use vsip_io::{Format, Info, Origin, Output, Reader, Warning, Writer};

use crate::containers::{Blue, sdriq};
use crate::fixtures::{Folder, LITTLE, assert_fails, contents};

fn wav(channels: usize, chunk: Vec<u8>) -> Vec<u8> {
    let format = LITTLE.chunk("fmt ", &LITTLE.format(1, channels, 2, 16));
    LITTLE.of_chunks(&[format, chunk, LITTLE.chunk("data", &[0; 8])])
}

fn auxi(centre: u32) -> Vec<u8> {
    LITTLE.chunk(
        "auxi",
        &[&2026_u16.to_le_bytes()[..], &[0; 30], &centre.to_le_bytes(), &[0; 32]].concat(),
    )
}

#[test]
fn a_chunk_marks_pairs_of_channels_as_iq() -> Result<()> {
    let xml = "\u{FEFF}<?xml version=\"1.0\"?>\r\n<Root><Definition Name=\"é\" RadioCenterFreq=\"7100000\"/></Root>";
    let wide = Vec::from_iter(xml.encode_utf16().flat_map(u16::to_le_bytes));
    for (chunk, centre) in [
        (auxi(7_100_000), Some(7.1e6)),
        (auxi(0), None),
        (LITTLE.chunk("auxi", xml.as_bytes()), Some(7.1e6)),
        (LITTLE.chunk("auxi", &wide), Some(7.1e6)),
        (LITTLE.chunk("kiwi", &[0; 10]), None),
    ] {
        for (channels, expected) in
            [(1, (1, false, None)), (2, (1, true, centre)), (4, (2, true, centre))]
        {
            let info = contents(&wav(channels, chunk.clone()))?.info;
            assert_eq!((info.channels(), info.is_complex(), info.centre_frequency), expected);
        }
    }
    Ok(())
}

#[test]
fn a_chunk_and_a_name_complete_each_other() -> Result<()> {
    let (folder, last) = (Folder::new(), [wav(2, Vec::new()), auxi(5)].concat());
    for (name, file, expected) in [
        (
            "HDSDR_20260101_000000Z_7100kHz_RF.wav",
            wav(2, auxi(7_100_123)),
            Some((7_100_123.0, Origin::Chunk("auxi"))),
        ),
        (
            "HDSDR_20260101_000000Z_7100kHz_RF.wav",
            wav(2, auxi(0)),
            Some((7.1e6, Origin::Name("HDSDR"))),
        ),
        (
            "HDSDR_20260101_000000Z_5760000kHz_RF.wav",
            wav(2, auxi(1_465_032_704)),
            Some((5.76e9, Origin::Name("HDSDR"))),
        ),
        ("HDSDR_20260101_000000Z_7100kHz_AF.wav", wav(2, auxi(7_100_123)), None),
        (
            "HDSDR_20260101_000000Z_5760000kHz_RF.wav",
            wav(2, auxi(739_550_000)),
            Some((739.55e6, Origin::Chunk("auxi"))),
        ),
        ("out_7100kHz_AF.wav", wav(2, auxi(5)), Some((5.0, Origin::Chunk("auxi")))),
        ("a.wav", last, Some((5.0, Origin::Chunk("auxi")))),
    ] {
        let reader = Reader::open(folder.put(name, file))?;
        assert_eq!(reader.info().is_complex(), expected.is_some());
        let origin = reader.origins().centre_frequency.clone();
        assert_eq!(reader.info().centre_frequency.map(|centre| (centre, origin)), expected);
    }
    Ok(())
}

#[test]
fn iq_that_is_written_as_wav_comes_back_with_its_centre() -> Result<()> {
    // The first byte of 60 is the `<` with which XML starts.
    for centre in [None, Some(0.0), Some(60.0), Some(433.92e6), Some(10_489.5e6), Some(-0.1)] {
        let (mut info, mut file) = (Info::new(DType::C32, &[]), Vec::new());
        (info.sample_rate, info.centre_frequency) = (Some(2e6), centre);
        let mut writer = Writer::new(Output::pipe(&mut file), Format::Wav, &info)?;
        writer.write(&[1.0_f32, -2.0])?;
        writer.finish()?;
        let name = "HDSDR_20260101_000000Z_7100kHz_AF.wav";
        let mut reader = Reader::open(Folder::new().put(name, &file))?;
        assert_eq!(reader.info().centre_frequency, centre.or(Some(7.1e6)));
        assert_eq!(reader.read_scaled()?, Matrix::from([[Complex::new(1.0_f32, -2.0)]]));
    }
    Ok(())
}

#[test]
fn sdriq_has_16_or_24_bits() -> Result<()> {
    let narrow = sdriq(16, &[1 << 14, -1 << 13].map(i16::to_le_bytes).concat());
    let wide = sdriq(24, &[1 << 22, -1 << 21].map(i32::to_le_bytes).concat());
    for file in [narrow, wide] {
        let info = contents(&file)?.info;
        assert_eq!((info.sample_rate, info.centre_frequency), (Some(48e3), Some(1e10)));
        assert_eq!(
            Reader::new(&file[..])?.read_scaled()?,
            Matrix::from([[Complex::new(0.5, -0.25)]])
        );
    }
    assert_fails(contents(&sdriq(8, &[])), "16 or 24 bits, not 8");
    Ok(())
}

#[test]
fn blue_is_read_in_either_byte_order_and_detached() -> Result<()> {
    let (folder, keywords) = (Folder::new(), &[("GAIN", 3.0), ("RF_FREQ", 915e6)]);
    for (is_big_endian, data) in [(false, [1, 2, 3, 4]), (true, [2, 1, 4, 3])] {
        let blue = Blue { is_big_endian, keywords, ..Blue::new(b"CI") };
        let found = contents(&blue.file(&data))?;
        assert_eq!(
            (found.info.sample_rate, found.info.centre_frequency),
            (Some(44_100.0), Some(915e6))
        );
        assert_eq!((found.info.shape(), &found.bytes[..]), (Some(vec![1, 2]), &[1, 2, 3, 4][..]));
        let header = Blue { is_detached: true, ..blue }.file(&data);
        for path in [folder.put("a.tmp", &header), folder.put("a.det", data)] {
            assert_eq!(crate::fixtures::drain(Reader::open(path)?)?, found);
        }
        assert_fails(Reader::new(&header[..]), "detached");
        assert_fails(Reader::open(folder.put("b.tmp", &header)), "b.det: ");
    }
    let cut = &Blue::new(b"SF").file(&[0; 16])[..520];
    assert_eq!(contents(cut)?.warnings, [Warning::CutShort { claimed: 4, found: 2 }]);
    assert_fails(contents(&Blue::new(b"SP").file(&[])), "format \"SP\"");
    Ok(())
}

#[test]
fn blue_rows_are_joined_only_if_they_follow_on_in_time() -> Result<()> {
    for (seconds, shape, rate) in [(3.0 / 44_100.0, vec![6], 44_100.0), (0.5, vec![2, 3], 2.0)] {
        let info =
            contents(&Blue { rows: Some((3, seconds)), ..Blue::new(b"SB") }.file(&[0; 6]))?.info;
        assert_eq!((info.shape(), info.sample_rate), (Some(shape), Some(rate)));
    }
    Ok(())
}

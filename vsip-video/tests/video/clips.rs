//! Frames, and y4m.

use std::io::Read;

use vsip::prelude::*;
use vsip_io::Output;
use vsip_video::y4m::{self, Header, Reader, Writer};
use vsip_video::{Chroma, Component, Filter, Format, Frame, Range, Scan, Siting};

use crate::{Outcome, alone, assert_refused};

fn format_of(tags: &str) -> vsip::Result<Format> {
    Ok(Reader::new(format!("YUV4MPEG2 {tags}\n").as_bytes())?.format())
}

/// Gives each frame one frame late, with its planes apart.
struct Late<T: Component>(Option<Frame<T>>);

impl<T: Component> Filter<T> for Late<T> {
    fn push(&mut self, frame: Frame<T>) -> vsip::Result<Option<Frame<T>>> {
        let apart = Frame::new(
            frame.format(),
            frame.luma().clone(),
            frame.chroma().cloned(),
            frame.alpha().cloned(),
        )?;
        Ok(self.0.replace(apart))
    }

    fn flush(&mut self) -> vsip::Result<Option<Frame<T>>> {
        Ok(self.0.take())
    }
}

/// The copy, and whether the clip was cut short.
fn copy<T: Component>(clip: impl Read + Send) -> vsip::Result<(Vec<u8>, bool)> {
    let (mut reader, mut copied) = (Reader::new(clip)?, Vec::new());
    y4m::transform(&mut reader, &mut Late::<T>(None), Output::pipe(&mut copied), || ())?;
    Ok((copied, reader.is_cut_short()))
}

#[test]
fn tags_give_the_format() -> Outcome {
    let plain = format_of("H3  W5")?;
    assert_eq!((plain.width, plain.height, plain.chroma_shape()), (5, 3, Some((2, 3))));
    assert_eq!(
        (plain.siting, plain.range, plain.scan),
        (Siting::Centre, Range::Limited, Scan::Progressive)
    );
    for (tags, text, samples) in [
        ("C420mpeg2 Ip", "8-bit 4:2:0", 27),
        ("C420paldv It", "8-bit 4:2:0, top-left chroma, interlaced", 27),
        ("XYSCSS=420P10 I?", "10-bit 4:2:0", 27),
        ("C411 XCOLORRANGE=FULL", "8-bit 4:1:1, full range", 27),
        ("C422p12\r", "12-bit 4:2:2", 33),
        ("C444alpha", "8-bit 4:4:4 with alpha", 60),
        ("Cmono16", "16-bit mono, full range", 15),
    ] {
        let format = format_of(&format!("W5 H3 {tags}"))?;
        assert_eq!((format.to_string(), format.sample_count()), (format!("5 x 3 {text}"), samples));
        assert_eq!(Header::new(format, (25, 1))?.format(), format);
    }
    let header = Reader::new(&b"YUV4MPEG2 W2 H2 F30000:1001 A10:11\n"[..])?.header().clone();
    assert_eq!((header.rate(), header.format().aspect), (Some((30000, 1001)), (10, 11)));
    Ok(())
}

#[test]
fn colour_and_siting_have_tags_that_leave_room_for_ffmpeg() -> Outcome {
    let mut format = format_of("W3840 H2160 A1:1 C420p10 XCICP=9,16,9 XLOC=2")?;
    assert_eq!(format.to_string(), "3840 x 2160 10-bit 4:2:0, top-left chroma, BT.2020, PQ");
    assert_eq!(Header::new(format, (25, 1))?.format(), format);
    (format.transfer, format.matrix) = (vsip_video::Transfer::Hlg, vsip_video::ColorMatrix::Bt709);
    assert!(Header::new(format, (25, 1))?.line().ends_with(b" XLOC=2 XCICP=2,18,1"));

    let start = "YUV4MPEG2 W3840 H2160 F30000:1001 Ip A1:1 C420p10";
    let line = format!("{start} XYSCSS=420P10 XCOLORRANGE=LIMITED\n");
    let colour = vsip_video::y4m::Cicp { primaries: 9, transfer: 16, matrix: 9 };
    let reader = Reader::new(line.as_bytes())?.with_colour(colour);
    assert_eq!(
        reader.header().line(),
        format!("{start} XCOLORRANGE=LIMITED XCICP=9,16,9").as_bytes()
    );
    assert_refused(format_of("W2 H2 XCICP=pq"), "its tag XCICP is `pq`");
    Ok(())
}

#[test]
fn bad_headers_are_refused_by_name() {
    for (tags, cause) in [
        ("W16385 H2", "not 16385 x 2"),
        ("W2 H0", "not 2 x 0"),
        ("W99999999999999999999999 H2", "its width is `9999"),
        ("W2 H-2", "its height is `-2`"),
        ("W2", "no height"),
        ("W2 H2 Crgb\x1b", "`rgb\\u{1b}`"),
        ("W2 H2 C420p17", "not 17"),
        ("W2 H2 Ix", "interlacing is `x`"),
    ] {
        assert_refused(format_of(tags), cause);
    }
    assert_refused(Reader::new(&b""[..]), "empty");
    assert_refused(Reader::new(&b"\0\0\0 ftypisom"[..]), "not y4m");
    assert_refused(Reader::new(&b"YUV4MPEG2 W2 H"[..]), "within its header");
    assert_refused(Reader::new(b"YUV4MPEG2 X".chain(std::io::repeat(b'x'))), "longer than 64 KiB");
    let mut unnamed = Format::new(2, 2, Chroma::Yuv420);
    unnamed.has_alpha = true;
    assert_refused(Header::new(unnamed, (1, 1)), "no name for");
}

#[test]
fn planes_come_in_order_and_deep_samples_are_little_endian() -> Outcome {
    let samples = (0..17_u16).flat_map(|k| (60 * k + 100).to_le_bytes());
    let clip: Vec<u8> =
        b"YUV4MPEG2 W3 H3 C420p10\nFRAME\n".iter().copied().chain(samples).collect();
    let mut reader = Reader::new(&clip[..])?;
    assert_refused(reader.frames::<u8>(), "are u16, not u8");
    let frame = reader.frames::<u16>()?.next().unwrap()?;
    assert_eq!(frame.luma().row(2).to_vec()?, [460, 520, 580]);
    assert_eq!(frame.luma_bytes().row(2).to_vec()?, [115, 130, 145]);
    assert_eq!(frame.chroma().unwrap().slice(s![.., 0, 1]).to_vec()?, [700, 940]);
    assert_eq!(copy::<u16>(&clip[..])?.0, clip);
    Ok(())
}

const TAGGED: &[u8] = b"YUV4MPEG2 W2 H1 Im C444alpha Xnote=\xff\nFRAME Itii\nabcdefghFRAME\n\n\nFRAME\nFRAME Ibii Xa\nijklmnop";

/// Gives one byte at a time, as a slow pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, target: &mut [u8]) -> std::io::Result<usize> {
        (&mut self.0).take(1).read(target)
    }
}

#[test]
fn a_clip_cut_anywhere_gives_its_whole_frames_with_their_tags() -> Outcome {
    let header = TAGGED.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    let ends = [header, header + 19, header + 33, TAGGED.len()];
    for len in header..=TAGGED.len() {
        let whole = *ends.iter().rfind(|&&end| end <= len).unwrap();
        assert_eq!(
            copy::<u8>(Trickle(&TAGGED[..len]))?,
            (TAGGED[..whole].to_vec(), whole < len),
            "{len}"
        );
    }
    Ok(())
}

#[test]
fn damage_between_frames_is_named() {
    assert_refused(copy::<u8>(TAGGED.chain(&b"junk"[..])), "frame 3 does not start with FRAME");
    assert_refused(copy::<u8>(TAGGED.chain(TAGGED)), "another clip starts there");
}

#[test]
fn a_file_too_short_for_its_header_takes_no_memory() -> Outcome {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, b"YUV4MPEG2 W16384 H16384 C444p16\nFRAME\nabc")?;
    alone(|device| {
        let (mut reader, before) = (Reader::open(&file)?, device.stats());
        assert!(reader.frames::<u16>()?.next().is_none() && reader.is_cut_short());
        assert_eq!(device.stats(), before);
        Ok(())
    })
}

#[test]
fn frames_must_fit_their_format() -> Outcome {
    let (format, luma) = (Format::new(4, 2, Chroma::Yuv420), Matrix::<u8>::zeros((2, 4)));
    assert_refused(Frame::new(format, luma.clone(), None, None), "Some((2, 1, 2))");
    assert_refused(Frame::from_samples(format, luma.flatten()), "has 12 samples, not 8");
    let mut writer = Writer::new(Output::pipe(std::io::sink()), &Header::new(format, (1, 1))?)?;
    let grey = Frame::new(Format::new(4, 2, Chroma::Mono), luma, None, None)?;
    assert_refused(writer.write(&grey), "4 x 2 8-bit mono does not belong");
    Ok(())
}

//! What follows the samples that a header counts: more samples, or chunks, tags and padding.

use vsip::Result;
use vsip_io::Warning;

use crate::containers::{au, wave64};
use crate::fixtures::{LITTLE, contents};

#[test]
fn samples_that_the_header_has_not_counted_are_read() -> Result<()> {
    // The 8-bit ones spell a name, and those before them are of odd length.
    for (width, counted, more) in
        [(2, &[1, 0, 2, 0][..], &[3, 0][..]), (1, b"abc", b"wxyz\0\0\0\0!")]
    {
        let header = LITTLE.file(&LITTLE.format(1, 1, width, 8 * width), counted);
        let file = [&header[..44 + counted.len()], more].concat();
        let read = contents(&file)?;
        assert_eq!(read.bytes, [counted, more].concat());
        assert_eq!(read.warnings, [Warning::StaleLength { claimed: counted.len() / width }]);
    }
    Ok(())
}

#[test]
fn a_stale_length_loses_nothing_where_the_length_of_the_file_is_right() -> Result<()> {
    let format = LITTLE.format(1, 1, 1, 8);
    let spelt = [&[9; 8][..], b"LIST\x04\0\0\0", &[9; 5000]].concat();
    for data in [b"TAG printable".repeat(400), spelt, vec![0; 5016]] {
        for claimed in [0, 8] {
            let (mut wav, mut wide, mut sun) =
                (LITTLE.file(&format, &data), wave64(&format, &data), au(2, 1, &data));
            wav[40..44].copy_from_slice(&LITTLE.number(claimed, 4));
            let at = wide.len() - data.len() - 8;
            wide[at..at + 8].copy_from_slice(&LITTLE.number(24 + 8, 8));
            sun[8..12].copy_from_slice(&8_u32.to_be_bytes());
            // With no length for the file, zeros are padding.
            let sun = (data[0] != 0).then_some((sun, 8));
            for (file, claimed) in [(wav, claimed), (wide, 8)].into_iter().chain(sun) {
                let read = contents(&file)?;
                assert_eq!(read.warnings, [Warning::StaleLength { claimed }]);
                assert!(read.bytes == data);
            }
        }
    }
    Ok(())
}

#[test]
fn chunks_tags_and_padding_past_the_length_are_not_samples() -> Result<()> {
    let (file, list) =
        (LITTLE.file(&LITTLE.format(1, 1, 2, 16), &[7; 4]), LITTLE.chunk("LIST", b"INFOa"));
    let chain = [LITTLE.chunk("_PMX", &[1; 70_001]), LITTLE.chunk("guan", b"abc")].concat();
    for (rest, bytes) in [
        (b"TAG title".to_vec(), 9),
        (list.clone(), 0),
        ([&list[..], &[1; 5]].concat(), 5),
        (list[..10].to_vec(), 10),
        (LITTLE.chunk("PAD ", &[]), 0),
        (chain.clone(), 0),
        (chain[..chain.len() - 1].to_vec(), 0),
        ([chain, vec![0; 5000]].concat(), 5000),
        (vec![0; 5000], 5000),
        (vec![0x1A; 80], 80),
        (file.clone(), 48),
    ] {
        let read = contents(&[file.clone(), rest].concat())?;
        assert_eq!(read.bytes, [7; 4]);
        assert_eq!(
            read.warnings,
            Vec::from_iter((bytes > 0).then_some(Warning::Uncounted { bytes }))
        );
    }
    Ok(())
}

#[test]
fn a_chunk_after_the_samples_of_wave64_is_passed_over() -> Result<()> {
    let file = wave64(&LITTLE.format(1, 1, 2, 16), &[7; 4]);
    let read = contents(&[&file[..], &[0xAB; 16], &LITTLE.number(27, 8), &[1; 8]].concat())?;
    assert_eq!((read.bytes, read.warnings), (vec![7; 4], vec![]));
    Ok(())
}

//! FLAC, mu-law, A-law, .au and Wave64.

use vsip::prelude::*;
use vsip::{Ix1, Result};
use vsip_io::{Reader, Warning};

use crate::containers::{au, flac, wave64};
use crate::fixtures::{Folder, LITTLE, Riff, assert_fails, contents};

#[test]
fn flac_of_each_depth_is_scaled_to_its_own_range() -> Result<()> {
    for bits in [8, 16, 24] {
        let full = 1 << (bits - 1);
        let file = flac(bits, 2, &[&[-full, full / 2, 0, full / 4], &[full / 8, 0]]);
        let found = contents(&file)?;
        assert_eq!((found.info.shape(), found.info.sample_rate), (Some(vec![3, 2]), Some(8e3)));
        let expected = Matrix::from([[-1.0, 0.0, 0.125], [0.5, 0.25, 0.0]]);
        assert_eq!(Reader::new(&file[..])?.read_scaled::<f32>()?, expected);
        assert_eq!(
            contents(&[b"ID3\x04\0\0\0\0\0\x02ab", &file[..], b"TAG title"].concat())?,
            found
        );
    }
    Ok(())
}

#[test]
fn flac_takes_the_names_of_iq() -> Result<()> {
    let name = "baseband_7100000Hz_00-00-00_01-01-2026.flac";
    let mut reader = Reader::open(Folder::new().put(name, flac(16, 2, &[&[16_384, -8192]])))?;
    assert_eq!(reader.info().centre_frequency, Some(7.1e6));
    assert_eq!(reader.read_scaled()?, Matrix::from([[Complex::new(0.5, -0.25)]]));
    Ok(())
}

#[test]
fn flac_may_be_cut_short_but_not_damaged() -> Result<()> {
    let mut file = flac(16, 1, &[&[1, 2], &[3]]);
    let cut = contents(&file[..file.len() - 1])?;
    assert_eq!(
        (cut.bytes, cut.warnings),
        (vec![1, 0, 2, 0], vec![Warning::CutShort { claimed: 3, found: 2 }])
    );
    *file.last_mut().unwrap() ^= 1;
    assert_fails(contents(&file), "after 2 samples: frame CRC mismatch");
    assert_fails(contents(&flac(32, 1, &[&[1]])), "FLAC of 32 bits");
    Ok(())
}

#[test]
fn mu_law_and_a_law_have_the_values_of_g711() -> Result<()> {
    // The least and the greatest of each sign, which the standard gives in 14 and 13 bits.
    let laws = [
        (7, [0xFE, 0x7E, 0x80, 0x00], [2, -2, 8031, -8031].map(|it| it * 4)),
        (6, [0xD5, 0x55, 0xAA, 0x2A], [1, -1, 4032, -4032].map(|it| it * 8)),
    ];
    for (tag, codes, values) in laws {
        let big = Riff { is_big_endian: true };
        for file in [
            LITTLE.file(&LITTLE.format(tag, 1, 1, 8), &codes),
            big.file(&big.extensible(tag, 1, 1, 8), &codes),
            wave64(&LITTLE.format(tag, 1, 1, 8), &codes),
            au(if tag == 7 { 1 } else { 27 }, 1, &codes),
        ] {
            assert_eq!(contents(&file)?.warnings, []);
            assert_eq!(Reader::new(&file[..])?.read_stored::<i16, Ix1>()?.to_vec()?, values);
        }
    }
    Ok(())
}

#[test]
fn wave64_gives_all_its_samples_whatever_its_lengths() -> Result<()> {
    let (format, data) = (LITTLE.format(1, 1, 2, 16), [7; 16]);
    let (whole, empty) = (wave64(&format, &data), wave64(&format, &[]));
    let mut streamed = whole.clone();
    streamed[empty.len() - 8..empty.len()].copy_from_slice(&i64::MAX.to_le_bytes());
    for file in [
        &whole,
        &streamed,
        &[&empty, &data[..]].concat(),
        &[&empty, &empty, &data[..], &empty].concat(),
    ] {
        let found = contents(file)?;
        assert_eq!((found.bytes, found.warnings), (data.to_vec(), vec![]));
    }
    let stale = contents(&[&whole, &data[..]].concat())?;
    assert_eq!(
        (stale.info.frames, &stale.warnings[..]),
        (Some(16), &[Warning::StaleLength { claimed: 8 }][..])
    );
    Ok(())
}

#[test]
fn flac_streams_end_to_end_are_joined_if_they_are_alike() -> Result<()> {
    let (first, second) = (flac(16, 1, &[&[1, 2]]), flac(16, 1, &[&[3], &[4]]));
    for tag in [&b""[..], b"TAG title"] {
        let file = [&first, tag, &second].concat();
        let found = contents(&file)?;
        assert_eq!((found.bytes, found.warnings), (vec![1, 0, 2, 0, 3, 0, 4, 0], vec![]));
        assert_eq!(Reader::new(&file[..])?.read_stored::<i16, Ix1>()?.to_vec()?, [1, 2, 3, 4]);
        let cut = contents(&file[..file.len() - 1])?;
        assert_eq!(cut.warnings, [Warning::CutShort { claimed: 4, found: 3 }]);
    }
    assert_fails(contents(&[first, flac(24, 1, &[&[3]])].concat()), "a different rate, depth");
    Ok(())
}

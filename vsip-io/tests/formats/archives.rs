//! SigMF archives and .npz files, and what is said of files that are not read.

use vsip::Result;
use vsip_io::sigmf::json;
use vsip_io::{Format, Options, Origin, Reader};

use crate::containers::{gzip, tar, zip};
use crate::fixtures::{Folder, assert_fails, contents, contents_with, npy, options};

fn selecting(name: &str) -> Options {
    options(|it| it.select = Some(name.to_owned()))
}

fn metadata(rate: f64, dataset: Option<&str>) -> Vec<u8> {
    let global =
        json!({"core:datatype": "ci16_be", "core:sample_rate": rate, "core:dataset": dataset});
    json!({"global": global, "captures": [{"core:frequency": 915e6}]}).to_string().into()
}

#[test]
fn a_sigmf_archive_is_read_however_it_is_packed() -> Result<()> {
    let meta = metadata(1e6, None);
    let files = [
        ("a/a.sigmf-data", &[0, 1, 0, 2][..]),
        ("a/._a.sigmf-meta", b"\0\x05"),
        ("a/a.sigmf-meta", &meta),
    ];
    for archive in [tar(&files), gzip(&tar(&files)), zip(&files, false), zip(&files, true)] {
        let found = contents(&archive)?;
        assert_eq!((found.bytes, found.warnings), (vec![1, 0, 2, 0], vec![]));
        assert_eq!((found.info.sample_rate, found.info.centre_frequency), (Some(1e6), Some(915e6)));
        assert_eq!(Reader::new(&archive[..])?.format(), Format::SigmfArchive);
    }
    assert_fails(contents(&tar(&files[1..])), "\"a/a.sigmf-data\", are not in the archive");
    assert_fails(contents(&tar(&files)[..514]), "cut short");
    Ok(())
}

#[test]
fn one_of_several_recordings_is_selected() -> Result<()> {
    let archive = tar(&[
        ("x/a.sigmf-meta", &metadata(1.0, None)),
        ("x/a.sigmf-data", &[0, 1, 0, 1]),
        ("y/b.sigmf-meta", &metadata(2.0, Some("b.bin"))),
        ("y/b.bin", &[0, 2, 0, 2]),
    ]);
    assert_fails(contents(&archive), "2 recordings (\"x/a\", \"y/b\"): select one");
    assert_fails(contents_with(&archive, &selecting("c")), "\"c\" does not name one");
    for (name, number) in [("a", 1), ("x/a", 1), ("b", 2)] {
        let found = contents_with(&archive, &selecting(name))?;
        assert_eq!((found.bytes[0], found.info.sample_rate), (number, Some(number.into())));
    }
    Ok(())
}

#[test]
fn a_npz_file_gives_its_one_signal_and_the_scalars_beside_it() -> Result<()> {
    let samples = [1.0_f32, 2.0, 3.0, 4.0].map(f32::to_le_bytes).concat();
    let files = [
        ("t.npy", &npy("'|u1'", false, "(2,)", &[0, 1])[..]),
        ("note.npy", &npy("'<U1'", false, "(2,)", b"a\0\0\0b\0\0\0")),
        ("iq.npy", &npy("'<c8'", false, "(2,)", &samples)),
        ("Sample_Rate.npy", &npy("'>i4'", false, "()", &48_000_i32.to_be_bytes())),
        ("fc.npy", &npy("'<f8'", false, "(1,)", &7.1e6_f64.to_le_bytes())),
    ];
    for archive in [zip(&files, false), zip(&files, true)] {
        let found = contents(&archive)?;
        assert_eq!((&found.bytes, found.info.shape()), (&samples, Some(vec![2])));
        assert_eq!(
            (found.info.sample_rate, found.info.centre_frequency),
            (Some(48e3), Some(7.1e6))
        );
        let reader = Reader::new(&archive[..])?;
        assert_eq!(reader.selected(), Some("iq"));
        assert_eq!(reader.origins().sample_rate, Origin::Variable("Sample_Rate".into()));
        let times = contents_with(&archive, &selecting("t"))?;
        assert_eq!((times.bytes, times.info.centre_frequency), (vec![0, 1], None));
        assert_fails(contents_with(&archive, &selecting("note")), "note: arrays of strings");
    }
    Ok(())
}

#[test]
fn a_npz_file_that_is_ambiguous_or_damaged_is_refused() -> Result<()> {
    let (array, scalar) =
        (npy("'|u1'", true, "(2, 2)", b"wxyz"), |byte| npy("'|u1'", false, "()", &[byte]));
    let two = zip(&[("a.npy", &array), ("b.npy", &array)], true);
    assert_fails(contents(&two), "2 arrays of numbers (\"a\", \"b\"): select one");
    assert_eq!(contents_with(&two, &selecting("b"))?.bytes, b"wyxz");
    let rates = zip(&[("a.npy", &array), ("fs.npy", &scalar(1)), ("sr.npy", &scalar(2))], false);
    assert_fails(contents(&rates), "\"fs\" and \"sr\" differ: give the rate");
    assert_eq!(
        contents_with(&rates, &options(|it| it.sample_rate = Some(3.0)))?.info.sample_rate,
        Some(3.0)
    );
    let mut damaged = zip(&[("a.npy", &array)], false);
    let at = damaged.iter().position(|&byte| byte == b'w').unwrap();
    damaged[at] ^= 1;
    assert_fails(contents(&damaged), "checksum");
    assert_fails(contents_with(&array, &selecting("a")), "cannot be selected");
    Ok(())
}

#[test]
fn a_refusal_names_only_what_the_bytes_or_the_name_show() {
    let (folder, noise) = (Folder::new(), [0x91; 600]);
    let cases: [(&str, &[u8], &str); 9] = [
        ("a.bin", &noise, "neither its first bytes nor its name say what it is"),
        ("a.flac", &noise, "does not start as a FLAC file does"),
        ("a.sdriq", &noise, "checksum"),
        ("a.csv", b"i,q\r\n1,2\r\n", "lines of text"),
        ("a", b"OggS\0", "an Ogg file"),
        ("a", b"ID3\x03\0\0\0\0\0\0RIFF", "something other than FLAC"),
        ("a", &gzip(&noise), "compressed with gzip"),
        ("a", &zip(&[("a.txt", b"a")], false), "a zip archive with no"),
        ("a", &tar(&[("a.txt", b"a")]), "a tar archive with no"),
    ];
    for (name, bytes, cause) in cases {
        let message = Reader::open(folder.put(name, bytes)).unwrap_err().to_string();
        assert!(
            message.contains(cause) && !message.contains("cu8") && !message.contains("MP3"),
            "{message}"
        );
    }
}

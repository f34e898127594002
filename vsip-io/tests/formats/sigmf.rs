use proptest::collection::vec;
use proptest::prelude::*;
use vsip::DType;
use vsip::prelude::*;
use vsip::{Ix1, Result};
use vsip_io::raw::Datatype;
use vsip_io::sigmf::{Metadata, Value, json};
use vsip_io::{Format, Info, Reader, Warning, Writer};

use crate::fixtures::{Contents, Folder, assert_fails, contents_with, drain, options};

fn read(metadata: impl ToString, data: &[u8]) -> Result<Contents> {
    let sigmf = Some(Metadata::parse(metadata.to_string().as_bytes())?);
    contents_with(data, &options(|it| it.sigmf = sigmf))
}

proptest! {
    #[test]
    fn samples_are_found_between_headers_in_any_datatype(
        part in 0..8_usize, is_complex: bool, is_big: bool, channels in 1..4_usize, offset in 0..3_usize,
        captures in vec((0..9_usize, 0..6_usize), 0..4), trailing in 0..20_usize, seed: u64,
    ) {
        let part = ["i8", "u8", "i16", "u16", "i32", "u32", "f32", "f64"][part];
        let (size, mut random) = (part[1..].parse::<usize>()? / 8, fastrand::Rng::with_seed(seed));
        let frame_bytes = size * channels * (1 + usize::from(is_complex));
        let (mut data, mut samples, mut listed) = (Vec::new(), Vec::new(), Vec::new());
        for (header, frames) in captures {
            listed.push(json!({"core:sample_start": offset + samples.len() / frame_bytes, "core:header_bytes": header}));
            data.extend(vec![0xEE; header]);
            let mut bytes: Vec<u8> = (0..frames * frame_bytes).map(|_| random.u8(..)).collect();
            samples.extend(&bytes);
            bytes.chunks_mut(if is_big { size } else { 1 }).for_each(<[u8]>::reverse);
            data.extend(bytes);
        }
        data.extend(vec![0xDD; trailing]);
        let datatype = format!("{}{part}_{}e", if is_complex { 'c' } else { 'r' }, if is_big { 'b' } else { 'l' });
        let global = json!({
            "core:datatype": datatype, "core:num_channels": channels,
            "core:offset": offset, "core:trailing_bytes": trailing,
        });
        let found = read(json!({"global": global, "captures": listed}), &data)?;
        prop_assert_eq!((found.info.channels(), found.info.is_complex()), (channels, is_complex));
        prop_assert_eq!(found.info.frames, Some(samples.len() / frame_bytes));
        prop_assert_eq!((found.bytes, found.warnings), (samples, vec![]));
    }

    #[test]
    fn any_text_and_number_survive_in_metadata(text: String, number in prop::num::f64::NORMAL) {
        let mut metadata = Metadata::default();
        metadata.global.insert(text.clone(), json!([text, number]));
        prop_assert_eq!(Metadata::parse(metadata.to_json().as_bytes())?, metadata);
    }
}

#[test]
fn a_round_trip_keeps_all_that_is_still_true() -> Result<()> {
    let folder = Folder::new();
    let mut metadata = json!({
        "global": {
            "lab:gain": {"dB": [1, 2.5]}, "core:datatype": "ci16_be", "core:sample_rate": 1000,
            "core:version": "1.0.0", "core:dataset": "other.dat", "core:sha512": "00",
        },
        "captures": [{"core:sample_start": 0, "core:header_bytes": 1, "core:frequency": 5e6}],
        "annotations": [{"core:sample_start": 0, "core:label": "\"é\"\n"}],
        "later": true,
    });
    folder.put("other.dat", [9, 0, 1, 0, 2]);
    let old = drain(Reader::open(folder.put("a.sigmf-meta", metadata.to_string()))?)?;
    let mut writer = Writer::create(folder.path("b.sigmf-meta"), &old.info)?;
    writer.write_bytes(&old.bytes)?;
    writer.finish()?;

    assert_eq!(std::fs::read(folder.path("b.sigmf-data"))?, [1, 0, 2, 0]);
    metadata["global"]["core:datatype"] = json!("ci16_le");
    metadata["global"]
        .as_object_mut()
        .unwrap()
        .retain(|key, _| !["core:dataset", "core:sha512"].contains(&&**key));
    metadata["captures"][0].as_object_mut().unwrap().shift_remove("core:header_bytes");
    assert_eq!(std::fs::read_to_string(folder.path("b.sigmf-meta"))?, format!("{metadata:#}\n"));
    Ok(())
}

#[test]
fn edited_metadata_is_read() -> Result<()> {
    let text = "\u{FEFF}{\r\n\t\"global\": {\"core:datatype\": \"CI16\", \"core:num_channels\": 1.0,\r\n\
        \"core:sample_rate\": \"2E6\", \"core:dataset\": null}, \"annotations\": null}\r\n\r\n";
    let found = read(text, &[1, 0, 2, 0])?;
    assert_eq!((found.info.shape(), found.info.sample_rate), (Some(vec![1, 2]), Some(2e6)));
    assert_eq!(found.warnings, [Warning::NoByteOrder]);
    Ok(())
}

#[test]
fn what_python_writes_for_nan_is_null() -> Result<()> {
    let text = r#"{"global": {"a": [NaN, -Infinity,Infinity], "b\\": "\"NaN"}}"#;
    let global = Metadata::parse(text.as_bytes())?.global;
    assert_eq!(Value::Object(global), json!({"a": [null, null, null], "b\\": "\"NaN"}));
    Ok(())
}

#[test]
fn each_change_of_frequency_is_a_retuning() -> Result<()> {
    let metadata = |captures: &[(usize, Option<f64>)]| {
        let captures = captures
            .iter()
            .map(|(start, hertz)| json!({"core:sample_start": start, "core:frequency": hertz}));
        json!({"global": {"core:datatype": "cu8", "core:offset": 10}, "captures": Vec::from_iter(captures)})
    };
    let hops = [
        (10, Some(1e8)),
        (11, None),
        (12, Some(1e8)),
        (13, Some(4e8)),
        (15, Some(1e8)),
        (99, Some(2e8)),
    ];
    let found = read(metadata(&hops), &[0; 16])?;
    let retunings =
        Vec::from_iter(found.info.retunings().iter().map(|it| (it.frame, it.centre_frequency)));
    assert_eq!((found.info.centre_frequency, retunings), (Some(1e8), vec![(3, 4e8), (5, 1e8)]));
    assert_eq!(found.warnings, [Warning::Retuned { frame: 3 }]);
    assert_eq!(read(metadata(&hops[..3]), &[0; 16])?.warnings, []);
    assert_fails(read(metadata(&[hops[3], hops[0]]), &[]), "in the order of");
    Ok(())
}

#[test]
fn the_24_bits_of_sdrangel_are_moved_to_the_top_once() -> Result<()> {
    let bytes = |values: [i32; 2]| values.map(i32::to_le_bytes).concat();
    let found = read(
        json!({"global": {"core:datatype": "ci32_le", "sdrangel:rx_bits": 24}}),
        &bytes([1, -2]),
    )?;
    assert_eq!(found.bytes, bytes([256, -512]));
    assert_eq!(
        read(Metadata::describing(&found.info)?.to_json(), &found.bytes)?.bytes,
        found.bytes
    );
    Ok(())
}

#[test]
fn a_bad_field_is_named_with_its_file() {
    let cases: [(&str, Value); 7] = [
        ("core:datatype", json!("cf16_le")),
        ("core:datatype", Value::Null),
        ("core:sample_rate", json!("2 MHz")),
        ("core:sample_rate", json!(0)),
        ("core:num_channels", json!(1e12)),
        ("core:trailing_bytes", json!(-1)),
        ("core:dataset", json!("../a.bin")),
    ];
    let folder = Folder::new();
    for (name, value) in cases {
        let mut metadata = json!({"global": {"core:datatype": "cu8"}});
        metadata["global"][name] = value;
        let path = folder.put("a.sigmf-meta", metadata.to_string());
        assert_fails(Reader::open(&path), name);
        assert_fails(Reader::open(&path), "a.sigmf-meta: ");
    }
    assert_fails(read("{\"global\": {},\n}", &[]), "line 2");
    assert_fails(Metadata::parse(b"\xFF\xFE{\0}\0"), "UTF-16");
    assert_fails(Reader::open(folder.put("lone.sigmf-data", [])), "lone.sigmf-meta");
}

#[test]
fn metadata_beside_a_file_counts_only_if_it_names_it() -> Result<()> {
    let folder = Folder::new();
    folder.put(
        "a.sigmf-meta",
        json!({"global": {"core:datatype": "ci8", "core:dataset": "a.bin"}}).to_string(),
    );
    assert_eq!(Reader::open(folder.put("a.bin", [0; 2]))?.format(), Format::Sigmf);
    assert_eq!(Reader::open(folder.put("a.CU8", [0; 2]))?.format(), Format::Raw(Datatype::CU8));
    assert_fails(Reader::open(folder.put("a.dat", [0; 2])), "give their format");
    Ok(())
}

#[test]
fn a_raw_file_takes_only_the_type_that_its_name_says() -> Result<()> {
    let (folder, info) = (Folder::new(), Info::new(DType::C32, &[]));
    let mut writer = Writer::create(folder.path("a.cf32"), &info)?;
    writer.write(&[1.0_f32, 2.0])?;
    assert_fails(writer.write(&[1_u8]), "cannot take u8");
    writer.finish()?;
    let samples = Reader::open(folder.path("a.cf32"))?.read_stored::<Complex<f32>, Ix1>()?;
    assert_eq!(samples.to_vec()?, [Complex::new(1.0, 2.0)]);
    assert_fails(Writer::create(folder.path("a.cs16"), &info), "ci16_le, not 1 of cf32_le");
    assert_fails(Writer::create(folder.path("a.txt"), &info), "names no format");
    Ok(())
}

#[test]
fn metadata_only_is_ignored_if_the_dataset_exists() -> vsip::Result<()> {
    let metadata = json!({"global": {"core:datatype": "cu8", "core:metadata_only": true}});
    let folder = Folder::new();
    let path = folder.put("a.sigmf-meta", metadata.to_string());
    assert_fails(Reader::open(&path), "a.sigmf-meta: core:metadata_only");
    folder.put("a.sigmf-data", [1, 2, 3, 4]);
    assert_eq!(Reader::open(&path)?.info().frames, Some(2));
    Ok(())
}

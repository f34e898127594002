//! Real files, against what NumPy and SciPy read from them.

use std::path::{Path, PathBuf};

use vsip::DType;
use vsip::{Complex, Ix1, IxDyn, Result, f16};
use vsip_io::sigmf::Value;
use vsip_io::{Reader, Warning};

use crate::fixtures::{assert_fails, contents, drain};

fn folder() -> PathBuf {
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared");
    std::env::var_os("VSIP_SHARED").map_or(beside, PathBuf::from).join("files")
}

fn values(reader: &mut Reader<'_>) -> Result<(Vec<usize>, Vec<Complex<f64>>)> {
    macro_rules! read {
        ($($tag:ident $type:ty),+) => {
            match reader.info().sample_type {
                $(DType::$tag => reader.read_stored::<$type, IxDyn>()?.cast::<Complex<f64>>(),)+
                other => panic!("no recording has {other}"),
            }
        };
    }
    let array = read!(Bool bool, U8 u8, I16 i16, I32 i32, I64 i64, F16 f16, F32 f32, F64 f64, C32 Complex<f32>, C64 Complex<f64>);
    Ok((array.shape().to_vec(), array.to_vec()?))
}

fn number(value: &Value) -> Complex<f64> {
    match value {
        Value::Array(parts) => Complex::new(number(&parts[0]).re, number(&parts[1]).re),
        Value::Bool(truth) => f64::from(*truth).into(),
        _ => value.as_f64().unwrap().into(),
    }
}

#[test]
#[ignore = "needs the reference recordings, in ../shared or in $VSIP_SHARED"]
fn each_recording_has_the_expected_values() -> Result<()> {
    let expected: Value = std::fs::read_to_string(folder().join("expected.json"))?.parse().unwrap();
    let files = expected["files"].as_object().unwrap();
    assert!(files.len() >= 48);
    for (name, expected) in files {
        let path = folder().join(name);
        if name.contains("structured") {
            assert_fails(Reader::open(&path), "structured arrays");
            continue;
        }
        // SciPy does not read it. The values are libsndfile's.
        if name.contains("ulaw") {
            let samples = Reader::open(&path)?.read_stored::<i16, Ix1>()?;
            assert_eq!(samples.to_vec()?, [0, 20860, 29052, 20860, 0, -20860, -29052, -20860, 0]);
            continue;
        }
        let mut reader = Reader::open(&path)?;
        let (shape, values) = values(&mut reader)?;
        assert_eq!(Value::from(shape), expected["shape"], "{name}");
        assert_eq!(reader.info().sample_rate, expected["rate"].as_f64(), "{name}");
        assert_eq!(
            reader.info().sample_type.size().to_string(),
            expected["dtype"].as_str().unwrap()[2..]
        );
        if !name.starts_with("iq") {
            assert_eq!(contents(&std::fs::read(&path)?)?, drain(Reader::open(&path)?)?, "{name}");
        }
        // SciPy loses the sign of these.
        if name.contains("24bit-4byte") {
            let signed = [-96.0, 23_052.0, 8_388_607.0, -8_360_672.0];
            assert_eq!(values, signed.map(|value| Complex::from(value * 256.0)));
            continue;
        }
        let first: Vec<_> = expected["first"].as_array().unwrap().iter().map(number).collect();
        assert_eq!(values[..values.len().min(8)], first, "{name}");
        let error = (values.iter().sum::<Complex<f64>>() - number(&expected["sum"])).norm();
        assert!(error <= 1e-14 * values.iter().map(|value| value.norm()).sum::<f64>(), "{name}");
        let cut =
            name.contains("early-eof").then_some(Warning::CutShort { claimed: 4410, found: 236 });
        assert_eq!(reader.warnings(), cut.as_slice(), "{name}");
    }
    Ok(())
}

//! What a file's name says, and what takes precedence over it.

use vsip::Result;
use vsip_io::{Options, Origin, Reader};

use crate::fixtures::{Folder, LITTLE, assert_fails, options};

/// Whether it is complex, its rate and its centre.
type Facts = (bool, Option<f64>, Option<f64>);

fn facts(name: &str, bytes: &[u8], options: &Options) -> Result<Facts> {
    let reader = Reader::open_with(Folder::new().put(name, bytes), options)?;
    let info = reader.info();
    Ok((info.is_complex(), info.sample_rate, info.centre_frequency))
}

fn wav(channels: usize) -> Vec<u8> {
    LITTLE.file(&LITTLE.format(1, channels, 2, 16), &[0; 8])
}

#[test]
fn the_names_of_radio_programs_make_stereo_iq() -> Result<()> {
    let cases = [
        ("SDRSharp_20260101_000000Z_7100000Hz_IQ.wav", Some(7.1e6)),
        ("SDRSHARP_20150804_204253Z_7100KHZ_IQ (copy).WAV", Some(7.1e6)),
        ("SDRSharp_20150804_204253Z_0Hz_IQ.wav", None),
        ("20-23-59_137100000Hz.wav", Some(137.1e6)),
        ("HDSDR_20260101_000000Z_14074kHz_RF.wav", Some(14.074e6)),
        ("night SDRuno_20200907_184033Z_88110kHz_part2.wav", Some(88.11e6)),
        ("SDRconnect_IQ_20250211_155243_98500000HZ.wav", Some(98.5e6)),
        ("baseband_10489500000Hz_12-34-56_02-01-2024.wav", Some(10_489.5e6)),
        ("20260101T000000Z_77500_my_site_iq.wav", Some(77.5e3)),
        ("kiwi.example_2026-01-01T00_00_00Z_77.50_iq.wav", Some(77.5e3)),
        ("2024-01-02_03-04-05_2400000SPS_137100000Hz.wav", Some(137.1e6)),
    ];
    for (name, centre) in cases {
        assert_eq!(facts(name, &wav(2), &Options::default())?, (true, Some(8e3), centre), "{name}");
        assert_eq!(facts(name, &wav(1), &Options::default())?, (false, Some(8e3), None), "{name}");
    }
    Ok(())
}

#[test]
fn other_stereo_stays_stereo() -> Result<()> {
    let names = [
        "tone_440Hz.wav",
        "IQ test, take 2.wav",
        "mix_20260101_000000_48kHz.wav",
        "master_24bit_96kHz_iquique.wav",
        "SDRSharp_20200325_204556Z_137102578Hz_AF.wav",
        "audio_137100000Hz_12-34-56_02-01-2024.wav",
        "gqrx_20240102_030405_137100000.wav",
        "20260101T000000Z_77500_site_usb.wav",
        "g001_433.92M_250k.wav",
        "baseband_48kHz.wav",
        "fm_baseband_19kHz_pilot.wav",
        "qpsk_baseband_1200Hz_stereo.wav",
        "26-01-01_192000Hz_24bit.wav",
        "noaa_12-00-00_137100000Hz.wav",
        "12-00-00_008000Hz.wav",
        "capture_48kHz_IQ.wav",
        "softrock_96kHz_iq.wav",
        "20260101_120000_1000Hz_RF.wav",
    ];
    for name in names {
        assert_eq!(facts(name, &wav(2), &Options::default())?, (false, Some(8e3), None), "{name}");
    }
    Ok(())
}

#[test]
fn the_names_of_raw_files_give_the_format_rate_and_centre() -> Result<()> {
    let cases = [
        ("g001_433.92M_250k.cu8", "cu8", Some(250e3), Some(433.92e6)),
        ("G017_868M_1024K.CS16", "ci16_le", Some(1.024e6), Some(868e6)),
        ("door_315MHz_gain20_2.4Msps.cs8", "ci8", Some(2.4e6), Some(315e6)),
        ("gqrx_20260101_000000_434000000_1200000_fc.raw", "cf32_le", Some(1.2e6), Some(434e6)),
        (
            "name-f4.340000e+08-s2.000000e+06-t20260101000000.cfile",
            "cf32_le",
            Some(2e6),
            Some(434e6),
        ),
        (
            "RTL-SDR-20200101_120000-433_92MHz-1_5MSps-1MHz.complex16s",
            "ci8",
            Some(1.5e6),
            Some(433.92e6),
        ),
        (
            "2024-01-02_03-04-05-678_2400000SPS_137100000Hz.cs16",
            "ci16_le",
            Some(2.4e6),
            Some(137.1e6),
        ),
        ("a.complex", "cf32_le", None, None),
        ("a.complex16u", "cu8", None, None),
        ("a.complex32s", "ci16_le", None, None),
        ("a.complex32u", "cu16_le", None, None),
        ("a.C8", "ci8", None, None),
        ("tone_100kHz.cf32", "cf32_le", None, None),
        ("capture_2M.cu8", "cu8", None, None),
    ];
    for (name, datatype, rate, centre) in cases {
        let reader = Reader::open(Folder::new().put(name, [0; 8]))?;
        let found = (
            reader.format().to_string(),
            reader.info().sample_rate,
            reader.info().centre_frequency,
        );
        assert_eq!(found, (format!("raw {datatype}"), rate, centre), "{name}");
    }
    Ok(())
}

#[test]
fn a_number_that_may_be_something_else_gives_no_fact() -> Result<()> {
    for (name, rate, centre) in [
        ("x_433_92MHz_250ksps.cu8", Some(250e3), None),
        ("x_433,92MHz_250ksps.cu8", Some(250e3), None),
        ("x_433.92MHz_2_4Msps.cu8", None, Some(433.92e6)),
        ("take_2_433MHz_1MSps_1MHz.complex", Some(1e6), None),
        ("RTL-SDR_433_920MHz_1MSps_1MHz.complex", Some(1e6), Some(433.92e6)),
        ("HackRF-20260101_000000-2_4GHz-2MSps-2MHz.complex16s", Some(2e6), Some(2.4e9)),
        ("lora_125kHz_1Msps.cf32", Some(1e6), None),
        ("tone_1kHz_48ksps.cf32", Some(48e3), None),
        ("x_2Msps_200kHz_bw_100MHz.cs8", Some(2e6), Some(100e6)),
        ("sweep_88MHz_108MHz_2Msps.cs8", Some(2e6), None),
        ("g001_433.92M_2.4M.cu8", Some(2.4e6), Some(433.92e6)),
        ("adsb_1090M_2M.cu8", Some(2e6), Some(1090e6)),
        ("fm_1024k_100.1M.cu8", Some(1.024e6), Some(100.1e6)),
        ("noaa_137100k_2.4M.cu8", None, None),
        ("ham_40m_192k.cs16", None, None),
        ("HAM_160M_250K.cs16", None, None),
        ("antenna_2m_250k.cu8", None, None),
        ("lora_868M_125k.cf32", None, None),
        ("run-f32-s16.cs16", None, None),
    ] {
        assert_eq!(facts(name, &[0; 8], &Options::default())?, (true, rate, centre), "{name}");
    }
    Ok(())
}

#[test]
fn portapack_has_a_text_file_beside_its_samples() -> Result<()> {
    let (folder, text) = (Folder::new(), "center_frequency = 315000000\r\n\r\nsample_rate=500000");
    let (path, wide) = (folder.put("A.C16", [0; 4]), format!("\u{FEFF}{text}"));
    for bytes in [
        text.into(),
        wide.clone().into(),
        Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes)),
    ] {
        let (sidecar, reader) = (folder.put("A.TXT", bytes), Reader::open(&path)?);
        assert_eq!(
            (reader.info().sample_rate, reader.info().centre_frequency),
            (Some(5e5), Some(315e6))
        );
        assert_eq!(Vec::from_iter(reader.paths()), [&path, &sidecar]);
        assert_eq!(reader.origins().sample_rate, Origin::Sidecar(sidecar));
    }
    let given = options(|it| it.sample_rate = Some(3.0));
    for (text, rate, warnings) in [
        ("sample_rate = 2 MHz", Some(2e6), 0),
        ("sample_rate=500,000", None, 1),
        ("sample_rate=500_000", None, 1),
        ("sample_rate=0", None, 1),
        ("sample_rate=1\nsample_rate=2", None, 1),
        (&"notes\n".repeat(20_000), None, 0),
    ] {
        folder.put("A.TXT", text);
        let (alone, told) = (Reader::open(&path)?, Reader::open_with(&path, &given)?);
        assert_eq!((alone.info().sample_rate, alone.warnings().len()), (rate, warnings));
        assert_eq!((told.info().sample_rate, told.warnings()), (Some(3.0), &[][..]));
    }
    Ok(())
}

#[test]
fn options_take_precedence() -> Result<()> {
    let name = "HDSDR_20260101_000000Z_7100kHz_RF.wav";
    assert_eq!(facts(name, &wav(2), &options(|it| it.real = true))?, (false, Some(8e3), None));
    let given = options(|it| (it.raw, it.centre_frequency) = ("cs8".parse().ok(), Some(5.0)));
    let reader = Reader::open_with(Folder::new().put("g001_433.92M_250k.cu8", []), &given)?;
    assert_eq!(
        (reader.info().sample_rate, reader.info().centre_frequency),
        (Some(250e3), Some(5.0))
    );
    let origins = reader.origins();
    assert_eq!(
        [&origins.format, &origins.sample_rate, &origins.centre_frequency],
        [&Origin::Options, &Origin::Name("rtl_433"), &Origin::Options]
    );
    assert_fails(facts("a.cf32", &[], &options(|it| it.real = true)), "cannot be taken as real");
    Ok(())
}

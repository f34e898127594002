//! What recorders say in the names of their files.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::{Regex, RegexBuilder};
use vsip::Result;

use crate::layout::Layout;
use crate::raw::Datatype;
use crate::{Origin, in_file};

/// What a name says of the samples.
#[derive(Clone, Copy)]
enum Samples {
    /// Raw samples of this datatype.
    Raw(&'static str),
    /// The same, with the rate and the centre in a text file beside them.
    RawWithSidecar(&'static str),
    /// The two channels of a sound file are I and Q.
    Iq,
    /// A receiver's demodulated sound, to which its tuning does not apply.
    Audio,
    Unknown,
}

/// Patterns match anywhere in a name, in either case. `CENTRE` and `RATE` are numbers such as `7100000`, `433.92M`
/// or `4.34e+08`, and `TIME` is as in `20260101_000000Z`. The first row that gives a fact decides it.
///
/// A frequency alone is no convention, since `tone_440Hz.wav` is not tuned to anything.
const CONVENTIONS: &[(&str, &str, Samples)] = &[
    ("SDR# or HDSDR", r"hz_af([^a-z]|$)", Samples::Audio),
    ("SDR#", r"[-_ ]CENTREhz_iq([^a-z]|$)", Samples::Iq),
    ("SDR#", r"^\d\d-\d\d-\d\d_(?<centre>\d{6,})hz[^a-z]", Samples::Iq),
    ("HDSDR", r"TIME_CENTREhz_[ri]f([^a-z]|$)", Samples::Iq),
    ("SDRuno", r"sdruno_TIME_CENTREhz", Samples::Iq),
    ("SDRconnect", r"sdrconnect_iq_TIME_CENTREhz", Samples::Iq),
    ("SDR++", r"baseband_CENTREhz", Samples::Iq),
    ("KiwiSDR", r"\d{8}t\d{6}z_CENTRE_(.*_)?iq([^a-z]|$)", Samples::Iq),
    ("KiwiSDR", r"t\d\d.\d\d.\d\dz_(?<kilohertz>\d+\.\d+)_iq([^a-z]|$)", Samples::Iq),
    ("SatDump", r"\d\d-\d\d-\d\d(-\d+)?_RATEsps_CENTREhz", Samples::Iq),
    ("Gqrx", r"gqrx_TIME_CENTRE_RATE_fc.*\.raw$", Samples::Raw("cf32")),
    ("Gqrx", r"gqrx_TIME_CENTRE_RATE_fc", Samples::Unknown),
    ("osmocom_fft", r"-fCENTRE-sRATE[-_.]", Samples::Unknown),
    // Its decimal point is an underscore.
    ("URH", r"-(?<centre>\d+(_\d+)?[kmg]?)hz-(?<rate>\d+(_\d+)?[kmg]?)sps", Samples::Unknown),
    ("URH", r"\.complex$", Samples::Raw("cf32")),
    ("URH", r"\.complex16s$", Samples::Raw("ci8")),
    ("URH", r"\.complex16u$", Samples::Raw("cu8")),
    ("URH", r"\.complex32s$", Samples::Raw("ci16")),
    ("URH", r"\.complex32u$", Samples::Raw("cu16")),
    ("rtl_433", r"(^|[-_ ])(?<centre>[\d.]+m)(hz)?_(?<rate>[\d.]+k)[-_. ]", Samples::Unknown),
    ("rtl_433", r"(^|[-_ ])(?<rate>[\d.]+k)_(?<centre>[\d.]+m)(hz)?[-_. ]", Samples::Unknown),
    ("rtl_433", r"^g\d+_(?<centre>[\d.]+m)[_.]", Samples::Unknown),
    ("rtl_433", r"(^|[-_ ])CENTREhz[-_ ](.*[-_ ])?RATEsps", Samples::Unknown),
    ("rtl_433", r"(^|[-_ ])RATEsps[-_ ](.*?[-_ ])??CENTREhz", Samples::Unknown),
    ("PortaPack", r"\.c16$", Samples::RawWithSidecar("ci16")),
    ("PortaPack", r"\.c8$", Samples::RawWithSidecar("ci8")),
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let number = |name| format!(r"(?<{name}>\d+(\.\d+)?(e\+?\d+|[kmg])?)");
    let compile = |pattern: &str| {
        let pattern = pattern.replace("TIME", r"\d{8}_\d{6}z?");
        let pattern = pattern.replace("CENTRE", &number("centre")).replace("RATE", &number("rate"));
        RegexBuilder::new(&pattern).case_insensitive(true).build().expect("the pattern is valid")
    };
    CONVENTIONS.iter().map(|(_, pattern, _)| compile(pattern)).collect()
});

const MAX_SIDECAR_BYTES: u64 = 64 << 10;

type Fact<T> = Option<(T, Origin)>;

/// All that a file's name says.
#[derive(Default)]
pub(crate) struct Name {
    pub datatype: Fact<Datatype>,
    pub is_iq: Fact<bool>,
    sample_rate: Fact<f64>,
    centre_frequency: Fact<f64>,
    sidecar: Option<PathBuf>,
}

impl Name {
    pub fn of(path: &Path) -> Self {
        let (text, mut name) =
            (path.file_name().unwrap_or_default().to_string_lossy(), Self::default());
        for (&(recorder, _, samples), pattern) in CONVENTIONS.iter().zip(&*PATTERNS) {
            let Some(found) = pattern.captures(&text) else { continue };
            let origin = || Origin::Name(recorder);
            let hertz = |group, prefix: &str| {
                let hertz = parse_hertz(&(found.name(group)?.as_str().to_owned() + prefix))?;
                (hertz > 0.0).then(|| (hertz, origin()))
            };
            let centre = hertz("centre", "").or(hertz("kilohertz", "k"));
            name.centre_frequency = name.centre_frequency.or(centre);
            name.sample_rate = name.sample_rate.or(hertz("rate", ""));
            if let Samples::Raw(datatype) | Samples::RawWithSidecar(datatype) = samples {
                name.datatype = Some((datatype.parse().expect("the table is valid"), origin()));
            }
            match samples {
                Samples::Iq => _ = name.is_iq.get_or_insert((true, origin())),
                Samples::Audio => _ = name.is_iq.get_or_insert((false, origin())),
                Samples::RawWithSidecar(_) => {
                    let paths = ["TXT", "txt"].map(|extension| path.with_extension(extension));
                    name.sidecar = paths.into_iter().find(|path| path.is_file());
                }
                Samples::Raw(_) | Samples::Unknown => {}
            }
        }
        let by_extension = crate::extension(path).parse().ok().map(|it| (it, Origin::Extension));
        Self { datatype: name.datatype.or(by_extension), ..name }
    }

    /// Gives `layout` the rate and the centre, where it has none.
    pub fn complete(mut self, layout: &mut Layout) -> Result<()> {
        if let Some(path) = self.sidecar.take() {
            self.read_sidecar(&path).map_err(|error| in_file(Some(&path), error))?;
            layout.other_paths.push(path);
        }
        if let (Some((rate, origin)), None) = (self.sample_rate, layout.info.sample_rate) {
            layout.set_sample_rate(rate, origin);
        }
        if let Some((centre, origin)) = self.centre_frequency.filter(|_| layout.info.is_complex()) {
            // An auxi chunk has only 32 bits for it.
            let has_wrapped = |own: f64| own <= u32::MAX.into() && centre > u32::MAX.into();
            if layout.info.centre_frequency.is_none_or(has_wrapped) {
                layout.set_centre_frequency(centre, origin);
            }
        }
        Ok(())
    }

    /// Reads lines such as `sample_rate=500000`.
    fn read_sidecar(&mut self, path: &Path) -> Result<()> {
        let mut bytes = Vec::new();
        if File::open(path)?.take(MAX_SIDECAR_BYTES + 1).read_to_end(&mut bytes)? as u64
            > MAX_SIDECAR_BYTES
        {
            fail!(Io, "a text file beside a recording is limited to 64 KiB");
        }
        for line in encoding_rs::UTF_8.decode(&bytes).0.split(['\r', '\n']) {
            let Some((key, value)) = line.split_once('=') else { continue };
            let fact = match key.trim().to_ascii_lowercase().as_str() {
                "sample_rate" => &mut self.sample_rate,
                "center_frequency" => &mut self.centre_frequency,
                _ => continue,
            };
            let Some(hertz) = parse_hertz(value.trim()) else {
                fail!(Io, "{} must be a number of hertz, not {:?}", key.trim(), value.trim())
            };
            *fact = Some((hertz, Origin::Sidecar(path.to_owned())));
        }
        Ok(())
    }
}

/// A number that may end in k, M or G. As an exponent that is rounded once, so 433.92M is a whole number.
fn parse_hertz(text: &str) -> Option<f64> {
    let text = text.to_ascii_lowercase().replace('_', ".");
    let hertz: f64 = text.replace('k', "e3").replace('m', "e6").replace('g', "e9").parse().ok()?;
    hertz.is_finite().then_some(hertz)
}

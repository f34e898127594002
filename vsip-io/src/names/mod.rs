//! What recorders say in the names of their files.

mod words;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::{Regex, RegexBuilder};

use crate::layout::Layout;
use crate::raw::Datatype;
use crate::{Options, Origin, Warning};

/// What a name says of the samples.
#[derive(Clone, Copy)]
enum Samples {
    /// Raw samples of this datatype.
    Raw(&'static str),
    /// The same, with the rate and the centre in a text file beside them.
    RawWithSidecar(&'static str),
    /// The two channels of a sound file are I and Q.
    Iq,
    /// The same, unless the frequency is the sample rate, as in the name of an ordinary sound file.
    IqUnlessRate,
    /// A receiver's demodulated sound, to which its tuning does not apply.
    Audio,
    Unknown,
}

/// Patterns match in either case. `CENTRE` and `RATE` are numbers such as `7100000` or `433.92M`, `TIME` is as in
/// `20260101_000000`, and `CLOCK` as in `23-59-59`. The first row that gives a fact decides it.
///
/// Each has all that its recorder writes, since `baseband_48kHz.wav` is not tuned to anything.
const CONVENTIONS: &[(&str, &str, Samples)] = &[
    ("SDR# or HDSDR", r"TIMEz_CENTREhz_af([^a-z]|$)", Samples::Audio),
    ("SDR#", r"(sdrsharp_TIME|TIMEz)_CENTREhz_iq([^a-z]|$)", Samples::Iq),
    ("SDR#", r"^CLOCK_(?<centre>\d{6,})hz( \(\d+\))?\.\w+$", Samples::IqUnlessRate),
    ("HDSDR", r"(hdsdr_TIME|TIMEz)_CENTREhz_[ri]f([^a-z]|$)", Samples::Iq),
    ("SDRuno", r"sdruno_TIMEz?_CENTREhz", Samples::Iq),
    ("SDRconnect", r"sdrconnect_iq_TIMEz?_CENTREhz", Samples::Iq),
    ("SDR++", r"baseband_CENTREhz_CLOCK_\d\d-\d\d-\d{4}", Samples::Iq),
    ("KiwiSDR", r"\d{8}t\d{6}z_CENTRE_(.*_)?iq([^a-z]|$)", Samples::Iq),
    ("KiwiSDR", r"t\d\d.\d\d.\d\dz_(?<kilohertz>\d+\.\d+)_iq([^a-z]|$)", Samples::Iq),
    ("SatDump", r"\d{4}-\d\d-\d\d_CLOCK(-\d+)?_RATEsps_CENTREhz", Samples::Iq),
    ("Gqrx", r"gqrx_TIME_CENTRE_RATE_fc.*\.raw$", Samples::Raw("cf32")),
    ("Gqrx", r"gqrx_TIME_CENTRE_RATE_fc", Samples::Unknown),
    ("osmocom_fft", r"-f(?<centre>\d\.\d+e\+\d+)-s(?<rate>\d\.\d+e\+\d+)[-_.]", Samples::Unknown),
    ("URH", r"-TIME-URH_CENTREhz-URH_RATEsps", Samples::Unknown),
    (
        "URH",
        r"URH_DEVICE([-_]TIME)?[-_]URH_CENTREhz[-_]URH_RATEsps.*\.complex\w*$",
        Samples::Unknown,
    ),
    ("URH", r"\.complex$", Samples::Raw("cf32")),
    ("URH", r"\.complex16s$", Samples::Raw("ci8")),
    ("URH", r"\.complex16u$", Samples::Raw("cu8")),
    ("URH", r"\.complex32s$", Samples::Raw("ci16")),
    ("URH", r"\.complex32u$", Samples::Raw("cu16")),
    (
        "rtl_433",
        r"(^|[-_ ])g\d{3,}_(?<centre>[\d.]+m)(_(?<rate>[\d.]+[km]))?[-_. ]",
        Samples::Unknown,
    ),
    ("PortaPack", r"\.c16$", Samples::RawWithSidecar("ci16")),
    ("PortaPack", r"\.c8$", Samples::RawWithSidecar("ci8")),
];

/// What the capitals in a pattern stand for. URH's decimal point is an underscore.
const PARTS: [(&str, &str); 7] = [
    (
        "URH_DEVICE",
        "(rtl-sdr|rtl-tcp|hackrf|rad1o|usrp|limesdr|bladerf|plutosdr|sdrplay|airspy( r2| mini)?)",
    ),
    ("URH_CENTRE", r"(?<centre>\d{1,3}([_.]\d+)?[kmg]?)"),
    ("URH_RATE", r"(?<rate>\d{1,3}([_.]\d+)?[kmg]?)"),
    ("CENTRE", r"(?<centre>\d+(\.\d+)?[kmg]?)"),
    ("RATE", r"(?<rate>\d+(\.\d+)?[kmg]?)"),
    ("TIME", r"\d{8}_\d{6}"),
    ("CLOCK", r"([01]\d|2[0-3])-[0-5]\d-[0-5]\d"),
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let compile = |pattern: &str| {
        let pattern =
            PARTS.iter().fold(pattern.to_owned(), |it, (name, part)| it.replace(name, part));
        RegexBuilder::new(&pattern).case_insensitive(true).build().expect("the pattern is valid")
    };
    CONVENTIONS.iter().map(|(_, pattern, _)| compile(pattern)).collect()
});

/// A longer text file is not a recorder's.
const MAX_SIDECAR_BYTES: u64 = 64 << 10;
/// A name may round its centre to kilohertz.
const NAME_PRECISION: f64 = 1e3;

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
    /// That of a file whose header has this rate.
    pub fn of(path: &Path, own_rate: Option<f64>) -> Self {
        let (text, mut name) =
            (path.file_name().unwrap_or_default().to_string_lossy(), Self::default());
        for (&(recorder, _, samples), pattern) in CONVENTIONS.iter().zip(&*PATTERNS) {
            let Some(found) = pattern.captures(&text) else { continue };
            let origin = || Origin::Name(recorder);
            let hertz = |group, prefix: &str| {
                let hertz = parse_hertz(&(found.name(group)?.as_str().replace('_', ".") + prefix))?;
                Some((hertz, origin()))
            };
            let centre = hertz("centre", "").or(hertz("kilohertz", "k"));
            if matches!(samples, Samples::IqUnlessRate)
                && centre.as_ref().map(|it| it.0) == own_rate
            {
                continue;
            }
            name.centre_frequency = name.centre_frequency.or(centre);
            name.sample_rate = name.sample_rate.or(hertz("rate", ""));
            if let Samples::Raw(datatype) | Samples::RawWithSidecar(datatype) = samples {
                name.datatype = Some((datatype.parse().expect("the table is valid"), origin()));
            }
            match samples {
                Samples::Iq | Samples::IqUnlessRate => {
                    _ = name.is_iq.get_or_insert((true, origin()))
                }
                Samples::Audio => _ = name.is_iq.get_or_insert((false, origin())),
                Samples::RawWithSidecar(_) => {
                    let paths = ["TXT", "txt"].map(|extension| path.with_extension(extension));
                    name.sidecar = paths.into_iter().find(|path| path.is_file());
                }
                Samples::Raw(_) | Samples::Unknown => {}
            }
        }
        if name.sample_rate.is_none() && name.centre_frequency.is_none() {
            let (rate, centre) =
                words::read(&path.file_stem().unwrap_or_default().to_string_lossy());
            [name.sample_rate, name.centre_frequency] =
                [rate, centre].map(|hertz| Some((hertz?, Origin::Name("rtl_433"))));
        }
        let by_extension = crate::extension(path).parse().ok().map(|it| (it, Origin::Extension));
        Self { datatype: name.datatype.or(by_extension), ..name }
    }

    /// Gives `layout` the rate and the centre, where it has none.
    pub fn complete(mut self, layout: &mut Layout, options: &Options) {
        if let Some(path) = self.sidecar.take() {
            self.read_sidecar(&path, options, &mut layout.warnings);
            layout.other_paths.push(path);
        }
        if let (Some((rate, origin)), None) = (self.sample_rate, layout.info.sample_rate) {
            layout.set_sample_rate(rate, origin);
        }
        if let Some((centre, origin)) = self.centre_frequency.filter(|_| layout.info.is_complex()) {
            let Some(own) = layout.info.centre_frequency else {
                return layout.set_centre_frequency(centre, origin);
            };
            // An auxi chunk has only the low 32 bits of it.
            let period = f64::from(u32::MAX) + 1.0;
            let unwrapped = own + ((centre - own) / period).round() * period;
            if own < period && unwrapped > own && (unwrapped - centre).abs() < NAME_PRECISION {
                layout.set_centre_frequency(unwrapped, origin);
            }
        }
    }

    /// Reads lines such as `sample_rate=500000`. The file may be anyone's notes, so nothing in it is an error.
    fn read_sidecar(&mut self, path: &Path, options: &Options, warnings: &mut Vec<Warning>) {
        let mut bytes = Vec::new();
        let len =
            File::open(path).and_then(|it| it.take(MAX_SIDECAR_BYTES + 1).read_to_end(&mut bytes));
        if !len.is_ok_and(|len| len as u64 <= MAX_SIDECAR_BYTES) {
            return;
        }
        let text = encoding_rs::UTF_8.decode(&bytes).0.to_ascii_lowercase();
        for (key, fact, given) in [
            ("sample_rate", &mut self.sample_rate, options.sample_rate),
            ("center_frequency", &mut self.centre_frequency, options.centre_frequency),
        ] {
            let lines = text.split(['\r', '\n']).filter_map(|line| line.split_once('='));
            let mut values =
                Vec::from_iter(lines.filter(|it| it.0.trim() == key).map(|it| it.1.trim()));
            values.dedup();
            if values.is_empty() || given.is_some() {
                continue;
            }
            let (origin, value) = (Origin::Sidecar(path.to_owned()), values.join(" or "));
            match parse_hertz(value.replace(' ', "").trim_end_matches("hz")) {
                Some(hertz) => *fact = Some((hertz, origin)),
                None => warnings.push(Warning::Unclear { origin, text: format!("{key}={value}") }),
            }
        }
    }
}

/// A number above 0 that may end in k, M or G. As an exponent that is rounded once, so 433.92M is a whole number.
fn parse_hertz(text: &str) -> Option<f64> {
    let text = text.to_ascii_lowercase();
    let hertz: f64 = text.replace('k', "e3").replace('m', "e6").replace('g', "e9").parse().ok()?;
    (hertz.is_finite() && hertz > 0.0).then_some(hertz)
}

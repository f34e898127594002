//! Finds the samples, the rate and the centre among the variables of a .npz or .mat file.

use vsip::Result;

use super::last_part;
use crate::fields::{Fields, rate_of};
use crate::layout::Layout;
use crate::source::Source;
use crate::{Options, Origin, Warning};

/// Names are compared in lower case, without underscores or a final `hz`.
const RATES: &[&str] = &[
    "fs",
    "sr",
    "rate",
    "srate",
    "samplerate",
    "samprate",
    "samplingrate",
    "samplingfreq",
    "samplingfrequency",
];
/// Spectrum analysers save the time between samples instead.
const INTERVALS: &[&str] = &["xdelta"];
const CENTRES: &[&str] =
    &["fc", "centerfreq", "centrefreq", "centerfrequency", "centrefrequency", "inputcenter"];
/// An array of one of these names may be the time axis of another.
const TIMES: &[&str] = &["t", "time", "times", "timestamps"];
/// How many of its values must be in order.
const CHECKED_TIMES: usize = 4096;
/// A plain `rate` below this is as likely that of a code, or of learning.
const MIN_PLAIN_RATE: f64 = 100.0;

/// An array of numbers. One in a structure has a name such as `capture.iq`.
pub(crate) struct Variable<P> {
    pub name: String,
    /// Its elements.
    pub len: usize,
    /// That of a real scalar.
    pub value: Option<f64>,
    /// Where its format finds it.
    pub place: P,
}

impl<P> Variable<P> {
    fn is_one_of(&self, names: &[&str]) -> bool {
        let name = last_part(&self.name, '.').to_ascii_lowercase().replace('_', "");
        names.contains(&name.trim_end_matches("hz"))
    }

    fn is_unclear_rate(&self) -> bool {
        last_part(&self.name, '.').eq_ignore_ascii_case("rate")
            && self.value.is_some_and(|rate| rate < MIN_PLAIN_RATE)
    }

    /// What its name has before its last part.
    fn scope(&self) -> &str {
        &self.name[..self.name.len() - last_part(&self.name, '.').len()]
    }
}

/// The one that is selected, or else the only one that may be samples. `open` gives a variable's numbers.
pub(crate) fn choose<'a, P>(
    variables: &'a [Variable<P>],
    options: &Options,
    open: impl Fn(&P) -> Result<(Source<'static>, Layout)>,
) -> Result<&'a Variable<P>> {
    let mut candidates = Vec::from_iter(variables.iter().filter(|it| it.len > 1));
    let (times, others): (Vec<&Variable<P>>, Vec<_>) =
        candidates.iter().partition(|it| it.is_one_of(TIMES));
    if options.select.is_some() || candidates.is_empty() {
        candidates = Vec::from_iter(variables);
    } else if let [samples] = others[..] {
        candidates = vec![samples];
        for time in times {
            if !(samples.len.is_multiple_of(time.len) && rises(open(&time.place)?)?) {
                candidates.push(time);
            }
        }
    }
    let names = Vec::from_iter(candidates.iter().map(|variable| variable.name.as_str()));
    Ok(candidates[super::choose(&names, options.select.as_deref(), '.', "arrays of numbers")?])
}

/// Whether an array starts as a time axis does.
fn rises((mut source, layout): (Source<'_>, Layout)) -> Result<bool> {
    let Layout { info, packing, .. } = layout;
    let (dtype, len) = (
        info.sample_type,
        info.frames.unwrap_or(0).saturating_mul(info.frame_len()).min(CHECKED_TIMES),
    );
    if dtype.is_complex() {
        return Ok(false);
    }
    let fields = Fields::read(&mut source, len * dtype.size(), packing.is_big_endian, "its times")?;
    let values = Vec::from_iter((0..len).map(|index| fields.real(index * dtype.size(), dtype)));
    Ok(values.is_sorted() && values.first() < values.last())
}

/// Gives `layout` the name of the `chosen` one, and the rate and centre that are saved beside it.
pub(crate) fn describe<P>(
    variables: &[Variable<P>],
    chosen: &Variable<P>,
    options: &Options,
    layout: &mut Layout,
) -> Result<()> {
    layout.member = Some(chosen.name.clone());
    let find = |names, what| scalar(variables, chosen, names, what);
    if options.sample_rate.is_none() {
        let by_interval =
            find(INTERVALS, "rate")?.map(|(interval, origin)| (rate_of(interval), origin));
        if let Some((rate, origin)) = find(RATES, "rate")?.or(by_interval) {
            if !(rate.is_finite() && rate > 0.0) {
                fail!(Io, "{origin} makes the sample rate {rate}: give the rate");
            }
            layout.set_sample_rate(rate, origin);
        } else if let Some(unclear) = variables.iter().find(|it| it.is_unclear_rate()) {
            let text = format!("{}={}", unclear.name, unclear.value.unwrap_or_default());
            layout
                .warnings
                .push(Warning::Unclear { origin: Origin::Variable(unclear.name.clone()), text });
        }
    }
    // Beside real samples, `fc` is more often a carrier or a cut-off within their band.
    if options.centre_frequency.is_none()
        && (layout.info.is_complex() || options.iq)
        && let Some((centre, origin)) = find(CENTRES, "centre")?
    {
        layout.set_centre_frequency(centre, origin);
    }
    Ok(())
}

/// The scalar with one of these names that is nearest to `chosen`, in its structure or one that holds that.
fn scalar<P>(
    variables: &[Variable<P>],
    chosen: &Variable<P>,
    names: &[&str],
    what: &str,
) -> Result<Option<(f64, Origin)>> {
    let is_candidate = |it: &&Variable<P>| {
        it.value.is_some_and(f64::is_finite)
            && it.is_one_of(names)
            && !it.is_unclear_rate()
            && chosen.name.starts_with(it.scope())
    };
    let found = Vec::from_iter(variables.iter().filter(is_candidate));
    let Some(nearest) = found.iter().max_by_key(|it| it.scope().len()) else { return Ok(None) };
    if let Some(other) =
        found.iter().find(|it| it.scope() == nearest.scope() && it.value != nearest.value)
    {
        fail!(Io, "its variables {:?} and {:?} differ: give the {what}", other.name, nearest.name);
    }
    Ok(nearest.value.map(|value| (value, Origin::Variable(nearest.name.clone()))))
}

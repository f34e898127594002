//! Finds the samples, the rate and the centre among the variables of a .npz or .mat file.

use vsip::Result;

use super::last_part;
use crate::fields::rate_of;
use crate::layout::Layout;
use crate::{Options, Origin};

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
/// An array of one of these names is the time axis of another.
const TIMES: &[&str] = &["t", "time", "times", "timestamps"];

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

    /// What its name has before its last part.
    fn scope(&self) -> &str {
        &self.name[..self.name.len() - last_part(&self.name, '.').len()]
    }
}

/// The one that is selected, or else the only one that may be samples.
pub(crate) fn choose<'a, P>(
    variables: &'a [Variable<P>],
    options: &Options,
) -> Result<&'a Variable<P>> {
    let is_likely = |variable: &Variable<P>| variable.len > 1 && !variable.is_one_of(TIMES);
    let takes_any = options.select.is_some() || !variables.iter().any(is_likely);
    let candidates = Vec::from_iter(variables.iter().filter(|it| takes_any || is_likely(it)));
    let names = Vec::from_iter(candidates.iter().map(|variable| variable.name.as_str()));
    Ok(candidates[super::choose(&names, options.select.as_deref(), '.', "arrays of numbers")?])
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

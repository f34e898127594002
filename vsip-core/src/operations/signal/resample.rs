//! Changes the sample rate of a whole signal.

use num_integer::Integer;

use super::axes::{scaled, weighted};
use super::{Band, IirFamily, WindowFunction, cascade, firwin, iirfilter};
use crate::graph::Node;
use crate::layout::{Edge, MAX_LEN, check_axis};
use crate::operations::expressions::{add, last_axis, slice, zero_pad};
use crate::operations::types::{Class, check_rank, check_type, promote};
use crate::operations::{Filter, Method, shapes};
use crate::primitive::Transform;
use crate::{Context, DType, Literal, Result, Shape, fail};

const DECIMATOR_ORDER: usize = 8;

/// The filter that comes before decimation. Neither shifts the phase.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AntiAlias {
    /// Chebyshev's first kind, of order 8 with a ripple of 0.05 dB up to 0.8 of the new band, forwards and backwards.
    #[default]
    Iir,
    /// 20 taps for each unit of the factor and one more, by a Hamming window. It computes only what it keeps.
    Fir,
}

/// `len` samples along `axis`, by cutting or padding the spectrum. That takes the signal to be periodic.
pub fn resample(signal: &Node, axis: usize, len: usize) -> Result<Node> {
    Class::Sample.check(signal.dtype(), "the samples to resample")?;
    check_axis(signal.shape(), axis)?;
    if signal.shape()[axis] == 0 || len == 0 {
        fail!(
            Shape,
            "resampling needs a sample before and after, not {} and {len}",
            signal.shape()[axis]
        );
    }
    shapes::transformed(signal.shape(), Transform::Forward, axis, Some(len))?;
    let (given, is_complex) = (signal.shape()[axis], signal.dtype().is_complex());
    if given == len {
        return Ok(signal.clone());
    }
    let forward = if is_complex { Transform::Forward } else { Transform::RealForward };
    let (spectrum, shorter) = (signal.transform(forward, axis, given)?, given.min(len));
    // At an even length, one bin of the shorter spectrum is two of the longer.
    let (half, scale) = (shorter / 2, 1.0 / given as f64);
    let last = match shorter % 2 {
        0 if len > given => 0.5,
        0 if !is_complex => 2.0,
        _ => 1.0,
    };
    let gains = |ends: (usize, usize), len: usize| {
        let [inner, outer] =
            [scale, scale * last].map(|gain| Literal::from_f64(gain, signal.dtype().real()));
        Node::constant(signal.context(), inner, &[len - 1])?.pad(0, ends, Edge::Constant, outer)
    };
    let positive =
        weighted(&slice(&spectrum, axis, 0..half + 1)?, axis, &gains((0, 1), half + 1)?)?;
    if !is_complex {
        return positive.transform(Transform::RealInverse, axis, len);
    }
    let mut bins = zero_pad(&positive, axis, (0, len - half - 1))?;
    if half > 0 {
        let negative =
            weighted(&slice(&spectrum, axis, given - half..given)?, axis, &gains((1, 0), half)?)?;
        bins = add(&bins, &zero_pad(&negative, axis, (len - half, 0))?)?;
    }
    bins.transform(Transform::Inverse, axis, len)
}

/// Puts `up - 1` zeros between the samples of `axis`, convolves it fully with `taps`, and keeps every `down`th output.
pub fn upfirdn(signal: &Node, axis: usize, taps: &Node, up: usize, down: usize) -> Result<Node> {
    let polyphase = Polyphase::new(signal, axis, taps, up, down)?;
    let count =
        polyphase.upsampled.checked_sub(up).map_or(0, |last| (last + taps.len()).div_ceil(down));
    polyphase.outputs(0, count, Edge::Constant, Literal::zero(signal.dtype()))
}

/// [`resample_poly_with`] a Kaiser window's low pass, and zeros beyond the ends. `cpu` is as for [`firwin`].
pub fn resample_poly(
    signal: &Node,
    cpu: &Context,
    axis: usize,
    up: usize,
    down: usize,
) -> Result<Node> {
    let (up, down) = reduced(up, down)?;
    windowed_sinc(signal, cpu, axis, (up, down), WindowFunction::Kaiser(5.0))
}

/// Changes the rate of `axis` by `up / down`, with no delay. The `taps` have unit gain, and are for the reduced ratio.
pub fn resample_poly_with(
    signal: &Node,
    axis: usize,
    (up, down): (usize, usize),
    taps: &Node,
    edge: Edge,
    fill: Literal,
) -> Result<Node> {
    let (up, down) = reduced(up, down)?;
    Class::Sample.check(taps.dtype(), "taps")?;
    check_type(fill.dtype(), signal.dtype(), "the value beyond the ends")?;
    let taps = if up == 1 { taps.clone() } else { scaled(taps, up as f64)? };
    let polyphase = Polyphase::new(signal, axis, &taps, up, down)?;
    if up == down {
        return Ok(signal.cast(promote(signal.dtype(), taps.dtype())?));
    }
    polyphase.outputs((taps.len() - 1) / 2, polyphase.upsampled.div_ceil(down), edge, fill)
}

/// Every `factor`th sample of `axis`, after a low pass. `cpu` is as for [`firwin`].
pub fn decimate(
    signal: &Node,
    cpu: &Context,
    axis: usize,
    factor: usize,
    filter: AntiAlias,
) -> Result<Node> {
    if factor == 0 {
        fail!(InvalidArgument, "a factor of decimation must be at least 1");
    }
    Filter::check_factors(1, factor)?;
    if filter == AntiAlias::Fir {
        return windowed_sinc(signal, cpu, axis, (1, factor), WindowFunction::Hamming);
    }
    check_axis(signal.shape(), axis)?;
    let (len, extension) = (signal.shape()[axis], 3 * (DECIMATOR_ORDER + 1));
    if len <= extension {
        fail!(
            Shape,
            "decimating by `AntiAlias::Iir` needs more than {extension} samples, not {len}: `Fir` takes any number"
        );
    }
    let (band, family) = (Band::LowPass(0.4), IirFamily::Chebyshev1 { ripple: 0.05 });
    let sections =
        iirfilter(signal.context(), DType::F64, DECIMATOR_ORDER, band, family, factor as f64)?;
    let smooth = cascade(&sections)?.0.filtfilt(signal, axis, None)?;
    smooth.view(|layout| layout.slice(axis, 0, smooth.shape()[axis], factor as isize))
}

/// Resamples with ten zero crossings on each side, for a reduced ratio.
fn windowed_sinc(
    signal: &Node,
    cpu: &Context,
    axis: usize,
    (up, down): (usize, usize),
    window: WindowFunction,
) -> Result<Node> {
    Class::Sample.check(signal.dtype(), "the samples to resample")?;
    check_axis(signal.shape(), axis)?;
    if up == down {
        return Ok(signal.clone());
    }
    let (factor, part) = (up.max(down), signal.dtype().real());
    let taps = firwin(
        signal.context(),
        cpu,
        part,
        20 * factor + 1,
        Band::LowPass(0.5),
        window,
        factor as f64,
    )?;
    resample_poly_with(
        signal,
        axis,
        (up, down),
        &taps,
        Edge::Constant,
        Literal::zero(signal.dtype()),
    )
}

fn reduced(up: usize, down: usize) -> Result<(usize, usize)> {
    let common = if up == 0 || down == 0 { 1 } else { up.gcd(&down) };
    Filter::check_factors(up / common, down / common).map(|()| (up / common, down / common))
}

/// A whole signal and its resampling filter.
struct Polyphase<'a> {
    signal: &'a Node,
    axis: usize,
    filter: Filter,
    /// The length of the axis, times `up`.
    upsampled: usize,
}

impl<'a> Polyphase<'a> {
    fn new(signal: &'a Node, axis: usize, taps: &Node, up: usize, down: usize) -> Result<Self> {
        Filter::check_factors(up, down)?;
        promote(signal.dtype(), taps.dtype())?;
        check_rank(taps.shape(), 1)?;
        check_axis(signal.shape(), axis)?;
        let upsampled = signal.shape()[axis].saturating_mul(up);
        if upsampled > MAX_LEN {
            fail!(Shape, "{} samples, upsampled by {up}, are more than 2^58", signal.shape()[axis]);
        }
        let filter = match up {
            1 => Filter::new(taps, down, Method::Fastest)?,
            _ => Filter::resampling(taps, up, down)?,
        };
        Ok(Self { signal, axis, filter, upsampled })
    }

    /// `count` outputs, from upsampled sample `first` on.
    fn outputs(&self, first: usize, count: usize, edge: Edge, fill: Literal) -> Result<Node> {
        let (taps, (up, down)) = (self.filter.taps(), self.filter.ratio());
        if count == 0 {
            let mut shape = Shape::from_slice(self.signal.shape());
            shape[self.axis] = 0;
            let zero = Literal::zero(promote(self.signal.dtype(), taps.dtype())?);
            return Node::constant(taps.context(), zero, &shape);
        }
        // A filter at rest supplies the zeros before the start.
        let is_zero = edge == Edge::Constant && fill == Literal::zero(fill.dtype());
        let before = if is_zero { 0 } else { (taps.len() - 1) / up };
        let first = first + before * up;
        let needed = (first + (count - 1) * down) / up + 1;
        let skipped = first / down;
        self.signal.along(self.axis, |rows| {
            let axis = last_axis(&rows);
            let after = needed.saturating_sub(before + rows.shape()[axis]);
            let samples = slice(&rows.pad(axis, (before, after), edge, fill)?, axis, 0..needed)?;
            let outputs = self.filter.clone().starting_at(first % down).apply(&samples)?;
            slice(&outputs, axis, skipped..skipped + count)
        })
    }
}

//! A filter with any rational transfer function, run by the quickest primitive that can take it.

use super::axes::in_precision_of;
use super::direct_form::{Stage, direct_form};
use super::pieces::PiecewiseLoop;
use super::{TransferFunction, read_complex};
use crate::graph::Node;
use crate::operations::channels::{BlockType, check_state, state_at};
use crate::operations::expressions::{add, last_axis, slice, widened, zero_pad};
use crate::operations::recurrence::check_block;
use crate::operations::types::{Class, check_rank};
use crate::operations::{Cascade, Filter, Method};
use crate::{Complex, Literal, Result, fail};

/// The most coefficients of a filter with feedback. Its delays must fit one array of a loop.
const MAX_RECURSIVE_LEN: usize = 1 << 20;
/// Longer polynomials are not factored.
const MAX_FACTORED_LEN: usize = 33;
/// Sections are used if they multiply out to within this much of the largest coefficient.
const FACTORING_TOLERANCE: f64 = 1e-13;

/// `a[0] y[n] + a[1] y[n - 1] + .. = b[0] x[n] + b[1] x[n - 1] + ..` along the last axis.
#[derive(Clone)]
pub struct LinearFilter {
    /// Over `a[0]`, with `f64` parts.
    coefficients: Stage,
    /// The delays after an input that has always been 1, unless there is a pole at 1.
    steady: Option<Node>,
    form: Form,
    progress: Progress,
}

#[derive(Clone)]
enum Form {
    /// There is no feedback.
    Taps(Node),
    /// It is real and stable, and these are its factors.
    Sections(Cascade, Vec<[f64; 6]>),
    /// These are `b` and `a`.
    Loop([Vec<Complex<f64>>; 2]),
}

#[derive(Clone)]
enum Progress {
    AtRest,
    /// The next block starts from these delays.
    Given(Node),
    /// The next block starts from the steady state for this level.
    Steady(Node),
    Running(Box<Stream>),
}

#[derive(Clone)]
struct Stream {
    channels: BlockType,
    engine: Engine,
    /// An engine with delays of another form starts at rest, and this is added to its output.
    free: Option<FreeResponse>,
}

#[derive(Clone)]
enum Engine {
    Taps(Filter),
    Sections(Cascade),
    Loop(Box<PiecewiseLoop>),
}

/// The output that given delays cause with no input. They drive the poles as so many samples would.
#[derive(Clone)]
struct FreeResponse {
    /// The delays that have not yet come out.
    drive: Node,
    poles: Option<Cascade>,
}

impl LinearFilter {
    /// A filter at rest. It reads `b` and `a`, which are vectors of real or complex numbers.
    pub fn new(b: &Node, a: &Node) -> Result<Self> {
        b.check_device(a)?;
        [b, a].iter().try_for_each(|node| check_rank(node.shape(), 1))?;
        let (len, context) = (b.len().max(a.len()), b.context());
        if b.is_empty() || a.is_empty() || (a.len() > 1 && len > MAX_RECURSIVE_LEN) {
            fail!(
                InvalidArgument,
                "`b` and `a` need a coefficient each, and with feedback at most 2^20, not {} and {}",
                b.len(),
                a.len()
            );
        }
        let (tap_count, is_complex) = (b.len(), b.dtype().is_complex() || a.dtype().is_complex());
        let (mut b, mut a) = (read_complex(b, "coefficients")?, read_complex(a, "coefficients")?);
        let lead = a[0];
        for values in [&mut b, &mut a] {
            values.iter_mut().for_each(|value| *value = quotient(*value, lead));
            values.resize(len, Complex::ZERO);
        }
        if !b.iter().chain(&a).all(|value| value.is_finite()) {
            fail!(InvalidArgument, "coefficients must be finite, with an `a[0]` other than 0");
        }
        let real =
            |values: &[Complex<f64>]| values.iter().map(|value| value.re).collect::<Vec<_>>();
        let node = |values: &[Complex<f64>]| match is_complex {
            true => Node::from_vec(context, &[values.len()], values.to_vec()),
            false => Node::from_vec(context, &[values.len()], real(values)),
        };
        let form = if a[1..].iter().all(|&value| value == Complex::ZERO) {
            Form::Taps(node(&b[..tap_count])?)
        } else {
            let rows = (!is_complex).then(|| factors(&real(&b), &real(&a))).flatten();
            let stable =
                |rows: Vec<_>| Some(Form::Sections(Cascade::new(context, &rows).ok()?, rows));
            rows.and_then(stable).unwrap_or_else(|| Form::Loop([b.clone(), a.clone()]))
        };
        Ok(Self {
            coefficients: Stage { b: node(&b)?, a: node(&a)? },
            steady: steady_delays(&b, &a).map(|delays| node(&delays)).transpose()?,
            form,
            progress: Progress::AtRest,
        })
    }

    /// The number of delays.
    pub fn order(&self) -> usize {
        self.coefficients.b.len() - 1
    }

    /// Clears the state.
    pub fn reset(&mut self) {
        self.progress = Progress::AtRest;
    }

    /// The delays of transposed direct form II, as `[channels.., order]` with `f64` parts.
    pub fn state(&self) -> Result<Node> {
        let (a, order) = (&self.coefficients.a, self.order());
        let mut stream = match &self.progress {
            Progress::AtRest => {
                return Node::constant(a.context(), Literal::zero(a.dtype()), &[order]);
            }
            Progress::Given(delays) => return Ok(delays.clone()),
            Progress::Steady(level) => return state_at(level, self.steady()?),
            Progress::Running(stream) => stream.clone(),
        };
        // Whatever the engine, the delays are what comes out with no more input, filtered by `a`.
        let mut dtype = stream.channels.dtype;
        match &mut stream.engine {
            Engine::Loop(filter) => return filter.recurrence.state(0),
            Engine::Taps(_) => {}
            Engine::Sections(cascade) => {
                // That frees its type, so that the response is not rounded.
                let state = cascade.state()?;
                cascade.set_state(&state)?;
                dtype = widened(dtype);
            }
        }
        let shape = [&stream.channels.shape[..], &[order]].concat();
        let response = stream.run(&Node::constant(a.context(), Literal::zero(dtype), &shape)?)?;
        match self.form {
            Form::Taps(_) => Ok(response.cast(widened(response.dtype()))),
            _ => Filter::new(a, 1, Method::Direct)?.apply(&response),
        }
    }

    /// Replaces the [`state`](Self::state). Its leading axes broadcast to the channels of the next block.
    pub fn set_state(&mut self, delays: &Node) -> Result<()> {
        check_state(delays, &[self.order()], &self.coefficients.a)?;
        self.progress = Progress::Given(delays.cast(widened(delays.dtype())));
        Ok(())
    }

    /// Sets the state as if each channel had always been at its `level`.
    pub fn set_steady_state(&mut self, level: &Node) -> Result<()> {
        check_state(level, &[], self.steady()?)?;
        self.progress = Progress::Steady(level.clone());
        Ok(())
    }

    /// Filters the next block. The output has its precision. On an error the state stays.
    pub fn apply(&mut self, block: &Node) -> Result<Node> {
        check_block(block, "a `LinearFilter`")?;
        Class::Sample.check(block.dtype(), "the samples of a filter")?;
        let a = &self.coefficients.a;
        block.check_device(a)?;
        // Complex coefficients make the outputs complex, and so the state that is set from them.
        let block = &block.cast(if a.dtype().is_complex() {
            block.dtype().complex()
        } else {
            block.dtype()
        });
        if let Progress::Running(stream) = &mut self.progress {
            BlockType::of(block, Some(&stream.channels))?;
            return stream.run(block);
        }
        let mut stream = self.start(block)?;
        let output = stream.run(block)?;
        self.progress = Progress::Running(Box::new(stream));
        Ok(output)
    }

    fn steady(&self) -> Result<&Node> {
        match &self.steady {
            Some(delays) => Ok(delays),
            None => fail!(InvalidArgument, "this filter has a pole at 1, and so no steady state"),
        }
    }

    fn start(&self, block: &Node) -> Result<Stream> {
        let (channels, wide) = (BlockType::of(block, None)?, widened(block.dtype()));
        let mut engine = match &self.form {
            Form::Taps(taps) => {
                Engine::Taps(Filter::new(&in_precision_of(taps, block), 1, Method::Fastest)?)
            }
            Form::Sections(cascade, _) => Engine::Sections(cascade.clone()),
            Form::Loop(polynomials) => {
                let recurrence = direct_form(std::slice::from_ref(&self.coefficients), wide)?;
                Engine::Loop(Box::new(PiecewiseLoop::new(recurrence, polynomials)))
            }
        };
        let delays = || channels.spread(&self.state()?, 1, wide);
        let mut free = None;
        match (&self.progress, &mut engine) {
            (Progress::AtRest | Progress::Running(_), _) => {}
            (_, Engine::Loop(filter)) => filter.recurrence.set_state([(0, delays()?)])?,
            (Progress::Steady(level), Engine::Taps(filter)) => filter.set_steady_state(level)?,
            (Progress::Steady(level), Engine::Sections(cascade)) => {
                cascade.set_steady_state(level)?
            }
            (Progress::Given(_), Engine::Sections(cascade)) if self.order() <= 2 => {
                let axis = channels.shape.len();
                let section = zero_pad(&delays()?, axis, (0, 2 - self.order()))?;
                cascade.set_state(&section.view(|layout| layout.insert_axis(axis))?)?;
            }
            (Progress::Given(_), _) => {
                free = Some(FreeResponse { drive: delays()?, poles: self.poles()? })
            }
        }
        Ok(Stream { channels, engine, free })
    }

    /// The sections without their zeros.
    fn poles(&self) -> Result<Option<Cascade>> {
        let Form::Sections(_, rows) = &self.form else { return Ok(None) };
        let rows: Vec<_> =
            rows.iter().map(|&[.., a0, a1, a2]| [a0, 0.0, 0.0, a0, a1, a2]).collect();
        Cascade::new(self.coefficients.a.context(), &rows).map(Some)
    }
}

impl Stream {
    fn run(&mut self, block: &Node) -> Result<Node> {
        let wide = block.cast(widened(block.dtype()));
        let mut output = match &mut self.engine {
            Engine::Taps(filter) => filter.apply(block)?,
            // The two responses may cancel, so they are added before they are rounded.
            Engine::Sections(cascade) if self.free.is_some() => cascade.apply(&wide)?,
            Engine::Sections(cascade) => cascade.apply(block)?,
            Engine::Loop(filter) => filter.run(wide)?,
        };
        if let Some(free) = &mut self.free {
            output =
                add(&output, &free.next(block.shape()[last_axis(block)])?.cast(output.dtype()))?;
        }
        self.free.take_if(|free| free.drive.is_empty() && free.poles.is_none());
        Ok(output.cast(block.dtype()))
    }
}

impl FreeResponse {
    fn next(&mut self, len: usize) -> Result<Node> {
        let axis = last_axis(&self.drive);
        let left = self.drive.shape()[axis];
        let used = left.min(len);
        let drive = zero_pad(&slice(&self.drive, axis, 0..used)?, axis, (0, len - used))?;
        self.drive = slice(&self.drive, axis, used..left)?;
        self.poles.as_mut().map_or(Ok(drive.clone()), |poles| poles.apply(&drive))
    }
}

/// A real divisor gives real quotients their usual rounding, and no square of it can overflow.
fn quotient(value: Complex<f64>, divisor: Complex<f64>) -> Complex<f64> {
    if divisor.im == 0.0 { value / divisor.re } else { value.fdiv(divisor) }
}

fn steady_delays(b: &[Complex<f64>], a: &[Complex<f64>]) -> Option<Vec<Complex<f64>>> {
    let gain = quotient(b.iter().sum(), a.iter().sum());
    let mut delays: Vec<_> = b.iter().zip(a).skip(1).map(|(b, a)| b - a * gain).collect();
    for index in (1..delays.len()).rev() {
        delays[index - 1] = delays[index - 1] + delays[index];
    }
    gain.is_finite().then_some(delays)
}

/// Second-order sections whose product is `b / a` to within rounding. Both have one length.
fn factors(b: &[f64], a: &[f64]) -> Option<Vec<[f64; 6]>> {
    if b.len() <= 3 {
        let at = |values: &[f64], index: usize| values.get(index).copied().unwrap_or(0.0);
        return Some(vec![std::array::from_fn(|index| {
            at(if index < 3 { b } else { a }, index % 3)
        })]);
    }
    if b.len() > MAX_FACTORED_LEN {
        return None;
    }
    let [numerator, denominator] = [b, a].map(|values| values.iter().map(Complex::from).collect());
    let rows = TransferFunction::new(numerator, denominator, false).ok()?.sections().ok()?;
    let is_product = |expected: &[f64], first: usize| {
        let mut product = vec![0.0; expected.len().max(2 * rows.len() + 1)];
        product[0] = 1.0;
        for row in &rows {
            for index in (0..product.len()).rev() {
                product[index] =
                    (0..=index.min(2)).map(|k| row[first + k] * product[index - k]).sum();
            }
        }
        let largest = expected.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
        let mut pairs = product.iter().zip(expected.iter().chain(std::iter::repeat(&0.0)));
        pairs.all(|(own, expected)| (own - expected).abs() <= FACTORING_TOLERANCE * largest)
    };
    (is_product(b, 0) && is_product(a, 3)).then_some(rows)
}

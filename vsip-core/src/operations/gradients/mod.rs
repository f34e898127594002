//! Reverse-mode differentiation. It turns a graph into a graph, which is lazy and fuses like any other.
//!
//! The gradient of a real loss by a complex array is `∂/∂re + j ∂/∂im`. The *adjoint* of a node maps the gradient of
//! its result to that of an operand. Each is built from ordinary operations, and so has an adjoint in turn.

mod elementwise;
mod filters;
mod folds;
mod fourier;
mod gathers;
mod layers;
mod linalg;
mod recursive;
mod views;

use super::Reduction;
use super::expressions::{add, unary};
use super::types::{Class, check_type};
use crate::graph::{Entry, Kind, Node, Tape};
use crate::op::Op;
use crate::primitive::Primitive;
use crate::{Literal, Result, fail};

/// Calls `function` on variables with the values `at`, which it evaluates. Gives its results, and for each variable the
/// gradient of the real part of `sum(conj(cotangent) * result)`. Both are lazy.
pub fn vjp(
    at: &[&Node],
    cotangents: &[&Node],
    function: impl FnOnce(Vec<Node>) -> Result<Vec<Node>>,
) -> Result<(Vec<Node>, Vec<Node>)> {
    at.iter().try_for_each(|node| Class::Field.check(node.dtype(), "a gradient's variables"))?;
    crate::run::evaluate(at)?;
    // No shortcut can look through these, or take them for constants.
    let variables: Vec<Node> =
        at.iter().map(|node| node.unrecorded_alias()).collect::<Result<_>>()?;
    let tape = Tape::open(&variables, at);
    let results = function(variables)?;
    let mut record = tape.close();
    if results.len() != cotangents.len() {
        fail!(Shape, "there are {} results, and {} cotangents", results.len(), cotangents.len());
    }
    let mut sums = vec![Incoming::default(); record.entries.len()];
    for (result, &cotangent) in results.iter().zip(cotangents) {
        check_type(cotangent.dtype(), result.dtype(), "a cotangent")?;
        if cotangent.shape() != result.shape() {
            let (given, wanted) = (cotangent.shape(), result.shape());
            fail!(
                Shape,
                "a cotangent of shape {given:?} does not fit a result of shape {wanted:?}"
            );
        }
        if let Some(index) = record.index_of(result) {
            accumulate(&mut sums[index].result, cotangent.transfer(result.context()))?;
        }
    }
    // Each entry is dropped once it is passed, so that the forward values last only as long as they are needed.
    for entry in record.entries.drain(at.len()..).rev() {
        let incoming = sums.pop().expect("there is one for each entry");
        pass_back(&entry, incoming, &mut sums)?;
    }
    let gradient =
        |(sum, node): (Incoming, &&Node)| sum.result.map_or_else(|| zeros_like(node), Ok);
    Ok((results, sums.into_iter().zip(at).map(gradient).collect::<Result<_>>()?))
}

impl Node {
    /// The same value, which gradients take for a constant.
    pub fn detach(&self) -> Self {
        if self.is_recorded() {
            self.clone().map(Kind::Cast, self.dtype(), None)
        } else {
            self.clone()
        }
    }
}

/// The gradients of a node's outputs, as far as they are known. `None` is zero.
#[derive(Clone, Default)]
struct Incoming {
    result: Option<Node>,
    /// Of a further output. Only a recursive filter, which has one, can use it.
    further: Option<Node>,
}

/// For each operand its gradient, with its elements in any shape and precision. Only the real part counts for a real
/// operand, and the sum for one that has a single element.
type Gradients = Vec<Option<Node>>;

impl Entry {
    /// Whether an operand exists, and depends on the variables.
    fn needs(&self, operand: usize) -> bool {
        self.sources.get(operand).is_some_and(Option::is_some)
    }

    /// `gradient` of each operand that needs one.
    fn each(&self, mut gradient: impl FnMut(usize) -> Result<Node>) -> Result<Gradients> {
        (0..self.operands.len()).map(|k| self.needs(k).then(|| gradient(k)).transpose()).collect()
    }
}

fn pass_back(entry: &Entry, incoming: Incoming, sums: &mut [Incoming]) -> Result<()> {
    let g = match (incoming.result, &incoming.further) {
        (Some(g), _) if !g.is_empty() => g,
        (_, Some(_)) => zeros_like(&entry.result)?,
        _ => return Ok(()),
    };
    if let (Kind::Output, [Some(producer)]) = (&entry.kind, &entry.sources[..]) {
        sums[*producer].further = Some(g);
        return Ok(());
    }
    let gradients = adjoint(entry, &g, incoming.further.as_ref())?;
    for ((gradient, source), operand) in
        gradients.into_iter().zip(&entry.sources).zip(&entry.operands)
    {
        if let (Some(gradient), Some(source)) = (gradient, source) {
            accumulate(&mut sums[*source].result, fitted(gradient, operand)?)?;
        }
    }
    Ok(())
}

/// `g` has the type and the shape of the result.
fn adjoint(entry: &Entry, g: &Node, further: Option<&Node>) -> Result<Gradients> {
    let first = &entry.operands[0];
    match entry.kind {
        Kind::Apply(op) => {
            entry.each(|k| elementwise::adjoint(op, k, &entry.operands, &entry.result, g))
        }
        Kind::ApplyScalar { op, scalar, scalar_first } => {
            let (mut operands, own) =
                ([first.clone(), first.scalar(scalar)], usize::from(scalar_first));
            operands.swap(0, own);
            entry.each(|_| elementwise::adjoint(op, own, &operands, &entry.result, g))
        }
        Kind::Cast | Kind::Transfer => entry.each(|_| Ok(g.clone())),
        Kind::View(ref layout) => entry.each(|_| views::view(g, layout, first.len())),
        Kind::Pad { split, before, edge } => entry.each(|_| views::pad(g, split, before, edge)),
        Kind::Concatenate { axis } => views::concatenate(entry, axis, g),
        Kind::Gather { split } => {
            entry.each(|_| gathers::scatter_add(g, &entry.operands[1], split))
        }
        Kind::Write(ref destination) => gathers::write(entry, destination, g),
        Kind::ShortFold { split, op } => entry.each(|_| folds::short(entry, split, op, g)),
        Kind::Primitive(ref primitive) => of_primitive(entry, primitive, g, further),
        Kind::Call(ref call) => linalg::call(entry, call, g),
        Kind::Data | Kind::Constant(_) | Kind::Ramp | Kind::Check(_) | Kind::Output => {
            unreachable!("it has no operand that a gradient could reach")
        }
    }
}

fn of_primitive(
    entry: &Entry,
    primitive: &Primitive,
    g: &Node,
    further: Option<&Node>,
) -> Result<Gradients> {
    match *primitive {
        Primitive::Bicubic(bicubic) => gathers::bicubic(entry, bicubic, g),
        Primitive::Correlation(correlation) => filters::correlation(entry, correlation, g),
        Primitive::Fft(fft) => entry.each(|_| fourier::transform(fft, g)),
        Primitive::Fir(fir) => filters::fir(entry, fir, g),
        Primitive::Iir(iir) => recursive::cascade(entry, iir, g, further),
        Primitive::Layer(layer) => layers::layer(entry, layer, g),
        Primitive::OverlapSave(filter) => filters::fir(entry, filter.fir, g),
        Primitive::Rank(rank) => entry.each(|_| folds::rank(entry, rank, g)),
        Primitive::Reduce(reduce) => {
            let (fold, split) = (reduce.reducer.fold, reduce.split);
            entry.each(|_| folds::fold(fold, split, &entry.operands[0], &entry.result, g))
        }
        Primitive::Resample(resample) => filters::resample(entry, resample, g),
        Primitive::Scan(scan) => entry.each(|_| folds::scan(scan, g)),
        Primitive::Sliding(sliding) => entry.each(|_| folds::sliding(entry, sliding, g)),
        Primitive::Sort(sort) => entry.each(|_| folds::sort(entry, sort, g)),
        Primitive::WeightGradient(_) => unreachable!("a tape is given products instead"),
        Primitive::Recurrence(_) => {
            no_derivative("a `Recurrence`, or a filter or a loop that is made of one,")
        }
        Primitive::Bitcast(_)
        | Primitive::Find(_)
        | Primitive::Histogram(_)
        | Primitive::Scatter(_)
        | Primitive::Search(_) => {
            unreachable!("it takes no floats")
        }
    }
}

fn no_derivative<T>(what: &str) -> Result<T> {
    fail!(InvalidArgument, "{what} has no derivative: `detach` its operands to hold it constant")
}

/// The adjoint of an operation, as that of an `expression` with the same value.
fn adjoint_of(
    operands: &[&Node],
    g: &Node,
    expression: impl FnOnce(&[Node]) -> Result<Node>,
) -> Result<Vec<Node>> {
    let function = |variables: Vec<Node>| Ok(vec![expression(&variables)?.reshape(g.shape())?]);
    Ok(vjp(operands, &[g], function)?.1)
}

/// With the type, the shape and the device of `operand`.
fn fitted(mut gradient: Node, operand: &Node) -> Result<Node> {
    if gradient.dtype().is_complex() && !operand.dtype().is_complex() {
        gradient = unary(Op::Re, &gradient)?;
    }
    if gradient.len() > operand.len() && operand.len() == 1 {
        gradient = gradient.reduce(Reduction::Sum, None)?;
    }
    let fitted = gradient.cast(operand.dtype()).reshape(operand.shape())?;
    let is_beside = fitted.context().is_same_device(operand.context());
    Ok(if is_beside { fitted } else { fitted.transfer(operand.context()) })
}

fn accumulate(sum: &mut Option<Node>, term: Node) -> Result<()> {
    *sum = Some(match sum.take() {
        Some(sum) => add(&sum, &term)?,
        None => term,
    });
    Ok(())
}

fn zeros_like(node: &Node) -> Result<Node> {
    Node::constant(node.context(), Literal::zero(node.dtype()), node.shape())
}

fn sum(node: &Node, axis: usize) -> Result<Node> {
    match node.shape()[axis] {
        1 => node.view(|layout| layout.index(axis, 0)),
        _ => node.reduce(Reduction::Sum, Some(axis)),
    }
}

/// Backwards along `axis`.
fn flip(node: &Node, axis: usize) -> Result<Node> {
    node.view(|layout| layout.slice(axis, 0, node.shape()[axis], -1))
}

/// Zeros where `mask` is false.
fn only(node: &Node, mask: &Node) -> Result<Node> {
    Node::apply(Op::Select, [mask.clone(), node.clone(), node.scalar(Literal::zero(node.dtype()))])
}

//! Holds the gradients of graphs to finite differences.

use std::collections::HashMap;

use num_complex::Complex;
use proptest::test_runner::TestCaseError;
use vsip_core::graph::Node;
use vsip_core::operations::gradients::vjp;
use vsip_core::run::evaluate;
use vsip_core::{DType, Literal};

use super::Graph;
use super::graph::{Id, Operation, Statement};
use super::reference::cast;
use crate::{Device, Result};

/// The step of the central differences.
const STEP: f64 = 1e-6;
/// What a slope may be off by, relative to the sum of the sizes of its terms, beyond the differences' own error.
const TOLERANCE: f64 = 1e-6;
/// A graph whose differences are less sure than this, as near a kink or a pole, shows nothing.
const MAX_DOUBT: f64 = 1e-4;
/// Past this size, rounding would swamp the differences.
const MAX_MAGNITUDE: f64 = 1e4;

/// The elements of several arrays.
type Elements = Vec<Vec<Complex<f64>>>;

/// Checks the gradient of `graph`, by all its float data, against central differences along a random direction. All floats are
/// widened to `f64`, and given moderate values. Gives `false` if the graph is constant, or is not finite and smooth there.
pub fn check_gradient(device: &Device, graph: &Graph) -> Result<bool, TestCaseError> {
    let problem = Problem::of(device, graph);
    let mut random = fastrand::Rng::with_seed(graph.statements.len() as u64);
    let [at, direction] = [(); 2].map(|()| problem.draw(&problem.variables, &mut random));
    let weights = problem.draw(&problem.results, &mut random);
    let moved = |steps: f64| {
        let along = |(at, direction): (&Vec<_>, &Vec<_>)| {
            at.iter()
                .zip(direction)
                .map(|(x, dx): (&Complex<f64>, _)| x + dx * (steps * STEP))
                .collect()
        };
        problem.values(&at.iter().zip(&direction).map(along).collect())
    };
    let mut around = Vec::new();
    for steps in [-2.0, -1.0, 0.0, 1.0, 2.0] {
        let Some(values) = moved(steps)? else { return Ok(false) };
        around.push(values.concat());
    }
    let (mut expected, mut size, mut doubt) = (0.0, 0.0, 0.0);
    for (k, weight) in weights.concat().into_iter().enumerate() {
        let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(|step| around[step][k]);
        let (slope, wider) = ((d - b) / (2.0 * STEP), (e - a) / (4.0 * STEP));
        // A curve's second differences grow with the square of the step, and those of a kink do not.
        let kink = ((a + e - 2.0 * c) - 4.0 * (b + d - 2.0 * c)).norm() / STEP;
        expected += (weight.conj() * slope).re;
        size += weight.norm() * slope.norm();
        doubt += weight.norm() * ((slope - wider).norm() + kink + f64::EPSILON * c.norm() / STEP);
    }
    if doubt >= MAX_DOUBT * size {
        return Ok(false);
    }
    let gradients = problem.gradients(&at, &weights)?.concat();
    let found: f64 =
        gradients.iter().zip(direction.concat()).map(|(g, dx)| (g.conj() * dx).re).sum();
    match (found - expected).abs() <= TOLERANCE * size + 4.0 * doubt {
        true => Ok(true),
        // An infinite slope, as that of the root of `x - x`, is lost in the differences.
        false if found.is_nan() && problem.has_zeros(&at)? => Ok(false),
        false => {
            Err(TestCaseError::fail(format!("the slope is {found}, and should be {expected}")))
        }
    }
}

/// Takes the gradient of `graph` and looks at no values, for a [`compile_only_device`](super::compile_only_device).
pub fn compile_gradient(device: &Device, graph: &Graph) -> Result<()> {
    let (problem, mut random) = (Problem::of(device, graph), fastrand::Rng::with_seed(0));
    let at = problem.draw(&problem.variables, &mut random);
    problem.gradients(&at, &problem.draw(&problem.results, &mut random)).map(drop)
}

/// A widened graph as a function from its float data to its observed floats.
struct Problem<'a> {
    device: &'a Device,
    graph: Graph,
    variables: Vec<Id>,
    results: Vec<Id>,
}

impl<'a> Problem<'a> {
    fn of(device: &'a Device, graph: &Graph) -> Self {
        let mut graph = graph.clone();
        graph.statements.iter_mut().for_each(widen);
        let floats = |is_wanted: fn(&Statement) -> bool| {
            let wanted =
                |&id: &Id| is_field(graph.statements[id].dtype) && is_wanted(&graph.statements[id]);
            (0..graph.statements.len()).filter(wanted).collect()
        };
        let variables = floats(|statement| matches!(statement.operation, Operation::Data(_)));
        let results = floats(|statement| statement.observed);
        Self { device, graph, variables, results }
    }

    /// Parts from -1 to 1 for the arrays of these statements, or from 0 to 1 for some, which suits roots and logarithms.
    fn draw(&self, ids: &[Id], random: &mut fastrand::Rng) -> Elements {
        let array = |&id: &Id| {
            let Statement { dtype, ref shape, .. } = self.graph.statements[id];
            let low = if random.bool() { 0.0 } else { -1.0 };
            let mut part = || low + (1.0 - low) * random.f64();
            let element = |_| Complex::new(part(), if dtype.is_complex() { part() } else { 0.0 });
            (0..shape.iter().product()).map(element).collect()
        };
        ids.iter().map(array).collect()
    }

    fn nodes(&self, ids: &[Id], elements: &Elements) -> Result<Vec<Node>> {
        let node = |(&id, elements): (&Id, &Vec<Complex<f64>>)| {
            let (context, Statement { dtype, shape, .. }) =
                (&self.device.context, &self.graph.statements[id]);
            match dtype.is_complex() {
                true => Node::from_vec(context, shape, elements.clone()),
                false => Node::from_vec(context, shape, elements.iter().map(|z| z.re).collect()),
            }
        };
        ids.iter().zip(elements).map(node).collect()
    }

    fn run(
        &self,
        variables: Vec<Node>,
        visit: impl FnMut(Id, &Node) -> Result<()>,
    ) -> Result<Vec<Node>> {
        let given: HashMap<Id, Node> = self.variables.iter().copied().zip(variables).collect();
        let observed = self.graph.build_on(self.device, given, visit)?.into_iter();
        Ok(observed.map(|(_, node)| node).filter(|node| is_field(node.dtype())).collect())
    }

    /// The results, and whether any float of any statement `is_odd`.
    fn inspect(
        &self,
        at: &Elements,
        is_odd: fn(&Complex<f64>) -> bool,
    ) -> Result<(Elements, bool)> {
        let mut has_odd = false;
        let results = self.run(self.nodes(&self.variables, at)?, |_, node| {
            has_odd |= is_field(node.dtype()) && read(node)?.iter().any(is_odd);
            Ok(())
        })?;
        Ok((results.iter().map(read).collect::<Result<_>>()?, has_odd))
    }

    /// The results, if everything on the way to them is moderate.
    fn values(&self, at: &Elements) -> Result<Option<Elements>> {
        let (results, is_wild) = self.inspect(at, |z| z.is_nan() || z.norm() > MAX_MAGNITUDE)?;
        Ok((!is_wild).then_some(results))
    }

    fn has_zeros(&self, at: &Elements) -> Result<bool> {
        Ok(self.inspect(at, |z| z.norm() == 0.0)?.1)
    }

    fn gradients(&self, at: &Elements, weights: &Elements) -> Result<Elements> {
        let (at, weights) = (self.nodes(&self.variables, at)?, self.nodes(&self.results, weights)?);
        let force = |id: Id, node: &Node| {
            if self.graph.statements[id].forced { evaluate(&[node]) } else { Ok(()) }
        };
        let (at, weights): (Vec<_>, Vec<_>) = (at.iter().collect(), weights.iter().collect());
        let (_, gradients) = vjp(&at, &weights, |variables| self.run(variables, force))?;
        if self.graph.together {
            evaluate(&gradients.iter().collect::<Vec<_>>())?;
        }
        gradients.iter().map(read).collect()
    }
}

fn is_field(dtype: DType) -> bool {
    dtype.is_float() || dtype.is_complex()
}

fn read(node: &Node) -> Result<Vec<Complex<f64>>> {
    match node.dtype() {
        DType::C64 => node.to_vec(),
        _ => Ok(node.to_vec::<f64>()?.into_iter().map(Complex::from).collect()),
    }
}

fn widen(statement: &mut Statement) {
    let wide = |dtype: DType| match dtype {
        _ if dtype.is_complex() => DType::C64,
        _ if dtype.is_float() => DType::F64,
        _ => dtype,
    };
    statement.dtype = wide(statement.dtype);
    let literals = match &mut statement.operation {
        Operation::Constant(value) | Operation::ApplyScalar { scalar: value, .. } => vec![value],
        Operation::Pad { fill, .. } | Operation::Gather { fill, .. } => vec![fill],
        Operation::Ramp { start, step, .. } => vec![start, step],
        Operation::Convolve { borders, .. } => {
            borders.iter_mut().map(|border| &mut border.fill).collect()
        }
        _ => Vec::new(),
    };
    for literal in literals.into_iter().filter(|literal| is_field(literal.dtype())) {
        let (dtype, size) =
            (wide(literal.dtype()), cast(*literal, DType::C64).get::<Complex<f64>>().norm());
        let is_moderate = size == 0.0 || (1e-2..1e2).contains(&size);
        *literal = if is_moderate { cast(*literal, dtype) } else { Literal::from_f64(0.75, dtype) };
    }
}

//! Runs the checks.

use std::sync::atomic::Ordering::Relaxed;

use ndarray::{ArrayD, Dimension};
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestRunner};
use vsip_core::graph::Node;
use vsip_core::run::evaluate;
use vsip_core::{Literal, match_class};

use super::graph::Id;
use super::model::{Values, expect};
use super::{Expected, Graph, Scarce};
use crate::{Device, Element, ErrorKind, Result, Vector};

/// A proptest runner that draws the same `cases` for the same `seed`, and writes no files.
pub fn runner(seed: u64, cases: u32) -> TestRunner {
    let rng_seed = RngSeed::Fixed(seed);
    TestRunner::new(Config { cases, rng_seed, failure_persistence: None, ..Config::default() })
}

pub(super) fn values_of(node: &Node) -> Result<Values> {
    let elements = match_class!(any, node.dtype(), T => {
        node.to_vec::<T>()?.into_iter().map(Literal::new).collect()
    });
    let elements = elements.expect("every type is in the class");
    Ok(ArrayD::from_shape_vec(node.shape(), elements).expect("the elements fill their shape"))
}

pub(super) fn compare(
    what: &str,
    actual: &Values,
    expected: &ArrayD<Expected>,
) -> Result<(), TestCaseError> {
    if actual.shape() != expected.shape() {
        let (actual, expected) = (actual.shape(), expected.shape());
        return Err(TestCaseError::fail(format!("{what} has shape {actual:?}, not {expected:?}")));
    }
    let mut pairs = actual.indexed_iter().zip(expected);
    match pairs.find(|((_, actual), expected)| !expected.admits_literal(**actual)) {
        Some(((at, actual), expected)) => Err(TestCaseError::fail(format!(
            "{what} is {actual:?} at {:?}, and should be {expected:?}",
            at.slice()
        ))),
        None => Ok(()),
    }
}

/// Runs `graph` as a program would, and gives the arrays that it reads, last first.
fn run_fused(device: &Device, graph: &Graph) -> Result<Vec<(Id, Values)>> {
    let force =
        |id: Id, node: &Node| if graph.statements[id].forced { evaluate(&[node]) } else { Ok(()) };
    let observed = graph.build(device, force)?;
    if graph.together {
        evaluate(&observed.iter().map(|(_, node)| node).collect::<Vec<_>>())?;
    }
    observed.into_iter().rev().map(|(id, node)| Ok((id, values_of(&node)?))).collect()
}

/// Checks `graph` on `device` twice. First each node is evaluated alone, and compared with the reference
/// on the device's own operands, so that errors do not pile up. Then it runs fused, and must give the
/// same bits. From then on the device verifies each plan that it makes, as it always does in a debug build.
pub fn check_graph(device: &Device, graph: &Graph) -> Result<(), TestCaseError> {
    device.context.verifies_plans.store(true, Relaxed);
    let mut unfused = Vec::new();
    graph.build(device, |_, node| values_of(node).map(|values| unfused.push(values)))?;
    for (id, statement) in graph.statements.iter().enumerate() {
        compare(&format!("statement {id}, alone,"), &unfused[id], &expect(statement, &unfused))?;
    }
    for (id, fused) in run_fused(device, graph)? {
        compare(&format!("statement {id}, fused,"), &fused, &unfused[id].mapv(Expected::literal))?;
    }
    Ok(())
}

/// Runs `graph` with each of its allocations refused in turn: that one alone, and then it and all that follow. Each
/// failure must be an error of memory, after which the same arrays give the usual bits and nothing has leaked.
/// Gives the number of errors.
pub fn check_refusals(scarce: &Scarce, graph: &Graph) -> Result<usize, TestCaseError> {
    let (device, mut errors) = (scarce.device(), 0);
    let usual = run_fused(device, graph)?;
    let mut count_refusal = |outcome: Result<()>| match outcome {
        Err(error) if error.kind() == ErrorKind::OutOfMemory => {
            errors += 1;
            Ok(())
        }
        other => other,
    };
    for refused in (0..).flat_map(|first| [first..first + 1, first..usize::MAX]) {
        scarce.refuse(refused.clone());
        let force = |id: Id, node: &Node| match graph.statements[id].forced {
            true => count_refusal(evaluate(&[node])),
            false => Ok(()),
        };
        // A statement that must run at once, and cannot, leaves no arrays to try again.
        let observed = graph
            .build(device, force)
            .or_else(|error| count_refusal(Err(error)).map(|()| Vec::new()))?;
        if graph.together {
            count_refusal(evaluate(&observed.iter().map(|(_, node)| node).collect::<Vec<_>>()))?;
        }
        for (_, node) in observed.iter().rev() {
            count_refusal(values_of(node).map(drop))?;
        }
        let refusals = scarce.relent();
        for ((id, node), (_, usual)) in observed.into_iter().rev().zip(&usual) {
            let what = format!("statement {id}, after allocations {refused:?} were refused,");
            compare(&what, &values_of(&node)?, &usual.mapv(Expected::literal))?;
        }
        match device.stats().bytes_in_use {
            0 if refusals == 0 => break,
            0 => {}
            bytes => {
                return Err(TestCaseError::fail(format!(
                    "refusing {refused:?} leaked {bytes} bytes"
                )));
            }
        }
    }
    Ok(errors)
}

/// Runs `graph` fused and looks at no values, for a [`compile_only_device`](super::compile_only_device).
pub fn compile_graph(device: &Device, graph: &Graph) -> Result<()> {
    run_fused(device, graph).map(drop)
}

/// Checks an elementwise `function` on `device`: each output against what `reference` expects of that
/// input, and then that the bits stay the same when its input is a reversed view at an odd offset.
pub fn check_function<T: Element, U: Element>(
    device: &Device,
    inputs: &[T],
    function: impl Fn(&Vector<T>) -> Vector<U>,
    reference: impl Fn(T) -> Expected,
) -> Result<(), TestCaseError> {
    device.scope(|| {
        let direct = values_of(&function(&Vector::from(inputs)).node)?;
        let expected = ndarray::Array1::from_iter(inputs.iter().copied().map(reference));
        compare("the result", &direct, &expected.into_dyn())?;

        let backwards: Vector<T> =
            [T::default()].iter().chain(inputs.iter().rev()).copied().collect();
        let viewed = values_of(&function(&backwards.slice(ndarray::s![1..;-1])).node)?;
        compare("the result on a view", &viewed, &direct.mapv(Expected::literal))
    })
}

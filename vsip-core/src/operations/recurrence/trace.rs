//! Turns the graph that a step's closure has built into the body of a loop.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Data, Kind, Node, Snapshot};
use crate::kernel::{Body, Role, Variable};
use crate::layout::Layout;
use crate::plan::add_passes;
use crate::primitive::{Elements, Primitive};
use crate::{DType, Literal, Result, fail, match_class};

/// The most elements in an array of a step.
pub const MAX_ELEMENTS: usize = 1 << 20;
/// The most operations in a step.
const MAX_NODES: usize = 10_000;
/// The most elements of a captured array of integers that are read at once.
const MAX_KNOWN: usize = 4096;

/// Fills in the variables and the passes of `body`, and returns the arrays that it captures. The
/// variables start with the `placeholders`, and go on with the `results`.
pub(super) fn complete(
    body: &mut Body,
    placeholders: Vec<(Role, Node)>,
    results: Vec<(Role, Node)>,
) -> Result<Vec<Node>> {
    let (mut snapshot, mut variables) = (Snapshot::default(), FxHashMap::default());
    let mut add = |item, role, node: &Node| {
        variables.insert(item, body.variables.len());
        body.variables.push(Variable { role, elements: Elements::new(node.dtype(), node.len()) });
    };
    for (role, node) in &placeholders {
        add(snapshot.add_data(node.clone(), Data::Stored), role.clone(), node);
    }
    // Each result needs a buffer of its own, even if it is an input or another result.
    let copy = |node: &Node| {
        node.clone().map(Kind::View(Layout::dense(node.shape()).into()), node.dtype(), None)
    };
    let roots: Vec<Node> = results.iter().map(|(_, node)| copy(node)).collect();
    for node in outside_arrays(&roots, &placeholders)? {
        snapshot.add_data(node, Data::Stored);
    }
    for (root, (role, _)) in roots.iter().zip(results) {
        snapshot.add_root(root);
        add(snapshot.roots[snapshot.roots.len() - 1], role, root);
    }
    // Another thread may have stored a view meanwhile, so the snapshot has the last word.
    let mut captured = Vec::new();
    for (item, slot) in snapshot.slots.iter().enumerate().skip(placeholders.len()) {
        if slot.data != Data::Recipe {
            add(item, Role::Captured(known_integers(&slot.node)?), &slot.node);
            captured.push(slot.node.clone());
        }
    }
    add_passes(body, &snapshot, variables, placeholders[0].1.context());
    Ok(captured)
}

/// Checks that a loop can compute `roots`, and finds the arrays beneath them that are the same at every
/// step and are worth storing.
fn outside_arrays(roots: &[Node], placeholders: &[(Role, Node)]) -> Result<Vec<Node>> {
    let mut seen: FxHashSet<usize> = placeholders.iter().map(|(_, node)| node.id()).collect();
    let (mut stack, mut outside) = (roots.to_vec(), Vec::new());
    while let Some(node) = stack.pop() {
        if !seen.insert(node.id()) {
            continue;
        }
        if seen.len() > MAX_NODES {
            fail!(
                InvalidArgument,
                "a step may have up to {MAX_NODES} operations, and this has more"
            );
        }
        placeholders[0].1.check_device(&node)?;
        if node.is_traced() {
            check_operation(&node)?;
        } else if node.kind().is_computed() || !node.is_pending() {
            outside.push(node);
            continue;
        }
        stack.extend(node.operands());
    }
    Ok(outside)
}

fn check_operation(node: &Node) -> Result<()> {
    check_size(node.shape())?;
    let name = match node.kind() {
        Kind::Primitive(primitive) if matches!(**primitive, Primitive::Reduce(_)) => return Ok(()),
        Kind::Primitive(primitive) => primitive.to_string(),
        Kind::Call(call) => call.routine.to_string(),
        Kind::Output => return check_operation(&node.operands()[0]),
        Kind::Transfer => "to_device".to_owned(),
        Kind::Data => {
            fail!(InvalidArgument, "a step cannot use an array that belongs to another step")
        }
        _ => return Ok(()),
    };
    fail!(
        InvalidArgument,
        "a step cannot run `{name}`: it may use elementwise operations, views, writes, reductions, \
         gathers, interpolation, `matmul`, `solve` and `inverse`"
    )
}

pub(super) fn check_size(shape: &[usize]) -> Result<()> {
    let len = shape.iter().try_fold(1_usize, |len, &side| len.checked_mul(side));
    if !len.is_some_and(|len| (1..=MAX_ELEMENTS).contains(&len)) {
        fail!(Shape, "an array of a step has 1 to {MAX_ELEMENTS} elements, not shape {shape:?}");
    }
    Ok(())
}

fn known_integers(node: &Node) -> Result<Option<Vec<Literal>>> {
    let dtype: DType = node.dtype();
    if node.len() > MAX_KNOWN {
        return Ok(None);
    }
    let literals = match_class!(bool | int, dtype, T => {
        node.to_vec::<T>().map(|elements| elements.into_iter().map(Literal::new).collect())
    });
    literals.transpose()
}

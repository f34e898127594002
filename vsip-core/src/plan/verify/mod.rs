//! Checks a plan against its graph, without trusting the planner: the order of its steps, the types
//! of its values, and the bounds and the overlap of every access. It runs in debug builds and in
//! the conformance suite.

mod accesses;
#[cfg(test)]
mod tests;
mod tiles;
mod types;

use std::ops::Range;

use super::{Action, BufferSource, Step};
use crate::DType;
use crate::graph::{Destination, ItemId, Kind, Structure};
use crate::kernel::Tiling;
use crate::layout::Layout;
use crate::primitive::Elements;

/// What is wrong, for people to read.
pub(crate) type Outcome = Result<(), String>;

macro_rules! require {
    ($holds:expr, $($message:tt)+) => {
        if !$holds {
            return Err(format!($($message)+));
        }
    };
}
use require;

pub(crate) fn verify(graph: &Structure, steps: &[Step]) -> Outcome {
    let awaited = |item: ItemId| steps.iter().any(|step| step.outputs.contains(&item));
    let is_data = |item: ItemId| graph.items[item].kind == Kind::Data && !awaited(item);
    let mut is_stored: Vec<bool> = (0..graph.items.len()).map(is_data).collect();
    let mut is_released = vec![false; is_stored.len()];
    for (number, step) in steps.iter().enumerate() {
        check_step(graph, step, &is_stored, &is_released).map_err(|fault| {
            let kernel = step.action.kernel().map(ToString::to_string).unwrap_or_default();
            format!("in step {number}, {fault}\n{kernel}")
        })?;
        step.outputs.iter().for_each(|&item| is_stored[item] = true);
        step.releases.iter().for_each(|&item| is_released[item] = true);
        if let Action::Transfer { target, .. } = step.action {
            is_stored[target] = true;
        }
    }
    require!(graph.roots.iter().all(|&root| is_stored[root]), "a root is never stored");
    let writes = steps.iter().filter(|step| matches!(step.action, Action::Write(_))).count();
    require!(writes == usize::from(graph.write.is_some()), "there are {writes} writes");
    Ok(())
}

fn check_step(graph: &Structure, step: &Step, is_stored: &[bool], is_released: &[bool]) -> Outcome {
    for &item in &step.outputs {
        require!(!is_stored[item], "item {item} is stored twice");
        require!(step.buffers.contains(&BufferSource::Dense(item)), "nothing fills item {item}");
    }
    let mut buffers: Vec<Buffer> =
        step.buffers.iter().map(|&source| Buffer::of(graph, step, source)).collect();
    for (source, buffer) in step.buffers.iter().zip(&buffers) {
        let item = source.item();
        if matches!(buffer.role, Role::Read | Role::Target) {
            require!(is_stored[item], "item {item} is read before it is stored");
        }
        require!(buffer.role == Role::None || !is_released[item], "item {item} has been released");
        let is_target = graph.write.as_ref().is_some_and(|write| write.target == item);
        require!(buffer.role != Role::Read || !is_target, "the target of a write is read");
    }
    let Some(kernel) = step.action.kernel() else { return Ok(()) };
    let types = step.buffers.iter().map(|source| graph.items[source.item()].dtype);
    require!(types.eq(kernel.buffers.iter().copied()), "the buffers have other types");
    if let Some(Tiling { tiles, locals, .. }) = &kernel.tiling {
        let whole = |&Elements { dtype, len }| Buffer::dense(Role::Local, dtype, len * tiles);
        buffers.extend(locals.iter().map(whole));
    }
    types::check(kernel, &buffers)?;
    tiles::check(kernel)?;
    accesses::check(kernel, step, &buffers)
}

/// What a kernel may do with a buffer argument.
struct Buffer {
    role: Role,
    dtype: DType,
    /// The elements that belong to it, counted from its address.
    extent: Range<isize>,
    /// The number of those that are its own, since a strided region has gaps.
    len: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Read,
    /// It is new, and each element must be written once.
    Output,
    /// It exists, and part of it is written.
    Target,
    /// One stage writes each element once, and later phases read it.
    Local,
    /// A check's report, or an empty input.
    None,
}

impl Buffer {
    fn dense(role: Role, dtype: DType, len: usize) -> Self {
        Self { role, dtype, extent: 0..len as isize, len }
    }

    fn of(graph: &Structure, step: &Step, source: BufferSource) -> Self {
        let dtype = graph.items[source.item()].dtype;
        let dense = |role: Role| Self::dense(role, dtype, graph.items[source.item()].len());
        let strided = |role: Role, layout: &Layout| {
            let (low, high) = layout.reach();
            Self { role, dtype, extent: low..high + 1, len: layout.element_count() }
        };
        match (source, graph.write.as_ref().map(|write| &write.destination)) {
            (BufferSource::Dense(item), _) if step.outputs.contains(&item) => dense(Role::Output),
            (BufferSource::Dense(_), _) => dense(Role::Read),
            (BufferSource::ViewStart { view, .. }, _) => match &graph.items[view].kind {
                Kind::View(layout) => strided(Role::Read, layout),
                _ => dense(Role::None),
            },
            (BufferSource::Target(_), Some(Destination::Region(layout))) => {
                strided(Role::Target, layout)
            }
            (BufferSource::Target(_), _) => dense(Role::Target),
            (BufferSource::Report(..) | BufferSource::Empty(_), _) => dense(Role::None),
        }
    }
}

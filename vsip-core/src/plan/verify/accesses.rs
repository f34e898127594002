//! Checks that loads and stores stay in their buffers, and that stores fill each output once.
//!
//! An affine access is checked exactly. Others are checked by running the stage's index arithmetic:
//! at every flat index of a small stage, and at the edges and a sample of the rest in a large one.
//! An index that a gather reads is data, so it takes values from the range that the graph promises.

use std::iter::repeat;

use rustc_hash::FxHashSet;

use super::{Buffer, Outcome, Role, require};
use crate::kernel::{Access, Kernel, Program, Source, Stage, Tiling, Value};
use crate::layout::Layout;
use crate::op::Op;
use crate::plan::{ScalarSource, Step};
use crate::primitive::Tile;
use crate::{DType, Literal};

/// The largest stage that is run at every index.
const MAX_EXHAUSTIVE: usize = 1024;
/// The flat indices that are tried in a larger one.
const SAMPLES: usize = 128;

pub(super) fn check(kernel: &Kernel, step: &Step, buffers: &[Buffer]) -> Outcome {
    let primitives =
        kernel.phases.iter().flat_map(|phase| &phase.steps).flat_map(|step| &step.primitives);
    let mut filled: Vec<usize> = primitives
        .flat_map(|primitive| primitive.declare().states)
        .map(|state| state.buffer)
        .collect();
    let stages =
        kernel.phases.iter().enumerate().flat_map(|(n, phase)| repeat(n).zip(phase.stages()));
    for ((phase, stage), gathered) in stages.zip(&step.gathered) {
        let interpreter = Interpreter { stage, scalars: &step.scalars, gathered };
        interpreter.check_loads(buffers)?;
        interpreter.check_locals(kernel, phase)?;
        for (number, buffer) in buffers.iter().enumerate() {
            if stage.program.stores.iter().any(|store| store.buffer == number) {
                interpreter.check_stores(number, buffer)?;
                filled.push(number);
            }
        }
    }
    for (number, buffer) in buffers.iter().enumerate() {
        let writers = filled.iter().filter(|&&filled| filled == number).count();
        require!(
            !matches!(buffer.role, Role::Output | Role::Local) || writers == 1,
            "{writers} stages fill buffer{number}"
        );
    }
    Ok(())
}

struct Interpreter<'a> {
    stage: &'a Stage,
    scalars: &'a [ScalarSource],
    gathered: &'a [(Value, usize)],
}

impl Interpreter<'_> {
    fn check_loads(&self, buffers: &[Buffer]) -> Outcome {
        let mut computed = Vec::new();
        for (value, instruction) in self.stage.program.instructions.iter().enumerate() {
            match instruction.source {
                Source::Load { buffer, access, displacement: None } => {
                    require!(self.fits(access, &buffers[buffer]), "v{value} is out of bounds");
                }
                Source::Load { buffer, access, displacement: Some(displacement) } => {
                    computed.push((value, &buffers[buffer], access, displacement));
                }
                _ => {}
            }
        }
        for flat in self.flat_indices().into_iter().take_while(|_| !computed.is_empty()) {
            let values = self.values(flat);
            for &(value, buffer, access, displacement) in &computed {
                let index = values[displacement].map(|by| self.at(access, flat) + by as isize);
                let is_inside = index.is_some_and(|index| buffer.extent.contains(&index));
                require!(
                    is_inside,
                    "at flat index {flat}, v{value} reads {index:?} of {:?}",
                    buffer.extent
                );
            }
        }
        Ok(())
    }

    /// Each flat index must reach only its own tile of a local, and only the rows that its segments have.
    fn check_locals(&self, kernel: &Kernel, phase: usize) -> Outcome {
        let Some(tiling @ Tiling { tiles, locals, .. }) = &kernel.tiling else { return Ok(()) };
        let Program { instructions, stores, .. } = &self.stage.program;
        let loads = instructions.iter().filter_map(|instruction| match instruction.source {
            Source::Load { buffer, access, displacement } => {
                Some((buffer, access, displacement, None))
            }
            _ => None,
        });
        let stores = stores.iter().map(|s| (s.buffer, s.access, s.displacement, s.condition));
        let reaches: Vec<_> =
            loads.chain(stores).filter(|reach| kernel.local(reach.0).is_some()).collect();
        for flat in self.flat_indices().into_iter().take_while(|_| !reaches.is_empty()) {
            let (values, own) = (self.values(flat), flat / (self.stage.element_count() / tiles));
            for &(buffer, access, displacement, condition) in &reaches {
                if condition.is_some_and(|c| values[c] == Some(0)) {
                    continue;
                }
                let local = buffer - kernel.buffers.len();
                let by = displacement.map_or(Some(0), |value| values[value]);
                let start = (own * locals[local].len) as isize;
                let index = by.and_then(|by| {
                    usize::try_from(self.at(access, flat) + by as isize - start).ok()
                });
                let Some(index) = index.filter(|&index| index < locals[local].len) else {
                    return Err(format!(
                        "at flat index {flat}, tile {own} leaves its tile of buffer{buffer}"
                    ));
                };
                let Some((window, row_len)) = tiling.local_window(local) else { continue };
                for period in self.periods_with(flat, kernel, phase) {
                    require!(
                        window.range(&(period..period + 1)).contains(&(index / row_len)),
                        "at flat index {flat}, period {period} leaves its rows of buffer{buffer}"
                    );
                }
            }
        }
        Ok(())
    }

    /// The first and the last of the periods that run the stage at `flat`.
    fn periods_with(&self, flat: usize, kernel: &Kernel, phase: usize) -> Vec<usize> {
        let Some(Tiling { tiles, segments: Some(segments), .. }) = &kernel.tiling else {
            return Vec::new();
        };
        let (window, len) = (segments.windows[phase], self.stage.element_count() / tiles);
        let (step, reach) = match kernel.phases[phase].tile() {
            Some(Tile::Stretch(stretch)) if !self.stage.program.results.is_empty() => {
                (stretch.step, stretch.reach)
            }
            _ => (len / window.rows, [0; 2]),
        };
        let [first, last] = [1, 0].map(|side| {
            let row = ((flat % len) as isize - reach[side]).div_euclid(step as isize);
            (row - window.halo[side]).div_euclid(window.rate as isize)
        });
        let periods = first.max(0)..=last.min(segments.periods as isize - 1);
        let ends =
            [*periods.start(), *periods.end()].into_iter().filter(|end| periods.contains(end));
        ends.map(isize::unsigned_abs).collect()
    }

    fn check_stores(&self, number: usize, buffer: &Buffer) -> Outcome {
        let (all, count) = (&self.stage.program.stores, self.stage.element_count());
        let stores: Vec<_> = all.iter().filter(|store| store.buffer == number).collect();
        if let [store] = stores[..]
            && store.displacement.or(store.condition).is_none()
        {
            let is_once = self.layout(store.access).is_nested() && count == buffer.len;
            require!(
                self.fits(store.access, buffer),
                "the store to buffer{number} is out of bounds"
            );
            require!(is_once, "the store to buffer{number} does not write each element once");
            return Ok(());
        }
        let mut written = FxHashSet::default();
        for flat in self.flat_indices() {
            let values = self.values(flat);
            for store in
                stores.iter().filter(|store| store.condition.is_none_or(|c| values[c] != Some(0)))
            {
                let displacement = store.displacement.map_or(Some(0), |value| values[value]);
                let index = displacement.map(|by| self.at(store.access, flat) + by as isize);
                let is_new = index
                    .is_some_and(|index| buffer.extent.contains(&index) && written.insert(index));
                require!(
                    is_new,
                    "at flat index {flat}, {index:?} of buffer{number} is outside it, or written twice"
                );
            }
        }
        require!(
            count > MAX_EXHAUSTIVE || written.len() == buffer.len,
            "buffer{number} is left with gaps"
        );
        Ok(())
    }

    fn layout(&self, access: usize) -> Layout {
        let Access { offset, strides } = self.stage.accesses[access].clone();
        Layout { shape: self.stage.shape.clone(), strides, offset }
    }

    fn fits(&self, access: usize, buffer: &Buffer) -> bool {
        let (low, high) = self.layout(access).reach();
        buffer.extent.contains(&low) && buffer.extent.contains(&high)
    }

    fn at(&self, access: usize, mut flat: usize) -> isize {
        let Access { offset, strides } = &self.stage.accesses[access];
        self.stage.shape.iter().zip(strides).rev().fold(*offset, |sum, (&len, &stride)| {
            let coordinate = flat % len;
            flat /= len;
            sum + coordinate as isize * stride
        })
    }

    fn flat_indices(&self) -> Vec<usize> {
        let count = self.stage.element_count();
        if count <= MAX_EXHAUSTIVE {
            return (0..count).collect();
        }
        let sample = |seed: usize| {
            let coordinate =
                |(axis, &len): (usize, &usize)| (len, edge_or_any(seed * 8 + axis, len));
            self.stage
                .shape
                .iter()
                .enumerate()
                .map(coordinate)
                .fold(0, |flat, (len, at)| flat * len + at)
        };
        let mut indices: Vec<usize> = (0..SAMPLES).map(sample).chain([0, count - 1]).collect();
        indices.sort_unstable();
        indices.dedup();
        indices
    }

    /// The integers that the stage computes at a flat index, and `None` for what depends on data.
    fn values(&self, flat: usize) -> Vec<Option<i128>> {
        let mut values: Vec<Option<i128>> =
            Vec::with_capacity(self.stage.program.instructions.len());
        for (value, instruction) in self.stage.program.instructions.iter().enumerate() {
            let bounds = self.gathered.iter().filter(|gathered| gathered.0 == value);
            let exact = match (&instruction.source, bounds.map(|gathered| gathered.1).min()) {
                (_, Some(bound)) => {
                    Some(edge_or_any(flat.wrapping_mul(64).wrapping_add(value), bound) as i128)
                }
                (&Source::Scalar(number), _) => match self.scalars[number] {
                    ScalarSource::Fixed(literal) => integer(literal),
                    ScalarSource::Item(_) => None,
                },
                (&Source::Index(access), _) => Some(self.at(access, flat) as i128),
                (&Source::Cast(source), _) => values[source],
                (Source::Apply { op, operands, .. }, _) => {
                    let known: Option<Vec<i128>> =
                        operands.iter().map(|&operand| values[operand]).collect();
                    known.and_then(|operands| apply(*op, &operands))
                }
                _ => None,
            };
            values.push(exact.and_then(|exact| wrapped(exact, instruction.dtype)));
        }
        values
    }
}

/// A pseudorandom number below `len`, from `seed`. Half of them are at or next to an end, where
/// mistakes are likeliest.
fn edge_or_any(seed: usize, len: usize) -> usize {
    let hash = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = (hash ^ hash >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    match hash >> 61 {
        near @ (0 | 1) => near % len,
        far @ (2 | 3) => len - 1 - (far - 2) % len,
        _ => (hash >> 2) % len,
    }
}

fn integer(literal: Literal) -> Option<i128> {
    match literal.dtype() {
        DType::I32 => Some(literal.get::<i32>().into()),
        DType::I64 => Some(literal.get::<i64>().into()),
        _ => None,
    }
}

fn wrapped(exact: i128, dtype: DType) -> Option<i128> {
    Some(match dtype {
        DType::Bool => (exact != 0).into(),
        DType::I32 => (exact as i32).into(),
        DType::U32 => (exact as u32).into(),
        DType::I64 => (exact as i64).into(),
        DType::U64 => (exact as u64).into(),
        _ => return None,
    })
}

/// The operations that index arithmetic is made of.
fn apply(op: Op, operands: &[i128]) -> Option<i128> {
    Some(match (op, operands) {
        (Op::Add, &[x, y]) => x + y,
        (Op::Sub, &[x, y]) => x - y,
        (Op::Mul, &[x, y]) => x.wrapping_mul(y),
        (Op::Div, &[x, y]) => x.checked_div(y)?,
        (Op::Rem, &[x, y]) => x.checked_rem(y)?,
        (Op::Abs, &[x]) => x.abs(),
        (Op::Not, &[x]) => !x,
        (Op::And, &[x, y]) => x & y,
        (Op::Minimum, &[x, y]) => x.min(y),
        (Op::Maximum, &[x, y]) => x.max(y),
        (Op::Clamp, &[x, low, high]) => x.max(low).min(high),
        (Op::Lt, &[x, y]) => (x < y).into(),
        (Op::Eq, &[x, y]) => (x == y).into(),
        (Op::Select, &[condition, yes, no]) => {
            if condition != 0 {
                yes
            } else {
                no
            }
        }
        _ => return None,
    })
}

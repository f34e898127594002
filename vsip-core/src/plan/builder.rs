//! Collects a stage's instructions, and turns indices into accesses and integer arithmetic.

use std::cell::{Cell, RefCell};
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::index::{Definition, Index, Summand, Variable};
use super::{BufferSource, ScalarSource};
use crate::kernel::{Access, Instruction, Source, Store, Value};
use crate::layout::{Edge, Layout, Split};
use crate::op::{Emit, Term};
use crate::{DType, Literal, Shape};

/// Up to this many elements, indices and the sums made of them fit 32 bits.
pub(super) const NARROW_INDEX_LIMIT: usize = 1 << 29;

/// An interning table: a list that can also look an entry up by its value.
pub(super) struct Table<T> {
    pub(super) entries: Vec<T>,
    positions: FxHashMap<T, usize>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), positions: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Table<T> {
    pub(super) fn intern(&mut self, entry: T) -> usize {
        *self.positions.entry(entry).or_insert_with_key(|entry| {
            self.entries.push(entry.clone());
            self.entries.len() - 1
        })
    }

    pub(super) fn position(&self, entry: &T) -> Option<usize> {
        self.positions.get(entry).copied()
    }

    /// Adds `entry` even if it is there already.
    pub(super) fn push(&mut self, entry: T) {
        self.positions.insert(entry.clone(), self.entries.len());
        self.entries.push(entry);
    }
}

/// A stage before its dead code is dropped and its arguments are numbered for the kernel.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) instructions: Table<Instruction>,
    pub(super) accesses: Table<Access>,
    pub(super) buffers: Table<BufferSource>,
    pub(super) scalars: Table<ScalarSource>,
    pub(super) stores: Vec<Store>,
    pub(super) results: Vec<Value>,
    /// As in a [`Step`](super::Step).
    pub(super) gathered: Vec<(Value, usize)>,
    /// The index of each load and store.
    pub(super) reached: Vec<(BufferSource, Index)>,
    /// Of the quotients, remainders and clamps in those.
    pub(super) definitions: FxHashMap<Value, Definition>,
}

impl Emit for Draft {
    fn emit(&mut self, instruction: Instruction) -> Value {
        self.instructions.intern(instruction)
    }

    fn instruction(&self, value: Value) -> &Instruction {
        &self.instructions.entries[value]
    }

    fn literal(&mut self, literal: Literal) -> Value {
        let source = Source::Scalar(self.scalars.intern(ScalarSource::Fixed(literal)));
        self.emit(Instruction { dtype: literal.dtype(), source })
    }
}

pub(super) struct Builder {
    pub(super) shape: Shape,
    pub(super) index_type: DType,
    pub(super) draft: RefCell<Draft>,
    /// An axis, and an inner length to split off it, that would have saved a division.
    pub(super) wanted_split: Cell<Option<(usize, usize)>>,
    /// Whether it has computed an index that needs 64 bits.
    pub(super) has_wide_index: Cell<bool>,
    /// The original index of each value that [`restrict`](Self::restrict) has clamped.
    unclamped: RefCell<FxHashMap<Value, Index>>,
}

impl Builder {
    pub(super) fn new(shape: Shape, index_type: DType) -> Self {
        let (draft, wanted_split, has_wide_index, unclamped) = Default::default();
        Self { shape, index_type, draft, wanted_split, has_wide_index, unclamped }
    }

    pub(super) fn emit(&self, dtype: DType, source: Source) -> Term<'_> {
        Term::emit(&self.draft, dtype, source)
    }

    pub(super) fn literal(&self, literal: Literal) -> Term<'_> {
        Term::literal(&self.draft, literal)
    }

    pub(super) fn scalar(&self, dtype: DType, source: ScalarSource) -> Term<'_> {
        let slot = self.draft.borrow_mut().scalars.intern(source);
        self.emit(dtype, Source::Scalar(slot))
    }

    pub(super) fn load(&self, dtype: DType, source: BufferSource, index: &Index) -> Term<'_> {
        let buffer = self.draft.borrow_mut().buffers.intern(source);
        self.draft.borrow_mut().reached.push((source, index.clone()));
        let displacement = self.computed_part(index).map(|term| term.value);
        self.emit(dtype, Source::Load { buffer, access: self.access(index), displacement })
    }

    /// `value` if it is below `bound`, and otherwise 0, after reporting it.
    pub(super) fn check(&self, value: Term<'_>, bound: usize, report: BufferSource) -> Term<'_> {
        let operands = [value.value, self.literal(Literal::new(bound)).value];
        let report = self.draft.borrow_mut().buffers.intern(report);
        self.emit(value.dtype, Source::Check { operands, report })
    }

    /// Writes `value` where `condition` holds, which includes those of the restricted parts of
    /// `index`.
    pub(super) fn store(
        &self,
        target: BufferSource,
        index: &Index,
        value: Term<'_>,
        condition: Option<Value>,
    ) {
        self.draft.borrow_mut().reached.push((target, index.clone()));
        let index = self.without_clamps(index);
        let displacement = self.computed_part(&index).map(|term| term.value);
        let access = self.access(&index);
        let mut draft = self.draft.borrow_mut();
        let buffer = draft.buffers.intern(target);
        draft.stores.push(Store { buffer, access, value: value.value, displacement, condition });
    }

    /// Adds to `condition` that `index` lies in `0..len`, and clamps it there so that loads are
    /// safe.
    pub(super) fn restrict(
        &self,
        index: &Index,
        len: usize,
        condition: &mut Option<Value>,
    ) -> Index {
        if index.is_within(len) {
            return index.clone();
        }
        let (position, end) = (self.value_of(index), self.integer(len as isize));
        let inside = if index.bounds().0 >= 0 {
            position.lt(end)
        } else {
            let unsigned = self.index_type.unsigned();
            position.cast(unsigned).lt(end.cast(unsigned))
        };
        let earlier = condition.map(|value| Term::existing(&self.draft, value, DType::Bool));
        *condition = Some(earlier.map_or(inside, |earlier| earlier.and(inside)).value);
        // This avoids `clamp`, so that it is not merged with the equal clamp in `confine`, which is
        // needed even where the condition is false.
        let clamped = position.maximum(self.integer(0)).minimum(self.integer(len as isize - 1));
        self.unclamped.borrow_mut().insert(clamped.value, index.clone());
        self.index_of(clamped, len)
    }

    /// Removes the clamps from a store's index. Its condition makes them redundant, and without
    /// them the index is usually affine.
    fn without_clamps(&self, index: &Index) -> Index {
        let earlier = self.before_clamps(index);
        if earlier == *index { earlier } else { self.without_clamps(&earlier) }
    }

    /// `index` with the latest clamp of each restricted part removed. The two are equal wherever
    /// those parts' conditions hold.
    fn before_clamps(&self, index: &Index) -> Index {
        let unclamped = self.unclamped.borrow();
        index.summands.iter().fold(Index::default().shifted(index.offset), |sum, summand| {
            let part = match summand.variable {
                Variable::Computed(value) if unclamped.contains_key(&value) => {
                    unclamped[&value].clone()
                }
                variable => Index::variable(variable, summand.extent),
            };
            sum.plus(&part, summand.step)
        })
    }

    /// A fixed number in the index type.
    pub(super) fn integer(&self, value: isize) -> Term<'_> {
        self.integer_of(self.index_type, value)
    }

    fn note_size(&self, size: usize) {
        self.has_wide_index.set(self.has_wide_index.get() || size > NARROW_INDEX_LIMIT);
    }

    fn integer_of(&self, dtype: DType, value: isize) -> Term<'_> {
        self.note_size(value.unsigned_abs());
        self.literal(match dtype {
            DType::I32 => Literal::new(value as i32),
            _ => Literal::new(value as i64),
        })
    }

    /// The value of `index`, in the index type.
    pub(super) fn value_of(&self, index: &Index) -> Term<'_> {
        if let [Summand { variable: Variable::Computed(value), step: 1, .. }] = index.summands[..]
            && index.offset == 0
        {
            return Term::existing(&self.draft, value, self.index_type);
        }
        let affine = if index.summands.iter().any(|s| matches!(s.variable, Variable::Axis(_))) {
            self.emit(self.index_type, Source::Index(self.access(index)))
        } else {
            self.integer(index.offset)
        };
        self.computed_part(index).map_or(affine, |computed| affine + computed)
    }

    /// An index that is `term`, which lies in `0..extent`.
    pub(super) fn index_of(&self, term: Term<'_>, extent: usize) -> Index {
        Index::variable(Variable::Computed(term.value), extent)
    }

    /// Like [`index_of`](Self::index_of), for a term that has a definition.
    fn defined(&self, term: Term<'_>, extent: usize, definition: Definition) -> Index {
        self.draft.borrow_mut().definitions.insert(term.value, definition);
        self.index_of(term, extent)
    }

    /// The offset and the coordinates' part of `index`.
    fn access(&self, index: &Index) -> usize {
        let strides = smallvec::smallvec![0; self.shape.len()];
        let mut access = Access { offset: index.offset, strides };
        for summand in &index.summands {
            if let Variable::Axis(axis) = summand.variable {
                access.strides[axis] = summand.step;
            }
        }
        self.draft.borrow_mut().accesses.intern(access)
    }

    /// Every index that a stage computes passes through here.
    fn computed_part(&self, index: &Index) -> Option<Term<'_>> {
        let (low, high) = index.bounds();
        self.note_size(low.unsigned_abs().max(high.unsigned_abs()));
        let terms = index.summands.iter().filter_map(|summand| {
            let Variable::Computed(value) = summand.variable else { return None };
            let term = Term::existing(&self.draft, value, self.index_type);
            Some(if summand.step == 1 { term } else { term * self.integer(summand.step) })
        });
        terms.reduce(|sum, term| sum + term)
    }

    /// The quotient and remainder of `index`, which is below `count * radix`.
    pub(super) fn divide(&self, index: &Index, count: usize, radix: usize) -> (Index, Index) {
        if count == 1 {
            return (Index::default(), index.clone());
        }
        let before_clamp = || {
            let whole = self.before_clamps(index);
            whole.divide(radix).filter(|_| whole.is_within(count * radix))
        };
        index.divide(radix).or_else(before_clamp).unwrap_or_else(|| {
            self.wanted_split.set(self.wanted_split.get().or(index.helpful_split(radix)));
            let (outer, rest) = index.without_multiples(radix);
            let (whole, by) = (self.value_of(&rest), self.integer(radix as isize));
            let count = match outer.summands[..] {
                [] => count,
                _ => rest.bounds().1.unsigned_abs() / radix + 1,
            };
            let quotient = whole / by;
            let slack = [1 - radix as isize, 0];
            let carry = self.defined(
                quotient,
                count,
                Definition { index: rest.clone(), slack, divisor: radix },
            );
            let left = Definition {
                index: rest.plus(&carry, -(radix as isize)),
                slack: [0; 2],
                divisor: 1,
            };
            (outer.plus(&carry, 1), self.defined(whole - quotient * by, radix, left))
        })
    }

    /// The three coordinates of a flat index into `split`.
    pub(super) fn coordinates(&self, index: &Index, split: Split) -> [Index; 3] {
        let (rest, inner) = self.divide(index, split.outer * split.len, split.inner);
        let (outer, middle) = self.divide(&rest, split.outer, split.len);
        [outer, middle, inner]
    }

    /// Where the element of a view at `index` lies in its base.
    pub(super) fn through(&self, layout: &Layout, index: &Index) -> Index {
        let (mut rest, mut count) = (index.clone(), layout.element_count());
        let mut position = Index::default().shifted(layout.offset);
        for &(len, stride) in layout.runs().iter().rev() {
            count /= len;
            let (outer, coordinate) = self.divide(&rest, count, len);
            (rest, position) = (outer, position.plus(&coordinate, stride));
        }
        position
    }

    /// Brings a coordinate that may lie beyond either end into `0..len`.
    pub(super) fn confine(&self, index: &Index, len: usize, edge: Edge) -> Index {
        if index.is_within(len) {
            return index.clone();
        }
        let ((low, high), end) = (index.bounds(), len as isize);
        // Even in a huge array most coordinates fit 32 bits, which a GPU works on twice as fast.
        let is_narrow = [low, high, end].iter().all(|x| x.unsigned_abs() <= NARROW_INDEX_LIMIT);
        let dtype = if is_narrow { DType::I32 } else { self.index_type };
        let integer = |value| self.integer_of(dtype, value);
        let (position, zero) = (self.value_of(index).cast(dtype), integer(0));
        let confined = match edge {
            Edge::Constant | Edge::Nearest => position.clamp(zero, integer(end - 1)),
            Edge::Wrap => {
                let period = integer(end);
                let near = if low < -end || high >= 2 * end { position % period } else { position };
                let lowered = near.lt(period).select(near, near - period);
                near.lt(zero).select(near + period, lowered)
            }
            Edge::Mirror => {
                let far = low.saturating_abs().max(high) > 2 * (end - 1);
                let period = integer(2 * (end - 1));
                let near = if far { position.abs() % period } else { position.abs() };
                near.minimum(period - near)
            }
            Edge::Symmetric => {
                // Complementing the bits of a negative position reflects it about -1/2.
                let folded = position.maximum(position.not());
                let far = high.max(!low) >= 2 * end;
                let near = if far { folded % integer(2 * end) } else { folded };
                near.minimum(integer(2 * end - 1) - near)
            }
        };
        // A clamp moves a position by as much as it is outside, and a reflection by up to twice that.
        let factor = match edge {
            Edge::Constant | Edge::Nearest => 1,
            Edge::Mirror | Edge::Symmetric => 2,
            Edge::Wrap => return self.index_of(confined.cast(self.index_type), len),
        };
        let slack = [(end - 1).saturating_sub(high).min(0), low.saturating_neg().max(0)];
        let slack = slack.map(|outside| outside.saturating_mul(factor));
        self.defined(
            confined.cast(self.index_type),
            len,
            Definition { index: index.clone(), slack, divisor: 1 },
        )
    }
}

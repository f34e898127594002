//! NumPy's subscripts: integers, slices, new axes, an ellipsis, arrays of indices and masks.

use smallvec::SmallVec;

use super::View;
use crate::graph::Node;
use crate::layout::{Layout, Split, broadcast_shapes};
use crate::op::Op;
use crate::operations::expressions::{add, ramp, select, with_index};
use crate::operations::searching::{argwhere, check_indices};
use crate::{DType, Literal, Result, Shape, fail};

/// One item between the brackets.
#[derive(Clone)]
pub enum Index {
    /// One index, which counts from the end if it is negative.
    Integer(isize),
    /// One index that is yet to be computed.
    Scalar(Node),
    /// Python's `start:stop:step`, whose ends are clipped.
    Slice([Option<isize>; 3]),
    /// A new axis of length 1.
    NewAxis,
    /// All of the axes that the other items leave.
    Ellipsis,
    /// Integers, or a mask of as many axes as it has.
    Array(Node),
}

impl Index {
    fn axes(&self) -> usize {
        match self {
            Self::NewAxis | Self::Ellipsis => 0,
            Self::Array(mask) if mask.dtype() == DType::Bool => mask.shape().len(),
            _ => 1,
        }
    }
}

/// What a subscript picks from a view.
pub struct Selection {
    view: View,
    /// Each array, with the first axis of the view that it indexes.
    arrays: Vec<(usize, Node)>,
    /// Whether other items lie between those that gather. The gathered axes then come first.
    is_split: bool,
}

impl Selection {
    /// Applies all but the arrays of `key`. Axes that it does not reach are kept. It may evaluate an [`Index::Scalar`].
    pub fn new(view: View, key: &[Index]) -> Result<Self> {
        if key.iter().any(|index| matches!(index, Index::Scalar(_))) {
            let key = without_scalars(key, view.layout.shape.len())?;
            return Self::new(view, &key);
        }
        let (mut layout, given) = (view.layout, key.iter().map(Index::axes).sum::<usize>());
        let Some(skipped) = layout.shape.len().checked_sub(given) else {
            fail!(Index, "{given} indices are too many for shape {:?}", layout.shape);
        };
        if key.iter().filter(|index| matches!(index, Index::Ellipsis)).count() > 1 {
            fail!(Index, "a subscript may have only one ellipsis");
        }
        let (mut axis, mut arrays) = (0, Vec::new());
        for index in key {
            match index {
                Index::Integer(index) => {
                    let index = resolve(*index, layout.shape[axis])?;
                    layout = layout.index(axis, index)?;
                    continue;
                }
                Index::Scalar(_) => unreachable!("these have been replaced"),
                Index::Slice(bounds) => layout = slice(layout, axis, *bounds)?,
                Index::NewAxis => layout = layout.insert_axis(axis)?,
                Index::Ellipsis => {
                    axis += skipped;
                    continue;
                }
                // A mask with no axes is one of a new axis.
                Index::Array(mask) if index.axes() == 0 => {
                    layout = layout.insert_axis(axis)?;
                    arrays.push((axis, mask.reshape(&[1])?));
                }
                Index::Array(array) => {
                    check_array(array, &layout.shape[axis..][..index.axes()])?;
                    arrays.push((axis, array.clone()));
                }
            }
            axis += index.axes().max(1);
        }
        let gathers = |index: &Index| matches!(index, Index::Array(_) | Index::Integer(_));
        let groups =
            key.chunk_by(|a, b| gathers(a) == gathers(b)).filter(|group| gathers(&group[0]));
        Ok(Self { view: View { layout, ..view }, arrays, is_split: groups.count() > 1 })
    }

    /// The view that it is, unless it has arrays.
    pub fn into_view(self) -> Result<View, Box<Self>> {
        if self.arrays.is_empty() { Ok(self.view) } else { Err(self.into()) }
    }

    /// What is left by all but the arrays.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// Whether it picks just what `view` has.
    pub fn is_view(&self, view: &View) -> bool {
        self.arrays.is_empty() && self.view == *view
    }

    /// Fails now if an array has an index that is out of range. Otherwise a read of the result would.
    pub fn check(&self) -> Result<()> {
        let shape = self.view.layout.shape();
        let mut arrays =
            self.arrays.iter().filter(|it| it.1.dtype() != DType::Bool && !it.1.is_traced());
        arrays.try_for_each(|(axis, indices)| {
            check_indices(shape, *axis, &wrapped(indices, shape[*axis])?)
        })
    }

    /// Replaces the elements that it picks from `base` by `value`, which has their type and broadcasts to their shape,
    /// apart from any leading axes of length 1. Where an index repeats, the last value wins.
    pub fn write(&self, base: &mut Node, value: Node) -> Result<()> {
        let ones = value.shape().iter().take_while(|&&len| len == 1).count();
        let value = if ones > 0 { value.reshape(&value.shape()[ones..])? } else { value };
        match &self.arrays[..] {
            [] => self.view.write(base, value),
            // This needs no count of the mask, and so stays lazy.
            [(axis, mask)]
                if mask.dtype() == DType::Bool && !mask.is_empty() && value.len() == 1 =>
            {
                let mut lined_up = Shape::from_slice(mask.shape());
                lined_up.resize(self.view.layout.shape.len() - axis, 1);
                let merged = select(
                    &mask.reshape(&lined_up)?,
                    &value.reshape(&[])?,
                    &self.view.read(base)?,
                )?;
                self.view.write(base, merged)
            }
            _ => {
                self.check()?;
                let places = View { layout: self.view.layout.clone(), part: None };
                let indices = self.gather(&places.read(&ramp(base, DType::U64, base.len())?)?)?;
                let value = self.view.completed(value, || self.gather(&places.read(base)?))?;
                let value = base.conform(value, indices.shape())?;
                match value.is_empty() {
                    true => Ok(()),
                    false => base.scatter_at(
                        Split { outer: 1, len: base.len(), inner: 1 },
                        indices,
                        value,
                    ),
                }
            }
        }
    }

    /// Applies the arrays to `elements`, which have the shape of the [view](Self::view).
    pub fn gather(&self, elements: &Node) -> Result<Node> {
        let shape = elements.shape();
        let mut indexed: SmallVec<[(usize, Node); 2]> = SmallVec::new();
        for (axis, array) in &self.arrays {
            if array.dtype() != DType::Bool {
                indexed.push((*axis, wrapped(array, shape[*axis])?));
                continue;
            }
            let columns = argwhere(array)?;
            for column in 0..array.shape().len() {
                indexed.push((axis + column, columns.view(|layout| layout.index(1, column))?));
            }
        }
        let Some(&(first, _)) = indexed.first() else { return Ok(elements.clone()) };
        let place = if self.is_split { 0 } else { first };
        let (axes, kept): (Shape, Shape) =
            (0..shape.len()).partition(|axis| indexed.iter().any(|it| it.0 == *axis));
        let order = [&kept[..place], &axes, &kept[place..]].concat();
        let mut lens: Shape = kept.iter().map(|&axis| shape[axis]).collect();
        lens.insert(place, axes.iter().map(|&axis| shape[axis]).product());
        let merged = elements.view(|layout| layout.permute(&order))?.reshape(&lens)?;
        merged.gather(place, &flat_indices(&indexed, shape)?)
    }
}

/// Where integers would make a view, scalars are read, so that a write to it reaches the base. Elsewhere they gather,
/// and stay lazy.
fn without_scalars(key: &[Index], ndim: usize) -> Result<Vec<Index>> {
    let is_one = |index: &Index| matches!(index, Index::Integer(_) | Index::Scalar(_));
    let is_element = key.len() == ndim && key.iter().all(is_one);
    let is_view = !is_element && !key.iter().any(|index| matches!(index, Index::Array(_)));
    let replaced = |index: &Index| match index {
        Index::Scalar(node) if is_view && !node.is_traced() => {
            Ok(Index::Integer(node.cast(DType::I64).element::<i64>(&[])? as isize))
        }
        Index::Scalar(node) => Ok(Index::Array(node.clone())),
        _ => Ok(index.clone()),
    };
    key.iter().map(replaced).collect()
}

/// Indices into several axes of `shape`, as indices into the one axis that those make together.
fn flat_indices(indexed: &[(usize, Node)], shape: &[usize]) -> Result<Node> {
    if let [(_, only)] = indexed {
        return Ok(only.clone());
    }
    let mut flat = indexed[0].1.scalar(Literal::new(0_u64));
    for (axis, indices) in indexed {
        if broadcast_shapes(flat.shape(), indices.shape()).is_err() {
            fail!(
                Index,
                "indices of shapes {:?} and {:?} do not broadcast",
                flat.shape(),
                indices.shape()
            );
        }
        let checked = indices.checked_index(*axis, shape[*axis].max(1))?.cast(DType::U64);
        flat = add(&with_index(Op::Mul, &flat, shape[*axis])?, &checked)?;
    }
    Ok(flat)
}

fn check_array(array: &Node, lens: &[usize]) -> Result<()> {
    let fits = array.shape().iter().zip(lens).all(|(own, len)| own == len || *own == 0);
    match array.dtype() {
        DType::Bool if !fits => {
            fail!(
                Index,
                "a mask of shape {:?} does not fit axes of lengths {lens:?}",
                array.shape()
            )
        }
        dtype if dtype == DType::Bool || dtype.is_integer() => Ok(()),
        dtype => fail!(
            Index,
            "an array of indices must be integers or a mask, not {}",
            dtype.numpy_name()
        ),
    }
}

/// `indices` with the negative ones counted from the end of an axis of `len`.
fn wrapped(indices: &Node, len: usize) -> Result<Node> {
    let dtype = indices.dtype();
    if dtype == dtype.unsigned() {
        return Ok(indices.clone());
    }
    let indices =
        indices.cast(if dtype.size() <= 4 && len < 1 << 31 { DType::I32 } else { DType::I64 });
    let bits = indices.cast(indices.dtype().unsigned());
    let end = super::Number::Integer(len as i128).literal(bits.dtype())?;
    // Without signs, the sum is the lesser only if it has wrapped. So an index that is out of range stays as given.
    let sum = add(&bits, &bits.scalar(end))?;
    Ok(Node::apply(Op::Minimum, [sum, bits])?.cast(indices.dtype()))
}

fn resolve(index: isize, len: usize) -> Result<usize> {
    match if index < 0 { len.checked_add_signed(index) } else { Some(index as usize) } {
        Some(resolved) if resolved < len => Ok(resolved),
        _ => fail!(Index, "index {index} is outside an axis of length {len}"),
    }
}

fn slice(layout: Layout, axis: usize, [start, stop, step]: [Option<isize>; 3]) -> Result<Layout> {
    let (len, step) = (layout.shape[axis] as isize, step.unwrap_or(1));
    // Going down, each bound is one less than the edge of the range that it makes.
    let edge = |bound: isize| {
        let bound = if bound < 0 { bound + len } else { bound };
        bound.saturating_add(isize::from(step < 0)).clamp(0, len) as usize
    };
    let (low, high) = if step < 0 { (stop, start) } else { (start, stop) };
    layout.slice(axis, low.map_or(0, edge), high.map_or(len as usize, edge), step)
}

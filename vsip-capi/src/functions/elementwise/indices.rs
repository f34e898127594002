//! Vectors of indices: lists them, and reads and writes the elements that they name.

use vsip::Dimension;

use crate::abi::Plain;
use crate::memory::{Layout, Shape};
use crate::prelude::*;

/// `vsip_scalar_vi`, `vsip_scalar_mi` or `vsip_scalar_ti`.
pub type IndexOf<D> = <D as Rank>::Index;
type Indices<D> = Vector<<IndexOf<D> as Item>::Element>;

/// The rank of a view. A *position* counts elements row by row.
pub trait Rank: Dimension {
    type Index: Item + Plain;

    fn index_at(position: usize, shape: &[usize]) -> Self::Index;

    /// The step along each axis that each index takes.
    fn coordinates(indices: Indices<Self>) -> Vec<Vector<usize>>;
}

impl Rank for Ix1 {
    type Index = Index;

    fn index_at(position: usize, _: &[usize]) -> Index {
        position
    }

    fn coordinates(indices: Indices<Self>) -> Vec<Vector<usize>> {
        vec![indices]
    }
}

impl Rank for Ix2 {
    type Index = MatrixIndex;

    fn index_at(position: usize, shape: &[usize]) -> MatrixIndex {
        MatrixIndex { row: position / shape[1], column: position % shape[1] }
    }

    fn coordinates(indices: Indices<Self>) -> Vec<Vector<usize>> {
        vec![indices.re().cast(), indices.im().cast()]
    }
}

impl Rank for Ix3 {
    type Index = TensorIndex;

    fn index_at(position: usize, shape: &[usize]) -> TensorIndex {
        let row = position / shape[2];
        TensorIndex { z: row / shape[1], y: row % shape[1], x: position % shape[2] }
    }

    fn coordinates(indices: Indices<Self>) -> Vec<Vector<usize>> {
        let [re, im] = [indices.re(), indices.im()].map(|part| part.cast::<usize>());
        let y = (&re >> TensorIndex::BITS) | ((&im >> TensorIndex::BITS) << TensorIndex::LOW_BITS);
        let mask = (1_usize << TensorIndex::BITS) - 1;
        vec![re & mask, y, im & mask]
    }
}

/// Fails unless every index lies in a view of `shape`. This reads one truth value from the device.
fn require_inside(coordinates: &[Vector<usize>], shape: Shape) -> Result<()> {
    let beyond = coordinates.iter().zip(&*shape).map(|(steps, &len)| steps.ge(len));
    let outside = beyond.reduce(|any, next| any | next).expect("a view has an axis");
    if outside.any().get()? {
        let place = outside.cast::<u8>().argmax().get()?;
        let index = coordinates.iter().map(|steps| steps.get(place)).collect::<Result<Vec<_>>>()?;
        return Err(crate::misuse(format_args!(
            "element {place} of `index` is {index:?}, which is outside a view of {shape} elements"
        )));
    }
    Ok(())
}

/// Where the elements that `indices` name lie, under `layout`.
fn places<D: Rank>(indices: Indices<D>, layout: Layout) -> Result<Vector<usize>> {
    let coordinates = D::coordinates(indices);
    require_inside(&coordinates, layout.shape())?;
    // Integers wrap, so a negative stride subtracts.
    let moves = coordinates.iter().zip(layout.strides()).map(|(steps, &by)| steps * by as usize);
    Ok(moves.reduce(|sum, next| sum + next).expect("a view has an axis") + layout.offset)
}

fn gather<T: Item, D: Rank, const IS_CONST: bool>(
    x: View<T, D>,
    index: View<IndexOf<D>, Ix1>,
    y: View<T, Ix1, IS_CONST>,
) -> Result<()> {
    y.require_shape(&index.shape())?;
    let positions = places::<D>(index.read()?, Layout::dense(&x.shape()))?;
    y.write(x.read()?.flatten().try_gather(Axis(0), &positions)?)
}

/// `y[k] = x[index[k]]`. The indices are computed and checked at once.
#[family("{,c}{v,m}gather_{f,d}", "{v,m}gather_{i}", "{v}gather_{mi}")]
fn gather_to_mutable(
    x: View<T, D>,
    index: View<IndexOf<D>, Ix1>,
    y: ViewMut<T, Ix1>,
) -> Result<()> {
    gather(x, index, y)
}

/// `y[k] = x[index[k]]`. The indices are computed and checked at once.
#[family("{v}gather_{li,si,uc,vi}", "{,c}{t}gather_{f,d,i}", "{t}gather_{bl}")]
fn gather_to_const(x: View<T, D>, index: View<IndexOf<D>, Ix1>, y: View<T, Ix1>) -> Result<()> {
    gather(x, index, y)
}

fn scatter<T: Item, D: Rank>(
    x: View<T, Ix1>,
    y: View<T, D>,
    index: View<IndexOf<D>, Ix1>,
) -> Result<()> {
    x.require_shape(&index.shape())?;
    y.descriptor().block.elements.scatter(places::<D>(index.read()?, y.layout())?, x.read()?)
}

/// `y[index[k]] = x[k]`. The indices are computed and checked at once, and of equal ones the last wins.
#[family("{,c}{v,m}scatter_{f,d}", "{v,m}scatter_{i}", "{v}scatter_{li,si,uc,vi,mi}")]
fn scatter_to_lines(x: View<T, Ix1>, y: View<T, D>, index: View<IndexOf<D>, Ix1>) -> Result<()> {
    scatter(x, y, index)
}

/// The same for a tensor, which comes last.
#[family("{,c}{t}scatter_{f,d,i}", "{t}scatter_{bl}")]
fn scatter_to_tensor(x: View<T, Ix1>, index: View<IndexOf<D>, Ix1>, y: View<T, D>) -> Result<()> {
    scatter(x, y, index)
}

/// Writes `found` to the start of `index`, which it shortens to that unless there are none.
fn list<I: Item>(found: Vector<I::Element>, index: ViewMut<I, Ix1>) -> Result<Length> {
    let (count, room) = (found.len(), index.shape().count());
    require!(count <= room, "`index` has {room} elements, and {count} of `b` are true");
    if count > 0 {
        let layout = index.layout().with_length(0, count);
        index.with_layout(layout)?.write(found)?;
        index.descriptor().layout.set(layout);
    }
    Ok(count)
}

/// Lists the true elements and returns their number. Unless that is 0, it becomes the length of `index`.
#[family("vindexbool")]
fn true_indices(b: Vector<bool>, index: ViewMut<Index, Ix1>) -> Result<Length> {
    list(b.positions()?, index)
}

/// The same for a matrix, along its shorter stride first.
#[family("mindexbool")]
fn true_matrix_indices(b: View<bool, Ix2>, index: ViewMut<MatrixIndex, Ix1>) -> Result<Length> {
    let [down, along] = [0, 1].map(|axis| b.layout().axis(axis).0.unsigned_abs());
    let is_by_columns = down < along;
    let lines = if is_by_columns { b.read()?.t() } else { b.read()? };
    let (positions, length) = (lines.positions()?, lines.dim().1);
    let [line, step] = [&positions / length, &positions % length].map(|steps| steps.cast::<f64>());
    list(if is_by_columns { step.complex(line) } else { line.complex(step) }, index)
}

//! What each statement of a graph must give, from its operands' values, with ndarray doing the indexing.

use ndarray::{ArrayD, Axis, Dimension, IxDyn, Slice};
use vsip_core::layout::Edge;
use vsip_core::op::Op;
use vsip_core::{DType, Literal};

use super::expected::{Expected, widen};
use super::graph::{Operation, Range, Statement};
use super::reference::{self, cast, integer};
use super::{order, signals};

pub(super) type Values = ArrayD<Literal>;

/// `values` holds the arrays of the earlier statements.
pub(super) fn expect(statement: &Statement, values: &[Values]) -> ArrayD<Expected> {
    let (dtype, shape) = (statement.dtype, IxDyn(&statement.shape));
    let broadcast = |id: usize| values[id].broadcast(shape.clone()).expect("operands broadcast");
    match statement.operation {
        Operation::Ramp { start, step, skipped } => {
            let elements = (skipped..skipped + shape.size()).map(|index| ramp(start, step, index));
            ArrayD::from_shape_vec(shape.clone(), elements.collect()).expect("they fill the shape")
        }
        Operation::Apply(op, ref operands) => {
            let operands: Vec<_> = operands.iter().map(|&id| broadcast(id)).collect();
            ArrayD::from_shape_fn(shape.clone(), |at| {
                reference::apply(
                    op,
                    &operands.iter().map(|operand| operand[&at]).collect::<Vec<_>>(),
                )
            })
        }
        Operation::ApplyScalar { op, of, scalar, scalar_first } => values[of]
            .mapv(|x| reference::apply(op, &if scalar_first { [scalar, x] } else { [x, scalar] })),
        Operation::Reduce { of, reduction, axis } => {
            let source = &values[of];
            let lane = |at: IxDyn| -> Vec<Literal> {
                let Some(axis) = axis else { return source.iter().copied().collect() };
                let element =
                    |k| source[&[&at.slice()[..axis], &[k], &at.slice()[axis..]].concat()[..]];
                (0..source.shape()[axis]).map(element).collect()
            };
            let source_type = source.first().map_or(dtype, Literal::dtype);
            ArrayD::from_shape_fn(shape, |at| reference::reduce(reduction, source_type, &lane(at)))
        }
        Operation::Filter { ref design, ref blocks, .. } => {
            signals::filter(statement, design, blocks, values)
        }
        Operation::Convolve { of, taps, ref borders, method } => {
            signals::convolve(statement, [&values[of], &values[taps]], borders, method)
        }
        Operation::Fft { of, transform, axis, len } => {
            by_lanes(statement, &values[of], axis, |lane| {
                signals::fourier(
                    transform,
                    dtype,
                    len,
                    &lane.iter().copied().map(widen).collect::<Vec<_>>(),
                )
            })
        }
        Operation::Order { of, axis, what } => {
            by_lanes(statement, &values[of], axis, |lane| order::expect(what, dtype, lane))
        }
        Operation::Positions(mask) => {
            let found = (0_usize..).zip(&values[mask]).filter(|(_, is_set)| is_set.get::<bool>());
            let padded = found.map(|(place, _)| place).chain(std::iter::repeat(0));
            ndarray::Array::from_iter(padded.take(shape.size()).map(Expected::exactly)).into_dyn()
        }
        Operation::Broadcast(of) => broadcast(of).mapv(Expected::literal),
        _ => rearranged(statement, values).mapv(Expected::literal),
    }
}

/// What `make` makes of each lane of `source`. If the statement lacks the axis, it makes one element.
pub(super) fn by_lanes(
    statement: &Statement,
    source: &Values,
    axis: usize,
    make: impl Fn(&[Literal]) -> Vec<Expected>,
) -> ArrayD<Expected> {
    let mut result = ArrayD::from_elem(&statement.shape[..], Expected::anything());
    let mut targets = result.view_mut();
    if targets.ndim() < source.ndim() {
        targets.insert_axis_inplace(Axis(axis));
    }
    for (lane, mut target) in
        source.lanes(Axis(axis)).into_iter().zip(targets.lanes_mut(Axis(axis)))
    {
        target.assign(&ndarray::Array::from(make(&lane.to_vec())));
    }
    result
}

/// The element that padding puts at `place`, or `None` for a constant.
pub(super) fn extended(mut place: isize, len: usize, edge: Edge) -> Option<usize> {
    let len = len as isize;
    while !(0..len).contains(&place) {
        place = match edge {
            Edge::Constant => return None,
            Edge::Wrap => place - len * place.signum(),
            Edge::Mirror if len > 1 && place < 0 => -place,
            Edge::Mirror if len > 1 => 2 * (len - 1) - place,
            Edge::Symmetric if place < 0 => -1 - place,
            Edge::Symmetric => 2 * len - 1 - place,
            Edge::Mirror | Edge::Nearest => place.clamp(0, len - 1),
        };
    }
    Some(place as usize)
}

fn ramp(start: Literal, step: Literal, index: usize) -> Expected {
    let index = Literal::new(index);
    let exact = |op: Op, operands: [Literal; 2]| reference::exact(op, &operands);
    Expected::literal(match start.dtype() {
        DType::F16 => {
            let [start, step, index] = [start, step, index].map(|value| cast(value, DType::F32));
            cast(exact(Op::Add, [start, exact(Op::Mul, [step, index])]), DType::F16)
        }
        dtype => {
            let times = if dtype.is_complex() { Op::MulReal } else { Op::Mul };
            exact(Op::Add, [start, exact(times, [step, cast(index, dtype.real())])])
        }
    })
}

fn with(at: &IxDyn, axis: usize, place: usize) -> IxDyn {
    let mut at = at.clone();
    at[axis] = place;
    at
}

fn slice_of(range: Range) -> Slice {
    Slice::from(range.start..range.end).step_by(range.step)
}

/// Where `at`, an index with the axes of `places` instead of `axis`, points in an array of `shape`.
fn indirect(
    at: &[usize],
    axis: usize,
    places: &Values,
    edge: Option<Edge>,
    shape: &[usize],
) -> Option<Vec<usize>> {
    let (which, inner) = at[axis..].split_at(places.ndim());
    let (place, len) = (integer(places[which]), shape[axis] as i128);
    // A far place comes nearer by whole periods, or to just beyond the end.
    let near = match edge {
        Some(Edge::Mirror) if len > 1 => place % (2 * len - 2),
        Some(Edge::Wrap | Edge::Symmetric) => place % (2 * len),
        _ => place.clamp(-1, len),
    };
    let place = extended(near as isize, shape[axis], edge.unwrap_or(Edge::Constant))?;
    Some([&at[..axis], &[place], inner].concat())
}

/// The statements whose elements are given, converted or moved.
fn rearranged(statement: &Statement, values: &[Values]) -> Values {
    let (dtype, shape) = (statement.dtype, IxDyn(&statement.shape));
    let in_order = |elements: Vec<Literal>| {
        ArrayD::from_shape_vec(shape.clone(), elements).expect("the elements fill the shape")
    };
    match statement.operation {
        Operation::Data(filling) => in_order(filling.elements(dtype, shape.size())),
        Operation::Constant(value) => ArrayD::from_elem(shape, value),
        Operation::Cast(of) => values[of].mapv(|value| cast(value, dtype)),
        Operation::Slice(of, ref ranges) => {
            values[of].slice_each_axis(|each| slice_of(ranges[each.axis.0])).to_owned()
        }
        Operation::Index { of, axis, index } => values[of].index_axis(Axis(axis), index).to_owned(),
        Operation::Permute(of, ref order) => values[of].clone().permuted_axes(&order[..]),
        Operation::Reshape(of) => in_order(values[of].iter().copied().collect()),
        Operation::Diagonal(of) => values[of].diag().to_owned().into_dyn(),
        Operation::Frames { of, hop, .. } => ArrayD::from_shape_fn(shape, |at| {
            let [outer @ .., frame, within] = at.slice() else {
                unreachable!("frames add an axis")
            };
            values[of][&[outer, &[frame * hop + within]].concat()[..]]
        }),
        Operation::Pad { of, axis, widths, edge, fill } => ArrayD::from_shape_fn(shape, |at| {
            let place =
                extended(at[axis] as isize - widths.0 as isize, values[of].shape()[axis], edge);
            place.map_or(fill, |place| values[of][with(&at, axis, place)])
        }),
        Operation::Roll { of, axis, shift } => ArrayD::from_shape_fn(shape, |at| {
            let place = (at[axis] as isize - shift).rem_euclid(statement.shape[axis] as isize);
            values[of][with(&at, axis, place as usize)]
        }),
        Operation::Concatenate { ref parts, axis } => {
            let views: Vec<_> = parts.iter().map(|&part| values[part].view()).collect();
            ndarray::concatenate(Axis(axis), &views).expect("the parts fit")
        }
        Operation::Gather { of, axis, places, edge, fill } => ArrayD::from_shape_fn(shape, |at| {
            let from = indirect(at.slice(), axis, &values[places], edge, values[of].shape());
            from.map_or(fill, |from| values[of][&from[..]])
        }),
        Operation::Write { base, ref region, value } => {
            let mut result = values[base].clone();
            result.slice_each_axis_mut(|each| slice_of(region[each.axis.0])).assign(&values[value]);
            result
        }
        Operation::Scatter { base, axis, places, value, edge } => {
            let (mut result, places, target) =
                (values[base].clone(), &values[places], &statement.shape);
            let spread = [&target[..axis], places.shape(), &target[axis + 1..]].concat();
            for (at, &element) in values[value].broadcast(spread).expect("it fits").indexed_iter() {
                if let Some(to) = indirect(at.slice(), axis, places, edge, target) {
                    result[&to[..]] = element;
                }
            }
            result
        }
        _ => unreachable!("`expect` has the rest"),
    }
}

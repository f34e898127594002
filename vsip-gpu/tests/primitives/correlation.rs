use std::iter::Sum;
use std::ops::Mul;

use vsip_core::kernel::Stage;
use vsip_core::layout::Edge::{self, Constant, Mirror, Nearest, Symmetric, Wrap};
use vsip_core::primitive::{Correlation, CorrelationAxis, Primitive};
use vsip_core::{DType, Element};

use crate::rig::{Builder, Data, Rig, complexes, doubles, floats};

crate::cases! {
    taps_of_every_small_shape_share_a_kernel => 1,
    images_of_any_shape => 5,
    every_edge_under_taps_larger_than_the_image => 1,
    other_types => 14,
    a_nan_reaches_only_its_own_sums => 1,
    the_bits_depend_on_neither_the_image_nor_the_stores => 2,
    with_64_bit_indices => 14,
}

fn valid(len: usize, taps: usize) -> CorrelationAxis {
    CorrelationAxis { len, taps, before: 0, outputs: len + 1 - taps, edge: Constant }
}

fn same(len: usize, taps: usize, edge: Edge) -> CorrelationAxis {
    CorrelationAxis { len, taps, before: taps / 2, outputs: len, edge }
}

fn full(len: usize, taps: usize, edge: Edge) -> CorrelationAxis {
    CorrelationAxis { len, taps, before: taps - 1, outputs: len + taps - 1, edge }
}

/// `output` stores the result, of this type, in buffer 2.
fn correlate<X: Element, H: Element>(
    rig: &Rig,
    [rows, columns]: [CorrelationAxis; 2],
    (taps, x): (&[H], &[X]),
    (output, dtype): (Stage, DType),
) -> Data {
    let batch = x.len() / (rows.len * columns.len);
    let correlation =
        Correlation { batch, rows, columns, sample_type: X::DTYPE, tap_type: H::DTYPE, taps: 1 };
    let (input, y) =
        (Builder::reading(X::DTYPE, 0, x.len()), rig.allocate(dtype, output.element_count()));
    let buffers = [&rig.upload(x), &rig.upload(taps), &y];
    rig.run(Primitive::Correlation(correlation), input, output, &buffers, &[]);
    y
}

/// The taps of output `i` that meet a sample, and those samples.
fn terms(dim: CorrelationAxis, i: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..dim.taps).filter_map(move |tap| {
        let position = (i + tap) as isize - dim.before as isize;
        Some((tap, dim.edge.source_of(position, dim.len)?))
    })
}

/// Compares with the direct sum.
fn check<X, H, Y>(
    rig: &Rig,
    (batch, rows, columns): (usize, CorrelationAxis, CorrelationAxis),
    make_taps: impl Fn(usize, u64) -> Vec<H>,
    make_samples: impl Fn(usize, u64) -> Vec<X>,
) where
    X: Element + Mul<H, Output = Y>,
    H: Element,
    Y: Element + Sum,
{
    let taps = make_taps(rows.taps * columns.taps, 1);
    let x = make_samples(batch * rows.len * columns.len, 2);
    let count = batch * rows.outputs * columns.outputs;
    let output = (Builder::writing(2, &[Y::DTYPE], count), Y::DTYPE);
    let y = correlate(rig, [rows, columns], (&taps, &x), output);
    if !rig.computes {
        return;
    }
    let direct_sum = |flat: usize| {
        let (line, j) = (flat / columns.outputs, flat % columns.outputs);
        let image = &x[line / rows.outputs * rows.len * columns.len..];
        let row_sum = |(p, row): (usize, usize)| {
            let (samples, taps) = (&image[row * columns.len..], &taps[p * columns.taps..]);
            terms(columns, j).map(|(q, column)| samples[column] * taps[q]).sum::<Y>()
        };
        terms(rows, line % rows.outputs).map(row_sum).sum::<Y>()
    };
    let expected: Vec<Y> = (0..count).map(direct_sum).collect();
    rig.expect(&y, &expected, (batch, rows, columns));
}

fn taps_of_every_small_shape_share_a_kernel(rig: &Rig) {
    for (p, q) in (1..=20).flat_map(|p| (1..=20).map(move |q| (p, q))) {
        check(rig, (1, valid(25, p), valid(29 + q, q)), floats, floats);
    }
}

fn images_of_any_shape(rig: &Rig) {
    let shapes =
        [[1, 1, 1], [3, 9, 40], [2, 81, 401], [1, 2, 3001], [1, 3001, 2], [900, 3, 5], [7, 13, 30]];
    for [batch, height, width] in shapes {
        for (p, q) in [(1, 1), (3, 3), (1, 34), (17, 2)] {
            check(rig, (batch, same(height, p, Wrap), same(width, q, Constant)), floats, floats);
        }
    }
    check(rig, (2, same(100, 5, Constant), same(400, 3, Wrap)), floats, floats);
    check(rig, (1, valid(18, 17), valid(1100, 33)), floats, floats);
    check(rig, (1, valid(1100, 17), valid(34, 33)), floats, floats);
}

fn every_edge_under_taps_larger_than_the_image(rig: &Rig) {
    let edges = [Constant, Nearest, Wrap, Mirror, Symmetric];
    for (row_edge, column_edge) in edges.into_iter().zip(edges.into_iter().cycle().skip(1)) {
        for (height, width) in [(1, 2), (2, 1), (5, 7)] {
            let (rows, columns) = (full(height, 18, row_edge), full(width, 35, column_edge));
            check(rig, (2, rows, columns), floats, floats);
        }
    }
}

fn other_types(rig: &Rig) {
    let large = (2, same(35, 3, Mirror), same(201, 5, Constant));
    let deep = (3, full(4, 17, Constant), same(9, 19, Symmetric));
    for shape in [large, deep] {
        check(rig, shape, floats, complexes::<f32>);
        check(rig, shape, complexes::<f32>, floats);
        check(rig, shape, complexes::<f32>, complexes::<f32>);
        check(rig, shape, doubles, doubles);
        check(rig, shape, doubles, complexes::<f64>);
        check(rig, shape, complexes::<f64>, doubles);
        check(rig, shape, complexes::<f64>, complexes::<f64>);
    }
}

fn a_nan_reaches_only_its_own_sums(rig: &Rig) {
    let spoiled = |len, seed| {
        let mut x = floats(len, seed);
        x.iter_mut().step_by(397).for_each(|x| *x = f32::NAN);
        x
    };
    for (p, q) in [(1, 1), (2, 6), (5, 3), (3, 4)] {
        check(rig, (2, same(40, p, Constant), same(150, q, Constant)), floats, spoiled);
    }
}

fn the_bits_depend_on_neither_the_image_nor_the_stores(rig: &Rig) {
    let x: Vec<f32> = (0..60 * 200).map(|i| (i as f32).sin()).collect();
    let (taps, columns) = (&x[..19 * 37], valid(200, 37));
    let all = (Builder::writing(2, &[DType::F32], 42 * columns.outputs), DType::F32);
    let all = rig.download::<f32>(&correlate(rig, [valid(60, 19), columns], (taps, &x), all));
    let mut expected = all[39 * columns.outputs..].to_vec();
    expected.chunks_mut(columns.outputs).for_each(|row| row.rotate_right(50));
    let rolled = (Builder::rolling(2, DType::F32, [3, columns.outputs], 50), DType::F32);
    let last_rows = correlate(rig, [valid(21, 19), columns], (taps, &x[39 * 200..]), rolled);
    rig.expect(&last_rows, &expected, "the last rows");
}

fn with_64_bit_indices(rig: &Rig) {
    other_types(&rig.widened());
}

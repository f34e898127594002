use vsip_core::Complex;
use vsip_core::layout::Edge;
use vsip_core::primitive::{Correlation, CorrelationAxis, Primitive};

use super::fir::{assert_near, draw, numbers, parts, type_pairs};
use super::*;
use crate::math::Float;

const EDGES: [Edge; 5] = [Edge::Constant, Edge::Nearest, Edge::Wrap, Edge::Mirror, Edge::Symmetric];

/// One of the ways to move `taps` along `len` samples, by turns.
fn dim(len: usize, taps: usize, turn: usize) -> CorrelationAxis {
    let (before, outputs) = match turn % 3 {
        0 if taps <= len => (0, len - taps + 1),
        1 => (taps - 1, len + taps - 1),
        _ => (taps / 2, len),
    };
    CorrelationAxis { len, taps, before, outputs, edge: EDGES[turn % 5] }
}

fn check<T: Float>([sample_type, tap_type]: [DType; 2], sizes: [usize; 5], turn: usize) {
    let [batch, height, width, tap_rows, tap_columns] = sizes;
    let (rows, columns) = (dim(height, tap_rows, turn / 2), dim(width, tap_columns, turn));
    let correlation = Correlation { batch, rows, columns, sample_type, tap_type, taps: 1 };
    let (len, terms) = (batch * height * width, tap_rows * tap_columns);
    let (mut samples, taps) = (draw::<T>(len, sample_type, 1), draw::<T>(terms, tap_type, 2));
    if let Some(sample) = samples.get_mut(777) {
        // It must reach only the outputs whose sums it is in.
        *sample = T::of(f64::INFINITY);
    }
    let (x, weights) = (numbers(&samples, sample_type), numbers(&taps, tap_type));
    let source = |axis: CorrelationAxis, position: usize| {
        axis.edge.source_of(position as isize - axis.before as isize, axis.len)
    };
    let sum = |output: usize| {
        let (line, j) = (output / columns.outputs, output % columns.outputs);
        let term = |tap: usize| {
            let row = source(rows, line % rows.outputs + tap / tap_columns)?;
            let column = source(columns, j + tap % tap_columns)?;
            Some(weights[tap] * x[(line / rows.outputs * height + row) * width + column])
        };
        (0..terms).filter_map(term).sum()
    };
    let expected: Vec<_> = (0..batch * rows.outputs * columns.outputs).map(sum).collect();
    let output = correlation.output_type();
    let kernel = Kernel::new(
        vec![Step::new(
            Builder::reading(sample_type, 0, len, 1),
            Primitive::Correlation(correlation),
        )],
        Builder::writing(&[output], 2, expected.len()),
        vec![sample_type, tap_type, output],
        Vec::new(),
    );
    for machine in machines() {
        let mut outputs = vec![T::NAN; expected.len() * parts(output)];
        // SAFETY: the buffers have the lengths that the primitive describes.
        unsafe {
            machine.launch(&kernel, &[read(&samples), read(&taps), written(&mut outputs)], &[])
        };
        assert_near(&outputs, &expected, terms, (correlation, machine));
    }
}

#[test]
fn every_small_shape_of_taps_matches_direct_sums() {
    for shape in 0..400 {
        check::<f32>(
            [DType::F32; 2],
            [1, 21, 35, 1 + shape / 20, 1 + shape % 20],
            shape + shape / 20,
        );
    }
}

#[test]
fn correlations_of_every_type_and_edge_match_direct_sums() {
    let sizes = [
        [1, 1, 1, 1, 1],
        [2, 23, 2300, 3, 5],
        [1, 300, 130, 6, 4],
        [2, 150, 5, 4, 3],
        [1, 9, 2050, 2, 1],
        [37, 5, 7, 3, 2],
        [17, 3, 2, 9, 8],
        [2, 3, 4, 11, 40],
        [1, 2, 70, 150, 1],
    ];
    for (number, sizes) in sizes.into_iter().enumerate() {
        for pair in 0..8 {
            let turn = 8 * number + pair;
            check::<f32>(type_pairs(DType::F32)[pair % 4], sizes, turn);
            check::<f64>(type_pairs(DType::F64)[pair % 4], sizes, turn + 7);
        }
    }
}

/// Checks some outputs against the direct sum's bound, which is relative to each one's own terms.
fn check_transforms<T: Float>(sample_type: DType, turn: usize, scale: fn(usize, usize) -> f64) {
    let (rows, columns) = (dim(150, 45, 2 + 3 * turn), dim(240, 50, 1 + turn));
    let tap_type = sample_type.real();
    let correlation = Correlation { batch: 2, rows, columns, sample_type, tap_type, taps: 1 };
    let (len, terms) = (2 * rows.len * columns.len, rows.taps * columns.taps);
    let scaled = |(k, x): (usize, f64)| {
        let k = k / parts(sample_type);
        T::of(x * scale(k / columns.len, k % columns.len))
    };
    let samples: Vec<T> =
        noise(len * parts(sample_type), 1).into_iter().enumerate().map(scaled).collect();
    let (taps, count) = (draw::<T>(terms, tap_type, 2), 2 * rows.outputs * columns.outputs);
    let kernel = Kernel::new(
        vec![Step::new(Builder::reading(sample_type, 0, len, 1), correlation)],
        Builder::writing(&[sample_type], 2, count),
        vec![sample_type, tap_type, sample_type],
        Vec::new(),
    );
    let (machine, x) = (machines().nth(1).unwrap(), numbers(&samples, sample_type));
    assert!(Cpu { level: machine.level }.source(&kernel).contains("by transforms"));
    let run = |machine: Machine| {
        let mut outputs = vec![T::NAN; count * parts(sample_type)];
        // SAFETY: the buffers have the lengths that the primitive describes.
        unsafe {
            machine.launch(&kernel, &[read(&samples), read(&taps), written(&mut outputs)], &[])
        };
        numbers(&outputs, sample_type)
    };
    let (outputs, shared) = (run(machine), run(Machine { threads: 3, ..machine }));
    assert!(outputs.iter().zip(&shared).all(|(x, y)| x == y || (x.is_nan() && y.is_nan())));
    let source = |axis: CorrelationAxis, position: usize| {
        axis.edge.source_of(position as isize - axis.before as isize, axis.len)
    };
    for output in (0..count).step_by(97).chain([count - 1]) {
        let (line, j) = (output / columns.outputs, output % columns.outputs);
        let term = |tap: usize| {
            let row = source(rows, line % rows.outputs + tap / columns.taps)?;
            let column = source(columns, j + tap % columns.taps)?;
            Some(
                taps[tap].widen()
                    * x[(line / rows.outputs * rows.len + row) * columns.len + column],
            )
        };
        let sum: Complex<f64> = (0..terms).filter_map(term).sum();
        let size: f64 = (0..terms).filter_map(term).map(|term| term.norm()).sum();
        let bound = 2.0 * terms as f64 / T::ROUNDER.widen() * size;
        let agrees = if sum.is_finite() {
            (outputs[output] - sum).norm() <= bound
        } else {
            !outputs[output].is_finite()
        };
        assert!(agrees, "{output} {correlation:?}");
    }
}

#[test]
fn transforms_keep_the_accuracy_of_direct_sums() {
    let scales: [fn(usize, usize) -> f64; 4] = [
        |_, _| 1.0,
        |row, column| if (row, column) == (20, 30) { 1e18 } else { 1.0 },
        |row, column| if (row, column) == (200, 100) { f64::NAN } else { 1e-20 },
        |row, column| if row > 150 || column < 120 { 0.0 } else { 1.0 },
    ];
    for (turn, scale) in scales.into_iter().enumerate() {
        check_transforms::<f32>([DType::F32, DType::C32][turn % 2], turn, scale);
        check_transforms::<f64>([DType::C64, DType::F64][turn % 2], turn + 1, scale);
    }
}

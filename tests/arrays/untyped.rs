//! The operations on untyped nodes, as a front end with no compiler to check its arguments would call them.

use vsip::prelude::*;
use vsip::{DType, ErrorKind, Interpolation, Ix1, Ix2, Result, bridge};
use vsip_core::graph::Node;
use vsip_core::layout::Edge;
use vsip_core::op::Op;
use vsip_core::operations::linalg::{self, Extent, Form, Triangle};
use vsip_core::operations::signal::{self, Band, Distribution, WindowFunction};
use vsip_core::operations::types::Class;
use vsip_core::operations::{
    Argument, Border, Method, Reduction, arithmetic, convolution, features, histogram, interpolate,
    rearrange, searching, shapes, transforms, uneven,
};
use vsip_core::primitive::Transform;
use vsip_core::{Context, Literal};

use crate::Outcome;

const SHAPES: [&[usize]; 7] = [&[], &[0], &[1], &[2], &[1, 1], &[0, 2], &[2, 1, 3]];
const BINS: histogram::Bins = histogram::Bins { count: 2, low: 0.0, high: 1.0 };

fn context() -> Context {
    bridge::node(&Scalar::new(0)).context().clone()
}

fn ones(dtype: DType, shape: &[usize]) -> Node {
    Node::constant(&context(), Literal::from_f64(1.0, dtype), shape).expect("the shape is small")
}

fn border(mode: Mode, dtype: DType) -> Border {
    Border { mode, edge: Edge::Constant, fill: Literal::zero(dtype) }
}

/// Whether `outcome` is a success. A failure must be about the arguments.
fn is_accepted(outcome: Outcome) -> bool {
    use ErrorKind::{Index, InvalidArgument, Shape, Singular};
    outcome
        .inspect_err(|error| {
            assert!(matches!(error.kind(), InvalidArgument | Shape | Index | Singular), "{error:?}")
        })
        .is_ok()
}

/// Gives each operation every type and several ranks. It must take exactly the types of its class.
macro_rules! of_one_operand {
    (|$x:ident| $($class:ident: $operation:expr;)+) => {$(
        for dtype in DType::ALL {
            let accepts = |shape: &[usize]| {
                let $x = &ones(dtype, shape);
                is_accepted($operation.map(drop))
            };
            let is_taken = SHAPES.map(accepts).contains(&true);
            assert_eq!(is_taken, Class::$class.contains(dtype), "{} of {dtype}", stringify!($operation));
        }
    )+};
}

#[test]
fn a_wrong_type_or_rank_is_an_error() {
    of_one_operand! { |x|
        Sample: transforms::along(x, Transform::Inverse, 0, None);
        ComplexPart: transforms::along(x, Transform::RealForward, 0, Some(4));
        Sample: transforms::over_last_axes(x, Transform::Forward, 2);
        Real: histogram::histogram(x, BINS, Some(1));
        Integer: histogram::bincount(x, 3, None);
        Real: searching::argsort_descending(x, 0);
        Real: searching::median(x);
        Integer: searching::check_indices(&[2], 0, x);
        Number: arithmetic::powi(x, 3);
        ComplexPart: rearrange::as_complex(x);
        Real: features::max_pool(x);
        ComplexPart: signal::hilbert(x);
        ComplexPart: signal::Stft::new(x, 1);
        Number: linalg::traces(x);
        Sample: linalg::Lu::new(x);
        Sample: linalg::determinants(x);
        Sample: linalg::Cholesky::new(x);
        Sample: linalg::Qr::new(x);
        Sample: linalg::Triangular::new(x, Triangle::Upper);
        Sample: linalg::svd(x, Extent::Full);
        Sample: linalg::singular_values(x);
        Sample: linalg::eigh(x);
    }
}

#[test]
fn a_wrong_type_to_make_is_an_error() -> Outcome {
    let (device, band, window) = (&context(), Band::LowPass(0.25), WindowFunction::Hamming);
    let (mut oscillator, mut random) = (signal::Oscillator::new(1.0, 8.0)?, signal::Random::new(1));
    let mut portable = signal::PortableRandom::stream(1, 1, 1)?;
    for dtype in DType::ALL {
        let cases = [
            (Class::Float, window.periodic(device, device, dtype, 4)),
            (Class::Float, signal::firwin(device, device, dtype, 5, band, window, 1.0)),
            (Class::Float, signal::butterworth(device, dtype, 2, band, 1.0)),
            (Class::Float, signal::fftfreq(device, dtype, 4, 1.0)),
            (Class::ComplexPart, oscillator.next_block(device, dtype, 4)),
            (Class::ComplexPart, random.uniform(device, dtype, &[4])),
            (Class::Sample, random.normal(device, dtype, &[4])),
            (Class::Sample, portable.array(device, Distribution::Normal, dtype, &[2000])),
        ];
        for (number, (class, outcome)) in cases.into_iter().enumerate() {
            assert_eq!(
                is_accepted(outcome.map(drop)),
                class.contains(dtype),
                "case {number} of {dtype}"
            );
        }
    }
    Ok(())
}

/// Gives each operation every pair of types and ranks. It must take exactly the pairs of types that `rule` does.
macro_rules! of_two_operands {
    (|$x:ident, $y:ident| $($rule:expr => $operation:expr;)+) => {$(
        for (left, right) in DType::ALL.into_iter().flat_map(|left| DType::ALL.map(|right| (left, right))) {
            let mut is_taken = false;
            for (first, second) in SHAPES.into_iter().flat_map(|first| SHAPES.map(|second| (first, second))) {
                let ($x, $y) = (&ones(left, first), &ones(right, second));
                is_taken |= is_accepted($operation.map(drop));
            }
            assert_eq!(is_taken, $rule(left, right), "{} of {left} and {right}", stringify!($operation));
        }
    )+};
}

#[test]
fn operands_that_do_not_fit_each_other_are_an_error() {
    use Class::{ComplexPart, Field, Float, Number, Real, Sample};
    let same = |class: Class| move |x, y| x == y && class.contains(x);
    let mixed = |class: Class| move |x: DType, y: DType| x.real() == y.real() && class.contains(x);
    let each = |first: Class, second: Class| move |x, y| first.contains(x) && second.contains(y);
    let windowed = |x, y: DType| x == y.real() && ComplexPart.contains(x);
    let spectra = |x, y: DType| windowed(x, y) && y.is_complex();
    of_two_operands! { |x, y|
        mixed(Number) => arithmetic::dot(x, y);
        same(Real) => arithmetic::sad(x, y, Some(0));
        |x, y| x == y && x == DType::Bool => arithmetic::update(Op::Eq, x, Argument::Node(y.clone()));
        mixed(Sample) => convolution::correlate(x, y, border(Mode::Same, x.dtype()), Method::Direct);
        mixed(Sample) => convolution::correlate_2d(x, y, [border(Mode::Full, x.dtype()); 2]);
        each(Real, Real) => histogram::histogram_2d([x, y], [BINS; 2], Some(0));
        each(Sample, Float) => interpolate::linear(x, y);
        each(Sample, Float) => interpolate::bilinear(x, y, y);
        each(Sample, Float) => uneven::interpolate(x, y, y, Interpolation::NaturalSpline);
        same(Real) => searching::search_sorted(x, y);
        |x, y| x == y => rearrange::stack(0, &[x.clone(), y.clone()]);
        |x, y| x == y => signal::Delay::new(1, Literal::zero(x.dtype())).apply(y);
        mixed(Sample) => signal::channelize(x, y, 2);
        windowed => signal::Stft::new(x, 1).and_then(|stft| stft.welch(y, 1.0));
        spectra => signal::Stft::new(x, 1).and_then(|stft| stft.inverse_real(y));
        mixed(Field) => linalg::matmul(x, y);
        mixed(Number) => linalg::outer(x, y);
        mixed(Number) => linalg::kron(x, y);
        same(Sample) => linalg::least_squares(x, y);
        same(Sample) => linalg::solve_covariance(x, y);
        same(Sample) => linalg::Qr::new(x).and_then(|qr| qr.apply_q(Form::Adjoint, y));
    }
}

/// A function of shapes must give what the operation itself does: the same shape, or the same error.
#[track_caller]
fn assert_predicts(shape: Result<impl AsRef<[usize]>>, node: Result<Node>) {
    assert_eq!(shape.map(|shape| shape.as_ref().to_vec()), node.map(|node| node.shape().to_vec()));
}

#[test]
fn functions_of_shapes_agree_with_the_operations() {
    let zero = Literal::new(0_f32);
    for shape in SHAPES.into_iter().chain([&[4, 5][..], &[1 << 32]]) {
        let x = ones(DType::F32, shape);
        for axis in 0..3 {
            for transform in [Transform::Forward, Transform::RealForward, Transform::RealInverse] {
                for len in [None, Some(0), Some(7)] {
                    assert_predicts(
                        shapes::transformed(shape, transform, axis, len),
                        transforms::along(&x, transform, axis, len),
                    );
                }
            }
            for edge in [Edge::Constant, Edge::Mirror] {
                for widths in [(0, 0), (2, 1), (1, usize::MAX)] {
                    assert_predicts(
                        shapes::padded(shape, axis, widths, edge),
                        x.pad(axis, widths, edge, zero),
                    );
                }
            }
            for reduction in
                [Reduction::Sum, Reduction::Variance(1), Reduction::Min, Reduction::ArgMax]
            {
                for axis in [None, Some(axis)] {
                    assert_predicts(
                        shapes::reduced(shape, reduction, axis),
                        x.reduce(reduction, axis),
                    );
                }
            }
            assert_predicts(shapes::sorted(shape, axis), x.sorted(axis));
            assert_predicts(shapes::median(shape, axis), x.median(axis));
        }
        for other in SHAPES.into_iter().chain([&[5][..], &[5, 2], &[3, 4], &[4, 3, 2]]) {
            assert_predicts(
                linalg::matmul_shape(shape, other),
                linalg::matmul(&x, &ones(DType::F32, other)),
            );
        }
        for mode in [Mode::Full, Mode::Same, Mode::Valid] {
            for taps in 0..4 {
                let predicted = shapes::convolved(shape, &[taps], [mode])
                    .map(|[outputs]| [&shape[..shape.len() - 1], &[outputs.len]].concat());
                assert_predicts(
                    predicted,
                    x.convolve(
                        &ones(DType::F32, &[taps]),
                        border(mode, DType::F32),
                        Method::Direct,
                    ),
                );
            }
        }
    }
}

#[test]
fn a_filter_knows_how_many_outputs_a_block_will_give() -> Outcome {
    let mut fir = Fir::decimating(&Vector::<f32>::ones(4), 3)?;
    // Samples 0, 3, 6 and so on each give an output.
    for (len, outputs) in [(1, 1), (2, 0), (0, 0), (7, 3), (3, 1), (1, 0)] {
        assert_eq!(bridge::stream(&mut fir).output_len(len), outputs);
        assert_eq!(fir.apply(&Vector::<f32>::ones(len)).len(), outputs);
    }
    fir.reset();
    assert_eq!(bridge::stream(&mut fir).output_len(1), 1);
    Ok(())
}

#[test]
fn a_node_becomes_only_an_array_of_its_own_type_and_rank() -> Outcome {
    let node = || ones(DType::F32, &[2]);
    assert_eq!(bridge::array::<f32, Ix1>(node())?.to_vec()?, [1.0, 1.0]);
    assert_eq!(bridge::array::<i32, Ix1>(node()).unwrap_err().kind(), ErrorKind::InvalidArgument);
    assert_eq!(bridge::array::<f32, Ix2>(node()).unwrap_err().kind(), ErrorKind::Shape);
    Ok(())
}

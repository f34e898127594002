//! Each kind of operation, by each of its operands.

use vsip::prelude::*;
use vsip::signal::{Band, Iir, Method, Resampler, Stft, Window, butterworth};
use vsip::{Interpolation, InterpolationKernel, IxDyn, bridge};
use vsip_core::DType;
use vsip_core::graph::Node;
use vsip_core::op::{Op, Role};

use crate::{check, check_at, pairs, parts, random};

#[test]
fn every_row_of_the_table() {
    let mut rows = 0;
    for (&op, on) in Op::ALL.iter().flat_map(|op| [(op, DType::F64), (op, DType::C64)]) {
        if op.arm(on).is_none() || op.row().result == Role::Bool {
            continue;
        }
        let is_constant = op.row().is_stepped
            || (op, on) == (Op::Im, DType::F64)
            || (op, on) == (Op::Arg, DType::F64);
        let domain = |x: Vector<f64>| match op {
            Op::Acosh => x + 2.5,
            Op::Sqrt | Op::Rsqrt | Op::Ln | Op::Log2 | Op::Log10 | Op::Pow if on == DType::F64 => {
                x + 1.5
            }
            Op::Sinc => x.powi(3) * 2.0,
            _ => x * 0.9,
        };
        let function = |x: &Vector<f64>| {
            let operand = |(k, (_, role)): (usize, &(&str, Role))| {
                let own = domain(x.slice(s![40 * k..40 * (k + 1)]));
                match role.of(on) {
                    DType::Bool => bridge::node(&own.slice(s![..20]).gt(0.0)).clone(),
                    DType::C64 => bridge::node(&pairs(&own)).clone(),
                    _ => bridge::node(&own.slice(s![..20])).clone(),
                }
            };
            let result = Node::apply(op, op.row().operands.iter().enumerate().map(operand))?;
            Ok(parts(&bridge::array::<_, IxDyn>(result.cast(DType::C64))?))
        };
        println!("{op:?} of {on}");
        if is_constant {
            let gradient = vsip::grad(&random(120, 1), |x| Ok(function(x)?.sum())).unwrap();
            assert_eq!(gradient.to_vec().unwrap(), [0.0; 120]);
        } else {
            check(120, function);
        }
        rows += 1;
    }
    assert!(rows > 80);
}

#[test]
fn the_gradient_by_a_complex_array_points_uphill() {
    let z = Vector::from([Complex::new(3.0_f32, -4.0)]);
    let gradient = vsip::grad(&z, |z| Ok(z.norm_sqr().sum())).unwrap();
    assert_eq!(gradient.to_vec().unwrap(), [Complex::new(6.0, -8.0)]);
}

#[test]
fn an_arm_that_is_not_selected_may_be_at_a_pole() {
    let x = Vector::from([0.0_f32, 4.0, -1.0]);
    let gradient = vsip::grad(&x, |x| Ok(x.gt(0.0).select(x.sqrt(), 0.0).sum())).unwrap();
    assert_eq!(gradient.to_vec().unwrap(), [0.0, 0.25, 0.0]);
}

#[test]
fn views_and_pads() {
    check(60, |x| Ok(x.reshape((3, 4, 5)).slice(s![..;-1, 1..;2, ..;-2]).t()));
    check(16, |x| Ok(x.reshape((4, 4)).diagonal().broadcast((3, 4)) * x.sum()));
    for (len, hop) in [(4, 1), (7, 3), (3, 5), (30, 1), (6, 2)] {
        check(64, |x| Ok(x.reshape((2, 32)).frames(len, hop)));
    }
    for pad in [Pad::Constant(1.0), Pad::Edge, Pad::Wrap, Pad::Mirror, Pad::Symmetric] {
        for (len, widths) in [(1, (2, 3)), (2, (0, 1)), (5, (2, 1)), (3, (11, 8))] {
            check(6 * len, |x| Ok(x.reshape((2, len, 3)).pad(Axis(1), widths, pad)));
        }
    }
    check(40, |x| {
        let squares: Vec<_> = (0..10).map(|k| x.slice(s![3 * k..3 * k + 9]).square()).collect();
        Ok(concatenate(Axis(0), &squares.iter().collect::<Vec<_>>()).roll(Axis(0), 7))
    });
}

#[test]
fn gathers_and_scatters() {
    for (len, count) in [(5, 1), (5, 700), (300, 65), (1, 9)] {
        let indices = (random(count, 7).abs() * len as f64).cast::<i32>();
        check(6 * len, |x| Ok(x.reshape((2, len, 3)).gather(Axis(1), &indices)));
        check(len + count, |x| {
            let mut target = x.slice(s![..len]).sin();
            target.scatter_with(Axis(0), &(&indices * 2), x.slice(s![len..]), Pad::Constant(0.0));
            Ok(target)
        });
    }
}

#[test]
fn a_gather_adds_only_its_own_terms() {
    let (indices, x) = (Vector::from([2, 0, 1, 0, 3, 1]), Vector::<f32>::zeros(5));
    let terms = Vector::from([1e-30, 1e30, f32::NAN, 1e30, 1.0, 0.0]);
    let (_, sums) = vsip::vjp(&x, &terms, |x| Ok(x.gather(Axis(0), &indices))).unwrap();
    let sums = sums.to_vec().unwrap();
    assert!(sums[1].is_nan() && [sums[0], sums[2], sums[3], sums[4]] == [2e30, 1e-30, 1.0, 0.0]);
}

#[test]
fn reductions() {
    for len in [3, 12] {
        let of = |x: &Vector<f64>| x.reshape((2, len, 3));
        check(6 * len, |x| {
            Ok(of(x).mean_axis(Axis(1)) + of(x).max_axis(Axis(1)) * of(x).min_axis(Axis(1)))
        });
        check(6 * len, |x| Ok(of(x).variance_axis(Axis(1), 1) + of(x).product_axis(Axis(1))));
        check(6 * len, |x| Ok(of(x).median_axis(Axis(1))));
        check(6 * len, |x| Ok(of(x).cumsum() * of(x).sorted()));
    }
    check(10, |x| Ok(parts(&pairs(x).product())));
    check_at(&Vector::from([2.0, 0.0, 3.0]), [1e-6, 1e-7], |x| Ok(x.product()));
    for hop in [1, 2] {
        let windows = |x: &Vector<f64>| x.frames(9, hop);
        check(50, |x| Ok(windows(x).sum_axis(Axis(1)) * windows(x).max_axis(Axis(1))));
        check(50, |x| Ok(windows(x).variance_axis(Axis(1), 0) + windows(x).median_axis(Axis(1))));
    }
}

#[test]
fn transforms() {
    for len in [1, 2, 7, 12] {
        check(4 * len, |x| Ok(parts(&pairs(x).reshape((2, len)).fft().square().ifft())));
        check(2 * len, |x| Ok(x.reshape((2, len)).rfft().square().irfft(len)));
    }
    let stft = Stft::new(&Window::Hann.periodic::<f64>(16).unwrap(), 4).unwrap();
    check(80, |x| stft.inverse_real(&stft.forward_real(x)?.square()));
}

#[test]
fn fir_filters_in_blocks() {
    for (taps, decimation, method) in [
        (1, 1, Method::Direct),
        (5, 1, Method::Direct),
        (9, 4, Method::Direct),
        (140, 2, Method::Guarded),
    ] {
        let blocks = |len: usize| [0..len / 2 - 2, len / 2 - 2..len / 2, len / 2..len];
        check(taps + 92, |x| {
            let mut fir = Fir::with_method(&x.slice(s![..taps]), decimation, method)?;
            let signal = x.slice(s![taps..]).reshape((2, 46));
            let [a, b, c] = blocks(46).map(|block| fir.apply(&signal.slice(s![.., block])));
            Ok(concatenate(Axis(1), &[&a, &b, &c]))
        });
        check(2 * taps + 60, |x| {
            let mut fir = Fir::with_method(&pairs(x).slice(s![..taps]), decimation, method)?;
            Ok(parts(&fir.apply(&pairs(x).slice(s![taps..]))))
        });
    }
}

#[test]
fn resamplers() {
    for (up, down) in [(3, 2), (2, 5), (4, 1), (4, 6)] {
        check(82, |x| {
            let z = pairs(x);
            let mut resampler = Resampler::new(&z.slice(s![..11]), up, down)?;
            let [a, b] = [11..24, 24..41].map(|block| parts(&resampler.apply(&z.slice(s![block]))));
            Ok(concatenate(Axis(0), &[&a, &b]))
        });
    }
}

#[test]
fn convolutions() {
    for mode in [Mode::Full, Mode::Same, Mode::Valid] {
        check(30, |x| Ok(x.slice(s![4..]).convolve(&x.slice(s![..4]), mode)));
        check(30, |x| {
            Ok(parts(&x.slice(s![8..]).correlate(&pairs(x).slice(s![..4]), (mode, Pad::Mirror))))
        });
        check(132, |x| {
            let (taps, images) = (
                pairs(x).slice(s![..6]).reshape((2, 3)),
                pairs(x).slice(s![6..]).reshape((2, 5, 6)),
            );
            Ok(parts(&images.convolve_2d(&taps, (mode, Pad::Edge), mode)))
        });
    }
}

#[test]
fn recursive_filters() {
    let sections = butterworth::<f64>(4, Band::LowPass(0.2), 1.0).unwrap();
    check(60, |x| Ok(Iir::new(&sections)?.apply(&x.reshape((2, 30)))));
    check(60, |x| Iir::new(&sections)?.filtfilt(x, Axis(0)));
    check(72, |x| {
        let mut iir = Iir::new(&(&sections + x.slice(s![..12]).reshape((2, 6)) * 0.05))?;
        let signal = pairs(&x.slice(s![12..])).reshape((2, 15));
        let [a, b, c] =
            [0..7, 7..8, 8..15].map(|block| parts(&iir.apply(&signal.slice(s![.., block]))));
        Ok(concatenate(Axis(0), &[&a, &b, &c, &parts(&iir.state()?)]))
    });
}

#[test]
fn interpolation_by_samples_and_positions() {
    let split = |x: &Vector<f64>| (x.slice(s![..20]), x.slice(s![20..]) * 11.0 + 9.0);
    check(32, |x| Ok(split(x).0.interpolate(&split(x).1)));
    for kernel in [InterpolationKernel::Cubic, InterpolationKernel::Sinc(8)] {
        check(32, |x| Ok(split(x).0.interpolate_along_axis(Axis(0), &split(x).1, kernel)));
    }
    let knots = Vector::ramp(0.0, 0.2, 20).exp();
    check(32, |x| {
        Ok(split(x).0.interpolate_uneven(&knots, &split(x).1, Interpolation::NaturalSpline))
    });
    let positions =
        |x: &Vector<f64>| (x.slice(s![20..26]) * 2.0 + 1.5, x.slice(s![26..]) * 2.0 + 2.0);
    check(32, |x| Ok(split(x).0.reshape((4, 5)).interpolate_2d(&positions(x).0, &positions(x).1)));
    // Its samples are `f32`, so the step is longer.
    check_at(&random(32, 1), [1e-3, 1e-3], |x| {
        let image = split(x).0.reshape((4, 5)).cast::<f32>();
        Ok(image.bicubic(&positions(x).0, &positions(x).1).cast())
    });
}

#[test]
fn a_position_on_a_sample_has_a_slope() {
    let (samples, at) = (Vector::from([0.0_f32, 1.0, 4.0, 9.0, 16.0]), Vector::from([2.0_f32]));
    let linear = vsip::grad(&at, |at| Ok(samples.interpolate(at).sum())).unwrap();
    let cubic = |at: &Vector<f32>| {
        Ok(samples.interpolate_along_axis(Axis(0), at, InterpolationKernel::Cubic).sum())
    };
    assert_eq!(
        (linear.get(0).unwrap(), vsip::grad(&at, cubic).unwrap().get(0).unwrap()),
        (5.0, 4.0)
    );
}

#[cfg(feature = "linalg")]
#[test]
fn products_and_solves() {
    use vsip::linalg::Triangle;

    let split = |x: &Vector<f64>| {
        (pairs(x).slice(s![..32]).reshape((2, 4, 4)), pairs(x).slice(s![32..]).reshape((4, 3)))
    };
    check(88, |x| Ok(parts(&split(x).0.conj().slice(s![..;-1, 1.., ..]).matmul(&split(x).1))));
    check(20, |x| Ok(x.slice(s![4..]).reshape((4, 4)).t().matmul(&x.slice(s![..4]))));
    check(88, |x| Ok(parts(&split(x).0.solve(split(x).1)?)));
    check(88, |x| Ok(parts(&split(x).0.determinant()?)));
    check(16, |x| x.reshape((4, 4)).inverse());
    for triangle in [Triangle::Lower, Triangle::Upper] {
        check(88, |x| Ok(parts(&split(x).0.triangular(triangle)?.solve(split(x).1))));
    }
    let loaded = |x: &Vector<f64>| split(x).0 + Matrix::<f64>::eye(4) * 6.0;
    check(88, |x| Ok(parts(&loaded(x).cholesky()?.l())));
    check(88, |x| Ok(parts(&loaded(x).cholesky()?.solve(split(x).1))));
    check(6, |x| {
        let regular = x.slice(s![..4]).reshape((2, 2)) + Matrix::<f64>::eye(2) * 3.0;
        let matrices = stack(Axis(0), &[regular, x.slice(s![..2]).broadcast((2, 2)).to_owned()]);
        let found = matrices.solve_each(x.slice(s![4..]).reshape((2, 1)))?;
        Ok(found.is_solved.reshape((2, 1, 1)).select(&found.values, 0.0))
    });
    // Rows of such different sizes are scaled, and factored again.
    let sizes = Matrix::from([[1e-20], [1.0], [1e20], [1.0]]);
    check(20, |x| {
        (x.slice(s![4..]).reshape((4, 4)) * &sizes).solve(x.slice(s![..4]) * sizes.column(0))
    });
}

#[test]
fn functions_that_are_made_of_these() {
    use vsip::signal::{self, DctType, FirBank, Norm, Rank, SavgolFilter, Trend};

    check(30, |x| Ok(signal::hilbert(x)?.arg().unwrap_phase()));
    check(30, |x| signal::dct(x, &[Axis(0)], DctType::II, Norm::Ortho));
    check(30, |x| signal::resample(&signal::resample_poly(x, Axis(0), 3, 2)?, Axis(0), 20));
    check(30, |x| {
        SavgolFilter::new(7, 2)?.apply(&signal::detrend(x, Axis(0), Trend::Linear)?, Axis(0))
    });
    check(30, |x| Ok(FirBank::new(&x.slice(s![..8]).reshape((2, 4)))?.apply(&x.reshape((2, 15)))));
    check(30, |x| Ok(parts(&signal::channelize(&x.slice(s![8..]), &x.slice(s![..8]), 4)?)));
    check(30, |x| signal::rank_filter(&x.reshape((5, 6)), (3, 3), Rank::Median, Pad::Edge));
    check(30, |x| Ok(x.top_k(4).0 * x.quantile(0.3)));
}

#[test]
fn a_long_chain_whose_kernels_merge() {
    let stft = Stft::new(&Window::Hann.periodic::<f64>(64).unwrap(), 16).unwrap();
    check(20_000, |x| {
        let filtered =
            Fir::decimating(&x.slice(s![..9]), 2)?.apply(&Fir::new(&x.slice(s![9..14]))?.apply(x));
        stft.inverse_real(&(stft.forward_real(&filtered)? * x.slice(s![14..47])))
    });
}

#[test]
fn halves_are_rounded_once() {
    let x = Vector::from([0.5_f32, -2.0, 1.25]).cast::<f16>();
    let gradient = vsip::grad(&x, |x| Ok((x.atan() + x.arg() + x.im()).sum())).unwrap();
    let expected = [0.5_f32, -2.0, 1.25].map(|x| f16::from_f32(1.0 / (1.0 + x * x)));
    assert_eq!(gradient.to_vec().unwrap(), expected);
    let least = vsip::grad(&x, |x| Ok(x.sorted().detach().slice(s![0]) + x.sorted().slice(s![2])));
    assert_eq!(least.unwrap().cast::<f32>().to_vec().unwrap(), [0.0, 0.0, 1.0]);
}

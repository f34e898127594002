//! Views of a transform's result, which its own kernel stores.

use rayon::prelude::*;
use vsip::prelude::*;

use crate::{Outcome, alone, noise};

type Spectra = Tensor<Complex<f32>>;

fn samples(shape: (usize, usize, usize)) -> Spectra {
    Vector::from(noise(2 * shape.0 * shape.1 * shape.2, 1))
        .as_complex()
        .reshape(shape)
        .evaluated()
        .unwrap()
}

fn join(axis: usize, parts: [Spectra; 2]) -> Spectra {
    vsip::concatenate(Axis(axis), &parts)
}

#[test]
fn each_is_one_kernel_with_the_bits_of_two() -> Outcome {
    let views: [fn(Spectra) -> Spectra; 15] = [
        |y| y.fftshift(Axis(2)),
        |y| y.ifftshift(Axis(1)).fftshift(Axis(2)) * 2.0,
        |y| y.slice(s![.., .., 3..-2]),
        |y| y.slice(s![1.., ..;-2, 1..;3]),
        |y| y.permute((2, 0, 1)),
        |y| y.slice(s![.., 1.., ..7]).flatten().slice(s![5..47]).reshape((2, 3, 7)).t(),
        |y| y.pad(Axis(2), (2, 5), Pad::Constant(Complex::I)),
        |y| y.conj().pad(Axis(1), (3, 1), Pad::Mirror),
        |y| y.pad(Axis(2), (4, 4), Pad::Symmetric).slice(s![.., .., 2..]),
        |y| y.pad(Axis(0), (1, 1), Pad::Edge),
        |y| y.slice(s![..1, .., ..]).broadcast((3, y.dim().1, y.dim().2)),
        |y| y.slice(s![.., .., 2..10]) * samples((1, 1, 8)) + samples((y.dim().0, y.dim().1, 8)),
        |y| join(2, [y.slice(s![.., .., -7..]), y.slice(s![.., .., 1..8])]),
        |y| join(1, [y.clone(), y.slice(s![.., 1..-1;-1, ..]).conj()]).slice(s![.., 2.., ..]),
        |y| {
            let ends = join(2, [y.slice(s![..1, .., ..3]), y.slice(s![2.., .., 9..11])]);
            join(0, [ends * 3.0, y.slice(s![.., .., 4..9])])
        },
    ];
    views.par_iter().enumerate().try_for_each(|(case, view)| {
        // The last length is a convolution on a GPU, whose tables take more kernels.
        for (shape, axis) in [((3, 6, 256), 2), ((3, 15, 20), 1), ((3, 6, 37), 2)] {
            let spectra = || samples(shape).fft_axis(Axis(axis), None);
            let fused = view(spectra());
            let has_tables = shape.2 == 37 && !Device::default().is_cpu();
            assert!(has_tables || fused.explain().kernel_count() == 1, "case {case}");
            assert!(fused == view(spectra().evaluated()?), "case {case}, {shape:?}");
        }
        Ok(())
    })
}

#[test]
fn a_join_that_a_transform_does_not_fill_once_has_the_same_bits() -> Outcome {
    let views: [fn(Spectra) -> Spectra; 4] = [
        |y| join(2, [y.slice(s![.., .., ..9]), samples((3, 6, 5))]),
        |y| join(2, [y.slice(s![.., .., ..9]) + y.slice(s![.., .., 1..10]), y]),
        |y| join(0, [y.slice(s![1.., .., ..]), y.slice(s![..1, .., ..])]) * y,
        |y| join(0, [y.clone(), y.conj()]) * join(0, [y.conj(), y.slice(s![..;-1, .., ..])]),
    ];
    for view in views {
        let spectra = || samples((3, 6, 64)).fft();
        assert!(view(spectra()) == view(spectra().evaluated()?));
    }
    Ok(())
}

#[test]
fn slices_and_shifts_are_stored_without_clamps() {
    let y = || samples((2, 8, 64)).fft();
    for view in
        [y().fftshift(Axis(2)), y().slice(s![.., 1.., 5..50]), y().slice(s![.., ..;-1, ..9]).t()]
    {
        let plan: String = view.explain().plans().collect();
        assert!(
            !plan.contains("minimum") && !plan.contains("clamp") && !plan.contains("div"),
            "{plan}"
        );
    }
}

#[test]
fn the_transpose_of_long_rows_is_left_to_a_second_kernel() {
    let kernels = |len: usize| samples((1, 8, len)).fft().t().explain().kernel_count();
    assert_eq!((kernels(4096), kernels(8192)), (1, 2));
    assert_eq!(samples((1, 8, 8192)).fft().slice(s![0, .., 5..9]).explain().kernel_count(), 1);
}

#[test]
fn a_view_goes_straight_into_part_of_an_array() -> Outcome {
    alone(|device| {
        let (x, mut target) = (samples((2, 8, 64)), samples((4, 8, 64)));
        let (expected, before) =
            (x.fft().evaluated()?.fftshift(Axis(2)).evaluated()?, device.stats().launches);
        target = (target * 0.0).evaluated()?;
        target.assign_slice(s![1..3, .., ..], x.fft().fftshift(Axis(2)));
        assert_eq!(device.stats().launches - before, 2);
        assert_eq!(target.slice(s![1..3, .., ..]), expected);
        assert_eq!(target.slice(s![..;3, .., ..]).norm().max().get()?, 0.0);
        Ok(())
    })
}

#[test]
fn reading_a_result_piece_by_piece_transforms_it_twice_at_most() -> Outcome {
    alone(|device| {
        let y = samples((1, 40, 64)).fft().norm();
        let before = device.stats().launches;
        (0..40).try_for_each(|row| y.slice(s![0, row, ..]).to_vec().map(drop))?;
        let transforms =
            y.slice(s![0, 0, ..;2]).explain().plans().filter(|plan| plan.contains("fft")).count();
        assert!(transforms == 0 && device.stats().launches - before <= 42, "{:?}", device.stats());
        Ok(())
    })
}

use vsip::image::Pixel;
use vsip::ndarray::Array2;
use vsip::prelude::*;

use crate::{Outcome, assert_refused, noise};

/// Keys's kernel for a = -1/2, by distance.
fn kernel(distance: f64) -> f64 {
    match distance.abs() {
        d @ ..1.0 => 1.5 * d.powi(3) - 2.5 * d * d + 1.0,
        d @ ..2.0 => -0.5 * d.powi(3) + 2.5 * d * d - 4.0 * d + 2.0,
        _ => 0.0,
    }
}

fn plain(image: &Array2<f64>, row: f32, column: f32) -> f64 {
    let taps = |position: f32, len: usize| {
        let last = (len - 1) as f64;
        let position = f64::from(position).clamp(0.0, last);
        [-1.0, 0.0, 1.0, 2.0]
            .map(|k| position.floor() + k)
            .map(|place| (place.clamp(0.0, last) as usize, kernel(place - position)))
    };
    let line = |y| {
        taps(column, image.ncols()).map(|(x, weight)| weight * image[(y, x)]).iter().sum::<f64>()
    };
    taps(row, image.nrows()).iter().map(|&(y, weight)| weight * line(y)).sum()
}

/// A turned and enlarged grid, which starts outside an image of this shape and ends outside it.
fn turned((height, width): (usize, usize)) -> [Matrix<f32>; 2] {
    let down = Vector::ramp(-2.0_f32, (height + 4) as f32 / 37.0, 37).insert_axis(Axis(1));
    let across = Vector::ramp(-2.0_f32, (width + 4) as f32 / 101.0, 101);
    [&down + &across * 0.02, &across - &down * 0.02]
}

fn check<T: Pixel + Into<f64>>(shape: (usize, usize), level: impl Fn(u8) -> T) -> Outcome {
    let images = [1, 2, 3].map(|seed| noise(shape, 256, seed).mapv(&level));
    let [rows, columns] = turned(shape);
    let result = stack(Axis(0), &images.each_ref().map(Matrix::from))
        .bicubic(&rows, &columns)
        .to_ndarray()?;
    let (rows, columns) = (rows.to_ndarray()?, columns.to_ndarray()?);
    let (images, peak) = (images.map(|image| image.mapv(T::into)), level(255).into());
    for ((image, y, x), &value) in result.indexed_iter() {
        let error = (f64::from(value) - plain(&images[image], rows[(y, x)], columns[(y, x)])).abs();
        assert!(
            error <= 8.0 * f64::from(f32::EPSILON) * peak,
            "{error} at {image}, {y}, {x} of {shape:?}"
        );
    }
    Ok(())
}

#[test]
fn values_are_those_of_the_kernel() -> Outcome {
    for shape in [(1, 1), (1, 9), (3, 2), (40, 90)] {
        check(shape, |level| level)?;
        check(shape, |level| u16::from(level) * 257)?;
        check(shape, |level| f32::from(level) / 100.0 - 1.0)?;
    }
    Ok(())
}

#[test]
fn every_device_gives_the_same_bits() -> Outcome {
    let warp = || {
        let [rows, columns] = turned((40, 90));
        Matrix::from(&noise((40, 90), 256, 1)).bicubic(&rows, &columns).to_vec()
    };
    let levels = noise((40, 90), 256, 1).mapv(f32::from);
    let [rows, columns] = Device::cpu().scope(|| turned((40, 90)));
    assert_eq!(
        warp()?,
        Device::cpu().scope(|| Matrix::from(&levels)).bicubic(&rows, &columns).to_vec()?
    );
    Ok(())
}

#[test]
fn whole_positions_give_their_samples_and_wild_ones_are_safe() -> Outcome {
    let image = Matrix::from(&noise((7, 50), 256, 1));
    let (rows, columns) =
        (Vector::ramp(0.0, 1.0, 7).insert_axis(Axis(1)), Vector::ramp(0.0, 1.0, 50));
    assert_eq!(image.bicubic(&rows, &columns), image.cast::<f32>());

    let wild = Vector::from([f32::NEG_INFINITY, f32::MAX, f32::NAN]);
    let values = image.bicubic(&wild, &wild).to_vec()?;
    assert_eq!(values[..2], [image.get((0, 0))?, image.get((6, 49))?].map(f32::from));
    assert!(values[2].is_nan());
    Ok(())
}

fn warped_plane() -> vsip::Result<Matrix<u8>> {
    let plane = Matrix::from(&noise((60, 90), 256, 1)).slice(s![20.., ..]);
    let [rows, columns] = turned(plane.dim());
    Ok(plane.try_bicubic(&rows, &columns)?.round().cast())
}

#[test]
fn a_warp_of_a_plane_is_one_kernel() -> Outcome {
    assert_eq!(warped_plane()?.explain().kernel_count(), 1);
    Ok(())
}

#[test]
#[ignore = "needs NVRTC"]
fn a_warp_compiles_for_sm_75() -> Outcome {
    let device = vsip::conformance::compile_only_device(75)?;
    device.scope(|| warped_plane()?.eval())?;
    assert_eq!(device.stats().compiles, 1);
    Ok(())
}

#[test]
fn misuse_is_refused() {
    let (two, three) = (Vector::<f32>::zeros(2), Vector::<f32>::zeros(3));
    assert_refused(Matrix::<u8>::zeros((0, 4)).try_bicubic(&two, &two), "no last two axes");
    assert_refused(Matrix::<u8>::zeros((4, 4)).try_bicubic(&two, &three), "[2] and [3]");
    assert_refused(Matrix::<u8>::zeros((1, 1 << 25)).try_bicubic(&two, &two), "2^24");
}

//! Frames drawn from functions of the row and the column, and read back, in any format.

use vsip::ndarray::{Array2, Array3};
use vsip::prelude::*;
use vsip_video::{Chroma, Component, Filter, Format, Frame, Range, Scan};

/// Formats of 8 bits, and deeper ones.
pub fn formats() -> [Vec<Format>; 2] {
    let with = |(width, height), chroma, depth, range, has_alpha, scan| {
        let mut format = Format::new(width, height, chroma);
        (format.depth, format.range, format.has_alpha, format.scan) =
            (depth, range, has_alpha, scan);
        format
    };
    [[8; 5], [10, 16, 9, 12, 14]].map(|depths| {
        vec![
            with((96, 64), Chroma::Yuv420, depths[0], Range::Limited, false, Scan::Progressive),
            with((75, 51), Chroma::Yuv444, depths[1], Range::Full, true, Scan::Progressive),
            with((81, 47), Chroma::Yuv411, depths[2], Range::Limited, false, Scan::TopFirst),
            with((77, 49), Chroma::Yuv422, depths[3], Range::Full, false, Scan::Progressive),
            with((90, 50), Chroma::Mono, depths[4], Range::Limited, false, Scan::Progressive),
        ]
    })
}

/// The samples of black and of white, and those to a level of limited 8-bit chroma, as BT.2100 has them.
pub fn levels(format: Format) -> [f64; 3] {
    let (scale, peak) = (f64::from(1 << (format.depth - 8)), f64::from(format.peak()));
    match format.range {
        Range::Limited => [16.0 * scale, 235.0 * scale, scale],
        Range::Full => [0.0, peak, peak / 224.0],
    }
}

/// `lightness` is 0 for black and 1 for white. `colour` is Cb + j Cr in levels from grey, at each chroma sample.
pub fn draw<T: Component>(
    format: Format,
    mut lightness: impl FnMut(usize, usize) -> f64,
    mut colour: impl FnMut(usize, usize) -> Complex<f64>,
) -> Frame<T> {
    let [black, white, unit] = levels(format);
    let sample = |value: f64| value.round().clamp(0.0, format.peak().into());
    let luma = Array2::from_shape_fn((format.height, format.width), |(row, column)| {
        sample(black + (white - black) * lightness(row, column))
    });
    let chroma = format.chroma_shape().map(|(rows, columns)| {
        let colours = Array2::from_shape_fn((rows, columns), |(row, column)| colour(row, column));
        let planes = Array3::from_shape_fn((2, rows, columns), |(plane, row, column)| {
            let colour = colours[(row, column)] * unit;
            sample(f64::from(1 << (format.depth - 1)) + [colour.re, colour.im][plane])
        });
        Tensor::from(&planes).cast::<T>().evaluated().unwrap()
    });
    let luma = Matrix::from(&luma).cast::<T>().evaluated().unwrap();
    Frame::new(format, luma.clone(), chroma, format.has_alpha.then_some(luma)).unwrap()
}

pub fn luma<T: Component>(frame: &Frame<T>) -> Array2<f64> {
    frame.luma().cast::<f64>().to_ndarray().unwrap()
}

/// As [`draw`] takes them.
pub fn colours<T: Component>(frame: &Frame<T>) -> Array2<Complex<f64>> {
    let (format, planes) = (frame.format(), frame.chroma().unwrap().cast::<f64>());
    let parts = (planes - f64::from(1 << (format.depth - 1))) / levels(format)[2];
    parts.index_axis(Axis(0), 0).complex(parts.index_axis(Axis(0), 1)).to_ndarray().unwrap()
}

/// The lightness and the colour of 8-bit red, green and blue, by BT.601.
pub fn from_rgb(rgb: u32) -> (f64, Complex<f64>) {
    let [_, red, green, blue] = rgb.to_be_bytes().map(|part| f64::from(part) / 255.0);
    let lightness = 0.299 * red + 0.587 * green + 0.114 * blue;
    (lightness, Complex::new((blue - lightness) / 1.772, (red - lightness) / 1.402) * 224.0)
}

pub fn samples<T: Component>(frame: &Frame<T>) -> Vec<i32> {
    frame.samples().unwrap().cast::<i32>().to_vec().unwrap()
}

/// The result for a clip of one frame.
pub fn filtered<T: Component>(filter: impl Filter<T>, frame: &Frame<T>) -> Frame<T> {
    filter.apply([frame.clone()]).unwrap().remove(0)
}

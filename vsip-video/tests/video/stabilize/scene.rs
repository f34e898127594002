//! The scene is a function, which the host samples through a known camera. A frame's chroma holds the scene's
//! coordinates, so the output says of itself where it is looking.

use vsip::ndarray::{Array2, Array3};
use vsip::prelude::*;
use vsip_video::{Chroma, Filter, Format, Frame, Range, Siting, Stabilizer, Steadiness};

use crate::Outcome;

pub type Point = Complex<f64>;
/// A turn and zoom about the middle of the frame, and then a shift.
pub type Pose = (Complex<f64>, Point);

/// The chroma level of the scene's origin.
const ORIGIN: f64 = 32768.0;
pub const FRAMES: usize = 40;

/// The format of most of the tests.
pub fn usual() -> Format {
    deep(Chroma::Yuv420, Siting::Left)
}

/// For a camera that stays within 30 units of the origin. It tells the pose finely enough for the jitter of a lull.
pub fn precise() -> Format {
    let mut format = usual();
    format.range = Range::Full;
    format
}

/// Chroma levels to a unit of the scene.
fn levels(format: Format) -> f64 {
    if format == precise() { 256.0 } else { 64.0 }
}

pub fn deep(chroma: Chroma, siting: Siting) -> Format {
    let mut format = Format::new(193, 131, chroma);
    (format.depth, format.siting) = (16, siting);
    format
}

/// Smooth noise from 0 to 1, with features four units apart.
pub fn texture(point: Point) -> f64 {
    let (x, y) = (point.re / 4.0, point.im / 4.0);
    let corner = |right: f64, below: f64| {
        let seed = (x.floor() + right) * 7919.0 + (y.floor() + below) * 1_000_003.0;
        fastrand::Rng::with_seed(seed as i64 as u64).f64()
    };
    let blend = |a: f64, b: f64, t: f64| a + (b - a) * t * t * (3.0 - 2.0 * t);
    let line = |below: f64| blend(corner(0.0, below), corner(1.0, below), x - x.floor());
    blend(line(0.0), line(1.0), y - y.floor())
}

pub fn scene(point: Point) -> f64 {
    20000.0 + 20000.0 * texture(point)
}

/// Where a luma row and column lie from the middle of the frame.
pub fn centred(format: Format, row: f64, column: f64) -> Point {
    let aspect = f64::from(format.aspect.0) / f64::from(format.aspect.1);
    Point::new(
        (column - (format.width - 1) as f64 / 2.0) * aspect,
        row - (format.height - 1) as f64 / 2.0,
    )
}

fn chroma_site(format: Format, (row, column): (usize, usize)) -> Point {
    let (down, across) = format.chroma.steps();
    let (below, beside) = match format.siting {
        Siting::Centre => (down - 1, across - 1),
        Siting::Left => (down - 1, 0),
        Siting::TopLeft => (0, 0),
        other => panic!("no drawing for {other:?}"),
    };
    centred(
        format,
        (row * down) as f64 + below as f64 / 2.0,
        (column * across) as f64 + beside as f64 / 2.0,
    )
}

pub fn shoot(format: Format, (factor, shift): Pose, level: impl Fn(Point) -> f64) -> Frame<u16> {
    let luma = Array2::from_shape_fn((format.height, format.width), |(row, column)| {
        level(factor * centred(format, row as f64, column as f64) + shift) as u16
    });
    let (rows, columns) = format.chroma_shape().unwrap();
    let chroma = Array3::from_shape_fn((2, rows, columns), |(plane, row, column)| {
        let point = factor * chroma_site(format, (row, column)) + shift;
        (ORIGIN + levels(format) * [point.re, point.im][plane]).round() as u16
    });
    let luma = Matrix::from(&luma);
    Frame::new(format, luma.clone(), Some(Tensor::from(&chroma)), format.has_alpha.then_some(luma))
        .unwrap()
}

/// Up to 6 units, a degree and 1% either way, on top of `pan` a frame.
pub fn shaky(pan: Point) -> impl Iterator<Item = Pose> {
    let mut random = fastrand::Rng::with_seed(7);
    let mut wobble = move |most: f64| most * (2.0 * random.f64() - 1.0);
    (0..).map(move |frame| {
        let factor = Complex::new(wobble(0.01), wobble(0.017)).exp();
        (factor, Point::new(wobble(6.0), wobble(6.0)) + pan * f64::from(frame))
    })
}

/// Where in the scene each chroma sample says that it lies.
pub fn sights(frame: &Frame<u16>) -> Array2<Point> {
    let parts = (frame.chroma().unwrap().cast::<f64>() - ORIGIN) / levels(frame.format());
    parts.index_axis(Axis(0), 0).complex(parts.index_axis(Axis(0), 1)).to_ndarray().unwrap()
}

pub fn pose_of(frame: &Frame<u16>) -> Pose {
    let (sights, format) = (sights(frame), frame.format());
    let [a, b] =
        [1, 3].map(|quarters| (sights.nrows() * quarters / 4, sights.ncols() * quarters / 4));
    let factor = (sights[b] - sights[a]) / (chroma_site(format, b) - chroma_site(format, a));
    (factor, sights[a] - factor * chroma_site(format, a))
}

pub fn root_mean_square(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.fold((0.0, 0.0), |(sum, count), value| (sum + value * value, count + 1.0));
    (sum / count).sqrt()
}

/// How much the movement of a corner of the frame changes from one frame to the next.
pub fn jitter(frames: &[Frame<u16>]) -> f64 {
    let corner = centred(frames[0].format(), 0.0, 0.0);
    let places: Vec<Point> =
        frames.iter().map(pose_of).map(|(factor, shift)| factor * corner + shift).collect();
    root_mean_square(places.windows(3).map(|three| (three[0] - 2.0 * three[1] + three[2]).norm()))
}

pub fn stabilized(frames: &[Frame<u16>]) -> vsip::Result<Vec<Frame<u16>>> {
    let steady =
        Stabilizer::new(frames[0].format(), Steadiness::default())?.apply(frames.to_vec())?;
    assert_eq!(steady.len(), frames.len());
    Ok(steady)
}

pub fn assert_unchanged(name: &str, frames: &[Frame<u16>]) -> Outcome {
    for (number, (before, after)) in frames.iter().zip(stabilized(frames)?).enumerate() {
        assert!(before.samples()? == after.samples()?, "frame {number} of {name}");
    }
    Ok(())
}

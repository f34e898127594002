//! What the methods of selection work on. A window extends *along* its longer side, and *across* the
//! other. A *line* is the windows that follow each other along.

use vsip_core::DType;
use vsip_core::primitive::{Rank, Statistic, WindowAxis};

use crate::primitive::sort::keys::{Key, Word};

/// The shape of a window, and what is wanted of it.
#[derive(Clone, Copy)]
pub struct Selection {
    /// The numbers of the two axes.
    axes: [usize; 2],
    pub along: WindowAxis,
    pub across: WindowAxis,
    /// The keys of a sorted window that [`result`](Self::result) takes.
    pub indices: [usize; 3],
    /// The type, if the result is a median of floats.
    float_median: Option<DType>,
}

impl Selection {
    pub fn new(rank: &Rank) -> Self {
        let axes = rank.along_and_across();
        let [along, across] = axes.map(|axis| rank.axes[axis]);
        let is_float_median = rank.statistic == Statistic::Median && rank.dtype.is_float();
        let float_median = is_float_median.then_some(rank.dtype);
        Self { axes, along, across, indices: rank.indices(), float_median }
    }

    pub fn area(&self) -> usize {
        self.along.width * self.across.width
    }

    /// The keys that enter a window with each hop along, and as many leave.
    pub fn turnover(&self) -> usize {
        self.along.hop * self.across.width
    }

    /// The windows along and across, in a tile with these along its axes.
    pub fn counts(&self, tile: [usize; 3]) -> [usize; 2] {
        self.axes.map(|axis| tile[axis])
    }

    /// The key of the statistic. Of the last key it matters only whether it is the greatest word.
    #[inline(always)]
    pub fn result<W: Word>(&self, [low, high, last]: [W; 3]) -> W {
        macro_rules! midpoint {
            ($float:ty) => {{
                let [a, b] = [low, high].map(|word| <$float>::from_word(word.widen() as _));
                let mean = if (a + b).is_finite() { (a + b) * 0.5 } else { a * 0.5 + b * 0.5 };
                W::narrow(mean.word().into())
            }};
        }
        match self.float_median {
            Some(_) if last == W::MAX => last,
            _ if self.indices[0] == self.indices[1] => low,
            Some(DType::F32) => midpoint!(f32),
            Some(_) => midpoint!(f64),
            None => W::narrow(low.widen().midpoint(high.widen())),
        }
    }
}

/// A place in the keys, and one in the results.
#[derive(Clone, Copy)]
pub struct Offsets {
    pub key: usize,
    pub result: usize,
}

/// The keys under some windows, and room for their results.
pub struct Tile<'a, W> {
    pub keys: &'a [W],
    pub results: &'a mut [W],
    pub images: usize,
    /// The windows along and across.
    pub counts: [usize; 2],
    /// The distances between neighbouring keys, along and across.
    pub strides: [usize; 2],
    /// From one window to the next: in the next image, along, and across.
    steps: [Offsets; 3],
}

impl<'a, W> Tile<'a, W> {
    /// Both are dense, and `counts` is the shape of the results.
    pub fn new(rank: &Rank, counts: [usize; 3], keys: &'a [W], results: &'a mut [W]) -> Self {
        let [along, across] = rank.along_and_across();
        let strides = [keys.len() / counts[0], rank.axes[2].span(counts[2]), 1];
        let steps = [0, along, across].map(|axis| Offsets {
            key: strides[axis] * rank.axes[axis].hop,
            result: counts[axis + 1..].iter().product(),
        });
        Self {
            keys,
            results,
            images: counts[0],
            counts: [counts[along], counts[across]],
            strides: [strides[along], strides[across]],
            steps,
        }
    }

    /// Where the window of `image` with these indices starts, and where its result goes.
    #[inline(always)]
    pub fn window(&self, image: usize, along: usize, across: usize) -> Offsets {
        let [a, b, c] = self.steps;
        Offsets {
            key: image * a.key + along * b.key + across * c.key,
            result: image * a.result + along * b.result + across * c.result,
        }
    }

    /// From one result to the next along.
    pub fn result_stride(&self) -> usize {
        self.steps[1].result
    }

    /// The image and the index across of each line.
    pub fn lines(&self) -> impl Iterator<Item = (usize, usize)> + use<W> {
        let count = self.counts[1];
        (0..self.images).flat_map(move |image| (0..count).map(move |across| (image, across)))
    }
}

//! The vector loops of bicubic interpolation, over groups of positions. Each row of four taps is
//! fetched as one word, which vector code takes apart.

use std::marker::PhantomData;

use crate::level::Routine;
use crate::math::Float;

/// The positions whose weights are kept at once.
pub const STRIP: usize = 512;
/// The positions whose taps are fetched at once.
pub const GROUP: usize = 16;

/// What a group of positions needs on each axis. Any bits are valid.
#[repr(C, align(64))]
struct Group {
    weights: [[[f32; GROUP]; 4]; 2],
    /// The indices of the second taps.
    indices: [[i32; GROUP]; 2],
}

#[repr(C, align(64))]
pub struct Workspace {
    /// Room for the rows and for the columns, as `f32` or `f64`.
    pub positions: [[f64; STRIP]; 2],
    groups: [Group; STRIP / GROUP],
    pub sums: [[f32; GROUP]; STRIP / GROUP],
}

#[derive(Clone, Copy)]
pub struct Strip {
    pub workspace: *mut Workspace,
    pub groups: usize,
    pub image: *const u8,
    pub lens: [usize; 2],
}

/// Turns positions into sample indices and weights.
pub struct Locate<P>(PhantomData<P>);

impl<P: Float> Routine for Locate<P> {
    type Arguments = Strip;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(strip: Strip) {
        // SAFETY: the workspace is this task's own.
        let workspace = unsafe { &mut *strip.workspace };
        let zero = P::of(0.0);
        for (axis, (positions, len)) in workspace.positions.iter().zip(strip.lens).enumerate() {
            // SAFETY: the room is enough for any `P`, and any bits are floats.
            let positions = unsafe { &*positions.as_ptr().cast::<[[P; GROUP]; STRIP / GROUP]>() };
            let last = P::of((len - 1) as f64);
            for (group, positions) in workspace.groups[..strip.groups].iter_mut().zip(positions) {
                for (lane, &position) in positions.iter().enumerate() {
                    // A NaN passes both tests, and spoils the weights.
                    let raised = if position < zero { zero } else { position };
                    let inside = if raised > last { last } else { raised };
                    // SAFETY: it is from 0 to 2^24.
                    let whole: i32 = unsafe {
                        (if inside > zero { inside } else { zero }).widen().to_int_unchecked()
                    };
                    let t = (inside - P::of(whole.into())).widen() as f32;
                    let (square, weights) = (t * t, &mut group.weights[axis]);
                    group.indices[axis][lane] = whole;
                    weights[0][lane] = ((1.0 - 0.5 * t) * t - 0.5) * t;
                    weights[1][lane] = (1.5 * t - 2.5) * square + 1.0;
                    weights[2][lane] = ((2.0 - 1.5 * t) * t + 0.5) * t;
                    weights[3][lane] = (0.5 * t - 0.5) * square;
                }
            }
        }
    }
}

/// A type of sample, and four neighbours as the one value that vector code takes apart best.
pub trait Sample: Copy {
    type Four: Copy + Default;

    fn pack(samples: [Self; 4]) -> Self::Four;
    fn part(four: Self::Four, k: usize) -> f32;
}

macro_rules! integer_samples {
    ($($sample:ident in $four:ident),+) => {$(
        impl Sample for $sample {
            type Four = $four;

            #[inline(always)]
            fn pack(samples: [Self; 4]) -> $four {
                (0..4).fold(0, |four, k| four | $four::from(samples[k]) << (k as u32 * Self::BITS))
            }
            #[inline(always)]
            fn part(four: $four, k: usize) -> f32 {
                (four >> (k as u32 * Self::BITS) & $four::from(Self::MAX)) as i32 as f32
            }
        }
    )+};
}

integer_samples!(u8 in u32, u16 in u64);

impl Sample for f32 {
    type Four = [f32; 4];

    #[inline(always)]
    fn pack(samples: [Self; 4]) -> [f32; 4] {
        samples
    }
    #[inline(always)]
    fn part(four: [f32; 4], k: usize) -> f32 {
        four[k]
    }
}

/// Makes the sums for one image.
pub struct Blend<T>(PhantomData<T>);

impl<T: Sample> Routine for Blend<T> {
    type Arguments = Strip;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(strip: Strip) {
        // SAFETY: the workspace is this task's own.
        let workspace = unsafe { &mut *strip.workspace };
        // Several groups are fetched before any is used, because a vector load stalls on narrow
        // stores just before it.
        let mut taps = [[[T::Four::default(); GROUP]; 4]; 4];
        for (groups, sums) in
            workspace.groups[..strip.groups].chunks(4).zip(workspace.sums.chunks_mut(4))
        {
            for (group, taps) in groups.iter().zip(&mut taps) {
                // SAFETY: the group has been located in an image of this shape.
                unsafe { fetch::<T>(taps, group, strip.image.cast(), strip.lens) };
            }
            for ((group, taps), sums) in groups.iter().zip(&taps).zip(sums) {
                let [down, across] = &group.weights;
                for (lane, sum) in sums.iter_mut().enumerate() {
                    *sum =
                        weigh(down, lane, |y| weigh(across, lane, |x| T::part(taps[y][lane], x)));
                }
            }
        }
    }
}

#[inline(always)]
fn weigh(weights: &[[f32; GROUP]; 4], lane: usize, value: impl Fn(usize) -> f32) -> f32 {
    let term = |k: usize| value(k) * weights[k][lane];
    term(0) + term(1) + term(2) + term(3)
}

/// # Safety
/// The group has been located in this image, which has these lengths.
#[inline(always)]
unsafe fn fetch<T: Sample>(
    taps: &mut [[T::Four; GROUP]; 4],
    group: &Group,
    image: *const T,
    [height, width]: [usize; 2],
) {
    // SAFETY: the callers below name four samples of one row.
    let four_at = |first: usize| T::pack(unsafe { image.add(first).cast::<[T; 4]>().read() });
    let [rows, columns] = &group.indices;
    let clears_edges = |index: i32, len: usize| (index >= 1) & (index + 2 < len as i32);
    let all_clear = |indices: &[i32; GROUP], len| {
        indices.iter().fold(true, |all, &index| all & clears_edges(index, len))
    };
    if all_clear(rows, height) & all_clear(columns, width) {
        for (lane, (&row, &column)) in rows.iter().zip(columns).enumerate() {
            let corner = (row - 1) as u32 as usize * width + (column - 1) as u32 as usize;
            taps.iter_mut()
                .enumerate()
                .for_each(|(y, taps)| taps[lane] = four_at(corner + y * width));
        }
        return;
    }
    let around = |index: i32, len: usize| {
        [-1, 0, 1, 2].map(|k| (index + k).max(0).min(len as i32 - 1) as usize)
    };
    let mut last = None;
    for (lane, (&row, &column)) in rows.iter().zip(columns).enumerate() {
        // Positions outside the image are often clamped to the same sample.
        if last.replace((row, column)) == Some((row, column)) {
            taps.iter_mut().for_each(|taps| taps[lane] = taps[lane - 1]);
            continue;
        }
        let lines = taps.iter_mut().zip(around(row, height).map(|row| row * width));
        if clears_edges(column, width) {
            lines.for_each(|(taps, line)| taps[lane] = four_at(line + column as usize - 1));
        } else {
            let columns = around(column, width);
            lines.for_each(|(taps, line)| {
                // SAFETY: each tap has been brought into the image.
                taps[lane] = T::pack(columns.map(|column| unsafe { *image.add(line + column) }))
            });
        }
    }
}

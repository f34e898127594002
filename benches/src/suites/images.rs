//! Block matching and warps, on an image of 1920 × 1088.

use vsip::Result;
use vsip::image::BlockSearch;
use vsip::prelude::*;

use crate::bench::Bench;
use crate::data::bytes;
use crate::limits::moving;

const WIDTH: usize = 1920;
const FULL_SEARCH: &str = "16 × 16 blocks, 64 × 64 shifts";

pub fn run(bench: &Bench) -> Result<()> {
    let [image, reference] = [1, 2].map(|seed| bytes((1088 * bench.scale, WIDTH), seed));
    // A lane takes four differences of bytes in the time of a product and its sum.
    let matching = |shifts: usize| {
        moving(2 * image.len()).computing((image.len() * shifts.pow(2)) as f64 / 2.0)
    };
    let best = |case: &str, search: BlockSearch, shifts: usize| {
        bench.try_time(case, matching(shifts), || {
            search.best(&image, &reference).map(|best| (best.down, best.across, best.cost))
        })
    };
    let search =
        |side: usize, reach: i32| BlockSearch::new((side, side), -reach..reach, -reach..reach);
    best(FULL_SEARCH, search(16, 32)?, 64)?;
    #[cfg(target_arch = "x86_64")]
    plain::compare(bench, &image, &reference, &search(16, 32)?)?;
    best("the same with a mask", search(16, 32)?.mask(&image.gt(20).evaluated()?), 64)?;
    bench.try_time("the same, every cost", matching(64), || {
        search(16, 32)?.costs(&image, &reference)
    })?;
    best("16 × 16 blocks, 65 × 65 shifts", BlockSearch::new((16, 16), -32..=32, -32..=32)?, 65)?;
    best("8 × 8 blocks, 32 × 32 shifts", search(8, 16)?, 32)?;

    // Each sample takes two sets of four cubic weights, and twenty products.
    let warping = moving(2 * image.len()).computing((88 * image.len()) as f64);
    bench.time("bicubic turn by a degree", warping, || {
        let (sin, cos) = 1_f32.to_radians().sin_cos();
        let down = Vector::ramp(0.0_f32, 1.0, image.dim().0).insert_axis(Axis(1));
        let across = Vector::ramp(0.0_f32, 1.0, WIDTH);
        let (rows, columns) = (&down * cos + &across * sin, across * cos - down * sin);
        (image.bicubic(&rows, &columns) + 0.5).cast::<u8>()
    })
}

/// The search as one would write it with AVX2, on one thread.
#[cfg(target_arch = "x86_64")]
mod plain {
    use std::arch::x86_64::*;

    use super::*;

    const PITCH: usize = WIDTH + 64;

    pub fn compare(
        bench: &Bench,
        image: &Matrix<u8>,
        reference: &Matrix<u8>,
        search: &BlockSearch,
    ) -> vsip::Result<()> {
        if !bench.is_cpu() || !bench.compares(FULL_SEARCH) || !is_x86_feature_detected!("avx2") {
            return Ok(());
        }
        let padded = reference.pad(Axis(0), (32, 32), Pad::Edge).pad(Axis(1), (32, 32), Pad::Edge);
        let (pixels, padded) = (image.to_vec()?, padded.to_vec()?);
        // SAFETY: the processor has AVX2.
        let run = || unsafe { least_costs(&pixels, &padded) };
        assert_eq!(run(), search.best(image, reference)?.cost.to_vec()?);
        bench.peer(FULL_SEARCH, "plain AVX2 loop", run);
        Ok(())
    }

    /// One instruction sums a row of the block for two shifts, 16 columns apart.
    #[target_feature(enable = "avx2")]
    fn least_costs(image: &[u8], padded: &[u8]) -> Vec<u32> {
        let block = |top: usize, left: usize| {
            let rows: [__m256i; 16] = std::array::from_fn(|y| {
                // SAFETY: the slice has sixteen bytes.
                _mm256_broadcastsi128_si256(unsafe {
                    _mm_loadu_si128(image[(top + y) * WIDTH + left..][..16].as_ptr().cast())
                })
            });
            let mut least = _mm256_set1_epi32(-1);
            for down in 0..64 {
                for across in (0..16).chain(32..48) {
                    let window = &padded[(top + down) * PITCH + left + across..][..15 * PITCH + 32];
                    let mut sums = _mm256_setzero_si256();
                    for (y, &row) in rows.iter().enumerate() {
                        // SAFETY: the window has these 32 bytes.
                        let shifted =
                            unsafe { _mm256_loadu_si256(window.as_ptr().add(y * PITCH).cast()) };
                        sums = _mm256_add_epi32(sums, _mm256_sad_epu8(shifted, row));
                    }
                    least = _mm256_min_epu32(
                        least,
                        _mm256_add_epi32(sums, _mm256_bsrli_epi128::<8>(sums)),
                    );
                }
            }
            (_mm256_extract_epi32::<0>(least) as u32).min(_mm256_extract_epi32::<4>(least) as u32)
        };
        (0..image.len() / 256)
            .map(|k| block(k / (WIDTH / 16) * 16, k % (WIDTH / 16) * 16))
            .collect()
    }
}

//! The equations of H.264's clauses 8.4.2.2 and 8.4.2.3, one sample at a time and with its letters.

use vsip_video::Format;
use vsip_video::h264::{Motion, Partition};

use super::draw::Picture;

/// The planes of a picture, end to end like those of each of the `references`.
pub fn predict(format: Format, references: &[Vec<u8>], picture: &Picture) -> Vec<u8> {
    predict_over(format, references, picture, vec![0; format.sample_count()])
}

/// Likewise, with `samples` where there is no partition.
pub fn predict_over(
    format: Format,
    references: &[Vec<u8>],
    picture: &Picture,
    mut samples: Vec<u8>,
) -> Vec<u8> {
    let area = format.width * format.height;
    for (plane, (start, scale)) in [(0, 1), (area, 2), (area + area / 4, 2)].into_iter().enumerate()
    {
        let (width, height) = (format.width / scale, format.height / scale);
        let interpolate = |motion: Motion, x: usize, y: usize| {
            let at = |x: i32, y: i32| {
                let (x, y) = (x.clamp(0, width as i32 - 1), y.clamp(0, height as i32 - 1));
                i32::from(references[motion.reference][start + y as usize * width + x as usize])
            };
            let steps = 4 * scale as i32;
            let x = steps * x as i32 + i32::from(motion.x);
            let y = steps * y as i32 + i32::from(motion.y);
            let near = |right, down| at(x.div_euclid(steps) + right, y.div_euclid(steps) + down);
            let fractions = (x.rem_euclid(steps), y.rem_euclid(steps));
            if plane == 0 { luma(near, fractions) } else { chroma(near, fractions) }
        };
        for partition in &picture.partitions {
            for y in partition.y / scale..(partition.y + partition.height) / scale {
                for x in partition.x / scale..(partition.x + partition.width) / scale {
                    let lists = partition.motion.map(|motion| Some(interpolate(motion?, x, y)));
                    samples[start + y * width + x] = weigh(lists, partition, plane, picture) as u8;
                }
            }
        }
    }
    samples
}

fn clip(value: i32) -> i32 {
    value.clamp(0, 255)
}

fn six_taps(at: impl Fn(i32) -> i32) -> i32 {
    at(-2) - 5 * at(-1) + 20 * at(0) + 20 * at(1) - 5 * at(2) + at(3)
}

fn luma(at: impl Fn(i32, i32) -> i32, fractions: (i32, i32)) -> i32 {
    let across = |y| six_taps(|x| at(x, y));
    let down = |x| six_taps(|y| at(x, y));
    let [b, h, m, s] = [across(0), down(0), down(1), across(1)].map(|sum| clip((sum + 16) >> 5));
    let j = clip((six_taps(down) + 512) >> 10);
    let mean = |one: i32, other: i32| (one + other + 1) >> 1;
    match fractions {
        (0, 0) => at(0, 0),
        (0, 1) => mean(at(0, 0), h),
        (0, 2) => h,
        (0, 3) => mean(at(0, 1), h),
        (1, 0) => mean(at(0, 0), b),
        (1, 1) => mean(b, h),
        (1, 2) => mean(h, j),
        (1, 3) => mean(h, s),
        (2, 0) => b,
        (2, 1) => mean(b, j),
        (2, 2) => j,
        (2, 3) => mean(j, s),
        (3, 0) => mean(at(1, 0), b),
        (3, 1) => mean(b, m),
        (3, 2) => mean(j, m),
        _ => mean(m, s),
    }
}

fn chroma(at: impl Fn(i32, i32) -> i32, (x, y): (i32, i32)) -> i32 {
    let (a, b, c, d) = (at(0, 0), at(1, 0), at(0, 1), at(1, 1));
    ((8 - x) * (8 - y) * a + x * (8 - y) * b + (8 - x) * y * c + x * y * d + 32) >> 6
}

fn weigh(lists: [Option<i32>; 2], partition: &Partition, plane: usize, picture: &Picture) -> i32 {
    let Some(explicit) = &picture.weights else {
        return match lists {
            [Some(first), Some(second)] => (first + second + 1) >> 1,
            [first, second] => first.or(second).unwrap(),
        };
    };
    let log_wd = explicit.log2_denominators[plane];
    let term = |list: usize| {
        let (w, o) = explicit.values[partition.motion[list]?.reference][list][plane];
        Some((lists[list]? * i32::from(w), i32::from(o)))
    };
    clip(match (term(0), term(1)) {
        (Some((p0, o0)), Some((p1, o1))) => {
            ((p0 + p1 + (1 << log_wd)) >> (log_wd + 1)) + ((o0 + o1 + 1) >> 1)
        }
        (first, second) => match first.or(second).unwrap() {
            (p, o) if log_wd >= 1 => ((p + (1 << (log_wd - 1))) >> log_wd) + o,
            (p, o) => p + o,
        },
    })
}

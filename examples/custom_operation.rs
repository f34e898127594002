//! An operation of your own: the escape times of the Mandelbrot set, whose loop no expression can write.
//!
//! `cargo run --release --example custom_operation`

use vsip::custom::Operation;
use vsip::prelude::*;
use vsip::{Dimension, Result};

const CUDA: &str = "
    void body(const c32* points, u32* times, u64 len, u32 limit) {
        const u64 i = thread_index();
        if (i >= len) return;
        c32 z = {0, 0};
        u32 time = 0;
        for (; time < limit && z.re * z.re + z.im * z.im <= 4; ++time)
            z = {z.re * z.re - z.im * z.im + points[i].re, z.re * z.im + z.im * z.re + points[i].im};
        times[i] = time;
    }";

/// A safe function round the operation, as a library would offer it.
struct EscapeTimes(Operation);

impl EscapeTimes {
    fn new() -> Self {
        Self(Operation::new(CUDA, |host| {
            let (points, limit) = (host.input::<Complex<f32>>(0), host.scalar::<u32>(1));
            for (time, point) in host.output::<u32>(0).iter_mut().zip(points) {
                let orbit =
                    std::iter::successors(Some(Complex::<f32>::ZERO), |z| Some(z * z + point));
                *time =
                    orbit.take(limit as usize).take_while(|z| z.norm_sqr() <= 4.0).count() as u32;
            }
        }))
    }

    fn of<D: Dimension>(
        &self,
        points: &Array<Complex<f32>, D>,
        limit: u32,
    ) -> Result<Array<u32, D>> {
        // SAFETY: there is a thread for each point, which reads that point and writes that time.
        unsafe { self.0.call(points).scalar(points.len()).scalar(limit).output(points.raw_dim()) }
    }
}

fn main() -> Result<()> {
    let points =
        Vector::ramp(-2.1_f32, 0.04, 72).complex(Vector::ramp(1.1, -0.1, 23).insert_axis(Axis(1)));
    // The result is an array like any other.
    let shades = EscapeTimes::new().of(&points, 512)?.cast::<f32>().log2().cast::<u8>();
    let picture = Vector::from(&b"  .,:-+*#@"[..]).gather(Axis(0), &shades);
    picture.to_vec()?.chunks(72).for_each(|row| println!("{}", String::from_utf8_lossy(row)));
    Ok(())
}

#[test]
fn known_orbits_escape_on_time() -> Result<()> {
    // 0 1 2 5, then 0 -1 0 -1 for ever, then 0 2j -4+2j.
    let points = Vector::from([Complex::ONE, -Complex::ONE, Complex::new(0.0, 2.0)]);
    assert_eq!(EscapeTimes::new().of(&points, 100)?.to_vec()?, [3, 100, 2]);
    Ok(())
}

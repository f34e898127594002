//! Sixteen threads on shared arrays and one device.

use std::sync::Barrier;
use std::thread;

use vsip::Result;
use vsip::prelude::*;
use vsip::stream::Recording;

use crate::{Outcome, beside_others, bits, noise, own_device, setting};

const THREADS: usize = 16;

/// Pending arrays that overlap, so that whichever thread is first computes parts of the others'.
struct Shared {
    x: Matrix<f32>,
    spectrum: Matrix<Complex<f32>>,
    filtered: Matrix<f32>,
    written: Matrix<f32>,
}

impl Shared {
    fn new(round: u64) -> Result<Self> {
        let x = noise((64, 1024), round).sin();
        let mut written = x.clone();
        written.row_mut(3).assign(x.row(4) * 2.0);
        Ok(Self { spectrum: x.fft(), filtered: Fir::new(&noise(9, 1))?.apply(&x), written, x })
    }

    fn job(&self, number: usize) -> Result<Vec<u32>> {
        let Self { x, spectrum, filtered, written } = self;
        match number % 8 {
            0 => bits(&spectrum.norm().max_axis(Axis(1))),
            1 => bits(&((spectrum * 2.0).ifft().re() - filtered)),
            2 => bits(&(filtered - filtered.mean()).cumsum()),
            3 => bits(&written.slice(s![..8, ..]).matmul(filtered.slice(s![..8, ..]).t())),
            4 => {
                let mut own = written.clone();
                (0..8).for_each(|row| own.row_mut(row).assign(filtered.row(row) + number as f32));
                bits(&own)
            }
            5 => bits(&x.slice(s![..4, ..1009]).fft().re().sorted()),
            6 => {
                let mut fir = Fir::new(&x.slice(s![0, ..5]).evaluated()?)?;
                let mut recording = Recording::new(move |row: &Vector<f32>| fir.try_apply(row));
                let rows = (0..8).map(|row| recording.run(&written.row(row).evaluated()?));
                bits(&concatenate(Axis(0), &rows.collect::<Result<Vec<_>>>()?))
            }
            _ => {
                x.device().release_idle_memory();
                bits(&written.to_device(&Device::cpu()).t().to_device(&x.device()))
            }
        }
    }
}

#[test]
fn sixteen_threads_on_shared_arrays_give_the_bits_of_one() -> Outcome {
    let _shared = beside_others();
    let (device, start) = (own_device()?, Barrier::new(THREADS));
    for round in 0..setting("VSIP_ROUNDS", 4) {
        let [shared, apart] = [(); 2].map(|()| device.scope(|| Shared::new(round as u64)));
        let (shared, apart, start) = (&shared?, apart?, &start);
        // The threads go first, so that in the first round they also plan and compile together.
        let results: Vec<_> = thread::scope(|scope| {
            let jobs = move |first: usize| {
                start.wait();
                [0, 3, 6].map(|step| (first + step, shared.job(first + step)))
            };
            let threads: Vec<_> =
                (round..round + THREADS).map(|first| scope.spawn(move || jobs(first))).collect();
            threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
        });
        for (number, result) in results {
            assert!(result? == apart.job(number)?, "job {number} of round {round}");
        }
    }
    assert_eq!(device.stats().bytes_in_use, 0);
    Ok(())
}

//! Arrays are shared between threads.

use std::thread;

use rayon::prelude::*;
use vsip::prelude::*;

use crate::{Outcome, bits, random};

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

#[test]
fn an_array_outlives_its_thread_and_is_read_by_many() {
    let array = thread::spawn(|| Vector::from([1, 2]) + 1).join().unwrap();
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(array.to_vec().unwrap(), [2, 3]));
        }
    });
}

#[test]
fn a_parallel_iterator_can_read_one_large_pending_array() {
    let pending = Vector::ramp(0_u32, 1, 1 << 22).evaluated().unwrap() * 3;
    let read = |place: usize| pending.get(place).unwrap();
    let values: Vec<u32> = pool(8).install(|| (0..64).into_par_iter().map(read).collect());
    assert_eq!(values, (0..64).map(|place| 3 * place).collect::<Vec<_>>());
}

#[test]
fn threads_that_write_to_clones_do_not_see_each_other() {
    let shared = Vector::ramp(0, 1, 10_000) + 0;
    thread::scope(|scope| {
        for id in 1..=8 {
            let (mut own, shared) = (shared.clone(), &shared);
            scope.spawn(move || {
                for place in 0..100 {
                    let before = own.slice(s![place..place + 1]);
                    own.set(place, -id);
                    assert_eq!(
                        (before.get(0).unwrap(), shared.get(place).unwrap()),
                        (place as i32, place as i32)
                    );
                }
                assert_eq!(own.slice(s![..100]).to_vec().unwrap(), [-id; 100]);
            });
        }
    });
}

#[test]
fn the_bits_do_not_depend_on_the_number_of_threads() -> Outcome {
    let (x, taps) =
        (Vector::from(random(1 << 20, 1)).cast::<f64>().exp(), Vector::from(random(50, 2)));
    let results = || -> vsip::Result<(Vec<f64>, Vec<u32>)> {
        let m = x.reshape((1 << 14, 64));
        let sums = [
            x.sum().flatten(),
            x.variance(0).flatten(),
            m.sum_axis(Axis(0)),
            m.t().sum_axis(Axis(1)),
        ];
        let filtered = Fir::new(&taps)?.apply(&x.cast::<f32>());
        Ok((concatenate(Axis(0), &sums).to_vec()?, bits(&filtered.to_vec()?)))
    };
    let alone = pool(1).install(results)?;
    assert!(pool(2).install(results)? == alone && pool(7).install(results)? == alone);
    Ok(())
}

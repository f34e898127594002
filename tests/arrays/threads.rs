//! Arrays are shared between threads.

use std::sync::Mutex;
use std::thread;

use rayon::prelude::*;
use vsip::prelude::*;

use crate::{Outcome, alone, bits, random};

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
fn a_parallel_iterator_can_read_one_large_pending_array() -> Outcome {
    alone(|device| {
        let pending = Vector::ramp(0_u32, 1, 1 << 22).evaluated()? * 3;
        // There is room for the result once, so the threads must not each compute their own.
        device.set_memory_limit(Some(40 << 20));
        let read = |place: usize| pending.eval().and_then(|()| pending.get(place));
        let values: vsip::Result<Vec<u32>> =
            pool(8).install(|| (0..64).into_par_iter().map(read).collect());
        assert_eq!(values?, (0..64).map(|place| 3 * place).collect::<Vec<_>>());
        Ok(())
    })
}

#[test]
fn an_evaluation_runs_no_other_task_of_the_callers() -> Outcome {
    // A task that ran inside another would deadlock on the lock, or see that one's scope.
    let (x, rows) =
        (Vector::from(random(1 << 20, 1)), Mutex::new(Matrix::<f32>::zeros((32, 1 << 20))));
    let other = Device::builder("cpu").open()?;
    pool(8).install(|| {
        (0..32).into_par_iter().try_for_each(|row| {
            assert_eq!(Device::default(), x.device());
            other.scope(|| x.sin().max().eval())?;
            rows.lock()
                .unwrap()
                .try_assign_slice(s![row, ..], x.exp().gt(0.0).select(row as f32, 0.0))
        })
    })?;
    assert_eq!(rows.into_inner().unwrap().min_axis(Axis(1)), Vector::ramp(0.0, 1.0, 32));
    Ok(())
}

#[test]
fn threads_agree_on_a_write_that_was_waiting() {
    for _ in 0..50 {
        let mut v = Vector::ramp(0, 1, 10_000).evaluated().unwrap();
        v.assign_slice(s![..10], (&v * 2).slice(s![10..20]));
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| assert_eq!(v.slice(s![9..11]).to_vec().unwrap(), [38, 10]));
            }
        });
    }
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

#[test]
fn a_slice_is_sent_while_another_thread_writes_its_array() -> Outcome {
    let mut outlet = vsip::stream::Outlet::<u32, vsip::Ix1>::new();
    for _ in 0..2000 {
        let mut x = Vector::ramp(0_u32, 1, 2000).evaluated()?;
        let rest = x.slice(s![1..]);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                x.set(5, 0);
                x.eval().unwrap();
            });
            outlet.send(&rest)
        })?;
        assert_eq!(outlet.receive()?.map(|block| block[4]), Some(5));
    }
    Ok(())
}

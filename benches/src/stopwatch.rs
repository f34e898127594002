//! How calls are timed. `peers/timing.py` does the same, but times a slow call only once.

use std::time::Instant;

use vsip::Device;

/// How long one batch of calls should take, in seconds.
const BATCH_SECONDS: f64 = 0.02;
const BATCHES: usize = 7;
/// Calls that take longer get three batches of one.
const SLOW_SECONDS: f64 = 0.1;

/// Seconds per call of `work`, which has run before: the median of several batches of back-to-back calls,
/// by the wall clock, waiting for the default device once per batch.
pub fn seconds_per_call(mut work: impl FnMut()) -> f64 {
    let device = Device::default();
    let mut batch = |calls: usize| {
        let start = Instant::now();
        (0..calls).for_each(|_| work());
        device.synchronize().expect("the device works");
        start.elapsed().as_secs_f64() / calls as f64
    };
    let calls_for = |seconds: f64| ((BATCH_SECONDS / seconds) as usize).max(1);
    let first = batch(1);
    let rough = if first > SLOW_SECONDS { first } else { batch(calls_for(10.0 * first)) };
    let batches = if rough > SLOW_SECONDS { 3 } else { BATCHES };
    median((0..batches).map(|_| batch(calls_for(rough))).collect())
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The seconds that one call takes, until the default device is idle again.
pub fn seconds_once<R>(work: impl FnOnce() -> vsip::Result<R>) -> vsip::Result<f64> {
    let start = Instant::now();
    work()?;
    Device::default().synchronize()?;
    Ok(start.elapsed().as_secs_f64())
}

//! Loops with no `eval`, beside the same loops with the best.

use vsip::{Device, Result};

use crate::bench::{Bench, Cost};
use crate::iterations::{Evals, LOOPS};
use crate::limits::Work;
use crate::stopwatch::{median, seconds_once};

/// The passes between one `eval` and the next, of which the quickest is the peer.
const INTERVALS: [usize; 4] = [1, 2, 4, 16];

pub fn run(bench: &Bench) -> Result<()> {
    let name = Device::try_default()?.name().to_owned();
    for &(case, make) in LOOPS.iter().filter(|(case, _)| bench.wants(case)) {
        // A loop often runs just once, so each time is that of a device with no plans. The first fills the disk cache.
        let seconds = |evals: Evals| -> Result<f64> {
            let once = |_| {
                Device::builder(&name).open()?.scope(|| {
                    let work = make(bench.scale);
                    Device::default().synchronize()?;
                    seconds_once(|| work(evals))
                })
            };
            let times: Vec<f64> = (0..4).map(once).collect::<Result<_>>()?;
            Ok(median(times[1..].to_vec()))
        };
        bench.record(case, Work::default(), Cost::seconds(seconds(Evals(None))?), "");
        if bench.compares(case) {
            let times: Vec<f64> = INTERVALS
                .iter()
                .map(|&every| seconds(Evals(Some(every))))
                .collect::<Result<_>>()?;
            bench.record_peer(case, "the best `eval`", times.into_iter().fold(f64::MAX, f64::min));
        }
    }
    Ok(())
}

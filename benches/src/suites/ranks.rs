//! The radar job and corner turns, on the ranks that `mpirun` starts.

#[path = "../../../vsip-mpi/examples/radar_ranks.rs"]
#[allow(dead_code, reason = "its command is not run")]
mod radar;

use std::time::Instant;

use mpi::topology::SimpleCommunicator;
use mpi::traits::CommunicatorCollectives;
use vsip::prelude::*;
use vsip::signal::Random;
use vsip::{IxDyn, Result};
use vsip_mpi::{Distributed, Map, Spread, World};

use super::applications::radar_work;
use super::streams::link_rate;
use crate::bench::{Bench, Cost};
use crate::limits::{lasting, moving};
use crate::stopwatch::median;

type C = Complex<f32>;

const ROUNDS: usize = 7;

/// The median seconds of the slowest rank, for each of some jobs that take turns.
fn seconds<const N: usize>(
    world: &World,
    mut jobs: [&mut dyn FnMut() -> Result<()>; N],
) -> Result<[f64; N]> {
    let mut times = [(); N].map(|()| Vec::new());
    for _ in 0..ROUNDS {
        for (job, times) in jobs.iter_mut().zip(&mut times) {
            world.barrier()?;
            let start = Instant::now();
            job()?;
            world.barrier()?;
            times.push(start.elapsed().as_secs_f64());
        }
    }
    Ok(times.map(median))
}

fn noise(shape: &[usize], map: &Map) -> Result<Distributed<C, IxDyn>> {
    Distributed::from_array(&Random::new(1).normal(shape), map)?.evaluated()
}

fn time_radar(bench: &Bench, world: &World) -> Result<()> {
    let (_, replica) = radar::single::scene((1, 3, 9000), 1000)?;
    let (replica, (window, ring)) = (replica.evaluated()?, radar::single::settings(128)?);
    let channels = 16 * bench.scale;
    let cube = noise(&[channels, 128, 9000], &radar::by_pulses(world)?)?.into_dimensionality()?;
    let [seconds] =
        seconds(world, [&mut || radar::radar(&cube, &replica, &window, &ring).map(drop)])?;
    if world.rank() == 0 {
        // Ranks have a core each, but share a GPU.
        let (bytes, sharing) =
            (world.device().stats().peak_bytes, if bench.is_cpu() { world.size() } else { 1 });
        let (work, note) = (
            lasting(radar_work(channels).floor() / sharing as f64),
            format!("{} MB a rank", bytes / 1_000_000),
        );
        bench.record(
            &format!("radar on {}", ranks(world)),
            work,
            Cost { bytes, ..Cost::seconds(seconds) },
            &note,
        );
    }
    Ok(())
}

/// The bare exchange is between buffers in host memory, and includes each rank's copy to itself.
fn time_corner_turn(bench: &Bench, world: &World, columns: usize) -> Result<()> {
    let x = noise(
        &[(bench.scale << 24) / columns, columns],
        &Map::new(world, [Spread::Block, Spread::Whole])?,
    )?;
    let words = x.len() / world.size().pow(2) * world.size();
    let (sent, mut received) = (vec![1_u64; words], vec![1_u64; words]);
    let mut bare = || {
        SimpleCommunicator::world().all_to_all_into(&sent[..], &mut received[..]);
        Ok(())
    };
    let [turn, bare] = seconds(world, [&mut || x.corner_turn(Axis(1)).eval(), &mut bare])?;
    if world.rank() == 0 {
        let case = format!("corner turn of 128 MiB in rows of {columns}, on {}", ranks(world));
        let work = if bench.is_cpu() {
            moving(16 * words)
        } else {
            lasting((8 * x.len()) as f64 / link_rate())
        };
        bench.record(&case, work, Cost::seconds(turn), "");
        bench.record_peer(&case, "MPI_Alltoall", bare);
    }
    Ok(())
}

fn ranks(world: &World) -> String {
    format!("{} rank{}", world.size(), if world.size() == 1 { "" } else { "s" })
}

pub fn run(bench: &Bench) -> Result<()> {
    vsip_mpi::run(|world| {
        time_radar(bench, world)?;
        let mut widths = [4096, 256].into_iter().filter(|_| world.size() > 1);
        widths.try_for_each(|columns| time_corner_turn(bench, world, columns))
    });
    Ok(())
}

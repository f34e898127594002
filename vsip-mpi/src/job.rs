//! Starts a job's ranks, and ends them together.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mpi::Threading;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives};
use vsip::{Device, Result};

use crate::World;

/// Starts MPI, runs `job` on this rank, and ends MPI. A process can do that once.
///
/// The rank's [device](World::device) becomes the default. If `job` gives an error or panics on any rank, that
/// is printed and the whole job ends with status 1. Without `mpirun` there is one rank.
///
/// # Panics
/// If MPI has been started before: [`run_on`] is for that.
pub fn run<R, E: Display>(job: impl FnOnce(&World) -> Result<R, E>) -> R {
    // Only the calling thread sends messages, but the CPU backend has others.
    let started = mpi::initialize_with_threading(Threading::Funneled);
    let (universe, _) = started.expect("MPI has been started before, so use `run_on`");
    run_on(&universe.world(), job)
}

/// Like [`run`], for a program that starts MPI itself, with `MPI_THREAD_FUNNELED` or more. Every rank of `ranks`
/// calls it, on a thread that may use MPI. Its messages never mix with those of the program.
pub fn run_on<R, E: Display>(
    ranks: &impl Communicator,
    job: impl FnOnce(&World) -> Result<R, E>,
) -> R {
    let world = own_device(ranks).and_then(|device| World::new(ranks.duplicate(), device));
    let world = world.unwrap_or_else(|error| fail(ranks, error));
    world.device().make_default();
    match catch_unwind(AssertUnwindSafe(|| job(&world))) {
        Ok(Ok(result)) => world.finish().map_or_else(|error| fail(ranks, error), |()| result),
        Ok(Err(error)) => fail(ranks, error),
        Err(_) => fail(ranks, "it panicked"),
    }
}

fn fail(ranks: &impl Communicator, why: impl Display) -> ! {
    abort(ranks, &format!("rank {}: {why}", ranks.rank()))
}

/// Ends the job for a reason that every rank knows, and prints it once. Every rank calls this.
pub(crate) fn abort_together(ranks: &SimpleCommunicator, why: &str) -> ! {
    if ranks.rank() == 0 {
        abort(ranks, why);
    }
    // Rank 0 never comes. To abort at once could end it before it has printed.
    ranks.barrier();
    ranks.abort(1)
}

/// Ends every rank, since the others may be waiting for this one.
fn abort(ranks: &impl Communicator, why: &str) -> ! {
    // One write, so that the lines of several ranks do not mix.
    let line = format!("vsip-mpi: {why}\n");
    eprint!("{line}");
    ranks.abort(1)
}

fn own_device(ranks: &impl Communicator) -> Result<Device> {
    let rank_on_node = ranks.split_shared(ranks.rank()).rank() as usize;
    let name = std::env::var("VSIP_DEVICE").unwrap_or_default().trim().to_lowercase();
    let gpus = if ["", "auto", "cuda"].contains(&&name[..]) { Device::cuda_count() } else { 0 };
    match gpus {
        0 => Device::try_default(),
        _ if name == "cuda" => Device::cuda(rank_on_node % gpus),
        _ => Ok(Device::cuda(rank_on_node % gpus).unwrap_or_else(|_| Device::cpu())),
    }
}

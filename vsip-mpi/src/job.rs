//! Starts a job's ranks, and ends them together.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mpi::topology::SimpleCommunicator;
use mpi::traits::{AsRaw, Communicator, CommunicatorCollectives};
use mpi::{Threading, ffi};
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
/// calls it, on a thread that may use MPI, or the job ends. The default device stays changed afterwards.
/// Its messages never mix with those of the program.
pub fn run_on<R, E: Display>(
    ranks: &impl Communicator,
    job: impl FnOnce(&World) -> Result<R, E>,
) -> R {
    let world = duplicate(ranks).and_then(|own| {
        let device = own_device(&own)?;
        World::new(own, device)
    });
    let world = world.unwrap_or_else(|error| fail(ranks, error));
    world.device().make_default();
    match catch_unwind(AssertUnwindSafe(|| job(&world))) {
        Ok(Ok(result)) => world.finish().map_or_else(|error| fail(ranks, error), |()| result),
        Ok(Err(error)) => fail(ranks, error),
        Err(_) => fail(ranks, "it panicked"),
    }
}

/// A communicator of our own, if MPI's rules let this thread use one.
fn duplicate(ranks: &impl Communicator) -> Result<SimpleCommunicator> {
    let mut is_main = 0;
    // SAFETY: any thread may ask, and the answer is one `int`.
    unsafe { ffi::MPI_Is_thread_main(&raw mut is_main) };
    match mpi::environment::threading_support() {
        Threading::Single => {
            fail!(Unavailable, "MPI allows one thread, and vsip needs MPI_THREAD_FUNNELED or more")
        }
        Threading::Funneled if is_main == 0 => {
            fail!(
                InvalidArgument,
                "with MPI_THREAD_FUNNELED only the thread that started MPI may use it"
            )
        }
        _ if ranks.test_inter() => {
            fail!(InvalidArgument, "the ranks are two groups: merge the intercommunicator first")
        }
        _ => {}
    }
    let own = ranks.duplicate();
    // It inherits the program's handler, but the `mpi` crate drops error codes, so a failure must not return.
    // SAFETY: the communicator is live, and the handler is one of MPI's own.
    unsafe { ffi::MPI_Comm_set_errhandler(own.as_raw(), ffi::RSMPI_ERRORS_ARE_FATAL) };
    Ok(own)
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

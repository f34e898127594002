//! Jobs within a program that has started MPI itself.

use vsip::Result;
use vsip_mpi::Spread::Block;
use vsip_mpi::mpi::topology::{Color, InterCommunicator, SimpleCommunicator};
use vsip_mpi::mpi::traits::{AsRaw, Communicator, FromRaw};
use vsip_mpi::mpi::{self, Threading, ffi};
use vsip_mpi::{Distributed, Map, World, run_on};

use crate::launch::launch_program;

fn count(world: &World) -> Result<f32> {
    Distributed::<f32, _>::ones(10 * world.size(), &Map::new(world, [Block])?)?.sum().get()
}

fn on_another_thread(threading: Threading) {
    let _universe = mpi::initialize_with_threading(threading);
    let job = std::thread::spawn(|| run_on(&SimpleCommunicator::world(), count));
    assert_eq!(job.join().unwrap(), 20.0);
}

#[track_caller]
fn assert_ends(outcome: Option<(bool, String)>, cause: Option<&str>) {
    if let Some((is_success, printed)) = outcome {
        assert_eq!(is_success, cause.is_none(), "{printed}");
        assert!(printed.contains(cause.unwrap_or("1 passed")), "{printed}");
    }
}

#[test]
fn groups_of_ranks_run_jobs_of_their_own_twice() {
    let program = || {
        let (universe, _) = mpi::initialize_with_threading(Threading::Funneled).unwrap();
        let parity = universe.world().rank() % 2;
        let group = universe.world().split_by_color(Color::with_value(parity)).unwrap();
        let expected = if parity == 0 { 20.0 } else { 10.0 };
        assert_eq!([run_on(&group, count), run_on(&group, count)], [expected; 2]);
    };
    assert_ends(launch_program(3, program), None);
}

#[test]
fn an_mpi_without_threads_is_refused() {
    let program = || _ = run_on(&mpi::initialize().unwrap().world(), count);
    assert_ends(launch_program(2, program), Some("needs MPI_THREAD_FUNNELED"));
}

#[test]
fn another_thread_is_refused_if_mpi_is_funneled() {
    let outcome = launch_program(2, || on_another_thread(Threading::Funneled));
    assert_ends(outcome, Some("only the thread that started MPI"));
}

#[test]
fn another_thread_is_welcome_if_mpi_is_serialized() {
    assert_ends(launch_program(2, || on_another_thread(Threading::Serialized)), None);
}

#[test]
fn an_intercommunicator_is_refused() {
    let program = || {
        let (universe, _) = mpi::initialize_with_threading(Threading::Funneled).unwrap();
        let (world, alone) = (universe.world(), SimpleCommunicator::self_comm());
        // SAFETY: the communicators are live, the other rank makes the matching call, and the result is new.
        let pair = unsafe {
            let (mut raw, peer) = (ffi::RSMPI_COMM_NULL, 1 - world.rank());
            ffi::MPI_Intercomm_create(alone.as_raw(), 0, world.as_raw(), peer, 0, &raw mut raw);
            InterCommunicator::from_raw(raw)
        };
        run_on(&pair, count);
    };
    assert_ends(launch_program(2, program), Some("merge the intercommunicator"));
}

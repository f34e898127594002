//! Starts the calling test again, as the ranks of a job.

use std::process::Command;

use vsip::Result;
use vsip_mpi::World;

/// Set for the ranks.
const IS_A_RANK: &str = "VSIP_TEST_RANK";

/// Whether the job succeeded, and all that it printed. It gives `None` on a rank, once `job` has run there.
pub fn launch<F>(ranks: usize, settings: &[(&str, &str)], job: F) -> Option<(bool, String)>
where
    F: FnOnce(&World) -> Result<()>,
{
    start::<F>(ranks, settings, || vsip_mpi::run(job))
}

/// The same, for a `program` that starts MPI itself.
pub fn launch_program<F: FnOnce()>(ranks: usize, program: F) -> Option<(bool, String)> {
    start::<F>(ranks, &[], program)
}

fn start<Closure>(
    ranks: usize,
    settings: &[(&str, &str)],
    program: impl FnOnce(),
) -> Option<(bool, String)> {
    if std::env::var_os(IS_A_RANK).is_some() {
        program();
        return None;
    }
    // The closure's type is named after the test that has it.
    let path =
        std::any::type_name::<Closure>().split("::").skip(1).take(2).collect::<Vec<_>>().join("::");
    let output = Command::new("mpirun")
        .args([
            "--oversubscribe",
            "--bind-to",
            "none",
            "--timeout",
            "400",
            "-n",
            &ranks.to_string(),
        ])
        .arg(std::env::current_exe().unwrap())
        .args([&path, "--exact", "--include-ignored", "--nocapture"])
        .envs([(IS_A_RANK, "1"), ("RAYON_NUM_THREADS", "1")])
        .envs([("OMPI_ALLOW_RUN_AS_ROOT", "1"), ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")])
        // Shared memory alone, and no spinning on cores that other ranks need.
        .envs([("OMPI_MCA_pml", "ob1"), ("OMPI_MCA_btl", "^tcp,openib,ofi,uct")])
        .env("OMPI_MCA_mpi_yield_when_idle", "1")
        .envs(settings.iter().copied())
        .output()
        .expect("these tests need Open MPI's mpirun");
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(!printed.contains("time limit for job execution"), "it hung:\n{printed}");
    Some((output.status.success(), printed))
}

pub fn passes_on<F>(counts: &[usize], settings: &[(&str, &str)], job: F)
where
    F: FnOnce(&World) -> Result<()> + Copy,
{
    for &ranks in counts {
        let Some((is_success, printed)) = launch(ranks, settings, job) else { return };
        let passes = printed.matches("1 passed").count();
        assert!(is_success && passes == ranks, "on {ranks} ranks:\n{printed}");
    }
}

/// On 1 to 4 ranks. A GPU compiles for every random case, so there it is 3 ranks alone.
pub fn passes<F: FnOnce(&World) -> Result<()> + Copy>(job: F) {
    passes_on(if vsip::Device::cuda_count() == 0 { &[1, 2, 3, 4] } else { &[3] }, &[], job);
}

/// The job must fail, and print each of the `causes`.
pub fn ends_with(causes: &[&str], job: impl FnOnce(&World) -> Result<()>) {
    let Some((is_success, printed)) = launch(3, &[], job) else { return };
    assert!(!is_success && causes.iter().all(|cause| printed.contains(cause)), "{printed}");
}

//! The conformance suite, on the default device.
//!
//! `VSIP_SEED` and `VSIP_CASES` choose other graphs, and more of them.

use rayon::prelude::*;
use vsip::Device;
use vsip::conformance::proptest::strategy::Strategy;
use vsip::conformance::{
    Graph, Scarce, check_elementwise_step, check_graph, check_step, compile_graph,
    compile_only_device, compile_step, runner, strategy,
};

/// The cases are split over this many seeds, to run side by side.
const STREAMS: u64 = 16;

fn setting(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |text| text.parse().expect("the setting is a number"))
}

fn for_random_graphs(seed: u64, cases: u64, check: impl Fn(&Graph) -> Result<(), String> + Sync) {
    for_each_drawn(|| strategy::graph(16), seed, cases, check);
}

fn for_each_drawn<S: Strategy<Value = Graph>>(
    strategy: impl Fn() -> S + Sync,
    seed: u64,
    cases: u64,
    check: impl Fn(&Graph) -> Result<(), String> + Sync,
) {
    let first_seed = (setting("VSIP_SEED", 0) + seed) * STREAMS;
    (first_seed..first_seed + STREAMS).into_par_iter().for_each(|seed| {
        let outcome = runner(seed, cases.div_ceil(STREAMS) as u32).run(&strategy(), |graph| {
            check(&graph).map_err(vsip::conformance::proptest::test_runner::TestCaseError::fail)
        });
        outcome.unwrap_or_else(|failure| panic!("{failure}"));
    });
}

#[test]
fn every_operation_matches_the_reference_on_every_type() {
    let device = Device::try_default().unwrap();
    let failure = |graph: Graph| {
        check_graph(&device, &graph).err().map(|failure| format!("{failure}\n{graph:?}"))
    };
    let failures: Vec<String> =
        Graph::for_each_operation().par_bridge().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn random_graphs_match_the_reference_and_fuse_to_the_same_bits() {
    let device = Device::try_default().unwrap();
    for_random_graphs(0, setting("VSIP_CASES", 800), |graph| {
        check_graph(&device, graph).map_err(|failure| failure.to_string())
    });
}

#[test]
fn so_they_do_with_transforms_that_are_built_from_short_ones() {
    let scarce = Scarce::with_short_transforms(&Device::cpu());
    for_random_graphs(2, setting("VSIP_CASES", 800) / 2, |graph| {
        check_graph(scarce.device(), graph).map_err(|failure| failure.to_string())
    });
}

#[test]
fn every_operation_has_the_same_bits_in_the_step_of_a_recurrence() {
    let device = Device::try_default().unwrap();
    let failure = |graph: Graph| {
        check_elementwise_step(&device, &graph).err().map(|failure| format!("{failure}\n{graph:?}"))
    };
    let failures: Vec<String> =
        Graph::for_each_operation().par_bridge().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn random_steps_match_the_same_graph_in_a_loop() {
    let device = Device::try_default().unwrap();
    for_each_drawn(
        || strategy::step(10),
        3,
        setting("VSIP_CASES", 800) / 4,
        |graph| check_step(&device, graph).map_err(|failure| failure.to_string()),
    );
}

#[test]
fn so_they_do_with_no_machine_code() {
    let device = Device::builder("cpu").jit(false).open().unwrap();
    for_each_drawn(
        || strategy::step(10),
        5,
        setting("VSIP_CASES", 800) / 8,
        |graph| check_step(&device, graph).map_err(|failure| failure.to_string()),
    );
}

#[test]
#[ignore = "needs NVRTC"]
fn generated_loops_compile_for_sm_75() {
    let device = compile_only_device(75).unwrap();
    for_each_drawn(
        || strategy::step(10),
        4,
        48,
        |graph| compile_step(&device, graph).map_err(|error| error.to_string()),
    );
    assert!(device.stats().compiles >= 48);
}

#[test]
#[ignore = "needs NVRTC"]
fn generated_cuda_compiles_for_sm_75_and_sm_90() {
    let [old, new] = [75, 90].map(|architecture| compile_only_device(architecture).unwrap());
    // What an operation needs, the oldest architecture is the likeliest to lack.
    Graph::for_each_operation().par_bridge().for_each(|graph| compile_graph(&old, &graph).unwrap());
    for (seed, device) in [(0, &old), (1, &new)] {
        for_random_graphs(seed, 128, |graph| {
            compile_graph(device, graph).map_err(|error| error.to_string())
        });
    }
    let compiles = [old, new].map(|device| device.stats().compiles);
    assert!(compiles[0] > 400 && compiles[1] > 100, "{compiles:?}");
}

#[test]
#[ignore = "needs NVRTC"]
fn a_device_that_gives_only_zeros_does_not_pass() {
    let device = compile_only_device(90).unwrap();
    assert!(Graph::for_each_operation().take(3).all(|graph| check_graph(&device, &graph).is_err()));
}

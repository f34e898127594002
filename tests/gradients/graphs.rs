//! The graphs of the conformance suite. `VSIP_SEED` and `VSIP_CASES` choose others, and more of them.

use std::cell::Cell;

use vsip::Device;
use vsip::conformance::{check_gradient, runner, strategy};

fn setting(variable: &str, default: u32) -> u32 {
    std::env::var(variable).map_or(default, |text| text.parse().expect("the setting is a number"))
}

#[test]
fn random_graphs_match_finite_differences() {
    let (device, cases, compared) =
        (Device::try_default().unwrap(), setting("VSIP_CASES", 200), Cell::new(0));
    let outcome =
        runner(setting("VSIP_SEED", 0).into(), cases).run(&strategy::graph(10), |graph| {
            check_gradient(&device, &graph)
                .map(|is_smooth| compared.set(compared.get() + u32::from(is_smooth)))
        });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    println!("{} of {cases} graphs were compared", compared.get());
    assert!(compared.get() > cases / 5);
}

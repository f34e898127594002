//! Clips and filters, on the default device.

mod cast;
mod chain;
mod clips;
mod contrast;
mod deblock;
mod drawing;
mod skin;
mod stabilize;

type Outcome = vsip::Result<()>;

#[track_caller]
fn assert_refused<T>(outcome: vsip::Result<T>, cause: &str) {
    let Err(error) = outcome else { panic!("it was accepted") };
    assert!(error.to_string().contains(cause), "{error:?}");
}

/// Runs `test` on a device of its own, so that other tests do not move its counters.
fn alone(test: impl FnOnce(&vsip::Device) -> Outcome) -> Outcome {
    let device = vsip::Device::builder(vsip::Device::try_default()?.name()).open()?;
    device.scope(|| test(&device))
}

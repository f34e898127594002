//! The library under strain, on the default device: without memory, on many threads, for long, and at great size.

mod endurance;
mod heap;
mod huge;
mod refusals;
mod skeletons;
mod threads;

use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use vsip::ndarray::IntoDimension;
use vsip::prelude::*;
use vsip::signal::Random;

type Outcome = vsip::Result<()>;

/// Some tests measure the whole process's memory, or take all of the device's.
static PROCESS: RwLock<()> = RwLock::new(());

fn beside_others() -> RwLockReadGuard<'static, ()> {
    PROCESS.read().unwrap_or_else(PoisonError::into_inner)
}

fn alone() -> RwLockWriteGuard<'static, ()> {
    PROCESS.write().unwrap_or_else(PoisonError::into_inner)
}

fn setting(variable: &str, default: usize) -> usize {
    std::env::var(variable).map_or(default, |text| text.parse().expect("the setting is a number"))
}

fn own_device() -> vsip::Result<Device> {
    Device::builder(Device::try_default()?.name()).pooling(true).open()
}

/// Pending, and the same on every device.
fn noise<D: vsip::Dimension>(shape: impl IntoDimension<Dim = D>, seed: u64) -> Array<f32, D> {
    Random::new(seed).uniform::<f32, D>(shape) - 0.5
}

fn bits<D: vsip::Dimension>(array: &Array<f32, D>) -> vsip::Result<Vec<u32>> {
    Ok(array.to_vec()?.into_iter().map(f32::to_bits).collect())
}

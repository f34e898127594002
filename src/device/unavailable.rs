//! The stand-in for a default device that could not be opened.

use std::mem::MaybeUninit;
use std::sync::Arc;

use vsip_core::Context;
use vsip_core::backend::{Address, Backend, Launcher, Properties};
use vsip_core::kernel::Kernel;
use vsip_core::routine::Routine;

use super::Device;
use crate::{Error, Result};

/// A device on which everything fails with `error`. Constructors return no `Result`, so this carries
/// the error to the first call that does.
pub(super) fn unavailable(name: &str, error: Error) -> Device {
    Device { context: Context::new(Arc::new(Unavailable { name: name.to_owned(), error }), false) }
}

struct Unavailable {
    name: String,
    error: Error,
}

// SAFETY: it gives out no memory, and reports success for nothing.
unsafe impl Backend for Unavailable {
    fn properties(&self) -> Properties {
        let (name, description) = (self.name.clone(), "unavailable".to_owned());
        Properties {
            name,
            description,
            shares_host_memory: false,
            idle_capacity: 0,
            multiplies_f16: true,
            reduces_vector_products: false,
            busy_lanes: 1,
            max_scattered_stores: usize::MAX,
            filter_costs: Default::default(),
            fft_limits: None,
        }
    }

    fn allocate(&self, _: usize) -> Result<Address> {
        Err(self.error.clone())
    }

    unsafe fn free(&self, _: Address, _: usize) {}

    unsafe fn upload(&self, _: &[u8], _: Address) -> Result<()> {
        Err(self.error.clone())
    }

    unsafe fn download(&self, _: Address, _: &mut [MaybeUninit<u8>]) -> Result<()> {
        Err(self.error.clone())
    }

    fn prepare(&self, _: &Kernel) -> Result<Box<dyn Launcher>> {
        Err(self.error.clone())
    }

    fn prepare_routine(&self, _: &Routine) -> Result<Box<dyn Launcher>> {
        Err(self.error.clone())
    }

    fn source(&self, _: &Kernel) -> String {
        format!("none: {}", self.error)
    }

    fn synchronize(&self) -> Result<()> {
        Err(self.error.clone())
    }
}

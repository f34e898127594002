//! Linear algebra, on cuBLAS and cuSOLVER.
//!
//! The libraries take column-major matrices, so a row-major result is asked for as its transpose.

mod call;
mod condition;
mod cublas;
mod cusolver;
mod factor;
mod kernels;
mod product;
mod spectrum;
mod typed;

use std::sync::{Arc, Mutex};

use vsip_core::Result;
use vsip_core::backend::{Arguments, Launcher};
use vsip_core::linalg::{Linalg, Task};
use vsip_core::memory::lock;

use crate::cuda::shortage::reclaiming;
use crate::cuda::stream::Stream;
use crate::engine::Engine;
use call::Call;
use cublas::Cublas;
use cusolver::Cusolver;

/// cuBLAS and cuSOLVER for one stream, each loaded on first use. Each serves one thread at a time.
pub struct Libraries {
    engine: Arc<Engine<Stream>>,
    cublas: Mutex<Option<Cublas>>,
    cusolver: Mutex<Option<Cusolver>>,
}

impl Libraries {
    pub fn new(engine: Arc<Engine<Stream>>) -> Arc<Self> {
        Arc::new(Self { engine, cublas: Mutex::default(), cusolver: Mutex::default() })
    }

    pub fn prepare(self: &Arc<Self>, linalg: &Linalg) -> Result<Box<dyn Launcher>> {
        Ok(Box::new(Prepared { libraries: self.clone(), linalg: linalg.clone() }))
    }
}

impl Drop for Libraries {
    fn drop(&mut self) {
        let (cublas, cusolver) = (lock(&self.cublas).take(), lock(&self.cusolver).take());
        if cublas.is_some() || cusolver.is_some() {
            // A lost context has taken their resources with it.
            let stream = &self.engine.target;
            let _ = stream.synchronize().and_then(|()| {
                // SAFETY: the context is current, and the stream has drained.
                stream.call("closing its libraries", || unsafe {
                    cusolver.into_iter().for_each(|library| library.close());
                    cublas.into_iter().for_each(|library| library.close());
                    Ok(())
                })
            });
        }
    }
}

struct Prepared {
    libraries: Arc<Libraries>,
    linalg: Linalg,
}

impl Launcher for Prepared {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        reclaiming(arguments.pool, || {
            // SAFETY: the caller's promise is the same.
            self.run(&unsafe { Call::new(&self.libraries, &self.linalg, arguments) })
        })
    }
}

impl Prepared {
    fn run(&self, call: &Call<'_>) -> Result<()> {
        match self.linalg.task {
            Task::Product => call.product(),
            Task::Substitute { is_lower, is_unit } => call.substitute(is_lower, is_unit),
            Task::Condition { is_lower, is_unit } => call.condition(is_lower, is_unit),
            Task::Cholesky => call.cholesky(),
            Task::Lu => call.lu(),
            Task::Qr => call.qr(),
            Task::Reflect { is_adjoint } => call.reflect(is_adjoint),
            Task::Svd { has_vectors } => call.svd(has_vectors),
            Task::Eigen { has_vectors } => call.eigen(has_vectors),
            Task::Toeplitz => call.toeplitz(),
        }
    }
}

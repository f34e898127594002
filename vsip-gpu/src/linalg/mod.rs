//! Linear algebra.

use std::sync::Arc;

use vsip_core::Result;
use vsip_core::backend::Launcher;
use vsip_core::linalg::Linalg;

use crate::cuda::stream::Stream;
use crate::engine::Engine;

/// cuBLAS and cuSOLVER for one stream, each loaded on first use.
pub struct Libraries {
    _engine: Arc<Engine<Stream>>,
}

impl Libraries {
    pub fn new(engine: Arc<Engine<Stream>>) -> Arc<Self> {
        Arc::new(Self { _engine: engine })
    }

    pub fn prepare(self: &Arc<Self>, linalg: &Linalg) -> Result<Box<dyn Launcher>> {
        match *linalg {}
    }
}

//! An array whose memory another library shares, and may write.
//!
//! No other node holds the base's while it is lent: those that did keep the old memory, and each later operation runs
//! at once. So the borrower's writes show in the array and its views, and nowhere else.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use vsip_core::Result;
use vsip_core::graph::Node;
use vsip_core::memory::lock;

use super::{Access, Array, Base};
use crate::call::settled;
use crate::dlpack::gpu;

/// The array is lent until this is dropped.
pub struct Lent(Arc<Base>);

impl Drop for Lent {
    fn drop(&mut self) {
        self.0.borrowers.fetch_sub(1, Ordering::Release);
    }
}

impl Array {
    /// Whether it can be [lent](Self::lend).
    pub fn is_lendable(&self) -> bool {
        matches!(self.access, Access::Writable | Access::Scalar)
            && !self.shape().contains(&0)
            && self.place().is_contiguous()
    }

    /// Evaluates it, and gives a node for its memory.
    pub fn lend(&self) -> Result<(Node, Lent)> {
        let mut base = lock(&self.base.node);
        if !self.base.is_lent() {
            base.lend_mut(|_| Ok(()))?;
        }
        let memory = self.place().read(&base)?.alias()?;
        self.base.borrowers.fetch_add(1, Ordering::Relaxed);
        Ok((memory, Lent(self.base.clone())))
    }
}

/// DLPack does not say which streams they have used since.
pub fn wait_for_borrowers(base: &Node) -> Result<()> {
    gpu(base.context()).map_or(Ok(()), |gpu| gpu.synchronize_context())
}

/// Lets `writer` change a copy of `base`, and puts that in the memory that the borrowers see.
pub fn write(base: &Node, writer: impl FnOnce(&mut Node) -> Result<()>) -> Result<()> {
    wait_for_borrowers(base)?;
    let mut written = base.clone();
    writer(&mut written)?;
    // SAFETY: no pending node reads a base that is lent. A thread that reads it meanwhile has a race, as in NumPy.
    unsafe { base.overwrite(&settled(written)?) }?;
    base.context().backend.synchronize()
}

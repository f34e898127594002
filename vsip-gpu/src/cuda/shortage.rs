//! Handles running out of the memory that the driver and the libraries allocate outside the pool.

use vsip_core::memory::Pool;
use vsip_core::{Error, ErrorKind, Result};

/// More than a library takes for a handle or for the code of a routine.
const AMPLE_BYTES: usize = 256 << 20;

/// Reports a library's failure on a nearly full GPU as out of memory. The libraries often report
/// that as a failure to initialise or as an internal error.
pub fn blame(error: Error, free_bytes: usize) -> Error {
    if error.kind() != ErrorKind::Device || free_bytes >= AMPLE_BYTES {
        return error;
    }
    let message = format!("out of memory, with {} MiB free: {error}", free_bytes >> 20);
    Error::new(ErrorKind::OutOfMemory, message)
}

/// Runs `launch`, and retries if it ran out of memory and the pool has idle buffers to free. A
/// retry is safe, since no launch writes its inputs.
#[inline]
pub fn reclaiming(pool: &Pool, mut launch: impl FnMut() -> Result<()>) -> Result<()> {
    match launch() {
        Err(error)
            if error.kind() == ErrorKind::OutOfMemory
                && pool.usage().idle + pool.usage().tables > 0 =>
        {
            pool.trim();
            launch()
        }
        outcome => outcome,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::Gpu;

    #[test]
    fn only_an_unexplained_failure_on_a_full_gpu_is_blamed_on_memory() {
        let blamed = |kind, free_bytes| blame(Error::new(kind, "status 1"), free_bytes);
        let error = blamed(ErrorKind::Device, 3 << 20);
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
        assert_eq!(error.to_string(), "out of memory, with 3 MiB free: status 1");
        assert_eq!(blamed(ErrorKind::Device, 1 << 30).kind(), ErrorKind::Device);
        assert_eq!(blamed(ErrorKind::Unavailable, 0).kind(), ErrorKind::Unavailable);
    }

    #[test]
    #[ignore = "needs a GPU"]
    fn on_a_gpu_idle_memory_is_given_back_to_a_launch_that_lacks_it() -> Result<()> {
        let gpu = Arc::new(Gpu::open(0, None)?);
        let pool = Pool::new(gpu.clone(), true);
        drop(pool.allocate(1 << 20)?);
        let failing = |kind| {
            reclaiming(&pool, || match pool.usage().idle {
                0 => Ok(()),
                _ => Err(gpu.engine.target.diagnose(Error::new(kind, "no room"))),
            })
        };
        assert_eq!(failing(ErrorKind::Compile), Err(Error::new(ErrorKind::Compile, "no room")));
        assert_eq!(failing(ErrorKind::OutOfMemory), Ok(()));
        Ok(())
    }
}

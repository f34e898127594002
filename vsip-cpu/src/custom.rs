//! Runs the Rust body of a user's operation.

use vsip_core::Result;
use vsip_core::backend::{Arguments, Launcher};
use vsip_core::routine::Custom;

pub struct Body(pub Custom);

impl Launcher for Body {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let Self(call) = self;
        for (&address, &(dtype, len)) in
            arguments.buffers[call.inputs.len()..].iter().zip(&call.outputs)
        {
            // SAFETY: the output has this size and no other user. Zeros are valid in every type.
            unsafe { (address as *mut u8).write_bytes(0, len * dtype.size()) };
        }
        (call.code.0.rust)(call, arguments);
        Ok(())
    }
}

//! vsip's arrays, spread over the processes and GPUs of an MPI job, as in parallel VSIPL++.
//!
//! Every rank runs the same program. A [`Map`] says which rank holds which elements, and a [`Distributed`] array
//! keeps each rank's part as an ordinary lazy array. Operations send messages only where they need another rank's
//! elements.
//!
//! ```
//! use vsip::prelude::*;
//! use vsip_mpi::{Distributed, Map, Spread};
//!
//! vsip_mpi::run(|world| -> vsip::Result<()> {
//!     let by_rows = Map::new(world, [Spread::Block, Spread::Whole])?;
//!     let x = Distributed::from_shape_fn((6, 8), &by_rows, |(row, _)| row as f32)?;
//!     let rows = (&x * 2.0 + 1.0).fft(); // one kernel on each rank, and no message
//!     let both = rows.fft_axis(Axis(0), None); // a corner turn, then one kernel
//!     assert_eq!(both.norm().max().get()?.round(), 288.0);
//!     Ok(())
//! });
//! ```

#[macro_use(fail)]
extern crate vsip;

mod array;
mod index_set;
mod job;
mod layout;
mod map;
mod movement;
pub mod npy;
mod world;

pub use array::{Distributed, Matrix, Operand, Summable, Tensor, Value, Vector};
pub use job::{run, run_on};
pub use map::{Map, Spread};
pub use movement::Transport;
/// The crate whose communicators [`run_on`] takes.
pub use mpi;
pub use world::{Traffic, World};

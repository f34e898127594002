//! Makes lazy values behave as memory that views share.
//!
//! `storage.rs` is a block's `data.rs` behind its lock. Array calls go to `contents.rs`. Single elements and small
//! calls go through `loan.rs` on the CPU, and single elements through `window.rs` on a GPU.

mod contents;
mod data;
mod kept;
mod layout;
mod loan;
mod part;
mod site;
mod storage;
mod user;
mod window;

use vsip::{Array, IxDyn, Result, Vector};

pub use kept::Kept;
pub use layout::{Layout, Shape};
pub use loan::{Lender, Memory, Refusal};
pub use part::Part;
pub use site::Site;
pub use storage::{Storage, finish_pending_results};
pub use user::UserData;

/// A block's elements. Layouts and places have been checked against its length.
pub trait Elements<E>: Send + Sync {
    /// The elements at `layout`, for a call that runs at `site`.
    fn read(&self, layout: &Layout, site: Site) -> Result<Array<E, IxDyn>>;

    /// Replaces them by `value`, which has their shape and is on either device.
    fn write(&self, layout: &Layout, value: Array<E, IxDyn>) -> Result<()>;

    /// Replaces those at `places` by `values`, which are on one device. Of equal places the last wins.
    fn scatter(&self, places: Vector<usize>, values: Vector<E>) -> Result<()>;

    /// The element at `place`. The layout of the view hints at which will be wanted next.
    fn get(&self, place: usize, view: &Layout) -> Result<E>;

    /// Replaces it.
    fn put(&self, place: usize, view: &Layout, value: E) -> Result<()>;
}

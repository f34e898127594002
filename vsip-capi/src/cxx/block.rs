//! The storage of a `Dense`, which lends its memory so that the templates reach single elements inline.

use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

use vsip::{Element, Result, bridge};
use vsip_core::graph::Node;

use super::{Made, Region, Type, Value, exports, made, site, with_type};
use crate::memory::{Elements, Layout, Site, Storage};

/// The most elements that a walk along a block on a GPU fetches at once.
const FETCHED: usize = 1 << 16;

pub struct Block {
    len: usize,
    storage: Arc<dyn AnyStorage>,
}

impl Drop for Block {
    fn drop(&mut self) {
        self.storage.free();
    }
}

/// Storage of any type. Layouts and places have been checked.
trait AnyStorage {
    fn read_node(&self, layout: &Layout, site: Site) -> Result<Node>;
    fn write_node(&self, layout: &Layout, value: Node) -> Result<()>;
    /// Null if the block is on a GPU, and is not yet worth fetching.
    fn memory(&self, is_written: bool, is_needed: bool) -> Result<*mut c_void>;
    /// # Safety
    /// `element` points to one of its type.
    unsafe fn exchange(&self, run: &Layout, element: *mut c_void, is_written: bool) -> Result<()>;
    fn free(&self);
}

impl<E: Element> AnyStorage for Storage<E> {
    fn read_node(&self, layout: &Layout, site: Site) -> Result<Node> {
        Ok(bridge::node(&self.read(layout, site)?).clone())
    }

    fn write_node(&self, layout: &Layout, value: Node) -> Result<()> {
        self.write(layout, bridge::array(value)?)
    }

    fn memory(&self, is_written: bool, is_needed: bool) -> Result<*mut c_void> {
        self.with_data(false, |data| match is_needed || data.is_worth_lending() {
            true => Ok(data.lend(is_written)?.cast()),
            false => Ok(ptr::null_mut()),
        })
    }

    unsafe fn exchange(&self, run: &Layout, element: *mut c_void, is_written: bool) -> Result<()> {
        // SAFETY: the caller promises the element.
        let element = unsafe { &mut *element.cast::<E>() };
        match is_written {
            true => self.put(run.offset, run, *element),
            false => self.get(run.offset, run).map(|found| *element = found),
        }
    }

    fn free(&self) {
        self.destroy();
    }
}

exports! {
    /// A block of zeros.
    fn new_block(of: Type, len: usize) -> Made<Block> {
        let storage = with_type!(native, of.get(), T => {
            let storage = Storage::<T>::new(len)?;
            storage.admit_zeros();
            storage as Arc<dyn AnyStorage>
        });
        Ok(Some(Box::new(Block { len, storage })))
    }

    /// A block that holds `value`, and lives where that is.
    fn block_of(value: &Value, is_far: &mut bool) -> Made<Block> {
        let (len, home) = (value.node().len(), value.site());
        let storage = with_type!(native, value.node().dtype(), T => {
            let storage = Storage::<T>::at(Some(home), len)?;
            storage.admit_value(value.array()?);
            storage as Arc<dyn AnyStorage>
        });
        *is_far = home == Site::Far;
        Ok(Some(Box::new(Block { len, storage })))
    }

    fn free_block(block: Made<Block>) -> () {
        drop(block);
        Ok(())
    }

    /// The value of a region. It ends a loan for writing.
    fn read(block: &Block, region: &Region, is_far: bool) -> Made {
        made(block.storage.read_node(&region.within(block.len)?, site(is_far))?)
    }

    /// Replaces a region by `value`, which has its shape. It ends any loan.
    fn write(block: &Block, region: &Region, value: Made) -> bool {
        // Another handle on the value would keep a later write from being in place.
        let node = value.expect("the templates pass a value").node().clone();
        block.storage.write_node(&region.within(block.len)?, node).map(|()| true)
    }

    /// The block's elements on the host. Unless it `is_needed`, that is null for one that is better left on a GPU.
    fn lend(block: &Block, is_written: bool, is_needed: bool) -> *mut c_void {
        block.storage.memory(is_written, is_needed)
    }

    /// Reads or writes one element of a block that is not on loan.
    fn exchange(block: &Block, place: usize, element: *mut c_void, is_written: bool) -> bool {
        let run = Layout::new(place, &[(1, FETCHED.min(block.len.saturating_sub(place)))]);
        run.check(block.len)?;
        // SAFETY: the templates pass an element of the block's type.
        unsafe { block.storage.exchange(&run, element, is_written) }.map(|()| true)
    }
}

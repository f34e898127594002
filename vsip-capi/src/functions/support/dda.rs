//! Direct data access. It always goes through a buffer, since a block's memory moves as calls replace its value.

use std::any::TypeId;
use std::cell::UnsafeCell;
use std::ffi::c_uint;

use vsip::Dimension;

use super::attributes::{AttributesOf, Described};
use super::dda_buffer::{ARRAY, Aligned, Arrangement, DataLayout, INTERLEAVED, SPLIT, allocate};
use crate::abi::{Object, Plain, Shared, named};
use crate::block::Block;
use crate::memory::{Layout, Site, UserData};
use crate::prelude::*;

/// `vsip_dda_sync_policy`.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Policy(c_uint);

named!(Policy: "vsip_dda_sync_policy";);
impl Plain for Policy {}

const IN: c_uint = 1;
const OUT: c_uint = 2;
const COPY: c_uint = 4;

/// A buffer that stands for the elements that a view had when it was made.
#[object("dda_{,c}{v,m,t}data_{f,d,i}", "dda_{v,m,t}data_{bl}", "dda_{v}data_{vi,mi,ti}")]
struct Proxy<T: Item, D: Described> {
    block: Shared<Block<T>>,
    view: Layout,
    policy: Policy,
    arrangement: Arrangement,
    data: UserData<T>,
    /// What `data` points into, unless the program gave a buffer.
    _room: Vec<Aligned>,
    /// The program gets pointers to these.
    described: UnsafeCell<(AttributesOf<T, D>, DataLayout)>,
}

// SAFETY: its pointers are to memory that lives as long as it does, and a program may not change an object while
// another thread uses it.
unsafe impl<T: Item, D: Described> Send for Proxy<T, D> {}
// SAFETY: likewise.
unsafe impl<T: Item, D: Described> Sync for Proxy<T, D> {}

fn arrangement<T: Item, D: Dimension>(
    view: &ViewMut<T, D>,
    layout: *mut DataLayout,
) -> Result<Arrangement> {
    // SAFETY: the standard has the program pass a layout or NULL, and any bits are valid in one.
    let wanted = unsafe { layout.as_ref() }.copied();
    let is_complex = TypeId::of::<T>() == TypeId::of::<Complex<T::Word>>();
    Arrangement::new::<T>(view.layout(), wanted, is_complex)
}

impl<T: Item, D: Described + Dimension> Proxy<T, D>
where
    Self: Object,
{
    /// # Safety
    /// Unless it is null, `buffer` has room for the required size while the object lives.
    unsafe fn create(
        view: &ViewMut<T, D>,
        layout: *mut DataLayout,
        policy: Policy,
        buffer: *mut T::Word,
    ) -> Result<Option<New<Self>>> {
        if policy.0 & (IN | OUT) == 0 || policy.0 > IN | OUT | COPY {
            return Ok(None);
        }
        let arrangement = arrangement(view, layout)?;
        let mut room = allocate::<T>(if buffer.is_null() { arrangement.len() } else { 0 })?;
        let mut data =
            UserData::<T>::packed(if buffer.is_null() { room.as_mut_ptr().cast() } else { buffer });
        if arrangement.settled.format == SPLIT {
            data.second = data.first.wrapping_add(arrangement.len());
        }
        let proxy = Self {
            block: view.descriptor().block.clone(),
            view: view.layout(),
            policy,
            arrangement,
            data,
            _room: room,
            described: (D::attributes(arrangement.layout(), None), arrangement.settled).into(),
        };
        // Even for output, so that elements which the program leaves alone keep their values.
        proxy.load()?;
        Ok(Some(proxy.into()))
    }

    fn load(&self) -> Result<()> {
        let value = self.block.elements.read(&self.view, self.block.home)?;
        // SAFETY: the buffer has the arrangement's size.
        unsafe { self.arrangement.fill(self.data, value) }
    }

    fn save(&self) -> Result<()> {
        // SAFETY: the buffer has the arrangement's size.
        let value = self.block.home.scope(|| unsafe { self.arrangement.read(self.data) })?;
        self.block.elements.write(&self.view, value)
    }

    /// Synchronises it in the `direction`, and gives the status.
    fn synchronise(&self, direction: c_uint) -> Result<c_int> {
        match self.policy.0 & direction {
            IN => self.load().map(|()| 0),
            OUT => self.save().map(|()| 0),
            _ => Ok(1),
        }
    }

    /// The buffer, if it has this format.
    fn data_as(&self, format: c_int) -> UserData<T> {
        if self.arrangement.settled.format == format { self.data } else { UserData::NULL }
    }
}

/// 1 for a view on the CPU, and 2 for one on a GPU. It is never 0, since access is through a copy.
#[family("dda_{,c}{v,m,t}cost_{f,d,i}", "dda_{v,m,t}cost_{bl}", "dda_{v}cost_{vi,mi,ti}")]
fn cost(view: ViewMut<T, D>, _layout: *mut DataLayout, _policy: Policy) -> c_int {
    if view.site() == Site::Near { 1 } else { 2 }
}

/// The elements of the buffer, with any padding.
#[family(
    "dda_{,c}{v,m,t}required_buffer_size_{f,d,i}",
    "dda_{v,m,t}required_buffer_size_{bl}",
    "dda_{v}required_buffer_size_{vi,mi,ti}"
)]
fn buffer_size(view: ViewMut<T, D>, layout: *mut DataLayout, _policy: Policy) -> Result<Length> {
    Ok(arrangement(&view, layout)?.len())
}

/// Copies the view to `buffer`, or if that is NULL to memory of the library's. With no `layout` that is dense, in the
/// order of the view's strides, and interleaved if it is complex. NULL if `view` is, or if `policy` is not valid.
#[family(
    "dda_{,c}{v,m,t}datacreate_{f,d,i}",
    "dda_{v,m,t}datacreate_{bl}",
    "dda_{v}datacreate_{vi,mi,ti}"
)]
fn create(
    view: Option<ViewMut<T, D>>,
    layout: *mut DataLayout,
    policy: Policy,
    buffer: *mut F,
) -> Result<Option<New<Proxy<T, D>>>> {
    let Some(view) = view else { return Ok(None) };
    // SAFETY: the standard has the program pass a buffer of the required size, or NULL.
    unsafe { Proxy::create(&view, layout, policy, buffer.cast()) }
}

/// Copies the buffer back if the policy has `OUT`, and frees the object. Nonzero for NULL.
#[family(
    "dda_{,c}{v,m,t}datadestroy_{f,d,i}",
    "dda_{v,m,t}datadestroy_{bl}",
    "dda_{v}datadestroy_{vi,mi,ti}"
)]
fn destroy(data: Owned<Proxy<T, D>>) -> Result<c_int> {
    let Some(proxy) = data.get() else { return Ok(1) };
    proxy.synchronise(OUT)?;
    data.destroy();
    Ok(0)
}

/// Copies the view to the buffer, or the buffer to the view. Nonzero for NULL, or if the policy lacks that direction.
#[family(
    "dda_{,c}{v,m,t}sync_{in,out}_{f,d,i}",
    "dda_{v,m,t}sync_{in,out}_{bl}",
    "dda_{v}sync_{in,out}_{vi,mi,ti}"
)]
fn synchronise(data: Option<Mut<Proxy<T, D>>>) -> Result<c_int> {
    data.map_or(Ok(1), |proxy| proxy.synchronise([IN, OUT][CHOICE]))
}

/// The layout of a buffer. The pointers are valid while its object lives, and `attrib` has no block.
#[structure(
    "dda_{,c}{v,m,t}dataattr_{f,d,i}",
    "dda_{v,m,t}dataattr_{bl}",
    "dda_{v}dataattr_{vi,mi,ti}"
)]
struct Attributes<T: Item, D: Described> {
    attrib: *mut AttributesOf<T, D>,
    layout: *mut DataLayout,
    sync_policy: Policy,
}

/// Describes the buffer. It does nothing if either is NULL.
#[family(
    "dda_{,c}{v,m,t}datagetattrib_{f,d,i}",
    "dda_{v,m,t}datagetattrib_{bl}",
    "dda_{v}datagetattrib_{vi,mi,ti}"
)]
fn describe(data: Option<Mut<Proxy<T, D>>>, attributes: Option<Out<Attributes<T, D>>>) {
    let Some((proxy, attributes)) = data.zip(attributes) else { return };
    let both = proxy.described.get();
    // SAFETY: the cell is within a live object.
    let (attrib, layout) = unsafe { (&raw mut (*both).0, &raw mut (*both).1) };
    attributes.set(Attributes { attrib, layout, sync_policy: proxy.policy });
}

/// The buffer. NULL if `data` is, or if the buffer has another format.
#[family(
    "dda_{v,m,t}ptr_{f,d,i,bl}",
    "dda_{v}ptr_{vi,mi,ti}",
    "dda_{c}{v,m,t}ptr_as_array_{f,d,i}"
)]
fn elements(data: Option<Mut<Proxy<T, D>>>) -> *mut T {
    data.map_or(UserData::NULL, |proxy| proxy.data_as(ARRAY)).first.cast()
}

/// The same for interleaved parts.
#[family("dda_{c}{v,m,t}ptr_as_inter_{f,d,i}")]
fn interleaved_parts(data: Option<Mut<Proxy<T, D>>>) -> *mut F {
    data.map_or(UserData::NULL, |proxy| proxy.data_as(INTERLEAVED)).first
}

/// The two halves of the buffer. Nonzero if `data` is NULL, or if the buffer has another format.
#[family("dda_{c}{v,m,t}ptr_as_split_{f,d,i}")]
fn split_parts(data: Option<Mut<Proxy<T, D>>>, real: Out<*mut F>, imaginary: Out<*mut F>) -> c_int {
    let parts = data.map_or(UserData::NULL, |proxy| proxy.data_as(SPLIT));
    if parts.first.is_null() {
        return 1;
    }
    real.set(parts.first);
    imaginary.set(parts.second);
    0
}

//! Views: the descriptor that a program holds, and what a call makes of one.

use std::cell::Cell;
use std::marker::PhantomData;

use vsip::{Array, Dimension, Element, Result};
use vsip_capi_macros::object;

use crate::abi::{Argument, Call, Const, Item, Mut, Named, New, Nullable, Object, Shared};
use crate::block::Block;
use crate::memory::{Layout, Shape, Site};
use crate::require;

/// A block, and a layout in it that the program may change.
#[object("{v,m,t}view_*")]
pub struct Descriptor<T: Item, D> {
    pub block: Shared<Block<T>>,
    /// It is checked when data is used, since programs pass through bad layouts while they set one up.
    pub layout: Cell<Layout>,
    rank: PhantomData<fn() -> D>,
}

// SAFETY: as with any C object, a program may not change a view while another thread uses it.
unsafe impl<T: Item, D> Sync for Descriptor<T, D> {}

impl<T: Item, D: Dimension> Descriptor<T, D>
where
    Self: Object,
{
    /// A new view of `block`.
    pub fn bind(block: Shared<Block<T>>, layout: Layout) -> New<Self> {
        Self { block, layout: layout.into(), rank: PhantomData }.into()
    }

    /// A view of all of a new block.
    pub fn create(layout: Layout) -> Result<New<Self>>
    where
        Block<T>: Object,
    {
        let block = New::from(Block::create(layout.shape().count())?);
        Ok(Self::bind(block.hand_over(), layout))
    }

    /// A new view and block that hold `value`, which is made on the block's device.
    pub fn holding(
        shape: &[usize],
        value: impl FnOnce() -> Result<Array<T::Element, D>>,
    ) -> Result<New<Self>>
    where
        Block<T>: Object,
    {
        let layout = Layout::dense(shape);
        let view = Self::create(layout)?;
        view.block.elements.write(&layout, view.block.home.scope(value)?.into_dyn())?;
        Ok(view)
    }

    /// Another view of the same block.
    pub fn derive<E: Dimension>(&self, layout: Layout) -> New<Descriptor<T, E>>
    where
        Descriptor<T, E>: Object,
    {
        Descriptor::bind(self.block.clone(), layout)
    }

    #[inline]
    pub fn get(&self, index: &[usize]) -> Result<T> {
        let layout = self.current_layout();
        self.block.elements.get(layout.place(index, self.block.len)?, layout).map(T::from_element)
    }

    #[inline]
    pub fn put(&self, index: &[usize], value: T) -> Result<()> {
        let layout = self.current_layout();
        self.block.elements.put(layout.place(index, self.block.len)?, layout, value.to_element())
    }

    /// The layout without a copy, which would be a fifth of a `get`.
    #[inline]
    pub fn current_layout(&self) -> &Layout {
        // SAFETY: no caller changes it or calls the program, and no other thread may change it.
        unsafe { &*self.layout.as_ptr() }
    }
}

/// A view whose data a call uses. It lies within its block, and has a say in where the call runs.
pub struct View<T: Item, D, const IS_CONST: bool = true> {
    descriptor: Const<Descriptor<T, D>>,
    label: &'static str,
    layout: Layout,
    site: Site,
}

/// A [`View`] that the standard declares without `const`.
pub type ViewMut<T, D> = View<T, D, false>;

impl<T: Item, D: Dimension, const IS_CONST: bool> View<T, D, IS_CONST> {
    pub fn descriptor(&self) -> &Descriptor<T, D> {
        &self.descriptor
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    pub fn shape(&self) -> Shape {
        self.layout.shape()
    }

    /// Where the call runs.
    pub fn site(&self) -> Site {
        self.site
    }

    /// Other elements of the same block, such as the first rows of this view.
    pub fn with_layout(&self, layout: Layout) -> Result<Self> {
        layout.check(self.descriptor.block.len).map(|()| Self { layout, ..*self })
    }

    /// Fails unless it has this shape.
    pub fn require_shape(&self, shape: &[usize]) -> Result<()> {
        let (label, own) = (self.label, self.shape());
        require!(
            own.iter().eq(shape),
            "`{label}` has {own} elements, and needs {}",
            Shape::new(shape)
        );
        Ok(())
    }

    /// Its value now, on the call's device. Later writes do not change that.
    pub fn read(&self) -> Result<Array<T::Element, D>> {
        self.descriptor.block.elements.read(&self.layout, self.site)?.into_dimensionality()
    }

    /// Replaces its elements by `value`, which must have its shape, and may be on either device.
    pub fn write(&self, value: Array<T::Element, D>) -> Result<()> {
        self.require_shape(value.shape())?;
        self.descriptor.block.elements.write(&self.layout, value.into_dyn())
    }
}

impl<T: Item, D, const IS_CONST: bool> Named for View<T, D, IS_CONST>
where
    Descriptor<T, D>: Named,
{
    fn c_name() -> String {
        if IS_CONST {
            Const::<Descriptor<T, D>>::c_name()
        } else {
            Mut::<Descriptor<T, D>>::c_name()
        }
    }
}

impl<T: Item, D, const IS_CONST: bool> Argument for View<T, D, IS_CONST>
where
    Descriptor<T, D>: Object,
{
    type C = <Const<Descriptor<T, D>> as Argument>::C;

    unsafe fn survey(value: Self::C, label: &'static str, call: &mut Call) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        let descriptor = unsafe { Const::from_c(value, label, call.site()) }?;
        call.note(label, descriptor.layout.get().shape(), descriptor.block.home)
    }

    unsafe fn from_c(value: Self::C, label: &'static str, site: Site) -> Result<Self> {
        // SAFETY: the caller's promise is the same.
        let descriptor = unsafe { Const::from_c(value, label, site) }?;
        let layout = descriptor.layout.get();
        match layout.check(descriptor.block.len) {
            Ok(()) => Ok(Self { descriptor, label, layout, site }),
            Err(cause) => Err(crate::misuse(format_args!("`{label}`: {cause}"))),
        }
    }
}

impl<T: Item, D, const IS_CONST: bool> Nullable for View<T, D, IS_CONST>
where
    Descriptor<T, D>: Object,
{
    fn is_null(value: Self::C) -> bool {
        value.is_null()
    }
}

/// An array as a parameter stands for a view that is read, and as a result for one that is written.
pub trait Viewed {
    type View;
}

impl<T: Item, D> Viewed for Array<T, D> {
    type View = View<T, D>;
}

impl<T: Item, D> Named for Array<T, D>
where
    Descriptor<T, D>: Named,
{
    fn c_name() -> String {
        View::<T, D>::c_name()
    }
}

impl<T: Item<Element = T> + Element, D: Dimension> Argument for Array<T, D>
where
    Descriptor<T, D>: Object,
{
    type C = <View<T, D> as Argument>::C;

    unsafe fn survey(value: Self::C, label: &'static str, call: &mut Call) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe { View::<T, D>::survey(value, label, call) }
    }

    unsafe fn from_c(value: Self::C, label: &'static str, site: Site) -> Result<Self> {
        // SAFETY: the caller's promise is the same.
        unsafe { View::<T, D>::from_c(value, label, site) }?.read()
    }
}

//! Moves elements to and from the host, and from one device to another.

use std::mem::MaybeUninit;
use std::sync::Arc;

use super::evaluate_all;
use super::unasked::prepare_read;
use crate::graph::{Kind, Node};
use crate::layout::check_count;
use crate::memory::{HostData, room_for};
use crate::{Context, Element, Literal, Result, fail, match_class};

impl Node {
    /// Copies row-major `elements` to the device now.
    pub fn from_slice<T: Element>(
        context: &Context,
        shape: &[usize],
        elements: &[T],
    ) -> Result<Self> {
        check_count(shape, elements.len())?;
        if elements.is_empty() {
            return Self::constant(context, Literal::zero(T::DTYPE), shape);
        }
        let context = context.for_bytes(size_of_val(elements));
        let buffer = context.pool.allocate(size_of_val(elements))?;
        // SAFETY: elements have no padding, and the buffer is new and as large as they are.
        unsafe {
            let bytes = std::slice::from_raw_parts(elements.as_ptr().cast(), size_of_val(elements));
            context.backend.upload(bytes, buffer.address())?;
        }
        context.counters.note_transfer();
        Ok(Self::from_buffer(context, T::DTYPE, shape, buffer))
    }

    /// Evaluates it, and copies the elements out in row-major order.
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>> {
        let mut elements = room_for(self.len())?;
        self.read(&mut elements.spare_capacity_mut()[..self.len()])?;
        // SAFETY: `read` has filled that many elements.
        unsafe { elements.set_len(self.len()) };
        Ok(elements)
    }

    /// Like [`to_vec`](Self::to_vec), into memory that exists.
    pub fn copy_to<T: Element>(&self, target: &mut [T]) -> Result<()> {
        if target.len() != self.len() {
            fail!(
                Shape,
                "shape {:?} does not fill a slice of {} elements",
                self.shape(),
                target.len()
            );
        }
        // SAFETY: the layouts are the same, and `read` writes only valid elements.
        self.read(unsafe { &mut *(std::ptr::from_mut(target) as *mut [MaybeUninit<T>]) })
    }

    /// One element.
    pub fn element<T: Element>(&self, index: &[usize]) -> Result<T> {
        self.check_untraced()?;
        self.check_unrecorded()?;
        let (base, layout) = self.as_view();
        let place = layout.element(index)?.offset as usize;
        let mut element = [MaybeUninit::new(T::default())];
        if base.is_pending() {
            drop(base);
            self.view(|layout| layout.element(index))?.read(&mut element)?;
        } else {
            base.read_stored(place, &mut element)?;
        }
        // SAFETY: it was initialised, and has been overwritten only with a valid element.
        Ok(unsafe { element[0].assume_init() })
    }

    /// For a view of consecutive elements that need no computing, their node and the first one's
    /// place.
    #[inline]
    pub(super) fn contiguous_base(&self) -> Option<(Self, usize)> {
        let Kind::View(layout) = self.kind() else { return None };
        let base =
            self.operands().pop().filter(|base| layout.is_contiguous() && !base.is_pending());
        base.map(|base| (base, layout.offset as usize))
    }

    fn read<T: Element>(&self, target: &mut [MaybeUninit<T>]) -> Result<()> {
        self.check_untraced()?;
        self.check_unrecorded()?;
        prepare_read(self);
        if let Some((base, first)) = self.contiguous_base() {
            return base.read_stored(first, target);
        }
        if self.is_pending() {
            evaluate_all(std::slice::from_ref(self))?;
        }
        if self.is_empty() { Ok(()) } else { self.read_stored(0, target) }
    }

    fn read_stored<T: Element>(&self, first: usize, target: &mut [MaybeUninit<T>]) -> Result<()> {
        assert!(T::DTYPE == self.dtype() && first + target.len() <= self.len());
        let (start, bytes) = (first * size_of::<T>(), size_of_val(target));
        // SAFETY: any memory may be seen as bytes that are perhaps uninitialised.
        let target: &mut [MaybeUninit<u8>] =
            unsafe { std::slice::from_raw_parts_mut(target.as_mut_ptr().cast(), bytes) };
        if let Some(data) = self.host_data() {
            let source = data.bytes()[start..][..bytes].as_ptr();
            // SAFETY: both hold that many bytes, and the target is borrowed exclusively.
            unsafe { source.copy_to_nonoverlapping(target.as_mut_ptr().cast(), bytes) };
            return Ok(());
        }
        let buffer = self.buffer().expect("the caller has evaluated it");
        self.context().counters.note_transfer();
        // SAFETY: the range was checked above, and a stored buffer is fully written.
        unsafe { self.context().backend.download(buffer.address() + start, target) }?;
        self.context().verify_downloaded(buffer)
    }

    /// Stores the elements of `source`, which is in another context.
    pub(super) fn receive(&self, source: &Self) -> Result<()> {
        let readable = if source.is_recorded() { &source.unrecorded_alias()? } else { source };
        let data =
            match_class!(any, source.dtype(), T => readable.to_vec::<T>().map(HostData::new));
        let data = Arc::new(data.expect("every type is in the class")?);
        self.upload(&data)?;
        if source.context().main() == self.context() {
            source.note_device_copy(self, true);
        }
        Ok(())
    }

    /// Stores `data` as its elements.
    pub(super) fn upload(&self, data: &Arc<HostData>) -> Result<()> {
        self.store(self.context().pool.upload(data)?);
        self.context().counters.note_transfer();
        Ok(())
    }
}

//! The two ends of a stream. On a GPU their memory is pinned, and they copy on streams of their own.

use std::fmt;
use std::marker::PhantomData;

use ndarray::{ArrayView, Dimension};
use vsip_core::staging;

use crate::{Array, Device, Element, Result, Vector};

/// Takes blocks from the host to a device, while the device works on earlier ones.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip::stream::{Inlet, Outlet};
///
/// let (mut inlet, mut outlet) = (Inlet::<u8>::new(4)?, Outlet::new());
/// let mut file = &[1_u8, 2, 3, 4, 5][..];
/// while let Some(block) = inlet.next_block(|room| Ok(std::io::Read::read(&mut file, room)?))? {
///     outlet.send(&block.sum())?;
/// }
/// assert_eq!(outlet.receive()?.map(|sum| sum[()]), Some(10));
/// assert_eq!(outlet.receive()?.map(|sum| sum[()]), Some(5));
/// # Ok::<(), vsip::Error>(())
/// ```
pub struct Inlet<T> {
    inlet: staging::Inlet,
    marker: PhantomData<T>,
}

impl<T: Element> Inlet<T> {
    /// An inlet to the default device, for blocks of up to `block_len` elements and 16 GiB. It takes host
    /// memory for three, and as much on the device. Even `auto` sends small blocks to its GPU.
    pub fn new(block_len: usize) -> Result<Self> {
        let inlet = staging::Inlet::new(&Device::default().context, T::DTYPE, block_len)?;
        Ok(Self { inlet, marker: PhantomData })
    }

    /// Lets `fill` write the start of a block and say how many elements that was. It gives them as a
    /// vector, which can be used at once, or `None` for none. The slice holds zeros or an earlier block.
    pub fn next_block(
        &mut self,
        fill: impl FnOnce(&mut [T]) -> Result<usize>,
    ) -> Result<Option<Vector<T>>> {
        Ok(match fill(self.inlet.memory()?)? {
            0 => None,
            len => Some(Array::wrap(self.inlet.send(len)?)),
        })
    }
}

/// Brings results to the host in order, while their device works on later ones.
pub struct Outlet<T, D> {
    outlet: staging::Outlet,
    marker: PhantomData<(T, D)>,
}

impl<T: Element, D: Dimension> Outlet<T, D> {
    /// An outlet with no memory yet. It takes what its blocks need, and uses that again.
    pub fn new() -> Self {
        Self { outlet: staging::Outlet::default(), marker: PhantomData }
    }

    /// Evaluates `block`, of any shape up to 16 GiB, and starts to copy it. It waits for neither.
    pub fn send(&mut self, block: &Array<T, D>) -> Result<()> {
        self.outlet.send(&block.node)
    }

    /// Waits for the oldest block that has been sent, if there is one.
    pub fn receive(&mut self) -> Result<Option<ArrayView<'_, T, D>>> {
        let view = |(shape, elements): (&[usize], _)| {
            let mut dim = D::zeros(shape.len());
            dim.slice_mut().copy_from_slice(shape);
            ArrayView::from_shape(dim, elements).expect("the elements fill their shape")
        };
        Ok(self.outlet.receive()?.map(view))
    }

    /// Like [`receive`](Self::receive), but leaves the last two blocks on their way, so that the device
    /// has work meanwhile. Call it after each [`send`](Self::send), and `receive` at the end.
    pub fn receive_due(&mut self) -> Result<Option<ArrayView<'_, T, D>>> {
        if self.outlet.is_full() { self.receive() } else { Ok(None) }
    }
}

impl<T: Element, D: Dimension> Default for Outlet<T, D> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for Inlet<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inlet").finish_non_exhaustive()
    }
}

impl<T, D> fmt::Debug for Outlet<T, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outlet").finish_non_exhaustive()
    }
}

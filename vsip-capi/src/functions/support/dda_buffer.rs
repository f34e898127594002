//! The memory through which a program reaches a view directly, and its layout.

use std::ffi::c_int;

use vsip::{Array, Dimension, Error, ErrorKind, IxDyn, Pad};

use crate::abi::{Item, Plain, named};
use crate::memory::{Layout, Shape, UserData};
use crate::prelude::{Axis, Result};
use crate::require;

/// The values of `vsip_storage_format`.
pub const INTERLEAVED: c_int = 0;
pub const SPLIT: c_int = 1;
pub const ARRAY: c_int = 2;
const ANY_FORMAT: c_int = 3;

/// The bytes that each `vsip_pack_type` aligns lines to.
const ALIGNMENTS: [usize; 12] = [1, 1, 1, 64, 8, 16, 32, 64, 128, 256, 512, 1024];
const DENSE: c_int = 2;

/// `vsip_datalayout`, with whatever numbers a program has put in it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct DataLayout {
    rank: usize,
    pub format: c_int,
    packing: c_int,
    /// The axes, slowest first.
    order: [usize; 3],
}

named!(DataLayout: "vsip_datalayout";);
impl Plain for DataLayout {}

/// Where a buffer has each element of a view.
#[derive(Clone, Copy)]
pub struct Arrangement {
    /// As it was asked for, with what was left open settled.
    pub settled: DataLayout,
    /// The lengths of the axes in that order, of which the last is padded.
    padded: Shape,
    shape: Shape,
}

impl Arrangement {
    /// With no `wanted` layout, the axes have the order of the view's strides.
    pub fn new<T: Item>(
        view: Layout,
        wanted: Option<DataLayout>,
        is_complex: bool,
    ) -> Result<Self> {
        let (shape, rank) = (view.shape(), view.shape().len());
        let mut own = DataLayout { rank, format: ANY_FORMAT, packing: DENSE, order: [0, 1, 2] };
        own.order[..rank]
            .sort_by_key(|&axis| std::cmp::Reverse(view.strides()[axis].unsigned_abs()));
        let DataLayout { format, packing, order, .. } = wanted.unwrap_or(own);
        require!(
            (0..rank).all(|axis| order[..rank].contains(&axis)),
            "the order {:?} of `layout` does not name each of {rank} axes",
            &order[..rank]
        );
        require!(
            (0..=ANY_FORMAT).contains(&format),
            "`layout` has {format}, which is no vsip_storage_format"
        );
        require!(
            (0..ALIGNMENTS.len() as c_int).contains(&packing),
            "`layout` has {packing}, which is no vsip_pack_type"
        );
        let format = match format {
            _ if !is_complex => ARRAY,
            ANY_FORMAT => INTERLEAVED,
            named => named,
        };
        let size = if format == SPLIT { size_of::<T::Word>() } else { size_of::<T::User>() };
        let step = (ALIGNMENTS[packing as usize] >> size.trailing_zeros()).max(1);
        let mut lengths: Vec<_> = order[..rank].iter().map(|&axis| shape[axis]).collect();
        lengths[rank - 1] = lengths[rank - 1].next_multiple_of(step);
        let settled = DataLayout { rank, format, packing: packing.max(DENSE), order };
        Ok(Self { settled, padded: Shape::new(&lengths), shape })
    }

    /// The elements of the buffer, with its padding.
    pub fn len(&self) -> usize {
        self.padded.count()
    }

    fn order(&self) -> &[usize] {
        &self.settled.order[..self.settled.rank]
    }

    /// The view's elements in the buffer.
    pub fn layout(&self) -> Layout {
        let strides = Layout::dense(&self.padded);
        let placed = |layout: Layout, (&axis, &stride)| layout.with_stride(axis, stride);
        self.order().iter().zip(strides.strides()).fold(Layout::dense(&self.shape), placed)
    }

    /// # Safety
    /// `data` has room for [`len`](Self::len) elements.
    pub unsafe fn fill<T: Item>(
        &self,
        data: UserData<T>,
        value: Array<T::Element, IxDyn>,
    ) -> Result<()> {
        let (lines, last) = (value.try_permute(self.order())?, self.settled.rank - 1);
        let widths = (0, self.padded[last] - lines.shape()[last]);
        // SAFETY: the caller's promise is the same.
        unsafe {
            data.save(&lines.try_pad(Axis(last), widths, Pad::Constant(T::Element::default()))?)
        }
    }

    /// # Safety
    /// `data` holds [`len`](Self::len) elements.
    pub unsafe fn read<T: Item, D: Dimension>(
        &self,
        data: UserData<T>,
    ) -> Result<Array<T::Element, D>> {
        // SAFETY: the caller's promise is the same.
        let all = unsafe { data.load(&[self.len()]) }?;
        all.try_strided(0, &*self.shape, self.layout().strides())?.into_dimensionality()
    }
}

/// Memory that suits every alignment.
#[derive(Clone, Copy)]
#[repr(C, align(1024))]
pub struct Aligned([u8; 1024]);

pub fn allocate<T: Item>(len: usize) -> Result<Vec<Aligned>> {
    let (mut room, count) =
        (Vec::new(), len.saturating_mul(size_of::<T::User>()).div_ceil(size_of::<Aligned>()));
    room.try_reserve_exact(count)
        .map_err(|_| Error::new(ErrorKind::OutOfMemory, "there is no memory for the buffer"))?;
    room.resize(count, Aligned([0; 1024]));
    Ok(room)
}

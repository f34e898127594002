//! Where a view's elements lie in its block. A program may set any numbers here, so nothing is assumed of
//! them until [`Layout::check`] has passed.

use std::fmt;
use std::ops::{Deref, RangeInclusive};

use vsip::Result;

use crate::{misuse, require};

const MAX_AXES: usize = 3;

/// The length of each axis, slowest first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    rank: usize,
    /// Padded with ones.
    lengths: [usize; MAX_AXES],
}

impl Shape {
    pub fn new(lengths: &[usize]) -> Self {
        let padded = std::array::from_fn(|axis| lengths.get(axis).copied().unwrap_or(1));
        Self { rank: lengths.len(), lengths: padded }
    }

    /// The number of elements, or more than any block has.
    #[inline]
    pub fn count(&self) -> usize {
        self.lengths.into_iter().fold(1, usize::saturating_mul)
    }
}

impl Deref for Shape {
    type Target = [usize];

    #[inline]
    fn deref(&self) -> &[usize] {
        &self.lengths[..self.rank]
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter().map(usize::to_string).collect::<Vec<_>>().join(" x "))
    }
}

/// Index `[i, j, ..]` is at `offset + i * strides[0] + j * strides[1] + ..`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    pub offset: usize,
    shape: Shape,
    /// Padded with zeros.
    strides: [isize; MAX_AXES],
}

impl Layout {
    /// From the stride and the length of each axis.
    pub fn new(offset: usize, axes: &[(isize, usize)]) -> Self {
        let padded: [_; MAX_AXES] =
            std::array::from_fn(|axis| axes.get(axis).copied().unwrap_or((0, 1)));
        let shape = Shape { rank: axes.len(), lengths: padded.map(|(_, length)| length) };
        Self { offset, shape, strides: padded.map(|(stride, _)| stride) }
    }

    /// All of a block, with the last axis dense.
    pub fn dense(lengths: &[usize]) -> Self {
        let shape = Shape::new(lengths);
        let stride = |axis| match lengths.get(axis + 1..) {
            Some(inner) => Shape::new(inner).count() as isize,
            None => 0,
        };
        Self { offset: 0, shape, strides: std::array::from_fn(stride) }
    }

    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    #[inline]
    pub fn strides(&self) -> &[isize] {
        &self.strides[..self.shape.rank]
    }

    /// The stride and the length of one axis.
    #[inline]
    pub fn axis(&self, axis: usize) -> (isize, usize) {
        (self.strides[axis], self.shape.lengths[axis])
    }

    pub fn with_offset(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    pub fn with_stride(mut self, axis: usize, stride: isize) -> Self {
        self.strides[axis] = stride;
        self
    }

    pub fn with_length(mut self, axis: usize, length: usize) -> Self {
        self.shape.lengths[axis] = length;
        self
    }

    /// Keeps these axes, in this order.
    pub fn with_axes<const N: usize>(self, axes: [usize; N]) -> Self {
        Self::new(self.offset, &axes.map(|axis| self.axis(axis)))
    }

    /// The part of this size that starts at `corner`.
    pub fn part(self, corner: &[usize], lengths: &[usize]) -> Result<Self> {
        let (offset, shape) = (self.place(corner, usize::MAX)?, Shape::new(lengths));
        require!(!lengths.contains(&0), "a view cannot have {shape} elements");
        require!(
            (0..shape.rank).all(|axis| shape[axis] <= self.shape[axis] - corner[axis]),
            "{shape} elements from index {corner:?} reach outside a view of {}",
            self.shape
        );
        Ok(Self { offset, shape, ..self })
    }

    /// Where the element at `index` lies in a block of `block_len`.
    #[inline]
    pub fn place(&self, index: &[usize], block_len: usize) -> Result<usize> {
        // Narrow arithmetic serves every index that is right, in a layout that is not absurd.
        let quick = index.iter().enumerate().try_fold(self.offset, |place, (axis, &step)| {
            let step = isize::try_from(step).ok().filter(|_| step < self.shape.lengths[axis])?;
            place.checked_add_signed(step.checked_mul(self.strides[axis])?)
        });
        match quick {
            Some(place) if place < block_len => Ok(place),
            _ => self.exact_place(index, block_len),
        }
    }

    #[cold]
    fn exact_place(&self, index: &[usize], block_len: usize) -> Result<usize> {
        let mut place = self.offset as i128;
        for (axis, &step) in index.iter().enumerate() {
            if step >= self.shape.lengths[axis] {
                return Err(self.outside_view(index));
            }
            place = place.saturating_add(step as i128 * self.strides[axis] as i128);
        }
        usize::try_from(place)
            .ok()
            .filter(|&place| place < block_len)
            .ok_or_else(|| self.outside_block(place, block_len))
    }

    #[cold]
    fn outside_view(&self, index: &[usize]) -> vsip::Error {
        misuse(format_args!("index {index:?} is outside a view of {} elements", self.shape))
    }

    #[cold]
    fn outside_block(&self, place: i128, block_len: usize) -> vsip::Error {
        misuse(format_args!(
            "a view is outside its block: {} elements with offset {} and strides {:?} reach element \
             {place} of {block_len}",
            self.shape,
            self.offset,
            self.strides()
        ))
    }

    /// Fails unless it has elements, and they all lie in a block of `block_len`.
    #[inline]
    pub fn check(&self, block_len: usize) -> Result<()> {
        if self.is_plain_vector(block_len) { Ok(()) } else { self.check_span(block_len) }
    }

    fn check_span(&self, block_len: usize) -> Result<()> {
        require!(self.shape.count() > 0, "a view cannot have {} elements", self.shape);
        let span = self.span();
        let stray = [*span.start(), *span.end()]
            .into_iter()
            .find(|end| !(0..block_len as i128).contains(end));
        stray.map_or(Ok(()), |place| Err(self.outside_block(place, block_len)))
    }

    /// From its lowest place to its highest.
    pub fn span(&self) -> RangeInclusive<i128> {
        let (mut low, mut high) = (self.offset as i128, self.offset as i128);
        for (stride, length) in self.strides.into_iter().zip(self.shape.lengths) {
            let reach = stride as i128 * (length as i128 - 1);
            (low, high) = (low.saturating_add(reach.min(0)), high.saturating_add(reach.max(0)));
        }
        low..=high
    }

    /// Whether it is all of a block of `block_len`, in row-major order.
    #[inline]
    pub fn is_whole(&self, block_len: usize) -> bool {
        self.is_plain_vector(block_len) || self.is_whole_in_any_rank(block_len)
    }

    /// The commonest layout of the smallest calls, for which the general tests take too long.
    #[inline]
    fn is_plain_vector(&self, block_len: usize) -> bool {
        (self.offset, self.shape.rank, self.axis(0)) == (0, 1, (1, block_len))
    }

    fn is_whole_in_any_rank(&self, block_len: usize) -> bool {
        let mut inner = 1;
        let is_dense = (0..MAX_AXES).rev().all(|axis| {
            let (stride, length) = self.axis(axis);
            let fits = length == 1 || stride == inner as isize;
            inner = length.saturating_mul(inner);
            fits
        });
        is_dense && inner == block_len
    }

    /// The same elements from the longest stride to the shortest, if it is clear that none comes twice.
    pub fn in_memory_order(&self) -> Option<Self> {
        let mut axes = [0, 1, 2].map(|axis| self.axis(axis));
        let axes = &mut axes[..self.shape.rank];
        axes.sort_by_key(|(stride, _)| std::cmp::Reverse(stride.unsigned_abs()));
        let mut reach = 0;
        for &(stride, length) in axes.iter().rev().filter(|(_, length)| *length > 1) {
            reach += Some(stride.unsigned_abs()).filter(|&stride| stride > reach)? * (length - 1);
        }
        Some(Self::new(self.offset, axes))
    }
}

//! The untyped side of a small call: where its elements are, and holding their blocks meanwhile.

use std::{array, ptr};

use crate::memory::{Lender, Memory, Refusal};

/// The most elements in a view. Beyond that, threads repay a graph.
pub const LONGEST: usize = 1 << 18;

/// A matrix in a block, or in memory of the call's own.
#[derive(Clone, Copy)]
pub struct Strided<'a> {
    lender: Option<&'a dyn Lender>,
    /// The address of its first element. Until its block is held, that counts from the start of the block.
    first: *mut u8,
    /// Of an element, in bytes.
    size: usize,
    pub shape: [usize; 2],
    /// In elements.
    strides: [isize; 2],
}

/// One row of such a matrix.
#[derive(Clone, Copy)]
pub struct Row {
    first: *mut u8,
    stride: isize,
}

impl Row {
    #[inline(always)]
    pub fn at<T>(self, k: usize) -> *mut T {
        self.first.cast::<T>().wrapping_offset(k as isize * self.stride)
    }
}

impl<'a> Strided<'a> {
    pub const NONE: Self =
        Self { lender: None, first: ptr::null_mut(), size: 0, shape: [0; 2], strides: [0; 2] };

    /// From the stride and the length of each axis. `None` if it is large, or is not within `block_len`.
    #[inline(always)]
    pub fn new(
        memory: &'a Memory,
        block_len: usize,
        size: usize,
        offset: usize,
        axes: [(isize, usize); 2],
    ) -> Option<Self> {
        let (mut lowest, mut highest) = (offset, offset);
        for (stride, len) in axes {
            (1..=LONGEST).contains(&len).then_some(())?;
            let reach = stride.checked_mul(len as isize - 1)?;
            lowest = lowest.checked_add_signed(reach.min(0))?;
            highest = highest.checked_add_signed(reach.max(0))?;
        }
        let shape = axes.map(|(_, len)| len);
        (highest < block_len && shape[0] * shape[1] <= LONGEST).then(|| Self {
            lender: Some(&*memory.lender),
            first: ptr::without_provenance_mut((offset * memory.pitch + memory.part) * size),
            size,
            shape,
            strides: axes
                .map(|(stride, len)| if len > 1 { stride * memory.pitch as isize } else { 0 }),
        })
    }

    pub fn dense<T>(first: *mut T, shape: [usize; 2]) -> Self {
        let strides = [shape[1] as isize, 1];
        Self { lender: None, first: first.cast(), size: size_of::<T>(), shape, strides }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.shape[0] * self.shape[1]
    }

    /// Whether there are gaps between all its elements.
    #[inline]
    pub fn is_sparse(&self) -> bool {
        self.strides.iter().all(|stride| stride.unsigned_abs() != 1)
    }

    #[inline]
    pub fn transposed(mut self) -> Self {
        self.shape.reverse();
        self.strides.reverse();
        self
    }

    #[inline]
    pub fn row(&self, number: usize) -> Row {
        let skipped = number as isize * self.strides[0] * self.size as isize;
        Row { first: self.first.wrapping_offset(skipped), stride: self.strides[1] }
    }

    #[inline(always)]
    fn is_in_block_of(&self, other: &Self) -> bool {
        self.lender.zip(other.lender).is_some_and(|(own, other)| ptr::addr_eq(own, other))
    }

    /// Whether it is clear that no element comes twice.
    #[inline(always)]
    fn is_distinct(&self) -> bool {
        let ([height, width], [down, across]) = (self.shape, self.strides.map(isize::unsigned_abs));
        (height == 1 || down > 0)
            && (width == 1 || across > 0)
            && (down > across * (width - 1) || across > down * (height - 1) || self.len() == 1)
    }

    /// From its lowest address to just past its highest.
    #[inline(always)]
    fn extent(&self) -> [usize; 2] {
        let reaches =
            [0, 1].map(|axis| self.strides[axis] * ((self.shape[axis] - 1) * self.size) as isize);
        let [low, high] =
            [isize::min, isize::max].map(|side| side(reaches[0], 0) + side(reaches[1], 0));
        [low, high + self.size as isize].map(|end| self.first.addr().wrapping_add_signed(end))
    }

    /// Whether it is clear that the two share no byte, as two columns of a matrix do not.
    #[inline(always)]
    fn is_apart_from(&self, other: &Self) -> bool {
        let gap = self.first.addr().abs_diff(other.first.addr());
        let are_alike = (self.size, self.strides) == (other.size, other.strides);
        let [down, across] = self.strides;
        if are_alike
            && down == 0
            && other.shape[0] == 1
            && (1..across.unsigned_abs() * self.size).contains(&gap)
        {
            return true;
        }
        let ([start, end], [other_start, other_end]) = (self.extent(), other.extent());
        end <= other_start || other_end <= start
    }

    /// A view of a dense copy, which it adds to `copies`.
    ///
    /// # Safety
    /// Its block is held.
    #[cold]
    unsafe fn detached(self, copies: &mut Vec<Vec<u128>>) -> Self {
        let mut copy =
            Vec::<u128>::with_capacity((self.len() * self.size).div_ceil(size_of::<u128>()));
        let (first, size, [height, width]) =
            (copy.as_mut_ptr().cast::<u8>(), self.size, self.shape);
        for (row, column) in (0..height).flat_map(|row| (0..width).map(move |column| (row, column)))
        {
            let source =
                self.row(row).first.wrapping_offset(self.strides[1] * (column * size) as isize);
            // SAFETY: the view has this element, and the copy has room for all.
            unsafe {
                ptr::copy_nonoverlapping(source, first.add((row * width + column) * size), size)
            };
        }
        copies.push(copy);
        Self { size, ..Self::dense(first, self.shape) }
    }
}

/// Calls `compute` with the views at their addresses, while their blocks are locked. The first `written` are outputs,
/// and an input that overlaps one becomes a copy, unless it is the same view and the call `is_elementwise`.
#[inline(always)]
pub fn hold<'a, const N: usize>(
    mut views: [Strided<'a>; N],
    written: usize,
    is_elementwise: bool,
    compute: impl FnOnce([Strided<'a>; N]),
) -> Option<()> {
    views[..written].iter().all(Strided::is_distinct).then_some(())?;
    let mut locks = Locks([None; N]);
    let starts = loop {
        match locks.take(&views, written) {
            Ok(starts) => break starts,
            Err(Refusal::Busy) => {
                // To wait while holding others could deadlock.
                locks.give_back();
                std::thread::yield_now();
            }
            Err(Refusal::Unusable) => return None,
        }
    };
    for number in 0..N {
        if views[number].lender.is_some() {
            views[number].first = starts[number].wrapping_add(views[number].first.addr());
        }
    }
    let (output, mut copies) = (views[0], Vec::new());
    for (number, other) in views.iter_mut().enumerate().skip(1) {
        let is_same =
            (other.first, other.size, other.strides) == (output.first, output.size, output.strides);
        if other.is_in_block_of(&output)
            && !(is_same && is_elementwise)
            && !other.is_apart_from(&output)
        {
            (number >= written).then_some(())?;
            // SAFETY: its block is locked.
            *other = unsafe { other.detached(&mut copies) };
        }
    }
    compute(views);
    locks.give_back();
    Some(())
}

/// Those of a call's blocks, each at the first view that has it.
struct Locks<'a, const N: usize>([Option<&'a dyn Lender>; N]);

impl<'a, const N: usize> Locks<'a, N> {
    /// Gives the start of each view's block.
    #[inline(always)]
    fn take(&mut self, views: &[Strided<'a>; N], written: usize) -> Result<[*mut u8; N], Refusal> {
        let mut starts = [ptr::null_mut(); N];
        for number in 0..N {
            let earlier = (0..number).find(|&other| views[other].is_in_block_of(&views[number]));
            if let Some(earlier) = earlier {
                starts[number] = starts[earlier];
            } else if let Some(lender) = views[number].lender {
                starts[number] = lender.lend(number < written)?;
                self.0[number] = Some(lender);
            }
        }
        Ok(starts)
    }

    #[inline(always)]
    fn give_back(&mut self) {
        // SAFETY: each has lent its memory to this call, and is given it back once.
        self.0.iter_mut().filter_map(Option::take).for_each(|lender| unsafe { lender.take_back() });
    }
}

impl<const N: usize> Drop for Locks<'_, N> {
    #[inline(always)]
    fn drop(&mut self) {
        self.give_back();
    }
}

/// Calls `visit` with each row of views of one shape, of which the first is written.
#[inline(always)]
pub fn by_rows(views: &[Strided<'_>], visit: &dyn Fn(&[Row; 4], usize)) -> Option<()> {
    views.iter().all(|view| view.shape == views[0].shape).then_some(())?;
    // Code for a known count keeps the views in registers.
    match (views.len(), views[0].shape[0]) {
        (1, 1) => one_row::<1>(views.try_into().ok()?, visit),
        (2, 1) => one_row::<2>(views.try_into().ok()?, visit),
        (3, 1) => one_row::<3>(views.try_into().ok()?, visit),
        (_, 1) => one_row::<4>(views.try_into().ok()?, visit),
        _ => many_rows(views, visit),
    }
}

#[inline(never)]
fn one_row<const N: usize>(
    views: &[Strided<'_>; N],
    visit: &dyn Fn(&[Row; 4], usize),
) -> Option<()> {
    let len = views[0].shape[1];
    let views: [_; N] = array::from_fn(|number| {
        let view = &views[number];
        Strided { shape: [1, len], strides: [0, view.strides[1]], ..*view }
    });
    hold(views, 1, true, |views| visit(&array::from_fn(|number| views[number % N].row(0)), len))
}

#[inline(never)]
fn many_rows(views: &[Strided<'_>], visit: &dyn Fn(&[Row; 4], usize)) -> Option<()> {
    hold(array::from_fn::<_, 4, _>(|number| views[number % views.len()]), 1, true, |mut views| {
        let ([mut height, mut width], [down, across]) =
            (views[0].shape, views[0].strides.map(isize::unsigned_abs));
        if width == 1 || down < across {
            (views, height, width) = (views.map(Strided::transposed), width, height);
        }
        if views.iter().all(|view| view.strides[0] == view.strides[1] * width as isize) {
            (height, width) = (1, height * width);
        }
        (0..height).for_each(|number| visit(&views.map(|view| view.row(number)), width));
    })
}

//! Strided layouts: where each element of a view lies in the row-major order of its base.

use crate::{Result, Shape, Strides, fail};

/// The most elements in an array. Their bytes, and sums of a few indices, then fit an `isize`.
pub const MAX_LEN: usize = 1 << 58;

/// The number of elements in `shape`, or an error past [`MAX_LEN`].
#[inline]
pub fn element_count(shape: &[usize]) -> Result<usize> {
    // Empty axes are left out of the check, because the others still make strides.
    let bound = shape.iter().try_fold(1_usize, |count, &len| count.checked_mul(len.max(1)));
    if bound.is_none_or(|count| count > MAX_LEN) {
        fail!(Shape, "shape {shape:?} has more than the limit of 2^58 elements");
    }
    Ok(shape.iter().product())
}

/// Checks that `given` elements fill `shape`.
pub(crate) fn check_count(shape: &[usize], given: usize) -> Result<()> {
    match element_count(shape)? {
        len if len == given => Ok(()),
        len => fail!(Shape, "shape {shape:?} holds {len} elements, not {given}"),
    }
}

/// The shape that both broadcast to, by the rules of ndarray and NumPy.
pub fn broadcast_shapes(left: &[usize], right: &[usize]) -> Result<Shape> {
    let (long, short) = if left.len() >= right.len() { (left, right) } else { (right, left) };
    let mut shape = Shape::from_slice(long);
    for (len, &other) in shape.iter_mut().rev().zip(short.iter().rev()) {
        if *len == 1 {
            *len = other;
        } else if other != 1 && other != *len {
            fail!(Shape, "shapes {left:?} and {right:?} do not broadcast together");
        }
    }
    Ok(shape)
}

/// Fails unless `shape` has this axis.
pub fn check_axis(shape: &[usize], axis: usize) -> Result<()> {
    if axis >= shape.len() {
        fail!(Index, "there is no axis {axis} in shape {shape:?}");
    }
    Ok(())
}

/// A shape seen as the axes before one axis, that axis, and the axes after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Split {
    /// The product of the axes before.
    pub outer: usize,
    /// The axis itself.
    pub len: usize,
    /// The product of the axes after.
    pub inner: usize,
}

impl Split {
    /// `shape` around `axis`.
    pub fn around(shape: &[usize], axis: usize) -> Self {
        let (outer, inner) = (shape[..axis].iter().product(), shape[axis + 1..].iter().product());
        Self { outer, len: shape[axis], inner }
    }

    /// The product of all three.
    pub fn element_count(self) -> usize {
        self.outer * self.len * self.inner
    }
}

impl std::fmt::Display for Split {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "[{}, {}, {}]", self.outer, self.len, self.inner)
    }
}

/// What padding puts beyond the ends of `a b c d`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edge {
    /// `k k | a b c d | k k`
    Constant,
    /// `a a | a b c d | d d`
    Nearest,
    /// `c d | a b c d | a b`
    Wrap,
    /// `c b | a b c d | c b`
    Mirror,
    /// `b a | a b c d | d c`
    Symmetric,
}

impl Edge {
    /// Maps `position`, which may lie beyond either end, to an index below `len`. `None` means the
    /// constant.
    #[inline]
    pub fn source_of(self, position: isize, len: usize) -> Option<usize> {
        let end = len as isize;
        let folded = |period: isize, turn: isize| {
            let near = position.rem_euclid(period.max(1));
            near.min(turn - near)
        };
        let source = match self {
            _ if (0..end).contains(&position) => position,
            Self::Constant => return None,
            Self::Nearest => position.clamp(0, end - 1),
            Self::Wrap => position.rem_euclid(end),
            Self::Mirror => folded(2 * end - 2, 2 * end - 2),
            Self::Symmetric => folded(2 * end, 2 * end - 1),
        };
        Some(source as usize)
    }
}

/// Element `[i, j, ..]` is at `offset + i * strides[0] + j * strides[1] + ..` in the base.
///
/// Each method keeps every element inside the base, which is what makes kernels safe.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub(crate) shape: Shape,
    pub(crate) strides: Strides,
    pub(crate) offset: isize,
}

impl Layout {
    /// Row-major order.
    pub fn dense(shape: &[usize]) -> Self {
        let mut strides: Strides = smallvec::smallvec![1; shape.len()];
        for axis in (1..shape.len()).rev() {
            strides[axis - 1] = strides[axis] * shape[axis].max(1) as isize;
        }
        Self { shape: Shape::from_slice(shape), strides, offset: 0 }
    }

    /// Any layout whose elements all lie in a base of `len`.
    pub fn within(len: usize, offset: usize, shape: &[usize], strides: &[isize]) -> Result<Self> {
        if shape.len() != strides.len() {
            fail!(Shape, "strides {strides:?} do not fit shape {shape:?}");
        }
        if element_count(shape)? == 0 {
            return Ok(Self::dense(shape));
        }
        let reaches =
            shape.iter().zip(strides).map(|(&n, &stride)| (n as i128 - 1) * stride as i128);
        let (low, high) = reaches.fold((offset as i128, offset as i128), |(low, high), reach| {
            (low + reach.min(0), high + reach.max(0))
        });
        if low < 0 || high >= len as i128 {
            fail!(
                Index,
                "shape {shape:?} with offset {offset} and strides {strides:?} reaches element {} of {len}",
                if low < 0 { low } else { high }
            );
        }
        // An axis of one element never takes its stride, which could be large enough to overflow.
        let strides = shape.iter().zip(strides).map(|(&n, &stride)| stride * isize::from(n > 1));
        Ok(Self {
            shape: Shape::from_slice(shape),
            strides: strides.collect(),
            offset: offset as isize,
        })
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub(crate) fn element_count(&self) -> usize {
        self.shape.iter().product()
    }

    /// The same elements in the same order with adjacent axes merged where possible, as lengths and
    /// strides.
    pub(crate) fn runs(&self) -> smallvec::SmallVec<[(usize, isize); 4]> {
        let mut runs = smallvec::SmallVec::<[(usize, isize); 4]>::new();
        for (&len, &stride) in self.shape.iter().zip(&self.strides).filter(|(len, _)| **len != 1) {
            match runs.last_mut() {
                Some(last) if last.1 == stride * len as isize => *last = (last.0 * len, stride),
                _ => runs.push((len, stride)),
            }
        }
        runs
    }

    /// The least and the greatest index that it reads in its base, unless it is empty.
    pub(crate) fn reach(&self) -> (isize, isize) {
        let reaches =
            self.shape.iter().zip(&self.strides).map(|(&n, stride)| (n as isize - 1) * stride);
        reaches.fold((self.offset, self.offset), |(low, high), reach| {
            (low + reach.min(0), high + reach.max(0))
        })
    }

    /// Whether every element lies in a base of `len`.
    pub(crate) fn fits(&self, len: usize) -> bool {
        let (low, high) = self.reach();
        self.shape.contains(&0) || (low >= 0 && high < len as isize)
    }

    /// False only if the two have no element in common.
    pub(crate) fn may_overlap(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.reach(), other.reach());
        ours.0 <= theirs.1 && theirs.0 <= ours.1
    }

    /// Whether the elements are consecutive in the base.
    pub(crate) fn is_contiguous(&self) -> bool {
        matches!(self.runs()[..], [] | [(_, 1)])
    }

    /// The axes from the longest stride to the shortest.
    pub(crate) fn memory_order(&self) -> Shape {
        let mut order: Shape = (0..self.shape.len()).collect();
        order.sort_by_key(|&axis| std::cmp::Reverse(self.strides[axis].unsigned_abs()));
        order
    }

    /// Whether each stride exceeds the extent of all the axes with shorter strides, so that no
    /// element appears twice.
    pub(crate) fn is_nested(&self) -> bool {
        let mut reach = 0;
        self.memory_order().into_iter().rev().filter(|&axis| self.shape[axis] > 1).all(|axis| {
            let (stride, inner) = (self.strides[axis].unsigned_abs(), reach);
            reach += (self.shape[axis] - 1) * stride;
            stride > inner
        })
    }

    /// Keeps every `step`th element of `start..end` along `axis`. A negative step starts at the end.
    pub fn slice(mut self, axis: usize, start: usize, end: usize, step: isize) -> Result<Self> {
        check_axis(&self.shape, axis)?;
        if start.max(end) > self.shape[axis] {
            fail!(Index, "{start}..{end} is outside axis {axis}, of length {}", self.shape[axis]);
        }
        if step == 0 {
            fail!(InvalidArgument, "the step along axis {axis} is 0");
        }
        let len = end.saturating_sub(start).div_ceil(step.unsigned_abs());
        if len > 0 {
            let first = if step > 0 { start } else { end - 1 };
            self.offset += first as isize * self.strides[axis];
        }
        self.strides[axis] *= if len > 1 { step } else { 1 };
        self.shape[axis] = len;
        Ok(self)
    }

    /// Keeps one index along `axis`, and removes the axis.
    pub fn index(mut self, axis: usize, index: usize) -> Result<Self> {
        check_axis(&self.shape, axis)?;
        if index >= self.shape[axis] {
            fail!(Index, "index {index} is outside axis {axis}, of length {}", self.shape[axis]);
        }
        self.offset += index as isize * self.strides.remove(axis);
        self.shape.remove(axis);
        Ok(self)
    }

    /// Keeps one element.
    pub fn element(mut self, index: &[usize]) -> Result<Self> {
        if index.len() != self.shape.len() || index.iter().zip(&self.shape).any(|(i, n)| i >= n) {
            fail!(Index, "index {index:?} is outside shape {:?}", self.shape);
        }
        self.offset += index.iter().zip(&self.strides).map(|(&i, s)| i as isize * s).sum::<isize>();
        Ok(Self { shape: Shape::new(), strides: Strides::new(), offset: self.offset })
    }

    /// Adds an axis of length 1 before `axis`.
    pub fn insert_axis(mut self, axis: usize) -> Result<Self> {
        if axis > self.shape.len() {
            fail!(Index, "an axis cannot be inserted at {axis} in shape {:?}", self.shape);
        }
        self.shape.insert(axis, 1);
        self.strides.insert(axis, 0);
        Ok(self)
    }

    /// Makes axis `order[k]` the `k`th.
    pub fn permute(self, order: &[usize]) -> Result<Self> {
        let rank = self.shape.len();
        if order.len() != rank || !(0..rank).all(|axis| order.contains(&axis)) {
            fail!(Index, "{order:?} is not an order of the axes of shape {:?}", self.shape);
        }
        let shape = order.iter().map(|&axis| self.shape[axis]).collect();
        let strides = order.iter().map(|&axis| self.strides[axis]).collect();
        Ok(Self { shape, strides, offset: self.offset })
    }

    /// Repeats along new leading axes and along axes of length 1.
    pub fn broadcast(self, shape: &[usize]) -> Result<Self> {
        if broadcast_shapes(&self.shape, shape).ok().is_none_or(|both| both[..] != *shape) {
            fail!(Shape, "shape {:?} does not broadcast to {shape:?}", self.shape);
        }
        element_count(shape)?;
        let mut strides: Strides = smallvec::smallvec![0; shape.len() - self.shape.len()];
        strides
            .extend(self.shape.iter().zip(&self.strides).map(|(&n, &s)| s * isize::from(n != 1)));
        Ok(Self { shape: Shape::from_slice(shape), strides, offset: self.offset })
    }

    /// Keeps the elements whose indices are all equal.
    pub fn diagonal(self) -> Self {
        let len = self.shape.iter().copied().min().unwrap_or(1);
        let stride = if len > 1 { self.strides.iter().sum() } else { 0 };
        Self { shape: [len][..].into(), strides: [stride][..].into(), offset: self.offset }
    }

    /// Replaces `axis` by two axes: the complete frames, which start every `hop` elements, and the
    /// `len` elements of each.
    pub fn frames(mut self, axis: usize, len: usize, hop: usize) -> Result<Self> {
        check_axis(&self.shape, axis)?;
        if len == 0 || hop == 0 {
            fail!(InvalidArgument, "frames need a length and a hop above 0, not {len} and {hop}");
        }
        let count = self.shape[axis].checked_sub(len).map_or(0, |slack| slack / hop + 1);
        let stride = if count > 1 { self.strides[axis] * hop as isize } else { 0 };
        self.shape[axis] = len;
        self.shape.insert(axis, count);
        self.strides.insert(axis, stride);
        element_count(&self.shape)?;
        Ok(self)
    }

    /// The same elements in another shape of as many, if they are evenly spaced.
    pub(crate) fn reshape(&self, shape: &[usize]) -> Option<Self> {
        let step = match self.runs()[..] {
            [] => 1,
            [(_, step)] => step,
            _ => return None,
        };
        let mut layout = Self::dense(shape);
        layout.strides.iter_mut().for_each(|stride| *stride *= step);
        layout.offset = self.offset;
        Some(layout)
    }
}

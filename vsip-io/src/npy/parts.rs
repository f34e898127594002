//! Reads parts of a .npy file that may be larger than memory.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use vsip::DType;
use vsip::{Array, Dimension, Element, Result};

use crate::layout::Layout;
use crate::sample_type::fill_as_bytes;
use crate::source::Source;
use crate::{Reader, in_file};

/// A .npy file from which any part can be read, at the cost of that part.
///
/// ```
/// # use vsip::prelude::*;
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("m.npy");
/// vsip_io::npy::write(&path, &Matrix::from([[1, 2, 3], [4, 5, 6]]))?;
/// let corners = vsip_io::npy::Parts::open(&path)?.read(&[vec![0..2], vec![0..1, 2..3]])?;
/// assert_eq!(corners, Matrix::from([[1, 3], [4, 6]]));
/// # Ok::<(), vsip::Error>(())
/// ```
pub struct Parts {
    path: PathBuf,
    layout: Layout,
    shape: Vec<usize>,
    /// Where the elements start.
    start: u64,
}

impl Parts {
    /// Reads the header, and checks that the file is whole. It cannot be a pipe.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (path, mut start) = (path.as_ref().to_owned(), 0);
        let read_header = |source: &mut Source<'static>| {
            if source.left().is_none() {
                fail!(Io, "it is not a regular file, so it cannot be read in parts");
            }
            super::header::read(source).inspect(|_| start = source.position())
        };
        let layout = Reader::open_as(&path, read_header)?.into_layout();
        let shape = layout.info.shape().expect("the header has one");
        Ok(Self { path, layout, shape, start })
    }

    /// The shape of the whole array.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The type of its elements.
    pub fn sample_type(&self) -> DType {
        self.layout.info.sample_type
    }

    /// Along each axis, joins the given ranges in their order. The result is on the default device.
    pub fn read<T: Element, D: Dimension>(
        &self,
        ranges: &[impl IntoIterator<Item = Range<usize>> + Clone],
    ) -> Result<Array<T, D>> {
        self.read_part(ranges).map_err(|error| in_file(Some(&self.path), error))
    }

    fn read_part<T: Element, D: Dimension>(
        &self,
        ranges: &[impl IntoIterator<Item = Range<usize>> + Clone],
    ) -> Result<Array<T, D>> {
        self.layout.info.check_type(T::DTYPE)?;
        self.layout.info.check_rank(Some(ranges.len()))?;
        let mut shape = vec![0_usize; ranges.len()];
        for (axis, ranges) in ranges.iter().enumerate() {
            for range in ranges.clone() {
                if range.start > range.end || range.end > self.shape[axis] {
                    fail!(Index, "{range:?} is outside axis {axis} of its shape {:?}", self.shape);
                }
                shape[axis] = shape[axis].saturating_add(range.len());
            }
        }
        let mut axes: Vec<_> = ranges.iter().zip(self.shape.iter().copied()).collect();
        if self.layout.is_column_major {
            axes.reverse();
            shape.reverse();
        }
        let len = shape.iter().fold(1_usize, |len, &axis| len.saturating_mul(axis));
        let mut elements = Vec::new();
        if elements.try_reserve_exact(len).is_err() {
            fail!(OutOfMemory, "a part of {len} elements does not fit in memory");
        }
        elements.resize(len, T::default());
        fill_as_bytes(&mut elements, |bytes| {
            let file = BufReader::new(File::open(&self.path)?);
            let position = -(self.start as i64);
            let mut cursor = Cursor { file, position, size: size_of::<T>(), target: bytes };
            if len > 0 {
                cursor.read_within(0, &axes)?;
            }
            self.layout.packing.settle(bytes)?;
            Ok(())
        })?;
        let part = Array::from_shape_vec(shape, elements)?;
        if self.layout.is_column_major { part.t() } else { part }.into_dimensionality()
    }
}

struct Cursor<'a> {
    file: BufReader<File>,
    /// In bytes from the first element.
    position: i64,
    /// Of an element.
    size: usize,
    /// What is still to be filled.
    target: &'a mut [u8],
}

impl Cursor<'_> {
    /// Reads the ranges of `axes`, each with its length, from block number `block` of the axes before them.
    fn read_within(
        &mut self,
        block: usize,
        axes: &[(&(impl IntoIterator<Item = Range<usize>> + Clone), usize)],
    ) -> io::Result<()> {
        let Some((&(ranges, len), inner)) = axes.split_first() else { return self.read(0..1) };
        for range in ranges.clone() {
            let mut range = block * len + range.start..block * len + range.end;
            match inner {
                [] => self.read(range)?,
                _ => range.try_for_each(|block| self.read_within(block, inner))?,
            }
        }
        Ok(())
    }

    fn read(&mut self, elements: Range<usize>) -> io::Result<()> {
        let run = self.target.split_off_mut(..elements.len() * self.size).expect("it was counted");
        self.file.seek_relative((elements.start * self.size) as i64 - self.position)?;
        self.position = (elements.end * self.size) as i64;
        self.file.read_exact(run)
    }
}

impl std::fmt::Debug for Parts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Parts").field("info", &self.layout.info).finish_non_exhaustive()
    }
}

//! Reads the samples of any format in their stored type.

use std::fmt;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use vsip::ndarray::{ArrayView, ShapeBuilder};
use vsip::{Array, Dimension, Element, Error, Result};

use crate::layout::Layout;
use crate::sample_type::fill_as_bytes;
use crate::source::Source;
use crate::support::{check_room, reserve};
use crate::{Format, Info, Origins, Warning, in_file, wav};

/// Bytes are put in order in pieces of this size, while they are in the cache.
const PIECE: usize = 1 << 16;
/// Longer rows of an array are likely to be read in pieces, which cannot be taken back.
const MAX_WHOLE_ROW_BYTES: usize = 1 << 20;

/// A recording that is being read from start to end.
///
/// | | Whole | In blocks |
/// |---|---|---|
/// | As stored, time first | [`read_stored`](Self::read_stored) | [`read_into`](Self::read_into), [`read_bytes`](Self::read_bytes) |
/// | As floats, time last | [`read_scaled`](Self::read_scaled) | [`blocks`](Self::blocks) |
///
/// Memory follows what the file holds, never what its header claims.
pub struct Reader<'a> {
    source: Source<'a>,
    layout: Layout,
    path: Option<PathBuf>,
    /// What errors call it in place of its path.
    name: Option<PathBuf>,
    /// The bytes of samples that have been taken from the source.
    consumed: u64,
    has_ended: bool,
    /// Says whether a .npy stream has been ended on purpose.
    is_stopped: Option<fn() -> bool>,
}

impl<'a> Reader<'a> {
    pub(crate) fn assemble(
        source: Source<'a>,
        layout: Layout,
        path: Option<PathBuf>,
    ) -> Result<Self> {
        let mut reader = Self {
            source,
            layout,
            path,
            name: None,
            consumed: 0,
            has_ended: false,
            is_stopped: None,
        };
        if let Some(mut held) = reader.source.left() {
            for gap in &reader.layout.gaps {
                held -= gap.len.min(held.saturating_sub(gap.after));
            }
            reader.settle_len(held)?;
        }
        Ok(reader)
    }

    /// Starts its errors from now on with `name`, such as "standard input".
    #[must_use]
    pub fn with_name(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Lets a piped .npy array end early with its whole rows and a warning, as a recording does, if `is_stopped`
    /// then says so. An array in Fortran order, or with rows of over 1 MiB, must still be whole.
    #[must_use]
    pub fn with_early_end(self, is_stopped: fn() -> bool) -> Self {
        let has_rows = !self.layout.is_column_major
            && (1..=MAX_WHOLE_ROW_BYTES).contains(&self.layout.frame_bytes());
        let is_stopped = (self.format() == Format::Npy && has_rows).then_some(is_stopped);
        Self { is_stopped, ..self }
    }

    /// The file's format.
    pub fn format(&self) -> Format {
        self.layout.format
    }

    /// The file that holds the samples, or a detached BLUE header, unless they come from a reader.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Every file that it is read from: that of [`path`](Self::path), and any beside it, such as SigMF metadata.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.path.iter().chain(&self.layout.other_paths).map(PathBuf::as_path)
    }

    /// The variable of a .npz or .mat file, or the recording of an archive, that is being read.
    pub fn selected(&self) -> Option<&str> {
        self.layout.member.as_deref()
    }

    /// Where the facts in [`info`](Self::info) came from.
    pub fn origins(&self) -> &Origins {
        &self.layout.origins
    }

    /// What the recording is. For a pipe or FLAC, `frames` is the header's claim, if any, until the end is reached.
    pub fn info(&self) -> &Info {
        &self.layout.info
    }

    /// What is amiss. The warnings are all here once it [is measured](Self::is_measured).
    pub fn warnings(&self) -> &[Warning] {
        &self.layout.warnings
    }

    /// Whether `frames` in [`info`](Self::info) is certain, as it is from the start for any file but FLAC.
    pub fn is_measured(&self) -> bool {
        self.has_ended
            || self.source.left().is_some()
            || (self.format().is_array() && self.is_stopped.is_none())
    }

    /// The frames that have been read.
    pub fn position(&self) -> usize {
        (self.consumed as usize).checked_div(self.layout.frame_bytes()).unwrap_or(0)
    }

    /// Fills the start of `block` with whole frames, and says how many elements that was. It is short only at
    /// the end, and then 0. `T` is the stored type, or the part of a complex one. A row of an array
    /// that is longer than the block comes in pieces.
    ///
    /// ```
    /// # use vsip_io::{Options, Reader, raw::Datatype};
    /// # let mut options = Options::default();
    /// # options.raw = Some(Datatype::CU8);
    /// let mut reader = Reader::new_with(&[1_u8, 2, 3, 4, 5, 6][..], &options)?;
    /// let mut sums = Vec::new();
    /// vsip::stream::run(
    ///     4,
    ///     |block| reader.read_into::<u8>(block),
    ///     |bytes| Ok(bytes.cast::<u32>().sum()),
    ///     |sum| Ok(sums.push(sum[()])),
    /// )?;
    /// assert_eq!(sums, [10, 11]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    pub fn read_into<T: Element>(&mut self, block: &mut [T]) -> Result<usize> {
        if T::DTYPE != self.info().sample_type.real() {
            self.info().check_type(T::DTYPE).map_err(|error| self.blame(error))?;
        }
        Ok(fill_as_bytes(block, |bytes| self.read_bytes(bytes))? / size_of::<T>())
    }

    /// [`read_into`](Self::read_into) for any type, as little-endian bytes.
    pub fn read_bytes(&mut self, block: &mut [u8]) -> Result<usize> {
        self.read_frames(block).map_err(|error| self.blame(error))
    }

    /// The rest of the recording on the default device, in the type and shape that SciPy gives.
    pub fn read_stored<T: Element, D: Dimension>(&mut self) -> Result<Array<T, D>> {
        self.info().check_type(T::DTYPE).map_err(|error| self.blame(error))?;
        self.info().check_rank(D::NDIM).map_err(|error| self.blame(error))?;
        let (first, is_column_major) = (self.position(), self.layout.is_column_major);
        // The device turns the array around, as a view.
        self.layout.is_column_major = false;
        let elements = self.read_rest::<T>()?;
        let mut shape = self.info().shape_of(self.info().frames.unwrap_or(first) - first);
        if is_column_major {
            shape.reverse();
            return Array::from_shape_vec(shape, elements)?.t().into_dimensionality();
        }
        Array::from_shape_vec(shape, elements)?.into_dimensionality()
    }

    /// Passes over the rest, after which a pipe's length and warnings are known.
    pub fn skip_rest(&mut self) -> Result<()> {
        let mut piece = vec![0; PIECE];
        while self.fill_stored(&mut piece).map_err(|error| self.blame(error))? > 0 {}
        Ok(())
    }

    pub(crate) fn blame(&self, error: Error) -> Error {
        in_file(self.name.as_deref().or(self.path()), error)
    }

    pub(crate) fn into_layout(self) -> Layout {
        self.layout
    }

    pub(crate) fn read_rest<T: Element>(&mut self) -> Result<Vec<T>> {
        self.read_growing().map_err(|error| self.blame(error))
    }

    /// The rest, in a vector that grows only as a pipe delivers.
    fn read_growing<T: Element>(&mut self) -> Result<Vec<T>> {
        self.put_in_row_order()?;
        let (mut elements, packing) = (Vec::<T>::new(), self.layout.packing);
        let grow = |elements: &mut Vec<T>, more: usize| match elements.try_reserve(more) {
            Ok(()) => Ok(()),
            Err(_) => fail!(OutOfMemory, "it does not fit in memory: read it in blocks"),
        };
        let left = |reader: &Self| {
            let whole = reader.layout.len.filter(|_| reader.layout.chunks.is_none());
            let stored = whole.map_or(u64::MAX, |len| len - reader.consumed) as usize;
            (stored / packing.stored).saturating_mul(packing.size) / size_of::<T>()
        };
        if self.source.left().is_some() {
            grow(&mut elements, left(self))?;
            #[cfg(target_os = "linux")]
            crate::support::ask_for_huge_pages(elements.spare_capacity_mut());
        }
        while !self.has_ended {
            let (start, more) = (elements.len(), left(self).min(PIECE / size_of::<T>()));
            if more == 0 {
                self.fill_stored(&mut [0; 16])?;
                continue;
            }
            grow(&mut elements, more)?;
            elements.resize(start + more, T::default());
            let len = fill_as_bytes(&mut elements[start..], |bytes| self.fill(bytes))?;
            elements.truncate(start + len / size_of::<T>());
        }
        let frame_len = self.info().frame_bytes() / size_of::<T>();
        elements.truncate(elements.len() - elements.len().checked_rem(frame_len).unwrap_or(0));
        Ok(elements)
    }

    /// Holds an array in Fortran order in memory, as its first frame is spread over the whole file.
    fn put_in_row_order(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.layout.is_column_major) || self.has_ended {
            return Ok(());
        }
        let (what, mut rows) = ("an array in Fortran order, which is held twice", Vec::new());
        // A pipe's claim is not to be trusted, but a file's has been checked.
        check_room(self.source.left().and(self.layout.len).unwrap_or(0) as usize * 2, what)?;
        let bytes = self.read_growing::<u8>()?;
        reserve(&mut rows, bytes.len(), what)?;
        let shape = [vec![self.info().sample_type.size()], self.info().shape().unwrap_or_default()];
        let columns = ArrayView::from_shape(shape.concat().f(), &bytes).expect("the file is whole");
        let order: Vec<usize> = (1..columns.ndim()).chain([0]).collect();
        columns.permuted_axes(order).iter().for_each(|&byte| rows.push(byte));
        self.source = Source::new(Cursor::new(rows), self.layout.len);
        (self.consumed, self.has_ended, self.layout.packing.is_big_endian) = (0, false, false);
        Ok(())
    }

    fn read_frames(&mut self, block: &mut [u8]) -> Result<usize> {
        let mut frame_bytes = self.info().frame_bytes().max(1);
        if block.len() < frame_bytes && self.format().is_array() {
            frame_bytes = self.info().sample_type.size();
        }
        if block.len() < frame_bytes {
            fail!(
                InvalidArgument,
                "a block of {} bytes cannot hold a frame of {frame_bytes}",
                block.len()
            );
        }
        self.put_in_row_order()?;
        let whole = |len: usize| len - len % frame_bytes;
        let room = whole(block.len());
        Ok(whole(self.fill(&mut block[..room])?))
    }

    /// Fills `target` with numbers in the host's form, unless the end comes first.
    fn fill(&mut self, target: &mut [u8]) -> Result<usize> {
        let (packing, mut packed, mut filled) = (self.layout.packing, Vec::new(), 0);
        for piece in target.chunks_mut(4 * PIECE) {
            let len = if packing.stored == packing.size {
                self.fill_stored(piece)?
            } else {
                packed.resize(piece.len() / packing.size * packing.stored, 0);
                let len = self.fill_stored(&mut packed)?;
                packing.widen(&packed[..len], piece);
                len / packing.stored * packing.size
            };
            packing.settle(&mut piece[..len])?;
            filled += len;
            if self.has_ended {
                break;
            }
        }
        Ok(filled)
    }

    /// Fills `target` with the bytes of samples as they are in the file, unless the end comes first.
    fn fill_stored(&mut self, target: &mut [u8]) -> Result<usize> {
        let mut filled = 0;
        while !self.has_ended && filled < target.len() {
            self.pass_gaps()?;
            let next_gap = self.layout.gaps.front().map_or(u64::MAX, |gap| gap.after);
            let stop = next_gap.min(self.layout.len.unwrap_or(u64::MAX));
            let wanted = (target.len() - filled).min((stop - self.consumed) as usize);
            let len = self.source.fill(&mut target[filled..filled + wanted])?;
            (filled, self.consumed) = (filled + len, self.consumed + len as u64);
            if Some(self.consumed) == self.layout.len {
                wav::chunks::advance(&mut self.source, &mut self.layout)?;
            }
            if len < wanted || Some(self.consumed) == self.layout.len {
                self.settle_len(self.consumed)?;
                self.has_ended = true;
            }
        }
        Ok(filled)
    }

    fn pass_gaps(&mut self) -> io::Result<()> {
        while let Some(gap) = self.layout.gaps.front().filter(|gap| gap.after <= self.consumed) {
            self.source.skip(gap.len)?;
            self.layout.gaps.pop_front();
        }
        Ok(())
    }

    /// Squares the header with the bytes of samples that are there.
    fn settle_len(&mut self, held: u64) -> Result<()> {
        let (frame_bytes, layout) = (self.layout.frame_bytes(), &mut self.layout);
        if layout.format.is_array() && !self.is_stopped.is_some_and(|is_stopped| is_stopped()) {
            return match layout.len {
                Some(len) if held < len => {
                    fail!(Io, "it is cut short: it holds {held} of the {len} bytes in its header")
                }
                _ => Ok(()),
            };
        }
        let held = held.min(layout.len.unwrap_or(u64::MAX)) as usize;
        let (found, bytes) = (held / frame_bytes, held % frame_bytes);
        let claimed = layout.info.frames.map(|first| first + layout.later_frames.load(Relaxed));
        layout.warnings.extend(match claimed {
            Some(claimed) if found < claimed => Some(Warning::CutShort { claimed, found }),
            _ => (bytes > 0).then_some(Warning::PartialFrame { bytes }),
        });
        (layout.info.frames, layout.len) = (Some(found), Some((held - bytes) as u64));
        self.consumed = self.consumed.min((held - bytes) as u64);
        Ok(())
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("info", self.info()).finish_non_exhaustive()
    }
}

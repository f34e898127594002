//! Iterates over the offsets that one strided access visits in a strip, as a few regular runs.

use std::fmt;

use vsip_core::kernel::Access;

/// Runs shorter than this cost more to set up than to look up element by element.
pub const SHORT_AXIS: usize = 16;

/// The longest run that a table of offsets describes.
const TABLE_RUN: usize = 256;

/// The elements that a program works on at once.
#[derive(Clone, Copy, Debug)]
pub struct Strip {
    /// The first flat index.
    pub start: usize,
    /// The number of consecutive flat indices.
    pub columns: usize,
    /// More than 1 only for a tile: its rows follow the program's tile axis, and each lies within
    /// the last axis.
    pub rows: usize,
}

impl Strip {
    /// `len` consecutive flat indices.
    #[inline]
    pub fn flat(start: usize, len: usize) -> Self {
        Self { start, columns: len, rows: 1 }
    }

    #[inline]
    pub fn len(self) -> usize {
        self.rows * self.columns
    }

    /// The stride of all its elements, if these strides of its rows and columns space them evenly.
    #[inline]
    pub fn even_stride(self, [down, across]: [isize; 2]) -> Option<isize> {
        if self.rows == 1 || down == across.wrapping_mul(self.columns as isize) {
            Some(across)
        } else {
            (self.columns == 1).then_some(down)
        }
    }

    /// Visits runs that make it up, given its first offset and the strides of its rows and columns.
    #[inline]
    pub fn for_each_run(self, first: isize, strides: [isize; 2], mut visit: impl FnMut(Run<'_>)) {
        let (count, len, stride) = match self.even_stride(strides) {
            Some(stride) => (1, self.len(), stride),
            None => (self.rows, self.columns, strides[1]),
        };
        for row in 0..count {
            let (position, offset) = (row * len, first + row as isize * strides[0]);
            visit(Run { position, len, offset, spacing: Spacing::Stride(stride) });
        }
    }
}

/// A piece of a strip whose offsets are regular.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// Where it starts in the strip.
    pub position: usize,
    pub len: usize,
    /// What the spacing counts from, in elements.
    pub offset: isize,
    pub spacing: Spacing<'a>,
}

impl Run<'_> {
    /// The offset of one of its elements.
    #[inline]
    pub fn offset_of(self, index: usize) -> isize {
        match self.spacing {
            Spacing::Stride(stride) => self.offset + index as isize * stride,
            Spacing::Table(offsets) => self.offset + offsets[index],
        }
    }

    /// `len` of its elements, from `start` on.
    #[inline]
    pub fn part(self, start: usize, len: usize) -> Self {
        let (offset, spacing) = match self.spacing {
            Spacing::Stride(_) => (self.offset_of(start), self.spacing),
            Spacing::Table(offsets) => (self.offset, Spacing::Table(&offsets[start..][..len])),
        };
        Self { position: self.position + start, len, offset, spacing }
    }
}

#[derive(Clone, Copy)]
pub enum Spacing<'a> {
    Stride(isize),
    /// One offset for each element.
    Table(&'a [isize]),
}

#[derive(Clone, Copy)]
struct Axis {
    len: usize,
    stride: isize,
}

/// The offsets of several short axes and the first few steps of the axis outside them.
struct Table {
    /// The number of elements in the short axes.
    cell: usize,
    offsets: Box<[isize]>,
}

/// An iteration plan for one access, with its axes merged as far as its own strides allow. A *line*
/// is one pass along its innermost axis.
pub struct Walk {
    access: Access,
    /// The innermost axis. With a table, `len` takes in the short axes and `stride` is per cell.
    line: Axis,
    table: Option<Table>,
    /// The other axes, innermost first.
    outer: Box<[Axis]>,
    /// The stride from one row of a tile to the next.
    row_stride: isize,
}

impl Walk {
    pub fn new(access: &Access, shape: &[usize], tile_axis: Option<usize>) -> Self {
        let mut axes: Vec<Axis> = Vec::new();
        for (&len, &stride) in shape.iter().zip(&access.strides).rev().filter(|(len, _)| **len > 1)
        {
            match axes.last_mut() {
                Some(inner) if inner.stride.checked_mul(inner.len as isize) == Some(stride) => {
                    inner.len *= len;
                }
                _ => axes.push(Axis { len, stride }),
            }
        }
        if axes.is_empty() {
            axes.push(Axis { len: 1, stride: 0 });
        }
        let (mut short, mut cell) = (0, 1);
        let has_table = tile_axis.is_none() && axes[0].len < SHORT_AXIS;
        while has_table && short + 1 < axes.len() && cell * axes[short].len < 64 {
            cell *= axes[short].len;
            short += 1;
        }
        let line = Axis { len: cell * axes[short].len, stride: axes[short].stride };
        let table = (short > 0).then(|| {
            let covered = 0..line.len.min(cell + TABLE_RUN);
            Table {
                cell,
                offsets: covered.map(|index| offset_in(&axes[..=short], index)).collect(),
            }
        });
        let row_stride = tile_axis.map_or(0, |axis| access.strides[axis]);
        Self { access: access.clone(), line, table, outer: axes[short + 1..].into(), row_stride }
    }

    fn has_only_stride(&self, stride: isize) -> bool {
        self.outer.is_empty() && self.table.is_none() && self.line.stride == stride
    }

    /// Whether all flat indices have the same offset.
    pub fn is_constant(&self) -> bool {
        self.has_only_stride(0)
    }

    /// Whether consecutive flat indices always have consecutive offsets.
    pub fn is_dense(&self) -> bool {
        self.has_only_stride(1)
    }

    /// The number of the line that holds a flat index, and the column within it.
    #[inline]
    pub fn locate(&self, index: usize) -> (usize, usize) {
        if index < self.line.len {
            (0, index)
        } else {
            (index / self.line.len, index % self.line.len)
        }
    }

    #[inline]
    fn line_offset(&self, line: usize) -> isize {
        self.access.offset + offset_in(&self.outer, line)
    }

    /// The offset of a column of a line, for a walk without a table.
    #[inline]
    pub fn offset_at(&self, line: usize, column: usize) -> isize {
        self.line_offset(line) + column as isize * self.line.stride
    }

    /// The number of flat indices in a line.
    pub fn line_len(&self) -> usize {
        self.line.len
    }

    /// The strides from one line to the next and along a line, if there are several even lines.
    pub fn line_strides(&self) -> Option<[isize; 2]> {
        let next = self.outer.first().filter(|_| self.table.is_none())?;
        Some([next.stride, self.line.stride])
    }

    /// The stride from one row of a tile to the next.
    pub fn row_stride(&self) -> isize {
        self.row_stride
    }

    /// The number of evenly spaced lines from `line` on.
    pub fn lines_left(&self, line: usize) -> usize {
        self.outer.first().map_or(1, |axis| axis.len - line % axis.len)
    }

    /// The first offset, the stride and the length of the rest of a line, if it is evenly spaced.
    #[inline]
    pub fn run_from(&self, index: usize) -> Option<(isize, isize, usize)> {
        let (line, column) = self.locate(index);
        self.table
            .is_none()
            .then(|| (self.offset_at(line, column), self.line.stride, self.line.len - column))
    }

    /// The first offset and the stride, if the strip is a single evenly spaced run.
    #[inline]
    pub fn single_run(&self, strip: Strip) -> Option<(isize, isize)> {
        let (line, column) = self.locate(strip.start);
        let stride = strip.even_stride([self.row_stride, self.line.stride])?;
        let single = self.table.is_none() && column + strip.columns <= self.line.len;
        single.then(|| (self.offset_at(line, column), stride))
    }

    /// The first offset, if the strip's elements lie side by side.
    #[inline]
    pub fn contiguous(&self, strip: Strip) -> Option<isize> {
        let (offset, stride) = self.single_run(strip)?;
        (stride == 1 || strip.len() == 1).then_some(offset)
    }

    /// The first offset and the strides of the rows and of the columns, for a strip whose rows each lie
    /// in one line.
    #[inline]
    pub fn corner(&self, strip: Strip) -> (isize, [isize; 2]) {
        let (line, column) = self.locate(strip.start);
        (self.offset_at(line, column), [self.row_stride, self.line.stride])
    }

    /// The [`corner`](Self::corner), if the strip is a tile.
    #[inline]
    pub fn tile(&self, strip: Strip) -> Option<(isize, [isize; 2])> {
        (strip.rows > 1).then(|| self.corner(strip))
    }

    /// Visits runs that together make up the strip.
    #[inline]
    pub fn for_each_run(&self, strip: Strip, mut visit: impl FnMut(Run<'_>)) {
        if let Some((first, strides)) = self.tile(strip) {
            return strip.for_each_run(first, strides, visit);
        }
        let (mut line, mut column) = self.locate(strip.start);
        let mut position = 0;
        while position < strip.columns {
            let mut len = (self.line.len - column).min(strip.columns - position);
            let (steps, spacing) = match &self.table {
                None => (column, Spacing::Stride(self.line.stride)),
                Some(Table { cell, offsets }) => {
                    len = len.min(TABLE_RUN);
                    (column / cell, Spacing::Table(&offsets[column % cell..][..len]))
                }
            };
            let offset = self.line_offset(line) + steps as isize * self.line.stride;
            visit(Run { position, len, offset, spacing });
            position += len;
            column += len;
            if column == self.line.len {
                (line, column) = (line + 1, 0);
            }
        }
    }
}

/// The offset of a flat index over `axes`, which are innermost first.
#[inline]
fn offset_in(axes: &[Axis], mut index: usize) -> isize {
    let Some((outermost, inner)) = axes.split_last() else { return 0 };
    let mut offset = 0;
    for axis in inner {
        offset += (index % axis.len) as isize * axis.stride;
        index /= axis.len;
    }
    offset + index as isize * outermost.stride
}

impl fmt::Display for Walk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} + {:?}", self.access.offset, self.access.strides)
    }
}

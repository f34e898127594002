//! What both bodies of the operation read. `predict.cuh` declares the same.
//!
//! A picture's motion is one array of words: a [`WeightTable`], a [`Macroblock`] for each in raster order,
//! and then their [`Entry`]s.

use bytemuck::{Pod, Zeroable};

use super::{MOST_REFERENCES, Partition};

/// The luma samples by which a stored reference repeats each edge. Chroma has half as many.
pub const MARGIN: usize = 32;
/// A partition that starts this far before an edge sees only the edge, so it need go no further.
pub const BEFORE_EDGE: i32 = 20;
/// Likewise, for one that starts this far after the end.
pub const AFTER_EDGE: i32 = 2;

/// A list and a reference, as `list * MOST_REFERENCES + reference`.
pub type Source = u8;
pub const SOURCES: usize = 2 * MOST_REFERENCES;

pub fn source(list: usize, reference: usize) -> Source {
    (list * MOST_REFERENCES + reference) as Source
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Weight {
    pub factor: i16,
    pub offset: i16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct WeightTable {
    /// For Y, Cb and Cr.
    pub weights: [[Weight; 3]; SOURCES],
    /// For luma and for chroma.
    pub log2_denominators: [u32; 2],
    pub padding: [u32; 2],
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Macroblock {
    /// The number of its first entry.
    pub first: u32,
    pub count: u16,
    /// A bit for each 4 x 4 block in raster order, set if it has no entry and shows the background.
    pub gaps: u16,
    /// Four bits for each 4 x 4 block in raster order, which say which of its entries covers the block.
    pub owners: [u32; 2],
}

/// A partition. One that has a single source holds it twice: the standard's equations for two equal
/// sources give what those for one do.
#[derive(Clone, Copy)]
#[repr(C, align(4))]
pub struct Entry {
    pub vectors: [[i16; 2]; 2],
    pub sources: [Source; 2],
    pub width: u8,
    pub height: u8,
    pub x: u16,
    pub y: u16,
}

impl Entry {
    /// The partition has no [fault](Partition::fault).
    pub fn new(partition: &Partition) -> Self {
        let [first, second] = [0, 1].map(|list| {
            let motion = partition.motion[list]?;
            Some((source(list, motion.reference), [motion.x, motion.y]))
        });
        let both = [first.or(second), second.or(first)].map(|used| used.expect("it has a source"));
        Self {
            vectors: both.map(|(_, vector)| vector),
            sources: both.map(|(source, _)| source),
            width: partition.width as u8,
            height: partition.height as u8,
            x: partition.x as u16,
            y: partition.y as u16,
        }
    }

    #[inline(always)]
    pub fn source_count(&self) -> usize {
        1 + usize::from(self.sources[0] != self.sources[1])
    }
}

macro_rules! plain_data {
    ($($name:ident: $bytes:literal),+) => {$(
        const _: () = assert!(size_of::<$name>() == $bytes);
        // SAFETY: it holds only integers.
        unsafe impl Zeroable for $name {}
        // SAFETY: it is `repr(C)`, and its size is the sum of its integers', so it has no gaps.
        unsafe impl Pod for $name {}
    )+};
}

plain_data!(WeightTable: 400, Macroblock: 16, Entry: 16);

/// A picture's motion, as the parts of its array.
#[derive(Clone, Copy)]
pub struct Packed<'a> {
    pub table: &'a WeightTable,
    pub macroblocks: &'a [Macroblock],
    pub entries: &'a [Entry],
}

impl<'a> Packed<'a> {
    /// The words of a picture with so many macroblocks and entries.
    pub fn words(macroblocks: usize, entries: usize) -> usize {
        let lists = macroblocks * size_of::<Macroblock>() + entries * size_of::<Entry>();
        (size_of::<WeightTable>() + lists) / size_of::<u32>()
    }

    /// Fills the start of `words`, and says how many that was.
    pub fn write(&self, words: &mut [u32]) -> usize {
        let parts: [&[u32]; 3] = [
            bytemuck::cast_slice(std::slice::from_ref(self.table)),
            bytemuck::cast_slice(self.macroblocks),
            bytemuck::cast_slice(self.entries),
        ];
        parts.iter().fold(0, |start, part| {
            words[start..][..part.len()].copy_from_slice(part);
            start + part.len()
        })
    }

    pub fn read(words: &'a [u32], macroblocks: usize) -> Self {
        let (head, entries) = words.split_at(Self::words(macroblocks, 0));
        let (table, macroblocks) = head.split_at(Self::words(0, 0));
        Self {
            table: &bytemuck::cast_slice(table)[0],
            macroblocks: bytemuck::cast_slice(macroblocks),
            entries: bytemuck::cast_slice(entries),
        }
    }
}

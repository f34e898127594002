//! Open Image Denoise's .tza files: named tensors, and a table of them.

use vsip::ndarray::ArrayD;
use vsip::{Result, f16};

const MAGIC: [u8; 2] = [0xd7, 0x41];
const VERSION: u8 = 2;

/// A tensor, whose elements lie within its file.
pub struct Entry<'a> {
    pub name: &'a [u8],
    pub shape: Vec<usize>,
    pub layout: &'a [u8],
    is_half: bool,
    bytes: &'a [u8],
}

impl<'a> Entry<'a> {
    #[cfg(feature = "train")]
    pub fn renamed(&self, name: &'a [u8]) -> Self {
        Self { name, shape: self.shape.clone(), ..*self }
    }

    pub fn elements(&self) -> Vec<f32> {
        match self.is_half {
            true => {
                self.bytes.as_chunks().0.iter().map(|&x| f16::from_le_bytes(x).into()).collect()
            }
            false => self.bytes.as_chunks().0.iter().map(|&x| f32::from_le_bytes(x)).collect(),
        }
    }
}

struct Cursor<'a> {
    file: &'a [u8],
    place: usize,
}

impl<'a> Cursor<'a> {
    fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        let Some(bytes) = self.file.get(self.place..).and_then(|rest| rest.get(..len)) else {
            fail!(
                InvalidArgument,
                "it is cut short: it has {} bytes, and needs at least {}",
                self.file.len(),
                self.place.saturating_add(len)
            );
        };
        self.place += len;
        Ok(bytes)
    }

    /// An unsigned integer of `len` bytes.
    fn number(&mut self, len: usize) -> Result<usize> {
        Ok(self.take(len)?.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    fn entry(&mut self) -> Result<Entry<'a>> {
        let name = self.number(2).and_then(|len| self.take(len))?;
        let rank = self.number(1)?;
        let shape = (0..rank).map(|_| self.number(4)).collect::<Result<Vec<_>>>()?;
        let layout = self.take(rank)?;
        let size = match self.take(1)? {
            b"h" => size_of::<f16>(),
            b"f" => size_of::<f32>(),
            other => fail!(
                InvalidArgument,
                "it has a tensor of type `{}`, not `h` or `f`",
                other.escape_ascii()
            ),
        };
        let len = shape.iter().fold(size, |len, &more| len.saturating_mul(more));
        let bytes = Self { file: self.file, place: self.number(8)? }.take(len)?;
        Ok(Entry { name, shape, layout, is_half: size == size_of::<f16>(), bytes })
    }
}

/// A tensor to write.
pub struct Tensor {
    pub name: String,
    pub layout: &'static str,
    pub elements: ArrayD<f32>,
}

/// A whole file, whose elements are rounded to `f16` if it `is_half`.
pub fn file(tensors: &[Tensor], is_half: bool) -> Vec<u8> {
    /// As in the published files.
    const ALIGNMENT: usize = 64;
    let (mut bytes, mut table) =
        (vec![0; ALIGNMENT], Vec::from((tensors.len() as u32).to_le_bytes()));
    for Tensor { name, layout, elements } in tensors {
        table.extend((name.len() as u16).to_le_bytes().into_iter().chain(name.bytes()));
        table.push(elements.ndim() as u8);
        table.extend(elements.shape().iter().flat_map(|&len| (len as u32).to_le_bytes()));
        table.extend(layout.bytes().chain([if is_half { b'h' } else { b'f' }]));
        table.extend((bytes.len() as u64).to_le_bytes());
        match is_half {
            true => bytes.extend(elements.iter().flat_map(|&x| f16::from_f32(x).to_le_bytes())),
            false => bytes.extend(elements.iter().flat_map(|x| x.to_le_bytes())),
        }
        bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
    }
    let header = [&MAGIC[..], &[VERSION, 0], &(bytes.len() as u64).to_le_bytes()].concat();
    bytes[..header.len()].copy_from_slice(&header);
    [bytes, table].concat()
}

pub fn entries(file: &[u8]) -> Result<Vec<Entry<'_>>> {
    const MAX_TENSORS: usize = 1024;
    if file.starts_with(b"version https://git-lfs") {
        fail!(
            InvalidArgument,
            "it is a Git LFS pointer: install git-lfs, and run `git lfs pull` there"
        );
    }
    let mut cursor = Cursor { file, place: 0 };
    if cursor.take(2)? != MAGIC {
        fail!(InvalidArgument, "it is not a .tza file of weights");
    }
    if let &[major, _] = cursor.take(2)?
        && major != VERSION
    {
        fail!(InvalidArgument, "it is a .tza file of version {major}, not {VERSION}");
    }
    cursor.place = cursor.number(8)?;
    let entries: Vec<Entry<'_>> = match cursor.number(4)? {
        count @ ..=MAX_TENSORS => (0..count).map(|_| cursor.entry()).collect::<Result<_>>()?,
        count => fail!(InvalidArgument, "it lists {count} tensors, and the most is {MAX_TENSORS}"),
    };
    // Tensors that shared their bytes could fill many times the file's size.
    if entries.iter().map(|entry| entry.bytes.len()).sum::<usize>() > file.len() {
        fail!(InvalidArgument, "its tensors overlap: the file is damaged");
    }
    Ok(entries)
}

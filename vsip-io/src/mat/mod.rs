//! MATLAB's MAT-files of versions 5 to 7.
//!
//! The crates for these decompress every variable into memory, with no limit. This streams the one that is wanted.

mod elements;
mod samples;

use vsip::{DType, Result};

use crate::Options;
use crate::archive::variables::{self, Variable};
use crate::archive::{Codec, Packed, check_member};
use crate::fields::Fields;
use crate::layout::Layout;
use crate::source::Source;
use elements::{COMPRESSED, Elements, MATRIX};

const HEADER_BYTES: usize = 128;
const STRUCTURE: u64 = 2;
const COMPLEX: u64 = 0x800;
/// Structures that lie deeper than this are passed over.
const MAX_DEPTH: usize = 8;

/// A numeric array, and where its numbers are.
struct Matrix {
    packed: Packed,
    /// Of the real parts in `packed`. The imaginary parts follow them.
    start: u64,
    shape: Vec<usize>,
    class: DType,
    is_complex: bool,
}

pub(crate) fn starts(bytes: &[u8]) -> bool {
    matches!(bytes.get(124..HEADER_BYTES), Some([0, 1 | 2, b'I', b'M'] | [1 | 2, 0, b'M', b'I']))
}

/// Leaves `source` with the samples of the array that is chosen.
pub(crate) fn read(source: &mut Source<'_>, options: &Options) -> Result<Layout> {
    let is_big_endian = source.peek(HEADER_BYTES)?.ends_with(b"MI");
    if Fields::read(source, HEADER_BYTES, is_big_endian, "its header")?.number(124, 2) != 0x100 {
        fail!(
            Io,
            "it is a MAT-file of version 7.3, which is HDF5 and is not supported: save it with -v7"
        );
    }
    let (mut rest, mut list) = (source.take_rest().into_span()?, List::default());
    while rest.len() > 0 {
        let mut packed = Packed { span: rest.clone(), codec: Codec::None };
        let tag = Elements::new(packed.open(), is_big_endian).tag()?;
        packed.check_len(tag.end)?;
        if tag.kind == COMPRESSED {
            packed = Packed { span: rest.part(8, tag.len), codec: Codec::Zlib };
        }
        list.add(&packed, &mut Elements::new(packed.open(), is_big_endian), None, 0)?;
        rest = rest.part(tag.end, u64::MAX);
    }
    let open = |matrix: &Matrix| samples::open(matrix, is_big_endian);
    let chosen = variables::choose(&list.variables, options, open)?;
    let mut layout;
    (*source, layout) = open(&chosen.place)?;
    variables::describe(&list.variables, chosen, options, &mut layout)?;
    Ok(layout)
}

#[derive(Default)]
struct List {
    variables: Vec<Variable<Matrix>>,
    /// Those of any class.
    seen: usize,
}

impl List {
    /// Adds the numeric arrays in the next element, and says where that ends. A structure's field has its name
    /// from outside.
    fn add(
        &mut self,
        packed: &Packed,
        elements: &mut Elements,
        field: Option<String>,
        depth: usize,
    ) -> Result<u64> {
        let tag = elements.tag()?;
        packed.check_len(tag.end)?;
        check_member(self.seen, field.as_ref().map_or(0, String::len))?;
        self.seen += 1;
        if tag.kind != MATRIX {
            fail!(
                Io,
                "it is damaged: it has an element of type {} in place of a variable",
                tag.kind
            );
        }
        if tag.len == 0 {
            return Ok(tag.end);
        }
        let flags = elements.body(4..=8, "flags")?.number(0, 4);
        let class = numeric_class(flags & 0xFF);
        if class.is_none() && (flags & 0xFF != STRUCTURE || depth == MAX_DEPTH) {
            return Ok(tag.end);
        }
        let axes = elements.body(4..=256, "dimensions")?;
        let shape =
            Vec::from_iter((0..axes.bytes.len() / 4).map(|at| axes.number(4 * at, 4) as usize));
        let len = shape.iter().fold(1_usize, |len, &axis| len.saturating_mul(axis));
        let own_name = text(&elements.body(0..=256, "name")?.bytes);
        let name = field.unwrap_or(own_name);
        match class {
            // What has no name is MATLAB's own data about objects.
            _ if name.is_empty() => {}
            Some(class) => {
                let (start, is_complex) = (elements.source.position(), flags & COMPLEX != 0);
                let stored = elements.numbers(len)?.0;
                if elements.source.position().saturating_add((len * stored.size()) as u64) > tag.end
                {
                    fail!(Io, "it is damaged: {name:?} is too short for its {len} numbers");
                }
                let value = match len {
                    1 if !is_complex => Some(elements.fields(stored.size())?.real(0, stored)),
                    _ => None,
                };
                let place = Matrix { packed: packed.clone(), start, shape, class, is_complex };
                self.variables.push(Variable { name, len, value, place });
            }
            None if len == 1 => {
                let width = elements.body(4..=4, "width of field names")?.number(0, 4) as usize;
                for field in elements.body(0..=256 << 10, "field names")?.bytes.chunks(width.max(1))
                {
                    let end = self.add(
                        packed,
                        elements,
                        Some(format!("{name}.{}", text(field))),
                        depth + 1,
                    )?;
                    elements.skip_to(end)?;
                }
            }
            None => {}
        }
        Ok(tag.end)
    }
}

fn numeric_class(code: u64) -> Option<DType> {
    use DType::*;
    [F64, F32, I8, U8, I16, U16, I32, U32, I64, U64].get(code.checked_sub(6)? as usize).copied()
}

/// A name, up to any zero.
fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

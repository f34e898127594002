//! A kernel's `Parameters` struct, laid out as the C++ compiler does.

use smallvec::{SmallVec, smallvec};
use vsip_core::DType;
use vsip_core::backend::{Address, Arguments};
use vsip_core::kernel::Stage;

use crate::kernel_key::{Bindings, Field, StageForm};

/// The bytes that are the same for every launch, with holes for those that change.
pub struct Parameters {
    index_type: DType,
    bytes: Vec<u8>,
    holes: Vec<(usize, Hole)>,
    /// The structs before those of the stages: the skeleton's, and then any of its phases'.
    pub geometries: SmallVec<[&'static str; 1]>,
}

#[derive(Clone, Copy)]
enum Hole {
    Buffer(usize),
    Scalar(usize),
    Scratch { offset: usize },
    LaunchNumber,
}

impl Parameters {
    pub fn new(index_type: DType) -> Self {
        Self::named("Geometry", index_type)
    }

    /// For a skeleton whose geometry is the struct `name`.
    pub fn named(name: &'static str, index_type: DType) -> Self {
        let (bytes, geometries) = (Vec::with_capacity(256), smallvec![name]);
        Self { index_type, bytes, holes: Vec::new(), geometries }
    }

    /// Appends the geometry of another skeleton.
    pub fn append(&mut self, other: &Self) {
        self.end_struct();
        let start = self.size();
        self.holes.extend(other.holes.iter().map(|&(at, hole)| (start + at, hole)));
        self.bytes.extend_from_slice(&other.bytes);
        self.geometries.extend_from_slice(&other.geometries);
    }

    pub fn index_type(&self) -> DType {
        self.index_type
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Appends an `Index` for each value.
    pub fn indices(&mut self, values: impl IntoIterator<Item = usize>) -> &mut Self {
        for value in values {
            self.push(&value.to_le_bytes()[..self.index_type.size()]);
        }
        self
    }

    /// Appends a `Divisor` for each value.
    pub fn divisors(&mut self, values: impl IntoIterator<Item = usize>) -> &mut Self {
        for value in values {
            let (multiplier, shift) = reciprocal(value, 8 * self.index_type.size());
            self.indices([value, multiplier, shift]);
        }
        self
    }

    /// Appends the address of a buffer argument, or a null pointer.
    pub fn buffer(&mut self, buffer: Option<usize>) -> &mut Self {
        let start = self.push(&[0; size_of::<Address>()]);
        self.holes.extend(buffer.map(|buffer| (start, Hole::Buffer(buffer))));
        self
    }

    /// Appends the address of the launch's scratch memory.
    pub fn scratch(&mut self) -> &mut Self {
        self.scratch_at(0)
    }

    /// Appends an address within the launch's scratch memory.
    pub fn scratch_at(&mut self, offset: usize) -> &mut Self {
        let start = self.push(&[0; size_of::<Address>()]);
        self.holes.push((start, Hole::Scratch { offset }));
        self
    }

    /// Appends an `Index` that counts the launches of one kernel from 0.
    pub fn launch_number(&mut self) -> &mut Self {
        let start = self.push(&[0; 8][..self.index_type.size()]);
        self.holes.push((start, Hole::LaunchNumber));
        self
    }

    /// Appends the struct of a stage.
    pub fn stage(&mut self, stage: &Stage, form: &StageForm, bindings: &Bindings<'_>) {
        let start = self.size();
        for &field in &form.fields {
            match field {
                Field::Buffer { number, .. } => self.buffer(Some(bindings.buffers[number])),
                Field::Local { .. } => continue,
                Field::Scalar { slot, dtype } => self.scalar(slot, dtype),
                Field::Shape => self.divisors(stage.shape.iter().copied()),
                Field::Strides(set) => {
                    self.indices(bindings.strides[set].iter().map(|stride| stride.cast_unsigned()))
                }
                Field::Offset { access } => {
                    self.indices([stage.accesses[access].offset.cast_unsigned()])
                }
            };
        }
        if self.size() == start {
            // Even an empty struct takes room.
            self.push(&[0]);
        }
        self.end_struct();
    }

    /// Pads to the alignment that all the member structs declare.
    pub fn end_struct(&mut self) {
        self.align(16);
    }

    /// The bytes for one launch.
    #[inline]
    pub fn fill(
        &self,
        arguments: &Arguments<'_>,
        scratch: Address,
        launch_number: usize,
    ) -> SmallVec<[u8; 512]> {
        let mut bytes = SmallVec::from_slice(&self.bytes);
        for &(start, hole) in &self.holes {
            let mut put = |value: &[u8]| bytes[start..start + value.len()].copy_from_slice(value);
            match hole {
                Hole::Buffer(buffer) => put(&arguments.buffers[buffer].to_le_bytes()),
                Hole::Scalar(slot) => put(arguments.scalars[slot].bytes()),
                Hole::Scratch { offset } => put(&(scratch + offset).to_le_bytes()),
                Hole::LaunchNumber => put(&launch_number.to_le_bytes()[..self.index_type.size()]),
            }
        }
        bytes
    }

    /// Appends a scalar argument.
    pub fn scalar(&mut self, slot: usize, dtype: DType) -> &mut Self {
        let start = self.push(&[0; 16][..dtype.size()]);
        self.holes.push((start, Hole::Scalar(slot)));
        self
    }

    /// Appends a value that is aligned to its size, and says where it starts.
    fn push(&mut self, value: &[u8]) -> usize {
        self.align(value.len());
        self.bytes.extend_from_slice(value);
        self.bytes.len() - value.len()
    }

    fn align(&mut self, alignment: usize) {
        self.bytes.resize(self.bytes.len().next_multiple_of(alignment), 0);
    }
}

/// The `(multiplier, shift)` with `n / divisor == (2 n * multiplier) >> (bits +
/// shift)` for every `n` below `2^(bits - 1)`.
fn reciprocal(divisor: usize, bits: usize) -> (usize, usize) {
    let shift = divisor.next_power_of_two().ilog2() as usize;
    ((1_u128 << (bits - 1 + shift)).div_ceil(divisor as u128) as usize, shift)
}

#[cfg(test)]
mod tests {
    use super::reciprocal;

    #[test]
    fn a_reciprocal_divides_exactly_up_to_the_largest_index() {
        for bits in [32, 64] {
            let largest = usize::MAX >> (65 - bits);
            let near_powers =
                (1..bits - 1).flat_map(|power| (0..3).map(move |d| (1 << power) + d - 1));
            for divisor in (1..1000).chain(near_powers).chain([largest]) {
                let (multiplier, shift) = reciprocal(divisor, bits);
                assert!((multiplier as u128) < 1 << bits);
                let last_multiple = largest / divisor * divisor;
                for n in [0, divisor - 1, divisor, last_multiple - 1, last_multiple, largest] {
                    let quotient = (2 * n as u128 * multiplier as u128) >> (bits + shift);
                    assert_eq!(quotient as usize, n / divisor, "{n} / {divisor}");
                }
            }
        }
    }
}

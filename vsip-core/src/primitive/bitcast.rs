//! Reads bytes as words, or words as bytes.

use std::fmt;

use smallvec::smallvec;

use super::{Declaration, Declare, Elements, Operand, Tile};
use crate::DType;

/// The bytes of the fused operand, as elements of another type. One of the two is `u8` and the other
/// `u64`, whose lowest byte comes first. An expression on words then treats eight bytes at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bitcast {
    /// The number of `u64`.
    pub words: usize,
    /// The type of the operand.
    pub from: DType,
    /// The type of the result.
    pub to: DType,
}

impl Bitcast {
    /// The elements of the operand in one word, and those of the result.
    pub fn per_word(&self) -> [usize; 2] {
        [self.from, self.to].map(|dtype| size_of::<u64>() / dtype.size())
    }
}

impl Declare for Bitcast {
    fn declare(&self) -> Declaration {
        let [inputs, outputs] = self.per_word().map(|each| each * self.words);
        Declaration {
            operands: smallvec![Operand::fused(self.from, inputs)],
            result: Elements::new(self.to, outputs),
            states: smallvec![],
            reports: Vec::new(),
            tile: Tile::Private,
            cost: 1,
            gives_estimates: false,
        }
    }
}

impl fmt::Display for Bitcast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bitcast of {} words from {} to {}", self.words, self.from, self.to)
    }
}

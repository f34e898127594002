//! Several floating-point sums and products in one step, whose running value stays in SIMD registers.
//!
//! The links are interpreted for each block of a few vectors, which costs less than storing and
//! reloading the value would. Every operation rounds, so the bits are those of separate steps.

use std::fmt;

use vsip_core::{DType, match_class};

use crate::level::{Compiled, Level};
use crate::math::Float;
use crate::vector::{Vector, VectorRoutine, WithVectors};

/// What a link does to the running value `v`, with its strips `x` and `y` or its scalar `s`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// `v + x`
    Add,
    /// `v - x`
    Sub,
    /// `x - v`
    SubFrom,
    /// `v * x`
    Mul,
    /// `v + s`
    AddScalar,
    /// `v - s`
    SubScalar,
    /// `s - v`
    SubFromScalar,
    /// `v * s`
    MulScalar,
    /// `v * v`
    Square,
    /// `v + x * y`
    AddProduct,
    /// `v - x * y`
    SubProduct,
    /// `v + x * s`
    AddScaled,
    /// `v - x * s`
    SubScaled,
    /// `v * x`, where `x` is the first strip, which also stays in registers
    MulFirst,
    /// `v * x + s`, likewise
    Horner,
    /// `v * s + t`, with a second scalar
    Affine,
}

impl Operation {
    /// The number of operands beside the running value.
    fn arity(self) -> usize {
        match self {
            Self::Square => 0,
            Self::AddProduct | Self::SubProduct | Self::AddScaled | Self::SubScaled => 2,
            Self::Horner | Self::Affine => 2,
            _ => 1,
        }
    }
}

/// An operation and the slots of its operands. Those that it lacks are ignored.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub operation: Operation,
    pub slots: [usize; 2],
}

impl Link {
    /// Takes in the next link, if one operation does both.
    fn absorb(&mut self, next: Self) -> bool {
        self.operation = match (self.operation, next.operation) {
            (Operation::MulFirst, Operation::AddScalar) => Operation::Horner,
            (Operation::MulScalar, Operation::AddScalar) => Operation::Affine,
            _ => return false,
        };
        self.slots[1] = next.slots[0];
        true
    }
}

/// A first strip, and the links that are applied to it.
pub struct Chain {
    links: Box<[Link]>,
    /// The slot of the first strip, and then all those that the links read.
    operands: Box<[usize]>,
    run: Compiled<Strips>,
}

#[derive(Clone, Copy)]
struct Strips {
    chain: *const Chain,
    target: *mut u8,
    slots: *const *const u8,
    len: usize,
}

impl Chain {
    /// A chain of `f32` or `f64`.
    pub fn new(dtype: DType, first: usize, mut links: Vec<Link>, level: Level) -> Self {
        for link in links.iter_mut().filter(|link| link.slots[0] == first) {
            if link.operation == Operation::Mul {
                link.operation = Operation::MulFirst;
            }
        }
        links.dedup_by(|next, link| link.absorb(*next));
        let read = links.iter().flat_map(|link| &link.slots[..link.operation.arity()]);
        let operands = [first].into_iter().chain(read.copied()).collect();
        let run = match_class!(float, dtype, T => level.compile::<WithVectors<T, Interpret>>());
        Self { links: links.into(), operands, run: run.expect("only floats are chained") }
    }

    /// The slots that it reads.
    pub fn operands(&self) -> &[usize] {
        &self.operands
    }

    /// # Safety
    /// Each operand's slot points to `len` elements, or to one for a scalar, and the target has room
    /// for `len` elsewhere.
    #[inline]
    pub unsafe fn run(&self, target: *mut u8, slots: *const *const u8, len: usize) {
        // SAFETY: the caller's promise is the routine's.
        unsafe { (self.run)(&Strips { chain: self, target, slots, len }) }
    }
}

struct Interpret;

impl Interpret {
    /// Computes `N` vectors from element `start` on.
    #[inline(always)]
    unsafe fn block<T: Float, V: Vector<T>, const N: usize>(strips: Strips, start: usize) {
        // SAFETY: the block lies within the strips, and each operand has the form that its link takes.
        unsafe {
            let (chain, target) = (&*strips.chain, strips.target.cast::<T>().add(start));
            let strip = |slot: usize| (*strips.slots.add(slot)).cast::<T>().add(start);
            let scalar = |slot: usize| *(*strips.slots.add(slot)).cast::<T>();
            let mut values = [V::splat(T::of(0.0)); N];
            // Closures would not be built for the instruction set.
            macro_rules! update {
                (|$v:pat_param $(, $x:ident = $slot:ident)*| $value:expr) => {{
                    $(let $x = strip($slot);)*
                    for (vector, value) in values.iter_mut().enumerate() {
                        let ($v, _offset) = (*value, vector * V::LANES);
                        $(let $x = V::load($x.add(_offset));)*
                        *value = $value;
                    }
                }};
            }
            let head = chain.operands[0];
            update!(|_, x = head| x);
            let firsts = values;
            for &Link { operation, slots: [first, second] } in &chain.links {
                match operation {
                    Operation::Add => update!(|v, x = first| v.plus(x)),
                    Operation::Sub => update!(|v, x = first| v.minus(x)),
                    Operation::SubFrom => update!(|v, x = first| x.minus(v)),
                    Operation::Mul => update!(|v, x = first| v.times(x)),
                    Operation::AddScalar => update!(|v| v.plus(V::splat(scalar(first)))),
                    Operation::SubScalar => update!(|v| v.minus(V::splat(scalar(first)))),
                    Operation::SubFromScalar => update!(|v| V::splat(scalar(first)).minus(v)),
                    Operation::MulScalar => update!(|v| v.times(V::splat(scalar(first)))),
                    Operation::Square => update!(|v| v.times(v)),
                    Operation::AddProduct => update!(|v, x = first, y = second| v.plus(x.times(y))),
                    Operation::SubProduct => {
                        update!(|v, x = first, y = second| v.minus(x.times(y)))
                    }
                    Operation::MulFirst => {
                        for (value, &x) in values.iter_mut().zip(&firsts) {
                            *value = value.times(x);
                        }
                    }
                    Operation::Horner => {
                        for (value, &x) in values.iter_mut().zip(&firsts) {
                            *value = value.times(x).plus(V::splat(scalar(second)));
                        }
                    }
                    Operation::Affine => {
                        update!(|v| v
                            .times(V::splat(scalar(first)))
                            .plus(V::splat(scalar(second))));
                    }
                    Operation::AddScaled => {
                        update!(|v, x = first| v.plus(x.times(V::splat(scalar(second)))));
                    }
                    Operation::SubScaled => {
                        update!(|v, x = first| v.minus(x.times(V::splat(scalar(second)))));
                    }
                }
            }
            for (vector, value) in values.into_iter().enumerate() {
                value.store(target.add(vector * V::LANES));
            }
        }
    }

    /// Computes blocks from `start` on while at least `least` elements remain, and gives where it
    /// stopped. A block that would pass the end is moved back, and repeats some elements.
    #[inline(always)]
    unsafe fn blocks<T: Float, V: Vector<T>, const N: usize>(
        strips: Strips,
        mut start: usize,
        least: usize,
    ) -> usize {
        let step = N * V::LANES;
        while start + least <= strips.len {
            // SAFETY: the caller's strip is at least a block long, and the target is no operand.
            unsafe { Self::block::<T, V, N>(strips, start.min(strips.len - step)) };
            start += step;
        }
        start
    }
}

impl<T: Float> VectorRoutine<T> for Interpret {
    type Arguments = Strips;

    #[inline(always)]
    unsafe fn run<V: Vector<T>>(strips: Strips) {
        // SAFETY: the strip is at least as long as each block that is run.
        unsafe {
            // Twice a block must fit the registers: 32 with AVX-512, and at least 16 elsewhere.
            let done = if const { size_of::<V>() == 64 } {
                Self::blocks::<T, V, 12>(strips, 0, 12 * V::LANES)
            } else {
                Self::blocks::<T, V, 6>(strips, 0, 6 * V::LANES)
            };
            match strips.len / V::LANES {
                0 => Self::blocks::<T, [T; 1], 1>(strips, done, 1),
                1..4 => Self::blocks::<T, V, 1>(strips, done, 1),
                4.. => Self::blocks::<T, V, 4>(strips, done, 1),
            };
        }
    }
}

impl fmt::Display for Chain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "chain(v{}", self.operands[0])?;
        for Link { operation, slots } in &self.links {
            write!(f, ", {operation:?}")?;
            slots[..operation.arity()].iter().try_for_each(|slot| write!(f, " v{slot}"))?;
        }
        f.write_str(")")
    }
}

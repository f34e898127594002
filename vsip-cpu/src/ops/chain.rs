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
    /// `v * x + s`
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
            (Operation::Mul, Operation::AddScalar) => Operation::Horner,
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
    /// A strip that is read so often that blocks should be aligned with it, not with the target.
    favourite: Option<usize>,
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
        links.dedup_by(|next, link| link.absorb(*next));
        let factors = links
            .iter()
            .filter(|link| matches!(link.operation, Operation::Mul | Operation::Horner));
        let factors = factors.map(|link| link.slots[0]);
        let favourite =
            factors.clone().find(|&slot| factors.clone().filter(|&f| f == slot).count() > 1);
        let read = links.iter().flat_map(|link| &link.slots[..link.operation.arity()]);
        let operands = [first].into_iter().chain(read.copied()).collect();
        let run = match_class!(float, dtype, T => level.compile::<WithVectors<T, Interpret>>());
        Self {
            links: links.into(),
            operands,
            favourite,
            run: run.expect("only floats are chained"),
        }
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
                    Operation::Horner => {
                        update!(|v, x = first| v.times(x).plus(V::splat(scalar(second))))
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

    /// Computes the strip from `start` on. It is at least a block long, and the last block may repeat
    /// elements.
    #[inline(always)]
    unsafe fn blocks<T: Float, V: Vector<T>, const N: usize>(strips: Strips, mut start: usize) {
        let step = N * V::LANES;
        while start < strips.len {
            // SAFETY: the block ends within the strip, and the target is none of the operands.
            unsafe { Self::block::<T, V, N>(strips, start.min(strips.len - step)) };
            start += step;
        }
    }
}

impl<T: Float> VectorRoutine<T> for Interpret {
    type Arguments = Strips;

    #[inline(always)]
    unsafe fn run<V: Vector<T>>(strips: Strips) {
        let vectors = strips.len / V::LANES;
        // SAFETY: the strip is at least as long as each block that is chosen.
        unsafe {
            if vectors == 0 {
                return Self::blocks::<T, [T; 1], 1>(strips, 0);
            }
            // Single vectors take a short strip, or else what comes before the aligned part.
            let start = match (*strips.chain).favourite {
                _ if vectors < 8 => strips.len,
                Some(slot) => {
                    (*strips.slots.add(slot)).addr().wrapping_neg() % size_of::<V>()
                        / size_of::<T>()
                }
                None => 0,
            };
            if start > 0 {
                Self::blocks::<T, V, 1>(Strips { len: start.max(V::LANES), ..strips }, 0);
            }
            // A block takes half of the registers, and only AVX-512 has 32 wide ones.
            if size_of::<V>() == 64 && vectors >= 16 {
                Self::blocks::<T, V, 16>(strips, start);
            } else {
                Self::blocks::<T, V, 8>(strips, start);
            }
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

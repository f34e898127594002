//! Fuses a chain of floating-point sums and products into one step, whose running value stays in
//! SIMD registers.
//!
//! The chain's operations (*links*) are interpreted once for each block of a few vectors, which
//! costs less than storing and reloading the value. Every operation rounds, so the results are
//! bit-identical to those of separate steps.

use std::{fmt, ptr};

use vsip_core::{DType, match_class};

use crate::level::{Compiled, Level};
use crate::math::Float;
use crate::vector::{Vector, VectorRoutine, WithVectors};

/// All the operands of a chain are live at once, so longer ones would take too many registers.
pub const MAX_LINKS: usize = 16;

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
    /// Merges the next link into this one, if a single operation does both.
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
    /// A chain of `f32` or `f64`, with at most [`MAX_LINKS`].
    pub fn new(dtype: DType, first: usize, mut links: Vec<Link>, level: Level) -> Self {
        assert!(links.len() <= MAX_LINKS, "a chain is too long");
        for link in links.iter_mut().filter(|link| link.slots[0] == first) {
            if link.operation == Operation::Mul {
                link.operation = Operation::MulFirst;
            }
        }
        links.dedup_by(|next, link| link.absorb(*next));
        for link in &mut links {
            // Binding reads both slots, so an unused one must name a value that has been made.
            link.slots[link.operation.arity()..].fill(first);
        }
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
    /// Each operand's slot points to `len` elements, or to one for a scalar, and the target has
    /// room for `len` elsewhere.
    #[inline]
    pub unsafe fn run(&self, target: *mut u8, slots: *const *const u8, len: usize) {
        // SAFETY: the caller's promise is the routine's.
        unsafe { (self.run)(&Strips { chain: self, target, slots, len }) }
    }
}

/// A link with the addresses of its operands, or with no operation at the end of the chain.
#[derive(Clone, Copy)]
struct Bound<T> {
    operation: Option<Operation>,
    operands: [*const T; 2],
}

/// The interpreter's state: a chain with its operands resolved to the addresses of one strip.
#[derive(Clone, Copy)]
struct Machine<T> {
    first: *const T,
    links: *const Bound<T>,
    target: *mut T,
    len: usize,
}

impl<T: Float> Machine<T> {
    /// Computes `N` vectors from element `start` on.
    #[inline(always)]
    unsafe fn block<V: Vector<T>, const N: usize>(self, start: usize) {
        // SAFETY: the block lies within the strips, each operand has the form that its link takes,
        // and the links have an end.
        unsafe {
            let mut firsts = [V::splat(T::of(0.0)); N];
            for (vector, first) in firsts.iter_mut().enumerate() {
                *first = V::load(self.first.add(start + vector * V::LANES));
            }
            let (mut values, mut link) = (firsts, self.links);
            // Closures would not be built for the instruction set.
            macro_rules! update {
                (|$v:ident $(, $operand:ident: $form:ident $position:literal)*| $value:expr) => {{
                    let _operands = (*link).operands;
                    link = link.add(1);
                    for (_vector, value) in values.iter_mut().enumerate() {
                        let $v = *value;
                        $(let $operand = update!($form _operands[$position], _vector);)*
                        *value = $value;
                    }
                }};
                (strip $address:expr, $vector:ident) => { V::load($address.add(start + $vector * V::LANES)) };
                (scalar $address:expr, $vector:ident) => { V::splat(*$address) };
                (kept $address:expr, $vector:ident) => { firsts[$vector] };
            }
            while let Some(operation) = (*link).operation {
                match operation {
                    Operation::Add => update!(|v, x: strip 0| v.plus(x)),
                    Operation::Sub => update!(|v, x: strip 0| v.minus(x)),
                    Operation::SubFrom => update!(|v, x: strip 0| x.minus(v)),
                    Operation::Mul => update!(|v, x: strip 0| v.times(x)),
                    Operation::AddScalar => update!(|v, s: scalar 0| v.plus(s)),
                    Operation::SubScalar => update!(|v, s: scalar 0| v.minus(s)),
                    Operation::SubFromScalar => update!(|v, s: scalar 0| s.minus(v)),
                    Operation::MulScalar => update!(|v, s: scalar 0| v.times(s)),
                    Operation::Square => update!(|v| v.times(v)),
                    Operation::AddProduct => {
                        update!(|v, x: strip 0, y: strip 1| v.plus(x.times(y)))
                    }
                    Operation::SubProduct => {
                        update!(|v, x: strip 0, y: strip 1| v.minus(x.times(y)))
                    }
                    Operation::AddScaled => {
                        update!(|v, x: strip 0, s: scalar 1| v.plus(x.times(s)))
                    }
                    Operation::SubScaled => {
                        update!(|v, x: strip 0, s: scalar 1| v.minus(x.times(s)))
                    }
                    Operation::Affine => update!(|v, s: scalar 0, t: scalar 1| v.times(s).plus(t)),
                    Operation::MulFirst => update!(|v, x: kept 0| v.times(x)),
                    // These come in runs, which need no dispatch.
                    Operation::Horner => {
                        while (*link).operation == Some(Operation::Horner) {
                            update!(|v, x: kept 0, s: scalar 1| v.times(x).plus(s));
                        }
                    }
                }
            }
            for (vector, value) in values.into_iter().enumerate() {
                value.store(self.target.add(start + vector * V::LANES));
            }
        }
    }

    /// Computes blocks from `start` on while at least `least` elements remain, and gives where it
    /// stopped. A block that would pass the end is moved back, and repeats some elements.
    #[inline(always)]
    unsafe fn blocks<V: Vector<T>, const N: usize>(self, mut start: usize, least: usize) -> usize {
        let step = N * V::LANES;
        while start + least <= self.len {
            // SAFETY: the caller's strip is at least a block long, and the target is no operand.
            unsafe { self.block::<V, N>(start.min(self.len - step)) };
            start += step;
        }
        start
    }
}

struct Interpret;

impl<T: Float> VectorRoutine<T> for Interpret {
    type Arguments = Strips;

    #[inline(always)]
    unsafe fn run<V: Vector<T>>(Strips { chain, target, slots, len }: Strips) {
        let mut links = [Bound { operation: None, operands: [ptr::null(); 2] }; MAX_LINKS + 1];
        // SAFETY: the slots of the operands are set, the last link is left as the end, and the
        // strip is at least as long as each block that is run.
        unsafe {
            let (chain, address) = (&*chain, |slot: usize| (*slots.add(slot)).cast::<T>());
            for (bound, link) in links[..MAX_LINKS].iter_mut().zip(&chain.links) {
                *bound =
                    Bound { operation: Some(link.operation), operands: link.slots.map(address) };
            }
            let first = address(chain.operands[0]);
            let machine = Machine { first, links: links.as_ptr(), target: target.cast(), len };
            // Twice a block must fit the registers: 32 with AVX-512, and at least 16 elsewhere.
            let done = if const { size_of::<V>() == 64 } {
                machine.blocks::<V, 12>(0, 12 * V::LANES)
            } else {
                machine.blocks::<V, 6>(0, 6 * V::LANES)
            };
            match len / V::LANES {
                0 => machine.blocks::<[T; 1], 1>(done, 1),
                1..4 => machine.blocks::<V, 1>(done, 1),
                4.. => machine.blocks::<V, 4>(done, 1),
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

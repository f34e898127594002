//! Expands formulas, `f16` arithmetic and casts into the instructions that backends implement.

use std::cell::RefCell;
use std::ops;

use smallvec::SmallVec;

use super::{Body, Op};
use crate::kernel::{Instruction, Source, Value};
use crate::{DType, Literal, op_table};

/// A program under construction.
pub trait Emit {
    /// Appends an instruction, or finds its twin.
    fn emit(&mut self, instruction: Instruction) -> Value;
    /// The instruction that computes a value.
    fn instruction(&self, value: Value) -> &Instruction;
    /// A value that is the same at every launch.
    fn literal(&mut self, literal: Literal) -> Value;
}

/// A value in a program under construction, with a method for each row of the table.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    program: &'a RefCell<dyn Emit + 'a>,
    /// The instruction that computes it.
    pub value: Value,
    /// Its type.
    pub dtype: DType,
}

impl<'a> Term<'a> {
    /// Appends an instruction to `program`.
    pub fn emit(program: &'a RefCell<dyn Emit + 'a>, dtype: DType, source: Source) -> Self {
        let value = program.borrow_mut().emit(Instruction { dtype, source });
        Self { program, value, dtype }
    }

    /// A value that `program` already has.
    pub(crate) fn existing(
        program: &'a RefCell<dyn Emit + 'a>,
        value: Value,
        dtype: DType,
    ) -> Self {
        Self { program, value, dtype }
    }

    /// A fixed value in `program`.
    pub fn literal(program: &'a RefCell<dyn Emit + 'a>, literal: Literal) -> Self {
        let value = program.borrow_mut().literal(literal);
        Self { program, value, dtype: literal.dtype() }
    }

    /// A fixed value of this term's type.
    pub fn constant(self, value: f64) -> Self {
        Self::literal(self.program, Literal::from_f64(value, self.dtype))
    }

    /// Applies a row of the table.
    pub fn apply(op: Op, operands: &[Self]) -> Self {
        let on = op.type_of(operands.iter().map(|term| term.dtype));
        let dtype = op.row().result.of(on);
        if on == DType::F16 {
            let widen = |term: &Self| if term.dtype == on { term.cast(DType::F32) } else { *term };
            let widened: SmallVec<[Self; 3]> = operands.iter().map(widen).collect();
            return Self::apply(op, &widened).cast(dtype);
        }
        match op.arm(on).expect("the typed API admits only the types of the table").body {
            Body::Formula(formula) => formula(operands),
            Body::Native { .. } => {
                let values = operands.iter().map(|term| term.value).collect();
                Self::emit(operands[0].program, dtype, Source::Apply { op, on, operands: values })
            }
        }
    }

    /// Converts to any type, except from a complex one to a real one.
    pub fn cast(self, to: DType) -> Self {
        let from = self.dtype;
        if from == to {
            self
        } else if to.is_complex() && from.is_complex() {
            self.re().cast(to.real()).complex(self.im().cast(to.real()))
        } else if to.is_complex() {
            let re = self.cast(to.real());
            re.complex(re.constant(0.0))
        } else if [from, to].contains(&DType::F16) && ![from, to].contains(&DType::F32) {
            self.cast(DType::F32).cast(to)
        } else if let Some(shorter) = self.with_fewer_casts(to) {
            shorter
        } else {
            Self::emit(self.program, to, Source::Cast(self.value))
        }
    }

    /// The same bits as a cast between floats, whose conversions take a GPU eight times as long as additions.
    fn with_fewer_casts(self, to: DType) -> Option<Self> {
        if !matches!((self.dtype, to), (DType::F32, DType::F64) | (DType::F64, DType::F32)) {
            return None;
        }
        let source = self.program.borrow().instruction(self.value).source.clone();
        match source {
            // Two `f32`s have the same sum whether it is rounded once, or first to `f64`.
            Source::Apply { op: Op::Add, operands, .. } if to == DType::F32 => {
                let [x, y] = [0, 1].map(|k| self.single_beneath(operands[k]));
                Some(x?.cast(to) + y?.cast(to))
            }
            _ => Some(self.single_beneath(self.value)?.cast(to)),
        }
    }

    /// What `value` is a cast of, if an `f32` holds that exactly.
    fn single_beneath(self, value: Value) -> Option<Self> {
        let program = self.program.borrow();
        let Source::Cast(value) = program.instruction(value).source else { return None };
        let dtype = program.instruction(value).dtype;
        let fits = dtype == DType::F32 || (dtype.is_integer() && dtype.size() <= 2);
        fits.then_some(Self { value, dtype, ..self })
    }
}

macro_rules! term_methods {
    ($(
        #[doc = $doc:literal]
        $op:ident $name:ident ($first:ident: $role:ident $(, $rest:ident: $roles:ident)*)
            -> $result:ident, cost $cost:literal, $api:tt, $derivative:tt $arms:tt
    )+) => {
        // Each row has a method of its own name, `add` and `not` among them.
        #[allow(clippy::should_implement_trait)]
        impl Term<'_> {$(
            #[doc = $doc]
            pub fn $name(self $(, $rest: Self)*) -> Self {
                Self::apply(Op::$op, &[self $(, $rest)*])
            }
        )+}
    };
}

op_table!(term_methods);

macro_rules! term_operators {
    ($($op:ident $name:ident),+) => {$(
        impl ops::$op for Term<'_> {
            type Output = Self;
            fn $name(self, other: Self) -> Self {
                Self::apply(Op::$op, &[self, other])
            }
        }
    )+};
}

term_operators!(Add add, Sub sub, Mul mul, Div div, Rem rem);

impl ops::Neg for Term<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        Self::apply(Op::Neg, &[self])
    }
}

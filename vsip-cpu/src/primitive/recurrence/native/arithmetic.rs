//! The rows of the table, and the casts, that are a few machine instructions. Each gives the table's bits.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{InstBuilder, MemFlags, Type, Value, types};
use smallvec::{SmallVec, smallvec};
use vsip_core::DType;
use vsip_core::op::Op;

use super::{Parts, Writer, part_type};
use crate::ops::MultiplyAdd;

fn is_signed(dtype: DType) -> bool {
    dtype.is_integer() && dtype != dtype.unsigned()
}

impl Writer<'_> {
    /// `None` for a row that must be called.
    pub(super) fn inline(
        &mut self,
        op: Op,
        on: DType,
        operands: &[(DType, Parts)],
    ) -> Option<Parts> {
        let parts: SmallVec<[Value; 6]> =
            operands.iter().flat_map(|operand| operand.1.clone()).collect();
        match (op, &parts[..]) {
            (Op::Select, &[mask, ref arms @ ..]) => {
                let (yes, no) = arms.split_at(arms.len() / 2);
                Some(yes.iter().zip(no).map(|(&yes, &no)| self.select(mask, yes, no)).collect())
            }
            (Op::MakeComplex, _) => Some(parts[..].into()),
            _ if on.is_complex() => self.complex(op, on.real(), &parts),
            _ => self.real(op, on, &parts).map(|value| smallvec![value]),
        }
    }

    fn complex(&mut self, op: Op, part: DType, parts: &[Value]) -> Option<Parts> {
        let mut real =
            |op: Op, operands: &[Value]| self.real(op, part, operands).expect("it is inline");
        Some(match (op, parts) {
            (Op::Re, &[re, _]) => smallvec![re],
            (Op::Im, &[_, im]) => smallvec![im],
            (Op::Conj, &[re, im]) => smallvec![re, real(Op::Neg, &[im])],
            (Op::Neg, &[re, im]) => smallvec![real(op, &[re]), real(op, &[im])],
            (Op::Add | Op::Sub, &[a, b, c, d]) => smallvec![real(op, &[a, c]), real(op, &[b, d])],
            (Op::AddReal, &[re, im, y]) => smallvec![real(Op::Add, &[re, y]), im],
            (Op::SubReal, &[re, im, y]) => smallvec![real(Op::Sub, &[re, y]), im],
            (Op::MulReal, &[re, im, y]) => {
                smallvec![real(Op::Mul, &[re, y]), real(Op::Mul, &[im, y])]
            }
            (Op::DivReal, &[re, im, y]) => {
                smallvec![real(Op::Div, &[re, y]), real(Op::Div, &[im, y])]
            }
            (Op::NormSqr, &[re, im]) => {
                let squares = [re, im].map(|x| real(Op::Mul, &[x, x]));
                smallvec![real(Op::Add, &squares)]
            }
            (Op::Mul, &[a, b, c, d]) => {
                let [ac, bd, ad, bc] =
                    [[a, c], [b, d], [a, d], [b, c]].map(|pair| real(Op::Mul, &pair));
                smallvec![real(Op::Sub, &[ac, bd]), real(Op::Add, &[ad, bc])]
            }
            (Op::RealSub, &[x, re, im]) => {
                let (re, zero) = (real(Op::Sub, &[x, re]), self.zero(part));
                smallvec![re, self.builder.ins().fsub(zero, im)]
            }
            _ => return None,
        })
    }

    fn real(&mut self, op: Op, on: DType, operands: &[Value]) -> Option<Value> {
        match (op, operands) {
            (Op::Clamp, &[x, low, high]) => {
                let is_below = self.real(Op::Lt, on, &[x, low])?;
                let raised = self.select(is_below, low, x);
                let is_above = self.real(Op::Lt, on, &[high, raised])?;
                Some(self.select(is_above, high, raised))
            }
            (Op::Relu, &[x]) => {
                let zero = self.zero(on);
                let is_negative = self.real(Op::Lt, on, &[x, zero])?;
                Some(self.select(is_negative, zero, x))
            }
            (Op::Div | Op::Rem, &[x, y]) if !on.is_float() => Some(self.divide(op, on, x, y)),
            (Op::Shl | Op::Shr, &[x, y]) => Some(self.shift(op, on, x, y)),
            _ if on.is_float() => self.float(op, operands),
            _ => self.integer(op, on, operands),
        }
    }

    fn float(&mut self, op: Op, operands: &[Value]) -> Option<Value> {
        let code = self.builder.ins();
        Some(match (op, operands) {
            (Op::Add, &[x, y]) => code.fadd(x, y),
            (Op::Sub, &[x, y]) => code.fsub(x, y),
            (Op::Mul, &[x, y]) => code.fmul(x, y),
            (Op::Div, &[x, y]) => code.fdiv(x, y),
            (Op::MulAdd, &[x, y, z]) => code.fma(x, y, z),
            (Op::Minimum, &[x, y]) => code.fmin(x, y),
            (Op::Maximum, &[x, y]) => code.fmax(x, y),
            (Op::Eq, &[x, y]) => code.fcmp(FloatCC::Equal, x, y),
            (Op::Ne, &[x, y]) => code.fcmp(FloatCC::NotEqual, x, y),
            (Op::Lt, &[x, y]) => code.fcmp(FloatCC::LessThan, x, y),
            (Op::Le, &[x, y]) => code.fcmp(FloatCC::LessThanOrEqual, x, y),
            (Op::Neg, &[x]) => code.fneg(x),
            (Op::Abs, &[x]) => code.fabs(x),
            (Op::Sqrt, &[x]) => code.sqrt(x),
            (Op::Floor, &[x]) => code.floor(x),
            (Op::Ceil, &[x]) => code.ceil(x),
            (Op::Trunc, &[x]) => code.trunc(x),
            (Op::RoundTiesEven, &[x]) => code.nearest(x),
            _ => return None,
        })
    }

    pub(super) fn multiply_add(
        &mut self,
        form: MultiplyAdd,
        x: Value,
        y: Value,
        z: Value,
    ) -> Value {
        let product = self.builder.ins().fmul(x, y);
        match form {
            MultiplyAdd::Plus => self.builder.ins().fadd(product, z),
            MultiplyAdd::Minus => self.builder.ins().fsub(product, z),
            MultiplyAdd::TakenFrom => self.builder.ins().fsub(z, product),
        }
    }

    /// Also of `bool`, which is a byte of 0 or 1.
    fn integer(&mut self, op: Op, on: DType, operands: &[Value]) -> Option<Value> {
        let code = self.builder.ins();
        Some(match (op, operands, is_signed(on)) {
            (Op::Add, &[x, y], _) => code.iadd(x, y),
            (Op::Sub, &[x, y], _) => code.isub(x, y),
            (Op::Mul, &[x, y], _) => code.imul(x, y),
            (Op::And, &[x, y], _) => code.band(x, y),
            (Op::Or, &[x, y], _) => code.bor(x, y),
            (Op::Xor, &[x, y], _) => code.bxor(x, y),
            (Op::Not, &[x], _) if on == DType::Bool => code.bxor_imm(x, 1),
            (Op::Not, &[x], _) => code.bnot(x),
            (Op::Neg, &[x], _) => code.ineg(x),
            (Op::Abs, &[x], true) => code.iabs(x),
            (Op::Minimum, &[x, y], true) => code.smin(x, y),
            (Op::Minimum, &[x, y], false) => code.umin(x, y),
            (Op::Maximum, &[x, y], true) => code.smax(x, y),
            (Op::Maximum, &[x, y], false) => code.umax(x, y),
            (Op::Eq, &[x, y], _) => code.icmp(IntCC::Equal, x, y),
            (Op::Ne, &[x, y], _) => code.icmp(IntCC::NotEqual, x, y),
            (Op::Lt, &[x, y], true) => code.icmp(IntCC::SignedLessThan, x, y),
            (Op::Lt, &[x, y], false) => code.icmp(IntCC::UnsignedLessThan, x, y),
            (Op::Le, &[x, y], true) => code.icmp(IntCC::SignedLessThanOrEqual, x, y),
            (Op::Le, &[x, y], false) => code.icmp(IntCC::UnsignedLessThanOrEqual, x, y),
            _ => return None,
        })
    }

    /// A divisor of 0 or -1 could trap, so it gives way to 1, and a factor then mends the quotient.
    fn divide(&mut self, op: Op, on: DType, x: Value, y: Value) -> Value {
        let (signed, one) = (is_signed(on), self.builder.ins().iconst(part_type(on), 1));
        let shifted = if signed { self.builder.ins().iadd(y, one) } else { y };
        let may_trap =
            self.builder.ins().icmp_imm(IntCC::UnsignedLessThanOrEqual, shifted, i64::from(signed));
        let divisor = self.builder.ins().select(may_trap, one, y);
        let result = match (op, signed) {
            (Op::Rem, true) => return self.builder.ins().srem(x, divisor),
            (Op::Rem, false) => return self.builder.ins().urem(x, divisor),
            (_, true) => self.builder.ins().sdiv(x, divisor),
            (_, false) => self.builder.ins().udiv(x, divisor),
        };
        let factor = self.builder.ins().select(may_trap, y, one);
        self.builder.ins().imul(result, factor)
    }

    fn shift(&mut self, op: Op, on: DType, x: Value, count: Value) -> Value {
        let bits = 8 * on.size() as i64;
        let (shifted, emptied) = match (op, is_signed(on)) {
            (Op::Shl, _) => (self.builder.ins().ishl(x, count), self.zero(on)),
            (_, false) => (self.builder.ins().ushr(x, count), self.zero(on)),
            (_, true) => {
                (self.builder.ins().sshr(x, count), self.builder.ins().sshr_imm(x, bits - 1))
            }
        };
        let fits = self.builder.ins().icmp_imm(IntCC::UnsignedLessThan, count, bits);
        self.builder.ins().select(fits, shifted, emptied)
    }

    /// Floats are chosen as integers, since x86 would branch on them, and data is hard to predict.
    fn select(&mut self, mask: Value, yes: Value, no: Value) -> Value {
        let own = self.builder.func.dfg.value_type(yes);
        if own.is_int() {
            return self.builder.ins().select(mask, yes, no);
        }
        let [yes, no] =
            [yes, no].map(|arm| self.builder.ins().bitcast(own.as_int(), MemFlags::new(), arm));
        let bits = self.builder.ins().select(mask, yes, no);
        self.builder.ins().bitcast(own, MemFlags::new(), bits)
    }

    fn zero(&mut self, dtype: DType) -> Value {
        self.literal(vsip_core::Literal::zero(dtype))[0]
    }

    /// `None` for a cast that must be called.
    pub(super) fn cast(&mut self, x: Value, from: DType, to: DType) -> Option<Value> {
        let target = part_type(to);
        Some(match (from.is_float(), to.is_float()) {
            _ if from == DType::F16 || to == DType::F16 => return None,
            _ if to == DType::Bool => {
                let zero = self.zero(from);
                self.real(Op::Ne, from, &[x, zero])?
            }
            (true, true) if to == DType::F64 => self.builder.ins().fpromote(target, x),
            (true, true) => self.builder.ins().fdemote(target, x),
            (true, false) if to.size() < 4 => return None,
            (true, false) if is_signed(to) => self.builder.ins().fcvt_to_sint_sat(target, x),
            (true, false) => self.builder.ins().fcvt_to_uint_sat(target, x),
            (false, true) if from == DType::U64 => self.builder.ins().fcvt_from_uint(target, x),
            (false, true) => {
                let wide = self.resized(x, from, types::I64);
                self.builder.ins().fcvt_from_sint(target, wide)
            }
            (false, false) => self.resized(x, from, target),
        })
    }

    /// An integer, as `as` converts it.
    pub(super) fn resized(&mut self, x: Value, from: DType, to: Type) -> Value {
        match from.size().cmp(&(to.bytes() as usize)) {
            std::cmp::Ordering::Equal => x,
            std::cmp::Ordering::Greater => self.builder.ins().ireduce(to, x),
            std::cmp::Ordering::Less if is_signed(from) => self.builder.ins().sextend(to, x),
            std::cmp::Ordering::Less => self.builder.ins().uextend(to, x),
        }
    }
}

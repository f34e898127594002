//! Range analysis for loop partitioning: integer arithmetic on values that are affine in the flat
//! index.

use vsip_core::DType;
use vsip_core::op::Op;

/// An affine value: `first + slope * k + row_slope * r` at the `k`th index of a range's `r`th row. A
/// `bool` is 0 or 1, with slopes of 0.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub first: i128,
    pub slope: i128,
    pub row_slope: i128,
}

impl Line {
    pub fn level(first: impl Into<i128>) -> Self {
        Self { first: first.into(), slope: 0, row_slope: 0 }
    }

    fn is_level(self) -> bool {
        self.slope == 0 && self.row_slope == 0
    }

    pub fn is_true(self) -> bool {
        self.first != 0
    }

    fn minus(self, other: Self) -> Self {
        Self {
            first: self.first - other.first,
            slope: self.slope - other.slope,
            row_slope: self.row_slope - other.row_slope,
        }
    }

    fn negated(self) -> Self {
        Self::default().minus(self)
    }

    fn times(self, factor: i128) -> Option<Self> {
        Some(Self {
            first: self.first.checked_mul(factor)?,
            slope: self.slope.checked_mul(factor)?,
            row_slope: self.row_slope.checked_mul(factor)?,
        })
    }
}

/// Whether [`ValidRange::apply`] supports an operation.
pub fn is_followed(op: Op, on: DType) -> bool {
    use Op::*;
    matches!(op, Eq | Ne | Lt | Le | Select | Not | Minimum | Maximum | Clamp)
        || matches!(op, Add | Sub | Mul | Div | Rem | Neg | Abs)
        || (matches!(op, And | Or) && on == DType::Bool)
}

/// The rectangle over which all values so far are affine. Each operation shortens it to its own next
/// breakpoint: along the first row, and then down.
pub struct ValidRange {
    pub len: usize,
    pub rows: usize,
}

impl ValidRange {
    /// The result of an operation, as `dtype`, or `None` if it is not affine.
    #[inline]
    pub fn apply(&mut self, op: Op, [x, y, z]: [Line; 3], dtype: DType) -> Option<Line> {
        let exact = match op {
            Op::Add => x.minus(y.negated()),
            Op::Sub => x.minus(y),
            Op::Neg => x.negated(),
            Op::Mul if x.is_level() => y.times(x.first)?,
            Op::Mul if y.is_level() => x.times(y.first)?,
            Op::Div => self.divide(x, y)?.0,
            Op::Rem => self.divide(x, y)?.1,
            Op::Abs => self.ordered(x, x.negated()).1,
            Op::Minimum => self.ordered(x, y).0,
            Op::Maximum => self.ordered(x, y).1,
            Op::Clamp => {
                let raised = self.ordered(x, y).1;
                self.ordered(raised, z).0
            }
            Op::Eq => Line::level(self.is_zero(x.minus(y))),
            Op::Ne => Line::level(!self.is_zero(x.minus(y))),
            Op::Lt => Line::level(self.is_negative(x.minus(y))),
            Op::Le => Line::level(!self.is_negative(y.minus(x))),
            Op::Not => Line::level(if dtype == DType::Bool { 1 } else { -1 }).minus(x),
            Op::And => x.min(y),
            Op::Or => x.max(y),
            Op::Select => [z, y][usize::from(x.is_true())],
            _ => return None,
        };
        // Only arithmetic can overflow.
        let may_wrap =
            matches!(op, Op::Add | Op::Sub | Op::Neg | Op::Mul | Op::Div | Op::Abs | Op::Not);
        Some(if may_wrap { self.cast(exact, dtype) } else { exact })
    }

    /// Converts as `as` does, which also wraps a result that has overflowed.
    #[inline]
    pub fn cast(&mut self, line: Line, dtype: DType) -> Line {
        if dtype == DType::Bool {
            return Line::level(!self.is_zero(line));
        }
        let mask = (1_i128 << (8 * dtype.size())) - 1;
        let low = if dtype == dtype.unsigned() { 0 } else { !(mask >> 1) };
        let wrapped = Line { first: (line.first.wrapping_sub(low) & mask) + low, ..line };
        self.confine(wrapped, low, low + mask);
        // Over one index any slope would do, and a steep one could overflow later.
        let slope = if self.len == 1 { 0 } else { wrapped.slope };
        Line { slope, row_slope: if self.rows == 1 { 0 } else { wrapped.row_slope }, ..wrapped }
    }

    /// Ends the range where `line` leaves the bounds that it starts in.
    fn confine(&mut self, line: Line, low: i128, high: i128) {
        let shorten = |count: &mut usize, first: i128, slope: i128| {
            let room = first.abs_diff(if slope < 0 { low } else { high });
            if slope != 0 && slope.unsigned_abs().saturating_mul(*count as u128 - 1) > room {
                *count = (room / slope.unsigned_abs()) as usize + 1;
            }
        };
        shorten(&mut self.len, line.first, line.slope);
        if self.rows > 1 {
            // Within a row, the ends are the nearest to the bounds.
            let last = line.first.wrapping_add(line.slope.wrapping_mul(self.len as i128 - 1));
            shorten(&mut self.rows, line.first, line.row_slope);
            shorten(&mut self.rows, last, line.row_slope);
        }
    }

    fn is_negative(&mut self, line: Line) -> bool {
        let (low, high) = if line.first < 0 { (i128::MIN, -1) } else { (0, i128::MAX) };
        self.confine(line, low, high);
        line.first < 0
    }

    fn is_zero(&mut self, line: Line) -> bool {
        !self.is_negative(line) && !self.is_negative(line.negated())
    }

    /// The minimum and the maximum. If the two start equal, their slopes decide.
    fn ordered(&mut self, x: Line, y: Line) -> (Line, Line) {
        let (lesser, greater) = (x.min(y), x.max(y));
        self.confine(greater.minus(lesser), 0, i128::MAX);
        (lesser, greater)
    }

    /// The quotient and the remainder, for a fixed positive divisor.
    fn divide(&mut self, x: Line, by: Line) -> Option<(Line, Line)> {
        let by = (by.is_level() && by.first > 0).then_some(by.first)?;
        // Division rounds towards zero, so it is symmetric.
        let sign = if self.is_negative(x) { -1 } else { 1 };
        let size @ Line { first, slope, row_slope } = x.times(sign)?;
        let quotient = Line { first: first / by, slope: slope / by, row_slope: row_slope / by };
        let remainder = size.minus(quotient.times(by)?);
        self.confine(remainder, 0, by - 1);
        Some((quotient.times(sign)?, remainder.times(sign)?))
    }
}

//! A product and a sum in one loop. Both round, so the bits are those of the two separate steps.
//!
//! A chain could do this too, but a plain loop streams from the outer caches a quarter faster.

use std::marker::PhantomData;

use vsip_core::{DType, match_class};

use super::chain::{Link, Operation};
use super::elementwise::{self, Body, Elementwise, Uniformity};
use crate::level::Level;
use crate::math::Float;

/// How the product `x * y` meets the third operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MultiplyAdd {
    /// `x * y + z`
    Plus,
    /// `x * y - z`
    Minus,
    /// `z - x * y`
    TakenFrom,
}

struct Form<T, const KIND: u8>(PhantomData<T>);

impl<T: Float, const KIND: u8> Elementwise for Form<T, KIND> {
    type Inputs = (T, T, T);
    type Output = T;
    const TAKES_SCALARS: bool = true;

    #[inline(always)]
    fn apply((x, y, z): (T, T, T)) -> T {
        match KIND {
            PLUS => x * y + z,
            MINUS => x * y - z,
            _ => z - x * y,
        }
    }
}

const PLUS: u8 = MultiplyAdd::Plus as u8;
const MINUS: u8 = MultiplyAdd::Minus as u8;
const TAKEN_FROM: u8 = MultiplyAdd::TakenFrom as u8;

impl MultiplyAdd {
    /// The form and the operands that do the same as a chain, if there are any.
    pub fn of_chain(first: usize, links: &[Link]) -> Option<(Self, [usize; 3])> {
        let [product, sum] = links else { return None };
        let factor = match product.operation {
            Operation::Mul | Operation::MulScalar => product.slots[0],
            Operation::Square => first,
            _ => return None,
        };
        let form = match sum.operation {
            Operation::Add | Operation::AddScalar => Self::Plus,
            Operation::Sub | Operation::SubScalar => Self::Minus,
            Operation::SubFrom | Operation::SubFromScalar => Self::TakenFrom,
            _ => return None,
        };
        Some((form, [first, factor, sum.slots[0]]))
    }

    /// Its name in listings.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plus => "mul_then_add",
            Self::Minus => "mul_then_sub",
            Self::TakenFrom => "mul_then_sub_from",
        }
    }

    /// Its loop for `f32` or `f64`.
    pub fn body(self, on: DType, uniform: Uniformity, level: Level) -> Body {
        match_class!(float, on, T => match self {
            Self::Plus => elementwise::body::<Form<T, PLUS>>(level, uniform),
            Self::Minus => elementwise::body::<Form<T, MINUS>>(level, uniform),
            Self::TakenFrom => elementwise::body::<Form<T, TAKEN_FROM>>(level, uniform),
        })
        .expect("only floating-point products are merged")
    }
}

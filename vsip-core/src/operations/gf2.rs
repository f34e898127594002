//! Polynomials over GF(2), on the host. Bit `k` of a word is the coefficient of `x^k`.

/// A polynomial to take remainders by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Modulus {
    /// From 1 to 64.
    pub degree: u32,
    /// The terms below the leading one.
    pub terms: u64,
}

impl Modulus {
    /// The bits that a remainder may have.
    pub fn mask(self) -> u64 {
        u64::MAX >> (u64::BITS - self.degree)
    }

    pub fn times_x(self, remainder: u64) -> u64 {
        (remainder << 1 & self.mask()) ^ ((remainder >> (self.degree - 1)) * self.terms)
    }

    pub fn product(self, left: u64, right: u64) -> u64 {
        (0..self.degree).rev().fold(0, |sum, bit| self.times_x(sum) ^ ((right >> bit & 1) * left))
    }

    /// The remainder of `x^exponent`.
    pub fn power_of_x(self, exponent: u64) -> u64 {
        (0..u64::BITS - exponent.leading_zeros()).rev().fold(1, |power, bit| {
            let square = self.product(power, power);
            if exponent >> bit & 1 == 1 { self.times_x(square) } else { square }
        })
    }

    /// `first`, and its products with each power of `x` in turn.
    pub fn shifts(self, first: u64) -> impl Iterator<Item = u64> {
        std::iter::successors(Some(first), move |&last| Some(self.times_x(last)))
    }
}

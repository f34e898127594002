//! The classes of element types, which let the compiler check each operation.

use half::f16;
use num_complex::Complex;
use vsip_core::Element;

/// Integers, floats and complex numbers: everything but `bool`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a number", note = "`cast` it to one")]
pub trait Number: Element {
    /// The type of a sum or a product of many: `i64` or `u64` for narrower integers, and otherwise its own.
    type Sum: Number<Sum = Self::Sum>;
}

/// Integers and floats, which have an order.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a real number",
    note = "complex numbers have no order: take `norm`, `re` or `im` first"
)]
pub trait Real: Number<Real = Self> {
    /// The type of a sum of absolute differences: `u64` for integers, and a float's own.
    type Total: Real;
}

/// Signed and unsigned integers.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an integer type")]
pub trait Integer: Real + Bits {}

/// Integers and `bool`, which have bitwise operators.
#[diagnostic::on_unimplemented(message = "`{Self}` has no bitwise operators")]
pub trait Bits: Element {}

/// Floats and complex numbers.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a floating-point or complex type",
    note = "convert first, as with `cast::<f32>()`"
)]
pub trait Field: Number<Real = <Self as Field>::Part, Sum = Self> {
    /// [`Element::Real`] again, here known to be a float.
    type Part: Float;
}

/// `f16`, `f32` and `f64`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a real floating-point type",
    note = "convert first, as with `cast::<f32>()`"
)]
pub trait Float: Real + Field<Part = Self> {}

/// `f32` and `f64`, of which complex numbers are made.
#[diagnostic::on_unimplemented(
    message = "complex numbers are made of `f32` or `f64`, not `{Self}`"
)]
pub trait ComplexPart: Float + Sample {}

/// `f32`, `f64` and their complex forms, which signal-processing operations take.
#[diagnostic::on_unimplemented(
    message = "signals are `f32`, `f64` or complex, not `{Self}`",
    note = "convert first, as with `cast::<f32>()`"
)]
pub trait Sample: Field {
    /// The complex type of this precision.
    type Complex: Sample<Part = Self::Part, Complex = Self::Complex>;
}

macro_rules! members {
    ($class:ident $body:tt: $($type:ty),+) => { $(impl $class for $type $body)+ };
}

members!(Integer {}: i8, i16, i32, i64, u8, u16, u32, u64, usize);
members!(Bits {}: bool, i8, i16, i32, i64, u8, u16, u32, u64, usize);
members!(Real { type Total = u64; }: i8, i16, i32, i64, u8, u16, u32, u64, usize);
members!(Real { type Total = Self; }: f16, f32, f64);
members!(Number { type Sum = i64; }: i8, i16, i32, i64);
members!(Number { type Sum = u64; }: u8, u16, u32, u64);
members!(Number { type Sum = Self; }: usize, f16, f32, f64, Complex<f32>, Complex<f64>);
members!(Field { type Part = Self; }: f16, f32, f64);
members!(Field { type Part = f32; }: Complex<f32>);
members!(Field { type Part = f64; }: Complex<f64>);
members!(Float {}: f16, f32, f64);
members!(ComplexPart {}: f32, f64);
members!(Sample { type Complex = Complex<f32>; }: f32, Complex<f32>);
members!(Sample { type Complex = Complex<f64>; }: f64, Complex<f64>);

/// The type of arithmetic between `Self` and `U`. They are one type, or a float and its complex form:
/// any other conversion is spelled out with `cast`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` and `{U}` do not mix",
    note = "convert one of them with `cast`"
)]
pub trait Promote<U>: Element {
    /// The complex one, if either is.
    type Output: Element;
}

impl<T: Element> Promote<T> for T {
    type Output = T;
}

impl<F: ComplexPart> Promote<Complex<F>> for F
where
    Complex<F>: Element,
{
    type Output = Complex<F>;
}

impl<F: ComplexPart> Promote<F> for Complex<F>
where
    Complex<F>: Element,
{
    type Output = Complex<F>;
}

/// The conversions that `cast` makes: all but those from a complex type to a real one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be cast to `{U}`",
    note = "say which part you mean, with `re`, `im` or `norm`"
)]
pub trait CastTo<U>: Element {}

impl<T: Real, U: Element> CastTo<U> for T {}
impl<U: Element> CastTo<U> for bool {}
impl<F, G> CastTo<Complex<G>> for Complex<F> where Complex<F>: Element {}

//! The typed side of a small call: its views, and their elements as values.

use std::marker::PhantomData;
use std::mem::transmute;

use vsip::{Complex, Dimension};
use vsip_cpu::value::{CastFrom, Value, rows};

use super::held::{Row, Strided};
use crate::abi::{Const, Item, Object, Tagged};
use crate::view::Descriptor;

/// A type of element, and the one that stands for it in the table of operations. Both have one layout.
pub trait Native: Copy {
    type Type: Copy + Default;
    /// The type in which it is summed.
    type Wide: CastFrom<Self::Type> + rows::Add;

    fn of(element: Self::Type) -> Self;
    fn to_type(self) -> Self::Type;
}

macro_rules! natives {
    ($($own:ty: $type:ty, $wide:ty;)+) => {$(
        #[allow(clippy::useless_transmute, clippy::missing_transmute_annotations, reason = "most are their own")]
        impl Native for $own {
            type Type = $type;
            type Wide = $wide;

            #[inline(always)]
            fn of(element: $type) -> Self {
                // SAFETY: the two are one type, or are unsigned integers of one size.
                unsafe { transmute(element) }
            }

            #[inline(always)]
            fn to_type(self) -> $type {
                // SAFETY: likewise.
                unsafe { transmute(self) }
            }
        }
    )+};
}

natives! {
    bool: bool, u64;
    u8: u8, u64;
    i16: i16, u64;
    i32: i32, u64;
    i64: i64, u64;
    usize: u64, u64;
    f32: f32, f64;
    f64: f64, f64;
    Complex<f32>: Complex<f32>, Complex<f64>;
    Complex<f64>: Complex<f64>, Complex<f64>;
}

/// A scalar argument.
#[inline(always)]
pub fn value<T: Native>(scalar: T) -> Value<T::Type> {
    Value::new(scalar.to_type())
}

/// A small view of a block on the CPU, as a matrix. A vector is one row.
#[derive(Clone, Copy)]
pub struct Small<'a, T>(pub(super) Strided<'a>, PhantomData<T>);

impl<'a, T: Item<Element = T>> Small<'a, T> {
    /// # Safety
    /// As for [`Argument::from_c`](crate::abi::Argument::from_c).
    #[inline(always)]
    pub unsafe fn of<D: Dimension>(pointer: *mut Tagged<Descriptor<T, D>>) -> Option<Self>
    where
        Descriptor<T, D>: Object,
    {
        // SAFETY: the caller's promise is the same, and the object lives for the length of the call.
        let view: &'a Descriptor<T, D> = unsafe { Const::live(pointer)?.for_call() };
        let (layout, block) = (view.current_layout(), &*view.block);
        let axes = match D::NDIM {
            Some(1) => [(0, 1), layout.axis(0)],
            Some(2) => [layout.axis(0), layout.axis(1)],
            _ => return None,
        };
        let strided =
            Strided::new(block.memory.as_ref()?, block.len, size_of::<T>(), layout.offset, axes);
        Some(Self(strided?, PhantomData))
    }
}

impl<T> Small<'_, T> {
    pub fn shape(&self) -> [usize; 2] {
        self.0.shape
    }

    pub fn t(self) -> Self {
        Self(self.0.transposed(), PhantomData)
    }

    /// A vector as each of so many rows.
    pub fn repeated(mut self, rows: usize) -> Self {
        self.0.shape[0] = rows;
        self
    }
}

/// A tuple of the views that a call reads.
pub trait Operands: Copy {
    const COUNT: usize;
    /// An element of each.
    type Values: Default;

    /// Puts them at the start of `list`.
    fn list<'a>(self, list: &mut [Strided<'a>])
    where
        Self: 'a;

    /// # Safety
    /// The first rows are of these views, and have this element.
    unsafe fn read(rows: &[Row; 3], k: usize) -> Self::Values;
}

macro_rules! operands {
    ($count:literal: $($T:ident $position:tt),*) => {
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit, reason = "the empty tuple is one")]
        impl<$($T: Native),*> Operands for ($(Small<'_, $T>,)*) {
            const COUNT: usize = $count;
            type Values = ($(Value<$T::Type>,)*);

            #[inline(always)]
            fn list<'a>(self, list: &mut [Strided<'a>])
            where
                Self: 'a,
            {
                $(list[$position] = self.$position.0;)*
            }

            #[inline(always)]
            unsafe fn read(rows: &[Row; 3], k: usize) -> Self::Values {
                // SAFETY: the caller promises these elements.
                unsafe { ($(Value::new(*rows[$position].at(k)),)*) }
            }
        }
    };
}

operands!(0:);
operands!(1: A 0);
operands!(2: A 0, B 1);
operands!(3: A 0, B 1, C 2);

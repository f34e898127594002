//! Macros for the methods that all factorisations share.

/// Declares a method that takes right-hand sides, and its `try_` form, given the untyped one.
macro_rules! method_of_sides {
    ($(#[$doc:meta])* $name:ident / $try_name:ident($($form:ident)?) = |$this:ident, $sides:ident| $body:expr) => {
        $(#[$doc])*
        #[track_caller]
        pub fn $name<E: $crate::HasAxes>(
            &self,
            $($form: $crate::linalg::Form,)?
            sides: impl std::borrow::Borrow<$crate::Array<T, E>>,
        ) -> $crate::Array<T, <D as $crate::linalg::ProductRank<E>>::Output>
        where
            D: $crate::linalg::ProductRank<E>,
        {
            $crate::or_panic(self.$try_name($($form,)? sides))
        }

        #[doc = concat!("[`", stringify!($name), "`](Self::", stringify!($name), "), returning the error.")]
        pub fn $try_name<E: $crate::HasAxes>(
            &self,
            $($form: $crate::linalg::Form,)?
            sides: impl std::borrow::Borrow<$crate::Array<T, E>>,
        ) -> $crate::Result<$crate::Array<T, <D as $crate::linalg::ProductRank<E>>::Output>>
        where
            D: $crate::linalg::ProductRank<E>,
        {
            let ($this, $sides) = (self, &sides.borrow().node);
            $body.map($crate::Array::wrap)
        }
    };
}

/// Declares `solve` and `solve_as`, for a type whose `factors` have an untyped `solve`.
macro_rules! solve_methods {
    () => {
        $crate::linalg::methods::method_of_sides! {
            /// The lazy solution of A X = `sides`, which are a vector, a matrix, or a batch of matrices.
            solve / try_solve() = |this, sides| this.factors.solve($crate::linalg::Form::Plain, sides)
        }
        $crate::linalg::methods::method_of_sides! {
            /// [`solve`](Self::solve), with a `form` of A in its place.
            solve_as / try_solve_as(form) = |this, sides| this.factors.solve(form, sides)
        }
    };
}

/// Declares `to_device`, for a type whose `factors` have an untyped `transfer`.
macro_rules! to_device_method {
    () => {
        /// The same factors on `device`, to solve there. They are copied when first used.
        pub fn to_device(&self, device: &$crate::Device) -> Self {
            Self { factors: self.factors.transfer(&device.context), marker: self.marker }
        }
    };
}

pub(super) use {method_of_sides, solve_methods, to_device_method};

/// A factorisation's `Debug`, which shows only the shape of what was factored.
macro_rules! debug_by_shape {
    ($name:ident) => {
        impl<T, D> std::fmt::Debug for $name<T, D> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let shape = self.factors.shape();
                f.debug_struct(stringify!($name)).field("shape", &shape).finish_non_exhaustive()
            }
        }
    };
}

pub(super) use debug_by_shape;

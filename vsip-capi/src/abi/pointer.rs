//! Pointers to the program's own memory.

use std::ptr::NonNull;

use vsip::Result;

use super::{Argument, Call, Named, Output, Plain};
use crate::memory::Site;
use crate::require;

/// A pointer for which `Option` stands where NULL is allowed.
pub trait Nullable: Argument {
    fn is_null(value: Self::C) -> bool;
}

impl<P: Named> Named for Option<P> {
    fn c_name() -> String {
        P::c_name()
    }
}

impl<P: Nullable> Argument for Option<P> {
    type C = P::C;

    unsafe fn survey(value: P::C, label: &'static str, call: &mut Call) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        if P::is_null(value) { Ok(()) } else { unsafe { P::survey(value, label, call) } }
    }

    unsafe fn from_c(value: P::C, label: &'static str, site: Site) -> Result<Self> {
        // SAFETY: the caller's promise is the same.
        (!P::is_null(value)).then(|| unsafe { P::from_c(value, label, site) }).transpose()
    }
}

impl<X, P: Output<C = *mut X>> Output for Option<P> {
    type C = *mut X;
    const OUT_OF_MEMORY: Option<*mut X> = P::OUT_OF_MEMORY;

    fn into_c(self) -> *mut X {
        self.map_or(std::ptr::null_mut(), P::into_c)
    }
}

impl<X: Named> Named for *mut X {
    fn c_name() -> String {
        let target = X::c_name();
        format!("{target}{}", if target.ends_with('*') { "*" } else { " *" })
    }
}

/// An array of the program's, which nothing here checks.
impl<X: Named> Plain for *mut X {}

/// `const X *`, for a value that the function reads.
pub struct In<X>(pub X);

impl<X: Named> Named for In<X> {
    fn c_name() -> String {
        format!("const {} *", X::c_name())
    }
}

impl<X: Plain> Argument for In<X> {
    type C = *const X;

    unsafe fn from_c(value: *const X, label: &'static str, _: Site) -> Result<Self> {
        require!(!value.is_null(), "`{label}` is NULL");
        // SAFETY: the caller promises that it is readable, and `X` has no invalid values.
        Ok(Self(unsafe { value.read_unaligned() }))
    }
}

/// `X *`, for a value that the function gives.
pub struct Out<X: Output>(NonNull<X::C>);

impl<X: Output> Out<X> {
    #[inline]
    pub fn set(self, value: X) {
        // SAFETY: the program passed it as a place for this type.
        unsafe { self.0.write_unaligned(value.into_c()) }
    }
}

impl<X: Output> Named for Out<X> {
    fn c_name() -> String {
        <*mut X>::c_name()
    }
}

impl<X: Output> Argument for Out<X> {
    type C = *mut X::C;

    #[inline]
    unsafe fn from_c(value: Self::C, label: &'static str, _: Site) -> Result<Self> {
        NonNull::new(value)
            .map(Self)
            .ok_or_else(|| crate::misuse(format_args!("`{label}` is NULL")))
    }
}

impl<X: Output> Nullable for Out<X> {
    fn is_null(value: Self::C) -> bool {
        value.is_null()
    }
}

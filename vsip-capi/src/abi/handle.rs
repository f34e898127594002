//! Pointers to the library's opaque objects.
//!
//! An object starts with a tag of its type, which is wiped when it is destroyed. Its memory is then held
//! back for a while, so that a later use is reported by name rather than reaching another object.

use std::any::Any;
use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use vsip::Result;

use super::{Argument, Named, Nullable, Output};
use crate::memory::Site;
use crate::require;

/// How many destroyed objects are held back.
const REMEMBERED: usize = 4096;
const DESTROYED: u64 = tag("destroyed");

static LIVE: AtomicUsize = AtomicUsize::new(0);
/// A weak handle keeps an object's own few bytes, and nothing that it held.
static RECENTLY_DESTROYED: Mutex<VecDeque<Weak<dyn Any + Send + Sync>>> =
    Mutex::new(VecDeque::new());

/// An opaque C type.
pub trait Object: Named + Send + Sync + 'static {
    /// Differs from that of every other.
    const TAG: u64;
}

/// The FNV-1a hash of a name.
pub const fn tag(name: &str) -> u64 {
    let (mut hash, mut place) = (0xcbf2_9ce4_8422_2325_u64, 0);
    while place < name.len() {
        hash = (hash ^ name.as_bytes()[place] as u64).wrapping_mul(0x100_0000_01b3);
        place += 1;
    }
    hash
}

/// The objects that the program has made and not destroyed.
pub fn live_objects() -> usize {
    LIVE.load(Relaxed)
}

/// Frees the memory that is held back.
pub fn forget_destroyed() {
    *RECENTLY_DESTROYED.lock().unwrap_or_else(PoisonError::into_inner) = VecDeque::new();
}

/// What a C pointer points to.
#[repr(C)]
pub struct Tagged<X> {
    tag: AtomicU64,
    object: X,
}

/// An object that the library holds, and that C may point to.
pub struct Shared<X>(Arc<Tagged<X>>);

impl<X: Object> Shared<X> {
    pub fn new(object: X) -> Self {
        Self(Arc::new(Tagged { tag: X::TAG.into(), object }))
    }

    /// Makes C's pointers to it invalid.
    pub fn retire(&self) {
        self.0.tag.store(DESTROYED, Relaxed);
        let mut recent = RECENTLY_DESTROYED.lock().unwrap_or_else(PoisonError::into_inner);
        if recent.len() == REMEMBERED {
            recent.pop_front();
        }
        recent.push_back(Arc::<Tagged<X>>::downgrade(&self.0));
    }
}

impl<X> Shared<X> {
    /// A pointer that gives C no share of it.
    pub fn pointer(&self) -> Mut<X> {
        Pointer(NonNull::new(Arc::as_ptr(&self.0).cast_mut()).expect("it is allocated"))
    }
}

impl<X> Clone for Shared<X> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<X> Deref for Shared<X> {
    type Target = X;

    #[inline]
    fn deref(&self) -> &X {
        &self.0.object
    }
}

/// A pointer to a live object, for the length of a call.
#[repr(transparent)]
pub struct Pointer<X, const IS_CONST: bool>(NonNull<Tagged<X>>);

/// `const X *`.
pub type Const<X> = Pointer<X, true>;
/// `X *`.
pub type Mut<X> = Pointer<X, false>;

impl<X, const IS_CONST: bool> Pointer<X, IS_CONST> {
    /// A handle that outlasts the call.
    pub fn share(self) -> Shared<X> {
        // SAFETY: a live object is in an `Arc`, which C or a `Shared` has a count of.
        unsafe {
            Arc::increment_strong_count(self.0.as_ptr());
            Shared(Arc::from_raw(self.0.as_ptr()))
        }
    }

    /// The same as a `void *`.
    pub fn address(self) -> *mut std::ffi::c_void {
        self.0.as_ptr().cast()
    }

    /// The same pointer, with or without `const`.
    #[inline]
    pub fn cast<const OTHER: bool>(self) -> Pointer<X, OTHER> {
        Pointer(self.0)
    }
}

impl<X: Object, const IS_CONST: bool> Pointer<X, IS_CONST> {
    /// `None` unless it points to an `X` that has not been destroyed.
    ///
    /// # Safety
    /// As for [`Argument::from_c`].
    #[inline(always)]
    pub unsafe fn live(pointer: *mut Tagged<X>) -> Option<Self> {
        // SAFETY: the caller's promise is the same.
        (unsafe { tag_at(pointer) }? == X::TAG).then(|| NonNull::new(pointer).map(Self))?
    }

    /// # Safety
    /// The reference does not outlast the call.
    #[inline(always)]
    pub unsafe fn for_call<'a>(self) -> &'a X {
        // SAFETY: its tag was checked, and it lives for the length of the call.
        unsafe { &self.0.as_ref().object }
    }
}

/// # Safety
/// The pointer is null or readable.
#[inline(always)]
unsafe fn tag_at<X>(pointer: *mut Tagged<X>) -> Option<u64> {
    // SAFETY: the caller promises that it is readable, and only the tag is read.
    pointer
        .is_aligned()
        .then(|| unsafe { pointer.cast::<AtomicU64>().as_ref() })?
        .map(|tag| tag.load(Relaxed))
}

impl<X, const IS_CONST: bool> Clone for Pointer<X, IS_CONST> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<X, const IS_CONST: bool> Copy for Pointer<X, IS_CONST> {}

impl<X, const IS_CONST: bool> Deref for Pointer<X, IS_CONST> {
    type Target = X;

    #[inline]
    fn deref(&self) -> &X {
        // SAFETY: its tag was checked, and it lives for the length of the call.
        unsafe { &self.0.as_ref().object }
    }
}

impl<X> DerefMut for Mut<X> {
    #[inline]
    fn deref_mut(&mut self) -> &mut X {
        // SAFETY: as above, and a program may not use an object elsewhere while a call changes it.
        unsafe { &mut (*self.0.as_ptr()).object }
    }
}

impl<X: Named, const IS_CONST: bool> Named for Pointer<X, IS_CONST> {
    fn c_name() -> String {
        format!("{}{} *", if IS_CONST { "const " } else { "" }, X::c_name())
    }
}

impl<X: Object, const IS_CONST: bool> Argument for Pointer<X, IS_CONST> {
    type C = *mut Tagged<X>;

    #[inline]
    unsafe fn from_c(value: Self::C, label: &'static str, _: Site) -> Result<Self> {
        // SAFETY: the caller's promise is the same.
        unsafe {
            Self::live(value)
                .ok_or_else(|| invalid(label, value.is_null(), tag_at(value), X::c_name))
        }
    }
}

#[cold]
fn invalid(label: &str, is_null: bool, tag: Option<u64>, expected: fn() -> String) -> vsip::Error {
    match tag {
        _ if is_null => crate::misuse(format_args!("`{label}` is NULL")),
        Some(DESTROYED) => crate::misuse(format_args!("`{label}` has been destroyed")),
        _ => crate::misuse(format_args!("`{label}` does not point to a {}", expected())),
    }
}

impl<X: Object, const IS_CONST: bool> Nullable for Pointer<X, IS_CONST> {
    fn is_null(value: Self::C) -> bool {
        value.is_null()
    }
}

impl<X: Object, const IS_CONST: bool> Output for Pointer<X, IS_CONST> {
    type C = *mut Tagged<X>;

    #[inline]
    fn into_c(self) -> Self::C {
        self.0.as_ptr()
    }
}

/// An object for the program to own. If memory runs out while it is made, C receives NULL.
pub struct New<X>(Shared<X>);

impl<X: Object> From<X> for New<X> {
    fn from(object: X) -> Self {
        Self(Shared::new(object))
    }
}

impl<X: Object> New<X> {
    /// Gives it to the program, which will come by its pointer in another way.
    pub fn hand_over(self) -> Shared<X> {
        let shared = self.0.clone();
        self.into_c();
        shared
    }
}

impl<X> Deref for New<X> {
    type Target = X;

    fn deref(&self) -> &X {
        &self.0
    }
}

impl<X: Named> Named for New<X> {
    fn c_name() -> String {
        Mut::<X>::c_name()
    }
}

impl<X: Object> Output for New<X> {
    type C = *mut Tagged<X>;
    const OUT_OF_MEMORY: Option<Self::C> = Some(std::ptr::null_mut());

    fn into_c(self) -> Self::C {
        LIVE.fetch_add(1, Relaxed);
        Arc::into_raw(self.0.0).cast_mut()
    }
}

/// An object that the program gives up, or NULL.
pub struct Owned<X>(Option<Mut<X>>);

impl<X: Object> Owned<X> {
    /// The one that `shared` refers to, which the program must own, if it is still live.
    pub fn of(shared: &Shared<X>, label: &str) -> Result<Self> {
        require!(shared.0.tag.load(Relaxed) == X::TAG, "{label} has been destroyed");
        Ok(Self(Some(shared.pointer())))
    }

    /// The object, unless the pointer is NULL.
    pub fn get(&self) -> Option<&X> {
        self.0.as_deref()
    }

    pub fn destroy(self) {
        let Some(pointer) = self.0 else { return };
        // SAFETY: this takes back the count that `New` gave out, and wiping the tag stops a second taking.
        let shared = Shared(unsafe { Arc::from_raw(pointer.0.as_ptr()) });
        shared.retire();
        LIVE.fetch_sub(1, Relaxed);
    }
}

impl<X: Named> Named for Owned<X> {
    fn c_name() -> String {
        Mut::<X>::c_name()
    }
}

impl<X: Object> Argument for Owned<X> {
    type C = *mut Tagged<X>;

    unsafe fn from_c(value: Self::C, label: &'static str, site: Site) -> Result<Self> {
        // SAFETY: the caller's promise is the same.
        unsafe { Option::from_c(value, label, site) }.map(Self)
    }
}

//! Blocks: the library's own, those bound to a program's arrays, and the parts of complex ones.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use vsip::{Complex, Result};
use vsip_capi_macros::object;

use crate::abi::{Item, Object, Owned, Shared};
use crate::memory::{Elements, Memory, Part, Site, Storage, UserData};

/// Elements that views share.
#[object("block_*")]
pub struct Block<T: Item> {
    pub len: usize,
    pub home: Site,
    pub elements: Arc<dyn Elements<T::Element>>,
    /// The same for small calls, if it lives near and its elements are held as they are.
    pub memory: Option<Memory>,
    /// The same elements, unless it is derived from a complex block.
    storage: Option<Arc<Storage<T::Element>>>,
    user: Option<Mutex<UserData<T>>>,
    /// The blocks of its real and imaginary parts, once they have been asked for.
    parts: OnceLock<[Box<dyn Derived>; 2]>,
}

/// The program's arrays, locked.
type Arrays<'a, T> = MutexGuard<'a, UserData<T>>;

/// A derived block, whose type its parent cannot name.
trait Derived: std::any::Any + Send + Sync {
    fn retire(&self);
}

impl<X: Object> Derived for Shared<X> {
    fn retire(&self) {
        Shared::retire(self);
    }
}

impl<T: Item> Block<T> {
    /// A block of the library's, full of zeros.
    pub fn create(len: usize) -> Result<Self> {
        let storage = Storage::new(len)?;
        storage.admit_zeros();
        Ok(Self::over(len, storage, None))
    }

    /// A released block.
    ///
    /// # Safety
    /// Whenever it is admitted, its arrays hold `len` elements.
    pub unsafe fn bind(data: UserData<T>, len: usize) -> Result<Self> {
        Ok(Self::over(len, Storage::new(len)?, Some(data.into())))
    }

    fn over(
        len: usize,
        storage: Arc<Storage<T::Element>>,
        user: Option<Mutex<UserData<T>>>,
    ) -> Self {
        let (home, elements) = (storage.home(), storage.clone());
        let memory =
            (home == Site::Near).then(|| Memory { lender: storage.clone(), pitch: 1, part: 0 });
        Self { len, home, elements, memory, storage: Some(storage), user, parts: OnceLock::new() }
    }

    /// The arrays of a bound block, and its storage.
    fn bound(&self) -> Option<(Arrays<'_, T>, &Storage<T::Element>)> {
        let data = self.user.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner);
        Some((data, self.storage.as_ref()?))
    }

    /// Whether it is one part of a complex block.
    pub fn is_derived(&self) -> bool {
        self.storage.is_none()
    }

    /// Takes the data over. Says whether the block is then admitted.
    pub fn admit(&self, update: bool) -> Result<bool> {
        let Some((data, storage)) = self.bound() else { return Ok(self.storage.is_some()) };
        let (user, len) = (*data, self.len);
        if storage.is_released() && !user.first.is_null() {
            // SAFETY: `bind` has the promise, and the loader does not outlast the admission.
            storage.admit(update, Box::new(move || unsafe { user.load(&[len]) }))?;
        }
        Ok(!user.first.is_null())
    }

    /// Gives the data back. Null unless it is bound.
    pub fn release(&self, update: bool) -> Result<UserData<T>> {
        let Some((data, storage)) = self.bound() else { return Ok(UserData::NULL) };
        // SAFETY: only an admitted block is saved, for which `bind` has the promise.
        storage.release(update.then_some(|array: &_| unsafe { data.save(array) }))?;
        Ok(*data)
    }

    /// The arrays of a released block, and null for any other.
    pub fn find(&self) -> UserData<T> {
        self.released().map_or(UserData::NULL, |data| *data)
    }

    /// Like [`find`](Self::find), and replaces the arrays.
    ///
    /// # Safety
    /// As for [`bind`](Self::bind).
    pub unsafe fn rebind(&self, new: UserData<T>) -> UserData<T> {
        self.released().map_or(UserData::NULL, |mut data| std::mem::replace(&mut data, new))
    }

    fn released(&self) -> Option<Arrays<'_, T>> {
        self.bound().filter(|(_, storage)| storage.is_released()).map(|(data, _)| data)
    }

    /// Frees the data at once. Views may outlive it, as they do in many programs, but cannot be used. A derived
    /// block goes with its complex one.
    pub fn destroy(owned: Owned<Self>) -> Result<()>
    where
        Self: Object,
    {
        let Some(block) = owned.get() else { return Ok(()) };
        let Some(storage) = &block.storage else { return Ok(()) };
        storage.destroy();
        block.parts.get().into_iter().flatten().for_each(|part| part.retire());
        owned.destroy();
        Ok(())
    }
}

impl<R: Item> Block<Complex<R>>
where
    Complex<R>: Item,
    Block<R>: Object,
    Part<R>: Elements<R::Element>,
{
    /// The block whose element `k` is one part of this one's.
    pub fn part(&self, is_imaginary: bool) -> Shared<Block<R>> {
        let derive = |is_imaginary| -> Box<dyn Derived> {
            let whole = self.storage.clone().expect("a complex block is not derived");
            let is_in_place = size_of::<<Complex<R> as Item>::Element>() == 2 * size_of::<R>();
            let memory = self.memory.as_ref().filter(|_| is_in_place).map(|whole| Memory {
                lender: whole.lender.clone(),
                pitch: 2,
                part: usize::from(is_imaginary),
            });
            Box::new(Shared::new(Block::<R> {
                memory,
                len: self.len,
                home: self.home,
                elements: Arc::new(Part { whole, is_imaginary }),
                storage: None,
                user: None,
                parts: OnceLock::new(),
            }))
        };
        let part: &dyn std::any::Any =
            &*self.parts.get_or_init(|| [false, true].map(derive))[usize::from(is_imaginary)];
        part.downcast_ref::<Shared<Block<R>>>().expect("it was made above").clone()
    }
}

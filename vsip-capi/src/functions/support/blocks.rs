//! Blocks, and the program's arrays that are bound to them.

use crate::block::Block;
use crate::memory::UserData;
use crate::prelude::*;

/// A pointer into the program's array of `T`.
type Data<T> = *mut <T as Item>::Word;

/// A block of zeros, which is always admitted. NULL if there is no memory for it.
#[family("blockcreate_*")]
fn create(length: Length, _hint: MemoryHint) -> Result<New<Block<T>>> {
    Block::create(length).map(New::from)
}

/// A released block over the program's array, which may be NULL for now.
#[family("blockbind_{f,d,i,li,si,uc,bl,vi,mi,ti}")]
fn bind(data: Data<T>, length: Length, _hint: MemoryHint) -> Result<New<Block<T>>> {
    // SAFETY: the standard has the program bind an array of that length.
    unsafe { Block::bind(UserData::packed(data), length) }.map(New::from)
}

/// A released block over interleaved parts if `second` is NULL, and otherwise over split ones.
#[family("{c}blockbind_{f,d,i}")]
fn bind_complex(
    first: Data<T>,
    second: Data<T>,
    length: Length,
    _hint: MemoryHint,
) -> Result<New<Block<T>>> {
    // SAFETY: the standard has the program bind arrays of that length.
    unsafe { Block::bind(UserData { first, second }, length) }.map(New::from)
}

/// Gives the data to the library, with its values if `update` is true. Nonzero if the block is bound to
/// NULL, or is derived.
#[family("blockadmit_*")]
fn admit(block: Mut<Block<T>>, update: bool) -> Result<c_int> {
    block.admit(update).map(|is_admitted| c_int::from(!is_admitted))
}

/// Gives the array back, with the block's values if `update` is true. NULL if the block is not bound to one.
#[family("blockrelease_{f,d,i,li,si,uc,bl,vi,mi,ti}")]
fn release(block: Mut<Block<T>>, update: bool) -> Result<Data<T>> {
    Ok(block.release(update)?.first)
}

/// Gives the arrays back, with the block's values if `update` is true. `second` is NULL for interleaved parts.
#[family("{c}blockrelease_{f,d,i}")]
fn release_complex(
    block: Mut<Block<T>>,
    update: bool,
    first: Pointer<T>,
    second: Pointer<T>,
) -> Result<()> {
    block.release(update).map(|data| report(data, first, second))
}

/// The array of a released block, and NULL for any other.
#[family("blockfind_{f,d,i,li,si,uc,bl,vi,mi,ti}")]
fn find(block: Const<Block<T>>) -> Data<T> {
    block.find().first
}

/// The arrays of a released block, and NULL for any other.
#[family("{c}blockfind_{f,d,i}")]
fn find_complex(block: Const<Block<T>>, first: Pointer<T>, second: Pointer<T>) {
    report(block.find(), first, second);
}

/// Binds a released block to another array, and returns the old one. Any other block gives NULL.
#[family("blockrebind_{f,d,i,li,si,uc,bl,vi,mi,ti}")]
fn rebind(block: Mut<Block<T>>, data: Data<T>) -> Data<T> {
    // SAFETY: the standard has the program bind an array of the block's length.
    unsafe { block.rebind(UserData::packed(data)) }.first
}

/// Binds a released block to other arrays, and gives the old ones. Any other block gives NULL.
#[family("{c}blockrebind_{f,d,i}")]
fn rebind_complex(
    block: Mut<Block<T>>,
    first: Data<T>,
    second: Data<T>,
    old_first: Pointer<T>,
    old_second: Pointer<T>,
) {
    // SAFETY: the standard has the program bind arrays of the block's length.
    report(unsafe { block.rebind(UserData { first, second }) }, old_first, old_second);
}

/// Frees a block, and leaves a bound array as it is. NULL is allowed. The block of a real or imaginary view
/// stays until the complex one goes.
#[family("blockdestroy_*")]
fn destroy(block: Owned<Block<T>>) -> Result<()> {
    Block::destroy(block)
}

/// Where the program wants a pointer to its array. Those with interleaved data often pass NULL for the second.
type Pointer<T> = Option<Out<Data<T>>>;

fn report<T: Item>(data: UserData<T>, first: Pointer<T>, second: Pointer<T>) {
    for (target, pointer) in [(first, data.first), (second, data.second)] {
        if let Some(target) = target {
            target.set(pointer);
        }
    }
}

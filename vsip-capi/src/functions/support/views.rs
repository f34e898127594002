//! Makes and destroys views.

use crate::abi::Object;
use crate::block::Block;
use crate::memory::Layout;
use crate::prelude::*;

fn bind<T: Item, D: vsip::Dimension>(
    block: Const<Block<T>>,
    layout: Layout,
) -> Result<New<Descriptor<T, D>>>
where
    Descriptor<T, D>: Object,
{
    layout.check(block.len).map(|()| Descriptor::bind(block.share(), layout))
}

/// A dense view of a new block of zeros. NULL if there is no memory for it.
#[family("{v}create_*")]
fn create_vector(length: Length, _hint: MemoryHint) -> Result<New<Descriptor<T, D>>> {
    Descriptor::create(Layout::dense(&[length]))
}

/// A dense view of a new block of zeros. NULL if there is no memory for it.
#[family("{m}create_*")]
fn create_matrix(
    rows: Length,
    columns: Length,
    major: Major,
    _hint: MemoryHint,
) -> Result<New<Descriptor<T, D>>> {
    Descriptor::create(match major {
        Major::Row => Layout::dense(&[rows, columns]),
        Major::Column => Layout::dense(&[columns, rows]).with_axes([1, 0]),
    })
}

/// A dense view of a new block of zeros. NULL if there is no memory for it.
#[family("{t}create_*")]
fn create_tensor(
    z: Length,
    y: Length,
    x: Length,
    major: TensorMajor,
    _hint: MemoryHint,
) -> Result<New<Descriptor<T, D>>> {
    Descriptor::create(match major {
        TensorMajor::Trailing => Layout::dense(&[z, y, x]),
        TensorMajor::Leading => Layout::dense(&[x, y, z]).with_axes([2, 1, 0]),
    })
}

/// A view whose element 0 is at `offset`. The stride may be negative or 0.
#[family("{v}bind_*")]
fn bind_vector(
    block: Const<Block<T>>,
    offset: Offset,
    stride: Stride,
    length: Length,
) -> Result<New<Descriptor<T, D>>> {
    bind(block, Layout::new(offset, &[(stride, length)]))
}

/// A view of `col_length` rows and `row_length` columns. `row_stride` is the step along a row.
#[family("{m}bind_*")]
fn bind_matrix(
    block: Const<Block<T>>,
    offset: Offset,
    col_stride: Stride,
    col_length: Length,
    row_stride: Stride,
    row_length: Length,
) -> Result<New<Descriptor<T, D>>> {
    bind(block, Layout::new(offset, &[(col_stride, col_length), (row_stride, row_length)]))
}

/// A view whose first index is z.
#[family("{t}bind_*")]
fn bind_tensor(
    block: Const<Block<T>>,
    offset: Offset,
    z_stride: Stride,
    z_length: Length,
    y_stride: Stride,
    y_length: Length,
    x_stride: Stride,
    x_length: Length,
) -> Result<New<Descriptor<T, D>>> {
    bind(
        block,
        Layout::new(offset, &[(z_stride, z_length), (y_stride, y_length), (x_stride, x_length)]),
    )
}

/// Another view of the same elements.
#[family("{v,m,t}cloneview_*")]
fn clone(view: Const<Descriptor<T, D>>) -> New<Descriptor<T, D>> {
    view.derive(view.layout.get())
}

/// Frees a view, and returns its block. NULL is allowed.
#[family("{v,m,t}destroy_*")]
fn destroy(view: Owned<Descriptor<T, D>>) -> Option<Mut<Block<T>>> {
    let block = view.get().map(|view| view.block.pointer());
    view.destroy();
    block
}

/// Frees a view and its block. NULL is allowed.
#[family("{v,m,t}alldestroy_*")]
fn destroy_all(view: Owned<Descriptor<T, D>>) -> Result<()> {
    if let Some(view) = view.get().filter(|view| !view.block.is_derived()) {
        Block::destroy(Owned::of(&view.block, "the block of `view`")?)?;
    }
    view.destroy();
    Ok(())
}

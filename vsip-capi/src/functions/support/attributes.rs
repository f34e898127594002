//! Reads and changes the layout of a view. A layout is checked when its data is used.

use crate::block::Block;
use crate::memory::Layout;
use crate::prelude::*;

/// The layout of a vector.
#[structure("{v}attr_*")]
pub struct VectorAttributes<T: Item> {
    offset: Offset,
    stride: Stride,
    length: Length,
    block: Option<Mut<Block<T>>>,
}

/// The layout of a matrix. `row_length` is the number of columns.
#[structure("{m}attr_*")]
pub struct MatrixAttributes<T: Item> {
    offset: Offset,
    row_stride: Stride,
    row_length: Length,
    col_stride: Stride,
    col_length: Length,
    block: Option<Mut<Block<T>>>,
}

/// The layout of a tensor.
#[structure("{t}attr_*")]
pub struct TensorAttributes<T: Item> {
    offset: Offset,
    z_length: Length,
    z_stride: Stride,
    y_length: Length,
    y_stride: Stride,
    x_length: Length,
    x_stride: Stride,
    block: Option<Mut<Block<T>>>,
}

/// A rank, and the structure that describes its views.
pub trait Described {
    type Attributes<T: Item>;

    fn attributes<T: Item>(layout: Layout, block: Option<Mut<Block<T>>>) -> Self::Attributes<T>;
}

impl Described for Ix1 {
    type Attributes<T: Item> = VectorAttributes<T>;

    fn attributes<T: Item>(layout: Layout, block: Option<Mut<Block<T>>>) -> VectorAttributes<T> {
        let (stride, length) = layout.axis(0);
        VectorAttributes { offset: layout.offset, stride, length, block }
    }
}

impl Described for Ix2 {
    type Attributes<T: Item> = MatrixAttributes<T>;

    fn attributes<T: Item>(layout: Layout, block: Option<Mut<Block<T>>>) -> MatrixAttributes<T> {
        let [(col_stride, col_length), (row_stride, row_length)] =
            [0, 1].map(|axis| layout.axis(axis));
        MatrixAttributes {
            offset: layout.offset,
            row_stride,
            row_length,
            col_stride,
            col_length,
            block,
        }
    }
}

impl Described for Ix3 {
    type Attributes<T: Item> = TensorAttributes<T>;

    fn attributes<T: Item>(layout: Layout, block: Option<Mut<Block<T>>>) -> TensorAttributes<T> {
        let [(z_stride, z_length), (y_stride, y_length), (x_stride, x_length)] =
            [0, 1, 2].map(|axis| layout.axis(axis));
        TensorAttributes {
            offset: layout.offset,
            z_length,
            z_stride,
            y_length,
            y_stride,
            x_length,
            x_stride,
            block,
        }
    }
}

pub type AttributesOf<T, D> = <D as Described>::Attributes<T>;

/// The block.
#[family("{v,m,t}getblock_*")]
fn block(view: Const<Descriptor<T, D>>) -> Mut<Block<T>> {
    view.block.pointer()
}

/// The place of the first element in the block.
#[family("{v,m,t}getoffset_*")]
fn offset(view: Const<Descriptor<T, D>>) -> Offset {
    view.layout.get().offset
}

/// The step along one axis.
#[family("{v}getstride_*", "{m}get{col,row}stride_*", "{t}get{z,y,x}stride_*")]
fn stride(view: Const<Descriptor<T, D>>) -> Stride {
    view.layout.get().strides()[CHOICE]
}

/// The number of elements along one axis.
#[family("{v}getlength_*", "{m}get{col,row}length_*", "{t}get{z,y,x}length_*")]
fn length(view: Const<Descriptor<T, D>>) -> Length {
    view.layout.get().shape()[CHOICE]
}

/// Moves the view, and returns it.
#[family("{v,m,t}putoffset_*")]
fn set_offset(view: Const<Descriptor<T, D>>, offset: Offset) -> Mut<Descriptor<T, D>> {
    view.layout.update(|layout| layout.with_offset(offset));
    view.cast()
}

/// Changes the step along one axis, and returns the view.
#[family("{v}putstride_*", "{m}put{col,row}stride_*", "{t}put{z,y,x}stride_*")]
fn set_stride(view: Const<Descriptor<T, D>>, stride: Stride) -> Mut<Descriptor<T, D>> {
    view.layout.update(|layout| layout.with_stride(CHOICE, stride));
    view.cast()
}

/// Changes the number of elements along one axis, and returns the view.
#[family("{v}putlength_*", "{m}put{col,row}length_*", "{t}put{z,y,x}length_*")]
fn set_length(view: Const<Descriptor<T, D>>, length: Length) -> Mut<Descriptor<T, D>> {
    view.layout.update(|layout| layout.with_length(CHOICE, length));
    view.cast()
}

/// The layout and the block.
#[family("{v,m,t}getattrib_*")]
fn attributes(view: Const<Descriptor<T, D>>, attributes: Out<AttributesOf<T, D>>) {
    attributes.set(D::attributes(view.layout.get(), Some(view.block.pointer())));
}

/// Changes the layout, but not the block, and returns the view.
#[family("{v}putattrib_*")]
fn set_vector_attributes(
    view: Mut<Descriptor<T, D>>,
    attributes: In<VectorAttributes<T>>,
) -> Mut<Descriptor<T, D>> {
    let In(new) = attributes;
    view.layout.set(Layout::new(new.offset, &[(new.stride, new.length)]));
    view
}

/// Changes the layout, but not the block, and returns the view.
#[family("{m}putattrib_*")]
fn set_matrix_attributes(
    view: Mut<Descriptor<T, D>>,
    attributes: In<MatrixAttributes<T>>,
) -> Mut<Descriptor<T, D>> {
    let In(new) = attributes;
    view.layout.set(Layout::new(
        new.offset,
        &[(new.col_stride, new.col_length), (new.row_stride, new.row_length)],
    ));
    view
}

/// Changes the layout, but not the block, and returns the view.
#[family("{t}putattrib_*")]
fn set_tensor_attributes(
    view: Mut<Descriptor<T, D>>,
    attributes: In<TensorAttributes<T>>,
) -> Mut<Descriptor<T, D>> {
    let In(new) = attributes;
    let axes =
        [(new.z_stride, new.z_length), (new.y_stride, new.y_length), (new.x_stride, new.x_length)];
    view.layout.set(Layout::new(new.offset, &axes));
    view
}

//! Applies a function of the program's to each element. That runs on the host, wherever the blocks live.

use vsip::{Dimension, IxDyn};

use super::indices::{IndexOf, Rank};
use crate::abi::{Argument, Object, Tagged};
use crate::memory::Site;
use crate::prelude::*;

/// Writes what `element` gives for each position, row by row. The inputs were read first, so they may overlap it.
fn generate<T: Item, D: Dimension>(
    result: &View<T, D>,
    element: impl Fn(usize) -> Result<T>,
) -> Result<()> {
    let shape = result.shape();
    let elements = (0..shape.count()).map(|position| element(position).map(T::to_element));
    let value = Array::<_, IxDyn>::from_shape_vec(&*shape, elements.collect::<Result<_>>()?)?;
    result.write(value.to_device(&result.site().device()).into_dimensionality()?)
}

/// `function(x)`.
#[elementwise("{v,m,t}unary_{f,d,i}", "{v}unary_{vi,mi,ti}")]
fn unary(function: Callback<(T,), T>, x: View<T, D>, result: View<T, D>) -> Result<()> {
    let x = x.read()?.to_vec()?;
    function.with(|call| generate(&result, |k| call((T::from_element(x[k]),))))
}

/// `function(x, y)`.
#[elementwise("{v,m,t}binary_{f,d,i,bl}", "{v}binary_{vi,mi,ti}")]
fn binary(
    function: Callback<(T, T), T>,
    x: View<T, D>,
    y: View<T, D>,
    result: View<T, D>,
) -> Result<()> {
    let (x, y) = (x.read()?.to_vec()?, y.read()?.to_vec()?);
    function
        .with(|call| generate(&result, |k| call((T::from_element(x[k]), T::from_element(y[k])))))
}

/// `function(index)`.
#[family("{v}nary_{f,d,i,bl,vi,mi,ti}")]
fn of_index(function: Callback<(Index,), T>, result: View<T, D>) -> Result<()> {
    function.with(|call| generate(&result, |k| call((k,))))
}

/// `function(row, column)`.
#[family("{m}nary_{f,d,i,bl}")]
fn of_matrix_index(function: Callback<(Index, Index), T>, result: View<T, D>) -> Result<()> {
    let index = |k| D::index_at(k, &result.shape());
    function.with(|call| generate(&result, |k| call((index(k).row, index(k).column))))
}

/// `function(z, y, x)`.
#[family("{t}nary_{f,d,i,bl}")]
fn of_tensor_index(function: Callback<(Index, Index, Index), T>, result: View<T, D>) -> Result<()> {
    let index = |k| D::index_at(k, &result.shape());
    function.with(|call| generate(&result, |k| call((index(k).z, index(k).y, index(k).x))))
}

/// Takes pointers to an element of each view, one less than their number, and their index.
type Mary<T, D> = Callback<(*mut *mut <T as Item>::User, Length, IndexOf<D>), ()>;

/// # Safety
/// Unless it is null, `list` holds `last + 1` pointers, as [`Argument::from_c`] needs them.
unsafe fn listed<T: Item, D: Dimension>(
    list: *mut Const<Descriptor<T, D>>,
    last: Length,
) -> Result<Vec<View<T, D>>>
where
    Descriptor<T, D>: Object,
{
    require!(!list.is_null(), "`views` is NULL");
    require!(last > 0, "`m` cannot be 0");
    // SAFETY: the caller promises these pointers, which are read as ones that may be null.
    let view = |k| unsafe {
        View::from_c(
            list.cast::<*mut Tagged<Descriptor<T, D>>>().add(k).read(),
            "views",
            Site::Near,
        )
    };
    let views: Vec<View<T, D>> = (0..=last).map(view).collect::<Result<_>>()?;
    views.iter().try_for_each(|view| view.require_shape(&views[0].shape()))?;
    Ok(views)
}

fn bytes<X>(element: &X) -> &[u8] {
    // SAFETY: no scalar type of the standard has padding.
    unsafe { std::slice::from_raw_parts(std::ptr::from_ref(element).cast(), size_of::<X>()) }
}

fn visit_in_order<T: Item, D: Rank>(function: &Mary<T, D>, views: &[View<T, D>]) -> Result<()>
where
    Descriptor<T, D>: Object,
{
    let (layout, shape) = (views[0].layout(), views[0].shape());
    let mut axes: Vec<_> = (0..shape.len()).rev().collect();
    axes.sort_by_key(|&axis| layout.strides()[axis].unsigned_abs());
    let (mut before, mut after, mut pointers) = (Vec::new(), Vec::new(), Vec::new());
    function.with(|call| {
        for mut count in 0..shape.count() {
            let index = &mut [0; 3][..shape.len()];
            for &axis in &axes {
                (index[axis], count) = (count % shape[axis], count / shape[axis]);
            }
            before.clear();
            for view in views {
                before.push(view.descriptor().get(index)?.to_user());
            }
            after.clone_from(&before);
            pointers.clear();
            pointers.extend(after.iter_mut().map(std::ptr::from_mut));
            let position =
                index.iter().zip(&*shape).fold(0, |outer, (step, len)| outer * len + step);
            call((pointers.as_mut_ptr(), views.len() - 1, D::index_at(position, &shape)))?;
            // An input may be the same element as an output, so only changes are written.
            for ((view, old), new) in views.iter().zip(&before).zip(&after) {
                if bytes(old) != bytes(new) {
                    view.descriptor().put(index, T::from_user(*new))?;
                }
            }
        }
        Ok(())
    })
}

/// Calls `function(elements, m, index)` with pointers to an element of each of `m + 1` views, which it may read and
/// write. Both forms go in order, along the first view's shortest stride first.
#[family("{v,m,t}{mary,serialmary}_{f,d,i,bl}", "{v}{mary,serialmary}_{vi,mi,ti}")]
fn of_many(function: Mary<T, D>, views: *mut Const<Descriptor<T, D>>, m: Length) -> Result<()> {
    // SAFETY: the standard has the program pass that many views.
    visit_in_order::<T, D>(&function, &unsafe { listed(views, m) }?)
}

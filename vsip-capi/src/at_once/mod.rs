//! Small calls on the CPU are computed at once and in place, since a graph would cost far more than they do.
//!
//! Each function here gives `None`, having changed nothing, if its views are large, far, or misused. The
//! call then goes the usual way, which also reports the misuse.

mod held;
mod operand;

use std::mem::MaybeUninit;
use std::ops::Div;

use vsip_cpu::value::{CastFrom, SHORT_SUM, rows, short_sum};

use held::{LONGEST, Row, Strided};
pub use operand::{Native, Operands, Small, value};
pub use vsip_cpu::value::Value;

/// The most additions in all. Beyond that a kernel's wider vectors repay its graph.
const MAX_WORK: usize = 8192;
/// Up to this cost an element's time is that of reaching it, so a kernel gains nothing on a sparse result.
const CHEAP: usize = 8;
/// The most terms in a product of matrices, whose sums each wait for the last term.
const MAX_TERMS: usize = 2048;

#[inline(always)]
fn longest(cost: usize) -> usize {
    MAX_WORK / cost.max(2)
}

/// `result = each(views)`, element by element.
#[inline(always)]
pub fn map<R: Native, V: Operands>(
    result: Small<'_, R>,
    views: V,
    each: impl Fn(V::Values) -> Value<R::Type> + Copy,
) -> Option<()> {
    let mut all = [result.0; 4];
    views.list(&mut all[1..]);
    let cost = each(V::Values::default()).cost;
    let longest = if cost <= CHEAP && result.0.is_sparse() { LONGEST } else { longest(cost) };
    (result.0.len() <= longest).then_some(())?;
    // SAFETY: the rows are of those views, in that order.
    held::by_rows(&all[..=V::COUNT], &|rows, len| unsafe { map_row::<V, _>(rows, len, each) })
}

/// It owns `each`, so that its scalars stay in registers.
///
/// # Safety
/// The rows have `len` elements: of the result, and then of each operand.
#[inline(always)]
unsafe fn map_row<V: Operands, T>(
    rows: &[Row; 4],
    len: usize,
    each: impl Fn(V::Values) -> Value<T>,
) {
    let [result, operands @ ..] = *rows;
    // SAFETY: the caller promises these elements.
    (0..len).for_each(|k| unsafe { result.at::<T>(k).write(each(V::read(&operands, k)).element) });
}

/// Gives `fold` the values of `each(views)`, row by row.
#[inline(always)]
pub fn terms<T: Copy, V: Operands, R>(
    views: V,
    each: impl Fn(V::Values) -> Value<T>,
    fold: impl FnOnce(&[T]) -> R,
) -> Option<R> {
    const ON_STACK: usize = 128;
    let mut all = [Strided::NONE; 4];
    views.list(&mut all[1..]);
    let (len, cost) = (all[1].len(), each(V::Values::default()).cost);
    (len <= SHORT_SUM.min(longest(cost))).then_some(())?;
    let (mut stack, mut heap) = ([const { MaybeUninit::<T>::uninit() }; ON_STACK], Vec::new());
    if len > ON_STACK {
        heap.reserve_exact(len);
    }
    let first: *mut T = if len > ON_STACK { heap.as_mut_ptr() } else { stack.as_mut_ptr().cast() };
    all[0] = Strided::dense(first, all[1].shape);
    // SAFETY: the rows are of those views, and the first is room for all the terms, which it fills.
    unsafe {
        held::by_rows(&all[..=V::COUNT], &|rows, len| map_row::<V, _>(rows, len, &each))?;
        Some(fold(std::slice::from_raw_parts(first, len)))
    }
}

/// Adds `terms` as a kernel would.
#[inline]
fn total<T: Native>(terms: &[T::Type]) -> T::Wide {
    let add = |x: T::Wide, y: T::Wide| (Value::new(x) + Value::new(y)).element;
    short_sum(terms, |&term| T::Wide::cast_from(term), add)
}

#[inline]
pub fn sum<T: Native<Type: CastFrom<T::Wide>>>(terms: &[T::Type]) -> T {
    T::of(T::Type::cast_from(total::<T>(terms)))
}

#[inline]
pub fn mean<T: Native<Type: CastFrom<T::Wide>>>(terms: &[T::Type]) -> T
where
    Value<T::Wide>: Div<Value<f64>, Output = Value<T::Wide>>,
{
    T::of((Value::new(total::<T>(terms)) / Value::new(terms.len() as f64)).cast().element)
}

/// `result = finish(a b, result)`. The sums are in order, of what `term` makes of each pair of elements.
#[inline(always)]
pub fn product<T: Native<Type = T> + rows::Add>(
    [result, a, b]: [Small<'_, T>; 3],
    term: impl Fn(Value<T>, Value<T>) -> Value<T>,
    finish: impl Fn(Value<T>, Value<T>) -> Value<T>,
) -> Option<()> {
    let all = [result.0, a.0, b.0];
    let [[height, width], [a_height, depth], b_shape] = all.map(|view| view.shape);
    (a_height == height && b_shape == [depth, width] && result.0.len() * depth <= MAX_TERMS)
        .then_some(())?;
    held::hold(all, 1, false, |[result, a, b]| {
        for (row, column) in (0..height).flat_map(|row| (0..width).map(move |column| (row, column)))
        {
            let (left, right, target) = (a.row(row), b.transposed().row(column), result.row(row));
            // SAFETY: the views are held, and have these elements.
            unsafe {
                let term = |k| term(Value::new(*left.at::<T>(k)), Value::new(*right.at::<T>(k)));
                let sum = (1..depth).fold(term(0), |sum, k| sum + term(k));
                let target = target.at::<T>(column);
                *target = finish(sum, Value::new(*target)).element;
            }
        }
    })
}

/// Exchanges the elements of two views that share none.
pub fn swap<T>(a: Small<'_, T>, b: Small<'_, T>) -> Option<()> {
    (a.0.shape == b.0.shape).then_some(())?;
    let [height, width] = a.0.shape;
    held::hold([a.0, b.0], 2, false, |both| {
        for [a, b] in (0..height).map(|row| both.map(|view| view.row(row))) {
            // SAFETY: the views are held, and have these elements.
            (0..width).for_each(|k| unsafe { a.at::<T>(k).swap(b.at(k)) });
        }
    })
}

//! Operators, views and reductions mean what they do on one device.

use vsip::ndarray::{Slice, SliceInfo, SliceInfoElem};
use vsip::prelude::*;
use vsip::{IxDyn, Result};
use vsip_mpi::{Distributed, Map, Spread};

use crate::cases::{Cases, assert_close, assert_same, for_each};
use crate::launch::passes;

/// One expression, on the whole arrays and on the distributed ones.
macro_rules! both {
    ($check:ident, [$($name:ident),+] $expression:expr) => {{
        let expected = { $(let $name = &$name.0;)+ $expression };
        let got = { $(let $name = &$name.1;)+ $expression };
        $check(&got, &expected, (stringify!($expression), $(&$name.1),+));
    }};
}
pub(crate) use both;

#[test]
fn operands_broadcast_across_maps() {
    passes(|world| {
        for_each(world, 150, |cases| {
            let shape = cases.shape(0);
            let mut narrower = || -> Vec<usize> {
                let kept = &shape[cases.random.usize(..shape.len())..];
                kept.iter().map(|&len| if cases.random.bool() { len } else { 1 }).collect()
            };
            let (first, second) = (narrower(), narrower());
            let (a, b, c) =
                (cases.integers(&first)?, cases.integers(&second)?, cases.integers(&shape)?);
            let plain = &c.0;
            both!(assert_same, [a, b, c](a * 3 - b) / (c.abs() + 1) % 5);
            both!(assert_same, [a, b](((2 - a) * plain) ^ (plain << (b & 3))) | !b);
            both!(assert_same, [a, b, c] a.gt(b).select(c, -a).clamp(b.minimum(-2), 4));
            both!(assert_same, [a] a.broadcast(&shape[..]).cast::<f32>().sin() * Complex::new(1.0, 2.0));
            both!(assert_same, [a, c] {
                let mut sum = c.clone();
                sum += a;
                sum *= 2;
                sum
            });
            Ok(())
        })
    });
}

fn any_slice(cases: &mut Cases, len: usize) -> Slice {
    let mut ends = [0, 0].map(|_| cases.random.isize(0..=len as isize));
    ends.sort_unstable();
    let back = if ends[0] < len as isize && cases.random.bool() { len as isize } else { 0 };
    Slice::new(ends[0] - back, Some(ends[1]), cases.random.choice([1, 1, 2, 5, -1, -3]).unwrap())
}

#[test]
fn views_pick_the_same_elements() {
    passes(|world| {
        for_each(world, 300, |cases| {
            let shape = cases.shape(1);
            let (x, axis) = (cases.pair(&shape, |random| random.u16(..))?, cases.axis(&shape));
            let (rule, widths) =
                (cases.pad(7), (cases.random.usize(..20), cases.random.usize(..20)));
            let (shift, mut order) = (cases.random.isize(-50..50), Vec::from_iter(0..shape.len()));
            cases.random.shuffle(&mut order);
            both!(assert_same, [x] x.pad(axis, widths, rule));
            both!(assert_same, [x] x.roll(axis, shift).fftshift(Axis(0)));
            both!(assert_same, [x] x.permute(&order[..]).insert_axis(axis).t());

            let mut parts: Vec<SliceInfoElem> = Vec::new();
            for &len in &shape {
                parts.push(match cases.random.usize(..3) {
                    0 => cases.random.isize(-(len as isize)..len as isize).into(),
                    _ => any_slice(cases, len).into(),
                });
            }
            parts.insert(cases.random.usize(..=shape.len()), SliceInfoElem::NewAxis);
            let info = SliceInfo::<_, IxDyn, IxDyn>::try_from(parts).unwrap();
            both!(assert_same, [x] x.slice(&info));
            Ok(())
        })
    });
}

#[test]
fn reductions_of_the_whole_are_global() {
    passes(|world| {
        for_each(world, 150, |cases| {
            let shape = cases.shape(0);
            let (whole, shared) = cases.integers(&shape)?;
            macro_rules! same {
                ($(|$x:ident| $value:expr),+) => {$(
                    let (got, expected) = ({ let $x = &shared; $value }, { let $x = &whole; $value });
                    assert_eq!(got.ok(), expected.ok(), "{} of {shared:?}", stringify!($value));
                )+};
            }
            same!(
                |x| x.sum().get(),
                |x| (x | 1).product().get(),
                |x| x.try_min(),
                |x| x.try_max(),
                |x| x.try_argmin(),
                |x| x.try_argmax(),
                |x| (x.cast::<f32>() + 8.0).sqrt().try_argmax(),
                |x| x.gt(7).any().get(),
                |x| x.gt(-9).all().get(),
                |x| x.gt(2).count().get(),
                |x| x.gt(4).argwhere(),
                |x| x.try_bincount(6),
                |x| x.try_histogram(Bins::new(4, -5.0..=5.0))
            );
            let (whole, shared) =
                cases.pair(&shape, |random| Complex::new(random.f64() + 1e6, random.f64()))?;
            let mean = (shared.mean() - whole.mean()).norm().get()?;
            let variance = (shared.variance(1) - whole.variance(1)).abs().get()?;
            assert!(mean < 1e-8 || (whole.is_empty() && mean.is_nan()), "{mean}");
            assert!(variance < 1e-9 || (whole.len() < 2 && variance.is_nan()), "{variance}");

            let (a, b) = (cases.integers(&shape[..1])?, cases.integers(&shape[..1])?);
            let (x, y): (vsip_mpi::Vector<_>, vsip_mpi::Vector<_>) =
                (a.1.into_dimensionality()?, b.1.into_dimensionality()?);
            assert_eq!(x.dot(&y), (a.0 * b.0).sum());
            Ok(())
        })
    });
}

#[test]
fn a_sum_is_rounded_once() {
    passes(|world| {
        let terms = Vector::from([1e8_f32, 1.0, -1e8, 1.0, 1e8, 1.0, -1e8, 1.0]);
        let x = Distributed::from_array(&terms, &Map::new(world, [Spread::Block])?)?;
        assert_eq!((x.sum().get()?, x.mean().get()?), (4.0, 0.5));
        Ok(())
    });
}

fn along_an_axis(cases: &mut Cases) -> Result<()> {
    let shape = cases.shape(1);
    let (x, y, axis) = (cases.integers(&shape)?, cases.reals(&shape)?, cases.axis(&shape));
    let right = Matrix::from_shape_fn((shape[shape.len() - 1], 3), |_| cases.random.f64())?;
    both!(assert_same, [x] x.cumsum_axis(axis));
    both!(assert_same, [x] x.sorted_axis(axis));
    both!(assert_same, [x] x.argsort());
    both!(assert_close, [y] y.matmul(&right));
    if shape.len() > 1 {
        both!(assert_same, [x] x.sum_axis(axis) - x.product_axis(axis));
        both!(assert_same, [x] x.min_axis(axis) * 20 + x.max_axis(axis));
        both!(assert_same, [x] x.argmin_axis(axis) * 20 + x.argmax_axis(axis));
        both!(assert_same, [x] x.gt(5).any_axis(axis) ^ x.gt(-7).all_axis(axis));
        both!(assert_same, [x] x.gt(0).slice_axis(Axis(0), 1..).count_axis(axis));
        both!(assert_close, [y] y.median_axis(axis));
        both!(assert_close, [y] y - y.mean_axis(axis).insert_axis(axis));
        both!(assert_close, [y] y.variance_axis(axis, 1));
    }
    Ok(())
}

#[test]
fn work_along_an_axis_sees_all_of_it() {
    passes(|world| for_each(world, 100, along_an_axis));
}

#[test]
fn sums_widen_products_keep_their_range_and_views_refuse_writes() {
    passes(|world| {
        let rows = Map::new(world, [Spread::Block, Spread::Whole])?;
        let bytes = Distributed::from_array(&Matrix::full((600, 2), 100_i8), &rows)?;
        let column = bytes.index_axis(Axis(1), 0);
        assert_eq!((bytes.sum().get()?, column.dot(&column).get()?), (120_000, 6_000_000));

        let sizes = Vector::ramp(0, 1, 24).lt(12).select(2_f64.powi(600), 2_f64.powi(-600));
        let factors = Distributed::from_array(&sizes.reshape((12, 2)), &rows)?;
        assert_eq!(factors.product().get()?, 1.0);
        assert_eq!(factors.product_axis(Axis(0)).to_array()?.to_vec()?, [1.0, 1.0]);

        let views = [bytes.slice(s![..3, ..]), bytes.t(), bytes.slice_axis(Axis(1), ..)];
        for mut view in views {
            assert!(view.try_assign(1).is_err() && view.try_add_assign(1).is_err());
            view.to_owned().try_assign(1)?;
        }
        bytes.roll(Axis(0), 1).try_assign(1)
    });
}

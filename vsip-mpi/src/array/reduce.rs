//! Reductions. One of the whole array gives an ordinary array, the same on every rank. One along a split axis leaves
//! a copy on each of the ranks that shared that axis, and one along a whole axis is lazy.

use vsip::{
    Array, Axis, Bins, Dimension, Element, Field, HasAxes, Integer, Ix1, IxDyn, Number, Real,
    Result, Scalar, bridge,
};
use vsip_core::operations::Reduction;
use vsip_core::operations::searching::unravel;
use vsip_core::operations::shapes::{self, degrees_of_freedom};

use super::{Distributed, Local, Operand, Summable};

/// Reduces each part, and then reduces their results by `$combine`. `$before` and `$after` convert the type.
macro_rules! reduction {
    (
        impl[$($T:ident: $class:ident)?] $Elem:ty => $Out:ty:
        $whole:ident / $try_whole:ident, $along:ident / $try_along:ident = $Kind:ident,
        then $combine:ident $(, between $before:path, $after:path)?
    ) => {
        impl<D: HasAxes, $($T: $class)?> Distributed<$Elem, D> {
            twins! {
                fn $whole / $try_whole (&self) -> Scalar<$Out> {
                    shapes::reduced(&[self.len()], Reduction::$Kind, None)?;
                    let parts = self.summaries(1, |part| Ok($($before)?(part).$whole()))?;
                    Ok($($after)?(&parts.flatten().$combine(Axis(0))?).clone())
                }

                fn $along / $try_along (&self, axis: Axis) -> Distributed<$Out, D::Smaller> where [D::Smaller: HasAxes] {
                    if !self.layout.is_split(axis)? || self.is_empty() {
                        return self.joined(axis)?.reduce_whole_axis(axis, Reduction::$Kind, |part| part.$try_along(axis));
                    }
                    let parts = self.summaries_along(axis, |part| $($before)?(part).$try_along(axis))?;
                    parts.reduce_whole_axis(axis, Reduction::$Kind, |parts| Ok($($after)?(&parts.$combine(axis)?).clone()))
                }
            }
        }
    };
}

reduction! { impl[T: Summable] T => <T as Number>::Sum: sum / try_sum, sum_axis / try_sum_axis = Sum, then try_sum_axis, between T::widen, T::narrow }
reduction! { impl[T: Real] T => T: min / try_min, min_axis / try_min_axis = Min, then try_min_axis }
reduction! { impl[T: Real] T => T: max / try_max, max_axis / try_max_axis = Max, then try_max_axis }
reduction! { impl[] bool => bool: any / try_any, any_axis / try_any_axis = Any, then try_any_axis }
reduction! { impl[] bool => bool: all / try_all, all_axis / try_all_axis = All, then try_all_axis }
reduction! { impl[] bool => usize: count / try_count, count_axis / try_count_axis = Count, then try_sum_axis }

impl<T: Summable, D: HasAxes> Distributed<T, D> {
    twins! {
        /// If some rank's own product is 0 or leaves the range of `f64`, every rank is sent all the elements.
        fn product / try_product (&self) -> Scalar<T::Sum> {
            let parts = self.summaries(1, |part| Ok(T::widen(part).product()))?;
            match T::are_normal(&parts).map_or(Ok(true), |each| each.all().get())? {
                true => Ok(T::narrow(&parts.product())),
                false => Ok(self.to_array()?.product()),
            }
        }

        /// If some rank's own product is 0 or leaves the range of `f64`, a split axis is joined first.
        fn product_axis / try_product_axis (&self, axis: Axis) -> Distributed<T::Sum, D::Smaller>
        where [D::Smaller: HasAxes]
        {
            if self.layout.is_split(axis)? && !self.is_empty() {
                let parts = self.summaries_along(axis, |part| T::widen(part).try_product_axis(axis))?;
                let are_normal = T::are_normal(&parts.local).map(|each| parts.with_local(each));
                if are_normal.map_or(Ok(true), |each| each.try_all()?.get())? {
                    return parts.reduce_whole_axis(axis, Reduction::Product, |parts| Ok(T::narrow(&parts.try_product_axis(axis)?)));
                }
            }
            self.joined(axis)?.reduce_whole_axis(axis, Reduction::Product, |part| part.try_product_axis(axis))
        }
    }
}

impl<T: Element, D: Dimension> Distributed<T, D> {
    fn joined(&self, axis: Axis) -> Result<Self> {
        self.try_redistribute(&self.map().joined(axis.0))
    }

    /// The row-major position of each element in the whole array.
    fn numbered(&self) -> Local<usize> {
        vsip::Vector::ramp(0, 1, self.len()).reshape(self.shape())
    }
}

/// `sum / count`. Complex division would turn one infinite part into NaN, but a mean of such data is no number anyway.
fn divided<T: Field + Summable, D: Dimension>(
    sum: &Array<T::Wide, D>,
    count: usize,
) -> Array<T, D> {
    let quotient = sum.clone().into_dyn() / Scalar::new(count as f64).cast::<T::Wide>();
    T::narrow(&quotient).into_dimensionality().expect("the rank is as it was")
}

impl<T: Field + Summable, D: HasAxes> Distributed<T, D> {
    twins! {
        fn mean / try_mean (&self) -> Scalar<T> {
            let sums = self.summaries(1, |part| Ok(T::widen(part).sum()))?;
            Ok(divided(&sums.sum(), self.len()))
        }

        fn mean_axis / try_mean_axis (&self, axis: Axis) -> Distributed<T, D::Smaller> where [D::Smaller: HasAxes] {
            if !self.layout.is_split(axis)? {
                return self.reduce_whole_axis(axis, Reduction::Mean, |part| part.try_mean_axis(axis));
            }
            let sums = self.summaries_along(axis, |part| T::widen(part).try_sum_axis(axis))?;
            let count = self.shape()[axis.0];
            sums.reduce_whole_axis(axis, Reduction::Sum, |sums| Ok(divided(&sums.try_sum_axis(axis)?, count)))
        }

        /// It takes two passes.
        fn variance / try_variance (&self, ddof: usize) -> Scalar<T::Part> {
            let squares = self.squared_distances(|x| x.try_sub(x.try_mean()?))?;
            Ok((squares.try_sum()? / degrees_of_freedom(self.len(), ddof)).cast())
        }

        /// Along a split axis it takes two passes.
        fn variance_axis / try_variance_axis (&self, axis: Axis, ddof: usize) -> Distributed<T::Part, D::Smaller>
        where [D::Smaller: HasAxes]
        {
            if !self.layout.is_split(axis)? {
                return self.reduce_whole_axis(axis, Reduction::Variance(ddof), |part| part.try_variance_axis(axis, ddof));
            }
            let squares = self.squared_distances(|x| x.try_sub(x.try_mean_axis(axis)?.try_insert_axis(axis)?))?;
            (squares.try_sum_axis(axis)? / degrees_of_freedom(self.shape()[axis.0], ddof)).cast().into_dimensionality()
        }
    }

    fn squared_distances(
        &self,
        centred: impl Fn(&Distributed<f64, IxDyn>) -> Result<Distributed<f64, IxDyn>>,
    ) -> Result<Distributed<f64, IxDyn>> {
        let squares =
            |part: Distributed<T::Part, D>| Ok(centred(&part.cast().into_dyn())?.square());
        match size_of::<T>() == size_of::<T::Part>() {
            true => squares(self.re()),
            false => squares(self.re())?.try_add(squares(self.im())?),
        }
    }
}

/// The first index of an extreme is the least of the indices that have its value.
macro_rules! index_of_extreme {
    ($whole:ident / $try_whole:ident, $along:ident / $try_along:ident = $Kind:ident: $extreme:ident, $extreme_along:ident) => {
        twins! {
            /// It takes two passes.
            fn $whole / $try_whole (&self) -> Scalar<usize> {
                let x = self.clone().into_dyn();
                (x.try_eq(x.$extreme()?)? | x.ne(&x)).try_select(x.numbered(), usize::MAX)?.try_min()
            }

            /// Along a split axis it takes two passes.
            fn $along / $try_along (&self, axis: Axis) -> Distributed<usize, D::Smaller> where [D::Smaller: HasAxes] {
                if !self.layout.is_split(axis)? {
                    return self.reduce_whole_axis(axis, Reduction::$Kind, |part| part.$try_along(axis));
                }
                let (x, mut shape) = (self.clone().into_dyn(), vec![1; self.ndim()]);
                shape[axis.0] = self.shape()[axis.0];
                let indices = vsip::Vector::ramp(0, 1, shape[axis.0]).reshape(shape);
                let has_it = x.try_eq(x.$extreme_along(axis)?.try_insert_axis(axis)?)? | x.ne(&x);
                has_it.try_select(indices, usize::MAX)?.try_min_axis(axis)?.into_dimensionality()
            }
        }
    };
}

impl<T: Real, D: HasAxes> Distributed<T, D> {
    index_of_extreme!(argmin / try_argmin, argmin_axis / try_argmin_axis = ArgMin: try_min, try_min_axis);
    index_of_extreme!(argmax / try_argmax, argmax_axis / try_argmax_axis = ArgMax: try_max, try_max_axis);

    twins! {
        fn histogram / try_histogram (&self, bins: Bins) -> vsip::Vector<usize> {
            self.total_counts(self.local.try_histogram(bins)?)
        }

        fn bincount / try_bincount (&self, bins: usize) -> vsip::Vector<usize> where [T: Integer] {
            self.total_counts(self.local.try_bincount(bins)?)
        }
    }

    /// The sum of each part's `own` counts.
    fn total_counts(&self, own: vsip::Vector<usize>) -> Result<vsip::Vector<usize>> {
        self.summaries(own.len(), |_| Ok(own))?.try_sum_axis(Axis(0))
    }
}

impl<T: Number> Distributed<T, Ix1> {
    twins! {
        fn dot / try_dot [R] (&self, other: R) -> Scalar<<R::Elem as Number>::Sum>
        where [R: Operand<T, Ix1, Rank = Ix1, Dim = Ix1, Elem: Summable>]
        {
            let other = other.into_given();
            shapes::check_dot(self.shape(), other.outline().0)?;
            let other = R::Local::from(other.localized(&self.layout)?);
            let parts = self.summaries(1, |_| R::Elem::dot(&self.local, other))?;
            Ok(R::Elem::narrow(&parts.sum()))
        }
    }
}

impl<D: HasAxes> Distributed<bool, D> {
    /// As [`vsip::Array::positions`]: those in the whole array, on every rank.
    pub fn positions(&self) -> Result<vsip::Vector<usize>> {
        let found = self.world().agree("finding positions", (), self.local.positions())?;
        let counts = self.summaries(1, |_| Ok(Scalar::new(found.len())))?.to_vec()?;
        let longest = counts.iter().copied().max().unwrap_or(0);
        let numbers = Distributed::copied(self.numbered(), self.world())?.moved_to(&self.layout)?;
        let lists = self.summaries(longest, |_| {
            let global = numbers.local.flatten().try_gather(Axis(0), &found)?;
            global.try_pad(Axis(0), (0, longest - found.len()), vsip::Pad::Constant(usize::MAX))
        })?;
        lists.flatten().try_sorted()?.try_slice_axis(Axis(0), ..counts.iter().sum::<usize>())
    }

    /// As [`vsip::Array::argwhere`]: the global indices, on every rank.
    pub fn argwhere(&self) -> Result<vsip::Matrix<usize>> {
        bridge::array(unravel(bridge::node(&self.positions()?), self.shape())?)
    }
}

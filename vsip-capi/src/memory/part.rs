//! The real or the imaginary parts of a complex block, as elements in their own right.

use std::sync::Arc;

use vsip::{
    Array, Axis, CastTo, Complex, ComplexPart, Dimension, Element, IxDyn, Real, Result, Vector,
};

use super::{Elements, Layout, Site, Storage};
use crate::abi::Item;

/// One part of each element of a block of `Complex<R>`. A write holds the lock from reading the pairs to
/// replacing them, since another thread may be writing their other parts.
pub struct Part<R>
where
    Complex<R>: Item,
{
    pub whole: Arc<Storage<<Complex<R> as Item>::Element>>,
    pub is_imaginary: bool,
}

// `F` is the type in which the parts are held, which for integers is not `R`.
impl<R, F> Elements<R> for Part<R>
where
    R: Real + CastTo<F>,
    F: ComplexPart + CastTo<R>,
    Complex<R>: Item<Element = Complex<F>>,
    Complex<F>: vsip::Field<Part = F> + Element<Real = F>,
{
    fn read(&self, layout: &Layout, site: Site) -> Result<Array<R, IxDyn>> {
        let pairs = self.whole.read(layout, site)?;
        Ok(if self.is_imaginary { pairs.im() } else { pairs.re() }.cast())
    }

    fn write(&self, layout: &Layout, value: Array<R, IxDyn>) -> Result<()> {
        self.whole.with_data(false, |data| {
            let contents = data.for_call(true)?;
            let pairs = contents.read(layout, Site::of(&value))?;
            contents.write(layout, with_part(pairs, value.cast(), self.is_imaginary)?)
        })
    }

    fn scatter(&self, places: Vector<usize>, values: Vector<R>) -> Result<()> {
        self.whole.with_data(false, |data| {
            let contents = data.for_call(true)?;
            let all = contents.read(&self.whole.whole(), Site::of(&values))?;
            let pairs = all.flatten().try_gather(Axis(0), &places)?;
            drop(all);
            contents.scatter(places, with_part(pairs, values.cast(), self.is_imaginary)?)
        })
    }

    fn get(&self, place: usize, view: &Layout) -> Result<R> {
        let pair = Complex::<R>::from_element(self.whole.get(place, view)?);
        Ok(if self.is_imaginary { pair.im } else { pair.re })
    }

    fn put(&self, place: usize, view: &Layout, value: R) -> Result<()> {
        self.whole.with_data(false, |data| {
            let mut pair = Complex::<R>::from_element(data.get(place, view)?);
            *(if self.is_imaginary { &mut pair.im } else { &mut pair.re }) = value;
            data.put(place, view, pair.to_element())
        })
    }
}

/// `pairs`, with `part` in place of their real or their imaginary parts.
fn with_part<F: ComplexPart, D: Dimension>(
    pairs: Array<Complex<F>, D>,
    part: Array<F, D>,
    is_imaginary: bool,
) -> Result<Array<Complex<F>, D>>
where
    Complex<F>: vsip::Field<Part = F> + Element<Real = F>,
{
    let (re, im) = if is_imaginary { (pairs.re(), part) } else { (part, pairs.im()) };
    re.try_complex(im)
}

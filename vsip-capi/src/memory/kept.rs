//! An array that calls on either device read, and that is copied across only once.

use vsip::{Array, Dimension, Element};

use super::Site;

pub struct Kept<E, D> {
    site: Site,
    array: Array<E, D>,
    /// The same value at the other site.
    copy: Option<Array<E, D>>,
}

impl<E: Element, D: Dimension> Kept<E, D> {
    #[inline]
    pub fn new(array: Array<E, D>) -> Self {
        // It may be a view of another block or object, and as such could not be written.
        Self { site: Site::of(&array), array: array.to_owned(), copy: None }
    }

    /// The value, wherever it is.
    #[inline]
    pub fn anywhere(&self) -> &Array<E, D> {
        &self.array
    }

    /// The value at `site`.
    #[inline]
    pub fn at(&mut self, site: Site) -> &Array<E, D> {
        if site == self.site {
            return &self.array;
        }
        self.copy.get_or_insert_with(|| self.array.to_device(&site.device()))
    }

    /// The value at `site`, to be changed. The other copy is dropped.
    #[inline]
    pub fn only_at(&mut self, site: Site) -> &mut Array<E, D> {
        if site != self.site || self.copy.is_some() {
            (self.array, self.site, self.copy) = (self.at(site).clone(), site, None);
        }
        &mut self.array
    }

    pub fn into_array(mut self, site: Site) -> Array<E, D> {
        self.only_at(site);
        self.array
    }
}

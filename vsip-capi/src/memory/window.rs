//! Single elements of a block on a GPU, through a copy of some of them on the host.
//!
//! A window is a run of evenly spaced elements. A first `get` fetches a few, since the program may want one
//! result of a large block, and walking off their end fetches the rest of the view. A run of `put`s needs
//! nothing fetched. Accesses in no order make a trip each, until those have cost what the whole block would.

use std::ops::Range;

use vsip::{Array, Element, Result};

use super::contents::Contents;
use super::{Layout, Site};

/// The elements that a first `get` fetches.
const FEW: usize = 256;
/// The bytes that could be moved in the time that a trip to the device takes.
const TRIP_BYTES: usize = 256 << 10;
/// The same for a call that reaches one element.
const CALL_BYTES: usize = 128;

pub struct Window<E> {
    block_len: usize,
    first: usize,
    step: isize,
    elements: Vec<E>,
    /// Those that the device has not seen.
    changed: Range<usize>,
    /// What the trips since the last array call have cost, in bytes.
    spent: usize,
    /// The elements that have been reached since then.
    calls: usize,
}

impl<E: Element> Window<E> {
    pub fn new(block_len: usize) -> Self {
        Self {
            block_len,
            first: 0,
            step: 1,
            elements: Vec::new(),
            changed: 0..0,
            spent: 0,
            calls: 0,
        }
    }

    #[inline]
    pub fn get(&mut self, contents: &mut Contents<E>, place: usize, view: &Layout) -> Result<E> {
        self.calls += 1;
        match self.position(place).and_then(|position| self.elements.get(position)) {
            Some(&element) => Ok(element),
            None => self.fetch(contents, place, view),
        }
    }

    #[inline]
    pub fn put(
        &mut self,
        contents: &mut Contents<E>,
        place: usize,
        view: &Layout,
        value: E,
    ) -> Result<()> {
        self.calls += 1;
        let position = match self.position(place) {
            Some(position) if position <= self.elements.len() && !self.elements.is_empty() => {
                position
            }
            _ => self.reopen(contents, place, view)?,
        };
        match self.elements.get_mut(position) {
            Some(element) => *element = value,
            None => self.elements.push(value),
        }
        let start =
            if self.changed.is_empty() { position } else { self.changed.start.min(position) };
        self.changed = start..self.changed.end.max(position + 1);
        Ok(())
    }

    /// Brings `contents` up to date for an array call, after which the window may be out of date.
    #[inline]
    pub fn yield_to_call(&mut self, contents: &mut Contents<E>, writes: bool) -> Result<()> {
        (self.spent, self.calls) = (0, 0);
        if writes || !self.changed.is_empty() { self.close(contents) } else { Ok(()) }
    }

    /// Whether fetching the whole block would take no longer than the accesses so far, and one more trip.
    pub fn has_cost_the_whole(&self) -> bool {
        self.spent + self.calls * CALL_BYTES + TRIP_BYTES >= self.block_len * size_of::<E>()
    }

    /// How many steps from the first element `place` is, if it is on the run.
    #[inline]
    fn position(&self, place: usize) -> Option<usize> {
        let distance = place as isize - self.first as isize;
        let steps = match self.step {
            1 => distance,
            step => (distance % step == 0).then(|| distance / step)?,
        };
        usize::try_from(steps).ok()
    }

    fn run(&self, positions: &Range<usize>) -> Layout {
        let first = self.first.wrapping_add_signed(positions.start as isize * self.step);
        Layout::new(first, &[(self.step, positions.len())])
    }

    #[cold]
    fn fetch(&mut self, contents: &mut Contents<E>, place: usize, view: &Layout) -> Result<E> {
        self.spent += TRIP_BYTES;
        let is_walk =
            self.position(place) == Some(self.elements.len()) && !self.elements.is_empty();
        let position =
            if is_walk { self.elements.len() } else { self.reopen(contents, place, view)? };
        if position == self.elements.len() {
            let (low, high) = view.span().into_inner();
            let end = if self.step > 0 { high.min(self.block_len as i128 - 1) } else { low.max(0) };
            let rest = ((end - place as i128) / self.step as i128) as usize + 1;
            self.extend(contents, if is_walk { rest } else { rest.min(FEW) })?;
        }
        Ok(self.elements[position])
    }

    /// Moves the window to start at `place`, or to hold the whole block. Gives the position of `place`.
    #[cold]
    fn reopen(&mut self, contents: &mut Contents<E>, place: usize, view: &Layout) -> Result<usize> {
        self.close(contents)?;
        if self.spent >= self.block_len * size_of::<E>() {
            (self.first, self.step) = (0, 1);
            return self.extend(contents, self.block_len).map(|()| place);
        }
        let step = match *view.strides() {
            [stride] if (1..self.block_len).contains(&stride.unsigned_abs()) => stride,
            _ => 1,
        };
        (self.first, self.step) = (place, step);
        Ok(0)
    }

    fn extend(&mut self, contents: &mut Contents<E>, count: usize) -> Result<()> {
        contents.store()?;
        let added = self.elements.len()..self.elements.len() + count;
        let source = contents.read(&self.run(&added), Site::Far)?;
        self.spent += count * size_of::<E>();
        self.elements.resize(added.end, E::default());
        source.copy_to_slice(&mut self.elements[added])
    }

    /// Gives `contents` the elements that have changed, and forgets them all.
    #[inline(never)]
    pub fn close(&mut self, contents: &mut Contents<E>) -> Result<()> {
        let changed = std::mem::take(&mut self.changed);
        if !changed.is_empty() {
            let (run, elements) = (self.run(&changed), &self.elements[changed]);
            self.spent += TRIP_BYTES + size_of_val(elements);
            let value = Site::Far.scope(|| Array::from_shape_slice(&*run.shape(), elements))?;
            contents.write(&run, value)?;
        }
        self.elements.clear();
        Ok(())
    }
}

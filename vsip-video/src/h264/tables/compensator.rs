//! The pictures of a table of partitions, from a clip of any length.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::io::Read;

use vsip::Result;

use super::motion::{MotionTable, Slots};
use super::too_large;
use super::weights::read_into_slots;
use crate::h264::{Gaps, MOST_REFERENCES, Predictor, Weights};
use crate::{Format, Frame};

/// Predicts a table's pictures in order. A `ref` is the number of a frame in a clip, which is read as far as each
/// picture needs. A frame is held from then until its last use.
pub struct Compensator<'a> {
    table: &'a MotionTable,
    clip: Box<dyn Iterator<Item = Result<Frame<u8>>> + 'a>,
    references: usize,
    predictor: Predictor,
    weights: BTreeMap<usize, Weights>,
    /// For each picture that has references.
    slots: HashMap<usize, Slots>,
    loaded: Slots,
    /// The last picture that uses each reference.
    last_uses: HashMap<u32, usize>,
    held: HashMap<u32, Frame<u8>>,
    frames_read: u32,
    next_picture: usize,
}

impl<'a> Compensator<'a> {
    /// Prepares a table that has passed its [check](MotionTable::check). The clip has at most so many `references`.
    pub fn new(
        table: &'a MotionTable,
        format: Format,
        clip: impl Iterator<Item = Result<Frame<u8>>> + 'a,
        references: usize,
    ) -> Result<Self> {
        if table.has_matches() {
            fail!(InvalidArgument, "the table has matches, not partitions");
        }
        let (mut slots, mut last_uses) = (HashMap::new(), HashMap::new());
        for picture in 0..table.pictures() {
            let used = table.slots(picture)?;
            slots.try_reserve(1).and(last_uses.try_reserve(MOST_REFERENCES)).map_err(too_large)?;
            last_uses.extend(used.iter().flatten().map(|&reference| (reference, picture)));
            slots.extend(Some((picture, used)).filter(|_| used != Slots::default()));
        }
        Ok(Self {
            table,
            clip: Box::new(clip),
            references,
            predictor: Predictor::new(format, references.min(MOST_REFERENCES))?,
            weights: BTreeMap::new(),
            slots,
            loaded: Slots::default(),
            last_uses,
            held: HashMap::new(),
            frames_read: 0,
            next_picture: 0,
        })
    }

    /// Takes explicit weights from a table as [`read_weights`](super::read_weights) describes.
    pub fn read_weights(&mut self, input: impl Read) -> Result<()> {
        let slot = |picture: usize, reference: usize| {
            self.slots.get(&picture)?.iter().position(|&held| held == Some(reference as u32))
        };
        self.weights = read_into_slots(input, self.table.pictures(), self.references, slot)?;
        Ok(())
    }

    /// The next picture, with `background` wherever it has no motion, as after the table's end.
    pub fn predict(&mut self, background: Option<&Frame<u8>>) -> Result<Frame<u8>> {
        let picture = self.next_picture;
        self.next_picture += 1;
        let slots = self.slots.get(&picture).copied().unwrap_or_default();
        for (slot, reference) in slots.into_iter().enumerate() {
            let Some(reference) = reference else { continue };
            self.read_as_far_as(reference, picture)?;
            if self.loaded[slot].replace(reference) != Some(reference) {
                self.predictor.set_reference(slot, &self.held[&reference])?;
            }
            if self.last_uses[&reference] == picture {
                self.held.remove(&reference);
            }
        }
        let field = self.table.partitions(self.predictor.format(), picture, Gaps::Allowed)?;
        let weights = self.weights.get(&picture);
        match background {
            Some(background) => self.predictor.predict_over(&field, weights, background),
            None => self.predictor.predict(&field, weights),
        }
    }

    fn read_as_far_as(&mut self, reference: u32, picture: usize) -> Result<()> {
        while self.frames_read <= reference {
            let Some(frame) = self.clip.next().transpose()? else {
                fail!(
                    InvalidArgument,
                    "picture {picture} uses reference {reference}, but there are only {} frames",
                    self.frames_read
                );
            };
            if self.last_uses.contains_key(&self.frames_read) {
                self.held.insert(self.frames_read, frame);
            }
            self.frames_read += 1;
        }
        Ok(())
    }
}

impl fmt::Debug for Compensator<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compensator")
            .field("next_picture", &self.next_picture)
            .finish_non_exhaustive()
    }
}

//! Builds block searches and bicubic interpolation.

use smallvec::smallvec;

use super::interpolate::check_resolution;
use super::types::{Class, check_type};
use crate::graph::{Node, Operands};
use crate::layout::{broadcast_shapes, element_count};
use crate::primitive::{Bicubic, Search, SearchAxis};
use crate::{DType, Result, Shape, fail};

impl Node {
    /// The [search](Search) for the blocks of this `u8` matrix in `reference`. `dims` must match
    /// its shape.
    pub fn search(
        &self,
        reference: &Self,
        dims: [SearchAxis; 2],
        mask: Option<&Self>,
        guesses: Option<[&Self; 2]>,
        keeps_best: bool,
    ) -> Result<Self> {
        for image in [self, reference] {
            check_type(image.dtype(), DType::U8, "the images of a search")?;
        }
        assert_eq!(self.shape(), dims.map(|dim| dim.len));
        let (shape, grid) = (self.shape(), dims.map(|dim| dim.blocks));
        if reference.shape() != shape {
            fail!(
                Shape,
                "the image has shape {shape:?}, and its reference {:?}",
                reference.shape()
            );
        }
        let mut operands: Operands = smallvec![self.clone()];
        if let Some(mask) = mask {
            check_type(mask.dtype(), DType::Bool, "a mask")?;
            if mask.shape() != shape {
                fail!(Shape, "the image has shape {shape:?}, and its mask {:?}", mask.shape());
            }
            operands.push(mask.clone());
        }
        operands.push(reference.clone());
        for guess in guesses.into_iter().flatten() {
            check_type(guess.dtype(), DType::I32, "guesses")?;
            if guess.shape() != grid {
                fail!(Shape, "guesses of shape {:?} do not fit {grid:?} blocks", guess.shape());
            }
            operands.push(guess.clone());
        }
        let shifts = dims.iter().map(|dim| dim.shifts).filter(|_| !keeps_best);
        let ([rows, columns], guesses) = (dims, guesses.map(|_| [1, 2]));
        let search =
            Search { rows, columns, is_masked: mask.is_some(), keeps_best, reference: 0, guesses };
        Self::primitive(search, grid.into_iter().chain(shifts).collect(), operands)
    }

    /// [Interpolates](Bicubic) the last two axes at `f32` or `f64` positions, whose broadcast shape takes their place.
    pub fn bicubic(&self, rows: &Self, columns: &Self) -> Result<Self> {
        if !matches!(self.dtype(), DType::U8 | DType::U16 | DType::F32) {
            fail!(
                InvalidArgument,
                "an interpolated image must be u8, u16 or f32, not {}",
                self.dtype()
            );
        }
        Class::ComplexPart.check(rows.dtype(), "positions")?;
        check_type(columns.dtype(), rows.dtype(), "the array of columns")?;
        let &[ref batch @ .., height @ (1..), width @ (1..)] = self.shape() else {
            fail!(
                Shape,
                "shape {:?} has no last two axes with samples to interpolate",
                self.shape()
            );
        };
        if height.max(width) > Bicubic::LONGEST {
            fail!(
                Shape,
                "bicubic interpolation takes up to 2^24 rows and columns, not {height} x {width}"
            );
        }
        check_resolution(rows.dtype(), height)?;
        check_resolution(rows.dtype(), width)?;
        let positions = broadcast_shapes(rows.shape(), columns.shape())?;
        let shape: Shape = batch.iter().chain(&positions).copied().collect();
        let bicubic = Bicubic {
            batch: batch.iter().product(),
            height,
            width,
            count: element_count(&positions)?,
            position_type: rows.dtype(),
            sample_type: self.dtype(),
            images: 0,
        };
        let spread = |node: &Self| node.view(|layout| layout.broadcast(&positions));
        Self::primitive(bicubic, shape, smallvec![spread(rows)?, spread(columns)?, self.clone()])
    }
}

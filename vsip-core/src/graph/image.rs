//! Builds block searches and bicubic interpolation.

use smallvec::smallvec;

use super::{Argument, Kind, Node, Operands};
use crate::kernel::{Bicubic, Course};
use crate::op::Op;
use crate::{DType, Literal, Result, Shape, fail};

impl Node {
    /// The [search](crate::kernel::Search) for the blocks of this `u8` matrix in `reference`. The courses
    /// are for its shape.
    pub fn search(
        &self,
        reference: &Self,
        courses: [Course; 2],
        mask: Option<&Self>,
        guesses: Option<[&Self; 2]>,
        keeps_best: bool,
    ) -> Result<Self> {
        assert!([self, reference].iter().all(|image| image.dtype() == DType::U8));
        assert_eq!(self.shape(), courses.map(|course| course.len));
        let (shape, grid) = (self.shape(), courses.map(|course| course.blocks));
        if reference.shape() != shape {
            fail!(
                Shape,
                "the image has shape {shape:?}, and its reference {:?}",
                reference.shape()
            );
        }
        let mut operands: Operands = smallvec![self.masked(mask)?, reference.dense_source()];
        for guess in guesses.into_iter().flatten() {
            assert_eq!(guess.dtype(), DType::I32);
            if guess.shape() != grid {
                fail!(Shape, "guesses of shape {:?} do not fit {grid:?} blocks", guess.shape());
            }
            operands.push(guess.dense_source());
        }
        let shifts = courses.iter().map(|course| course.shifts).filter(|_| !keeps_best);
        let dtype = if keeps_best { DType::U64 } else { DType::U32 };
        let kind = Kind::Search { courses: courses.into(), keeps_best };
        Self::pending(kind, dtype, grid.into_iter().chain(shifts).collect(), operands)
    }

    fn masked(&self, mask: Option<&Self>) -> Result<Self> {
        let Some(mask) = mask else { return Ok(self.clone()) };
        if mask.shape() != self.shape() {
            fail!(Shape, "the image has shape {:?}, and its mask {:?}", self.shape(), mask.shape());
        }
        let flag = Argument::Scalar(Literal::new(0xff00_u16));
        let flagged = Self::binary(Op::Or, Argument::Node(self.cast(DType::U16)), flag)?;
        Self::apply(Op::Select, [mask.clone(), flagged, self.scalar(Literal::new(0_u16))])
    }

    /// [Interpolates](Bicubic) the last two axes at `f32` or `f64` positions, whose broadcast shape takes their place.
    pub fn bicubic(&self, rows: &Self, columns: &Self) -> Result<Self> {
        assert!(matches!(self.dtype(), DType::U8 | DType::U16 | DType::F32));
        assert!(matches!(rows.dtype(), DType::F32 | DType::F64));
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
        let positions = Self::apply(Op::MakeComplex, [rows.clone(), columns.clone()])?;
        let shape: Shape = batch.iter().chain(positions.shape()).copied().collect();
        let operands = smallvec![positions, self.dense_source()];
        Self::pending(Kind::Bicubic { height, width }, DType::F32, shape, operands)
    }
}

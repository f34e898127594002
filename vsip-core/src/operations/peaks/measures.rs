//! The thresholds, plateaus, prominences, bases and widths of peaks.
//!
//! Each is found for both sides at once, in vectors that hold every left side and then every right side.

use super::Peaks;
use super::pyramid::{Passing, Pyramid, Walks, unmirrored};
use crate::graph::Node;
use crate::op::Op;
use crate::operations::expressions::{
    add, binary, div, number, select, slice, sub, unary, with_number,
};
use crate::run::evaluate;
use crate::{DType, Result, fail};

pub(super) fn check_relative_height(share: f64) -> Result<()> {
    if !(share >= 0.0 && share.is_finite()) {
        fail!(
            InvalidArgument,
            "the relative height of a width must be finite and at least 0, not {share}"
        );
    }
    Ok(())
}

impl Peaks {
    /// How far each is above the sample on its left, and above that on its right, as `f64`. At the end of a lane it is 0.
    pub fn thresholds(&self) -> Result<[Node; 2]> {
        let Walks { limit, level, .. } = self.walks(1)?;
        let neighbours = self.signal.at(&unmirrored(&offset(&limit, -1)?)?)?;
        self.sides(&sub(&level.cast(DType::F64), &neighbours.cast(DType::F64))?)
    }

    /// The first and the last `u64` index of the run of equal samples that each is in.
    pub fn plateau_edges(&self) -> Result<[Node; 2]> {
        let (mut pyramid, walks) = (self.pyramid(), self.walks(self.signal.lane_len)?);
        let limit = pyramid.walk(walks.clone(), Passing::NotBelow)?.at;
        let ends = pyramid.walk(Walks { limit, ..walks.clone() }, Passing::NotAbove)?.at;
        self.indices_of_sides(&binary(Op::Maximum, &offset(&ends, -1)?, &walks.at)?)
    }

    /// How far each is above the higher of its two bases, as `f64`. A base is the lowest sample on one side, before
    /// the signal rises above the peak, or its lane or its window ends.
    pub fn prominences(&self) -> Result<Node> {
        self.above(&self.base_heights(&mut self.pyramid())?.1)
    }

    /// The `u64` index of each one's left base, and of its right base. Of equal samples it is the nearest.
    pub fn bases(&self) -> Result<[Node; 2]> {
        let mut pyramid = self.pyramid();
        let (walks, level) = self.base_heights(&mut pyramid)?;
        self.indices_of_sides(&pyramid.walk(Walks { level, ..walks }, Passing::Above)?.at)
    }

    /// Each one's width at this share of its prominence below its top, that height, and the fractional indices at
    /// which the signal crosses it on the left and on the right, no further out than the bases. All are `f64`.
    pub fn widths(&self, relative_height: f64) -> Result<[Node; 4]> {
        check_relative_height(relative_height)?;
        let mut pyramid = self.pyramid();
        let (walks, lowest) = self.base_heights(&mut pyramid)?;
        let drops = with_number(Op::Mul, &self.above(&lowest)?, relative_height)?;
        let heights = sub(&self.heights()?.cast(DType::F64), &drops)?;
        let both = Node::concatenate(0, &[heights.clone(), heights.clone()])?;
        // A walk that does not go below a base's height stops at that base.
        let level = binary(Op::Maximum, &both, &lowest.cast(DType::F64))?;
        evaluate(&[&heights, &level])?;
        let ends = pyramid.walk(Walks { level, ..walks }, Passing::Above)?.at;

        let sample = |at: &Node| self.signal.at(&unmirrored(at)?).map(|x| x.cast(DType::F64));
        let (outer, inner) = (sample(&ends)?, sample(&offset(&ends, -1)?)?);
        let shares = div(&sub(&both, &outer)?, &sub(&inner, &outer)?)?;
        let shares = select(&binary(Op::Lt, &outer, &both)?, &shares, &number(0.0, &shares))?;
        let ([left, right], [after, before]) =
            (self.indices_of_sides(&ends)?, self.sides(&shares)?);
        let (left, right) =
            (add(&left.cast(DType::F64), &after)?, sub(&right.cast(DType::F64), &before)?);
        Ok([sub(&right, &left)?, heights, left, right])
    }

    fn pyramid(&self) -> Pyramid {
        Pyramid::new(&self.signal.samples)
    }

    /// A walk each way from each peak, at its own height, for at most `reach` samples past it.
    fn walks(&self, reach: usize) -> Result<Walks> {
        let (starts, reach) = (self.lane_starts()?, reach as isize);
        let first = binary(Op::Maximum, &starts, &offset(&self.at, -reach)?)?;
        let end = offset(&starts, self.signal.lane_len as isize)?;
        let end = binary(Op::Minimum, &end, &offset(&self.at, reach + 1)?)?;
        let at = Node::concatenate(0, &[unary(Op::Not, &self.at)?, self.at.clone()])?;
        let limit = Node::concatenate(0, &[unary(Op::Neg, &first)?, end])?;
        let level = self.signal.at(&unmirrored(&at)?)?;
        evaluate(&[&at, &limit, &level])?;
        Ok(Walks { at, limit, level, lowest: None })
    }

    /// The walks from each peak within its window, and the height of the base that each finds.
    fn base_heights(&self, pyramid: &mut Pyramid) -> Result<(Walks, Node)> {
        let walks = self.walks(self.reach)?;
        let outwards =
            Walks { at: offset(&walks.at, 1)?, lowest: Some(walks.level.clone()), ..walks.clone() };
        Ok((walks, pyramid.walk(outwards, Passing::NotAbove)?.lowest.expect("it was asked for")))
    }

    /// How far each peak is above the greater of the `heights` of its sides, as `f64`.
    fn above(&self, heights: &Node) -> Result<Node> {
        let [left, right] = self.sides(heights)?;
        sub(
            &self.heights()?.cast(DType::F64),
            &binary(Op::Maximum, &left, &right)?.cast(DType::F64),
        )
    }

    fn sides(&self, both: &Node) -> Result<[Node; 2]> {
        Ok([slice(both, 0, 0..self.count())?, slice(both, 0, self.count()..both.len())?])
    }

    fn indices_of_sides(&self, both: &Node) -> Result<[Node; 2]> {
        let [left, right] = self.sides(&unmirrored(both)?)?;
        Ok([self.along_lane(&left)?, self.along_lane(&right)?])
    }
}

fn offset(indices: &Node, by: isize) -> Result<Node> {
    with_number(Op::Add, indices, by as f64)
}

//! Builds Fourier transforms.

use smallvec::smallvec;

use crate::graph::Node;
use crate::layout::{Edge, Split, check_axis};
use crate::op::Op;
use crate::primitive::{Fft, Transform};
use crate::{Literal, Result, Shape, fail};

/// The longest transform. Its tables and work space are already many gigabytes.
const LONGEST: usize = 1 << 30;

impl Node {
    /// An unscaled transform of length `len` along `axis`, which is first cut, or padded with zeros at
    /// its end, to what the transform reads. Real input is made complex where that is needed.
    pub fn transform(&self, transform: Transform, axis: usize, len: usize) -> Result<Self> {
        self.check_samples("the input of a transform")?;
        if transform == Transform::RealForward {
            self.check_type("the input of a real transform", |dtype| !dtype.is_complex())?;
        }
        check_axis(self.shape(), axis)?;
        if !(1..=LONGEST).contains(&len) {
            fail!(InvalidArgument, "the length of a transform must be from 1 to 2^30, not {len}");
        }
        let (have, need) = (self.shape()[axis], transform.input_len(len));
        let input = if have > need {
            self.view(|layout| layout.slice(axis, 0, need, 1))?
        } else {
            self.pad(axis, (0, need - have), Edge::Constant, Literal::zero(self.dtype()))?
        };
        let input = input.cast(transform.input_type(self.dtype()));
        let dtype = transform.output_type(self.dtype());
        match (len, transform) {
            (1, Transform::RealInverse) => Self::apply(Op::Re, [input]),
            (1, _) => Ok(input.cast(dtype)),
            _ => {
                let split = Split { len, ..Split::around(self.shape(), axis) };
                let mut shape = Shape::from_slice(self.shape());
                shape[axis] = transform.output_len(len);
                Self::primitive(
                    Fft { split, dtype: dtype.complex(), transform },
                    shape,
                    smallvec![input],
                )
            }
        }
    }
}

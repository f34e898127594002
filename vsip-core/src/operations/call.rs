//! Builds the nodes that a routine fills.

use super::placement::colocate;
use crate::graph::{Call, Kind, Node, Operands, Recipe};
use crate::layout::element_count;
use crate::primitive::Elements;
use crate::routine::Routine;
use crate::{DType, Literal, Result, Shape, run};

/// An input of a routine: a node, and the offset in it of the first element to read.
pub type RoutineInput = (Node, usize);

impl Node {
    /// This node's elements as a contiguous input. No copy is made if they are already contiguous
    /// in their base.
    pub fn dense_input(&self) -> RoutineInput {
        match self.as_view() {
            (base, layout)
                if layout.is_contiguous() && (!base.is_pending() || base.len() == self.len()) =>
            {
                (base, layout.offset as usize)
            }
            _ => (self.clone(), 0),
        }
    }

    /// The outputs of `routine`, which runs when the first of them is needed. There is at least one input, and one output.
    ///
    /// # Safety
    /// Given these arguments, the routine reads only the inputs and writes all of each output.
    pub unsafe fn call(
        routine: Routine,
        inputs: Vec<RoutineInput>,
        scalars: Vec<Literal>,
        outputs: Vec<(DType, Shape)>,
    ) -> Result<Vec<Self>> {
        let (mut operands, offsets): (Operands, Vec<usize>) = inputs.into_iter().unzip();
        operands.iter().try_for_each(|operand| operands[0].check_device(operand))?;
        let elements =
            |(dtype, shape): &(DType, Shape)| Ok(Elements::new(*dtype, element_count(shape)?));
        let mut further_outputs: Vec<Elements> =
            outputs.iter().map(elements).collect::<Result<_>>()?;
        let bytes = further_outputs.iter().map(|output| output.len * output.dtype.size());
        colocate(&mut operands, bytes.max().unwrap_or(0));
        further_outputs.remove(0);
        let kind = Kind::Call(Call { routine, further_outputs, offsets, scalars }.into());
        let (context, mut outputs) = (operands[0].context().clone(), outputs.into_iter());
        let (dtype, shape) = outputs.next().expect("a routine has an output");
        let first = Self::raw(context.clone(), kind, dtype, shape, Recipe::Compute(operands));
        let further = outputs.map(|(dtype, shape)| first.output(dtype, shape));
        let nodes: Vec<Self> = [first.clone()].into_iter().chain(further).collect();
        first.set_further_outputs(&nodes[1..]);
        nodes.iter().for_each(run::admit);
        let folded = |node: Self| match node.is_empty() {
            true => Self::constant(&context, Literal::zero(node.dtype()), node.shape()),
            false => Ok(node),
        };
        nodes.into_iter().map(folded).collect()
    }
}

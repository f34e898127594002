//! The adjoint of a recursive filter, which is the same filter run backwards in time.

use smallvec::smallvec;

use super::{Gradients, flip, sum};
use crate::graph::{Entry, Node};
use crate::op::Op;
use crate::operations::expressions::{add, conj, flatten, mul, slice, unary, zero_pad};
use crate::operations::signal::cascade as from_rows;
use crate::primitive::Iir;
use crate::{Literal, Result};

/// `last` is the gradient of the state that the block leaves.
pub(super) fn cascade(entry: &Entry, iir: Iir, g: &Node, last: Option<&Node>) -> Result<Gradients> {
    let g = g.reshape(&[iir.channels, iir.len])?;
    if entry.needs(1) || entry.needs(3) || last.is_some() {
        return by_sections(entry, iir, &g, last);
    }
    let at_rest = Iir { state: None, next_state: None, ..iir };
    let operands = smallvec![flip(&g, 1)?, entry.operands[1].clone(), entry.operands[2].clone()];
    Ok(vec![Some(flip(&Node::primitive(at_rest, g.shape().into(), operands)?, 1)?)])
}

/// The gradients of the coefficients and of the state need the signals between the sections.
///
/// For one section, let `d[n]` be the gradient of its first delay before sample `n`. That of its second is `d[n + 1]`.
/// So `d` is the output's gradient filtered backwards by the poles, and the last state's gradient is its last two elements.
fn by_sections(entry: &Entry, iir: Iir, g: &Node, last: Option<&Node>) -> Result<Gradients> {
    let Iir { channels, len, sections, .. } = iir;
    let (wide, states) = (Iir::state_type(iir.sample_type), [channels, sections, 2]);
    let of_section =
        |state: &Node, section: usize| slice(&state.reshape(&states)?, 1, section..section + 1);
    let ones = |shape: &[usize]| Node::constant(g.context(), Literal::new(1.0_f64), shape);
    let all = &entry.operands[1];
    let rows =
        Node::concatenate(1, &[slice(all, 1, 0..3)?, ones(&[sections, 1])?, slice(all, 1, 3..5)?])?;
    let mut signals = vec![entry.operands[0].cast(wide).reshape(&[channels, len])?];
    for section in (0..sections).filter(|_| entry.needs(1)) {
        let (mut filter, _) = from_rows(&slice(&rows, 0, section..section + 1)?)?;
        if let Some(state) = entry.operands.get(3) {
            filter.set_state(&of_section(state, section)?)?;
        }
        signals.push(filter.apply(&signals[section])?);
    }
    let (mut g, mut of_coefficients, mut of_state) = (g.cast(wide), Vec::new(), Vec::new());
    for section in (0..sections).rev() {
        let row = slice(&rows, 0, section..section + 1)?;
        let coefficient = |k: usize| slice(&row, 1, k..k + 1);
        let drive = match last {
            None => zero_pad(&g, 1, (0, 2))?,
            Some(last) => {
                let last = of_section(last, section)?.reshape(&[channels, 2])?;
                let (first, second) = (slice(&last, 1, 0..1)?, slice(&last, 1, 1..2)?);
                Node::concatenate(1, &[g, add(&first, &mul(&coefficient(4)?, &second)?)?, second])?
            }
        };
        let poles =
            Node::concatenate(1, &[zero_pad(&ones(&[1, 1])?, 1, (0, 2))?, slice(&row, 1, 3..6)?])?;
        let delays = flip(&from_rows(&poles)?.0.apply(&flip(&drive, 1)?)?, 1)?;
        let ahead = |k: usize| slice(&delays, 1, k..k + len);
        let term = |k: usize| mul(&coefficient(k)?, &ahead(k)?);
        g = add(&add(&term(0)?, &term(1)?)?, &term(2)?)?;
        of_state.insert(0, slice(&delays, 1, 0..2)?);
        if entry.needs(1) {
            let (x, y) = (conj(&signals[section])?, unary(Op::Neg, &conj(&signals[section + 1])?)?);
            let total = |(signal, k): (&Node, usize)| {
                sum(&flatten(&unary(Op::Re, &mul(signal, &ahead(k)?)?)?)?, 0)?.reshape(&[1])
            };
            let totals = [(&x, 0), (&x, 1), (&x, 2), (&y, 1), (&y, 2)].into_iter().map(total);
            of_coefficients.insert(0, Node::concatenate(0, &totals.collect::<Result<Vec<_>>>()?)?);
        }
    }
    let of_coefficients =
        entry.needs(1).then(|| Node::concatenate(0, &of_coefficients)).transpose()?;
    Ok(vec![Some(g), of_coefficients, None, Some(Node::concatenate(1, &of_state)?)])
}

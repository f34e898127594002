//! Makes values, combines them, and brings them to the host.

use std::ffi::{CStr, c_char, c_void};
use std::slice;

use vsip::{Vector, bridge};
use vsip_core::Literal;
use vsip_core::graph::Node;
use vsip_core::layout::Layout;
use vsip_core::op::Op;
use vsip_core::operations::transforms::Shift;
use vsip_core::operations::{Argument, Reduction};

use super::{AnyArray, Made, Region, Type, Value, exports, made, made_from, site, with_type};
use crate::functions::elementwise::extremes::{End, find};
use crate::memory::Site;

impl Value {
    fn argument(&self) -> Argument {
        match &self.0 {
            Argument::Node(node) => Argument::Node(node.clone()),
            Argument::Scalar(number) => Argument::Scalar(*number),
        }
    }
}

exports! {
    /// Whether a block of this size lives on the far device.
    fn is_far(bytes: usize) -> bool {
        Ok(Site::for_block(bytes)? == Site::Far)
    }

    fn free_value(value: Made) -> () {
        drop(value);
        Ok(())
    }

    fn number(of: Type, element: *const c_void) -> Made {
        // SAFETY: the templates pass an element of this type.
        let number = with_type!(native, of.get(), T => Literal::new(unsafe { element.cast::<T>().read() }));
        Ok(Some(Box::new(Value(Argument::Scalar(number)))))
    }

    /// An array of this shape that is full of `number`.
    fn fill(number: &Value, shape: &Region, is_far: bool) -> Made {
        let Argument::Scalar(number) = number.0 else { unreachable!("the templates pass a number") };
        made(Node::constant(bridge::context(&site(is_far).device()), number, shape.shape())?)
    }

    /// 0, 1, 2 and so on.
    fn count_up(len: usize, is_far: bool) -> Made {
        made_from(site(is_far).scope(|| Vector::try_ramp(0_u64, 1, len))?)
    }

    /// A copy of row-major elements.
    fn from_host(of: Type, elements: *const c_void, shape: &Region, is_far: bool) -> Made {
        let shape = shape.shape();
        with_type!(native, of.get(), T => {
            // SAFETY: the templates pass that many elements of this type.
            let elements = unsafe { slice::from_raw_parts(elements.cast::<T>(), shape.iter().product()) };
            made_from(site(is_far).scope(|| AnyArray::from_shape_slice(shape, elements))?)
        })
    }

    /// Computes it, and copies it out row by row.
    fn to_host(value: &Value, elements: *mut c_void) -> bool {
        let node = value.node();
        // SAFETY: the templates pass room for its elements, to which there is no other reference.
        with_type!(native, node.dtype(), T => node.copy_to(unsafe { slice::from_raw_parts_mut(elements.cast::<T>(), node.len()) }))?;
        Ok(true)
    }

    fn lies_far(value: &Value) -> bool {
        Ok(value.site() == Site::Far)
    }

    fn length(value: &Value, axis: usize) -> usize {
        Ok(value.node().shape()[axis])
    }

    /// The row of the table of operations that has this name. At least one of its operands is an array.
    fn apply(name: *const c_char, operands: *const &Value, count: usize) -> Made {
        // SAFETY: the templates pass a string, and that many values.
        let (name, operands) = unsafe { (CStr::from_ptr(name).to_bytes(), slice::from_raw_parts(operands, count)) };
        let op = *Op::ALL.iter().find(|op| op.row().name.as_bytes() == name).expect("the templates name rows");
        made(match operands {
            [Value(Argument::Node(base)), exponent] if op == Op::Pow => base.apply_with(op, [exponent.argument()])?,
            [left, right] => Node::binary(op, left.argument(), right.argument())?,
            _ => {
                let array = operands.iter().find(|own| matches!(own.0, Argument::Node(_))).expect("one is an array");
                Node::apply(op, operands.iter().map(|own| own.argument().into_node(array.node())))?
            }
        })
    }

    fn cast(value: &Value, to: Type) -> Made {
        made(value.node().try_cast(to.get())?)
    }

    /// Some of its elements, which count row by row.
    fn strided(value: &Value, region: &Region) -> Made {
        let (node, strides) = (value.node(), &region.strides[..region.rank]);
        made(node.region(Layout::within(node.len(), region.offset, region.shape(), strides)?)?)
    }

    /// The elements at these positions, which count row by row.
    fn gather(value: &Value, positions: &Value) -> Made {
        made(value.node().reshape(&[value.node().len()])?.gather(0, positions.node())?)
    }

    /// The positions of the true elements.
    fn positions(mask: &Value) -> Made {
        made(mask.node().reshape(&[mask.node().len()])?.true_indices()?)
    }

    fn swap_halves(value: &Value) -> Made {
        let mut axes = 0..value.node().shape().len();
        made(axes.try_fold(value.node().clone(), |node, axis| Shift::ToStart.apply(&node, axis))?)
    }

    fn sum(value: &Value) -> Made {
        made(value.node().reduce(Reduction::Sum, None)?)
    }

    fn running_sum(value: &Value, axis: usize) -> Made {
        made(value.node().cumulative_sum(axis)?)
    }

    /// The first greatest or least element of floats or of 64-bit integers, and its position.
    fn extreme(value: &Value, is_least: bool, element: *mut c_void, position: &mut usize) -> bool {
        let all = Value(Argument::Node(value.node().reshape(&[value.node().len()])?));
        let found = vsip_core::match_class!([F32: f32, F64: f64, I64: i64, U64: usize], all.node().dtype(), T => {
            let (best, place) = find(End::BOTH[usize::from(is_least)], &all.array::<T, vsip::Ix1>()?)?;
            // SAFETY: the templates pass room for an element of this type.
            unsafe { element.cast::<T>().write(best) };
            place
        });
        *position = found.ok_or_else(|| super::unsupported(all.node().dtype()))?;
        Ok(true)
    }
}

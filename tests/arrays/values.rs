//! Single values, on which small C calls are computed, have the bits of arrays on the CPU.

use vsip::prelude::*;
use vsip::{DType, Element, bridge};
use vsip_core::graph::Node;
use vsip_core::op::Op;
use vsip_core::{Literal, match_class, op_table, role_type};
use vsip_cpu::value::{Value, rows, short_sum};

use crate::{Outcome, random};

const NUMBERS: [f64; 14] = [
    0.0,
    -0.0,
    1.0,
    -0.7,
    3.0,
    -129.5,
    1e-42,
    1e-310,
    2e9,
    -3e38,
    1e308,
    0.3,
    f64::INFINITY,
    f64::NAN,
];

/// Some numbers of `dtype`. A complex one has every pair of the same as its parts.
fn samples(dtype: DType) -> Vec<Literal> {
    let pairs = NUMBERS.iter().flat_map(|&re| NUMBERS.map(|im| Complex::new(re, im)));
    match dtype {
        DType::C32 => pairs.map(|z| Literal::new(Complex::new(z.re as f32, z.im as f32))).collect(),
        DType::C64 => pairs.map(Literal::new).collect(),
        _ => NUMBERS.map(|number| Literal::from_f64(number, dtype)).into(),
    }
}

/// Holds `single` to what `whole` gives for arrays of these types.
fn compare(
    name: &str,
    types: &[DType],
    whole: &dyn Fn(Vec<Node>) -> Node,
    single: fn(&[Literal]) -> Literal,
) {
    let context = bridge::node(&Device::cpu().scope(|| Scalar::new(0))).context().clone();
    // The strides differ, so that most pairs come up.
    let column = |(&dtype, stride): (&DType, usize)| {
        let all = samples(dtype);
        (0..3000).map(|k| all[(k / stride + k * (stride / 2)) % all.len()]).collect::<Vec<_>>()
    };
    let columns: Vec<_> = types.iter().zip([1, 15, 197]).map(column).collect();
    let node = |column: &Vec<Literal>| {
        let stored = match_class!(any, column[0].dtype(), T => {
            Node::from_vec(&context, &[column.len()], column.iter().map(Literal::get::<T>).collect())
        });
        stored.unwrap().unwrap()
    };
    let result = whole(columns.iter().map(node).collect());
    // This text shows every bit but those of a NaN.
    let shown = |own: Literal| match_class!(any, own.dtype(), T => format!("{:?}", own.get::<T>()));
    let expected: Option<Vec<Literal>> = match_class!(any, result.dtype(), T => {
        result.to_vec::<T>().unwrap().into_iter().map(Literal::new).collect()
    });
    for (k, expected) in expected.unwrap().into_iter().enumerate() {
        let operands: Vec<Literal> = columns.iter().map(|column| column[k]).collect();
        let actual = single(&operands);
        assert!(
            actual.bytes() == expected.bytes() || shown(actual) == shown(expected),
            "{name} of {operands:?} is {actual:?}, and not {expected:?}"
        );
    }
}

macro_rules! compare_arm {
    ($op:ident, $class:ident, ($($name:ident: $role:ident),+)) => {
        for dtype in DType::ALL {
            match_class!($class, dtype, T => compare(
                stringify!($op),
                &[$(<role_type!(T, $role) as Element>::DTYPE),+],
                &|operands| Node::apply(Op::$op, operands).unwrap(),
                |operands| {
                    let &[$($name),+] = operands else { unreachable!() };
                    Literal::new(<T as rows::$op>::apply($(Value::new($name.get())),+).element)
                },
            ));
        }
    };
}

macro_rules! compare_rows {
    ($(
        #[doc = $doc:literal]
        $op:ident $name:ident $operands:tt -> $result:ident, cost $cost:literal, $api:tt, $derivative:tt {
            $($class:ident: $body:tt, $bound:ident $limit:tt, $reference:expr;)+
        }
    )+) => {
        $($(compare_arm!($op, $class, $operands);)+)+
    };
}

#[test]
fn every_row_of_the_table_agrees() {
    op_table!(compare_rows);
}

#[test]
fn every_cast_of_a_real_number_agrees() {
    for (from, to) in DType::ALL.into_iter().flat_map(|from| DType::ALL.map(|to| (from, to))) {
        match_class!(real, from, X => match_class!(native, to, Y => compare(
            &to.to_string(),
            &[from],
            &|operands| operands[0].cast(to),
            |operands| Literal::new(Value::new(operands[0].get::<X>()).cast::<Y>().element),
        )));
    }
}

#[test]
fn short_sums_are_in_the_order_of_a_kernel() -> Outcome {
    for len in (1..200).chain([383, 384, 1000, 4095, 4096]) {
        let terms: Vec<f64> = random(len, 1).into_iter().map(|x| 1.0 / f64::from(x)).collect();
        let whole = Device::cpu().scope(|| Vector::from(terms.clone())).sum().get()?;
        assert_eq!(short_sum(&terms, |&term| term, |x, y| x + y), whole, "{len}");
    }
    Ok(())
}

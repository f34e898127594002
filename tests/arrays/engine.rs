//! The untyped layer, as a front end in another language calls it.

use std::sync::Arc;

use vsip::{Complex, DType, ErrorKind};
use vsip_core::graph::Node;
use vsip_core::layout::{Edge, Layout};
use vsip_core::op::Op;
use vsip_core::operations::{Argument, Filter, Method, Reduction};
use vsip_core::primitive::Transform;
use vsip_core::run::explain;
use vsip_core::{Context, Literal};

use crate::Outcome;

fn cpu() -> Context {
    Context::new(Arc::new(vsip_cpu::Cpu::new()), true)
}

#[test]
fn every_operation_on_every_type_runs_or_is_an_error() -> Outcome {
    let (context, mut refused) = (cpu(), 0);
    for (&op, dtype) in Op::ALL.iter().flat_map(|op| DType::ALL.map(|dtype| (op, dtype))) {
        let one = Node::constant(&context, Literal::from_f64(1.0, dtype), &[3])?;
        let pair =
            Node::binary(op, Argument::Node(one.clone()), Argument::Scalar(Literal::zero(dtype)));
        for outcome in (0..4).map(|count| Node::apply(op, vec![one.clone(); count])).chain([pair]) {
            match outcome {
                Ok(node) => vsip_core::run::evaluate(&[&node])?,
                Err(error) => {
                    assert_eq!(error.kind(), ErrorKind::InvalidArgument);
                    assert!(error.to_string().contains(op.row().name), "{error}");
                    refused += 1;
                }
            }
        }
    }
    assert!(refused > 3 * Op::ALL.len() * DType::ALL.len());
    Ok(())
}

#[test]
fn a_wrong_type_is_an_error_that_names_it() -> Outcome {
    let context = cpu();
    let integers = Node::from_vec(&context, &[4], vec![1_i32; 4])?;
    let reals = Node::from_vec(&context, &[4], vec![1.0_f32; 4])?;
    let pairs = Node::from_vec(&context, &[4], vec![Complex::new(1.0_f32, 0.0); 4])?;
    assert_eq!(
        Node::apply(Op::Sin, [integers.clone()]).err().unwrap().to_string(),
        "`sin` does not take (i32)"
    );
    let outcomes = [
        ("i32", integers.transform(Transform::Forward, 0, 4)),
        ("c32", pairs.transform(Transform::RealForward, 0, 4)),
        ("i32", integers.reduce(Reduction::Mean, None)),
        ("c32", pairs.reduce(Reduction::Max, None)),
        ("c32", pairs.sorted(0)),
        ("c32", pairs.try_cast(DType::F32)),
        ("f32", reals.count_values(0, 4)),
        ("f32", reals.gather(0, &reals)),
        ("f32", reals.true_indices()),
        ("i32", reals.pad(0, (1, 1), Edge::Constant, Literal::new(0_i32))),
        ("i32", Node::concatenate(0, &[reals.clone(), integers.clone()])),
        ("i32", Filter::new(&reals, 1, Method::Direct)?.apply(&integers)),
        ("i32", reals.clone().write(Ok, integers.clone()).map(|()| reals.clone())),
    ];
    for (number, (dtype, outcome)) in outcomes.into_iter().enumerate() {
        let error = outcome.err().unwrap_or_else(|| panic!("case {number} was accepted"));
        assert!(
            error.kind() == ErrorKind::InvalidArgument && error.to_string().contains(dtype),
            "{error}"
        );
    }
    Ok(())
}

#[test]
fn a_chain_through_lazy_writes_is_one_kernel() -> Outcome {
    let context = cpu();
    let x = Node::from_vec(&context, &[4], vec![1_i32, 2, 3, 4])?;
    let mut workspace = Node::from_vec(&context, &[12], vec![9_i32; 12])?;
    let (first, second) =
        (Layout::within(12, 0, &[4], &[1])?, Layout::within(12, 11, &[4], &[-2])?);
    for _ in 0..10 {
        workspace.write_lazily(first.clone(), Node::apply(Op::Square, [x.clone()])?)?;
        let sum = Node::apply(Op::Add, [workspace.region(first.clone())?, x.clone()])?;
        workspace.write_lazily(second.clone(), sum)?;
    }
    let total = workspace.region(second)?.reduce(Reduction::Sum, None)?;
    assert_eq!((explain([&total]).kernel_count(), total.element::<i64>(&[])?), (1, 40));
    // The nine writes that were overwritten have gone.
    assert_eq!(explain([&workspace]).kernel_count(), 2);
    let straddling = workspace.region(Layout::within(12, 3, &[3], &[1])?)?;
    assert_eq!(straddling.to_vec::<i32>()?, [16, 9, 20]);
    assert_eq!(workspace.to_vec::<i32>()?, [1, 4, 9, 16, 9, 20, 9, 12, 9, 6, 9, 2]);
    Ok(())
}

#[test]
fn lazy_writes_and_reads_agree_with_a_plain_array() -> Outcome {
    const LEN: usize = 2048;
    let (context, choices) = (cpu(), crate::random(3000, 1));
    // Few enough regions that they often repeat, and often overlap.
    let region = |choice: f32| {
        let k = (choice * 12.0) as usize;
        let (start, step) = [(k * 100, 1), (k * 100 + 300, -2), (k * 100, 3)][k % 3];
        let indices: Vec<usize> = (0..64).map(|i| start.wrapping_add_signed(i * step)).collect();
        (Layout::within(LEN, start, &[64], &[step]).unwrap(), indices)
    };
    let mut plain: Vec<u32> = (0..LEN as u32).collect();
    let (mut node, mut kept) = (Node::from_slice(&context, &[LEN], &plain)?, Vec::new());
    for choice in choices.chunks(3) {
        let ((read, from), (written, to)) = (region(choice[0]), region(choice[1]));
        let one = Argument::Scalar(Literal::new(1_u32));
        let value = Node::binary(Op::Add, Argument::Node(node.region(read)?), one)?;
        let expected: Vec<u32> = from.iter().map(|&index| plain[index] + 1).collect();
        to.iter().zip(&expected).for_each(|(&index, &sum)| plain[index] = sum);
        match choice[2] {
            ..0.1 => kept.push((value.clone(), expected)),
            ..0.15 => assert_eq!(value.to_vec::<u32>()?, expected),
            _ => {}
        }
        node.write_lazily(written, value)?;
        if choice[2] > 0.97 {
            kept.push((node.clone(), plain.clone()));
        }
    }
    for (node, expected) in kept.into_iter().chain([(node, plain)]) {
        assert_eq!(node.to_vec::<u32>()?, expected);
    }
    Ok(())
}

#[test]
fn a_region_that_overlaps_itself_is_refused() -> Outcome {
    let context = cpu();
    let mut node = Node::from_vec(&context, &[4], vec![0_i32; 4])?;
    let value = Node::from_vec(&context, &[3, 2], vec![1_i32; 6])?;
    let frames = node.write(|layout| layout.frames(0, 2, 1), value.clone());
    let repeats = node.write(|layout| layout.slice(0, 0, 2, 1)?.broadcast(&[3, 2]), value);
    for outcome in [frames, repeats] {
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::InvalidArgument);
    }
    assert_eq!(node.to_vec::<i32>()?, [0; 4]);
    Ok(())
}

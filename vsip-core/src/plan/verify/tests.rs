//! Plans that are right pass, and each kind of mistake in one is found.

use smallvec::smallvec;

use super::verify;
use crate::backend::Properties;
use crate::graph::{Item, Kind, Structure};
use crate::kernel::{Phase, Source};
use crate::layout::{Edge, Split};
use crate::op::Op;
use crate::plan::{Action, ScalarSource, Step, plan};
use crate::primitive::{Primitive, Scan};
use crate::{DType, Literal};

/// Two kernels: the running sums of a padded input, stored rolled; and the running sums of their
/// squares.
fn graph(len: usize) -> Structure {
    let split = |len| Split { outer: 1, len, inner: 1 };
    let scan = || {
        Kind::Primitive(Primitive::from(Scan { split: split(len + 2), dtype: DType::F64 }).into())
    };
    let kinds = [
        Kind::Data,
        Kind::Pad { split: split(len), before: 1, edge: Edge::Nearest },
        scan(),
        Kind::Pad { split: split(len + 2), before: 3, edge: Edge::Wrap },
        Kind::Apply(Op::Square),
        scan(),
    ];
    let item = |(id, kind): (usize, Kind)| Item {
        kind,
        dtype: DType::F64,
        shape: smallvec![if id == 0 { len } else { len + 2 }],
        operands: id.checked_sub(1).into_iter().collect(),
        further_outputs: Vec::new(),
    };
    Structure {
        items: kinds.into_iter().enumerate().map(item).collect(),
        roots: vec![3, 5],
        write: None,
    }
}

fn fault(len: usize, spoil: impl FnOnce(&mut Vec<Step>)) -> String {
    let device = Properties {
        name: String::new(),
        description: String::new(),
        shares_host_memory: false,
        idle_capacity: 0,
        multiplies_f16: false,
        reduces_vector_products: false,
        busy_lanes: 1,
        max_scattered_stores: usize::MAX,
        filter_costs: Default::default(),
        fft_limits: None,
    };
    let graph = graph(len);
    let mut steps = plan(&graph, &device, &|_| true);
    assert_eq!((steps.len(), verify(&graph, &steps)), (2, Ok(())));
    spoil(&mut steps);
    verify(&graph, &steps).unwrap_err()
}

fn phase(step: &mut Step) -> &mut Phase {
    let Action::Kernel(kernel) = &mut step.action else { panic!("it is a kernel") };
    &mut kernel.phases[0]
}

#[track_caller]
fn assert_found(words: &str, spoil: impl Fn(&mut Vec<Step>)) {
    // One is run at every index, and the other at a sample.
    for fault in [100, 1 << 20].map(|len| fault(len, &spoil)) {
        assert!(fault.contains(words), "{fault}");
    }
}

#[test]
fn steps_out_of_order_are_found() {
    assert_found("read before it is stored", |steps| steps.reverse());
    assert_found("a root is never stored", |steps| steps.truncate(1));
    assert_found("has been released", |steps| steps[0].releases.push(3));
}

#[test]
fn wrong_types_are_found() {
    assert_found("mistyped", |steps| {
        let instructions = &mut phase(&mut steps[1]).steps[0].prologue.program.instructions;
        instructions
            .iter_mut()
            .find(|each| matches!(each.source, Source::Apply { .. }))
            .unwrap()
            .dtype = DType::F32;
    });
    assert_found("gets", |steps| phase(&mut steps[1]).steps[0].prologue.shape[0] -= 1);
}

#[test]
fn accesses_out_of_bounds_are_found() {
    assert_found("out of bounds", |steps| {
        phase(&mut steps[1]).steps[0].prologue.accesses[0].offset += 1
    });
    assert_found("out of bounds", |steps| phase(&mut steps[1]).epilogue.accesses[0].offset -= 1);
    assert_found(" reads ", |steps| {
        // The pad's clamp, one too wide.
        let last = phase(&mut steps[0]).steps[0].prologue.element_count() as i32 - 3;
        let bound = steps[0]
            .scalars
            .iter_mut()
            .find(|scalar| **scalar == ScalarSource::Fixed(Literal::new(last)));
        *bound.unwrap() = ScalarSource::Fixed(Literal::new(last + 1));
    });
}

#[test]
fn stores_that_overlap_or_leave_gaps_are_found() {
    assert_found("each element once", |steps| {
        phase(&mut steps[1]).epilogue.accesses[0].strides[0] = 0
    });
    assert_found("written twice", |steps| {
        let stores = &mut phase(&mut steps[0]).epilogue.program.stores;
        stores.push(stores[0]);
    });
    let gaps = fault(100, |steps| _ = phase(&mut steps[0]).epilogue.program.stores.pop());
    assert!(gaps.contains("gaps"), "{gaps}");
}

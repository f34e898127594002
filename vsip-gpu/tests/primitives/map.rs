use std::sync::atomic::Ordering::Relaxed;

use vsip_core::DType::{self, Bool, F16, F32, F64, I32, I64, U8};
use vsip_core::kernel::Source;
use vsip_core::op::{Body, Bound, Op};
use vsip_core::{Literal, match_class};

use crate::rig::{Builder, Rig, floats, small_numbers};

crate::cases! {
    vsma_at_any_offset_and_length => 1,
    bytes_at_any_offset => 1,
    views_of_any_layout => 8,
    gathers_by_a_computed_displacement => 1,
    parameters_too_large_for_a_launch => 1,
    every_native_row_and_cast => 14,
    casts_saturate => 2,
    a_known_operand_changes_no_result => 4,
    on_a_small_stack => 1,
    a_buffer_past_32_bits => 2,
    with_64_bit_indices => 8,
}

fn vsma(rig: &Rig, len: usize, offset: usize) {
    let (b, c) = (floats(len + offset, 1), floats(len, 2));
    let mut stage = Builder::over(&[len]);
    let factors = [stage.load(0, F32, offset, &[1]), stage.emit(F32, Source::Scalar(0))];
    let terms = [stage.apply(Op::Mul, &factors), stage.load(1, F32, 0, &[1])];
    let sum = stage.apply(Op::Add, &terms);
    stage.store(2, offset / 2, &[1], sum);

    let a = rig.zeros::<f32>(offset / 2 + len + 8);
    rig.map(stage.0, &[&rig.upload(&b), &rig.upload(&c), &a], &[Literal::new(3.4_f32)]);
    let sums = b[offset..].iter().zip(c).map(|(b, c)| b * 3.4 + c).collect();
    rig.expect(&a, &[vec![0.0; offset / 2], sums, vec![0.0; 8]].concat(), (len, offset));
}

fn vsma_at_any_offset_and_length(rig: &Rig) {
    for len in [1, 3, 4, 5, 16, 1023, 1024, 1025, 10_001] {
        (0..8).for_each(|offset| vsma(rig, len, offset));
    }
}

fn bytes_at_any_offset(rig: &Rig) {
    for (len, offset) in
        [1, 15, 16, 17, 9001].into_iter().flat_map(|n| (0..17).map(move |o| (n, o)))
    {
        let x: Vec<u8> = small_numbers(len + offset, 3).map(i8::cast_unsigned).collect();
        let mut stage = Builder::over(&[len]);
        let value = stage.load(0, U8, offset, &[1]);
        let flipped = stage.apply(Op::Not, &[value]);
        stage.store(1, 0, &[1], flipped);
        let y = rig.zeros::<u8>(len);
        rig.map(stage.0, &[&rig.upload(&x), &y], &[]);
        rig.expect(&y, &x[offset..].iter().map(|x| !x).collect::<Vec<_>>(), (len, offset));
    }
}

fn views_of_any_layout(rig: &Rig) {
    let views: &[(&[usize], usize, &[isize])] = &[
        (&[1001], 1000, &[-1]),
        (&[37, 101], 3, &[103, 1]),
        (&[37, 101], 0, &[0, 1]),
        (&[500, 3], 0, &[1, 1]),
        (&[37, 101], 0, &[1, 0]),
        (&[2, 999], 0, &[1, 2]),
        (&[64, 128], 0, &[1, 64]),
        (&[131, 67], 130, &[-1, 131]),
        (&[3, 70, 5, 33], 1, &[11_550, 1, 70, 350]),
    ];
    for &(shape, offset, strides) in views {
        let len = shape.iter().product();
        let mut dense = vec![1; shape.len()];
        (1..shape.len())
            .rev()
            .for_each(|axis| dense[axis - 1] = dense[axis] * shape[axis] as isize);
        let position = |flat: usize| {
            let steps = (0..shape.len())
                .map(|axis| flat as isize / dense[axis] % shape[axis] as isize * strides[axis]);
            offset.wrapping_add_signed(steps.sum())
        };
        let (a, b) = (floats(len, 4), floats((0..len).map(position).max().unwrap() + 1, 5));
        let mut stage = Builder::over(shape);
        let terms = [stage.load(0, F32, 0, &dense), stage.load(1, F32, offset, strides)];
        let sum = stage.apply(Op::Add, &terms);
        stage.store(2, 0, &dense, sum);
        let y = rig.zeros::<f32>(len);
        rig.map(stage.0, &[&rig.upload(&a), &rig.upload(&b), &y], &[]);
        let expected: Vec<f32> = (0..len).map(|flat| a[flat] + b[position(flat)]).collect();
        rig.expect(&y, &expected, (shape, strides));
    }
}

fn gathers_by_a_computed_displacement(rig: &Rig) {
    let (len, table) = (5003, floats(16, 6));
    let positions: Vec<i32> = small_numbers(len, 7).map(i32::from).collect();
    let mut stage = Builder::over(&[len]);
    let (displacement, access) = (Some(stage.load(0, I32, 0, &[1])), stage.access(8, &[0]));
    let value = stage.emit(F32, Source::Load { buffer: 1, access, displacement });
    stage.store(2, 0, &[1], value);
    let y = rig.zeros::<f32>(len);
    rig.map(stage.0, &[&rig.upload(&positions), &rig.upload(&table), &y], &[]);
    rig.expect(&y, &positions.iter().map(|&i| table[(8 + i) as usize]).collect::<Vec<_>>(), ());
}

fn parameters_too_large_for_a_launch(rig: &Rig) {
    let (terms, x) = (250, floats(4000, 8));
    let mut stage = Builder::over(&[2; 4]);
    let mut sum = stage.load(0, F32, 0, &[0; 4]);
    for k in 1..terms {
        let term = stage.load(0, F32, k, &[k as isize, 0, 0, 2]);
        sum = stage.apply(Op::Add, &[sum, term]);
    }
    stage.store(1, 0, &[8, 4, 2, 1], sum);
    let y = rig.zeros::<f32>(16);
    rig.map(stage.0, &[&rig.upload(&x), &y], &[]);
    let total = |i: usize| x[0] + (1..terms).map(|k| x[k + i / 8 * k + i % 2 * 2]).sum::<f32>();
    rig.expect(&y, &(0..16).map(total).collect::<Vec<_>>(), ());
}

/// The values are for the conformance suite to check. This makes sure that no text is left untried.
fn every_native_row_and_cast(rig: &Rig) {
    let castable = |dtype: DType| !dtype.is_complex() && dtype != F16;
    let zeros = |dtype| match_class!(any, dtype, T => rig.zeros::<T>(200)).unwrap();
    let (sources, targets) = (DType::ALL.map(zeros), DType::ALL.map(zeros));
    let buffers: Vec<_> = sources.iter().chain(&targets).collect();
    for on in DType::ALL {
        let mut stage = Builder::over(&[1]);
        let mut values = Vec::new();
        let load = |stage: &mut Builder, dtype, k| stage.load(dtype as usize, dtype, k, &[1]);
        for &op in Op::ALL {
            if on != F16 && op.arm(on).is_some_and(|arm| matches!(arm.body, Body::Native { .. })) {
                let roles = op.row().operands.iter().enumerate();
                let operands: Vec<_> =
                    roles.map(|(k, (_, r))| load(&mut stage, r.of(on), k)).collect();
                values.push(stage.apply(op, &operands));
            }
        }
        for to in DType::ALL {
            let halves = matches!((on, to), (F16, F32) | (F32, F16));
            if halves || (to != on && castable(on) && castable(to)) {
                let operand = load(&mut stage, on, 0);
                values.push(stage.emit(to, Source::Cast(operand)));
            }
        }
        for (k, value) in values.into_iter().enumerate() {
            let dtype = stage.0.program.instructions[value].dtype;
            stage.store(DType::ALL.len() + dtype as usize, k, &[1], value);
        }
        rig.map(stage.0, &buffers, &[]);
    }
}

fn casts_saturate(rig: &Rig) {
    macro_rules! check {
        ($from:ty => $($to:ty),+) => {{
            let powers = [7, 8, 15, 16, 31, 32, 63, 64].map(|power| <$from>::powi(2.0, power));
            let edges = powers.into_iter().flat_map(|x| [x.next_down(), x, x.next_up()]);
            let x: Vec<$from> =
                edges.chain([0.0, 0.9, <$from>::NAN, <$from>::INFINITY]).flat_map(|x| [x, -x]).collect();
            let (source, targets) = (rig.upload(&x), [$(rig.zeros::<$to>(x.len())),+]);
            let truths = rig.zeros::<bool>(x.len());
            let mut stage = Builder::over(&[x.len()]);
            let value = stage.load(0, <$from as vsip_core::Element>::DTYPE, 0, &[1]);
            for (k, to) in [Bool, $(<$to as vsip_core::Element>::DTYPE),+].into_iter().enumerate() {
                let cast = stage.emit(to, Source::Cast(value));
                stage.store(1 + k, 0, &[1], cast);
            }
            rig.map(stage.0, &[&source, &truths].into_iter().chain(&targets).collect::<Vec<_>>(), &[]);
            rig.expect(&truths, &x.iter().map(|&x| x != 0.0).collect::<Vec<_>>(), "bool");
            let mut targets = targets.iter();
            $(
                let expected: Vec<$to> = x.iter().map(|&x| x as $to).collect();
                rig.expect(targets.next().unwrap(), &expected, stringify!($from as $to));
            )+
        }};
    }
    check!(f32 => i8, i16, i32, i64, u8, u16, u32, u64);
    check!(f64 => i8, i16, i32, i64, u8, u16, u32, u64);
}

fn a_known_operand_changes_no_result(rig: &Rig) {
    let is_approximate = |op: &&Op| {
        let arm = op.arm(F32);
        arm.is_some_and(|arm| matches!(arm.body, Body::Native { .. }) && arm.bound != Bound::Exact)
    };
    let ops: Vec<Op> = Op::ALL.iter().filter(is_approximate).copied().collect();
    for dtype in [F32, F64] {
        // The operand is 1 either way, but the compiler can tell only if it is `x == x`.
        let results = |other: usize| {
            let mut stage = Builder::over(&[1]);
            let operands = [0, 1].map(|offset| stage.load(0, I32, offset, &[1]));
            let truth = stage.apply(Op::Eq, &[operands[0], operands[other]]);
            let one = stage.emit(dtype, Source::Cast(truth));
            for (k, &op) in ops.iter().enumerate() {
                let mut value = stage.apply(op, &vec![one; op.row().operands.len()]);
                if op.row().result.of(dtype).is_complex() {
                    value = stage.apply(Op::NormSqr, &[value]);
                }
                if dtype == F32 {
                    value = stage.emit(F64, Source::Cast(value));
                }
                stage.store(1, k, &[1], value);
            }
            let results = rig.zeros::<f64>(ops.len());
            rig.map(stage.0, &[&rig.upload(&[7, 7]), &results], &[]);
            results
        };
        rig.expect(&results(0), &rig.download::<f64>(&results(1)), dtype);
    }
}

fn on_a_small_stack(rig: &Rig) {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(128 << 10);
        thread.spawn_scoped(scope, || vsma(rig, 100, 0)).unwrap();
    });
}

fn a_buffer_past_32_bits(rig: &Rig) {
    let (len, step) = ((1 << 32) + 1000, 1_000_003);
    let mut fill = Builder::over(&[len]);
    let access = fill.access(0, &[1]);
    let operands = [fill.emit(I64, Source::Index(access)), fill.emit(I64, Source::Scalar(0))];
    let remainder = fill.apply(Op::Rem, &operands);
    let byte = fill.emit(U8, Source::Cast(remainder));
    fill.store(0, 0, &[1], byte);
    let bytes = rig.allocate(U8, len);
    rig.map(fill.0, &[&bytes], &[Literal::new(251_i64)]);

    let expected: Vec<u8> = (0..len).rev().step_by(step).map(|i| (i % 251) as u8).collect();
    let mut sample = Builder::over(&[expected.len()]);
    let byte = sample.load(0, U8, len - 1, &[-(step as isize)]);
    sample.store(1, 0, &[1], byte);
    let samples = rig.zeros::<u8>(expected.len());
    rig.widened().map(sample.0, &[&bytes, &samples], &[]);
    rig.expect(&samples, &expected, ());
}

#[test]
#[ignore = "needs a GPU"]
fn on_a_gpu_results_survive_whatever_happens_to_the_disk_cache() {
    let folder = tempfile::tempdir().unwrap();
    let compiles_and_hits = |cache_dir: &std::path::Path| {
        let rig = Rig::gpu(Some(cache_dir.into()));
        std::thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(|| vsma(&rig, 100, 0)))));
        (rig.counters.compiles.load(Relaxed), rig.counters.disk_hits.load(Relaxed))
    };
    assert_eq!(compiles_and_hits(folder.path()), (1, 0));
    assert_eq!(compiles_and_hits(folder.path()), (0, 1));

    let entry = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
    std::fs::write(&entry, &std::fs::read(&entry).unwrap()[..1000]).unwrap();
    assert_eq!(compiles_and_hits(folder.path()), (1, 0));
    assert_eq!(compiles_and_hits(folder.path()), (0, 1));
    assert_eq!(compiles_and_hits(&entry.join("under-a-file")), (1, 0));
}

fn with_64_bit_indices(rig: &Rig) {
    views_of_any_layout(&rig.widened());
}

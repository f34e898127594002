use vsip_core::layout::Split;
use vsip_core::primitive::{Primitive, Scatter};
use vsip_core::{Element, match_class};

use super::*;

fn map(stage: Builder, buffers: &[DType], scalars: &[DType]) -> Kernel {
    let (buffers, scalars) = (buffers.to_vec(), scalars.to_vec());
    Kernel::new(Vec::new(), stage.0, buffers, scalars)
}

/// Layouts in which no two elements share an offset: permuted, stepped and reversed.
pub fn layouts(shape: &[usize]) -> Vec<Access> {
    let mut layouts = Vec::new();
    for turn in 0..shape.len() {
        for step in [1_isize, -1, 2, 3, 4, -5] {
            let (mut access, mut stride) = (dense(shape), step);
            for axis in (0..shape.len()).rev().map(|axis| (axis + turn) % shape.len()) {
                access.strides[axis] = stride;
                access.offset += (-stride).max(0) * (shape[axis] as isize - 1);
                stride = stride.abs() * shape[axis] as isize + (step - 1).abs();
            }
            layouts.push(access);
        }
    }
    layouts
}

pub const SHAPES: [&[usize]; 9] = [
    &[1],
    &[5003],
    &[700, 2],
    &[3, 900],
    &[37, 50],
    &[19, 300],
    &[150, 3, 5],
    &[18, 3, 70],
    &[5, 4, 3, 2, 7],
];

#[test]
fn every_layout_is_read_indexed_and_written() {
    for shape in SHAPES {
        let broadcast = |axis| {
            let mut access = dense(shape);
            access.strides[axis] = 0;
            access
        };
        let sources = layouts(shape).into_iter().chain((0..shape.len()).map(broadcast));
        let targets = layouts(shape).into_iter().flat_map(|layout| [dense(shape), layout]).cycle();
        for (source, target) in sources.flat_map(|source| [source.clone(), source]).zip(targets) {
            let mut stage = Builder::new(shape);
            let loaded = stage.load(DType::I32, 0, &source);
            let access = stage.access(&source);
            let index = stage.push(DType::I32, Source::Index(access));
            let sum = stage.apply(Op::Add, &[loaded, index]);
            stage.store(sum, 1, &target);
            stage.store(loaded, 2, &target);
            let kernel = map(stage, &[DType::I32; 3], &[]);

            let (from, to) = (offsets(&source, shape), offsets(&target, shape));
            let x: Vec<i32> = (0..=*from.iter().max().unwrap() as i32).map(|k| 7 * k).collect();
            let mut expected = [(); 2].map(|()| vec![-1; to.iter().max().unwrap() + 1]);
            let blank = expected.clone();
            for (&from, &to) in from.iter().zip(&to) {
                (expected[0][to], expected[1][to]) = (8 * from as i32, x[from]);
            }
            for machine in machines() {
                let [mut sums, mut copies] = blank.clone();
                let buffers = [read(&x), written(&mut sums), written(&mut copies)];
                // SAFETY: each buffer reaches the greatest offset of its access.
                unsafe { machine.launch(&kernel, &buffers, &[]) };
                assert!([sums, copies] == expected, "{shape:?} {source:?} {target:?} {machine:?}");
            }
        }
    }
}

#[test]
fn ramps_wrap_and_leave_their_parts_to_other_readers() {
    let (start, step) = (i64::MAX - 5, 0x1234_5678_9ABC_DEF1_i64);
    for (shape, shared) in SHAPES.into_iter().zip((0..3).cycle()) {
        for source in layouts(shape) {
            let mut stage = Builder::new(shape);
            let scalars = [0, 1].map(|number| stage.push(DType::I64, Source::Scalar(number)));
            let access = stage.access(&source);
            let index = stage.push(DType::I32, Source::Index(access));
            let count = stage.push(DType::I64, Source::Cast(index));
            let product = stage.apply(Op::Mul, &[count, scalars[1]]);
            let ramp = stage.apply(Op::Add, &[scalars[0], product]);
            let result = stage.apply(Op::Sub, &[ramp, [scalars[0], count, product][shared]]);
            stage.store(result, 0, &dense(shape));
            let kernel = map(stage, &[DType::I64], &[DType::I64; 2]);

            let value = |count: i64| {
                let product = count.wrapping_mul(step);
                start.wrapping_add(product).wrapping_sub([start, count, product][shared])
            };
            let expected: Vec<i64> =
                offsets(&source, shape).iter().map(|&k| value(k as i64)).collect();
            for machine in machines() {
                let mut actual = vec![0; expected.len()];
                // SAFETY: the buffer has an element for each flat index.
                unsafe {
                    machine.launch(
                        &kernel,
                        &[written(&mut actual)],
                        &[start, step].map(Literal::new),
                    )
                };
                assert!(actual == expected, "{shape:?} {source:?} {machine:?}");
            }
        }
    }
}

#[test]
fn displaced_loads_follow_even_and_uneven_displacements() {
    let patterns: [fn(i32) -> i32; 5] = [
        |_| 3,
        |k| (k - 70).clamp(0, 1500),
        |k| (k - 333).abs(),
        |k| k * k % 1009,
        |k| k + i32::from(k % 500 == 250),
    ];
    for (shape, pattern) in SHAPES.into_iter().flat_map(|shape| patterns.map(|each| (shape, each)))
    {
        let still = Access { offset: 2, strides: shape.iter().map(|_| 0).collect() };
        for source in [still, dense(shape), layouts(shape).pop().unwrap()] {
            let mut stage = Builder::new(shape);
            let displacement = Some(stage.load(DType::I32, 1, &dense(shape)));
            let access = stage.access(&source);
            let value = stage.push(DType::U64, Source::Load { buffer: 0, access, displacement });
            stage.store(value, 2, &dense(shape));
            let kernel = map(stage, &[DType::U64, DType::I32, DType::U64], &[]);

            let from = offsets(&source, shape);
            let by: Vec<i32> = (0..from.len() as i32).map(pattern).collect();
            let expected: Vec<_> = from.iter().zip(&by).map(|(at, &by)| at + by as usize).collect();
            let x: Vec<usize> = (0..=*expected.iter().max().unwrap()).collect();
            for machine in machines() {
                let mut y = vec![0_usize; by.len()];
                // SAFETY: `x` reaches the greatest displaced offset, and the others are dense.
                unsafe { machine.launch(&kernel, &[read(&x), read(&by), written(&mut y)], &[]) };
                assert!(y == expected, "{shape:?} {source:?} {machine:?}");
            }
        }
    }
}

#[test]
fn steered_stores_write_only_where_their_condition_holds() {
    let conditions: [fn(usize) -> bool; 5] =
        [|_| true, |_| false, |k| k % 700 > 90, |k| k % 3 == 0, |k| k * k % 1009 > 30];
    // Each moves an element to the same position in some copy of the layout, so no two collide.
    type Choice = fn(usize) -> usize;
    let copies: [Option<Choice>; 4] =
        [None, Some(|_| 1), Some(|k| k / 333 % 3), Some(|k| k * k % 7 % 3)];
    let patterns = || conditions.into_iter().flat_map(|holds| copies.map(|copy| (holds, copy)));
    for (shape, (holds, copy)) in SHAPES.into_iter().flat_map(|s| patterns().map(move |p| (s, p))) {
        for target in layouts(shape).into_iter().step_by(7) {
            let to = offsets(&target, shape);
            let (len, span) = (to.len(), to.iter().max().unwrap() + 1);
            let mut stage = Builder::new(shape);
            let value = stage.load(DType::U64, 0, &dense(shape));
            stage.store(value, 3, &target);
            let displacement = copy.map(|_| stage.load(DType::I32, 1, &dense(shape)));
            let condition =
                (!(0..len).all(holds)).then(|| stage.load(DType::Bool, 2, &dense(shape)));
            let store = &mut stage.0.program.stores[0];
            (store.displacement, store.condition) = (displacement, condition);
            let kernel = map(stage, &[DType::U64, DType::I32, DType::Bool, DType::U64], &[]);

            let (x, mask): (Vec<usize>, Vec<bool>) = (0..len).map(|k| (k + 1, holds(k))).unzip();
            let (mut by, mut expected) = (vec![-1 << 29; len], vec![0; 3 * span]);
            for k in (0..len).filter(|&k| holds(k)) {
                by[k] = copy.map_or(0, |copy| copy(k) * span) as i32;
                expected[to[k] + by[k] as usize] = x[k];
            }
            for machine in machines() {
                let mut y = vec![0_usize; 3 * span];
                let buffers = [read(&x), read(&by), read(&mask), written(&mut y)];
                // SAFETY: `y` has room for three copies of the layout, and the others are dense.
                unsafe { machine.launch(&kernel, &buffers, &[]) };
                assert!(y == expected, "{shape:?} {target:?} {machine:?}");
            }
        }
    }
}

/// A random tree of sums and products of three strips and a scalar, some of whose nodes are read
/// twice, and the values that it should have.
fn random_arithmetic(stage: &mut Builder, strips: &[Vec<f64>; 3], seed: u64) -> (Value, Vec<f64>) {
    let len = strips[0].len();
    let load =
        |buffer: usize| (stage.load(DType::F64, buffer, &dense(&[len])), strips[buffer].clone());
    let mut leaves = Vec::from([0, 1, 2].map(load));
    leaves.push((stage.push(DType::F64, Source::Scalar(0)), vec![0.7; len]));
    let mut draws = noise(400, seed).into_iter();
    let mut below = |limit: usize| (draws.next().unwrap().abs() * limit as f64) as usize;
    let mut stack: Vec<_> = (0..2 + below(40)).map(|_| leaves[below(4)].clone()).collect();
    while stack.len() > 1 {
        let position = if seed.is_multiple_of(2) {
            below(stack.len() - 1)
        } else {
            below(stack.len().min(3) - 1)
        };
        let mut pair = [stack.remove(position), stack[position].clone()];
        match below(8) {
            0 => pair[0] = pair[1].clone(),
            1..4 => pair.reverse(),
            _ => {}
        }
        let ([(left, x), (right, y)], choice) = (pair, below(3));
        let values = x.iter().zip(y).map(|(x, y)| [x + y, x - y, x * y][choice]).collect();
        stack[position] =
            (stage.apply([Op::Add, Op::Sub, Op::Mul][choice], &[left, right]), values);
    }
    stack.remove(0)
}

#[test]
fn chains_round_at_every_operation() {
    let mut listings = String::new();
    for seed in 0..300 {
        let len = [1, 7, 9, 70, 301, 2500][seed as usize / 2 % 6];
        let (mut stage, strips) = (Builder::new(&[len]), [1, 2, 3].map(|seed| noise(len, seed)));
        let (value, expected) = random_arithmetic(&mut stage, &strips, seed);
        stage.store(value, 3, &dense(&[len]));
        let kernel = map(stage, &[DType::F64; 4], &[DType::F64]);
        listings += &Cpu::new().source(&kernel);
        for machine in machines() {
            let (mut results, [x, y, z]) = (vec![0.0_f64; len], &strips);
            let buffers = [read(x), read(y), read(z), written(&mut results)];
            // SAFETY: all buffers are dense and have `len` elements.
            unsafe { machine.launch(&kernel, &buffers, &[Literal::new(0.7_f64)]) };
            let same = |(x, y): (&f64, &f64)| x.to_bits() == y.to_bits();
            assert!(results.iter().zip(&expected).all(same), "{seed} {machine:?}");
        }
    }
    for link in [
        "SubFrom ",
        "SubFromScalar",
        "Square",
        "SubProduct",
        "SubScaled",
        "MulFirst",
        "Horner",
        "Affine",
        "mul_then_sub(",
    ] {
        assert!(listings.contains(link), "no tree had {link}");
    }
}

#[test]
fn a_thousand_live_values_keep_their_registers() {
    let (len, terms) = (40_000, 1000);
    let mut stage = Builder::new(&[len]);
    let mut values = vec![stage.load(DType::U32, 0, &dense(&[len]))];
    let one = stage.push(DType::U32, Source::Scalar(0));
    for term in 1..terms {
        values.push(stage.apply(Op::Add, &[values[term - 1], one]));
    }
    let total = values.into_iter().rev().reduce(|sum, value| stage.apply(Op::Add, &[sum, value]));
    stage.store(total.unwrap(), 1, &dense(&[len]));
    let kernel = map(stage, &[DType::U32; 2], &[DType::U32]);
    let x: Vec<u32> = (0..len as u32).collect();
    for machine in machines() {
        let mut y = vec![0_u32; len];
        // SAFETY: both buffers are dense and have `len` elements.
        unsafe { machine.launch(&kernel, &[read(&x), written(&mut y)], &[Literal::new(1_u32)]) };
        assert!(y.into_iter().eq(x.iter().map(|x| 1000 * x + 499_500)), "{machine:?}");
    }
}

#[test]
fn floats_become_integers_as_with_as() {
    let powers = (0..66).map(|power| 2_f64.powi(power));
    let edges = powers.flat_map(|x| [x, x - 0.5, x - 1.0, x * (1.0 - 6e-8), x.next_down()]);
    let values: Vec<f64> = edges.chain([f64::NAN, f64::INFINITY]).flat_map(|x| [x, -x]).collect();
    for (from, to) in DType::ALL.into_iter().flat_map(|from| DType::ALL.map(|to| (from, to))) {
        match_class!(float, from, X => match_class!(int, to, Y => {
            let x: Vec<X> = values.iter().map(|&x| x as X).collect();
            let mut stage = Builder::new(&[x.len()]);
            let loaded = stage.load(X::DTYPE, 0, &dense(&[x.len()]));
            let cast = stage.push(Y::DTYPE, Source::Cast(loaded));
            stage.store(cast, 1, &dense(&[x.len()]));
            let kernel = map(stage, &[from, to], &[]);
            for machine in machines() {
                let mut y = vec![Y::default(); x.len()];
                // SAFETY: both buffers are dense and of the stage's length.
                unsafe { machine.launch(&kernel, &[read(&x), written(&mut y)], &[]) };
                assert!(y.into_iter().eq(x.iter().map(|&x| x as Y)), "{from} {to} {machine:?}");
            }
        }));
    }
}

#[test]
fn scatter_drops_far_indices_and_keeps_the_last_of_equal_ones() {
    for (outer, count, inner) in [(1, 9000, 1), (5000, 30, 1), (3, 50, 7), (2, 9, 3000)] {
        let split = Split { outer, len: 20, inner };
        let positions: Vec<usize> = (0..count).map(|k| k * k % 23).collect();
        let values: Vec<u32> = (1..=(outer * count * inner) as u32).collect();
        let kernel = Kernel::new(
            vec![Step::new(
                Builder::reading(DType::U64, 0, count, 1),
                Primitive::Scatter(Scatter { target: 2, split, count }),
            )],
            Builder::reading(DType::U32, 1, values.len(), 1),
            vec![DType::U64, DType::U32, DType::U32],
            Vec::new(),
        );
        let mut expected = vec![0; outer * split.len * inner];
        for (row, values) in values.chunks(inner).enumerate() {
            if let position @ ..20 = positions[row % count] {
                expected[(row / count * split.len + position) * inner..][..inner]
                    .copy_from_slice(values);
            }
        }
        for machine in machines() {
            let mut target = vec![0_u32; expected.len()];
            let buffers = [read(&positions), read(&values), written(&mut target)];
            // SAFETY: the buffers have the lengths that the primitive describes.
            unsafe { machine.launch(&kernel, &buffers, &[]) };
            assert!(target == expected, "{split:?} {machine:?}");
        }
    }
}

#[test]
fn gathers_of_nearby_elements_match_a_plain_loop() {
    let patterns: [fn(i32) -> i32; 5] = [
        |k| k / 37,
        |k| 9000 - k * 7 / 5,
        // Steps that grow past what two vectors hold.
        |k| k * k / 1200,
        |k| k + k * k % 5,
        |k| if k % 211 == 100 { 0 } else { k / 2 + 50 },
    ];
    for (dtype, pattern) in
        [DType::U32, DType::U64].into_iter().flat_map(|t| patterns.map(|p| (t, p)))
    {
        let by: Vec<i32> = (0..2003).map(pattern).collect();
        let mut stage = Builder::new(&[by.len()]);
        let displacement = Some(stage.load(DType::I32, 1, &dense(&[by.len()])));
        let access = stage.access(&Access { offset: 0, strides: [0][..].into() });
        let value = stage.push(dtype, Source::Load { buffer: 0, access, displacement });
        stage.store(value, 2, &dense(&[by.len()]));
        let kernel = map(stage, &[dtype, DType::I32, dtype], &[]);
        match_class!([U32: u32, U64: u64], dtype, T => {
            let x: Vec<T> = (0..=*by.iter().max().unwrap()).map(|k| !(k as T) / 3 - k as T).collect();
            for machine in machines() {
                let mut y: Vec<T> = vec![0; by.len()];
                // SAFETY: `x` reaches the greatest displacement, and the others are dense.
                unsafe { machine.launch(&kernel, &[read(&x), read(&by), written(&mut y)], &[]) };
                assert!(y.into_iter().eq(by.iter().map(|&by| x[by as usize])), "{dtype} {machine:?}");
            }
        });
    }
}

//! The library's tests hold the best level to plain loops. These hold the others to the best.

use vsip_core::Element;
use vsip_core::primitive::{Bicubic, Primitive, Search, SearchAxis};

use super::*;

/// `fused` are the primitive's first two operands, of which it may ignore the second.
fn assert_machines_agree<X: Element, Y: Element, Z: Element>(
    primitive: Primitive,
    fused: (&[X], &[Y]),
    image: (Address, DType),
    len: usize,
) {
    let (mut prologue, access) = (Builder::new(&[fused.0.len()]), dense(&[fused.0.len()]));
    prologue.0.program.results =
        vec![prologue.load(X::DTYPE, 0, &access), prologue.load(Y::DTYPE, 3, &access)];
    let kernel = Kernel::new(
        vec![Step::new(prologue.0, primitive.clone())],
        Builder::writing(&[Z::DTYPE], 2, len),
        vec![X::DTYPE, image.1, Z::DTYPE, Y::DTYPE],
        Vec::new(),
    );
    let mut results = machines().map(|machine| {
        let mut outputs = vec![Z::default(); len];
        // SAFETY: both stages are dense, and the callers' images fit their primitives.
        unsafe {
            machine.launch(
                &kernel,
                &[read(fused.0), image.0, written(&mut outputs), read(fused.1)],
                &[],
            )
        };
        (machine, outputs)
    });
    let (_, best) = results.next().unwrap();
    assert!(best.iter().any(|&output| output != best[0]));
    results.for_each(|(machine, outputs)| assert!(outputs == best, "{primitive} {machine:?}"));
}

fn bytes(len: usize, seed: u64) -> Vec<u8> {
    noise(len, seed).iter().map(|x| (x.abs() * 256.0) as u8).collect()
}

#[test]
fn searches_agree() {
    let (image, reference) = (bytes(70 * 150, 1), bytes(70 * 150, 2));
    let mask: Vec<bool> = image.iter().map(|x| x % 5 != 0).collect();
    for (side, shifts) in [(4, 3), (8, 9), (13, 70), (16, 33), (32, 37)] {
        let dim = |len: usize| SearchAxis {
            len,
            side,
            step: side,
            blocks: len.div_ceil(side),
            first: -2,
            shifts,
        };
        let (rows, columns) = (dim(70), dim(150));
        let sums = Search {
            rows,
            columns,
            is_masked: false,
            keeps_best: false,
            reference: 1,
            guesses: None,
        };
        let (blocks, reference) = (rows.blocks * columns.blocks, (read(&reference), DType::U8));
        assert_machines_agree::<_, _, u32>(
            Primitive::Search(sums),
            (&image, &mask),
            reference,
            blocks * shifts * shifts,
        );
        let best = Search { is_masked: true, keeps_best: true, ..sums };
        assert_machines_agree::<_, _, u64>(
            Primitive::Search(best),
            (&image, &mask),
            reference,
            blocks,
        );
    }
}

#[test]
fn bicubic_interpolations_agree() {
    fn check<T: Element + From<u8>>() {
        let (batch, height, width, count) = (3, 20, 31, 40_001);
        let images: Vec<T> = bytes(batch * height * width, 1).into_iter().map(T::from).collect();
        let spread = |k: usize, x: f64| (10.0 + x * (k / 2000) as f64) as f32;
        let [rows, columns]: [Vec<f32>; 2] = [2, 3].map(|seed| {
            noise(count, seed).into_iter().enumerate().map(|(k, x)| spread(k, x)).collect()
        });
        let bicubic = Bicubic {
            batch,
            height,
            width,
            count,
            position_type: DType::F32,
            sample_type: T::DTYPE,
            images: 1,
        };
        assert_machines_agree::<_, _, f32>(
            Primitive::Bicubic(bicubic),
            (&rows, &columns),
            (read(&images), T::DTYPE),
            batch * count,
        );
    }
    check::<u8>();
    check::<u16>();
    check::<f32>();
}

use vsip_core::layout::Split;
use vsip_core::primitive::{Primitive, Scan};
use vsip_core::{Complex, Element};

use super::*;

/// The outputs of a primitive that has no buffers of its own.
pub fn outputs<X: Element, Y: Element>(
    machine: Machine,
    primitive: Primitive,
    x: &[X],
    len: usize,
) -> Vec<Y> {
    let kernel = Kernel::new(
        vec![Step::new(Builder::reading(X::DTYPE, 0, x.len(), 1), primitive)],
        Builder::writing(&[Y::DTYPE], 1, len),
        vec![X::DTYPE, Y::DTYPE],
        Vec::new(),
    );
    let mut y = vec![Y::default(); len];
    // SAFETY: both stages are dense, and as long as their buffers.
    unsafe { machine.launch(&kernel, &[read(x), written(&mut y)], &[]) };
    y
}

fn scan<T: Element>(machine: Machine, split: Split, x: &[T]) -> Vec<T> {
    outputs(machine, Primitive::Scan(Scan { split, dtype: T::DTYPE }), x, x.len())
}

fn splits() -> impl Iterator<Item = Split> {
    let whole = [1, 3, 4, 2048, 2049, 65_536, 65_537, 400_003].map(|len| [1, len, 1]);
    let rows = [[100_001, 3, 1], [70, 1025, 1], [2, 150_000, 1], [5, 40_000, 1], [3000, 1, 1]];
    let columns =
        [[1, 150, 2051], [1, 70, 4099], [2, 50_000, 3], [301, 4, 5], [7, 600, 70], [2, 1, 9000]];
    whole.into_iter().chain(rows).chain(columns).map(|[outer, len, inner]| Split {
        outer,
        len,
        inner,
    })
}

fn check<T: Element>(term: impl Fn(f64) -> T, add: impl Fn(T, T) -> T) {
    for split @ Split { outer, len, inner } in splits() {
        let x: Vec<T> = noise(outer * len * inner, 1).into_iter().map(&term).collect();
        let mut expected = x.clone();
        for index in (0..x.len()).filter(|index| index / inner % len > 0) {
            expected[index] = add(expected[index - inner], x[index]);
        }
        for machine in machines() {
            assert!(scan(machine, split, &x) == expected, "{} {split:?} {machine:?}", T::DTYPE);
        }
    }
}

#[test]
fn running_sums_match_a_plain_loop() {
    check(f64::to_bits, u64::wrapping_add);
    check(f64::to_bits, u64::wrapping_add);
    // Sums of small integers are exact.
    check(|x| (x * 100.0).round(), |a, b| a + b);
    check(|x| Complex::new((x * 100.0).round(), (x * 7.0).floor()), |a, b| a + b);
}

#[test]
fn rounded_sums_never_fall_and_depend_on_the_split_alone() {
    for split @ Split { outer, len, inner } in splits() {
        let x: Vec<f64> = noise(outer * len * inner, 2).into_iter().map(|x| x.powi(40)).collect();
        let sums = scan(machines().next().unwrap(), split, &x);
        assert!(
            (0..x.len()).all(|k| k / inner % len == 0 || sums[k - inner] <= sums[k]),
            "{split:?}"
        );
        assert!(machines().all(|machine| scan(machine, split, &x) == sums), "{split:?}");
    }
}

#[test]
fn negative_zeros_stay_and_a_nan_reaches_no_earlier_sum() {
    let (split, position) = (Split { outer: 1, len: 300_000, inner: 1 }, 170_002);
    let mut x = vec![-0.0; split.len];
    x[position] = f64::NAN;
    for sums in machines().map(|machine| scan(machine, split, &x)) {
        assert!(sums[..position].iter().all(|sum| sum.to_bits() == x[0].to_bits()));
        assert!(sums[position..].iter().all(|sum| sum.is_nan()));
    }
}

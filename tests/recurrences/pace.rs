//! Steps that skip samples, emit only sometimes, or stop.

use vsip::Step;
use vsip::prelude::*;

use crate::{Outcome, noise, rows, zero};

/// The values that each lane has emitted. The rest must be zeros.
fn emitted((values, counts): (Matrix<f32>, Vector<u64>)) -> vsip::Result<Vec<Vec<f32>>> {
    let lane = |(lane, count): (usize, u64)| {
        let mut values = values.row(lane).to_vec()?;
        assert!(values.split_off(count as usize).iter().all(|&rest| rest == 0.0));
        Ok(values)
    };
    counts.to_vec()?.into_iter().enumerate().map(lane).collect()
}

#[test]
fn a_cursor_reads_the_same_windows_however_the_stream_is_cut() -> Outcome {
    // The wider window takes several threads of a GPU.
    for (lanes, len, width) in [(1, 9000, 5), (20, 400, 5), (3, 900, 70)] {
        let x = rows(lanes, len, 2);
        let plain = |x: &[f32]| {
            let (mut cursor, mut total, mut outputs) = (0, 0.0, Vec::new());
            while let Some(window) = x.get(cursor..cursor + width) {
                total = total * 0.5 + window[0] - window[width - 1];
                outputs.extend((window[1] > -0.5).then_some(total));
                cursor += ((window[2] * 12.0) as i32).max(2) as usize;
            }
            outputs
        };
        let expected: Vec<Vec<f32>> = x.to_vec()?.chunks(len).map(plain).collect();
        let walker = Recurrence::windowed(zero(), zero(), width, |total, window| {
            let at = |k: usize| window.index_axis(Axis(0), k);
            let total = total * 0.5 + at(0) - at(width - 1);
            Step::new(total.clone(), total)
                .emit_if(at(1).gt(-0.5))
                .advance((at(2) * 12.0).cast::<i32>(), 2)
        })?;
        for cuts in [&[0, len][..], &[0, 1, 3, 3, 6, 7, 8, 9, 150, 151, len]] {
            let (mut walker, mut found) = (walker.clone(), vec![Vec::new(); lanes]);
            for cut in cuts.windows(2) {
                let block = emitted(walker.apply(x.slice(s![.., cut[0]..cut[1]])))?;
                found.iter_mut().zip(block).for_each(|(all, more)| all.extend(more));
            }
            assert_eq!(found, expected);
        }
    }
    Ok(())
}

#[test]
fn a_lane_that_stops_stays_so_until_a_reset() -> Outcome {
    let mut adder = Recurrence::new(zero(), zero(), |total, x| {
        let total = total + x;
        Step::new(total.clone(), total.clone()).stop_if(total.ge(3.0))
    })?;
    let x = Matrix::from([[2.0_f32, 2.0, 2.0], [0.5, 0.5, 1.0]]);
    assert_eq!(emitted(adder.apply(&x))?, [vec![2.0, 4.0], vec![0.5, 1.0, 2.0]]);
    assert_eq!(adder.stopped()?.to_vec()?, [true, false]);
    assert_eq!(emitted(adder.apply(&x))?, [vec![], vec![2.5, 3.0]]);
    assert_eq!(adder.get(|total| total)?.to_vec()?, [4.0, 3.0]);
    adder.reset();
    assert_eq!(emitted(adder.apply_backward(&x))?, [vec![2.0, 4.0], vec![1.0, 1.5, 2.0]]);
    Ok(())
}

#[test]
fn an_iteration_takes_only_the_steps_that_it_needs_of_a_huge_bound() -> Outcome {
    let squares: Vec<f64> = noise(50, 3).iter().map(|&x| 100.0 + 99.0 * f64::from(x)).collect();
    let mut newton =
        Recurrence::new(Scalar::new(1.0_f64), Scalar::new(0.0_f64), |root, square| {
            let next = (&root + square / &root) * 0.5;
            Step::new(next.clone(), ()).stop_if((next - root).abs().lt(1e-12))
        })?;
    let ((), steps) =
        newton.apply(Vector::from(&squares[..]).insert_axis(Axis(1)).broadcast((50, 1 << 33)));
    assert!(steps.to_vec()?.iter().all(|steps| (3..12).contains(steps)));
    let roots = newton.get(|root| root)?.to_vec()?;
    assert!(roots.iter().zip(&squares).all(|(root, square)| (root - square.sqrt()).abs() < 1e-14));
    Ok(())
}

#[test]
fn an_advance_is_kept_within_its_bounds() -> Outcome {
    let mut jumper =
        Recurrence::new((), Scalar::new(0_u64), |(), x| Step::new((), x.clone()).advance(x, 1))?;
    let (values, count) = jumper.apply(Vector::from([0, 2, 9, u64::MAX, 7]));
    assert_eq!((values.to_vec()?, count.get()?), (vec![0, 2, u64::MAX, 0, 0], 3));
    assert_eq!(jumper.stopped()?.to_vec()?, [false]);
    Ok(())
}

#[test]
fn the_interpreter_keeps_the_pace_and_the_bits_of_machine_code() -> Outcome {
    let [compiled, interpreted] = [true, false].map(|jit| {
        Device::builder("cpu").jit(jit).open()?.scope(|| {
            let (symbols, counts) =
                vsip::signal::SymbolTiming::new(3.3, 0.02)?.apply(&rows(3, 5000, 1));
            let is_compiled = symbols.explain().to_string().contains("machine code");
            assert_eq!(is_compiled, jit && cfg!(feature = "jit"));
            emitted((symbols, counts))
        })
    });
    assert_eq!(compiled?, interpreted?);
    Ok(())
}

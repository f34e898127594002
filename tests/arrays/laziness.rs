//! No program needs an `eval`, however long its loops.

use vsip::prelude::*;

use crate::{Outcome, alone, on_a_small_stack, random};

#[test]
fn thousands_of_inputs_need_no_eval() -> Outcome {
    let mut total = Vector::from([0, 0]);
    let mut wide = Vector::from([Complex::new(0.0, 0.0)]);
    for _ in 0..2000 {
        total += Vector::from([1, 1]);
        wide += Complex::new(1.0, -1.0);
    }
    assert_eq!((total.to_vec()?, wide.get(0)?), (vec![2000, 2000], Complex::new(2000.0, -2000.0)));
    Ok(())
}

fn add_a_million_ones() -> Vector<i32> {
    (0..1_000_000).fold(Vector::from([0]), |x, _| x + 1)
}

#[test]
fn a_deep_graph_is_read_and_dropped_on_a_small_stack() -> Outcome {
    on_a_small_stack(|| {
        drop(add_a_million_ones());
        assert_eq!(add_a_million_ones().to_vec()?, [1_000_000]);
        Ok(())
    })
}

#[test]
fn a_deep_graph_survives_a_device_that_cannot_cut_it() -> Outcome {
    on_a_small_stack(|| {
        alone(|device| {
            device.set_memory_limit(Some(0));
            drop(add_a_million_ones());
            let x = add_a_million_ones();
            assert_eq!(x.to_vec().unwrap_err().kind(), vsip::ErrorKind::OutOfMemory);
            device.set_memory_limit(Some(1 << 20));
            assert_eq!(x.to_vec()?, [1_000_000]);
            Ok(())
        })
    })
}

#[test]
fn long_chains_of_index_operations_and_reductions_stay_bounded() -> Outcome {
    let mut x = Vector::ramp(0, 1, 6);
    let mut total = Scalar::new(0);
    for _ in 0..601 {
        x = x.roll(Axis(0), 1).reshape((2, 3)).t().flatten().reshape((3, 2)).t().flatten();
        total = (&x + total).min() + 1;
    }
    assert_eq!((x.to_vec()?, total.get()?), (vec![5, 0, 1, 2, 3, 4], 601));
    Ok(())
}

#[test]
fn unread_loop_state_levels_off() -> Outcome {
    alone(|device| {
        let (mut s, mut settled) = (Vector::from([0]), None);
        for pass in 1..=1000 {
            s += 1;
            assert_eq!((&s * 2).to_vec()?, [2 * pass]);
            let work = (device.stats().plans, device.stats().compiles);
            assert!(pass < 10 || *settled.get_or_insert(work) == work, "pass {pass}");
        }
        assert_eq!(device.stats().launches, 1000);
        Ok(())
    })
}

#[test]
fn nothing_runs_unless_it_is_evaluated() -> Outcome {
    alone(|device| {
        let (b, c) = (Vector::from(random(100, 1)), Vector::full(100, 0.5_f32));
        (0..1000).for_each(|_| drop(&b * 3.4 + &c));
        assert_eq!((device.stats().launches, device.stats().buffers), (0, 0));
        Ok(())
    })
}

#[test]
fn only_a_costly_node_is_kept_and_only_by_its_second_evaluation() -> Outcome {
    alone(|_| {
        let x = Vector::from(random(1000, 1));
        let (cheap, costly, ramp) = (&x * 2.0, x.sin().exp().ln(), Vector::ramp(0.0, 1.0, 1000));
        let filtered = Fir::new(&Vector::from([1.0_f32, 2.0]))?.apply(&x);
        let is_stored = |array: &Vector<f32>| array.explain().kernel_count() == 0;
        let read_all = || (&cheap + &costly + &ramp + &filtered).eval();
        read_all()?;
        costly.slice(s![..10]).sum().eval()?;
        assert_eq!([&cheap, &costly, &ramp, &filtered].map(is_stored), [false; 4]);
        read_all()?;
        read_all()?;
        assert_eq!([&cheap, &costly, &ramp, &filtered].map(is_stored), [false, true, false, true]);
        Ok(())
    })
}

#[test]
fn the_blocks_of_a_stored_array_share_one_plan() -> Outcome {
    alone(|device| {
        let x = Vector::ramp(0_u64, 1, 64_000).evaluated()?;
        let plans = device.stats().plans;
        for block in 0..1000 {
            let start = 64 * block;
            assert_eq!(x.slice(s![start..start + 64]).max().get()?, start as u64 + 63);
        }
        assert_eq!(device.stats().plans, plans + 1);
        Ok(())
    })
}

#[test]
fn reading_parts_or_rolled_copies_of_loop_state_levels_off() -> Outcome {
    alone(|device| {
        let (mut s, mut u) = (Vector::ramp(0, 1, 5000), Vector::ramp(0, 1, 5000));
        for pass in 1..=300 {
            (s, u) = (s + 1, u.roll(Axis(0), 1));
            assert_eq!((s.get(pass)?, u.argmin().get()?), (2 * pass, pass));
        }
        let lines =
            |array: &Vector<usize>| array.explain().plans().collect::<String>().lines().count();
        assert!(lines(&s) < 20 && lines(&u) < 50, "{} {}", s.explain(), u.explain());

        let (pending, plans) = (s.reshape((100, 50)) * 2, device.stats().plans);
        (0..100).try_for_each(|row| pending.row(row).sum().eval())?;
        assert!(device.stats().plans < plans + 10);
        Ok(())
    })
}

//! A loop with no `eval` runs the kernels that it would with one, from a few plans, and gives the same bits.

use vsip::prelude::*;
use vsip::signal::{Stft, Window};
use vsip::{AnyArray, Stats};

use crate::{Outcome, alone, bits, random};

/// What a loop calls with its variables after each pass.
type Eval<'a> = &'a dyn Fn(&[&dyn AnyArray]) -> Outcome;

/// Gives the work of `program` with no `eval`, and then with one in each pass.
fn both_ways(program: impl Fn(Eval<'_>) -> vsip::Result<Vec<f32>>) -> vsip::Result<[Stats; 2]> {
    let run = |eval: Eval<'_>| -> vsip::Result<(Vec<f32>, Stats)> {
        let device = Device::builder(Device::try_default()?.name()).open()?;
        Ok((device.scope(|| program(eval))?, device.stats()))
    };
    let (lazy, eager) = (run(&|_| Ok(()))?, run(&vsip::eval)?);
    assert!(lazy.0.iter().all(|x| x.is_finite()));
    assert_eq!(bits(&lazy.0), bits(&eager.0));
    Ok([lazy.1, eager.1])
}

#[track_caller]
fn assert_like_eval([lazy, eager]: [Stats; 2]) {
    assert!(lazy.launches <= eager.launches * 4 / 3 && lazy.plans <= 10, "{lazy:?}\n{eager:?}");
}

#[test]
fn lms() -> Outcome {
    both_ways(|eval| {
        let (x, mut w) = (Vector::from(random(1032, 1)), Vector::<f32>::zeros(32));
        for i in 0..1000 {
            let u = x.slice(s![i..i + 32]);
            w = &w + &u * ((1.0 - w.dot(&u)) * 0.01);
            eval(&[&w])?;
        }
        w.to_vec()
    })
    .map(assert_like_eval)
}

#[test]
fn conjugate_gradients() -> Outcome {
    both_ways(|eval| {
        let b = Vector::from(random(2000, 1));
        let (mut x, mut r, mut p, mut energy) =
            (Vector::<f32>::zeros(2000), b.clone(), b.clone(), b.dot(&b));
        for _ in 0..200 {
            let ap = &p * 2.0001 - p.roll(Axis(0), 1) - p.roll(Axis(0), -1);
            let step = &energy / p.dot(&ap);
            x += &p * &step;
            r -= ap * &step;
            let next = r.dot(&r);
            p = &r + &p * (&next / &energy);
            energy = next;
            eval(&[&x, &r, &p, &energy])?;
        }
        x.to_vec()
    })
    .map(assert_like_eval)
}

#[test]
fn a_stencil_takes_one_kernel_a_pass_and_two_arrays() -> Outcome {
    let [lazy, eager] = both_ways(|eval| {
        let mut u = Matrix::from_shape_vec((64, 64), random(4096, 1))?;
        for _ in 0..100 {
            let around = |axis| u.roll(Axis(axis), 1) + u.roll(Axis(axis), -1);
            u = &u * 0.6 + (around(0) + around(1)) * 0.1;
            eval(&[&u])?;
        }
        u.to_vec()
    })?;
    assert_eq!((lazy.launches, lazy.peak_bytes), (100, eager.peak_bytes));
    assert!(lazy.plans <= 2, "{lazy:?}");
    Ok(())
}

#[test]
fn a_stencil_of_a_padded_array_has_one_plan() -> Outcome {
    let [lazy, eager] = both_ways(|eval| {
        let mut u = Vector::from(random(4096, 1));
        for _ in 0..50 {
            let padded = u.pad(Axis(0), (1, 1), Pad::Edge);
            u = (padded.slice(s![2..]) + padded.slice(s![..4096])) * 0.5;
            eval(&[&u])?;
        }
        u.to_vec()
    })?;
    assert_eq!((lazy.launches, lazy.plans), (eager.launches, eager.plans));
    Ok(())
}

#[test]
fn passes_that_only_move_elements_are_fused_in_runs() -> Outcome {
    let [lazy, _] = both_ways(|eval| {
        let (mut buffer, block) = (Vector::from(random(4096, 1)), Vector::from(random(16, 2)));
        for _ in 0..400 {
            buffer = concatenate(Axis(0), &[&buffer.slice(s![16..]), &block]);
            eval(&[&buffer])?;
        }
        buffer.to_vec()
    })?;
    assert!((20..=100).contains(&lazy.launches) && lazy.plans <= 3, "{lazy:?}");
    Ok(())
}

#[test]
fn steps_that_are_kept_are_computed_once() -> Outcome {
    both_ways(|eval| {
        let (mut u, mut kept) = (Vector::from(random(100, 1)), Vec::new());
        for _ in 0..300 {
            u = &u + u.sin() * 0.01;
            eval(&[&u])?;
            kept.push(u.clone());
        }
        kept.iter().rev().map(|u| u.sum().get()).collect()
    })
    .map(assert_like_eval)
}

#[test]
fn channels_that_are_updated_in_turn() -> Outcome {
    both_ways(|eval| {
        let (x, mut channels) = (Vector::from(random(340, 1)), vec![Vector::<f32>::zeros(32); 5]);
        for (i, channel) in (0..300).flat_map(|i| (0..5).map(move |channel| (i, channel))) {
            let (u, w) = (x.slice(s![i + channel..i + channel + 32]), &mut channels[channel]);
            *w = &*w + &u * ((1.0 - w.dot(&u)) * 0.01);
            eval(&[w])?;
        }
        concatenate(Axis(0), &channels).to_vec()
    })
    .map(assert_like_eval)
}

#[test]
fn coupled_variables_share_a_few_plans_whichever_is_kept() -> Outcome {
    for kept in 0..3 {
        both_ways(|eval| {
            let (mut p, mut q) = (Vector::from(random(64, 1)), Vector::<f32>::zeros(64));
            let mut all = Vec::new();
            for _ in 0..2000 {
                q = &q - p.sin() * 0.01;
                p = &p + &q * 0.01;
                eval(&[&p, &q])?;
                all.extend([&p, &q].get(kept).map(|&array| array.clone()));
            }
            all.iter().chain([&p]).map(|array| array.sum().get()).collect()
        })
        .map(assert_like_eval)?;
    }
    Ok(())
}

#[test]
fn what_is_stored_on_a_guess_leaves_room_under_a_limit() -> Outcome {
    alone(|device| {
        device.set_memory_limit(Some(16 << 20));
        let x = Vector::from(random(1 << 15, 1)).evaluated()?;
        let spectra: Vec<_> = (0..10).map(|_| x.frames(256, 64).fft()).collect();
        spectra.iter().try_for_each(|spectrum| spectrum.row(0).to_vec().map(drop))?;
        let powers: Vec<_> =
            std::iter::successors(Some(x.clone()), |power| Some(power * &x)).take(100).collect();
        Vector::<u8>::ones(13 << 20).eval()?;
        assert!(device.stats().bytes_in_use <= 2 << 20, "{:?}", device.stats());
        drop((powers, spectra));
        Ok(())
    })
}

#[test]
fn a_sum_of_shifted_inputs_and_a_few_sums_of_one_array_stay_fused() -> Outcome {
    alone(|device| {
        let x = Vector::from(random(1000, 1));
        let term = |k: usize| x.slice(s![k..k + 900]) * k as f32;
        (1..64).fold(term(0), |sum, k| sum + term(k)).eval()?;
        let moment = |k: i32| (&x * k as f32).sum();
        (1..12).fold(moment(0), |sum, k| sum + moment(k)).eval()?;
        assert_eq!(device.stats().launches, 2);
        Ok(())
    })
}

#[test]
fn a_cascade_of_filters_and_a_pyramid_stay_lazy() -> Outcome {
    alone(|device| {
        let (x, taps) = (Vector::from(random(4096, 1)), Vector::from([0.25_f32, 0.5, 0.25]));
        let smooth = |x: &Vector<f32>| (x.convolve(&taps, Mode::Same) * 2.0 + 1.0).abs().sqrt();
        let cascade = (0..10).fold(x.clone(), |x, _| smooth(&x));
        let top = (0..10).fold(x, |x, _| (smooth(&x) + &x).slice(s![..;2]));
        assert_eq!((device.stats().launches, cascade.explain().kernel_count()), (0, 10));
        top.eval()
    })
}

#[test]
fn the_rows_of_a_large_lazy_transform_share_one_kernel() -> Outcome {
    let [lazy, eager] = both_ways(|eval| {
        let stft = Stft::new(&Window::Hann.periodic::<f32>(256)?, 64)?;
        let power = stft.forward_real(&Vector::from(random(100_000, 1)))?.norm_sqr();
        eval(&[&power])?;
        Ok((0..20).map(|row| power.row(row).to_vec()).collect::<vsip::Result<Vec<_>>>()?.concat())
    })?;
    assert_eq!(lazy.launches, eager.launches);
    Ok(())
}

#[test]
fn a_transform_far_larger_than_its_data_is_computed_at_most_twice() -> Outcome {
    alone(|device| {
        // It has 72 MiB, from 13 KiB of data.
        let (gains, tone) = (Vector::ramp(1.0_f32, 1.0, 2304), Vector::<f32>::ones(4096));
        let spectra = (gains.insert_axis(Axis(1)) * tone).fft();
        for row in 0..4 {
            spectra.row(row).eval()?;
        }
        assert_eq!((spectra.explain().kernel_count(), spectra.get((3, 0))?.re), (0, 4.0 * 4096.0));
        assert!(device.stats().launches <= 3);
        Ok(())
    })
}

#[test]
fn thousands_of_arrays_evaluate_together_from_a_few_plans() -> Outcome {
    alone(|device| {
        let x = Matrix::from_shape_fn((3001, 8), |(i, _)| i)?.evaluated()?;
        let sums: Vec<_> = (0..3001).map(|row| x.row(row).sum()).collect();
        vsip::eval(&[&sums])?;
        let stats = device.stats();
        assert!(stats.plans <= 2 && stats.launches <= 3001 / 16 + 1, "{stats:?}");
        assert!(sums.iter().enumerate().all(|(row, sum)| sum.get() == Ok(8 * row)));
        Ok(())
    })
}

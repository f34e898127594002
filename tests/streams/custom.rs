//! Operations with a body for each backend.

use rayon::prelude::*;
use vsip::custom::Operation;
use vsip::prelude::*;
use vsip::stream::Recording;
use vsip::{ErrorKind, Ix1};

use crate::{Outcome, alone, assert_refused, noise};

/// Gives `x * gain + offset`, and whether each `x` is in the upper half-plane. The scalars need padding.
fn scale() -> Operation {
    Operation::new(
        "void body(const c32* x, c64* y, bool* is_upper, u8 offset, f64 gain, u32 len) {
             for (u64 i = thread_index(); i < len; i += gridDim.x * blockDim.x) {
                 y[i] = {x[i].re * gain + offset, x[i].im * gain};
                 is_upper[i] = x[i].im > 0;
             }
         }",
        |host| {
            let (y, is_upper) = (host.output::<Complex<f64>>(0), host.output::<bool>(1));
            let (offset, gain) = (f64::from(host.scalar::<u8>(0)), host.scalar::<f64>(1));
            for (i, x) in host.input::<Complex<f32>>(0).iter().enumerate() {
                y[i] = Complex::new(f64::from(x.re) * gain + offset, f64::from(x.im) * gain);
                is_upper[i] = x.im > 0.0;
            }
        },
    )
}

fn scaled(
    operation: &Operation,
    x: &Vector<Complex<f32>>,
    gain: f64,
) -> vsip::Result<(Vector<Complex<f64>>, Vector<bool>)> {
    let call = operation.call(x).scalar(3_u8).scalar(gain).scalar(x.len() as u32).grid(3, 64);
    // SAFETY: the threads share out the elements, and touch no others.
    unsafe { call.outputs(x.len(), x.len()) }
}

#[test]
fn it_takes_expressions_and_views_and_gives_two_results() -> Outcome {
    let (operation, z) = (scale(), Vector::from(noise(2000, 1)).as_complex().evaluated()?);
    for x in [z.clone(), z.slice(s![3..]), z.slice(s![..;-3]), &z * 2.0, z.slice(s![..0])] {
        let (y, is_upper) = scaled(&operation, &x, 0.3)?;
        assert_eq!(y, x.cast::<Complex<f64>>() * 0.3 + 3.0);
        assert_eq!(is_upper, x.im().gt(0.0));
    }
    Ok(())
}

#[test]
fn it_is_lazy_runs_once_and_compiles_once() -> Outcome {
    alone(|device| {
        let (operation, z) = (scale(), Vector::from(vec![Complex::<f32>::I; 100]));
        for (before, len) in (0..).zip([100, 99, 50]) {
            let (y, is_upper) = scaled(&operation, &z.slice(s![100 - len..]), len as f64)?;
            assert_eq!(device.stats().launches, before);
            assert_eq!((y.to_vec()?[0].im, is_upper.to_vec()?[1]), (len as f64, true));
        }
        let stats = device.stats();
        assert!(stats.launches == 3 && stats.compiles + stats.disk_hits <= 1, "{stats:?}");
        Ok(())
    })
}

#[test]
fn a_long_chain_of_calls_needs_no_eval() -> Outcome {
    let (operation, mut z) = (scale(), Vector::from([Complex::<f32>::ZERO]));
    for _ in 0..3000 {
        z = scaled(&operation, &z, 1.0)?.0.cast();
    }
    let results: Vec<_> = (0..8).into_par_iter().map(|_| z.get(0).unwrap().re).collect();
    assert_eq!(results, [9000.0; 8]);
    Ok(())
}

#[test]
fn it_is_replayed() -> Outcome {
    let operation = scale();
    let mut recording =
        Recording::new(move |x: &Vector<f32>| Ok(scaled(&operation, &x.cast(), 2.0)?.0.re()));
    for value in 0..10_u8 {
        assert_eq!(
            recording.run(&Vector::from([f32::from(value)]))?.get(0)?,
            f64::from(2 * value + 3)
        );
    }
    assert!(recording.is_replaying());
    Ok(())
}

#[test]
fn a_bad_grid_is_named() {
    for (blocks, threads) in [(0, 1), (1, 1025), (1 << 31, 1)] {
        // SAFETY: it is refused before anything runs.
        let outcome =
            unsafe { scale().call(&Vector::from([0])).grid(blocks, threads).output::<u8, Ix1>(1) };
        assert_refused(outcome, &format!("not {blocks} of {threads}"));
    }
}

#[test]
#[should_panic(expected = "the call has no input 0 of type f32")]
fn the_rust_body_cannot_take_another_type() {
    let operation = Operation::new("", |host| _ = host.input::<f32>(0));
    // SAFETY: it runs on the CPU, where there is no CUDA body to trust.
    let result = unsafe {
        operation.call(&Device::cpu().scope(|| Vector::from([0_u8]))).output::<u8, Ix1>(1)
    };
    result.unwrap().eval().unwrap();
}

#[test]
#[ignore = "needs NVRTC"]
fn the_cuda_body_is_checked_against_the_call() -> Outcome {
    vsip::conformance::compile_only_device(75)?.scope(|| {
        let z = Vector::from([Complex::<f32>::I]);
        scaled(&scale(), &z, 1.0)?.0.eval()?;
        for (cuda, cause) in [
            ("void body(const f32*, u8*) {}", "const c32"),
            ("\nvoid body() { oops; }", "body(2)"),
            ("\0", "NUL"),
        ] {
            // SAFETY: it does not compile.
            let result = unsafe { Operation::new(cuda, |_| {}).call(&z).output::<u8, Ix1>(1) }?;
            let error = result.eval().unwrap_err();
            assert!(
                error.kind() == ErrorKind::Compile && error.to_string().contains(cause),
                "{error}"
            );
        }
        Ok(())
    })
}

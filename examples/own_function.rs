//! Tests an array function of your own against plain Rust, on each backend.
//!
//! ```text
//! cargo run --example own_function --features conformance
//! ```

use vsip::conformance::{Expected, check_function, devices, runner, strategy};
use vsip::prelude::*;

/// A soft limiter. Its operations are all exact, so it must match the plain loop bit for bit.
fn limit(x: &Vector<f32>) -> Vector<f32> {
    x / (x.abs() + 1.0)
}

fn decibels(z: &Vector<Complex<f32>>) -> Vector<f32> {
    20.0 * z.norm().maximum(1e-10).minimum(1e10).log10()
}

fn expected_decibels(z: Complex<f32>) -> Expected {
    let magnitude = f64::from(z.re).hypot(z.im.into());
    Expected::near(20.0 * magnitude.clamp(1e-10, 1e10).log10(), 1e-4)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for device in devices()? {
        runner(1, 100).run(&strategy::elements(0..500), |inputs| {
            check_function(&device, &inputs, limit, |x| Expected::exactly(x / (x.abs() + 1.0)))
        })?;
        runner(2, 100).run(&strategy::elements(0..500), |inputs| {
            check_function(&device, &inputs, decibels, expected_decibels)
        })?;
        println!("Both functions agree with their references on {device}.");
    }
    Ok(())
}

#[test]
fn the_functions_conform() {
    main().unwrap();
}

#[test]
fn a_wrong_function_is_caught() {
    let outcome = runner(1, 100).run(&strategy::elements(0..500), |inputs| {
        // A reciprocal and a product round twice.
        let hasty = |x: &Vector<f32>| x * (x.abs() + 1.0).recip();
        check_function(&Device::default(), &inputs, hasty, |x| {
            Expected::exactly(x / (x.abs() + 1.0))
        })
    });
    assert!(outcome.is_err());
}

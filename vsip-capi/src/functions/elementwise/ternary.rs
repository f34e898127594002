//! Functions of three operands. Each operation rounds, as in C with no fused multiply-add.

use crate::prelude::*;

/// `(a + b) * c`.
#[elementwise("{,c}{v}am_{f,d}")]
fn add_multiply(a: Array<T, D>, b: Array<T, D>, c: Array<T, D>) -> Array<T, D> {
    (a + b) * c
}

/// `(a - b) * c`.
#[elementwise("{,c}{v}sbm_{f,d}")]
fn subtract_multiply(a: Array<T, D>, b: Array<T, D>, c: Array<T, D>) -> Array<T, D> {
    (a - b) * c
}

/// `(a + beta) * c`.
#[elementwise("{,c}{v}sam_{f,d}")]
fn add_scalar_multiply(a: Array<T, D>, beta: T, c: Array<T, D>) -> Array<T, D> {
    (a + beta) * c
}

/// `a * b + c`.
#[elementwise("{,c}{v}ma_{f,d}")]
fn multiply_add(a: Array<T, D>, b: Array<T, D>, c: Array<T, D>) -> Array<T, D> {
    a * b + c
}

/// `a * b - c`.
#[elementwise("{,c}{v}msb_{f,d}")]
fn multiply_subtract(a: Array<T, D>, b: Array<T, D>, c: Array<T, D>) -> Array<T, D> {
    a * b - c
}

/// `a * b + gamma`.
#[elementwise("{,c}{v}msa_{f,d}")]
fn multiply_add_scalar(a: Array<T, D>, b: Array<T, D>, gamma: T) -> Array<T, D> {
    a * b + gamma
}

/// `a * beta + c`.
#[elementwise("{,c}{v}sma_{f,d}")]
fn scale_add(a: Array<T, D>, beta: T, c: Array<T, D>) -> Array<T, D> {
    a * beta + c
}

/// `a * beta + gamma`.
#[elementwise("{,c}{v}smsa_{f,d}")]
fn scale_add_scalar(a: Array<T, D>, beta: T, gamma: T) -> Array<T, D> {
    a * beta + gamma
}

/// Replaces `c` by `alpha * b + (1 - alpha) * c`.
#[elementwise("{,c}{v,m}expoavg_{f,d}")]
#[at_once(at_once::map(c, (b, c), move |(b, c)| value(alpha) * b + value(1.0 - alpha) * c))]
fn exponential_average(alpha: F, b: Array<T, D>, c: View<T, D>) -> Result<()> {
    c.write(alpha * b + (1.0 - alpha) * c.read()?)
}

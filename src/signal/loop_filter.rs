//! The proportional and integral filter of a tracking loop.

use crate::{Element, Result, Scalar, fail, impl_state};

/// The gains of a second-order loop with a damping of √½, whose detector has a gain of 1.
#[derive(Clone)]
pub(super) struct LoopGains<F> {
    pub proportional: Scalar<F>,
    pub integral: Scalar<F>,
}

impl_state!([F: Element] LoopGains<F> { proportional, integral });

impl<F: Element> LoopGains<F> {
    /// For a one-sided noise bandwidth, in cycles per step.
    pub fn new(bandwidth: f64) -> Result<Self> {
        if !(0.0..=0.25).contains(&bandwidth) {
            fail!(
                InvalidArgument,
                "a loop's bandwidth is from 0 to 0.25 cycles per step, not {bandwidth}"
            );
        }
        let damping = 0.5_f64.sqrt();
        let angle = bandwidth / (damping + 0.25 / damping);
        let scale = 4.0 * angle / (1.0 + 2.0 * damping * angle + angle * angle);
        Ok(Self { proportional: number(scale * damping), integral: number(scale * angle) })
    }
}

/// A constant of any type.
pub(super) fn number<T: Element>(value: f64) -> Scalar<T> {
    Scalar::new(vsip_core::Literal::from_f64(value, T::DTYPE).get())
}

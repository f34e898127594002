//! H.264 prediction, on the default device.

mod draw;
mod fields;
mod gaps;
mod prediction;
mod standard;
mod tables;

/// Asserts that `outcome` is an error with `cause` in its message.
#[track_caller]
fn assert_fails<T: std::fmt::Debug>(outcome: vsip::Result<T>, cause: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

//! vsip.

//! The `vsip` command.

fn main() {}

//! Times the CPU backend beside its peers.

fn main() {}

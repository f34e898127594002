//! Times the CUDA backend beside a copy.

fn main() {}

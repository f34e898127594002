"""Other libraries on the benchmarks' cases. Each module's `run` is the peer of the suite of its name."""

//! Each test runs itself under `mpirun`, on this machine, and compares with what one process computes.

mod cases;
mod failures;
mod guests;
mod launch;
mod maps;
mod messages;
mod operations;
mod radar;
mod signals;

//! Reads files that are put together by hand, and reads back what is written.

mod fixtures;
mod fuzz;
mod npy;
mod output;
mod recordings;
mod scaled;
mod sigmf;
mod wav;

//! Reads files that are put together by hand, and reads back what is written.

mod archives;
mod containers;
mod fixtures;
mod fuzz;
mod lengths;
mod mat;
mod names;
mod npy;
mod output;
mod radios;
mod recordings;
mod scaled;
mod sigmf;
mod sound;
mod tools;
mod wav;

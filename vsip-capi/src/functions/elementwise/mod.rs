//! Functions of views, element by element, and their reductions.

mod arithmetic;
mod complex;
mod copies;
mod elementary;
pub mod extremes;
mod indices;
mod logic;
mod search;
mod selection;
mod sums;
mod ternary;
mod user;

//! The library's lifetime, and the objects that hold data.

mod attributes;
mod blocks;
mod dda;
mod dda_buffer;
mod elements;
mod library;
mod subviews;
mod views;

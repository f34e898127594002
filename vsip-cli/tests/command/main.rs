//! Runs the command, or the one that `VSIP_COMMAND` names, as a user would.
//!
//! The files in `linked` are links to other crates' tests, which `cargo package` replaces with copies.

mod clips;
mod compensate;
#[allow(dead_code, reason = "the tests of vsip-io use the rest")]
#[path = "linked/containers.rs"]
mod containers;
mod deblock;
mod denoise;
mod files;
mod filter;
#[cfg(target_os = "linux")]
mod limits;
mod pictures;
mod recordings;
mod shell;
#[cfg(unix)]
mod signals;
mod spectra;
mod tone;
mod video;
mod x264;

//! The command lines of the applications.

// Each application uses its own part of this.
#![allow(dead_code)]

use std::ffi::OsString;

use vsip::{Complex, Error, ErrorKind, Result, Vector};

pub fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::new(ErrorKind::InvalidArgument, otherwise)) }
}

/// The arguments, of which there must be `N` or none.
pub fn arguments<const N: usize>(usage: &str) -> Result<Option<[OsString; N]>> {
    let given: Vec<OsString> = std::env::args_os().skip(1).collect();
    require(
        given.is_empty() || (given.len() == N && given[0] != "--help"),
        &format!("give no arguments, or {usage}"),
    )?;
    Ok(given.try_into().ok())
}

/// The first channel of the recording that is named, if one is.
pub fn first_channel() -> Result<Option<Vector<Complex<f32>>>> {
    let Some([path]) = arguments("one recording")? else { return Ok(None) };
    let mut reader = vsip_io::Reader::open(path)?;
    let channels = reader.read_scaled()?;
    reader.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    channels.try_row(0).map(Some)
}

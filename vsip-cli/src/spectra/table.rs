//! A .npy file of densities.

use anyhow::Result;
use vsip::prelude::*;
use vsip_io::Writer;

/// It is of `f32` if that was asked for, until a density turns up that `f32` cannot hold.
pub struct Table {
    pub(super) writer: Writer<'static>,
    pub(super) is_single: bool,
}

impl Table {
    pub fn append<D: vsip::Dimension>(&mut self, rows: &Array<f64, D>) -> Result<()> {
        if self.is_single {
            let is_too_small = rows.gt(0.0) & rows.lt(f64::from(f32::MIN_POSITIVE));
            let is_too_large = rows.gt(f64::from(f32::MAX)) & rows.is_finite();
            if !(is_too_small | is_too_large).any().get()? {
                return Ok(self.writer.write_array(&rows.cast::<f32>())?);
            }
            self.writer.widen()?;
            self.is_single = false;
        }
        Ok(self.writer.write_array(rows)?)
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.writer.finish()?)
    }
}

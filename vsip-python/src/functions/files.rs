//! Reads and writes recordings. The GIL is released, but a fork does not wait, since a pipe may block for ever.

use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;
use vsip::{IxDyn, Vector, bridge};
use vsip_core::graph::Node;
use vsip_core::memory::{lock, room_for};
use vsip_core::{Complex, DType, Result, fail, match_class};
use vsip_io::{Info, Options, Scaled, Writer};

use crate::array::Array;
use crate::call::detached;
use crate::dtype::{Type, to_numpy};
use crate::error::guarded;
use crate::operand::Value;

crate::exports!(write_file; Reader);

#[pyclass(frozen, module = "vsip._core")]
struct Reader(Mutex<vsip_io::Reader<'static>>);

/// The stored type, the frames, the channels, whether it is complex, the rate and the centre frequency.
type Facts = (Py<PyAny>, Option<usize>, usize, bool, Option<f64>, Option<f64>);

impl Reader {
    fn with<R: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut vsip_io::Reader<'static>) -> Result<R> + Send,
    ) -> PyResult<R> {
        py.detach(|| guarded(|| work(&mut lock(&self.0))))
    }
}

#[pymethods]
impl Reader {
    #[new]
    fn new(
        py: Python,
        path: PathBuf,
        raw: Option<&str>,
        iq: Option<bool>,
        select: Option<String>,
        rate: Option<f64>,
    ) -> PyResult<Self> {
        let open = || {
            let mut options = Options::default();
            (options.raw, options.select, options.sample_rate) =
                (raw.map(str::parse).transpose()?, select, rate);
            (options.iq, options.real) = (iq == Some(true), iq == Some(false));
            vsip_io::Reader::open_with(path, &options)
        };
        py.detach(|| guarded(open)).map(|reader| Self(reader.into()))
    }

    fn facts(&self, py: Python) -> PyResult<Facts> {
        let info = self.with(py, |reader| Ok(reader.info().clone()))?;
        let dtype = to_numpy(py, info.sample_type)?;
        Ok((
            dtype,
            info.frames,
            info.channels(),
            info.is_complex(),
            info.sample_rate,
            info.centre_frequency,
        ))
    }

    fn warnings(&self, py: Python) -> PyResult<Vec<String>> {
        self.with(py, |reader| Ok(reader.warnings().iter().map(ToString::to_string).collect()))
    }

    fn read_stored(&self, py: Python) -> PyResult<Array> {
        let read = |reader: &mut vsip_io::Reader| {
            let stored = reader.info().sample_type;
            match_class!(any, stored, T => reader.read_stored::<T, IxDyn>().map(|all| bridge::node(&all).clone()))
        };
        self.with(py, |reader| read(reader).expect("every type is in the class")).map(Array::new)
    }

    /// Up to `frames`, or else all the rest, as `[channels, frames]`.
    fn read_scaled(&self, py: Python, dtype: Type, frames: Option<usize>) -> PyResult<Array> {
        let read = |reader: &mut vsip_io::Reader<'static>| match dtype.0 {
            DType::F32 => scaled::<f32>(reader, frames),
            DType::F64 => scaled::<f64>(reader, frames),
            DType::C32 => scaled::<Complex<f32>>(reader, frames),
            DType::C64 => scaled::<Complex<f64>>(reader, frames),
            other => fail!(
                Type,
                "samples are scaled to floats or complex numbers, not {}",
                other.numpy_name()
            ),
        };
        self.with(py, read).map(Array::new)
    }
}

fn scaled<S: Scaled>(reader: &mut vsip_io::Reader, frames: Option<usize>) -> Result<Node> {
    let Some(frames) = frames else { return Ok(bridge::node(&reader.read_scaled::<S>()?).clone()) };
    let (info, part) = (reader.info(), reader.info().sample_type.real());
    let frames = frames.min(info.frames.filter(|_| reader.is_measured()).unwrap_or(frames).max(1));
    let len = frames.saturating_mul(info.frame_bytes() / part.size());
    let block = match_class!(ordered | half, part, T => {
        let mut parts = room_for::<T>(len)?;
        parts.resize(len, T::default());
        let filled = reader.read_into(&mut parts)?;
        parts.truncate(filled);
        reader.scale::<S, T>(&Vector::from(parts))?
    });
    Ok(bridge::node(&block.expect("parts are not complex")).clone())
}

/// In the format that the extension names. Time is the first axis.
#[pyfunction]
fn write_file(
    py: Python,
    path: PathBuf,
    x: Value,
    rate: Option<f64>,
    centre: Option<f64>,
) -> PyResult<()> {
    let Value(node) = x;
    detached(py, || vsip_core::run::evaluate(&[&node]))?;
    let write = || {
        match_class!(any, node.dtype(), T => {
            let mut info = Info::of_array::<T>(node.shape());
            (info.sample_rate, info.centre_frequency) = (rate, centre);
            let mut writer = Writer::create(&path, &info)?;
            writer.write_array(&bridge::array::<T, IxDyn>(node.clone())?)?;
            writer.finish()
        })
        .expect("every type is in the class")
    };
    py.detach(|| guarded(write))
}

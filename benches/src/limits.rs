//! The least time that the hardware needs for a job, from rates that are measured on first use.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::sync::{Mutex, OnceLock};

use vsip::interop::cudarc::driver::{CudaContext, DriverError};
use vsip::prelude::*;

use crate::data::random;
use crate::stopwatch::seconds_per_call;

/// Copies of more bytes are no slower, since no cache holds them.
const LARGEST_COPY: usize = 1 << 30;

/// What any way of doing a job must do.
#[derive(Clone, Copy, Default)]
pub struct Work {
    bytes: usize,
    operations: f64,
    is_half: bool,
    /// The least seconds, where something else than the device sets them.
    seconds: f64,
}

/// Reading each input once and writing each output once, which is this many bytes.
pub fn moving(bytes: usize) -> Work {
    Work { bytes, ..Work::default() }
}

/// Work that takes at least this long, such as copies over a link.
pub fn lasting(seconds: f64) -> Work {
    Work { seconds, ..Work::default() }
}

/// The usual count of operations for complex transforms of `len`, over `points` in all.
pub fn fft_operations(points: usize, len: usize) -> f64 {
    5.0 * points as f64 * (len as f64).log2()
}

/// For real outputs of `taps` each: direct sums, or two transforms of twice the taps if those are fewer.
pub fn filter_operations(outputs: usize, taps: usize) -> f64 {
    (2.0 * (outputs * taps) as f64).min(2.0 * fft_operations(outputs, 2 * taps))
}

impl Work {
    /// With this many `f32` operations. A multiplication and its addition are two.
    pub fn computing(self, operations: f64) -> Self {
        Self { operations, ..self }
    }

    /// Its operations are products of `f16` matrices, which a GPU has units for.
    pub fn in_half(self) -> Self {
        Self { is_half: !Device::default().is_cpu(), ..self }
    }

    /// The least seconds, or 0 if it has no limit.
    pub fn floor(self) -> f64 {
        let copying = if self.bytes > 0 { self.bytes as f64 / copy_rate(self.bytes) } else { 0.0 };
        let computing =
            if self.operations > 0.0 { self.operations / product_rate(self.is_half) } else { 0.0 };
        copying.max(computing).max(self.seconds)
    }
}

/// The bytes read and written a second by a bare copy of about this many. It finds the caches that a job of that
/// size would, and on a GPU pays for one launch.
pub fn copy_rate(bytes: usize) -> f64 {
    static RATES: Mutex<BTreeMap<usize, f64>> = Mutex::new(BTreeMap::new());
    let nearest = 1 << (bytes.clamp(2, LARGEST_COPY) as f64).log2().round() as u32;
    let measure = || match Device::default().is_cpu() {
        true => host_copy_seconds(nearest / 2),
        false => device_copy_seconds(nearest / 2).expect("the driver copies"),
    };
    let mut rates = RATES.lock().expect("no measurement has failed");
    *rates.entry(nearest).or_insert_with(|| nearest as f64 / measure())
}

/// The quicker of `memcpy` and a change of sign. On some processors `memcpy` is ten times slower at some sizes.
fn host_copy_seconds(len: usize) -> f64 {
    let (source, mut target) = (vec![1_u8; len], vec![2_u8; len]);
    let by_memcpy = seconds_per_call(|| black_box(&mut target).copy_from_slice(black_box(&source)));
    let x = random(len.div_ceil(4), 1);
    by_memcpy.min(seconds_per_call(|| (-&x).eval().expect("it fits")))
}

fn device_copy_seconds(len: usize) -> Result<f64, DriverError> {
    let context = CudaContext::new(0)?;
    // SAFETY: the buffers are used on one stream only.
    unsafe { context.disable_event_tracking() };
    let stream = context.new_stream()?;
    let (source, mut target) = (stream.alloc_zeros::<u8>(len)?, stream.alloc_zeros::<u8>(len)?);
    const COPIES: usize = 32;
    let copies = || {
        let queued = (0..COPIES).try_for_each(|_| stream.memcpy_dtod(&source, &mut target));
        queued.and_then(|()| stream.synchronize()).expect("the driver copies");
    };
    Ok(seconds_per_call(copies) / COPIES as f64)
}

/// The operations a second of a large matrix product, by cuBLAS or faer.
pub fn product_rate(is_half: bool) -> f64 {
    static RATES: [OnceLock<f64>; 2] = [OnceLock::new(), OnceLock::new()];
    *RATES[usize::from(is_half)].get_or_init(|| {
        let order = if Device::default().is_cpu() { 1024 } else { 4096 };
        let a = random((order, order), 1);
        let half = a.cast::<f16>().evaluated().expect("it fits");
        let product = || if is_half { half.matmul(&half).eval() } else { a.matmul(&a).eval() };
        product().expect("the device multiplies matrices");
        2.0 * order.pow(3) as f64 / seconds_per_call(|| product().expect("it has run"))
    })
}

/// So many bytes, and complex transforms of `len` over so many points in all.
pub fn transforming(bytes: usize, points: usize, len: usize) -> Work {
    moving(bytes).computing(fft_operations(points, len))
}

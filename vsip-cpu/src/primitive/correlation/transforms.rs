//! Correlation with many real taps by overlap-save in two dimensions. A block is transformed while it
//! is in cache, and the direct sum then replaces the rows that the accuracy guard rejects.
//!
//! The guard is [`Guard`] without its envelope. With real samples, the upper and the lower half of
//! a block share a transform as its real and imaginary parts.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;
use std::{fmt, slice};

use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::primitive::{Correlation, Guard, Transform};
use vsip_core::{Complex, DType, Result};

use super::Correlator;
use super::blocking::Blocking;
use super::sums::PATCH_ROWS;
use super::task::Task;
use crate::level::{Compiled, Level, Routine};
use crate::math::Float;
use crate::parallel;
use crate::primitive::Listed;
use crate::primitive::fft::{Plan, Precision};
use crate::primitive::fir::{Memory, as_reals, filter_costs, peak};

/// The sides of a frame, unless the taps would take up most of it. The largest stays in the L2 cache.
const SIDES: [usize; 3] = [64, 128, 256];
/// The most that the transforms may cost beside the direct sum, which may have to run as well.
const MAX_GAMBLE: f64 = 0.6;

/// The rows and the columns of a frame, if transforms are much quicker than the direct sum. The batch
/// has no say, so an image has the same bits in any.
pub fn frame_shape(correlation: &Correlation, level: Level) -> Option<[usize; 2]> {
    let Correlation { rows, columns, sample_type, tap_type, .. } = *correlation;
    let sides = |taps: usize| {
        let roomy = (2 * taps).next_power_of_two();
        SIDES.into_iter().filter(move |&side| side > taps).chain([roomy.max(SIDES[0])])
    };
    let points = |shape: [usize; 2]| {
        let [down, across, _] = blocking(correlation, shape).counts(correlation);
        // The taps take one transform, and a block two.
        (down as f64 * across as f64 + 0.5) * shape[0] as f64 * shape[1] as f64
    };
    let shapes = sides(rows.taps).flat_map(|height| sides(columns.taps).map(move |w| [height, w]));
    let best = shapes.min_by(|&a, &b| points(a).total_cmp(&points(b)))?;
    let parts = if sample_type.is_complex() { 2 } else { 1 };
    let factors = [rows.outputs, columns.outputs, rows.taps, columns.taps, parts];
    let direct: f64 = factors.map(|factor| factor as f64).iter().product();
    let repays = points(best) * filter_costs(level).point <= MAX_GAMBLE * direct;
    (repays && !tap_type.is_complex()).then_some(best)
}

/// The outputs of a transform.
fn blocking(correlation: &Correlation, [height, width]: [usize; 2]) -> Blocking {
    let Correlation { rows, columns, sample_type, .. } = *correlation;
    let halves = if sample_type.is_complex() { 1 } else { 2 };
    Blocking {
        images: 1,
        rows: rows.outputs.min(halves * (height + 1 - rows.taps)),
        columns: columns.outputs.min(width + 1 - columns.taps),
    }
}

/// `None` if the direct sum should be used.
pub fn by_transforms(
    correlation: &Correlation,
    prologue: &Stage,
    epilogue: &Stage,
    level: Level,
) -> Option<Box<dyn Listed>> {
    let shape = frame_shape(correlation, level)?;
    let blocking = blocking(correlation, shape);
    let direct = Correlator::new(correlation, blocking, false, prologue, epilogue, level);
    Some(match correlation.tap_type {
        DType::F32 => Box::new(Frames::<f32>::new(direct, shape, level)),
        _ => Box::new(Frames::<f64>::new(direct, shape, level)),
    })
}

struct Frames<T> {
    /// The fallback, which also reads the samples and stores the outputs.
    direct: Correlator,
    shape: [usize; 2],
    estimate: Compiled<*mut ()>,
    level: Level,
    precision: PhantomData<T>,
}

/// The transform of a frame: of its rows, and then of its columns.
struct Fft2<T> {
    shape: [usize; 2],
    plans: [Arc<Plan<T>>; 2],
}

/// What a launch makes of the taps.
struct Tables<'a, T> {
    /// The conjugate of their transform, divided by its size.
    spectrum: &'a [Complex<T>],
    gain: T,
    /// The row, the column and the magnitude of a few large taps.
    probes: [(usize, usize, T); Guard::PROBES],
}

/// A thread's buffers for transforms.
struct Buffers<'a, T> {
    points: &'a mut [Complex<T>],
    spare: &'a mut [Complex<T>],
    scratch: *mut u8,
}

/// One block, whose samples are in the ring.
struct Work<'a, 'b, T> {
    frames: &'a Frames<T>,
    fft: &'a Fft2<T>,
    tables: &'a Tables<'a, T>,
    buffers: &'a mut Buffers<'b, T>,
    memory: *mut u8,
    rows: Range<usize>,
    columns: usize,
    /// Whether each row must be summed directly.
    doubts: &'a mut [bool],
}

impl<T: Precision> Fft2<T> {
    fn scratch_bytes(&self) -> usize {
        let [height, width] = self.shape;
        self.plans[0].scratch_bytes([height, 1]).max(self.plans[1].scratch_bytes([1, width]))
    }

    /// Transforms the points in place.
    fn run(&self, Buffers { points, spare, scratch }: &mut Buffers<'_, T>) {
        let ([height, width], [points, spare]) = (self.shape, [points, spare]);
        // SAFETY: both buffers hold a frame, and the scratch has its size.
        unsafe {
            let (points, spare) = (points.as_mut_ptr().cast(), spare.as_mut_ptr().cast());
            self.plans[0].run([height, 1], points, spare, *scratch, false);
            self.plans[1].run([1, width], spare, points, *scratch, false);
        }
    }

    /// Where the buffers start if they follow `memory`, and where they end.
    fn layout(&self, mut memory: Memory) -> ([usize; 3], usize) {
        let frame = self.shape[0] * self.shape[1] * size_of::<Complex<T>>();
        ([frame, frame, self.scratch_bytes()].map(|bytes| memory.take(bytes)), memory.bytes)
    }

    /// Buffers of zeros.
    ///
    /// # Safety
    /// `first` is aligned to a cache line, and nothing else uses their [layout](Self::layout) there.
    unsafe fn buffers<'a>(&self, first: *mut u8, before: Memory) -> Buffers<'a, T> {
        let ((starts, end), len) = (self.layout(before), self.shape[0] * self.shape[1]);
        // SAFETY: the parts are apart, and zeros initialise them.
        unsafe {
            first.add(starts[0]).write_bytes(0, end - starts[0]);
            let [points, spare, scratch] = starts.map(|start| first.add(start));
            let [points, spare] =
                [points, spare].map(|at| slice::from_raw_parts_mut(at.cast(), len));
            Buffers { points, spare, scratch }
        }
    }
}

impl<'a, T: Precision> Tables<'a, T> {
    /// `buffers` hold zeros.
    fn new(taps: &[T], row_len: usize, fft: &Fft2<T>, mut buffers: Buffers<'a, T>) -> Self {
        for (line, row) in buffers.points.chunks_mut(fft.shape[1]).zip(taps.chunks(row_len)) {
            line.iter_mut().zip(row).for_each(|(point, &tap)| point.re = tap);
        }
        fft.run(&mut buffers);
        // Relative to the largest tap, no square overflows or vanishes.
        let (largest, spectrum) = (peak(taps).widen().max(f64::MIN_POSITIVE), buffers.points);
        let squares: f64 = taps.iter().map(|tap| (tap.widen() / largest).powi(2)).sum();
        let response = peak(as_reals(spectrum)).widen() * std::f64::consts::SQRT_2;
        let gain = T::of((largest * squares.sqrt()).max(response / 8.0));
        let scale = T::of(1.0 / spectrum.len() as f64);
        spectrum.iter_mut().for_each(|bin| *bin = Complex::new(bin.re * scale, -bin.im * scale));
        let probes = std::array::from_fn(|probe| {
            let size = |&tap: &usize| Float::abs(taps[tap]).to_bits();
            let tap = (probe..taps.len()).step_by(Guard::PROBES).max_by_key(size);
            tap.map_or((0, 0, T::of(0.0)), |tap| {
                (tap / row_len, tap % row_len, Float::abs(taps[tap]))
            })
        });
        Self { spectrum, gain, probes }
    }
}

impl<T: Precision> Frames<T> {
    fn new(direct: Correlator, shape: [usize; 2], level: Level) -> Self {
        let estimate = level.compile::<Estimate<T>>();
        Self { direct, shape, estimate, level, precision: PhantomData }
    }

    /// # Safety
    /// As for `launch`; no other thread has these blocks, or the layout's memory at `memory`.
    unsafe fn run(
        &self,
        arguments: &Arguments<'_>,
        (fft, tables): (&Fft2<T>, &Tables<'_, T>),
        blocks: Range<usize>,
        memory: *mut u8,
    ) {
        let Correlator { correlation, blocking, layout, .. } = &self.direct;
        let mut doubts = vec![false; blocking.rows];
        // SAFETY: the blocks lie in the output, and the ring has room for all the samples of one.
        unsafe {
            let mut task = Task::new(&self.direct, arguments, memory);
            let mut buffers = fft.buffers(memory, layout.memory);
            for block in blocks {
                let (images, rows, columns) = blocking.block(correlation, correlation.batch, block);
                for row in rows.start..rows.end + correlation.rows.taps - 1 {
                    task.fill_row(images.start, row, &columns);
                }
                let mut work = Work {
                    frames: self,
                    fft,
                    tables,
                    buffers: &mut buffers,
                    memory,
                    rows: rows.clone(),
                    columns: columns.len(),
                    doubts: &mut doubts[..rows.len()],
                };
                (self.estimate)(&(&raw mut work).cast());
                for (patch, doubts) in work.doubts.chunks(PATCH_ROWS).enumerate() {
                    if doubts.contains(&true) {
                        let top = rows.start + patch * PATCH_ROWS;
                        let sums =
                            memory.add(layout.sums[0] + (top - rows.start) * layout.sum_pitch);
                        task.sum(
                            &(top..top + doubts.len()),
                            columns.len(),
                            [sums; 2],
                            layout.sum_pitch,
                        );
                    }
                }
                let line = images.start * correlation.rows.outputs + rows.start;
                let first = line * correlation.columns.outputs + columns.start;
                task.store(first, [1, rows.len(), columns.len()]);
            }
        }
    }
}

/// Fills the sums and the doubts of the [`Work`] at its argument.
struct Estimate<T>(PhantomData<T>);

impl<T: Precision> Routine for Estimate<T> {
    type Arguments = *mut ();

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(work: *mut ()) {
        // SAFETY: the caller lends a `Work` of this precision.
        let work = unsafe { &mut *work.cast::<Work<'_, '_, T>>() };
        work.load();
        let strongest = peak(as_reals(work.buffers.points));
        work.fft.run(work.buffers);
        // Swapping the parts on both sides makes the second transform an inverse.
        for (bin, response) in work.buffers.points.iter_mut().zip(work.tables.spectrum) {
            let product = *bin * response;
            *bin = Complex::new(product.im, product.re);
        }
        work.fft.run(work.buffers);
        work.unload(strongest);
    }
}

impl<'a, T: Precision> Work<'a, '_, T> {
    /// The real numbers in a row of the block's samples, or none below the last.
    #[inline(always)]
    fn samples(&self, row: usize) -> &'a [T] {
        let Correlator { correlation, layout, parts, .. } = &self.frames.direct;
        let exists = row < self.rows.len() + correlation.rows.taps - 1;
        let len =
            if exists { (self.columns + correlation.columns.taps - 1) * parts.sample } else { 0 };
        let start = layout.ring + (self.rows.start + row) % layout.ring_rows * layout.ring_pitch;
        // SAFETY: the ring has been filled for the block, and is not written until the next.
        unsafe { slice::from_raw_parts(self.memory.add(start).cast(), len) }
    }

    /// The rows of outputs that a frame gives.
    #[inline(always)]
    fn hop(&self) -> usize {
        self.frames.shape[0] + 1 - self.frames.direct.correlation.rows.taps
    }

    #[inline(always)]
    fn load(&mut self) {
        let ([height, width], zero) = (self.frames.shape, T::of(0.0));
        self.buffers.points.fill(Complex::new(zero, zero));
        for row in 0..height {
            let (upper, lower) = (self.samples(row), self.samples(row + self.hop()));
            let line = &mut self.buffers.points[row * width..][..width];
            if self.frames.direct.parts.sample == 2 {
                as_reals(line)[..upper.len()].copy_from_slice(upper);
            } else if lower.is_empty() {
                for (point, &re) in line.iter_mut().zip(upper) {
                    *point = Complex::new(re, zero);
                }
            } else {
                for ((point, &re), &im) in line.iter_mut().zip(upper).zip(lower) {
                    *point = Complex::new(re, im);
                }
            }
        }
    }

    /// Moves the outputs to the sums, and judges them. `strongest` is the largest sample.
    #[inline(always)]
    fn unload(&mut self, strongest: T) {
        let Correlator { correlation, layout, parts, .. } = &self.frames.direct;
        let (hop, width, zero) = (self.hop(), self.frames.shape[1], T::of(0.0));
        let terms = (correlation.rows.taps * correlation.columns.taps).min(Guard::MAX_COUNTED_TAPS);
        let floor = T::MIN_POSITIVE * T::of(self.buffers.points.len() as f64);
        let greatest = peak(as_reals(self.buffers.points));
        let reach = (self.tables.gain + floor) * (strongest + floor) + (greatest + floor);
        let threshold = T::of(Guard::MARGIN / terms as f64) * reach;
        let (is_silent, is_finite) = (strongest == zero && greatest == zero, threshold <= T::MAX);
        for row in 0..self.rows.len() {
            // SAFETY: the sums are apart from the ring, and have room for the block's outputs.
            let sums: &mut [T] = unsafe {
                let first = self.memory.add(layout.sums[0] + row * layout.sum_pitch);
                slice::from_raw_parts_mut(first.cast(), self.columns * parts.sample)
            };
            let line = &self.buffers.points[row % hop * width..];
            if parts.sample == 2 {
                for (sum, point) in sums.as_chunks_mut().0.iter_mut().zip(line) {
                    *sum = [point.im, point.re];
                }
            } else {
                for (sum, point) in sums.iter_mut().zip(line) {
                    *sum = if row < hop { point.im } else { point.re };
                }
            }
            self.doubts[row] = !is_silent && (!is_finite || self.is_weak(row, sums, threshold));
        }
    }

    /// Whether some output of a row has neither a magnitude nor probed terms above the threshold.
    #[inline(always)]
    fn is_weak(&mut self, row: usize, sums: &[T], threshold: T) -> bool {
        let parts = self.frames.direct.parts.sample;
        let probes = (self.tables.probes).map(|(down, across, weight)| {
            (&self.samples(row + down)[across * parts..][..sums.len()], weight)
        });
        let bounds = &mut as_reals(self.buffers.spare)[..sums.len()];
        bounds.fill(T::of(0.0));
        for (samples, weight) in probes {
            for (bound, &sample) in bounds.iter_mut().zip(samples) {
                *bound = *bound + weight * Float::abs(sample);
            }
        }
        let is_low = |bound: T, sum: T| (bound <= threshold) & (Float::abs(sum) <= threshold);
        let mut any = false;
        if parts == 2 {
            for (bound, sum) in bounds.as_chunks::<2>().0.iter().zip(sums.as_chunks::<2>().0) {
                any |= is_low(bound[0], sum[0]) & is_low(bound[1], sum[1]);
            }
        } else {
            for (&bound, &sum) in bounds.iter().zip(sums) {
                any |= is_low(bound, sum);
            }
        }
        any
    }
}

impl<T: Precision> Launcher for Frames<T> {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let Correlator { correlation, blocking, layout, .. } = &self.direct;
        let (pool, shape @ [height, width]) = (arguments.pool, self.shape);
        let plan = |len, inner| Plan::of(Transform::Forward, len, inner, self.level, pool);
        let fft = Fft2 { shape, plans: [plan(width, 1)?, plan(height, width)?] };
        let (row_len, room) =
            (correlation.columns.taps, pool.allocate(fft.layout(Memory::default()).1)?);
        // SAFETY: the taps are dense and of this type, and the room outlasts the tables.
        let tables = unsafe {
            let first = arguments.buffers[correlation.taps] as *const T;
            let taps = slice::from_raw_parts(first, correlation.rows.taps * row_len);
            Tables::new(taps, row_len, &fft, fft.buffers(room.address() as _, Memory::default()))
        };
        let work = 10 * height * width * (height * width).ilog2() as usize;
        let blocks = blocking.counts(correlation).iter().product();
        let memory = (pool, fft.layout(layout.memory).1);
        // SAFETY: each task has its own blocks and memory.
        parallel::for_each_range_with_memory(blocks, work, memory, |blocks, memory| unsafe {
            self.run(arguments, (&fft, &tables), blocks, memory);
        })
    }
}

impl<T> fmt::Display for Frames<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Correlator { prologue, epilogue, .. }, [height, width]) = (&self.direct, self.shape);
        write!(
            f,
            "prologue\n{prologue}correlate by transforms of {height} x {width}\nepilogue\n{epilogue}"
        )
    }
}

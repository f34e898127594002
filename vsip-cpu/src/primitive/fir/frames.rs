//! FIR filters by overlap-save. Each frame is loaded, convolved and stored while it is in cache.
//! The direct sum then replaces the outputs that the accuracy guard rejects.

use std::marker::PhantomData;
use std::ops::Range;
use std::{fmt, slice};

use vsip_core::backend::{Arguments, FilterCosts, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::primitive::{Guard, OverlapSave, Transform};
use vsip_core::{Complex, DType, Result};

use super::blocking::SLIDING_BATCH;
use super::guard::{Judge, Sizes, peak};
use super::task::Task;
use super::{Filter, Memory};
use crate::level::{Compiled, Level, Routine};
use crate::math::Float;
use crate::parallel;
use crate::primitive::Listed;
use crate::primitive::fft::{Plan, Precision};
use crate::program::Frame;

/// The direct sum gains more from wide vectors than a transform does.
pub fn filter_costs(level: Level) -> FilterCosts {
    FilterCosts {
        point: 128.0 + 4.0 * level.vector_bytes() as f64,
        launch: 1e4,
        ..FilterCosts::default()
    }
}

pub fn by_transforms(
    save: &OverlapSave,
    prologue: &Stage,
    epilogue: &Stage,
    level: Level,
) -> Box<dyn Listed> {
    let direct = Filter::new(save.fir, prologue, epilogue, level);
    match save.fir.sample_type.real() {
        DType::F32 => Box::new(Frames::<f32>::new(*save, direct, level)),
        _ => Box::new(Frames::<f64>::new(*save, direct, level)),
    }
}

struct Frames<T> {
    save: OverlapSave,
    /// The fallback, which also holds the prologue and the epilogue.
    direct: Filter,
    estimate: Compiled<*mut ()>,
    level: Level,
    precision: PhantomData<T>,
}

/// One thread's buffers, and what it needs to fill them.
struct Work<'a, T> {
    save: &'a OverlapSave,
    plan: &'a Plan<T>,
    spectrum: &'a [Complex<T>],
    judge: Option<Judge<'a, T>>,
    /// The parts of a transform's samples, with zeros after those that its outputs need.
    samples: &'a mut [T],
    points: &'a mut [Complex<T>],
    spare: &'a mut [Complex<T>],
    scratch: *mut u8,
    /// The parts of its outputs before decimation, and how many of those exist.
    outputs: &'a mut [T],
    len: usize,
    /// For each segment of the samples, and of the outputs.
    sums: &'a mut [T],
    doubts: &'a mut [bool],
}

impl<T: Precision> Frames<T> {
    fn new(save: OverlapSave, direct: Filter, level: Level) -> Self {
        Self {
            save,
            direct,
            estimate: level.compile::<Estimate<T>>(),
            level,
            precision: PhantomData,
        }
    }

    /// The outputs of a transform, before decimation.
    fn span(&self) -> usize {
        self.save.hop() * self.save.frames_together()
    }

    /// Where in a task's memory the samples, the points, the spare points, the outputs, the
    /// transform's scratch, the sums and the doubts start, after the direct sum's memory; and where
    /// they end.
    fn layout(&self, plan: &Plan<T>) -> ([usize; 7], usize) {
        let (mut memory, size): (Memory, _) = (self.direct.layout.memory, size_of::<Complex<T>>());
        let (frame, doubts) = (self.save.frame_len * size, self.span() / Guard::SEGMENT);
        let starts = [
            frame,
            frame,
            frame,
            frame,
            plan.scratch_bytes([1, 1]),
            frame / Guard::SEGMENT,
            doubts,
        ];
        (starts.map(|bytes| memory.take(bytes)), memory.bytes)
    }

    /// # Safety
    /// As for `launch`; no other thread has these transforms, or the layout's memory at `memory`.
    unsafe fn run(
        &self,
        arguments: &Arguments<'_>,
        plan: &Plan<T>,
        transforms: Range<usize>,
        memory: *mut u8,
    ) {
        let (save, (starts, end)) = (&self.save, self.layout(plan));
        let OverlapSave { fir, frame_len, overlap, .. } = *save;
        let (span, outputs, size) = (self.span(), fir.outputs(), fir.output_type().size());
        // SAFETY: the parts of the layout are apart, zeros initialise them, and each has the length
        // given here.
        let (mut work, mut task, mut epilogue) = unsafe {
            memory.add(starts[0]).write_bytes(0, end - starts[0]);
            let [samples, points, spare, estimates, scratch, sums, doubts] =
                starts.map(|start| memory.add(start));
            let work = Work {
                save,
                plan,
                spectrum: slice::from_raw_parts(arguments.buffers[save.spectrum] as _, frame_len),
                judge: save.guard.map(|guard| Judge::new(save, guard, arguments)),
                samples: slice::from_raw_parts_mut(
                    samples.cast(),
                    (overlap + span) * self.direct.parts.sample,
                ),
                points: slice::from_raw_parts_mut(points.cast(), frame_len),
                spare: slice::from_raw_parts_mut(spare.cast(), frame_len),
                scratch,
                outputs: slice::from_raw_parts_mut(estimates.cast(), 2 * save.hop()),
                len: 0,
                sums: slice::from_raw_parts_mut(sums.cast(), 2 * frame_len / Guard::SEGMENT),
                doubts: slice::from_raw_parts_mut(doubts.cast(), span / Guard::SEGMENT),
            };
            (
                work,
                Task::new(&self.direct, arguments, memory),
                Frame::new(&self.direct.epilogue, arguments),
            )
        };
        for number in transforms {
            let (channel, first) = (number / save.transforms(), number % save.transforms() * span);
            work.len = span.min(save.undecimated_len() - first);
            let kept = first.div_ceil(fir.decimation)..(first + work.len).div_ceil(fir.decimation);
            if kept.is_empty() {
                continue;
            }
            // The samples before the oldest term stay zeros.
            let parts = self.direct.parts.sample;
            let (known, rest) = work.samples.split_at_mut((overlap + work.len) * parts);
            let terms = &mut known[(overlap + 1 - fir.tap_count) * parts..];
            rest.fill(T::of(0.0));
            // SAFETY: the channel has the terms of these outputs, which only this transform makes
            // and stores.
            unsafe {
                task.signal.read(
                    channel,
                    fir.phase + first,
                    terms.len() / parts,
                    terms.as_mut_ptr().cast(),
                );
                (self.estimate)(&(&raw mut work).cast());
                work.decimate(first, &kept);
                let results = work.outputs.as_mut_ptr().cast::<u8>();
                for doubted in work.doubted(first, kept.clone(), self.direct.blocking.len) {
                    let target = results.add((doubted.start - kept.start) * size);
                    task.filter(channel..channel + 1, doubted, false, target);
                }
                epilogue.run_all(channel * outputs + kept.start, kept.len(), results, 0);
                if kept.end == outputs {
                    task.signal.save_history(channel);
                }
            }
        }
    }
}

/// Fills the outputs and the doubts of the [`Work`] at its argument, from the samples.
struct Estimate<T>(PhantomData<T>);

impl<T: Precision> Routine for Estimate<T> {
    type Arguments = *mut ();

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(work: *mut ()) {
        // SAFETY: the caller lends a `Work` of this precision.
        let work = unsafe { &mut *work.cast::<Work<'_, T>>() };
        work.convolve();
        work.judge();
    }
}

impl<T: Precision> Work<'_, T> {
    #[inline(always)]
    fn convolve(&mut self) {
        let (hop, overlap) = (self.save.hop(), self.save.overlap);
        let (points, samples) = (self.points.iter_mut(), &*self.samples);
        if self.save.fir.sample_type.is_complex() {
            as_reals(self.points).copy_from_slice(samples);
        } else if self.save.frames_together() == 2 {
            let pairs = samples.iter().zip(&samples[hop..]);
            points.zip(pairs).for_each(|(point, (&re, &im))| *point = Complex::new(re, im));
        } else {
            points.zip(samples).for_each(|(point, &re)| *point = Complex::new(re, T::of(0.0)));
        }
        // Swapping the parts on both sides makes the second transform an inverse, with the same
        // tables.
        // SAFETY: both are a frame long, and the layout has the plan's scratch.
        unsafe {
            self.plan.run(
                [1, 1],
                self.points.as_ptr().cast(),
                self.spare.as_mut_ptr().cast(),
                self.scratch,
                false,
            )
        };
        for (bin, response) in self.spare.iter_mut().zip(self.spectrum) {
            let product = *bin * response;
            *bin = Complex::new(product.im, product.re);
        }
        // SAFETY: as above.
        unsafe {
            self.plan.run(
                [1, 1],
                self.spare.as_ptr().cast(),
                self.points.as_mut_ptr().cast(),
                self.scratch,
                false,
            )
        };
        let results = &self.points[overlap..];
        if self.save.frames_together() == 2 {
            let (earlier, later) = self.outputs.split_at_mut(hop);
            for ((earlier, later), point) in earlier.iter_mut().zip(later).zip(results) {
                (*earlier, *later) = (point.im, point.re);
            }
        } else {
            for (output, point) in self.outputs.as_chunks_mut().0.iter_mut().zip(results) {
                *output = [point.im, point.re];
            }
        }
    }

    #[inline(always)]
    fn judge(&mut self) {
        let Some(judge) = &self.judge else { return };
        let OverlapSave { fir, overlap, .. } = *self.save;
        // Both FFT buffers are free now, and have room for the magnitudes.
        let (points, spare) = (as_reals(self.points), as_reals(self.spare));
        let (peak, whole) = (peak(points), self.len.next_multiple_of(Guard::SEGMENT));
        let (samples, outputs) = (&mut points[..overlap + whole], &mut spare[..self.len]);
        measure(self.samples, fir.sample_type, samples);
        measure(self.outputs, fir.output_type(), outputs);
        judge.find_doubts(Sizes { samples, outputs, peak }, self.sums, self.doubts);
    }

    /// Moves the outputs that are `kept` to the start. The transform's own begin at `first`.
    fn decimate(&mut self, first: usize, kept: &Range<usize>) {
        let (step, parts) = (self.save.fir.decimation, 2 / self.save.frames_together());
        if step == 1 {
            return;
        }
        for (index, output) in kept.clone().enumerate() {
            for part in 0..parts {
                self.outputs[index * parts + part] =
                    self.outputs[(output * step - first) * parts + part];
            }
        }
    }

    /// Runs of at most `longest` of the `kept` outputs, which cover those that the guard rejected.
    /// They are whole [`SLIDING_BATCH`]es, since fewer sums take nearly as long.
    fn doubted(
        &self,
        first: usize,
        kept: Range<usize>,
        longest: usize,
    ) -> impl Iterator<Item = Range<usize>> {
        let (step, batch_len, mut next) =
            (self.save.fir.decimation, SLIDING_BATCH.min(longest), kept.start);
        let segment = move |output: usize| (output * step - first) / Guard::SEGMENT;
        let is_doubted = move |start: usize| {
            self.doubts[segment(start)..=segment(kept.end.min(start + batch_len) - 1)]
                .contains(&true)
        };
        std::iter::from_fn(move || {
            let start = (next..kept.end).step_by(batch_len).find(|&start| is_doubted(start))?;
            let end = kept.end.min(start + longest);
            next = (start..end).step_by(batch_len).find(|&start| !is_doubted(start)).unwrap_or(end);
            Some(start..next)
        })
    }
}

pub fn as_reals<T>(numbers: &mut [Complex<T>]) -> &mut [T] {
    // SAFETY: a complex number is laid out as an array of its two parts.
    unsafe { slice::from_raw_parts_mut(numbers.as_mut_ptr().cast(), 2 * numbers.len()) }
}

/// Fills `sizes` with the magnitude of the larger part of each element.
#[inline(always)]
fn measure<T: Float>(parts: &[T], dtype: DType, sizes: &mut [T]) {
    if dtype.is_complex() {
        sizes.iter_mut().zip(parts.as_chunks::<2>().0).for_each(|(size, pair)| *size = peak(pair));
    } else {
        sizes.iter_mut().zip(parts).for_each(|(size, part)| *size = part.abs());
    }
}

impl<T: Precision> Launcher for Frames<T> {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let OverlapSave { fir, frame_len, .. } = self.save;
        let plan = Plan::<T>::of(Transform::Forward, frame_len, 1, self.level, arguments.pool)?;
        let stages = self.span() * (self.direct.prologue.work + self.direct.epilogue.work);
        let (count, work) = (
            fir.channels * self.save.transforms(),
            10 * frame_len * frame_len.ilog2() as usize + stages,
        );
        let memory = (arguments.pool, self.layout(&plan).1);
        // SAFETY: each task has its own transforms and memory.
        parallel::for_each_range_with_memory(count, work, memory, |transforms, memory| unsafe {
            self.run(arguments, &plan, transforms, memory);
        })
    }
}

impl<T> fmt::Display for Frames<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Filter { prologue, epilogue, .. } = &self.direct;
        write!(
            f,
            "prologue\n{prologue}filter by transforms of {}\nepilogue\n{epilogue}",
            self.save.frame_len
        )
    }
}

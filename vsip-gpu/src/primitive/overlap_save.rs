//! FIR filters by transforms: `frames.cuh` and `guard.cuh`, which explain the terms.
//!
//! The transforms and the direct sum that follows them want blocks of different sizes, so they are
//! separate modules.

use smallvec::{SmallVec, smallvec};
use vsip_core::DType;
use vsip_core::kernel::Stage;
use vsip_core::primitive::{Fir, Guard, OverlapSave};

use super::fft::{IN_PLACE_BUDGET, INLINE_BUDGET, Line, Passes, fft_limits, long_schedules};
use super::fir::{self, History, Wanted};
use super::{Limits, Schedule, Scratch, THREADS, WARP, affordable_lanes, cost, index_type};
use crate::kernel_key::TemplateArgument::{self, Count, Flag, Type};
use crate::kernel_key::{Skeleton, Tuning};
use crate::parameters::Parameters;

/// Room after the tile for two peaks of each warp.
const PEAK_BYTES: usize = 512;

/// A filter with its prologue and its epilogue.
struct Job<'a> {
    save: &'a OverlapSave,
    prologue: &'a Stage,
    epilogue: &'a Stage,
}

/// Where the parts of the scratch memory start, and where it ends. The points of long frames come
/// first.
#[derive(Clone, Copy)]
struct Offsets {
    peaks: usize,
    shortfalls: usize,
    doubts: usize,
    end: usize,
}

pub fn schedules(
    save: &OverlapSave,
    prologue: &Stage,
    epilogue: &Stage,
    limits: Limits,
) -> Vec<Schedule> {
    let job = Job { save, prologue, epilogue };
    let (mut schedules, offsets) = job.fused(limits).unwrap_or_else(|| job.staged(limits));
    let wanted = match save.guard {
        Some(_) => Wanted::Doubted { offset: offsets.doubts, words: job.words() },
        None => Wanted::None,
    };
    schedules.push(fir::schedule(&save.fir, wanted, prologue, epilogue));
    schedules
}

impl Job<'_> {
    fn lines(&self) -> usize {
        self.save.fir.channels * self.save.transforms()
    }

    fn segments(&self) -> usize {
        self.save.undecimated_len().div_ceil(Guard::SEGMENT)
    }

    /// The number of words in a channel's bit mask of rejected segments.
    fn words(&self) -> usize {
        self.segments().div_ceil(WARP)
    }

    /// `count` if there is a guard, and otherwise 0.
    fn if_guarded(&self, count: usize) -> usize {
        self.save.guard.map_or(0, |_| count)
    }

    /// The blocks that review a channel.
    fn reviews(&self, threads: usize) -> usize {
        self.segments().div_ceil(threads)
    }

    fn review_blocks(&self, threads: usize) -> usize {
        self.if_guarded(self.save.fir.channels * self.reviews(threads))
    }

    fn offsets(&self, point_bytes: usize) -> Offsets {
        let (channels, real_size) = (self.save.fir.channels, self.save.fir.tap_type.real().size());
        let shortfalls = point_bytes + self.if_guarded(2 * self.lines() * real_size);
        let doubts = shortfalls + self.if_guarded(channels * self.segments() * real_size);
        let end = doubts + self.if_guarded(channels * self.words() * size_of::<u32>());
        Offsets { peaks: point_bytes, shortfalls, doubts, end }
    }

    /// `None` if a frame does not fit a block.
    fn fused(&self, limits: Limits) -> Option<(Vec<Schedule>, Offsets)> {
        let &Self { save, prologue, epilogue } = self;
        let dtype = save.fir.sample_type.complex();
        if save.frame_len > fft_limits(limits).longest(dtype) {
            return None;
        }
        let (passes, team) = Passes::plan(save.frame_len, dtype);
        let line = Line::new(&passes, team, false).with_spare_bytes(PEAK_BYTES);
        let copies = save.frame_len / team * save.frames_together();
        let is_in_place = |stage: &Stage| cost(stage) * copies <= IN_PLACE_BUDGET;
        let arguments = vec![
            TemplateArgument::Passes(passes),
            Type(save.fir.sample_type),
            Type(save.fir.output_type()),
            Flag(save.guard.is_some()),
            Flag(is_in_place(prologue)),
            Flag(is_in_place(epilogue) && save.fir.decimation == 1),
            Count(affordable_lanes(prologue).min(Guard::PROBES)),
            Count(affordable_lanes(epilogue).min(4)),
        ];
        let tuning = Tuning {
            shared_bytes: line.bytes(),
            resident_blocks: line.resident_blocks(1, limits).max(1),
            inlines_routines: (cost(prologue) + cost(epilogue)) * copies <= INLINE_BUDGET,
        };
        let offsets = self.offsets(0);
        let schedule = Schedule {
            skeleton: Skeleton {
                header: "overlap_save.cuh",
                entries: &["overlap_save", "overlap_save_review"],
                threads: team,
                tuning: Some(tuning),
                arguments,
            },
            geometry: self.geometry(offsets, team, 1),
            blocks: smallvec![self.lines(), self.review_blocks(team)],
            scratch: Scratch::Bytes(offsets.end),
        };
        Some((vec![schedule], offsets))
    }

    fn staged(&self, limits: Limits) -> (Vec<Schedule>, Offsets) {
        let OverlapSave { fir, frame_len, guard, .. } = *self.save;
        let (lines, types) = (self.lines(), (fir.sample_type.complex(), self.index_type()));
        let transforms = || long_schedules(types, lines, frame_len, limits);
        let offsets = self.offsets(transforms()[0].scratch.bytes());
        let lanes = affordable_lanes(self.prologue).min(affordable_lanes(self.epilogue)).min(4);
        let tiles = frame_len / (lanes * THREADS);
        let schedule = |entries, blocks: &[usize]| Schedule {
            skeleton: Skeleton {
                header: "overlap_save_staging.cuh",
                entries,
                threads: THREADS,
                tuning: None,
                arguments: vec![
                    Type(fir.sample_type.real()),
                    Type(fir.sample_type),
                    Type(fir.output_type()),
                    Flag(guard.is_some()),
                    Count(lanes),
                ],
            },
            geometry: self.geometry(offsets, THREADS, tiles),
            blocks: SmallVec::from_slice(blocks),
            scratch: Scratch::Bytes(offsets.end),
        };
        let all = lines * tiles;
        let (load, store) = match guard {
            Some(_) => (
                schedule(&["frames_clear", "frames_load"], &[(2 * lines).div_ceil(THREADS), all]),
                schedule(
                    &["frames_measure", "frames_store", "frames_review"],
                    &[all, all, self.review_blocks(THREADS)],
                ),
            ),
            None => (schedule(&["frames_load"], &[all]), schedule(&["frames_store"], &[all])),
        };
        let multiply = schedule(&["frames_multiply"], &[all]);
        let parts = [vec![load], transforms(), vec![multiply], transforms(), vec![store]];
        let schedules = parts.into_iter().flatten().collect();
        (schedules, offsets)
    }

    fn index_type(&self) -> DType {
        let OverlapSave { fir, frame_len, .. } = *self.save;
        let reach = self.lines().saturating_mul(2 * frame_len).max(fir.channels * fir.tap_count);
        index_type(self.prologue, reach)
    }

    fn geometry(&self, offsets: Offsets, threads: usize, tiles: usize) -> Parameters {
        let OverlapSave { fir, frame_len, overlap, spectrum, guard } = *self.save;
        let Fir { channels, len, tap_count, .. } = fir;
        let mut geometry = Parameters::new(self.index_type());
        let history =
            History { before: fir.history, after: None, channels, len, kept: tap_count - 1 };
        history.append_to(&mut geometry, 0, THREADS);
        geometry
            .buffer(Some(spectrum))
            .buffer(guard.map(|guard| guard.gain))
            .buffer(guard.map(|guard| guard.rows))
            .buffer(guard.map(|guard| guard.weights))
            .buffer(guard.map(|guard| guard.envelope))
            .scratch()
            .scratch_at(offsets.peaks)
            .scratch_at(offsets.shortfalls)
            .scratch_at(offsets.doubts)
            .indices([fir.signal_len.unwrap_or(0)])
            .indices([channels, len, fir.phase, self.save.undecimated_len(), fir.outputs()])
            .indices([frame_len, overlap, tap_count.min(Guard::MAX_COUNTED_TAPS)])
            .indices([
                (tap_count / Guard::SEGMENT).saturating_sub(1),
                self.segments(),
                self.words(),
            ])
            // Beyond the block all decimations act alike, and this one fits an index.
            .divisors([
                self.save.transforms(),
                self.reviews(threads),
                fir.decimation.min(len),
                tiles,
            ]);
        geometry
    }
}

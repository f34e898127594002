//! Generated transforms: `fft.cuh`, which explains the terms.

use smallvec::smallvec;
use vsip_core::kernel::Stage;
use vsip_core::layout::Split;
use vsip_core::primitive::Transform;

use super::passes::{MAX_THREADS, Passes};
use super::{Chain, transposed_bytes};
use crate::kernel_key::TemplateArgument::{self, Count, Flag, Kind};
use crate::kernel_key::{Skeleton, Tuning};
use crate::parameters::Parameters;
use crate::primitive::{
    Limits, SECTOR_BYTES, Schedule, Scratch, affordable_lanes, cost, index_type,
};

const WARP: usize = 32;
/// Small blocks wait less at barriers.
const MIN_THREADS: usize = 128;
/// The banks of shared memory, side by side.
const BANKS_BYTES: usize = 128;
/// What a block should read of each row of strided lines, to keep the memory near its full speed.
const STRIDED_RUN_BYTES: usize = 256;
/// The lines that a block should store side by side. Its loads run along them, and more would cut
/// those too short.
const TRANSPOSED_LINES: usize = 8;
/// Of a multiprocessor.
const REGISTERS: usize = 1 << 16;
/// The registers that a thread needs besides its points.
const SPARE_REGISTERS: usize = 40;
/// A smaller allowance, used where otherwise not even one block would fit.
const MIN_SPARE_REGISTERS: usize = 32;
/// As in `fft.cuh`.
const IN_PLACE: usize = 0;
/// The most that all the copies of a stage may cost, if it is to run in place.
pub const IN_PLACE_BUDGET: usize = 2048;
/// The most that the copies of all the stages may cost, if their routines are to be inlined.
pub const INLINE_BUDGET: usize = 1536;

/// Counts of lines whose elements lie side by side in memory.
#[derive(Clone, Copy)]
struct SideBySide {
    in_a_sector: usize,
    /// In a block.
    wanted: usize,
}

impl SideBySide {
    fn of(fft: &Chain<'_>, epilogue: &Stage) -> Option<Self> {
        if fft.split.inner > 1 {
            let bytes = fft.dtype.size();
            return Some(Self {
                in_a_sector: SECTOR_BYTES / bytes,
                wanted: STRIDED_RUN_BYTES / bytes,
            });
        }
        let in_a_sector = SECTOR_BYTES / transposed_bytes(epilogue)?;
        Some(Self { in_a_sector, wanted: in_a_sector.max(TRANSPOSED_LINES) })
    }
}

/// The work of one team, and the room that it takes.
pub struct Line {
    team: usize,
    points_per_thread: usize,
    point_bytes: usize,
    pitch: usize,
}

impl Line {
    pub fn new(passes: &Passes, team: usize, is_strided: bool) -> Self {
        let (point_bytes, mut pitch) = (passes.dtype.size(), passes.padded_len());
        // Teams that share a warp should start in different banks.
        let banks = BANKS_BYTES / point_bytes;
        if !is_strided && team == 1 {
            pitch |= 1;
        } else if !is_strided && team < banks {
            pitch = (pitch - team).next_multiple_of(banks) + team;
        }
        Self { team, points_per_thread: passes.points_per_thread(team), point_bytes, pitch }
    }

    /// The same, with room after its points.
    pub fn with_spare_bytes(self, bytes: usize) -> Self {
        Self { pitch: self.pitch + bytes.div_ceil(self.point_bytes), ..self }
    }

    pub fn bytes(&self) -> usize {
        self.pitch * self.point_bytes
    }

    /// How many blocks of `lines` a multiprocessor has room for, without spilling registers.
    pub fn resident_blocks(&self, lines: usize, limits: Limits) -> usize {
        let threads = (lines * self.team).next_multiple_of(WARP);
        let held = self.points_per_thread * self.point_bytes / 4;
        let with_spare = |spare: usize| REGISTERS / (threads * (held + spare));
        let by_registers = with_spare(SPARE_REGISTERS).max(with_spare(MIN_SPARE_REGISTERS).min(1));
        let by_threads = (MAX_THREADS / threads).min(by_registers);
        by_threads.min(limits.shared_bytes / (lines * self.bytes()))
    }

    fn per_block(&self, side_by_side: Option<SideBySide>, limits: Limits) -> usize {
        let mut lines = MIN_THREADS.div_ceil(self.team);
        if let Some(SideBySide { wanted, .. }) = side_by_side {
            lines = lines.next_power_of_two().max(wanted);
        }
        // A second block computes while the first waits for memory, but whole sectors matter more.
        let sector_lines = side_by_side.map_or(0, |lines| lines.in_a_sector);
        let wanted = |lines| if lines <= sector_lines { 1 } else { 2 };
        while lines > 1 && self.resident_blocks(lines, limits) < wanted(lines) {
            lines /= 2;
        }
        lines
    }
}

/// `None` if the length has no passes or does not fit the device's shared memory.
pub fn schedule(fft: &Chain<'_>, limits: Limits) -> Option<Schedule> {
    let (prologue, epilogue) = (fft.links[0].0, fft.epilogue);
    let Split { outer, len, inner } = fft.split;
    let (passes, team) = Passes::plan(len, fft.dtype)?;
    let side_by_side = SideBySide::of(fft, epilogue);
    let is_strided = side_by_side.is_some();
    let line = Line::new(&passes, team, is_strided);
    if line.bytes() > limits.shared_bytes {
        return None;
    }
    let lines = line.per_block(side_by_side, limits);

    let kinds = fft.links.iter().map(|link| link.1);
    let fills_sectors = is_strided || team * fft.dtype.size() >= SECTOR_BYTES;
    let readers = kinds.clone().map(Some).chain([None]);
    let lanes = fft.stages().zip(readers).map(|(stage, reader)| {
        // A real inverse reads each bin in two threads.
        let suits_registers = reader != Some(Transform::RealInverse)
            && cost(stage) * line.points_per_thread <= IN_PLACE_BUDGET;
        let looped = affordable_lanes(stage).min(8).min(line.points_per_thread);
        Count(if fills_sectors && suits_registers { IN_PLACE } else { looped })
    });
    let has_whole_lines = |stage: &Stage| {
        let line_len = stage.element_count() / outer;
        stage.shape.last().is_some_and(|row_len| row_len.is_multiple_of(line_len))
    };
    let is_in_rows = inner == 1 && fft.stages().all(has_whole_lines);
    let total_cost: usize = fft.stages().map(cost).sum();
    let shape = [
        TemplateArgument::Passes(passes),
        Count(lines),
        Count(line.pitch),
        Flag(is_strided),
        Flag(is_in_rows),
    ];
    let arguments = shape.into_iter().chain(kinds.map(Kind)).chain(lanes).collect();

    let mut geometry = Parameters::new(index_type(prologue, outer * inner));
    geometry.indices([outer * inner]).divisors([inner]);
    Some(Schedule {
        skeleton: Skeleton {
            header: "fft.cuh",
            entries: if fft.links.len() > 1 { &["fft_chain"] } else { &["fft"] },
            threads: lines * team,
            tuning: Some(Tuning {
                shared_bytes: lines * line.bytes(),
                resident_blocks: line.resident_blocks(lines, limits).max(1),
                inlines_routines: total_cost * line.points_per_thread <= INLINE_BUDGET,
            }),
            arguments,
        },
        geometry,
        blocks: smallvec![(outer * inner).div_ceil(lines)],
        scratch: Scratch::NONE,
    })
}

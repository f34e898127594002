//! The transforms of one block: `fft_block.cuh`, which explains the terms.

use vsip_core::kernel::Stage;
use vsip_core::primitive::Transform;

use super::{Chain, Passes};
use crate::kernel_key::TemplateArgument::{self, Count, Flag, Kind};
use crate::primitive::course::{Course, later_axes};
use crate::primitive::{Limits, SECTOR_BYTES, affordable_lanes, cost};

/// The banks of shared memory, side by side.
const BANKS_BYTES: usize = 128;
/// What separating the bins of a real transform takes.
const BIN_REGISTERS: usize = 16;
/// As in `fft_block.cuh`.
const IN_PLACE: usize = 0;
/// The most that all the copies of a stage may cost, if it is to run in place.
pub const IN_PLACE_BUDGET: usize = 2048;
/// The most that the copies of all the stages may cost, if their routines are to be inlined.
pub const INLINE_BUDGET: usize = 1536;

/// The work of one team, and the room that it takes.
#[derive(Clone, Copy)]
pub struct Line {
    pub team: usize,
    pub points_per_thread: usize,
    /// Those that a thread needs for its points.
    pub registers: usize,
    is_strided: bool,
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
        let points_per_thread = passes.points_per_thread(team);
        let registers =
            points_per_thread * point_bytes / 4 + if passes.is_real { BIN_REGISTERS } else { 0 };
        Self { team, points_per_thread, registers, is_strided, point_bytes, pitch }
    }

    /// The same, with room after its points.
    pub fn with_spare_bytes(self, bytes: usize) -> Self {
        Self { pitch: self.pitch + bytes.div_ceil(self.point_bytes), ..self }
    }

    pub fn bytes(&self) -> usize {
        self.pitch * self.point_bytes
    }

    /// How many blocks of `lines` a multiprocessor has room for.
    pub fn resident_blocks(&self, lines: usize, limits: Limits) -> usize {
        limits.resident_blocks(lines * self.team, self.registers, lines * self.bytes())
    }
}

pub struct Block {
    line: Line,
    lines: usize,
    /// Those of `fft` in `fft.cuh`.
    pub arguments: Vec<TemplateArgument>,
    /// Whether the first prologue reaches the tile, and whether the epilogue does.
    pub ends_use_tile: [bool; 2],
    /// Roughly the instructions in all the copies of the stages.
    pub code_size: usize,
}

impl Block {
    pub fn new(fft: &Chain<'_>, passes: Passes, line: Line, lines: usize) -> Self {
        let fills_sectors = line.is_strided || line.team * line.point_bytes >= SECTOR_BYTES;
        let code_size = |stage: &Stage| {
            cost(stage) * line.points_per_thread * (fft.line_len(stage) / passes.line_len())
        };
        let lanes_of = |stage: &Stage| {
            let looped = affordable_lanes(stage).min(8).min(line.points_per_thread);
            if fills_sectors && code_size(stage) <= IN_PLACE_BUDGET { IN_PLACE } else { looped }
        };
        let lanes: Vec<usize> = fft.stages().map(lanes_of).collect();
        let last = fft.links.len() - 1;
        let ends_use_tile = [
            lanes[0] != IN_PLACE || fft.links[0].1 == Transform::RealInverse,
            lanes[last + 1] != IN_PLACE || fft.links[last].1 == Transform::RealForward,
        ];
        let code_size = fft.stages().map(code_size).sum();
        let inner = fft.first.split.inner;
        let axes = |stage: &Stage| later_axes(stage, fft.line_len(stage), inner);
        let most_axes = fft.stages().map(axes).try_fold(0, |most, axes| Some(axes?.max(most)));
        let shape = [
            TemplateArgument::Passes(passes),
            Count(lines),
            Count(line.pitch),
            Flag(line.is_strided),
            TemplateArgument::Course(Course::of(most_axes, inner)),
        ];
        let kinds = fft.links.iter().map(|link| Kind(link.1));
        let arguments =
            shape.into_iter().chain(kinds).chain(lanes.into_iter().map(Count)).collect();
        Self { line, lines, arguments, ends_use_tile, code_size }
    }

    /// The size of its tile.
    pub fn bytes(&self) -> usize {
        self.lines * self.line.bytes()
    }
}

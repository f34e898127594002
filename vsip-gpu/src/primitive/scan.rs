//! Running sums: `scan.cuh`, which explains the terms.

use smallvec::smallvec;
use vsip_core::kernel::Stage;
use vsip_core::layout::Split;
use vsip_core::primitive::Scan;

use super::{Schedule, Scratch, Share, THREADS, WARP, affordable_lanes};
use crate::kernel_key::Skeleton;
use crate::kernel_key::TemplateArgument::{Count, Flag, Type};
use crate::parameters::Parameters;

/// The elements that a thread takes in a step, as in `scan.cuh`.
const SHARE: usize = 4;
/// Enough blocks to keep a large GPU busy.
const FILLING_BLOCKS: usize = 1024;
/// With more blocks than this, reading everything twice costs more than the idle ones do.
const MAX_CUT_GROUPS: usize = 256;
/// A row's team is large enough to take it in this many steps, so a few rows keep a block busy.
const ROW_STEPS: usize = 8;
/// Lines of up to this many steps are too short to gain from a second launch.
const MAX_UNCUT_STEPS: usize = 8;

pub fn schedule(scan: &Scan, share: Option<Share>, prologue: &Stage, epilogue: &Stage) -> Schedule {
    let Split { outer, len, inner } = scan.split;
    let lines = outer * inner;

    // The order of summation. Small teams wait less, but the lanes of a warp must read neighbours.
    let uncut_spacing = [32, 16, 8].into_iter().find(|spacing| lines / spacing > MAX_CUT_GROUPS);
    let spacing = inner.next_power_of_two().min(uncut_spacing.unwrap_or(WARP));
    let of_row = if inner == 1 { len / (ROW_STEPS * SHARE) } else { 0 };
    let filling_team = (FILLING_BLOCKS * THREADS / lines).max(of_row).next_power_of_two();
    let largest_team = filling_team.clamp(WARP / spacing, THREADS / spacing);
    let team = len.div_ceil(SHARE).next_power_of_two().min(largest_team);
    let (groups, steps) = (lines.div_ceil(THREADS / team), len.div_ceil(team * SHARE));
    let is_cut = steps > MAX_UNCUT_STEPS && groups <= MAX_CUT_GROUPS;
    let part_steps = if is_cut { steps.div_ceil(FILLING_BLOCKS / groups).max(4) } else { steps };
    let parts = steps.div_ceil(part_steps);

    let Share { problems, threads } = share.unwrap_or(Share { problems: outer, threads: THREADS });
    let (lines, threads) = (problems * inner, threads.max(team * spacing));
    let groups = lines.div_ceil(threads / team);
    let max_steps = if steps == 1 { 1 } else { (4 * size_of::<f64>() / scan.dtype.size()).min(4) };
    let affordable_steps = affordable_lanes(prologue).min(affordable_lanes(epilogue)) / SHARE;

    let mut geometry = Parameters::named("ScanGeometry", prologue.program.index_type);
    geometry
        .scratch()
        .indices([lines, len, (part_steps * team * SHARE).min(len)])
        .indices([team, spacing].map(|count| count.ilog2() as usize))
        .divisors([inner, groups]);
    Schedule {
        skeleton: Skeleton {
            header: "scan.cuh",
            entries: &["scan_totals", "scan"],
            threads,
            tuning: None,
            arguments: vec![
                Type(scan.dtype),
                Flag(inner > 1),
                Count(affordable_steps.clamp(1, max_steps)),
            ],
        },
        geometry,
        blocks: smallvec![groups * (parts - 1), groups * parts],
        scratch: Scratch::Bytes((parts - 1) * lines * scan.dtype.size()),
    }
}

//! Recursive filters: `iir.cuh`, which explains the terms.

use smallvec::smallvec;
use vsip_core::DType;
use vsip_core::kernel::Stage;
use vsip_core::primitive::Iir;

use super::contiguous::{self, LoadLimits};
use super::{Schedule, Scratch, Share, THREADS, index_type};
use crate::kernel_key::TemplateArgument::{Count, Type};
use crate::kernel_key::{Skeleton, Tuning};
use crate::parameters::Parameters;

/// The registers that hold a thread's run.
const RUN_BYTES: usize = 128;
/// Enough blocks to keep a large GPU busy.
const FILLING_BLOCKS: usize = 1024;
/// As many as can have the registers for a run, a section and a scan.
const RESIDENT_THREADS: usize = 768;
/// Cutting doubles the work and takes two more launches, which fewer parts do not repay.
const MIN_PARTS: usize = 5;

pub fn schedule(iir: &Iir, share: Option<Share>, prologue: &Stage, epilogue: &Stage) -> Schedule {
    let Iir { channels, len, sections, sample_type, .. } = *iir;
    let value_type = if sample_type.is_complex() { DType::C64 } else { DType::F64 };
    let run = RUN_BYTES / value_type.size();

    // The order of the arithmetic. Many channels take small tiles, which waste less at their ends.
    // A few short ones wait less with a large tile, which fits a small GPU only in single precision.
    let threads = match len.div_ceil(THREADS * run) {
        _ if channels >= FILLING_BLOCKS => THREADS / 2,
        2..MIN_PARTS if channels <= FILLING_BLOCKS / 8 && sample_type != value_type => 2 * THREADS,
        _ => THREADS,
    };
    let team = len.div_ceil(run).next_power_of_two().min(threads);
    let cut_len = len.div_ceil((FILLING_BLOCKS / channels).max(1)).max(threads * run);
    let is_cut = len.div_ceil(cut_len.next_power_of_two()) >= MIN_PARTS;
    let part_len = if is_cut { cut_len } else { len }.next_power_of_two();
    let parts = len.div_ceil(part_len);

    // A team that loops along its channel is a whole block.
    let Share { problems: channels, threads: wanted } =
        share.unwrap_or(Share { problems: channels, threads });
    let threads = if len <= team * run { wanted.max(team) } else { threads };
    let cut_channels = if is_cut { channels } else { 0 };

    let mut geometry = Parameters::named("IirGeometry", index_type(prologue, channels * sections));
    geometry
        .buffer(Some(iir.coefficients))
        .buffer(Some(iir.state_powers))
        .buffer(iir.state)
        .buffer(iir.next_state)
        .scratch()
        .indices([channels, len, sections])
        .indices([team, part_len].map(|count| count.ilog2() as usize))
        .divisors([parts]);
    let mut arguments = vec![Type(sample_type), Type(value_type), Count(run)];
    arguments.extend(contiguous::arguments(
        prologue,
        LoadLimits { width: 4, lanes: run },
        epilogue,
    ));
    Schedule {
        skeleton: Skeleton {
            header: "iir.cuh",
            entries: &["iir_from_rest", "iir_link", "iir"],
            threads,
            tuning: Some(Tuning {
                shared_bytes: contiguous::padded_bytes(threads * run, sample_type.size()),
                resident_blocks: RESIDENT_THREADS / threads,
                inlines_routines: false,
            }),
            arguments,
        },
        geometry,
        blocks: smallvec![
            cut_channels * parts,
            cut_channels,
            channels.div_ceil(threads / team) * parts
        ],
        scratch: Scratch::Bytes(cut_channels * parts * sections * 2 * value_type.size()),
    }
}

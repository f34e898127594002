//! The room that a block needs for each local, and when: `local.cuh`, which explains the terms.

use std::ops::RangeInclusive;

use vsip_core::kernel::{Kernel, Tiling};
use vsip_core::primitive::{Elements, Tile};

use super::allocation::Region;
use crate::kernel_key::LocalLayout;

/// Shorter strides meet few of the same banks.
const MIN_PERIOD: usize = 16;

/// For blocks with so many `slots`, of which a `cluster` shares each tile. The offsets are left at 0.
pub fn locals(
    kernel: &Kernel,
    tiling: &Tiling,
    slots: usize,
    cluster: usize,
) -> Vec<(LocalLayout, Region)> {
    let local = |(number, life): (usize, RangeInclusive<usize>)| {
        let Elements { dtype, len } = tiling.locals[number];
        let plain = |len| LocalLayout { offset: 0, len, period: 0, gap: 0 };
        let (layout, room, life) = match tiling.local_window(number) {
            Some((window, row_len)) => {
                let len = ((slots * window.rate + window.overlap()) * row_len).next_power_of_two();
                // A halo lasts from step to step.
                (plain(len), len, if window.overlap() > 0 { 0..=usize::MAX } else { life })
            }
            None if cluster > 1 => {
                // A real transform moves its samples in pairs, which must stay aligned.
                let (share, gap) = (len / cluster, if dtype.is_complex() { 1 } else { 2 });
                let period =
                    stride(kernel, number).filter(|stride| stride % 2 == 0).unwrap_or(share);
                (
                    LocalLayout { period, gap, ..plain(len) },
                    share + (share - 1) / period * gap,
                    life,
                )
            }
            None => (plain(len), slots * len, life),
        };
        (layout, Region { bytes: room * dtype.size(), life })
    };
    lives(kernel, tiling).into_iter().enumerate().map(local).collect()
}

/// That of a load which transposes the local.
fn stride(kernel: &Kernel, local: usize) -> Option<usize> {
    let loads = kernel.stages().flat_map(|stage| stage.loads());
    let own = loads.filter(|(buffer, ..)| kernel.local(*buffer) == Some(local));
    own.filter_map(|(_, access, _)| access.strides.last())
        .map(|stride| stride.unsigned_abs())
        .find(|&stride| stride >= MIN_PERIOD)
}

/// Stage `k` of the kernel runs at time `2 k + 1`, and the transforms between stages.
fn lives(kernel: &Kernel, tiling: &Tiling) -> Vec<RangeInclusive<usize>> {
    let (mut lives, mut first) = (vec![0..=0; tiling.locals.len()], 1);
    for phase in &kernel.phases {
        // The stages of any primitive but a transform run by turns.
        let alternates = !matches!(phase.tile(), Some(Tile::Lines(..)));
        for (number, stage) in phase.stages().enumerate() {
            let time = if alternates { first } else { first + 2 * number };
            for local in stage.stores().filter_map(|store| kernel.local(store.0)) {
                lives[local] = time..=time;
            }
            for local in stage.loads().filter_map(|load| kernel.local(load.0)) {
                lives[local] = *lives[local].start()..=time;
            }
        }
        first += 2 * phase.stages().count();
    }
    lives
}

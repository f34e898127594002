//! Long transforms within scratch memory: `fft_pass.cuh`, which explains the terms.

use smallvec::smallvec;
use vsip_core::DType;

use super::{Line, Passes, TRANSPOSED_LINES};
use crate::kernel_key::TemplateArgument::{self, Count};
use crate::kernel_key::{Skeleton, Tuning};
use crate::parameters::Parameters;
use crate::primitive::{Limits, Schedule, Scratch};

/// The size of the largest butterfly, a block of which fits any GPU.
const BUTTERFLY_BYTES: usize = 4 << 10;

/// The forward transforms of `lines` at the start of the scratch memory, whose `len` is a power of
/// two. They use as much room again after them.
pub fn schedules(
    (dtype, index_type): (DType, DType),
    lines: usize,
    len: usize,
    limits: Limits,
) -> Vec<Schedule> {
    // An even number of passes leaves the results where the input was.
    let count = len.ilog2().div_ceil((BUTTERFLY_BYTES / dtype.size()).ilog2()).next_multiple_of(2);
    let finished = |passes: u32| 1_usize << (len.ilog2() * passes / count);
    let bytes = lines.saturating_mul(len * dtype.size());
    let pass = |number: u32| {
        let radix = finished(number + 1) / finished(number);
        let (passes, team) = Passes::plan(radix, dtype);
        let line = Line::new(&passes, team, true);
        let [source, target] = if number.is_multiple_of(2) { [0, bytes] } else { [bytes, 0] };
        let mut geometry = Parameters::new(index_type);
        geometry.scratch_at(source).scratch_at(target).divisors([len / radix, finished(number)]);
        let together = TRANSPOSED_LINES.max(32 / team);
        Schedule {
            skeleton: Skeleton {
                header: "fft_pass.cuh",
                entries: &["fft_pass"],
                threads: together * team,
                tuning: Some(Tuning {
                    shared_bytes: together * line.bytes(),
                    resident_blocks: line.resident_blocks(together, limits).max(1),
                    inlines_routines: false,
                }),
                arguments: vec![TemplateArgument::Passes(passes), Count(together)],
            },
            geometry,
            blocks: smallvec![lines * (len / radix) / together],
            scratch: Scratch::Bytes(bytes.saturating_mul(2)),
        }
    };
    (0..count).map(pass).collect()
}

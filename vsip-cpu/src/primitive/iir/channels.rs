//! Filters whole channels side by side.

use std::ops::Range;

use vsip_core::backend::Arguments;
use vsip_core::primitive::Iir;

use super::lanes::LANES;
use super::{Block, Cascade};
use crate::parallel;

/// # Safety
/// As for `Launcher::launch`.
pub unsafe fn launch(cascade: &Cascade, arguments: &Arguments<'_>) {
    let (Iir { channels, len, .. }, width) = (cascade.iir, cascade.width);
    let work = cascade.block_work().saturating_mul(len.div_ceil(cascade.steps));
    // SAFETY: each task has its own channels.
    parallel::for_each_range(channels.div_ceil(width), work, |groups| unsafe {
        run(cascade, arguments, groups.start * width..channels.min(groups.end * width));
    });
}

/// # Safety
/// As for `Launcher::launch`, and no other thread has these channels.
pub unsafe fn run(cascade: &Cascade, arguments: &Arguments<'_>, channels: Range<usize>) {
    // SAFETY: the caller's promise is the functions', and each group fits the block.
    unsafe {
        let mut block = Block::new(cascade, arguments);
        for first in channels.clone().step_by(cascade.width) {
            filter(&mut block, first..channels.end.min(first + cascade.width));
        }
    }
}

/// # Safety
/// The channels fit the block, and belong to no other thread.
unsafe fn filter(block: &mut Block<'_>, channels: Range<usize>) {
    let cascade = block.cascade;
    let (len, size) = (cascade.iir.len, cascade.stages.input_size);
    block.states().fill([0.0; LANES]);
    // SAFETY: the buffer has a state for each channel, and the runs are the rows of the block.
    unsafe {
        if let Some(buffer) = cascade.iir.state {
            let (buffer, states) = (block.arguments.buffers[buffer] as *mut f64, block.states());
            for (row, channel) in channels.clone().enumerate() {
                cascade.for_each_number(buffer, channel, |source, number, part| {
                    states[number][row * cascade.parts + part] = *source;
                });
            }
        }
        for done in (0..len).step_by(cascade.steps) {
            let (steps, rows) = (cascade.steps.min(len - done), block.rows);
            // Whole channels follow one another, and make one run.
            let (runs, run_len) =
                if steps == len { (1, channels.len() * len) } else { (channels.len(), steps) };
            let runs = (0..runs)
                .map(|run| ((channels.start + run) * len + done, rows.add(run * steps * size)));
            runs.clone().for_each(|(start, row)| block.runner.reader.read(start, run_len, row));
            block.load_lanes(steps, channels.len() * steps);
            block.filter(0..steps, true);
            block.collect(steps, channels.len());
            runs.for_each(|(start, row)| block.runner.write(start, run_len, row));
        }
        channels.enumerate().for_each(|(row, channel)| block.keep_state(row, channel));
    }
}

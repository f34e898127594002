//! Bytes as words, or words as bytes. The epilogue reads the strip that the prologue has filled.

use std::fmt;
use std::ops::Range;

use vsip_core::Result;
use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::primitive::Bitcast;

use super::stages::Stages;
use crate::level::Level;
use crate::parallel;

/// The words of a strip, which stays in L1.
const STRIP: usize = 1024;

pub struct Bitcaster {
    bitcast: Bitcast,
    stages: Stages,
}

impl Bitcaster {
    pub fn new(bitcast: Bitcast, prologue: &Stage, epilogue: &Stage, level: Level) -> Self {
        let stages = Stages::new((prologue, bitcast.from), (epilogue, bitcast.to), level);
        Self { bitcast, stages: stages.read_in_order() }
    }

    /// # Safety
    /// As for `launch`, and no other thread has these strips.
    unsafe fn run(&self, arguments: &Arguments<'_>, strips: Range<usize>) {
        let ([inputs, outputs], mut words) = (self.bitcast.per_word(), [0_u64; STRIP]);
        // SAFETY: a strip fits `words`, any bytes are elements of either type, and each strip has its own outputs.
        unsafe {
            let mut runner = self.stages.open(arguments);
            for start in strips.map(|strip| strip * STRIP) {
                let len = STRIP.min(self.bitcast.words - start);
                runner.reader.read(start * inputs, len * inputs, words.as_mut_ptr().cast());
                if cfg!(target_endian = "big") {
                    words = words.map(u64::swap_bytes);
                }
                runner.write(start * outputs, len * outputs, words.as_ptr().cast());
            }
        }
    }
}

impl Launcher for Bitcaster {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let (words, work) = (self.bitcast.words, size_of::<u64>() * self.stages.work());
        // SAFETY: each task has its own strips.
        parallel::for_each_range(words.div_ceil(STRIP), words.min(STRIP) * work, |strips| unsafe {
            self.run(arguments, strips);
        });
        Ok(())
    }
}

impl fmt::Display for Bitcaster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.stages.list(f, format_args!("bitcast in strips of {STRIP} words"))
    }
}

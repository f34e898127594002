//! Bicubic interpolation. The weights of a strip of positions are worked out once, for all the
//! images.

mod strip;

use std::fmt;
use std::ops::Range;

use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::primitive::Bicubic;
use vsip_core::{DType, Result};

use super::stages::Stages;
use crate::level::{Compiled, Level};
use crate::parallel;
use crate::scratch::Scratch;
use strip::{Blend, GROUP, Locate, STRIP, Strip, Workspace};

/// The work of one output.
const WORK: usize = 64;

pub struct Interpolator {
    bicubic: Bicubic,
    stages: Stages,
    locate: Compiled<Strip>,
    blend: Compiled<Strip>,
}

impl Interpolator {
    pub fn new(bicubic: Bicubic, prologue: &Stage, epilogue: &Stage, level: Level) -> Self {
        let blend = match bicubic.sample_type {
            DType::U8 => level.compile::<Blend<u8>>(),
            DType::U16 => level.compile::<Blend<u16>>(),
            _ => level.compile::<Blend<f32>>(),
        };
        let locate = match bicubic.position_type {
            DType::F32 => level.compile::<Locate<f32>>(),
            _ => level.compile::<Locate<f64>>(),
        };
        let stages = Stages::new((prologue, bicubic.position_type), (epilogue, DType::F32), level);
        Self { bicubic, stages, locate, blend }
    }

    /// Each item is one strip of one image, and the images of a strip come together.
    ///
    /// # Safety
    /// As for `launch`, and no other thread has these items.
    unsafe fn run(&self, arguments: &Arguments<'_>, items: Range<usize>) {
        let Bicubic { batch, height, width, count, sample_type, images, .. } = self.bicubic;
        let scratch = Scratch::new(size_of::<Workspace>());
        let workspace = scratch.at(0).cast::<Workspace>();
        // SAFETY: zeros make a workspace, a strip fits it, and each item has its own outputs.
        unsafe {
            workspace.write_bytes(0, 1);
            let mut runner = self.stages.open(arguments);
            for item in items.clone() {
                let (start, image) = (item / batch * STRIP, item % batch);
                let len = STRIP.min(count - start);
                let first = arguments.buffers[images] + image * height * width * sample_type.size();
                let (groups, lens) = (len.div_ceil(GROUP), [height, width]);
                let strip = Strip { workspace, groups, image: first as *const u8, lens };
                if image == 0 || item == items.start {
                    let target = |axis: usize| {
                        ((&raw mut (*workspace).positions[axis]).cast(), self.stages.input_size)
                    };
                    runner.reader.read_each(start, len, &[target(0), target(1)]);
                    (self.locate)(&strip);
                }
                (self.blend)(&strip);
                runner.write(image * count + start, len, (&raw const (*workspace).sums).cast());
            }
        }
    }
}

impl Launcher for Interpolator {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let Bicubic { batch, count, .. } = self.bicubic;
        let work = count.min(STRIP) * (WORK + self.stages.work());
        // SAFETY: each task has its own items.
        parallel::for_each_range(count.div_ceil(STRIP) * batch, work, |items| unsafe {
            self.run(arguments, items);
        });
        Ok(())
    }
}

impl fmt::Display for Interpolator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.stages.list(f, format_args!("interpolate in strips of {STRIP}"))
    }
}

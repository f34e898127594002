//! Convolution layers. A tile's features are read once, and stay in cache for each group of weights
//! in turn.

mod sums;
mod window;

use std::fmt;
use std::ops::Range;

use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::primitive::Layer;
use vsip_core::{DType, Result};

use super::stages::{StageRunner, Stages};
use crate::level::{Compiled, Level};
use crate::parallel;
use crate::vector::WithVectors;
use sums::{PATCH, Row, Sums};
use window::{Corner, FeatureWindow};

/// The pixels of a tile. Each phase has whole patches of them.
const ROWS: usize = 8;
const COLUMNS: usize = 4 * PATCH;

pub struct Convolver {
    layer: Layer,
    stages: Stages,
    fine: FeatureWindow,
    coarse: FeatureWindow,
    sum: Compiled<Row>,
}

/// The working memory of a task.
struct Workspace<'a> {
    fine: &'a mut [f32],
    coarse: &'a mut [f32],
    /// `[ROWS, COLUMNS, the outputs of all groups]`.
    sums: &'a mut [f32],
    /// One line of features or of results.
    spare: &'a mut [f32],
}

impl Convolver {
    pub fn new(layer: Layer, prologue: &Stage, epilogue: &Stage, level: Level) -> Self {
        let window = |channels: usize, scale: usize| FeatureWindow {
            height: layer.height / scale,
            width: layer.width / scale,
            channels,
            lines: ROWS / scale + 2,
            columns: COLUMNS / scale + 2,
        };
        Self {
            layer,
            stages: Stages::new((prologue, DType::F32), (epilogue, DType::F32), level),
            fine: window(layer.channels.fine, 1),
            coarse: window(layer.channels.coarse, 2),
            sum: level.compile::<WithVectors<f32, Sums>>(),
        }
    }

    /// The sums that are made for each pixel.
    fn sum_pitch(&self) -> usize {
        self.layer.channels.groups() * self.layer.channels.group()
    }

    /// The lengths of the parts of a [`Workspace`].
    fn workspace_lens(&self) -> [usize; 4] {
        let line = (COLUMNS + 2) * self.sum_pitch().max(self.fine.channels);
        [self.fine.len(), self.coarse.len(), ROWS * COLUMNS * self.sum_pitch(), line]
    }

    /// The tiles down and across an image.
    fn grid(&self) -> (usize, usize) {
        (self.layer.height.div_ceil(ROWS), self.layer.width.div_ceil(COLUMNS))
    }

    /// # Safety
    /// As for `launch`. No other thread has these tiles, nor `memory`, which has room for a
    /// workspace.
    unsafe fn run(&self, arguments: &Arguments<'_>, tiles: Range<usize>, memory: *mut f32) {
        let (lens, (down, across)) = (self.workspace_lens(), self.grid());
        let len = lens.iter().sum();
        // SAFETY: the memory is ours and is cleared first, and the stages are the launch's.
        let (mut memory, mut runner) = unsafe {
            memory.write_bytes(0, len);
            (std::slice::from_raw_parts_mut(memory, len), self.stages.open(arguments))
        };
        let [fine, coarse, sums, spare] =
            lens.map(|len| memory.split_off_mut(..len).expect("the lengths add up"));
        let mut workspace = Workspace { fine, coarse, sums, spare };
        let features =
            self.layer.coarse.map_or(0, |buffer| arguments.buffers[buffer]) as *const f32;
        for tile in tiles {
            let (top, left) = (tile / across % down * ROWS, tile % across * COLUMNS);
            let corner = Corner { image: tile / across / down, top, left };
            let spare = workspace.spare.as_mut_ptr().cast();
            // SAFETY: windows read only features that exist, a line at a time, and the tile is
            // ours.
            unsafe {
                self.fine.fill(workspace.fine, corner, |start, len| {
                    runner.view(start, len, spare).cast()
                });
                let halfway = Corner { top: top / 2, left: left / 2, ..corner };
                self.coarse.fill(workspace.coarse, halfway, |start, _| features.add(start));
                self.add_up(arguments, &mut workspace, corner);
                self.run_epilogue(&mut runner, &mut workspace, corner);
            }
        }
    }

    /// # Safety
    /// As for `launch`.
    unsafe fn add_up(
        &self,
        arguments: &Arguments<'_>,
        workspace: &mut Workspace<'_>,
        corner: Corner,
    ) {
        let Layer { height, width, channels, weights, bias, .. } = self.layer;
        let [weights, bias] = [weights, bias].map(|buffer| arguments.buffers[buffer] as *const f32);
        let (rows, columns) = (ROWS.min(height - corner.top), COLUMNS.min(width - corner.left));
        let (stride, pitch) = (if channels.coarse > 0 { 2 } else { 1 }, self.sum_pitch());
        for group in 0..channels.groups() {
            let list = |list: usize| weights.wrapping_add(channels.list_start(group, list));
            for phase in 0..stride * stride {
                let x = phase % 2;
                for y in (phase / 2..rows).step_by(stride) {
                    let fine = self.fine.terms(workspace.fine, (y, x), 3, list(4));
                    let coarse =
                        self.coarse.terms(workspace.coarse, (y.div_ceil(2), x), 2, list(phase));
                    let first = (y * COLUMNS + x) * pitch + group * channels.group();
                    let row = Row {
                        sums: workspace.sums[first..].as_mut_ptr(),
                        sum_pitch: stride * pitch,
                        pixels: columns / stride,
                        group: channels.group(),
                        bias: bias.wrapping_add(group * channels.group()),
                        near: if stride == 2 { coarse } else { fine },
                        spread: (stride == 2).then_some(fine),
                    };
                    // SAFETY: the windows and the sums span a whole tile, and the buffers have this
                    // group.
                    unsafe { (self.sum)(&row) };
                }
            }
        }
    }

    /// Runs the epilogue on the tile's sums, skipping the channels that only pad a group.
    ///
    /// # Safety
    /// No other thread has this tile.
    unsafe fn run_epilogue(
        &self,
        runner: &mut StageRunner<'_>,
        workspace: &mut Workspace<'_>,
        corner: Corner,
    ) {
        let ((height, width), outputs) = (self.layer.output_size(), self.layer.channels.outputs);
        let (scale, pitch) = (1 + usize::from(self.layer.pools), self.sum_pitch());
        let (top, left) = (corner.top / scale, corner.left / scale);
        let len = (COLUMNS / scale).min(width - left) * outputs;
        for (y, sums) in (top..height).zip(workspace.sums.chunks_exact(scale * COLUMNS * pitch)) {
            let pixel = |number: usize| &sums[number * pitch..][..outputs];
            let targets = workspace.spare[..len].chunks_exact_mut(outputs).enumerate();
            let results = if self.layer.pools {
                for (x, target) in targets {
                    target.copy_from_slice(pixel(2 * x));
                    for other in [1, COLUMNS, COLUMNS + 1].map(|k| pixel(2 * x + k)) {
                        target.iter_mut().zip(other).for_each(|(a, &b)| *a = greater(*a, b));
                    }
                }
                workspace.spare.as_ptr()
            } else if outputs < pitch {
                targets.for_each(|(x, target)| target.copy_from_slice(pixel(x)));
                workspace.spare.as_ptr()
            } else {
                sums.as_ptr()
            };
            let start = ((corner.image * height + y) * width + left) * outputs;
            // SAFETY: these are the tile's outputs in this row.
            unsafe { runner.write(start, len, results.cast()) };
        }
    }
}

/// The greater of two sums, or a NaN if there is one.
fn greater(left: f32, right: f32) -> f32 {
    if (left > right) | left.is_nan() { left } else { right }
}

impl Launcher for Convolver {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let (Layer { batch, channels, .. }, (down, across)) = (self.layer, self.grid());
        let work = ROWS * COLUMNS * self.sum_pitch() * (9 * channels.fine + 4 * channels.coarse);
        let memory =
            (arguments.pool, self.workspace_lens().iter().sum::<usize>() * size_of::<f32>());
        // SAFETY: each task has its own tiles and memory.
        parallel::for_each_range_with_memory(
            batch * down * across,
            work,
            memory,
            |tiles, at| unsafe {
                self.run(arguments, tiles, at.cast());
            },
        )
    }
}

impl fmt::Display for Convolver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.stages.list(f, format_args!("convolve in tiles of {ROWS} x {COLUMNS} pixels"))
    }
}

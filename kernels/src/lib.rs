//! The CUDA C++ *skeletons*: kernel templates that `vsip-gpu` completes with generated prologues
//! and epilogues.
//!
//! They include no toolkit header, so NVRTC alone compiles them. They expect C++17, device code by
//! default, no implicit multiply-add, and two declarations ahead of them: a signed integer type
//! `Index`, and `THREADS`, the size of a block. A kernel of several phases also has their number,
//! `PHASES`, and the blocks in its `CLUSTER`.
//!
//! Each primitive's header declares a `Geometry`, which the host fills in field by field. Those that
//! can share a kernel give it a name of their own.

/// A header that a generated kernel may include.
#[derive(Clone, Copy, Debug)]
pub struct Header {
    /// The name that `#include` takes.
    pub name: &'static str,
    /// The source text.
    pub text: &'static str,
}

macro_rules! headers {
    ($($name:literal,)+) => {
        &[$(Header { name: $name, text: include_str!(concat!("../cuda/", $name)) }),+]
    };
}

/// Every header.
pub const HEADERS: &[Header] = headers![
    "arithmetic.cuh",
    "batch_phase.cuh",
    "bicubic.cuh",
    "biquad.cuh",
    "bitcast.cuh",
    "bordering.cuh",
    "butterfly.cuh",
    "cast.cuh",
    "check.cuh",
    "condition.cuh",
    "contiguous.cuh",
    "correlation.cuh",
    "divisor.cuh",
    "extremes.cuh",
    "fft.cuh",
    "fft_block.cuh",
    "fft_pass.cuh",
    "fields.cuh",
    "find.cuh",
    "fir.cuh",
    "fir_phase.cuh",
    "fold_runs.cuh",
    "folds.cuh",
    "frames.cuh",
    "global_histogram.cuh",
    "guard.cuh",
    "histogram.cuh",
    "history.cuh",
    "householder.cuh",
    "iir.cuh",
    "jacobi.cuh",
    "layer.cuh",
    "layer_window.cuh",
    "line_span.cuh",
    "local.cuh",
    "magnitude.cuh",
    "map.cuh",
    "matrices.cuh",
    "opaque.cuh",
    "overlap_save.cuh",
    "overlap_save_staging.cuh",
    "phases.cuh",
    "philox.cuh",
    "prefix.cuh",
    "radix.cuh",
    "radix_select.cuh",
    "radix_sort.cuh",
    "rank.cuh",
    "rank_tile.cuh",
    "rank_wavelet.cuh",
    "recurrence.cuh",
    "reduce.cuh",
    "resample.cuh",
    "saturate.cuh",
    "scan.cuh",
    "scatter.cuh",
    "search.cuh",
    "segmented.cuh",
    "sine.cuh",
    "sliding.cuh",
    "sort.cuh",
    "sort_items.cuh",
    "sort_runs.cuh",
    "span.cuh",
    "stockham.cuh",
    "strided.cuh",
    "team.cuh",
    "tensor_core.cuh",
    "tile.cuh",
    "tiled.cuh",
    "toeplitz.cuh",
    "transform.cuh",
    "types.cuh",
    "warp_solves.cuh",
    "weight_gradient.cuh",
    "whole_batch.cuh",
];

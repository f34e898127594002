//! Kernels of every primitive, in each of its types and over a wide range of sizes. They are never
//! run.

use vsip_core::DType::{self, *};
use vsip_core::kernel::{Access, Instruction, Kernel, Program, Source, Stage, Step, Store};
use vsip_core::layout::{Edge, Split};
use vsip_core::primitive::{
    Bicubic, Bitcast, Channels, Correlation, CorrelationAxis, Fft, Find, Fir, Fold, Guard,
    Histogram, Iir, Layer, OverlapSave, Primitive, Rank, Read, Reduce, Reducer, Resample, Scan,
    Scatter, Search, SearchAxis, Sliding, Sort, Statistic, Transform, WeightGradient, WindowAxis,
};

use crate::primitive::{Limits, fft_limits};

const LENS: [usize; 12] = [2, 3, 8, 17, 32, 33, 100, 1000, 4096, 10_000, 70_000, 1 << 24];
const BATCHES: [usize; 3] = [1, 9, 2000];
const SIGNALS: [DType; 4] = [F32, F64, C32, C64];
/// The buffer that stands for any of a primitive's own.
const OWN: usize = 0;

/// Those that a device with these limits may be given.
pub fn kernels(limits: Limits) -> Vec<Kernel> {
    let mut kernels = Vec::new();
    for (rows, len) in pairs(BATCHES, LENS) {
        kernels.extend(along_an_axis(rows, len));
        kernels.extend(in_order(rows, len));
        kernels.extend(filters(rows, len));
        kernels.extend(windows(rows, len));
    }
    kernels.extend(transforms(limits).chain(searches()).chain(layers()));
    kernels.extend(weight_gradients());
    kernels
}

fn pairs<A: Copy, B>(
    first: impl IntoIterator<Item = A>,
    second: impl IntoIterator<Item = B> + Clone,
) -> impl Iterator<Item = (A, B)> {
    first.into_iter().flat_map(move |a| second.clone().into_iter().map(move |b| (a, b)))
}

/// One instruction over `len` elements, with the indices that take the most room.
fn stage(dtype: DType, source: Source, len: usize) -> Stage {
    let instructions = vec![Instruction { dtype, source }];
    Stage {
        program: Program { index_type: I64, instructions, stores: vec![], results: vec![0] },
        shape: [len][..].into(),
        accesses: vec![Access { offset: 0, strides: [1][..].into() }],
    }
}

fn loading(dtype: DType, buffer: usize, len: usize) -> Stage {
    stage(dtype, Source::Load { buffer, access: 0, displacement: None }, len)
}

fn storing(mut stage: Stage) -> Stage {
    stage.program.results.clear();
    stage.program.stores.push(Store {
        buffer: 1,
        access: 0,
        value: 0,
        displacement: None,
        condition: None,
    });
    stage
}

/// A primitive between plain loads and a plain store. All have `len` elements, on which no block's
/// size depends.
fn kernel(primitive: Primitive, [read, given]: [DType; 2], len: usize) -> Kernel {
    let (mut prologue, mut buffers) = (loading(read, 0, len), vec![read, given]);
    for operand in
        primitive.declare().operands[1..].iter().filter(|operand| operand.read == Read::Fused)
    {
        let program = &mut prologue.program;
        program.results.push(program.instructions.len());
        program
            .instructions
            .extend(loading(operand.elements.dtype, buffers.len(), len).program.instructions);
        buffers.push(operand.elements.dtype);
    }
    let epilogue = storing(stage(given, Source::Primitive(0), len));
    Kernel::new(vec![Step::new(prologue, primitive)], epilogue, buffers, vec![U64])
}

fn along_an_axis(lines: usize, len: usize) -> Vec<Kernel> {
    let (count, mut kernels) = (lines * len, Vec::new());
    for split in [Split { outer: lines, len, inner: 1 }, Split { outer: 1, len, inner: lines }] {
        for (fold, dtype) in [(Fold::Max, U8), (Fold::Product, C64), (Fold::Deviation, F64)] {
            let reduce = Primitive::Reduce(Reduce { split, reducer: Reducer { fold, dtype } });
            kernels.push(kernel(reduce, [dtype; 2], count));
        }
        for dtype in [U64, F64, C64] {
            kernels.push(kernel(Primitive::Scan(Scan { split, dtype }), [dtype; 2], count));
        }
        let scatter = Primitive::Scatter(Scatter { target: 1, split, count: len });
        let mut scatter = kernel(scatter, [U64, C64], len);
        scatter.phases[0].epilogue = loading(C64, 1, count);
        kernels.push(scatter);
    }
    for strides in [[len, 1], [1, lines]] {
        let mut epilogue = storing(loading(C64, 0, count));
        epilogue.shape = [lines, len][..].into();
        epilogue.accesses[0].strides = strides.into_iter().map(usize::cast_signed).collect();
        kernels.push(Kernel::new(Vec::new(), epilogue, vec![C64; 2], Vec::new()));
    }
    kernels
}

fn windows(rows: usize, len: usize) -> Vec<Kernel> {
    let mut kernels = Vec::new();
    let folds = [(Fold::Max, U8), (Fold::Min, F32), (Fold::Sum, F64), (Fold::Deviation, F64)];
    for (width, (fold, dtype)) in pairs([5, 101, 5000], folds) {
        let split = Split { outer: 1, len: len + width, inner: rows };
        let sliding = Primitive::Sliding(Sliding { split, width, fold, dtype });
        kernels.push(kernel(sliding, [dtype; 2], split.element_count()));
    }
    let shapes = [[1, 2], [1, 33], [64, 1], [5, 5], [1, 201], [1, 4096], [41, 41], [1, 9000]];
    for (shape, (dtype, overlaps)) in
        pairs(shapes, Vec::from_iter(pairs([U8, F32, F64], [false, true])))
    {
        let axis =
            |count, width| WindowAxis { count, width, hop: if overlaps { 1 } else { width } };
        let axes = [WindowAxis::separate(1), axis(rows, shape[0]), axis(len, shape[1])];
        let rank = Rank { axes, dtype, statistic: Statistic::Median };
        kernels.push(kernel(Primitive::Rank(rank), [dtype; 2], rows * len));
    }
    kernels
}

fn in_order(rows: usize, len: usize) -> Vec<Kernel> {
    let count = rows * len;
    let mut kernels = vec![kernel(Primitive::Find(Find { len: count, count }), [Bool, U64], count)];
    let sortable = DType::ALL.into_iter().filter(|dtype| dtype.is_integer()).chain([F32, F64]);
    for (dtype, gives_indices) in pairs(sortable, [false, true]) {
        let sort = Sort { rows, len, dtype, gives_indices };
        kernels.push(kernel(Primitive::Sort(sort), [dtype, sort.output_type()], count));
    }
    for (dtype, bins) in
        pairs([U8, U32], [1, 256, 8192, 8193, 65_536, 300_000, Histogram::MAX_BINS])
    {
        let histogram = Primitive::Histogram(Histogram { rows, len, bins, dtype });
        kernels.push(kernel(histogram, [dtype, U64], count));
    }
    for (from, to) in [(U8, U64), (U64, U8)] {
        let bitcast = Primitive::Bitcast(Bitcast { words: count, from, to });
        kernels.push(kernel(bitcast, [from, to], count * 8 / from.size()));
    }
    for sample_type in [U8, U16, F32] {
        let bicubic = Bicubic {
            batch: 1,
            height: rows,
            width: len,
            count,
            position_type: F32,
            sample_type,
            images: OWN,
        };
        kernels.push(kernel(Primitive::Bicubic(bicubic), [F32, F32], count));
    }
    kernels
}

fn filters(channels: usize, len: usize) -> Vec<Kernel> {
    let (count, history, next_history) = (channels * len, Some(OWN), Some(OWN));
    let mut kernels = Vec::new();
    for sample_type in SIGNALS {
        let iir = Iir {
            channels,
            len,
            sections: Iir::MAX_SECTIONS,
            sample_type,
            coefficients: OWN,
            state_powers: OWN,
            state: history,
            next_state: next_history,
        };
        kernels.push(kernel(Primitive::Iir(iir), [sample_type; 2], count));
        let tap_types = [sample_type.real(), sample_type.complex()];
        for (tap_type, taps) in pairs(tap_types, [1, 9, 100, 5000]) {
            let given = if tap_type.is_complex() { tap_type } else { sample_type };
            let mut add = |primitive| kernels.push(kernel(primitive, [sample_type, given], count));
            for decimation in [1, 2, 40] {
                let fir = Fir {
                    signal_len: None,
                    channels,
                    len,
                    tap_count: taps,
                    decimation,
                    phase: 0,
                    sample_type,
                    tap_type,
                    taps: OWN,
                    history,
                    next_history,
                };
                add(Primitive::Fir(fir));
                // A guard needs a whole segment of taps.
                let guard = (taps >= Guard::SEGMENT).then_some(Guard {
                    gain: OWN,
                    rows: OWN,
                    weights: OWN,
                    envelope: OWN,
                });
                let overlap = (taps - 1).next_multiple_of(Guard::SEGMENT);
                for frame_len in [2048, 8192, 16_384].into_iter().filter(|&len| len >= 2 * overlap)
                {
                    add(Primitive::OverlapSave(OverlapSave {
                        fir,
                        frame_len,
                        overlap,
                        spectrum: OWN,
                        guard,
                    }));
                }
            }
            for (up, down) in [(2, 1), (160, 147), (3, 1 << 24), (1 << 24, 1)] {
                add(Primitive::Resample(Resample {
                    channels,
                    len,
                    outputs: (len * up).div_ceil(down),
                    up,
                    down,
                    depth: taps,
                    full_branches: up,
                    phase: 0,
                    sample_type,
                    tap_type,
                    branches: OWN,
                    history,
                    next_history,
                }));
            }
            let dim =
                |len| CorrelationAxis { len, taps, before: 0, outputs: len, edge: Edge::Mirror };
            let (rows, columns) = (dim(channels), dim(len));
            add(Primitive::Correlation(Correlation {
                batch: 3,
                rows,
                columns,
                sample_type,
                tap_type,
                taps: OWN,
            }));
        }
    }
    kernels
}

/// Lengths at and beside the longest lines that fit each size of shared memory, and some that are
/// staged.
fn transforms(limits: Limits) -> impl Iterator<Item = Kernel> {
    let lens = (1..=15).map(|power| 1 << power).chain([
        3, 17, 60, 1000, 3840, 4095, 5040, 6075, 6144, 6318, 7680, 8190, 9000, 12_288, 12_600,
        16_380,
    ]);
    let forms = pairs([C32, C64], [1, 100]).collect::<Vec<_>>();
    pairs(lens, forms).filter_map(move |(len, (dtype, inner))| {
        let (split, count) = (Split { outer: 50, len, inner }, 50 * len * inner);
        let fft = Fft { split, dtype, transform: Transform::Forward };
        fft_limits(limits).admits(fft).then(|| kernel(Primitive::Fft(fft), [dtype; 2], count))
    })
}

fn searches() -> impl Iterator<Item = Kernel> {
    let shifts = [1, 2, 3, 16, 72, 80, 256, 2 * Search::REACH as usize];
    let dim = |(side, shifts)| SearchAxis {
        len: 640,
        side,
        step: side,
        blocks: 640 / side,
        first: -Search::REACH,
        shifts,
    };
    let dims: Vec<SearchAxis> = pairs([4, 16, Search::LARGEST_SIDE], shifts).map(dim).collect();
    pairs(pairs(dims.clone(), dims), [false, true]).map(|((rows, columns), keeps_best)| {
        let search =
            Search { rows, columns, is_masked: true, keeps_best, reference: OWN, guesses: None };
        kernel(Primitive::Search(search), [U8, search.output_type()], 640 * 640)
    })
}

fn layers() -> impl Iterator<Item = Kernel> {
    let inputs = pairs([0, 16, 200], [0, 3, 200]).filter(|&inputs| inputs != (0, 0));
    pairs(pairs(inputs, [3, 32, 64, 96, 200]), [F16, F32]).map(
        |(((coarse, fine), outputs), dtype)| {
            let layer = Layer {
                batch: 1,
                height: 64,
                width: 64,
                channels: Channels { coarse, fine, outputs },
                pools: false,
                dtype,
                weights: OWN,
                bias: OWN,
                coarse: (coarse > 0).then_some(OWN),
            };
            kernel(Primitive::Layer(layer), [dtype, F32], 64 * 64 * fine.max(1))
        },
    )
}

fn weight_gradients() -> impl Iterator<Item = Kernel> {
    pairs([3, 200], [3, 200]).map(|(inputs, outputs)| {
        let own =
            WeightGradient { batch: 1, height: 64, width: 64, inputs, outputs, gradient: OWN };
        kernel(Primitive::WeightGradient(own), [F16, F32], 64 * 64 * inputs)
    })
}

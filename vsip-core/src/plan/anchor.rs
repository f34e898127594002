//! Describes a group's anchors to the backend.

use super::arguments::Arguments;
use super::place::Group;
use super::{BufferSource, Graph, Item, ItemId, ScalarSource};
use crate::DType;
use crate::graph::{Filtering, Framing, Kind, LayerSizes, Method};
use crate::kernel::{
    Anchor, Bicubic, Correlation, Fft, Find, Fir, Guard, Histogram, Iir, Layer, OverlapSave,
    Reducer, Resample, Scan, Search, Sort, Stage,
};

/// `between` is the stage in the middle of a chain of two transforms.
pub(super) fn anchor_of(
    graph: &Graph,
    group: &Group,
    between: Option<Stage>,
    arguments: &mut Arguments<'_>,
) -> Anchor {
    let Some(&first) = group.anchors.first() else { return Anchor::Map };
    let item = &graph.items[first];
    let operand = |position: usize| &graph.items[item.operands[position]];
    let last_len = |item: &Item| item.shape.last().copied().unwrap_or(1);
    let (len, sample_type) = (last_len(operand(0)), operand(0).dtype);
    let rows = operand(0).len() / len;
    // A plane of a frame is read where it lies.
    let image = || graph.window(item.operands[1]).unwrap_or(BufferSource::Dense(item.operands[1]));
    let mut dense = |item: ItemId| arguments.buffer(BufferSource::Dense(item));
    match item.kind {
        Kind::Reduce { split, .. } => {
            let reducers = group.anchors.iter().filter_map(|&anchor| match graph.items[anchor] {
                Item { kind: Kind::Reduce { fold, .. }, ref operands, .. } => {
                    Some(Reducer { fold, dtype: graph.items[operands[0]].dtype })
                }
                _ => None,
            });
            Anchor::Reduce(split, reducers.collect())
        }
        Kind::Fir(ref filtering) => {
            let Filtering { decimation, phase, signal_len, method } = **filtering;
            let mut buffers = item.operands[1..].iter().copied().map(&mut dense);
            let mut next = || buffers.next().expect("the graph has given it");
            let (taps, spectrum) = (next(), (method != Method::Direct).then(&mut next));
            let guard = (method == Method::Guarded).then(|| Guard {
                gain: next(),
                rows: next(),
                weights: next(),
                envelope: next(),
            });
            let fir = Fir {
                channels: rows,
                len,
                tap_count: operand(1).len(),
                decimation,
                phase,
                signal_len,
                sample_type,
                tap_type: operand(1).dtype,
                taps,
                history: buffers.next(),
                next_history: item.companion.map(dense),
            };
            let Framing { len: frame_len, overlap } = Framing::of(fir.tap_count);
            spectrum.map_or(Anchor::Fir(fir), |spectrum| {
                Anchor::OverlapSave(OverlapSave { fir, frame_len, overlap, spectrum, guard })
            })
        }
        Kind::Resample { down, tap_count } => Anchor::Resample(Resample {
            channels: rows,
            len,
            outputs: last_len(item),
            up: operand(1).shape[0],
            down,
            depth: last_len(operand(1)),
            full_branches: (tap_count - 1) % operand(1).shape[0] + 1,
            sample_type,
            tap_type: operand(1).dtype,
            branches: dense(item.operands[1]),
            history: item.operands.get(3).copied().map(&mut dense),
            next_history: item.companion.map(dense),
            phase: arguments.scalar(ScalarSource::Item(item.operands[2])),
        }),
        Kind::Iir => Anchor::Iir(Iir {
            channels: rows,
            len,
            sections: operand(1).shape[0],
            sample_type,
            coefficients: dense(item.operands[1]),
            leaps: dense(item.operands[2]),
            state: item.operands.get(3).copied().map(&mut dense),
            next_state: item.companion.map(dense),
        }),
        Kind::Correlate(ref sweeps) => Anchor::Correlation(Correlation {
            batch: rows / sweeps[0].len,
            rows: sweeps[0],
            columns: sweeps[1],
            sample_type,
            tap_type: operand(1).dtype,
            taps: dense(item.operands[1]),
        }),
        Kind::Search { ref courses, keeps_best } => Anchor::Search(Search {
            rows: courses[0],
            columns: courses[1],
            is_masked: sample_type == DType::U16,
            keeps_best,
            guesses: item.operands[2..].first_chunk().map(|guesses| guesses.map(dense)),
            reference: arguments.buffer(image()),
        }),
        Kind::Bicubic { height, width } => Anchor::Bicubic(Bicubic {
            batch: operand(1).len() / (height * width),
            height,
            width,
            count: operand(0).len(),
            sample_type: operand(1).dtype,
            images: arguments.buffer(image()),
        }),
        Kind::Layer(ref sizes) => {
            let LayerSizes { height, width, channels, pools } = **sizes;
            Anchor::Layer(Layer {
                batch: item.shape.iter().rev().skip(3).product(),
                height,
                width,
                channels,
                pools,
                dtype: sample_type,
                weights: dense(item.operands[1]),
                bias: dense(item.operands[2]),
                coarse: item.operands.get(3).copied().map(dense),
            })
        }
        Kind::Scan { split } => Anchor::Scan(Scan { split, dtype: item.dtype }),
        Kind::Histogram => {
            Anchor::Histogram(Histogram { rows, len, bins: last_len(item), dtype: sample_type })
        }
        Kind::Sort { gives_places, is_for_median } => {
            Anchor::Sort(Sort { rows, len, dtype: sample_type, gives_places, is_for_median })
        }
        Kind::Find => Anchor::Find(Find { len: operand(0).len(), count: item.len() }),
        Kind::Fft { split, transform } => {
            let then = between.map(|stage| Box::new((stage, transform)));
            let first = match group.earlier.map(|earlier| &graph.items[earlier].kind) {
                Some(&Kind::Fft { transform: earlier, .. }) => earlier,
                _ => transform,
            };
            Anchor::Fft(Fft { split, dtype: item.dtype.complex(), first, then })
        }
        _ => unreachable!("only anchors are placed as anchors"),
    }
}

//! A file of weights, checked against the graph that its names imply.

mod choice;
#[cfg(feature = "train")]
pub(crate) mod random;
pub(crate) mod tza;

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use vsip::Result;
use vsip::ndarray::{Array1, Array4};
use vsip_io::support::{check_room, in_file};

use crate::Inputs;
use Role::{Plain, Pooled, Upsampling};
pub use choice::{Choice, Quality, Range};
use tza::{Entry, Tensor};

/// Eight times the largest published file, were that in `f32`.
const MAX_BYTES: u64 = 128 << 20;
/// The name of the tensor that marks [general](Weights::is_general) weights.
const GENERAL: &str = "general";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    /// Its result is halved.
    Pooled,
    /// It doubles the last result, and joins to that the features with which the encoder started at that size.
    Upsampling,
}

#[rustfmt::skip]
const BASE: &[(&str, Role)] = &[
    ("enc_conv0", Plain), ("enc_conv1", Pooled), ("enc_conv2", Pooled), ("enc_conv3", Pooled), ("enc_conv4", Pooled),
    ("enc_conv5a", Plain), ("enc_conv5b", Plain),
    ("dec_conv4a", Upsampling), ("dec_conv4b", Plain), ("dec_conv3a", Upsampling), ("dec_conv3b", Plain),
    ("dec_conv2a", Upsampling), ("dec_conv2b", Plain), ("dec_conv1a", Upsampling), ("dec_conv1b", Plain),
    ("dec_conv0", Plain),
];

#[rustfmt::skip]
const LARGE: &[(&str, Role)] = &[
    ("enc_conv1a", Plain), ("enc_conv1b", Pooled), ("enc_conv2a", Plain), ("enc_conv2b", Pooled),
    ("enc_conv3a", Plain), ("enc_conv3b", Pooled), ("enc_conv4a", Plain), ("enc_conv4b", Pooled),
    ("enc_conv5a", Plain), ("enc_conv5b", Plain),
    ("dec_conv4a", Upsampling), ("dec_conv4b", Plain), ("dec_conv3a", Upsampling), ("dec_conv3b", Plain),
    ("dec_conv2a", Upsampling), ("dec_conv2b", Plain), ("dec_conv1a", Upsampling), ("dec_conv1b", Plain),
    ("dec_conv1c", Plain),
];

#[derive(Clone)]
pub(crate) struct Layer {
    pub role: Role,
    /// How often the frame has been halved where it runs.
    pub level: usize,
    pub taps: Array4<f32>,
    pub bias: Array1<f32>,
}

/// One of Open Image Denoise's `RT` networks, on the host: small, base or large, or either graph with other
/// numbers of channels.
#[derive(Clone)]
pub struct Weights {
    pub(crate) layers: Vec<Layer>,
    inputs: Inputs,
    range: Option<Range>,
    is_general: bool,
}

impl Weights {
    /// Where to get Intel's, for a message.
    pub const SOURCE: &str = "Intel publishes weights under Apache-2.0: with git-lfs installed, run \
                              `git clone https://github.com/RenderKit/oidn-weights`";
    /// How often a network halves the frame.
    pub(crate) const LEVELS: usize = 4;

    /// Those that come with the crate: a [general](Self::is_general) base network, trained on procedural scenes.
    pub fn built_in() -> Result<Self> {
        Self::from_bytes(include_bytes!("general.tza"))
    }

    /// Reads a .tza file of up to 128 MiB. Only the name of one of Intel's says whether it is for HDR or for LDR images.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = || -> Result<Self> {
            let (named, weights) = (Range::named_by(path)?, Self::from_bytes(&read_file(path)?)?);
            Ok(Self { range: weights.range.or(named).filter(|_| !weights.is_general), ..weights })
        };
        read().map_err(|error| in_file(Some(path), error))
    }

    /// From the contents of a .tza file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let entries = tza::entries(bytes)?;
        // `f16` doubles in size.
        check_room(2 * bytes.len(), "the weights")?;
        Self::from_entries(&entries)
    }

    /// The contents of a .tza file, in `f16`.
    pub fn to_bytes(&self) -> Vec<u8> {
        tza::file(&self.tensors(), true)
    }

    /// Those of the layers, and one whose name says what they are for.
    pub(crate) fn tensors(&self) -> Vec<Tensor> {
        let graph = if self.layers.len() == LARGE.len() { LARGE } else { BASE };
        let parts =
            graph.iter().zip(&self.layers).flat_map(|((name, _), Layer { taps, bias, .. })| {
                [
                    ("weight", "oihw", taps.clone().into_dyn()),
                    ("bias", "x", bias.clone().into_dyn()),
                ]
                .map(|(part, layout, elements)| Tensor {
                    name: format!("{name}.{part}"),
                    layout,
                    elements,
                })
            });
        let purpose = if self.is_general { Some(GENERAL) } else { self.range.map(Range::word) };
        let mark = |name: &str| Tensor {
            name: name.into(),
            layout: "x",
            elements: Array1::ones(1).into_dyn(),
        };
        parts.chain(purpose.map(mark)).collect()
    }

    pub(crate) fn from_entries(entries: &[Entry<'_>]) -> Result<Self> {
        let has = |name: &str| entries.iter().any(|entry| entry.name == name.as_bytes());
        let graph = if has("enc_conv1b.weight") { LARGE } else { BASE };
        let first = find(entries, graph[0].0, "weight", "oihw")?.shape[1];
        let Some(inputs) = Inputs::ALL.into_iter().find(|inputs| inputs.channels() == first) else {
            fail!(InvalidArgument, "its network takes {first} channels, not 3, 6 or 9");
        };

        let (mut layers, mut skips, mut channels, mut level) = (Vec::new(), vec![first], first, 0);
        for (place, &(name, role)) in graph.iter().enumerate() {
            if role == Upsampling {
                level -= 1;
                channels += skips[level];
            }
            let (taps, bias) =
                (find(entries, name, "weight", "oihw")?, find(entries, name, "bias", "x")?);
            let outputs = if place + 1 == graph.len() { 3 } else { taps.shape[0].max(1) };
            let taps = Array4::from_shape_vec(
                [outputs, channels, 3, 3],
                elements(taps, &[outputs, channels, 3, 3])?,
            );
            let bias = Array1::from(elements(bias, &[outputs])?);
            layers.push(Layer { role, level, taps: taps.expect("its shape is checked"), bias });
            channels = outputs;
            if role == Pooled {
                level += 1;
                skips.push(channels);
            }
        }
        let range = [Range::Hdr, Range::Ldr].into_iter().find(|range| has(range.word()));
        Ok(Self { layers, inputs, range, is_general: has(GENERAL) })
    }

    /// The images that the network takes.
    pub fn inputs(&self) -> Inputs {
        self.inputs
    }

    /// Whether it also takes frames with fewer guides than its [`inputs`](Self::inputs), and both HDR and LDR ones.
    /// Those that are trained here from the start do, and Intel's do not.
    pub fn is_general(&self) -> bool {
        self.is_general
    }

    /// The one range that it is for, if its file says.
    pub fn range(&self) -> Option<Range> {
        self.range
    }

    /// Whether the last channels that this layer reads are the network's inputs.
    pub(crate) fn reads_inputs(&self, layer: usize) -> bool {
        layer == 0 || (self.layers[layer].level, self.layers[layer].role) == (0, Upsampling)
    }

    /// The memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        self.layers.iter().map(|layer| layer.taps.len() + layer.bias.len()).sum::<usize>()
            * size_of::<f32>()
    }

    /// How far outside a square of 16 x 16 pixels lies the furthest that its results depend on.
    pub(crate) fn reach(&self) -> usize {
        // Backwards from the result, in pixels of each layer's own size.
        self.layers.iter().rev().fold(0, |reach, layer| match layer.role {
            Plain => reach + 1,
            Pooled => 2 * reach + 1,
            Upsampling => (reach + 1).div_ceil(2),
        })
    }

    /// All the features that the layers store, for each pixel of the frame. A pool may hold them all at once.
    pub(crate) fn features_per_pixel(&self) -> usize {
        let halvings = |layer: &Layer| layer.level + usize::from(layer.role == Pooled);
        self.layers.iter().map(|layer| layer.bias.len().div_ceil(1 << (2 * halvings(layer)))).sum()
    }
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    if file.metadata()?.len() > MAX_BYTES
        || file.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES
    {
        fail!(InvalidArgument, "it is over {} MiB, so it is no file of weights", MAX_BYTES >> 20);
    }
    Ok(bytes)
}

fn find<'a>(
    entries: &'a [Entry<'a>],
    layer: &str,
    part: &str,
    layout: &str,
) -> Result<&'a Entry<'a>> {
    let name = format!("{layer}.{part}");
    match entries.iter().find(|entry| entry.name == name.as_bytes()) {
        Some(entry) if entry.layout == layout.as_bytes() => Ok(entry),
        Some(entry) => {
            fail!(
                InvalidArgument,
                "{name} has layout `{}`, not `{layout}`",
                entry.layout.escape_ascii()
            )
        }
        None => {
            fail!(InvalidArgument, "it has no tensor {name}, so it is not one of the RT networks")
        }
    }
}

fn elements(entry: &Entry<'_>, shape: &[usize]) -> Result<Vec<f32>> {
    let name = entry.name.escape_ascii();
    if entry.shape != shape {
        fail!(
            InvalidArgument,
            "{name} has shape {:?}, where the network needs {shape:?}",
            entry.shape
        );
    }
    match entry.elements() {
        elements if elements.iter().all(|x| x.is_finite()) => Ok(elements),
        _ => fail!(InvalidArgument, "{name} has numbers that are not finite: the file is damaged"),
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { inputs, range, .. } = self;
        f.debug_struct("Weights")
            .field("inputs", inputs)
            .field("range", range)
            .finish_non_exhaustive()
    }
}

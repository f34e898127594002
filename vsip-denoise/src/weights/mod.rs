//! A file of weights, checked against the graph that its names imply.

mod choice;
mod tza;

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
use tza::Entry;

/// Eight times the largest published file, were that in `f32`.
const MAX_BYTES: u64 = 128 << 20;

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
    layers: Vec<Layer>,
    inputs: Inputs,
    range: Option<Range>,
}

impl Weights {
    /// Where to get some, for a message.
    pub const SOURCE: &str = "Intel publishes weights under Apache-2.0: with git-lfs installed, run \
                              `git clone https://github.com/RenderKit/oidn-weights`";
    /// How often a network halves the frame.
    pub(crate) const LEVELS: usize = 4;

    /// Reads a .tza file of up to 128 MiB. Only its name says whether it is for HDR or for LDR images.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = || -> Result<Self> {
            let (range, file, mut bytes) = (Range::named_by(path)?, File::open(path)?, Vec::new());
            if file.metadata()?.len() > MAX_BYTES
                || file.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES
            {
                fail!(
                    InvalidArgument,
                    "it is over {} MiB, so it is no file of weights",
                    MAX_BYTES >> 20
                );
            }
            Ok(Self { range, ..Self::from_bytes(&bytes)? })
        };
        read().map_err(|error| in_file(Some(path), error))
    }

    /// From the contents of a .tza file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let entries = tza::entries(bytes)?;
        // `f16` doubles in size.
        check_room(2 * bytes.len(), "the weights")?;
        let is_large = entries.iter().any(|entry| entry.name == b"enc_conv1b.weight");
        let graph = if is_large { LARGE } else { BASE };
        let first = find(&entries, graph[0].0, "weight", "oihw")?.shape[1];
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
                (find(&entries, name, "weight", "oihw")?, find(&entries, name, "bias", "x")?);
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
        Ok(Self { layers, inputs, range: None })
    }

    /// The images that the network takes.
    pub fn inputs(&self) -> Inputs {
        self.inputs
    }

    /// What it is for, if its file's name says.
    pub fn range(&self) -> Option<Range> {
        self.range
    }

    pub(crate) fn layers(&self) -> &[Layer] {
        &self.layers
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

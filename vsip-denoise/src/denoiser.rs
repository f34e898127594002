//! Exposes a frame, runs the network over its tiles, and turns the levels back into light.

use std::fmt;
use std::ops::Range as Places;

use vsip::prelude::*;
use vsip::{Result, try_concatenate};
use vsip_io::support::check_room;

use crate::curves::{confined, decode, encode, encode_albedo, encode_normal};
use crate::network::Network;
use crate::tiles::{self, Span};
use crate::{Frame, Inputs, Range, Weights, exposure};

/// The type of a network's features and weights. Sums are always `f32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// `f16`, on a GPU's tensor cores. It is no quicker on the CPU, but takes less memory.
    Half,
    /// `f32`.
    Single,
}

impl Precision {
    pub(crate) fn usual(device: &Device) -> Self {
        if device.is_cpu() { Self::Single } else { Self::Half }
    }
}

/// The settings of a [`Denoiser`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// That of the frames, which the weights must suit. By default it is what their file says, or else HDR.
    pub range: Option<Range>,
    /// By default, half on a GPU and single on the CPU.
    pub precision: Option<Precision>,
    /// The factor that brings the scene's middle grey to 0.18. By default a frame's own
    /// [`exposure`] is used, and 1 for weights that are for LDR alone. A fixed one keeps the frames of an animation alike.
    pub exposure: Option<f32>,
    /// The bytes that the network may work in, beside the frame and the result: 2 GiB by default. A frame that
    /// needs more is done in tiles, with the same result.
    pub memory_limit: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { range: None, precision: None, exposure: None, memory_limit: 2 << 30 }
    }
}

enum AnyNetwork {
    Half(Network<f16>),
    Single(Network<f32>),
}

/// A network on a device, for frames of any size.
pub struct Denoiser {
    network: AnyNetwork,
    device: Device,
    inputs: Inputs,
    is_general: bool,
    /// Which curve the network was trained on.
    curve: Range,
    /// The most light in a frame and in its result.
    white: f32,
    settings: Settings,
    margin: usize,
    bytes_per_pixel: usize,
}

impl Denoiser {
    /// On the default device.
    pub fn new(weights: &Weights, settings: Settings) -> Result<Self> {
        if let Some(factor) =
            settings.exposure.filter(|factor| !factor.is_normal() || *factor < 0.0)
        {
            fail!(InvalidArgument, "an exposure is finite and above 0, not {factor}");
        }
        if let (Some(wanted), Some(named)) = (settings.range, weights.range())
            && wanted != named
        {
            fail!(InvalidArgument, "the weights are named for {named} images, not for {wanted}");
        }
        // Small tiles must have the bits of the whole.
        let device = Device::try_default()?.without_host();
        // The layers copy the weights, and then arrange them.
        check_room(2 * weights.bytes(), "the network")?;
        let (network, size) = match settings.precision.unwrap_or(Precision::usual(&device)) {
            Precision::Half => (AnyNetwork::Half(Network::new(weights)?), size_of::<f16>()),
            Precision::Single => (AnyNetwork::Single(Network::new(weights)?), size_of::<f32>()),
        };
        let range = settings.range.or(weights.range()).unwrap_or(Range::Hdr);
        Ok(Self {
            network,
            device,
            inputs: weights.inputs(),
            is_general: weights.is_general(),
            curve: if weights.is_general() { Range::Hdr } else { range },
            white: if weights.is_general() && range == Range::Ldr { 1.0 } else { f32::MAX },
            settings,
            margin: weights.reach().next_multiple_of(tiles::GRAIN),
            // The inputs have up to 16 features, and the colour is held three times over in `f32`.
            bytes_per_pixel: (weights.features_per_pixel() + 16) * size + 9 * size_of::<f32>(),
        })
    }

    /// The clean picture, on the denoiser's device, to which the frame is moved if need be. It is finite and not
    /// negative, whatever the frame holds.
    pub fn apply(&self, frame: &Frame) -> Result<Tensor<f32>> {
        if frame.inputs() != self.inputs
            && !(self.is_general && frame.inputs().channels() < self.inputs.channels())
        {
            fail!(Shape, "the weights are for {}, and were given {}", self.inputs, frame.inputs());
        }
        let here = |image: &Tensor<f32>| image.to_device(&self.device);
        let [albedo, normal] = [&frame.albedo, &frame.normal].map(|image| image.as_ref().map(here));
        let color = here(&frame.color);
        let color = if self.white < f32::MAX { confined(&color, 0.0, self.white) } else { color };
        let frame = Frame { color, albedo, normal };
        let [rows, columns] = self.tiles(frame.color.dim().0, frame.color.dim().1)?;
        self.device.scope(|| {
            let factor = match (self.settings.exposure, self.curve) {
                (None, Range::Hdr) => exposure(&frame).evaluated()?,
                (factor, _) => Scalar::new(factor.unwrap_or(1.0)),
            };
            if let ([rows], [columns]) = (&rows[..], &columns[..]) {
                return self.tile(&frame, &factor, rows, columns)?.evaluated();
            }
            let mut result = Tensor::zeros(frame.color.dim());
            for (rows, columns) in rows.iter().flat_map(|y| columns.iter().map(move |x| (y, x))) {
                let part = s![rows.kept.clone(), columns.kept.clone(), ..];
                result.try_assign_slice(part, self.tile(&frame, &factor, rows, columns)?)?;
                result.eval()?;
            }
            Ok(result)
        })
    }

    fn tiles(&self, height: usize, width: usize) -> Result<[Vec<Span>; 2]> {
        let (size, limit) = ([height, width], self.settings.memory_limit);
        let Some(tiles) = tiles::cut(size, self.margin, limit / self.bytes_per_pixel) else {
            let least = tiles::fewest_pixels(size, self.margin) * self.bytes_per_pixel;
            fail!(
                OutOfMemory,
                "the smallest tile takes {} MiB, and the memory limit is {} MiB",
                least.div_ceil(1 << 20),
                limit >> 20
            );
        };
        Ok(tiles)
    }

    /// The part of the result that a tile keeps.
    fn tile(
        &self,
        frame: &Frame,
        factor: &Scalar<f32>,
        rows: &Span,
        columns: &Span,
    ) -> Result<Tensor<f32>> {
        let (height, width, _) = frame.color.dim();
        let within = |span: &Span, len: usize| span.seen.start..span.seen.end.min(len);
        let part =
            |image: &Tensor<f32>| image.slice(s![within(rows, height), within(columns, width), ..]);
        let mut images = vec![encode(&(part(&frame.color) * factor), self.curve)];
        images.extend(frame.albedo.iter().map(|albedo| encode_albedo(&part(albedo))));
        images.extend(frame.normal.iter().map(|normal| encode_normal(&part(normal))));
        let mut inputs = try_concatenate(Axis(2), &images)?;
        for (axis, span) in [rows, columns].into_iter().enumerate() {
            let missing = span.seen.len() - inputs.shape()[axis];
            inputs = inputs.pad(Axis(axis), (0, missing), Pad::Constant(0.0));
        }
        let levels = match &self.network {
            AnyNetwork::Half(network) => network.apply(&inputs),
            AnyNetwork::Single(network) => network.apply(&inputs),
        }?;
        let kept = |Span { seen, kept }: &Span| -> Places<usize> {
            kept.start - seen.start..kept.end - seen.start
        };
        let light = decode(&levels.slice(s![kept(rows), kept(columns), ..]), self.curve);
        Ok(confined(&(light / factor), 0.0, self.white))
    }
}

impl fmt::Debug for Denoiser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { inputs, settings, .. } = self;
        f.debug_struct("Denoiser")
            .field("inputs", inputs)
            .field("settings", settings)
            .finish_non_exhaustive()
    }
}

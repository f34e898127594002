//! What a renderer hands to the denoiser.

use std::fmt;

use vsip::{Result, Tensor};

/// The images that a network takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inputs {
    /// The noisy picture alone.
    Color,
    /// With the albedo.
    ColorAlbedo,
    /// With the albedo and the normals.
    ColorAlbedoNormal,
}

impl Inputs {
    pub(crate) const ALL: [Self; 3] = [Self::Color, Self::ColorAlbedo, Self::ColorAlbedoNormal];

    pub(crate) fn channels(self) -> usize {
        3 * (self as usize + 1)
    }
}

impl fmt::Display for Inputs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            ["colour alone", "colour and albedo", "colour, albedo and normal"][*self as usize],
        )
    }
}

/// Images of one size on one device, each as `[rows, columns, 3]` with the top row first.
///
/// ```
/// use vsip::Tensor;
/// use vsip_denoise::{Frame, Inputs};
/// let frame = Frame::new(Tensor::full((4, 6, 3), 2.5))?.with_albedo(Tensor::full((4, 6, 3), 0.8))?;
/// assert_eq!(frame.inputs(), Inputs::ColorAlbedo);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Frame {
    pub(crate) color: Tensor<f32>,
    pub(crate) albedo: Option<Tensor<f32>>,
    pub(crate) normal: Option<Tensor<f32>>,
}

impl Frame {
    /// From linear red, green and blue.
    pub fn new(color: Tensor<f32>) -> Result<Self> {
        let (1.., 1.., 3) = color.dim() else {
            fail!(Shape, "an image has shape [rows, columns, 3], not {:?}", color.shape());
        };
        Ok(Self { color, albedo: None, normal: None })
    }

    /// Adds the colour of each pixel's surface, from 0 to 1.
    pub fn with_albedo(self, albedo: Tensor<f32>) -> Result<Self> {
        Ok(Self { albedo: Some(self.fitted(albedo, "albedo")?), ..self })
    }

    /// Also adds its normal, whose parts are from -1 to 1, in the space of the world or of the camera.
    pub fn with_albedo_and_normal(self, albedo: Tensor<f32>, normal: Tensor<f32>) -> Result<Self> {
        Self { normal: Some(self.fitted(normal, "normal")?), ..self }.with_albedo(albedo)
    }

    /// The images that it has.
    pub fn inputs(&self) -> Inputs {
        Inputs::ALL[self.albedo.iter().chain(&self.normal).count()]
    }

    pub(crate) fn fitted(&self, image: Tensor<f32>, name: &str) -> Result<Tensor<f32>> {
        let ((height, width, _), (rows, columns, channels)) = (self.color.dim(), image.dim());
        if channels != 3 {
            fail!(Shape, "the {name} has {channels} channels, not 3");
        }
        if (rows, columns) != (height, width) {
            fail!(Shape, "the {name} is {columns} x {rows}, and the colour {width} x {height}");
        }
        if image.device() != self.color.device() {
            fail!(DeviceMismatch, "the {name} and the colour are on different devices");
        }
        Ok(image)
    }
}

//! An image that is being read. It grows as rows arrive, so a header alone takes no memory.

use vsip::Result;
use vsip::ndarray::{Array2, Array3};
use vsip_io::support::reserve;

use super::{Image, ImageFormat, check_size};

pub struct Canvas {
    width: usize,
    height: usize,
    /// The file's channels of colour: 1 for grey, or 3.
    colors: usize,
    pixels: Vec<f32>,
    alpha: Option<Vec<f32>>,
}

impl Canvas {
    /// For one to four `channels`: grey or colour, and then perhaps alpha.
    pub fn new(width: usize, height: usize, channels: usize) -> Result<Self> {
        check_size(width, height)?;
        let (colors, alpha) =
            (if channels < 3 { 1 } else { 3 }, channels.is_multiple_of(2).then(Vec::new));
        Ok(Self { width, height, colors, pixels: Vec::new(), alpha })
    }

    pub fn is_alpha(&self, channel: usize) -> bool {
        channel == self.colors
    }

    /// Sets samples of one channel in row `y`, each with its column. Those outside the image are left out.
    pub fn put(
        &mut self,
        y: usize,
        channel: usize,
        samples: impl Iterator<Item = (usize, f32)>,
    ) -> Result<()> {
        if y >= self.height {
            return Ok(());
        }
        self.grow(y + 1)?;
        let (width, start) = (self.width, y * self.width);
        let samples = samples.filter(|&(x, _)| x < width).map(|(x, sample)| (start + x, sample));
        let (is_alpha, pixels) = (self.is_alpha(channel), self.pixels.as_chunks_mut::<3>().0);
        match &mut self.alpha {
            Some(alpha) if is_alpha => samples.for_each(|(place, sample)| alpha[place] = sample),
            _ if self.colors == 1 => {
                samples.for_each(|(place, sample)| pixels[place] = [sample; 3])
            }
            _ => samples.for_each(|(place, sample)| pixels[place][channel] = sample),
        }
        Ok(())
    }

    /// Turns the colours of the rows so far upside down.
    pub fn flip(&mut self) {
        let mut rows = self.pixels.chunks_mut(3 * self.width);
        while let (Some(upper), Some(lower)) = (rows.next(), rows.next_back()) {
            upper.swap_with_slice(lower);
        }
    }

    pub fn finish(mut self, format: ImageFormat) -> Result<Image> {
        self.grow(self.height)?;
        let (Self { width, height, pixels, alpha, .. }, whole) = (self, "it has all its rows");
        let alpha = alpha.map(|alpha| Array2::from_shape_vec((height, width), alpha).expect(whole));
        let pixels = Array3::from_shape_vec((height, width, 3), pixels).expect(whole);
        Ok(Image { alpha, format: Some(format), ..Image::new(pixels) })
    }

    fn grow(&mut self, rows: usize) -> Result<()> {
        let alpha = self.alpha.as_mut().map(|alpha| (alpha, self.width));
        for (samples, row_len) in [(&mut self.pixels, 3 * self.width)].into_iter().chain(alpha) {
            if rows * row_len > samples.capacity() {
                let room = rows.next_power_of_two().min(self.height) * row_len;
                reserve(samples, room - samples.len(), "its pixels")?;
            }
            samples.resize(samples.len().max(rows * row_len), 0.0);
        }
        Ok(())
    }
}

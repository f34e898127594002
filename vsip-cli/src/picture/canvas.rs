//! Pixels, with boxes and text on them.

use std::io::Write;
use std::ops::Range;

use ab_glyph::{Font, FontRef, Glyph, ScaleFont, point};

pub type Colour = [u8; 3];

pub struct Canvas {
    pub width: i32,
    pub height: i32,
    pixels: Vec<Colour>,
    font: FontRef<'static>,
}

/// How text is set.
#[derive(Clone, Copy)]
pub struct Lettering {
    pub size: f32,
    pub colour: Colour,
    /// The share of the text that comes before its place: 0.5 centres it.
    pub align: f32,
    /// Whether it reads from bottom to top.
    pub is_turned: bool,
}

impl Canvas {
    pub fn new([width, height]: [usize; 2]) -> Self {
        let font = FontRef::try_from_slice(dejavu::sans::regular()).expect("the font is valid");
        Self {
            width: width as i32,
            height: height as i32,
            pixels: vec![[255; 3]; width * height],
            font,
        }
    }

    /// Paints one pixel, if it is on the canvas.
    pub fn blend(&mut self, x: i32, y: i32, colour: Colour, opacity: f32) {
        if (0..self.width).contains(&x) && (0..self.height).contains(&y) {
            for (old, new) in self.pixels[(y * self.width + x) as usize].iter_mut().zip(colour) {
                let change = (f32::from(new) - f32::from(*old)) * opacity.clamp(0.0, 1.0);
                *old = (f32::from(*old) + change + 0.5) as u8;
            }
        }
    }

    pub fn fill(&mut self, xs: Range<i32>, ys: Range<i32>, colour: Colour) {
        ys.for_each(|y| xs.clone().for_each(|x| self.blend(x, y, colour, 1.0)));
    }

    /// The glyphs of a line that starts at 0, and its width.
    fn lay_out(&self, text: &str, size: f32) -> (Vec<Glyph>, f32) {
        let (font, mut glyphs, mut width) = (self.font.as_scaled(size), Vec::<Glyph>::new(), 0.0);
        for id in text.chars().map(|letter| font.glyph_id(letter)) {
            width += glyphs.last().map_or(0.0, |last| font.kern(last.id, id));
            glyphs.push(id.with_scale_and_position(size, point(width, 0.0)));
            width += font.h_advance(id);
        }
        (glyphs, width)
    }

    pub fn text_width(&self, text: &str, size: f32) -> f32 {
        self.lay_out(text, size).1
    }

    /// Writes a line, with the middle of its capitals on a line through `[x, y]`.
    pub fn text(&mut self, text: &str, [x, y]: [i32; 2], lettering: Lettering) {
        let (glyphs, width) = self.lay_out(text, lettering.size);
        let origin = point(-width * lettering.align, (0.32 * lettering.size).round());
        for mut glyph in glyphs {
            glyph.position += origin;
            let Some(outline) = self.font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|along, down, coverage| {
                let (along, down) = (corner.x as i32 + along as i32, corner.y as i32 + down as i32);
                let (right, down) =
                    if lettering.is_turned { (down, -along) } else { (along, down) };
                self.blend(x + right, y + down, lettering.colour, coverage);
            });
        }
    }

    pub fn encode(&self, output: impl Write) -> Result<(), png::EncodingError> {
        let mut encoder = png::Encoder::new(output, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()
    }
}

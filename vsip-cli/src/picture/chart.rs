//! A plot with its axes, headings and colour bar.

use std::ops::Range;

use anyhow::Result;
use vsip_io::Output;

use super::Scale;
use super::canvas::{Canvas, Colour, Lettering};
use crate::columns::share;
use crate::units::printable;

const INK: Colour = [34, 34, 34];
const FAINT_INK: Colour = [96, 96, 96];
const GRID: Colour = [224, 224, 224];
const CURVE: Colour = [31, 100, 170];
const NOT_A_NUMBER: Colour = [160, 160, 160];

/// Columns of levels, each from the bottom up, and where they go, in shares of the plot.
pub struct Tile<'a> {
    pub columns: &'a [Vec<f64>],
    pub across: [f64; 2],
    /// The part of the plot's width over which the columns are spread. The first and the last fill the rest of `across`.
    pub spread: [f64; 2],
    pub up: [f64; 2],
}

pub struct Chart {
    canvas: Canvas,
    /// The size of ordinary text, which all other lengths follow.
    em: f32,
    /// The plot's pixels.
    xs: Range<i32>,
    ys: Range<i32>,
}

impl Chart {
    pub fn new(size: [usize; 2]) -> Self {
        Self::with_right_margin(size, 2.2)
    }

    pub fn with_colour_bar(size: [usize; 2]) -> Self {
        Self::with_right_margin(size, 7.6)
    }

    fn with_right_margin(size: [usize; 2], right: f32) -> Self {
        let (canvas, em) =
            (Canvas::new(size), (size[0] as f32 / 70.0).min(size[1] as f32 / 40.0).max(12.0));
        let ems = |count: f32| (count * em).round() as i32;
        let (xs, ys) = (ems(6.4)..canvas.width - ems(right), ems(4.2)..canvas.height - ems(3.8));
        Self { canvas, em, xs, ys }
    }

    pub fn plot_size(&self) -> [usize; 2] {
        [self.xs.len(), self.ys.len()]
    }

    fn ems(&self, count: f32) -> i32 {
        ((count * self.em).round() as i32).max(1)
    }

    fn line_width(&self) -> i32 {
        self.ems(0.06)
    }

    fn lettering(&self, align: f32) -> Lettering {
        Lettering { size: self.em, colour: INK, align, is_turned: false }
    }

    /// Each tick's column of pixels, and its text.
    fn ticks_across(&self, scale: &Scale) -> Vec<(i32, Option<String>)> {
        let (start, width) = (self.xs.start, self.xs.len() as f64);
        let ticks = scale.ticks(width / f64::from(5.0 * self.em)).into_iter();
        ticks
            .map(|tick| (start + (tick.place * width).min(width - 1.0) as i32, tick.text))
            .collect()
    }

    /// Each tick's row of pixels, and its text.
    fn ticks_up(&self, scale: &Scale) -> Vec<(i32, Option<String>)> {
        let (bottom, height) = (self.ys.end - 1, self.ys.len() as f64);
        let ticks = scale.ticks(height / f64::from(2.4 * self.em)).into_iter();
        ticks
            .map(|tick| (bottom - (tick.place * height).min(height - 1.0) as i32, tick.text))
            .collect()
    }

    pub fn draw_grid(&mut self, across: &Scale, up: &Scale) {
        let line = self.line_width();
        for (x, _) in self.ticks_across(across).into_iter().filter(|tick| tick.1.is_some()) {
            self.canvas.fill(x..x + line, self.ys.clone(), GRID);
        }
        for (y, _) in self.ticks_up(up).into_iter().filter(|tick| tick.1.is_some()) {
            self.canvas.fill(self.xs.clone(), y..y + line, GRID);
        }
    }

    pub fn draw_axes(&mut self, across: &Scale, up: &Scale) {
        let (line, bottom) = (self.line_width(), self.ys.end);
        self.draw_frame(self.xs.clone());
        self.draw_breaks(across, up);
        for (x, text) in self.ticks_across(across) {
            let len = self.ems(if text.is_some() { 0.4 } else { 0.22 });
            self.canvas.fill(x..x + line, bottom..bottom + len, INK);
            self.canvas.text(
                &text.unwrap_or_default(),
                [x, bottom + self.ems(1.1)],
                self.lettering(0.5),
            );
        }
        let place = [self.xs.start.midpoint(self.xs.end), bottom + self.ems(2.6)];
        self.canvas.text(&across.label, place, self.lettering(0.5));
        self.draw_upright_axis(up, self.xs.start, -1);
    }

    /// Cuts the plot into panels, where an axis is broken.
    fn draw_breaks(&mut self, across: &Scale, up: &Scale) {
        let ([width, height], line) = (self.plot_size(), self.line_width());
        let (xs, ys) =
            (self.xs.start - line..self.xs.end + line, self.ys.start - line..self.ys.end + line);
        for (inset, colour) in [(0, INK), (line, [255; 3])] {
            for gap in across.breaks().map(|gap| pixels(gap, width)) {
                let (left, right) = (self.xs.start + gap.start, self.xs.start + gap.end);
                self.canvas.fill(left + inset..right - inset, ys.clone(), colour);
            }
            for gap in up.breaks().map(|gap| pixels(gap, height)) {
                let (top, bottom) = (self.ys.end - gap.end, self.ys.end - gap.start);
                self.canvas.fill(xs.clone(), top + inset..bottom - inset, colour);
            }
        }
    }

    /// An axis along `edge`, whose marks go to the left for a `side` of -1, and to the right for 1.
    fn draw_upright_axis(&mut self, scale: &Scale, edge: i32, side: i32) {
        let (lettering, mut widest) = (self.lettering(if side < 0 { 1.0 } else { 0.0 }), 0.0_f32);
        for (y, text) in self.ticks_up(scale) {
            let end = edge + side * self.ems(if text.is_some() { 0.4 } else { 0.22 });
            self.canvas.fill(edge.min(end)..edge.max(end), y..y + self.line_width(), INK);
            let text = text.unwrap_or_default();
            self.canvas.text(&text, [edge + side * self.ems(0.6), y], lettering);
            widest = widest.max(self.canvas.text_width(&text, self.em));
        }
        let x = (edge + side * (widest as i32 + self.ems(1.6))).max(self.ems(0.6));
        let place = [x, self.ys.start.midpoint(self.ys.end)];
        self.canvas.text(&scale.label, place, Lettering { is_turned: true, ..self.lettering(0.5) });
    }

    fn draw_frame(&mut self, xs: Range<i32>) {
        let (line, ys) = (self.line_width(), self.ys.clone());
        for y in [ys.start - line, ys.end] {
            self.canvas.fill(xs.start - line..xs.end + line, y..y + line, INK);
        }
        for x in [xs.start - line, xs.end] {
            self.canvas.fill(x..x + line, ys.clone(), INK);
        }
    }

    /// A title, and a lesser line below it. Each shrinks a little to fit, and is then cut short.
    pub fn draw_headings(&mut self, headings: &[String; 2]) {
        let room = (self.canvas.width - self.xs.start - self.ems(0.5)) as f32;
        for (text, (size, y, colour)) in
            headings.iter().zip([(1.35, 1.5, INK), (0.92, 3.1, FAINT_INK)])
        {
            let (mut text, size) = (printable(&format!("{text:.400}")), size * self.em);
            let size = size * (room / self.canvas.text_width(&text, size)).clamp(0.8, 1.0);
            while self.canvas.text_width(&text, size) > room + 1.0 {
                text = format!("{text:.*}…", text.chars().count() - 2);
            }
            let lettering = Lettering { size, colour, ..self.lettering(0.0) };
            self.canvas.text(&text, [self.xs.start, self.ems(y)], lettering);
        }
    }

    /// Spreads columns of levels, each from the bottom up, over this `part` of the plot's width. The first
    /// and the last reach to its edges. It draws the colour bar too.
    pub fn draw_image(&mut self, columns: &[Vec<f64>], part: [f64; 2], colours: &Scale) {
        self.draw_tiles(
            [Tile { columns, across: [0.0, 1.0], spread: part, up: [0.0, 1.0] }],
            colours,
        );
    }

    /// [`draw_image`](Self::draw_image), for images that each fill a part of the plot.
    pub fn draw_tiles<'a>(&mut self, tiles: impl IntoIterator<Item = Tile<'a>>, colours: &Scale) {
        let [width, height] = self.plot_size();
        for tile in tiles {
            let (across, rows) = (Scale::new("", tile.spread), pixels(tile.up, height));
            for x in pixels(tile.across, width) {
                let along = across.place((f64::from(x) + 0.5) / width as f64);
                for (index, y) in rows.clone().enumerate() {
                    let up = (index as f64 + 0.5) / rows.len() as f64;
                    let place = interpolate(tile.columns, along, |column| {
                        interpolate(column, up, |&level| colours.place(level).clamp(0.0, 1.0))
                    });
                    self.canvas.blend(
                        self.xs.start + x,
                        self.ys.end - 1 - y,
                        colour_at(place),
                        1.0,
                    );
                }
            }
        }
        let bar = self.xs.end + self.ems(1.1)..self.xs.end + self.ems(2.3);
        for (index, y) in self.ys.clone().rev().enumerate() {
            self.canvas.fill(
                bar.clone(),
                y..y + 1,
                colour_at((index as f64 + 0.5) / height as f64),
            );
        }
        self.draw_frame(bar.clone());
        self.draw_upright_axis(colours, bar.end, 1);
    }

    /// Joins levels that are evenly spread across a part of the plot, for each such curve. Where they outnumber the
    /// pixels, the line covers the least and the greatest of each, so that no peak is lost.
    pub fn draw_curves(&mut self, curves: &[(Vec<f64>, [f64; 2])], scale: &Scale) {
        let ([width, height], mut lines) = (self.plot_size(), Vec::new());
        for (levels, part) in curves {
            let (xs, mut points) = (pixels(*part, width), Vec::new());
            let count = levels.len().min(xs.len());
            for index in 0..count {
                let group = levels[share(index, count, levels.len())].iter().copied();
                let x = xs.start as f32 + (index as f32 + 0.5) * xs.len() as f32 / count as f32;
                for level in
                    [group.clone().fold(f64::MAX, f64::min), group.fold(f64::MIN, f64::max)]
                {
                    points.push([
                        x,
                        (1.0 - scale.place(level).clamp(-0.1, 1.1)) as f32 * height as f32,
                    ]);
                }
            }
            lines.push(points);
        }
        let (radius, mut coverage) = (0.045 * self.em + 0.5, vec![0.0_f32; width * height]);
        for pair in lines.iter().flat_map(|points| points.windows(2)) {
            let near = |axis: usize, len: usize| {
                let (a, b) = (pair[0][axis], pair[1][axis]);
                (a.min(b) - radius) as usize..((a.max(b) + radius + 1.0) as usize).min(len)
            };
            for (x, y) in near(0, width).flat_map(|x| near(1, height).map(move |y| (x, y))) {
                let cover = radius - distance([x as f32 + 0.5, y as f32 + 0.5], pair[0], pair[1]);
                coverage[y * width + x] = coverage[y * width + x].max(cover);
            }
        }
        for (index, cover) in coverage.into_iter().enumerate().filter(|it| it.1 > 0.0) {
            let (x, y) = ((index % width) as i32, (index / width) as i32);
            self.canvas.blend(self.xs.start + x, self.ys.start + y, CURVE, cover);
        }
    }

    /// Dots a line to the plot's edge, from a place given as shares of its width and its height.
    pub fn draw_ray(&mut self, [across, up]: [f64; 2], angle: f64) {
        let ([width, height], dot) = (self.plot_size().map(|side| side as f64), self.ems(0.13));
        for distance in (0..(width + height) as usize).step_by(4 * dot as usize).map(|d| d as f64) {
            let x = self.xs.start + (across * width + distance * angle.cos()) as i32;
            let y = self.ys.end - (up * height + distance * angle.sin()) as i32;
            if self.xs.contains(&x) && self.ys.contains(&y) {
                self.canvas.fill(x..x + dot, y..y + dot, [255; 3]);
            }
        }
    }

    pub fn save(self, mut output: Output<'_>) -> Result<()> {
        self.canvas.encode(&mut output)?;
        Ok(output.finish()?)
    }
}

/// Those of `len` pixels that a part of them covers, which are at least one.
pub fn pixels(part: [f64; 2], len: usize) -> Range<i32> {
    let [start, end] = part.map(|share| (share * len as f64).round() as i32);
    let start = start.clamp(0, len as i32 - 1);
    start..end.clamp(start + 1, len as i32)
}

/// The value at `place` among `cells`, which fill the range from 0 to 1: linear between their middles.
fn interpolate<T>(cells: &[T], place: f64, value: impl Fn(&T) -> f64) -> f64 {
    let index = (place * cells.len() as f64 - 0.5).clamp(0.0, (cells.len() - 1) as f64);
    let (before, after) = (value(&cells[index as usize]), value(&cells[index.ceil() as usize]));
    before + (after - before) * index.fract()
}

/// Viridis, whose lightness rises evenly from 0 to 1.
fn colour_at(place: f64) -> Colour {
    if place.is_nan() {
        NOT_A_NUMBER
    } else {
        colorous::VIRIDIS.eval_continuous(place).into_array()
    }
}

/// From a point to the nearest point of a segment.
fn distance([x, y]: [f32; 2], start: [f32; 2], end: [f32; 2]) -> f32 {
    let (x, y, across, down) = (x - start[0], y - start[1], end[0] - start[0], end[1] - start[1]);
    let along =
        ((x * across + y * down) / (across * across + down * down).max(1e-12)).clamp(0.0, 1.0);
    (x - along * across).hypot(y - along * down)
}

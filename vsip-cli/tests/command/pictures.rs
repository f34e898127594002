//! What is where in the pictures.

use std::f32::consts::TAU;
use std::io::Cursor;

use vsip::Complex;

use crate::shell::Shell;

pub struct Picture {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn decode(png: &[u8]) -> Self {
        let mut reader = png::Decoder::new(Cursor::new(png)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut bytes).unwrap().width as usize;
        Self { width, pixels: bytes.as_chunks().0.to_vec() }
    }

    /// The columns and rows of the pixels of such a colour.
    fn find(&self, is_wanted: impl Fn([u8; 3]) -> bool) -> Vec<(usize, usize)> {
        let found = (0..self.pixels.len()).filter(|&index| is_wanted(self.pixels[index]));
        found.map(|index| (index % self.width, index / self.width)).collect()
    }

    /// The left, top, width and height of what the plot's frame encloses.
    fn plot(&self) -> [usize; 4] {
        let is_ink = |index: usize| self.pixels[index] == [34; 3];
        let corner = (0..self.pixels.len())
            .find(|&at| (0..100).all(|down| is_ink(at + down * self.width)))
            .unwrap();
        let inside = corner + 2 * self.width + 1;
        let width = (0..).take_while(|right| !is_ink(inside + right)).count();
        let height =
            (0..).take_while(|down| !is_ink(inside - self.width + down * self.width)).count();
        [inside % self.width, inside / self.width - 1, width, height]
    }

    /// Where a pixel is in the plot, from 0 at the lower left to 1.
    pub fn places(&self, is_wanted: impl Fn([u8; 3]) -> bool) -> Vec<(f64, f64)> {
        let [left, top, width, height] = self.plot().map(|pixels| pixels as f64);
        let place =
            |(x, y)| ((x as f64 + 0.5 - left) / width, 1.0 - (y as f64 + 0.5 - top) / height);
        let is_inside = |&(x, y): &(f64, f64)| (0.0..1.0).contains(&x) && (0.0..1.0).contains(&y);
        self.find(is_wanted).into_iter().map(place).filter(is_inside).collect()
    }
}

fn tone(cycles: f32, n: usize) -> Complex<f32> {
    Complex::cis(TAU * (cycles * n as f32).fract())
}

#[test]
fn a_spectrogram_has_time_across_and_frequency_up() {
    let (shell, len) = (Shell::new(), 400_000);
    shell.save(
        "a.npy",
        &Vec::from_iter((0..len).map(|n| tone(if n < len / 4 { -0.25 } else { 0.375 }, n))),
    );
    let png = shell.run("spectrogram a.npy - --size 600x400 --range -30:10").succeeds();
    let picture = Picture::decode(&png);
    assert_eq!((picture.width, picture.pixels.len()), (600, 600 * 400));
    let bright = picture.places(|colour| colour == [253, 231, 37]);
    assert!(bright.len() >= picture.plot()[2]);
    for (x, y) in bright.into_iter().filter(|(x, _)| (x - 0.25).abs() > 0.005) {
        assert!((y - if x < 0.25 { 0.25 } else { 0.875 }).abs() < 0.01, "{x} {y}");
    }
}

#[test]
fn a_density_peaks_at_its_tone_however_many_bins_there_are() {
    let shell = Shell::new();
    shell.save("a.npy", &Vec::from_iter((0..20_000).map(|n| tone(0.125, n).re)));
    for len in [256, 16_384] {
        let picture = Picture::decode(
            &shell.run(&format!("psd a.npy - --fft {len} --range 0:50")).succeeds(),
        );
        let curve = picture.places(|[red, _, blue]| blue > red.saturating_add(40));
        let (x, y) = curve.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        // Half a unit of power lies in the window's bandwidth of 1.5 bins.
        let level = 10.0 * (0.5 * f64::from(len) / 1.5).log10();
        assert!((x - 0.25).abs() < 0.005 && (y - level / 50.0).abs() < 0.005, "{x} {y}");
    }
}

#[test]
fn each_capture_is_drawn_at_its_own_frequency() {
    let shell = Shell::new();
    let samples = Vec::from_iter(
        (0..40_000).map(|n| Complex::cis(-0.25 * std::f64::consts::TAU * f64::from(n))),
    );
    // The axis is from 99.5 to 101.5 MHz, and the tone is at 99.75 and then at 100.75.
    shell.save_retuned(&samples, &[(0, 100e6), (10_000, 101e6)]);
    let png =
        shell.run("spectrogram a.sigmf-meta - --size 600x400 --range -90:-50").warns("retuned");
    let bright = Picture::decode(&png).places(|colour| colour == [253, 231, 37]);
    assert!(bright.iter().any(|place| place.0 < 0.1) && bright.iter().any(|place| place.0 > 0.9));
    for (x, y) in bright.into_iter().filter(|(x, _)| (x - 0.25).abs() > 0.005) {
        assert!((y - if x < 0.25 { 0.125 } else { 0.625 }).abs() < 0.01, "{x} {y}");
    }
    let png = shell.run("psd a.sigmf-meta - --size 600x400 --range -60:-20").warns("retuned");
    let curve = Picture::decode(&png).places(|[red, _, blue]| blue > red.saturating_add(40));
    let (low, high): (Vec<_>, Vec<_>) = curve.into_iter().partition(|place| place.0 < 0.5);
    for (peak, x) in [(low, 0.125), (high, 0.625)] {
        assert!(!peak.is_empty() && peak.iter().all(|place| (place.0 - x).abs() < 0.01));
    }
}

#[test]
fn silence_and_nan_are_drawn_and_reported() {
    let (shell, mut samples) = (Shell::new(), vec![0.0_f32; 12_800]);
    shell.save("a.npy", &samples);
    shell.run("psd a.npy a.png --size 400x300").warns("silent");
    let silent = Picture::decode(&shell.run("spectrogram a.npy - --size 400x300").warns("silent"));
    assert!(silent.places(|colour| colour != [68, 1, 84]).is_empty());
    samples[6400] = f32::NAN;
    shell.save("a.npy", &samples);
    for merge in ["mean", "max"] {
        let png =
            shell.run(&format!("spectrogram a.npy - --size 400x300 --merge {merge}")).warns("NaN");
        let grey = Picture::decode(&png).places(|colour| colour == [160; 3]);
        assert!(!grey.is_empty() && grey.iter().all(|(x, _)| (x - 0.5).abs() < 0.03));
    }
}

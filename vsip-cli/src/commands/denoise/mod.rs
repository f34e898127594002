//! `vsip denoise`.

mod files;
mod networks;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use vsip_denoise::{Image, ImageFormat, Pass, Precision, Quality, Settings};

use crate::input::progress;
use crate::{output, sequence};
use files::{Files, Name};
use networks::Networks;

#[derive(clap::Args)]
#[command(
    after_help = "From EXR to EXR, the guides are found in the same file, and all but the colour is kept.\n\
    A name with ####, such as render.####.exr, stands for a sequence of frames.\n\
    Any EXR file can be FILE.exr:LAYER. Without a layer, the usual names for its pass are sought."
)]
pub struct Arguments {
    /// The noisy image: PFM, EXR or PNG
    color: PathBuf,
    /// The image to write: .pfm, .exr or .png
    output: PathBuf,
    /// The colours of the surfaces, which keep textures sharp [default: those in the image's file]
    #[arg(long, value_name = "FILE")]
    albedo: Option<PathBuf>,
    /// Their normals, which keep shapes sharp. They need an albedo
    #[arg(long, value_name = "FILE")]
    normal: Option<PathBuf>,
    /// Do not seek guides in the image's file
    #[arg(long, conflicts_with_all = ["albedo", "normal"])]
    no_guides: bool,
    /// A .tza file, or a folder of Open Image Denoise's to choose from [default: VSIP_WEIGHTS, or else the built-in ones]
    #[arg(long, value_name = "FILE_OR_DIR")]
    weights: Option<PathBuf>,
    /// The size of network to choose from a folder
    #[arg(long, default_value = "high", value_parser = qualities())]
    quality: Quality,
    /// The albedo and the normals have no noise, so choose weights that trust them
    #[arg(long)]
    clean_aux: bool,
    /// Colours have no limit [default: as the weights say, or else for PFM and EXR]
    #[arg(long, conflicts_with = "ldr")]
    hdr: bool,
    /// Colours end at 1 [default: as the weights say, or else for PNG]
    #[arg(long)]
    ldr: bool,
    /// The factor that brings middle grey to 0.18. It does not brighten the result [default: measured]
    #[arg(long, value_name = "FACTOR", allow_negative_numbers = true)]
    exposure: Option<f32>,
    /// The type of the network's features [default: f16 on a GPU, and f32 on the CPU]
    #[arg(long, value_parser = precisions())]
    precision: Option<Precision>,
    /// The most memory for the network to work in. A frame that needs more is done in tiles
    #[arg(long, value_name = "MIB", default_value_t = (Settings::default().memory_limit >> 20) as u32)]
    memory: u32,
}

pub fn qualities() -> impl TypedValueParser<Value = Quality> {
    one_of([("fast", Quality::Fast), ("balanced", Quality::Balanced), ("high", Quality::High)])
}

pub fn precisions() -> impl TypedValueParser<Value = Precision> {
    one_of([("f16", Precision::Half), ("f32", Precision::Single)])
}

fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|choice| choice.0)).map(move |name| {
        choices.iter().find(|choice| choice.0 == name).expect("it is one of them").1
    })
}

impl Arguments {
    /// Those of a lone frame, or of one in a sequence.
    fn files<'a>(&'a self, number: Option<u64>) -> Files<'a> {
        let name = |text: &'a PathBuf| {
            let Name { path, layer } = Name::of(text);
            Name {
                path: number.map(|number| sequence::frame(&path, number)).unwrap_or(path),
                layer,
            }
        };
        let [albedo, normal] = [&self.albedo, &self.normal].map(|guide| guide.as_ref().map(name));
        Files { color: name(&self.color), output: name(&self.output), albedo, normal }
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (mut networks, files) = (Networks::new(arguments)?, arguments.files(None));
    if !sequence::is_pattern(&files.color.path) {
        return denoise(&files, &mut networks);
    }
    ensure!(
        sequence::is_pattern(&files.output.path),
        "{}: each frame of a sequence needs a file: put #### in this name too",
        files.output.path.display()
    );
    let numbers = sequence::numbers(&files.color.path)?;
    let bar = progress(Some(numbers.len()), "frames");
    bar.wrap_iter(numbers.iter())
        .try_for_each(|&number| denoise(&arguments.files(Some(number)), &mut networks))
}

fn denoise(files: &Files<'_>, networks: &mut Networks<'_>) -> Result<()> {
    let Files { color, output: Name { path, layer }, albedo, normal } = files;
    let format = ImageFormat::of(path)?;
    let inputs = Vec::from_iter(
        [color].into_iter().chain(albedo).chain(normal).map(|name| name.path.clone()),
    );
    let output = output::create(path, &inputs)?;
    if let Some(layer) = layer.filter(|_| path.is_file()) {
        ensure!(
            Image::read(path, Pass::Color, Some(layer)).is_ok_and(|old| old.layers.len() == 1),
            "{}: it holds more than the layer {layer:?}, and would be replaced whole: choose another name",
            path.display()
        );
    }

    let may_copy = format == ImageFormat::Exr && layer.is_none();
    let takes_all = may_copy && color.layer.is_none() && inputs.len() == 1 && color.path.is_file();
    let views = if takes_all { Image::color_layers(&color.path)? } else { Vec::new() };
    let layers = if views.is_empty() {
        vec![color.layer]
    } else {
        views.iter().map(|view| Some(&view[..])).collect()
    };
    let clean = |layer| {
        let mut image = Name { layer, ..color.clone() }.read(Pass::Color)?;
        image.pixels = networks.apply(files, &image)?.to_ndarray()?;
        Ok(image)
    };
    let images = layers.into_iter().map(clean).collect::<Result<Vec<Image>>>()?;
    Ok(match (images[0].format, format) {
        (Some(ImageFormat::Exr), _) if may_copy => {
            Image::write_into_copy(&images, &color.path, output)
        }
        (Some(ImageFormat::Png16), ImageFormat::Png8) => {
            images[0].write_to(output, ImageFormat::Png16, *layer)
        }
        _ => images[0].write_to(output, format, *layer),
    }?)
}

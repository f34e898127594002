//! `vsip denoise`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use vsip_denoise::{
    Choice, Denoiser, Frame, Image, ImageFormat, Pass, Precision, Quality, Range, Settings, Weights,
};

use crate::{output, warn};

#[derive(clap::Args)]
#[command(
    after_help = "Any EXR file can be FILE.exr:LAYER. Without a layer, the usual names for its pass are sought."
)]
pub struct Arguments {
    /// The noisy image: PFM, EXR or PNG
    color: PathBuf,
    /// The image to write: .pfm, .exr or .png
    output: PathBuf,
    /// The colours of the surfaces, which keep textures sharp
    #[arg(long, value_name = "FILE")]
    albedo: Option<PathBuf>,
    /// Their normals, which keep shapes sharp. They need --albedo
    #[arg(long, value_name = "FILE")]
    normal: Option<PathBuf>,
    /// A .tza file of Open Image Denoise, or a folder of them to choose from [default: VSIP_WEIGHTS]
    #[arg(long, value_name = "FILE_OR_DIR")]
    weights: Option<PathBuf>,
    /// The size of network to choose from a folder
    #[arg(long, default_value = "high", value_parser = qualities())]
    quality: Quality,
    /// The albedo and the normals have no noise, so choose weights that trust them
    #[arg(long)]
    clean_aux: bool,
    /// Colours have no limit [default: as the weights' name says, or else for PFM and EXR]
    #[arg(long, conflicts_with = "ldr")]
    hdr: bool,
    /// Colours end at 1 [default: as the weights' name says, or else for PNG]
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

/// Splits `FILE.exr:LAYER`, unless a file has that very name.
fn split_layer(name: &Path) -> (&Path, Option<&str>) {
    let text = name.to_str().filter(|_| !name.exists()).unwrap_or_default();
    match text.to_ascii_lowercase().rfind(".exr:").map(|start| start + ".exr".len()) {
        Some(colon) => (Path::new(&text[..colon]), Some(&text[colon + 1..])),
        None => (name, None),
    }
}

fn read(name: &Path, pass: Pass) -> Result<Image> {
    let (path, layer) = split_layer(name);
    Ok(Image::read(path, pass, layer)?)
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { color, albedo, normal, .. } = arguments;
    let from_environment = std::env::var_os("VSIP_WEIGHTS").filter(|path| !path.is_empty());
    let Some(source) = arguments.weights.clone().or(from_environment.map(PathBuf::from)) else {
        bail!("no weights were given: name a file or a folder with --weights. {}", Weights::SOURCE);
    };
    if !source.exists() {
        bail!("{}: there are no weights there. {}", source.display(), Weights::SOURCE);
    }
    if normal.is_some() && albedo.is_none() {
        bail!("no network takes normals without an albedo: add --albedo");
    }
    let (path, layer) = split_layer(&arguments.output);
    let format = ImageFormat::of(path)?;
    let images = [color].into_iter().chain(albedo).chain(normal);
    let inputs: Vec<PathBuf> = images.map(|name| split_layer(name).0.into()).collect();
    let output = output::create(path, &inputs)?;
    if let Some(layer) = layer.filter(|_| path.is_file()) {
        ensure!(
            Image::read(path, Pass::Color, Some(layer)).is_ok_and(|old| old.layers.len() == 1),
            "{}: it holds more than the layer {layer:?}, and would be replaced whole: choose another name",
            path.display()
        );
    }

    let mut image = read(color, Pass::Color)?;
    let frame = arguments.frame(&image)?;
    let denoiser = arguments.denoiser(&source, &frame, &image)?;
    image.pixels = denoiser.apply(&frame)?.to_ndarray()?;
    let keeps_depth = (format, image.format) == (ImageFormat::Png8, Some(ImageFormat::Png16));
    Ok(image.write_to(output, if keeps_depth { ImageFormat::Png16 } else { format }, layer)?)
}

impl Arguments {
    fn frame(&self, color: &Image) -> Result<Frame> {
        let guide = |name: &Option<PathBuf>, pass: Pass| {
            let Some(name) = name else { return Ok(None) };
            let path = split_layer(name).0;
            ensure!(
                color.layers.len() > 1 || !output::is_same_place(path, split_layer(&self.color).0),
                "{}: it holds the colour alone, so it is no guide",
                path.display()
            );
            let guide = read(name, pass)?;
            if let Some((own, wanted)) = guide.origin().zip(color.origin()) {
                let path = path.display();
                ensure!(
                    own == wanted,
                    "{path}: its data window starts at {own:?}, and the colour's at {wanted:?}"
                );
            }
            Ok(Some(guide.to_tensor()?))
        };
        let frame = Frame::new(color.to_tensor()?)?;
        Ok(match (guide(&self.albedo, Pass::Albedo)?, guide(&self.normal, Pass::Normal)?) {
            (Some(albedo), Some(normal)) => frame.with_albedo_and_normal(albedo, normal)?,
            (Some(albedo), None) => frame.with_albedo(albedo)?,
            (None, _) => frame,
        })
    }

    fn denoiser(&self, source: &Path, frame: &Frame, color: &Image) -> Result<Denoiser> {
        let asked = self.hdr.then_some(Range::Hdr).or(self.ldr.then_some(Range::Ldr));
        let is_png = matches!(color.format, Some(ImageFormat::Png8 | ImageFormat::Png16));
        let usual = if is_png { Range::Ldr } else { Range::Hdr };
        let mut choice = Choice::new(frame.inputs(), asked.unwrap_or(usual));
        (choice.quality, choice.has_clean_guides) = (self.quality, self.clean_aux);
        let path = if source.is_dir() { choice.find(source)? } else { source.to_owned() };
        let weights = Weights::open(&path)?;
        if !weights.is_general() && weights.inputs() != frame.inputs() {
            let (path, wanted, given) = (path.display(), weights.inputs(), frame.inputs());
            bail!(
                "{path}: the weights are for {wanted}, and were given {given}: see --albedo and --normal"
            );
        }
        let has_albedo = color.layers.iter().any(|layer| Pass::Albedo.is_named_by(layer));
        if source.is_dir() && self.albedo.is_none() && has_albedo {
            let file = split_layer(&self.color).0.display();
            warn(format_args!(
                "{file} has an albedo too: name it again with --albedo, and --normal, for more detail"
            ));
        }

        let mut settings = Settings::default();
        settings.range = asked.or(weights.range()).or(Some(usual));
        (settings.precision, settings.exposure) = (self.precision, self.exposure);
        settings.memory_limit = (self.memory as usize) << 20;
        Denoiser::new(&weights, settings)
            .with_context(|| format!("denoising with {}", path.display()))
    }
}

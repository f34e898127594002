//! Finds the renders of each scene in a folder, and pairs them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use vsip::Result;
use vsip_io::support::in_file;

use super::Example;
use crate::{Frame, Image, ImageFormat, Inputs, Pass};

/// The last words of the names of clean renders.
const CLEAN: [&str; 3] = ["clean", "reference", "ref"];

#[derive(Default)]
pub struct Scene {
    clean: Vec<PathBuf>,
    noisy: Vec<PathBuf>,
}

/// In the order of their names. The renders of a scene have the same name up to its last dot or underscore.
pub fn scenes_in(folder: &Path) -> Result<Vec<Scene>> {
    let list = || folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>();
    let mut paths = list().map_err(|error| in_file(Some(folder), error))?;
    paths.sort();
    let mut scenes = BTreeMap::<String, Scene>::new();
    for path in paths.into_iter().filter(|path| ImageFormat::of(path).is_ok()) {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if !stem.starts_with('.') {
            let (name, word) = stem.rsplit_once(['.', '_']).unwrap_or((&stem, ""));
            let scene = scenes.entry(name.into()).or_default();
            let is_clean = CLEAN.iter().any(|clean| word.eq_ignore_ascii_case(clean));
            if is_clean { &mut scene.clean } else { &mut scene.noisy }.push(path);
        }
    }
    let rule = "a scene needs SCENE.clean.exr and a noisy SCENE.ANY.exr, or two noisy ones";
    if scenes.is_empty() {
        fail!(InvalidArgument, "{}: it holds no images: {rule}", folder.display());
    }
    for Scene { clean, noisy } in scenes.values() {
        match (&clean[..], &noisy[..]) {
            ([only], []) | ([], [only]) => {
                fail!(InvalidArgument, "{}: it has no partner: {rule}", only.display())
            }
            ([_, second, ..], _) => {
                fail!(InvalidArgument, "{}: its scene has a clean render already", second.display())
            }
            _ => {}
        }
    }
    Ok(scenes.into_values().collect())
}

impl Scene {
    /// Each noisy render with up to these `inputs`, against the clean one, or else against the next noisy one.
    pub fn examples(&self, inputs: Inputs, needs_guides: bool) -> Result<Vec<Example>> {
        let clean = self
            .clean
            .first()
            .map(|path| Image::read(path, Pass::Color, None)?.to_tensor())
            .transpose()?;
        let frames = self.noisy.iter().map(|path| frame(path, inputs, needs_guides));
        let frames = frames.collect::<Result<Vec<_>>>()?;
        let example = |(k, frame): (usize, &Frame)| {
            let example = match &clean {
                Some(clean) => Example::with_clean(frame.clone(), clean.clone()),
                None => {
                    Example::with_noisy(frame.clone(), frames[(k + 1) % frames.len()].color.clone())
                }
            };
            example.map_err(|error| in_file(Some(&self.noisy[k]), error))
        };
        frames.iter().enumerate().map(example).collect()
    }
}

fn frame(path: &Path, inputs: Inputs, needs_guides: bool) -> Result<Frame> {
    let color = Image::read(path, Pass::Color, None)?;
    let guides = [Pass::Albedo, Pass::Normal].into_iter().take(inputs as usize);
    let guides = guides
        .map_while(|pass| color.guide(pass).map(|layer| Image::read(path, pass, Some(layer))));
    let mut guides = guides.map(|guide| guide?.to_tensor());
    let (frame, albedo) = (Frame::new(color.to_tensor()?)?, guides.next().transpose()?);
    let frame = match albedo {
        None => Ok(frame),
        Some(albedo) => match guides.next().transpose()? {
            None => frame.with_albedo(albedo),
            Some(normal) => frame.with_albedo_and_normal(albedo, normal),
        },
    };
    let frame = frame.map_err(|error| in_file(Some(path), error))?;
    if needs_guides && frame.inputs() != inputs {
        fail!(
            Shape,
            "{}: it has {}, and the weights are for {inputs}",
            path.display(),
            frame.inputs()
        );
    }
    Ok(frame)
}

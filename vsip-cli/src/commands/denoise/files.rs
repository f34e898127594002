//! The images of a frame, and where they are.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use vsip_denoise::{Frame, Image, Pass};

use crate::output;

/// A file, or a layer of one.
#[derive(Clone)]
pub struct Name<'a> {
    pub path: PathBuf,
    pub layer: Option<&'a str>,
}

impl<'a> Name<'a> {
    /// Splits `FILE.exr:LAYER`, unless a file has that very name.
    pub fn of(name: &'a Path) -> Self {
        let text = name.to_str().filter(|_| !name.exists()).unwrap_or_default();
        match text.to_ascii_lowercase().rfind(".exr:").map(|start| start + ".exr".len()) {
            Some(colon) => Self { path: text[..colon].into(), layer: Some(&text[colon + 1..]) },
            None => Self { path: name.into(), layer: None },
        }
    }

    pub fn read(&self, pass: Pass) -> Result<Image> {
        Ok(Image::read(&self.path, pass, self.layer)?)
    }
}

/// The files of one frame.
pub struct Files<'a> {
    pub color: Name<'a>,
    pub output: Name<'a>,
    pub albedo: Option<Name<'a>>,
    pub normal: Option<Name<'a>>,
}

impl Files<'_> {
    /// The albedo and then the normals: those that are named, or else those beside the colour. Gives too how many
    /// must be used.
    pub fn guides<'a>(
        &'a self,
        color: &'a Image,
        may_seek: bool,
    ) -> Result<(Vec<Name<'a>>, usize)> {
        let found = |pass| {
            let layer = color.guide(pass).filter(|_| may_seek)?;
            Some(Name { path: self.color.path.clone(), layer: Some(layer) })
        };
        Ok(match (self.albedo.clone(), self.normal.clone()) {
            (None, None) => {
                ([Pass::Albedo, Pass::Normal].into_iter().map_while(found).collect(), 0)
            }
            (Some(albedo), None) => (vec![albedo], 1),
            (albedo, Some(normal)) => {
                let albedo = albedo.or(found(Pass::Albedo));
                (
                    vec![
                        albedo
                            .context("no network takes normals without an albedo: add --albedo")?,
                        normal,
                    ],
                    2,
                )
            }
        })
    }

    pub fn frame(&self, color: &Image, guides: &[Name<'_>]) -> Result<Frame> {
        let read = |(name, pass): (&Name<'_>, Pass)| {
            let path = name.path.display();
            ensure!(
                color.layers.len() > 1 || !output::is_same_place(&name.path, &self.color.path),
                "{path}: it holds the colour alone, so it is no guide"
            );
            let guide = name.read(pass)?;
            if let Some((own, wanted)) = guide.origin().zip(color.origin()) {
                ensure!(
                    own == wanted,
                    "{path}: its data window starts at {own:?}, and the colour's at {wanted:?}"
                );
            }
            Ok(guide.to_tensor()?)
        };
        let mut guides = guides.iter().zip([Pass::Albedo, Pass::Normal]).map(read);
        let frame = Frame::new(color.to_tensor()?)?;
        Ok(match (guides.next().transpose()?, guides.next().transpose()?) {
            (Some(albedo), Some(normal)) => frame.with_albedo_and_normal(albedo, normal)?,
            (Some(albedo), None) => frame.with_albedo(albedo)?,
            (None, _) => frame,
        })
    }
}

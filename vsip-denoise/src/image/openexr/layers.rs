//! Which channels to read. A *layer* is the channels of one part whose names differ only after their last dot.

use std::collections::HashSet;

use exr::meta::header::Header;
use exr::prelude::Text;
use vsip::Result;

use crate::Pass;

/// A part of the file, and a place among its channels.
pub type Channel = (usize, usize);

/// What Blender calls the colour, once it has denoised `Combined` itself.
const NOISY: &str = "noisy image";
/// What stands for the view layer in the result of its compositor.
const COMPOSITE: &str = "Composite";

pub struct Layer {
    pub name: String,
    /// Three of colour or of a vector, one of luminance, or none.
    pub colors: Vec<Channel>,
    pub alpha: Option<Channel>,
    /// Whether its part says that it has views, so that `left` or `right` is an eye and not a pass.
    is_stereo: bool,
}

pub fn layers_of((part, header): (usize, &Header)) -> Vec<Layer> {
    let split = |name: String| match name.rsplit_once('.') {
        Some((layer, letter)) => (layer.to_owned(), letter.to_ascii_uppercase()),
        None => (String::new(), name.to_ascii_uppercase()),
    };
    let names = header.channels.list.iter().map(|channel| split(text(&channel.name)));
    let mut names: Vec<_> =
        names.zip(0..).map(|((prefix, letter), place)| (prefix, place, letter)).collect();
    names.sort();
    let layer = |names: &[(String, usize, String)]| {
        let place = |&letter: &&str| Some((part, names.iter().find(|name| name.2 == letter)?.1));
        let sets: [&[&str]; 4] =
            [&["R", "G", "B"], &["RED", "GREEN", "BLUE"], &["X", "Y", "Z"], &["Y"]];
        let colors = sets.iter().find_map(|set| set.iter().map(place).collect());
        let prefix = &names[0].0;
        let part_name = header.own_attributes.layer_name.as_ref().filter(|_| prefix.is_empty());
        Layer {
            name: part_name.map_or(prefix.clone(), text),
            // Beside these differences of colour, Y is no grey picture.
            colors: colors.filter(|_| place(&"RY").is_none()).unwrap_or_default(),
            alpha: ["A", "ALPHA"].iter().find_map(place),
            is_stereo: header.own_attributes.multi_view_names.is_some()
                || header.own_attributes.view_name.is_some(),
        }
    };
    names.chunk_by(|one, next| one.0 == next.0).map(layer).collect()
}

/// The alpha of the main picture: that of the same view as `chosen`, or else that of the whole file.
pub fn shared_alpha(layers: &[Layer], chosen: &Layer) -> Option<Channel> {
    [view(&chosen.name), view(&chosen.name).of_file()].into_iter().find_map(|wanted| {
        usual_names(Pass::Color).iter().chain(&["alpha", "a"]).find_map(|name| {
            let suits =
                |layer: &&Layer| view(&layer.name) == wanted && is_called(&layer.name, name);
            layers.iter().filter(suits).find_map(|layer| layer.alpha)
        })
    })
}

/// What the passes of one picture have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct View<'a> {
    /// What comes before the name of the pass, as Blender's `ViewLayer` does.
    prefix: &'a str,
    /// What comes after it in a stereo file, unless it is of the default eye.
    eye: &'a str,
}

impl View<'_> {
    /// That of the passes that all view layers share.
    fn of_file(self) -> Self {
        Self { prefix: "", ..self }
    }
}

fn view(layer: &str) -> View<'_> {
    let (pass, eye) = without_eye(layer);
    View { prefix: pass.rsplit_once('.').map_or("", |(prefix, _)| prefix), eye }
}

fn without_eye(layer: &str) -> (&str, &str) {
    match layer.rsplit_once('.').unwrap_or(("", layer)) {
        split @ (_, "left" | "right") => split,
        _ => (layer, ""),
    }
}

/// The one of the `layers` that is a guide for `color`.
pub fn guide<'a>(layers: &'a [String], color: &str, pass: Pass) -> Option<&'a str> {
    let called = |name: &'static str| {
        let is_other = move |layer: &str| layer != color && view(layer).eye == view(color).eye;
        layers.iter().filter(move |layer| is_other(layer) && is_called(layer, name))
    };
    let within = |wanted: View<'_>| {
        usual_names(pass).iter().find_map(|name| called(name).find(|layer| view(layer) == wanted))
    };
    // A colour of no view layer may have its guides under any one prefix.
    let only = || {
        let all = usual_names(pass)
            .iter()
            .map(|name| Vec::from_iter(called(name)))
            .find(|all| !all.is_empty())?;
        (view(color).prefix.is_empty() && all.len() == 1).then_some(all[0])
    };
    within(view(color)).or_else(|| within(view(color).of_file())).or_else(only).map(String::as_str)
}

fn text(name: &Text) -> String {
    String::from_utf8_lossy(name.as_slice()).into_owned()
}

/// The names that renderers give to each pass, the best first, as they are after any last dot.
fn usual_names(pass: Pass) -> &'static [&'static str] {
    match pass {
        Pass::Color => {
            &[NOISY, "", "combined", "beauty", "rgba", "rgb", "color", "colour", "c", "ci", "image"]
        }
        Pass::Albedo => {
            &["denoising albedo", "denoise_albedo", "albedo", "diffuse_albedo", "diffusefilter"]
        }
        Pass::Normal => {
            &["denoising normal", "normal", "normals", "sh_normal", "ns", "nn", "n", "worldnormals"]
        }
    }
}

impl Pass {
    /// Whether a layer of this name is taken for the pass.
    pub fn is_named_by(self, layer: &str) -> bool {
        usual_names(self).iter().any(|name| is_called(layer, name))
    }
}

fn is_called(layer: &str, name: &str) -> bool {
    [Some(layer), layer.rsplit('.').next(), without_eye(layer).0.rsplit('.').next()]
        .iter()
        .flatten()
        .any(|own| own.eq_ignore_ascii_case(name))
}

/// For each view layer and eye, the layer with the best of the pass's names. A composite counts only if there is no other.
pub fn usual<'a>(layers: &[&'a Layer], pass: Pass) -> Vec<&'a Layer> {
    let (mut found, mut views) = (Vec::new(), HashSet::new());
    for name in usual_names(pass) {
        let called = layers.iter().filter(|layer| {
            is_called(&layer.name, name) && (layer.is_stereo || view(&layer.name).eye.is_empty())
        });
        let new =
            Vec::from_iter(called.filter(|layer| !views.contains(&view(&layer.name))).copied());
        // Only Blender's two names stand side by side: any other layer is a pass of the first.
        if found.is_empty() || *name == "combined" && !views.contains(&view("")) {
            views.extend(new.iter().map(|layer| view(&layer.name)));
            found.extend(new);
        }
    }
    if found.len() > 1 {
        found.retain(|layer| view(&layer.name).prefix != COMPOSITE);
    }
    found
}

/// Where the clean picture goes, for the layer of this name: in its place, or in that of Blender's own result.
pub fn destination<'a>(layers: &'a [Layer], name: &str) -> Option<&'a Layer> {
    let mut pictures = layers.iter().filter(|layer| !layer.colors.is_empty());
    let is_result =
        |layer: &&Layer| view(&layer.name) == view(name) && is_called(&layer.name, "combined");
    let result = pictures.clone().find(is_result).filter(|_| is_called(name, NOISY));
    result.or_else(|| pictures.find(|layer| layer.name == name))
}

pub fn choose<'a>(layers: &[&'a Layer], pass: Pass, wanted: Option<&str>) -> Result<&'a Layer> {
    let called = |name: &str| -> Vec<&Layer> {
        layers.iter().copied().filter(|layer| is_called(&layer.name, name)).collect()
    };
    let found = match (wanted, layers) {
        (Some(name), _) => layers
            .iter()
            .copied()
            .find(|layer| layer.name == name)
            .map_or_else(|| called(name), |one| vec![one]),
        (None, &[only]) => vec![only],
        (None, _) => {
            let mut all = usual(layers, pass);
            let is_default = |layer: &&Layer| view(&layer.name).eye.is_empty();
            if all.iter().any(is_default) {
                all.retain(is_default);
            }
            all
        }
    };
    let list = |layers: Vec<&Layer>| {
        layers.iter().map(|layer| format!("{:?}", layer.name)).collect::<Vec<_>>().join(", ")
    };
    let sought = wanted
        .map_or_else(|| format!("for the {pass:?}").to_lowercase(), |name| format!("{name:?}"));
    match found[..] {
        [layer] => Ok(layer),
        [] if layers.is_empty() => {
            fail!(InvalidArgument, "it has no channels R, G and B, or X, Y and Z, or Y alone")
        }
        [] => fail!(
            InvalidArgument,
            "it has no layer {sought}: name one of {}",
            list(layers.to_vec())
        ),
        _ => fail!(
            InvalidArgument,
            "it has more than one layer {sought}: name one of {}",
            list(found)
        ),
    }
}

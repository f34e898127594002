//! Intel's weights on a Mitsuba render, against Open Image Denoise 2.5.1.

use std::path::{Path, PathBuf};

use vsip::ndarray::Array3;
use vsip::prelude::*;
use vsip_denoise::{
    Denoiser, Frame, Image, Inputs, Pass, Precision, Range, Settings, Weights, exposure,
};

use crate::Outcome;

fn shared(name: &str) -> PathBuf {
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared");
    std::env::var_os("VSIP_SHARED").map_or(beside, PathBuf::from).join("denoise").join(name)
}

fn picture(name: &str) -> Array3<f32> {
    Image::read(shared(&format!("spheres/{name}.pfm")), Pass::Color, None).unwrap().pixels
}

fn denoise(name: &str, color: &Array3<f32>, precision: Precision) -> vsip::Result<Array3<f32>> {
    let (weights, mut settings) =
        (Weights::open(shared(&format!("weights/{name}.tza")))?, Settings::default());
    settings.precision = Some(precision);
    let mut frame = Frame::new(color.into())?;
    if weights.inputs() == Inputs::ColorAlbedoNormal {
        frame = frame
            .with_albedo_and_normal((&picture("albedo")).into(), (&picture("normal")).into())?;
    }
    assert_eq!(weights.range() == Some(Range::Ldr), name.contains("ldr"));
    Denoiser::new(&weights, settings)?.apply(&frame)?.to_ndarray()
}

/// After clamping and the sRGB curve.
fn decibels(left: &Array3<f32>, right: &Array3<f32>) -> f64 {
    let level = |light: f32| match f64::from(light).clamp(0.0, 1.0) {
        y @ ..=0.0031308 => 12.92 * y,
        y => 1.055 * y.powf(1.0 / 2.4) - 0.055,
    };
    -10.0 * (left.mapv(level) - right.mapv(level)).pow2().mean().unwrap().log10()
}

#[test]
#[ignore = "needs the weights and the render in ../shared or in $VSIP_SHARED"]
fn each_network_matches_its_recording() -> Outcome {
    let color = picture("color_4spp");
    assert!((exposure(&Frame::new((&color).into())?).get()? - 0.730_835).abs() < 1e-6);
    for name in [
        "rt_hdr",
        "rt_hdr_alb_nrm",
        "rt_hdr_alb_nrm_small",
        "rt_hdr_calb_cnrm_large",
        "rt_ldr_alb_nrm",
    ] {
        for (precision, least) in [(Precision::Single, 100.0), (Precision::Half, 65.0)] {
            let score =
                decibels(&denoise(name, &color, precision)?, &picture(&format!("oidn.{name}")));
            println!("{name} in {precision:?}: {score:.1} dB");
            assert!(score >= least, "{name} in {precision:?}: {score} dB");
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs the weights and the render in ../shared or in $VSIP_SHARED"]
fn one_bad_pixel_does_not_spoil_the_recording() -> Outcome {
    let (mut color, expected) = (picture("color_4spp"), picture("oidn.rt_hdr_alb_nrm_small"));
    for bad in [f32::NAN, f32::INFINITY, f32::MAX] {
        color.slice_mut(s![90, 150, ..]).fill(bad);
        let score = decibels(&denoise("rt_hdr_alb_nrm_small", &color, Precision::Half)?, &expected);
        println!("{bad}: {score:.1} dB");
        // The picture itself is some 30 dB from a converged render.
        assert!(score > 40.0, "{bad}: {score} dB");
    }
    Ok(())
}

#[test]
#[ignore = "needs the render in ../shared or in $VSIP_SHARED"]
fn the_layers_of_the_recording_are_found() -> Outcome {
    for (pass, name) in
        [(Pass::Color, "color_4spp"), (Pass::Albedo, "albedo"), (Pass::Normal, "normal")]
    {
        assert!(
            Image::read(shared("spheres/4spp.exr"), pass, None)?.pixels == picture(name),
            "{name}"
        );
    }
    Ok(())
}

#[test]
#[ignore = "needs the render in ../shared or in $VSIP_SHARED"]
fn the_built_in_weights_are_within_a_decibel_of_the_small_network_on_the_recording() -> Outcome {
    let denoiser = Denoiser::new(&Weights::built_in()?, Settings::default())?;
    let [color, albedo, normal] =
        ["color_4spp", "albedo", "normal"].map(|name| Tensor::from(picture(name)));
    let result = denoiser
        .apply(&Frame::new(color)?.with_albedo_and_normal(albedo, normal)?)?
        .to_ndarray()?;
    let [ours, intels] = [result, picture("oidn.rt_hdr_alb_nrm_small")]
        .map(|own| decibels(&own, &picture("reference_2048spp")));
    println!("built in: {ours:.2} dB, and Intel's small network: {intels:.2} dB");
    assert!(ours > intels - 1.0);
    Ok(())
}

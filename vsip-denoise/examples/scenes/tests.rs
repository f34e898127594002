//! The tracer against scenes whose pictures are known.

use vsip::prelude::*;

use crate::generator::Generator;
use crate::scene::{LAMPS, Object, SPHERES, Scene, View};
use crate::tracer::{Job, Tracer};
use crate::vector::Vec3;

const AXES: [Vec3<f32>; 3] = [Vec3([1.0, 0.0, 0.0]), Vec3([0.0, 1.0, 0.0]), Vec3([0.0, 0.0, 1.0])];

/// A narrow view of the near side of a matt ball at the origin, of radius 1 and albedo 0.5, in the dark.
fn ball() -> Scene {
    let blank = Object { axes: AXES, roughness: 0.5, albedo_gain: 1.0, ..Object::default() };
    let mut objects =
        std::array::from_fn(|k| Object { size: Vec3::all(-f32::from(k >= SPHERES)), ..blank });
    objects[2] = Object { size: Vec3::all(1.0), color: Vec3::all(0.5), ..blank };
    let (position, max_indirect) = (Vec3([0.0, 0.0, -2.0]), f32::MAX);
    let view = View {
        position,
        axes: AXES,
        spread: 1e-3,
        focus: 1.0,
        max_bounces: 12.0,
        max_indirect,
        ..View::default()
    };
    Scene { view, objects }
}

fn under_a_white_sky() -> Scene {
    let mut scene = ball();
    (scene.view.horizon, scene.view.zenith, scene.view.sky_chance) =
        (Vec3::all(1.0), Vec3::all(1.0), 1.0);
    scene
}

#[test]
fn pictures_have_the_brightness_that_radiometry_gives() -> vsip::Result<()> {
    let (mut glass, mut mirror) = (under_a_white_sky(), under_a_white_sky());
    (glass.objects[2].refractive_index, glass.objects[2].color) = (1.5, Vec3::all(1.0));
    (mirror.objects[2].metal, mirror.objects[2].gloss) = (1.0, 1.0);
    (glass.objects[2].roughness, mirror.objects[2].roughness) = (0.002, 0.002);
    // Lamps of size 1 behind the camera, at a distance of 4 from the point that it sees.
    let [bulb, panel] = [(LAMPS[0], 1.0), (LAMPS[2], 1e-3)].map(|(place, depth)| {
        let mut scene = ball();
        let lamp = &mut scene.objects[place];
        (lamp.centre, lamp.size) = (Vec3([0.0, 0.0, -5.0]), Vec3([1.0, depth, 1.0]));
        (lamp.axes, lamp.emission, lamp.chance) =
            ([AXES[0], AXES[2], AXES[1]], Vec3::all(16.0), 1.0);
        scene
    });
    // The form factor of a square, on its axis.
    let slope = 17.0_f32.sqrt().recip();
    let square = 4.0 / std::f32::consts::PI * slope * slope.atan();
    let expected = [0.5, 1.0, 0.5, 0.5, 8.0 * square];
    let jobs = Vec::from_iter((0..5).map(|scene| Job { scene, samples: 64, seed: scene }));
    let pictures =
        Tracer::new(&[under_a_white_sky(), glass, mirror, bulb, panel], 4)?.render(&jobs)?;
    let means = pictures.reshape((5, 9, 16)).mean_axis(Axis(2)).to_ndarray()?;
    for (mean, expected) in means.column(0).iter().zip(expected) {
        assert!((mean / expected - 1.0).abs() < 0.04, "{mean} is not {expected}");
    }
    assert!((means[(0, 3)] - 0.5).abs() < 1e-5 && (means[(0, 8)] + 1.0).abs() < 1e-4, "{means}");
    Ok(())
}

#[test]
#[ignore = "needs NVRTC"]
fn it_compiles_under_nvrtc() -> vsip::Result<()> {
    let device = vsip::conformance::compile_only_device(90)?;
    let job = Job { scene: 0, samples: 4, seed: 0 };
    device.scope(|| Tracer::new(&[Generator::new(0).scene()], 16)?.render(&[job])?.eval())?;
    assert!(device.stats().compiles > 0);
    Ok(())
}

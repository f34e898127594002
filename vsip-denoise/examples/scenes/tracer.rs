//! A path tracer as a `Recurrence`. A lane is a pixel, and a step is one bounce with its shadow ray. A lane whose
//! path has ended starts the next at once, so short paths do not wait for long ones.

use std::f32::consts::TAU;

use vsip::prelude::*;
use vsip::recurrence::Counted;
use vsip::{Ix4, Result, Step};

use crate::random::{draw, hash};
use crate::scene::{LAMPS, OBJECTS, Object, SPHERES, Scene, View};
use crate::shapes::{Ray, SKY};
use crate::surface::{Surface, wave};
use crate::vector::{Mask, Real, Vec3, Whole, real};

/// How far a new ray starts from its surface.
const CLEARANCE: f32 = 5e-4;
/// Russian roulette starts after so many bounces.
const SAFE_BOUNCES: f32 = 3.0;
/// No scene's paths are longer.
const MAX_STEPS: usize = 16;

#[derive(Clone)]
struct Pixel {
    scene: Whole,
    /// Its row times the picture's side, plus its column.
    place: Whole,
    samples_left: Whole,
    random: Whole,
    origin: [Real; 3],
    direction: [Real; 3],
    bounces: Real,
    throughput: [Real; 3],
    /// That of the last bounce.
    density: Real,
    /// Whether this path has yet to add to the guides.
    owes_guides: Mask,
    /// Of colour, albedo and normal.
    sums: [[Real; 3]; 3],
}
vsip::impl_state!(Pixel {
    scene,
    place,
    samples_left,
    random,
    origin,
    direction,
    bounces,
    throughput,
    density,
    owes_guides,
    sums
});

/// A picture to render.
#[derive(Clone, Copy)]
pub struct Job {
    /// Its place among the tracer's scenes.
    pub scene: u32,
    pub samples: u32,
    pub seed: u32,
}

pub struct Tracer {
    paths: Recurrence<Pixel, Scalar<f32>, Counted<()>>,
    side: usize,
    splats: Real,
}

impl Tracer {
    /// For square pictures of these scenes.
    pub fn new(scenes: &[Scene], side: usize) -> Result<Self> {
        let views = View::table(&Vec::from_iter(scenes.iter().map(|scene| scene.view)));
        let objects = Object::table(&Vec::from_iter(scenes.iter().flat_map(|scene| scene.objects)));
        let (zero, black) = (Scalar::new(0_u32).into_dyn(), [0.0; 3].map(real));
        let start = Pixel {
            scene: zero.clone(),
            place: zero.clone(),
            samples_left: zero.clone(),
            random: zero.clone(),
            origin: black.clone(),
            direction: black.clone(),
            bounces: real(0.0),
            throughput: black.clone(),
            density: real(0.0),
            owes_guides: zero.ne(0),
            sums: [black.clone(), black.clone(), black],
        };
        let paths = Recurrence::new(start, Scalar::new(0.0_f32), |pixel, _| {
            let pixel = step(pixel, &views, &objects, side as u32);
            let is_done = pixel.samples_left.eq(0).reshape(());
            Step::new(pixel, ()).stop_if(is_done)
        })?;
        Ok(Self { paths, side, splats: views.splat })
    }

    /// The colour, albedo and normal of each job, as `[jobs, 9, rows, columns]`.
    pub fn render(&self, jobs: &[Job]) -> Result<Array<f32, Ix4>> {
        let (mut paths, side, area) = (self.paths.clone(), self.side, self.side * self.side);
        let column =
            |field: fn(&Job) -> u32| Vector::from_iter(jobs.iter().map(field)).insert_axis(Axis(1));
        let (scenes, samples) = (column(|job| job.scene), column(|job| job.samples));
        let places = Vector::ramp(0_u32, 1, area);
        paths.set(|pixel| &pixel.scene, &scenes)?;
        paths.set(|pixel| &pixel.samples_left, &samples)?;
        paths.set(
            |pixel| &pixel.random,
            hash(&(hash(&column(|job| job.seed).into_dyn()) + &places)),
        )?;
        paths.set(|pixel| &pixel.place, places)?;
        let steps = MAX_STEPS * jobs.iter().map(|job| job.samples as usize).max().unwrap_or(0);
        let _ = paths.try_apply(Tensor::<f32>::zeros((jobs.len(), area, steps)))?;

        let sums = (0..9).map(|k| paths.get(|pixel| &pixel.sums[k / 3][k % 3]));
        let sums =
            stack(Axis(1), &sums.collect::<Result<Vec<_>>>()?).reshape((jobs.len(), 9, side, side));
        let each = (jobs.len(), 1, 1, 1);
        let splat = self.splats.gather(Axis(0), &scenes).reshape(each);
        let spread = |image: Array<f32, Ix4>, axis: Axis| {
            let padded = image.pad(axis, (1, 1), Pad::Edge);
            let neighbours = padded.slice_axis(axis, ..side) + padded.slice_axis(axis, 2..);
            neighbours * &splat + image * (1.0 - &splat * 2.0)
        };
        Ok([Axis(2), Axis(3)].into_iter().fold(sums / samples.cast::<f32>().reshape(each), spread))
    }
}

fn entry(column: &Real, row: &Whole) -> Real {
    column.gather_with(Axis(0), row, Pad::Edge)
}

fn camera_ray(view: &View, place: &Whole, side: u32, [u, v, lens_u, lens_v]: [Real; 4]) -> Ray {
    let polar =
        |radius: Real, turn: &Real| [(turn * TAU).cos() * &radius, (turn * TAU).sin() * radius];
    let [across, down] = polar(((1.0 - &u).ln() * -2.0).sqrt() * 0.45, &v);
    let [x, y] =
        [(place % side, u, across), (place / side, v, down)].map(|(whole, square, bell)| {
            let position = whole.cast::<f32>() + view.gaussian.gt(0.0).select(bell + 0.5, square);
            (position * (2.0 / side as f32) - 1.0) * &view.spread
        });
    let [right, below] = polar(lens_u.sqrt() * &view.aperture, &lens_v);
    let on_lens = Vec3([right, below, real(0.0)]);
    let direction = (Vec3([x, y, real(1.0)]).scaled(&view.focus) - &on_lens).unit();
    Ray {
        origin: on_lens.to_world(&view.axes) + &view.position,
        direction: direction.to_world(&view.axes),
    }
}

fn sky(view: &View, direction: &Vec3) -> Vec3 {
    let [x, y, z] = &direction.0;
    let clouds = wave(&(x * 1.3 + wave(&(y * 2.1)) * 0.2)) * wave(&(z * 1.7 + y * 2.9));
    view.horizon.mixed(&view.zenith, &y.relu()).scaled(&(clouds * &view.clouds + 1.0))
}

/// Veach's power heuristic, for a sample of the first of two strategies.
fn share(own: &Real, other: &Real) -> Real {
    ((other / own).square() + 1.0).recip()
}

fn step(mut pixel: Pixel, views: &View, objects: &Object, side: u32) -> Pixel {
    let random = &mut pixel.random;
    // This is the pixel's scene, since no count or distance is negative. A compiler that knew so would load all of the
    // scene before the first step, and a GPU has too few registers to keep it in.
    let scene_after = |value: &Real| &pixel.scene + value.lt(0.0).cast::<u32>();
    let nearest = |ray: &Ray, scene: &Whole| {
        let [spheres, boxes] = [0..SPHERES, SPHERES..OBJECTS].map(|range| {
            objects.map(|column| {
                let rows = column.reshape((column.len() / OBJECTS, OBJECTS));
                entry(&rows.slice_axis(Axis(1), range.clone()).into_dyn(), scene)
            })
        });
        ray.nearest(&spheres, &boxes)
    };
    let scene = &scene_after(&pixel.bounces);
    let view = views.map(|column| entry(column, scene));
    // The sky is an object too, as far as its light goes.
    let object_of = |number: &Whole| {
        let row = scene * OBJECTS as u32 + number.minimum(SKY - 1);
        let object = objects.map(|column| entry(column, &row));
        Object { chance: number.eq(SKY).select(&view.sky_chance, &object.chance), ..object }
    };
    let light_of = |object: &Object, number: &Whole, ray: &Ray, distance: &Real| {
        let radiance = object.emission.unless(&number.eq(SKY), &sky(&view, &ray.direction));
        (radiance, object.density(number, ray, distance) * &object.chance)
    };

    let (is_new, fresh) =
        (pixel.bounces.eq(0.0), camera_ray(&view, &pixel.place, side, draw(random)));
    let ray = Ray {
        origin: Vec3(pixel.origin).unless(&is_new, &fresh.origin),
        direction: Vec3(pixel.direction).unless(&is_new, &fresh.direction),
    };
    let throughput = Vec3(pixel.throughput).unless(&is_new, &Vec3::all(real(1.0)));
    let (distance, number) = nearest(&ray, scene);
    let (object, is_hit) = (object_of(&number), number.ne(SKY));
    let (radiance, aimed_density) = light_of(&object, &number, &ray, &distance);
    let could_be_aimed = !&is_new & pixel.density.gt(0.0);
    let found = radiance.scaled(&could_be_aimed.select(share(&pixel.density, &aimed_density), 1.0));

    let point = ray.at(&distance);
    let local = (point.clone() - &object.centre).to_local(&object.axes);
    let outward = object.normal(&number, &local);
    let is_inside = outward.dot(&ray.direction).gt(0.0);
    let facing = outward.unless(&is_inside, &outward.negated());
    let surface = Surface::new(&object, &local, &facing, ray.direction.negated(), &is_inside);

    // A shadow ray to one of the lights.
    let [mut choice, roulette] = draw(random);
    let mut lamp_number = Scalar::new(SKY).into_dyn();
    for lamp in LAMPS.map(|lamp| Scalar::new(lamp as u32).into_dyn()) {
        let chance = object_of(&lamp).chance;
        lamp_number = (choice.ge(0.0) & choice.lt(&chance)).select(lamp, lamp_number);
        choice -= chance;
    }
    let (lamp, origin) = (object_of(&lamp_number), facing.scaled(&real(CLEARANCE)) + &point);
    let shadow = Ray { direction: lamp.aim(&lamp_number, &origin, draw(random)), origin };
    let (lamp_distance, first_met) = nearest(&shadow, &scene_after(&distance));
    let (lamp_radiance, density) = light_of(&lamp, &lamp_number, &shadow, &lamp_distance);
    let (reflectance, bounce_density) = surface.reflectance(&shadow.direction);
    let aimed =
        (lamp_radiance * &reflectance).scaled(&(share(&density, &bounce_density) / density));
    let aimed = aimed.only(&(&is_hit & first_met.eq(&lamp_number)));

    let limit = is_new.select(f32::MAX, &view.max_indirect);
    let light =
        ((found + &aimed) * &throughput).map(|x| x.is_finite().select(x.minimum(&limit), 0.0));
    let bounce = surface.bounce(draw(random));
    let onward = throughput.clone() * &bounce.weight;
    let survival = pixel.bounces.ge(SAFE_BOUNCES).select(onward.greatest().minimum(0.95), 1.0);
    let bounces = pixel.bounces + 1.0;
    let goes_on = &is_hit
        & bounces.lt(&view.max_bounces)
        & onward.greatest().gt(0.0)
        & roulette.lt(&survival);

    let is_specular = (&surface.is_glass | object.metal.gt(0.0)) & object.roughness.lt(0.01);
    let (owed, defers) =
        (is_new | pixel.owes_guides, is_specular & view.follows_specular.gt(0.0) & &goes_on);
    let albedo = surface.color.map(|x| x * &object.albedo_gain + &object.albedo_offset);
    let albedo = (radiance.scaled(&view.sky_albedo).unless(&is_hit, &albedo) * &throughput)
        .map(|x| x.minimum(1.0));
    let pays = &owed & !&defers;
    let [colors, albedos, normals] = pixel.sums.map(Vec3);

    let offset = facing.dot(&bounce.direction).sign() * CLEARANCE;
    Pixel {
        samples_left: pixel.samples_left - (!&goes_on).cast::<u32>(),
        origin: (facing.scaled(&offset) + &point).0,
        direction: bounce.direction.0,
        bounces: goes_on.select(bounces, 0.0),
        throughput: onward.scaled(&survival.recip()).0,
        density: bounce.density,
        owes_guides: owed & defers,
        sums: [
            colors + &light,
            albedos + &albedo.only(&pays),
            normals + &surface.normal.only(&(pays & is_hit)),
        ]
        .map(|sum| sum.0),
        ..pixel
    }
}

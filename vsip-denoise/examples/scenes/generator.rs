//! Draws a scene from a seed: objects on a floor or in a room, their materials, the lights and the camera.

use std::f32::consts::{PI, TAU};

use crate::scene::{LAMPS, OBJECTS, Object, SPHERES, Scene, View};
use crate::surface::PATTERNS;
use crate::vector::Vec3;

type Point = Vec3<f32>;

const UPRIGHT: [Point; 3] = [Vec3([1.0, 0.0, 0.0]), Vec3([0.0, 1.0, 0.0]), Vec3([0.0, 0.0, 1.0])];

pub struct Generator {
    random: fastrand::Rng,
    /// How much of this scene is textured.
    textured: f32,
    /// The gain and the offset of the albedo of metal, and of glass.
    specular_albedos: [(f32, f32); 2],
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let textured = [0.1, 0.4, 0.8][random.usize(..3)];
        let conventions = [(1.0, 0.0), (1.0, 0.0), (0.0, 0.0), (0.0, 1.0), (random.f32(), 0.0)];
        let specular_albedos = [(); 2].map(|()| conventions[random.usize(..conventions.len())]);
        Self { random, textured, specular_albedos }
    }

    fn chance(&mut self, share: f32) -> bool {
        self.random.f32() < share
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.random.f32()
    }

    /// With a uniform logarithm.
    pub fn scale(&mut self, low: f32, high: f32) -> f32 {
        self.between(low.ln(), high.ln()).exp()
    }

    /// 0, or with a chance of `share` a [scale](Self::scale).
    fn sometimes(&mut self, share: f32, low: f32, high: f32) -> f32 {
        if self.chance(share) { self.scale(low, high) } else { 0.0 }
    }

    fn flag(&mut self, share: f32) -> f32 {
        f32::from(self.chance(share))
    }

    /// At an elevation within these angles.
    fn direction(&mut self, low: f32, high: f32) -> Point {
        let (elevation, azimuth) = (self.between(low, high), self.between(0.0, TAU));
        Vec3([elevation.cos() * azimuth.cos(), elevation.sin(), elevation.cos() * azimuth.sin()])
    }

    /// A colour whose greatest part is 1.
    fn tint(&mut self, saturation: f32) -> Point {
        let parts = [(); 3].map(|()| (-saturation * self.random.f32()).exp());
        Vec3(parts).scaled(&parts.into_iter().fold(0.0, f32::max).recip())
    }

    fn color(&mut self) -> Point {
        let saturation = [0.0, 0.5, 2.0, 4.0][self.random.usize(..4)];
        let level = if self.chance(0.15) { self.scale(0.02, 0.3) } else { self.between(0.3, 0.9) };
        self.tint(saturation).scaled(&level)
    }

    fn light(&mut self, level: f32) -> Point {
        let saturation = self.sometimes(0.7, 0.1, 1.5);
        self.tint(saturation).scaled(&level)
    }

    /// An object with no shape yet. A wall is never glass, and seldom metal.
    fn material(&mut self, is_wall: bool) -> Object<f32> {
        let mut object = Object { axes: UPRIGHT, albedo_gain: 1.0, ..Object::default() };
        (object.color, object.second_color) = (self.color(), self.color());
        let is_polished = self.chance(0.3);
        object.roughness = if is_polished { 0.002 } else { self.scale(0.02, 0.5) };
        let kind = self.between(0.0, if is_wall { 0.63 } else { 1.0 });
        object.gloss = f32::from(kind > 0.42);
        if kind > 0.6 {
            let is_glass = kind > 0.82;
            (object.albedo_gain, object.albedo_offset) =
                self.specular_albedos[usize::from(is_glass)];
            object.color =
                if self.chance(0.5) { self.light(0.95) } else { object.color.map(|x| x.sqrt()) };
            object.metal = f32::from(!is_glass);
            if is_glass {
                object.refractive_index = self.between(1.3, 1.7);
                object.roughness = self.sometimes(0.25, 0.02, 0.3).max(0.002);
                object.color = if self.chance(0.6) { Vec3::all(1.0) } else { object.color };
            }
        }
        if self.chance(if kind > 0.6 { 0.3 * self.textured } else { self.textured }) {
            object.pattern = self.random.u32(1..=PATTERNS) as f32;
            if self.chance(0.4) {
                object.second_color = object.color.scaled(&self.between(0.2, 0.9));
            }
        }
        let (frequency, stretch) = (self.scale(0.6, 16.0), self.sometimes(0.3, 0.5, 3.0));
        object.frequency = self.tint(stretch).scaled(&frequency);
        object.bump = self.sometimes(0.35 * self.textured, 0.02, 0.4);
        object
    }

    /// A sphere or a box near the middle, which is clear of the `others` if a few tries find room.
    fn prop(&mut self, is_sphere: bool, others: &[Object<f32>]) -> Object<f32> {
        let (mut object, radius) = (self.material(false), self.scale(0.12, 1.0));
        object.size = Vec3::all(radius);
        let is_floating = self.chance(0.25);
        let tilt = if is_sphere || is_floating { 1.4 } else { 0.0 };
        object.axes = axes_about(self.direction(-tilt, tilt));
        if !is_sphere {
            // Some are slats and rods.
            let is_thin = self.chance(0.3);
            let (low, high) = if is_thin { (0.02, 3.0) } else { (0.4, 1.0) };
            object.size = object.size.map(|side| (side * self.scale(low, high)).min(1.5));
        }
        let height = object.size.0[1] + if is_floating { self.between(0.0, 1.8) } else { 0.0 };
        for _ in 0..6 {
            object.centre = self.direction(0.0, 0.0).scaled(&(2.8 * self.random.f32().sqrt()));
            object.centre.0[1] = height;
            let is_clear = |other: &Object<f32>| {
                let gap = other.centre - &object.centre;
                gap.dot(&gap).sqrt() > radius + other.size.0[0]
            };
            if others.iter().all(is_clear) {
                break;
            }
        }
        if self.chance(0.02) {
            let level = self.scale(0.5, 6.0);
            object.emission = self.light(level);
        }
        object
    }

    /// The floor, the walls and the ceiling that there are, of a room that reaches so far from the middle.
    fn walls(&mut self, reach: f32, height: f32, is_closed: bool) -> Vec<Object<f32>> {
        let share = if is_closed { 1.0 } else { [0.0, 0.6][self.random.usize(..2)] };
        let mut walls = Vec::new();
        for (axis, place) in
            [(1, 0.0), (0, reach), (0, -reach), (2, reach), (2, -reach), (1, height)]
        {
            let is_floor = place == 0.0;
            if !self.chance(if is_floor { 0.97_f32.max(share) } else { share }) {
                continue;
            }
            let mut wall = self.material(true);
            let width = if share == 0.0 { self.scale(4.0, 60.0) } else { reach + 0.1 };
            (wall.centre, wall.size) =
                (Vec3([0.0, height / 2.0, 0.0]), Vec3([width, height / 2.0, width]));
            (wall.centre.0[axis], wall.size.0[axis]) =
                (place + if place > 0.0 { 0.1 } else { -0.1 }, 0.1);
            walls.push(wall);
        }
        walls
    }

    /// A sphere, a sun or a panel. Each lights the middle about as well as a sky of radiance 1.
    fn lamp(&mut self, is_sphere: bool, reach: f32, height: f32, is_closed: bool) -> Object<f32> {
        let mut lamp =
            Object { axes: UPRIGHT, albedo_gain: 1.0, roughness: 1.0, ..Object::default() };
        lamp.albedo_offset = [0.0, 0.5, 1.0][self.random.usize(..3)];
        let (direction, is_sun) =
            (self.direction(0.25, 1.5), is_sphere && !is_closed && self.chance(0.4));
        let furthest = (reach - 0.3).min((height - 0.05) / direction.0[1]);
        let distance = if is_sun { 200.0 } else { furthest * self.between(0.6, 1.0) };
        lamp.centre = direction.scaled(&distance);
        let radius =
            distance * if is_sphere { self.scale(0.015, 0.2) } else { self.scale(0.04, 0.45) };
        lamp.size = Vec3::all(radius);
        if !is_sphere {
            lamp.size = Vec3([radius, 0.001, radius * self.scale(0.25, 1.0)]);
            if direction.0[1] < 0.7 || self.chance(0.4) {
                let [across, up, forward] = axes_about(direction);
                lamp.axes = [across, forward, up];
            }
        }
        let level = distance.powi(2) / (lamp.size.0[0] * lamp.size.0[2]) * self.scale(0.2, 2.0);
        lamp.emission = self.light(level);
        lamp.chance = 1.0;
        lamp
    }

    fn camera(&mut self, distance: f32, height: f32, subject: Point) -> View<f32> {
        let mut position = self.direction(0.05, 0.8).scaled(&distance);
        position.0[1] = (position.0[1] + 0.3).min(height - 0.3);
        // A narrow view stands for a crop of a large picture.
        let spread = self.scale(0.07, 0.65);
        let sight = subject
            + &self.direction(-PI / 2.0, PI / 2.0).scaled(&(0.5 * spread * distance))
            - &position;
        let [across, up, forward] = axes_about(sight.unit());
        let filter = self.random.f32();
        View {
            position,
            axes: [across, up.scaled(&-1.0), forward],
            spread,
            aperture: self.sometimes(0.12, 0.02, 0.2),
            focus: sight.dot(&sight).sqrt(),
            gaussian: f32::from(filter > 0.7),
            splat: if filter < 0.2 { self.between(0.1, 0.18) } else { 0.0 },
            max_bounces: self.random.u32(3..=12) as f32,
            max_indirect: if self.chance(0.3) { self.scale(5.0, 50.0) } else { f32::MAX },
            follows_specular: self.flag(0.3),
            sky_albedo: [0.0, 0.0, 1.0, 1e6][self.random.usize(..4)],
            clouds: self.sometimes(0.3, 0.1, 0.9),
            ..View::default()
        }
    }

    pub fn scene(&mut self) -> Scene {
        let (distance, height, is_closed) =
            (self.between(3.8, 7.0), self.between(3.0, 6.0), self.chance(0.25));
        let (reach, crowding) = (distance + self.between(0.2, 1.5), self.between(0.25, 1.0));
        // A sphere of no size is never hit, and nor is a box of less.
        let absent = |place| Object {
            size: Vec3::all(-f32::from(place >= SPHERES)),
            axes: UPRIGHT,
            ..Object::default()
        };
        let mut objects: [Object<f32>; OBJECTS] = std::array::from_fn(absent);
        let (mut walls, mut props) = (self.walls(reach, height, is_closed), Vec::new());
        for place in (0..OBJECTS).filter(|place| !LAMPS.contains(place)) {
            if let Some(wall) = walls.pop_if(|_| place >= SPHERES) {
                objects[place] = wall;
            } else if props.is_empty() || self.chance(crowding) {
                objects[place] = self.prop(place < SPHERES, &props);
                props.push(objects[place]);
            }
        }
        let subject = props[self.random.usize(..props.len())].centre;
        let mut view = self.camera(distance, height, subject);

        let has_sky = !is_closed && self.chance(0.8);
        let mut is_lit = [0.35, 0.2, 0.55].map(|share| self.chance(share));
        is_lit[2] |= !has_sky && is_lit == [false; 3];
        for (place, _) in LAMPS.into_iter().zip(is_lit).filter(|lamp| lamp.1) {
            objects[place] = self.lamp(place < SPHERES, reach, height, is_closed);
        }
        if has_sky {
            let (level, contrast) = (self.scale(0.04, 1.5), self.scale(0.3, 2.0));
            view.horizon = self.light(level);
            view.zenith =
                if self.chance(0.4) { view.horizon } else { self.light(level * contrast) };
            view.sky_chance = self.flag(if is_lit == [false; 3] { 1.0 } else { 0.7 });
        }
        let lights = view.sky_chance + objects.iter().map(|object| object.chance).sum::<f32>();
        view.sky_chance /= lights;
        objects.iter_mut().for_each(|object| object.chance /= lights);
        Scene { view, objects }
    }
}

/// A level axis, one that is as nearly upward as it can be, and `forward`.
fn axes_about(forward: Point) -> [Point; 3] {
    let across = forward.cross(&UPRIGHT[1]).unit();
    [across, across.cross(&forward), forward]
}

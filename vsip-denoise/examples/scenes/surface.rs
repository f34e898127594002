//! Procedural textures, and the scattering of light: a Lambertian lobe, a GGX lobe, and glass.

use std::f32::consts::PI;

use crate::random::{hash, to_uniform};
use crate::scene::Object;
use crate::vector::{Mask, Real, Vec3, real};

/// Patterns are numbered from 1, and 0 is a plain colour.
pub const PATTERNS: u32 = 7;

/// Nearly a sine of period 1, and much quicker.
pub fn wave(x: &Real) -> Real {
    let phase = x - x.floor() - 0.5;
    &phase * (8.0 - phase.abs() * 16.0)
}

/// Octaves of waves, each of which bends the next. Each part is within about -1 to 1.
fn turbulence(point: &Vec3) -> Vec3 {
    let (mut point, mut sum) = (point.map(|x| x * 0.4), Vec3::all(real(0.0)));
    for weight in [0.5, 0.35, 0.25, 0.15] {
        let waves = point.zip(&point.rolled(), |x, y| wave(&(x + y * 0.62)));
        point = point.rolled().zip(&waves, |x, bend| x * 2.13 + bend * 0.3);
        sum = sum.zip(&waves, |sum, own| sum + own * weight);
    }
    sum
}

/// The share of the second colour.
fn pattern(number: &Real, point: &Vec3, swirl: &Vec3) -> Real {
    let cell = point.map(Real::floor);
    let within = (point.clone() - &cell).map(|x| x - 0.5);
    let [x, y, z] = cell.map(|x| x.cast::<i32>().cast::<u32>()).0;
    let patterns: [Real; PATTERNS as usize] = [
        // Checks, tiles of random shades, dots and stripes.
        ((&x + &y + &z) & 1).cast(),
        to_uniform(&hash(&(hash(&(hash(&x) + y)) + z))),
        within.dot(&within).lt(0.2).cast(),
        (within.0[0].abs().gt(0.42) | within.0[2].abs().gt(0.46)).cast(),
        // Clouds, marble and blotches.
        (&swirl.0[0] * 0.6 + 0.5).clamp(0.0, 1.0),
        wave(&(&point.0[0] + &swirl.0[1])) * 0.5 + 0.5,
        swirl.0[2].gt(0.1).cast(),
    ];
    patterns
        .iter()
        .zip(1..)
        .fold(real(0.0), |share, (own, k)| number.eq(k as f32).select(own, share))
}

/// A point of an object, as it is seen from one direction.
pub struct Surface {
    pub color: Vec3,
    /// With the bumps, and on the side of the viewer.
    pub normal: Vec3,
    pub is_glass: Mask,
    to_viewer: Vec3,
    roughness: Real,
    /// What the two lobes reflect, head on.
    diffuse: Vec3,
    specular: Vec3,
    gloss: Real,
    specular_chance: Real,
    /// The refractive index on this side, over that on the other.
    ratio: Real,
}

/// A direction in which a path goes on.
pub struct Bounce {
    pub direction: Vec3,
    pub weight: Vec3,
    /// 0 if no shadow ray could have found the same light.
    pub density: Real,
}

impl Surface {
    /// `local` is the point along the object's axes, and `facing` the normal on the side of the viewer.
    pub fn new(
        object: &Object,
        local: &Vec3,
        facing: &Vec3,
        to_viewer: Vec3,
        is_inside: &Mask,
    ) -> Self {
        // The offset keeps the cells' borders off the middle planes.
        let point = (local.clone() * &object.frequency).map(|x| x + 0.37);
        let swirl = turbulence(&point);
        let color =
            object.color.mixed(&object.second_color, &pattern(&object.pattern, &point, &swirl));
        let bumped = (swirl.scaled(&object.bump) + facing).unit();
        let index = object.refractive_index.maximum(1.0);
        Self {
            normal: facing.unless(&bumped.dot(&to_viewer).gt(0.01), &bumped),
            is_glass: object.refractive_index.gt(0.0),
            to_viewer,
            roughness: object.roughness.clone(),
            diffuse: color.scaled(&((1.0 - &object.metal) * (1.0 - &object.gloss * 0.1))),
            specular: Vec3::all(real(0.05)).mixed(&color, &object.metal),
            gloss: object.gloss.clone(),
            specular_chance: object.metal.maximum(&object.gloss * 0.3),
            ratio: is_inside.select(&index, index.recip()),
            color,
        }
    }

    /// Smith's share of the facets that are seen at this cosine, over twice the cosine.
    fn visibility(&self, cosine: &Real) -> Real {
        let squared = self.roughness.square();
        (cosine + (&squared + (1.0 - &squared) * cosine.square()).sqrt()).recip()
    }

    /// The share of the light from `direction` that goes to the viewer, with its cosine, and the density with which
    /// [`bounce`](Self::bounce) takes that direction. Both are 0 for glass.
    pub fn reflectance(&self, direction: &Vec3) -> (Vec3, Real) {
        let (cosine, facet) =
            (self.normal.dot(direction), (direction.clone() + &self.to_viewer).unit());
        let (tilt, squared) = (self.normal.cross(&facet), self.roughness.square());
        let facets = &squared / ((tilt.dot(&tilt) * (1.0 - &squared) + &squared).square() * PI);
        let seen = facets * self.visibility(&self.normal.dot(&self.to_viewer));
        let fresnel =
            self.specular.mixed(&Vec3::all(real(1.0)), &(1.0 - facet.dot(direction)).powi(5));
        let glossy = fresnel.scaled(&(&seen * self.visibility(&cosine) * &cosine * &self.gloss));
        let (matt, chance) = (&cosine / PI, &self.specular_chance);
        let is_lit = cosine.gt(0.0) & !&self.is_glass;
        let density = is_lit.select(chance * seen * 0.5 + (1.0 - chance) * &matt, 0.0);
        ((self.diffuse.scaled(&matt) + &glossy).only(&is_lit), density)
    }

    /// From three uniform numbers.
    pub fn bounce(&self, [choice, u, v]: [Real; 3]) -> Bounce {
        let axes = self.normal.axes();
        let matt = Vec3::on_sphere(&(1.0 - u.sqrt()), &v).to_world(&axes);
        // A visible facet, by Dupuy and Benyoub's spherical caps.
        let stretch = Vec3([self.roughness.clone(), self.roughness.clone(), real(1.0)]);
        let viewer = (self.to_viewer.to_local(&axes) * &stretch).unit();
        let cap = Vec3::on_sphere(&(u * (&viewer.0[2] + 1.0)), &v);
        let facet = ((cap + &viewer) * &stretch).unit().to_world(&axes);
        let cosine = facet.dot(&self.to_viewer);
        let mirrored = facet.scaled(&(&cosine * 2.0)) - &self.to_viewer;
        let reflected = matt.unless(&choice.lt(&self.specular_chance), &mirrored);
        let (reflectance, density) = self.reflectance(&reflected);

        // Fresnel's equations, which give 1 where the reflection is total.
        let ratio = &self.ratio;
        let inner = (1.0 - ratio.square() * (1.0 - cosine.square())).relu().sqrt();
        let polarised = |a: Real, b: Real| ((&a - &b) / (a + b)).square();
        let fresnel =
            polarised(ratio * &cosine, inner.clone()) + polarised(cosine.clone(), ratio * &inner);
        let passes = (choice * 2.0).ge(fresnel);
        let refracted = facet.scaled(&(ratio * cosine - inner)) - &self.to_viewer.scaled(ratio);
        let tint = Vec3::all(real(1.0)).unless(&passes, &self.color);
        Bounce {
            direction: reflected
                .unless(&self.is_glass, &mirrored.unless(&passes, &refracted))
                .unit(),
            weight: reflectance
                .scaled(&density.maximum(1e-12).recip())
                .unless(&self.is_glass, &tint),
            density,
        }
    }
}

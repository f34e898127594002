//! Where rays meet spheres and boxes, and how to aim one at a lamp.

use std::f32::consts::TAU;

use vsip::prelude::*;

use crate::scene::{OBJECTS, Object, SPHERES};
use crate::vector::{Mask, Real, Vec3, Whole, real};

/// The number of what a ray meets if it misses every object.
pub const SKY: u32 = OBJECTS as u32;
const FAR: f32 = 1e9;

pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Ray {
    pub fn at(&self, distance: &Real) -> Vec3 {
        self.direction.scaled(distance) + &self.origin
    }

    /// The distance to the nearest object, and its number. Each field of the objects has an entry for each.
    pub fn nearest(&self, spheres: &Object, boxes: &Object) -> (Real, Whole) {
        let [sphere, solid] = [self.to_spheres(spheres), self.to_boxes(boxes)];
        let distances = concatenate(Axis(0), &[sphere, solid]);
        let distance = distances.min_axis(Axis(0));
        let number = distance.lt(FAR).select(distances.argmin_axis(Axis(0)).cast::<u32>(), SKY);
        (distance, number)
    }

    fn to_spheres(&self, spheres: &Object) -> Real {
        let to_centre = spheres.centre.clone() - &self.origin;
        let middle = to_centre.dot(&self.direction);
        // From the closest approach, since the quadratic's usual form loses a distant sun to rounding.
        let gap = to_centre - &self.direction.scaled(&middle);
        let squared = spheres.size.0[0].square() - gap.dot(&gap);
        let half = squared.relu().sqrt();
        first_ahead(&middle - &half, middle + half)
    }

    fn to_boxes(&self, boxes: &Object) -> Real {
        let rates = self.direction.to_local(&boxes.axes).map(Real::recip);
        let middles = (boxes.centre.clone() - &self.origin).to_local(&boxes.axes) * &rates;
        let halves = rates.map(Real::abs) * &boxes.size;
        first_ahead(
            (middles.clone() - &halves).greatest(),
            -(middles + &halves).negated().greatest(),
        )
    }
}

/// Of the distances at which a line enters a solid and leaves it.
fn first_ahead(entry: Real, exit: Real) -> Real {
    (entry.lt(&exit) & exit.gt(0.0)).select(entry.gt(0.0).select(&entry, &exit), FAR)
}

pub fn is_sphere(number: &Whole) -> Mask {
    number.lt(SPHERES as u32)
}

impl Object {
    /// The outward normal at a point of the surface, which is given along the object's axes.
    pub fn normal(&self, number: &Whole, local: &Vec3) -> Vec3 {
        let beyond = local.map(Real::abs) - &self.size;
        let most = beyond.greatest();
        let face = local.zip(&beyond, |own, beyond| beyond.eq(&most).select(own, 0.0));
        face.unless(&is_sphere(number), local).unit().to_world(&self.axes)
    }

    /// 1 less the cosine of the angle that a sphere's radius takes up. The sky is all round.
    fn drop_from(&self, number: &Whole, point: &Vec3) -> Real {
        let to_centre = self.centre.clone() - point;
        let squared = (self.size.0[0].square() / to_centre.dot(&to_centre)).minimum(1.0);
        number.eq(SKY).select(2.0, &squared / ((1.0 - &squared).sqrt() + 1.0))
    }

    /// A direction towards this light, from two uniform numbers.
    pub fn aim(&self, number: &Whole, point: &Vec3, [u, v]: [Real; 2]) -> Vec3 {
        let to_centre = self.centre.clone() - point;
        let in_cone = Vec3::on_sphere(&(self.drop_from(number, point) * &u), &v);
        let on_panel = Vec3([u * 2.0 - 1.0, real(0.0), v * 2.0 - 1.0]) * &self.size;
        let to_panel = (on_panel.to_world(&self.axes) + &to_centre).unit();
        in_cone.to_world(&to_centre.unit().axes()).unless(&number.eq(SPHERES as u32), &to_panel)
    }

    /// The probability density with which [`aim`](Self::aim) gives a ray that meets this light at `distance`.
    pub fn density(&self, number: &Whole, ray: &Ray, distance: &Real) -> Real {
        let area = &self.size.0[0] * &self.size.0[2] * ray.direction.dot(&self.axes[1]).abs() * 4.0;
        let cone = self.drop_from(number, &ray.origin) * TAU;
        number.eq(SPHERES as u32).select(area / distance.square(), cone).maximum(1e-12).recip()
    }
}

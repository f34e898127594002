//! Points, directions and colours: of numbers on the host, and of arrays in the tracer.

use std::ops::{Add, Mul, Sub};

use vsip::{Array, IxDyn, Scalar};

/// A number in the tracer's step, or one for each object.
pub type Real = Array<f32, IxDyn>;
pub type Whole = Array<u32, IxDyn>;
pub type Mask = Array<bool, IxDyn>;

pub fn real(value: f32) -> Real {
    Scalar::new(value).into_dyn()
}

#[derive(Clone, Copy, Default)]
pub struct Vec3<R = Real>(pub [R; 3]);

impl<R> Vec3<R> {
    pub fn map<S>(&self, each: impl FnMut(&R) -> S) -> Vec3<S> {
        Vec3(self.0.each_ref().map(each))
    }

    pub fn zip(&self, other: &Self, each: impl Fn(&R, &R) -> R) -> Self {
        Self([0, 1, 2].map(|k| each(&self.0[k], &other.0[k])))
    }
}

impl<R: Clone + Add<Output = R> + Sub<Output = R> + Mul<Output = R>> Vec3<R> {
    pub fn all(value: R) -> Self {
        Self([value.clone(), value.clone(), value])
    }

    pub fn scaled(&self, factor: &R) -> Self {
        self.map(|own| own.clone() * factor.clone())
    }

    pub fn dot(&self, other: &Self) -> R {
        let [x, y, z] = (self.clone() * other).0;
        x + y + z
    }

    /// As y, z and x.
    pub fn rolled(&self) -> Self {
        Self([1, 2, 0].map(|k| self.0[k].clone()))
    }

    pub fn cross(&self, other: &Self) -> Self {
        (self.clone() * &other.rolled() - &(self.rolled() * other)).rolled()
    }

    /// Its coordinates along three orthogonal `axes`.
    pub fn to_local(&self, axes: &[Self; 3]) -> Self {
        Self(axes.each_ref().map(|axis| self.dot(axis)))
    }

    pub fn to_world(&self, axes: &[Self; 3]) -> Self {
        let [x, y, z] = [0, 1, 2].map(|k| axes[k].scaled(&self.0[k]));
        x + &y + &z
    }

    pub fn mixed(&self, other: &Self, share: &R) -> Self {
        (other.clone() - self).scaled(share) + self
    }
}

macro_rules! operators {
    ($($Trait:ident $method:ident),+) => {$(
        impl<R: Clone + $Trait<Output = R>> $Trait<&Self> for Vec3<R> {
            type Output = Self;

            fn $method(self, other: &Self) -> Self {
                self.zip(other, |left, right| left.clone().$method(right.clone()))
            }
        }
    )+};
}

operators!(Add add, Sub sub, Mul mul);

impl Vec3<f32> {
    pub fn unit(&self) -> Self {
        self.scaled(&self.dot(self).sqrt().recip())
    }
}

impl Vec3 {
    pub fn unit(&self) -> Self {
        self.scaled(&self.dot(self).rsqrt())
    }

    pub fn negated(&self) -> Self {
        self.map(|own| -own)
    }

    pub fn greatest(&self) -> Real {
        self.0[0].maximum(&self.0[1]).maximum(&self.0[2])
    }

    /// `other` where the mask holds, and itself elsewhere.
    pub fn unless(&self, mask: &Mask, other: &Self) -> Self {
        self.zip(other, |own, other| mask.select(other, own))
    }

    /// Itself where the mask holds, and zeros elsewhere.
    pub fn only(&self, mask: &Mask) -> Self {
        self.map(|own| mask.select(own, 0.0))
    }

    /// Three axes, of which this unit vector is the last.
    pub fn axes(&self) -> [Self; 3] {
        let is_along_x = self.0[0].abs().gt(0.7).cast::<f32>();
        let first = self.cross(&Self([1.0 - &is_along_x, is_along_x, real(0.0)])).unit();
        [first.clone(), self.cross(&first), self.clone()]
    }

    /// The unit vector that lies `drop` below the pole at z = 1, and a share of a `turn` round it.
    pub fn on_sphere(drop: &Real, turn: &Real) -> Self {
        let (radius, angle) = ((drop * (2.0 - drop)).relu().sqrt(), turn * std::f32::consts::TAU);
        Self([&radius * angle.cos(), radius * angle.sin(), 1.0 - drop])
    }
}

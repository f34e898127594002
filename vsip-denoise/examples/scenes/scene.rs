//! What a scene is made of. `R` is a number on the host, and in the tracer a column of a table or an entry of one.

use crate::vector::{Real, Vec3};

/// A scene's objects are so many spheres, and then so many boxes.
pub const SPHERES: usize = 12;
pub const BOXES: usize = 16;
pub const OBJECTS: usize = SPHERES + BOXES;
/// The objects that may be sampled as lights: two spheres, and a flat box.
pub const LAMPS: [usize; 3] = [0, 1, SPHERES];

/// A struct of numbers and vectors, with a method that converts each number in turn.
macro_rules! record {
    ($name:ident { $($(#[$doc:meta])* $number:ident,)* } { $($(#[$more:meta])* $vector:ident,)* }) => {
        #[derive(Clone, Copy, Default)]
        pub struct $name<R = Real> {
            $($(#[$doc])* pub $number: R,)*
            $($(#[$more])* pub $vector: Vec3<R>,)*
            /// The rotation of an object, or the camera's right, down and forward.
            pub axes: [Vec3<R>; 3],
        }

        impl<R> $name<R> {
            pub fn map<S>(&self, mut each: impl FnMut(&R) -> S) -> $name<S> {
                $name {
                    $($number: each(&self.$number),)*
                    $($vector: self.$vector.map(&mut each),)*
                    axes: self.axes.each_ref().map(|axis| axis.map(&mut each)),
                }
            }
        }

        impl $name {
            /// Each field as a column, on the default device.
            pub fn table(rows: &[$name<f32>]) -> Self {
                let mut columns: Vec<Vec<f32>> = Vec::new();
                rows[0].map(|_| columns.push(Vec::new()));
                for row in rows {
                    let mut columns = columns.iter_mut();
                    row.map(|&value| columns.next().map(|column| column.push(value)));
                }
                let mut columns = columns.into_iter().map(|column| vsip::Vector::from(column).into_dyn());
                rows[0].map(|_| columns.next().expect("there is one for each field"))
            }
        }
    };
}

record! {
    Object {
        /// The chance that a shadow ray is aimed at it.
        chance,
        /// 1 for a metal, and otherwise 0.
        metal,
        /// 1 for a metal or a varnish, and 0 for a matt surface.
        gloss,
        /// GGX's alpha.
        roughness,
        /// That of glass, or else 0.
        refractive_index,
        /// The number of the pattern that mixes the two colours.
        pattern,
        /// How far turbulence tilts the normal.
        bump,
        /// The albedo guide is the colour times the gain, plus the offset. Renderers differ on that of metal and glass.
        albedo_gain,
        albedo_offset,
    } {
        centre,
        /// Half of each side of a box, or a sphere's radius three times.
        size,
        color,
        second_color,
        /// The pattern's periods in a unit of length.
        frequency,
        emission,
    }
}

record! {
    View {
        /// Half the picture's side, at a distance of 1.
        spread,
        /// The radius of the lens.
        aperture,
        /// The distance that is sharp.
        focus,
        /// 1 if samples are drawn from a Gaussian about the pixel's centre, and 0 if from its square.
        gaussian,
        /// The share of a sample that goes to the pixel on each side, as from a filter that splats.
        splat,
        max_bounces,
        /// The most that a path may bring after its first bounce.
        max_indirect,
        /// 1 if the guides show what lies in mirrors and behind glass.
        follows_specular,
        /// The albedo guide of the sky is its radiance times this, up to 1.
        sky_albedo,
        /// The chance that a shadow ray is aimed at the sky.
        sky_chance,
        /// The contrast of the clouds.
        clouds,
    } {
        position,
        horizon,
        zenith,
    }
}

pub struct Scene {
    pub view: View<f32>,
    pub objects: [Object<f32>; OBJECTS],
}

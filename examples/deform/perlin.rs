//! Ken Perlin's improved noise (2002), over arrays of points.

use std::array::from_fn;

use vsip::Dimension;
use vsip::prelude::*;

/// His permutation.
pub const PERMUTATION: [u8; 256] = [
    151, 160, 137, 91, 90, 15, 131, 13, 201, 95, 96, 53, 194, 233, 7, 225, 140, 36, 103, 30, 69,
    142, 8, 99, 37, 240, 21, 10, 23, 190, 6, 148, 247, 120, 234, 75, 0, 26, 197, 62, 94, 252, 219,
    203, 117, 35, 11, 32, 57, 177, 33, 88, 237, 149, 56, 87, 174, 20, 125, 136, 171, 168, 68, 175,
    74, 165, 71, 134, 139, 48, 27, 166, 77, 146, 158, 231, 83, 111, 229, 122, 60, 211, 133, 230,
    220, 105, 92, 41, 55, 46, 245, 40, 244, 102, 143, 54, 65, 25, 63, 161, 1, 216, 80, 73, 209, 76,
    132, 187, 208, 89, 18, 169, 200, 196, 135, 130, 116, 188, 159, 86, 164, 100, 109, 198, 173,
    186, 3, 64, 52, 217, 226, 250, 124, 123, 5, 202, 38, 147, 118, 126, 255, 82, 85, 212, 207, 206,
    59, 227, 47, 16, 58, 17, 182, 189, 28, 42, 223, 183, 170, 213, 119, 248, 152, 2, 44, 154, 163,
    70, 221, 153, 101, 155, 167, 43, 172, 9, 129, 22, 39, 253, 19, 98, 108, 110, 79, 113, 224, 232,
    178, 185, 112, 104, 218, 246, 97, 228, 251, 34, 242, 193, 238, 210, 144, 12, 191, 179, 162,
    241, 81, 51, 145, 235, 249, 14, 239, 107, 49, 192, 214, 31, 181, 199, 106, 157, 184, 84, 204,
    176, 115, 121, 50, 45, 127, 4, 150, 254, 138, 236, 205, 93, 222, 114, 67, 29, 24, 72, 243, 141,
    128, 195, 78, 66, 215, 61, 156, 180,
];

/// His gradients, by the low four bits of a hash.
#[rustfmt::skip]
pub const GRADIENTS: [[i8; 3]; 16] = [
    [1, 1, 0], [-1, 1, 0], [1, -1, 0], [-1, -1, 0], [1, 0, 1], [-1, 0, 1], [1, 0, -1], [-1, 0, -1],
    [0, 1, 1], [0, -1, 1], [0, 1, -1], [0, -1, -1], [1, 1, 0], [0, -1, 1], [-1, 1, 0], [0, -1, -1],
];

/// The tables, on the default device. An entry serves both ends of a cell's edge, which halves the look-ups.
pub struct Perlin {
    /// The hashes of an index and of the next, as two bytes.
    hashes: Vector<i32>,
    /// Their gradients, as six signed fields of two bits.
    gradients: Vector<i32>,
}

impl Default for Perlin {
    fn default() -> Self {
        let table = |bits: usize, entry: fn(u8) -> i32| {
            let pair = |k: usize| entry(PERMUTATION[k]) | entry(PERMUTATION[(k + 1) % 256]) << bits;
            Vector::from((0..256).map(pair).collect::<Vec<_>>())
        };
        let gradient = |hash: u8| {
            GRADIENTS[usize::from(hash % 16)]
                .iter()
                .rfold(0, |fields, &part| fields << 2 | i32::from(part) & 3)
        };
        Self { hashes: table(8, i32::from), gradients: table(6, gradient) }
    }
}

impl Perlin {
    /// The noise at each point, from about -1 to 1.
    pub fn noise<D: Dimension>(&self, points: [Array<f32, D>; 3]) -> Array<f32, D> {
        let floors = points.each_ref().map(Array::floor);
        let [column, row, plane] = floors.each_ref().map(Array::cast::<i32>);
        // Along each axis, from the cell's two sides.
        let offsets: [[Array<f32, D>; 2]; 3] = from_fn(|k| {
            let near = &points[k] - &floors[k];
            [near.clone(), near - 1.0]
        });
        let fades = offsets.each_ref().map(|[t, _]| t * t * t * (t * (t * 6.0 - 15.0) + 10.0));
        let blend =
            |axis: usize, [near, far]: [Array<f32, D>; 2]| &near + &fades[axis] * (far - &near);

        let look_up =
            |table: &Vector<i32>, index: Array<i32, D>| table.gather(Axis(0), &(index & 255));
        let both = |pair: Array<i32, D>| [pair.clone(), pair >> 8];
        let edges = both(look_up(&self.hashes, column)).map(|hash| {
            both(look_up(&self.hashes, hash + &row))
                .map(|hash| look_up(&self.gradients, hash + &plane))
        });
        let slope = |corner: [usize; 3]| {
            let [x, y, z]: [Array<f32, D>; 3] = from_fn(|k| {
                let field = (3 * corner[2] + k) as i32;
                let part = (&edges[corner[0]][corner[1]] << (30 - 2 * field)) >> 30;
                part.cast::<f32>() * &offsets[k][corner[k]]
            });
            x + y + z
        };
        blend(2, from_fn(|k| blend(1, from_fn(|j| blend(0, from_fn(|i| slope([i, j, k])))))))
    }
}

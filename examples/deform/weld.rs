//! Finds the vertices that a file repeats, as exporters do at the seams of a texture and at hard edges.

use std::array::from_fn;
use std::collections::HashMap;

/// Copies may differ by this share of a usual coordinate, since exporters round them.
const TOLERANCE: f64 = 1e-6;

/// For each vertex, the first that is in its place.
pub fn firsts(vertices: &[[f32; 3]]) -> Vec<usize> {
    let mut sizes = Vec::from_iter(
        vertices.iter().map(|vertex| vertex.map(f32::abs).into_iter().fold(0.0, f32::max)),
    );
    // The median, so that one stray vertex does not weld the rest.
    let usual = *sizes.select_nth_unstable_by(vertices.len() / 2, f32::total_cmp).1;
    let side = 2.0 * TOLERANCE * f64::from(usual.max(f32::MIN_POSITIVE));
    let mut cells = HashMap::new();
    let first = |(own, vertex): (usize, &[f32; 3])| {
        // Adding 0 makes one cell of -0 and 0.
        let cell = |shift: [f64; 3]| -> [u64; 3] {
            from_fn(|k| ((f64::from(vertex[k]) / side + shift[k]).floor() + 0.0).to_bits())
        };
        // Whatever is within half a side lies in one of the eight nearest cells.
        let mut near = (0..8).map(|bits| cell(from_fn(|k| f64::from(bits >> k & 1) - 0.5)));
        let found = near.find_map(|cell| cells.get(&cell).copied());
        found.unwrap_or_else(|| *cells.entry(cell([0.0; 3])).or_insert(own))
    };
    vertices.iter().enumerate().map(first).collect()
}

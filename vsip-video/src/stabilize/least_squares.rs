//! Fits a similarity to weighted flows, and says how well they fix it.

use super::field::Flow;
use super::similarity::{Point, Similarity};

/// No camera turns or zooms by more than this between frames, as a logarithm.
const MAX_LOG_FACTOR: f64 = 0.2;

/// The variances of the errors in a similarity. The real and the imaginary part each have their own.
#[derive(Clone, Copy, Default)]
pub struct Variances {
    pub factor: Point,
    pub shift: Point,
}

#[derive(Clone, Copy)]
pub struct Estimate {
    pub motion: Similarity,
    pub variances: Variances,
}

/// The similarity with the least weighted squared error, unless there is none or it is wild. The variances are
/// for independent errors, where a certain block with a weight of 1 errs by as much as the residuals do on average.
pub fn least_squares<'a>(flows: impl Iterator<Item = (&'a Flow, f64)>) -> Option<Estimate> {
    // The normal equations for the parts of the factor and of the shift, bordered by their right side.
    let (mut rows, mut total) = ([[0.0; 5]; 5], 0.0);
    for (flow, weight) in flows {
        for (direction, certainty) in
            [flow.normal, flow.normal * Point::I].into_iter().zip(flow.certainty)
        {
            let (lever, target) = (direction * flow.from.conj(), (flow.to * direction.conj()).re);
            let terms = [lever.re, lever.im, direction.re, direction.im, target];
            for (row, own) in rows.iter_mut().zip(terms) {
                row.iter_mut()
                    .zip(terms)
                    .for_each(|(sum, term)| *sum += weight * certainty * own * term);
            }
            total += weight * certainty * flow.unit.powi(2);
        }
    }
    // They are positive definite, so they need no pivoting. If they are singular the result is wild.
    let rows = (0..4).fold(rows, swept);
    let [a, b, c, d, squared_residuals] = rows[4];
    let motion = tame(Similarity { factor: Point::new(a, b), shift: Point::new(c, d) })?;
    let [a, b, c, d] = [0, 1, 2, 3].map(|k| (rows[k][k] * squared_residuals / total).abs());
    let variances = Variances { factor: Point::new(a, b), shift: Point::new(c, d) };
    Some(Estimate { motion, variances })
}

/// The sweep operator. On each unknown in turn it leaves the negated inverse, the solution in the border, and the
/// sum of squared residuals in the corner.
fn swept(rows: [[f64; 5]; 5], k: usize) -> [[f64; 5]; 5] {
    let pivot = rows[k][k].recip();
    let entry = |i: usize, j: usize| match (i == k, j == k) {
        (true, true) => -pivot,
        (false, false) => rows[i][j] - rows[i][k] * rows[k][j] * pivot,
        _ => rows[i][j] * pivot,
    };
    std::array::from_fn(|i| std::array::from_fn(|j| entry(i, j)))
}

/// The motion, unless no camera could make it.
pub fn tame(motion: Similarity) -> Option<Similarity> {
    (motion.factor.ln().norm() < MAX_LOG_FACTOR && motion.shift.is_finite()).then_some(motion)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variances_are_those_of_many_noisy_fits() {
        const FITS: usize = 2000;
        let truth = Similarity { factor: Point::new(1.01, -0.02), shift: Point::new(3.0, -7.0) };
        let mut random = fastrand::Rng::with_seed(1);
        // The blocks lie to one side, so an error in the factor is one in the shift too.
        let mut flow = |block: usize| {
            let from = 20.0 * Point::new((block % 10) as f64, (block / 10) as f64 - 3.0);
            let error = Point::new(random.f64() - 0.5, random.f64() - 0.5);
            Flow {
                from,
                to: truth.apply(from) + error,
                normal: Point::ONE,
                certainty: [1.0; 2],
                unit: 1.0,
                in_picture: Point::ZERO,
                prior: 1.0,
                block,
                origin: block,
            }
        };
        let parts = |factor: Point, shift: Point| [factor.re, factor.im, shift.re, shift.im];
        let (mut found, mut stated) = ([0.0; 4], [0.0; 4]);
        for _ in 0..FITS {
            let flows: Vec<Flow> = (0..80).map(&mut flow).collect();
            let Estimate { motion, variances } =
                least_squares(flows.iter().map(|flow| (flow, 1.0))).unwrap();
            let errors = parts(motion.factor - truth.factor, motion.shift - truth.shift);
            for k in 0..4 {
                found[k] += errors[k].powi(2);
                stated[k] += parts(variances.factor, variances.shift)[k];
            }
        }
        assert!((0..4).all(|k| (stated[k] / found[k] - 1.0).abs() < 0.15), "{stated:?} {found:?}");
    }
}

//! Finds the camera's motion among that of the blocks.
//!
//! Pairs of blocks propose motions, the one that most blocks agree with wins, and least squares refine it.
//! Bold texture gives a block no more say than clear texture, and it has less if it has lately moved on its own,
//! or lies where subjects usually are.

use super::field::{Field, Flow};
use super::similarity::{Point, Similarity};

/// The proposals that are tried. With a quarter of the blocks right, some eight are made of two of those.
const PROPOSALS: usize = 128;
/// They come from blocks that are this certain in both directions, or else from the few that are nearest to it.
const CLEAR_CORNER: f64 = 0.25;
const MIN_CORNERS: usize = 24;
/// The error, in samples, at which a block half agrees with a proposal. Blur and parallax add a share of the
/// block's own motion.
const TOLERANCE: f64 = 0.7;
const TOLERATED_SHARE: f64 = 0.04;
/// Refining narrows the tolerance to this many times the usual error, but no further than this share of it.
const REFINEMENTS: usize = 6;
const SPREADS: f64 = 2.5;
const MIN_TOLERANCE: f64 = 0.3;
/// With less agreement than this many blocks, or this share of them, the frames have nothing in common.
const MIN_BLOCKS: f64 = 4.5;
const MIN_SHARE: f64 = 0.055;
/// No camera turns or zooms by more than this between frames, as a logarithm.
const MAX_LOG_FACTOR: f64 = 0.2;
/// The trust in a block with no past, and how much of its trust a block keeps from frame to frame.
const FIRST_TRUST: f64 = 0.5;
const MEMORY: f64 = 0.7;

#[derive(Default)]
pub struct Fitter {
    /// For each block of the last frame, how well it has been following the camera, from 0 to 1.
    trust: Vec<f64>,
}

struct Voter<'a> {
    flow: &'a Flow,
    trust: f64,
    squared_tolerance: f64,
}

impl Voter<'_> {
    /// 1 if `motion` explains its flow, a half if it is off by `share` of the tolerance, and 0 from far beyond.
    fn agreement(&self, motion: Similarity, share: f64) -> f64 {
        let square = self.squared_tolerance * share * share;
        square / (square + self.flow.miss(motion))
    }
}

impl Fitter {
    /// The map from a frame to the one before, or `None` at a cut or where there is nothing to see.
    pub fn fit<'a>(&mut self, field: &'a Field) -> Option<Similarity> {
        let earlier = std::mem::take(&mut self.trust);
        let voter = |flow: &'a Flow| {
            let trust = earlier.get(flow.origin).copied().unwrap_or(FIRST_TRUST);
            let tolerance = TOLERANCE * flow.unit + TOLERATED_SHARE * (flow.to - flow.from).norm();
            Voter { flow, trust, squared_tolerance: tolerance * tolerance }
        };
        let voters: Vec<Voter<'a>> = field.flows.iter().map(voter).collect();
        let (motion, share) = refined(&voters, best_proposal(&voters)?)?;
        // Faint blocks count for more here than in a vote, as a blurred frame has no others. Shading counts for
        // less without a corner, since a slope in one picture matches a slope in any other.
        let support = |voter: &Voter<'_>| {
            let [edge, corner] = voter.flow.certainty;
            let certainty = if voter.flow.unit > field.unit {
                corner.sqrt().max(edge / 2.0)
            } else {
                edge.sqrt()
            };
            certainty * voter.agreement(motion, 2.0).powi(2)
        };
        if voters.iter().map(support).sum::<f64>() < MIN_BLOCKS.max(MIN_SHARE * field.blocks as f64)
        {
            return None;
        }
        self.trust = vec![FIRST_TRUST; field.blocks];
        for voter in &voters {
            let agreement = voter.agreement(motion, 1.5 * share);
            self.trust[voter.flow.block] = MEMORY * voter.trust + (1.0 - MEMORY) * agreement;
        }
        Some(motion)
    }
}

fn best_proposal(voters: &[Voter<'_>]) -> Option<Similarity> {
    // A fixed seed makes the result repeatable.
    let mut random = fastrand::Rng::with_seed(0);
    let mut corners: Vec<&Flow> = voters.iter().map(|voter| voter.flow).collect();
    corners.sort_by(|a, b| b.certainty[1].total_cmp(&a.certainty[1]));
    corners.truncate(
        corners.partition_point(|flow| flow.certainty[1] > CLEAR_CORNER).max(MIN_CORNERS),
    );
    let proposals = (0..PROPOSALS).filter_map(|_| {
        let [a, b] = [random.choice(&corners)?, random.choice(&corners)?];
        let factor = (b.to - a.to) / (b.from - a.from);
        tame(Similarity { factor, shift: a.to - factor * a.from })
    });
    // Trust counts for little here, or a layer that was once taken for the background would stay so.
    let votes = |motion: Similarity| {
        let vote = |voter: &Voter<'_>| {
            voter.flow.vote()
                * voter.flow.prior.sqrt()
                * (1.0 + voter.trust)
                * voter.agreement(motion, 1.0)
        };
        voters.iter().map(vote).sum::<f64>()
    };
    // A still background may have only edges, which propose nothing.
    proposals
        .chain([Similarity::IDENTITY])
        .map(|motion| (votes(motion), motion))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|best| best.1)
}

/// The motion nearby that fits best, and the share of the tolerance that its errors call for.
fn refined(voters: &[Voter<'_>], mut motion: Similarity) -> Option<(Similarity, f64)> {
    let mut share = 1.0;
    for _ in 0..REFINEMENTS {
        let weight = |voter: &Voter<'_>| (voter.agreement(motion, share) * voter.trust).powi(2);
        let weighted: Vec<(&Voter<'_>, f64)> =
            voters.iter().map(|voter| (voter, weight(voter))).collect();
        motion = least_squares(
            weighted.iter().map(|&(voter, weight)| (voter.flow, weight / voter.flow.unit.powi(2))),
        )?;
        let total = |value: &dyn Fn(&Voter<'_>) -> f64| {
            weighted
                .iter()
                .map(|&(voter, weight)| weight * voter.flow.vote() * value(voter))
                .sum::<f64>()
        };
        let spread = total(&|voter| (voter.flow.miss(motion) / voter.squared_tolerance).sqrt())
            / total(&|_| 1.0);
        share = (SPREADS * spread).clamp(MIN_TOLERANCE, 2.0);
    }
    Some((motion, share))
}

/// The similarity with the least weighted squared error, unless there is none or it is wild.
fn least_squares<'a>(flows: impl Iterator<Item = (&'a Flow, f64)>) -> Option<Similarity> {
    // The normal equations for the parts of the factor and of the shift, with their right side.
    let mut rows = [[0.0; 5]; 4];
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
        }
    }
    // They are positive definite, so they need no pivoting. If they are singular the result is wild.
    for k in 0..4 {
        let pivot = rows[k].map(|term| term / rows[k][k]);
        rows = rows.map(|row| std::array::from_fn(|j| row[j] - row[k] * pivot[j]));
        rows[k] = pivot;
    }
    let [a, b, c, d] = rows.map(|row| row[4]);
    tame(Similarity { factor: Point::new(a, b), shift: Point::new(c, d) })
}

fn tame(motion: Similarity) -> Option<Similarity> {
    (motion.factor.ln().norm() < MAX_LOG_FACTOR && motion.shift.is_finite()).then_some(motion)
}

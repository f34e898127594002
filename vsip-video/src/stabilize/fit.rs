//! Finds the camera's motion among that of the blocks.
//!
//! Pairs of blocks propose motions, the one that most blocks agree with wins, and least squares refine it.
//! Bold texture gives a block no more say than clear texture, and it has less if it has lately moved on its own,
//! or lies where subjects usually are. A bold subject may still outvote a faint background, so `surround` may overrule it.

use super::field::{Field, Flow};
use super::least_squares::{Estimate, Variances, least_squares, tame};
use super::similarity::{Point, Similarity};
use super::surround::surrounding;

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
/// With less than this many times as much, the match is faint.
const FAINT: f64 = 2.0;
/// The trust in a block with no past, and how much of its trust a block keeps from frame to frame.
const FIRST_TRUST: f64 = 0.5;
const MEMORY: f64 = 0.7;
/// The share of the way to full suspicion that a subject's block goes when the background outvotes it, and the
/// share that it loses in each frame.
const SUSPICION_RISE: f64 = 0.8;
const SUSPICION_FALL: f64 = 0.05;
/// A block that agrees less than this with the subject's motion is no part of it.
const MIN_SUBJECT_AGREEMENT: f64 = 0.2;
/// Blocks that lie together err alike, so a fit has this many times the variance that independent errors would give.
const CORRELATED: f64 = 4.0;
/// A fit to the picture's edges weights a block by this power of its prior, and has this many times the tolerance.
const EDGE_POWER: i32 = 4;
const EDGE_TOLERANCE: f64 = 3.0;

#[derive(Default)]
pub struct Fitter {
    /// For each block of the last frame.
    records: Vec<Record>,
    /// Whether the last frame had blocks, and yet few or none that agreed.
    pub is_faint: bool,
    /// Those of the last motion that was found.
    pub variances: Variances,
}

#[derive(Clone, Copy)]
struct Record {
    /// How well a block has been following the camera, from 0 to 1.
    trust: f64,
    /// How surely it is part of a subject that the background surrounds, from 0 to 1. This outlasts the subject's
    /// pauses, in which it would pull the fit along.
    suspicion: f64,
}

impl Record {
    const NEW: Self = Self { trust: FIRST_TRUST, suspicion: 0.0 };
}

#[derive(Clone, Copy)]
pub struct Voter<'a> {
    pub flow: &'a Flow,
    record: Record,
    squared_tolerance: f64,
}

impl Voter<'_> {
    /// The same block with no past, and this much trust.
    pub fn afresh(self, trust: f64) -> Self {
        Self { record: Record { trust, ..Record::NEW }, ..self }
    }

    /// 1 if `motion` explains its flow, a half if it is off by `share` of the tolerance, and 0 from far beyond.
    pub fn agreement(&self, motion: Similarity, share: f64) -> f64 {
        let square = self.squared_tolerance * share * share;
        square / (square + self.flow.miss(motion))
    }
}

impl Fitter {
    /// The map from a frame to the one before, or `None` at a cut or where there is nothing to see.
    pub fn fit<'a>(&mut self, field: &'a Field) -> Option<Similarity> {
        let earlier = std::mem::take(&mut self.records);
        self.is_faint = !field.flows.is_empty();
        let voter = |flow: &'a Flow| {
            let record = earlier.get(flow.origin).copied().unwrap_or(Record::NEW);
            let tolerance = TOLERANCE * flow.unit + TOLERATED_SHARE * (flow.to - flow.from).norm();
            Voter { flow, record, squared_tolerance: tolerance * tolerance }
        };
        let mut voters: Vec<Voter<'a>> = field.flows.iter().map(voter).collect();
        let mut start = best_proposal(&voters);
        if let Some(second) = surrounding(&voters, start) {
            for voter in &mut voters {
                let least = voter.agreement(second, 1.0).max(MIN_SUBJECT_AGREEMENT);
                if voter.agreement(start, 1.0) > least {
                    voter.record.suspicion += SUSPICION_RISE * (1.0 - voter.record.suspicion);
                }
            }
            start = second;
        }
        let (estimate @ Estimate { motion, .. }, share) = refined(&voters, start)?;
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
        let support = voters.iter().map(support).sum::<f64>()
            / MIN_BLOCKS.max(MIN_SHARE * field.blocks as f64);
        self.is_faint = support < FAINT;
        if support < 1.0 {
            return None;
        }
        self.variances = variances(&voters, estimate);
        self.records = vec![Record::NEW; field.blocks];
        for voter in &voters {
            let agreement = voter.agreement(motion, 1.5 * share);
            self.records[voter.flow.block] = Record {
                trust: MEMORY * voter.record.trust + (1.0 - MEMORY) * agreement,
                suspicion: voter.record.suspicion * (1.0 - SUSPICION_FALL),
            };
        }
        Some(motion)
    }
}

fn best_proposal(voters: &[Voter<'_>]) -> Similarity {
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
                * (1.0 + voter.record.trust)
                * voter.agreement(motion, 1.0)
        };
        voters.iter().map(vote).sum::<f64>()
    };
    best_of(proposals, votes)
}

/// The proposal with the most votes. No motion is always one, since a still background may have only edges.
pub fn best_of(
    proposals: impl Iterator<Item = Similarity>,
    votes: impl Fn(Similarity) -> f64,
) -> Similarity {
    let still = (votes(Similarity::IDENTITY), Similarity::IDENTITY);
    let better = |best: (f64, _), next: (f64, _)| if next.0 > best.0 { next } else { best };
    proposals.map(|motion| (votes(motion), motion)).fold(still, better).1
}

/// The motion nearby that fits best, and the share of the tolerance that its errors call for.
pub fn refined(voters: &[Voter<'_>], motion: Similarity) -> Option<(Estimate, f64)> {
    let (mut estimate, mut share) = (Estimate { motion, variances: Variances::default() }, 1.0);
    for _ in 0..REFINEMENTS {
        let weight = |voter: &Voter<'_>| {
            let Record { trust, suspicion } = voter.record;
            (voter.agreement(estimate.motion, share) * trust * (1.0 - suspicion)).powi(2)
        };
        let weighted: Vec<(&Voter<'_>, f64)> =
            voters.iter().map(|voter| (voter, weight(voter))).collect();
        estimate = least_squares(
            weighted.iter().map(|&(voter, weight)| (voter.flow, weight / voter.flow.unit.powi(2))),
        )?;
        let total = |value: &dyn Fn(&Voter<'_>) -> f64| {
            weighted
                .iter()
                .map(|&(voter, weight)| weight * voter.flow.vote() * value(voter))
                .sum::<f64>()
        };
        let spread =
            total(&|voter| (voter.flow.miss(estimate.motion) / voter.squared_tolerance).sqrt())
                / total(&|_| 1.0);
        share = (SPREADS * spread).clamp(MIN_TOLERANCE, 2.0);
    }
    Some((estimate, share))
}

/// The variances of a fit's errors. Its residuals do not show the pull of a subject that moves nearly as the camera
/// does, so its distance from a more tolerant fit to the picture's edges counts too.
fn variances(voters: &[Voter<'_>], Estimate { motion, variances }: Estimate) -> Variances {
    let weight = |voter: &Voter<'_>| {
        voter.flow.prior.powi(EDGE_POWER)
            * (voter.agreement(motion, EDGE_TOLERANCE) / voter.flow.unit).powi(2)
    };
    let edges = least_squares(voters.iter().map(|voter| (voter.flow, weight(voter))))
        .map_or(motion, |edges| edges.motion);
    let total = |variance: Point, pull: Point| {
        CORRELATED * variance + Point::new(pull.re.powi(2), pull.im.powi(2))
    };
    Variances {
        factor: total(variances.factor, motion.factor - edges.factor),
        shift: total(variances.shift, motion.shift - edges.shift),
    }
}

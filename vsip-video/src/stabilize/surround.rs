//! Finds the motion of a faint background round a bold subject, which has won the vote.
//!
//! A second motion is sought among the blocks that the first misses. It is the camera's if two of the picture's left
//! side, right side and top follow it. A subject may reach one of those, but seldom two.

use super::field::Flow;
use super::fit::{Voter, best_of, refined};
use super::least_squares::least_squares;
use super::similarity::Similarity;

/// The proposals that are tried, and the blocks that make each. A faint background has mostly edges, so two are too few.
const PROPOSALS: usize = 64;
const DRAWS: usize = 4;
/// The share of the picture's width that is each side, and that of its height that is the top.
const SIDE: f64 = 0.2;
const TOP: f64 = 0.15;
/// The share of the fit's tolerance that is used here, so that a slow subject is told from the background too.
const TOLERANCE: f64 = 0.5;
/// A block's say is this power of its certainty, so that area counts for more than it does in the fit.
const POWER: f64 = 0.7;
/// A side or the top follows the second motion if it gives that this many votes, and this share of all that it has.
const MIN_VOTES: f64 = 0.5;
const MIN_SHARE: f64 = 0.2;
/// It must also give it this many times those of the first: if both sides do, and if one does with the top.
const MIN_LEAD: [f64; 2] = [1.5, 2.0];
/// A turn or a zoom can join two unrelated parts, so the second may have only this much more, as a logarithm.
const MAX_EXTRA_FACTOR: f64 = 0.004;
/// A block that agrees this well with the second motion helps to refine it, even if it suits the first better.
const CLEAR_AGREEMENT: f64 = 0.7;

struct Ballot<'a> {
    voter: &'a Voter<'a>,
    say: f64,
    /// Its agreement with the first motion.
    first: f64,
}

impl Ballot<'_> {
    /// Its vote for `second`, or against it if negative. An edge that suits both motions gives none.
    fn lead(&self, second: Similarity) -> f64 {
        self.say * (self.voter.agreement(second, TOLERANCE) - self.first)
    }
}

/// The motion of what surrounds the blocks that follow `first`, if that is another.
pub fn surrounding<'a>(voters: &'a [Voter<'a>], first: Similarity) -> Option<Similarity> {
    let ballot = |voter: &'a Voter<'a>| Ballot {
        voter,
        say: voter.flow.vote().powf(POWER),
        first: voter.agreement(first, TOLERANCE),
    };
    let ballots: Vec<Ballot<'_>> = voters.iter().map(ballot).collect();
    // The search is spared where not even a perfect motion would win.
    if !wins(&ballots, |ballot| ballot.say * (1.0 - ballot.first)) {
        return None;
    }
    let best = best_proposal(&ballots)?;
    let followers: Vec<Voter<'_>> = (ballots.iter())
        .filter(|ballot| ballot.voter.agreement(best, 1.0) > ballot.first.min(CLEAR_AGREEMENT))
        .map(|ballot| ballot.voter.afresh(ballot.voter.flow.prior.sqrt()))
        .collect();
    let second = refined(&followers, best)?.0.motion;
    let is_plain = second.factor.ln().norm() < first.factor.ln().norm() + MAX_EXTRA_FACTOR;
    (is_plain && wins(&ballots, |ballot| ballot.lead(second))).then_some(second)
}

/// Clear blocks near the picture's edges that the first motion misses are drawn most often.
fn best_proposal(ballots: &[Ballot<'_>]) -> Option<Similarity> {
    let add = |sum: &mut f64, ballot: &Ballot<'_>| {
        *sum += ballot.voter.flow.vote() * ballot.voter.flow.prior * (1.0 - ballot.first);
        Some(*sum)
    };
    let bounds: Vec<f64> = ballots.iter().scan(0.0, add).collect();
    let (total, mut random) = (*bounds.last()?, fastrand::Rng::with_seed(0));
    let proposals = (0..PROPOSALS).filter_map(|_| {
        least_squares((0..DRAWS).map(|_| {
            let place = total * random.f64();
            (ballots[bounds.partition_point(|&bound| bound < place)].voter.flow, 1.0)
        }))
        .map(|estimate| estimate.motion)
    });
    let votes = |motion| ballots.iter().map(|ballot| ballot.lead(motion).max(0.0)).sum();
    Some(best_of(proposals, votes))
}

fn wins(ballots: &[Ballot<'_>], lead: impl Fn(&Ballot<'_>) -> f64) -> bool {
    let follows = |is_in: fn(&Flow) -> bool| {
        let (mut favour, mut against, mut all) = (0.0, 0.0, 0.0);
        for ballot in ballots.iter().filter(|ballot| is_in(ballot.voter.flow)) {
            favour += lead(ballot).max(0.0);
            against -= lead(ballot).min(0.0);
            all += ballot.say;
        }
        MIN_LEAD.map(|times| favour > MIN_VOTES.max(MIN_SHARE * all).max(times * against))
    };
    let left = follows(|flow| flow.in_picture.re < SIDE);
    let right = follows(|flow| flow.in_picture.re > 1.0 - SIDE);
    let top = follows(|flow| flow.in_picture.im < TOP);
    left[0] && right[0] || top[1] && (left[1] || right[1])
}

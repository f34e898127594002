//! Keeps what has been measured of the recent frames, and finds each one's correction.
//!
//! Each frame sees its neighbours from where it stands, and smooths their path afresh. So errors do not add up
//! along the clip, and a steady pan is followed exactly, even at the ends of a shot.

use std::collections::VecDeque;

use super::background::{self, Votes};
use super::bars::Bars;
use super::edges::EdgeTest;
use super::field::Flow;
use super::glimpse::Glimpse;
use super::harm::{self, Step};
use super::lag::Lag;
use super::least_squares::Variances;
use super::limiter::Limiter;
use super::pyramid::Pyramid;
use super::ramp;
use super::shake;
use super::similarity::{Point, Similarity};
use super::trend::trend;
use super::wiener::sure_path;

/// Shake is judged over at least this many earlier frames, however short the look-ahead.
const MIN_HISTORY: usize = 30;
/// Swings are shake from this share of the frame's diagonal, and this share of a fine sample.
const MIN_SWING: [f64; 2] = [1.0 / 900.0, 0.4];
/// A change of speed by this share of the least swing does not show.
const SLACK: f64 = 0.03;
/// The trend filter's penalty at a radius of `MIN_HISTORY`. It then flattens swings of up to about 20 frames.
const PENALTY: f64 = 35.0;
/// Beyond this share of the frame's shorter side a correction grows ever more slowly, to half as much again.
const FREE_REACH: f64 = 0.2;
/// The correction fades out over this many frames before the track is lost, and in after it, or it would jump there.
const FADE: f64 = 8.0;
/// The gain takes at least this many frames to go from 0 to 1 or back, since a sudden change would be shake too.
const SLEW: f64 = 12.0;
/// What a frame that was fitted to a known subject still counts for along the edges. It is not trusted anyway.
const SUBJECT_WEIGHT: f64 = 0.01;
/// With less trust than this in the frame beside it, a break in the track is no clean cut.
const MIN_TRUST: f64 = 0.5;

/// What has been measured of one frame.
#[derive(Default)]
pub struct Measurement {
    /// From its points to those of the frame before, unless it starts a shot.
    pub step: Option<Similarity>,
    pub variances: Variances,
    /// Whether it matches that frame barely or not at all, though it has texture.
    pub is_faint: bool,
    /// From 0 to 1, how surely the change from the step before is the camera's.
    pub trust: f64,
    pub votes: Votes,
    pub flows: Vec<Flow>,
    pub bars: Bars,
}

/// A frame of the same shot as the one that is being made.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour {
    pub frame: usize,
    /// How many frames away it is.
    pub distance: usize,
    /// From its points to those of that frame.
    pub pose: Similarity,
}

/// What is to be done to one frame.
pub struct Plan {
    /// From the steady picture to the frame, unless it has no shake.
    pub correction: Option<Similarity>,
    pub bars: Bars,
    /// From the frame itself outwards, as far as the look-ahead.
    pub neighbours: Vec<Neighbour>,
}

pub struct Path {
    radius: usize,
    corner: Point,
    min_swing: f64,
    /// For each frame from `first` on.
    frames: VecDeque<Measurement>,
    first: usize,
    /// From 0 to 1, how far the last frame's correction had faded in.
    gain: f64,
    edges: EdgeTest,
    glimpse: Glimpse,
    /// Those of the shifts, and those of the turns.
    lags: [Lag; 2],
    limiters: [Limiter; 2],
}

impl Path {
    /// Each frame is smoothed over `radius` frames either way.
    pub fn new(radius: usize, pyramid: &Pyramid) -> Self {
        let corner = pyramid.luma.corner();
        let min_swing =
            (MIN_SWING[0] * 2.0 * corner.norm()).max(MIN_SWING[1] * pyramid.fine.pitch.im);
        Self {
            radius,
            corner,
            min_swing,
            frames: VecDeque::from([Measurement::default()]),
            first: 0,
            gain: 0.0,
            edges: EdgeTest::default(),
            glimpse: Glimpse::default(),
            lags: Default::default(),
            limiters: [(); 2].map(|()| Limiter::new(radius, SLACK * min_swing)),
        }
    }

    /// The number of frames that have been measured, with the first, which has no step.
    pub fn known(&self) -> usize {
        self.first + self.frames.len()
    }

    pub fn push(&mut self, measurement: Measurement) {
        self.frames.push_back(measurement);
    }

    /// Sets the trust in the last frames, from the latest back.
    pub fn revise(&mut self, trusts: impl Iterator<Item = f64>) {
        self.frames.iter_mut().rev().zip(trusts).for_each(|(frame, trust)| frame.trust = trust);
    }

    pub fn at(&self, frame: usize) -> &Measurement {
        &self.frames[frame - self.first]
    }

    /// No earlier frame can be asked about afterwards.
    pub fn plan(&mut self, frame: usize) -> Plan {
        let history = self.radius.max(MIN_HISTORY);
        let forgotten = frame.saturating_sub(history).saturating_sub(self.first);
        self.frames.drain(..forgotten);
        self.first += forgotten;

        let mut neighbours = self.shot(frame);
        let bars: Vec<Bars> = neighbours.iter().map(|other| self.at(other.frame).bars).collect();
        let correction = self.correction(&neighbours, history);
        neighbours.retain(|other| other.distance <= self.radius);
        neighbours.sort_by_key(|other| other.distance);
        Plan { correction, bars: Bars::lasting(&bars), neighbours }
    }

    /// The frames of the same shot that are in view, in order.
    fn shot(&self, frame: usize) -> Vec<Neighbour> {
        let itself = Neighbour { frame, distance: 0, pose: Similarity::IDENTITY };
        let next = |last: &Neighbour, frame: usize, step: Similarity| Neighbour {
            frame,
            distance: last.distance + 1,
            pose: last.pose * step,
        };
        let earlier = std::iter::successors(Some(itself), |last| {
            let step = self.at(last.frame).step.filter(|_| last.frame > self.first)?;
            Some(next(last, last.frame - 1, step.inverse()))
        });
        let later = std::iter::successors(Some(itself), |last| {
            Some(next(last, last.frame + 1, self.frames.get(last.frame + 1 - self.first)?.step?))
        });
        let mut shot: Vec<Neighbour> = earlier.collect();
        shot.reverse();
        shot.extend(later.skip(1).take(self.radius));
        shot
    }

    fn correction(&mut self, shot: &[Neighbour], history: usize) -> Option<Similarity> {
        let weights = |radius: usize| -> Vec<f64> {
            let triweight = |other: &Neighbour| {
                (1.0 - (other.distance as f64 / (radius + 1) as f64).powi(2)).powi(3)
            };
            shot.iter().filter(|other| other.distance <= radius).map(triweight).collect()
        };
        let (wide, narrow, lever) =
            (weights(history), weights(self.radius), self.corner.norm().max(1.0));
        let shifts: Vec<Point> = shot.iter().map(|other| other.pose.shift).collect();
        let turns: Vec<Point> = shot.iter().map(|other| other.pose.factor.ln() * lever).collect();

        let earlier = shot.iter().position(|other| other.distance == 0)?;
        if earlier == 0 {
            (self.edges, self.glimpse) = Default::default();
            self.restart();
        }
        let frames: Vec<&Votes> =
            shot.iter().map(|other| &self.frames[other.frame - self.first].votes).collect();
        let votes = frames.iter().copied().zip(wide.iter().copied());
        let travel = (shifts[shifts.len() - 1] - shifts[0]).norm() / (2.0 * lever);
        let dissent = votes.clone().map(|(votes, weight)| {
            (&votes.dissent, weight * (votes.is_background + SUBJECT_WEIGHT))
        });
        let trusts: Vec<f64> = shot.iter().map(|other| self.at(other.frame).trust).collect();
        let swings: Vec<f64> =
            wide.iter().zip(&trusts).map(|(weight, trust)| weight * trust).collect();
        let gain = shake::confidence(&shifts, &turns, &swings, self.min_swing)
            * background::confidence(votes)
            * self.edges.confidence(dissent)
            * self.glimpse.confidence(&frames, earlier, travel);
        // A shot's first frame has no gain to keep to.
        let (least, most) = match earlier {
            0 => (0.0, 1.0),
            _ => (self.gain - 1.0 / SLEW, self.gain + 1.0 / SLEW),
        };
        if gain == 0.0 && least <= 0.0 {
            self.gain = 0.0;
            self.restart();
            return None;
        }
        let start = shot.len() - narrow.len();
        let penalty = PENALTY * (self.radius as f64 / MIN_HISTORY as f64).powf(1.5);
        let [shift_noise, turn_noise] =
            [&shifts, &turns].map(|points| shake::amplitude(points, &wide));
        let min_noise = self.min_swing / 4.0;
        let smooth = |points: &[Point], noise: f64| {
            trend(&points[start..], &narrow, noise.max(min_noise), penalty)
        };
        let pose = |shift: Point, turn: Point| Similarity::from_log(turn / lever, shift);

        // The whole correction is tested, since a part of it would do too little harm to be noticed.
        let (smooth_shifts, smooth_turns) =
            (smooth(&shifts, shift_noise), smooth(&turns, turn_noise));
        let smoothed = |k: usize| pose(smooth_shifts[k], smooth_turns[k]);
        let steps = (1..narrow.len()).filter_map(|k| {
            let Measurement { step, flows, trust, .. } = self.at(shot[start + k].frame);
            let smoothed = smoothed(k - 1).inverse() * smoothed(k);
            Some(Step { flows, fitted: (*step)?, smoothed, weight: narrow[k] * trust })
        });
        let gain = (gain * harm::confidence(steps)).clamp(least, most);
        let (shift_variances, turn_variances): (Vec<Point>, Vec<Point>) = (shot.iter())
            .map(|other| self.at(other.frame).variances)
            .map(|Variances { shift, factor }| (shift, factor * lever * lever))
            .unzip();
        let ([shift_lag, turn_lag], [shift_limiter, turn_limiter]) =
            (&mut self.lags, &mut self.limiters);
        let parts = [
            (shifts, shift_variances, shift_noise, shift_lag, shift_limiter),
            (turns, turn_variances, turn_noise, turn_lag, turn_limiter),
        ];
        let [shift, turn] = parts.map(|(points, variances, noise, lag, limiter)| {
            let sure = sure_path(&points, &variances, &trusts);
            // What is left out makes the path drift, and a pan against that drift would pass for shake.
            let noise = noise.min(shake::amplitude(&sure, &wide));
            let (path, now) = (smooth(&sure, noise), earlier - start);
            let next = now.max(1).min(path.len() - 1);
            let step = path[next] - path[next.saturating_sub(1)];
            let behind = lag.follow(step, noise.max(min_noise), trusts[earlier]);
            let wanted: Vec<Point> = path.iter().map(|point| point - behind).collect();
            limiter.follow(&sure, &wanted, now, &trusts)
        });
        self.gain = gain;
        let gain = ramp(self.gain, [0.0, 1.0]) * self.fade(shot);
        (gain > 0.0).then(|| self.bounded(pose(shift, turn).scaled(gain)))
    }

    /// Lets the next correction start afresh.
    fn restart(&mut self) {
        self.lags = Default::default();
        self.limiters.iter_mut().for_each(Limiter::restart);
    }

    /// From 0 to 1, how far the frame is from where the track is lost, as in a blur or behind a subject. There two frames
    /// in a row match faintly, not at all or with no trust. A cut has only one, and a flat frame would not show a jump.
    fn fade(&self, shot: &[Neighbour]) -> f64 {
        let measured = |frame: usize| self.frames.get(frame.checked_sub(self.first)?);
        let is_unsure = |frame: usize| {
            measured(frame)
                .is_some_and(|it| it.is_faint || it.step.is_some() && it.trust < MIN_TRUST)
        };
        let is_lost = |frame: usize| {
            measured(frame).is_some_and(|it| it.is_faint && it.step.is_none())
                && (is_unsure(frame - 1) || is_unsure(frame + 1))
        };
        let (first, last) = (shot[0], shot[shot.len() - 1]);
        [(first, first.frame), (last, last.frame + 1)]
            .into_iter()
            .filter(|&(_, start)| is_lost(start))
            .map(|(end, _)| ramp(end.distance as f64, [0.0, FADE]))
            .product()
    }

    fn bounded(&self, correction: Similarity) -> Similarity {
        let reach = correction.reach(self.corner);
        let free = FREE_REACH * (2.0 * self.corner.re.min(self.corner.im) + 1.0);
        if reach <= free {
            correction
        } else {
            correction.scaled(free * (1.0 + 0.5 * (2.0 * (reach / free - 1.0)).tanh()) / reach)
        }
    }
}

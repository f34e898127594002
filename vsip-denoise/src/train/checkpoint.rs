//! The whole state of a training, as a .tza file in `f32`.

use vsip::Result;
use vsip::ndarray::Array1;

use crate::Weights;
use crate::weights::tza::{self, Entry, Tensor};

/// What the names of each network's tensors start with.
const PREFIXES: [&str; 3] = ["current/", "momentum/", "average/"];
const CLOCK: &str = "clock";
/// The steps are stored as two digits of this base, since `f32` has too few bits for them.
const BASE: u64 = 1 << 24;

pub struct Checkpoint {
    /// The weights, their momentum and their average.
    pub state: [Weights; 3],
    pub steps: u64,
    pub seconds: f64,
}

impl Checkpoint {
    pub fn to_bytes(&self) -> Vec<u8> {
        let clock =
            vec![(self.steps / BASE) as f32, (self.steps % BASE) as f32, self.seconds as f32];
        let mut tensors = vec![Tensor {
            name: CLOCK.into(),
            layout: "x",
            elements: Array1::from(clock).into_dyn(),
        }];
        for (prefix, weights) in PREFIXES.iter().zip(&self.state) {
            let named =
                |tensor: Tensor| Tensor { name: format!("{prefix}{}", tensor.name), ..tensor };
            tensors.extend(weights.tensors().into_iter().map(named));
        }
        tza::file(&tensors, false)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let entries = tza::entries(bytes)?;
        let clock =
            entries.iter().find(|entry| entry.name == CLOCK.as_bytes()).map(Entry::elements);
        let Some(&[high @ 0.0..1e7, low @ 0.0..2e7, seconds @ 0.0..1e12]) = clock.as_deref() else {
            fail!(InvalidArgument, "it is no checkpoint of a training");
        };
        let [current, momentum, average] = PREFIXES.map(|prefix| {
            let own = entries.iter().filter_map(|entry| {
                Some(entry.renamed(entry.name.strip_prefix(prefix.as_bytes())?))
            });
            Weights::from_entries(&Vec::from_iter(own))
        });
        let state = [current?, momentum?, average?];
        let shapes =
            |weights: &Weights| Vec::from_iter(weights.layers.iter().map(|layer| layer.taps.dim()));
        if state.iter().any(|weights| shapes(weights) != shapes(&state[0])) {
            fail!(InvalidArgument, "its networks differ in shape: the file is damaged");
        }
        Ok(Self { state, steps: high as u64 * BASE + low as u64, seconds: seconds.into() })
    }
}

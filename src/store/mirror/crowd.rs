//! A crowd's settings.

use super::stored_as;
use crate::Error;
use crate::math::Scalar;
use crate::motion::Crowd;
use crate::ray::BodyId;
use crate::store::number::Number;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

stored_as!(Crowd: StoredCrowd);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Crowd", deny_unknown_fields)]
struct StoredCrowd {
    members: u32,
    walls: u32,
    rounds: u32,
    /// An infinite weight is `None`.
    weights: Vec<(BodyId, Option<Number>)>,
}

impl StoredCrowd {
    fn of<T: Scalar>(crowd: &Crowd<T>) -> Self {
        let settings = &crowd.settings;
        let stored =
            |&(id, weight): &(BodyId, f64)| (id, weight.is_finite().then_some(Number(weight)));
        Self {
            members: settings.members,
            walls: settings.walls,
            rounds: settings.rounds,
            weights: settings.weights.values().map(stored).collect(),
        }
    }

    fn build<T: Scalar>(self) -> Result<Crowd<T>, Error> {
        let mut crowd = Crowd::new(self.members).walls(self.walls).rounds(self.rounds);
        for (id, weight) in self.weights {
            crowd.set_weight(id, weight.unwrap_or(Number(f64::INFINITY)).narrow())?;
        }
        Ok(crowd)
    }
}

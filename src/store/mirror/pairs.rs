//! The finders of pairs. What they have worked out about a scene is left out, and worked out again.

use super::stored_as;
use crate::Error;
use crate::math::{Scalar, Xy, check};
use crate::query::{Pairs, Touches};
use crate::ray::BodyId;
use crate::store::document::Version;
use crate::store::number::Number;
use crate::store::refusal::{Refusal, require};
use crate::world::PairRule;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

stored_as!(Pairs: StoredPairs, Touches: StoredTouches);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Pairs", deny_unknown_fields)]
struct StoredPairs {
    masks: Option<[u32; 2]>,
    margin: Number,
}

impl StoredPairs {
    fn of<T: Scalar>(pairs: &Pairs<T>) -> Self {
        let PairRule { masks, margin, .. } = pairs.finder.rule();
        Self { masks, margin: Number(margin) }
    }

    fn build<T: Scalar>(self) -> Result<Pairs<T>, Error> {
        self.masks
            .map_or_else(Pairs::new, |[a, b]| Pairs::between(a, b))
            .within(self.margin.narrow())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Touches", deny_unknown_fields)]
struct StoredTouches {
    version: Version,
    masks: Option<[u32; 2]>,
    margin: Number,
    continuous: u32,
    pairs: Vec<(BodyId, BodyId)>,
    starts: Vec<(BodyId, Xy)>,
    waypoints: Vec<(BodyId, Xy)>,
    #[serde(alias = "jumps_seen")]
    stamp: u64,
}

impl StoredTouches {
    fn of<T: Scalar>(touches: &Touches<T>) -> Self {
        let tracker = &touches.tracker;
        let PairRule { masks, margin, .. } = touches.tracker.finder.rule();
        Self {
            version: Version::default(),
            masks,
            margin: Number(margin),
            continuous: tracker.continuous,
            pairs: tracker.current.clone(),
            starts: tracker.starts.clone(),
            waypoints: tracker.waypoints.clone(),
            stamp: tracker.stamp,
        }
    }

    fn build<T: Scalar>(self) -> Result<Touches<T>, Refusal> {
        let is_in_order =
            self.pairs.is_sorted_by(|p, q| p < q) && self.starts.is_sorted_by(|p, q| p.0 < q.0);
        require(
            is_in_order && self.pairs.iter().all(|(a, b)| a != b),
            "its bodies are out of order",
        )?;
        for &(_, position) in self.starts.iter().chain(&self.waypoints) {
            check::point("position", position)?;
        }
        let touches = self.masks.map_or_else(Touches::new, |[a, b]| Touches::between(a, b));
        let mut touches = touches.within(self.margin.narrow())?.continuous(self.continuous);
        let tracker = &mut touches.tracker;
        tracker.starts = self.starts;
        tracker.waypoints = self.waypoints;
        tracker.current = self.pairs;
        tracker.stamp = self.stamp;
        Ok(touches)
    }
}

//! The request lines that the `query` example reads.

use super::Arrow;
use carve2d::Shape;
use serde::Serialize;

type Pair = [f32; 2];

#[derive(Serialize)]
pub struct Request {
    #[serde(flatten)]
    pub subject: Subject,
    pub queries: Vec<Query>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Shape(Shape),
    Scene(Vec<Shape>),
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Query {
    Cast { origin: Pair, direction: Pair },
    Spans { origin: Pair, direction: Pair },
    Nearest(Pair),
    Sweep { mover: PlacedMover, motion: Pair },
    Bounce { mover: PlacedMover, velocity: Pair, time: f32, restitution: f32 },
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PlacedMover {
    Circle { center: Pair, radius: f32 },
    Rect { center: Pair, half_extents: Pair },
}

impl Query {
    /// The first hit and the spans of an arrow's ray.
    pub fn along(arrow: Arrow) -> Vec<Self> {
        let origin = arrow.from.into();
        let direction = arrow.direction().into();
        vec![Self::Cast { origin, direction }, Self::Spans { origin, direction }]
    }
}

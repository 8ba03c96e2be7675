//! Each query, as a call to the crate.

use crate::routes::Routers;
use crate::subject::Subject;
use crate::{Fallible, Number};
use carve2d::Error;
use carve2d::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields, bound = "")]
pub enum Query<T: Number> {
    Contains([T; 2]),
    Cast { origin: [T; 2], direction: [T; 2] },
    Spans { origin: [T; 2], direction: [T; 2] },
    Outline {},
    Nearest([T; 2]),
    Overlaps(Shape<T>),
    Contact(Shape<T>),
    Pairs { margin: Option<T> },
    Sweep { mover: Shape<T>, motion: [T; 2], turn: Option<T>, pivot: Option<[T; 2]> },
    PushOut { mover: WrittenMover<T> },
    Bounce { mover: WrittenMover<T>, velocity: [T; 2], time: T, restitution: Option<T> },
    Route { from: [T; 2], to: [T; 2], radius: T },
    Carve(Shape<T>),
    Place { body: usize, center: [T; 2], angle: T },
}

/// A mover, given where it starts. So its position is zero, and where it ends is its offset.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields, bound = "")]
pub enum WrittenMover<T: Number> {
    Circle { center: [T; 2], radius: T },
    Rect { center: [T; 2], half_extents: [T; 2], angle: Option<T> },
    Capsule { a: [T; 2], b: [T; 2], radius: T },
    Polygon { points: Vec<[T; 2]> },
}

impl<T: Number> WrittenMover<T> {
    fn build(&self) -> Result<Mover<T>, Error> {
        Ok(match *self {
            Self::Circle { center, radius } => Circle::new(center, radius)?.into(),
            Self::Rect { center, half_extents, angle } => Rect::from_half_size(half_extents)?
                .with_center(center)?
                .with_angle(angle.unwrap_or_default())?
                .into(),
            Self::Capsule { a, b, radius } => Capsule::new(a, b, radius)?.into(),
            Self::Polygon { ref points } => Polygon::new(points.iter().copied())?.try_into()?,
        })
    }
}

pub fn answer<T: Number>(
    subject: &mut Subject<T>,
    routers: &mut Routers<T>,
    query: &Query<T>,
) -> Fallible<Value> {
    match (query, &*subject) {
        (Query::Outline {}, _) => {
            let boundary = subject.boundary()?;
            Ok(json!({"area": boundary.area(), "perimeter": boundary.perimeter()}))
        }
        (Query::Pairs { margin }, _) => Ok(json!(subject.pairs(margin.unwrap_or_default())?)),
        (Query::Carve(shape), _) => subject.carve(shape).map(|()| Value::Null),
        (&Query::Place { body, center, angle }, _) => {
            subject.place(body, Pose::new(center, angle)?).map(|()| Value::Null)
        }
        (_, Subject::Shape(shape)) => ask(shape, routers, query),
        (_, Subject::Terrain(terrain)) => ask(terrain, routers, query),
        (_, Subject::Scene { scene, .. }) => ask(scene, routers, query),
    }
}

/// The queries that any geometry answers in the same way.
fn ask<T: Number>(
    geometry: &impl Geometry<T>,
    routers: &mut Routers<T>,
    query: &Query<T>,
) -> Fallible<Value> {
    let start = [T::default(); 2];
    let endless = carve2d::nalgebra::convert(f64::INFINITY);
    Ok(match *query {
        Query::Contains(point) => json!(geometry.contains(point)),
        Query::Cast { origin, direction } => hit(geometry.cast(Ray::new(origin, direction))),
        Query::Spans { origin, direction } => {
            let spans = geometry.spans(Ray::new(origin, direction));
            spans.map(|span| json!({"min": hit(span.min), "max": hit(span.max)})).collect()
        }
        Query::Nearest(point) => hit(geometry.nearest(point)),
        Query::Overlaps(ref shape) => json!(geometry.overlaps(shape)),
        Query::Contact(ref shape) => json!(geometry.contact_with(shape, endless).map(|it| json!({
            "distance": it.distance,
            "normal": pair(it.normal),
            "position": pair(it.position),
            "other_position": pair(it.other_position),
        }))),
        Query::Sweep { ref mover, motion, turn, pivot } => {
            let path = mover
                .try_path(start, motion)?
                .turning_about(pivot.unwrap_or(start), turn.unwrap_or_default());
            let first = geometry.sweep(path);
            let mut answer = hit(first);
            if let Some(first) = first {
                answer["fraction"] = json!(first.time());
            }
            answer
        }
        Query::PushOut { ref mover } => {
            let offset = geometry.push_out(&mover.build()?, start, endless);
            json!(offset.map(|offset| json!({"offset": pair(offset)})))
        }
        Query::Bounce { ref mover, velocity, time, restitution } => {
            let mover = mover.build()?;
            let restitution = restitution.unwrap_or(T::one());
            let mut moved = geometry.bounce(&mover, start, velocity, time, restitution);
            // One move works through a limited number of contacts, and the request wants them all.
            for _ in 0..MAX_MOVES {
                if moved.time_left() <= T::default() || moved.is_stuck() {
                    break;
                }
                moved = geometry.bounce(
                    &mover,
                    moved.position,
                    moved.velocity,
                    moved.time_left(),
                    restitution,
                );
            }
            json!({"offset": pair(moved.position), "velocity": pair(moved.velocity), "time_left": moved.time_left()})
        }
        Query::Route { from, to, radius } => routers.answer(geometry, from, to, radius)?,
        Query::Outline {} | Query::Pairs { .. } | Query::Carve(_) | Query::Place { .. } => {
            unreachable!("the subject answers it")
        }
    })
}

const MAX_MOVES: usize = 10_000;

fn hit<T: Number, B>(hit: Option<Hit<B, T>>) -> Value {
    json!(hit.map(|hit| json!({
        "distance": hit.distance,
        "position": pair(hit.position),
        "normal": pair(hit.normal),
        "inside": hit.inside,
        "tag": hit.tag,
    })))
}

fn pair<T: Number>(vector: impl To<T>) -> [T; 2] {
    vector.to()
}

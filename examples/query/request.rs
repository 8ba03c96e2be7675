//! From a request line to the geometry that it asks about.

use crate::answer::{Query, answer};
use crate::routes::Routers;
use crate::subject::Subject;
use crate::{Fallible, Number};
use carve2d::{Shape, Terrain};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(bound = "")]
struct Request<T: Number> {
    shape: Option<Shape<T>>,
    scene: Option<Vec<Shape<T>>>,
    queries: Vec<Query<T>>,
}

pub fn reply<T: Number>(line: &[u8], as_terrain: bool) -> Fallible<Value> {
    let Request::<T> { shape, scene, queries } = serde_json::from_slice(line)?;
    // Only once it has been read as a shape, since a `Value` keeps the last of two equal keys.
    let has_places = queries.iter().any(|query| matches!(query, Query::Place { .. }));
    let request: Value =
        if as_terrain || has_places { serde_json::from_slice(line)? } else { Value::Null };
    let mut subject = match (shape, scene) {
        (Some(_), None) if as_terrain && !has_segment(&request["shape"]) => {
            Subject::Terrain(terrain(&request["shape"])?)
        }
        (Some(shape), None) => Subject::Shape(shape),
        (None, Some(shapes)) => Subject::scene(shapes, &request["scene"]),
        _ => return Err("a request needs either `shape` or `scene`".into()),
    };
    let mut routers = Routers::default();
    queries.iter().map(|query| answer(&mut subject, &mut routers, query)).collect()
}

fn has_segment(written: &Value) -> bool {
    match written {
        Value::Object(fields) => fields.contains_key("segment") || fields.values().any(has_segment),
        Value::Array(items) => items.iter().any(has_segment),
        _ => false,
    }
}

/// Follows first operands down through unions and differences, and makes each other one an edit.
fn terrain<T: Number>(written: &Value) -> Fallible<Terrain<T>> {
    let sole_field = written
        .as_object()
        .filter(|fields| fields.len() == 1)
        .and_then(|fields| fields.iter().next());
    let Some((operator, Some([first, others @ ..]))) = sole_field
        .filter(|(operator, _)| ["union", "difference"].contains(&operator.as_str()))
        .map(|(operator, operands)| (operator, operands.as_array().map(Vec::as_slice)))
    else {
        return Ok(Terrain::new(Shape::deserialize(written)?)?);
    };
    let mut land = terrain(first)?;
    for other in others {
        let shape = Shape::deserialize(other)?;
        if operator == "union" { land.fill(shape) } else { land.carve(shape) }?;
    }
    Ok(land)
}

//! The `route` query.

use crate::{Fallible, Number};
use carve2d::{Geometry, To};
use carve2d_routes::{Leg, NoRoute, Route, Router};
use serde_json::{Value, json};

/// One for each radius, which is kept through all the edits of a request.
#[derive(Default)]
pub struct Routers<T: Number>(Vec<Router<T>>);

impl<T: Number> Routers<T> {
    pub fn answer(
        &mut self,
        geometry: &impl Geometry<T>,
        from: [T; 2],
        to: [T; 2],
        radius: T,
    ) -> Fallible<Value> {
        let index =
            self.0.iter().position(|router| router.radius() == radius).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push(Router::new(radius)?);
        }
        match self.0[index].route(geometry, from, to) {
            Ok(route) => Ok(json!({"length": route.length(), "points": line(&route)})),
            Err(NoRoute::BadInput(error)) => Err(error.into()),
            Err(_) => Ok(Value::Null),
        }
    }
}

fn line<T: Number>(route: &Route<T>) -> Vec<Value> {
    let entry = |leg: Leg<T>| match leg {
        Leg::Straight { end, .. } => json!(end.to::<[T; 2]>()),
        Leg::Arc { start, end, center, angle } => {
            let half_turn = carve2d::nalgebra::Rotation2::new(angle / (T::one() + T::one()));
            let through = center + half_turn * (start - center);
            json!({"arc": [through.to::<[T; 2]>(), end.to::<[T; 2]>()]})
        }
    };
    [json!(route.start().to::<[T; 2]>())].into_iter().chain(route.legs().map(entry)).collect()
}

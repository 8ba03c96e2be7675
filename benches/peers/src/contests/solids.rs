//! Rays at one primitive.

use super::{BOX2D, Contest, Outcome, PARRY};
use crate::agreement::{Contact, Margin};
use crate::peers::{box2d, parry};
use crate::workloads::solids::{self, ANGLE, CENTER, REACH, Target};
use carve2d::Geometry;
use parry2d::query::{Ray, RayCast, RayIntersection};
use parry2d::{math::Pose, shape};
use std::hint::black_box;

/// Rays that graze the solid, or meet it at a corner, may go either way.
const GRAZES: f64 = 1e-4;
/// parry also loses digits on a ray that is nearly along a segment, and near a polygon's corner its
/// iteration stops at a normal that is neither side's.
const PARRY_ERRORS: f64 = 5e-4;

fn contest(
    target: &Target<impl Geometry>,
    parry_cast: impl Fn(&Ray) -> Option<RayIntersection>,
    box2d_shape: box2d::Shape,
    ratio: f64,
) -> Outcome {
    let (solid, box2d_shape) = black_box((&target.solid, &box2d_shape));
    let parry_cast = black_box(&parry_cast);
    let mut contest =
        Contest::of_queries(&target.shots, |shot| solid.cast(shot.ray(REACH)).map(Contact::of));
    let agree = Margin::rounding(REACH).test();
    contest.query(PARRY.beaten_by(ratio).erring(PARRY_ERRORS), agree, |shot| {
        parry_cast(&parry::ray(shot)).map(parry::contact)
    })?;
    contest.query(BOX2D.beaten_by(ratio).erring(GRAZES), agree, |shot| {
        box2d_shape.cast(shot, REACH)
    })?;
    contest.run()
}

/// For the shapes that parry can hold in world coordinates, which spares it a transform.
fn in_place(shape: impl RayCast) -> impl Fn(&Ray) -> Option<RayIntersection> {
    move |ray| shape.cast_local_ray_and_get_normal(ray, REACH, true)
}

pub fn circle() -> Outcome {
    let target = solids::circle();
    let center = parry::vector(CENTER);
    let radius = target.solid.radius();
    let cast = in_place(shape::Ball::new(radius));
    contest(
        &target,
        move |ray| cast(&ray.translate_by(-center)),
        box2d::Shape::circle(CENTER, radius),
        0.95,
    )
}

pub fn rect() -> Outcome {
    let target = solids::rect();
    let half = target.solid.half_size();
    let pose = Pose::new(parry::vector(CENTER), ANGLE);
    let cuboid = shape::Cuboid::new(parry::vector(half));
    let cast = move |ray: &Ray| cuboid.cast_ray_and_get_normal(&pose, ray, REACH, true);
    contest(&target, cast, box2d::Shape::rect(CENTER, half, ANGLE), 1.0)
}

pub fn segment() -> Outcome {
    let target = solids::segment();
    let [a, b] = target.solid.ends().map(|end| end.coords);
    let segment = shape::Segment::new(parry::vector(a), parry::vector(b));
    contest(&target, in_place(segment), box2d::Shape::segment(a, b), 1.0)
}

pub fn capsule() -> Outcome {
    let target = solids::capsule();
    let [a, b] = target.solid.ends().map(|end| end.coords);
    let radius = target.solid.radius();
    let capsule = shape::Capsule::new(parry::vector(a), parry::vector(b), radius);
    contest(&target, in_place(capsule), box2d::Shape::capsule(a, b, radius), 1.0)
}

pub fn octagon() -> Outcome {
    let corners = solids::octagon_corners();
    let points = corners.iter().copied().map(parry::vector).collect();
    let polygon = shape::ConvexPolygon::from_convex_polyline(points).expect("an octagon is convex");
    contest(&solids::octagon(), in_place(polygon), box2d::Shape::convex(&corners), 2.0)
}

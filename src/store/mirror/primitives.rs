//! Primitives, movers, balls, poses and grids.

use super::stored_as;
use crate::Error;
use crate::collide::{ConvexShape, MAX_CORNERS, Mover};
use crate::index::Proxy;
use crate::math::tolerance::{MARGIN, MAX_MAGNITUDE, tolerance};
use crate::math::{Pose, Pose64, Scalar, Xy, check, wide_xy};
use crate::motion::Ball;
use crate::primitive::{Capsule, Circle, HalfPlane, Obb, Plane, Polygon, Rect, Segment};
use crate::store::number::Number;
use crate::store::read_parts::{checked_pose, nearly_unit, normal};
use crate::store::refusal::{Refusal, require};
use crate::terrain::Grid;
use alloc::vec::Vec;
use core::marker::PhantomData;
use serde::{Deserialize, Serialize};

stored_as!(Circle: StoredCircle, Rect: StoredRect, Segment: StoredSegment, Capsule: StoredCapsule);
stored_as!(HalfPlane: StoredHalfPlane, Polygon: StoredPolygon, Mover: StoredMover, Ball: StoredBall);
stored_as!(Pose: StoredPose, Grid: StoredGrid);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Circle", deny_unknown_fields)]
struct StoredCircle {
    center: Xy,
    radius: Number,
}

impl StoredCircle {
    fn of<T: Scalar>(circle: &Circle<T>) -> Self {
        Self { center: wide_xy(circle.center()), radius: Number::of(circle.radius()) }
    }

    fn build<T: Scalar>(self) -> Result<Circle<T>, Error> {
        Circle::new(T::narrow_vector(self.center), self.radius.narrow())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Rect", deny_unknown_fields)]
struct StoredRect {
    center: Xy,
    half_extents: Xy,
    /// The cosine and the sine of its angle.
    turn: Xy,
}

impl StoredRect {
    fn of<T: Scalar>(rect: &Rect<T>) -> Self {
        let Obb { center, axis, half } = rect.convex;
        Self { center, half_extents: half, turn: axis }
    }

    fn build<T: Scalar>(self) -> Result<Rect<T>, Refusal> {
        let convex = Obb::checked(self.center, nearly_unit(self.turn)?, self.half_extents)?;
        Ok(Rect { convex, scalar: PhantomData })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Segment", deny_unknown_fields)]
struct StoredSegment {
    a: Xy,
    b: Xy,
}

impl StoredSegment {
    fn of<T: Scalar>(segment: &Segment<T>) -> Self {
        Self { a: segment.convex.a, b: segment.convex.b }
    }

    fn build<T: Scalar>(self) -> Result<Segment<T>, Error> {
        Segment::new(T::narrow_vector(self.a), T::narrow_vector(self.b))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Capsule", deny_unknown_fields)]
struct StoredCapsule {
    a: Xy,
    b: Xy,
    radius: Number,
}

impl StoredCapsule {
    fn of<T: Scalar>(capsule: &Capsule<T>) -> Self {
        let spine = capsule.convex.spine;
        let radius = Number(capsule.convex.radius);
        Self { a: spine.a, b: spine.b, radius }
    }

    fn build<T: Scalar>(self) -> Result<Capsule<T>, Error> {
        Capsule::new(T::narrow_vector(self.a), T::narrow_vector(self.b), self.radius.narrow())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "HalfPlane", deny_unknown_fields)]
struct StoredHalfPlane {
    point: Xy,
    normal: Xy,
}

impl StoredHalfPlane {
    fn of<T: Scalar>(plane: &HalfPlane<T>) -> Self {
        Self { point: plane.convex.point, normal: plane.convex.normal }
    }

    fn build<T: Scalar>(self) -> Result<HalfPlane<T>, Error> {
        // Renormalising a unit vector could change its last bit.
        let normal = normal(self.normal).or_else(|_| check::direction("normal", self.normal))?;
        Ok(HalfPlane {
            convex: Plane { point: check::point("point", self.point)?, normal },
            scalar: PhantomData,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Polygon", deny_unknown_fields)]
struct StoredPolygon {
    points: Vec<Xy>,
}

impl StoredPolygon {
    fn of<T: Scalar>(polygon: &Polygon<T>) -> Self {
        Self { points: polygon.points().iter().copied().map(wide_xy).collect() }
    }

    fn build<T: Scalar>(self) -> Result<Polygon<T>, Error> {
        Polygon::new(self.points.into_iter().map(T::narrow_point))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Mover", deny_unknown_fields)]
struct StoredMover {
    corners: Vec<Xy>,
    radius: Number,
    /// The centre, the turn and the half extents of the corners, if they are those of a box.
    rect: Option<[Xy; 3]>,
}

impl StoredMover {
    fn of<T: Scalar>(mover: &Mover<T>) -> Self {
        let ConvexShape { vertices, radius, rounded_box, .. } = &mover.shape;
        Self {
            corners: vertices.iter().map(|vertex| vertex.at).collect(),
            radius: Number(*radius),
            rect: rounded_box.map(|proxy| [proxy.center, proxy.axis, proxy.half]),
        }
    }

    fn build<T: Scalar>(self) -> Result<Mover<T>, Refusal> {
        let count = check::count("number of corners of a mover", self.corners.len(), MAX_CORNERS)?;
        require(count > 0, "a mover has no corners")?;
        let corners: Vec<Xy> = self.corners;
        let radius = check::size("radius", self.radius.0)?;
        corners.iter().flat_map(|corner| corner.to_array()).try_for_each(|coordinate| {
            check::at_most("corner", coordinate, MAX_MAGNITUDE).map(drop)
        })?;
        let mut shape = ConvexShape::hull(&corners, radius, None);
        if let Some([center, axis, half]) = self.rect {
            let rect = Obb { center, axis: nearly_unit(axis)?, half }.corners();
            let tol = MARGIN * tolerance(T::REL_TOL, shape.magnitude(Xy::ZERO));
            let are_among = |ours: &[Xy], theirs: &[Xy]| {
                ours.iter().all(|p| theirs.iter().any(|q| p.is_within(tol, *q)))
            };
            let is_alike =
                half == half.abs() && are_among(&rect, &corners) && are_among(&corners, &rect);
            require(is_alike, "a mover's corners are not those of its box")?;
            shape.rounded_box = Some(Proxy { center, axis, half, radius });
        }
        Ok(Mover { shape, scalar: PhantomData })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Ball", deny_unknown_fields)]
struct StoredBall {
    position: Xy,
    velocity: Xy,
    radius: Number,
    mass: Number,
    is_stuck: bool,
}

impl StoredBall {
    fn of<T: Scalar>(ball: &Ball<T>) -> Self {
        Self {
            position: wide_xy(ball.position),
            velocity: wide_xy(ball.velocity),
            radius: Number::of(ball.radius()),
            mass: Number::of(ball.mass()),
            is_stuck: ball.is_stuck,
        }
    }

    fn build<T: Scalar>(self) -> Result<Ball<T>, Error> {
        let mut ball =
            Ball::new(T::narrow_vector(self.position), self.radius.narrow(), self.mass.narrow())?;
        ball.is_stuck = self.is_stuck;
        Ok(ball.with_velocity(T::narrow_vector(self.velocity)))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Pose", deny_unknown_fields)]
struct StoredPose {
    position: Xy,
    turn: Xy,
    /// Negative if it mirrors.
    scale: Number,
}

impl StoredPose {
    fn of<T: Scalar>(pose: &Pose<T>) -> Self {
        let Pose64 { translation, rotation, scale } = pose.wide;
        Self { position: translation, turn: rotation, scale: Number(scale) }
    }

    fn build<T: Scalar>(self) -> Result<Pose<T>, Refusal> {
        let unchecked =
            Pose64 { translation: self.position, rotation: self.turn, scale: self.scale.0 };
        checked_pose(&unchecked.numbers().map(Number)).map(Pose::wrap)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Grid", deny_unknown_fields)]
struct StoredGrid {
    origin: Xy,
    cell_size: Xy,
}

impl StoredGrid {
    fn of<T: Scalar>(grid: &Grid<T>) -> Self {
        Self { origin: wide_xy(grid.origin()), cell_size: wide_xy(grid.cell_size()) }
    }

    fn build<T: Scalar>(self) -> Result<Grid<T>, Error> {
        Grid::new(T::narrow_vector(self.origin), T::narrow_vector(self.cell_size))
    }
}

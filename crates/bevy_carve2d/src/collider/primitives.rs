//! Colliders from carve2d's shapes and from Bevy's primitives.

use super::Collider;
use bevy_math::{Isometry2d, Vec2, primitives as bevy, vec2};
use carve2d::{Capsule, Circle, FillRule, HalfPlane, Path, Polygon, Rect, Segment, Shape};
use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

impl Collider {
    /// A circle about the origin.
    pub fn circle(radius: f32) -> Self {
        bevy::Circle::new(radius).into()
    }

    /// A box about the origin.
    pub fn rectangle(width: f32, height: f32) -> Self {
        bevy::Rectangle::new(width, height).into()
    }

    /// An upright capsule about the origin. The length is that between the centres of its ends.
    pub fn capsule(radius: f32, length: f32) -> Self {
        bevy::Capsule2d::new(radius, length).into()
    }

    /// A triangle, with its corners in any order.
    pub fn triangle(a: Vec2, b: Vec2, c: Vec2) -> Self {
        bevy::Triangle2d::new(a, b, c).into()
    }

    /// A regular polygon about the origin, with a corner on +y.
    pub fn regular_polygon(circumradius: f32, sides: u32) -> Self {
        bevy::RegularPolygon { circumcircle: bevy::Circle::new(circumradius), sides }.into()
    }

    /// A wall without thickness.
    pub fn segment(a: Vec2, b: Vec2) -> Self {
        Self::of_shape(Segment::new(a, b))
    }

    /// The union of some colliders, each at a position or an `Isometry2d`. It has no seams.
    pub fn compound(parts: impl IntoIterator<Item = (impl Into<Isometry2d>, Self)>) -> Self {
        let shapes = parts.into_iter().map(|(place, part)| part.shape_at(place.into()));
        Self::of_shape(shapes.collect::<Result<Vec<Shape>, _>>().map(Shape::union))
    }
}

macro_rules! colliders {
    ($($(#[$doc:meta])* $source:ty => |$it:ident| $shape:expr;)*) => {$(
        $(#[$doc])*
        impl From<$source> for Collider {
            fn from($it: $source) -> Self {
                Self::of_shape($shape)
            }
        }
    )*};
}

colliders! {
    Shape => |it| Ok(it);
    Circle => |it| Ok(it);
    Rect => |it| Ok(it);
    Segment => |it| Ok(it);
    Capsule => |it| Ok(it);
    Polygon => |it| Ok(it);
    HalfPlane => |it| Ok(it);

    bevy::Circle => |it| Circle::from_radius(it.radius);
    bevy::Rectangle => |it| Rect::from_size(it.size());
    bevy::Ellipse => |it| Shape::ellipse(Vec2::ZERO, it.half_size);
    bevy::Annulus => |it| Shape::ring(Vec2::ZERO, it.inner_circle.radius, it.outer_circle.radius);
    bevy::Capsule2d => |it| Capsule::new([0.0, -it.half_length], [0.0, it.half_length], it.radius);
    bevy::CircularSector => |it| Shape::sector(Vec2::ZERO, it.radius(), angles(it.arc));
    bevy::CircularSegment => |it| path_along(it.arc).fill(FillRule::NonZero);
    bevy::Triangle2d => |it| Polygon::new(it.vertices);
    bevy::Rhombus => |it| Polygon::new(DIAMOND.map(|corner| corner * it.half_diagonals));
    bevy::ConvexPolygon => |it| Polygon::new(it.vertices().iter().copied());
    bevy::RegularPolygon => |it| {
        Shape::regular_polygon(Vec2::ZERO, it.circumradius(), it.sides as usize)
            .and_then(|shape| shape.turned(FRAC_PI_2))
    };
    /// Its outline may cross itself, and is filled by the non-zero rule.
    bevy::Polygon => |it| Path::from_points(it.vertices).fill(FillRule::NonZero);
    /// A wall without thickness.
    bevy::Segment2d => |it| Segment::new(it.point1(), it.point2());
    /// Walls without thickness.
    bevy::Polyline2d => |it| Path::from_points(it.vertices).walls();
    /// Everything behind the plane is solid.
    bevy::Plane2d => |it| HalfPlane::new(Vec2::ZERO, *it.normal);
}

const DIAMOND: [Vec2; 4] = [vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0), vec2(0.0, -1.0)];

/// Bevy's arcs are symmetric about +y.
fn angles(arc: bevy::Arc2d) -> Range<f32> {
    FRAC_PI_2 - arc.half_angle..FRAC_PI_2 + arc.half_angle
}

fn path_along(arc: bevy::Arc2d) -> Path {
    Path::new().elliptical_arc(Vec2::ZERO, [arc.radius; 2], 0.0, angles(arc))
}

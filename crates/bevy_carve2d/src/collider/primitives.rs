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
    ($($(#[$doc:meta])* $source:ty => |$value:ident| $shape:expr;)*) => {$(
        $(#[$doc])*
        impl From<$source> for Collider {
            fn from($value: $source) -> Self {
                Self::of_shape($shape)
            }
        }
    )*};
}

colliders! {
    Shape => |shape| Ok(shape);
    Circle => |shape| Ok(shape);
    Rect => |shape| Ok(shape);
    Segment => |shape| Ok(shape);
    Capsule => |shape| Ok(shape);
    Polygon => |shape| Ok(shape);
    HalfPlane => |shape| Ok(shape);

    bevy::Circle => |circle| Circle::from_radius(circle.radius);
    bevy::Rectangle => |rectangle| Rect::from_size(rectangle.size());
    bevy::Ellipse => |ellipse| Shape::ellipse(Vec2::ZERO, ellipse.half_size);
    bevy::Annulus => |annulus| Shape::ring(Vec2::ZERO, annulus.inner_circle.radius, annulus.outer_circle.radius);
    bevy::Capsule2d => |capsule| Capsule::new([0.0, -capsule.half_length], [0.0, capsule.half_length], capsule.radius);
    bevy::CircularSector => |sector| Shape::sector(Vec2::ZERO, sector.radius(), angles(sector.arc));
    bevy::CircularSegment => |segment| path_along(segment.arc).fill(FillRule::NonZero);
    bevy::Triangle2d => |triangle| Polygon::new(triangle.vertices);
    bevy::Rhombus => |rhombus| Polygon::new(DIAMOND.map(|corner| corner * rhombus.half_diagonals));
    bevy::ConvexPolygon => |polygon| Polygon::new(polygon.vertices().iter().copied());
    bevy::RegularPolygon => |polygon| {
        Shape::regular_polygon(Vec2::ZERO, polygon.circumradius(), polygon.sides as usize)
            .and_then(|shape| shape.turned(FRAC_PI_2))
    };
    /// Its outline may cross itself, and is filled by the non-zero rule.
    bevy::Polygon => |polygon| Path::from_points(polygon.vertices).fill(FillRule::NonZero);
    /// A wall without thickness.
    bevy::Segment2d => |segment| Segment::new(segment.point1(), segment.point2());
    /// Walls without thickness.
    bevy::Polyline2d => |polyline| Path::from_points(polyline.vertices).walls();
    /// Everything behind the plane is solid.
    bevy::Plane2d => |plane| HalfPlane::new(Vec2::ZERO, *plane.normal);
}

const DIAMOND: [Vec2; 4] = [vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0), vec2(0.0, -1.0)];

/// Bevy's arcs are symmetric about +y.
fn angles(arc: bevy::Arc2d) -> Range<f32> {
    FRAC_PI_2 - arc.half_angle..FRAC_PI_2 + arc.half_angle
}

fn path_along(arc: bevy::Arc2d) -> Path {
    Path::new().elliptical_arc(Vec2::ZERO, [arc.radius; 2], 0.0, angles(arc))
}

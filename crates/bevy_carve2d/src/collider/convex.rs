//! The convex hull of a collider, in the form that a mover has.

use bevy_math::Vec2;
use carve2d::{Capsule, Circle, Edge, Error, Mover, Polygon, Pose, Rect, Shape, To};

/// The most corners that a mover may have.
const MAX_CORNERS: usize = 256;

/// How far the chords that stand in for an arc may stray from it, as a share of the perimeter.
const CHORD_ERROR: f32 = 1.0 / 4096.0;

/// Lengths within this share of the perimeter are the same but for rounding.
const ROUNDING: f32 = 8.0 * f32::EPSILON;

/// A convex polygon, grown by a radius.
#[derive(Clone, Debug)]
pub(crate) struct Convex {
    corners: Vec<Vec2>,
    radius: f32,
}

impl Convex {
    /// It is exact for a circle, a capsule, a polygon and a rounded one. Other arcs become chords.
    pub fn around(shape: &Shape) -> Result<Self, Error> {
        let boundary = shape.convex_hull()?.boundary()?;
        let edges: Vec<Edge> = boundary.edges().copied().collect();
        let perimeter = boundary.perimeter();
        let (mut corners, radius): (Vec<Vec2>, f32) = if edges.is_empty() {
            let ends = boundary.walls().iter().flat_map(|wall| [wall.start(), wall.end()]);
            (ends.map(To::to).collect(), 0.0)
        } else if let Some(radius) = corner_radius(&edges, ROUNDING * perimeter) {
            (edges.iter().filter_map(Edge::arc).map(|arc| arc.center.to()).collect(), radius)
        } else {
            let points = edges.iter().flat_map(|edge| edge.polyline(CHORD_ERROR * perimeter));
            (points.map(To::to).collect(), 0.0)
        };
        corners.dedup();
        if corners.len() > 1 && corners.first() == corners.last() {
            corners.pop();
        }
        if corners.is_empty() {
            return Err(Error::NoPoints);
        }
        let stride = corners.len().div_ceil(MAX_CORNERS);
        Ok(Self { corners: corners.into_iter().step_by(stride).collect(), radius })
    }

    /// The mover that is turned, scaled and mirrored as by a pose, about its own origin.
    pub fn mover(&self, pose: Pose) -> Result<Mover, Error> {
        let corners: Vec<Vec2> =
            self.corners.iter().map(|&corner| pose.transform_vector(corner).to()).collect();
        let radius = self.radius * pose.scale();
        let is_upright = |a: Vec2, b: Vec2| a.x == b.x || a.y == b.y;
        // Primitives move more quickly than the polygons that equal them.
        match corners[..] {
            [center] => Ok(Circle::new(center, radius)?.into()),
            [a, b] => Ok(Capsule::new(a, b, radius)?.into()),
            [a, b, c, d]
                if [(a, b), (b, c), (c, d), (d, a)].iter().all(|s| is_upright(s.0, s.1)) =>
            {
                Mover::from(Rect::from_corners(a, c)?).rounded(radius)
            }
            _ => Mover::try_from(Polygon::new(corners)?)?.rounded(radius),
        }
    }
}

/// The radius of a convex outline's arcs, if they all have the same and it has no sharp corner.
fn corner_radius(edges: &[Edge], rounding: f32) -> Option<f32> {
    let arcs = || edges.iter().filter_map(Edge::arc);
    let radius = arcs().next()?.radius;
    let sharp_turn = std::f32::consts::TAU - arcs().map(|arc| arc.angle).sum::<f32>();
    let is_rounded = arcs().all(|arc| (arc.radius - radius).abs() <= rounding);
    (is_rounded && sharp_turn * radius <= rounding).then_some(radius)
}

//! The convex shape of a mover: a polygon, a segment or a point, grown by a radius.

use crate::edge::Curve;
use crate::index::{Proxy, SweptBox};
use crate::math::float::{max, min};
use crate::math::tolerance::{MARGIN, NOISE};
use crate::math::{Aabb, Line, StableSort, Xy};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    pub at: Xy,
    /// How the vertex moves when both of its sides move out by one.
    pub miter: Xy,
    /// The outward normal of the side to the next vertex.
    pub normal: Xy,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ConvexShape {
    /// The core, counter-clockwise. One is a point, and two are a segment.
    pub vertices: SmallVec<[Vertex; 4]>,
    pub radius: f64,
    /// The mean of the vertices.
    pub center: Xy,
    /// The radii of the bounding circle and of the inscribed circle about `center`.
    pub outer_radius: f64,
    pub inner_radius: f64,
    core_bounds: Aabb,
    /// The whole shape, if it is a circle, a capsule or a box.
    pub rounded_box: Option<Proxy>,
}

impl ConvexShape {
    /// The convex hull of one or more points, by Andrew's monotone chain, grown by a radius.
    pub fn hull(points: &[Xy], radius: f64, rounded_box: Option<Proxy>) -> Self {
        let mut points = SmallVec::<[Xy; 8]>::from_slice(points);
        points.stable_sort_by(|p, q| p.order(*q));
        points.dedup();
        let mut ring = SmallVec::<[Xy; 8]>::new();
        for _ in 0..2 {
            let floor = ring.len();
            for &point in &points {
                while let [.., a, b] = ring[floor..]
                    && (b - a).cross(point - b) <= 0.0
                {
                    ring.pop();
                }
                ring.push(point);
            }
            ring.pop();
            points.reverse();
        }
        Self::new(if ring.is_empty() { &points } else { &ring }, radius, rounded_box)
    }

    fn new(points: &[Xy], radius: f64, rounded_box: Option<Proxy>) -> Self {
        let count = points.len();
        let normal =
            |at: usize| (points[(at + 1) % count] - points[at % count]).right().unit_or(Xy::ZERO);
        let vertex = |at: usize| {
            let sum = normal(at + count - 1) + normal(at);
            let has_miter = count > 2 && sum != Xy::ZERO;
            let miter = if has_miter { sum * (2.0 / sum.length_squared()) } else { Xy::ZERO };
            Vertex { at: points[at], miter, normal: normal(at) }
        };
        let vertices: SmallVec<[Vertex; 4]> = (0..count).map(vertex).collect();
        let center = points.iter().fold(Xy::ZERO, |sum, &point| sum + point) / count as f64;
        let outer_radius = points.iter().map(|&at| (at - center).length()).fold(0.0, max) + radius;
        let to_sides = vertices.iter().map(|vertex| vertex.normal.dot(vertex.at - center));
        let inner_radius = to_sides.fold(f64::INFINITY, min) + radius;
        let core_bounds = points.iter().copied().fold(Aabb::EMPTY, Aabb::with);
        Self { vertices, radius, center, outer_radius, inner_radius, core_bounds, rounded_box }
    }

    /// The shape scaled about its centre.
    pub fn scaled(&self, scale: f64) -> Self {
        let scaled = |vertex: &Vertex| self.center + (vertex.at - self.center) * scale;
        let points: SmallVec<[Xy; 8]> = self.vertices.iter().map(scaled).collect();
        Self::hull(&points, self.radius * scale, None)
    }

    /// The support function: how far the shape reaches from its origin in a unit direction.
    pub fn support(&self, direction: Xy) -> f64 {
        let reaches = self.vertices.iter().map(|vertex| vertex.at.dot(direction));
        reaches.fold(f64::NEG_INFINITY, max) + self.radius
    }

    /// The largest coordinate of the shape at a position.
    #[inline(always)]
    pub fn magnitude(&self, position: Xy) -> f64 {
        position.magnitude() + self.core_bounds.magnitude() + self.radius
    }

    #[inline]
    pub fn bounds(&self, position: Xy) -> Aabb {
        Aabb { min: self.core_bounds.min + position, max: self.core_bounds.max + position }
            .grown(self.radius)
    }

    /// What the shape passes through along a line, with `margin` to spare.
    #[inline(always)]
    pub fn swept(&self, line: &Line, margin: f64) -> SweptBox {
        let line = Line { origin: line.origin + self.core_bounds.center(), ..*line };
        SweptBox { line, half: self.core_bounds.half(), radius: self.radius + margin }
    }

    /// A thin shape is grown to a radius of [`MARGIN`], so that it always has a side of every wall.
    #[inline(always)]
    pub fn is_thin(&self, slop: f64) -> bool {
        self.inner_radius < MARGIN * slop
    }

    /// The shape, grown by a distance all round.
    pub fn grown(&self, by: f64) -> Inset<'_> {
        Inset { shape: self, slop: by, inset: 0.0, lost_radius: -by, radius: self.radius + by }
    }

    /// The shape, shrunk by `depth` slops all round.
    #[inline(always)]
    pub fn inset(&self, slop: f64, depth: f64) -> Inset<'_> {
        let radius = if self.is_thin(slop) { MARGIN * slop } else { self.radius };
        let lost = min(depth * slop, radius);
        Inset {
            shape: self,
            slop,
            inset: depth * slop - lost,
            lost_radius: lost,
            radius: radius - lost,
        }
    }
}

/// A shape that has been shrunk, so that it meets a curve just when the real one is too deep.
#[derive(Clone, Copy)]
pub struct Inset<'a> {
    pub shape: &'a ConvexShape,
    pub slop: f64,
    /// A shape loses its radius first, and then has its sides moved in.
    pub inset: f64,
    pub lost_radius: f64,
    pub radius: f64,
}

impl Inset<'_> {
    #[inline(always)]
    pub fn vertex(&self, vertex: &Vertex) -> Xy {
        vertex.at - vertex.miter * self.inset
    }

    /// Each side's ends and outward normal.
    #[inline(always)]
    pub fn sides(&self) -> impl Iterator<Item = (Xy, Xy, Xy)> {
        let all = &self.shape.vertices[..];
        let next = move |at: usize| &all[if at + 1 == all.len() { 0 } else { at + 1 }];
        let count = if all.len() > 1 { all.len() } else { 0 };
        (0..count).map(move |at| (self.vertex(&all[at]), self.vertex(next(at)), all[at].normal))
    }

    /// Whether the shrunk shape, at a position, meets a curve: a side does, or the curve is inside.
    pub fn meets(&self, position: Xy, curve: &Curve) -> bool {
        let shape = self.shape;
        let center = position + self.shape.center;
        let bounds = shape.bounds(position).grown(self.radius - shape.radius - self.inset);
        debug_assert!(self.inset >= 0.0 && self.radius >= 0.0);
        if !curve.is_arc() && !curve.bounds().meets(&bounds.grown(NOISE * self.slop)) {
            return false;
        }
        let inmost = curve.closest(center);
        if !inmost.is_within(shape.outer_radius - shape.radius + self.radius, center) {
            return false;
        }
        let mut holds_inmost = shape.vertices.len() != 2;
        for (from, to, normal) in self.sides() {
            let side = Curve::facing(position + from, position + to, normal, curve.tag);
            // The sides overlap by our rounding, so that no curve slips between two at a vertex.
            if capsule_meets(&side, self.radius, NOISE * self.slop, curve) {
                return true;
            }
            holds_inmost &= side.height(inmost) < 0.0;
        }
        holds_inmost
    }
}

/// Whether a curve comes within `radius` of a segment, or crosses the segment extended by `slack` at each
/// end. The distance from the end `b` is not tested, since the caller's next segment starts there.
#[inline(always)]
pub fn capsule_meets(segment: &Curve, radius: f64, slack: f64, curve: &Curve) -> bool {
    let line = Line { origin: segment.a, direction: segment.normal().left() };
    let mut crosses = false;
    curve.cross(&line, curve.sides(&line, 0.0), 0.0, |crossing| {
        crosses |= (-slack..=line.along(segment.b) + slack).contains(&crossing.distance);
    });
    let is_near = |point: Xy| segment.is_within(radius, point);
    crosses
        || radius > 0.0
            && (curve.is_within(radius, segment.a)
                || [curve.a, curve.b, curve.extreme(-segment.normal())].into_iter().any(is_near))
}

//! The region that is seen from a point.

use super::envelope::Envelope;
use crate::boundary::{Mesh, area_and_centroid};
use crate::edge::{Curve, Edge};
use crate::math::float::{max, min};
use crate::math::tolerance::{MAX_COORDINATE, tolerance};
use crate::math::{Aabb, Scalar, Xy, wide_xy};
use crate::ray::{BodyId, Surface, Tag};
use crate::world::{Met, World, overlap_at};
use alloc::{vec, vec::Vec};
use core::f64::consts::PI;
use core::{fmt, marker::PhantomData};
use nalgebra::Point2;

/// An eye, how far it sees, and perhaps a cone, for [`Geometry::visibility`](crate::Geometry::visibility).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight<T: Scalar = f32> {
    eye: Xy,
    radius: f64,
    /// The direction and the half angle.
    cone: (Xy, f64),
    scalar: PhantomData<T>,
}

impl<T: Scalar> Sight<T> {
    /// Sight all round, as far as a radius. With a number that is not finite, it sees nothing.
    pub fn new(eye: impl Into<[T; 2]>, radius: T) -> Self {
        Self { eye: wide_xy(eye), radius: radius.widen(), cone: (-Xy::X, PI), scalar: PhantomData }
    }

    /// Only within `half_angle` radians to each side of a direction.
    #[must_use]
    pub fn cone(self, direction: impl Into<[T; 2]>, half_angle: T) -> Self {
        Self { cone: (wide_xy(direction), half_angle.widen()), ..self }
    }
}

/// The exact region that an eye sees: for fields of view, and for 2D shadows.
///
/// ```
/// use carve2d::prelude::*;
///
/// let pillar: Circle = Circle::new([5.0, 0.0], 1.0)?;
/// let seen = pillar.visibility(Sight::new([0.0, 0.0], 20.0));
/// assert!(seen.contains([10.0, 3.0]) && !seen.contains([10.0, 1.0]));
/// let light = seen.triangles(0.1); // A fan about the eye.
/// # Ok::<(), carve2d::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Visibility<T: Scalar = f32> {
    envelope: Envelope,
    scalar: PhantomData<T>,
}

impl<T: Scalar> Visibility<T> {
    pub(crate) fn new(world: &World<'_>, sight: &Sight<T>) -> Self {
        Self { envelope: look(world, sight.eye, sight.radius, sight.cone), scalar: PhantomData }
    }

    /// The eye. One that was put on the surface of a solid has been lifted just off it, so
    /// one on a corner where several solids meet sees from one side of that corner.
    pub fn eye(&self) -> Point2<T> {
        T::narrow_point(self.envelope.eye)
    }

    /// Whether nothing is seen, as from inside a solid.
    pub fn is_empty(&self) -> bool {
        self.envelope.sectors.is_empty()
    }

    /// Whether a point is seen.
    pub fn contains(&self, point: impl Into<[T; 2]>) -> bool {
        self.envelope.sees(wide_xy(point))
    }

    /// The area that is seen.
    pub fn area(&self) -> T {
        T::narrow(area_and_centroid(self.envelope.outline().iter()).0)
    }

    /// The closed outline of the region, from +x toward +y about the eye: the surfaces that are
    /// seen, with their tags, and the sides of shadows and arcs of the radius, with tag 0.
    pub fn edges(&self) -> Vec<Edge<T>> {
        self.envelope.outline().into_iter().map(Edge::wrap).collect()
    }

    /// A fan of triangles whose first vertex is the eye, and whose sides stay within `error` of
    /// the arcs.
    pub fn triangles(&self, error: T) -> Mesh<T> {
        let mut mesh = Mesh { vertices: vec![self.eye()], indices: Vec::new() };
        for curve in self.envelope.seen() {
            let first = mesh.vertices.len() as u32;
            mesh.vertices
                .extend(curve.flattened(error.widen()).chain([curve.b]).map(T::narrow_point));
            mesh.indices
                .extend((first + 1..mesh.vertices.len() as u32).flat_map(|at| [0, at - 1, at]));
        }
        mesh
    }
}

impl<T: Scalar> fmt::Debug for Visibility<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Visibility")
            .field("eye", &self.eye())
            .field("edges", &self.edges())
            .finish()
    }
}

impl Envelope {
    fn sees(&self, point: Xy) -> bool {
        let angle = if point == self.eye { 0.0 } else { self.angle(point) };
        let sector = self.sectors.get(self.sectors.partition_point(|sector| sector.to < angle));
        let depth = |curve: u32| self.depth(&self.curves[curve as usize], self.direction(angle));
        point.is_in_range()
            && sector.is_some_and(|sector| point.is_within(depth(sector.curve), self.eye))
    }

    /// What is seen in each sector, counter-clockwise.
    fn seen(&self) -> impl Iterator<Item = Curve> {
        let starts = [0.0].into_iter().chain(self.sectors.iter().map(|sector| sector.to));
        self.sectors.iter().zip(starts).map(|(sector, from)| {
            let curve = &self.curves[sector.curve as usize];
            let point = |angle: f64| {
                let direction = self.direction(if angle < 4.0 { angle } else { 0.0 });
                self.eye + direction * min(self.depth(curve, direction), self.curves[0].radius())
            };
            let (a, b, middle) = (point(from), point(sector.to), point(0.5 * (from + sector.to)));
            // An arc is more than half a circle if its centre is on the same side of the chord.
            let is_major = if a == b {
                sector.to - from > 2.0
            } else {
                (b - a).cross(middle - a) * (b - a).cross(curve.pole - a) > 0.0
            };
            curve.reversed().part(a, b, if is_major && curve.level < 0.0 { 4.0 } else { 0.0 })
        })
    }

    fn outline(&self) -> Vec<Curve> {
        let is_cone = self.sectors.last().is_some_and(|last| last.to < 4.0);
        let (seen, mut outline): (Vec<_>, _) = (self.seen().collect(), Vec::new());
        let noise = 64.0 * f64::EPSILON * self.curves[0].magnitude();
        let mut at = seen.last().filter(|_| !is_cone).map_or(self.eye, |last| last.b);
        for curve in seen {
            let is_joined = curve.a.is_within(noise, at);
            outline.extend((!is_joined).then(|| Curve::line(at, curve.a, Tag::default())));
            outline.push(Curve { a: if is_joined { at } else { curve.a }, ..curve });
            at = curve.b;
        }
        outline.extend(is_cone.then(|| Curve::line(at, self.eye, Tag::default())));
        outline
    }
}

fn look(world: &World<'_>, eye: Xy, radius: f64, (direction, half_angle): (Xy, f64)) -> Envelope {
    let is_valid = eye.is_in_range()
        && (0.0..=MAX_COORDINATE).contains(&radius)
        && half_angle > 0.0
        && half_angle.is_finite();
    let Some((eye, direction)) =
        is_valid.then(|| viewpoint(world, eye)).flatten().zip(direction.unit())
    else {
        return Envelope::new(if eye.is_in_range() { eye } else { Xy::ZERO }, 0.0, Xy::X, 0.0);
    };
    let mut envelope = if half_angle < PI {
        let base = direction.turned(Xy::from_angle(-half_angle));
        Envelope::new(eye, radius, base, Xy::from_angle(2.0 * half_angle).quarter_turns())
    } else {
        Envelope::new(eye, radius, Xy::X, 4.0)
    };
    let (bounds, mut tol) =
        (Aabb::between(eye, eye).grown(radius), tolerance(world.grain, eye.magnitude()));
    let (mut curves, mut order) = (Vec::new(), Vec::<(f64, BodyId, u32)>::new());
    world.within(bounds, |body| {
        let own_tol = body.tol(eye.magnitude());
        body.curves_within(bounds, |curve| {
            let curve =
                if curve.is_wall() && curve.height(eye) < 0.0 { curve.reversed() } else { *curve };
            if !curve.is_arc() && curve.height(eye) <= 0.0 {
                return;
            }
            let closest = curve.closest(eye);
            let (distance, normal) = ((closest - eye).length(), || curve.normal_at(closest));
            let surface = || Surface::new(distance, normal(), curve.tag, own_tol);
            // An eye on a wall sees to both sides of it, as a ray from there goes to both.
            if distance < radius
                && (distance > own_tol || !curve.is_wall())
                && world.admits(|| Met::at(closest, -normal(), surface(), body))
            {
                tol = max(tol, own_tol);
                order.push((distance, body.id, curves.len() as u32));
                curves.push(curve);
            }
        });
        true
    });
    order.sort_unstable_by(|p, q| {
        p.0.total_cmp(&q.0).then_with(|| {
            p.1.cmp(&q.1).then_with(|| curves[p.2 as usize].order(&curves[q.2 as usize]))
        })
    });
    order.dedup_by(|p, q| p.0 == q.0 && curves[p.2 as usize] == curves[q.2 as usize]);
    for (distance, _, at) in order {
        envelope.add(&curves[at as usize], distance);
    }
    envelope.seal(tol);
    envelope
}

/// The eye, lifted off any solid that it is on. `None` if it is inside one.
fn viewpoint(world: &World<'_>, eye: Xy) -> Option<Xy> {
    let (around, mut touched) = (world.with_margin(Aabb::between(eye, eye)), Vec::new());
    world.within(around, |body| {
        let tol = body.tol(eye.magnitude());
        body.curves_within(around, |curve| {
            if !curve.is_wall()
                && curve.is_within(tol, eye)
                && world.admits(|| overlap_at(body, eye))
            {
                touched.push(curve.normal_at(eye) * (2.0 * tol));
            }
        });
        true
    });
    touched.sort_unstable_by(|p, q| p.order(*q));
    touched.dedup();
    let lifted = touched.iter().fold(eye, |eye, &lift| eye + lift);
    let mut is_inside = !touched.is_empty() && lifted == eye;
    world.within(around, |body| {
        is_inside |= body.holds(lifted) && world.admits(|| overlap_at(body, eye));
        !is_inside
    });
    (!is_inside).then_some(lifted)
}

//! The collision planes that a mover touches at one place, and the velocity that suits them all.

use super::response::{Reaction, Response64};
use crate::math::Xy;
use crate::math::float::max;
use crate::math::tolerance::{ANGLE_NOISE, REL_TOL_F32};
use crate::ray::BodyId;
use crate::world::Hit64;
use smallvec::SmallVec;

/// After this many bounces without moving, the mover is wedged, and bouncing on gets nowhere.
const MAX_BOUNCES_IN_PLACE: usize = 12;

/// Normals this near each other, on one body at one place, are of the same surface.
const SAME_NORMAL: f64 = 2.0 * REL_TOL_F32;

/// Two surfaces that close on a mover squeeze it out at up to this many times their speed. Any that are
/// more nearly parallel crush it.
const MAX_SQUEEZE: f64 = 128.0;

#[derive(Clone, Copy)]
pub(super) struct CollisionPlane {
    pub body: BodyId,
    pub normal: Xy,
    /// The velocity of the surface.
    pub velocity: Xy,
    pub response: Response64,
}

impl CollisionPlane {
    /// The least speed along the normal with which a mover stays out.
    fn limit(&self) -> f64 {
        self.normal.dot(self.velocity)
    }

    fn admits(&self, velocity: Xy) -> bool {
        self.normal.dot(velocity) - self.limit()
            >= -4.0 * ANGLE_NOISE * (velocity.length() + self.limit().abs())
    }

    fn is_of(&self, body: BodyId, normal: Xy) -> bool {
        self.body == body && self.normal.is_within(SAME_NORMAL, normal)
    }
}

pub(super) struct CollisionPlanes {
    /// The mover's velocity on arrival. `incoming` is its velocity after the last bounce.
    pub arrival: Xy,
    incoming: Xy,
    planes: SmallVec<[CollisionPlane; 4]>,
    hits: usize,
    /// The speed of the fastest surface.
    pub top_speed: f64,
    pub max_squeeze: f64,
}

impl CollisionPlanes {
    pub fn new(velocity: Xy) -> Self {
        Self {
            arrival: velocity,
            incoming: velocity,
            planes: SmallVec::new(),
            hits: 0,
            top_speed: 0.0,
            max_squeeze: MAX_SQUEEZE,
        }
    }

    /// Forgets the planes, for a mover that has left their place.
    pub fn restart(&mut self, velocity: Xy) {
        *self = Self { max_squeeze: self.max_squeeze, ..Self::new(velocity) };
    }

    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.planes.iter().map(|plane| plane.body)
    }

    /// Whether any plane's normal is within `distance` of `normal`.
    pub fn has_any_within(&self, distance: f64, normal: Xy) -> bool {
        self.planes.iter().any(|plane| plane.normal.is_within(distance, normal))
    }

    /// The response that a surface has had here, if any.
    pub fn response_to(&self, contact: &Hit64) -> Option<Response64> {
        let plane =
            self.planes.iter().find(|plane| plane.is_of(contact.body, contact.surface.normal))?;
        Some(plane.response.repeated())
    }

    /// The velocity after a contact, or `None` if the mover cannot leave this place.
    pub fn solve(&mut self, velocity: Xy, plane: CollisionPlane, rel_tol: f64) -> Option<Xy> {
        let CollisionPlane { normal, velocity: surface, response, .. } = plane;
        match self.planes.iter_mut().find(|other| other.is_of(plane.body, normal)) {
            Some(known) => known.velocity = surface,
            None => self.planes.push(plane),
        }
        self.hits += 1;
        self.top_speed = max(self.top_speed, surface.length());
        let is_still = self.top_speed == 0.0;
        let is_elastic =
            matches!(response.reaction, Reaction::Bounce(restitution) if restitution >= 1.0);
        let drag = response.drag(velocity - surface, normal);
        self.incoming = match response.reaction {
            _ if self.hits > MAX_BOUNCES_IN_PLACE + 2 => {
                return (is_still && !is_elastic && velocity != Xy::ZERO).then_some(Xy::ZERO);
            }
            Reaction::Redirect(velocity) => velocity,
            Reaction::Bounce(restitution)
                if restitution > 0.0 && self.hits <= MAX_BOUNCES_IN_PLACE =>
            {
                (velocity - surface).pushed_back(normal, restitution) + surface - drag
            }
            // An elastic mover keeps its speed: along a slot, or back out of a narrow wedge.
            _ if is_elastic && is_still => [self.arrival, -self.arrival]
                .into_iter()
                .find_map(|velocity| self.clipped(velocity, rel_tol)?.unit())
                .map_or(-self.arrival, |way| way * self.arrival.length()),
            _ => {
                self.incoming = self.incoming - drag;
                return self.clipped(self.incoming, rel_tol);
            }
        };
        Some(self.incoming)
    }

    /// The nearest velocity that heads into none of the planes. In 2D it runs along one of them, or
    /// keeps to a corner. Clipping by each in turn would creep along a floor at a ramp's foot.
    fn clipped(&self, velocity: Xy, rel_tol: f64) -> Option<Xy> {
        let noise = rel_tol * velocity.length();
        let planes = self.planes.iter();
        let opposed = planes
            .clone()
            .rev()
            .filter(|plane| plane.normal.dot(velocity) - plane.limit() <= noise);
        let along = |plane: &CollisionPlane| {
            plane.normal.left() * plane.normal.cross(velocity) + plane.normal * plane.limit()
        };
        let is_free = |slide: &Xy| planes.clone().all(|plane| plane.admits(*slide));
        match opposed.map(along).chain([velocity]).find(is_free) {
            // A velocity along the normal clips to rounding noise, which counts as zero.
            Some(slide) if slide.length() <= noise && is_free(&Xy::ZERO) => Some(Xy::ZERO),
            None => self.corners().chain(Some(Xy::ZERO).filter(is_free)).min_by(|p, q| {
                (*p - velocity).length_squared().total_cmp(&(*q - velocity).length_squared())
            }),
            slide => slide,
        }
    }

    /// The velocities of the intersections of pairs of planes, where those head into no third plane.
    fn corners(&self) -> impl Iterator<Item = Xy> {
        let count = if self.top_speed > 0.0 { self.planes.len() } else { 0 };
        (0..count).flat_map(|p| (0..p).map(move |q| (p, q))).filter_map(move |(p, q)| {
            let first = &self.planes[p];
            let second = &self.planes[q];
            let sine = first.normal.cross(second.normal);
            let corner = (second.normal.right() * first.limit()
                + first.normal.left() * second.limit())
                / sine;
            let is_free = (0..count).all(|at| at == p || at == q || self.planes[at].admits(corner));
            (corner.length() <= self.max_squeeze * self.top_speed && is_free).then_some(corner)
        })
    }
}

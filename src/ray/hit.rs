//! The record of one contact with a surface.

use super::Ray64;
use crate::math::{Line, Scalar, Transform, Xy, approx_by_numbers};
use core::{fmt, hash::Hash};
use nalgebra::{Point2, Vector2};

/// The game's own number for a piece of a solid, such as a material. Untagged pieces have 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Tag(pub u32);

impl From<u32> for Tag {
    fn from(number: u32) -> Self {
        Self(number)
    }
}

/// Names a body of a [`Scene`](crate::Scene). The id of a removed body never names another.
///
/// An id means something only to the scene that gave it, to its clones, and to what is loaded from
/// it. The places of removed bodies are used again, so the order of ids is not that of insertion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

impl BodyId {
    /// Stands for a solid that is in no scene.
    pub(crate) const SINGLE: Self = Self { slot: 0, generation: 0 };
}

/// What hits call their body: a [`BodyId`] in a scene, and `()` elsewhere.
#[expect(private_bounds, reason = "it seals the trait")]
pub trait BodyKey: FromId + Copy + Ord + Hash + fmt::Debug + Send + Sync + 'static {}

impl BodyKey for () {}
impl BodyKey for BodyId {}

pub(crate) trait FromId {
    fn from_id(id: BodyId) -> Self;
}

impl FromId for () {
    fn from_id(_: BodyId) {}
}

impl FromId for BodyId {
    fn from_id(id: BodyId) -> Self {
        id
    }
}

/// Where a ray or a mover met a surface.
#[derive(Clone, Copy)]
pub struct Hit<B = (), T: Scalar = f32> {
    /// How far the ray or the mover went. From [`nearest`](crate::Geometry::nearest) it is the
    /// distance to the surface, and negative inside.
    pub distance: T,
    /// The point on the surface.
    pub position: Point2<T>,
    /// The unit normal. It points out of the solid, also when seen from inside. On a segment, or at the start
    /// of a ray that [stops inside](crate::Ray::stop_inside), it faces the ray or the mover.
    pub normal: Vector2<T>,
    /// Whether the surface was met from inside, or the mover overlapped it from the start.
    pub inside: bool,
    /// The tag of the piece that the surface belongs to.
    pub tag: Tag,
    /// The body, in a scene.
    pub body: B,
    pub(crate) arrival: Arrival,
    pub(crate) time: T,
    pub(crate) velocity: Vector2<T>,
}

/// How a hit was reached, unrounded, for the rays that go on from it.
#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    pub line: Line,
    pub distance: f64,
    pub aside: f64,
    pub anchor: Xy,
    pub tol: f64,
}

/// The internal `f64` form of a hit.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub distance: f64,
    pub normal: Xy,
    pub tag: Tag,
    pub inside: bool,
    /// How far to the left of the ray the surface is, where the ray only touches it.
    pub aside: f64,
    pub tol: f64,
}

impl Surface {
    /// A surface that is met from outside.
    #[inline(always)]
    pub fn new(distance: f64, normal: Xy, tag: Tag, tol: f64) -> Self {
        Self { distance, normal, tag, inside: false, aside: 0.0, tol }
    }

    #[inline(always)]
    pub fn inside(self, inside: bool) -> Self {
        Self { inside, ..self }
    }

    pub fn placed(self, transform: &Transform) -> Self {
        let distance = self.distance * transform.scale();
        let tol = self.tol * transform.scale();
        let aside = self.aside
            * if transform.is_mirrored() { -transform.scale() } else { transform.scale() };
        Self { distance, normal: transform.direction(self.normal), aside, tol, ..self }
    }
}

impl Arrival {
    #[inline(always)]
    pub fn of_ray(ray: &Ray64, surface: &Surface) -> Self {
        let Surface { distance, aside, tol, .. } = *surface;
        Self { line: ray.line, distance, aside, anchor: ray.anchor, tol }
    }

    /// For a contact that no ray led to.
    pub fn at(position: Xy, direction: Xy, surface: &Surface) -> Self {
        Self {
            line: Line { origin: position, direction },
            distance: 0.0,
            aside: 0.0,
            anchor: Xy::ZERO,
            tol: surface.tol,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn position(&self) -> Xy {
        self.line.at(self.distance) + self.line.direction.left() * self.aside
    }
}

impl<T: Scalar, B: BodyKey> Hit<B, T> {
    #[inline(always)]
    pub(crate) fn new(surface: &Surface, arrival: Arrival, body: BodyId) -> Self {
        Self {
            distance: T::narrow(surface.distance),
            position: T::narrow_point(arrival.position()),
            normal: T::narrow_vector(surface.normal),
            inside: surface.inside,
            tag: surface.tag,
            body: B::from_id(body),
            arrival,
            time: T::default(),
            velocity: T::narrow_vector(Xy::ZERO),
        }
    }

    #[inline(always)]
    pub(crate) fn of_ray(ray: &Ray64, surface: &Surface, body: BodyId) -> Self {
        Self::new(surface, Arrival::of_ray(ray, surface), body)
    }
}

impl<T: Scalar, B> Hit<B, T> {
    /// When a mover met the surface: the time since its move began, or the fraction of its sweep. It
    /// is zero for a ray.
    #[doc(alias("time_of_impact", "fraction"))]
    pub fn time(&self) -> T {
        self.time
    }

    /// The mover's velocity as it met the surface, before any response. For a walker it is the one that
    /// was given, and for a sweep that of the part that touched, for the whole sweep. It is zero for a ray.
    pub fn velocity(&self) -> Vector2<T> {
        self.velocity
    }
}

impl<T: Scalar, B: PartialEq> Hit<B, T> {
    pub(crate) fn numbers(&self) -> [T; 5] {
        [self.distance, self.position.x, self.position.y, self.normal.x, self.normal.y]
    }

    pub(crate) fn labels(&self) -> (bool, Tag, &B) {
        (self.inside, self.tag, &self.body)
    }
}

/// Compares the public fields.
impl<T: Scalar, B: PartialEq> PartialEq for Hit<B, T> {
    fn eq(&self, other: &Self) -> bool {
        self.numbers() == other.numbers() && self.labels() == other.labels()
    }
}

impl<T: Scalar, B: fmt::Debug> fmt::Debug for Hit<B, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hit")
            .field("distance", &self.distance)
            .field("position", &self.position)
            .field("normal", &self.normal)
            .field("inside", &self.inside)
            .field("tag", &self.tag)
            .field("body", &self.body)
            .finish_non_exhaustive()
    }
}

approx_by_numbers!(Hit<B>, |hit| hit.numbers(), |a, b| a.labels() == b.labels());

//! The min/max record: one stretch of a ray's line inside a solid.

use super::{BodyId, BodyKey, Hit, Place, Ray64, Surface};
use crate::math::{Scalar, Transform, approx_by_numbers};
use core::{iter::FusedIterator, marker::PhantomData, ops::RangeInclusive};
use smallvec::SmallVec;

/// One stretch of a ray's line inside a solid, with a hit at each end.
///
/// ```
/// use carve2d::prelude::*;
///
/// let ring: Shape = Circle::new([0.0, 0.0], 5.0)? - Circle::new([0.0, 0.0], 3.0)?;
/// let spans: Vec<_> = ring.spans(Ray::new([4.0, 0.0], [-1.0, 0.0])).collect();
/// assert!(spans[0].starts_inside());
/// assert_eq!(spans[0].min.unwrap().distance, -1.0);
/// assert_eq!(spans[1].length(), 2.0);
/// # Ok::<(), carve2d::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Span<B = (), T: Scalar = f32> {
    /// Where the line enters, which may be behind the origin. `None` if the solid is endless.
    pub min: Option<Hit<B, T>>,
    /// Where the line leaves, which may be past the ray's end. `None` if the solid is endless.
    pub max: Option<Hit<B, T>>,
    /// The body, in a scene.
    pub body: B,
}

impl<T: Scalar, B> Span<B, T> {
    /// The distance between the two ends: zero for a segment or a graze, and infinite if an end
    /// is missing.
    pub fn length(&self) -> T {
        let [min, max] = self.distances();
        T::narrow(max - min)
    }

    /// The distances of the two ends, with an infinite one for a missing end.
    pub fn range(&self) -> RangeInclusive<T> {
        let [min, max] = self.distances().map(T::narrow);
        min..=max
    }

    /// Whether the span begins behind the ray's origin.
    pub fn starts_inside(&self) -> bool {
        self.distances()[0] < 0.0
    }

    pub(crate) fn distances(&self) -> [f64; 2] {
        let of = |end: &Option<Hit<B, T>>, endless| {
            end.as_ref().map_or(endless, |hit| hit.distance.widen())
        };
        [of(&self.min, f64::NEG_INFINITY), of(&self.max, f64::INFINITY)]
    }
}

approx_by_numbers!(
    Span<B>,
    |span| span.min.iter().chain(&span.max).flat_map(Hit::numbers).collect::<SmallVec<[T; 10]>>(),
    |a, b| {
        let ends = [(&a.min, &b.min), (&a.max, &b.max)];
        a.body == b.body
            && ends.iter().all(|(p, q)| p.as_ref().map(Hit::labels) == q.as_ref().map(Hit::labels))
    }
);

/// The internal `f64` form of a span. A missing end has an infinite distance.
#[derive(Clone, Copy, Debug)]
pub struct Span64 {
    pub min: Surface,
    pub max: Surface,
    pub body: BodyId,
}

pub(crate) type SpanList = SmallVec<[Span64; 2]>;

impl Span64 {
    #[inline]
    pub fn public<T: Scalar, B: BodyKey>(&self, ray: &Ray64) -> Span<B, T> {
        let hit =
            |end: &Surface| end.distance.is_finite().then(|| Hit::of_ray(ray, end, self.body));
        Span { min: hit(&self.min), max: hit(&self.max), body: B::from_id(self.body) }
    }

    pub fn placed(self, transform: &Transform, body: BodyId) -> Self {
        Self { min: self.min.placed(transform), max: self.max.placed(transform), body }
    }

    /// Whether a stretch that is clear of every vertex ends ahead and begins within the ray's
    /// length. `None` if the offset rays must decide.
    #[inline(always)]
    pub fn is_met(&self, ray: &Ray64) -> Option<bool> {
        let place = |end: &Surface| ray.place(end.distance, end.normal, !self.max.inside, end.tol);
        match (place(&self.min), place(&self.max)) {
            (Place::Unsure, _) | (_, Place::Unsure) => None,
            (Place::Beyond, _) | (_, Place::Behind) => Some(false),
            (Place::Behind, _) if self.min.distance >= 0.0 => None,
            _ => Some(true),
        }
    }

    /// The surfaces that the ray meets. A wall or a graze is met once.
    pub fn surfaces(&self, ray: &Ray64) -> impl Iterator<Item = Surface> + use<> {
        let length = ray.length;
        let has_exit = self.max.inside;
        let ends = [Some(self.min), has_exit.then_some(self.max)].into_iter().flatten();
        ends.filter(move |end| end.distance.is_finite() && (0.0..=length).contains(&end.distance))
    }
}

/// The spans of a ray, in order. See [`Geometry::spans`](crate::Geometry::spans).
#[derive(Clone, Debug)]
#[must_use]
pub struct Spans<B = (), T: Scalar = f32> {
    ray: Ray64,
    pub(crate) spans: SpanList,
    taken: usize,
    types: PhantomData<(T, B)>,
}

impl<T: Scalar, B> Spans<B, T> {
    pub(crate) fn empty(ray: Ray64) -> Self {
        Self { ray, spans: SpanList::new(), taken: 0, types: PhantomData }
    }
}

impl<T: Scalar, B: BodyKey> Iterator for Spans<B, T> {
    type Item = Span<B, T>;

    #[inline]
    fn next(&mut self) -> Option<Span<B, T>> {
        let span = self.spans.get(self.taken)?;
        self.taken += 1;
        Some(span.public(&self.ray))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.spans.len() - self.taken;
        (left, Some(left))
    }
}

impl<T: Scalar, B: BodyKey> ExactSizeIterator for Spans<B, T> {}
impl<T: Scalar, B: BodyKey> FusedIterator for Spans<B, T> {}

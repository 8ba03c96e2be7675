//! One solid where it stands in the world.

use crate::collide::ConvexShape;
use crate::csg::Solid;
use crate::edge::Curve;
use crate::index::{Proxy, STOP, SweptBox};
use crate::math::float::{max, sqrt};
use crate::math::tolerance::{ANGLE_NOISE, MARGIN, tolerance};
use crate::math::{Aabb, StableSort, Transform, Xy};
use crate::primitive::Convex;
use crate::ray::{BodyId, Ray64, SpanList, Surface};
use smallvec::SmallVec;

/// A solid with more curves than the largest rounded mover is not examined for being convex.
const MAX_CONVEX_CURVES: usize = 512;

/// The most corners of the hull that stands in for a concave body.
const COVER_CORNERS: usize = 32;

/// A solid with its transform. Queries and their results are in world space.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub solid: Solid<'a>,
    /// `None` if the solid is in the world already, as a primitive always is.
    pub transform: Option<Transform>,
    pub id: BodyId,
    pub layers: u32,
    /// For a one-way body, the direction that its blocking side faces.
    pub one_way: Option<Xy>,
    pub rel_tol: f64,
}

impl<'a> Placed<'a> {
    /// A solid that is in no scene.
    #[inline(always)]
    pub fn single(solid: Solid<'a>, rel_tol: f64) -> Self {
        Self { solid, transform: None, id: BodyId::SINGLE, layers: 0, one_way: None, rel_tol }
    }

    #[inline(always)]
    pub fn magnitude(&self) -> f64 {
        self.transform
            .map_or(self.solid.magnitude(), |transform| transform.magnitude(self.solid.magnitude()))
    }

    /// The tolerance between this body and a query of the given magnitude.
    #[inline(always)]
    pub fn tol(&self, magnitude: f64) -> f64 {
        tolerance(self.rel_tol, max(self.magnitude(), magnitude))
    }

    pub fn bounds(&self) -> Aabb {
        self.transform.unwrap_or(Transform::IDENTITY).bounds(self.solid.bounds())
    }

    /// A proxy that holds the body. `None` if it is empty.
    #[inline]
    pub fn proxy(&self) -> Option<Proxy> {
        match self.solid {
            Solid::Primitive(primitive, _) => Some(primitive.proxy()),
            _ => Some(
                Proxy::of_bounds(self.solid.bounds())?
                    .placed(&self.transform.unwrap_or(Transform::IDENTITY)),
            ),
        }
    }

    /// The body after a further motion.
    pub fn moved(&self, motion: &Transform) -> Self {
        let body = Self { one_way: self.one_way.map(|side| motion.direction(side)), ..*self };
        match self.solid {
            Solid::Primitive(primitive, tag) => {
                Self { solid: Solid::Primitive(primitive.placed(motion), tag), ..body }
            }
            _ => Self {
                transform: Some(
                    self.transform.map_or(*motion, |transform| motion.after(&transform)),
                ),
                ..body
            },
        }
    }

    /// The body with its one-way setting removed.
    pub fn all_solid(&self) -> Self {
        Self { one_way: None, ..*self }
    }

    /// The body as a convex shape, if it is convex and bounded.
    pub fn convex(&self) -> Option<ConvexShape> {
        let proxy = self.proxy().filter(|proxy| !proxy.is_endless())?;
        match self.solid {
            Solid::Primitive(..) => Some(ConvexShape::of_rounded_box(proxy)),
            solid if solid.curve_count() > MAX_CONVEX_CURVES => None,
            _ => ConvexShape::of_curves(&self.all_curves(), self.tol(0.0)),
        }
    }

    /// As `convex`, but a concave body gives its hull, or its box if it has very many curves.
    pub fn convex_cover(&self) -> Option<ConvexShape> {
        let proxy = self.proxy().filter(|proxy| !proxy.is_endless())?;
        let cover = || match self.solid.curve_count() {
            1..=MAX_CONVEX_CURVES => ConvexShape::around(&self.all_curves(), COVER_CORNERS),
            _ => ConvexShape::of_rounded_box(proxy),
        };
        Some(self.convex().unwrap_or_else(cover))
    }

    #[inline(always)]
    pub fn cast(&self, ray: &Ray64) -> Option<Surface> {
        match &self.transform {
            None => self.solid.cast(ray),
            Some(transform) => self.cast_in(transform, ray),
        }
    }

    fn cast_in(&self, transform: &Transform, ray: &Ray64) -> Option<Surface> {
        Some(self.solid.cast(&ray.local(transform, self.solid.magnitude()))?.placed(transform))
    }

    pub fn spans(&self, ray: &Ray64, spans: &mut SpanList) {
        let start = spans.len();
        let local =
            self.transform.map_or(*ray, |transform| ray.local(&transform, self.solid.magnitude()));
        self.solid.spans(&local, spans);
        for span in &mut spans[start..] {
            *span = span.placed(&self.transform.unwrap_or(Transform::IDENTITY), self.id);
        }
    }

    /// Whether a point is in the solid or on it.
    pub fn contains(&self, point: Xy) -> bool {
        let magnitude = max(point.magnitude(), self.magnitude());
        match &self.transform {
            None => self.solid.contains(point, self.rel_tol, magnitude),
            Some(transform) => self.solid.contains(
                transform.local_point(point),
                self.rel_tol,
                magnitude / transform.scale(),
            ),
        }
    }

    /// Whether a point is inside the boundary, with no tolerance.
    #[inline(always)]
    pub fn holds(&self, point: Xy) -> bool {
        self.solid.holds(self.transform.map_or(point, |transform| transform.local_point(point)))
    }

    /// Visits the curves that may lie in a swept box. `visit` returns the limit from then on.
    #[inline(always)]
    pub fn curves_along(&self, swept: &SweptBox, limit: f64, mut visit: impl FnMut(&Curve) -> f64) {
        let Some(transform) = &self.transform else {
            return self.solid.curves_along(swept, limit, self.rel_tol, visit);
        };
        let visit: &mut dyn FnMut(&Curve) -> f64 =
            &mut |curve| visit(&curve.placed(transform)) / transform.scale();
        self.solid.curves_along(
            &swept.local(transform),
            limit / transform.scale(),
            self.rel_tol,
            visit,
        );
    }

    /// Visits the curves that may meet a box. A long one may come more than once.
    #[inline]
    pub fn curves_within(&self, bounds: Aabb, mut visit: impl FnMut(&Curve)) {
        self.any_curve_within(bounds, &mut |curve| {
            visit(curve);
            false
        });
    }

    /// Whether any curve that may meet a box passes a test.
    pub fn any_curve_within(&self, bounds: Aabb, test: &mut dyn FnMut(&Curve) -> bool) -> bool {
        let Some(transform) = &self.transform else {
            return self.solid.any_curve_within(bounds, self.rel_tol, test);
        };
        let local = transform.inverse().bounds(bounds);
        self.solid
            .any_curve_within(local, self.rel_tol, &mut |curve| test(&curve.placed(transform)))
    }

    /// A curve that may meet a box, and passes a test. Which one depends on the index.
    #[inline]
    pub fn find_curve(&self, bounds: Aabb, test: impl Fn(&Curve) -> bool) -> Option<Curve> {
        let mut found = None;
        self.any_curve_within(bounds, &mut |curve| {
            found = test(curve).then_some(*curve);
            found.is_some()
        });
        found
    }

    /// Visits the curves that may meet a proxy.
    #[inline]
    pub fn curves_meeting(&self, proxy: &Proxy, mut visit: impl FnMut(&Curve)) {
        self.any_curve_meeting(proxy, &mut |curve| {
            visit(curve);
            false
        });
    }

    /// Whether any curve that may meet a proxy passes a test.
    pub fn any_curve_meeting(&self, proxy: &Proxy, test: &mut dyn FnMut(&Curve) -> bool) -> bool {
        let Some((swept, length)) = proxy.grown(MARGIN * self.tol(0.0)).swept() else {
            return self.any_curve_within(Aabb::EVERYTHING, test);
        };
        // A solid with no index offers all its curves.
        let bounds = Aabb::between(swept.line.origin, swept.line.at(length)).grown(swept.radius);
        let mut is_found = false;
        self.curves_along(&swept, length, |curve| {
            is_found = is_found || curve.bounds().meets(&bounds) && test(curve);
            if is_found { STOP } else { length }
        });
        is_found
    }

    /// An arbitrary curve. The choice depends on the index, so no result may depend on it.
    pub fn some_curve(&self) -> Option<Curve> {
        self.find_curve(Aabb::EVERYTHING, |_| true)
    }

    /// Every curve, sorted and without duplicates.
    pub fn all_curves(&self) -> SmallVec<[Curve; 16]> {
        let mut curves = SmallVec::<[Curve; 16]>::new();
        self.curves_within(Aabb::EVERYTHING, |curve| curves.push(*curve));
        curves.stable_sort_by(Curve::order);
        curves.dedup();
        curves
    }

    /// The nearest point of the boundary and the surface there, if that is within `limit` or the
    /// point is inside.
    pub fn nearest(&self, point: Xy, limit: f64) -> Option<(Xy, Surface)> {
        let transform = self.transform.unwrap_or(Transform::IDENTITY);
        let inside = self.holds(point);
        let local = self.transform.map_or(point, |transform| transform.local_point(point));
        let limit = if inside { f64::INFINITY } else { limit / transform.scale() };
        let mut least = limit * limit * (1.0 + ANGLE_NOISE);
        let mut best = None::<(Xy, Curve)>;
        self.solid.curves_near(local, limit, self.rel_tol, |curve| {
            let closest = curve.closest(local);
            let squared = (local - closest).length_squared();
            if squared < least
                || squared == least && best.is_none_or(|(_, best)| curve.order(&best).is_lt())
            {
                least = squared;
                best = Some((closest, *curve));
            }
            sqrt(least)
        });
        let least = sqrt(least);
        let (closest, curve) = best?;
        let sign = if inside { -1.0 } else { 1.0 };
        let tol = self.tol(point.magnitude());
        let normal = if curve.spans(local) || least * transform.scale() <= tol {
            curve.normal_at(local)
                * if curve.is_wall() && curve.height(local) < 0.0 { -1.0 } else { 1.0 }
        } else {
            (local - closest) * (sign / least)
        };
        let surface = Surface::new(
            sign * least * transform.scale() + 0.0,
            transform.direction(normal),
            curve.tag,
            tol,
        )
        .inside(inside);
        Some((self.transform.map_or(closest, |transform| transform.point(closest)), surface))
    }
}

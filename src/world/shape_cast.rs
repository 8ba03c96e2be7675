//! The first thing that stops a shape, along a line or an arc.

use super::{Hit64, ShapeQuery, World};
use crate::collide::slop::{CORNER_DEPTH, FACE_DEPTH, OVERLAP_DEPTH};
use crate::collide::{
    ArcPath, BoxCast, ConvexShape, Impact, Inset, MinkowskiEdge, cast_rounded_box,
};
use crate::edge::Curve;
use crate::math::float::{max, min, sqrt};
use crate::math::tolerance::{DISTINCT, MARGIN, ROUNDING, parallel};
use crate::math::{Line, Xy};
use crate::ray::{BodyId, Surface};
use crate::scene::Placed;

/// A seam can catch a vertex from this many slops away, since shrinking draws a sharp vertex far back.
const SEAM_REACH: f64 = MARGIN * MARGIN;

#[derive(Clone, Copy, Debug)]
pub(crate) struct CastHit {
    pub contact: Hit64,
    /// The curve and its Minkowski edge, unless the fast path met the body as a whole.
    pub edge: Option<(Curve, MinkowskiEdge)>,
}

impl CastHit {
    pub fn normal(&self) -> Xy {
        self.contact.surface.normal
    }

    pub fn is_concave(&self) -> bool {
        self.edge.is_some_and(|(_, edge)| edge.curve.curvature() < 0.0)
    }
}

/// One straight or curved part of a move.
pub(crate) struct SubStep {
    /// The position and the heading at its end.
    pub end: Line,
    pub length: f64,
    pub hit: Option<CastHit>,
}

impl World<'_> {
    /// The first contact on a path, or the overlap at its start.
    pub fn sweep(&self, shape: &ConvexShape, from: Xy, by: Xy) -> Option<Hit64> {
        if !(from.is_in_range() && by.is_finite()) {
            return None;
        }
        let mut line = Line { origin: from, direction: by.unit_or(Xy::X) };
        let mut query = ShapeQuery::new(self, shape, from);
        let length = by.dot(line.direction);
        // Most sweeps start near nothing, which the cast itself can show.
        let mut cast = Cast::new(&query, length, Mode::Sweep);
        let mut is_start_plain = true;
        cast.along(&line, &mut |body| {
            is_start_plain = is_start_plain
                && !query.overlaps(body, from, OVERLAP_DEPTH)
                && query.coarser_slop(body, from).is_none();
        });
        let timed = |hit: &CastHit| Hit64 {
            time: min(hit.contact.surface.distance / length, 1.0),
            velocity: by,
            ..hit.contact
        };
        if is_start_plain {
            cast.smooth_seam(&line);
            return cast.first.as_ref().filter(|_| by != Xy::ZERO).map(timed);
        }
        let overlaps = query.begin(from);
        if let Some(&overlap) = overlaps.first() {
            let Some(lifted) = query.lift_thin(from, &overlaps) else { return Some(overlap) };
            line.origin = lifted;
        }
        let mut cast = Cast::new(&query, length, Mode::Sweep);
        cast.along(&line, &mut |_| {});
        cast.smooth_seam(&line);
        cast.first.as_ref().filter(|_| by != Xy::ZERO).map(timed)
    }

    /// Visits every body that a shape overlaps somewhere on a path, some perhaps twice.
    pub fn crossed(&self, shape: &ConvexShape, from: Xy, by: Xy, visit: &mut dyn FnMut(BodyId)) {
        if !(from.is_in_range() && (from + by).is_in_range()) {
            return;
        }
        let query = ShapeQuery::new(self, shape, from);
        let line = Line { origin: from, direction: by.unit_or(Xy::X) };
        self.along(&shape.swept(&line, MARGIN * query.slop), by.length(), |body| {
            let body = &body.all_solid();
            if query.overlaps(body, from, OVERLAP_DEPTH)
                || by != Xy::ZERO && query.cast_at_body(body, &line, by.length()).is_some()
            {
                visit(body.id);
            }
        });
    }
}

impl ShapeQuery<'_> {
    /// Goes along a line from a free start, until a length is covered or a fixed body is in the way.
    pub fn cast(&self, origin: Xy, direction: Xy, length: f64) -> SubStep {
        let line = Line { origin, direction };
        let mut cast = Cast::new(self, length, Mode::Move);
        cast.along(&line, &mut |_| {});
        cast.smooth_seam(&line);
        let length =
            cast.first.as_ref().map_or(length, |first| min(first.contact.surface.distance, length));
        SubStep { end: Line { origin: line.at(length), direction }, length, hit: cast.first }
    }

    /// The surface that hides one that a cast along a line has met: sweeps on both sides of the line agree on its
    /// normal, and reach it as soon.
    #[cold]
    fn hit_over_seam(&self, line: &Line, met: &CastHit) -> Option<CastHit> {
        let Surface { distance, tol: slop, .. } = met.contact.surface;
        let hit_at = |offset: f64| {
            let origin = line.origin + line.direction.left() * offset;
            let mut cast = Cast::new(self, distance + DISTINCT * slop, Mode::Sweep);
            cast.along(&Line { origin, ..*line }, &mut |_| {});
            cast.first
        };
        let agree =
            |p: &CastHit, q: &CastHit| p.normal().is_within(sqrt(self.world.rel_tol), q.normal());
        let left = hit_at(CORNER_DEPTH * slop).filter(|left| !agree(left, met))?;
        let right = hit_at(-CORNER_DEPTH * slop).filter(|right| agree(right, &left))?;
        let is_left = left.contact.surface.distance <= right.contact.surface.distance;
        let mut sooner = if is_left { left } else { right };
        if sooner.contact.surface.distance > distance + SEAM_REACH * slop {
            return None;
        }
        sooner.contact.surface.distance = distance;
        Some(sooner)
    }

    /// Where one body stops a sweep along a line.
    pub fn cast_at_body(&self, body: &Placed<'_>, line: &Line, length: f64) -> Option<CastHit> {
        let mut cast = Cast::new(self, length, Mode::Sweep);
        cast.try_body(line, body);
        cast.first
    }

    /// As [`Self::cast`] along an arc, but no further than its end.
    pub fn cast_arc(&self, path: &ArcPath, length: f64) -> SubStep {
        let length = min(length, path.length);
        let mut cast = Cast::new(self, f64::INFINITY, Mode::Move);
        let around = path.bounds(length);
        let bounds = self.shape.bounds(around.min).union(self.shape.bounds(around.max));
        let mut try_curve = |body: &Placed<'_>, curve: &Curve| {
            let inset = self.inset(body, CORNER_DEPTH);
            inset.minkowski_edges(
                curve,
                |_| true,
                |edge| {
                    if let Some(impact) = inset.cast_arc(edge, path, length, ROUNDING * self.slop) {
                        cast.offer(body, &inset, (curve, edge), impact, &path.at(impact.distance));
                    }
                },
            );
        };
        self.bodies(bounds, |body| {
            let margin = MARGIN * self.slop_against(body.magnitude());
            if self.course(body.id.slot).is_none() {
                body.curves_within(bounds.grown(margin), |curve| try_curve(body, curve));
            }
        });
        let length = cast.first.as_ref().map_or(length, |hit| hit.contact.surface.distance);
        SubStep { end: path.at(length), length, hit: cast.first }
    }

    /// A sub-step for a shape wedged by two surfaces, if the slop lets it past them: down the middle of a
    /// tunnel of its own width, or along a floor with a crack that its sharp tip is in. The step stops where
    /// the first surface ends, or at another obstacle.
    pub fn through_gap(
        &self,
        origin: Xy,
        sides: [&CastHit; 2],
        velocity: Xy,
        time: f64,
    ) -> Option<SubStep> {
        let slop = max(sides[0].contact.surface.tol, sides[1].contact.surface.tol);
        let is_at_end = |side: &CastHit| {
            let near = |end: Xy| end.is_within(MARGIN * slop, side.contact.arrival.position());
            side.edge.is_some_and(|(curve, _)| near(curve.a) || near(curve.b))
        };
        let (normal, ends) = match sides.map(CastHit::normal) {
            [first, second] if first.dot(second) < -0.5 => ((first - second).unit()?, &sides[..]),
            [_, second] if self.shape.radius == 0.0 && is_at_end(sides[0]) => (second, &sides[..0]),
            _ => return None,
        };
        let travel = normal.left() * (normal.cross(velocity) * time);
        // Rounding may leave a little travel even when the velocity is perpendicular to the sides.
        let direction = travel.unit().filter(|direction| direction.dot(velocity) > 0.0)?;
        let line = Line { origin, direction };
        let ends = ends.iter().filter_map(|side| Some(side.edge?.1.distance_to_end(&line)));
        let to_end = ends.reduce(min).unwrap_or(MARGIN * slop) + MARGIN * slop;
        // Cast to the end of the gap however short the move is, or the shape would creep into a real wedge.
        let mut cast = Cast::new(self, to_end, Mode::Squeeze);
        cast.along(&line, &mut |_| {});
        let free = cast.first.map_or(to_end, |hit| hit.contact.surface.distance);
        let length = min(free, travel.length());
        (free > slop).then(|| SubStep {
            end: Line { origin: line.at(length), ..line },
            length,
            hit: None,
        })
    }
}

/// Which surfaces stop a cast.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// Those that the shape would be too deep in by the end.
    Sweep,
    /// Also those that it touches and heads on into, so that the shortest step feels the floor.
    Move,
    /// As for a sweep, but a face gives way as far as a corner does.
    Squeeze,
}

/// One cast under way.
struct Cast<'a> {
    query: &'a ShapeQuery<'a>,
    length: f64,
    mode: Mode,
    first: Option<CastHit>,
    /// The distance at which the shape would be too deep in `first`.
    too_deep: f64,
}

impl<'a> Cast<'a> {
    #[inline(always)]
    fn new(query: &'a ShapeQuery<'a>, length: f64, mode: Mode) -> Self {
        Self { query, length, mode, first: None, too_deep: f64::INFINITY }
    }

    /// `inspect` is shown every body that may be at the start, and perhaps others.
    fn along(&mut self, line: &Line, inspect: &mut dyn FnMut(&Placed<'_>)) {
        let query = self.query;
        query.world.slots_along(
            &query.shape.swept(line, MARGIN * query.slop),
            self.length,
            |slot| {
                if query.course(slot).is_none() && self.try_rounded_box(line, slot).is_none() {
                    self.try_curves(line, slot, inspect);
                }
                min(self.length, self.too_deep)
            },
        );
    }

    /// Replaces a ghost collision. A sharp vertex that heads exactly at a seam can get between the two bodies, and
    /// meet a corner or a side that is buried. As for a ray, a cast on either side finds the surface that they share.
    #[inline(always)]
    fn smooth_seam(&mut self, line: &Line) {
        let Some(first @ CastHit { contact, edge: Some((_, edge)) }) = &self.first else { return };
        let is_near_end = |end: Xy| line.beside(end).abs() < SEAM_REACH * contact.surface.tol;
        if self.query.shape.radius == 0.0
            && (is_near_end(edge.curve.a) || is_near_end(edge.curve.b))
            && let Some(hit) = self.query.hit_over_seam(line, first)
        {
            self.first = Some(hit);
        }
    }

    /// Tests a body by the rounded-box fast path. `None` if the general path must decide.
    #[inline(always)]
    fn try_rounded_box(&mut self, line: &Line, slot: u32) -> Option<()> {
        let query = self.query;
        let body = query.world.rounded_box(slot)?;
        let mover = query.shape.rounded_box.as_ref()?;
        let slop = query.slop_against(body.magnitude);
        if query.shape.is_thin(slop) | query.one_way.is_some() | !query.ignored.is_empty() {
            return None;
        }
        if let BoxCast::Hit(impact, position) = cast_rounded_box(mover, &body.proxy, line, slop)?
            && self.reaches(&impact, line, false)
            && self.first.as_ref().is_none_or(|first| {
                (impact.too_deep, body.id) < (self.too_deep, first.contact.body)
            })
        {
            let contact =
                body.contact(position, line.direction, impact.distance, impact.normal, slop);
            // Past a refused surface the shape may meet another of the same body.
            let one_way = query.world.bodies().and_then(|bodies| bodies.properties(slot).one_way);
            if one_way.is_some() || !query.world.admits(|| contact) {
                return None;
            }
            self.first = Some(CastHit { contact, edge: None });
            self.too_deep = impact.too_deep;
        }
        Some(())
    }

    #[inline(never)]
    fn try_curves(&mut self, line: &Line, slot: u32, inspect: &mut dyn FnMut(&Placed<'_>)) {
        let query = self.query;
        let Some(body) = &query.world.body(slot).filter(|body| !query.ignored.contains(&body.id))
        else {
            return;
        };
        inspect(body);
        self.try_body(line, body);
    }

    #[inline(always)]
    fn try_body(&mut self, line: &Line, body: &Placed<'_>) {
        let query = self.query;
        let inset = query.inset(body, CORNER_DEPTH);
        let heading = line.direction;
        let swept = query.shape.swept(line, MARGIN * inset.slop);
        let width = swept.half.dot(heading.left().abs()) + swept.radius;
        let widest_gap = max(query.shape.inner_radius, MARGIN * inset.slop);
        let is_coarse = MARGIN * body.tol(0.0) > widest_gap;
        body.curves_along(&swept, min(self.length, self.too_deep), |curve| {
            if is_coarse {
                self.try_gaps(line, body, &inset, curve, widest_gap);
            }
            let [a, b] = curve.sides(&swept.line, 0.0);
            // The ends of a side that faces away belong to other sides too.
            let is_facing = curve.is_wall() | (curve.center_or_normal.dot(heading) <= 0.0);
            if curve.is_arc() | is_facing & (min(a, b) <= width) & (max(a, b) >= -width) {
                self.try_curve(line, body, &inset, curve);
            }
            min(self.length, self.too_deep)
        });
    }

    /// An end that has snapped is off its line or circle by up to the body's tolerance, and a far smaller shape could
    /// slip in there. So a wall closes each such gap that is wider than `widest`.
    #[cold]
    fn try_gaps(
        &mut self,
        line: &Line,
        body: &Placed<'_>,
        inset: &Inset<'_>,
        curve: &Curve,
        widest: f64,
    ) {
        for end in [curve.a, curve.b] {
            let foot = curve.foot(end);
            if !end.is_far() && !end.is_within(widest, foot) {
                self.try_curve(line, body, inset, &Curve::wall(foot, end, curve.tag));
            }
        }
    }

    #[inline(never)]
    fn try_curve(&mut self, line: &Line, body: &Placed<'_>, inset: &Inset<'_>, curve: &Curve) {
        // A way that only rounding tilts toward an endless side never meets it. Seen from a body that slides
        // fast, though, a real approach is tilted as little.
        let is_fixed_and_endless = curve.is_endless() && self.query.course(body.id.slot).is_none();
        let least_rate =
            if is_fixed_and_endless { parallel(self.query.world.rel_tol) } else { 0.0 };
        let faces = |normal: Xy| normal.dot(line.direction) < -least_rate;
        let face_depth = match self.mode {
            Mode::Sweep => FACE_DEPTH,
            // Sinking by a huge floor's own slop would snag on the small body that comes next.
            Mode::Move => FACE_DEPTH * self.query.slop / inset.slop,
            Mode::Squeeze => CORNER_DEPTH,
        };
        inset.minkowski_edges(curve, faces, |edge| {
            if let Some(impact) = inset.cast(edge, line, ROUNDING * self.query.slop, face_depth)
                && self.reaches(&impact, line, edge.curve.is_arc())
            {
                let end = Line { origin: line.at(impact.distance), ..*line };
                self.offer(body, inset, (curve, edge), impact, &end);
            }
        });
    }

    #[inline(always)]
    fn reaches(&self, impact: &Impact, line: &Line, is_round: bool) -> bool {
        // A velocity that only rounding has tilted toward the surface does not press on it.
        let presses =
            is_round || impact.normal.dot(line.direction) < -2.0 * self.query.world.rel_tol;
        let touches = impact.distance <= max(self.length - ROUNDING * self.query.slop, 0.0);
        impact.too_deep <= self.length || self.mode == Mode::Move && presses && touches
    }

    /// Keeps an impact if it is the first so far, and counts. `end` is the shape's place and heading.
    fn offer(
        &mut self,
        body: &Placed<'_>,
        inset: &Inset<'_>,
        (curve, edge): (&Curve, &MinkowskiEdge),
        impact: Impact,
        end: &Line,
    ) {
        let wins_tie = |first: &CastHit| match (body.id.cmp(&first.contact.body), &first.edge) {
            (order, Some((other, _))) => order.then_with(|| curve.order(other)).is_lt(),
            (order, None) => order.is_lt(),
        };
        if impact.too_deep > self.too_deep
            || impact.too_deep == self.too_deep && !self.first.as_ref().is_none_or(wins_tie)
        {
            return;
        }
        let query = self.query;
        let shape = self.query.shape;
        // Only a shape that has been let into a body can meet a curve that it already overlaps.
        let is_inside = (!query.is_solid(body, curve.tag) || query.world.filter.is_some())
            && !shape.is_thin(inset.slop)
            && shape.inset(inset.slop, OVERLAP_DEPTH).meets(end.origin, curve);
        let surface = Surface::new(impact.distance, impact.normal, curve.tag, inset.slop);
        let point = inset.contact_point(curve, edge, end.origin, impact.normal);
        let contact = Hit64::at(point, end.direction, surface.inside(is_inside), body);
        let hit = CastHit { contact, edge: Some((*curve, *edge)) };
        if query.is_stopped(body, &hit) {
            self.first = Some(hit);
            self.too_deep = impact.too_deep;
        }
    }
}

//! Rays and points against a combined shape.

use super::program::{Piece, Program};
use crate::boundary::Crossings;
use crate::index::{SweptBox, Visitor};
use crate::math::float::{max, min};
use crate::math::tolerance::{MARGIN, tolerance};
use crate::math::{Aabb, Line, StableSort, Xy};
use crate::primitive::{Convex, LineHit, Margins, Primitive};
use crate::ray::{BodyId, Place, Ray64, Span64, SpanList, Surface, Tag};
use crate::trace::{
    Direct, Interval, IntervalEnd, Intervals, NearbyCurves, OffsetSpans, Pieces, Traced, Window,
};
use smallvec::SmallVec;

/// The spans of one line, for a ray that is near no tie.
struct SpanMerger<'a> {
    ray: &'a Ray64,
    tol: f64,
    lists: Intervals,
    met_pieces: Pieces,
    /// The outward normal of each crossing, its tag, and whether it is a wall.
    surfaces: SmallVec<[(Xy, Tag, bool); 96]>,
    /// The least cosine between the line and a normal.
    min_cosine: f64,
    /// The distance to the first crossing ahead.
    first: f64,
    has_tie: bool,
}

impl<'a> SpanMerger<'a> {
    #[inline(always)]
    fn new(ray: &'a Ray64, tol: f64) -> Self {
        let lists = Intervals::new();
        let met_pieces = Pieces::new();
        let surfaces = SmallVec::new();
        Self {
            ray,
            tol,
            lists,
            met_pieces,
            surfaces,
            min_cosine: 1.0,
            first: f64::INFINITY,
            has_tie: false,
        }
    }

    #[inline(always)]
    fn mark(&mut self, distance: f64, normal: Xy, tag: Tag, is_wall: bool) -> IntervalEnd {
        self.surfaces.push((normal, tag, is_wall));
        self.min_cosine = min(self.min_cosine, normal.dot(self.ray.line.direction).abs());
        self.first = min(self.first, if distance > self.tol { distance } else { f64::INFINITY });
        IntervalEnd::new(distance, self.surfaces.len() as u32 - 1)
    }

    #[inline(always)]
    fn add(&mut self, at: u32, piece: &Piece) {
        let start = self.lists.len();
        match piece {
            &Piece::Primitive(ref primitive, tag) => {
                match primitive.intersect_line(&self.ray.line, Margins::new(self.ray, self.tol)) {
                    LineHit::Miss => return,
                    LineHit::Tie => self.has_tie = true,
                    LineHit::Through([entry, exit]) => {
                        let is_wall = matches!(primitive, Primitive::Wall(_));
                        let min = self.mark(entry.0, entry.1, tag, is_wall);
                        let max = self.mark(exit.0, exit.1, tag, is_wall);
                        self.lists.push(Interval { min, max });
                    }
                }
            }
            Piece::Area(..) => self.add_area(piece),
        }
        self.met_pieces.push((at, start..self.lists.len()));
    }

    #[inline(never)]
    fn add_area(&mut self, piece: &Piece) {
        let Piece::Area(outline, transform, tag) = piece else { return };
        let mut crossings = Crossings::new();
        let near = Margins::new(self.ray, self.tol).near / transform.scale();
        let starts_solid =
            outline.intersect_line(&transform.local_line(&self.ray.line), near, &mut crossings);
        self.has_tie |= starts_solid.is_none();
        let mut open = (starts_solid == Some(true)).then_some(Interval::ALL.min);
        for &(crossing, normal, own_tag) in &crossings {
            let mark = self.mark(
                crossing.distance * transform.scale(),
                transform.direction(normal),
                tag.unwrap_or(own_tag),
                false,
            );
            match open.take() {
                Some(min) => self.lists.push(Interval { min, max: mark }),
                None => open = Some(mark),
            }
        }
        if let Some(min) = open {
            self.lists.push(Interval { min, ..Interval::ALL });
        }
    }

    /// Merges the pieces' lists, and returns whether the result can be believed.
    #[inline(always)]
    fn evaluate(&mut self, program: &Program) -> bool {
        !self.has_tie
            && program.evaluate(&self.met_pieces, &mut self.lists) * self.min_cosine
                > MARGIN * self.tol
    }

    #[inline(always)]
    fn surface(&self, mark: IntervalEnd, is_max: bool) -> Surface {
        let (normal, tag, is_wall) =
            self.surfaces.get(mark.surface as usize).copied().unwrap_or_default();
        let normal = if mark.flipped { -normal } else { normal };
        Surface::new(mark.key, normal, tag, self.tol).inside(is_max && !is_wall)
    }

    #[inline(always)]
    fn first_hit(&self) -> Direct {
        for interval in &self.lists {
            let is_wall = interval.min.key == interval.max.key;
            for (mark, is_max) in [(interval.min, false), (interval.max, true)] {
                let surface = self.surface(mark, is_max);
                match self.ray.place(mark.key, surface.normal, is_wall, self.tol) {
                    Place::Behind => {}
                    Place::Unsure => return Direct::Tie(max(mark.key, 0.0)),
                    _ if is_max && self.ray.stops_inside => {
                        return Direct::Hit(self.ray.stopped(surface.tag, self.tol));
                    }
                    Place::Ahead if mark.key.is_finite() => return Direct::Hit(surface),
                    Place::Ahead | Place::Beyond => return Direct::Miss,
                }
            }
        }
        Direct::Miss
    }
}

/// If at most this many pieces have a surface near a point, every inside/outside combination is tried.
const MAX_DOUBTFUL: usize = 4;

impl Program {
    /// The first hit.
    pub fn cast(&self, ray: &Ray64) -> Option<Surface> {
        let tol = ray.tol(self.magnitude);
        let size = self.magnitude + ray.magnitude;
        // Pieces are gathered as far as the first crossing past `floor`, which is enough to know
        // the solid that far. If that crossing turns out to be no surface, look further.
        let mut floor = 0.0;
        loop {
            let mut merger = SpanMerger::new(ray, tol);
            let known = self.gather(&mut merger, floor);
            let direct = if merger.evaluate(self) {
                merger.first_hit()
            } else {
                Direct::Tie(min(merger.first, size))
            };
            match direct {
                Direct::Tie(distance) => return self.cast_by_offset_rays(ray, distance),
                Direct::Hit(hit) if hit.distance <= known => return Some(hit),
                _ if known >= ray.length => return None,
                _ => floor = 3.0 * known + size / 256.0,
            }
        }
    }

    #[inline(always)]
    fn gather(&self, merger: &mut SpanMerger<'_>, floor: f64) -> f64 {
        let Some(index) = &self.index else {
            (0..).zip(&self.pieces).for_each(|(at, (piece, _))| merger.add(at, piece));
            return f64::INFINITY;
        };
        let ray = merger.ray;
        let band = MARGIN * merger.tol;
        let reach = |merger: &SpanMerger<'_>| min(max(merger.first, floor), ray.length);
        let visitor = Visitor::new(ray.length, |at| {
            merger.add(at, &self.pieces[at as usize].0);
            reach(merger)
        });
        index.along::<false, _>(&SweptBox::around(ray.line, 2.0 * band), None, visitor);
        merger.met_pieces.stable_sort_by(|p, q| p.0.cmp(&q.0));
        merger.met_pieces.dedup_by_key(|met_pieces| met_pieces.0);
        reach(merger)
    }

    pub fn spans(&self, ray: &Ray64, spans: &mut SpanList) {
        let mut merger = SpanMerger::new(ray, ray.tol(self.magnitude));
        let start = spans.len();
        self.beside(ray, Window::ALL, merger.tol, |at, piece| merger.add(at, piece));
        let is_clean = merger.evaluate(self)
            && merger.lists.iter().all(|interval| {
                let span = Span64 {
                    min: merger.surface(interval.min, false),
                    max: merger.surface(interval.max, true),
                    body: BodyId::SINGLE,
                };
                let Some(is_met) = span.is_met(ray) else { return false };
                if is_met {
                    spans.push(span);
                }
                true
            });
        if !is_clean {
            spans.truncate(start);
            self.spans_by_offset_rays(ray, spans);
        }
    }

    /// Visits, in order, the pieces that the ray's offset rays may meet within a window.
    #[inline(always)]
    fn beside(&self, ray: &Ray64, window: Window, tol: f64, mut visit: impl FnMut(u32, &Piece)) {
        let Some(index) = &self.index else {
            return (0..).zip(&self.pieces).for_each(|(at, (piece, _))| visit(at, piece));
        };
        let (swept, length) = window.swept(&ray.line, index.magnitude(), 2.0 * MARGIN * tol);
        let mut near = SmallVec::<[u32; 128]>::new();
        let visitor = Visitor::new(length, |at| {
            near.push(at);
            length
        });
        index.along_tree(&swept, None, visitor);
        near.stable_sort();
        near.dedup();
        near.into_iter().for_each(|at| visit(at, &self.pieces[at as usize].0));
    }

    /// Whether a point is in the solid or on it.
    pub fn contains(&self, point: Xy, magnitude: f64) -> bool {
        let tol = tolerance(self.rel_tol, max(self.magnitude, magnitude));
        let mut holders = SmallVec::<[u32; 32]>::new();
        let mut near = SmallVec::<[u32; 32]>::new();
        let classify = |at: u32| {
            let piece = &self.pieces[at as usize].0;
            if piece.passes(point, tol) {
                near.push(at);
            } else if piece.holds(point) {
                holders.push(at);
            }
        };
        match &self.index {
            Some(index) => index.within(Aabb::between(point, point).grown(tol), None, classify),
            None => (0..self.pieces.len() as u32).for_each(classify),
        }
        near.stable_sort();
        near.dedup();
        // The pieces whose surfaces are near matter only if they can change the answer.
        if near.len() <= MAX_DOUBTFUL {
            let outcome = |case: u32| {
                let chosen =
                    (0..).zip(&near).filter(|(bit, _)| case >> bit & 1 != 0).map(|(_, &at)| at);
                self.is_solid_in(holders.iter().copied().chain(chosen))
            };
            let first = outcome(0);
            if (1..1 << near.len()).all(|case| outcome(case) == first) {
                return first;
            }
        }
        // A ray through the point settles ties, unless it runs along the surface; so try two.
        [Xy::ASKEW, Xy::ASKEW.left()].into_iter().any(|direction| {
            let ray = Ray64::measuring(Line { origin: point, direction }, self.rel_tol);
            let mut traced = OffsetSpans::default();
            self.trace(&ray, Window::around(0.0, 0.0, tol, self.rel_tol), tol, &mut traced);
            traced.reaches_origin(&ray, 1.5 * tol)
        })
    }

    /// Whether a point that is in just these pieces is in the solid.
    fn is_solid_in(&self, pieces: impl Iterator<Item = u32>) -> bool {
        let mut met_pieces: Pieces = pieces.map(|at| (at, 0..0)).collect();
        let mut lists = Intervals::new();
        met_pieces.stable_sort_by(|p, q| p.0.cmp(&q.0));
        met_pieces.dedup_by_key(|met_pieces| met_pieces.0);
        for (_, list) in &mut met_pieces {
            *list = lists.len()..lists.len() + 1;
            lists.push(Interval::ALL);
        }
        self.evaluate(&met_pieces, &mut lists);
        !lists.is_empty()
    }
}

impl Piece {
    fn holds(&self, point: Xy) -> bool {
        match self {
            Self::Primitive(primitive, _) => primitive.height(point) < 0.0,
            Self::Area(outline, transform, _) => outline.holds(transform.local_point(point)),
        }
    }

    fn passes(&self, point: Xy, distance: f64) -> bool {
        match self {
            Self::Primitive(primitive, _) => primitive.height(point).abs() <= distance,
            Self::Area(outline, transform, _) => {
                outline.passes(transform.local_point(point), distance / transform.scale())
            }
        }
    }
}

impl Traced for Program {
    fn magnitude(&self) -> f64 {
        self.magnitude
    }

    fn trace(&self, ray: &Ray64, window: Window, tol: f64, traced: &mut OffsetSpans) {
        let mut nearby = NearbyCurves::new(ray, tol);
        let margins = Margins { near: MARGIN * tol, ..Margins::new(ray, tol) };
        self.beside(ray, window, tol, |at, piece| match piece {
            Piece::Primitive(primitive, _)
                if matches!(primitive.intersect_line(&ray.line, margins), LineHit::Miss) => {}
            Piece::Primitive(primitive, tag) => {
                primitive.curves(*tag, self.rel_tol * primitive.magnitude(), &mut |curve| {
                    nearby.push(*curve)
                });
                nearby.close_piece(at, None, Window::ALL);
            }
            Piece::Area(outline, transform, tag) => {
                let known = outline.nearby(transform, ray, window, tol, &mut nearby);
                nearby.close_piece(at, *tag, known);
            }
        });
        let holds = |at: u32, point| self.pieces[at as usize].0.holds(point);
        nearby.trace(
            ray,
            &holds,
            &|met_pieces, lists| _ = self.evaluate(met_pieces, lists),
            traced,
        );
    }
}

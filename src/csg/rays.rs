//! Rays and points against a combined shape.

use super::program::{Piece, Program};
use crate::boundary::Crossings;
use crate::index::Corridor;
use crate::math::float::{max, min};
use crate::math::tolerance::{RAY_BAND, tolerance};
use crate::math::{Aabb, Arrange, Line, Xy};
use crate::primitive::{Convex, Margins, Pierce, Primitive};
use crate::ray::{BodyId, Place, Probe, Stretch, Stretches, Surface, Tag};
use crate::trace::{Bundle, Direct, Interval, Intervals, Lanes, Mark, Pieces, Traced, Window};
use smallvec::SmallVec;

/// The spans of one line, for a ray that is near no tie.
struct Tally<'a> {
    probe: &'a Probe,
    tol: f64,
    lists: Intervals,
    met: Pieces,
    /// The outward normal of each crossing, its tag, and whether it is a wall.
    surfaces: SmallVec<[(Xy, Tag, bool); 96]>,
    /// The least cosine between the line and a normal.
    slant: f64,
    /// The distance to the first crossing ahead.
    first: f64,
    has_tie: bool,
}

impl<'a> Tally<'a> {
    #[inline(always)]
    fn new(probe: &'a Probe, tol: f64) -> Self {
        let (lists, met, surfaces) = (Intervals::new(), Pieces::new(), SmallVec::new());
        Self { probe, tol, lists, met, surfaces, slant: 1.0, first: f64::INFINITY, has_tie: false }
    }

    #[inline(always)]
    fn mark(&mut self, distance: f64, normal: Xy, tag: Tag, is_wall: bool) -> Mark {
        self.surfaces.push((normal, tag, is_wall));
        self.slant = min(self.slant, normal.dot(self.probe.line.direction).abs());
        self.first = min(self.first, if distance > self.tol { distance } else { f64::INFINITY });
        Mark::new(distance, self.surfaces.len() as u32 - 1)
    }

    #[inline(always)]
    fn add(&mut self, at: u32, piece: &Piece) {
        let start = self.lists.len();
        match piece {
            &Piece::Primitive(ref primitive, tag) => {
                match primitive.pierce(&self.probe.line, Margins::new(self.probe, self.tol)) {
                    Pierce::Miss => return,
                    Pierce::Tie => self.has_tie = true,
                    Pierce::Through([entry, exit]) => {
                        let is_wall = matches!(primitive, Primitive::Wall(_));
                        let (min, max) = (
                            self.mark(entry.0, entry.1, tag, is_wall),
                            self.mark(exit.0, exit.1, tag, is_wall),
                        );
                        self.lists.push(Interval { min, max });
                    }
                }
            }
            Piece::Area(..) => self.add_area(piece),
        }
        self.met.push((at, start..self.lists.len()));
    }

    #[inline(never)]
    fn add_area(&mut self, piece: &Piece) {
        let Piece::Area(outline, frame, tag) = piece else { return };
        let (mut crossings, near) =
            (Crossings::new(), Margins::new(self.probe, self.tol).near / frame.scale());
        let starts_solid =
            outline.pierce(&frame.local_line(&self.probe.line), near, &mut crossings);
        self.has_tie |= starts_solid.is_none();
        let mut open = (starts_solid == Some(true)).then_some(Interval::ALL.min);
        for &(crossing, normal, own_tag) in &crossings {
            let mark = self.mark(
                crossing.distance * frame.scale(),
                frame.direction(normal),
                tag.unwrap_or(own_tag),
                false,
            );
            match open.take() {
                Some(min) => self.lists.push(Interval { min, max: mark }),
                None => open = Some(mark),
            }
        }
        self.lists.extend(open.map(|min| Interval { min, ..Interval::ALL }));
    }

    /// Merges the pieces' lists, and returns whether the result can be believed.
    #[inline(always)]
    fn evaluate(&mut self, program: &Program) -> bool {
        !self.has_tie
            && program.evaluate(&self.met, &mut self.lists) * self.slant > RAY_BAND * self.tol
    }

    #[inline(always)]
    fn surface(&self, mark: Mark, is_max: bool) -> Surface {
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
                match self.probe.place(mark.key, surface.normal, is_wall, self.tol) {
                    Place::Behind => {}
                    Place::Unsure => return Direct::Tie(max(mark.key, 0.0)),
                    _ if is_max && self.probe.stops_inside => {
                        return Direct::Hit(self.probe.stopped(surface.tag, self.tol));
                    }
                    Place::Ahead if mark.key.is_finite() => return Direct::Hit(surface),
                    Place::Ahead | Place::Beyond => return Direct::Miss,
                }
            }
        }
        Direct::Miss
    }
}

impl Program {
    /// The first hit.
    pub fn cast(&self, probe: &Probe) -> Option<Surface> {
        let (tol, size) = (probe.tol(self.magnitude), self.magnitude + probe.magnitude);
        // Pieces are gathered as far as the first crossing past `floor`, which is enough to know
        // the solid that far. If that crossing turns out to be no surface, look further.
        let mut floor = 0.0;
        loop {
            let mut tally = Tally::new(probe, tol);
            let known = self.gather(&mut tally, floor);
            let direct = if tally.evaluate(self) {
                tally.first_hit()
            } else {
                Direct::Tie(min(tally.first, size))
            };
            match direct {
                Direct::Tie(distance) => return self.cast_by_lanes(probe, distance),
                Direct::Hit(hit) if hit.distance <= known => return Some(hit),
                _ if known >= probe.length => return None,
                _ => floor = 3.0 * known + size / 256.0,
            }
        }
    }

    #[inline(always)]
    fn gather(&self, tally: &mut Tally<'_>, floor: f64) -> f64 {
        let Some(index) = &self.index else {
            (0..).zip(&self.pieces).for_each(|(at, (piece, _))| tally.add(at, piece));
            return f64::INFINITY;
        };
        let (probe, band) = (tally.probe, RAY_BAND * tally.tol);
        let reach = |tally: &Tally<'_>| min(max(tally.first, floor), probe.length);
        index.along(&Corridor::around(probe.line, 2.0 * band), probe.length, |at| {
            tally.add(at, &self.pieces[at as usize].0);
            reach(tally)
        });
        tally.met.arrange_by(|p, q| p.0.cmp(&q.0));
        tally.met.dedup_by_key(|met| met.0);
        reach(tally)
    }

    pub fn stretches(&self, probe: &Probe, stretches: &mut Stretches) {
        let (mut tally, start) = (Tally::new(probe, probe.tol(self.magnitude)), stretches.len());
        self.beside(probe, Window::ALL, tally.tol, |at, piece| tally.add(at, piece));
        let is_clean = tally.evaluate(self)
            && tally.lists.iter().all(|interval| {
                let stretch = Stretch {
                    min: tally.surface(interval.min, false),
                    max: tally.surface(interval.max, true),
                    body: BodyId::SOLE,
                };
                stretch
                    .is_met(probe)
                    .map(|is_met| stretches.extend(is_met.then_some(stretch)))
                    .is_some()
            });
        if !is_clean {
            stretches.truncate(start);
            self.stretches_by_lanes(probe, stretches);
        }
    }

    /// Visits, in order, the pieces that the ray's lanes may meet within a window.
    #[inline(always)]
    fn beside(&self, probe: &Probe, window: Window, tol: f64, mut visit: impl FnMut(u32, &Piece)) {
        let Some(index) = &self.index else {
            return (0..).zip(&self.pieces).for_each(|(at, (piece, _))| visit(at, piece));
        };
        let (corridor, length) = window.corridor(&probe.line, self.magnitude, 2.0 * RAY_BAND * tol);
        let mut near = SmallVec::<[u32; 128]>::new();
        index.along(&corridor, length, |at| {
            near.push(at);
            length
        });
        near.arrange();
        near.dedup();
        near.into_iter().for_each(|at| visit(at, &self.pieces[at as usize].0));
    }

    /// Whether a point is in the solid or on it.
    pub fn contains(&self, point: Xy, magnitude: f64) -> bool {
        let tol = tolerance(self.grain, max(self.magnitude, magnitude));
        let (mut met, mut lists, mut is_near) = (Pieces::new(), Intervals::new(), false);
        let mut test = |at: u32| {
            let piece = &self.pieces[at as usize].0;
            is_near |= piece.passes(point, tol);
            met.extend(piece.holds(point).then_some((at, 0..0)));
            true
        };
        match &self.index {
            Some(index) => index.within(Aabb::between(point, point).grown(tol), test),
            None => _ = (0..self.pieces.len() as u32).all(&mut test),
        }
        if is_near {
            // A ray through the point settles ties, unless it runs along the surface; so try two.
            return [Xy::ASKEW, Xy::ASKEW.left()].into_iter().any(|direction| {
                let (probe, mut lanes) = (
                    Probe::measuring(Line { origin: point, direction }, self.grain),
                    Lanes::default(),
                );
                self.lanes(&probe, Window::around(0.0, 0.0, tol, self.grain), tol, &mut lanes);
                lanes.touched(&probe).any(|[from, to]| from <= 1.5 * tol && to >= -1.5 * tol)
            });
        }
        met.arrange_by(|p, q| p.0.cmp(&q.0));
        met.dedup_by_key(|met| met.0);
        for (_, list) in &mut met {
            *list = lists.len()..lists.len() + 1;
            lists.push(Interval::ALL);
        }
        self.evaluate(&met, &mut lists);
        !lists.is_empty()
    }
}

impl Piece {
    fn holds(&self, point: Xy) -> bool {
        match self {
            Self::Primitive(primitive, _) => primitive.height(point) < 0.0,
            Self::Area(outline, frame, _) => outline.holds(frame.local_point(point)),
        }
    }

    fn passes(&self, point: Xy, distance: f64) -> bool {
        match self {
            Self::Primitive(primitive, _) => primitive.height(point).abs() <= distance,
            Self::Area(outline, frame, _) => {
                outline.passes(frame.local_point(point), distance / frame.scale())
            }
        }
    }
}

impl Traced for Program {
    fn magnitude(&self) -> f64 {
        self.magnitude
    }

    fn lanes(&self, probe: &Probe, window: Window, tol: f64, lanes: &mut Lanes) {
        let mut bundle = Bundle::new(probe, tol);
        let margins = Margins { near: RAY_BAND * tol, ..Margins::new(probe, tol) };
        self.beside(probe, window, tol, |at, piece| match piece {
            Piece::Primitive(primitive, _)
                if matches!(primitive.pierce(&probe.line, margins), Pierce::Miss) => {}
            Piece::Primitive(primitive, tag) => {
                primitive.curves(*tag, self.grain * primitive.magnitude(), &mut |curve| {
                    bundle.push(*curve)
                });
                bundle.close_piece(at, None, Window::ALL);
            }
            Piece::Area(outline, frame, tag) => {
                let known = outline.bundle(frame, probe, window, tol, &mut bundle);
                bundle.close_piece(at, *tag, known);
            }
        });
        let holds = |at: u32, point| self.pieces[at as usize].0.holds(point);
        bundle.lanes(probe, &holds, &|met, lists| _ = self.evaluate(met, lists), lanes);
    }
}

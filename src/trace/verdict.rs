//! From the solid on two lanes to the ray's hit and spans.

use super::lane::{Events, Pieces};
use super::{Bundle, Interval, Intervals, Mark};
use crate::edge::Crossing;
use crate::math::Xy;
use crate::math::float::{clamp, max, min};
use crate::math::tolerance::{NOISE, RAY_BAND, RAY_END};
use crate::ray::{BodyId, Probe, Stretch, Stretches, Surface, Tag};
use smallvec::SmallVec;

/// One end of a span of a lane, moved onto the ray.
#[derive(Clone, Copy, Debug)]
struct End {
    distance: f64,
    normal: Xy,
    tag: Tag,
    aside: f64,
    /// Whether the surface passes the ray's origin.
    at_start: bool,
    /// Whether the ray has yet to cross it.
    is_ahead: bool,
    /// Whether the ray is long enough to.
    is_reached: bool,
}

#[derive(Clone, Copy, Debug)]
struct Run {
    min: End,
    max: End,
}

type Runs = SmallVec<[Run; 48]>;

/// The spans of the left lane and the right one.
#[derive(Default)]
pub(crate) struct Lanes {
    runs: [Runs; 2],
    tol: f64,
}

impl Bundle {
    /// Evaluates a solid on both lanes. `combine` is given each piece's intervals, and leaves
    /// those of the whole in their place.
    pub(crate) fn lanes(
        &self,
        probe: &Probe,
        contains: &dyn Fn(u32, Xy) -> bool,
        combine: &dyn Fn(&Pieces, &mut Intervals),
        lanes: &mut Lanes,
    ) {
        let offsets = self.offsets();
        lanes.tol = self.tol;
        for (lane, runs) in lanes.runs.iter_mut().enumerate() {
            let (events, mut intervals) = (self.events(offsets[lane], offsets), Intervals::new());
            let pieces = self.intervals(&events, offsets[lane], contains, &mut intervals);
            combine(&pieces, &mut intervals);
            let is_home = !probe.is_anchored() || lane == home_lane(probe);
            runs.clear();
            runs.extend(
                intervals.iter().map(|interval| self.run(interval, &events, probe, is_home)),
            );
        }
    }

    fn run(&self, interval: &Interval, events: &Events, probe: &Probe, is_home: bool) -> Run {
        let mut min = self.end(interval.min, true, events, probe, is_home);
        let mut max = self.end(interval.max, false, events, probe, is_home);
        // The lane cuts a tip that stops short of the ray. The steeper side tells where it is.
        if min.distance > max.distance {
            let slant = |end: &End| end.normal.dot(self.line.direction).abs();
            if slant(&min) >= slant(&max) {
                max = End {
                    normal: max.normal,
                    tag: max.tag,
                    is_ahead: min.is_ahead && !min.at_start,
                    ..min
                };
            } else {
                min = End { normal: min.normal, tag: min.tag, ..max };
            }
        }
        Run { min, max }
    }

    fn end(&self, mark: Mark, enters: bool, events: &Events, probe: &Probe, is_home: bool) -> End {
        let (line, tol) = (&self.line, self.tol);
        let Some(event) = events.get(mark.surface as usize) else {
            let (distance, normal, tag) = (mark.key, Xy::X, Tag::default());
            return End {
                distance,
                normal,
                tag,
                aside: 0.0,
                at_start: false,
                is_ahead: !enters,
                is_reached: false,
            };
        };
        let curve = &self.curves[event.curve as usize];
        let (distance, normal) = if event.is_tip {
            (event.distance, -line.direction)
        } else {
            let distance = curve.reach(line, self.sides(curve), 0.0, event.enters);
            (distance, curve.crossing_normal(line, Crossing { distance, enters: event.enters }))
        };
        // The normal suits the way that the curve was crossed, and a tip's suits an entry.
        let normal = if (event.enters || event.is_tip) == enters { normal } else { -normal };

        // A surface passes a point if the curve does, and this is not the far side of a circle.
        let passes = |along: f64, within: f64| {
            let offset = distance - along;
            offset * offset * curve.curvature().abs() <= 8.0 * within
                && curve.is_within(within, line.at(along))
        };
        let at_start =
            !event.is_tip && passes(0.0, if probe.is_anchored() { RAY_BAND * tol } else { tol });
        let touched = if at_start { line.at(distance) } else { curve.closest(line.at(distance)) };
        // A lane can cut the end of a wall that the ray itself is moving away from.
        let height = normal.dot(line.origin - touched) * if enters { 1.0 } else { -1.0 };
        let is_behind_wall = curve.is_wall() && height < -NOISE * tol;
        let is_ahead = match at_start {
            true => is_home && probe.has_yet_to_cross(distance, normal, enters, curve.is_wall()),
            false => distance > 0.0 && !is_behind_wall,
        };
        let is_reached = distance <= probe.length || passes(probe.length, RAY_END * tol);
        End {
            distance,
            normal,
            tag: curve.tag,
            aside: line.beside(touched),
            at_start,
            is_ahead,
            is_reached,
        }
    }
}

/// A ray made from a hit is taken to start on the lane nearer its anchor.
fn home_lane(probe: &Probe) -> usize {
    usize::from(probe.line.direction.cross(probe.anchor) < 0.0)
}

impl Lanes {
    /// The runs of each lane, from the first that ends ahead of the origin.
    fn ahead(&self) -> [&[Run]; 2] {
        self.runs
            .each_ref()
            .map(|runs| &runs[runs.iter().take_while(|run| !run.max.is_ahead).count()..])
    }

    /// The first surface that the ray meets.
    pub fn first_hit(&self, probe: &Probe) -> Option<Surface> {
        let ahead = self.ahead();
        let solid = ahead.map(|runs| runs.first().filter(|run| !run.min.is_ahead));
        let around = match solid {
            _ if probe.is_anchored() => solid[home_lane(probe)],
            [Some(left), Some(_)] => Some(left),
            // Solid on one side only: the ray starts on a surface and runs along it.
            _ => None,
        };
        let (end, inside) = match around {
            Some(run) if probe.stops_inside => return Some(probe.stopped(run.max.tag, self.tol)),
            Some(run) if run.max.at_start => (run.max, true),
            Some(_) => (self.united(ahead, probe).first()?.max, true),
            None => {
                let entry = |runs: &[Run]| {
                    runs.iter().find(|run| run.min.is_ahead && run.max.is_ahead).map(|run| run.min)
                };
                (
                    ahead
                        .into_iter()
                        .filter_map(entry)
                        .reduce(|p, q| self.outer(p, q, -1.0, probe))?,
                    false,
                )
            }
        };
        (end.is_reached && probe.length > 0.0).then(|| self.surface(&end, inside, probe))
    }

    /// Adds the spans that end ahead of the origin and begin within the ray's length.
    pub fn stretches(&self, probe: &Probe, stretches: &mut Stretches) {
        let ahead = self.ahead();
        for Run { min, max } in self.united(ahead, probe) {
            if max.is_ahead && (min.is_reached || !min.is_ahead) {
                let has_depth = max.distance > min.distance || !min.is_ahead;
                let mut stretch = Stretch {
                    min: self.surface(&min, false, probe),
                    max: Surface { distance: max.distance, ..self.surface(&max, has_depth, probe) },
                    body: BodyId::SOLE,
                };
                if !min.is_ahead {
                    stretch.min.distance = self::min(min.distance, -f64::from(f32::MIN_POSITIVE));
                }
                stretch.max.distance =
                    self::max(stretch.max.distance, self::max(stretch.min.distance, 0.0));
                stretches.push(stretch);
            }
        }
    }

    /// The stretches of the line, as distances, where the solid is on either side of it.
    pub fn touched(&self, probe: &Probe) -> impl Iterator<Item = [f64; 2]> + use<> {
        let runs = self.united([&self.runs[0], &self.runs[1]], probe);
        runs.into_iter().map(|run| [run.min.distance, run.max.distance])
    }

    /// The stretches of the line, as distances, where the solid is on both sides of it.
    pub fn buried(&self) -> impl Iterator<Item = [f64; 2]> {
        let common = |p: &Run, q: &Run| {
            [max(p.min.distance, q.min.distance), min(p.max.distance, q.max.distance)]
        };
        let pairs =
            self.runs[0].iter().flat_map(move |p| self.runs[1].iter().map(move |q| common(p, q)));
        pairs.filter(|[from, to]| from < to)
    }

    fn surface(&self, end: &End, inside: bool, probe: &Probe) -> Surface {
        let is_here = end.at_start && end.distance <= self.tol;
        let distance = if is_here { 0.0 } else { clamp(end.distance, 0.0, probe.length) };
        // The rays that go on from a touch start on the surface, and not beside it.
        let aside = if end.aside.abs() > NOISE * self.tol { end.aside as f32 } else { 0.0 };
        Surface { aside, ..Surface::new(distance, end.normal, end.tag, self.tol).inside(inside) }
    }

    /// The union of two lanes' runs. A gap within the tolerance is none.
    fn united(&self, lanes: [&[Run]; 2], probe: &Probe) -> Runs {
        let ([mut left, mut right], mut united) = (lanes, Runs::new());
        loop {
            let is_left = right
                .first()
                .is_none_or(|q| left.first().is_some_and(|p| p.min.distance <= q.min.distance));
            let Some(&run) = (if is_left { &mut left } else { &mut right }).split_off_first()
            else {
                return united;
            };
            match united.last_mut() {
                Some(last) if run.min.distance <= last.max.distance + self.tol => {
                    let is_ahead = last.min.is_ahead && run.min.is_ahead;
                    let min = End { is_ahead, ..self.outer(last.min, run.min, -1.0, probe) };
                    *last = Run { min, max: self.outer(last.max, run.max, 1.0, probe) };
                }
                _ => united.push(run),
            }
        }
    }

    /// The end that is further in the direction `sign`. Where two meet at a corner, it has the
    /// normal of the side that faces that way more squarely.
    fn outer(&self, p: End, q: End, sign: f64, probe: &Probe) -> End {
        let (outer, inner) = if (q.distance - p.distance) * sign > 0.0 { (q, p) } else { (p, q) };
        let facing = |end: &End| end.normal.dot(probe.line.direction) * sign;
        if (outer.distance - inner.distance).abs() <= self.tol && facing(&inner) > facing(&outer) {
            End {
                distance: outer.distance,
                is_reached: outer.is_reached | inner.is_reached,
                ..inner
            }
        } else {
            outer
        }
    }
}

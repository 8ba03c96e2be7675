//! From the solid on two lanes to the ray's hit and spans.

use super::ends::{End, Run, home_lane, least_step};
use super::{Bundle, Intervals, Pieces};
use crate::math::Xy;
use crate::math::float::{clamp, max, min};
use crate::math::tolerance::noise;
use crate::ray::{BodyId, Probe, Stretch, Stretches, Surface};
use smallvec::SmallVec;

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
        let events = [self.events(offsets[0], offsets), self.events(offsets[1], offsets)];
        for (lane, runs) in lanes.runs.iter_mut().enumerate() {
            let mut intervals = Intervals::new();
            let pieces = self.intervals(&events[lane], offsets[lane], contains, &mut intervals);
            combine(&pieces, &mut intervals);
            runs.clear();
            runs.extend(intervals.iter().map(|interval| self.run(interval, &events, lane, probe)));
        }
    }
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
        let entry = |runs: &[Run]| {
            runs.iter().find(|run| run.min.is_ahead && run.max.is_ahead).map(|run| run.min)
        };
        let entry =
            ahead.into_iter().filter_map(entry).reduce(|p, q| self.outer(p, q, -1.0, probe));
        // A ray that has just turned in the tip of a wedge may have its own lane beyond the tip.
        let is_cornered = |lane: &usize| {
            solid[*lane].is_some_and(|run| {
                run.max.at_start && (*lane == home_lane(probe) || run.min.at_start)
            })
        };
        let cornered = (0..2).find(is_cornered).and_then(|lane| solid[lane]);
        // With solid on one side only, the ray starts on a surface and runs along it.
        let (end, inside) = match cornered.or(solid[0].and(solid[1])) {
            Some(run) if probe.stops_inside => return Some(probe.stopped(run.max.tag, self.tol)),
            Some(run) if run.max.at_start => (run.max, true),
            Some(_) => (self.united(ahead, probe).first()?.max, true),
            None => (entry?, false),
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
        let is_here = end.at_start && end.distance <= least_step(probe, self.tol);
        let distance = if is_here { 0.0 } else { clamp(end.distance, 0.0, probe.length) };
        // The rays that go on from a touch start on the surface, and not beside it.
        let aside = if end.aside.abs() > noise(self.tol, probe.grain) { end.aside } else { 0.0 };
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

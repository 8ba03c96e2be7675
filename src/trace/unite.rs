//! From the solid on two offset rays to the ray's hit and spans.

use super::ends::{OffsetSpan, SpanEnd, anchor_side, least_step};
use super::{Intervals, NearbyCurves, Pieces};
use crate::math::Xy;
use crate::math::float::{clamp, max, min};
use crate::math::tolerance::noise;
use crate::ray::{BodyId, Ray64, Span64, SpanList, Surface};
use smallvec::SmallVec;

type OffsetSpanList = SmallVec<[OffsetSpan; 48]>;

/// The spans of the left offset ray and the right one.
#[derive(Default)]
pub(crate) struct OffsetSpans {
    side_spans: [OffsetSpanList; 2],
    tol: f64,
}

impl NearbyCurves {
    /// Evaluates a solid on both offset rays. `combine` is given each piece's intervals, and leaves
    /// those of the whole in their place.
    pub(crate) fn trace(
        &self,
        ray: &Ray64,
        contains: &dyn Fn(u32, Xy) -> bool,
        combine: &dyn Fn(&Pieces, &mut Intervals),
        traced: &mut OffsetSpans,
    ) {
        let offsets = self.offsets();
        traced.tol = self.tol;
        let events = [self.events(offsets[0], offsets), self.events(offsets[1], offsets)];
        for (side, side_spans) in traced.side_spans.iter_mut().enumerate() {
            let mut intervals = Intervals::new();
            let pieces = self.intervals(&events[side], offsets[side], contains, &mut intervals);
            combine(&pieces, &mut intervals);
            side_spans.clear();
            side_spans
                .extend(intervals.iter().map(|interval| self.span(interval, &events, side, ray)));
        }
    }
}

impl OffsetSpans {
    /// The spans of each offset ray, from the first that ends ahead of the origin.
    fn ahead(&self) -> [&[OffsetSpan]; 2] {
        self.side_spans.each_ref().map(|side_spans| {
            &side_spans[side_spans.iter().take_while(|span| !span.max.is_ahead).count()..]
        })
    }

    /// The first surface that the ray meets.
    pub fn first_hit(&self, ray: &Ray64) -> Option<Surface> {
        let ahead = self.ahead();
        let solid = ahead.map(|side_spans| side_spans.first().filter(|span| !span.min.is_ahead));
        let entry = |side_spans: &[OffsetSpan]| {
            side_spans
                .iter()
                .find(|span| span.min.is_ahead && span.max.is_ahead)
                .map(|span| span.min)
        };
        let entry = ahead.into_iter().filter_map(entry).reduce(|p, q| self.outer(p, q, -1.0, ray));
        // After a bounce in the tip of a wedge, the offset ray on the anchor's side may start beyond the tip.
        let is_cornered = |side: &usize| {
            solid[*side].is_some_and(|span| {
                span.max.at_start && (*side == anchor_side(ray) || span.min.at_start)
            })
        };
        let cornered = (0..2).find(is_cornered).and_then(|side| solid[side]);
        // With solid on one side only, the ray starts on a surface and runs along it.
        let (end, inside) = match cornered.or(solid[0].and(solid[1])) {
            Some(span) if ray.stops_inside => return Some(ray.stopped(span.max.tag, self.tol)),
            Some(span) if span.max.at_start => (span.max, true),
            Some(_) => (self.united(ahead, ray).first()?.max, true),
            None => (entry?, false),
        };
        (end.is_reached && ray.length > 0.0).then(|| self.surface(&end, inside, ray))
    }

    /// Adds the spans that end ahead of the origin and begin within the ray's length.
    pub fn spans(&self, ray: &Ray64, spans: &mut SpanList) {
        let mut ahead = self.united(self.ahead(), ray);
        // The span that holds the origin reaches back through those that it joins behind it.
        if let Some(first) = ahead.first_mut().filter(|first| !first.min.is_ahead) {
            let spans = self.whole_line(ray);
            let whole = spans.iter().rfind(|span| span.min.distance <= first.min.distance);
            first.min = whole.map_or(first.min, |whole| whole.min);
        }
        for OffsetSpan { min, max } in ahead {
            if max.is_ahead && (min.is_reached || !min.is_ahead) {
                let has_depth = max.distance > min.distance || !min.is_ahead;
                let mut span = Span64 {
                    min: self.surface(&min, false, ray),
                    max: Surface { distance: max.distance, ..self.surface(&max, has_depth, ray) },
                    body: BodyId::SINGLE,
                };
                if !min.is_ahead {
                    span.min.distance = self::min(min.distance, -f64::from(f32::MIN_POSITIVE));
                }
                span.max.distance = self::max(span.max.distance, self::max(span.min.distance, 0.0));
                spans.push(span);
            }
        }
    }

    /// The stretches of the line, as distances, where the solid is on either side of it.
    pub fn touched(&self, ray: &Ray64) -> impl Iterator<Item = [f64; 2]> + use<> {
        self.whole_line(ray).into_iter().map(|span| [span.min.distance, span.max.distance])
    }

    /// Whether the solid comes within a distance of the ray's origin.
    pub fn reaches_origin(&self, ray: &Ray64, distance: f64) -> bool {
        // An offset ray may cut the tip of a cusp that stops well short of the ray.
        let stops_short = |end: &SpanEnd| end.distance.abs() <= distance && end.range > distance;
        self.whole_line(ray).iter().any(|OffsetSpan { min, max }| {
            min.distance <= distance
                && max.distance >= -distance
                && !(stops_short(min) || stops_short(max))
        })
    }

    /// The stretches of the line, as distances, where the solid is on both sides of it.
    pub fn buried(&self) -> impl Iterator<Item = [f64; 2]> {
        let common = |p: &OffsetSpan, q: &OffsetSpan| {
            [max(p.min.distance, q.min.distance), min(p.max.distance, q.max.distance)]
        };
        let pairs = self.side_spans[0]
            .iter()
            .flat_map(move |p| self.side_spans[1].iter().map(move |q| common(p, q)));
        pairs.filter(|[from, to]| from < to)
    }

    fn surface(&self, end: &SpanEnd, inside: bool, ray: &Ray64) -> Surface {
        let is_here = end.at_start && end.distance <= least_step(ray, self.tol);
        let distance = if is_here { 0.0 } else { clamp(end.distance, 0.0, ray.length) };
        // The rays that go on from a touch start on the surface, and not beside it.
        let aside = if end.aside.abs() > noise(self.tol, ray.rel_tol) { end.aside } else { 0.0 };
        Surface { aside, ..Surface::new(distance, end.normal, end.tag, self.tol).inside(inside) }
    }

    /// The united spans, also those behind the origin.
    fn whole_line(&self, ray: &Ray64) -> OffsetSpanList {
        self.united([&self.side_spans[0], &self.side_spans[1]], ray)
    }

    /// The union of two offset rays' spans. Gaps within the tolerance are closed.
    fn united(&self, traced: [&[OffsetSpan]; 2], ray: &Ray64) -> OffsetSpanList {
        let [mut left, mut right] = traced;
        let mut united = OffsetSpanList::new();
        loop {
            let is_left = right
                .first()
                .is_none_or(|q| left.first().is_some_and(|p| p.min.distance <= q.min.distance));
            let Some(&span) = (if is_left { &mut left } else { &mut right }).split_off_first()
            else {
                return united;
            };
            match united.last_mut() {
                Some(last) if span.min.distance <= last.max.distance + self.tol => {
                    let is_ahead = last.min.is_ahead && span.min.is_ahead;
                    let min = SpanEnd { is_ahead, ..self.outer(last.min, span.min, -1.0, ray) };
                    *last = OffsetSpan { min, max: self.outer(last.max, span.max, 1.0, ray) };
                }
                _ => united.push(span),
            }
        }
    }

    /// The end that is further in the direction `sign`. Where two meet at a corner, it has the
    /// normal of the side that faces that way more squarely.
    fn outer(&self, p: SpanEnd, q: SpanEnd, sign: f64, ray: &Ray64) -> SpanEnd {
        let (outer, inner) = if (q.distance - p.distance) * sign > 0.0 { (q, p) } else { (p, q) };
        let facing = |end: &SpanEnd| end.normal.dot(ray.line.direction) * sign;
        if (outer.distance - inner.distance).abs() <= self.tol && facing(&inner) > facing(&outer) {
            SpanEnd {
                distance: outer.distance,
                is_reached: outer.is_reached | inner.is_reached,
                ..inner
            }
        } else {
            outer
        }
    }
}

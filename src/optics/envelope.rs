//! The nearest curve in every direction from a point: a lower envelope over angles.
//!
//! The envelope is built by incremental insertion. For lower envelopes and their use in visibility,
//! see Sharir and Agarwal, "Davenport-Schinzel Sequences and Their Geometric Applications" (1995).
//!
//! A curve costs one search, and one step for each sector that it spans. Curves go in from near to
//! far, so most of those steps are one comparison. Angles are quarter turns from a base direction,
//! which need no trigonometry.

use crate::edge::Curve;
use crate::math::float::{clamp, half_chord, max, min};
use crate::math::ordered_list::{ABOVE, BELOW, NONE, OrderedList};
use crate::math::tolerance::ANGLE_NOISE;
use crate::math::{Line, StableSort, Xy};
use alloc::{vec, vec::Vec};
use smallvec::SmallVec;

/// Tells a curve that wraps past angle zero from a sliver whose ends rounding has swapped. A part is at most
/// a semicircle, and so subtends at most three quarter turns: if it wraps, its start exceeds its end by at
/// least one.
const LEAST_WRAP: f64 = 0.5;

/// A gap in a view that is wider than this many radians is real, however near the eye it is.
const WIDEST_CRACK: f64 = 1e-2;

/// The directions in which one curve is the nearest. It begins where the one before it ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sector {
    pub to: f64,
    pub curve: u32,
    /// The greatest distance to the curve in the sector.
    depth: f64,
}

/// The sectors are in an [`OrderedList`] while curves go in, and in a `Vec` once it is sealed.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Envelope<Sectors = Vec<Sector>> {
    pub eye: Xy,
    base: Xy,
    /// The curves, each facing the eye. The first is the circle at the sight radius.
    pub curves: Vec<Curve>,
    pub sectors: Sectors,
}

impl<Sectors> Envelope<Sectors> {
    #[inline]
    pub fn angle(&self, point: Xy) -> f64 {
        (point - self.eye).seen_from(self.base).quarter_turns()
    }

    #[inline]
    pub fn direction(&self, angle: f64) -> Xy {
        Xy::from_quarter_turns(angle).turned(self.base)
    }

    /// The distance to the side of a curve that faces the eye.
    #[inline]
    pub fn depth(&self, curve: &Curve, direction: Xy) -> f64 {
        if curve.is_arc() {
            let line = Line { origin: self.eye, direction };
            return max(
                line.along(curve.center())
                    - half_chord(curve.radius(), line.beside(curve.center()))
                        .copysign(curve.signed_radius()),
                0.0,
            );
        }
        // For a segment seen edge on, the quotient is all rounding error, so clamp it to the depths of the
        // ends.
        let depth = curve.height(self.eye) / max(-curve.normal().dot(direction), 0.0);
        let [a, b] = [curve.a, curve.b].map(|end| direction.dot(end - self.eye));
        if curve.is_endless() { depth } else { clamp(depth, min(a, b), max(a, b)) }
    }
}

impl Envelope<OrderedList<Sector>> {
    /// The open view from `base`, counter-clockwise for some quarter turns.
    pub fn new(eye: Xy, radius: f64, base: Xy, width: f64) -> Self {
        let mut sectors = OrderedList::new();
        if width > 0.0 && radius > 0.0 {
            sectors.insert([NONE; 2], Sector { to: width, curve: 0, depth: radius });
        }
        Self { eye, base, curves: vec![Curve::circle(eye, -radius, Default::default())], sectors }
    }

    /// Adds the parts of a curve that face the eye. `distance` is the least to any of it.
    pub fn add(&mut self, curve: &Curve, distance: f64) {
        if !curve.is_arc() {
            return self.add_facing(curve, curve.b, curve.a, distance);
        }
        // An arc turns away at its two tangents from the eye.
        let away = self.eye - curve.center();
        let radius = curve.radius();
        let mut cuts = SmallVec::<[(f64, Xy); 4]>::new();
        if let Some(axis) = away.unit().filter(|_| away.length() > radius) {
            let along = radius * radius / away.length();
            let tangents = [1.0, -1.0].map(|side| {
                curve.center() + axis * along + axis.left() * (side * half_chord(radius, along))
            });
            cuts.extend(
                tangents
                    .into_iter()
                    .filter(|&point| curve.spans(point))
                    .map(|point| (curve.progress(point), point)),
            );
        }
        // Split at the midpoint too: if a part subtended a whole turn, its ends would not give its extent.
        cuts.push((curve.progress(curve.midpoint()), curve.midpoint()));
        cuts.stable_sort_by(|p, q| p.0.total_cmp(&q.0));
        cuts.push((curve.progress_range()[1], curve.b));
        let mut from = (0.0, curve.a);
        for to in cuts {
            let part = curve.part(from.1, to.1, to.0 - from.0);
            let middle = part.midpoint();
            let is_sliver = to.0 - from.0 <= ANGLE_NOISE;
            if !is_sliver && part.normal_at(middle).dot(self.eye - middle) > 0.0 {
                self.add_facing(curve, to.1, from.1, distance);
            }
            from = to;
        }
    }

    /// Adds a curve that is seen counter-clockwise from one point to another.
    fn add_facing(&mut self, curve: &Curve, from: Xy, to: Xy, distance: f64) {
        let start = self.angle(from);
        let end = self.angle(to);
        if start <= end {
            self.insert(curve, start, end, distance);
        } else if start - end > LEAST_WRAP {
            self.insert(curve, start, 4.0, distance);
            self.insert(curve, 0.0, end, distance);
        }
    }

    fn insert(&mut self, curve: &Curve, start: f64, end: f64, distance: f64) {
        let mut at = self.sectors.find(|sector| sector.to <= start)[ABOVE];
        while let Some(sector) = self.sectors.get(at) {
            let from = self.start_of(at);
            if from >= end || start >= end {
                return;
            }
            let next = self.sectors.next(at, ABOVE);
            if distance < sector.depth {
                self.split_sector(at, [from, max(from, start), min(sector.to, end)], curve);
            }
            at = next;
        }
    }

    /// The angle at which a sector begins.
    #[inline]
    fn start_of(&self, at: u32) -> f64 {
        self.sectors.get(self.sectors.next(at, BELOW)).map_or(0.0, |sector| sector.to)
    }

    /// Gives a curve the parts of a sector in which it is nearer.
    fn split_sector(&mut self, at: u32, [from, start, end]: [f64; 3], curve: &Curve) {
        let sector = self.sectors[at];
        let rival = self.curves[sector.curve as usize];
        let mut cuts: SmallVec<[f64; 4]> =
            curve.meet(&rival, 0.0, ANGLE_NOISE).points().map(|point| self.angle(point)).collect();
        cuts.retain(|cut| start < *cut && *cut < end);
        cuts.stable_sort_by(f64::total_cmp);
        cuts.push(end);

        let mut parts = SmallVec::<[Sector; 6]>::new();
        let mut last = start;
        let own = self.curves.len() as u32 - u32::from(self.curves.last() == Some(curve));
        let mut push = |to: f64, curve: u32| match parts.last_mut() {
            Some(part) if part.curve == curve => part.to = to,
            _ => parts.push(Sector { to, curve, depth: 0.0 }),
        };
        if from < start {
            push(start, sector.curve);
        }
        for cut in cuts {
            let middle = self.direction(0.5 * (last + cut));
            push(
                cut,
                if self.depth(curve, middle) < self.depth(&rival, middle) {
                    own
                } else {
                    sector.curve
                },
            );
            last = cut;
        }
        if end < sector.to {
            push(sector.to, sector.curve);
        }
        if parts.len() == 1 && parts[0].curve == sector.curve {
            return;
        }
        if own as usize == self.curves.len() {
            self.curves.push(*curve);
        }
        let before = self.sectors.next(at, BELOW);
        let merges = self.sectors.get(before).is_some_and(|before| before.curve == parts[0].curve);
        let first = if merges { before } else { at };
        let mut from = self.start_of(first);
        for part in &mut parts {
            let curve = &self.curves[part.curve as usize];
            let depth = |angle: f64| self.depth(curve, self.direction(angle));
            let is_concave = curve.is_concave();
            part.depth = if is_concave {
                (curve.center() - self.eye).length() + curve.radius()
            } else {
                max(depth(from), depth(part.to))
            };
            from = part.to;
        }
        let around = [self.sectors.next(first, BELOW), self.sectors.next(at, ABOVE)];
        self.sectors.splice(around, parts.iter().copied());
    }

    /// Closes the gaps between curves that meet but for rounding, as a ray would find them closed.
    pub fn seal(self, tol: f64) -> Envelope {
        let Self { eye, base, curves, sectors } = self;
        let envelope = Envelope { eye, base, curves, sectors: Vec::from_iter(sectors.iter()) };
        let sectors: &[Sector] = &envelope.sectors;
        let mut from = 0.0;
        let mut sealed = Vec::<Sector>::with_capacity(sectors.len());
        for (at, &sector) in sectors.iter().enumerate() {
            let next = sectors[(at + 1) % sectors.len()];
            let neighbour = sealed.last().copied().unwrap_or(next);
            // A quarter turn is at most 2 radians' worth of arc.
            let depth = |sector: Sector| {
                envelope.depth(&envelope.curves[sector.curve as usize], envelope.direction(from))
            };
            let is_crack = sectors.len() > 1
                && 2.0 * (sector.to - from) < WIDEST_CRACK
                && 2.0 * (sector.to - from) * min(depth(neighbour), depth(next)) <= tol;
            match sealed.last_mut() {
                Some(last) if is_crack || last.curve == sector.curve => last.to = sector.to,
                None if is_crack && at + 1 < sectors.len() => {}
                _ => sealed.push(sector),
            }
            from = sector.to;
        }
        Envelope { sectors: sealed, ..envelope }
    }
}

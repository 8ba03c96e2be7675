//! A ray's spans, split where it goes from one material into another.

use super::World;
use crate::boundary::Outline;
use crate::csg::Solid;
use crate::math::float::{max, min};
use crate::math::tolerance::{MARGIN, parallel};
use crate::math::{StableSort, Transform, Xy};
use crate::ray::{Ray64, Span64, SpanList, Surface, Tag};
use crate::trace::Window;
use alloc::{vec, vec::Vec};

impl World<'_> {
    /// Each stretch of one material, in order.
    pub fn spans_by_material(&self, ray: &Ray64) -> Vec<(Tag, Span64)> {
        let mut spans = SpanList::new();
        self.spans(ray, &mut spans);
        let mut parts = Vec::new();
        for span in spans {
            let body = self.body(span.body.slot).expect("a span is of a body that is shown");
            let transform = body.transform.unwrap_or(Transform::IDENTITY);
            let hidden = match body.solid {
                Solid::Part(part) => &part.filter.hidden[..],
                _ => &[],
            };
            match (body.solid, body.solid.with_materials()) {
                (_, Some(outline)) => {
                    parts.extend(Splitter { outline, transform, hidden, ray, span }.parts_met());
                }
                (Solid::Primitive(_, tag), _) => parts.push((tag, span)),
                _ => {}
            }
        }
        parts.stable_sort_by(|p, q| {
            p.1.min.distance.total_cmp(&q.1.min.distance).then(p.1.body.cmp(&q.1.body))
        });
        parts
    }
}

/// A span of a placed area.
struct Splitter<'a> {
    outline: &'a Outline,
    transform: Transform,
    hidden: &'a [Tag],
    ray: &'a Ray64,
    span: Span64,
}

impl Splitter<'_> {
    /// The single-material parts that the ray meets. The first and last may extend past the ray's ends, so
    /// the search window grows until it contains them.
    fn parts_met(&self) -> Vec<(Tag, Span64)> {
        let start = self.span.min.distance;
        let end = self.span.max.distance;
        let mut reach = self.extent() / 1024.0;
        loop {
            let from = max(start, min(end, 0.0) - reach);
            let to = min(end, max(start, self.ray.length) + reach);
            let mut parts = self.parts_in(from, to);
            parts.retain(|(_, Span64 { min, max, .. })| {
                (max.distance > 0.0 || max.distance == end)
                    && (min.distance <= self.ray.length || min.distance == start)
            });
            let is_open = |(_, part): &(Tag, Span64)| {
                (part.min.distance == start && from > start)
                    || (part.max.distance == end && to < end)
            };
            if !parts.iter().any(is_open) {
                return parts;
            }
            reach = if reach < self.extent() { 4.0 * reach } else { f64::INFINITY };
        }
    }

    /// A distance along the ray that is past every feature.
    fn extent(&self) -> f64 {
        self.ray.magnitude + self.outline.magnitude * self.transform.scale() + 1.0
    }

    /// The span, split wherever the material changes between two distances.
    fn parts_in(&self, from: f64, to: f64) -> Vec<(Tag, Span64)> {
        let tol = self.span.min.tol;
        let cuts = self.cuts(from, to);
        let ends = cuts[1..].iter().map(|cut| cut.0).chain([to]);
        let mut parts: Vec<(Tag, Span64)> = Vec::new();
        for (&(start, normal), end) in cuts.iter().zip(ends) {
            let tag = self.material(start, end);
            match parts.last_mut() {
                None => parts.push((tag, self.span)),
                Some((last, _)) if *last == tag => {}
                Some((last, before)) => {
                    before.max = Surface::new(start, -normal, *last, tol).inside(true);
                    let min = Surface::new(start, normal, tag, tol);
                    parts.push((tag, Span64 { min, ..self.span }));
                }
            }
        }
        parts
    }

    /// `from`, and then where the ray crosses a curve, with the normal there that faces back along it. Edges
    /// count too, since two materials may meet at a corner alone.
    fn cuts(&self, from: f64, to: f64) -> Vec<(f64, Xy)> {
        let line = self.transform.local_line(&self.ray.line);
        let scale = self.transform.scale();
        let tol = self.span.min.tol;
        let window = Window { from: from / scale, to: to / scale };
        let mut cuts = vec![(from, Xy::ZERO)];
        for store in [Some(self.outline), self.outline.borders()].into_iter().flatten() {
            store.beside(&line, window, MARGIN * tol / scale, |curve| {
                let sides = curve.sides(&line, parallel(self.ray.rel_tol));
                curve.cross(&line, sides, 0.0, |crossing| {
                    let normal = curve.crossing_normal(&line, crossing);
                    let normal = if crossing.enters { normal } else { -normal };
                    let distance = crossing.distance * scale;
                    if from + tol < distance && distance < to - tol {
                        cuts.push((distance, self.transform.direction(normal)));
                    }
                });
            });
        }
        cuts.stable_sort_by(|p, q| p.0.total_cmp(&q.0).then(p.1.order(q.1)));
        cuts.dedup_by(|later, kept| later.0 - kept.0 <= tol);
        cuts
    }

    /// The material between two cuts.
    fn material(&self, from: f64, to: f64) -> Tag {
        let line = self.transform.local_line(&self.ray.line);
        let scale = self.transform.scale();
        let extent = self.extent();
        let middle = 0.5 * (max(from, min(to, 0.0) - extent) + min(to, max(from, 0.0) + extent));
        // A grazing ray may lie just outside the solid, so sample to both sides too.
        let across = line.direction.left() * (MARGIN * self.span.min.tol / scale);
        let points = [0.0, 1.0, -1.0].map(|side| line.at(middle / scale) + across * side);
        let mut materials = points.into_iter().filter_map(|point| self.outline.material_at(point));
        materials.find(|tag| !self.hidden.contains(tag)).unwrap_or(self.span.min.tag)
    }
}

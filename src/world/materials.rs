//! A ray's spans, split where it goes from one material into another.

use super::World;
use crate::boundary::Outline;
use crate::csg::Solid;
use crate::math::float::{max, min};
use crate::math::tolerance::{MARGIN, parallel};
use crate::math::{Frame, StableSort, Xy};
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
            let frame = body.frame.unwrap_or(Frame::IDENTITY);
            match (body.solid, body.solid.with_materials()) {
                (_, Some(outline)) => split(outline, &frame, ray, &span, &mut parts),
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

/// Adds those parts of a span of a placed area that the ray meets.
fn split(
    outline: &Outline,
    frame: &Frame,
    ray: &Ray64,
    span: &Span64,
    parts: &mut Vec<(Tag, Span64)>,
) {
    let line = frame.local_line(&ray.line);
    let scale = frame.scale();
    let tol = span.min.tol;
    // Where the ray crosses a border, with the normal there that faces back along it.
    let mut cuts = vec![(span.min.distance, Xy::ZERO)];
    if let Some(borders) = outline.borders() {
        let window = Window { from: span.min.distance / scale, to: span.max.distance / scale };
        borders.beside(&line, window, MARGIN * tol / scale, |border| {
            border.cross(&line, border.sides(&line, parallel(ray.rel_tol)), 0.0, |crossing| {
                let normal = border.crossing_normal(&line, crossing);
                let normal = frame.direction(if crossing.enters { normal } else { -normal });
                let distance = crossing.distance * scale;
                if span.min.distance + tol < distance && distance < span.max.distance - tol {
                    cuts.push((distance, normal));
                }
            });
        });
    }
    cuts.stable_sort_by(|p, q| p.0.total_cmp(&q.0).then(p.1.order(q.1)));
    cuts.dedup_by(|later, kept| later.0 - kept.0 <= tol);

    let material = |from: f64, to: f64| {
        let step = ray.magnitude + outline.magnitude * scale + 1.0;
        let middle = 0.5 * (max(from, min(to, 0.0) - step) + min(to, max(from, 0.0) + step));
        // A ray that grazes the solid is beside it.
        let beside = |side: f64| {
            line.at(middle / scale) + line.direction.left() * (side * MARGIN * tol / scale)
        };
        [0.0, 1.0, -1.0]
            .into_iter()
            .find_map(|side| outline.material_at(beside(side)))
            .unwrap_or(span.min.tag)
    };
    let ends = cuts[1..].iter().map(|cut| cut.0).chain([span.max.distance]);
    let first = parts.len();
    for (&(from, normal), to) in cuts.iter().zip(ends) {
        let tag = material(from, to);
        match parts[first..].last_mut() {
            None => parts.push((tag, *span)),
            Some((last, _)) if *last == tag => {}
            Some((last, before)) => {
                before.max = Surface::new(from, -normal, *last, tol).inside(true);
                parts.push((tag, Span64 { min: Surface::new(from, normal, tag, tol), ..*span }));
            }
        }
    }
    let mut met = parts.split_off(first);
    let [start, end] = [span.min.distance, span.max.distance];
    met.retain(|(_, Span64 { min, max, .. })| {
        (max.distance > 0.0 || max.distance == end)
            && (min.distance <= ray.length || min.distance == start)
    });
    parts.append(&mut met);
}

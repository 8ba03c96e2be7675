//! Materials for an area that has only the tags of its edges: an offset, or what an earlier format stored.

use super::{Layers, Operation};
use crate::boundary::Outline;
use crate::boundary::loops::Rings;
use crate::edge::{Curve, LabeledCurve};
use crate::math::tolerance::MARGIN;
use crate::math::{Aabb, Line, StableSort};
use crate::ray::Tag;
use alloc::{collections::BTreeMap, vec::Vec};

impl Outline {
    /// Guesses materials from edge tags. An island takes the tag of its outermost edges, or 0 if any of its
    /// edges `is_known`. A slab with another tag on both faces, such as a plank, takes that tag. Every edge
    /// keeps its own tag.
    pub fn inferred(&self, is_known: &dyn Fn(&Curve) -> bool) -> Self {
        let (islands, island_of) = self.islands();
        let material = |island: &Rings| {
            let mut all = island.outer.iter().chain(&island.holes);
            let is_any_known = all.clone().flatten().any(is_known);
            all.next().filter(|_| !is_any_known).map_or(Tag::default(), |ring| commonest_tag(ring))
        };
        let materials: Vec<Tag> = islands.iter().map(material).collect();
        let labeled = |(&curve, &island): (&Curve, &usize)| LabeledCurve {
            curve,
            left: materials.get(island).copied().unwrap_or(curve.tag),
            right: None,
        };
        let mut labeled: Vec<_> = self.curves().iter().zip(&island_of).map(labeled).collect();
        labeled.stable_sort_by(|p, q| p.curve.order(&q.curve));

        let mut slabs = Layers::default();
        let mut has_slabs = false;
        for LabeledCurve { curve, left, .. } in &labeled {
            if ![*left, Tag::default()].contains(&curve.tag)
                && !is_known(curve)
                && let Some(slab) = self.slab_behind(curve)
            {
                slabs.push_labeled(slab.into_iter().map(LabeledCurve::plain), None, self.magnitude);
                has_slabs = true;
            }
        }
        let far = islands
            .iter()
            .zip(&materials)
            .find(|(island, _)| island.at_infinity)
            .map(|(_, &tag)| tag);
        let mut area = Self::of_labeled(labeled, far, self.rel_tol, self.magnitude);
        // Should the sweep fail, the islands' materials are as good a guess as there is.
        if has_slabs && let Ok(edit) = area.plan_layers(Operation::Assign, &slabs) {
            area.apply_edit(&edit);
        }
        area
    }

    /// The box from a straight edge to the far side of the solid, if that has the same tag and is no further
    /// away than the edge is long.
    fn slab_behind(&self, edge: &Curve) -> Option<Vec<Curve>> {
        if edge.is_arc() || edge.is_wall() || edge.is_endless() {
            return None;
        }
        let inward = -edge.normal();
        let start = edge.midpoint() + inward * (MARGIN * self.tol());
        let (distance, place) =
            self.first_exit(Line { origin: start, direction: inward }, |_| true)?;
        let depth = distance + MARGIN * self.tol();
        let is_slab = self.curves()[place].tag == edge.tag && distance <= edge.length();
        let corners = [edge.a, edge.b, edge.b + inward * depth, edge.a + inward * depth];
        is_slab.then(|| Curve::ring(&corners).map(|side| Curve { tag: edge.tag, ..side }).collect())
    }
}

/// The tag with the most length among the edges that touch the loop's bounding box, which craters and shafts
/// seldom do. Ties go to the tag with the most length overall.
fn commonest_tag(ring: &[Curve]) -> Tag {
    let around = ring.iter().fold(Aabb::EMPTY, |around, curve| around.union(curve.bounds()));
    let mut lengths = BTreeMap::<Tag, [f64; 2]>::new();
    for curve in ring {
        let middle = curve.midpoint();
        let Aabb { min, max } =
            if curve.is_arc() { curve.bounds() } else { Aabb::between(middle, middle) };
        let touches = min.x == around.min.x
            || min.y == around.min.y
            || max.x == around.max.x
            || max.y == around.max.y;
        let is_concave = curve.is_concave();
        let [outermost, whole] = lengths.entry(curve.tag).or_default();
        if touches && !is_concave {
            *outermost += curve.length();
        }
        *whole += curve.length();
    }
    let most = lengths
        .into_iter()
        .max_by(|(_, p), (_, q)| p[0].total_cmp(&q[0]).then(p[1].total_cmp(&q[1])));
    most.map_or(Tag::default(), |(tag, _)| tag)
}

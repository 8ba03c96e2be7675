//! Finding the islands that no anchor supports.
//!
//! The smaller pieces near an edit are traced whole, and asked whether they have an anchor. From a large one, a
//! path is sought to the nearest anchor: straight through the solid, and round each cave in the way (the bug
//! algorithm of Lumelsky and Stepanov, 1987). Only if that fails are all the islands worked out.

use super::tracer::{Budget, Near, islands_in};
use super::{Change, Terrain};
use crate::Error;
use crate::boundary::{Island, Loop, Operation, Outline};
use crate::csg::{Shape, Solid};
use crate::edge::Curve;
use crate::index::SweptBox;
use crate::math::tolerance::MARGIN;
use crate::math::{Line, Scalar, Xy};
use crate::ray::Tag;
use alloc::vec::Vec;
use core::convert::Infallible;
use smallvec::SmallVec;

/// A direction leads into the solid if its cosine to the outward normal is below this.
const MAX_COSINE: f64 = -0.1;

enum IslandAnchor<'a> {
    Materials(&'a [Tag]),
    Region(&'a Outline),
}

impl<T: Scalar> Terrain<T> {
    /// The islands that meet the box of the last edit, and contain none of the materials in `anchors`.
    ///
    /// They stay in the terrain until they are [removed](Self::remove_island), and keep their materials. The cost
    /// follows their size and the way to the nearest anchor, and is never much over that of [`Terrain::islands`].
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// const BEDROCK: Tag = Tag(1);
    /// let mut cliff: Terrain = Terrain::new(Rect::from_corners([0.0, 0.0], [100.0, 10.0])?)?;
    /// cliff.paint(Rect::from_corners([0.0, 0.0], [5.0, 10.0])?.tagged(BEDROCK))?;
    /// let change = cliff.carve(Rect::from_corners([10.0, -1.0], [20.0, 11.0])?)?;
    /// for piece in cliff.unsupported(&change, [BEDROCK]) {
    ///     assert_eq!(piece.area(), 800.0);
    ///     cliff.remove_island(&piece)?;
    ///     cliff.fill_empty(Shape::from(&piece).moved([-20.0, -10.0])?)?; // It has landed.
    /// }
    /// assert_eq!(cliff.islands().len(), 1);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    #[doc(alias("collapse", "anchor", "floating"))]
    pub fn unsupported(
        &self,
        change: &Change<T>,
        anchors: impl IntoIterator<Item = impl Into<Tag>>,
    ) -> Vec<Island<T>> {
        let tags: SmallVec<[Tag; 8]> = anchors.into_iter().map(Into::into).collect();
        let is_held = |island: &Island<T>| {
            Ok::<_, Infallible>(island.has_material(&|tag| tags.contains(&tag)))
        };
        let Ok(pieces) = self.without_anchor(change, &IslandAnchor::Materials(&tags), is_held);
        pieces
    }

    /// The same for the islands that do not overlap a region, such as all below some depth.
    ///
    /// # Errors
    /// As for [`Terrain::carve`].
    pub fn unsupported_outside(
        &self,
        change: &Change<T>,
        region: impl Into<Shape<T>>,
    ) -> Result<Vec<Island<T>>, Error> {
        region.into().form.solid().with_outline(T::REL_TOL, |region| {
            let is_held = |island: &Island<T>| {
                let area = island.outline();
                let is_within =
                    area.curves().iter().any(|curve| is_deep_in(region, curve, area.tol()));
                Ok(is_within
                    || !area
                        .areas_cut(&Solid::Area(region).plan_on(&area, Operation::Carve)?)
                        .is_empty())
            };
            self.without_anchor(change, &IslandAnchor::Region(region), is_held)
        })?
    }

    fn without_anchor<E>(
        &self,
        change: &Change<T>,
        anchor: &IslandAnchor<'_>,
        is_held: impl Fn(&Island<T>) -> Result<bool, E>,
    ) -> Result<Vec<Island<T>>, E> {
        let outline = &self.data.outline;
        let mut pieces = Vec::new();
        if change.is_empty() {
            return Ok(pieces);
        }
        let small = small_islands(outline, change, anchor);
        for island in small.unwrap_or_else(|| islands_in(outline, change.bounds)) {
            if !is_held(&island)? {
                pieces.push(island);
            }
        }
        Ok(pieces)
    }
}

/// The islands near an edit, except large ones that are shown to be anchored. `None` if that cannot be
/// settled within the budget.
fn small_islands<T: Scalar>(
    outline: &Outline,
    change: &Change<T>,
    anchor: &IslandAnchor<'_>,
) -> Option<Vec<Island<T>>> {
    let mut budget = Budget::of(outline);
    let Near { islands, caves, open } = Near::<T>::traced(outline, change.bounds, &mut budget)?;
    // An edit that has met no edge has changed only materials.
    let is_within_one = islands.is_empty() && caves.is_empty() && open.is_empty();
    let center = change.bounds.center();
    if is_within_one && change.bounds.is_finite() && outline.holds(center) {
        let (_, edge) =
            outline.first_exit(Line { origin: center, direction: Xy::ASKEW }, |_| true)?;
        anchor.find_path(outline, edge as u32, &mut budget)?;
    } else if is_within_one && outline.at_infinity {
        return None;
    }
    for edge in caves.iter().map(|cave| cave[0]).chain(open) {
        let curve = &outline.curves()[edge as usize];
        let is_ours = |hole: &Loop<T>| {
            hole.curves().any(|edge| edge.is_within(outline.tol(), curve.midpoint()))
        };
        if !islands.iter().flat_map(Island::holes).any(is_ours) {
            anchor.find_path(outline, edge, &mut budget)?;
        }
    }
    Some(islands)
}

fn is_deep_in(region: &Outline, edge: &Curve, tol: f64) -> bool {
    let middle = edge.midpoint();
    region.holds(middle) && !region.passes(middle, MARGIN * tol)
}

impl IslandAnchor<'_> {
    /// Finds a path through the solid from an edge to this anchor. `None` if there is none, or the budget
    /// runs out.
    fn find_path(&self, outline: &Outline, mut edge: u32, budget: &mut Budget) -> Option<()> {
        let margin = MARGIN * outline.tol();
        let mut target = None;
        let mut least = f64::INFINITY;
        while !self.holds(outline, edge) {
            budget.spend(1)?;
            let curve = &outline.curves()[edge as usize];
            let goal = (*target.get_or_insert_with(|| self.near(outline, curve.midpoint())))?;
            // At a vertex, the normal does not tell which ways lead into the solid.
            let closest = curve.closest(goal);
            let is_at_vertex = [curve.a, curve.b].iter().any(|end| end.is_within(margin, closest));
            let start = if is_at_vertex { curve.midpoint() } else { closest };
            let distance = (goal - start).length();
            let direction = (goal - start).unit()?;
            if distance >= least || curve.normal_at(start).dot(direction) > MAX_COSINE {
                edge = outline.successor(edge)?;
                continue;
            }
            match outline.first_exit(Line { origin: start, direction }, |_| true) {
                Some((length, exit)) if length <= distance + margin => {
                    // It may have left the solid at once, across a sliver.
                    let is_sure = length > margin;
                    edge = if is_sure { exit as u32 } else { outline.successor(edge)? };
                    least = distance - length;
                }
                _ if outline.holds(start + direction * (0.5 * distance)) => break,
                _ => return None,
            }
        }
        Some(())
    }

    fn holds(&self, outline: &Outline, edge: u32) -> bool {
        match self {
            Self::Materials(tags) => tags.contains(&outline.second_tag(edge)),
            Self::Region(region) => {
                is_deep_in(region, &outline.curves()[edge as usize], outline.tol())
            }
        }
    }

    /// A point of the anchor near `point`, but not always the nearest.
    fn near(&self, outline: &Outline, point: Xy) -> Option<Xy> {
        let mut nearest = (f64::INFINITY, None);
        let mut offer = |place: Xy| {
            let distance = (place - point).length();
            if distance < nearest.0 {
                nearest = (distance, Some(place));
            }
            nearest.0
        };
        match self {
            Self::Region(region) => {
                let depth = 4.0 * MARGIN * outline.tol();
                region.near(point, f64::INFINITY, |_, curve| {
                    let place = curve.closest(point);
                    let inside = place - curve.normal_at(place) * depth;
                    offer(if region.holds(inside) { inside } else { curve.midpoint() })
                });
            }
            Self::Materials(tags) => {
                let borders = outline.borders()?;
                let is_anchor = |at: u32| {
                    borders.border(at).sides().iter().flatten().any(|tag| tags.contains(tag))
                };
                // Four rays find a wide layer of anchor material without visiting every nearer border.
                let mut limit = f64::INFINITY;
                for direction in [Xy::ASKEW, Xy::ASKEW.left(), -Xy::ASKEW, Xy::ASKEW.right()] {
                    let line = Line { origin: point, direction };
                    borders.along_dyn(&SweptBox::around(line, 0.0), limit, &mut |at, curve| {
                        if is_anchor(at) {
                            borders.cross_ahead(curve, &line, |crossing| {
                                limit = offer(line.at(crossing.distance))
                            });
                        }
                        limit
                    });
                }
                if limit == f64::INFINITY {
                    borders.near(point, limit, |at, curve| {
                        if is_anchor(at) {
                            limit = offer(curve.midpoint());
                        }
                        limit
                    });
                }
            }
        }
        nearest.1
    }
}

//! What an area is made of.
//!
//! Each edge of an outline knows the material behind it. The *borders* between materials have a store and an
//! index of their own, so a query of the outline never meets them. Edges and borders share their vertices
//! bit for bit, and those of each material close up.

mod infer;
mod islands;
mod layers;
mod overlay;
mod part;

pub(crate) use layers::Layers;
pub(crate) use overlay::{Edit, Operation};
pub(crate) use part::{Part, TagFilter};

use super::rays::NearestCrossing;
use super::{Outline, area_and_centroid};
use crate::arrangement::{Counts, Label, key_of};
use crate::edge::{Curve, LabeledCurve, Material};
use crate::history::Checksum;
use crate::math::{Aabb, Line, StableSort, Transform, Xy};
use crate::ray::Tag;
use alloc::{boxed::Box, vec::Vec};
use once_cell::race::OnceBox;

#[derive(Clone, Debug)]
pub(super) enum Materials {
    /// The whole area has one material, which is also every edge's tag.
    One(Tag),
    /// `far` is the material at infinity in the direction [`Xy::ASKEW`], if the solid extends there.
    Many { borders: Box<Outline>, far: Tag },
    /// The edges have several tags, and no materials were given. This caches the area with [inferred](infer)
    /// ones.
    Unknown(OnceBox<Outline>),
}

impl Materials {
    pub fn of_edges(curves: &[Curve]) -> Self {
        let first = curves.first().map_or(Tag::default(), |curve| curve.tag);
        if curves.iter().all(|curve| curve.tag == first) {
            Self::One(first)
        } else {
            Self::Unknown(OnceBox::new())
        }
    }
}

pub(crate) fn label_of(layer: u32, labeled: &LabeledCurve) -> Label {
    labeled.sides().map(|side| side.map(|tag| key_of(layer, tag)))
}

impl Outline {
    /// The area with these edges and borders, and a material far off in the direction [`Xy::ASKEW`].
    pub fn of_labeled(
        labeled: Vec<LabeledCurve>,
        far: Material,
        rel_tol: f64,
        magnitude: f64,
    ) -> Self {
        let first = far.or(labeled.first().map(|first| first.left)).unwrap_or_default();
        let is_of_one = labeled
            .iter()
            .all(|edge| edge.sides() == [Some(first), None] && edge.curve.tag == first);
        let store = |are_borders: bool| {
            let chosen = labeled.iter().filter(|edge| edge.right.is_some() == are_borders);
            let mut curves = Vec::with_capacity(chosen.clone().count());
            curves.extend(chosen.clone().map(|edge| edge.curve));
            let mut outline = Self::new(curves, far.is_some() && !are_borders, rel_tol, magnitude);
            for (at, edge) in (0..).zip(chosen) {
                outline.set_second_tag(at, edge.right.unwrap_or(edge.left));
            }
            outline
        };
        let mut outline = store(false);
        outline.materials = if is_of_one {
            Materials::One(first)
        } else {
            Materials::Many { borders: Box::new(store(true)), far: far.unwrap_or_default() }
        };
        outline
    }

    #[cfg(feature = "serde")]
    pub fn has_materials(&self) -> bool {
        !matches!(self.materials, Materials::Unknown(_))
    }

    /// The area with known materials, which are inferred if necessary.
    #[inline]
    pub fn with_materials(&self) -> &Self {
        match &self.materials {
            Materials::Unknown(inferred) => {
                inferred.get_or_init(|| Box::new(self.inferred(&|_| false)))
            }
            _ => self,
        }
    }

    /// The area's only material, if it is known to have just one. Every edge then has that tag.
    #[inline]
    pub fn single_material(&self) -> Option<Tag> {
        if let Materials::One(tag) = self.materials { Some(tag) } else { None }
    }

    /// The borders. A border's tag is the material on its left, and its second tag is the material on its
    /// right.
    #[inline]
    pub fn borders(&self) -> Option<&Self> {
        if let Materials::Many { borders, .. } = &self.materials { Some(borders) } else { None }
    }

    /// The number of edges and borders.
    pub fn curve_count(&self) -> usize {
        self.curves().len() + self.borders().map_or(0, |borders| borders.curves().len())
    }

    /// The store of borders, created empty if there is none.
    pub fn borders_mut(&mut self) -> &mut Self {
        if self.borders().is_none() {
            let borders = Box::new(Self::new(Vec::new(), false, self.rel_tol, self.magnitude));
            self.materials = Materials::Many { borders, far: self.far_tag() };
        }
        let Materials::Many { borders, .. } = &mut self.materials else { unreachable!() };
        borders
    }

    /// Sets the material far off, and makes it the only one if there are to be no borders.
    pub fn set_far_tag(&mut self, tag: Tag, has_borders: bool) {
        match &mut self.materials {
            Materials::Many { far, .. } if has_borders => *far = tag,
            materials => *materials = Materials::One(tag),
        }
    }

    /// The only material, or else the material at infinity.
    pub fn far_tag(&self) -> Tag {
        match self.materials {
            Materials::One(tag) | Materials::Many { far: tag, .. } => tag,
            Materials::Unknown(_) => Tag::default(),
        }
    }

    /// What is far off in the direction [`Xy::ASKEW`].
    pub fn far(&self) -> Material {
        self.at_infinity.then(|| self.far_tag())
    }

    #[inline(always)]
    pub fn edge(&self, at: u32) -> LabeledCurve {
        LabeledCurve { curve: self.curves()[at as usize], left: self.second_tag(at), right: None }
    }

    /// The labeled curve at an index, when `self` is a store of borders.
    #[inline(always)]
    pub fn border(&self, at: u32) -> LabeledCurve {
        let curve = self.curves()[at as usize];
        LabeledCurve { curve, left: curve.tag, right: Some(self.second_tag(at)) }
    }

    /// All the edges, and then all the borders.
    pub fn each_labeled(&self) -> impl Iterator<Item = LabeledCurve> {
        let places = |store: &Self| 0..store.curves().len() as u32;
        let borders = self
            .borders()
            .into_iter()
            .flat_map(move |borders| places(borders).map(|at| borders.border(at)));
        places(self).map(|at| self.edge(at)).chain(borders)
    }

    /// All edges and then all borders, in a canonical order.
    pub fn labeled(&self) -> Vec<LabeledCurve> {
        let mut all: Vec<_> = self.each_labeled().collect();
        all.stable_sort_by(|p, q| {
            let kind = p.right.is_some().cmp(&q.right.is_some());
            kind.then_with(|| p.curve.order(&q.curve)).then_with(|| p.sides().cmp(&q.sides()))
        });
        all
    }

    pub fn without_walls(&self) -> Self {
        let labeled = self.each_labeled().filter(|edge| !edge.curve.is_wall()).collect();
        Self::of_labeled(labeled, self.far(), self.rel_tol, self.magnitude)
    }

    /// As [`Self::gather`], for the edges and then the borders.
    pub(super) fn gather_labeled(&self, bounds: Aabb) -> Vec<(u32, LabeledCurve)> {
        let mut all: Vec<_> =
            self.gather(bounds).1.into_iter().map(|at| (at, self.edge(at))).collect();
        if let Some(borders) = self.borders() {
            all.extend(borders.gather(bounds).1.into_iter().map(|at| (at, borders.border(at))));
        }
        all
    }

    /// The area and its materials in another place.
    pub fn placed_with_materials(&self, transform: &Transform) -> Self {
        let source = self.with_materials();
        let transform = &source.clear_of_askew(transform);
        let mut labeled = source.labeled();
        let direction = transform.local_direction(Xy::ASKEW);
        let mut counts = Counts::of(source.far());
        for edge in &mut labeled {
            counts.cross(label_of(0, edge), edge.curve.far_winding_delta(direction));
            edge.curve = edge.curve.placed(transform);
        }
        let far = counts.layers().next();
        Self::of_labeled(labeled, far, self.rel_tol, transform.magnitude(self.magnitude))
    }

    /// What is at a point, with no tolerance.
    pub fn material_at(&self, point: Xy) -> Material {
        let borders = match &self.materials {
            Materials::One(tag) => return self.holds(point).then_some(*tag),
            Materials::Many { borders, .. } => borders,
            Materials::Unknown(_) => return self.with_materials().material_at(point),
        };
        if !self.bounds().contains(point) {
            return None;
        }
        let line = Line { origin: point, direction: Xy::ASKEW };
        let mut nearest = NearestCrossing::new(self.far());
        self.offer_crossings(&line, &mut nearest, |at, enters| {
            (!enters).then(|| self.second_tag(at))
        });
        borders.offer_crossings(&line, &mut nearest, |at, enters| {
            borders.border(at).sides()[usize::from(enters)]
        });
        let winding_of = |labeled: LabeledCurve, times: i32| {
            let mut counts = Counts::default();
            counts.cross(label_of(0, &labeled), times);
            counts
        };
        let crossings =
            |reach: f64| {
                let mut all = self
                    .crossings_ahead(&line, reach, &|at, times| winding_of(self.edge(at), times));
                all.extend(borders.crossings_ahead(&line, reach, &|at, times| {
                    winding_of(borders.border(at), times)
                }));
                all
            };
        nearest.verdict().unwrap_or_else(|reach| {
            self.first_winding(reach, &crossings).map_or(self.far(), |sum| sum.layers().next())
        })
    }

    /// Whether an edge or a border passes within `distance` of a point.
    pub(super) fn any_passes(&self, point: Xy, distance: f64) -> bool {
        self.passes(point, distance)
            || self.borders().is_some_and(|borders| borders.passes(point, distance))
    }

    /// Each material's curves, with it on their left and as their tag, in the order of the tags.
    pub fn half_edges(&self) -> Vec<Curve> {
        half_edges(&self.with_materials().labeled())
    }

    /// The part that is of one material.
    pub fn area_of(&self, tag: Tag) -> Self {
        let half_edges = self.each_labeled().flat_map(|edge| edge.half_edges());
        let labeled = half_edges.filter(|curve| curve.tag == tag).map(LabeledCurve::plain);
        Self::of_labeled(
            labeled.collect(),
            self.far().filter(|&far| far == tag),
            self.rel_tol,
            self.magnitude,
        )
    }

    /// Each material, and its area, in order.
    pub fn areas(&self) -> Vec<(Tag, f64)> {
        areas(&self.half_edges(), self.with_materials().far())
    }

    /// The checksum of the borders and the far material. Zero if there are no borders and that material is
    /// absent or 0.
    pub(super) fn materials_checksum(&self) -> u64 {
        let borders = self.borders().map_or(0, Self::sum_of_curves);
        match (borders, self.far().unwrap_or_default()) {
            (0, Tag(0)) => 0,
            (_, far) => Checksum::of(borders).word(far.0).0,
        }
    }
}

/// See [`Outline::half_edges`].
pub(crate) fn half_edges(labeled: &[LabeledCurve]) -> Vec<Curve> {
    let mut curves: Vec<_> = labeled.iter().flat_map(LabeledCurve::half_edges).collect();
    curves.stable_sort_by(|p, q| p.tag.cmp(&q.tag));
    curves
}

/// The area enclosed by each material's half-edges, if positive. The far material's area is infinite.
fn areas(half_edges: &[Curve], far: Material) -> Vec<(Tag, f64)> {
    let area = |curves: &[Curve]| (curves[0].tag, area_and_centroid(curves.iter()).0);
    let mut areas: Vec<_> = half_edges.chunk_by(|p, q| p.tag == q.tag).map(area).collect();
    areas.retain(|&(tag, area)| area > 0.0 && Some(tag) != far);
    if let Some(far) = far {
        areas.insert(areas.partition_point(|&(tag, _)| tag < far), (far, f64::INFINITY));
    }
    areas
}

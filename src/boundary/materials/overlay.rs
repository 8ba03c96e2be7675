//! Edits that keep track of materials. Each takes the quickest of three paths: the plain boolean if there is
//! only one material, the direct path for a convex brush whose inside ends up uniform, or else the labeled
//! sweep.

use super::{Layers, areas, half_edges, label_of};
use crate::Error;
use crate::arrangement::{
    Arrangement, CROSSINGS_PER_CURVE, Counts, Cuts, Input, Label, Labels, Painter, Winding,
    anchored,
};
use crate::boundary::direct::Brush;
use crate::boundary::edit::{CHECK_CLEARANCE, WINDOW};
use crate::boundary::{Boolean, BooleanOp, ClipShape, Outline, Patch};
use crate::edge::{Curve, LabeledCurve, Material};
use crate::math::float::max;
use crate::math::tolerance::tolerance;
use crate::math::{Aabb, StableSort, Xy};
use crate::ray::Tag;
use alloc::vec::Vec;
use smallvec::SmallVec;

/// Layers are laid in one sweep if no more than this many overlap, and they keep to [`CROSSINGS_PER_CURVE`].
const MAX_DEPTH: usize = 32;

/// What a brush does.
#[derive(Clone, Copy)]
pub(crate) enum Operation<'a> {
    Carve,
    /// Carves the materials that pass a test.
    CarveOnly(&'a dyn Fn(Tag) -> bool),
    /// Carves all that is outside it.
    Clip,
    Fill,
    /// Fills only open space.
    FillEmpty,
    /// Fills only the solid.
    Paint,
    /// Paints, but every edge keeps its tag.
    Assign,
    /// Empties its first layer, and fills the others, which lie within that.
    Replace,
}

impl Operation<'_> {
    /// Whether it takes solid away, and has no use for the brush's materials.
    pub fn is_cut(self) -> bool {
        matches!(self, Self::Carve | Self::CarveOnly(_) | Self::Clip)
    }

    /// The boolean that has the same reach.
    pub fn as_boolean(self) -> BooleanOp {
        match self {
            Self::Fill | Self::FillEmpty | Self::Replace => BooleanOp::Union,
            Self::Clip => BooleanOp::Intersection,
            _ => BooleanOp::Difference,
        }
    }

    /// The box round all that a brush can change.
    #[inline]
    fn reach(self, clip: &ClipShape<'_>) -> Aabb {
        if clip.at_infinity == matches!(self, Self::Clip) { clip.bounds } else { Aabb::EVERYTHING }
    }

    fn material(self, old: Material, new: &Counts) -> Material {
        let mut layers = new.layers();
        let top = layers.next();
        match self {
            Self::Carve => old.filter(|_| top.is_none()),
            Self::CarveOnly(is_dug) => old.filter(|&tag| top.is_none() || !is_dug(tag)),
            Self::Clip => old.filter(|_| top.is_some()),
            Self::Fill => top.or(old),
            Self::FillEmpty => old.or(top),
            Self::Paint | Self::Assign => old.map(|tag| top.unwrap_or(tag)),
            Self::Replace if top.is_none() => old,
            Self::Replace => layers.next().and(top),
        }
    }
}

/// A planned edit of an area and its materials.
pub(crate) struct Edit {
    pub edges: Patch,
    /// `None` if the result is all of one material.
    pub borders: Option<Patch>,
    /// The box round the brush.
    pub reach: Aabb,
    /// See [`Outline::far_tag`].
    far_tag: Tag,
}

impl Edit {
    /// Raises the result's magnitude to the least that the added curves need.
    pub fn cover_added_curves(&mut self, rel_tol: f64) {
        let patches = [&self.edges].into_iter().chain(&self.borders);
        let added = patches.flat_map(|patch| &patch.added);
        let magnitude =
            added.map(|curve| curve.least_magnitude(rel_tol)).fold(self.edges.magnitude, max);
        self.edges.magnitude = magnitude;
        if let Some(borders) = &mut self.borders {
            borders.magnitude = magnitude;
        }
    }

    fn checked(self) -> Result<Self, Error> {
        Ok(Self { edges: self.edges.checked()?, ..self })
    }
}

/// The curves that an edit removes, each with its place among the edges or the borders, and those that it adds.
type LabeledExchange = (Vec<(u32, LabeledCurve)>, Vec<LabeledCurve>);

/// One edit in a sweep.
struct Overlay<'a> {
    operation: Operation<'a>,
    old: &'a [(u32, LabeledCurve)],
    layers: &'a Layers,
}

impl Painter for Overlay<'_> {
    fn material(&self, old: Material, new: &Counts) -> Material {
        self.operation.material(old, new)
    }

    fn surface(&self, material: Tag, old: Option<u32>, new: Option<u32>) -> Tag {
        let is_kept = |edge: &LabeledCurve| {
            edge.left == material || matches!(self.operation, Operation::Assign)
        };
        let old = old.map(|source| &self.old[source as usize].1);
        if let Some(old) = old.filter(|old| old.right.is_none() && is_kept(old)) {
            return old.curve.tag;
        }
        // A surface that a carve exposes inside its brush also takes the brush's tag.
        let Layers { curves, labels, .. } = self.layers;
        let is_cut = self.operation.is_cut();
        let at = new.map(|source| source as usize - self.old.len()).or(is_cut.then_some(0));
        let is_its_own = |at: &usize| labels[*at][0].is_some_and(|key| key as u32 == material.0);
        let mark = at.filter(|at| *at < curves.len() && (is_cut || is_its_own(at)));
        mark.map(|at| curves[at].tag).filter(|&tag| tag != Tag::default()).unwrap_or(material)
    }
}

impl Outline {
    /// Plans an edit by a brush of one material. New edges take the tags of the brush's edges, or the
    /// material's tag where those are 0.
    #[inline]
    pub(crate) fn plan_brush(
        &self,
        operation: Operation<'_>,
        clip: ClipShape<'_>,
        material: Tag,
    ) -> Result<Edit, Error> {
        let quick = self.plan_of_one(operation, clip, material);
        let edit = quick.or_else(|| self.plan_directly(operation, &clip, material));
        edit.map_or_else(
            || {
                let mut layers = Layers::default();
                layers.push_clip(&clip, material);
                self.plan_layers(operation, &layers)
            },
            Edit::checked,
        )
    }

    /// The plain boolean, if the result is all of one material.
    #[inline(always)]
    fn plan_of_one(
        &self,
        operation: Operation<'_>,
        clip: ClipShape<'_>,
        material: Tag,
    ) -> Option<Edit> {
        let is_empty = self.curves().is_empty() && !self.at_infinity;
        let own = self.single_material()?;
        let tag = match operation {
            Operation::Carve | Operation::Clip => own,
            Operation::CarveOnly(is_dug) if is_dug(own) => own,
            Operation::Fill | Operation::FillEmpty if own == material || is_empty => material,
            _ => return None,
        };
        let plan = |clip: ClipShape<'_>| {
            let edges = self.plan(&Boolean::new(clip, operation.as_boolean()));
            Edit { edges, borders: None, reach: operation.reach(&clip), far_tag: tag }
        };
        if clip.curves.iter().all(|curve| curve.tag == tag) {
            return Some(plan(clip));
        }
        if clip.curves.iter().any(|curve| curve.tag != tag && curve.tag != Tag::default()) {
            return None;
        }
        let tagged: SmallVec<[Curve; 4]> =
            clip.curves.iter().map(|&curve| Curve { tag, ..curve }).collect();
        Some(plan(ClipShape { curves: &tagged, ..clip }))
    }

    /// The direct path, unless something is near a tie, or some of what is in the brush stays.
    fn plan_directly(
        &self,
        operation: Operation<'_>,
        clip: &ClipShape<'_>,
        material: Tag,
    ) -> Option<Edit> {
        let (inside, is_dug): (Material, &dyn Fn(Tag) -> bool) = match operation {
            Operation::Carve => (None, &|_| true),
            Operation::CarveOnly(is_dug) => (None, is_dug),
            Operation::Fill => (Some(material), &|_| true),
            _ => return None,
        };
        let magnitude = self.magnitude_with(clip.magnitude, operation.as_boolean());
        let tol = tolerance(self.rel_tol, magnitude);
        let window = clip.bounds.grown(WINDOW * tol);
        if !clip.is_convex || clip.at_infinity || !window.is_finite() {
            return None;
        }
        let mut brush = Brush::new(clip, tol)?;
        let mut patches = self.empty_patches(magnitude, self.at_infinity);
        let stores = [Some(self), self.borders()];
        for (is_border, (store, patch)) in
            [false, true].into_iter().zip(stores.into_iter().zip(&mut patches))
        {
            let Some(store) = store else { continue };
            let places = store.places_near(window);
            if !places.is_empty() {
                patch.removed.reserve(places.len());
                patch.added.reserve(8);
                patch.second_tags.reserve(8);
            }
            for at in places {
                let curve = &store.curves()[at as usize];
                let second = store.second_tag(at);
                let sides =
                    if is_border { [Some(curve.tag), Some(second)] } else { [Some(second), None] };
                if brush.trim(curve, sides, &mut patch.added)? {
                    if !sides.into_iter().flatten().all(is_dug) {
                        return None;
                    }
                    patch.removed.push((at, *curve));
                    patch.pad_second_tags(second);
                }
            }
        }
        let mut is_all_dug = true;
        brush.add_sides(
            inside,
            |point| self.material_at(point),
            |part, outside| {
                is_all_dug &= outside.is_none_or(is_dug);
                if let Some(labeled) = LabeledCurve::between(part, [inside, outside]) {
                    add(&mut patches, &labeled.marked(part.tag));
                }
            },
        )?;
        is_all_dug.then(|| self.edit_of(patches, self.far(), clip.bounds))
    }

    /// Works out any edit.
    pub(crate) fn plan_layers(
        &self,
        operation: Operation<'_>,
        layers: &Layers,
    ) -> Result<Edit, Error> {
        let clip = layers.as_clip();
        let magnitude = self.magnitude_with(clip.magnitude, operation.as_boolean());
        let tol = tolerance(self.rel_tol, magnitude);
        let reach = operation.reach(&clip);
        let window = reach.grown(WINDOW * tol);
        let old = self.gather_labeled(window);
        let overlay = Overlay { operation, old: &old, layers };
        let (result, unresolved) = self.swept(&overlay, tol, Cuts::JoinedWithin(tol));

        // A curve that has come through whole stays where it is.
        let mut is_kept = alloc::vec![false; old.len()];
        let is_new = |(labeled, source): &(LabeledCurve, u32)| {
            old.get(*source as usize).is_none_or(|(_, old)| old != labeled)
                || core::mem::replace(&mut is_kept[*source as usize], true)
        };
        let added = result.into_iter().filter(is_new).map(|(labeled, _)| labeled).collect();
        let removed = old.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept).map(|(old, _)| *old);
        let exchange = (removed.collect(), added);
        let unresolved = match unresolved {
            None if window.is_finite() => self.wrong_material(&overlay, &exchange, tol),
            unresolved => unresolved,
        };

        let far = operation.material(self.far(), &layers.at_infinity);
        let mut patches = self.empty_patches(magnitude, far.is_some());
        for (at, labeled) in &exchange.0 {
            patches[usize::from(labeled.right.is_some())].removed.push((*at, labeled.curve));
        }
        exchange.1.iter().for_each(|labeled| add(&mut patches, labeled));
        patches[0].unresolved = unresolved;
        self.edit_of(patches, far, reach).checked()
    }

    /// The curves that replace the old ones, each with the index of its source, and any unresolved point.
    fn swept(
        &self,
        overlay: &Overlay<'_>,
        snap: f64,
        cuts: Cuts,
    ) -> (Vec<(LabeledCurve, u32)>, Option<Xy>) {
        let Layers { curves: new, labels: new_labels, at_infinity, .. } = overlay.layers;
        let old: Vec<Curve> = overlay.old.iter().map(|(_, labeled)| labeled.curve).collect();
        let old_labels: Vec<Label> =
            overlay.old.iter().map(|(_, labeled)| label_of(0, labeled)).collect();
        let labels =
            Labels { old: &old_labels, new: new_labels, at_infinity, max_depth: usize::MAX };
        let input =
            Input { old: &old, labels: Some(&labels), ..Input::of(new, snap, self.rel_tol) };
        let passes = |point: Xy, distance: f64| self.any_passes(point, distance);
        anchored(input, &|point| self.material_at(point), &passes, |arrangement| {
            let result = arrangement.labeled_boundary(overlay, cuts);
            (result.expect("the depth has no limit"), arrangement.unresolved)
        })
    }

    /// The area that some layers cover. `None` if they overlap so much that it pays to lay them in groups.
    pub(crate) fn of_layers(layers: &Layers, rel_tol: f64) -> Result<Option<Self>, Error> {
        let Layers { curves, labels, at_infinity, magnitude, .. } = layers;
        let tol = tolerance(rel_tol, *magnitude);
        let labels = Labels { old: &[], new: labels, at_infinity, max_depth: MAX_DEPTH };
        let input = Input { labels: Some(&labels), ..Input::of(curves, tol, rel_tol) };
        let Ok(arrangement) = Arrangement::limited(input, CROSSINGS_PER_CURVE * curves.len() + 64)
        else {
            return Ok(None);
        };
        if let Some(near) = arrangement.unresolved {
            return Err(Error::Unresolved { near: near.to_array() });
        }
        let overlay = Overlay { operation: Operation::Fill, old: &[], layers };
        let result = arrangement.labeled_boundary(&overlay, Cuts::JoinedWithin(tol));
        let labeled = result.map(|result| result.into_iter().map(|(labeled, _)| labeled).collect());
        Ok(labeled.map(|labeled| {
            Self::of_labeled(labeled, at_infinity.layers().next(), rel_tol, *magnitude)
        }))
    }

    /// As [`Self::excerpt`], with the borders.
    pub(crate) fn labeled_excerpt(&self, clip: ClipShape<'_>) -> Vec<LabeledCurve> {
        if let Some(tag) = self.single_material() {
            let plain = |curve: Curve| LabeledCurve::plain(Curve { tag, ..curve });
            return self.excerpt(clip).into_iter().map(plain).collect();
        }
        let tol = tolerance(self.rel_tol, max(self.magnitude, clip.magnitude));
        let old = self.gather_labeled(if clip.at_infinity {
            Aabb::EVERYTHING
        } else {
            clip.bounds.grown(WINDOW * tol)
        });
        let mut layers = Layers::default();
        layers.push_clip(&clip, Tag::default());
        let overlay = Overlay { operation: Operation::Clip, old: &old, layers: &layers };
        self.swept(&overlay, tol, Cuts::Kept).0.into_iter().map(|(labeled, _)| labeled).collect()
    }

    /// Spot-checks an edit at a few points that are clear of all curves. Returns a point with the wrong
    /// material.
    fn wrong_material(
        &self,
        overlay: &Overlay<'_>,
        (removed, added): &LabeledExchange,
        tol: f64,
    ) -> Option<Xy> {
        let Layers { curves, labels, at_infinity, .. } = overlay.layers;
        let clearance = CHECK_CLEARANCE * tol;
        let is_wrong = |&point: &Xy| {
            if self.any_passes(point, clearance)
                || curves.iter().any(|curve| curve.is_within(clearance, point))
            {
                return false;
            }
            let mut new = at_infinity.clone();
            for (curve, &label) in curves.iter().zip(labels) {
                new.cross(label, self.winding([curve], point));
            }
            let mut change = Counts::default();
            for (labeled, sign) in added
                .iter()
                .map(|curve| (curve, 1))
                .chain(removed.iter().map(|(_, curve)| (curve, -1)))
            {
                change.cross(label_of(0, labeled), sign * self.winding([&labeled.curve], point));
            }
            let old = self.material_at(point);
            Counts::of(old).plus(&change, 1) != Counts::of(overlay.material(old, &new))
        };
        overlay.layers.as_clip().test_points(clearance).find(is_wrong)
    }

    /// One for the edges, and one for the borders.
    fn empty_patches(&self, magnitude: f64, at_infinity: bool) -> [Patch; 2] {
        [at_infinity, false].map(|at_infinity| Patch {
            removed: Vec::new(),
            added: Vec::new(),
            second_tags: Vec::new(),
            at_infinity,
            magnitude,
            unresolved: None,
        })
    }

    fn edit_of(&self, [mut edges, mut borders]: [Patch; 2], far: Material, reach: Aabb) -> Edit {
        if edges.added.is_empty() && borders.added.is_empty() {
            edges.magnitude = self.magnitude;
            borders.magnitude = self.magnitude;
        }
        // An empty area takes the material of whatever comes first.
        let is_empty = self.curves().is_empty() && !self.at_infinity;
        let first = edges.added.first().map(|curve| curve.tag).or(far).unwrap_or_default();
        let own = self.single_material().map(|tag| if is_empty { first } else { tag });
        let is_of_one = own.filter(|&tag| {
            let is_plain = |(curve, second): (&Curve, Tag)| curve.tag == tag && second == tag;
            borders.added.is_empty()
                && far.is_none_or(|far| far == tag)
                && edges.entries().all(is_plain)
        });
        let far_tag = is_of_one.or(far).unwrap_or_default();
        Edit { edges, borders: is_of_one.is_none().then_some(borders), reach, far_tag }
    }

    /// Makes an edit that was planned on the area as it is now. Returns a box round the curves that it removed
    /// and added, or the whole plane if it has changed what is far off.
    #[inline]
    pub(crate) fn apply_edit(&mut self, edit: &Edit) -> Aabb {
        let far = self.far();
        let mut touched = self.apply(&edit.edges);
        if let Some(patch) = &edit.borders {
            let borders = self.borders_mut();
            borders.magnitude = patch.magnitude;
            if !(patch.removed.is_empty() && patch.added.is_empty()) {
                touched = touched.union(borders.apply(patch));
            }
        }
        self.set_far_tag(edit.far_tag, edit.borders.is_some());
        if far == self.far() { touched } else { Aabb::EVERYTHING }
    }

    /// How much of each material a planned cut takes away, in the order of the tags.
    pub(crate) fn areas_cut(&self, edit: &Edit) -> Vec<(Tag, f64)> {
        let mut changed = Vec::new();
        changed.extend(edit.edges.removed.iter().map(|&(at, _)| self.edge(at)));
        let undone = |(curve, second): (&Curve, Tag), is_border: bool| {
            let left = if is_border { curve.tag } else { second };
            LabeledCurve { curve: curve.reversed(), left, right: is_border.then_some(second) }
        };
        changed.extend(edit.edges.entries().map(|entry| undone(entry, false)));
        if let Some((borders, patch)) = self.borders().zip(edit.borders.as_ref()) {
            changed.extend(patch.removed.iter().map(|&(at, _)| borders.border(at)));
            changed.extend(patch.entries().map(|entry| undone(entry, true)));
        }
        // Sort, so that the rounding of the sum does not depend on storage order.
        changed.stable_sort_by(|p, q| p.curve.order(&q.curve));
        if edit.reach.is_finite() {
            // The removed and added parts of an endless line cancel, so any point of it can replace the far
            // end.
            for LabeledCurve { curve, .. } in &mut changed {
                let near = curve.foot(edit.reach.center());
                [curve.a, curve.b] =
                    [curve.a, curve.b].map(|end| if end.is_far() { near } else { end });
            }
        }
        let gone = self.far().filter(|_| !edit.edges.at_infinity);
        areas(&half_edges(&changed), gone)
    }
}

#[inline(always)]
fn add(patches: &mut [Patch; 2], labeled: &LabeledCurve) {
    let patch = &mut patches[usize::from(labeled.right.is_some())];
    patch.added.push(labeled.curve);
    patch.pad_second_tags(labeled.right.unwrap_or(labeled.left));
}

impl Patch {
    /// Gives a second tag to the curves that have just been added.
    #[inline(always)]
    fn pad_second_tags(&mut self, tag: Tag) {
        self.second_tags.resize(self.added.len(), tag);
    }
}

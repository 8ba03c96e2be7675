//! Asking what ground is made of, and the edits that depend on that.

use super::{Change, Terrain, TerrainData};
use crate::Error;
use crate::boundary::Operation;
use crate::csg::{Form, Shape, Solid};
use crate::edge::Material;
use crate::math::float::max;
use crate::math::tolerance::tolerance;
use crate::math::{Aabb, Scalar, Xy, wide_xy};
use crate::ray::Tag;
use alloc::{sync::Arc, vec::Vec};
use core::ops::Deref;
use smallvec::SmallVec;

/// What a dig has changed, and how much of each material it took. It has the methods of a [`Change`].
#[derive(Clone, Debug, PartialEq)]
pub struct Dug<T: Scalar = f32> {
    change: Change<T>,
    areas: Vec<(Tag, T)>,
}

impl<T: Scalar> Dug<T> {
    /// The area removed from one material.
    pub fn area_of(&self, tag: impl Into<Tag>) -> T {
        let tag = tag.into();
        self.areas.iter().find(|(other, _)| *other == tag).map_or(T::narrow(0.0), |&(_, area)| area)
    }

    /// Each material that was removed, and its area, in the order of the tags.
    pub fn materials(&self) -> &[(Tag, T)] {
        &self.areas
    }
}

impl<T: Scalar> Deref for Dug<T> {
    type Target = Change<T>;

    fn deref(&self) -> &Change<T> {
        &self.change
    }
}

impl<T: Scalar> Terrain<T> {
    /// The material at a point, if that is in the solid or on it. On a border it is either.
    #[doc(alias = "material_at")]
    pub fn tag_at(&self, point: impl Into<[T; 2]>) -> Option<Tag> {
        self.data.tag_at(wide_xy(point))
    }

    /// Each material that a shape covers, and how much of it, in the order of the tags.
    ///
    /// # Errors
    /// As for [`Terrain::carve`].
    pub fn materials_under(&self, shape: impl Into<Shape<T>>) -> Result<Vec<(Tag, T)>, Error> {
        let outline = &self.data.outline;
        let edit = shape.into().form.solid().plan_on(outline, Operation::Carve)?;
        Ok(narrowed(outline.areas_cut(&edit)))
    }

    /// The same for the whole terrain, worked out from all edges and borders.
    pub fn materials(&self) -> Vec<(Tag, T)> {
        narrowed(self.data.outline.areas())
    }

    /// The area of one material, worked out from all edges and borders. It has that tag, so as a brush it
    /// [marks](Self::carve) what it bares; [`carve_only`](Self::carve_only) does not.
    pub fn shape_of(&self, tag: impl Into<Tag>) -> Shape<T> {
        Shape::wrap(Form::Area(Arc::new(self.data.outline.area_of(tag.into()))))
    }

    /// [Carves](Self::carve) only some materials. The others keep their exact shape.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// const DIRT: Tag = Tag(1);
    /// const BEDROCK: Tag = Tag(2);
    /// let mut land: Terrain = Terrain::new(Rect::from_corners([0.0, -20.0], [100.0, 0.0])?.tagged(DIRT))?;
    /// land.fill(Rect::from_corners([0.0, -20.0], [100.0, -10.0])?.tagged(BEDROCK))?;
    ///
    /// let dug = land.carve_only(Rect::from_corners([40.0, -50.0], [60.0, 50.0])?, [DIRT])?;
    /// assert_eq!((dug.area_of(DIRT), dug.area_of(BEDROCK)), (200.0, 0.0));
    /// let floor = land.cast(Ray::new([50.0, 0.0], [0.0, -1.0])).unwrap();
    /// assert_eq!((floor.distance, floor.tag), (10.0, BEDROCK));
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Terrain::carve`].
    pub fn carve_only(
        &mut self,
        shape: impl Into<Shape<T>>,
        tags: impl IntoIterator<Item = impl Into<Tag>>,
    ) -> Result<Dug<T>, Error> {
        let tags: SmallVec<[Tag; 8]> = tags.into_iter().map(Into::into).collect();
        self.carve_if(shape, |tag| tags.contains(&tag))
    }

    /// The same for the materials that pass a test, such as all but bedrock.
    ///
    /// # Errors
    /// As for [`Terrain::carve`].
    pub fn carve_if(
        &mut self,
        shape: impl Into<Shape<T>>,
        is_dug: impl Fn(Tag) -> bool,
    ) -> Result<Dug<T>, Error> {
        let (changed, areas) = self.data_mut().dig(shape.into().form.solid(), &is_dug)?;
        Ok(Dug { change: Change::new(changed, &self.data), areas: narrowed(areas) })
    }

    /// [Fills](Self::fill) only where there is nothing, as water or rubble does.
    ///
    /// # Errors
    /// As for [`Terrain::fill`].
    pub fn fill_empty(&mut self, shape: impl Into<Shape<T>>) -> Result<Change<T>, Error> {
        self.edit(shape.into().form.solid(), Operation::FillEmpty)
    }

    /// Gives the solid under a shape that shape's tags as materials, as for a vein of ore. The outline stays.
    ///
    /// # Errors
    /// As for [`Terrain::fill`].
    pub fn paint(&mut self, shape: impl Into<Shape<T>>) -> Result<Change<T>, Error> {
        self.edit(shape.into().form.solid(), Operation::Paint)
    }
}

fn narrowed<T: Scalar>(areas: Vec<(Tag, f64)>) -> Vec<(Tag, T)> {
    areas.into_iter().map(|(tag, area)| (tag, T::narrow(area))).collect()
}

impl TerrainData {
    /// Returns a box round what it changed, and the area of each material that went.
    fn dig(
        &mut self,
        brush: Solid<'_>,
        is_dug: &dyn Fn(Tag) -> bool,
    ) -> Result<(Aabb, Vec<(Tag, f64)>), Error> {
        let edit = brush.plan_on(&self.outline, Operation::CarveOnly(is_dug))?;
        let mut areas = self.outline.areas_cut(&edit);
        // Snapping may have shifted the edges of other materials slightly. That does not count as dug.
        areas.retain(|&(tag, _)| is_dug(tag));
        Ok((self.apply(&edit), areas))
    }

    fn tag_at(&self, point: Xy) -> Material {
        if !point.is_in_range() {
            return None;
        }
        let outline = &self.outline;
        let tol = tolerance(outline.rel_tol, max(outline.magnitude, point.magnitude()));
        // The material of the nearest edge that the point is on.
        let mut nearest = None::<(f64, Tag)>;
        outline.within(Aabb::between(point, point).grown(tol), |at, curve| {
            let rank = ((curve.closest(point) - point).length(), outline.second_tag(at));
            if rank.0 <= tol && nearest.is_none_or(|nearest| rank < nearest) {
                nearest = Some(rank);
            }
        });
        nearest.map(|(_, tag)| tag).or_else(|| outline.material_at(point))
    }
}

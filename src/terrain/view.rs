//! A terrain with some materials left out.

use super::Terrain;
use crate::boundary::TagFilter;
use crate::math::Scalar;
use crate::ray::Tag;

/// A terrain with some of its materials left out. It answers every query of [`Geometry`](crate::Geometry).
#[derive(Clone, Debug)]
#[must_use]
pub struct TerrainView<'a, T: Scalar = f32> {
    pub(crate) terrain: &'a Terrain<T>,
    pub(crate) filter: TagFilter,
}

impl<T: Scalar> Terrain<T> {
    /// The terrain as if some materials were open space, such as water or ladders. Their borders with the
    /// rest are then surfaces. It costs nothing to make.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// const WATER: Tag = Tag(1);
    /// let mut land: Terrain = Terrain::new(Rect::from_corners([0.0, -20.0], [100.0, 0.0])?)?;
    /// land.paint(Circle::new([50.0, 0.0], 8.0)?.tagged(WATER))?;
    /// let down = Ray::new([50.0, 5.0], [0.0, -1.0]);
    /// assert_eq!(land.cast(down).unwrap().distance, 5.0);
    /// assert_eq!(land.without_tags([WATER]).cast(down).unwrap().distance, 13.0);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    pub fn without_tags(
        &self,
        tags: impl IntoIterator<Item = impl Into<Tag>>,
    ) -> TerrainView<'_, T> {
        let hidden = tags.into_iter().map(Into::into).collect();
        TerrainView { terrain: self, filter: TagFilter { hidden, ..TagFilter::default() } }
    }
}

//! The area inside contours.

use super::filled;
use crate::Error;
use crate::arrangement::{Region, Rule};
use crate::csg::Shape;
use crate::edge::Curve;
use crate::math::Scalar;
use crate::path::{Contour, Path};
use crate::primitive::Segment;
use crate::ray::Tag;

/// Which parts of a [`Path`] are solid where its contours cross or lie in each other, as in SVG.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum FillRule {
    /// Those that the contours go round more often one way than the other. A hole runs backward.
    #[default]
    NonZero,
    /// Those that they go round an odd number of times.
    EvenOdd,
}

impl<T: Scalar> Path<T> {
    /// The area inside the contours, each closed by a straight line. Edges that run back over each other
    /// leave no wall, and an empty path gives an empty shape.
    ///
    /// ```
    /// use carve2d::{FillRule, Path, prelude::*};
    ///
    /// let star = Path::from_points([[0.0, 5.0], [3.0, -4.0], [-5.0, 2.0], [5.0, 2.0], [-3.0, -4.0]]);
    /// assert!(star.fill(FillRule::NonZero)?.contains([0.0, 0.0]));
    /// assert!(!star.fill(FillRule::EvenOdd)?.contains([0.0, 0.0]));
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a number is not finite, the accuracy is not positive, or the path is past a [limit](crate#limits).
    pub fn fill(&self, rule: FillRule) -> Result<Shape<T>, Error> {
        let region = Region {
            curves: self.contours()?.0.iter().flat_map(Contour::closed).collect(),
            at_infinity: 0,
        };
        let rule = if rule == FillRule::EvenOdd { Rule::Odd } else { Rule::NonZero };
        filled(&region, rule, 0.0, T::REL_TOL).map(Shape::of_outline)
    }
}

impl<T: Scalar> Shape<T> {
    /// The area inside walls that are given in any order and either way round: where an odd number of
    /// them lie between a point and the outside. For a level's rooms, the rock is its
    /// [complement](Self::complement).
    ///
    /// # Errors
    /// If the walls [do not close](Error::Unresolved), or cross more often than the [limit](crate#limits).
    #[doc(alias("polygonize", "from_segments"))]
    pub fn enclosed_by(walls: impl IntoIterator<Item = Segment<T>>) -> Result<Self, Error> {
        let curves =
            walls.into_iter().map(|wall| Curve::line(wall.convex.a, wall.convex.b, Tag::default()));
        filled(&Region { curves: curves.collect(), at_infinity: 0 }, Rule::Odd, 0.0, T::REL_TOL)
            .map(Self::of_outline)
    }
}

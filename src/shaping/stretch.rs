//! Uneven scale and shear.

use super::filled;
use crate::Error;
use crate::arrangement::{Region, Rule};
use crate::boundary::Outline;
use crate::csg::Shape;
use crate::edge::Curve;
use crate::math::float::{atan2, max};
use crate::math::tolerance::FAR;
use crate::math::{Aabb, Scalar, Xy, check, wide_xy, xy};
use crate::path::{Ellipse, Fitter};
use alloc::vec::Vec;

impl<T: Scalar> Shape<T> {
    /// The shape with an uneven scale or a shear, given as the vectors that `[1, 0]` and `[0, 1]` become.
    /// Straight edges stay exact. Arcs become arcs of ellipses, fitted as in a [`Path`](crate::Path). To
    /// move, turn or scale it evenly, use [`placed`](Self::placed), which is exact.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// let egg = Shape::<f32>::from(Circle::from_radius(1.0)?).transformed([2.0, 0.0], [0.0, 3.0])?;
    /// assert!(egg.contains([0.0, 2.99]) && !egg.contains([2.01, 0.0]));
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the axes are parallel, a number is not finite or is past the [limit](crate#limits), or
    /// as for [`Shape::boundary`].
    #[doc(alias("shear", "skew", "affine", "stretch", "nonuniform_scale"))]
    pub fn transformed(
        &self,
        x_axis: impl Into<[T; 2]>,
        y_axis: impl Into<[T; 2]>,
    ) -> Result<Self, Error> {
        self.stretch([wide_xy(x_axis), wide_xy(y_axis)], None)
    }

    /// The same, with an [accuracy](crate::Path::accuracy) for the arcs.
    ///
    /// # Errors
    /// As for [`Shape::transformed`], or if the accuracy is not positive.
    pub fn transformed_with_accuracy(
        &self,
        x_axis: impl Into<[T; 2]>,
        y_axis: impl Into<[T; 2]>,
        accuracy: T,
    ) -> Result<Self, Error> {
        self.stretch([wide_xy(x_axis), wide_xy(y_axis)], Some(accuracy.widen()))
    }

    fn stretch(&self, [u, v]: [Xy; 2], accuracy: Option<f64>) -> Result<Self, Error> {
        let u = check::point("matrix", u)?;
        let v = check::point("matrix", v)?;
        let matrix = Matrix([xy(u.x, v.x), xy(u.y, v.y)]);
        check::positive("size of the matrix's determinant", matrix.determinant().abs())?;
        let (area, walls) = self
            .form
            .solid()
            .with_outline(T::REL_TOL, |outline| matrix.outline(outline, accuracy))??;
        let area = Self::of_outline(area);
        Ok(if walls.is_empty() {
            area
        } else {
            Self::union([area].into_iter().chain(walls.iter().map(Self::of_wall)))
        })
    }
}

/// A 2×2 matrix, by rows.
struct Matrix([Xy; 2]);

impl Matrix {
    fn determinant(&self) -> f64 {
        self.0[0].cross(self.0[1])
    }

    fn apply(&self, point: Xy) -> Xy {
        xy(self.0[0].dot(point), self.0[1].dot(point))
    }

    /// The unit direction that the matrix maps onto the direction of `image`.
    fn preimage(&self, image: Xy) -> Xy {
        let [first, second] = self.0;
        ((second.right() * image.x + first.left() * image.y) * self.determinant()).unit_or(image)
    }

    fn line(&self, line: &Curve) -> Curve {
        let way = self.apply(line.normal().left()).unit_or(Xy::X);
        let on = self.apply(line.foot(line.midpoint()));
        let [a, b] = [(line.a, -FAR), (line.b, FAR)]
            .map(|(end, far)| if end.is_far() { on + way * far } else { self.apply(end) });
        Curve {
            a,
            b,
            center_or_normal: way.right(),
            radius_or_offset: way.right().dot(on),
            ..*line
        }
    }

    fn arc(&self, arc: &Curve) -> Ellipse {
        let axes = [Xy::X, Xy::X.left()].map(|axis| self.apply(axis * arc.radius()));
        let spoke = arc.a - arc.center();
        Ellipse {
            center: self.apply(arc.center()),
            axes,
            start: atan2(spoke.y, spoke.x),
            sweep: arc.sweep().copysign(arc.signed_radius()),
        }
    }

    /// The area and the walls.
    fn outline(
        &self,
        outline: &Outline,
        accuracy: Option<f64>,
    ) -> Result<(Outline, Vec<Curve>), Error> {
        let sorted = outline.sorted_curves();
        let scale = max(self.0[0].length(), self.0[1].length());
        let around = Curve::bounds_of(sorted.iter().filter(|curve| !curve.is_endless()));
        let corners = [
            around.min,
            around.max,
            xy(around.min.x, around.max.y),
            xy(around.max.x, around.min.y),
        ];
        let bounds = corners
            .into_iter()
            .filter(|point| point.is_finite())
            .map(|point| self.apply(point))
            .fold(Aabb::EMPTY, Aabb::with);
        let fitter = Fitter::new(bounds, accuracy, outline.rel_tol)?;
        let least = super::magnitude(&[], scale * outline.magnitude, outline.rel_tol)?;
        let mut curves = Vec::with_capacity(sorted.len());
        let mut walls = Vec::new();
        for curve in &sorted {
            let first = curves.len();
            match (curve.is_arc(), curve.is_wall()) {
                (true, _) => fitter.ellipse(
                    &self.arc(curve),
                    [curve.a, curve.b].map(|end| self.apply(end)),
                    &mut curves,
                ),
                (_, true) => walls.push(self.line(curve)),
                _ => curves.push(self.line(curve)),
            }
            for part in &mut curves[first..] {
                *part = Curve {
                    tag: curve.tag,
                    ..if self.determinant() < 0.0 { part.reversed() } else { *part }
                };
            }
        }
        // The fits of two arcs that were close may cross.
        let region =
            Region { curves, at_infinity: outline.reaches(self.preimage(Xy::ASKEW)).into() };
        Ok((filled(&region, Rule::Positive, least, outline.rel_tol)?, walls))
    }
}

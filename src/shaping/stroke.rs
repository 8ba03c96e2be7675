//! A path with a width, and a path as walls.

use super::band::{Band, Cap, Corner, Join};
use super::magnitude;
use crate::Error;
use crate::arrangement::Region;
use crate::boundary::Outline;
use crate::csg::Shape;
use crate::edge::Curve;
use crate::math::float::max;
use crate::math::tolerance::tolerance;
use crate::math::{Scalar, Xy, check};
use crate::path::{Contour, Path};
use crate::ray::Tag;
use alloc::vec::Vec;

/// A curved wall is at least this many tolerances thick, so that it outlasts a union with something larger.
const MIN_THICKNESS: f64 = 128.0;

impl<T: Scalar> Path<T> {
    /// The area within half a width of the contours.
    ///
    /// ```
    /// use carve2d::{Path, prelude::*};
    ///
    /// let road: Shape = Path::start([0.0, 0.0]).line_to([40.0, 0.0]).arc_to([60.0, 20.0], [40.0, 40.0]).stroke(12.0)?;
    /// assert!(road.contains([65.0, 20.0]) && !road.contains([53.0, 20.0]));
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the width is not positive, or as for [`Path::fill`].
    pub fn stroke(&self, width: T) -> Result<Shape<T>, Error> {
        self.stroke_with(width, Join::Round, Cap::Round)
    }

    /// The same, with a choice of corners and ends.
    ///
    /// # Errors
    /// As for [`Path::stroke`], or if a miter's limit is negative or not finite.
    pub fn stroke_with(&self, width: T, join: Join<T>, cap: Cap) -> Result<Shape<T>, Error> {
        let width = check::positive("width", width.widen())?;
        let corners = [join.corner()?, cap.corner()];
        stroke(&self.contours()?.0, width, corners, T::REL_TOL).map(Shape::of_outline)
    }

    /// The contours as walls that block from both sides, such as a ramp or the rail of a pinball lane.
    ///
    /// A contour of straight lines becomes [segments](crate::Segment), which have no thickness. One with
    /// a curve in it becomes a stroke that is as thin as the [accuracy](Self::accuracy), but at least 128
    /// [tolerances](crate#tolerance). Its union with a shape whose coordinates are a hundred times as large is
    /// [refused](Error::TooThin), so make it a body of its own there.
    ///
    /// # Errors
    /// As for [`Path::fill`].
    #[doc(alias("chain", "polyline"))]
    pub fn walls(&self) -> Result<Shape<T>, Error> {
        let (contours, accuracy) = self.contours()?;
        let (curved, straight): (Vec<_>, Vec<_>) =
            contours.into_iter().partition(|contour| contour.curves.iter().any(Curve::is_arc));
        let width =
            max(accuracy, MIN_THICKNESS * tolerance(T::REL_TOL, extent(&curved, T::REL_TOL)?));
        let rails = (!curved.is_empty())
            .then(|| stroke(&curved, width, [Corner::Round; 2], T::REL_TOL))
            .transpose()?;
        let segments = straight.iter().flat_map(|contour| &contour.curves).map(Shape::of_wall);
        Ok(Shape::union(segments.chain(rails.map(Shape::of_outline))))
    }
}

fn extent(contours: &[Contour], rel_tol: f64) -> Result<f64, Error> {
    contours.iter().try_fold(0.0, |most, contour| {
        magnitude(&contour.curves, max(most, contour.start.magnitude()), rel_tol)
    })
}

/// A contour and its reverse make a ring with no area, and the stroke is the band round that.
fn stroke(
    contours: &[Contour],
    width: f64,
    [join, cap]: [Corner; 2],
    rel_tol: f64,
) -> Result<Outline, Error> {
    let mut band = Band::new(0.5 * width, extent(contours, rel_tol)?, rel_tol);
    for Contour { start, curves, is_closed } in contours {
        // A contour of one point has its two caps.
        let dot = [Curve::facing(*start, *start, Xy::X.right(), Tag::default())];
        let there = if curves.is_empty() { &dot[..] } else { curves };
        let back: Vec<_> = there.iter().rev().map(Curve::reversed).collect();
        if *is_closed && !curves.is_empty() {
            [there, &back].into_iter().for_each(|ring| band.add_ring(ring, |_| join));
        } else {
            band.add_ring(&[there, &back].concat(), |at| {
                if (at + 1) % there.len() == 0 { cap } else { join }
            });
        }
    }
    band.united(&Region::default())
        .map(|(region, magnitude)| Outline::of_region(region, rel_tol, magnitude))
}

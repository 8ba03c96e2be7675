//! Growing and shrinking a solid.

use super::band::{Band, Corner, Join};
use crate::Error;
use crate::arrangement::Region;
use crate::boundary::Outline;
use crate::csg::Shape;
use crate::edge::{Curve, Kind};
use crate::math::{Scalar, StableSort, check};
use crate::terrain::Terrain;
use alloc::vec::Vec;

impl<T: Scalar> Shape<T> {
    /// The shape grown by a distance all round, or shrunk if that is negative. Arcs stay exact, holes
    /// close and thin parts split. Edges keep their tags, and a segment grows into a capsule.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// let pillar = Shape::<f64>::from(Rect::from_size([4.0, 4.0])?);
    /// let keep_out = pillar.offset(1.0)?;
    /// approx::assert_relative_eq!(keep_out.boundary()?.area(), 32.0 + std::f64::consts::PI);
    /// assert_eq!(pillar.offset(-1.0)?.boundary()?.area(), 4.0);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the distance is not finite or is past the [limit](crate#limits), or as for [`Shape::boundary`].
    #[doc(alias("inflate", "buffer", "dilate", "erode", "inset"))]
    pub fn offset(&self, distance: T) -> Result<Self, Error> {
        self.offset_with(distance, Join::Round)
    }

    /// The same, with a choice of corners. A segment's end counts as two right angles, so a bevel cuts
    /// it off, and a miter makes it square.
    ///
    /// # Errors
    /// As for [`Shape::offset`], or if a miter's limit is negative or not finite.
    pub fn offset_with(&self, distance: T, join: Join<T>) -> Result<Self, Error> {
        let corner = join.corner()?;
        let grown = self
            .form
            .solid()
            .with_outline(T::REL_TOL, |outline| offset(outline, distance.widen(), corner))??;
        Ok(grown.map_or_else(|| self.clone(), Self::of_outline))
    }
}

impl<T: Scalar> Terrain<T> {
    /// The terrain as it is now, grown or shrunk. See [`Shape::offset`].
    ///
    /// # Errors
    /// If the distance is not finite or is past the [limit](crate#limits).
    pub fn offset(&self, distance: T) -> Result<Shape<T>, Error> {
        let grown = offset(&self.data.outline, distance.widen(), Corner::Round)?;
        Ok(grown.map_or_else(|| self.into(), Shape::of_outline))
    }
}

/// `None` if the distance is too small to change anything. Shrinking a solid is growing its complement.
fn offset(outline: &Outline, distance: f64, corner: Corner) -> Result<Option<Outline>, Error> {
    if check::coordinate("distance", distance)?.abs() <= outline.tol() {
        return Ok(None);
    }
    let mut band = Band::new(distance.abs(), outline.magnitude, outline.rel_tol);
    let mut solid = Region { curves: Vec::new(), at_infinity: outline.at_infinity.into() };
    for mut ring in outline.rings() {
        solid.curves.extend(&ring);
        if distance < 0.0 {
            ring = ring.iter().rev().map(Curve::reversed).collect();
        }
        band.add_ring(&ring, |_| corner);
    }
    let (region, magnitude) = if distance < 0.0 {
        band.united(&solid.complement())
            .map(|(region, magnitude)| (region.complement(), magnitude))?
    } else {
        let cap = if matches!(corner, Corner::Miter(limit) if limit > 0.0) {
            Corner::Square
        } else {
            corner
        };
        let mut walls: Vec<_> = outline
            .curves()
            .iter()
            .filter(|curve| curve.is_wall())
            .map(|&wall| Curve { kind: Kind::Line, ..wall })
            .collect();
        walls.stable_sort_by(Curve::order);
        walls.iter().for_each(|wall| band.add_ring(&[*wall, wall.reversed()], |_| cap));
        band.united(&solid)?
    };
    Ok(Some(Outline::of_region(region, outline.rel_tol, magnitude)))
}

//! Terrain from a picture.

use super::chains::{Node, Picture};
use super::simplify::{Lattice, simplified};
use super::{Change, Grid, Terrain, TerrainData};
use crate::Error;
use crate::boundary::Outline;
use crate::edge::{Curve, LabeledCurve, Material};
use crate::math::{Aabb, Scalar, Xy, check};
use crate::ray::Tag;
use alloc::vec::Vec;

const PIXELS_TO_A_CHUNK: f64 = 64.0;

/// A chain that is straightened by no more than this many pixels passes no pixel's centre.
const FAITHFUL_ACCURACY: f64 = 1.0 / 3.0;

impl<T: Scalar> Terrain<T> {
    /// A terrain from a bitmap with a number of columns and rows. `is_solid` is asked for each
    /// `[column, row]`, row by row.
    ///
    /// Staircases are smoothed into slopes. The outline passes within `accuracy`, in world units, of
    /// the middle of every pixel side that parts solid from empty; about one pixel suits most
    /// pictures. No island or hole is lost, and pixels that touch at a corner are joined.
    ///
    /// # Errors
    /// If the accuracy is negative or not finite, or the mask is past a [limit](crate#limits).
    pub fn from_mask(
        grid: Grid<T>,
        size: [usize; 2],
        accuracy: T,
        is_solid: impl FnMut([usize; 2]) -> bool,
    ) -> Result<Self, Error> {
        let accuracy = check::size("accuracy", accuracy.widen())? / grid.cell_size().max().widen();
        let magnitude = grid.check_size(size)?;
        let pixels: Vec<bool> = cells(size).map(is_solid).collect();
        Ok(Self::of_picture(grid, size, &|at| pixels[at].then(Tag::default), [accuracy, magnitude]))
    }

    /// A terrain from a picture of several materials, whose borders meet exactly. `material` is asked for each
    /// `[column, row]`, row by row, and gives a tag, or `None` for open space.
    ///
    /// Corners are cut, but the centre of every pixel keeps its material.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// let rows = ["....", "1112", "1222"];
    /// let grid = Grid::new([0.0, 0.0], [1.0, 1.0])?;
    /// let material = |[x, y]: [usize; 2]| char::from(rows[y].as_bytes()[x]).to_digit(10).map(Tag);
    /// let land: Terrain = Terrain::from_materials(grid, [4, 3], material)?;
    /// assert_eq!((land.tag_at([0.5, 2.5]), land.tag_at([1.5, 2.5])), (Some(Tag(1)), Some(Tag(2))));
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the picture is past a [limit](crate#limits).
    pub fn from_materials<Pixel: Into<Option<Tag>>>(
        grid: Grid<T>,
        size: [usize; 2],
        material: impl FnMut([usize; 2]) -> Pixel,
    ) -> Result<Self, Error> {
        Self::of_materials(grid, size, FAITHFUL_ACCURACY, material)
    }

    /// The same with staircases smoothed as in [`Terrain::from_mask`], for the outline and the borders alike.
    ///
    /// # Errors
    /// As for [`Terrain::from_mask`].
    pub fn from_materials_within<Pixel: Into<Option<Tag>>>(
        grid: Grid<T>,
        size: [usize; 2],
        accuracy: T,
        material: impl FnMut([usize; 2]) -> Pixel,
    ) -> Result<Self, Error> {
        let accuracy = check::size("accuracy", accuracy.widen())? / grid.cell_size().max().widen();
        Self::of_materials(grid, size, accuracy, material)
    }

    /// Replaces a box of pixels, as a falling-sand game does. It starts at the pixel `first`, and `material` is
    /// asked as in [`Terrain::from_materials`], with `[0, 0]` for that one.
    ///
    /// # Errors
    /// If the box is past a [limit](crate#limits), or as for [`Terrain::fill`]. The terrain is then as it was.
    pub fn set_pixels<Pixel: Into<Option<Tag>>>(
        &mut self,
        grid: Grid<T>,
        first: impl Into<[i32; 2]>,
        size: [usize; 2],
        material: impl FnMut([usize; 2]) -> Pixel,
    ) -> Result<Change<T>, Error> {
        let [column, row] = first.into().map(f64::from);
        let point = |x: f64, y: f64| grid.point(column + x, row + y);
        let bounds = Aabb { min: point(0.0, 0.0), max: point(size[0] as f64, size[1] as f64) };
        Grid::<T>::check_count(size)?;
        grid.check_reach(bounds.min.abs().max(bounds.max.abs()))?;
        let pixels: Vec<Material> = cells(size).map(material).map(Into::into).collect();
        let picture = Picture { size, material: &|at| pixels[at], outside: None };
        let changed = if pixels.is_empty() {
            Aabb::EMPTY
        } else {
            self.data_mut().replace(bounds, traced(&picture, FAITHFUL_ACCURACY, &point))?
        };
        Ok(Change::new(changed, &self.data))
    }

    fn of_materials<Pixel: Into<Option<Tag>>>(
        grid: Grid<T>,
        size: [usize; 2],
        accuracy: f64,
        material: impl FnMut([usize; 2]) -> Pixel,
    ) -> Result<Self, Error> {
        let magnitude = grid.check_size(size)?;
        let pixels: Vec<Material> = cells(size).map(material).map(Into::into).collect();
        Ok(Self::of_picture(grid, size, &|at| pixels[at], [accuracy, magnitude]))
    }

    fn of_picture(
        grid: Grid<T>,
        size: [usize; 2],
        material: &dyn Fn(usize) -> Material,
        [accuracy, magnitude]: [f64; 2],
    ) -> Self {
        let picture = Picture { size, material, outside: Some(None) };
        let labeled = traced(&picture, accuracy, &|x, y| grid.point(x, y));
        let outline = Outline::of_labeled(labeled, None, T::REL_TOL, magnitude);
        let chunk_size = PIXELS_TO_A_CHUNK * grid.cell_size().max().widen();
        Self::wrap(TerrainData::with_chunks_of(chunk_size, outline))
    }
}

fn cells([columns, rows]: [usize; 2]) -> impl Iterator<Item = [usize; 2]> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| [column, row]))
}

/// The edges and borders of a picture, within an accuracy in pixels. `point` places a column and a row.
fn traced(
    picture: &Picture<'_>,
    accuracy: f64,
    point: &dyn Fn(f64, f64) -> Xy,
) -> Vec<LabeledCurve> {
    let chains = picture.chains();
    let lattice = Lattice::new(&chains, picture.size[1]);
    let point = |[x, y]: Node| point(0.5 * f64::from(x), 0.5 * f64::from(y));
    let mut labeled = Vec::new();
    for chain in &chains {
        let is_frame = chain.sides[1].is_none();
        let corners = simplified(chain, if is_frame { 0.0 } else { 2.0 * accuracy }, &lattice);
        let sides =
            corners.array_windows().map(|&[a, b]| Curve::line(point(a), point(b), Tag::default()));
        labeled.extend(
            sides.filter_map(|side| LabeledCurve::between(side, chain.sides.map(Option::flatten))),
        );
    }
    labeled
}

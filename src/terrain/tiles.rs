//! Tile maps.

use super::tile_map::TileMap;
use super::{Change, Grid, Terrain, TerrainData};
use crate::Error;
use crate::boundary::{Layers, Operation, Outline};
use crate::csg::{Form, Shape, Solid, from_each_shape};
use crate::edge::{Curve, Kind, LabeledCurve};
use crate::math::float::max;
use crate::math::tolerance::tolerance;
use crate::math::{Aabb, Pose64, Scalar, Xy, xy};
use crate::primitive::{Obb, Primitive};
use crate::ray::Tag;
use alloc::vec::Vec;

const CELLS_TO_A_CHUNK: f64 = 32.0;

/// What is in one cell of a tile map. A `bool`, a [`Tag`] and any shape convert to one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Tile<T: Scalar = f32> {
    /// Nothing.
    Empty,
    /// The whole cell, of one material.
    Full(Tag),
    /// A shape, such as a ramp or a quarter pipe. Its origin is put at the cell's smallest corner,
    /// and it is clipped to the cell. Its tags are its materials.
    Shape(Shape<T>),
}

impl<T: Scalar> From<bool> for Tile<T> {
    fn from(is_full: bool) -> Self {
        if is_full { Self::Full(Tag::default()) } else { Self::Empty }
    }
}

impl<T: Scalar> From<Tag> for Tile<T> {
    fn from(tag: Tag) -> Self {
        Self::Full(tag)
    }
}

from_each_shape!(Tile, |shape| Self::Shape(shape));

impl<T: Scalar> Terrain<T> {
    /// A tile map with a number of columns and rows, which has no seams between its tiles.
    /// `tile` is asked for each `[column, row]`, row by row.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// let rows = ["#..#", "####"];
    /// let grid = Grid::new([0.0, 0.0], [16.0, 16.0])?;
    /// let mut map: Terrain = Terrain::from_tiles(grid, [4, 2], |[x, y]| rows[y].as_bytes()[x] == b'#')?;
    /// assert_eq!(map.edge_count(), 8);
    ///
    /// let hit = map.cast(Ray::new([24.0, 0.0], [0.0, 1.0])).unwrap();
    /// assert_eq!(grid.cell_hit(&hit), [1, 1]);
    /// map.set_tile(grid, [1, 1], Tile::Empty)?;
    /// assert_eq!(map.islands().len(), 2);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the map is past a [limit](crate#limits), or as for [`Terrain::fill`].
    pub fn from_tiles<Content: Into<Tile<T>>>(
        grid: Grid<T>,
        [columns, rows]: [usize; 2],
        mut tile: impl FnMut([usize; 2]) -> Content,
    ) -> Result<Self, Error> {
        let magnitude = grid.check_size([columns, rows])?;
        let corner = |column: usize, row: usize| grid.point(column as f64, row as f64);
        let mut map = TileMap::new(&corner, columns, T::REL_TOL, magnitude);
        for row in 0..rows {
            for column in 0..columns {
                let cell = Aabb { min: corner(column, row), max: corner(column + 1, row + 1) };
                map.add(column, cell, &tile([column, row]).into().filling())?;
            }
        }
        let outline = map.finish(corner(0, rows).y);
        Ok(Self::wrap(TerrainData::with_chunks_of(
            CELLS_TO_A_CHUNK * grid.cell_size().x.widen(),
            outline,
        )))
    }

    /// Replaces what is in one cell of a grid. The cell may lie outside the original map.
    ///
    /// # Errors
    /// If the cell is past a [limit](crate#limits), or as for [`Terrain::fill`]. The terrain is
    /// then as it was.
    pub fn set_tile(
        &mut self,
        grid: Grid<T>,
        cell: impl Into<[i32; 2]>,
        tile: impl Into<Tile<T>>,
    ) -> Result<Change<T>, Error> {
        let cell = grid.cell_aabb(cell.into());
        grid.check_reach(cell.min.abs().max(cell.max.abs()))?;
        let mut labeled = Vec::new();
        let tol = tolerance(T::REL_TOL, cell.magnitude());
        match tile.into().filling() {
            Filling::Empty => {}
            Filling::Full(tag) => labeled.extend(square(cell, tag).map(LabeledCurve::plain)),
            Filling::Shape(form) => {
                place_in_cell(form.solid(), cell, [T::REL_TOL, tol], &mut labeled)?
            }
        }
        let changed = self.data_mut().replace(cell, labeled)?;
        Ok(Change::new(changed, &self.data))
    }
}

/// A `Tile` without its scalar type.
pub(super) enum Filling {
    Empty,
    Full(Tag),
    Shape(Form),
}

impl<T: Scalar> Tile<T> {
    fn filling(self) -> Filling {
        match self {
            Self::Empty => Filling::Empty,
            Self::Full(tag) => Filling::Full(tag),
            Self::Shape(shape) => Filling::Shape(shape.form),
        }
    }
}

impl TerrainData {
    /// Replaces everything in `bounds` with closed curves that lie within it.
    pub(super) fn replace(
        &mut self,
        bounds: Aabb,
        labeled: Vec<LabeledCurve>,
    ) -> Result<Aabb, Error> {
        let mut layers = Layers::default();
        layers.push_labeled(
            square(bounds, Tag::default()).map(LabeledCurve::plain),
            None,
            bounds.magnitude(),
        );
        let magnitude = magnitude_for(&labeled, bounds.magnitude(), self.outline.rel_tol);
        layers.push_labeled(labeled, None, magnitude);
        let edit = self.outline.plan_layers(Operation::Replace, &layers)?;
        Ok(self.apply(&edit))
    }
}

/// A magnitude whose tolerance covers how coarsely some edges were rounded. It is `least` unless a tile was cut
/// from a shape that is far larger than the map.
pub(super) fn magnitude_for(labeled: &[LabeledCurve], least: f64, rel_tol: f64) -> f64 {
    labeled.iter().map(|edge| edge.curve.least_magnitude(rel_tol)).fold(least, max)
}

/// The sides of a box, with its corners exactly.
pub(crate) fn square(Aabb { min, max }: Aabb, tag: Tag) -> [Curve; 4] {
    let corners = [min, xy(max.x, min.y), max, xy(min.x, max.y)];
    let normals = [xy(0.0, -1.0), xy(1.0, 0.0), xy(0.0, 1.0), xy(-1.0, 0.0)];
    core::array::from_fn(|at| Curve::facing(corners[at], corners[(at + 1) % 4], normals[at], tag))
}

/// Adds the curves of a tile's shape, put in its cell and clipped to it. Ends that are within `tol` of a side of
/// the cell are put on it.
pub(super) fn place_in_cell(
    shape: Solid<'_>,
    cell: Aabb,
    [rel_tol, tol]: [f64; 2],
    labeled: &mut Vec<LabeledCurve>,
) -> Result<(), Error> {
    let own_cell = Aabb { min: Xy::ZERO, max: cell.max - cell.min };
    let transform = Pose64 { translation: cell.min, ..Pose64::IDENTITY }.transform();
    let onto = |value: f64, sides: [f64; 2]| {
        sides.into_iter().find(|side| (side - value).abs() <= tol).unwrap_or(value)
    };
    let end =
        |end: Xy| xy(onto(end.x, [cell.min.x, cell.max.x]), onto(end.y, [cell.min.y, cell.max.y]));
    let mut add = |area: &Outline| {
        for edge in area.each_labeled().filter(|edge| !edge.curve.is_wall()) {
            let placed = edge.curve.placed(&transform);
            let curve = Curve { a: end(placed.a), b: end(placed.b), ..placed };
            if curve.a != curve.b || curve.kind == Kind::MajorArc {
                labeled.push(LabeledCurve { curve, ..edge });
            }
        }
    };
    shape.with_area(rel_tol, |area| {
        let room = own_cell.grown(tol);
        if room.union(area.bounds()) == room {
            add(area);
            return Ok(());
        }
        let mut clipped = area.without_walls();
        let block = Solid::Primitive(Primitive::Obb(Obb::upright(own_cell)), Tag::default());
        clipped.apply_edit(&block.plan_on(&clipped, Operation::Clip)?);
        add(&clipped);
        Ok(())
    })?
}

//! Tile maps.

use super::runs::Runs;
use super::{Change, Grid, Terrain, TerrainData, TileTags};
use crate::Error;
use crate::boundary::{Boolean, BooleanOp, Outline};
use crate::csg::{Shape, Solid, from_each_shape};
use crate::edge::Curve;
use crate::math::{Aabb, Placement, Scalar, Xy};
use crate::primitive::{Obb, Primitive};
use crate::ray::Tag;
use alloc::{sync::Arc, vec, vec::Vec};

const CELLS_TO_A_CHUNK: f64 = 32.0;

/// What is in one cell of a tile map. A `bool`, a [`Tag`] and any shape convert to one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Tile<T: Scalar = f32> {
    /// Nothing.
    Empty,
    /// The whole cell, whose edges have a tag.
    Full(Tag),
    /// A shape, such as a ramp or a quarter pipe. Its origin is put at the cell's smallest corner,
    /// and it is clipped to the cell.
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
    pub fn from_tiles<Filling: Into<Tile<T>>>(
        grid: Grid<T>,
        [columns, rows]: [usize; 2],
        mut tile: impl FnMut([usize; 2]) -> Filling,
    ) -> Result<Self, Error> {
        let magnitude = grid.check_size([columns, rows])?;
        let (mut runs, mut shaped) = (Runs::new(columns), Vec::new());
        let (mut cells, mut changes) = (vec![None; columns], Vec::new());
        for row in 0..=rows {
            let mut last = Tag::default();
            for column in 0..=columns {
                let (place, mut tag) = ([column as i32, row as i32], Tag::default());
                let tile = if row < rows && column < columns {
                    tile([column, row]).into()
                } else {
                    Tile::Empty
                };
                if let Some(cell) = cells.get_mut(column) {
                    *cell = if let Tile::Full(tag) = tile { Some(tag) } else { None };
                    tag = cell.unwrap_or(tag);
                }
                if let Tile::Shape(shape) = tile {
                    let area = clipped(shape.form.solid(), grid.cell_aabb(place), T::REL_TOL)?;
                    tag = first_tag(&area);
                    shaped.push(area);
                }
                changes.extend(
                    (core::mem::replace(&mut last, tag) != tag)
                        .then_some(([place[1], place[0]], tag)),
                );
            }
            runs.add_row(row, &cells, &|column, row| grid.point(column as f64, row as f64));
        }
        let chunk_size = CELLS_TO_A_CHUNK * grid.cell_size().x.widen();
        let mut land = TerrainData::with_chunks_of(
            chunk_size,
            Outline::new(runs.curves, false, T::REL_TOL, magnitude),
        );
        for area in &shaped {
            land.apply_boolean(Solid::Area(area), BooleanOp::Union)?;
        }
        let tags = || Arc::new(TileTags::new(grid.numbers(), &changes));
        land.tile_tags = (!changes.is_empty()).then(tags);
        Ok(Self::wrap(land))
    }

    /// Replaces what is in one cell of a grid. The cell may lie outside the first map. Sides of
    /// its neighbours that this lays bare have the tags of their tiles, as those were last set. A terrain
    /// remembers them for one grid: the first on which a tile has a tag.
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
        let (place @ [column, row], land) = (cell.into(), &mut self.land);
        let cell = grid.cell_aabb(place);
        grid.check_reach(cell.min.abs().max(cell.max.abs()))?;
        let is_on_grid = land.tile_tags.as_ref().is_none_or(|tags| tags.grid == grid.numbers());
        let beside = |way: Xy| {
            let tags = land.tile_tags.as_ref().filter(|_| is_on_grid)?;
            Some(tags.get([column.checked_add(way.x as i32)?, row.checked_add(way.y as i32)?]))
        };
        let hole = block(cell, T::REL_TOL, |way| beside(way).unwrap_or_default());
        let filling = match tile.into() {
            Tile::Empty => Outline::empty(T::REL_TOL),
            Tile::Full(tag) => block(cell, T::REL_TOL, |_| tag),
            Tile::Shape(shape) => clipped(shape.form.solid(), cell, T::REL_TOL)?,
        };
        let (changed, tag) = (land.replace(&hole, &filling)?, first_tag(&filling));
        if is_on_grid && (land.tile_tags.is_some() || tag != Tag::default()) {
            let blank = || Arc::new(TileTags::new(grid.numbers(), &[]));
            Arc::make_mut(land.tile_tags.get_or_insert_with(blank)).set(place, tag);
        }
        Ok(Change::new(changed, land))
    }
}

/// A cell's square. `tag` gives that of the side with a normal.
fn block(cell: Aabb, rel_tol: f64, tag: impl Fn(Xy) -> Tag) -> Outline {
    Primitive::Obb(Obb::upright(cell)).as_clip(Tag::default(), 0.0, |clip| {
        let sides = clip.curves.iter().map(|side| Curve { tag: tag(side.pole), ..*side });
        Outline::new(sides.collect(), false, rel_tol, clip.magnitude)
    })
}

fn first_tag(area: &Outline) -> Tag {
    area.curves().iter().min_by(|p, q| p.order(q)).map_or(Tag::default(), |curve| curve.tag)
}

impl TerrainData {
    /// Carves and then fills, as one edit.
    fn replace(&mut self, cell: &Outline, filling: &Outline) -> Result<Aabb, Error> {
        let (beyond, magnitude) = (self.outline.beyond, self.outline.magnitude);
        let (carve, carved) = self.apply_boolean(Solid::Area(cell), BooleanOp::Difference)?;
        let (fill, filled) =
            self.apply_boolean(Solid::Area(filling), BooleanOp::Union).inspect_err(|_| {
                self.apply(&carve.undone(&self.outline, beyond, magnitude));
            })?;
        let undoes = |a: &[(u32, Curve)], b: &[Curve]| a.iter().map(|(_, curve)| curve).eq(b);
        let is_same = undoes(&carve.removed, &fill.added) && undoes(&fill.removed, &carve.added);
        Ok(if is_same { Aabb::EMPTY } else { carved.union(filled) })
    }
}

/// A tile's shape, put in its cell and clipped to it. The cut edges take the shape's first tag.
fn clipped(shape: Solid<'_>, cell: Aabb, rel_tol: f64) -> Result<Outline, Error> {
    let frame = Placement { shift: cell.min, ..Placement::IDENTITY }.frame();
    let mut outline = TerrainData::new(shape, rel_tol)?.outline.placed(&frame);
    let square = block(cell, rel_tol, |_| first_tag(&outline));
    let patch = square
        .as_clip(|clip| outline.plan(&Boolean::new(clip, BooleanOp::Intersection)))
        .checked()?;
    outline.apply(&patch);
    Ok(outline)
}

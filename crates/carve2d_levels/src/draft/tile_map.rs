//! Tiles, cut along the lines of a grid. The core traces cells far faster than it unites shapes, and a map has few
//! different cells, even where its tiles overlap.

use super::Piece;
use super::numbers::{narrow, narrow_point};
use crate::error::Cause;
use crate::limits::Budget;
use carve2d::{Error, Geometry, Grid, Rect, Scalar, Shape, Tag, Terrain, Tile};
use glam::{DAffine2, DVec2};
use std::collections::btree_map::{BTreeMap, Entry};

/// A piece that reaches into more cells is quicker to add whole.
const MOST_PARTS: f64 = 25.0;

/// A patch of the grid is traced in one go if it has no more cells than this for each part in it.
const MOST_CELLS_TO_A_PART: f64 = 256.0;

/// The core's limit for one tile map.
const MOST_CELLS: f64 = (1 << 26) as f64;

#[derive(Clone, Copy)]
pub struct Lattice {
    pub origin: DVec2,
    pub cell_size: DVec2,
}

impl Lattice {
    /// Where another's origin is, in cells, if that has the same lines.
    pub fn cells_to(self, other: Self) -> Option<DVec2> {
        let cells = (other.origin - self.origin) / self.cell_size;
        (self.cell_size == other.cell_size && cells.fract() == DVec2::ZERO).then_some(cells)
    }
}

/// A cell, and the index of something that is in it.
type Part = (DVec2, usize);

/// A terrain, its grid, and its number of parts.
type Patch<T> = (Terrain<T>, Grid<T>, usize);

pub struct TileMap<T: Scalar> {
    lattice: Lattice,
    axes: DVec2,
    /// Each lies over those before it.
    parts: Vec<Part>,
    /// What a cell can hold, with its tag if that fills it.
    contents: Vec<(Shape<T>, Option<Tag>)>,
    full: BTreeMap<Tag, usize>,
    /// What one content makes when another is laid over it.
    overlays: BTreeMap<[usize; 2], usize>,
}

impl<T: Scalar> TileMap<T> {
    pub fn new(lattice: Lattice, axes: DVec2) -> Self {
        Self {
            lattice,
            axes,
            parts: Default::default(),
            contents: Default::default(),
            full: Default::default(),
            overlays: Default::default(),
        }
    }

    /// Adds a piece at some places, which are from the cell `first`. Returns false if it is too large.
    pub fn add(
        &mut self,
        piece: &Piece,
        first: DVec2,
        places: &[DVec2],
        budget: &mut Budget,
    ) -> Result<bool, Cause> {
        let size = self.lattice.cell_size;
        let Some(bounds) = piece.to_shape::<f64>(DAffine2::IDENTITY)?.bounds() else {
            return Ok(true);
        };
        let corners = [bounds.min(), bounds.max()].map(|corner| DVec2::new(corner.x, corner.y));
        if ((corners[1] - corners[0]) / size + 1.0).ceil().element_product() > MOST_PARTS {
            return Ok(false);
        }
        let mut by_offset = BTreeMap::<[u64; 2], Vec<Part>>::new();
        for &place in places {
            let cell = (place / size).floor();
            let offset = place - cell * size;
            let parts = match by_offset.entry(offset.to_array().map(f64::to_bits)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let piece = piece.placed(DAffine2::from_translation(offset));
                    new.insert(self.cut(&piece, corners.map(|corner| corner + offset))?)
                }
            };
            budget.spend(parts.len() as u64)?;
            self.parts.extend(parts.iter().map(|&(step, content)| (first + cell + step, content)));
        }
        Ok(true)
    }

    /// The parts of a piece that lies between two corners.
    fn cut(&mut self, piece: &Piece, [min, max]: [DVec2; 2]) -> Result<Vec<Part>, Error> {
        let size = self.lattice.cell_size;
        let square = Rect::from_corners([narrow(0.0); 2], narrow_point(size * self.axes.abs()))?;
        let first = (min / size).floor();
        let count = (max / size).ceil() - first;
        let mut parts = Vec::new();
        for index in 0..count.element_product() as u32 {
            let index = f64::from(index);
            let cell = first + DVec2::new(index % count.x, (index / count.x).floor());
            // With y up, a cell's smallest corner is its bottom left.
            let corner = (cell + DVec2::Y * f64::from(self.axes.y < 0.0)) * size;
            let inward = DAffine2::from_scale(self.axes) * DAffine2::from_translation(-corner);
            let area = Terrain::new(piece.to_shape::<T>(inward)? & square)?;
            if area.edge_count() > 0 {
                parts.push((cell, self.keep(&area)));
            }
        }
        Ok(parts)
    }

    fn keep(&mut self, area: &Terrain<T>) -> usize {
        let [width, height] = narrow_point::<T>(self.lattice.cell_size * self.axes.abs());
        let full = match area.materials()[..] {
            [(tag, covered)] if covered == width * height && area.edge_count() == 4 => Some(tag),
            _ => None,
        };
        let fresh = self.contents.len();
        let index = full.map_or(fresh, |tag| *self.full.entry(tag).or_insert(fresh));
        if index == fresh {
            self.contents.push((area.into(), full));
        }
        index
    }

    fn overlay(&mut self, below: usize, above: usize) -> Result<usize, Error> {
        if self.contents[above].1.is_some() {
            return Ok(above);
        }
        if let Some(&known) = self.overlays.get(&[below, above]) {
            return Ok(known);
        }
        let both = self.keep(&Terrain::new(&self.contents[below].0 | &self.contents[above].0)?);
        self.overlays.insert([below, above], both);
        Ok(both)
    }

    /// Traces it in patches of which none is mostly void, as an infinite map with far islands would be.
    pub fn patches(mut self) -> Result<Vec<Patch<T>>, Error> {
        let mut patches = Vec::new();
        let mut pending = vec![std::mem::take(&mut self.parts)];
        while let Some(parts) = pending.pop().filter(|parts| !parts.is_empty()) {
            let first = parts.iter().map(|part| part.0).fold(DVec2::INFINITY, DVec2::min);
            let last = parts.iter().map(|part| part.0).fold(DVec2::NEG_INFINITY, DVec2::max);
            let count = last - first + 1.0;
            if count.element_product() <= MOST_CELLS.min(MOST_CELLS_TO_A_PART * parts.len() as f64)
            {
                let (terrain, grid) = self.trace(&parts, first, count)?;
                patches.push((terrain, grid, parts.len()));
                continue;
            }
            let axis = count.max_position();
            let middle = first.midpoint(last)[axis].min(last[axis].next_down());
            pending
                .extend(<[_; 2]>::from(parts.into_iter().partition(|part| part.0[axis] <= middle)));
        }
        Ok(patches)
    }

    fn trace(
        &mut self,
        parts: &[Part],
        first: DVec2,
        count: DVec2,
    ) -> Result<(Terrain<T>, Grid<T>), Error> {
        let [columns, rows] = count.to_array().map(|count| count as usize);
        let mut cells: Vec<Option<u32>> = vec![None; columns * rows];
        for &(cell, above) in parts {
            let [column, row] = (cell - first).to_array().map(|index| index as usize);
            let row = if self.axes.y < 0.0 { rows - 1 - row } else { row };
            let cell = &mut cells[row * columns + column];
            *cell =
                Some(cell.map_or(Ok(above), |below| self.overlay(below as usize, above))? as u32);
        }
        let Lattice { origin, cell_size } = self.lattice;
        let [a, b] = [first, first + count].map(|cell| (origin + cell * cell_size) * self.axes);
        let grid = Grid::new(narrow_point(a.min(b)), narrow_point(cell_size * self.axes.abs()))?;
        let terrain = Terrain::from_tiles(grid, [columns, rows], |[column, row]| {
            match cells[row * columns + column].map(|index| &self.contents[index as usize]) {
                None => Tile::Empty,
                Some(&(_, Some(tag))) => Tile::Full(tag),
                Some((shape, None)) => Tile::Shape(shape.clone()),
            }
        })?;
        Ok((terrain, grid))
    }
}

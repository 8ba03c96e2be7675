//! Whole tiles. They are sorted onto grids, where the core traces them far faster than it unites shapes.

use super::numbers::narrow_point;
use crate::error::{Cause, ErrorKind};
use carve2d::{Error, Grid, Scalar, Tag, Terrain, Tile};
use glam::DVec2;
use std::collections::BTreeMap;

/// Grids whose origins differ by less than a cell over this are one. That is only rounding.
const PHASES_TO_A_CELL: f64 = (1u64 << 24) as f64;

/// A patch of a grid is traced in one go if it has no more cells than this for each block in it.
const MOST_CELLS_TO_A_BLOCK: f64 = 256.0;

/// The core's limit for one tile map.
const MOST_CELLS: f64 = (1 << 26) as f64;

/// The core numbers cells with `i32`.
const FARTHEST_CELL: f64 = i32::MAX as f64;

#[derive(Default)]
pub struct Blocks {
    lattices: Vec<Lattice>,
    by_size_and_phase: BTreeMap<[u64; 4], usize>,
}

/// The blocks that share a size and line up.
struct Lattice {
    origin: DVec2,
    cell_size: DVec2,
    blocks: Vec<(DVec2, Tag)>,
}

impl Blocks {
    /// Adds a box by its smallest corner. It replaces an equal one in the same place.
    pub fn add(&mut self, min: DVec2, size: DVec2, tag: Tag) -> Result<(), Cause> {
        if !(min / size).abs().cmple(DVec2::splat(FARTHEST_CELL)).all() {
            let message = format!("a tile of size {size} at {min} is out of range");
            return Err(Cause::new(ErrorKind::Geometry, message));
        }
        let phase = ((min / size).fract_gl() * PHASES_TO_A_CELL).round() % PHASES_TO_A_CELL;
        let key = [size.x, size.y, phase.x, phase.y].map(f64::to_bits);
        let index = *self.by_size_and_phase.entry(key).or_insert_with(|| {
            self.lattices.push(Lattice { origin: min, cell_size: size, blocks: Vec::new() });
            self.lattices.len() - 1
        });
        let lattice = &mut self.lattices[index];
        lattice.blocks.push((((min - lattice.origin) / size).round(), tag));
        Ok(())
    }

    /// The union of the blocks, and the grid that it remembers tags for.
    pub fn into_terrain<T: Scalar>(
        self,
        axes: DVec2,
    ) -> Result<(Terrain<T>, Option<Grid<T>>), Error> {
        let mut patches: Vec<_> = self.lattices.into_iter().flat_map(Lattice::patches).collect();
        // The rest are added to the largest.
        patches.sort_by(|a, b| b.area().total_cmp(&a.area()));
        let Some((largest, rest)) = patches.split_first() else {
            return Ok((Terrain::default(), None));
        };
        let (mut terrain, grid) = largest.trace(axes)?;
        for patch in rest {
            terrain.fill(&patch.trace::<T>(axes)?.0)?;
        }
        Ok((terrain, Some(grid)))
    }
}

impl Lattice {
    fn area(&self) -> f64 {
        self.cell_size.element_product() * self.blocks.len() as f64
    }

    /// The first cell, and the numbers of columns and rows.
    fn extent(&self) -> (DVec2, DVec2) {
        let cells = || self.blocks.iter().map(|&(cell, _)| cell);
        let first = cells().fold(DVec2::INFINITY, DVec2::min);
        (first, cells().fold(DVec2::NEG_INFINITY, DVec2::max) - first + 1.0)
    }

    /// Splits it until no part is mostly void, as an infinite map with far islands would be.
    fn patches(self) -> Vec<Self> {
        let (mut patches, mut pending) = (Vec::new(), vec![self]);
        while let Some(lattice) = pending.pop() {
            let (first, count) = lattice.extent();
            let most = (MOST_CELLS_TO_A_BLOCK * lattice.blocks.len() as f64).min(MOST_CELLS);
            if count.element_product() <= most {
                patches.push(lattice);
                continue;
            }
            let (axis, middle) = (count.max_position(), first + (count - 1.0) / 2.0);
            let halves: (Vec<_>, Vec<_>) =
                lattice.blocks.iter().partition(|(cell, _)| cell[axis] <= middle[axis]);
            pending.extend([halves.0, halves.1].map(|blocks| Self { blocks, ..lattice }));
        }
        patches
    }

    fn trace<T: Scalar>(&self, axes: DVec2) -> Result<(Terrain<T>, Grid<T>), Error> {
        let (first, count) = self.extent();
        let [columns, rows] = count.to_array().map(|it| it as usize);
        let mut cells = vec![None; columns * rows];
        for &(cell, tag) in &self.blocks {
            let [column, row] = (cell - first).to_array().map(|it| it as usize);
            let row = if axes.y < 0.0 { rows - 1 - row } else { row };
            cells[row * columns + column] = Some(tag);
        }
        let [a, b] = [first, first + count].map(|it| (self.origin + it * self.cell_size) * axes);
        let grid = Grid::new(narrow_point(a.min(b)), narrow_point(self.cell_size * axes.abs()))?;
        let terrain = Terrain::from_tiles(grid, [columns, rows], |[column, row]| {
            cells[row * columns + column].map_or(Tile::Empty, Tile::Full)
        })?;
        Ok((terrain, grid))
    }
}

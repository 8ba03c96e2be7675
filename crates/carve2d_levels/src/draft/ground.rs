//! Lays stamps over each other, into a terrain and its walls.

use super::tile_map::TileMap;
use super::{Piece, Stamp};
use crate::error::Cause;
use crate::limits::{self, Budget};
use carve2d::{Grid, Scalar, Shape, Terrain};
use glam::{DAffine2, DVec2};

pub struct Ground<T: Scalar> {
    pub terrain: Terrain<T>,
    pub walls: Vec<Shape<T>>,
    /// That of the largest patch of tiles, and its area.
    pub grid: Option<(Grid<T>, f64)>,
    cells: Budget,
    points: Budget,
}

impl<T: Scalar> Ground<T> {
    pub fn of(stamps: &[Stamp], axes: DVec2) -> Result<Self, Cause> {
        let [cells, points] = [limits::CELLS, limits::POINTS].map(Budget::new);
        let mut ground =
            Self { terrain: Terrain::default(), walls: Vec::new(), grid: None, cells, points };
        let lines_up = |a: &Stamp, b: &Stamp| {
            a.lattice.zip(b.lattice).is_some_and(|(a, b)| a.cells_to(b).is_some())
        };
        for run in stamps.chunk_by(lines_up) {
            for (stamp, piece) in ground.add_tiles(run, axes)? {
                ground.add_whole(stamp, piece, axes).map_err(|cause| cause.at(&stamp.label))?;
            }
        }
        Ok(ground)
    }

    /// Adds those pieces that suit a tile map, and returns the others.
    fn add_tiles<'a>(
        &mut self,
        run: &'a [Stamp],
        axes: DVec2,
    ) -> Result<Vec<(&'a Stamp, &'a Piece)>, Cause> {
        let pieces =
            run.iter().flat_map(|stamp| stamp.pieces.iter().map(move |piece| (stamp, piece)));
        let Some(lattice) = run[0].lattice else { return Ok(pieces.collect()) };
        let mut map = TileMap::new(lattice, axes);
        let mut others = Vec::new();
        for (stamp, piece) in pieces {
            let first = stamp.lattice.and_then(|own| lattice.cells_to(own)).unwrap_or_default();
            let mut add = || map.add(piece, first, &stamp.places, &mut self.cells);
            if piece.is_walls() || !add().map_err(|cause| cause.at(&stamp.label))? {
                others.push((stamp, piece));
            }
        }
        for (patch, grid, parts) in map.patches()? {
            let area = parts as f64 * lattice.cell_size.element_product();
            if self.grid.is_none_or(|(_, largest)| area > largest) {
                self.grid = Some((grid, area));
            }
            if self.terrain.edge_count() == 0 {
                self.terrain = patch;
            } else {
                self.terrain.fill(&patch)?;
            }
        }
        Ok(others)
    }

    fn add_whole(&mut self, stamp: &Stamp, piece: &Piece, axes: DVec2) -> Result<(), Cause> {
        self.points.spend(4 * stamp.places.len() as u64)?;
        let origin = stamp.lattice.map_or(DVec2::ZERO, |lattice| lattice.origin);
        for &place in &stamp.places {
            let transform = DAffine2::from_scale(axes) * DAffine2::from_translation(origin + place);
            let shape = piece.to_shape(transform)?;
            if piece.is_walls() { self.walls.push(shape) } else { _ = self.terrain.fill(shape)? }
        }
        Ok(())
    }
}

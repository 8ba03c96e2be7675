//! Edits of terrains and scenes. One that fails must change nothing.

use super::Calls;
use carve2d::prelude::*;
use carve2d::{Boundary, Change, Error, Scalar};

impl<T: Scalar> Calls<T> {
    pub fn edit_terrain(&mut self, terrain: &mut Terrain<T>) {
        if self.input.one_in(8) {
            let fresh = self.terrain();
            if let Some(fresh) = self.record.outcome(fresh) {
                *terrain = fresh;
            }
            return;
        }
        let before = terrain.clone();
        let change = match self.input.below(8) {
            0..=2 => call!(self, shape = self.shape() => terrain.fill(shape)),
            3..=5 => call!(self, shape = self.shape() => terrain.carve(shape)),
            6 => self.set_tile(terrain),
            _ => {
                let islands = terrain.islands();
                let at = self.input.below(islands.len().max(1));
                let Some(island) = islands.get(at) else { return };
                call!(self, island = island => terrain.remove_island(island))
            }
        };
        match self.record.outcome(change) {
            Some(change) => self.change(&change),
            None => assert!(terrain.boundary() == before.boundary(), "a failed edit left a mark"),
        }
        self.record.fact(terrain.edge_count());
    }

    fn change(&mut self, change: &Change<T>) {
        self.record.bounds(change.bounds());
        change.chunks().take(4).for_each(|chunk| self.record.fact([chunk.x, chunk.y]));
    }

    fn terrain(&mut self) -> Result<Terrain<T>, Error> {
        let size = [self.input.below(9), self.input.below(9)];
        match self.input.below(4) {
            0 => call!(self, shape = self.shape() => Terrain::new(shape)),
            1 => call!(self, shape = self.shape(), size = self.input.size()
                => Terrain::new(shape)?.with_chunk_size(size)),
            2 => {
                let rows: Vec<u8> = (0..size[1]).map(|_| self.input.byte()).collect();
                call!(self, grid = self.grid()?, size = size, error = self.input.size(), rows = rows
                    => Terrain::from_mask(grid, size, error, |[x, y]| rows[y] >> x & 1 == 1))
            }
            _ => {
                let kinds = [self.tile(), self.tile(), Tile::Empty, Tile::Full(Tag(1))];
                let cells: Vec<_> = (0..size[0] * size[1]).map(|_| self.input.below(4)).collect();
                call!(self, grid = self.grid()?, size = size, kinds = kinds, cells = cells
                    => Terrain::from_tiles(grid, size, |[x, y]| kinds[cells[y * size[0] + x]].clone()))
            }
        }
    }

    pub(super) fn grid(&mut self) -> Result<Grid<T>, Error> {
        if !self.input.one_in(2) {
            return Grid::new([T::zero(); 2], [T::one(); 2]);
        }
        Grid::new(self.input.point(), [self.input.size(), self.input.size()])
    }

    fn tile(&mut self) -> Tile<T> {
        match self.input.below(3) {
            0 => Tile::Empty,
            1 => Tile::Full(Tag(self.input.below(3) as u32)),
            _ => Tile::Shape(self.shape()),
        }
    }

    pub(super) fn cell(&mut self) -> [i32; 2] {
        [(); 2].map(|()| match self.input.byte() {
            254 => i32::MIN,
            255 => i32::MAX,
            near => i32::from(near % 8) - 2,
        })
    }

    fn set_tile(&mut self, terrain: &mut Terrain<T>) -> Result<Change<T>, Error> {
        call!(self, grid = self.grid()?, cell = self.cell(), tile = self.tile()
            => terrain.set_tile(grid, cell, tile))
    }

    pub(super) fn body_of(&mut self, scene: &Scene<u32, T>) -> Option<BodyId> {
        scene.iter().nth(self.input.below(scene.len().max(1))).map(|(id, _)| id)
    }

    pub fn edit_scene(&mut self, scene: &mut Scene<u32, T>) {
        let (Some(id), kind @ 0..10) = (self.body_of(scene), self.input.below(16)) else {
            return self.insert(scene);
        };
        let before = state(scene, id);
        let result = match kind {
            0 => {
                self.record.fact(call!(self, id = id => scene.remove(id)));
                assert_eq!(scene.set_layers(id, 1), Err(Error::NoSuchBody));
                return;
            }
            1 => call!(self, id = id, pose = self.pose() => scene.set_pose(id, pose)),
            2 => call!(self, id = id, to = self.input.point() => scene.set_position(id, to)),
            3 => call!(self, id = id, layers = self.layers() => scene.set_layers(id, layers)),
            8 => call!(self, id = id, mask = self.layers() => scene.set_mask(id, mask)),
            4 => call!(self, id = id, shape = self.shape() => scene.set_shape(id, shape)),
            5 => call!(self, id = id => scene.edit_terrain(id, |it| self.edit_terrain(it))),
            6 => call!(self, id = id, shape = self.shape() => scene.fill(id, shape))
                .map(|change| self.change(&change)),
            _ => call!(self, id = id, shape = self.shape() => scene.carve(id, shape))
                .map(|change| self.change(&change)),
        };
        if self.record.outcome(result).is_none() {
            assert!(state(scene, id) == before, "a failed edit left a mark");
        }
    }

    pub(super) fn layers(&mut self) -> u32 {
        1 + self.input.below(3) as u32
    }

    fn insert(&mut self, scene: &mut Scene<u32, T>) {
        let body = if self.input.one_in(4) {
            Body::new(self.terrain().unwrap_or_default())
        } else {
            Body::new(self.shape())
        };
        let pose = if self.input.one_in(2) { self.pose() } else { Pose::IDENTITY };
        let data = u32::from(self.input.byte());
        let id = call!(self, body = body, pose = pose, layers = self.layers(), data = data
            => scene.try_insert(body.with_pose(pose).with_layers(layers), data));
        self.record.fact(id.ok());
    }
}

/// All that an edit of a body could change.
fn state<T: Scalar>(scene: &Scene<u32, T>, id: BodyId) -> impl PartialEq + use<T> {
    let boundary: Option<Boundary<T>> =
        scene.terrain(id).map(Terrain::boundary).or_else(|| scene.shape(id)?.boundary().ok());
    (scene.pose(id), scene.layers_of(id), scene.mask_of(id), boundary)
}

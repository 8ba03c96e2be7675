//! A ground cut into square tiles. Without them, a peer's carve would redo the whole outline.

use crate::workloads::{Vector, ground::Crater};

pub struct Tiles<T> {
    tiles: Vec<T>,
    side: f32,
    columns: usize,
    rows: usize,
}

impl<T> Tiles<T> {
    /// A ground whose sides are whole numbers of tiles. Each is made from its corner and its size.
    pub fn new(size: Vector, side: f32, tile: impl Fn(Vector, Vector) -> T) -> Self {
        let columns = (size.x / side) as usize;
        let rows = (size.y / side) as usize;
        let corners = (0..rows).flat_map(|row| (0..columns).map(move |it| corner(it, row, side)));
        let tiles = corners.map(|corner| tile(corner, Vector::repeat(side))).collect();
        Self { tiles, side, columns, rows }
    }

    /// The tile that holds a point, if it is on the ground.
    pub fn at(&self, point: Vector) -> Option<&T> {
        let column = (point.x / self.side) as usize;
        let row = (point.y / self.side) as usize;
        let is_inside = point.min() >= 0.0 && column < self.columns && row < self.rows;
        is_inside.then(|| &self.tiles[row * self.columns + column])
    }

    /// Visits the tiles that a crater reaches.
    pub fn under(&mut self, &Crater { center, radius }: &Crater, mut visit: impl FnMut(&mut T)) {
        let side = self.side;
        let range = |middle: f32, count: usize| {
            ((middle - radius) / side) as usize..count.min(((middle + radius) / side) as usize + 1)
        };
        for row in range(center.y, self.rows) {
            for column in range(center.x, self.columns) {
                let low = corner(column, row, side);
                if (center.sup(&low).inf(&low.add_scalar(side)) - center).norm() <= radius {
                    visit(&mut self.tiles[row * self.columns + column]);
                }
            }
        }
    }
}

fn corner(column: usize, row: usize, side: f32) -> Vector {
    Vector::new(column as f32, row as f32) * side
}

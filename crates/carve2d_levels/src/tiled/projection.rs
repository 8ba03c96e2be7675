//! Where Tiled draws cells and objects, in each orientation.

use super::node::Node;
use crate::error::Cause;
use glam::{DAffine2, DVec2};

#[derive(Clone, Copy)]
pub struct Projection {
    pub cell_size: DVec2,
    /// The numbers of columns and rows.
    pub cells: DVec2,
    pub orientation: Orientation,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Orientation {
    Orthogonal,
    Isometric,
    /// Every other column (axis 0) or row is shifted by half a cell. A hexagon has a `side` along that axis.
    Staggered {
        axis: usize,
        parity: f64,
        side: Option<f64>,
    },
}

impl Projection {
    pub fn of(map: &Node) -> Result<Self, Cause> {
        let mut cell_size = map.point(["tilewidth", "tileheight"], DVec2::ZERO)?;
        let axis = usize::from(!map.is("staggeraxis", "x"));
        let parity = f64::from(!map.is("staggerindex", "even"));
        let orientation = match map.text("orientation").as_deref() {
            Some("orthogonal") | None => Orientation::Orthogonal,
            Some("isometric") => Orientation::Isometric,
            Some(kind @ ("staggered" | "hexagonal")) => {
                // Tiled rounds these down to even sizes.
                cell_size = (cell_size / 2.0).floor() * 2.0;
                let side = map.number::<u16>("hexsidelength")?.unwrap_or(0).into();
                Orientation::Staggered { axis, parity, side: (kind == "hexagonal").then_some(side) }
            }
            Some(kind) => {
                return Err(Cause::unsupported(format_args!("{kind:.20} maps are not supported")));
            }
        };
        if cell_size.min_element() < 1.0 {
            return Err(map.fault("a map needs a `tilewidth` and a `tileheight`"));
        }
        Ok(Self { cell_size, cells: map.point(["width", "height"], DVec2::ZERO)?, orientation })
    }

    pub fn is_hexagonal(&self) -> bool {
        matches!(self.orientation, Orientation::Staggered { side: Some(_), .. })
    }

    /// The size of a cell, less what overlaps the next staggered row or column.
    pub fn pitch(&self) -> DVec2 {
        let mut pitch = self.cell_size;
        if let Orientation::Staggered { axis, side, .. } = self.orientation {
            pitch[axis] = ((pitch[axis] + side.unwrap_or(0.0)) / 2.0).floor();
        }
        pitch
    }

    /// The top left corner of the box round a cell.
    pub fn corner(&self, cell: DVec2) -> DVec2 {
        let mut corner = cell * self.pitch();
        match self.orientation {
            Orientation::Orthogonal => {}
            Orientation::Isometric => {
                corner = DVec2::new(cell.x - cell.y + self.cells.y - 1.0, cell.x + cell.y)
                    * self.cell_size
                    / 2.0;
            }
            Orientation::Staggered { axis, parity, .. } if cell[axis].rem_euclid(2.0) == parity => {
                corner[1 - axis] += self.cell_size[1 - axis] / 2.0;
            }
            Orientation::Staggered { .. } => {}
        }
        corner
    }

    /// The size of the whole map.
    pub fn size(&self) -> DVec2 {
        let mut size = (self.cells - 1.0) * self.pitch() + self.cell_size;
        match self.orientation {
            Orientation::Isometric => size = self.cells.element_sum() * self.cell_size / 2.0,
            Orientation::Staggered { axis, .. } if self.cells[axis] > 1.0 => {
                size[1 - axis] += self.cell_size[1 - axis] / 2.0;
            }
            _ => {}
        }
        size
    }

    /// From the coordinates of objects. On an isometric map they run along the cells, a cell's height to each.
    pub fn of_objects(&self) -> DAffine2 {
        if self.orientation != Orientation::Isometric {
            return DAffine2::IDENTITY;
        }
        let half = self.cell_size / 2.0;
        let along = half / self.cell_size.y;
        DAffine2::from_cols(along, along.with_x(-along.x), DVec2::X * self.cells.y * half.x)
    }
}

//! Makes a draft into a level, in the game's coordinates and scalar.

use super::ground::Ground;
use super::numbers::{narrow, narrow_point};
use super::{Draft, ObjectDraft, Piece, RoomDraft};
use crate::error::Cause;
use crate::{Level, Object, Room};
use carve2d::{Bounds, Error, Pose, Scalar, Shape, Terrain};
use glam::{DAffine2, DVec2};

impl Draft<'_> {
    pub fn build<T: Scalar>(self) -> Result<Level<T>, Cause> {
        let axes = self.options.axes();
        let Ground { mut terrain, walls, grid, .. } = Ground::of(&self.stamps, axes)?;
        let grid = grid.map(|(grid, _)| grid);
        // The size of chunks follows the grid or the whole area, and neither was known at the start.
        terrain = match grid {
            Some(grid) => terrain.with_chunk_size(grid.cell_size().x * narrow(32.0))?,
            None => Terrain::new(&terrain)?,
        };
        let objects = self.objects.into_iter().map(|object| object.build(axes));
        let rooms = self.rooms.into_iter().map(|RoomDraft { name, corners, properties }| {
            Ok(Room { name, bounds: bounds(corners, axes)?, properties })
        });
        Ok(Level {
            terrain,
            walls: union(walls)?,
            objects: objects.collect::<Result<_, _>>()?,
            grid: grid.filter(|_| self.is_orthogonal),
            bounds: self.corners.map(|corners| bounds(corners, axes)).transpose()?,
            properties: self.properties,
            rooms: rooms.collect::<Result<_, Error>>()?,
            layers: self.layers,
            layer_properties: self.layer_properties,
            tiles: self.tiles,
            tags: self.tags.by_name,
            skipped: self.skipped,
        })
    }
}

impl ObjectDraft {
    fn build<T: Scalar>(self, axes: DVec2) -> Result<Object<T>, Cause> {
        let Self { about, position, degrees, pieces, points } = self;
        let located = |error| Cause::from(error).at(format_args!("object {:?}", about.id));
        let solid = |pieces: Vec<Piece>| {
            let shapes = pieces.iter().map(|piece| piece.to_shape(DAffine2::from_scale(axes)));
            shapes.collect::<Result<_, _>>().and_then(union).map_err(located)
        };
        let (walls, area) = pieces.into_iter().partition(Piece::is_walls);
        let angle = degrees.to_radians() * axes.y.signum();
        Ok(Object {
            pose: Pose::new(narrow_point(position * axes), narrow(angle)).map_err(located)?,
            area: solid(area)?,
            walls: solid(walls)?,
            points: points.into_iter().map(|point| narrow_point(point * axes).into()).collect(),
            about,
        })
    }
}

/// A lone shape is kept as it is, so that a primitive stays one.
fn union<T: Scalar>(mut shapes: Vec<Shape<T>>) -> Result<Option<Shape<T>>, Error> {
    let shape = if shapes.len() > 1 { Some(Shape::union(shapes)) } else { shapes.pop() };
    shape.iter().try_for_each(Shape::validate)?;
    Ok(shape)
}

fn bounds<T: Scalar>([a, b]: [DVec2; 2], axes: DVec2) -> Result<Bounds<T>, Error> {
    Bounds::from_corners(narrow_point(a * axes), narrow_point(b * axes))
}

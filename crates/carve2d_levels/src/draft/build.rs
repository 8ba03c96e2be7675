//! Makes a draft into a level, in the game's coordinates and scalar.

use super::numbers::{narrow, narrow_point};
use super::{Draft, ObjectDraft, Piece, RoomDraft, Stamp};
use crate::error::Cause;
use crate::{Level, Object, Room};
use carve2d::{Bounds, Error, Pose, Scalar, Shape, Terrain};
use glam::{DAffine2, DVec2};

impl Draft<'_> {
    pub fn build<T: Scalar>(self) -> Result<Level<T>, Cause> {
        let axes = self.options.axes();
        let (mut terrain, grid) = self.blocks.into_terrain(axes)?;
        let mut walls = Vec::new();
        for stamp in &self.stamps {
            let located = |error| Cause::from(error).at(&stamp.label);
            stamp.apply(axes, &mut terrain, &mut walls).map_err(located)?;
        }
        if grid.is_none() {
            // This sizes the chunks by the whole area, which was not known at the start.
            terrain = Terrain::new(&terrain)?;
        }
        let objects = self.objects.into_iter().map(|object| object.build(axes));
        let rooms = self.rooms.into_iter().map(|RoomDraft { name, corners, properties }| {
            Ok(Room { name, bounds: bounds(corners, axes)?, properties })
        });
        Ok(Level {
            terrain,
            walls: union(walls)?,
            objects: objects.collect::<Result<_, _>>()?,
            grid,
            bounds: self.corners.map(|corners| bounds(corners, axes)).transpose()?,
            properties: self.properties,
            rooms: rooms.collect::<Result<_, Error>>()?,
            layers: self.layers,
            tags: self.tags.by_name,
            skipped: self.skipped,
        })
    }
}

impl Stamp {
    fn apply<T: Scalar>(
        &self,
        axes: DVec2,
        terrain: &mut Terrain<T>,
        walls: &mut Vec<Shape<T>>,
    ) -> Result<(), Error> {
        for &place in &self.places {
            let transform = DAffine2::from_scale(axes) * DAffine2::from_translation(place);
            for piece in &self.pieces {
                let shape = piece.to_shape(transform)?;
                if piece.is_walls() { walls.push(shape) } else { _ = terrain.fill(shape)? }
            }
        }
        Ok(())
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
            points: points.into_iter().map(|it| narrow_point(it * axes).into()).collect(),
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

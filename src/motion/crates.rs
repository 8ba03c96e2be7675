//! Pushing a row of crates.
//!
//! A crate starts to move once the gaps between it and the mover have closed, and all stop when one
//! reaches a wall. Both are shortest paths over the gaps, which Dijkstra's algorithm finds.

use crate::collide::{ConvexShape, Mover};
use crate::math::float::{max, min};
use crate::math::{Heap, Line, Scalar, Xy, wide_xy};
use crate::ray::BodyId;
use crate::scene::Scene;
use crate::world::{ShapeQuery, Source, World};
use alloc::{collections::BTreeMap, vec::Vec};
use nalgebra::Vector2;

struct Row<'a> {
    walls: World<'a>,
    crates: World<'a>,
    wall_layers: u32,
    direction: Xy,
    /// How far the mover can go, as far as is known.
    length: f64,
    /// Crates, each with how far the mover goes before it moves.
    reached: Heap<(f64, BodyId)>,
}

impl Row<'_> {
    /// Looks ahead of a shape that starts to move when the mover has gone a distance.
    fn look_ahead(&mut self, shape: &ConvexShape, origin: Xy, own: Option<BodyId>, start: f64) {
        let filter = own.and_then(|id| Some(self.crates.bodies()?.slot(id).ok()?.filter));
        let [walls, crates] = [self.walls, self.crates]
            .map(|world| filter.map_or(world, |filter| world.met_by(filter)));
        let query = ShapeQuery::new(&walls, shape, origin);
        let direction = self.direction;
        // A cast goes through what it starts in, so each starts from where the shape only touches.
        let free = query.free_place(origin, shape.inner_radius).unwrap_or(origin);
        let step = query.cast(free, direction, self.length - start);
        self.length =
            if step.hit.is_some() { min(start + step.length, self.length) } else { self.length };
        let query = ShapeQuery { world: crates, ..query };
        query.bodies(shape.bounds(origin).union(shape.bounds(step.end.origin)), &mut |body| {
            let is_crate = Some(body.id) != own && body.layers & self.wall_layers == 0;
            let Some(cover) = body.convex_cover().filter(|_| is_crate) else { return true };
            // A gap that is negative is taken up too, or roundings would press the row together.
            let gap = match shape.separation(&cover, -origin, direction) {
                (distance, normal) if distance <= 0.0 && normal.dot(direction) > 0.5 => {
                    Some(distance / normal.dot(direction))
                }
                (distance, normal) => query
                    .cast_at_body(
                        body,
                        &Line { origin: origin + normal * min(distance, 0.0), direction },
                        step.length,
                    )
                    .map(|hit| hit.contact.surface.distance),
            };
            gap.inspect(|gap| self.reached.push((start + gap, body.id)));
            true
        });
    }

    /// Returns the offset of each crate that moves.
    fn push(&mut self, mover: &ConvexShape, position: Xy) -> Vec<(BodyId, Xy)> {
        let mut starts = BTreeMap::new();
        self.look_ahead(mover, position, None, 0.0);
        while let Some((start, id)) = self.reached.pop().filter(|it| it.0 < self.length) {
            if !starts.contains_key(&id)
                && let Some(shape) = self.crates.body_of(id).and_then(|it| it.convex_cover())
            {
                starts.insert(id, start);
                self.look_ahead(&shape, Xy::ZERO, Some(id), start);
            }
        }
        starts
            .into_iter()
            .map(|(id, start)| (id, self.direction * max(self.length - start, 0.0)))
            .collect()
    }
}

impl<D, T: Scalar> Scene<D, T> {
    /// Pushes the bodies on the layers `crates` out of a mover's way, as it is about to move `by` an
    /// offset. Returns how much of that it can now go.
    ///
    /// Crates push each other, straight along the offset, and the whole row stops when one reaches a
    /// body on the layers `walls`. The masks work as in [`Crowd::walls`](crate::Crowd::walls). Keep crates convex: one
    /// that is not is stopped as its box would be. They never slide along a wall, so leave gravity out of the
    /// offset, or the floor stops them. They do
    /// not fall unless the game [slides](crate::Geometry::slide) them.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// const CRATES: u32 = 1;
    /// const WALLS: u32 = 2;
    /// let (mut hall, square) = (Scene::<()>::new(), Rect::from_size([2.0, 2.0])?);
    /// hall.insert(Body::new(Segment::new([9.0, -5.0], [9.0, 5.0])?).with_layers(WALLS), ());
    /// let far = hall.insert(Body::new(square).with_position([5.0, 0.0])?, ());
    /// hall.insert(Body::new(square).with_position([2.0, 0.0])?, ());
    ///
    /// let free = hall.shove(&square.into(), [0.0, 0.0], [10.0, 0.0], CRATES, WALLS);
    /// assert_eq!((free.x, hall.pose(far).unwrap().position().x), (4.0, 8.0));
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    #[doc(alias("push_crates", "sokoban"))]
    pub fn shove(
        &mut self,
        mover: &Mover<T>,
        position: impl Into<[T; 2]>,
        by: impl Into<[T; 2]>,
        crates: u32,
        walls: u32,
    ) -> Vector2<T> {
        let (position, by, world) = (wide_xy(position), wide_xy(by), self.world());
        let Some(direction) = by.unit().filter(|_| position.is_in_range() && by.is_in_range())
        else {
            return T::narrow_vector(Xy::ZERO);
        };
        let walls = walls & !crates;
        let (length, reached) = (by.dot(direction), Heap::default());
        let mut row = Row {
            walls: world.on_layers(walls),
            crates: world.on_layers(crates),
            wall_layers: walls,
            direction,
            length,
            reached,
        };
        let (mut offsets, length) = (row.push(&mover.shape, position), max(row.length, 0.0));
        drop(row);
        self.bodies.shift_all(&mut offsets, T::round_pair);
        T::narrow_vector(direction * length)
    }
}

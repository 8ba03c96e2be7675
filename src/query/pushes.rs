//! What a game asks about the bodies that it moves: crates, doors and floors.

use crate::Error;
use crate::collide::Mover;
use crate::math::float::min;
use crate::math::{Aabb, Motion, Pose, Scalar, Xy, check, wide_xy};
use crate::motion::{MoveState, shove};
use crate::ray::{BodyId, Hit};
use crate::scene::{Course, Scene, View};
use crate::world::{AsWorld, ShapeQuery};
use alloc::vec::Vec;
use nalgebra::{Point2, Vector2};

/// What would come of a push. See [`View::shove`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shoved<T: Scalar = f32> {
    /// The offset that the mover can go, once the crates have moved.
    pub offset: Vector2<T>,
    /// The crates that move and their new positions, for [`Scene::set_positions`].
    pub moves: Vec<(BodyId, Point2<T>)>,
}

impl<D, T: Scalar, F: Fn(&D, &Hit<BodyId, T>) -> bool> View<'_, D, T, F> {
    /// Works out a [`Scene::shove`] among the bodies of this view. A view cannot move them, so the game does.
    ///
    /// # Errors
    /// If a number is not finite, or it or a crate's new position is past the [limit](crate#limits).
    pub fn shove(
        &self,
        mover: &Mover<T>,
        position: impl Into<[T; 2]>,
        by: impl Into<[T; 2]>,
        crates: u32,
        walls: u32,
    ) -> Result<Shoved<T>, Error> {
        let way =
            [check::point("position", wide_xy(position))?, check::point("offset", wide_xy(by))?];
        let (offset, offsets) = shove(&self.world(), &mover.shape, way, [crates, walls]);
        let mut moves = Vec::new();
        for (id, offset) in offsets {
            let from = self.scene.bodies.slots[id.slot as usize].pose().translation;
            let to = check::point("position", T::round_pair(from + offset))?;
            if to != from {
                moves.push((id, T::narrow_point(to)));
            }
        }
        Ok(Shoved { offset: T::narrow_vector(offset), moves })
    }

    /// As [`Scene::room_to_move`], where only this view is solid for the bodies that are pushed. Give it the view that
    /// they move in, so that water and sensors neither squeeze them nor hold them. The pushed bodies need not be in it,
    /// but the one that moves must be, or it pushes nothing and the answer is 1.
    ///
    /// # Errors
    /// If there is no such body.
    pub fn room_to_move(&self, id: BodyId, pose: Pose<T>, layers: u32) -> Result<T, Error> {
        let bodies = &self.scene.bodies;
        let from = bodies.slot(id)?.pose();
        let velocity = pose.wide.translation - from.translation;
        let motion = Motion { pivot: from.translation, velocity, spin: from.angle_to(&pose.wide) };
        let courses = [(id, Course::ahead(motion))];
        let walls = self.world();
        // A door that is not in the view pushes nothing.
        let Some(door) = walls.body_of(id) else { return Ok(T::narrow(1.0)) };
        let reach: Aabb = door.bounds().grown(bodies.speed(id.slot, &courses[0].1));
        let mut share = 1.0;
        self.scene.world().on_layers(layers).met_by(id).within(reach, |body| {
            let Some(shape) = body.convex_cover() else { return };
            let query = ShapeQuery::new(&walls.met_by(body.id), &shape, Xy::ZERO);
            let query = query.replaying(bodies.motions.timeline.now, &courses);
            share = min(share, MoveState::new(Xy::ZERO, Xy::ZERO, 1.0).carry(&query, Xy::ZERO));
        });
        Ok(T::narrow(share))
    }
}

impl<D, T: Scalar> Scene<D, T> {
    /// Pushes the bodies on the layers `crates` out of a mover's way, as it is about to move `by` an
    /// offset. Returns the offset that it can now go. Bad input moves nothing and lets the mover go nowhere;
    /// [`View::shove`] gives the cause.
    ///
    /// Crates push each other along the offset, and follow a slope or a wall that turns them by up to 50°.
    /// The whole row stops when one runs into a steeper body on the layers `walls`. The masks work as in
    /// [`Crowd::walls`](crate::Crowd::walls). Keep crates convex: one that is not is stopped as its hull would be.
    /// Leave gravity out of the offset. They do not fall unless the game [slides](crate::Geometry::slide) them.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// const CRATES: u32 = 1;
    /// const WALLS: u32 = 2;
    /// let mut hall = Scene::<()>::new();
    /// let square = Rect::from_size([2.0, 2.0])?;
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
        let Ok(Shoved { offset, moves }) = self.view().shove(mover, position, by, crates, walls)
        else {
            return T::narrow_vector(Xy::ZERO);
        };
        let outcome = self.set_positions(moves);
        debug_assert!(outcome.is_ok());
        offset
    }

    /// The share of its way to a pose that a door or a crusher can go before it squeezes a body on some
    /// layers, from 0 to 1. It may push those, which slide along all else that they [meet](Self::met_by).
    /// One that is not convex counts as its hull. If the scene has water or sensors, use [`View::room_to_move`].
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// const HEROES: u32 = 2;
    /// let mut hall: Scene = Scene::new();
    /// hall.insert(HalfPlane::new([0.0, 0.0], [0.0, 1.0])?, ());
    /// hall.insert(Body::new(Circle::new([0.0, 1.0], 1.0)?).with_layers(HEROES), ());
    /// let door = hall.insert(Rect::from_corners([-1.0, 8.0], [1.0, 16.0])?, ());
    /// assert_eq!(hall.room_to_move(door, Pose::at([0.0, -8.0])?, HEROES)?, 0.75);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such body.
    #[doc(alias("crush", "squeeze"))]
    pub fn room_to_move(&self, id: BodyId, pose: Pose<T>, layers: u32) -> Result<T, Error> {
        self.view().room_to_move(id, pose, layers)
    }

    /// The velocity that keeps a point in its place on a body, in a frame that lasts for a time. It takes in
    /// the body's moves in this frame, its velocity and that of its surface. Add it to the velocity of a
    /// top-down mover, and that rides the floor.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// let mut sea: Scene = Scene::new();
    /// let raft = sea.insert(Rect::from_size([8.0, 8.0])?, ());
    /// sea.step(0.5)?;
    /// sea.set_position(raft, [3.0, 0.0])?;
    /// assert_eq!(sea.velocity_at(raft, [1.0, 1.0], 0.5)?.to::<[f32; 2]>(), [6.0, 0.0]);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such body, the time is not positive, or a number is not finite or is past the
    /// [limit](crate#limits).
    #[doc(alias("platform_velocity", "ride"))]
    pub fn velocity_at(
        &self,
        id: BodyId,
        point: impl Into<[T; 2]>,
        time: T,
    ) -> Result<Vector2<T>, Error> {
        let bodies = &self.bodies;
        bodies.slot(id)?;
        let point = check::point("point", wide_xy(point))?;
        let time = check::positive("time", time.widen())?;
        let course = bodies.frame(time).and_then(|period| bodies.course(id.slot, &period));
        let end = course.map_or(point, |course| course.motion(0.0).transform(time).point(point));
        let surface = bodies.moving.get(id.slot).map_or(Xy::ZERO, |velocities| velocities.surface);
        Ok(T::narrow_vector((end - point) / time + surface))
    }
}

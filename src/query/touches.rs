//! When bodies begin and cease to touch.

use super::Geometry;
use crate::error::{Error, OrPanic};
use crate::math::{Scalar, check, wide_xy};
use crate::ray::BodyId;
use crate::world::{Touch, Touch64, TouchTracker, Waypoint64};
use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};
use nalgebra::Point2;

/// Where a body was at one time of a frame. See [`Touches::update_timed`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint<T: Scalar = f32> {
    /// The body.
    pub body: BodyId,
    /// The share of the frame that had passed, from 0 to 1.
    pub time: T,
    /// The position of the body.
    pub position: Point2<T>,
}

/// A [`Touch`], with when and where it happened.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TimedTouch<T: Scalar = f32> {
    /// What happened. The lower id comes first.
    pub touch: Touch,
    /// The share of the frame that had passed, from 0 to 1.
    pub time: T,
    /// Where the two met or parted. For bodies that appeared already overlapping, it is a point in both, or
    /// the nearest to one. `None` if either has been removed.
    pub position: Option<Point2<T>>,
}

/// Reports the pairs of bodies that began and ceased to touch since its last update.
///
/// A pair begins within 4 [tolerances](crate#tolerance) and ends beyond 16, so a mover that rests on
/// a body touches it, and nothing flickers. A sensor is a body on a layer that movers leave out.
///
/// ```
/// use carve2d::{Touch, Touches, prelude::*};
///
/// const HEROES: u32 = 1;
/// const COINS: u32 = 2;
/// let mut scene: Scene = Scene::new();
/// let hero = scene.insert(Circle::from_radius(1.0)?, ());
/// let coin = scene.insert(Body::new(Circle::new([50.0, 0.0], 0.5)?).with_layers(COINS), ());
/// let mut touches = Touches::between(HEROES, COINS).continuous(HEROES);
/// assert_eq!(touches.update(&scene), []);
///
/// scene.set_position(hero, [100.0, 0.0])?;
/// assert_eq!(touches.update(&scene), [Touch::Began(hero, coin), Touch::Ended(hero, coin)]);
/// # Ok::<(), carve2d::Error>(())
/// ```
#[doc(alias("Sensor", "Trigger", "CollisionEvents"))]
#[derive(Clone)]
pub struct Touches<T: Scalar = f32> {
    pub(crate) tracker: TouchTracker,
    scalar: PhantomData<T>,
}

impl<T: Scalar> Touches<T> {
    /// For all pairs.
    pub fn new() -> Self {
        Self { tracker: TouchTracker::new(None), scalar: PhantomData }
    }

    /// For the pairs between two masks, as in [`Pairs::between`](super::Pairs::between).
    pub fn between(first: u32, second: u32) -> Self {
        Self { tracker: TouchTracker::new(Some([first, second])), scalar: PhantomData }
    }

    /// Counts bodies as touching when they are within a margin.
    ///
    /// # Errors
    /// If the margin is negative, not finite or past the [limit](crate#limits).
    pub fn within(mut self, margin: T) -> Result<Self, Error> {
        self.tracker.set_margin(check::size("margin", margin.widen())?);
        Ok(self)
    }

    /// Follows the bodies on these layers in a straight line from each update to the next, unless they
    /// are [teleported](crate::Scene::teleport). What one crosses on the way, with the others where
    /// they are now, begins and ends in the same update. The margin and any turn do not count on the way,
    /// and a body is followed from the first update that sees it.
    #[doc(alias("bullet", "CCD"))]
    #[must_use]
    pub fn continuous(mut self, layers: u32) -> Self {
        self.tracker.set_continuous(layers);
        self
    }

    /// Tells the next update of the positions that a body has gone through, such as
    /// [`Moved::waypoints`](crate::Moved::waypoints). They stand in for the straight line, and the body need not be
    /// continuous.
    ///
    /// # Panics
    /// Where [`try_add_waypoints`](Self::try_add_waypoints) gives an error.
    #[track_caller]
    pub fn add_waypoints(
        &mut self,
        id: BodyId,
        points: impl IntoIterator<Item = impl Into<[T; 2]>>,
    ) {
        self.try_add_waypoints(id, points).or_panic();
    }

    /// As `add_waypoints`, but returns an error for a bad point.
    ///
    /// # Errors
    /// If a point is not finite or is past the [limit](crate#limits). None has then been added.
    pub fn try_add_waypoints(
        &mut self,
        id: BodyId,
        points: impl IntoIterator<Item = impl Into<[T; 2]>>,
    ) -> Result<(), Error> {
        let waypoints = &mut self.tracker.waypoints;
        let before = waypoints.len();
        let add =
            |point| check::point("waypoint", wide_xy(point)).map(|at| waypoints.push((id, at)));
        points.into_iter().try_for_each(add).inspect_err(|_| waypoints.truncate(before))
    }

    /// What has happened since the last update, in the order of the ids. The result does not borrow
    /// the scene, so the game can edit that while reading it. Given another scene, it first ends all the pairs
    /// of the last.
    pub fn update(&mut self, scene: &impl Geometry<T, Body = BodyId>) -> &[Touch] {
        self.tracker.update(&scene.world());
        &self.tracker.events
    }

    /// What has happened in this frame, in the order of its times. Call it after the moves and before
    /// [`Scene::step`](crate::Scene::step), in place of [`update`](Self::update).
    ///
    /// A body goes steadily from each of its waypoints to the next, and then to its pose. One that has none
    /// goes straight there from where the frame began. Two bodies are followed together, so two that cross
    /// touch, if either has waypoints. Turns do not count on the way, and neither does a parting of two
    /// that touch at both ends of the frame, unless one was teleported.
    ///
    /// ```
    /// use carve2d::{Touch, Touches, Waypoint, prelude::*};
    ///
    /// let mut scene: Scene = Scene::new();
    /// let [far, near] = [75.0, 25.0].map(|x| scene.insert(Circle::new([x, 0.0], 4.0).unwrap(), ()));
    /// let bullet = scene.insert(Body::new(Circle::from_radius(1.0)?).with_position([100.0, 0.0])?, ());
    /// let muzzle = Waypoint { body: bullet, time: 0.0, position: [0.0, 0.0].into() };
    ///
    /// let events = Touches::new().update_timed(&scene, &[muzzle])?;
    /// assert_eq!((events[0].touch, events[0].time), (Touch::Began(near, bullet), 0.2));
    /// assert_eq!(events[0].position, Some([21.0, 0.0].into()));
    /// assert_eq!((events[3].touch, events[3].time), (Touch::Ended(far, bullet), 0.8));
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a time is not from 0 to 1, or a position is not finite or is past the [limit](crate#limits).
    /// Nothing has then been updated.
    pub fn update_timed(
        &mut self,
        scene: &impl Geometry<T, Body = BodyId>,
        waypoints: &[Waypoint<T>],
    ) -> Result<Vec<TimedTouch<T>>, Error> {
        let checked = |waypoint: &Waypoint<T>| {
            let time = check::at_most("time", check::size("time", waypoint.time.widen())?, 1.0)?;
            let position = check::point("waypoint", wide_xy(waypoint.position))?;
            Ok(Waypoint64 { body: waypoint.body, time, position })
        };
        let waypoints = waypoints.iter().map(checked).collect::<Result<_, Error>>()?;
        let narrowed = |event: Touch64| TimedTouch {
            touch: event.touch,
            time: T::narrow(event.time),
            position: event.position.map(T::narrow_point),
        };
        Ok(self.tracker.update_timed(&scene.world(), waypoints).into_iter().map(narrowed).collect())
    }

    /// The pairs that touched at the last update, in order.
    pub fn pairs(&self) -> &[(BodyId, BodyId)] {
        &self.tracker.current
    }
}

impl<T: Scalar> Default for Touches<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Scalar> fmt::Debug for Touches<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Touches").field(&self.pairs()).finish()
    }
}

//! Separating a crowd, by relaxing one pair at a time (Jakobsen, *Advanced Character Physics*).

mod member;
mod solver;

use crate::Error;
use crate::math::{Scalar, Xy, check};
use crate::ray::BodyId;
use crate::scene::Scene;
use crate::world::AsWorld;
use alloc::collections::BTreeMap;
use core::{fmt, marker::PhantomData};
use member::pushed_by_walls;
use solver::Solver;

/// The rounds of a crowd that has not been given a number.
const DEFAULT_ROUNDS: u32 = 8;

/// Keeps the bodies on some layers apart, from frame to frame.
///
/// They slide along the walls, and never go through one. A wall that moves [in this frame](crate#how-bodies-move)
/// pushes them; one with a velocity is taken to go for as long as the last step took. A member that is not convex counts as its hull.
/// Members and walls that their [masks](crate::Body::with_mask) keep from meeting pass through each other.
///
/// In one call none moves further than its own radius, so a dense pile takes some frames to spread. The
/// cost follows the number of members, however tightly they are packed. The result follows from the
/// scene and the settings alone: what a crowd keeps between calls is only its buffers.
///
/// ```
/// use carve2d::{Crowd, prelude::*};
///
/// const UNITS: u32 = 1;
/// const WALLS: u32 = 2;
/// let mut yard = Scene::<()>::new();
/// let unit = Circle::from_radius(1.0)?;
/// yard.insert(Body::new(Rect::from_size([20.0, 20.0])?.complement()).with_layers(WALLS), ());
/// let boss = yard.insert(unit, ());
/// let minion = yard.insert(Body::new(unit).with_position([1.5, 0.0])?, ());
///
/// let mut crowd = Crowd::new(UNITS).walls(WALLS).rounds(2);
/// crowd.set_weight(boss, f32::INFINITY)?;
/// assert_eq!(crowd.separate(&mut yard), 0.5);
/// assert_eq!(yard.position(boss).unwrap().x, 0.0);
/// assert!(yard.position(minion).unwrap().x >= 2.0);
/// # Ok::<(), carve2d::Error>(())
/// ```
#[doc(alias("swarm", "horde", "declump", "separation"))]
#[derive(Clone)]
pub struct Crowd<T: Scalar = f32> {
    pub(crate) settings: Settings,
    solver: Solver,
    scalar: PhantomData<T>,
}

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub members: u32,
    pub walls: u32,
    pub rounds: u32,
    /// By slot, so that a new body's weight replaces that of the one that is gone.
    pub weights: BTreeMap<u32, (BodyId, f64)>,
}

impl Settings {
    /// A layer in both masks counts for the members.
    fn wall_layers(&self) -> u32 {
        self.walls & !self.members
    }
}

impl<T: Scalar> Crowd<T> {
    /// The bodies on the layers of a mask, with no walls, in 8 rounds.
    pub fn new(members: u32) -> Self {
        let settings =
            Settings { members, walls: 0, rounds: DEFAULT_ROUNDS, weights: BTreeMap::new() };
        Self { settings, solver: Solver::default(), scalar: PhantomData }
    }

    /// Makes walls of the bodies on these layers. A layer that is also the members' counts for them, so
    /// `u32::MAX` makes walls of all the others. A body on a layer of each is a wall.
    #[must_use]
    pub fn walls(mut self, layers: u32) -> Self {
        self.settings.walls = layers;
        self
    }

    /// Sets the most times that one call goes through the pairs. More make a crowd firmer, and two suit a
    /// swarm. With none, a call only measures.
    #[must_use]
    pub fn rounds(mut self, rounds: u32) -> Self {
        self.settings.rounds = rounds;
        self
    }

    /// Sets a member's weight, which is otherwise 1. Of two that overlap, each gives way in proportion
    /// to the other's weight. One of infinite weight never moves, and two such are left to overlap.
    ///
    /// # Errors
    /// Unless the weight is between 10⁻¹⁵ and 10¹⁵, or is infinite.
    #[doc(alias = "mass")]
    pub fn set_weight(&mut self, id: BodyId, weight: T) -> Result<(), Error> {
        let weight = weight.widen();
        if weight != f64::INFINITY {
            check::positive("weight", weight)?;
        }
        self.settings.weights.insert(id.slot, (id, weight));
        Ok(())
    }

    /// A member's weight.
    pub fn weight(&self, id: BodyId) -> T {
        let entry = self.settings.weights.get(&id.slot).filter(|(owner, _)| *owner == id);
        T::narrow(entry.map_or(1.0, |&(_, weight)| weight))
    }

    /// Pushes the members apart, and returns the deepest overlap that it met. If that is zero, none
    /// overlapped, and only walls have moved any. A crowd with too little room never gets there.
    pub fn separate<D>(&mut self, scene: &mut Scene<D, T>) -> T {
        let pushes = self.settings.rounds > 0;
        if pushes {
            place(scene, &pushed_by_walls(&scene.world(), &self.settings, 0.0));
        }
        let deepest = self.solver.solve(&scene.world(), &scene.bodies, &self.settings);
        place(scene, self.solver.moves(&scene.bodies));
        // The solver sees only the current poses, so the push from the walls' velocities is applied after it.
        let time = scene.bodies.motions.timeline.last_step;
        if pushes && time > 0.0 && scene.bodies.moving.top_speed > 0.0 {
            place(scene, &pushed_by_walls(&scene.world(), &self.settings, time));
        }
        T::narrow(deepest)
    }
}

/// Gives members positions that are in range.
fn place<D, T: Scalar>(scene: &mut Scene<D, T>, moves: &[(BodyId, Xy)]) {
    if !moves.is_empty() {
        let outcome = scene.set_positions(moves.iter().map(|&(id, to)| (id, T::narrow_point(to))));
        debug_assert!(outcome.is_ok());
    }
}

impl<T: Scalar> fmt::Debug for Crowd<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Settings { members, walls, rounds, .. } = &self.settings;
        f.debug_struct("Crowd")
            .field("members", members)
            .field("walls", walls)
            .field("rounds", rounds)
            .finish_non_exhaustive()
    }
}

impl<D, T: Scalar> Scene<D, T> {
    /// Pushes apart the bodies on the layers `members`, and returns the deepest overlap that is left.
    ///
    /// It is one call of a [`Crowd`] with those [`walls`](Crowd::walls), and one more to measure. In a
    /// dense pile that measures only some pairs. Once it returns zero, none overlap.
    /// A game with many members should keep a crowd instead.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// const GUARDS: u32 = 1;
    /// const WALLS: u32 = 2;
    /// let mut yard: Scene = Scene::new();
    /// yard.insert(Body::new(Rect::from_size([9.0, 9.0])?.complement()).with_layers(WALLS), ());
    /// for _ in 0..9 {
    ///     yard.insert(Body::new(Circle::from_radius(1.0)?).with_layers(GUARDS), ());
    /// }
    /// for _frame in 0..30 {
    ///     yard.separate(GUARDS, WALLS);
    /// }
    /// assert!(yard.pairs().is_empty());
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    pub fn separate(&mut self, members: u32, walls: u32) -> T {
        let mut crowd = Crowd::new(members).walls(walls);
        let deepest = crowd.separate(self);
        if deepest.widen() == 0.0 { deepest } else { crowd.rounds(0).separate(self) }
    }
}

//! Which bodies of a scene overlap.

use super::{Contact, Geometry};
use crate::Error;
use crate::math::{Scalar, check};
use crate::ray::{BodyId, Hit};
use crate::scene::{Scene, View};
use crate::world::{AsWorld, PairFinder, PairRule, World, contact};
use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};

/// The pairs of bodies that overlap by more than a touch, kept from frame to frame.
///
/// An update looks only at the bodies that have changed since the last, and once its buffers have
/// grown it allocates nothing. The pairs are in the order of their ids. For a single answer there is
/// [`Scene::pairs`], and for what has begun and ended, [`Touches`](super::Touches).
///
/// ```
/// use carve2d::{Pairs, prelude::*};
///
/// let mut scene = Scene::<()>::new();
/// let boid = Circle::from_radius(1.0)?;
/// let [a, b] = [(); 2].map(|()| scene.insert(boid, ()));
/// let mut neighbours = Pairs::new().within(2.0)?;
///
/// scene.set_position(b, [3.0, 0.0])?;
/// assert_eq!(neighbours.update(&scene), [(a, b)]);
/// let (_, _, contact) = neighbours.contacts(&scene).next().unwrap();
/// assert_eq!(contact.distance, 1.0);
/// # Ok::<(), carve2d::Error>(())
/// ```
#[doc(alias("BroadPhase", "CollisionPairs"))]
#[derive(Clone)]
pub struct Pairs<T: Scalar = f32> {
    pub(crate) finder: PairFinder,
    scalar: PhantomData<T>,
}

impl<T: Scalar> Pairs<T> {
    /// For all pairs. The lower id of each is first.
    pub fn new() -> Self {
        Self::of(PairRule::default())
    }

    /// For the pairs whose first body is on a layer of one mask, and whose second is on a layer of
    /// another. A pair that fits either way round is listed once, with the lower id first.
    pub fn between(first: u32, second: u32) -> Self {
        Self::of(PairRule { masks: Some([first, second]), ..PairRule::default() })
    }

    /// Also lists the bodies that are nearer to each other than a margin.
    ///
    /// # Errors
    /// If the margin is negative, not finite or past the [limit](crate#limits).
    pub fn within(self, margin: T) -> Result<Self, Error> {
        let margin = check::size("margin", margin.widen())?;
        Ok(Self::of(PairRule { margin, ..self.finder.rule() }))
    }

    /// The pairs of a scene or a view as it is now. Given another scene than last time, it starts again.
    /// A view's filter is asked about one surface of each body, marked [`inside`](Hit::inside).
    pub fn update(&mut self, scene: &impl Geometry<T, Body = BodyId>) -> &[(BodyId, BodyId)] {
        self.finder.update(&scene.world());
        self.finder.pairs()
    }

    /// The pairs as they are now, each with the contact of its first body with its second.
    pub fn contacts<'a, G: Geometry<T, Body = BodyId>>(
        &'a mut self,
        scene: &'a G,
    ) -> impl Iterator<Item = (BodyId, BodyId, Contact<BodyId, T>)> {
        let world = scene.world();
        let margin = self.finder.rule().margin;
        self.update(scene).iter().filter_map(move |&(a, b)| {
            let contact = contact(&world.body_of(a)?, &world.body_of(b)?, margin)?;
            Some((a, b, Contact::new(&contact, a)))
        })
    }

    fn of(rule: PairRule) -> Self {
        Self { finder: PairFinder::new(rule), scalar: PhantomData }
    }
}

impl<T: Scalar> Default for Pairs<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Scalar> fmt::Debug for Pairs<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pairs").field(&self.finder.pairs()).finish()
    }
}

fn pairs_of(world: &World<'_>, masks: Option<[u32; 2]>) -> Vec<(BodyId, BodyId)> {
    let mut finder = PairFinder::new(PairRule { masks, ..PairRule::default() });
    finder.update(world);
    finder.pairs().to_vec()
}

impl<D, T: Scalar> Scene<D, T> {
    /// The pairs of bodies that overlap by more than a touch, in the order of their ids. To ask on
    /// every frame, or with a margin, keep a [`Pairs`].
    pub fn pairs(&self) -> Vec<(BodyId, BodyId)> {
        pairs_of(&self.world(), None)
    }

    /// The overlapping pairs whose first body is on one mask and second on another. See [`Pairs::between`].
    pub fn pairs_between(&self, first: u32, second: u32) -> Vec<(BodyId, BodyId)> {
        pairs_of(&self.world(), Some([first, second]))
    }
}

impl<D, T: Scalar, F: Fn(&D, &Hit<BodyId, T>) -> bool> View<'_, D, T, F> {
    /// See [`Scene::pairs`].
    pub fn pairs(&self) -> Vec<(BodyId, BodyId)> {
        pairs_of(&self.world(), None)
    }

    /// See [`Scene::pairs_between`].
    pub fn pairs_between(&self, first: u32, second: u32) -> Vec<(BodyId, BodyId)> {
        pairs_of(&self.world(), Some([first, second]))
    }
}

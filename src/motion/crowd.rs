//! Separating a crowd, by relaxing one pair at a time (Jakobsen, *Advanced Character Physics*).

use super::move_loop::MoveState;
use crate::collide::ConvexShape;
use crate::collide::slop::OVERLAP_DEPTH;
use crate::index::{Index, Proxy};
use crate::math::float::{max, min};
use crate::math::tolerance::tolerance;
use crate::math::{Scalar, Xy, sort_ids};
use crate::ray::BodyId;
use crate::scene::{Bodies, Scene};
use crate::world::{PushLimits, ShapeQuery, Source, World};
use alloc::vec::Vec;

/// The most times that one call goes through the pairs.
const ROUNDS: usize = 8;

/// A pair is parted by this share of the smaller's radius more than it needs. Without that, a pile
/// would come ever nearer to rest, and never reach it.
const GAP: f64 = 1.0 / 256.0;

/// Bodies at the same place part in directions that are this many radians apart, which never repeat.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

struct Member {
    id: BodyId,
    /// In the world, where it started.
    shape: ConvexShape,
    offset: Xy,
    is_near_wall: bool,
}

impl Member {
    /// It goes no further in one call, so its neighbours need to be found only once.
    fn leash(&self) -> f64 {
        self.shape.outer_radius
    }

    /// Slides by an offset, and returns how much of it was made.
    fn push(&mut self, walls: &World<'_>, by: Xy) -> Xy {
        let (from, to) = (self.offset, self.offset + by);
        self.offset = to * min(self.leash() / to.length(), 1.0);
        if self.is_near_wall {
            let query = ShapeQuery::new(walls, &self.shape, from);
            self.offset =
                MoveState::slid(&query, from, self.offset, PushLimits::of(&self.shape)).position;
        }
        self.offset - from
    }
}

/// Whether a wall is within a shape's leash. A room or a terrain has a box that holds the whole crowd.
fn is_near_wall(walls: &World<'_>, shape: &ConvexShape) -> bool {
    let (range, mut is_near) =
        (walls.with_margin(shape.bounds(Xy::ZERO).grown(shape.outer_radius)), false);
    walls.within(range, &mut |wall| {
        wall.curves_within(range, |curve| is_near |= curve.bounds().meets(&range));
        is_near = is_near || wall.holds(shape.center);
        !is_near
    });
    is_near
}

struct Crowd<'a> {
    walls: World<'a>,
    members: Vec<Member>,
    pairs: Vec<(usize, usize)>,
}

impl<'a> Crowd<'a> {
    fn new(walls: World<'a>, bodies: &Bodies, is_member: &dyn Fn(u32) -> bool) -> Self {
        let slots = (0..).zip(&bodies.slots).filter(|(_, slot)| is_member(slot.layers));
        let members = slots.filter_map(|(at, _)| {
            let shape = bodies.solid(at)?.convex_cover()?;
            let is_near_wall = is_near_wall(&walls, &shape);
            Some(Member { id: bodies.id(at), shape, offset: Xy::ZERO, is_near_wall })
        });
        let (members, mut pairs): (Vec<_>, _) = (members.collect(), Vec::new());
        let range = |it: &Member| Proxy::disc(it.shape.center, it.shape.outer_radius + it.leash());
        let index = Index::new((0..).zip(members.iter().map(range)));
        for (at, member) in members.iter().enumerate() {
            index.meeting(&range(member), &mut |other| {
                let (other, ours) = (other as usize, range(member));
                let theirs = range(&members[other]);
                pairs.extend(
                    (at < other
                        && ours.center.is_within(ours.radius + theirs.radius, theirs.center))
                    .then_some((at, other)),
                );
                true
            });
        }
        sort_ids(&mut pairs);
        Self { walls, members, pairs }
    }

    /// The depth and the direction from the first to the second, if they overlap.
    fn overlap(&self, (a, b): (usize, usize)) -> Option<(f64, Xy)> {
        let (first, second) = (&self.members[a], &self.members[b]);
        let (ours, theirs, offset) = (&first.shape, &second.shape, second.offset - first.offset);
        (theirs.center + offset)
            .is_within(ours.outer_radius + theirs.outer_radius, ours.center)
            .then_some(())?;
        let is_tie = theirs.center + offset == ours.center;
        let tie = if is_tie { Xy::from_angle(GOLDEN_ANGLE * (a + b) as f64) } else { Xy::X };
        let (distance, normal) = ours.separation(theirs, offset, tie);
        let tol = tolerance(
            self.walls.rel_tol,
            max(ours.magnitude(first.offset), theirs.magnitude(second.offset)),
        );
        (distance < -0.5 * tol).then_some((-distance, normal))
    }

    fn deepest(&self) -> f64 {
        self.pairs.iter().filter_map(|&pair| Some(self.overlap(pair)?.0)).fold(0.0, max)
    }

    /// Goes through the pairs once. Returns whether any overlapped.
    fn relax(&mut self) -> bool {
        let mut is_crowded = false;
        for at in 0..self.pairs.len() {
            let pair @ (a, b) = self.pairs[at];
            let Some((depth, normal)) = self.overlap(pair) else { continue };
            let [first, second] = [a, b].map(|it| &self.members[it].shape);
            let gap = max(
                GAP * min(first.inner_radius, second.inner_radius),
                OVERLAP_DEPTH * tolerance(self.walls.rel_tol, first.magnitude(Xy::ZERO)),
            );
            // Each goes half of the way, and what a wall takes from one falls to the other.
            let mut left = depth + gap;
            for (member, way, share) in [(a, -normal, 0.5), (b, normal, 1.0), (a, -normal, 1.0)] {
                if left > 0.5 * gap {
                    left -= self.members[member].push(&self.walls, way * (share * left)).dot(way);
                }
            }
            is_crowded = true;
        }
        is_crowded
    }
}

impl<D, T: Scalar> Scene<D, T> {
    /// Pushes apart the bodies on the layers `members`, and returns the deepest overlap that is left.
    ///
    /// They slide along the bodies on the layers `walls`, and never go through one. A layer in both
    /// masks counts for the members, so `u32::MAX` makes walls of all the others, and a body on a layer of
    /// each is a wall. A member that is not convex counts as its box. In one call none moves further than its
    /// own radius, so a dense pile takes some frames to spread. Once it returns zero, nothing moves,
    /// but a crowd with too little room never gets there.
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
    #[doc(alias("crowd", "declump"))]
    pub fn separate(&mut self, members: u32, walls: u32) -> T {
        let walls = walls & !members;
        let is_member = |layers: u32| layers & members != 0 && layers & walls == 0;
        let mut crowd = Crowd::new(self.world().on_layers(walls), &self.bodies, &is_member);
        let rounds = (0..ROUNDS).take_while(|_| crowd.relax()).count();
        let mut deepest = crowd.deepest();
        let offsets: Vec<_> = crowd.members.iter().map(|it| (it.id, it.offset)).collect();
        self.bodies.shift_all(offsets, T::round_pair);
        // Rounding the new positions may deepen a touch, which the next call would then part.
        if rounds > 0 && deepest == 0.0 {
            deepest = Crowd::new(self.world().on_layers(walls), &self.bodies, &is_member).deepest();
        }
        T::narrow(deepest)
    }
}

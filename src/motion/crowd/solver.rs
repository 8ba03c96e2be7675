//! Finding the neighbours in a crowd, and pushing them apart.

use super::Settings;
use super::member::{Details, Member, NO_DETAILS, Walls, separation};
use crate::collide::slop::OVERLAP_DEPTH;
use crate::index::{CollisionFilter, Index, LabeledBox, Proxy, Strips, pack_pair, unpack_pair};
use crate::math::float::{max, min, sqrt};
use crate::math::{Xy, lengthen};
use crate::ray::BodyId;
use crate::scene::{Bodies, SEARCH_COST};
use crate::world::World;
use alloc::vec::Vec;
use glam::Vec4;

/// A pair is separated by this extra share of the thinner member's radius. Without the gap, a pile would
/// converge on rest but never reach it.
const GAP: f64 = 1.0 / 256.0;

/// Coincident bodies separate along multiples of this angle, so that no direction repeats.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

/// Neighbours are found once per call, with each box grown by a skin: this share of the member's radius for
/// each round after the first, up to `MAX_SKIN`. A pair that closes from further apart waits for the next
/// call.
const SKIN_PER_ROUND: f64 = 1.0 / 16.0;
const MAX_SKIN: f64 = 0.5;

/// In a pile, a member's search ends when it has found this many that overlap it and are no smaller
/// than half its size.
const MAX_OVERLAPS: usize = 6;

/// After this many rounds, most members of a pile have gone as far as one call lets them.
const PILE_ROUNDS: u32 = 3;

/// A round deals the pairs out to this many passes. Those of one pass seldom share a member, so they can
/// be tested before any of them is pushed.
const PASSES: usize = 5;

/// Pairs are dealt out in blocks of this many, so that their members stay in the L1 cache.
const BLOCK: usize = 64 * PASSES;

struct Overlap {
    depth: f64,
    /// From the first to the second.
    normal: Xy,
    /// See [`GAP`].
    gap: f64,
}

impl Overlap {
    /// `None` if the two only touch, or neither can move. `thickness` is that of the thinner.
    #[inline(always)]
    fn of(
        [first, second]: [&Member; 2],
        distance: f64,
        normal: Xy,
        thickness: f64,
    ) -> Option<Self> {
        let tol = max(first.tol, second.tol);
        let gap = max(GAP * thickness, OVERLAP_DEPTH * tol);
        let counts = (distance < -0.5 * tol) & (first.inverse_mass + second.inverse_mass > 0.0);
        counts.then_some(Self { depth: -distance, normal, gap })
    }

    #[inline(always)]
    fn of_discs(pair @ [first, second]: [&Member; 2]) -> Option<Self> {
        let between = second.center - first.center;
        let length = sqrt(between.length_squared());
        let distance = length - (first.radius + second.radius);
        // Written so that the square root and the division can run in parallel.
        let normal = between * (length * (1.0 / between.length_squared()));
        Self::of(pair, distance, normal, min(first.radius, second.radius))
    }

    /// The first member's share of the separation.
    #[inline(always)]
    fn share([first, second]: [&Member; 2]) -> f64 {
        first.inverse_mass / (first.inverse_mass + second.inverse_mass)
    }
}

/// Whether the centres of two members are far enough apart to define a normal.
#[inline(always)]
fn have_direction([first, second]: [&Member; 2]) -> bool {
    (second.center - first.center).length_squared() > f64::MIN_POSITIVE
}

#[derive(Clone, Default)]
pub(super) struct Solver {
    slots: Vec<u32>,
    ids: Vec<BodyId>,
    members: Vec<Member>,
    details: Vec<Details>,
    boxes: Vec<LabeledBox>,
    strips: Strips,
    /// Pairs of member indices, each packed into a `u64`. Only the first `pair_count` are valid.
    pairs: Vec<u64>,
    pair_count: usize,
    /// The pairs of the current pass whose bounding circles overlap.
    close: Vec<u64>,
    moves: Vec<(BodyId, Xy)>,
}

impl Solver {
    /// Works out where the members go. Returns the deepest overlap that it met.
    pub fn solve(&mut self, world: &World<'_>, bodies: &Bodies, settings: &Settings) -> f64 {
        let skin = min(SKIN_PER_ROUND * f64::from(settings.rounds.saturating_sub(1)), MAX_SKIN);
        let has_masks = self.gather(bodies, settings, skin);
        let mut rounds = settings.rounds;
        if self.sweep(bodies, has_masks).is_none() {
            self.search_pile(bodies, skin);
            rounds = rounds.min(PILE_ROUNDS);
        }
        let walls = world.on_layers(settings.wall_layers());
        let mut deepest = 0.0;
        if rounds == 0 {
            for at in 0..self.pair_count {
                let overlap = self.overlap(bodies, unpack_pair(self.pairs[at]));
                deepest = max(deepest, overlap.map_or(0.0, |overlap| overlap.depth));
            }
        }
        for _ in 0..rounds {
            let firsts =
                (0..self.pair_count).step_by(BLOCK).flat_map(|block| block..block + PASSES);
            match firsts.map(|first| self.relax(bodies, &walls, first)).fold(0.0, max) {
                0.0 => break,
                depth => deepest = max(deepest, depth),
            }
        }
        deepest
    }

    /// The members that have moved, and their new positions. One that would go out of range stays.
    pub fn moves(&mut self, bodies: &Bodies) -> &[(BodyId, Xy)] {
        // Branchless: every member is written, and `count` advances only for those that moved.
        self.moves.resize(self.members.len(), (BodyId::SINGLE, Xy::ZERO));
        let mut count = 0;
        for (member, &id) in self.members.iter_mut().zip(&self.ids) {
            member.keep_within_reach();
            let offset = member.offset();
            let to = if member.is_centered {
                member.center
            } else {
                bodies.slots[id.slot as usize].pose().translation + offset
            };
            self.moves[count] = (id, to);
            count += usize::from(((offset.x != 0.0) | (offset.y != 0.0)) & to.is_in_range());
        }
        &self.moves[..count]
    }

    /// Lists the members and their boxes, in the order of their ids. Returns whether masks or groups
    /// may keep some from meeting.
    fn gather(&mut self, bodies: &Bodies, settings: &Settings, skin: f64) -> bool {
        let is_on_layer = |filter: CollisionFilter| filter.layers & settings.members != 0;
        if !bodies.list_few(&is_on_layer, bodies.slots.len() / SEARCH_COST, &mut self.slots) {
            self.slots.clear();
            self.slots.extend(0..bodies.slots.len() as u32);
        }
        let wall_layers = settings.wall_layers();
        let walls = if wall_layers == 0 { Walls::Far } else { Walls::Unknown };
        let Self { slots, ids, members, details, boxes, .. } = self;
        ids.clear();
        members.clear();
        details.clear();
        lengthen(boxes, slots.len());
        let mut masks = u32::MAX;
        for &slot in &*slots {
            let filter = bodies.slots[slot as usize].filter;
            if is_on_layer(filter)
                && filter.layers & wall_layers == 0
                && let Some((member, half)) = Member::of(bodies, slot, walls)
            {
                let reach = half + Xy::splat(skin * member.radius);
                let low = member.center - reach;
                let high = member.center + reach;
                let inward = Vec4::new(low.x as f32, low.y as f32, -high.x as f32, -high.y as f32);
                boxes[members.len()] = LabeledBox::new(inward, 0.0, members.len() as u32);
                masks &= filter.mask;
                members.push(member);
                ids.push(bodies.id(slot));
            }
        }
        for (id, weight) in settings.weights.values() {
            if let Ok(at) = ids.binary_search(id) {
                members[at].inverse_mass = 1.0 / weight;
            }
        }
        masks != u32::MAX || !bodies.properties.is_empty()
    }

    /// The index of a member's details, which are computed on first use.
    fn details_of(&mut self, bodies: &Bodies, at: usize) -> usize {
        if self.members[at].details == NO_DETAILS {
            self.members[at].details = self.details.len() as u32;
            self.details.push(Details::of(bodies, self.ids[at]));
        }
        self.members[at].details as usize
    }

    /// Lists all the neighbours, unless they are too many.
    fn sweep(&mut self, bodies: &Bodies, has_masks: bool) -> Option<()> {
        let Self { ids, boxes, strips, pairs, .. } = self;
        self.pair_count = 0;
        if ids.is_empty() {
            return Some(());
        }
        strips.fill(boxes, ids.len())?;
        // Report every pair as unwanted, so that the sweep gives up after a fixed number of tests per member.
        let mut count = strips.sweep(&|_, _| false, pairs, 0)?;
        if has_masks {
            pairs.truncate(count);
            pairs.retain(|&pair| {
                let [a, b] = unpack_pair(pair).map(|at| ids[at as usize].slot);
                bodies.meet(a, b)
            });
            count = pairs.len();
        }
        self.pair_count = count;
        Some(())
    }

    /// Lists some neighbours of each member in a pile, and all neighbours of any other member. The tree is
    /// built afresh, so that the order of the results does not depend on the scene's history.
    fn search_pile(&mut self, bodies: &Bodies, skin: f64) {
        for at in 0..self.members.len() {
            let place = self.details_of(bodies, at);
            debug_assert_eq!(place, at);
        }
        let range = |(member, details): (&Member, &Details)| Proxy {
            half: details.half,
            ..Proxy::disc(member.center, skin * member.radius)
        };
        let index = Index::new((0..).zip(self.members.iter().zip(&self.details).map(range)))
            .with_filters(|at| self.details[at as usize].filter);
        self.pairs.clear();
        for at in 0..self.members.len() as u32 {
            let member = self.members[at as usize];
            if member.inverse_mass == 0.0 {
                continue;
            }
            let filter = self.details[at as usize].filter;
            let is_met = |other: CollisionFilter| filter.meets(other);
            let mut overlaps = 0;
            index.any_meeting(
                &range((&member, &self.details[at as usize])),
                Some(&is_met),
                &mut |other| {
                    if other != at
                        && bodies.meet(self.ids[at as usize].slot, self.ids[other as usize].slot)
                    {
                        self.pairs.push(pack_pair([at, other]));
                        let is_peer = 2.0 * self.members[other as usize].radius >= member.radius;
                        overlaps +=
                            usize::from(is_peer && self.overlap(bodies, [at, other]).is_some());
                    }
                    overlaps >= MAX_OVERLAPS
                },
            );
        }
        self.pair_count = self.pairs.len();
    }

    fn overlap(&mut self, bodies: &Bodies, places: [u32; 2]) -> Option<Overlap> {
        let [a, b] = places.map(|at| at as usize);
        let pair @ [first, second] = [&self.members[a], &self.members[b]];
        if first.is_disc & second.is_disc & have_direction(pair) {
            return Overlap::of_discs(pair);
        }
        if !first.center.is_within(first.radius + second.radius, second.center) {
            return None;
        }
        let places = [a, b].map(|at| self.details_of(bodies, at));
        let pair @ [first, second] = [&self.members[a], &self.members[b]];
        // The sweep may pair a member with itself.
        let [ours, theirs] = self.details.get_disjoint_mut(places).ok()?;
        let (distance, mut normal) = separation(bodies, pair, [ours, theirs]);
        let thickness = min(ours.thickness(), theirs.thickness());
        // Minimum translations would stack a pile of long bodies into one column, so deep overlaps separate
        // along the line of centres.
        let between = second.center - first.center;
        if -distance > thickness && between.is_within(min(first.radius, second.radius), Xy::ZERO) {
            let side = if a < b { 1.0 } else { -1.0 };
            normal = between.unit_or(Xy::from_angle(GOLDEN_ANGLE * (a + b) as f64) * side);
        }
        Overlap::of(pair, distance, normal, thickness)
    }

    /// Fills `close`, without branching, from the pass that starts at pair `first`. Returns the count.
    #[inline(never)]
    fn collect_close(&mut self, first: usize) -> usize {
        lengthen(&mut self.close, BLOCK / PASSES);
        let end = self.pair_count.min((first / BLOCK + 1) * BLOCK);
        let mut count = 0;
        for &pair in self.pairs[..end].iter().skip(first).step_by(PASSES) {
            let [first, second] = unpack_pair(pair).map(|at| &self.members[at as usize]);
            self.close[count] = pair;
            count +=
                usize::from(first.center.is_within(first.radius + second.radius, second.center));
        }
        count
    }

    /// Parts the pairs of one pass. Returns the deepest overlap that it met.
    #[inline(never)]
    fn relax(&mut self, bodies: &Bodies, walls: &World<'_>, first: usize) -> f64 {
        let mut deepest = 0.0;
        for at in 0..self.collect_close(first) {
            let places = unpack_pair(self.close[at]);
            let [a, b] = places.map(|at| at as usize);
            let pair @ [first, second] = [&self.members[a], &self.members[b]];
            if !(first.is_free_disc() & second.is_free_disc() & have_direction(pair)) {
                deepest = max(deepest, self.push_in_turn(bodies, walls, places));
            } else if let Some(overlap) = Overlap::of_discs(pair) {
                deepest = max(deepest, overlap.depth);
                let share = Overlap::share(pair);
                let push = overlap.normal * (overlap.depth + overlap.gap);
                self.members[a].center += push * -share;
                self.members[b].center += push * (1.0 - share);
            }
        }
        deepest
    }

    /// Separates any pair, and returns its penetration depth. The members move in turn, so that one makes up
    /// the distance that a wall denies the other.
    #[inline(never)]
    fn push_in_turn(&mut self, bodies: &Bodies, walls: &World<'_>, places: [u32; 2]) -> f64 {
        let Some(Overlap { depth, normal, gap }) = self.overlap(bodies, places) else { return 0.0 };
        let [a, b] = places.map(|at| at as usize);
        let share = Overlap::share([&self.members[a], &self.members[b]]);
        let mut left = depth + gap;
        for (at, way, share) in [(a, -normal, share), (b, normal, 1.0), (a, -normal, 1.0)] {
            let place = self.details_of(bodies, at);
            let member = &mut self.members[at];
            if left > 0.5 * gap && member.inverse_mass > 0.0 {
                let made =
                    member.push(&mut self.details[place], bodies, walls, way * (share * left));
                left -= made.dot(way);
            }
        }
        depth
    }
}

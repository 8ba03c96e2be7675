//! Which pairs have begun or ceased to touch since the last update.

use super::pairs::{Pair, PairFinder, PairRule};
use super::{Subject, World};
use crate::history::{Bookmark, Lineage, Stamp};
use crate::index::{CollisionFilter, Proxy};
use crate::math::tolerance::MARGIN;
use crate::math::{Motion, StableSort, Xy, sort_ids};
use crate::ray::BodyId;
use crate::scene::{Bodies, SEARCH_COST};
use alloc::vec::Vec;

/// Hysteresis, in tolerances: a touch begins within the gap at which any mover rests, and ends well beyond
/// it.
const BEGIN: f64 = MARGIN;
pub(super) const END: f64 = 4.0 * BEGIN;

/// What has happened to a pair of bodies. They are in the order of [`Pairs`](crate::Pairs).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Touch {
    /// They have come to touch or overlap.
    Began(BodyId, BodyId),
    /// They have parted, or one has been removed, has changed its layers or has left the view.
    Ended(BodyId, BodyId),
}

#[derive(Clone)]
pub struct TouchTracker {
    pub finder: PairFinder,
    /// The layers of the bodies that are followed from each update to the next.
    pub continuous: u32,
    /// Places that bodies have passed since the last update, in the order passed.
    pub waypoints: Vec<(BodyId, Xy)>,
    /// Where each continuous body was at the last update, by id, and when that was. The scene's record
    /// will not do, since any number of frames may pass between two updates.
    pub starts: Vec<(BodyId, Xy)>,
    pub stamp: Stamp,
    pub current: Vec<Pair>,
    pub events: Vec<Touch>,
    before: Vec<Pair>,
    lineage: Option<Lineage>,
    /// When `starts` last took in new bodies, and the slots that were looked at for them.
    seen: Option<Bookmark>,
    newcomers: Vec<u32>,
    crossed: Vec<Pair>,
}

impl TouchTracker {
    pub fn new(masks: Option<[u32; 2]>) -> Self {
        let finder = PairFinder::new(PairRule { masks, margin: 0.0, tolerances: BEGIN });
        Self {
            finder,
            continuous: 0,
            waypoints: Vec::new(),
            starts: Vec::new(),
            stamp: 0,
            current: Vec::new(),
            events: Vec::new(),
            before: Vec::new(),
            lineage: None,
            seen: None,
            newcomers: Vec::new(),
            crossed: Vec::new(),
        }
    }

    pub fn set_margin(&mut self, margin: f64) {
        self.finder = PairFinder::new(PairRule { margin, ..self.finder.rule() });
    }

    /// The next update looks at every body that is now to be followed.
    pub fn set_continuous(&mut self, layers: u32) {
        self.continuous = layers;
        self.seen = None;
    }

    pub fn update(&mut self, world: &World<'_>) {
        let Subject::Scene { bodies, .. } = world.subject else { return };
        self.events.clear();
        let timeline = &bodies.motions.timeline;
        if timeline.lineage.replaces(&mut self.lineage, || self.stamp <= timeline.now) {
            self.events.extend(self.current.drain(..).map(|(a, b)| Touch::Ended(a, b)));
            self.starts.clear();
        }
        self.finder.update(world);
        self.follow(world, bodies);
        if self.continuous != 0 {
            self.note_starts(bodies);
        }
        let Self { finder, current, events, before, crossed, .. } = self;
        let rule = PairRule { tolerances: END, ..finder.rule() };
        let lasts = |pair @ (a, b): Pair| {
            world.shows_pair(pair)
                && rule.order(bodies, a.slot, b.slot) == Some([a.slot, b.slot])
                && rule.is_within_margin_in(world, pair)
        };
        core::mem::swap(current, before);
        current.clear();
        let mut lists = [&before[..], finder.pairs(), &crossed[..]];
        while let Some(pair) = lists.iter().filter_map(|list| list.first().copied()).min() {
            let [was, is_near, _] = lists.each_mut().map(|list| {
                let is_in = list.first() == Some(&pair);
                *list = &list[usize::from(is_in)..];
                is_in
            });
            if !was {
                events.push(Touch::Began(pair.0, pair.1));
            }
            if is_near || was && lasts(pair) {
                current.push(pair);
            } else {
                events.push(Touch::Ended(pair.0, pair.1));
            }
        }
    }

    /// Finds what the bodies with a path have crossed.
    fn follow(&mut self, world: &World<'_>, bodies: &Bodies) {
        let Self { finder, waypoints, starts, stamp, crossed, .. } = self;
        let position = |id: BodyId| bodies.slot(id).ok().map(|slot| slot.pose().translation);
        crossed.clear();
        let since = core::mem::replace(stamp, bodies.motions.timeline.now);
        starts.retain(|&(id, _)| bodies.slot(id).is_ok());
        // A path that was given stands in for the straight line.
        waypoints.stable_sort_by(|p, q| p.0.cmp(&q.0));
        let given = waypoints.len();
        for &(id, start) in starts.iter().filter(|&&(id, start)| position(id) != Some(start)) {
            let is_teleported = bodies.motions.get(id.slot).appeared > since;
            if !is_teleported
                && waypoints[..given].binary_search_by_key(&id, |&(id, _)| id).is_err()
            {
                waypoints.push((id, start));
            }
        }
        for path in waypoints.chunk_by(|p, q| p.0 == q.0) {
            let id = path[0].0;
            let rule = finder.rule();
            let Some(body) = world.body_of(id) else { continue };
            let Some(end) = position(id) else { continue };
            let mut cross = |other: BodyId| {
                let slots = rule.order(bodies, id.slot, other.slot).filter(|_| other != id);
                crossed.extend(
                    slots
                        .map(|[a, b]| (bodies.id(a), bodies.id(b)))
                        .filter(|&other| world.shows_pair(other)),
                );
            };
            let convex = body.convex();
            let ends = path[1..].iter().map(|&(_, point)| point).chain([end]);
            for (&(_, from), to) in path.iter().zip(ends).filter(|(from, to)| from.1 != *to) {
                if let Some(shape) = &convex {
                    world.crossed(shape, from - end, to - from, &mut cross);
                    continue;
                }
                let mover = body.moved(&Motion::straight(from - end).transform(1.0));
                let Some(proxy) = mover.proxy() else { continue };
                world.meeting(
                    &Proxy::capsule(
                        proxy.center,
                        proxy.center + (to - from),
                        proxy.bounding_radius(),
                    ),
                    |other| {
                        let motion = Motion::straight(to - from);
                        if other.id != id
                            && World::of_body(&other.all_solid())
                                .sweep_body(&mover, motion)
                                .is_some()
                        {
                            cross(other.id);
                        }
                    },
                );
            }
        }
        waypoints.clear();
        sort_ids(crossed);
    }

    /// Notes where the next paths start.
    fn note_starts(&mut self, bodies: &Bodies) {
        let Self { continuous, starts, seen, newcomers, .. } = self;
        let is_followed = |filter: CollisionFilter| filter.layers & *continuous != 0;
        let changed = seen.as_ref().and_then(|bookmark| bodies.changes.since(bookmark));
        let changes = changed.map_or(bodies.slots.len(), |changed| changed.len());
        if !bodies.list_few(&is_followed, changes / SEARCH_COST, newcomers) {
            bodies.list_changed(changed, newcomers);
        }
        *seen = Some(bodies.changes.bookmark());

        // `list_few` uses the index, which omits empty bodies, so they are omitted here too.
        let has_start = |id: BodyId| {
            bodies
                .slot(id)
                .is_ok_and(|slot| is_followed(slot.filter) && slot.is_indexed(bodies.rel_tol))
        };
        starts.retain(|&(id, _)| has_start(id));
        let known = starts.len();
        for id in newcomers.iter().map(|&slot| bodies.id(slot)).filter(|&id| has_start(id)) {
            if starts[..known].binary_search_by_key(&id, |start| start.0).is_err() {
                starts.push((id, Xy::ZERO));
            }
        }
        if starts.len() > known {
            starts.stable_sort_by(|p, q| p.0.cmp(&q.0));
            starts.dedup();
        }
        for (id, start) in starts {
            *start = bodies.slots[id.slot as usize].pose().translation;
        }
    }
}

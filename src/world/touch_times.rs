//! When in a frame each touch began and ended, and where.
//!
//! The tracker knows which pairs touch at the two ends of the frame. In between, both bodies of a pair go
//! straight from one waypoint of either to the next, so one is swept against the other by their difference.

use super::World;
use super::pairs::{Pair, PairRule};
use super::points::overlap_at;
use super::touches::{END, Touch, TouchTracker};
use crate::history::Stamp;
use crate::index::Proxy;
use crate::math::float::{max, min};
use crate::math::{Aabb, Motion, StableSort, Xy, sort_ids};
use crate::ray::BodyId;
use crate::scene::{Bodies, Placed};
use alloc::vec::Vec;
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub struct Waypoint64 {
    pub body: BodyId,
    pub time: f64,
    pub position: Xy,
}

#[derive(Clone, Copy)]
pub struct Touch64 {
    pub touch: Touch,
    pub time: f64,
    pub position: Option<Xy>,
}

/// Times from 0 to 1, each with the body's offset from its current pose at that time.
struct Trajectory(SmallVec<[(f64, Xy); 4]>);

/// The bodies of one frame, and how they have moved.
struct Timing<'a> {
    world: &'a World<'a>,
    bodies: &'a Bodies,
    rule: PairRule,
    /// By body, and then by time.
    waypoints: &'a [Waypoint64],
    last_update: Stamp,
}

/// Whether a pair touched at the last update, and whether it does now.
#[derive(Clone, Copy)]
struct Ends {
    before: bool,
    after: bool,
}

impl TouchTracker {
    pub fn update_timed(
        &mut self,
        world: &World<'_>,
        mut waypoints: Vec<Waypoint64>,
    ) -> Vec<Touch64> {
        let Some(bodies) = world.bodies() else { return Vec::new() };
        let last_update = self.stamp;
        let before = self.current.clone();
        self.update(world);
        waypoints.stable_sort_by(|p, q| p.body.cmp(&q.body).then(p.time.total_cmp(&q.time)));
        let rule = self.finder.rule();
        let timing = Timing { world, bodies, rule, waypoints: &waypoints, last_update };

        let mut pairs = timing.pairs_on_the_way();
        for &(Touch::Began(a, b) | Touch::Ended(a, b)) in &self.events {
            pairs.push(by_id(&(a, b)));
        }
        pairs.extend(self.current.iter().filter(|&&pair| timing.has_teleport(pair)).map(by_id));
        sort_ids(&mut pairs);

        let mut events = Vec::new();
        for pair in pairs {
            let ends = Ends { before: has(&before, pair), after: has(&self.current, pair) };
            timing.follow(pair, ends, &mut events);
        }
        events.stable_sort_by(|p, q| p.time.total_cmp(&q.time));
        events
    }
}

fn by_id(&(a, b): &Pair) -> Pair {
    (a.min(b), a.max(b))
}

/// Whether a sorted list has a pair, either way round.
fn has(pairs: &[Pair], (a, b): Pair) -> bool {
    pairs.binary_search(&(a, b)).is_ok() || pairs.binary_search(&(b, a)).is_ok()
}

impl Timing<'_> {
    fn has_teleport(&self, (a, b): Pair) -> bool {
        [a, b].iter().any(|id| self.bodies.motions.get(id.slot).appeared > self.last_update)
    }

    fn trajectory(&self, id: BodyId) -> Trajectory {
        let first = self.waypoints.partition_point(|waypoint| waypoint.body < id);
        let count =
            self.waypoints[first..].iter().take_while(|waypoint| waypoint.body == id).count();
        self.trajectory_through(id, &self.waypoints[first..first + count])
    }

    fn trajectory_through(&self, id: BodyId, waypoints: &[Waypoint64]) -> Trajectory {
        let Bodies { slots, motions, .. } = self.bodies;
        let end = slots[id.slot as usize].pose().translation;
        let recorded = motions.since(id.slot, motions.timeline.start_of_frame());
        let start =
            waypoints.first().map(|first| first.position).or(recorded.map(|moved| moved.from));
        let mut offsets = SmallVec::new();
        offsets.push((0.0, start.unwrap_or(end) - end));
        offsets.extend(waypoints.iter().map(|waypoint| (waypoint.time, waypoint.position - end)));
        offsets.push((1.0, Xy::ZERO));
        offsets.dedup();
        Trajectory(offsets)
    }

    /// The pairs that may have met, of which at least one body has waypoints.
    fn pairs_on_the_way(&self) -> Vec<Pair> {
        let mut followed = Vec::new();
        // For each role in a pair, the furthest that a followed body has been from its pose.
        let mut furthest = [0.0; 2];
        for waypoints in self.waypoints.chunk_by(|p, q| p.body == q.body) {
            let id = waypoints[0].body;
            let Some(proxy) = self.world.body_of(id).and_then(|body| body.proxy()) else {
                continue;
            };
            let trajectory = self.trajectory_through(id, waypoints);
            let roles = self.rule.roles(self.bodies.slots[id.slot as usize].filter);
            for role in (0..2).filter(|&role| roles[role]) {
                furthest[role] = max(furthest[role], trajectory.reach());
            }
            followed.push((id, proxy, trajectory, roles));
        }

        let mut pairs = Vec::new();
        for (id, proxy, trajectory, roles) in followed {
            let partner_roles = || (0..2).filter(move |&role| roles[1 - role]);
            let mut partners = self.world.met_by(id);
            if let Some(masks) = self.rule.masks {
                partners =
                    partners.on_layers(partner_roles().fold(0, |all, role| all | masks[role]));
            }
            // The index holds only the final poses. Of two followed bodies, the one that strays further finds
            // the other.
            let strayed = partner_roles().map(|role| furthest[role]).fold(0.0, max);
            let radius = proxy.bounding_radius() + min(trajectory.reach(), strayed);
            let offsets = trajectory.0.iter().map(|&(_, offset)| proxy.center + offset);
            let way = offsets.fold(Aabb::EMPTY, |way, at| way.union(Aabb::between(at, at)));
            let way = match trajectory.0[..] {
                [(_, offset), _] => Proxy::capsule(proxy.center + offset, proxy.center, radius),
                _ => Proxy::of_bounds(way.grown(radius)).unwrap_or(proxy),
            };
            partners.meeting(&way, |other| {
                pairs.push(by_id(&(id, other.id)));
            });
        }
        pairs
    }

    /// Adds the events of one pair.
    fn follow(&self, pair: Pair, ends: Ends, events: &mut Vec<Touch64>) {
        let (a, b) = pair;
        let mut add = |touch: Touch, time: f64, position: Option<Xy>| {
            events.push(Touch64 { touch, time, position });
        };
        if ends.before && ends.after && !self.has_teleport(pair) {
            return;
        }
        let solid = |id: BodyId| self.bodies.slot(id).ok().and_then(|_| self.bodies.solid(id.slot));
        let counts =
            self.world.shows_pair(pair) && self.rule.order(self.bodies, a.slot, b.slot).is_some();
        let bodies = self.world.body_of(a).zip(self.world.body_of(b)).filter(|_| counts);
        let Some((first, second)) = bodies else {
            if ends.before {
                let position =
                    solid(a).zip(solid(b)).map(|(a, b)| Couple::new(a, b).meeting_point());
                add(Touch::Ended(a, b), 0.0, position);
            }
            return;
        };

        let couple = Couple::new(first.all_solid(), second.all_solid());
        let ways = [couple.small.id, couple.large.id].map(|id| self.trajectory(id));
        let mut times: SmallVec<[f64; 8]> = ways.iter().flat_map(Trajectory::times).collect();
        times.stable_sort_by(f64::total_cmp);
        times.dedup();
        let at = |time: f64| couple.shifted(ways[0].offset_at(time), ways[1].offset_at(time));
        let lasting = PairRule { tolerances: END, ..self.rule };
        let touch_at = |time: f64, touches: bool| {
            let now = at(time);
            if touches { lasting } else { self.rule }.are_near(&now.small, &now.large)
        };

        let mut touches = ends.before;
        if touches && self.has_teleport(pair) && !touch_at(0.0, true) {
            touches = false;
            add(Touch::Ended(a, b), 0.0, Some(at(0.0).meeting_point()));
        }
        for leg in times.windows(2) {
            let [start, end] = [leg[0], leg[1]];
            // The first contact going from one time to another. `to` may be before `from`, to find when a
            // touch ended.
            let contact = |from: f64, to: f64| {
                let [small, large] =
                    ways.each_ref().map(|way| way.offset_at(to) - way.offset_at(from));
                let (share, position) = at(from).first_contact(small - large)?;
                Some((from + (to - from) * share, position + large * share))
            };
            let at_end = || (end, at(end).meeting_point());
            let will_touch = if end == 1.0 { ends.after } else { touch_at(end, touches) };
            let mut began = start;
            if !touches {
                let Some((time, position)) =
                    contact(start, end).or_else(|| will_touch.then(at_end))
                else {
                    continue;
                };
                began = time;
                add(Touch::Began(a, b), time, Some(position));
            }
            if !will_touch {
                let at_start = || (began, at(began).meeting_point());
                let (time, position) = contact(end, start).unwrap_or_else(at_start);
                add(Touch::Ended(a, b), max(time, began), Some(position));
            }
            touches = will_touch;
        }
    }
}

impl Trajectory {
    fn times(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|&(time, _)| time)
    }

    fn reach(&self) -> f64 {
        self.0.iter().map(|(_, offset)| offset.length()).fold(0.0, max)
    }

    fn offset_at(&self, time: f64) -> Xy {
        let next = self.0.partition_point(|&(then, _)| then <= time);
        let (start, from) = self.0[next - 1];
        let Some(&(end, to)) = self.0.get(next) else { return from };
        from + (to - from) * ((time - start) / (end - start))
    }
}

/// Two bodies. The smaller is the one that is swept, since a sweep costs all of the mover's edges.
struct Couple<'a> {
    small: Placed<'a>,
    large: Placed<'a>,
}

impl<'a> Couple<'a> {
    fn new(first: Placed<'a>, second: Placed<'a>) -> Self {
        let size = |body: &Placed<'_>| body.proxy().map_or(0.0, |proxy| proxy.bounding_radius());
        if size(&first) <= size(&second) {
            Self { small: first, large: second }
        } else {
            Self { small: second, large: first }
        }
    }

    fn shifted(&self, small_by: Xy, large_by: Xy) -> Self {
        let shift = |body: &Placed<'a>, by: Xy| body.moved(&Motion::straight(by).transform(1.0));
        Self { small: shift(&self.small, small_by), large: shift(&self.large, large_by) }
    }

    /// The share of an offset that the smaller goes before it enters the larger, and the point of contact.
    fn first_contact(&self, offset: Xy) -> Option<(f64, Xy)> {
        let hit = World::of_body(&self.large).sweep_body(&self.small, Motion::straight(offset))?;
        if hit.surface.inside {
            return Some((0.0, self.meeting_point()));
        }
        Some((min(hit.time, 1.0), hit.arrival.position()))
    }

    /// The point of the larger that is nearest to the middle of the smaller.
    fn meeting_point(&self) -> Xy {
        let middle = self.small.proxy().map_or(Xy::ZERO, |proxy| proxy.center);
        if self.large.holds(middle) {
            return middle;
        }
        overlap_at(&self.large, middle).arrival.position()
    }
}

//! The way out for a shape whose centre is in a solid.
//!
//! The search for the nearest free place sees only the places that are nearest on some edge, and those may
//! all be hidden behind other bodies. It also has a bound. So the centre is sent along some rays too, and
//! where one leaves the solid, the shape gets free as any other does.

use super::ShapeQuery;
use super::nearest_free::{Goal, MAX_CURVES, MAX_PLACES};
use crate::math::float::{max, min};
use crate::math::tolerance::MARGIN;
use crate::math::{Aabb, StableSort, Xy};
use crate::ray::Ray64;
use crate::scene::Placed;
use core::f64::consts::TAU;
use smallvec::SmallVec;

/// The rays that are spread over a quarter turn, and the most that run along the walls beside the shape.
const RAYS_PER_QUARTER: u32 = 4;
const MAX_TANGENTS: usize = 8;

/// The most surfaces that all the rays together pass, and the most places where one comes out that are tried.
const MAX_SURFACES: usize = 1024;
const MAX_EXITS: usize = 8;

/// No rays are cast from a pile of more bodies than meet at the corner of a tile.
const MAX_HOLDERS: usize = 4;

/// The bodies that hold the centre.
pub(super) struct Holders<'a> {
    /// All of them in order, unless they are a pile.
    bodies: SmallVec<[Placed<'a>; MAX_HOLDERS]>,
    is_pile: bool,
    is_any_large: bool,
    pub bounds: Aabb,
}

impl<'a> Holders<'a> {
    pub fn none() -> Self {
        Self { bodies: SmallVec::new(), is_pile: false, is_any_large: false, bounds: Aabb::EMPTY }
    }

    pub fn add(&mut self, body: &Placed<'a>) {
        self.bounds = self.bounds.union(body.bounds());
        self.is_any_large |= body.solid.curve_count() > MAX_CURVES;
        if let Err(at) = self.bodies.binary_search_by_key(&body.id, |other| other.id) {
            self.is_pile |= self.bodies.len() == MAX_HOLDERS;
            if !self.is_pile {
                self.bodies.insert(at, *body);
            }
        }
    }
}

/// A ray, and how far along it the centre has come.
#[derive(Clone, Copy)]
struct Way {
    direction: Xy,
    distance: f64,
}

/// What a ray may pass through.
#[derive(Clone, Copy, PartialEq)]
enum Passage {
    /// The bodies that hold the centre at the start.
    Holders,
    /// Those, and fixed ones that abut them, as tiles do.
    Abutting,
}

impl<'a> ShapeQuery<'a> {
    /// A free place, on the shape's own side of every wall. `reach` covers the bodies that it is in,
    /// and `limit` is the furthest that it may go through others.
    pub(super) fn dig_out(
        &self,
        position: Xy,
        holders: &Holders<'a>,
        reach: f64,
        limit: f64,
    ) -> Option<Xy> {
        // The search of a few small bodies ends with them, and that of a pile looks at little of it.
        let max_places = if holders.is_any_large { MAX_PLACES } else { usize::MAX };
        let nearest = self.nearest_free(position, Goal { max_places, ..Goal::free_within(reach) });
        if holders.is_pile {
            return nearest;
        }
        let to_beat =
            nearest.map_or(reach, |place| (place - position).length() - MARGIN * self.slop);
        let ways = self.ways(position);
        let along_rays = |reach: f64, passage: Passage| {
            self.along_rays(position, &holders.bodies, ways.clone(), reach, passage)
        };
        let free = along_rays(to_beat, Passage::Holders).or(nearest);
        free.or_else(|| along_rays(limit, Passage::Abutting))
    }

    /// Follows the rays, the shortest first, to the nearest free place within a distance.
    fn along_rays(
        &self,
        start: Xy,
        holders: &[Placed<'a>],
        mut ways: SmallVec<[Way; 32]>,
        mut reach: f64,
        passage: Passage,
    ) -> Option<Xy> {
        let mut best = None;
        let mut exits = 0;
        for _ in 0..MAX_SURFACES {
            let shortest =
                (0..ways.len()).min_by(|&p, &q| ways[p].distance.total_cmp(&ways[q].distance));
            let Some(way) = shortest.map(|at| ways.remove(at)) else { break };
            if way.distance + self.shape.inner_radius >= reach || exits == MAX_EXITS {
                break;
            }
            let place = start + way.direction * way.distance;
            let around = match passage {
                Passage::Holders => {
                    holders.iter().filter(|body| self.is_buried(body, place)).copied().collect()
                }
                Passage::Abutting => self.holders(place).bodies,
            };
            let limit = reach - way.distance;
            let ahead = |body: &Placed<'_>| self.past_surface(body, place, way.direction, limit);
            let step = if !around.is_empty() {
                let step = around.iter().map(ahead).fold(0.0, max);
                let is_open =
                    passage == Passage::Holders || self.abuts(&around, place, way.direction, step);
                if is_open { step } else { f64::INFINITY }
            } else if passage == Passage::Holders && self.is_any_in_the_way(start, place) {
                f64::INFINITY
            } else {
                exits += 1;
                let free = self.free_place(place, 2.0 * self.shape.outer_radius);
                if let Some(free) = free.filter(|&free| (free - start).length() < reach) {
                    reach = (free - start).length();
                    best = Some(free);
                }
                // A hole that is too small is passed.
                let goes_on = free.is_none() && passage == Passage::Holders;
                holders.iter().filter(|_| goes_on).map(ahead).fold(f64::INFINITY, min)
            };
            ways.push(Way { distance: way.distance + step, ..way });
        }
        best
    }

    fn holders(&self, position: Xy) -> Holders<'a> {
        let mut holders = Holders::none();
        self.bodies(self.shape.bounds(position), &mut |body| {
            if self.is_buried(body, position) && self.admits(body, position) {
                holders.add(body);
            }
            true
        });
        holders
    }

    /// Rays all round, and along the nearest walls, so that a shaft is found at any angle.
    fn ways(&self, position: Xy) -> SmallVec<[Way; 32]> {
        let center = position + self.shape.center;
        let reach = 2.0 * self.shape.outer_radius;
        let bounds = self.shape.bounds(position).grown(reach);
        let mut walls = SmallVec::<[(f64, Xy); 32]>::new();
        self.bodies(bounds, &mut |body| {
            if !self.is_buried(body, position) {
                body.curves_within(bounds, |curve| {
                    let distance = (curve.closest(center) - center).length();
                    if distance < reach {
                        walls.push((distance, curve.normal_at(center).left()));
                    }
                });
            }
            true
        });
        walls.stable_sort_by(|p, q| p.0.total_cmp(&q.0).then(p.1.order(q.1)));
        walls.dedup();
        let tangents = walls.iter().flat_map(|&(_, along)| [along, -along]).take(MAX_TANGENTS);
        let spread = (0..RAYS_PER_QUARTER).flat_map(|at| {
            let direction = Xy::from_angle(TAU * f64::from(at) / f64::from(4 * RAYS_PER_QUARTER));
            [direction, direction.left(), -direction, direction.right()]
        });
        spread.chain(tangents).map(|direction| Way { direction, distance: 0.0 }).collect()
    }

    /// How far the centre must go to be just past a body's next surface. Infinite if that is beyond a limit.
    fn past_surface(&self, body: &Placed<'_>, position: Xy, direction: Xy, limit: f64) -> f64 {
        let mut ray = Ray64::new(position + self.shape.center, direction, self.world.rel_tol);
        ray.shorten(limit);
        let clearance = self.clearance(body);
        match body.cast(&ray) {
            Some(surface) => surface.distance + clearance,
            // It starts on the surface, and heads away.
            None if self.is_buried(body, position)
                && !self.is_buried(body, position + direction * clearance) =>
            {
                clearance
            }
            None => f64::INFINITY,
        }
    }

    fn clearance(&self, body: &Placed<'_>) -> f64 {
        2.0 * MARGIN * self.slop_against(body.magnitude())
    }

    /// Whether a step out of some fixed bodies meets no other, but for one that begins where they end.
    fn abuts(&self, holders: &[Placed<'_>], from: Xy, direction: Xy, step: f64) -> bool {
        if step == f64::INFINITY || holders.iter().any(|body| self.motion(body.id).is_some()) {
            return false;
        }
        let to = from + direction * step;
        let seam = 2.0 * holders.iter().map(|body| self.clearance(body)).fold(0.0, max);
        let start = from + self.shape.center;
        let mut is_open = true;
        self.bodies(self.shape.bounds(from).union(self.shape.bounds(to)), &mut |body| {
            let length = if self.is_buried(body, to) { max(step - seam, 0.0) } else { step };
            is_open = holders.iter().any(|holder| holder.id == body.id)
                || !self.is_between(body, start, start + direction * length);
            is_open
        });
        is_open
    }
}

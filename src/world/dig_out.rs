//! Depenetration for a shape whose centre is inside a solid.
//!
//! The nearest-free-place search tries only the nearest points of edges, which may all be hidden behind other
//! bodies, and it can give up. So rays are also cast from the centre. Where a ray leaves the solid, ordinary
//! depenetration takes over.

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

/// Limits over all the rays together: the surfaces passed, and the exit points tried.
const MAX_SURFACES: usize = 1024;
const MAX_EXITS: usize = 8;

/// No rays are cast if more bodies than this contain the centre. Four tiles meet at a corner.
const MAX_HOLDERS: usize = 4;

/// The bodies that contain the shape's centre.
pub(super) struct Holders<'a> {
    /// Sorted by id. Incomplete if `is_pile`, which means that there are more than `MAX_HOLDERS`.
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
    /// The holders, and fixed bodies that abut them, as tiles do.
    Abutting,
}

impl<'a> ShapeQuery<'a> {
    /// A free place, on the shape's own side of every wall. `reach` bounds the way out of the holders, and
    /// `limit` bounds the way through bodies that abut them.
    pub(super) fn dig_out(
        &self,
        position: Xy,
        holders: &Holders<'a>,
        reach: f64,
        limit: f64,
    ) -> Option<Xy> {
        // Only a large body needs a cap: small ones soon run out of edges, and little of a pile is visited.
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
                // If the shape does not fit in this hole, the ray goes on to the next surface.
                let goes_on = free.is_none() && passage == Passage::Holders;
                if goes_on {
                    holders.iter().map(ahead).fold(f64::INFINITY, min)
                } else {
                    f64::INFINITY
                }
            };
            ways.push(Way { distance: way.distance + step, ..way });
        }
        best
    }

    fn holders(&self, position: Xy) -> Holders<'a> {
        let mut holders = Holders::none();
        self.bodies(self.shape.bounds(position), |body| {
            if self.is_buried(body, position) && self.admits(body, position) {
                holders.add(body);
            }
        });
        holders
    }

    /// Rays all round, and along the nearest walls, so that a shaft is found at any angle.
    fn ways(&self, position: Xy) -> SmallVec<[Way; 32]> {
        let center = position + self.shape.center;
        let reach = 2.0 * self.shape.outer_radius;
        let bounds = self.shape.bounds(position).grown(reach);
        let mut walls = SmallVec::<[(f64, Xy); 32]>::new();
        self.bodies(bounds, |body| {
            if !self.is_buried(body, position) {
                body.curves_within(bounds, |curve| {
                    let distance = (curve.closest(center) - center).length();
                    if distance < reach {
                        walls.push((distance, curve.normal_at(center).left()));
                    }
                });
            }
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
            // The centre starts on the surface, and heads away from it.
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

    /// Whether the holders are fixed, and a step out of them crosses no other body except one that abuts
    /// them.
    fn abuts(&self, holders: &[Placed<'_>], from: Xy, direction: Xy, step: f64) -> bool {
        if step == f64::INFINITY || holders.iter().any(|body| self.motion(body.id).is_some()) {
            return false;
        }
        let to = from + direction * step;
        let seam = 2.0 * holders.iter().map(|body| self.clearance(body)).fold(0.0, max);
        let start = from + self.shape.center;
        let way = self.shape.bounds(from).union(self.shape.bounds(to));
        !self.any_body(way, &mut |body| {
            let length = if self.is_buried(body, to) { max(step - seam, 0.0) } else { step };
            holders.iter().all(|holder| holder.id != body.id)
                && self.is_between(body, start, start + direction * length)
        })
    }
}

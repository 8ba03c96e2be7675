//! A taut line that wraps round corners and arcs as its end swings, and unwraps again.

use crate::graph::Graph;
use crate::math::{Aabb, Vec2, angle_between, narrow_point, order, turned, widen_pair};
use crate::pivot::Pivot;
use crate::route::{Bend, Route};
use crate::tangent::{Circle, Tangent, Turn};
use alloc::vec::Vec;
use carve2d::nalgebra::Point2;
use carve2d::{Error, Pose, Scalar};
use core::f64::consts::PI;
use core::marker::PhantomData;

/// A pivot with less angle than this ahead of the rope is at its end but for rounding.
const LEAST_ROOM: f64 = 1e-9;

/// A line from an anchor to an end, pulled tight round whatever the end has gone past. It is as thick as the
/// disc of the router that [swings](crate::Router::swing) it.
///
/// ```
/// use carve2d::prelude::*;
/// use carve2d_routes::{Rope, Router};
///
/// let beam: Shape<f64> = Rect::from_corners([0.0, -4.0], [1.0, -3.0])?.into();
/// let mut router = Router::new(0.0)?;
/// let mut rope = Rope::new([-4.0, -1.0])?;
/// for end in [[-4.0, -9.0], [0.0, -9.0], [0.0, -4.5], [6.0, -4.5]] {
///     router.swing(&beam, &mut rope, end)?;
/// }
/// assert!(rope.pivot().x.abs() < 1e-9 && (rope.pivot().y + 4.0).abs() < 1e-9);
/// assert!((rope.route().length() - (5.0 + 36.25_f64.sqrt())).abs() < 1e-9);
/// # Ok::<(), carve2d::Error>(())
/// ```
#[doc(alias("grapple", "NinjaRope", "tether"))]
#[derive(Clone, Debug)]
pub struct Rope<T: Scalar = f32> {
    anchor: Vec2,
    wraps: Vec<Wrap>,
    end: Vec2,
    scalar: PhantomData<T>,
}

#[derive(Clone, Copy, Debug)]
struct Wrap {
    pivot: Pivot,
    turn: Turn,
    /// The heading with which the rope comes onto it, and the angle that it turns through there.
    heading: Vec2,
    angle: f64,
}

impl<T: Scalar> Rope<T> {
    /// A rope of no length. The anchor may be on a surface, as the point of a hit is.
    ///
    /// # Errors
    /// If the point is not finite or is past carve2d's limit.
    pub fn new(anchor: impl Into<[T; 2]>) -> Result<Self, Error> {
        let anchor = widen_pair(Pose::<T>::at(anchor)?.position());
        Ok(Self { anchor, wraps: Vec::new(), end: anchor, scalar: PhantomData })
    }

    /// The point that the end swings about: where the rope leaves the last corner or arc, or else the anchor.
    pub fn pivot(&self) -> Point2<T> {
        narrow_point(self.free_part(self.end).map_or(self.anchor, |tangent| tangent.start))
    }

    /// Where the end is.
    pub fn end(&self) -> Point2<T> {
        narrow_point(self.end)
    }

    /// The length of the whole rope.
    pub fn length(&self) -> T {
        self.route().length()
    }

    /// The whole rope, from the anchor to the end.
    pub fn route(&self) -> Route<T> {
        let mut route = Route::new(self.anchor);
        for &Wrap { pivot, turn, heading, angle } in &self.wraps {
            let first = turn.normal(heading);
            route.go_round(Bend {
                circle: pivot.circle,
                first,
                angle: turn.sign() * angle,
                pinches: Vec::new(),
                reach: pivot.reach,
                give: pivot.give,
            });
        }
        route.go_to(self.end);
        route
    }

    pub(crate) fn swing(&mut self, graph: &mut Graph, to: Vec2) {
        if !self.wraps.iter().all(|wrap| wrap.is_held(graph)) {
            // The old way is still free, so drawing the end along it again pulls the rope tight.
            let way = self.route().wide_waypoints(f64::INFINITY);
            self.wraps.clear();
            self.end = self.anchor;
            for point in way {
                self.draw_to(graph, point);
            }
        }
        self.draw_to(graph, to);
    }

    /// The circle that the free part leaves, and how.
    fn support(&self) -> (Circle, Turn) {
        self.wraps
            .last()
            .map_or((Circle::point(self.anchor), Turn::Left), |wrap| (wrap.pivot.circle, wrap.turn))
    }

    fn free_part(&self, end: Vec2) -> Option<Tangent> {
        let (circle, turn) = self.support();
        circle.tangent(turn, &Circle::point(end), Turn::Left, f64::INFINITY)
    }

    /// Moves the end straight to a point. The free part turns one way all the while, from event to event.
    fn draw_to(&mut self, graph: &mut Graph, to: Vec2) {
        let sideways =
            self.free_part(self.end).map_or(0.0, |free| free.heading.perp_dot(to - self.end));
        let swing = if sideways > 0.0 { Turn::Left } else { Turn::Right };
        // It turns by less than half a turn, and so meets no pivot twice.
        let mut met = Vec::new();
        while let Some(free) = self.free_part(self.end).filter(|_| sideways != 0.0) {
            let release = self.release(swing, to);
            let caught = self.first_caught(graph, &free, swing, to, &met);
            let rolled = self.roll_on(graph, swing, to);
            let next = caught.into_iter().chain(rolled).min_by(|p, q| p.0.total_cmp(&q.0));
            match (next, release) {
                (Some((share, wrap)), _) if release.is_none_or(|other| share < other) => {
                    self.move_end(self.end.lerp(to, share));
                    self.wrap(wrap);
                    met.push(wrap.pivot);
                }
                (_, Some(share)) => {
                    self.wraps.pop();
                    self.end = self.end.lerp(to, share);
                }
                _ => break,
            }
        }
        self.move_end(to);
    }

    /// Moves the end by a way that has no event.
    fn move_end(&mut self, to: Vec2) {
        if let Some(free) = self.free_part(to) {
            self.leave_with(free.heading);
        }
        self.end = to;
    }

    fn wrap(&mut self, wrap: Wrap) {
        self.leave_with(wrap.heading);
        self.wraps.push(wrap);
    }

    /// Turns the rope on its last pivot, by less than half a turn, until it leaves that with a heading.
    fn leave_with(&mut self, heading: Vec2) {
        if let Some(wrap) = self.wraps.last_mut() {
            let before = turned(wrap.heading, wrap.turn.sign() * wrap.angle);
            wrap.angle = (wrap.angle + wrap.turn.sign() * angle_between(before, heading)).max(0.0);
        }
    }

    /// The pivot that goes on smoothly where the last ends, and the share of the move at which the rope gets there.
    fn roll_on(&self, graph: &mut Graph, swing: Turn, to: Vec2) -> Option<(f64, Wrap)> {
        let last = self.wraps.last().filter(|wrap| wrap.turn == swing)?;
        let room = last.pivot.room(swing, swing.normal(last.heading));
        let heading = turned(last.heading, swing.sign() * room);
        let normal = swing.normal(heading);
        let joint = last.pivot.circle.at(normal);
        let share = self.crossing(joint, heading, swing, to).filter(|_| room - last.angle < PI)?;
        let goes_on = |pivot: &Pivot| {
            let gap = pivot.circle.center.distance(joint) - pivot.circle.radius;
            *pivot != last.pivot
                && gap.abs() <= pivot.give
                && pivot.has(normal)
                && pivot.room(swing, normal) > LEAST_ROOM
        };
        let pivots =
            graph.pivots_near(Aabb::around(joint, last.pivot.give)).into_iter().filter(goes_on);
        let pivot = pivots.max_by(|p, q| {
            p.room(swing, normal)
                .total_cmp(&q.room(swing, normal))
                .then(order(p.circle.center, q.circle.center))
        })?;
        Some((share, Wrap { pivot, turn: swing, heading, angle: 0.0 }))
    }

    /// The share of the move at which the end crosses a ray, toward the side that it swings to.
    fn crossing(&self, origin: Vec2, heading: Vec2, swing: Turn, to: Vec2) -> Option<f64> {
        let [before, after] =
            [self.end, to].map(|point| swing.sign() * heading.perp_dot(point - origin));
        (after > 0.0 && after > before).then(|| (before / (before - after)).max(0.0))
    }

    /// The share of the move at which the rope comes off its last pivot.
    fn release(&self, swing: Turn, to: Vec2) -> Option<f64> {
        let wrap = self.wraps.last().filter(|wrap| wrap.turn != swing && wrap.angle < PI)?;
        self.crossing(wrap.pivot.circle.at(wrap.turn.normal(wrap.heading)), wrap.heading, swing, to)
    }

    /// The pivot that the free part meets first, and at what share of the move.
    fn first_caught(
        &self,
        graph: &mut Graph,
        free: &Tangent,
        swing: Turn,
        to: Vec2,
        met: &[Pivot],
    ) -> Option<(f64, Wrap)> {
        let (circle, turn) = self.support();
        let swept = Aabb::between(self.end, to).union(Aabb::around(circle.center, circle.radius));
        let catch = |pivot: Pivot| {
            // An anchor may be on a surface. Pivots that only touch and turn the same way are a smooth joint.
            let margin = match self.wraps.last() {
                None => pivot.reach + pivot.give,
                Some(_) if turn == swing => -pivot.give,
                Some(_) => pivot.give,
            };
            let tangent = circle.tangent(turn, &pivot.circle, swing, margin)?;
            let normal = swing.normal(tangent.heading);
            // The rope may lie on it already, but it cannot have gone through.
            let behind = -swing.sign() * angle_between(free.heading, tangent.heading);
            let is_ahead = behind <= pivot.tilt(0.5 * tangent.length);
            let share = self.crossing(tangent.start, tangent.heading, swing, to)?;
            let is_within_reach =
                tangent.heading.dot(self.end.lerp(to, share) - tangent.end) >= -pivot.give;
            let is_on_pivot = if self.wraps.is_empty() {
                pivot.nearly_has(normal, 0.5 * tangent.length)
            } else {
                pivot.has(normal)
            };
            let is_caught = is_ahead
                && is_within_reach
                && is_on_pivot
                && pivot.room(swing, normal) > LEAST_ROOM;
            is_caught.then_some((
                share,
                tangent.length,
                Wrap { pivot, turn: swing, heading: tangent.heading, angle: 0.0 },
            ))
        };
        let caught = graph
            .pivots_near(swept)
            .into_iter()
            .filter(|pivot| !met.contains(pivot))
            .filter_map(catch);
        let first = caught.min_by(|p, q| {
            p.0.total_cmp(&q.0)
                .then(p.1.total_cmp(&q.1))
                .then(order(p.2.pivot.circle.center, q.2.pivot.circle.center))
        });
        first.map(|(share, _, wrap)| (share, wrap))
    }
}

impl Wrap {
    /// Whether its corner or arc is still there.
    fn is_held(&self, graph: &mut Graph) -> bool {
        let Pivot { circle, first, .. } = self.pivot;
        graph.pivots_near(Aabb::around(circle.at(first), 0.0)).contains(&self.pivot)
    }
}

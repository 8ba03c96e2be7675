//! A taut line that wraps round corners and arcs as its end swings, and unwraps again.

use crate::graph::Graph;
use crate::math::{Aabb, Vec2, angle_between, narrow_point, order, turned, widen_pair};
use crate::pivot::{OVERHANG, Pivot};
use crate::route::{Bend, Route};
use crate::tangent::{Circle, Tangent, Turn};
use alloc::vec::Vec;
use carve2d::nalgebra::Point2;
use carve2d::{Error, Pose, Scalar};
use core::f64::consts::PI;
use core::marker::PhantomData;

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
        while let Some(free) = self.free_part(self.end) {
            let sideways = free.heading.perp_dot(to - self.end);
            if sideways == 0.0 {
                break;
            }
            let swing = if sideways > 0.0 { Turn::Left } else { Turn::Right };
            let release = self.release(swing, to);
            let caught = self.first_caught(graph, &free, swing, to);
            match (caught, release) {
                (Some((share, wrap)), _) if release.is_none_or(|other| share < other) => {
                    self.move_end(self.end.lerp(to, share));
                    self.wraps.push(wrap);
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
        let free = self.free_part(to);
        if let Some((wrap, free)) = self.wraps.last_mut().zip(free) {
            let before = turned(wrap.heading, wrap.turn.sign() * wrap.angle);
            wrap.angle =
                (wrap.angle + wrap.turn.sign() * angle_between(before, free.heading)).max(0.0);
        }
        self.end = to;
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
    ) -> Option<(f64, Wrap)> {
        let (circle, turn) = self.support();
        let swept = Aabb::between(self.end, to).union(Aabb::around(circle.center, circle.radius));
        let catch = |pivot: Pivot| {
            let tangent = circle.tangent(
                turn,
                &pivot.circle,
                swing,
                pivot.give + pivot.reach * f64::from(self.wraps.is_empty()),
            )?;
            let normal = swing.normal(tangent.heading);
            // The rope may lie on it already, but it cannot have gone through.
            let is_ahead =
                swing.sign() * free.heading.perp_dot(tangent.end - free.start) >= -pivot.give;
            let share = self.crossing(tangent.start, tangent.heading, swing, to)?;
            let is_within_reach =
                tangent.heading.dot(self.end.lerp(to, share) - tangent.end) >= -pivot.give;
            let place = pivot.place_of(normal);
            let room = if swing == Turn::Left { pivot.span - place } else { place };
            let has_room =
                pivot.is_whole() || room > 2.0 * OVERHANG || tangent.length > 4.0 * pivot.reach;
            let is_caught = is_ahead
                && is_within_reach
                && has_room
                && pivot.nearly_has(normal, 0.5 * tangent.length);
            is_caught.then_some((
                share,
                tangent.length,
                Wrap { pivot, turn: swing, heading: tangent.heading, angle: 0.0 },
            ))
        };
        let caught = graph.pivots_near(swept).into_iter().filter_map(catch);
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
        let Pivot { circle, first, span, .. } = self.pivot;
        let is_same =
            |pivot: &Pivot| (pivot.circle, pivot.first, pivot.span) == (circle, first, span);
        graph.pivots_near(Aabb::around(circle.at(first), 0.0)).iter().any(is_same)
    }
}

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
const LEAST_ROOM: f64 = 1e-14;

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

    /// Moves the end straight to a point, from event to event.
    fn draw_to(&mut self, graph: &mut Graph, to: Vec2) {
        // The free part turns by less than half a turn, and so takes no tangent twice.
        let mut taken: Vec<(Circle, Pivot)> = Vec::new();
        while let Some(free) = self.free_part(self.end)
            && let Some(swing) = self.swing_toward(&free, to)
        {
            let (support, _) = self.support();
            let is_new = |pivot: &Pivot| !taken.contains(&(support, *pivot));
            let release = self.release(swing, to);
            let caught = self.first_caught(graph, &free, swing, to, is_new);
            let rolled = self.roll_on(graph, swing, to).filter(|(_, wrap)| is_new(&wrap.pivot));
            let next = caught.into_iter().chain(rolled).min_by(|p, q| p.0.total_cmp(&q.0));
            match (next, release) {
                (Some((share, wrap)), _) if release.is_none_or(|other| share < other) => {
                    self.move_end(self.end.lerp(to, share));
                    self.wrap(wrap);
                    taken.push((support, wrap.pivot));
                }
                (_, Some(share)) => {
                    self.wraps.pop();
                    self.end = self.end.lerp(to, share);
                }
                _ => break,
            }
        }
        self.move_end(to);
        // Rounding can leave an end that lies on a pivot short of where the rope comes onto that.
        while self.wraps.pop_if(|wrap| wrap.angle < 0.0).is_some() {
            self.move_end(to);
        }
    }

    /// The way that the free part turns as the end goes straight to a point.
    fn swing_toward(&self, free: &Tangent, to: Vec2) -> Option<Turn> {
        if let Some(wrap) = self.wraps.last()
            && self.retreat(wrap, free.start, free.heading, to).is_some()
        {
            return Some(wrap.turn.opposite());
        }
        let sideways = free.heading.perp_dot(to - self.end);
        if sideways == 0.0 {
            return None;
        }
        Some(if sideways > 0.0 { Turn::Left } else { Turn::Right })
    }

    /// The share of the move at which the end goes back past a point of a wrap, on its outside or grazing it.
    fn retreat(&self, wrap: &Wrap, point: Vec2, heading: Vec2, to: Vec2) -> Option<f64> {
        let [before, after] = [self.end, to].map(|end| heading.dot(end - point));
        if after >= f64::min(before, -wrap.pivot.give) {
            return None;
        }
        let share = (before / (before - after)).max(0.0);
        let depth = wrap.turn.sign() * heading.perp_dot(self.end.lerp(to, share) - point);
        (depth <= wrap.pivot.give).then_some(share)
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
        if let Some(last) = self.wraps.last_mut() {
            last.angle = last.angle.max(0.0);
        }
        self.wraps.push(wrap);
    }

    /// Turns the rope on its last pivot, by less than half a turn, until it leaves that with a heading.
    fn leave_with(&mut self, heading: Vec2) {
        let Some(wrap) = self.wraps.last_mut() else { return };
        let place = |heading: Vec2| wrap.pivot.place_of(wrap.turn.normal(heading));
        // Only a whole circle can be wound round more than once.
        let angle = if wrap.pivot.is_whole() {
            wrap.angle + wrap.turn.sign() * angle_between(wrap.leaving(), heading)
        } else {
            wrap.turn.sign() * (place(heading) - place(wrap.heading))
        };
        wrap.angle = angle;
    }

    /// The pivot that goes on smoothly where the last ends, and the share of the move at which the rope gets there.
    fn roll_on(&self, graph: &mut Graph, swing: Turn, to: Vec2) -> Option<(f64, Wrap)> {
        let last = self.wraps.last().filter(|wrap| wrap.turn == swing)?;
        let room = last.pivot.room(swing, swing.normal(last.heading));
        let heading = turned(last.heading, swing.sign() * room);
        let normal = swing.normal(heading);
        let joint = last.pivot.circle.at(normal);
        if room - last.angle >= PI {
            return None;
        }
        let share = self.arrival(joint, heading, swing, last.pivot.give, to)?;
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

    /// The share of the move at which the free part comes to lie on a point, with a heading.
    fn arrival(&self, point: Vec2, heading: Vec2, swing: Turn, give: f64, to: Vec2) -> Option<f64> {
        let share = self.crossing(point, heading, swing, to)?;
        let [before, after] = [self.end, to].map(|end| heading.dot(end - point));
        if before + share * (after - before) >= -give {
            return Some(share);
        }
        // An end that is sunk in a surface is across the line already, and arrives as it grazes the point.
        let share = before / (before - after);
        let depth = swing.sign() * heading.perp_dot(self.end.lerp(to, share) - point);
        (after > 0.0 && depth <= give).then_some(share)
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
        let start = wrap.pivot.circle.at(wrap.turn.normal(wrap.heading));
        let crossing = self.crossing(start, wrap.heading, swing, to);
        let retreat = self.retreat(wrap, start, wrap.heading, to);
        crossing.into_iter().chain(retreat).reduce(f64::min)
    }

    /// The pivot that the free part meets first, and at what share of the move.
    fn first_caught(
        &self,
        graph: &mut Graph,
        free: &Tangent,
        swing: Turn,
        to: Vec2,
        is_new: impl Fn(&Pivot) -> bool,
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
            let is_ahead = behind <= pivot.tilt(tangent.length);
            let share = self.arrival(tangent.end, tangent.heading, swing, pivot.give, to)?;
            let is_on_pivot = if self.wraps.is_empty() {
                pivot.nearly_has(normal, 0.5 * tangent.length)
            } else {
                pivot.has(normal)
            };
            let is_caught = is_ahead && is_on_pivot && pivot.room(swing, normal) > LEAST_ROOM;
            is_caught.then_some((
                share,
                tangent.length,
                Wrap { pivot, turn: swing, heading: tangent.heading, angle: 0.0 },
            ))
        };
        let caught = graph.pivots_near(swept).into_iter().filter(is_new).filter_map(catch);
        let first = caught.min_by(|p, q| {
            p.0.total_cmp(&q.0)
                .then(p.1.total_cmp(&q.1))
                .then(order(p.2.pivot.circle.center, q.2.pivot.circle.center))
        });
        first.map(|(share, _, wrap)| (share, wrap))
    }
}

impl Wrap {
    /// The heading with which the rope leaves it.
    fn leaving(&self) -> Vec2 {
        turned(self.heading, self.turn.sign() * self.angle)
    }

    /// Whether its corner or arc is still there.
    fn is_held(&self, graph: &mut Graph) -> bool {
        let Pivot { circle, span, reach, give, .. } = self.pivot;
        let middle = circle.at(self.pivot.normal_at(0.5 * span));
        graph.pivots_near(Aabb::around(middle, reach + give)).contains(&self.pivot)
    }
}

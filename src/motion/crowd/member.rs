//! One body of a crowd, for the length of one call: whether it overlaps another, and how it is pushed.

use super::Settings;
use crate::collide::ConvexShape;
use crate::collide::slop::OVERLAP_DEPTH;
use crate::csg::Solid;
use crate::index::{CollisionFilter, Proxy};
use crate::math::float::min;
use crate::math::tolerance::tolerance;
use crate::math::{Aabb, Xy, sort_ids, xy};
use crate::motion::move_loop::MoveState;
use crate::ray::BodyId;
use crate::scene::{Bodies, Packed, Period};
use crate::world::{Clock, PushLimits, ShapeQuery, World};
use alloc::{boxed::Box, vec::Vec};

/// The fields that every pair test reads. Two discs need no others.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Member {
    /// The centre of its proxy, now and at the start.
    pub center: Xy,
    pub start: Xy,
    /// The radius of a bounding circle about `center`.
    pub radius: f64,
    pub tol: f64,
    /// One over its weight.
    pub inverse_mass: f64,
    pub is_disc: bool,
    /// Whether `center` is known to be the body's position.
    pub is_centered: bool,
    pub walls: Walls,
    /// The index of its [`Details`], or [`NO_DETAILS`] until they are needed. A disc may never need them.
    pub details: u32,
}

pub(super) const NO_DETAILS: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Walls {
    /// Not searched for yet, since the member has not been pushed.
    Unknown,
    Far,
    Near,
}

/// The rest of a member.
#[derive(Clone)]
pub(super) struct Details {
    pub id: BodyId,
    pub filter: CollisionFilter,
    /// The half extents of its axis-aligned bounding box.
    pub half: Xy,
    /// The corner radius, if the member is exactly an axis-aligned rounded box.
    corner: Option<f64>,
    /// The convex hull in world space, at the starting position. Computed on first use.
    hull: Option<Box<ConvexShape>>,
}

impl Member {
    /// The member, and the half extents of its axis-aligned box. `None` for an empty or unbounded body.
    #[inline(always)]
    pub fn of(bodies: &Bodies, slot: u32, walls: Walls) -> Option<(Self, Xy)> {
        let disc = bodies.slots[slot as usize].packed().and_then(Packed::centered_disc);
        let (center, radius, half, is_disc) = match disc {
            Some(Proxy { center, radius, .. }) => (center, radius, Xy::splat(radius), true),
            None => {
                let (proxy, is_primitive) = proxy_of_any(bodies, slot)?;
                let is_disc = is_primitive && proxy.half == Xy::ZERO;
                (proxy.center, proxy.bounding_radius(), upright_half(&proxy), is_disc)
            }
        };
        let member = Self {
            center,
            start: center,
            radius,
            tol: tolerance(bodies.rel_tol, center.magnitude() + radius),
            inverse_mass: 1.0,
            is_disc,
            is_centered: disc.is_some(),
            walls,
            details: NO_DETAILS,
        };
        Some((member, half))
    }

    #[inline(always)]
    pub fn offset(&self) -> Xy {
        self.center - self.start
    }

    /// Whether the member is a disc with no wall near, which can move without a cast.
    #[inline(always)]
    pub fn is_free_disc(&self) -> bool {
        (self.walls == Walls::Far) & self.is_disc
    }

    /// Clamps a free disc's offset to its radius. This is done once, after all the pushes.
    #[inline(always)]
    pub fn keep_within_reach(&mut self) {
        if !self.center.is_within(self.radius, self.start) && self.is_free_disc() {
            self.center = self.start + self.offset() * (self.radius / self.offset().length());
        }
    }

    /// Slides by an offset, but no further from its start than its own radius. Returns how much of the
    /// offset was made.
    pub fn push(
        &mut self,
        details: &mut Details,
        bodies: &Bodies,
        walls: &World<'_>,
        by: Xy,
    ) -> Xy {
        let walls = walls.met_by(details.id);
        let from = self.offset();
        let mut to = from + by;
        let most =
            if details.corner.is_some() { self.radius } else { details.hull(bodies).outer_radius };
        if !to.is_within(most, Xy::ZERO) {
            to = to * (most / to.length());
        }
        if self.walls == Walls::Unknown {
            let range = Aabb::around(self.start, details.half).grown(most);
            self.walls = if has_wall(&walls, range) { Walls::Near } else { Walls::Far };
        }
        if self.walls == Walls::Near {
            let shape = details.hull(bodies);
            let query = ShapeQuery::new(&walls, shape, from);
            to = MoveState::slid(&query, from, to, PushLimits::of(shape)).position;
        }
        self.center = self.start + to;
        to - from
    }
}

/// The members that a wall runs into in this frame, and their new positions. The walls come to their poses,
/// and go on by their velocities for a time.
pub(super) fn pushed_by_walls(
    world: &World<'_>,
    settings: &Settings,
    time: f64,
) -> Vec<(BodyId, Xy)> {
    let walls = world.on_layers(settings.wall_layers());
    let Some((bodies, clock)) = world.bodies().zip(world.clock(1.0)) else { return Vec::new() };
    let period = Period { pace: time, ..clock.period };
    let mut reached = Vec::new();
    walls.within(Aabb::EVERYTHING, |wall| {
        if let Some(course) = bodies.course(wall.id.slot, &period) {
            let reach = wall.bounds().grown(bodies.speed(wall.id.slot, &course));
            world.on_layers(settings.members).within(reach, |member| {
                let is_new = bodies.motions.get(member.id.slot).appeared > period.since;
                if !is_new && member.layers & settings.wall_layers() == 0 {
                    reached.push(member.id);
                }
            });
        }
    });
    sort_ids(&mut reached);
    let pushed = |id: BodyId| {
        let shape = world.body_of(id)?.convex_cover()?;
        let position = bodies.slots[id.slot as usize].pose().translation;
        let from = bodies
            .motions
            .since(id.slot, period.since)
            .map_or(Xy::ZERO, |moved| moved.from - position);
        let query = ShapeQuery::new(&walls.met_by(id), &shape, from);
        let replay = ShapeQuery { clock: Some(Clock { period, time: 0.0 }), ..query };
        // Skip a member that is already clear of the walls, as when the game has slid it itself.
        if replay.after(1.0).is_free(Xy::ZERO, OVERLAP_DEPTH)
            && replay.crossed_wall([from, Xy::ZERO], 1.0).is_none()
        {
            return None;
        }
        let mut state = MoveState::new(from, Xy::ZERO, 1.0);
        state.carry(&replay, Xy::ZERO);
        Some((id, position + state.position)).filter(|(_, to)| to.is_in_range())
    };
    reached.into_iter().filter_map(pushed).collect()
}

/// A body's proxy, and whether that is the body itself.
#[inline(never)]
fn proxy_of_any(bodies: &Bodies, slot: u32) -> Option<(Proxy, bool)> {
    let body = bodies.solid(slot)?;
    let proxy = body.proxy().filter(|proxy| !proxy.is_endless())?;
    Some((proxy, matches!(body.solid, Solid::Primitive(..))))
}

fn upright_half(&Proxy { axis, half, radius, .. }: &Proxy) -> Xy {
    half.rotated_extents(axis) + Xy::splat(radius)
}

/// Whether any wall is in a box. A room or a terrain has a box that holds the whole crowd, so its edges
/// are looked at.
fn has_wall(walls: &World<'_>, bounds: Aabb) -> bool {
    let range = walls.with_margin(bounds);
    walls.any_within(range, &mut |wall| {
        wall.any_curve_within(range, &mut |curve| curve.bounds().meets(&range))
            || wall.holds(bounds.center())
    })
}

impl Details {
    pub fn of(bodies: &Bodies, id: BodyId) -> Self {
        let (proxy, is_primitive) =
            proxy_of_any(bodies, id.slot).expect("a member is neither empty nor endless");
        let is_upright = proxy.axis.x == 0.0 || proxy.axis.y == 0.0 || proxy.half == Xy::ZERO;
        Self {
            id,
            filter: bodies.slots[id.slot as usize].filter,
            half: upright_half(&proxy),
            corner: (is_primitive && is_upright).then_some(proxy.radius),
            hull: None,
        }
    }

    fn hull(&mut self, bodies: &Bodies) -> &ConvexShape {
        self.hull.get_or_insert_with(|| {
            let cover = bodies.placed(self.id.slot).and_then(|body| body.convex_cover());
            Box::new(cover.expect("a member is neither empty nor endless"))
        })
    }

    /// Half of its least width, or about that.
    pub fn thickness(&self) -> f64 {
        self.hull.as_ref().map_or(min(self.half.x, self.half.y), |hull| hull.inner_radius)
    }
}

/// The signed distance between any two members, and the direction from the first to the second.
pub(super) fn separation(
    bodies: &Bodies,
    [first, second]: [&Member; 2],
    [ours, theirs]: [&mut Details; 2],
) -> (f64, Xy) {
    let (Some(our_corner), Some(their_corner)) = (ours.corner, theirs.corner) else {
        return ours.hull(bodies).separation(
            theirs.hull(bodies),
            second.offset() - first.offset(),
            Xy::X,
        );
    };
    let radius = our_corner + their_corner;
    let between = second.center - first.center;
    // The gaps between the two boxes at their cores.
    let gaps = between.abs()
        - ((ours.half - Xy::splat(our_corner)) + (theirs.half - Xy::splat(their_corner)));
    let outside = gaps.max(Xy::ZERO);
    let (distance, normal) = match outside.unit() {
        Some(normal) => (outside.dot(normal), normal),
        None if gaps.x >= gaps.y => (gaps.x, Xy::X),
        None => (gaps.y, Xy::X.left()),
    };
    (distance - radius, xy(normal.x.copysign(between.x), normal.y.copysign(between.y)))
}

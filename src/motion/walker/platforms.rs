//! Motion since a walker's last walk: the walker rides its ground, and is pushed by other bodies.
//!
//! This is one move among moving bodies. It comes before the walk itself, during which the bodies stand
//! still.

use super::settings::Settings;
use crate::collide::ConvexShape;
use crate::collide::slop::OVERLAP_DEPTH;
use crate::history::{Lineage, Stamp};
use crate::math::float::max;
use crate::math::tolerance::MARGIN;
use crate::math::{Pose64, Transform, Xy};
use crate::motion::move_loop::MoveState;
use crate::ray::{BodyId, Tag};
use crate::scene::{Bodies, Course, Period, Placed};
use crate::world::{Hit64, PushLimits, ShapeQuery, World, overlap_at};
use smallvec::SmallVec;

/// A moving body is near a walker if it is within this many of the walker's radii, and of its own moves.
const LOOK_AHEAD: f64 = 3.0;

/// What the walker stood on at the end of the last frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ground {
    pub body: BodyId,
    pub layers: u32,
    pub tag: Tag,
    pub foot: Xy,
    pub normal: Xy,
    /// How far the feet reached from the walker's position, against the normal.
    pub depth: f64,
    pub tol: f64,
}

impl Ground {
    pub(super) fn new(contact: &Hit64, shape: &ConvexShape) -> Self {
        let Hit64 { body, layers, surface, arrival, .. } = *contact;
        let tag = surface.tag;
        let normal = surface.normal;
        let tol = surface.tol;
        let depth = shape.support(-normal);
        Self { body, layers, tag, foot: arrival.position(), normal, depth, tol }
    }
}

/// The scene as of the last walk.
#[derive(Clone, Debug, Default)]
pub(crate) struct Seen {
    pub lineage: Option<Lineage>,
    pub stamp: Option<Stamp>,
    /// The bodies that the walker touched or that were moving near it, with their transforms at the time.
    /// These let it ride or be pushed however often they move between walks. Other bodies rely on the scene's
    /// record.
    pub near: SmallVec<[(BodyId, Transform); 4]>,
}

impl Seen {
    /// Forgets everything if `world` is a different scene from the last walk's. Returns whether it is.
    pub fn enter(&mut self, world: &World<'_>) -> bool {
        let Some(Bodies { motions, .. }) = world.bodies() else { return false };
        let could_have_stood = |&(id, transform): &(BodyId, Transform)| {
            world.transform_of(id).is_none_or(|now| {
                let record = motions.get(id.slot);
                now == transform || record.moved != 0 || Some(record.appeared) > self.stamp
            })
        };
        let fits =
            || self.stamp <= Some(motions.timeline.now) && self.near.iter().all(could_have_stood);
        let is_other = motions.timeline.lineage.replaces(&mut self.lineage, fits);
        if is_other {
            self.stamp = None;
            self.near.clear();
        }
        is_other
    }

    /// Records the nearby bodies at the end of a walk of duration `time`.
    pub fn update(
        &mut self,
        query: &ShapeQuery<'_>,
        position: Xy,
        time: f64,
        touched: impl Iterator<Item = BodyId>,
    ) {
        let world = &query.world;
        self.near.clear();
        let mut note = |id: BodyId| {
            if let Err(at) = self.near.binary_search_by_key(&id, |&(body, _)| body)
                && let Some(transform) = world.transform_of(id)
            {
                self.near.insert(at, (id, transform));
            }
        };
        touched.for_each(&mut note);
        let Some(bodies) = world.bodies() else {
            self.stamp = None;
            return;
        };
        let timeline = &bodies.motions.timeline;
        let since = self.stamp.unwrap_or(timeline.now).min(timeline.start_of_frame());
        self.stamp = Some(timeline.now);
        if since >= timeline.now && bodies.moving.top_speed == 0.0 {
            return;
        }

        let period = Period { since, duration: 1.0, pace: 0.0, courses: &[] };
        let bounds = query.shape.bounds(position).grown(LOOK_AHEAD * query.shape.outer_radius);
        let mut consider = |body: &Placed<'_>| {
            let slot = body.id.slot;
            let speed = |course: Course| bodies.speed(slot, &course);
            let by_pose = bodies.course(slot, &period).map(speed);
            let by_velocity =
                bodies.course(slot, &Period { since: timeline.now, pace: 1.0, ..period });
            let travel = by_pose.unwrap_or(0.0) + by_velocity.map_or(0.0, speed) * time;
            let may_grow = bodies.motions.since(slot, since).is_some()
                && bodies.slots[slot as usize].pose().scale.abs() != 1.0;
            if (travel > 0.0 || may_grow) && body.bounds().grown(LOOK_AHEAD * travel).meets(&bounds)
            {
                note(body.id);
            }
        };
        let travel = timeline.travel_since(since, |slot| {
            if let Some(body) = &world.body(slot) {
                consider(body);
            }
        });
        // The recorded travel is a bound per axis. Doubling it covers any direction.
        let travel = 2.0 * travel + bodies.moving.top_speed * time;
        world.within(world.with_margin(bounds.grown(LOOK_AHEAD * travel)), consider);
    }

    /// The old and current transforms of a body in `near`, if it has moved and was not teleported. A flip
    /// counts as turning round on the spot, so the old transform takes the current mirroring.
    fn transforms_of(&self, world: &World<'_>, id: BodyId) -> Option<[Transform; 2]> {
        let (_, Transform(before)) = *self.near.iter().find(|&&(body, _)| body == id)?;
        let now = world.transform_of(id)?;
        let before = Transform(Pose64 { scale: before.scale.copysign(now.0.scale), ..before });
        let has_moved =
            before != now && world.bodies()?.motions.get(id.slot).appeared <= self.stamp?;
        has_moved.then_some([before, now])
    }

    /// The transform that takes a body in `near` from its old pose to its current one.
    pub fn motion(&self, world: &World<'_>, id: BodyId) -> Option<Transform> {
        self.transforms_of(world, id).map(|[before, now]| now.after(&before.inverse()))
    }

    /// Where the ground would take the walker, if it has moved, or its surface does within a time.
    pub fn ride(
        &self,
        query: &ShapeQuery<'_>,
        settings: &Settings,
        ground: &Ground,
        start: Xy,
        time: f64,
    ) -> Option<Xy> {
        let belt = query.world.belt_velocity(ground.body, ground.normal) * time;
        let Some(motion) = self.motion(&query.world, ground.body) else {
            return (belt != Xy::ZERO).then_some(start + belt);
        };
        // The walker's centre keeps its place along the ground. The walker does not rotate or scale with the
        // ground, so the centre's height must be corrected.
        let center = start + query.shape.center;
        let height = |normal: Xy| query.shape.support(-normal) + normal.dot(query.shape.center);
        let normal = motion.direction(ground.normal);
        let growth = height(normal) - height(ground.normal) * motion.scale();
        let lift = growth / max(normal.dot(settings.up), settings.min_cos);
        Some(start + (motion.point(center) - center) + settings.up * lift + belt)
    }

    /// Moves the walker as the bodies round it have moved. `ride` is its ground, and where that takes it.
    pub(super) fn carry(
        &self,
        query: &ShapeQuery<'_>,
        ride: Option<(BodyId, Xy)>,
        state: &mut MoveState,
    ) {
        let Some(since) = self.stamp else { return };
        let mut courses = SmallVec::<[(BodyId, Course); 4]>::new();
        for &(id, _) in &self.near {
            let Some([before, now]) = self.transforms_of(&query.world, id) else { continue };
            if before.0.scale != now.0.scale && ride.is_none_or(|(ground, _)| ground != id) {
                push_by_growth(query, id, &now.after(&before.inverse()), state);
                courses.push((id, Course::STILL));
            } else {
                let angle = before.0.angle_to(&now.0);
                courses.push((
                    id,
                    Course::behind(now.0.translation, before.0.translation, angle, 1.0),
                ));
            }
        }

        let way = [state.position, ride.map_or(state.position, |(_, goal)| goal)];
        let mut still = SmallVec::<[(BodyId, Course); 4]>::new();
        let mut has_pushers = false;
        let replay = query.replaying(since, &courses);
        replay.moving_near(way, 1.0, &mut |before, motion| {
            let Some(now) = query.body(before.id) else { return };
            if ride.is_some_and(|(ground, _)| ground == now.id) {
                return;
            }
            let may_push = query.has_met(&now, &motion, way)
                || !query.is_solid(&now, overlap_at(&now, way[1] + query.shape.center).surface.tag);
            if may_push && !query.overlaps(before, way[0], OVERLAP_DEPTH) {
                has_pushers = true;
            } else {
                still.push((now.id, Course::STILL));
            }
        });
        if !has_pushers {
            let Some((ground, goal)) = ride else { return };
            let mut others = query.clone();
            others.ignored.push(ground);
            let is_open = goal.is_in_range() && others.begin(way[0]).is_empty();
            if is_open && others.next_contact(way[0], goal - way[0], 1.0).hit.is_none() {
                state.position = goal;
                return;
            }
        }
        still.extend(courses);
        state.carry(&query.replaying(since, &still), way[1]);
    }

    /// Makes the query ignore the stack of walkers that this one would lift by rising `height`; they move in
    /// their own walks. `drift` is how far its ground takes it sideways. Returns how far the stack can rise.
    pub(super) fn lift_walkers(
        &self,
        query: &mut ShapeQuery<'_>,
        settings: &Settings,
        position: Xy,
        mut height: f64,
        drift: f64,
    ) -> f64 {
        loop {
            let step = query.cast(position, settings.up, height);
            let Some(hit) = step.hit else { return height };
            let id = hit.contact.body;
            let is_walker =
                query.world.bodies().is_some_and(|bodies| bodies.properties(id.slot).is_walker)
                    || step.length <= MARGIN * query.slop
                        && self.is_rider(query, settings.up, id, [drift, height]);
            let body = query.body(id).filter(|body| !query.overlaps(body, position, OVERLAP_DEPTH));
            let body = body.filter(|_| is_walker && settings.is_ceiling(hit.normal()));
            let Some(shape) = body.and_then(|body| body.convex()) else { return step.length };
            query.ignored.push(id);
            let mut above = ShapeQuery { shape: &shape, ..query.clone() };
            let rest = max(height - step.length, 0.0);
            height = step.length + self.lift_walkers(&mut above, settings, Xy::ZERO, rest, drift);
        }
    }

    /// Whether a body on the walker's head counts as a rider, though it is not marked as a walker: the game
    /// sets its position every frame, it drifts with the walker, and the walker did not run into it. Neither
    /// its last move nor the walker's rise may take it past the walker's centre, so the walker crosses no wall even if it
    /// stays behind.
    fn is_rider(
        &self,
        query: &ShapeQuery<'_>,
        up: Xy,
        id: BodyId,
        [drift, rise]: [f64; 2],
    ) -> bool {
        let Some((bodies, since)) = query.world.bodies().zip(self.stamp) else { return false };
        let Some(record) = bodies.motions.since(id.slot, since) else { return false };
        let transform = bodies.slots[id.slot as usize].pose().transform();
        let head = query.shape.support(up) - up.dot(query.shape.center);
        let offset = transform.0.translation - record.from;
        max(rise, up.dot(offset)) < head
            && (offset.cross(up) - drift).abs() <= MARGIN * query.slop
            && record.angle == 0.0
            && bodies.moving.get(id.slot).is_none()
            && !self.near.contains(&(id, transform))
    }
}

/// Pushes a walker by a body whose scale has changed. The walker slides along the body, from where the
/// scaling would have carried it back toward its own position.
fn push_by_growth(query: &ShapeQuery<'_>, id: BodyId, motion: &Transform, state: &mut MoveState) {
    let Some(body) = query.body(id) else { return };
    let start = state.position;
    let carried = motion.point(start + query.shape.center) - query.shape.center;
    if !query.is_in_the_way(&body, carried, start) {
        return;
    }
    let limits = PushLimits::of(query.shape);
    let goal = MoveState::slid(&query.alone(&body), carried, start, limits).position;
    let mut others = query.clone();
    others.ignored.push(id);
    state.position = MoveState::slid(&others, start, goal, limits).position;
    state.is_stuck |= query.is_in_the_way(&body, goal, state.position);
}

//! Bodies that the game has moved since the last frame: riding them, and being pushed by them.
//!
//! Each is handled in its own frame of reference, where it stands still and the walker moves.

use super::settings::Settings;
use crate::collide::ConvexShape;
use crate::collide::slop::OVERLAP_DEPTH;
use crate::math::float::{ceil, max};
use crate::math::{Frame, StableSort, Xy};
use crate::motion::move_loop::MoveState;
use crate::ray::{BodyId, Ray64, Tag};
use crate::scene::Jump;
use crate::world::{Hit64, Narrowed, PushLimits, ShapeQuery, World, overlap_at};
use core::f64::consts::PI;
use smallvec::SmallVec;

/// The walker watches the bodies within this many times its outer radius.
const WATCHED_RADII: f64 = 4.0;

/// A body that has turned further than this pushes in several steps.
const MAX_TURN: f64 = PI / 16.0;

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
    pub(super) fn new(
        &Hit64 { body, layers, surface, arrival, .. }: &Hit64,
        shape: &ConvexShape,
    ) -> Self {
        let (tag, normal, tol) = (surface.tag, surface.normal, surface.tol);
        Self {
            body,
            layers,
            tag,
            foot: arrival.position(),
            normal,
            depth: shape.support(-normal),
            tol,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Watched {
    /// The bodies that were near at the end of the last frame, in order, and where each stood.
    pub frames: SmallVec<[(BodyId, Frame); 4]>,
    /// How many jumps the scene had seen by then.
    pub jumps: Option<u64>,
}

#[derive(Default)]
pub(super) struct Carried {
    /// How far the ground took the walker.
    pub by: Xy,
    /// Whether a body has been driven right through it.
    pub is_run_through: bool,
    /// See [`riders`].
    pub riders: SmallVec<[BodyId; 4]>,
}

impl Watched {
    pub fn clear(&mut self) {
        self.frames.clear();
        self.jumps = None;
    }

    pub fn update(&mut self, query: &ShapeQuery<'_>, settings: &Settings, position: Xy) {
        let (world, shape) = (&query.world, query.shape);
        let range = shape.bounds(position).grown(WATCHED_RADII * shape.outer_radius + query.slop);
        let mut watch =
            |id: BodyId| self.frames.extend(world.frame_of(id).map(|frame| (id, frame)));
        world.within(range, &mut |body| {
            body.bounds().meets(&range).then(|| watch(body.id));
            true
        });
        // Nothing but its past tells that a one-way lift has risen through the feet, so the next one
        // down is watched from any height.
        if settings.one_way_layers != 0 {
            let down = Ray64::new(position + shape.center, -settings.up, world.rel_tol);
            world.on_layers(settings.one_way_layers).cast(&down).inspect(|&(_, id)| watch(id));
        }
        self.frames.stable_sort_by(|p, q| p.0.cmp(&q.0));
        self.frames.dedup();
        self.jumps = world.bodies().map(|bodies| bodies.jumps.watch(shape.outer_radius));
    }

    /// Adds the bodies that have come from afar since then, and drops those that were teleported.
    pub fn catch_up(&mut self, query: &ShapeQuery<'_>, position: Xy) {
        let Some((bodies, seen)) = query.world.bodies().zip(self.jumps) else { return };
        let (center, radius) = (position + query.shape.center, query.shape.outer_radius);
        for &(id, jump) in bodies.jumps.since(seen) {
            // Which shorter ones were kept depends on the other walkers, so none of them counts.
            if let Jump::Moved { from, distance, range } = jump
                && distance > radius
                && from.point(Xy::ZERO).is_within(range + WATCHED_RADII * radius, center)
                && let Err(at) = self.place_of(id)
            {
                self.frames.insert(at, (id, from));
            }
        }
        for &(id, jump) in bodies.jumps.since(seen) {
            if let (Jump::Appeared, Ok(at)) = (jump, self.place_of(id)) {
                self.frames.remove(at);
            }
        }
    }

    fn place_of(&self, id: BodyId) -> Result<usize, usize> {
        self.frames.binary_search_by_key(&id, |it| it.0)
    }

    /// Where a body stood then and stands now, if it has moved.
    fn frames_of(&self, world: &World<'_>, id: BodyId) -> Option<[Frame; 2]> {
        let before = self.frames[self.place_of(id).ok()?].1;
        Some([before, world.frame_of(id).filter(|&now| now != before)?])
    }

    /// The motion of a body since then, if it has moved.
    pub fn motion(&self, world: &World<'_>, id: BodyId) -> Option<Frame> {
        self.frames_of(world, id).map(|[before, now]| now.after(&before.inverse()))
    }

    /// Moves the walker as the bodies round it have moved.
    pub(super) fn carry(
        &self,
        query: &ShapeQuery<'_>,
        settings: &Settings,
        ground: Option<&Ground>,
        state: &mut MoveState,
    ) -> Carried {
        let (world, start, mut carried) = (query.world, state.position, Carried::default());
        let ride = ground
            .and_then(|it| Some((it.body, self.ride(query, settings, it, start, state.time)?)));
        let mut pushers = self.pushers(query, start);
        pushers.retain(|pusher| ride.is_none_or(|(ground, _)| ground != pusher.0));
        // A body is left out until it has had its turn, since the walker may be in it or past it.
        let mut others = query.clone();
        others.ignored.extend(ride.iter().chain(&pushers).map(|it| it.0));
        for (id, target) in &mut pushers {
            *target = self.push(query, &others, *id, start, state).unwrap_or(*target);
            others.ignored.retain(|other| other != id);
        }
        if let Some((_, target)) = ride {
            carried.riders = riders(&others, settings.up, state.position, target - state.position);
            others.ignored.extend_from_slice(&carried.riders);
            state.position = slide(&others, state.position, target).position;
        }
        // A walker that was held back may have been left on the far side of a thin body. Ground
        // that has only sunk away from it does not count.
        let lift = ride.filter(|(_, target)| (*target - state.position).dot(settings.up) > 0.0);
        for (id, target) in pushers.into_iter().chain(lift) {
            if let Some(body) = world.body_of(id)
                && query.is_in_the_way(&body, target, state.position)
            {
                carried.is_run_through = true;
                state.record(&overlap_at(&body, state.position + query.shape.center));
            }
        }
        Carried { by: ride.map_or(Xy::ZERO, |_| state.position - start), ..carried }
    }

    /// Lets one body push the walker against the others. Returns where it would have it be.
    fn push(
        &self,
        query: &ShapeQuery<'_>,
        others: &ShapeQuery<'_>,
        id: BodyId,
        start: Xy,
        state: &mut MoveState,
    ) -> Option<Xy> {
        let (world, center, [before, now]) =
            (query.world, query.shape.center, self.frames_of(&query.world, id)?);
        let only = Narrowed(world.filter, |contact: &Hit64| contact.body == id);
        let alone = ShapeQuery { world: world.filtered(&only), ..query.clone() };
        let is_solid = world.body_of(id).is_some_and(|it| {
            query.is_solid(it.layers, overlap_at(&it, state.position + center).surface.tag)
        });
        let angle = now.after(&before.inverse()).angle().abs();
        let steps = if is_solid { max(ceil(angle / MAX_TURN), 1.0) as u32 } else { 1 };
        // What is left of the motion after some steps: it takes the walker to where the body is now.
        let rest = |step: u32| match step {
            0 => now.after(&before.inverse()),
            _ if step == steps => Frame::IDENTITY,
            _ => now.after(&before.toward(&now, f64::from(step) / f64::from(steps)).inverse()),
        };
        let carried = |frame: &Frame, at: Xy| at + (frame.point(at + center) - (at + center));
        let (mut target, mut is_met) = (start, false);
        for step in 1..=steps {
            let (from, to) = (rest(step - 1), rest(step));
            let turned = (step < steps).then(|| query.shape.turned(to.direction(Xy::X)));
            let alone =
                ShapeQuery { shape: turned.as_ref().unwrap_or(query.shape), ..alone.clone() };
            let push = slide(&alone, carried(&from, target), carried(&to, state.position));
            target = carried(&to.inverse(), push.position);
            if let Some(contact) = push.contacts.first() {
                state.position = slide(others, state.position, target).position;
                if !core::mem::replace(&mut is_met, true) {
                    state.record(contact);
                }
            }
        }
        Some(target)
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
        let (belt, foot) =
            (query.world.belt_velocity(ground.body, ground.normal) * time, ground.foot);
        let motion = self
            .motion(&query.world, ground.body)
            .or((belt != Xy::ZERO).then_some(Frame::IDENTITY))?;
        // Ground that has tilted meets the feet at another point, and lifts them by that much.
        let (before, now) = (ground.normal, motion.direction(ground.normal));
        let depth = |normal: Xy| query.shape.support(-normal) - normal.dot(start - foot);
        let lift =
            max(depth(now) - depth(before), 0.0) / max(now.dot(settings.up), settings.min_cos);
        Some(start + (motion.point(foot) - foot) + settings.up * lift + belt)
    }

    /// The bodies that may have run into the walker, each with where the walker would be had it
    /// moved along. One that has only gone round a corner of the walker has not.
    fn pushers(&self, query: &ShapeQuery<'_>, start: Xy) -> SmallVec<[(BodyId, Xy); 4]> {
        let center = start + query.shape.center;
        let pusher = |&(id, _): &(BodyId, Frame)| {
            let motion = self.motion(&query.world, id)?;
            let along = start + (motion.point(center) - center);
            // One that has flipped has not turned or slid there.
            let body = query.world.body_of(id).filter(|_| !motion.is_mirrored())?;
            (motion.angle().abs() > MAX_TURN
                || query.overlaps(&body, start, OVERLAP_DEPTH)
                || query.is_in_the_way(&body, along, start)
                || !query.is_solid(body.layers, overlap_at(&body, center).surface.tag))
            .then_some((id, along))
        };
        self.frames.iter().filter_map(pusher).collect()
    }
}

/// A move that slides. It does not get free first, which could take it into a body that is left out.
fn slide(query: &ShapeQuery<'_>, from: Xy, to: Xy) -> MoveState {
    MoveState::slid(query, from, to, PushLimits::default())
}

/// The bodies overhead that a ride would lift the walker into, and that may be walkers standing on
/// it, whose turn has yet to come: they have a pose, are about its size, and are clear of it so far.
/// They get one frame to move, and then crush it. Its centre never passes theirs.
fn riders(query: &ShapeQuery<'_>, up: Xy, position: Xy, by: Xy) -> SmallVec<[BodyId; 4]> {
    let (shape, mut riders) = (query.shape, SmallVec::new());
    let (head, center) =
        (position.dot(up) + shape.support(up), (position + by + shape.center).dot(up));
    query.bodies(shape.bounds(position + by), &mut |body| {
        let bounds = body.bounds();
        let underside = bounds.center().dot(up) - bounds.half().dot(up.abs());
        if underside >= head - OVERLAP_DEPTH * body.tol(shape.magnitude(position))
            && bounds.center().dot(up) > center
            && bounds.half().length() <= WATCHED_RADII * shape.outer_radius
            && query.world.frame_of(body.id) != Some(Frame::IDENTITY)
            && query.overlaps(body, position + by, 0.0)
        {
            riders.push(body.id);
        }
        true
    });
    riders
}

//! Drawing between fixed steps.

use crate::collider::Teleport;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec2, Vec3Swizzles};
use bevy_reflect::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::prelude::*;

/// Draws an entity that is moved in the fixed schedule smoothly, at any frame rate.
///
/// Whatever the plugin moves has it already. Give it to the platforms that you move, or their riders will
/// seem to shake. It does nothing if the plugin runs [outside the fixed schedules](crate::Carve2dPlugin::in_schedule).
///
/// In the fixed schedule, the `Transform` is the true one. Outside it, x, y and the rotation lie between
/// those of the last two steps. What you set there becomes true, each axis by itself. A nudge that is shorter
/// than the last step's move is added to the true position.
#[doc(alias = "TransformInterpolation")]
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
pub struct Interpolated {
    position: Track<Vec2>,
    rotation: Track<Quat>,
    /// Where the plugin's own move ended. Any other position is a jump.
    moved_to: Option<Vec2>,
}

#[derive(Reflect, Clone, Debug, Default)]
struct Track<T> {
    /// The value as the last step began, unless it has jumped since.
    start: Option<T>,
    eased: Option<Eased<T>>,
}

#[derive(Reflect, Clone, Copy, Debug)]
struct Eased<T> {
    drawn: T,
    truth: T,
}

impl<T: Copy + PartialEq> Track<T> {
    /// The value to draw.
    fn ease(&mut self, truth: T, mix: impl FnOnce(T, T) -> Option<T>) -> T {
        let drawn = self.start.filter(|start| *start != truth).and_then(|start| mix(start, truth));
        self.eased = drawn.map(|drawn| Eased { drawn, truth });
        drawn.unwrap_or(truth)
    }
}

impl Track<Vec2> {
    /// The true position, given what the game has left in the transform, and where to ease from.
    fn uneased(&self, now: Vec2) -> (Vec2, Option<Vec2>) {
        let Some((Eased { drawn, truth }, start)) = self.eased.zip(self.start) else {
            return (now, None);
        };
        let nudge = now - drawn;
        if nudge == Vec2::ZERO {
            (truth, Some(start))
        } else if nudge.length() <= truth.distance(start) {
            (truth + nudge, Some(start + nudge))
        } else {
            (Vec2::select(now.cmpeq(drawn), truth, now), None)
        }
    }
}

impl Track<Quat> {
    fn uneased(&self, now: Quat) -> (Quat, Option<Quat>) {
        match self.eased {
            Some(Eased { drawn, truth }) if drawn == now => (truth, self.start),
            _ => (now, None),
        }
    }
}

impl Interpolated {
    /// The true transform, which queries see, given the entity's own at any time of a frame.
    #[doc(alias = "Position")]
    pub fn true_transform(&self, transform: &Transform) -> Transform {
        let (position, _) = self.position.uneased(transform.translation.xy());
        let (rotation, _) = self.rotation.uneased(transform.rotation);
        Transform { translation: position.extend(transform.translation.z), rotation, ..*transform }
    }

    /// Eases from here, and not from where the step began.
    pub(crate) fn start_at(&mut self, transform: &Transform) {
        self.position.start = Some(transform.translation.xy());
        self.rotation.start = Some(transform.rotation);
    }

    /// Notes a character's or a projectile's own move.
    pub(crate) fn end_at(&mut self, position: Vec2) {
        self.moved_to = Some(position);
    }
}

/// Leaves a transform that is at rest unchanged, so that nothing else has to look at it.
fn write(transform: &mut Mut<Transform>, position: Vec2, rotation: Quat) {
    let translation = position.extend(transform.translation.z);
    transform.set_if_neq(Transform { translation, rotation, scale: transform.scale });
}

pub(crate) fn restore(mut entities: Query<(&mut Interpolated, &mut Transform)>) {
    for (mut tracks, mut transform) in &mut entities {
        let (position, start) = tracks.position.uneased(transform.translation.xy());
        tracks.position = Track { start, eased: None };
        let (rotation, start) = tracks.rotation.uneased(transform.rotation);
        tracks.rotation = Track { start, eased: None };
        tracks.moved_to = None;
        write(&mut transform, position, rotation);
    }
}

pub(crate) fn begin_step(mut entities: Query<(&mut Interpolated, &Transform)>) {
    for (mut tracks, transform) in &mut entities {
        tracks.start_at(transform);
        tracks.moved_to = None;
    }
}

pub(crate) fn ease(
    time: Res<Time<Fixed>>,
    mut entities: Query<(&mut Interpolated, &mut Transform, Has<Teleport>)>,
) {
    let share = time.overstep_fraction();
    let slide =
        |from: Vec2, to: Vec2| Some(from + (to - from) * share).filter(|eased| eased.is_finite());
    let turn = |from: Quat, to: Quat| {
        (from.is_normalized() && to.is_normalized()).then(|| from.slerp(to, share))
    };
    for (mut tracks, mut transform, is_teleported) in &mut entities {
        let truth = transform.translation.xy();
        if is_teleported || tracks.moved_to.is_some_and(|end| end != truth) {
            tracks.start_at(&transform);
        }
        let position = tracks.position.ease(truth, slide);
        let rotation = tracks.rotation.ease(transform.rotation, turn);
        write(&mut transform, position, rotation);
    }
}

//! Drawing between fixed steps.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec2, Vec3Swizzles};
use bevy_time::{Fixed, Time};
use bevy_transform::prelude::*;

/// Draws an entity that is moved in the fixed schedule smoothly, at any frame rate.
///
/// Characters and projectiles have it already. Give it to the platforms that they ride, or they will
/// seem to shake on them.
///
/// In the fixed schedule, the `Transform` is the true one. Outside it, x, y and the rotation lie between
/// those of the last two steps. A position or a rotation that you set there becomes the true one.
#[doc(alias = "TransformInterpolation")]
#[derive(Component, Clone, Debug, Default)]
#[require(Transform)]
pub struct Interpolated {
    position: Track<Vec2>,
    rotation: Track<Quat>,
}

#[derive(Clone, Debug, Default)]
struct Track<T> {
    /// The value as the last step began, unless it has jumped since.
    start: Option<T>,
    /// The value that is being drawn, and the true one that it stands in for.
    eased: Option<(T, T)>,
}

impl<T: Copy + PartialEq> Track<T> {
    /// The true value, unless the game has set another.
    fn restore(&mut self, now: T) -> Option<T> {
        let truth = self.eased.take().filter(|(drawn, _)| *drawn == now).map(|(_, truth)| truth);
        self.start = self.start.filter(|_| truth.is_some());
        truth
    }

    /// The value to draw, if it is not the true one.
    fn ease(&mut self, truth: T, mix: impl FnOnce(T, T) -> Option<T>) -> Option<T> {
        let drawn = self.start.filter(|start| *start != truth).and_then(|start| mix(start, truth));
        self.eased = drawn.map(|drawn| (drawn, truth));
        drawn
    }
}

impl Interpolated {
    /// Eases from here, and not from where the step began.
    pub(crate) fn start_at(&mut self, transform: &Transform) {
        self.position.start = Some(transform.translation.xy());
    }

    /// Does not ease during this step.
    pub(crate) fn jump(&mut self) {
        (self.position.start, self.rotation.start) = (None, None);
    }
}

/// Leaves a transform that is at rest unchanged, so that nothing else has to look at it.
fn write(transform: &mut Mut<Transform>, position: Option<Vec2>, rotation: Option<Quat>) {
    if let Some(position) = position {
        transform.translation = position.extend(transform.translation.z);
    }
    if let Some(rotation) = rotation {
        transform.rotation = rotation;
    }
}

pub(crate) fn restore(mut entities: Query<(&mut Interpolated, &mut Transform)>) {
    for (mut tracks, mut transform) in &mut entities {
        let position = tracks.position.restore(transform.translation.xy());
        let rotation = tracks.rotation.restore(transform.rotation);
        write(&mut transform, position, rotation);
    }
}

pub(crate) fn begin_step(mut entities: Query<(&mut Interpolated, &Transform)>) {
    for (mut tracks, transform) in &mut entities {
        tracks.start_at(transform);
        tracks.rotation.start = Some(transform.rotation);
    }
}

pub(crate) fn ease(
    time: Res<Time<Fixed>>,
    mut entities: Query<(&mut Interpolated, &mut Transform)>,
) {
    let share = time.overstep_fraction();
    let slide = |from: Vec2, to: Vec2| Some(from + (to - from) * share).filter(|it| it.is_finite());
    let turn = |from: Quat, to: Quat| {
        (from.is_normalized() && to.is_normalized()).then(|| from.slerp(to, share))
    };
    for (mut tracks, mut transform) in &mut entities {
        let position = tracks.position.ease(transform.translation.xy(), slide);
        let rotation = tracks.rotation.ease(transform.rotation, turn);
        write(&mut transform, position, rotation);
    }
}

//! The later surfaces of a body that a shot goes right through. A move reports only the first.

use bevy_math::Vec2;
use carve2d::{BodyId, Geometry, Hit, Mover, Ray, To};

/// The most sweeps through one body in one step.
const MAX_SWEEPS: usize = 1024;

/// Where a mover that goes straight enters a solid, after it has been in it at a distance.
pub(super) fn later_entries(
    solid: &impl Geometry<Body = BodyId>,
    mover: &Mover,
    [from, to]: [Vec2; 2],
    mut distance: f32,
) -> Vec<Hit<BodyId>> {
    let (direction, length) = (to - from).normalize_and_length();
    let center: Vec2 = mover.bounds().center().map_or(Vec2::ZERO, To::to);
    let stride = f32::max(0.25 * mover.bounds().size().min(), length / MAX_SWEEPS as f32);
    let mut entries = Vec::new();
    for _ in 0..MAX_SWEEPS {
        // A sweep cannot start inside, so a ray finds the way out, and strides get the rest of the mover clear.
        distance += stride;
        let exit =
            solid.cast(Ray::new(from + center + direction * distance, direction).within(length));
        distance += exit.filter(|hit| hit.inside).map_or(0.0, |hit| hit.distance);
        if distance >= length {
            break;
        }
        let start = from + direction * distance;
        let Some(mut hit) = solid.sweep(mover.path(start, to - start)) else { break };
        if !hit.inside {
            distance += hit.distance;
            hit.distance = distance;
            entries.push(hit);
        }
    }
    entries
}

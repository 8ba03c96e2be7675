//! When a mover was at each of its waypoints.

use bevy_math::Vec2;
use carve2d::{BodyId, Moved, To, Walked};

/// The times of a move, as shares of the step, and the positions then. The speed is steady between contacts.
pub(super) fn of_move(moved: &Moved<BodyId>, duration: f32) -> Vec<(f32, Vec2)> {
    let contacts = moved.contacts().iter().map(|hit| (hit.distance, hit.time() / duration));
    timed(moved.waypoints().map(To::to).collect(), contacts, 1.0 - moved.time_left() / duration)
}

/// The same for a walk, which is taken to be steady throughout.
pub(super) fn of_walk(walked: &Walked<BodyId>) -> Vec<(f32, Vec2)> {
    timed(walked.waypoints().map(To::to).collect(), std::iter::empty(), 1.0)
}

/// Each mark is a distance along the way, and the time at which it was reached.
fn timed(
    points: Vec<Vec2>,
    marks: impl Iterator<Item = (f32, f32)>,
    end_time: f32,
) -> Vec<(f32, Vec2)> {
    let Some(&start) = points.first() else { return Vec::new() };
    let length: f32 = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    let mut ahead = points[1..].iter().copied().peekable();
    let mut trajectory = vec![(0.0, start)];
    let mut position = start;
    let mut gone = 0.0;
    let mut time = 0.0;
    for (distance, arrival) in marks.chain([(length, end_time)]) {
        let distance = distance.clamp(gone, length.max(gone));
        let arrival = arrival.clamp(time, 1.0);
        let pace = (arrival - time) / (distance - gone);
        while let Some(corner) =
            ahead.next_if(|corner| gone + position.distance(*corner) < distance)
        {
            time = f32::min(time + pace * position.distance(corner), arrival);
            gone += position.distance(corner);
            position = corner;
            trajectory.push((time, position));
        }
        position =
            ahead.peek().map_or(position, |&next| position.move_towards(next, distance - gone));
        gone = distance;
        time = arrival;
        trajectory.push((time, position));
    }
    // The sum of the legs is rounded.
    trajectory.last_mut().expect("it has the start").1 = points[points.len() - 1];
    trajectory
}

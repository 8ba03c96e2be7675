//! The guards, led by a made-up cursor.

use super::*;

/// Returns the deepest overlap on the way.
fn lead(crowd: &mut Crowd, cursor: Vec2, seconds: u16, rate: u16) -> f32 {
    let mut deepest: f32 = 0.0;
    for frame in 0..seconds * rate {
        crowd.update(&Input { cursor, time: 1.0 / f32::from(rate), ..Input::default() }).unwrap();
        assert_eq!(crowd.guards_in_walls(), 0, "in frame {frame} toward {cursor}");
        deepest = deepest.max(crowd.overlap);
    }
    deepest
}

#[test]
fn all_go_through_the_door_and_back_in_slow_frames_and_quick_ones() {
    let mut crowd: Crowd = Crowd::new().unwrap();
    for (cursor, rate) in [(vec2(-270.0, 0.0), 20), (vec2(260.0, 150.0), 75)] {
        let deepest: f32 = lead(&mut crowd, cursor, 20, rate);
        let farthest: f32 =
            crowd.guards.iter().map(|it| it.position.distance(cursor)).fold(0.0, f32::max);
        assert!(farthest < 220.0, "{farthest} from {cursor}");
        assert!(deepest < RADII[0] / 2.0, "{deepest} toward {cursor}");
    }
}

#[test]
fn a_cursor_beyond_a_corner_presses_none_through_the_walls() {
    let mut crowd: Crowd = Crowd::new().unwrap();
    lead(&mut crowd, vec2(5000.0, -5000.0), 8, 60);
    assert!(crowd.guards.iter().all(|it| it.position.abs().cmplt(rooms::HALF_SIZE).all()));
}

#[test]
fn the_reported_overlap_is_the_true_one() {
    let mut crowd: Crowd = Crowd::new().unwrap();
    lead(&mut crowd, vec2(-270.0, 0.0), 4, 60);
    let depth =
        |a: &Guard, b: &Guard| -> f32 { a.radius + b.radius - a.position.distance(b.position) };
    let deepest: f32 = (crowd.guards.iter().enumerate())
        .flat_map(|(at, a)| crowd.guards[..at].iter().map(move |b| depth(a, b)))
        .fold(0.0, f32::max);
    assert!(deepest > 0.0 && (deepest - crowd.overlap).abs() < 1e-3);
}

//! A walker gets as far along a course at every frame rate (rule 13), and there rests (rule 12).

use crate::common::Rng;
use crate::real::*;
use crate::{PLACES, count};
use carve2d::prelude::*;

/// A course of ramps, low steps with faces of any lean, and drops. It ends at a face that is too
/// high and too steep, with more ground beyond. Returns its outline, and where that face starts.
fn course(rng: &mut Rng) -> (Vec<Vector>, f64) {
    let mut points =
        vec![Vector::new(-60.0, -400.0), Vector::new(-60.0, 0.0), Vector::new(20.0, 0.0)];
    let mut go = |by: [f64; 2]| {
        points.push(points[points.len() - 1] + Vector::from(by));
        points[points.len() - 1]
    };
    for _ in 0..5 {
        let lean = rng.pick(&[0.0, 0.2, 0.5, 1.5]);
        match rng.below(3) {
            0 => go([20.0, rng.range(-20.0, 20.0)]),
            1 => go([lean, rng.range(0.5, 3.7)]),
            _ => go([lean, -rng.range(0.5, 9.0)]),
        };
        go([rng.range(14.0, 30.0), 0.0]);
    }
    let end = go([40.0, 0.0]);
    go([rng.pick(&[0.0, 0.5, 3.0]), rng.range(4.5, 12.0)]);
    let last = go([99.0, 0.0]);
    points.push(Vector::new(last.x, -400.0));
    (points, end.x)
}

#[test]
fn courses_end_at_the_same_wall_at_every_frame_rate() {
    let figures: [Mover; 3] = [
        Rect::from_size([8.0, 14.0]).unwrap().into(),
        Capsule::new([0.0, -6.0], [0.0, 6.0], 6.0).unwrap().into(),
        Circle::from_radius(6.0).unwrap().into(),
    ];
    for center in PLACES.map(Vector::from) {
        let mut rng = Rng(1);
        let mut frames = 0;
        while frames < count(1_000_000) {
            let (points, end) = course(&mut rng);
            let figure = rng.pick(&figures);
            let speed = rng.pick(&[50.0, 120.0, 400.0]);
            let ground =
                Polygon::new(points.iter().map(|point| pair::<f32>(center + point))).unwrap();
            for rate in [30, 60, 144, 1000] {
                let mut walker = Walker::new(figure.clone()).step(4.0).snap(4.0);
                let dt = 1.0 / rate as f32;
                let mut position = pair::<f32>(center + Vector::new(0.0, 13.0));
                let mut rise = 0.0;
                let mut still = 0;
                for _ in 0..10 * rate {
                    let walked = walker.walk(&ground, position, [speed, rise - 900.0 * dt], dt);
                    assert!(
                        !walked.is_crushed() && walked.time_left() == 0.0,
                        "{rate} Hz, {figure:?} at {position:?}: {walked:?}"
                    );
                    let is_still = walked.position == position.into()
                        && walked.wall().is_some()
                        && walked.ground().is_some();
                    (position, rise, frames) =
                        (walked.position.to(), walked.velocity.y, frames + 1);
                    still = if is_still { still + 1 } else { 0 };
                    if still == 10 {
                        break;
                    }
                }
                let short = center.x + end - f64::from(position[0]);
                assert!(
                    still == 10 && (0.0..6.1).contains(&short),
                    "{rate} Hz, {figure:?} at {speed}: {position:?}, {short} short, {still}, {points:?}"
                );
            }
        }
    }
}
